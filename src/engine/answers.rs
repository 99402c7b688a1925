//! What follows from the person's answers in a dialog.

use super::{Facts, Input, State, View, command, consulting, interviews, needs};
use crate::engine::notes::Once;
use crate::interaction::Level;
use crate::interview::{self, Stage, first_question, rounds};
use crate::model::{
    Answer, Barrier, Consent, Decided, Known, Need, Outbox, Question, Rule, Trigger, Undecided,
    redact,
};
use crate::say;
use crate::workflow::question::{self, Meaning};
use crate::workflow::{approval, binding};

#[derive(Clone, Debug)]
pub struct Answers(pub Vec<Answer>);

/// One of the questions that we issue.
enum OurQuestion {
    WhetherToInterview(Question<String>),
    AboutInterview,
    AboutBarrier(Barrier),
}

impl Input for Answers {
    /// Whether the dialog was one of ours, so that the agent needs its next step.
    type Verdict = bool;

    fn needs(&self, view: View) -> Vec<Need> {
        needs::changes(view)
    }

    fn apply(&self, state: &mut State, facts: &Facts, out: &mut Outbox) -> Decided<bool> {
        state.sessions.current.notes.turn.asked = true;
        // An answer is consent only if its question was asked alone, and is exactly the one that we
        // would issue now.
        if let [answer] = self.0.as_slice()
            && answer.words.is_some()
            && let Some(consent) = facts.actor.consent()
            && let Some(question) = recognise(View { state, facts }, &answer.question)?
        {
            match apply_to_our_question(state, facts, consent, &question, answer, out) {
                Ok(()) => state.sessions.current.confirmations.resolve(),
                Err(Undecided::Refused(refusal)) => out.tell_person(refusal.into()),
                Err(need) => return Err(need),
            }
            out.messages.context.extend(out.messages.notices.clone());
            return Ok(true);
        }
        for answer in &self.0 {
            apply_to_agents_question(state, facts, answer, out)?;
        }
        let open = state.sessions.current.interviews.open();
        let is_asking = open.is_some_and(|interview| interview.paused.is_none());
        if is_asking && self.0.iter().all(|answer| answer.words.is_none()) {
            interviews::pause(state, facts, say::question_unanswered(), out)?;
        }
        Ok(false)
    }
}

/// Which of the questions that we would issue now was asked, if any was.
fn recognise(view: View, asked: &Question<String>) -> Known<Option<OurQuestion>> {
    let voice = view.voice();
    if let Some(ours) = view.first_question().map(|ours| voice.ask(&ours))
        && first_question::was_asked(&ours, asked)
    {
        return Ok(Some(OurQuestion::WhetherToInterview(ours)));
    }
    if let Some(ours) = view.interview_question_if_any()?
        && voice.ask(&ours) == *asked
    {
        return Ok(Some(OurQuestion::AboutInterview));
    }
    if let Some((barrier, ours)) = view.gate_question()?
        && voice.ask(&ours) == *asked
    {
        return Ok(Some(OurQuestion::AboutBarrier(barrier)));
    }
    Ok(None)
}

fn apply_to_our_question(
    state: &mut State,
    facts: &Facts,
    consent: Consent,
    question: &OurQuestion,
    answer: &Answer,
    out: &mut Outbox,
) -> Decided<()> {
    match question {
        OurQuestion::WhetherToInterview(asked) => {
            let session = &mut state.sessions.current;
            match first_question::meaning(asked, answer) {
                first_question::Meaning::GoAhead(assumptions) => {
                    interviews::go_ahead(
                        &mut session.interviews,
                        consent,
                        assumptions.as_deref(),
                        facts.now,
                        out,
                    );
                }
                first_question::Meaning::Interview => {
                    session.interviews.make_binding();
                }
            }
            Ok(())
        }
        OurQuestion::AboutInterview => apply_to_interview(state, facts, consent, answer, out),
        OurQuestion::AboutBarrier(barrier) => {
            apply_to_barrier(state, facts, consent, *barrier, answer, out)
        }
    }
}

