//! Why the loop is not running.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Workflow;
use crate::model::time::MINUTE;
use crate::model::{Event, Message, Outbox, Time, redact, words};
use crate::say;

/// A wait for something in the background that lasts longer than this is a stall.
const LONG_WAIT: Duration = MINUTE.saturating_mul(30);

words! {
    #[derive(Default)]
    pub enum HoldCause {
        #[default]
        Other = "other",
        /// Someone asked for the pause.
        Request = "request",
        /// The current task is blocked or has failed, so deferring the task lifts the hold.
        Task = "task",
    }
}

words! {
    pub enum HoldKind {
        Paused = "paused",
        /// Paused until `verify.commands` are trusted.
        Untrusted = "untrusted",
        /// Stopped at a cap.
        Halted = "halted",
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hold {
    pub kind: HoldKind,
    /// Without a full stop.
    #[serde(rename = "message")]
    pub reason: Message,
    #[serde(default)]
    pub cause: HoldCause,
    /// The number of the task that is stuck, where the runner has several under way.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub task: Option<u32>,
}

impl Hold {
    /// Whether a person's "continue" lifts it. A halt needs `resume`, which refills the budget.
    pub fn ends_on_continue(&self) -> bool {
        self.kind == HoldKind::Paused && matches!(self.cause, HoldCause::Request | HoldCause::Task)
    }

    pub fn new(kind: HoldKind, reason: Message) -> Self {
        Self {
            kind,
            reason,
            cause: HoldCause::Other,
            task: None,
        }
    }

    pub fn for_task(kind: HoldKind, reason: Message) -> Self {
        Self {
            kind,
            reason,
            cause: HoldCause::Task,
            task: None,
        }
    }

    pub fn is_for_task(&self) -> bool {
        self.cause == HoldCause::Task
    }

    /// Someone's own words, redacted and cut to be part of a reason.
    pub fn quote(words: &str) -> String {
        redact::for_storage(words.trim_end_matches(['.', '。']), 380)
    }

    pub fn describe(&self) -> Message {
        match self.kind {
            HoldKind::Paused if self.cause == HoldCause::Request => {
                say::loop_paused_on_request(&self.reason)
            }
            HoldKind::Paused if self.is_for_task() => {
                say::loop_paused(&self.reason).then(say::or_defer())
            }
            HoldKind::Halted if self.is_for_task() => {
                say::loop_halted(&self.reason).then(say::or_defer())
            }
            HoldKind::Paused => say::loop_paused(&self.reason),
            HoldKind::Untrusted => say::loop_paused_for_trust(&self.reason),
            HoldKind::Halted => say::loop_halted(&self.reason),
        }
    }
}

impl Workflow {
    /// Stops the loop and says why.
    pub fn put_on_hold(&mut self, hold: Hold, out: &mut Outbox) {
        let cause = hold.reason.clone();
        out.log(match hold.kind {
            HoldKind::Halted => Event::LoopHalted { cause },
            HoldKind::Paused | HoldKind::Untrusted => Event::LoopPaused { cause },
        });
        out.announce(hold.describe());
        if hold.cause != HoldCause::Request {
            out.alert(hold.describe());
        }
        self.hold = Some(hold);
    }

    /// Pauses the loop, if it has tasks and is not on hold yet. Returns whether it did.
    pub fn pause_on_request(&mut self, reason: Message, out: &mut Outbox) -> bool {
        let can_pause = self.has_open_tasks() && self.hold.is_none();
        if can_pause {
            self.put_on_hold(
                Hold {
                    kind: HoldKind::Paused,
                    reason,
                    cause: HoldCause::Request,
                    task: None,
                },
                out,
            );
        }
        can_pause
    }

    /// Notes that the owner's turn was cut short, for a person who comes back later.
    pub fn interrupt(&mut self, cause: Message, out: &mut Outbox) {
        out.log(Event::LoopInterrupted {
            cause: cause.clone(),
        });
        self.interruption = Some(cause);
    }

    /// Why a loop that is not paused is not getting on.
    pub fn stall(&self, now: Time) -> Option<Message> {
        if !self.is_looping() && self.run.waiting.is_none() {
            return None;
        }
        let cause = match (&self.interruption, self.progress.current.waiting_since) {
            (Some(interruption), _) => interruption.clone(),
            (None, Some(since)) if now.since(since) > LONG_WAIT => say::still_waiting(),
            (None, _) => return None,
        };
        Some(say::loop_stalled(
            say::roughly(now.since(self.updated_at)),
            cause,
        ))
    }

    pub fn pause_as_stale(&mut self, out: &mut Outbox) {
        self.put_on_hold(Hold::new(HoldKind::Paused, say::untouched_for_a_day()), out);
    }
}
