//! The values that preferences take, and what several keys mean together.

use serde::{Deserialize, Serialize};

use super::Preferences;
use crate::model::{Gate, words};

words! {
    pub enum Enforcement {
        Enforce = "enforce",
        Observe = "observe",
    }
}

words! {
    pub enum Preset {
        Full = "full",
        Solo = "solo",
        Autonomous = "autonomous",
    }
}

words! {
    pub enum Plans {
        Offer = "offer",
        Start = "start",
        Ignore = "ignore",
    }
}

words! {
    pub enum FirstRequest {
        Judge = "judge",
        Always = "always",
    }
}

words! {
    pub enum OnBypassPermissions {
        Offer = "offer",
        Ignore = "ignore",
        Auto = "auto",
    }
}

words! {
    pub enum Explanatory {
        Terse = "terse",
        Balanced = "balanced",
        Detailed = "detailed",
        Educational = "educational",
    }
}

words! {
    pub enum Framework {
        None = "none",
        Rice = "rice",
        Moscow = "moscow",
        Eisenhower = "eisenhower",
    }
}

words! {
    pub enum CostProfile {
        Unlimited = "unlimited",
        Budget = "budget",
        PayPerUse = "pay-per-use",
    }
}

/// A limit of the loop: one that the user has set, or the default.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Cap {
    Set(u32),
    Default(u32),
}

impl Cap {
    pub fn value(self) -> u32 {
        match self {
            Self::Set(value) | Self::Default(value) => value,
        }
    }

    /// The limit that the user has set, or else the workflow's own.
    pub fn or(self, own: u32) -> u32 {
        match self {
            Self::Set(value) => value,
            Self::Default(_) => own,
        }
    }
}

/// What the preferences say of one gate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GateRule {
    /// This key, the gate's own, is `true`: nothing waives it.
    Required(&'static str),
    /// It holds, unless `--quick` or autonomy waives it.
    Default,
    /// Waived by this key.
    Waived(&'static str),
}

impl Preferences {
    /// The gate's own key, and its value.
    pub fn gate_key(&self, gate: Gate) -> (&'static str, Option<bool>) {
        match gate {
            Gate::Spec => ("gates.spec_approval", self.gates.spec_approval),
            Gate::Review => ("gates.review_acceptance", self.gates.review_acceptance),
            Gate::Merge => ("gates.pr_review", self.gates.pr_review),
        }
    }

    pub fn gate(&self, gate: Gate) -> GateRule {
        let preset_waives = match self.gates.preset {
            Preset::Full => false,
            Preset::Solo => gate.closes_source(),
            Preset::Autonomous => true,
        };
        match self.gate_key(gate) {
            (key, Some(true)) => GateRule::Required(key),
            (key, Some(false)) => GateRule::Waived(key),
            (_, None) if preset_waives => GateRule::Waived("gates.preset"),
            (_, None) => GateRule::Default,
        }
    }

    pub fn observes(&self) -> bool {
        self.enforcement == Enforcement::Observe
    }
}
