//! The parts of a stored workflow that are about its tasks and their evidence.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::model::{Time, is_default};
use crate::workflow::{self as model, proofs, receipt};

stored! {
    struct Task of model::Task {
        title: String,
        #[serde(default, skip_serializing_if = "is_default")]
        checkpoint: bool,
        #[serde(default, skip_serializing_if = "is_default")]
        section: String,
    }
}

stored! {
    struct Leftovers of model::Leftovers {
        title: String,
        files: Vec<String>,
        is_done: bool,
    }
}

stored! {
    #[derive(Copy)]
    struct Lease of model::Lease {
        #[serde(default, skip_serializing_if = "is_default")]
        task: Option<u32>,
        commits: bool,
        has_hooks: bool,
    }
}

stored! {
    struct Signature of receipt::Signature {
        of: String,
        text: String,
    }
}

stored! {
    struct Snapshot of model::Snapshot {
        #[serde(default, skip_serializing_if = "is_default")]
        head: Option<String>,
        #[serde(default, skip_serializing_if = "is_default")]
        marks: BTreeSet<String>,
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct InHand {
    #[serde(skip_serializing_if = "is_default")]
    began: Option<Snapshot>,
    #[serde(skip_serializing_if = "is_default")]
    carried: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    owes_baseline: bool,
    #[serde(skip_serializing_if = "is_default")]
    weakened_at_failure: Option<BTreeSet<String>>,
    #[serde(skip_serializing_if = "is_default")]
    was_sent_back: bool,
    #[serde(skip_serializing_if = "is_default")]
    was_told_of_waiting: bool,
    #[serde(skip_serializing_if = "is_default")]
    waiting_since: Option<Time>,
}

impl From<model::InHand> for InHand {
    fn from(model: model::InHand) -> Self {
        Self {
            began: model.began.map(Into::into),
            carried: model.carried,
            owes_baseline: model.owes_baseline,
            weakened_at_failure: model.weakened_at_failure,
            was_sent_back: model.was_sent_back,
            was_told_of_waiting: model.was_told_of_waiting,
            waiting_since: model.waiting_since,
        }
    }
}

impl From<InHand> for model::InHand {
    fn from(stored: InHand) -> Self {
        Self {
            began: stored.began.map(Into::into),
            carried: stored.carried,
            owes_baseline: stored.owes_baseline,
            weakened_at_failure: stored.weakened_at_failure,
            was_sent_back: stored.was_sent_back,
            was_told_of_waiting: stored.was_told_of_waiting,
            waiting_since: stored.waiting_since,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Proof {
    Test {
        path: String,
        #[serde(default, skip_serializing_if = "is_default")]
        name: Option<String>,
    },
    Manual(String),
}

impl From<proofs::Proof> for Proof {
    fn from(proof: proofs::Proof) -> Self {
        match proof {
            proofs::Proof::Test { path, name } => Self::Test { path, name },
            proofs::Proof::Manual(how) => Self::Manual(how),
        }
    }
}

impl From<Proof> for proofs::Proof {
    fn from(proof: Proof) -> Self {
        match proof {
            Proof::Test { path, name } => Self::Test { path, name },
            Proof::Manual(how) => Self::Manual(how),
        }
    }
}
