//! Seeing one client through its task.

use std::ops::ControlFlow;
use std::thread;
use std::time::{Duration, Instant};

use super::client::{Client, Received};
use super::{Runner, Stopped, Tone};
use crate::disk::clock;
use crate::host::headless::{self, ClientEvent, Outcome, Turn};
use crate::model::ours::Hook;
use crate::model::time::{HOUR, MINUTE};
use crate::model::{Message, Result, SessionId, Time};
use crate::say;
use crate::workflow::{HoldCause, Lease, Workflow};

/// How often the clock and the signals are looked at.
const TICK: Duration = Duration::from_millis(250);
/// How often the state is.
const STATE_TICK: Duration = Duration::from_secs(1);
const START_PATIENCE: Duration = MINUTE;
/// How long after the client's greeting our hook may still be running.
const HOOK_PATIENCE: Duration = Duration::from_secs(10);
const FIRST_WAIT: Duration = Duration::from_secs(5);
const LONGEST_WAIT: Duration = MINUTE.saturating_mul(15);
/// After a longer wait a fresh client takes the task, since Stop pauses a loop that is a day old.
const LONGEST_IDLE: Duration = HOUR.saturating_mul(12);
/// That many of the longest waits make about a day.
const MAX_WAITS: u32 = 100;

/// How a client's time has ended.
pub(super) enum ClientOutcome {
    /// Nothing is held against it, whether or not its task is done.
    Finished,
    /// This costs an attempt, if its task is still open.
    Failed(Message),
    RunStopped(Stopped),
}

/// Whether the client goes on.
type Flow = ControlFlow<ClientOutcome>;

fn stop_run(words: Message) -> Flow {
    Flow::Break(ClientOutcome::RunStopped(Stopped::by(words)))
}

fn fail(fault: Message) -> Flow {
    Flow::Break(ClientOutcome::Failed(fault))
}

pub(super) struct ClientSession<'r, 'a> {
    runner: &'r mut Runner<'a>,
    client: Client,
    session: &'r SessionId,
    /// What this client has cost.
    dollars: f64,
    /// The last that was heard of it was the end of a turn.
    is_idle: bool,
    /// When the rate limit that it has met is reset.
    limited_until: Option<Time>,
}

impl<'r, 'a> ClientSession<'r, 'a> {
    pub fn new(runner: &'r mut Runner<'a>, client: Client, session: &'r SessionId) -> Self {
        Self {
            runner,
            client,
            session,
            dollars: 0.0,
            is_idle: false,
            limited_until: None,
        }
    }

    /// Gives the client its prompt, follows it, and ends it. Also returns what it cost.
    pub fn run(mut self, prompt: &Message) -> (ClientOutcome, f64) {
        let outcome = match self.await_hooks() {
            Ok(()) => self
                .follow(prompt)
                .break_value()
                .unwrap_or(ClientOutcome::Finished),
            Err(stopped) => ClientOutcome::RunStopped(stopped),
        };
        self.client.end(self.is_idle);
        (outcome, self.dollars)
    }

    /// The client gets no prompt until our hook has been heard from it.
    fn await_hooks(&mut self) -> Result<(), Stopped> {
        self.client.send(&headless::initialize_request());
        let mut deadline = Instant::now() + START_PATIENCE.min(self.runner.max_silence);
        let mut fault = say::client_does_not_answer();
        loop {
            self.runner.check_limits()?;
            let is_late = Instant::now() >= deadline;
            if self
                .own_workflow()?
                .is_some_and(|(_, lease)| lease.has_hooks)
            {
                return self.require_gating_hooks();
            }
            if is_late {
                return Err(Stopped::by(fault));
            }
            match self.client.listen(Duration::from_millis(50)) {
                Received::Closed => {
                    return Err(Stopped::by(say::client_does_not_start(
                        self.client.exit_message(),
                    )));
                }
                Received::Event(ClientEvent::Ready) => {
                    deadline = deadline.min(Instant::now() + clock::real_span(HOOK_PATIENCE));
                    fault = say::hooks_do_not_load();
                }
                Received::Event(_) | Received::Nothing => {}
            }
        }
    }

    fn require_gating_hooks(&self) -> Result<(), Stopped> {
        let is_gated = self.runner.read(|view| {
            Ok(view.state.has_hook(Hook::PreTool) && view.state.has_hook(Hook::Stop))
        })?;
        if is_gated {
            Ok(())
        } else {
            Err(Stopped::by(say::hooks_do_not_load()))
        }
    }

    fn follow(&mut self, prompt: &Message) -> Flow {
        self.client
            .send(&headless::prompt(&self.runner.voice.say(prompt)));
        let mut heard_at = Instant::now();
        let mut looked_at = Instant::now();
        loop {
            self.check_limits()?;
            match self.client.listen(TICK) {
                Received::Closed => return fail(say::client_gone(self.client.exit_message())),
                Received::Nothing => {}
                Received::Event(event) => {
                    self.handle(event)?;
                    heard_at = Instant::now();
                }
            }
            if heard_at.elapsed() > self.runner.max_silence {
                return fail(say::client_silent(say::roughly(self.runner.max_silence)));
            }
            if looked_at.elapsed() > STATE_TICK {
                self.check_state()?;
                looked_at = Instant::now();
            }
        }
    }

    fn check_limits(&self) -> Flow {
        match self.runner.check_limits() {
            Ok(()) => Flow::Continue(()),
            Err(stopped) => Flow::Break(ClientOutcome::RunStopped(stopped)),
        }
    }

