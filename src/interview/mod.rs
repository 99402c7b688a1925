//! Interviews. The agent asks and scores; we keep the books, and hold source closed until they balance.
//!
//! | An interview is | When | It holds |
//! |---|---|---|
//! | owed | A rule has asked for it, and it has not ended | Nothing, while a bypass for one prompt lifts it |
//! | due | It is owed, and nothing lifts it | Source, and calls of its own kind of risk |
//! | pressing | It is due, and has begun or has bitten: held up a change | Source, every high-risk call, and Stop |
//! | a held risk | It was high-risk, and has lapsed or been gone ahead of | Calls of its own kind of risk |

pub mod artifacts;
pub mod closing;
pub mod closure_gate;
pub mod consent;
mod convergence;
pub mod discovery;
pub mod first_question;
mod gate;
pub mod guidance;
mod record;
pub mod rounds;
pub mod ruling;
mod socratic;
pub mod standing;

pub use convergence::Clarity;
pub use gate::{Cause, InterviewGate, Lifted, Owed, Status, Validated};
pub use record::{Captured, Exchange, Interview, Round, Scores, Spec, Stage};
pub use socratic::{Ledger, Milestone, Outcome};

use serde::{Deserialize, Serialize};

use crate::config::Preferences;
use crate::model::risk::Risk;
use crate::model::{Bypass, Error, Result, Time};
use crate::say;

/// One session's interview gate, and the interview that it is holding or held last.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Interviews {
    #[serde(rename = "interview")]
    pub gate: Option<InterviewGate>,
    #[serde(rename = "inquiry")]
    pub latest: Option<Box<Interview>>,
    /// High-risk interviews that have let go of source. Each still holds the calls of its own kind of risk.
    #[serde(default, rename = "heldRisks", skip_serializing_if = "Vec::is_empty")]
    pub blocked_risks: Vec<Owed>,
}

impl Interviews {
    /// What is owed, even while a bypass for one prompt has lifted the gate.
    pub fn owed(&self) -> Option<&Owed> {
        match &self.gate.as_ref()?.status {
            Status::Due(owed) => Some(owed),
            Status::Lifted(lifted) => lifted.still_owed.as_ref(),
            Status::Complete { .. } => None,
        }
    }

    /// The interview that closes source now.
    pub fn due(&self, prefs: &Preferences) -> Option<&Owed> {
        match &self.gate.as_ref()?.status {
            Status::Due(owed) if prefs.interview.enabled || owed.cause == Cause::Started => {
                Some(owed)
            }
            _ => None,
        }
    }

    /// The one that is due, once the person knows of it.
    pub fn pressing(&self, prefs: &Preferences) -> Option<&Owed> {
        self.due(prefs).filter(|owed| !owed.is_quiet)
    }

    /// The interview that holds a call of this kind of risk.
    pub fn blocking(&self, risk: Risk, prefs: &Preferences) -> Option<&Owed> {
        // One that the person knows of holds every kind.
        if let Some(pressing) = self.pressing(prefs) {
            return Some(pressing);
        }
        if !prefs.interview.enabled {
            return None;
        }
        self.due(prefs)
            .into_iter()
            .chain(&self.blocked_risks)
            .find(|owed| owed.risk() == Some(risk))
    }

    /// What is due now stays. Returns it, if it was quiet so far.
    pub fn make_binding(&mut self) -> Option<Owed> {
        let Status::Due(owed) = &mut self.gate.as_mut()?.status else {
            return None;
        };
        std::mem::take(&mut owed.is_quiet).then(|| owed.clone())
    }

    /// Goes on holding the calls that the interview was about, if they are high-risk.
    pub fn block_risk(&mut self, owed: &Owed) {
        if owed.is_high_risk() {
            self.unblock_risk(owed);
            self.blocked_risks.push(Owed {
                is_quiet: false,
                ..owed.clone()
            });
        }
    }

    pub fn unblock_risk(&mut self, owed: &Owed) {
        self.blocked_risks.retain(|held| held.cause != owed.cause);
    }

    pub fn open(&self) -> Option<&Interview> {
        self.latest
            .as_deref()
            .filter(|interview| interview.is_open())
    }

    pub fn is_paused(&self) -> bool {
        self.latest
            .as_ref()
            .is_some_and(|interview| interview.paused.is_some())
    }

    pub fn require(&self) -> Result<&Interview> {
        self.latest.as_deref().ok_or_else(none_held)
    }

    pub fn require_mut(&mut self) -> Result<&mut Interview> {
        self.latest.as_deref_mut().ok_or_else(none_held)
    }

    pub fn owe(&mut self, owed: Owed) {
        self.gate = Some(InterviewGate::new(&owed.request.clone(), Status::Due(owed)));
    }

    /// Opens the gate, since what it asked has been answered.
    pub fn complete(&mut self, request: &str, now: Time) {
        self.gate = Some(InterviewGate::new(request, Status::Complete { at: now }));
    }

    /// Opens the gate for good, and drops the interview that was under way. Returns what was owed.
    pub fn skip(&mut self, bypass: &Bypass, now: Time) -> Option<Owed> {
        let owed = self.owed().cloned();
        let request = owed.as_ref().map_or(&bypass.request, |owed| &owed.request);
        self.gate = Some(InterviewGate::new(
            request,
            Status::Lifted(Lifted::new(bypass, now)),
        ));
        self.drop_open();
        owed
    }

    /// Opens the gate until the next prompt, on the strength of `done` if that is given.
    pub fn except(&mut self, bypass: &Bypass, done: Option<&Validated>, now: Time) {
        let basis = done.map(|done| done.basis(bypass.reason));
        let lifted = Lifted {
            still_owed: self.owed().cloned(),
            basis,
            ..Lifted::new(bypass, now)
        };
        let mut gate = InterviewGate::new(&bypass.request, Status::Lifted(lifted));
        if let Some(topic) = done.and_then(|done| done.topics.first()) {
            gate.topic = artifacts::slug(&topic.words.join(" "));
            gate.topic_hash = topic.hash();
        }
        self.gate = Some(gate);
    }

    /// Closes the gate again after [`Self::except`].
    pub fn end_exception(&mut self) {
        if let Some(InterviewGate {
            status: Status::Lifted(lifted),
            ..
        }) = &mut self.gate
            && let Some(owed) = lifted.still_owed.take()
        {
            self.owe(owed);
        }
    }

    /// Forgets what is owed, and returns it.
    pub fn cancel(&mut self) -> Option<Owed> {
        self.drop_open();
        let held = std::mem::take(&mut self.blocked_risks).pop();
        let Some(owed) = self.owed().cloned() else {
            return held;
        };
        self.gate = None;
        Some(owed)
    }

    pub fn drop_open(&mut self) {
        self.latest.take_if(|interview| interview.is_open());
    }
}

fn none_held() -> Error {
    Error::new(say::no_interview(), say::begin_or_take_over())
}
