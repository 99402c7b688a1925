//! What the report knows beyond the workflow itself.
//! It takes git and a search of the log, so few hooks gather it.

use std::collections::{BTreeMap, BTreeSet};

use crate::evidence::Weakening;
use crate::model::{BypassReason, Time, Word};
use crate::workflow::LoggedChecks;

#[derive(Clone, Debug, Default)]
pub struct ReportData {
    pub summary: ChangeSummary,
    pub logged: LoggedHistory,
    /// The keys of the proofs whose file or test is no longer there.
    pub lost_proofs: BTreeSet<String>,
    /// The digest of the work as it is now, as [`super::Content`] has it.
    pub content: String,
    /// The source that the agent wrote, and that git still ignores.
    pub ignored_source: Vec<String>,
    /// When the workflow ended, if it has.
    pub ended_at: Option<Time>,
}

/// What the lines of the change show.
#[derive(Clone, Debug, Default)]
pub struct ChangeSummary {
    pub added: u64,
    pub removed: u64,
    pub weakenings: Vec<Weakening>,
    /// The files to which any of its commits adds a secret.
    pub secrets: BTreeSet<String>,
    /// The files that gain the markers of a conflict.
    pub conflicts: BTreeSet<String>,
    /// The folders that gain files which nobody wrote, and how many.
    pub bulk: BTreeMap<String, usize>,
    /// A digest of where the edits are made whose lines occur more than once in their file.
    /// Empty if there are none.
    pub places: String,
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
    pub last_checks: Option<LoggedChecks>,
    /// When its latest record was written.
    pub last_at: Time,
    /// Each call that got past a gate, with the files or the branch that it changed.
    pub breaches: Vec<(String, String)>,
    /// The calls that skipped git's hooks.
    pub hooks_skipped: Vec<String>,
    pub bypasses: Vec<LoggedBypass>,
    /// What the runner's clients have cost, in dollars.
    pub cost: Option<f64>,
}

/// What went into one task.
#[derive(Clone, Debug, Default)]
pub struct TaskEffort {
    pub attempts: u32,
    /// None if git could not tell.
    pub files: Option<BTreeSet<String>>,
    /// What its agent said of it at the end.
    pub account: Option<String>,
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