fn apply_to_barrier(
    state: &mut State,
    facts: &Facts,
    consent: Consent,
    barrier: Barrier,
    answer: &Answer,
    out: &mut Outbox,
) -> Decided<()> {
    let (workflow, context) = facts.subject_in_force(state)?;
    if let Some(due) = workflow.due() {
        workflow.dialogue.asked = Some(binding::fingerprint(workflow, context, due)?);
    }
    question::note_shown(workflow, context, barrier)?;
    let meaning = question::meaning(context, barrier, answer)?;
    // After an approval there is nothing to wait for, so Stop demands the next step.
    let approves = matches!(meaning, Meaning::Approve | Meaning::AcceptReview);
    state.sessions.current.notes.turn.asked = !approves;

    let workflow = state.workflows.require_mut()?;
    match meaning {
        Meaning::Approve => command::approve(state, facts, consent, Some(barrier), None, out),
        Meaning::AcceptReview => approval::accept_review(workflow, context, consent, out),
        Meaning::RequestChanges => {
            approval::reject(workflow, context, consent, None, say::changes_wanted(), out)
        }
        Meaning::Decide(shorthand) => {
            // The question is asked again: to show these decisions, or because the words were not
            // understood.
            workflow.dialogue.asked = None;
            approval::decide(workflow, context, consent, shorthand, out).map(drop)
        }
        Meaning::Later => Ok(()),
    }
}

fn apply_to_interview(
    state: &mut State,
    facts: &Facts,
    consent: Consent,
    answer: &Answer,
    out: &mut Outbox,
) -> Decided<()> {
    use interview::consent::{Meaning, meaning};
    let interview = state.sessions.current.interviews.require_mut()?;
    match meaning(interview, answer) {
        Meaning::Approve(lane) => interviews::approve(state, facts, consent, lane, out),
        Meaning::RequestChanges => {
            interviews::reject(state, facts, consent, say::changes_wanted(), out)
        }
        Meaning::Later if !interview.is_open() => Ok(()),
        Meaning::Later if interview.stage == Stage::Lane => {
            interviews::pause(state, facts, say::lane_awaits_choice(), out)
        }
        Meaning::Later => interviews::pause(state, facts, say::spec_awaits_approval(), out),
        Meaning::Correction => {
            let words = answer.words.as_deref().unwrap_or_default();
            let correction = redact::for_storage(words, 1000).into();
            interviews::reject(state, facts, consent, correction, out)?;
            let interview = state.sessions.current.interviews.require_mut()?;
            rounds::record_answer(interview, &answer.question.text, words, true, out);
            Ok(())
        }
    }
}

/// A question of the agent's own, or one that is no longer ours.
fn apply_to_agents_question(
    state: &mut State,
    facts: &Facts,
    answer: &Answer,
    out: &mut Outbox,
) -> Known<()> {
    let question = &answer.question.text;
    let Some(words) = &answer.words else {
        if state.sessions.current.confirmations.unanswered(question) {
            consulting::escalate(
                state,
                Level::Abort,
                &redact::for_storage(question, 200),
                out,
            );
        }
        return Ok(());
    };
    if words.starts_with("Approve") && awaits_approval(View { state, facts })? {
        out.tell_person(say::answer_approved_nothing());
        out.tell_agent(say::agent::no_approval());
        return Ok(());
    }
    if *words == facts.voice(state).say(&say::data_access()) {
        let notes = &mut state.sessions.current.notes;
        notes.first_time(Once::Confirmed(&Rule::ProductionData));
    }
    for (trigger, safe_option) in [
        (
            Trigger::OnSecurityRisk,
            say::recommended(say::security_audit()),
        ),
        (Trigger::OnBreakingChange, say::breaking_avoid()),
    ] {
        if *words == facts.voice(state).say(&safe_option) {
            state
                .sessions
                .current
                .notes
                .first_time(Once::Declined(trigger));
        }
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
    if let Some(interview) = &mut session.interviews.latest {
        let is_free_text = answer.chosen().is_none() && !answer.question.multi_select;
        rounds::record_answer(interview, question, words, is_free_text, out);
    }
    Ok(())
}

fn awaits_approval(view: View) -> Known<bool> {
    if view.gate_question()?.is_some() {
        return Ok(true);
    }
    Ok(view.interview_due().is_some() && view.interview_question_if_any()?.is_some())
}
