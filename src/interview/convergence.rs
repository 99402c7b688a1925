//! The convergence method. Each dimension has a clarity from 0 to 1, and the ambiguity is one minus
//! their mean.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Interview;
use crate::model::{Message, Profile};
use crate::say;

const DIMENSIONS: [&str; 7] = [
    "intent",
    "outcome",
    "scope",
    "constraints",
    "success",
    "non-goals",
    "boundaries",
];

/// A dimension under this is named as a risk, however good the mean.
const RISKY: f64 = 0.5;

/// The scores, by dimension.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Clarity(pub BTreeMap<String, f64>);

pub fn dimensions(interview: &Interview) -> Vec<&'static str> {
    let mut dimensions = DIMENSIONS.to_vec();
    if interview.brownfield {
        dimensions.push("context");
    }
    dimensions
}

/// The most ambiguity with which an interview may close.
pub fn threshold(profile: Profile) -> f64 {
    match profile {
        Profile::Quick => 0.35,
        Profile::Standard => 0.2,
        Profile::Deep => 0.1,
    }
}

impl Clarity {
    /// Each dimension with its score. One that was never scored is wholly unclear.
    pub(super) fn scores(&self, interview: &Interview) -> Vec<(&'static str, f64)> {
        dimensions(interview)
            .into_iter()
            .map(|name| (name, self.0.get(name).copied().unwrap_or(0.0)))
            .collect()
    }

    /// Rounded, so that seven scores of 0.8 meet a threshold of 0.2.
    pub(super) fn ambiguity(&self, interview: &Interview) -> f64 {
        let scores = self.scores(interview);
        let mean = scores.iter().map(|(_, score)| score).sum::<f64>() / scores.len() as f64;
        ((1.0 - mean) * 1e10).round() / 1e10
    }

    pub(super) fn measure(&self, interview: &Interview) -> Message {
        say::ambiguity(
            format!("{:.2}", self.ambiguity(interview)),
            threshold(interview.profile),
        )
    }

    pub(super) fn weakest(&self, interview: &Interview) -> String {
        let weakest = self
            .scores(interview)
            .into_iter()
            .min_by(|a, b| a.1.total_cmp(&b.1));
        weakest.map(|(name, _)| name.to_owned()).unwrap_or_default()
    }

    pub(super) fn risks(&self, interview: &Interview) -> Vec<String> {
        self.scores(interview)
            .into_iter()
            .filter(|(_, score)| *score < RISKY)
            .map(|(name, score)| format!("{name} ({score})"))
            .collect()
    }

    /// The conditions of closing that are not met.
    pub(super) fn missing(&self, interview: &Interview) -> Vec<Message> {
        let mut missing = Vec::new();
        let ambiguity = self.ambiguity(interview);
        if ambiguity > threshold(interview.profile) {
            missing.push(say::ambiguity_over(
                format!("{ambiguity:.2}"),
                threshold(interview.profile),
            ));
        }
        if interview.captured.non_goals.is_empty() {
            missing.push(say::lacks_non_goal());
        }
        if interview.captured.boundaries.is_empty() {
            missing.push(say::lacks_boundary());
        }
        if interview.lacks_fact() {
            missing.push(say::lacks_fact());
        }
        if interview.pressure_passes() == 0 {
            missing.push(say::lacks_pressure());
        }
        missing
    }
}
