//! The places where the work waits for a person.

use serde::{Deserialize, Serialize};

use super::Channel;

/// In the order in which the work meets them. Stored as its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "u8", try_from = "GateNumber")]
pub enum Gate {
    Spec = 1,
    Review = 2,
    Merge = 3,
}

impl Gate {
    pub const ALL: [Self; 3] = [Self::Spec, Self::Review, Self::Merge];

    pub fn number(self) -> u8 {
        self as u8
    }

    /// Whether it comes before the tasks, and so blocks changes to source. Gate 3 blocks only the
    /// merge.
    pub fn closes_source(self) -> bool {
        match self {
            Self::Spec | Self::Review => true,
            Self::Merge => false,
        }
    }
}

impl From<Gate> for u8 {
    fn from(gate: Gate) -> Self {
        gate.number()
    }
}

/// JSON writes a number as text where it is the key of an object.
#[derive(Deserialize)]
#[serde(untagged)]
enum GateNumber {
    Value(u8),
    Key(String),
}

impl TryFrom<GateNumber> for Gate {
    type Error = String;

    fn try_from(number: GateNumber) -> Result<Self, String> {
        let digits = match number {
            GateNumber::Value(number) => number.to_string(),
            GateNumber::Key(digits) => digits,
        };
        Self::ALL
            .into_iter()
            .find(|gate| digits.parse() == Ok(gate.number()))
            .ok_or_else(|| format!("there is no gate {digits}"))
    }
}

/// A person's approval of a spec, which an interview keeps until a workflow takes it as Gate 1's.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SpecApproval {
    pub version: String,
    /// As much of the spec as the log keeps.
    pub text: String,
    pub by: Option<String>,
    pub channel: Channel,
}

/// Something that only a person lets the work past.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Barrier {
    Gate(Gate),
    /// A finished task that is marked for inspection.
    Checkpoint,
}

impl Barrier {
    /// The argument that names it in `approve`.
    pub fn argument(self) -> String {
        match self {
            Self::Gate(gate) => gate.number().to_string(),
            Self::Checkpoint => "checkpoint".into(),
        }
    }

    pub fn closes_source(self) -> bool {
        match self {
            Self::Gate(gate) => gate.closes_source(),
            Self::Checkpoint => true,
        }
    }
}
