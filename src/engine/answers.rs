//! What follows from the person's answers in a dialog.

use super::{Facts, Input, State, View, command, consulting, interviews};
use crate::interaction::Level;
use crate::interview::{self, Stage, first_question, rounds};
use crate::model::{Answer, Barrier, Consent, Decided, Outbox, Question, Undecided, redact};
use crate::say;
use crate::workflow::question::{self, Meaning};
use crate::workflow::{approval, binding};

#[derive(Clone, Debug)]
pub struct Answers(pub Vec<Answer>);

impl Input for Answers {
    /// Whether the dialog was one of ours, so that the agent needs its next step.
    type Verdict = bool;

    fn apply(&self, state: &mut State, facts: &Facts, out: &mut Outbox) -> Decided<bool> {
        state.sessions.current.notes.turn.asked = true;
        if let [answer] = self.0.as_slice()
            && answer.words.is_some()
            && let Some(outcome) = answer_to_ours(state, facts, answer, out)
        {
            match outcome {
                Ok(()) => state.sessions.current.confirmations.resolve(),
                Err(Undecided::Refused(refusal)) => out.tell_person(refusal.into()),
                Err(need) => return Err(need),
            }
            out.messages.context.extend(out.messages.notices.clone());
            return Ok(true);
        }
        for answer in &self.0 {
            answer_to_agents(state, facts, answer, out);
        }
        let is_asking = state
            .sessions
            .current
            .interview
            .open_inquiry()
            .is_some_and(|open| open.paused.is_none());
        if is_asking && self.0.iter().all(|answer| answer.words.is_none()) {
            interviews::conduct(state, facts, out, |inquiry, out| {
                rounds::pause(inquiry, say::question_unanswered(), out)
            })?;
        }
        Ok(false)
    }
}

/// An answer is consent only to the very question that we would issue now, asked on its own. None if it is not that.
fn answer_to_ours(
    state: &mut State,
    facts: &Facts,
    answer: &Answer,
    out: &mut Outbox,
) -> Option<Decided<()>> {
    let view = View { state, facts };
    let consent = facts.actor.consent()?;
    let was_asked = |ours: &Question| facts.voice(state).ask(ours) == answer.question;
    if let Some(ours) = view
        .first_question()
        .map(|ours| facts.voice(state).ask(&ours))
        && first_question::was_asked(&ours, &answer.question)
    {
        let interview = &mut state.sessions.current.interview;
        match first_question::meaning(&ours, answer) {
            first_question::Meaning::GoAhead(shown) => {
                interviews::go_ahead(interview, consent, shown.as_deref(), facts.now, out)
            }
            first_question::Meaning::Interview => {
                interview.bite();
            }
        }
        return Some(Ok(()));
    }
    if view
        .interview_question()
        .ok()
        .flatten()
        .as_ref()
        .is_some_and(was_asked)
    {
        return Some(about_interview(state, facts, consent, answer, out));
    }
    let (barrier, _) = view
        .gate_question()
        .filter(|(_, question)| was_asked(question))?;
    Some(about_barrier(state, facts, consent, barrier, answer, out))
}

fn about_barrier(
    state: &mut State,
    facts: &Facts,
    consent: Consent,
    barrier: Barrier,
    answer: &Answer,
    out: &mut Outbox,
) -> Decided<()> {
    let situation = facts.situation(state);
    let workflow = state.workflows.require_in_force()?;
    workflow.dialogue.asked = workflow
        .due()
        .map(|due| binding::fingerprint(workflow, situation.evidence, due));
    let meaning = question::meaning(situation, barrier, answer);
    // An approval leaves nothing to wait for, so Stop presses for what comes next.
    state.sessions.current.notes.turn.asked =
        !matches!(meaning, Meaning::Approve | Meaning::AcceptReview);
    match meaning {
        Meaning::Approve => command::approve(state, facts, consent, Some(barrier), None, out)?,
        Meaning::AcceptReview => approval::accept_review(workflow, situation, consent, out)?,
        Meaning::RequestChanges => approval::reject(
            workflow,
            situation,
            consent,
            None,
            say::changes_wanted(),
            out,
        )?,
        Meaning::Decide(shorthand) => {
            // The next dialog shows those decisions, or is a second try at words that could not be read.
            workflow.dialogue.asked = None;
            approval::decide(workflow, situation, consent, shorthand, out)?;
        }
        Meaning::Later => {}
    }
    Ok(())
}

fn about_interview(
    state: &mut State,
    facts: &Facts,
    consent: Consent,
    answer: &Answer,
    out: &mut Outbox,
) -> Decided<()> {
    use interview::consent::{Meaning, meaning};
    let inquiry = state.sessions.current.interview.require_mut()?;
    match meaning(inquiry, answer) {
        Meaning::Approve(lane) => interviews::approve(state, facts, consent, lane, out)?,
        Meaning::RequestChanges => {
            interviews::reject(state, facts, consent, say::changes_wanted(), out)?
        }
        Meaning::Later if !inquiry.is_open() => {}
        Meaning::Later => {
            let until = if inquiry.stage == Stage::Lane {
                say::lane_awaits_choice()
            } else {
                say::spec_awaits_approval()
            };
            interviews::conduct(state, facts, out, |inquiry, out| {
                rounds::pause(inquiry, until, out)
            })?;
        }
        Meaning::OwnWords => {
            rounds::hear(
                inquiry,
                &answer.question.text,
                answer.words.as_deref().unwrap_or_default(),
                true,
                out,
            );
        }
    }
    Ok(())
}

/// A question of the agent's own, or one that is no longer ours.
fn answer_to_agents(state: &mut State, facts: &Facts, answer: &Answer, out: &mut Outbox) {
    let question = &answer.question.text;
    let Some(words) = &answer.words else {
        if state.sessions.current.confirmations.unanswered(question) {
            consulting::escalate(state, Level::Abort, &redact::keep(question, 200), out);
        }
        return;
    };
    if words.starts_with("Approve") && awaits_approval(View { state, facts }) {
        out.tell_person(say::answer_approved_nothing());
        out.tell_agent(say::agent::no_approval());
        return;
    }
    let says_stop_work = *words == facts.voice(state).say(&say::security_stop());
    let session = &mut state.sessions.current;
    session
        .confirmations
        .answered(question, words, facts.now, out);
    if says_stop_work {
        session.confirmations.blocked_on = Some(say::in_english(&say::work_was_stopped()));
        if let Some(workflow) = state.workflows.subject_mut() {
            workflow.pause_on_request(say::you_said_to_stop(), out);
        }
    }
    if let Some(inquiry) = &mut session.interview.inquiry {
        rounds::hear(
            inquiry,
            question,
            words,
            answer.chosen().is_none() && !answer.question.multi_select,
            out,
        );
    }
}

fn awaits_approval(view: View) -> bool {
    view.gate_question().is_some()
        || (view.interview_due().is_some() && matches!(view.interview_question(), Ok(Some(_))))
}
