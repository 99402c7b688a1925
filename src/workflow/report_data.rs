//! What the report knows beyond the workflow itself.
//! It takes git and a search of the log, so few hooks gather it.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

use crate::evidence::Weakening;
use crate::model::{BypassReason, Time, Word};

#[derive(Clone, Debug, Default)]
pub struct ReportData {
    pub summary: ChangeSummary,
    pub logged: LoggedHistory,
    /// The keys of the proofs whose file or test is no longer there.
    pub lost_proofs: BTreeSet<String>,
}

/// What the lines of the change show.
#[derive(Clone, Debug, Default)]
pub struct ChangeSummary {
    pub added: u64,
    pub removed: u64,
    pub weakenings: Vec<Weakening>,
}

/// What the log holds of one workflow, the oldest first.
#[derive(Clone, Debug, Default)]
pub struct LoggedHistory {
    /// By the task's index.
    pub efforts: BTreeMap<u32, TaskEffort>,
    /// The titles of the open tasks that a later list lacked.
    pub dropped: Vec<String>,
    /// The check that failed before the first task.
    pub failed_before: Option<String>,
    /// The commands of the checks' last run, and how many of them passed.
    pub last_checks: Option<(Vec<String>, usize)>,
    /// Each call that got past a gate, with the files or the branch that it changed.
    pub breaches: Vec<(String, String)>,
    /// The calls that skipped git's hooks.
    pub hooks_skipped: Vec<String>,
    pub bypasses: Vec<LoggedBypass>,
    /// What the runner's clients have cost, in dollars.
    pub cost: Option<f64>,
}

impl LoggedHistory {
    /// Whether the command passed in the last run of the checks. None if that run did not reach it.
    pub fn has_passed(&self, command: &str) -> Option<bool> {
        let (ran, passed) = self.last_checks.as_ref()?;
        let index = ran.iter().position(|one| one == command)?;
        match index.cmp(passed) {
            Ordering::Less => Some(true),
            Ordering::Equal => Some(false),
            Ordering::Greater => None,
        }
    }
}

/// What went into one task.
#[derive(Clone, Debug, Default)]
pub struct TaskEffort {
    pub attempts: u32,
    /// None if git could not tell.
    pub files: Option<BTreeSet<String>>,
    /// Why it was put off.
    pub deferred_because: Option<String>,
}

/// A bypass, as it was logged.
#[derive(Clone, Debug)]
pub struct LoggedBypass {
    pub reason: String,
    pub at: Time,
    pub request: String,
    pub warning: String,
}

impl LoggedBypass {
    /// Whether `request` is a reason that a person gave.
    /// Otherwise it may be a prompt, which a report must not show.
    pub fn has_a_reason(&self) -> bool {
        let reason = BypassReason::from_word(&self.reason);
        matches!(
            reason,
            Some(BypassReason::ForcedApproval | BypassReason::WorkflowParked)
        )
    }
}
