//! Where each gate stands.

use std::collections::BTreeMap;

use crate::model::{Channel, Gate, Time, words};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Standing {
    #[default]
    Ahead,
    /// It has been put to the person.
    Awaited,
    Passed(Pass),
    /// What was approved has changed. The pass is kept, since that content may come back.
    Reopened(Pass),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pass {
    pub how: How,
    pub at: Time,
    pub bound: Bound,
    /// The person's name in git, and how their word reached us. Earlier releases kept neither.
    pub by: Option<String>,
    pub channel: Option<Channel>,
    pub is_by_autonomy: bool,
    /// Of the document's very bytes. While those stay the same, it need not be parsed to know that it is unchanged.
    pub checksum: Option<String>,
}

words! {
    pub enum How {
        Approved = "approved",
        Forced = "forced",
        Waived = "waived",
        Adopted = "adopted",
    }
}

/// What a pass holds for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Bound {
    /// Any content: the gate was waived, or there was nothing to bind it to.
    Nothing,
    /// Whatever is found at the first look after adoption.
    FirstLook,
    /// This digest or commit.
    To(String),
}

impl Pass {
    pub fn new(how: How, at: Time, bound: Bound) -> Self {
        Self {
            how,
            at,
            bound,
            by: None,
            channel: None,
            is_by_autonomy: false,
            checksum: None,
        }
    }

    pub fn version(&self) -> Option<&str> {
        match &self.bound {
            Bound::To(version) => Some(version),
            Bound::Nothing | Bound::FirstLook => None,
        }
    }
}

impl From<Option<String>> for Bound {
    fn from(version: Option<String>) -> Self {
        version.map_or(Self::Nothing, Self::To)
    }
}

/// A gate that is not listed is [`Standing::Ahead`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Gates(BTreeMap<Gate, Standing>);

impl Gates {
    pub fn standing(&self, gate: Gate) -> &Standing {
        self.0.get(&gate).unwrap_or(&Standing::Ahead)
    }

    pub fn set(&mut self, gate: Gate, standing: Standing) {
        match standing {
            Standing::Ahead => self.0.remove(&gate),
            _ => self.0.insert(gate, standing),
        };
    }

    /// The gate's pass, unless it has reopened since.
    pub fn valid_pass(&self, gate: Gate) -> Option<&Pass> {
        self.pass(gate).filter(|_| self.is_passed(gate))
    }

    pub fn is_passed(&self, gate: Gate) -> bool {
        matches!(self.standing(gate), Standing::Passed(_))
    }

    /// How the gate was last passed, even if it has reopened since.
    pub fn pass(&self, gate: Gate) -> Option<&Pass> {
        match self.standing(gate) {
            Standing::Passed(pass) | Standing::Reopened(pass) => Some(pass),
            Standing::Ahead | Standing::Awaited => None,
        }
    }

    /// What the gate's last pass is bound to.
    pub fn version(&self, gate: Gate) -> Option<&str> {
        self.pass(gate)?.version()
    }

    pub fn passed(&self) -> impl Iterator<Item = Gate> {
        Gate::ALL.into_iter().filter(|&gate| self.is_passed(gate))
    }

    /// The first that is not passed.
    pub fn next(&self) -> Option<Gate> {
        Gate::ALL.into_iter().find(|&gate| !self.is_passed(gate))
    }

    pub fn put_to_person(&mut self, gate: Gate) {
        if *self.standing(gate) == Standing::Ahead {
            self.set(gate, Standing::Awaited);
        }
    }

    pub fn reopen(&mut self, gate: Gate) {
        if let Standing::Passed(pass) = self.standing(gate) {
            self.set(gate, Standing::Reopened(pass.clone()));
        }
    }

    pub fn reinstate(&mut self, gate: Gate) {
        if let Standing::Reopened(pass) = self.standing(gate) {
            self.set(gate, Standing::Passed(pass.clone()));
        }
    }
}
