//! What follows from a prompt.

use super::notes::{Once, TrivialFix, Turn};
use super::{Facts, Input, State, View, autonomy, consulting, interviews, needs};
use crate::interview::ruling::Ruling;
use crate::interview::{Cause, Interviews, Owed, guidance, rounds};
use crate::model::{
    Bypass, BypassReason, Channel, Decided, Event, Known, Message, Need, Outbox, Time, redact,
};
use crate::request::{self, Reason, Request};
use crate::workflow::Hold;
use crate::{interview, say};

#[derive(Clone, Debug)]
pub struct Prompt {
    text: String,
    request: Request,
    /// The host's permission prompts are off.
    bypasses_permissions: bool,
}

impl Prompt {
    pub fn new(text: String, bypasses_permissions: bool) -> Self {
        Self {
            request: request::read(&text),
            text,
            bypasses_permissions,
        }
    }
}

impl Input for Prompt {
    type Verdict = ();

    fn needs(&self, view: View) -> Vec<Need> {
        if self.says_continue() {
            needs::changes(view)
        } else {
            needs::merges(view)
        }
    }

    fn apply(&self, state: &mut State, facts: &Facts, out: &mut Outbox) -> Decided<()> {
        let is_from_runner =
            View { state, facts }.is_runners_client() || state.sessions.current.is_reviewer;
        let session = &mut state.sessions.current;
        let notes = &mut session.notes;
        if !is_from_runner && !self.request.is_machine_text && session.interviews.open().is_none() {
            notes.depth = interview::depth_named_in(&self.text);
        }
        if is_from_runner
            || self.request.is_machine_text
            || request::is_slash_command(&self.text)
            || notes.was_scheduled(&self.text)
        {
            notes.turn.blocked.clear();
            return Ok(());
        }
        notes.tell_pending_notices(&facts.withheld, out);
        if self.bypasses_permissions {
            autonomy::offer(state, facts, out);
        }
        self.settle_quiet_interview(&mut state.sessions.current.interviews, facts, out);
        self.begin_turn(state, facts.now, out);
        let ruling = View { state, facts }.ruling(&self.request);
        self.note_request(state);
        self.apply_ruling(ruling, state, facts, out);
        self.steer_loop(state, facts, out)?;
        consulting::on_prompt(state, facts, &self.request, out);
        Ok(())
    }
}

impl Prompt {
    fn says_continue(&self) -> bool {
        self.request.continuation.is_some()
    }

    /// "Stop" pauses the session's loop. "Continue" ends that pause, or one for a blocked task, and
    /// takes over a workflow whose owner has ended. It resets no limits.
    fn steer_loop(&self, state: &mut State, facts: &Facts, out: &mut Outbox) -> Known<()> {
        let Some(workflow) = state
            .workflows
            .subject_mut()
            .filter(|workflow| workflow.is_in_force())
        else {
            return Ok(());
        };
        let mut has_resumed = false;
        if self.says_continue() && workflow.owner.has_ended() {
            workflow.owner.hand_to(Some(&state.sessions.id));
            out.log(Event::WorkflowTakenOver);
            out.tell_person(say::taken_over(&workflow.title));
            has_resumed = true;
        }
        if workflow.owner.is_other_than(&state.sessions.id) {
            return Ok(());
        }
        workflow.interruption = None;
        let current = workflow.progress.task(workflow.progress.done);
        let is_blocked = workflow.hold.as_ref().is_some_and(Hold::is_for_task)
            && current.is_none_or(|task| !task.question.is_empty());
        let answers = is_blocked && !self.request.is_question && !self.text.trim().is_empty();
        if self.request.halts {
            workflow.pause_on_request(say::you_said_to_stop(), out);
        } else if (answers || self.says_continue())
            && workflow.hold.as_ref().is_some_and(Hold::ends_on_continue)
        {
            workflow.hold = None;
            out.log(Event::WorkflowResumed);
            out.tell_person(say::loop_unpaused());
            has_resumed = true;
        }
        state.sessions.current.notes.turn.was_prompted = workflow.is_looping();
        if has_resumed {
            out.messages
                .context
                .extend(View { state, facts }.next_for_agent()?);
        }
        Ok(())
    }

    /// Ends an interview that only the agent knows of. It is skipped if the person agrees to go on,
    /// and lapses otherwise.
    fn settle_quiet_interview(&self, interviews: &mut Interviews, facts: &Facts, out: &mut Outbox) {
        if !interviews.owed().is_some_and(|owed| owed.is_quiet) {
            return;
        }
        if self.request.skip.is_some() {
            // The person asks to skip it, so the rules for a skip decide.
            interviews.make_binding();
        } else if self.request.assents {
            let bypass = Bypass::new(
                BypassReason::ExplicitUserRequest,
                Channel::Prompt,
                &self.text,
                say::interview_skipped(),
            );
            interviews::lift(interviews, bypass, facts.now, out);
        } else {
            interviews::lapse(interviews, out);
        }
    }

    /// The person has spoken, which answers whatever the agent last asked.
    fn begin_turn(&self, state: &mut State, now: Time, out: &mut Outbox) {
        let session = &mut state.sessions.current;
        session.notes.turn = Turn {
            began_with_question: self.request.is_question,
            ..Turn::default()
        };
        session.confirmations.answer_by_prompt(&self.text, now, out);
        let question = session.notes.last_question.take().unwrap_or_default();
        if let Some(interview) = &mut session.interviews.latest
            && !self.text.trim().is_empty()
        {
            rounds::record_answer(interview, &question, &self.text, true, out);
        }
        session.interviews.end_lift_for_prompt();
    }

