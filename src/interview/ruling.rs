//! Which prompts make an interview due, and which bypass it.

use super::{Cause, Interviews, Owed, Validated};
use crate::config::{FirstRequest, Preferences};
use crate::model::SessionId;
use crate::request::{Reason, Request};

#[derive(Clone, Debug, PartialEq)]
pub enum Ruling {
    Interview(Cause, Reason),
    Skip(Reason),
    Trivial(Reason),
    AlreadyInterviewed(Validated),
    Continuation(Validated, Reason),
    Nothing,
}

/// What is known of the session when a prompt arrives.
#[derive(Clone, Debug)]
pub struct PromptContext<'a> {
    pub interviews: &'a Interviews,
    /// The finished interviews that still count for this session, the newest first.
    pub validated: Vec<&'a Validated>,
    pub session: &'a SessionId,
    /// The agent's last message ended on a question, which the prompt answers.
    pub is_reply: bool,
    /// A person has approved the spec of the work that is under way.
    pub has_approved_spec: bool,
    /// A workflow runs, so "continue" means that.
    pub has_workflow: bool,
    pub is_first_request: bool,
    pub is_first_change_request: bool,
}

/// The first rule that matches wins.
pub fn rule(request: &Request, context: &PromptContext, prefs: &Preferences) -> Ruling {
    let owed = context.interviews.owed();
    if !prefs.interview.enabled || request.is_machine_text {
        return Ruling::Nothing;
    }
    if let Some((risk, reason)) = request.high_risk.clone() {
        let finished = context.validated.iter().find(|done| {
            done.session == *context.session
                && done.risk == Some(risk)
                && done.covers(&request.topic)
        });
        return match finished {
            Some(_) if owed.is_some_and(Owed::is_high_risk) => Ruling::Nothing,
            Some(&done) if !request.changes_course => Ruling::AlreadyInterviewed(done.clone()),
            _ => Ruling::Interview(Cause::HighRisk(risk), reason),
        };
    }
    if (context.has_approved_spec && owed.is_none()) || owed.is_some_and(Owed::is_high_risk) {
        return Ruling::Nothing;
    }
    if (!context.is_reply || request.wants_interview)
        && let Some(reason) = request.doubt.clone()
    {
        return Ruling::Interview(Cause::Doubt, reason);
    }
    if let Some(reason) = request.skip.clone() {
        return Ruling::Skip(reason);
    }
    if context.interviews.open().is_some() {
        return Ruling::Nothing;
    }
    if request.wants_change
        && !context.is_reply
        && context.is_first_change_request
        && prefs.interview.first_request == FirstRequest::Always
    {
        let reason = Reason {
            rule: "first-request",
            phrase: String::new(),
            confidence: 100,
        };
        return Ruling::Interview(Cause::FirstRequest, reason);
    }
    if let Some(reason) = request.trivial.clone() {
        return Ruling::Trivial(reason);
    }
    if request.wants_change
        && !request.changes_course
        && !context.is_first_request
        && let Some(&done) = context
            .validated
            .iter()
            .find(|done| done.covers(&request.topic))
    {
        return Ruling::AlreadyInterviewed(done.clone());
    }
    if owed.is_none()
        && !context.has_workflow
        && let Some(reason) = request.continuation.clone()
        && let Some(&done) = context.validated.first()
        && done.is_complete()
    {
        return Ruling::Continuation(done.clone(), reason);
    }
    if !context.is_reply
        && let Some(reason) = request.vague.clone()
    {
        return Ruling::Interview(Cause::Vague, reason);
    }
    Ruling::Nothing
}
