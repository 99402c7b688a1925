//! The socratic method. A ledger scores each component's ambiguity from 0 to 5 on each dimension,
//! and the scores decide the milestone. The rhythm guard limits the rounds without a question.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Interview, Stage};
use crate::model::{Lane, Message, Profile, words};
use crate::say;

pub const DIMENSIONS: [&str; 7] = [
    "value",
    "users",
    "io",
    "constraints",
    "acceptance",
    "integration",
    "failures",
];
/// The dimensions that must be clear before anything is `ready`.
const ESSENTIAL: [&str; 3] = ["value", "constraints", "acceptance"];

/// Fact-derived rounds in a row, after which the person must be asked.
pub const RHYTHM_LIMIT: usize = 3;
/// Rounds in a row for which the milestone must be `ready`.
const READY_ROUNDS: u32 = 2;
/// Rounds in a row on one component, after which another has its turn.
const MAX_ROUNDS_ON_ONE: usize = 3;

const MINOR: f64 = 2.0;
const BLOCKING: f64 = 4.0;
const UNSCORED: f64 = 5.0;

words! {
    #[derive(Default)]
    pub enum Milestone {
        #[default]
        Initial = "initial",
        Progress = "progress",
        Refined = "refined",
        Ready = "ready",
    }
}

words! {
    pub enum Outcome {
        RoutedDirect = "ROUTED_DIRECT",
        HandoffRalplan = "HANDOFF_RALPLAN",
        HandoffRalph = "HANDOFF_RALPH",
        HandoffUltrawork = "HANDOFF_ULTRAWORK",
        ReturnUltrawork = "RETURN_ULTRAWORK",
        Paused = "PAUSED",
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Ledger {
    /// By component, then by dimension.
    pub scores: BTreeMap<String, BTreeMap<String, f64>>,
    pub milestone: Milestone,
    pub ready_streak: u32,
    /// The last round crossed a milestone, so a persona check may follow.
    pub persona_check: bool,
    /// A decision was captured from free text, and the person has not answered since.
    pub unconfirmed: bool,
    /// The spec's sizing hint allows the `ralph` lane.
    pub light: bool,
    /// Once the spec is approved, the work goes back to ultrawork, and no lane is asked for.
    pub from_ultrawork: bool,
}

/// One line of the ledger.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    component: &'a str,
    dimension: &'static str,
    pub score: f64,
}

impl Line<'_> {
    /// As `--score` takes it.
    pub fn name(&self) -> String {
        if self.component == Ledger::MAIN {
            self.dimension.into()
        } else {
            format!("{}.{}", self.component, self.dimension)
        }
    }
}

impl Ledger {
    /// The component of a score that names none.
    pub const MAIN: &str = "main";

