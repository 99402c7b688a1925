//! The gates and checkpoints, and how one was passed.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::model::time::Time;
use crate::store::is_default;

/// Stored as its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "u8", try_from = "u8")]
pub enum Gate {
    Spec = 1,
    Review = 2,
    Merge = 3,
}

impl Gate {
    pub const ALL: [Self; 3] = [Self::Spec, Self::Review, Self::Merge];

    pub fn preference(self) -> &'static str {
        match self {
            Self::Spec => "gates.spec_approval",
            Self::Review => "gates.review_acceptance",
            Self::Merge => "gates.pr_review",
        }
    }
}

impl From<Gate> for u8 {
    fn from(gate: Gate) -> Self {
        gate as Self
    }
}

impl TryFrom<u8> for Gate {
    type Error = String;

    fn try_from(number: u8) -> Result<Self, String> {
        Self::ALL.into_iter().find(|gate| *gate as u8 == number).ok_or_else(|| format!("there is no gate {number}"))
    }
}

impl fmt::Display for Gate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&match self {
            Self::Spec => t!("Gate 1 (spec)", "ゲート1（仕様）"),
            Self::Review => t!("Gate 2 (review)", "ゲート2（レビュー）"),
            Self::Merge => t!("Gate 3 (merge)", "ゲート3（マージ）"),
        })
    }
}

/// Something that only a person lets the work past.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Barrier {
    Gate(Gate),
    Checkpoint,
}

impl Barrier {
    /// How `approve` is told of it.
    pub fn argument(self) -> String {
        match self {
            Self::Gate(gate) => u8::from(gate).to_string(),
            Self::Checkpoint => "checkpoint".into(),
        }
    }

    pub fn closes_source(self) -> bool {
        self != Self::Gate(Gate::Merge)
    }
}

impl fmt::Display for Barrier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Gate(gate) => gate.fmt(f),
            Self::Checkpoint => f.write_str(&t!("The checkpoint", "チェックポイント")),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum How {
    Approved,
    Forced,
    Waived,
    Adopted,
}

/// How a gate was passed. It outlives a reopening, so that the approved content can come back.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pass {
    pub how: How,
    pub at: Time,
    /// The digest or commit that it is bound to.
    #[serde(default, skip_serializing_if = "is_default")]
    pub version: Option<String>,
}
