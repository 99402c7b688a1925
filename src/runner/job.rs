//! Seeing one client through its task.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::Ordering;
use std::thread;
use std::time::{Duration, Instant};

use super::client::{Client, Received};
use super::delivery::{Delivered, Delivery};
use super::site::Site;
use super::{News, Run, Stopped, Tone, held};
use crate::disk::clock;
use crate::engine::{ClientStep, Next, WorkOrder};
use crate::host::headless::{self, ClientEvent, Outcome, Turn};
use crate::model::ours::Hook;
use crate::model::time::{HOUR, MINUTE};
use crate::model::{Error, Message, Time};
use crate::say;

/// How often the clock and the signals are looked at.
const TICK: Duration = Duration::from_millis(250);
/// How often the state is.
const STATE_TICK: Duration = Duration::from_secs(1);
const START_PATIENCE: Duration = MINUTE;
/// How long after the client's greeting our hook may still be running.
const HOOK_PATIENCE: Duration = Duration::from_secs(10);
const FIRST_WAIT: Duration = Duration::from_secs(5);
const LONGEST_WAIT: Duration = MINUTE.saturating_mul(15);
/// After a longer wait a fresh client takes the task, since a loop that is a day old is paused.
const LONGEST_IDLE: Duration = HOUR.saturating_mul(12);
/// That many of the longest waits make about a day.
const MAX_WAITS: u32 = 100;

/// How a job has ended.
#[derive(Default)]
pub(super) struct JobEnd {
    pub worktree: Option<u32>,
    pub dollars: f64,
    /// This costs an attempt, if its task is still open.
    pub fault: Option<Message>,
    pub stopped: Option<Stopped>,
    /// Its task is finished, with nothing to commit.
    pub changed_nothing: bool,
    /// The tools that its client was not permitted to use.
    pub refused_tools: BTreeSet<String>,
}

/// Why a client does not go on.
enum End {
    /// Nothing is held against it, whether or not its task is done.
    Over,
    Failed(Message),
    RunStopped(Stopped),
}

impl From<Stopped> for End {
    fn from(stopped: Stopped) -> Self {
        Self::RunStopped(stopped)
    }
}

impl From<Error> for End {
    fn from(error: Error) -> Self {
        Self::RunStopped(error.into())
    }
}

struct Job<'a> {
    run: &'a Run<'a>,
    order: &'a WorkOrder,
    delivery: Delivery<'a>,
    client: Client,
    max_silence: Duration,
    end: JobEnd,
    /// What each reply since the last turn's end may have cost.
    unbilled: BTreeMap<String, f64>,
    /// The kind of failure that the last reply stood for.
    last_error: String,
    /// The last that was heard of it was the end of a turn.
    is_idle: bool,
    /// When the rate limit that it has met is reset.
    limited_until: Option<Time>,
    api_faults_in_a_row: u32,
}

/// `share` is the most that its client may cost.
pub(super) fn work<'a>(run: &'a Run<'a>, order: &'a WorkOrder, share: Option<f64>) -> JobEnd {
    run.say(Tone::Heading, say::beginning(&order.description));
    let mut end = match Job::start(run, order, share) {
        Ok(job) => job.see_through(),
        Err(stopped) => JobEnd {
            stopped: Some(stopped),
            ..JobEnd::default()
        },
    };
    end.worktree = order.worktree;
    end
}

impl<'a> Job<'a> {
    fn start(run: &'a Run<'a>, order: &'a WorkOrder, share: Option<f64>) -> Result<Self, Stopped> {
        let site = Site::open(run, order.worktree, order.is_resumed)?;
        let arguments = headless::arguments(&order.session, share);
        let client = run
            .program
            .start(
                &arguments,
                site.folder(),
                &site.variables(),
                run.lock.file(),
            )
            .map_err(|error| Stopped::by(say::client_does_not_start(error.to_string())))?;
        Ok(Self {
            run,
            order,
            delivery: Delivery::new(run, order, site),
            client,
            max_silence: Duration::from_secs(run.prefs()?.execution.max_silence_seconds),
            end: JobEnd::default(),
            unbilled: BTreeMap::new(),
            last_error: String::new(),
            is_idle: false,
            limited_until: None,
            api_faults_in_a_row: 0,
        })
    }