    pub(super) fn lines(&self) -> Vec<Line<'_>> {
        let mut components: Vec<_> = self.scores.keys().map(String::as_str).collect();
        if components.is_empty() {
            components.push(Self::MAIN);
        }
        let mut lines = Vec::new();
        for component in components {
            let scores = self.scores.get(component);
            for dimension in DIMENSIONS {
                let score = scores.and_then(|scores| scores.get(dimension));
                lines.push(Line {
                    component,
                    dimension,
                    score: score.copied().unwrap_or(UNSCORED),
                });
            }
        }
        lines
    }

    pub(super) fn worst(&self, dimensions: &[&str]) -> f64 {
        self.lines()
            .iter()
            .filter(|line| dimensions.contains(&line.dimension))
            .map(|line| line.score)
            .fold(0.0, f64::max)
    }

    pub(super) fn measure(&self, interview: &Interview) -> Message {
        let milestone =
            (interview.profile != Profile::Quick).then(|| format!(", {}", self.milestone));
        say::worst_score(self.worst(&DIMENSIONS), milestone)
    }

    /// The line to ask about next. One component must not crowd out the others.
    pub(super) fn weakest(&self, interview: &Interview) -> String {
        let mut lines = self.lines();
        if interview.profile != Profile::Quick
            && let Some(dominant) = dominant_component(interview)
        {
            let mut others = lines.clone();
            others.retain(|line| line.component != dominant && line.score > MINOR);
            if !others.is_empty() {
                lines = others;
            }
        }
        // Of equal scores, the first.
        lines
            .iter()
            .rev()
            .max_by(|a, b| a.score.total_cmp(&b.score))
            .map(Line::name)
            .unwrap_or_default()
    }

    pub(super) fn risks(&self) -> Vec<String> {
        self.lines()
            .iter()
            .filter(|line| line.score > MINOR)
            .map(|line| format!("{} ({})", line.name(), line.score))
            .collect()
    }

    /// The milestone that the scores stand at.
    pub(super) fn reached(&self, interview: &Interview) -> Milestone {
        let lines = self.lines();
        let essentials_are_clear = self.worst(&ESSENTIAL) <= MINOR
            && interview.rounds_asked() > 0
            && !interview.lacks_fact();
        let mostly_captured =
            lines.iter().filter(|line| line.score < BLOCKING).count() * 2 > lines.len();
        if essentials_are_clear && self.worst(&DIMENSIONS) < BLOCKING {
            Milestone::Ready
        } else if mostly_captured && self.worst(&ESSENTIAL) < BLOCKING {
            Milestone::Refined
        } else if mostly_captured {
            Milestone::Progress
        } else {
            Milestone::Initial
        }
    }

    /// The lines scored 4 or 5, with which no spec is final.
    pub(super) fn blocking(&self) -> Vec<String> {
        self.lines()
            .iter()
            .filter(|line| line.score >= BLOCKING)
            .map(Line::name)
            .collect()
    }

    /// The conditions of closing that are not met. The Spec Closure Gate is checked separately.
    pub(super) fn missing(&self, interview: &Interview) -> Vec<Message> {
        let mut missing = Vec::new();
        let is_thorough = interview.profile != Profile::Quick;
        let blocking = self.blocking();
        if !blocking.is_empty() {
            missing.push(say::still_blocking(blocking.join(", ")));
        }
        if interview.rounds_asked() == 0 {
            missing.push(say::nothing_asked());
        }
        if interview.lacks_fact() {
            missing.push(say::lacks_fact());
        }
        if is_thorough && self.unconfirmed {
            missing.push(say::decision_unconfirmed());
        }
        if is_thorough && self.ready_streak < READY_ROUNDS {
            missing.push(say::not_ready_long_enough(self.ready_streak, READY_ROUNDS));
        }
        missing
    }

    /// The method's own name for where the interview stands.
    pub(super) fn phase(&self, interview: &Interview) -> &'static str {
        match interview.stage {
            Stage::RoutedDirect => "ROUTE",
            Stage::Asking if interview.rounds.is_empty() && interview.brownfield => "CONTEXT",
            Stage::Asking if self.missing(interview).is_empty() => "CLOSURE",
            Stage::Asking => "INTERVIEW",
            Stage::Review | Stage::Lane | Stage::Chosen | Stage::Taken(_) => "APPROVAL",
        }
    }

    /// How the interview ended, if it has.
    pub fn ending(&self, interview: &Interview) -> Option<Outcome> {
        match (interview.stage, interview.lane()) {
            (Stage::Asking | Stage::Review | Stage::Lane, _) => None,
            (Stage::RoutedDirect, _) => Some(Outcome::RoutedDirect),
            _ if self.from_ultrawork => Some(Outcome::ReturnUltrawork),
            (_, Lane::Ralph) => Some(Outcome::HandoffRalph),
            (_, Lane::Ultrawork) => Some(Outcome::HandoffUltrawork),
            _ => Some(Outcome::HandoffRalplan),
        }
    }

    pub(super) fn outcome(&self, interview: &Interview) -> Option<Outcome> {
        if interview.paused.is_some() {
            Some(Outcome::Paused)
        } else {
            self.ending(interview)
        }
    }
}

/// The one component that all the latest rounds were about.
fn dominant_component(interview: &Interview) -> Option<&str> {
    let latest = interview.rounds.last_chunk::<MAX_ROUNDS_ON_ONE>()?;
    let [component] = latest.first()?.components.as_slice() else {
        return None;
    };
    latest
        .iter()
        .all(|round| round.components == [component.as_str()])
        .then_some(component)
}
