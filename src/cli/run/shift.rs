//! Seeing one client through its task.

use std::thread;
use std::time::{Duration, Instant};

use super::client::{Client, Heard};
use super::{Runner, Stopped};
use crate::cli::styles::NOTABLE;
use crate::disk::clock;
use crate::host::headless::{self, News, Outcome, Turn};
use crate::model::ours::Hook;
use crate::model::time::{HOUR, MINUTE};
use crate::model::{Message, Time};
use crate::project::Moment;
use crate::say::{self, Voice};
use crate::workflow::{Cause, Lease, Workflow};

/// How often the clock, the signals and the state are looked at.
const TICK: Duration = Duration::from_millis(250);
const START_PATIENCE: Duration = MINUTE;
/// How long after the client's greeting our hook may still be running.
const HOOK_PATIENCE: Duration = Duration::from_secs(10);
const FIRST_WAIT: Duration = Duration::from_secs(5);
const LONGEST_WAIT: Duration = MINUTE.saturating_mul(15);
/// After a longer wait a fresh client takes the task, since Stop pauses a loop that nothing has touched for a day.
const LONGEST_IDLE: Duration = HOUR.saturating_mul(12);
/// About a day of the longest.
const MAX_WAITS: u32 = 100;

/// How the client's time ended: with a fault that costs an attempt if its task is still open, or without one.
pub type Ending = Result<Option<Message>, Stopped>;

pub struct Shift<'r, 'a, 'b> {
    runner: &'r mut Runner<'a, 'b>,
    client: Client,
    session: &'r str,
    /// What this client has cost.
    dollars: f64,
    /// The last that was heard of it was the end of a turn.
    is_idle: bool,
}

/// The wait after this many faults in a row: to the limit's reset if that is known, and else doubling.
fn wait_after(faults: u32, reset: Option<Time>, now: Time) -> Duration {
    let doubling = FIRST_WAIT
        .saturating_mul(2_u32.saturating_pow(faults.saturating_sub(1)))
        .min(LONGEST_WAIT);
    reset
        .filter(|reset| *reset > now)
        .map_or(doubling, |reset| reset.since(now) + FIRST_WAIT)
}

impl<'r, 'a, 'b> Shift<'r, 'a, 'b> {
    pub fn new(runner: &'r mut Runner<'a, 'b>, client: Client, session: &'r str) -> Self {
        Self {
            runner,
            client,
            session,
            dollars: 0.0,
            is_idle: false,
        }
    }

    pub fn work(&mut self, prompt: &Message) -> Ending {
        self.await_hooks()?;
        let voice = Voice {
            has_slash_command: false,
            ..self.runner.voice
        };
        self.client.send(&headless::prompt(&voice.say(prompt)));
        let (mut heard_at, mut looked_at, mut reset) = (Instant::now(), Instant::now(), None);
        loop {
            self.runner.check_limits()?;
            match self.client.listen(TICK) {
                Heard::Gone => return Ok(Some(say::client_gone(self.client.epitaph()))),
                Heard::Nothing => {}
                Heard::News(news) => {
                    if let Some(ending) = self.hear(news, &mut reset) {
                        return ending;
                    }
                    heard_at = Instant::now();
                }
            }
            if heard_at.elapsed() > self.runner.silence {
                return Ok(Some(say::client_silent(say::roughly(self.runner.silence))));
            }
            if looked_at.elapsed() > 4 * TICK {
                if self.is_called_off() {
                    return Ok(None);
                }
                looked_at = Instant::now();
            }
        }
    }

    /// Ends the client. Returns what it cost.
    pub fn end(self) -> f64 {
        self.client.end(self.is_idle);
        self.dollars
    }

    /// The client gets no prompt until our hook has been heard from it.
    fn await_hooks(&mut self) -> Result<(), Stopped> {
        self.client.send(&headless::greeting());
        let mut deadline = Instant::now() + START_PATIENCE.min(self.runner.silence);
        let mut fault = say::client_does_not_answer();
        loop {
            self.runner.check_limits()?;
            let is_late = Instant::now() >= deadline;
            let moment = self.runner.glance()?;
            if self.own(&moment).is_some_and(|(_, lease)| lease.has_hooks) {
                let is_gated =
                    moment.state.has_hook(Hook::PreTool) && moment.state.has_hook(Hook::Stop);
                return if is_gated {
                    Ok(())
                } else {
                    Err(Stopped::by(say::hooks_do_not_load()))
                };
            }
            if is_late {
                return Err(Stopped::by(fault));
            }
            match self.client.listen(Duration::from_millis(50)) {
                Heard::Gone => {
                    return Err(Stopped::by(say::client_does_not_start(
                        self.client.epitaph(),
                    )));
                }
                Heard::News(News::Ready) => {
                    deadline = deadline.min(Instant::now() + clock::real_span(HOOK_PATIENCE));
                    fault = say::hooks_do_not_load();
                }
                Heard::News(_) | Heard::Nothing => {}
            }
        }
    }