    fn see_through(mut self) -> JobEnd {
        let Err(end) = self.await_hooks().and_then(|()| self.follow());
        self.client.end(self.is_idle);
        match end {
            End::Over => {}
            End::Failed(fault) => self.end.fault = Some(fault),
            End::RunStopped(stopped) => self.end.stopped = Some(stopped),
        }
        if let Err(fault) = self.delivery.site().give_documents_back() {
            self.end.stopped.get_or_insert(fault.into());
        }
        self.end.dollars += self.unbilled.values().sum::<f64>();
        self.end
    }

    /// The client gets no prompt until our hook has been heard from it.
    fn await_hooks(&mut self) -> Result<(), End> {
        self.client.send(&headless::initialize_request());
        let mut deadline = Instant::now() + START_PATIENCE.min(self.max_silence);
        let mut fault = say::client_does_not_answer();
        loop {
            self.check_limits()?;
            let is_late = Instant::now() >= deadline;
            let (is_heard, is_gated) = self.run.read(|view| {
                let client = view
                    .state
                    .workflows
                    .require()?
                    .owner
                    .client(&self.order.session);
                let is_gated =
                    view.state.has_hook(Hook::PreTool) && view.state.has_hook(Hook::Stop);
                Ok((client.is_some_and(|client| client.has_hooks), is_gated))
            })?;
            match (is_heard, is_gated) {
                (true, true) => return Ok(()),
                (true, false) => return Err(Stopped::by(say::hooks_do_not_load()).into()),
                (false, _) if is_late => return Err(Stopped::by(fault).into()),
                (false, _) => {}
            }
            match self.client.listen(Duration::from_millis(50)) {
                Received::Closed => {
                    return Err(Stopped::by(say::client_does_not_start(
                        self.client.exit_message(),
                    ))
                    .into());
                }
                Received::Event(ClientEvent::Ready) => {
                    deadline = deadline.min(Instant::now() + clock::real_span(HOOK_PATIENCE));
                    fault = say::hooks_do_not_load();
                }
                Received::Event(_) | Received::Nothing => {}
            }
        }
    }

    fn follow(&mut self) -> Result<std::convert::Infallible, End> {
        let mut prompt = Vec::new();
        if self.order.is_resumed && self.delivery.site().has_work()? {
            prompt.push(say::agent::work_was_begun());
        }
        let has_checks = !self.run.prefs()?.verify.commands.is_empty();
        if has_checks && self.order.task.is_some() && !self.run.has_passed.load(Ordering::Relaxed) {
            prompt.push(say::agent::checks_failed_earlier());
        }
        prompt.push(self.order.prompt.clone());
        self.tell(&Message::lines(prompt));
        let mut heard_at = Instant::now();
        let mut looked_at = Instant::now();
        loop {
            self.check_limits()?;
            match self.client.listen(TICK) {
                Received::Closed => {
                    return Err(End::Failed(say::client_gone(self.client.exit_message())));
                }
                Received::Nothing => {}
                Received::Event(event) => {
                    self.handle(event)?;
                    heard_at = Instant::now();
                }
            }
            if heard_at.elapsed() > self.max_silence {
                return Err(End::Failed(say::client_silent(say::roughly(
                    self.max_silence,
                ))));
            }
            if looked_at.elapsed() > STATE_TICK {
                self.check_state()?;
                looked_at = Instant::now();
            }
        }
    }

    fn tell(&mut self, words: &Message) {
        self.client
            .send(&headless::prompt(&self.run.voice.say(words)));
        self.is_idle = false;
        self.show(Message::default());
    }

    fn show(&self, doing: Message) {
        let dollars = format!("{:.2}", held(&self.run.budget).spent + self.end.dollars);
        self.run.tell(News::Doing {
            session: self.order.session.clone(),
            position: say::run_position(&self.order.description, dollars),
            doing,
        });
    }

    fn check_limits(&self) -> Result<(), End> {
        self.run.check_limits()?;
        if self.run.is_stopping.load(Ordering::Relaxed) {
            return Err(End::Over);
        }
        Ok(())
    }

    /// Ends the client if its task has been paused, put off or cancelled.
    fn check_state(&self) -> Result<(), End> {
        let goes_on = self.run.read(|view| {
            let Some(workflow) = view.workflow() else {
                return Ok(false);
            };
            // One that lists the tasks is left to end its turn.
            let client = workflow.owner.client(&self.order.session);
            Ok(client.is_some_and(|client| {
                workflow.is_owed_by(client) || (client.task.is_none() && workflow.hold.is_none())
            }))
        });
        // After an error, the next look may succeed.
        if goes_on == Ok(false) {
            Err(End::Over)
        } else {
            Ok(())
        }
    }