    /// Ends the client if a person has paused, put off or cancelled its work. Also updates the display.
    fn check_state(&mut self) -> Flow {
        let (workflow, lease) = match self.own_workflow() {
            Ok(Some(own)) => own,
            Ok(None) => return Flow::Break(ClientOutcome::Finished),
            // The next look may succeed.
            Err(_) => return Flow::Continue(()),
        };
        self.runner.show_position(&workflow, self.dollars);
        let is_paused = workflow
            .hold
            .as_ref()
            .is_some_and(|hold| hold.cause == HoldCause::Request);
        let is_deferred = lease
            .task
            .is_some_and(|task| workflow.progress.deferred.contains(&task));
        if is_paused || is_deferred {
            Flow::Break(ClientOutcome::Finished)
        } else {
            Flow::Continue(())
        }
    }

    /// The workflow, while it is this client's.
    fn own_workflow(&self) -> Result<Option<(Workflow, Lease)>> {
        if let Some(workflow) = self.runner.workflow()?
            && workflow.is_in_force()
            && workflow.owner.is(self.session)
            && let Some(lease) = workflow.owner.lease()
        {
            return Ok(Some((workflow, lease)));
        }
        Ok(None)
    }

    fn handle(&mut self, event: ClientEvent) -> Flow {
        self.is_idle = matches!(event, ClientEvent::TurnEnded(_));
        match event {
            ClientEvent::Doing(what) => {
                self.runner.api_faults_in_a_row = 0;
                self.runner.display.doing(&what.into());
            }
            ClientEvent::Retrying(cause) => self.runner.display.doing(&say::client_retries(cause)),
            ClientEvent::LimitedUntil(time) => self.limited_until = Some(time),
            ClientEvent::TurnEnded(turn) => return self.after_turn(turn),
            ClientEvent::Ready | ClientEvent::Other => {}
        }
        Flow::Continue(())
    }

    fn after_turn(&mut self, turn: Turn) -> Flow {
        let limited_until = self.limited_until.take();
        self.dollars = turn.dollars.max(self.dollars);
        self.runner.refused_tools.extend(turn.refused);
        if !matches!(turn.outcome, Outcome::TransientError(_)) {
            self.runner.api_faults_in_a_row = 0;
        }
        let workflow = match self.own_workflow() {
            Ok(Some((workflow, lease))) if workflow.is_owed_by_client(lease) => workflow,
            Ok(_) => return Flow::Break(ClientOutcome::Finished),
            Err(fault) => return stop_run(fault.into()),
        };
        match turn.outcome {
            Outcome::Answered if workflow.progress.current.waiting_since.is_some() => {
                self.runner.display.doing(&say::waiting_for_background());
                Flow::Continue(())
            }
            Outcome::Answered => fail(say::client_stopped_early()),
            Outcome::TransientError(cause) => self.wait_out(&cause, limited_until),
            Outcome::PermanentError(cause) => stop_run(say::api_refuses(cause)),
            Outcome::OutOfBudget => stop_run(say::cost_reached()),
            Outcome::ContextFull => fail(say::context_full()),
            Outcome::Other(cause) => fail(say::client_gone(cause)),
        }
    }

    /// Waits for a fault of the API to pass, which costs no attempt.
    fn wait_out(&mut self, cause: &str, limited_until: Option<Time>) -> Flow {
        self.runner.api_faults_in_a_row += 1;
        if self.runner.api_faults_in_a_row > MAX_WAITS {
            return stop_run(say::api_refuses(cause));
        }
        let wait = wait_after(self.runner.api_faults_in_a_row, limited_until, clock::now());
        let in_words = humantime::format_duration(Duration::from_secs(wait.as_secs()));
        let words = say::waiting_out(cause, in_words.to_string());
        self.runner.display.line(Tone::Warning, &words);
        self.runner.display.doing(&words);

        let until = Instant::now() + clock::real_span(wait);
        while let Some(left) = until.checked_duration_since(Instant::now()) {
            self.check_limits()?;
            self.check_state()?;
            thread::sleep(left.min(2 * TICK));
        }
        if wait > LONGEST_IDLE {
            return Flow::Break(ClientOutcome::Finished);
        }
        let go_on = say::in_english(&say::agent::go_on_after_fault());
        self.client.send(&headless::prompt(&go_on));
        self.is_idle = false;
        if self.client.has_exited() {
            Flow::Break(ClientOutcome::Finished)
        } else {
            Flow::Continue(())
        }
    }
}

/// The wait after this many faults in a row: to the limit's reset if that is known, and else doubling.
fn wait_after(faults: u32, reset: Option<Time>, now: Time) -> Duration {
    if let Some(reset) = reset
        && reset > now
    {
        return reset.since(now) + FIRST_WAIT;
    }
    let factor = 2_u32.saturating_pow(faults.saturating_sub(1));
    FIRST_WAIT.saturating_mul(factor).min(LONGEST_WAIT)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wait_doubles_from_5_seconds_to_15_minutes_unless_a_reset_is_known() {
        let now = Time::parse("2026-03-02").unwrap();
        let waits = [1, 2, 3, 8, 9, 100].map(|faults| wait_after(faults, None, now).as_secs());
        assert_eq!(waits, [5, 10, 20, 640, 900, 900]);
        assert_eq!(
            wait_after(1, Some(now.plus(120 * MINUTE)), now).as_secs(),
            7205
        );
        assert_eq!(wait_after(2, Some(now.minus(MINUTE)), now).as_secs(), 10);
    }
}
