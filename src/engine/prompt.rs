//! What follows from a prompt.

use super::notes::{Once, TrivialFix, Turn};
use super::{Facts, Input, State, View, autonomy, consulting, interviews, needs};
use crate::interview::ruling::Ruling;
use crate::interview::{Cause, Interviews, Owed, Validated, guidance, rounds};
use crate::model::{
    Bypass, BypassReason, Channel, Decided, Event, Known, Need, Outbox, Time, redact,
};
use crate::request::{self, Reason, Request};
use crate::say;
use crate::workflow::Hold;

#[derive(Clone, Debug)]
pub struct Prompt {
    text: String,
    request: Request,
    /// The host's permission prompts are off.
    unprompted: bool,
}

impl Prompt {
    pub fn new(text: String, unprompted: bool) -> Self {
        Self {
            request: request::read(&text),
            text,
            unprompted,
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
        let is_runners = View { state, facts }.is_runners_client();
        let notes = &mut state.sessions.current.notes;
        if is_runners
            || self.request.is_machine_text
            || request::is_slash_command(&self.text)
            || notes.was_scheduled(&self.text)
        {
            notes.turn.blocked.clear();
            return Ok(());
        }
        notes.tell_news(&facts.withheld, out);
        if self.unprompted {
            autonomy::offer(state, facts, out);
        }
        self.settle_quiet_interview(&mut state.sessions.current.interviews, facts, out);
        self.begin_turn(state, facts.now, out);
        let ruling = View { state, facts }.ruling(&self.request);
        self.remember(state);
        self.follow(ruling, state, facts, out);
        self.steer_loop(state, facts, out)?;
        consulting::on_prompt(state, facts, &self.request, out);
        Ok(())
    }
}

impl Prompt {
    /// Whether it may leave the agent a task to go on with.
    fn says_continue(&self) -> bool {
        self.request.continuation.is_some()
    }

    /// "Stop" pauses the session's loop. "Continue" ends such a pause or a blocked task's, and hands a
    /// workflow whose owner has ended to this session. It refills no budget.
    fn steer_loop(&self, state: &mut State, facts: &Facts, out: &mut Outbox) -> Known<()> {
        let Some(workflow) = state
            .workflows
            .subject_mut()
            .filter(|workflow| workflow.is_in_force())
        else {
            return Ok(());
        };
        let mut goes_on = false;
        if self.says_continue() && workflow.owner.has_ended() {
            workflow.owner.hand_to(Some(&state.sessions.id));
            out.log(Event::WorkflowTakenOver);
            out.tell_person(say::taken_over(&workflow.title));
            goes_on = true;
        }
        if workflow.owner.is_other_than(&state.sessions.id) {
            return Ok(());
        }
        workflow.interruption = None;
        if self.request.halts {
            workflow.pause_on_request(say::you_said_to_stop(), out);
        } else if self.says_continue() && workflow.hold.as_ref().is_some_and(Hold::ends_on_continue)
        {
            workflow.hold = None;
            out.log(Event::WorkflowResumed);
            out.tell_person(say::loop_unpaused());
            goes_on = true;
        }
        state.sessions.current.notes.turn.was_prompted = workflow.is_looping();
        if goes_on {
            out.messages
                .context
                .extend(View { state, facts }.next_for_agent()?);
        }
        Ok(())
    }
    /// An interview that only the agent knows of ends here: as a skip if the person agrees to go on, and else by lapse.
    fn settle_quiet_interview(&self, interviews: &mut Interviews, facts: &Facts, out: &mut Outbox) {
        if !interviews.owed().is_some_and(|owed| owed.is_quiet) {
            return;
        }
        if self.request.skip.is_some() {
            // They know of it, so the rules for a skip decide.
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
        session.confirmations.hear(&self.text, now, out);
        let question = session.notes.last_question.take().unwrap_or_default();
        if let Some(interview) = &mut session.interviews.latest
            && !self.text.trim().is_empty()
        {
            rounds::hear(interview, &question, &self.text, true, out);
        }
        session.interviews.end_exception();
    }

    fn remember(&self, state: &mut State) {
        let notes = &mut state.sessions.current.notes;
        notes.awaits_reply = false;
        notes.first(Once::Request);
        if self.request.wants_change {
            notes.first(Once::ChangeRequest);
        }
        let is_affected = |done: &&mut Validated| {
            done.session == state.sessions.id || done.covers(&self.request.topic)
        };
        if self.request.changes_course
            && self.request.wants_change
            && let Some(done) = state.validated.iter_mut().rfind(is_affected)
        {
            done.invalidated = true;
        }
    }

    fn follow(&self, ruling: Ruling, state: &mut State, facts: &Facts, out: &mut Outbox) {
        // The prompt's own words are the bypass. The channel says so, though a hook did the reading.
        let bypass = |reason, confidence, warning| Bypass {
            confidence,
            ..Bypass::new(reason, Channel::Prompt, &self.text, warning)
        };
        let session = &mut state.sessions.current;
        let mut except = |bypass: Bypass, done: Option<&Validated>, out: &mut Outbox| {
            session.interviews.except(&bypass, done, facts.now);
            out.bypass(bypass);
        };
        match ruling {
            Ruling::Interview(cause, grounds) => self.make_due(cause, &grounds, state, facts, out),
            Ruling::Skip(grounds) => {
                let bypass = bypass(
                    BypassReason::ExplicitUserRequest,
                    grounds.confidence,
                    say::interview_skipped(),
                );
                interviews::lift(&mut session.interviews, bypass, facts.now, out);
                out.tell_agent(say::agent::state_assumptions());
            }
            Ruling::Trivial(grounds) => {
                except(
                    bypass(
                        BypassReason::TrivialAction,
                        grounds.confidence,
                        say::trivial_fix(),
                    ),
                    None,
                    out,
                );
                session.notes.turn.trivial = Some(TrivialFix::default());
            }
            Ruling::AlreadyInterviewed(done) => {
                let warning =
                    say::already_interviewed(say::roughly(facts.now.since(done.at)), &done.spec);
                except(
                    bypass(BypassReason::AlreadyInterviewed, 90, warning),
                    Some(&done),
                    out,
                );
                out.tell_agent(say::agent::follow_spec(done.spec));
            }
            Ruling::Continuation(done, grounds) => {
                let warning = say::continuing(&done.spec);
                except(
                    bypass(BypassReason::Continuation, grounds.confidence, warning),
                    Some(&done),
                    out,
                );
                out.tell_agent(say::agent::continue_spec(done.spec));
            }
            // No phrase skips a high-risk interview, and the person is told what does.
            Ruling::Nothing if self.request.skip.is_some() => {
                out.messages
                    .notices
                    .extend(View { state, facts }.interview_denial());
            }
            Ruling::Nothing => {}
        }
    }

    fn make_due(
        &self,
        cause: Cause,
        grounds: &Reason,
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
            rule: grounds.rule,
            prompt: self.text.clone(),
            confidence: grounds.confidence,
        };
        let earlier = state.sessions.current.interviews.owed().cloned();
        if let Some(earlier) = earlier
            .as_ref()
            .filter(|earlier| earlier.is_high_risk() || !owed.is_high_risk())
        {
            // A second kind of risk waits its turn.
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
