//! Interviews. The agent asks the questions and scores the answers. We record both, and block
//! changes to source until the interview's conditions are met.
//!
//! | Term | Meaning | What it blocks |
//! |---|---|---|
//! | owed | A rule has asked for it, and it has not ended | Nothing while it is lifted |
//! | due | Owed, and not lifted for this prompt | Source, and calls of its own kind of risk |
//! | pressing | Due, and it has begun or blocked a change | Source, all high-risk calls, and Stop |
//! | blocked risk | High-risk, but lapsed or bypassed | Calls of its own kind of risk |

use crate::model::Word;
pub mod artifacts;
pub mod closing;
pub mod closure_gate;
pub mod consent;
mod convergence;
pub mod discovery;
mod draft;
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
use serde::{Deserialize, Serialize};
pub use socratic::{Ledger, Milestone, Outcome};

use crate::config::Preferences;
use crate::model::risk::Risk;
use crate::model::{Bypass, Error, Profile, Result, Time, text};
use crate::say;

/// One session's interview gate, and its current or last interview.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Interviews {
    #[serde(rename = "interview")]
    pub gate: Option<InterviewGate>,
    #[serde(rename = "inquiry")]
    pub latest: Option<Box<Interview>>,
    /// High-risk interviews that no longer block source. Each still blocks calls of its own kind of
    /// risk.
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

    /// The due interview, once the person knows of it.
    pub fn binding(&self, prefs: &Preferences) -> Option<&Owed> {
        self.due(prefs).filter(|owed| !owed.is_quiet)
    }

    /// The interview that blocks a call of this kind of risk.
    pub fn blocking(&self, risk: Risk, prefs: &Preferences) -> Option<&Owed> {
        // An interview that the person knows of blocks every kind.
        if let Some(binding) = self.binding(prefs) {
            return Some(binding);
        }
        if !prefs.interview.enabled {
            return None;
        }
        self.due(prefs)
            .into_iter()
            .chain(&self.blocked_risks)
            .find(|owed| owed.risk() == Some(risk))
    }

    /// Keeps the due interview from lapsing at the next prompt. Returns it if the person has not
    /// been told of it yet.
    pub fn make_binding(&mut self) -> Option<Owed> {
        let Status::Due(owed) = &mut self.gate.as_mut()?.status else {
            return None;
        };
        if !owed.is_quiet {
            return None;
        }
        owed.is_quiet = false;
        Some(owed.clone())
    }

    /// If the interview is about a high risk, keeps calls of that kind blocked.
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
        self.blocked_risks
            .retain(|blocked| blocked.cause != owed.cause);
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
        self.latest.as_deref().ok_or_else(no_interview)
    }

    pub fn require_mut(&mut self) -> Result<&mut Interview> {
        self.latest.as_deref_mut().ok_or_else(no_interview)
    }

    pub fn owe(&mut self, owed: Owed) {
        self.gate = Some(InterviewGate::new(&owed.request.clone(), Status::Due(owed)));
    }

    /// Opens the gate because the interview is finished.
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

    /// Opens the gate until the next prompt. `done` is the finished interview that justifies this.
    pub fn lift_for_prompt(&mut self, bypass: &Bypass, done: Option<&Validated>, now: Time) {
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

    /// Closes the gate again after [`Self::lift_for_prompt`].
    pub fn end_lift_for_prompt(&mut self) {
        if let Some(lifted) = self.lifted_mut()
            && let Some(owed) = lifted.still_owed.take()
        {
            self.owe(owed);
        }
    }

    /// The bypass that has opened the gate, if one has.
    pub fn lifted_mut(&mut self) -> Option<&mut Lifted> {
        match &mut self.gate.as_mut()?.status {
            Status::Lifted(lifted) => Some(lifted),
            Status::Due(_) | Status::Complete { .. } => None,
        }
    }

    /// Forgets what is owed, and returns it.
    pub fn cancel(&mut self) -> Option<Owed> {
        self.drop_open();
        let last_risk = std::mem::take(&mut self.blocked_risks).pop();
        let Some(owed) = self.owed().cloned() else {
            return last_risk;
        };
        self.gate = None;
        Some(owed)
    }

    pub fn drop_open(&mut self) {
        self.latest.take_if(|interview| interview.is_open());
    }
}

fn no_interview() -> Error {
    Error::new(say::no_interview(), say::begin_or_take_over())
}

/// The depth in `/interview deep …`, `/interview --deep …` or "do a deep interview on …".
pub fn depth_named_in(prompt: &str) -> Option<Profile> {
    let start = text::head(prompt, 400).to_lowercase();
    let words: Vec<_> = start.split_whitespace().collect();
    words.array_windows().find_map(|[first, second]| {
        let depth = if first.starts_with('/') && first.ends_with("interview") {
            second
        } else if second.starts_with("interview") {
            first
        } else {
            return None;
        };
        Profile::from_word(depth.trim_start_matches('-'))
    })
}
