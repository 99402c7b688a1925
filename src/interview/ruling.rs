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

/// What has gone before a prompt.
#[derive(Clone, Debug)]
pub struct History<'a> {
    pub interviews: &'a Interviews,
    /// The finished interviews that still hold for this session, the newest first.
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
pub fn rule(request: &Request, history: &History, prefs: &Preferences) -> Ruling {
    let owed = history.interviews.owed();
    if !prefs.interview.enabled || request.is_machine_text {
        return Ruling::Nothing;
    }
    if let Some((risk, grounds)) = request.high_risk.clone() {
        let settles_it = |done: &&&Validated| {
            done.session == *history.session
                && done.risk == Some(risk)
                && done.covers(&request.topic)
        };
        return match history.validated.iter().find(settles_it) {
            Some(_) if owed.is_some_and(Owed::is_high_risk) => Ruling::Nothing,
            Some(&done) if !request.changes_course => Ruling::AlreadyInterviewed(done.clone()),
            _ => Ruling::Interview(Cause::HighRisk(risk), grounds),
        };
    }
    if (history.has_approved_spec && owed.is_none()) || owed.is_some_and(Owed::is_high_risk) {
        return Ruling::Nothing;
    }
    if let Some(grounds) = request
        .doubt
        .clone()
        .filter(|_| !history.is_reply || request.wants_interview)
    {
        return Ruling::Interview(Cause::Doubt, grounds);
    }
    if let Some(grounds) = request.skip.clone() {
        return Ruling::Skip(grounds);
    }
    if history.interviews.open().is_some() {
        return Ruling::Nothing;
    }
    if request.wants_change
        && !history.is_reply
        && history.is_first_change_request
        && prefs.interview.first_request == FirstRequest::Always
    {
        let grounds = Reason {
            rule: "first-request",
            phrase: String::new(),
            confidence: 100,
        };
        return Ruling::Interview(Cause::FirstRequest, grounds);
    }
    if let Some(grounds) = request.trivial.clone() {
        return Ruling::Trivial(grounds);
    }
    if request.wants_change
        && !request.changes_course
        && !history.is_first_request
        && let Some(&done) = history
            .validated
            .iter()
            .find(|done| done.covers(&request.topic))
    {
        return Ruling::AlreadyInterviewed(done.clone());
    }
    if let (Some(grounds), Some(&done), None) = (
        request.continuation.clone(),
        history.validated.first(),
        owed,
    ) && !history.has_workflow
    {
        return Ruling::Continuation(done.clone(), grounds);
    }
    match request.vague.clone().filter(|_| !history.is_reply) {
        Some(grounds) => Ruling::Interview(Cause::Vague, grounds),
        None => Ruling::Nothing,
    }
}
