//! Why the loop is not running.

use super::Workflow;
use crate::model::{Event, Message, Outbox, redact, words};
use crate::say;

words! {
    pub enum HoldKind {
        Paused = "paused",
        /// Paused until `verify.commands` are trusted.
        Untrusted = "untrusted",
        /// Stopped at a cap.
        Halted = "halted",
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hold {
    pub kind: HoldKind,
    /// Without a full stop.
    pub reason: Message,
}

impl Hold {
    pub fn new(kind: HoldKind, reason: Message) -> Self {
        Self { kind, reason }
    }

    /// Someone's own words, made fit to be part of a reason.
    pub fn quote(words: &str) -> String {
        redact::keep(words.trim_end_matches(['.', '。']), 380)
    }

    pub fn describe(&self) -> Message {
        match self.kind {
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
        self.hold = Some(hold);
    }

    pub fn pause_as_stale(&mut self, out: &mut Outbox) {
        self.put_on_hold(Hold::new(HoldKind::Paused, say::untouched_for_a_day()), out);
    }
}