    fn handle(&mut self, event: ClientEvent) -> Result<(), End> {
        self.is_idle = matches!(event, ClientEvent::TurnEnded(_));
        match event {
            ClientEvent::Reply(reply) => {
                self.unbilled.insert(reply.id, reply.estimated_dollars);
                self.last_error = reply.error;
                if let Some(doing) = reply.doing {
                    self.api_faults_in_a_row = 0;
                    self.show(doing.into());
                }
            }
            ClientEvent::Retrying(cause) => self.show(say::client_retries(cause)),
            ClientEvent::LimitedUntil(time) => self.limited_until = Some(time),
            ClientEvent::TurnEnded(turn) => return self.after_turn(turn),
            ClientEvent::Ready | ClientEvent::Other => {}
        }
        Ok(())
    }

    fn after_turn(&mut self, turn: Turn) -> Result<(), End> {
        let limited_until = self.limited_until.take();
        self.end.dollars = turn.dollars.max(self.end.dollars);
        self.unbilled.clear();
        self.end.refused_tools.extend(turn.refused);
        match turn.outcome.given(&std::mem::take(&mut self.last_error)) {
            Outcome::Answered(words) => {
                self.api_faults_in_a_row = 0;
                self.after_answer(&words)
            }
            Outcome::TransientError(cause) => self.wait_out(&cause, limited_until),
            Outcome::PermanentError(cause) => Err(Stopped::by(say::api_refuses(cause)).into()),
            // It had only a share, and a fresh client gets a share of what is left.
            Outcome::OutOfBudget if self.run.options.jobs > 1 => Err(End::Over),
            Outcome::OutOfBudget => Err(Stopped::by(say::cost_reached()).into()),
            Outcome::ContextFull => Err(End::Failed(say::context_full())),
            Outcome::Other(cause) => Err(End::Failed(say::client_gone(cause))),
        }
    }

    fn after_answer(&mut self, words: &str) -> Result<(), End> {
        self.delivery.site().give_documents_back()?;
        let mut next = self.report(ClientStep::Said(words.to_owned()))?;
        if next == Next::Deliver {
            self.show(say::verifying());
            next = match self.delivery.attempt(words)? {
                Delivered::Done { changed_nothing } => {
                    self.end.changed_nothing = changed_nothing;
                    Next::Done
                }
                Delivered::Questioned(words) => Next::Tell(words),
                Delivered::Hindered(why) => self.report(ClientStep::Hindered(why))?,
                Delivered::NoLongerWanted => Next::End,
            };
        }
        match next {
            Next::Tell(words) => self.tell(&words),
            Next::Listen => self.show(say::waiting_for_background()),
            Next::Deliver | Next::Done | Next::End => return Err(End::Over),
        }
        Ok(())
    }

    fn report(&self, step: ClientStep) -> Result<Next, Error> {
        self.run.report(self.order, step)
    }

    /// Waits for a fault of the API to pass, which costs no attempt.
    fn wait_out(&mut self, cause: &str, limited_until: Option<Time>) -> Result<(), End> {
        self.api_faults_in_a_row += 1;
        if self.api_faults_in_a_row > MAX_WAITS {
            return Err(Stopped::by(say::api_refuses(cause)).into());
        }
        let wait = wait_after(self.api_faults_in_a_row, limited_until, clock::now());
        let in_words = humantime::format_duration(Duration::from_secs(wait.as_secs()));
        let words = say::waiting_out(cause, in_words.to_string());
        self.run.say(Tone::Warning, words.clone());
        self.show(words);
        let until = Instant::now() + clock::real_span(wait);
        *held(&self.run.limited_until) = until;
        while let Some(left) = until.checked_duration_since(Instant::now()) {
            self.check_limits()?;
            self.check_state()?;
            thread::sleep(left.min(2 * TICK));
        }
        if wait > LONGEST_IDLE {
            return Err(End::Over);
        }
        self.tell(&say::agent::go_on_after_fault());
        if self.client.has_exited() {
            Err(End::Over)
        } else {
            Ok(())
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
