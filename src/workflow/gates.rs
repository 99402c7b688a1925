//! Where each gate stands.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::model::{Channel, Gate, Time, words};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Ahead,
    /// It has been put to the person.
    Awaited,
    Passed,
    /// What was approved has changed. The pass is kept, since that content may come back.
    Reopened,
}

/// How a gate was passed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Pass {
    pub how: How,
    pub at: Time,
    /// The digest of the content that it holds for. Without one, it holds for any content.
    pub version: Option<String>,
    /// The person's name in git.
    pub by: Option<String>,
    pub channel: Option<Channel>,
    #[serde(default, rename = "autonomy")]
    pub is_by_autonomy: bool,
    /// The digest of the document's whole text. While that is the same, nothing need be parsed.
    pub text_digest: Option<String>,
}

words! {
    pub enum How {
        Approved = "approved",
        Forced = "forced",
        Waived = "waived",
        Adopted = "adopted",
    }
}

impl Pass {
    pub fn new(how: How, at: Time, version: Option<String>) -> Self {
        Self {
            how,
            at,
            version,
            by: None,
            channel: None,
            is_by_autonomy: false,
            text_digest: None,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Gates {
    /// A gate that is here and not in `passed` has reopened.
    passes: BTreeMap<Gate, Pass>,
    #[serde(rename = "gatesPassed")]
    passed: BTreeSet<Gate>,
    awaited: BTreeSet<Gate>,
}

impl Gates {
    pub fn standing(&self, gate: Gate) -> Standing {
        match self.passes.get(&gate) {
            Some(_) if self.passed.contains(&gate) => Standing::Passed,
            Some(_) => Standing::Reopened,
            None if self.awaited.contains(&gate) => Standing::Awaited,
            None => Standing::Ahead,
        }
    }

    pub fn is_passed(&self, gate: Gate) -> bool {
        self.standing(gate) == Standing::Passed
    }

    /// How the gate was last passed, even if it has reopened since.
    pub fn last_pass(&self, gate: Gate) -> Option<&Pass> {
        self.passes.get(&gate)
    }

    /// The gate's pass, unless it has reopened since.
    pub fn valid_pass(&self, gate: Gate) -> Option<&Pass> {
        if self.is_passed(gate) {
            self.last_pass(gate)
        } else {
            None
        }
    }

    /// What the gate's last pass holds for.
    pub fn version(&self, gate: Gate) -> Option<&str> {
        self.last_pass(gate)?.version.as_deref()
    }

    pub fn passed(&self) -> impl Iterator<Item = Gate> {
        Gate::ALL.into_iter().filter(|&gate| self.is_passed(gate))
    }

    /// The first that is not passed.
    pub fn next(&self) -> Option<Gate> {
        Gate::ALL.into_iter().find(|&gate| !self.is_passed(gate))
    }

    pub fn pass(&mut self, gate: Gate, pass: Pass) {
        self.passes.insert(gate, pass);
        self.passed.insert(gate);
        self.awaited.remove(&gate);
    }

    /// Restricts the gate's last pass to this version of the content.
    pub fn bind(&mut self, gate: Gate, version: String) {
        if let Some(pass) = self.passes.get_mut(&gate) {
            pass.version = Some(version);
        }
    }

    pub fn mark_awaited(&mut self, gate: Gate) {
        if self.standing(gate) == Standing::Ahead {
            self.awaited.insert(gate);
        }
    }

    /// Puts the gate ahead again, and forgets any pass.
    pub fn reset(&mut self, gate: Gate) {
        self.passes.remove(&gate);
        self.passed.remove(&gate);
        self.awaited.remove(&gate);
    }

    pub fn reopen(&mut self, gate: Gate) {
        self.passed.remove(&gate);
    }

    pub fn reinstate(&mut self, gate: Gate) {
        if self.standing(gate) == Standing::Reopened {
            self.passed.insert(gate);
        }
    }
}