    /// The workflow, while it is this client's.
    fn own<'m>(&self, moment: &'m Moment) -> Option<(&'m Workflow, Lease)> {
        let workflow = moment
            .state
            .in_force()
            .filter(|workflow| workflow.owner.is(self.session))?;
        Some((workflow, workflow.owner.lease()?))
    }

    /// Whether a person has paused, deferred or cancelled the work. It also keeps the display true.
    fn is_called_off(&mut self) -> bool {
        let Ok(moment) = self.runner.glance() else {
            return false;
        };
        let Some((workflow, lease)) = self.own(&moment) else {
            return true;
        };
        self.runner.show_position(workflow, self.dollars);
        workflow
            .hold
            .as_ref()
            .is_some_and(|hold| hold.cause == Cause::Request)
            || lease
                .task
                .is_some_and(|task| workflow.progress.deferred.contains(&task))
    }

    fn hear(&mut self, news: News, reset: &mut Option<Time>) -> Option<Ending> {
        self.is_idle = matches!(news, News::TurnEnded(_));
        match news {
            News::Doing(what) => {
                self.runner.faults_in_a_row = 0;
                self.runner.display.doing(&what.into());
            }
            News::Retrying(cause) => self.runner.display.doing(&say::client_retries(cause)),
            News::LimitedUntil(time) => *reset = Some(time),
            News::TurnEnded(turn) => return self.after(turn, reset.take()),
            News::Ready | News::Other => {}
        }
        None
    }

    /// None if the client goes on.
    fn after(&mut self, turn: Turn, reset: Option<Time>) -> Option<Ending> {
        self.dollars = turn.dollars.max(self.dollars);
        self.runner.refused.extend(turn.refused);
        let moment = self.runner.glance().ok();
        let own = moment.as_ref().and_then(|moment| self.own(moment));
        let in_hand = own.filter(|(workflow, lease)| workflow.is_owed_by_client(*lease));
        if !matches!(turn.outcome, Outcome::Passing(_)) {
            self.runner.faults_in_a_row = 0;
        }
        Some(match (turn.outcome, in_hand) {
            (_, None) => Ok(None),
            (Outcome::Answered, Some((workflow, _)))
                if workflow.progress.in_hand.waiting_since.is_some() =>
            {
                self.runner.display.doing(&say::waiting_for_background());
                return None;
            }
            (Outcome::Answered, _) => Ok(Some(say::client_stopped_early())),
            (Outcome::Passing(cause), _) => match self.wait_out(&cause, reset) {
                Ok(true) => return None,
                Ok(false) => Ok(None),
                Err(stopped) => Err(stopped),
            },
            (Outcome::Lasting(cause), _) => Err(Stopped::by(say::api_refuses(cause))),
            (Outcome::OutOfBudget, _) => Err(Stopped::by(say::cost_reached())),
            (Outcome::ContextFull, _) => Ok(Some(say::context_full())),
            (Outcome::Other(cause), _) => Ok(Some(say::client_gone(cause))),
        })
    }

    /// Waits, which costs no attempt. Returns whether this client goes on.
    fn wait_out(&mut self, cause: &str, reset: Option<Time>) -> Result<bool, Stopped> {
        self.runner.faults_in_a_row += 1;
        if self.runner.faults_in_a_row > MAX_WAITS {
            return Err(Stopped::by(say::api_refuses(cause)));
        }
        let wait = wait_after(self.runner.faults_in_a_row, reset, clock::now());
        let words = say::waiting_out(
            cause,
            humantime::format_duration(Duration::from_secs(wait.as_secs())).to_string(),
        );
        self.runner.display.line(NOTABLE, &words);
        self.runner.display.doing(&words);
        let until = Instant::now() + clock::real_span(wait);
        while Instant::now() < until {
            self.runner.check_limits()?;
            if self.is_called_off() {
                return Ok(false);
            }
            thread::sleep(
                until
                    .saturating_duration_since(Instant::now())
                    .min(2 * TICK),
            );
        }
        if wait > LONGEST_IDLE {
            return Ok(false);
        }
        self.client.send(&headless::prompt(&say::in_english(
            &say::agent::go_on_after_fault(),
        )));
        self.is_idle = false;
        Ok(!self.client.has_exited())
    }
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