    /// A request that changes course also invalidates the latest finished interview that it
    /// affects.
    fn note_request(&self, state: &mut State) {
        let notes = &mut state.sessions.current.notes;
        notes.awaits_reply = false;
        notes.first_time(Once::Request);
        if self.request.wants_change {
            notes.first_time(Once::ChangeRequest);
        }
        if !self.request.changes_course || !self.request.wants_change {
            return;
        }
        let affected = state
            .validated
            .iter_mut()
            .rfind(|done| done.session == state.sessions.id || done.covers(&self.request.topic));
        if let Some(done) = affected {
            done.invalidated = true;
        }
    }

    fn apply_ruling(&self, ruling: Ruling, state: &mut State, facts: &Facts, out: &mut Outbox) {
        let session = &mut state.sessions.current;
        let interviews = &mut session.interviews;
        match ruling {
            Ruling::Interview(cause, reason) => self.make_due(cause, &reason, state, facts, out),
            Ruling::Skip(reason) => {
                let bypass = self.bypass(
                    BypassReason::ExplicitUserRequest,
                    reason.confidence,
                    say::interview_skipped(),
                );
                interviews::lift(interviews, bypass, facts.now, out);
                out.tell_agent(say::agent::state_assumptions());
                session.notes.turn.has_skipped = self.request.vague.is_some();
            }
            Ruling::Trivial(reason) => {
                let warning = say::trivial_fix();
                let bypass = self.bypass(BypassReason::TrivialAction, reason.confidence, warning);
                interviews.lift_for_prompt(&bypass, None, facts.now);
                out.bypass(bypass);
                session.notes.turn.trivial = Some(TrivialFix::default());
            }
            Ruling::AlreadyInterviewed(done) => {
                let age = say::roughly(facts.now.since(done.at));
                let warning = say::already_interviewed(age, &done.spec);
                let bypass = self.bypass(BypassReason::AlreadyInterviewed, 90, warning);
                interviews.lift_for_prompt(&bypass, Some(&done), facts.now);
                out.bypass(bypass);
                out.tell_agent(say::agent::follow_spec(done.spec));
            }
            Ruling::Continuation(done, reason) => {
                let warning = say::continuing(&done.spec);
                let bypass = self.bypass(BypassReason::Continuation, reason.confidence, warning);
                interviews.lift_for_prompt(&bypass, Some(&done), facts.now);
                out.bypass(bypass);
                out.tell_agent(say::agent::continue_spec(done.spec));
            }
            // No phrase skips a high-risk interview, and the person is told what does.
            Ruling::Nothing if self.request.skip.is_some() => {
                out.messages
                    .notices
                    .extend(View { state, facts }.interview_denial());
            }
            Ruling::Nothing if self.says_continue() => point_to_open_interview(state, out),
            Ruling::Nothing => {}
        }
    }

    /// Its channel is the prompt and not the hook, since the person's own words ask for it.
    fn bypass(&self, reason: BypassReason, confidence: u8, warning: Message) -> Bypass {
        Bypass {
            confidence,
            ..Bypass::new(reason, Channel::Prompt, &self.text, warning)
        }
    }

    fn make_due(
        &self,
        cause: Cause,
        reason: &Reason,
        state: &mut State,
        facts: &Facts,
        out: &mut Outbox,
    ) {
        let owed = Owed {
            cause,
            request: redact::for_storage(&self.text, 200),
            is_quiet: !facts.prefs.interview.strict,
        };
        let due = Event::InterviewDue {
            rule: reason.rule,
            prompt: self.text.clone(),
            confidence: reason.confidence,
        };
        let earlier = state.sessions.current.interviews.owed().cloned();
        // The earlier interview stays, unless it is an ordinary one and this one is high-risk.
        if let Some(earlier) = &earlier
            && (earlier.is_high_risk() || !owed.is_high_risk())
        {
            // A second kind of risk blocks its own calls meanwhile.
            if owed.is_high_risk() && owed.cause != earlier.cause {
                state.sessions.current.interviews.block_risk(&owed);
                out.log(due);
            }
            out.messages
                .context
                .extend(View { state, facts }.interview_instructions());
            return;
        }
        // One that the person knows of already does not turn quiet by becoming high-risk.
        let owed = Owed {
            is_quiet: owed.is_quiet && earlier.is_none(),
            ..owed
        };
        state.sessions.current.interviews.owe(owed.clone());
        if autonomy::waive_interview(state, facts, out) {
            return;
        }
        out.log(due);
        if facts.prefs.observes() {
            return;
        }
        if !owed.is_quiet {
            out.tell_person(guidance::notice(&owed, facts.audience(state)));
        }
        out.messages
            .context
            .extend(View { state, facts }.interview_instructions());
    }
}

/// "Continue" may mean an interview that another session has left open.
fn point_to_open_interview(state: &State, out: &mut Outbox) {
    let sessions = &state.sessions;
    let elsewhere = sessions
        .others
        .values()
        .filter_map(|other| other.interviews.open());
    if sessions.current.interviews.open().is_none()
        && state.in_force().is_none()
        && let Some(latest) = elsewhere.max_by_key(|interview| interview.updated_at)
    {
        out.tell_agent(say::agent::interview_left_open(
            &latest.topic,
            latest.rounds.len(),
        ));
    }
}
