//! One piece of work, from its spec to its merge.
//!
//! Each rule takes the [`Workflow`] that it is about, and a [`WorkflowContext`] with all else that
//! it may read. The types here are stored as they are, so their keys are a file format.

pub mod approval;
mod base;
pub mod binding;
mod change;
mod checks;
mod context;
pub mod evidence;
pub mod experiments;
mod facts;
pub mod flags;
mod gates;
pub mod guidance;
mod history;
mod hold;
pub mod lifecycle;
mod owner;
mod place;
mod progress;
pub mod proofs;
pub mod question;
pub mod readiness;
pub mod receipt;
pub mod receipt_check;
mod relisting;
pub mod report;
mod report_data;
pub mod review;
mod run_state;
pub mod schedule;
pub mod signal;
pub mod signing;
pub mod task_list;
pub mod task_loop;
mod task_prompt;
#[cfg(test)]
pub mod tests;
pub mod trial;
mod uncommitted;
pub mod verification;
pub mod waivers;
pub mod wording;

use std::collections::{BTreeMap, BTreeSet};

pub use change::{BranchTips, Branches, Change};
pub use checks::{CheckLine, Checks, CommandRun, Content, Ending, LoggedChecks};
pub use context::WorkflowContext;
pub use facts::{BranchState, DocumentTexts, Inspection, Merge, Stamps, WorkFolder, WorkflowFacts};
pub use gates::{Gates, How, Pass, Standing};
pub use history::{Commit, History, Span};
pub use hold::{Hold, HoldKind};
pub use owner::{Client, Heir, Owner};
pub use place::{Base, Checkout, Place, UPSTREAM};
pub use progress::{Budget, CurrentTask, Progress, Stage, Task};
pub use report_data::{ChangeSummary, LoggedBypass, LoggedHistory, ReportData, TaskEffort};
pub use run_state::{Assignment, RunState};
use serde::{Deserialize, Serialize};
pub use uncommitted::{TaskFiles, TaskStart, Uncommitted};

use crate::config::Preferences;
use crate::documents::{can_be_document, is_named_as_list, may_be_left_out};
use crate::model::time::DAY;
use crate::model::{
    Barrier, CommitId, ExecutionMode, Gate, Message, Phase, Time, WorkflowId, WorkflowLabel,
};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Workflow {
    pub id: WorkflowId,
    pub title: String,
    #[serde(rename = "linearIssue")]
    pub issue: Option<String>,
    /// As written, since CCC's own states may have any text here.
    pub created_at: Option<String>,
    #[serde(rename = "lastUpdatedAt")]
    pub updated_at: Time,
    #[serde(flatten)]
    pub documents: Documents,
    #[serde(flatten)]
    pub owner: Owner,
    #[serde(flatten)]
    pub place: Place,
    #[serde(flatten)]
    pub gates: Gates,
    #[serde(flatten)]
    pub progress: Progress,
    #[serde(flatten)]
    pub budget: Budget,
    #[serde(rename = "executionMode")]
    pub mode: ExecutionMode,
    /// `--mode` was given, and beats the preference.
    pub mode_is_explicit: bool,
    pub hold: Option<Hold>,
    /// The reason for parking.
    pub parked: Option<String>,
    pub dialogue: Dialogue,
    pub uncommitted: Uncommitted,
    #[serde(skip_serializing_if = "crate::model::is_default")]
    pub run: RunState,
    /// Under the keys of their criteria and findings.
    pub proofs: BTreeMap<String, proofs::Proof>,
    #[serde(skip_serializing_if = "crate::model::is_default")]
    pub verification: verification::Verification,
    #[serde(skip_serializing_if = "crate::model::is_default")]
    pub reviews: review::Reviews,
    #[serde(flatten)]
    pub seal: signing::Seal,
    /// A forge will merge whatever is pushed to its branch.
    #[serde(skip_serializing_if = "crate::model::is_default")]
    pub has_auto_merge: bool,
    /// What cut its owner's last turn short. The owner's next Stop or prompt clears it.
    pub interruption: Option<Message>,
}

/// Paths from the project's folder in a checkout. Only a workflow from CCC lacks any.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Documents {
    #[serde(rename = "specPath")]
    pub spec: Option<String>,
    #[serde(rename = "reviewPath")]
    pub review: Option<String>,
    #[serde(rename = "tasksPath")]
    pub tasks: Option<String>,
}

/// What the person has been asked at the gates and checkpoints, and what they answered.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Dialogue {
    /// The fingerprint that was last put to the person.
    pub asked: Option<String>,
    /// The fingerprint of Gate 3 at which `verify.commands` last passed.
    pub checked: Option<String>,
    pub rejection: Option<Rejection>,
    /// Counted so that an answer from before a rejection fits no question after it.
    pub rejections: u32,
    /// Digests of the review's needed rows as `decide` left them, by ID.
    pub decided: BTreeMap<String, String>,
    /// The findings and escalations that Gate 2's questions have listed so far.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub shown: BTreeSet<String>,
    /// The review's escalations when Gate 2 passed. The approval is not bound to them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub escalated: Vec<String>,
    /// The commits between which the approved change was last seen.
    pub approved_span: Option<Span>,
    /// The last commit when Gate 3 was last rejected.
    pub rejected_at: Option<CommitId>,
}

/// A person's reason for sending the agent back, until it is answered.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Rejection {
    pub reason: String,
    /// The rejected fingerprint, once the agent has heard the reason. A newer one answers it.
    pub heard_at: Option<String>,
    /// A Stop has sent the agent back with it. That happens only once.
    pub is_passed_on: bool,
}

impl Rejection {
    fn is_unheard(&self) -> bool {
        self.heard_at.is_none() && !self.is_passed_on
    }
}

impl Documents {
    /// The one that the gate is judged on.
    pub fn of(&self, gate: Gate) -> Option<&str> {
        match gate {
            Gate::Spec => self.spec.as_deref(),
            Gate::Review => self.review.as_deref(),
            Gate::Merge => None,
        }
    }

    /// Where the list of tasks is, or is to be written.
    pub fn task_list(&self) -> &str {
        self.tasks.as_deref().unwrap_or("tasks.md")
    }

    /// Their paths from the top of the repository, in which the project's folder is `prefix`.
    pub fn in_git(&self, prefix: &str) -> Vec<String> {
        self.all()
            .filter(|path| can_be_document(path))
            .map(|path| format!("{prefix}{path}"))
            .collect()
    }

    pub fn all(&self) -> impl Iterator<Item = &str> {
        [&self.spec, &self.review, &self.tasks]
            .into_iter()
            .flatten()
            .map(String::as_str)
    }
}

impl Dialogue {
    /// An approval settles the open question and any rejection.
    fn clear_on_approval(&mut self) {
        self.asked = None;
        self.rejection = None;
        self.rejected_at = None;
    }
}

impl Workflow {
    /// The phase follows from the gates and the tasks. Reopening Gate 1 or 2 leaves it as it is.
    pub fn phase(&self) -> Phase {
        match self.progress.stage {
            Stage::Unlisted if self.gates.last_pass(Gate::Spec).is_none() => Phase::Spec,
            Stage::Unlisted if self.gates.last_pass(Gate::Review).is_none() => Phase::Review,
            Stage::Unlisted => Phase::Decompose,
            Stage::Working => Phase::Execution,
            Stage::Replanning => Phase::Replan,
            Stage::Done if self.has_reached_gate_3() && self.gates.is_passed(Gate::Merge) => {
                Phase::Closure
            }
            Stage::Done => Phase::Verification,
        }
    }

    /// Whether the agent's next step is to list the tasks.
    pub fn owes_tasks(&self) -> bool {
        !self.progress.has_task()
            && matches!(
                self.phase(),
                Phase::Decompose | Phase::Execution | Phase::Replan
            )
    }

    /// The paths, from the top of the repository, that are no part of the change: the documents that a
    /// person approved, and the list that the tasks were read from.
    pub fn left_out(&self, prefix: &str) -> Vec<String> {
        let mut paths = Vec::new();
        for gate in [Gate::Spec, Gate::Review] {
            if let Some(pass) = self.gates.last_pass(gate)
                && pass.version.is_some()
                && matches!(pass.how, How::Approved | How::Forced)
            {
                paths.extend(self.documents.of(gate));
            }
        }
        if !self.progress.tasks.is_empty() {
            paths.extend(
                self.documents
                    .tasks
                    .as_deref()
                    .filter(|path| is_named_as_list(path)),
            );
        }
        let from_top = paths.into_iter().map(|path| format!("{prefix}{path}"));
        from_top.filter(|path| may_be_left_out(path)).collect()
    }

    pub fn label(&self) -> WorkflowLabel {
        WorkflowLabel {
            id: self.id,
            branch: self.place.home.branch.clone(),
        }
    }

    /// Whether only the merge is left.
    pub fn has_reached_gate_3(&self) -> bool {
        self.progress.stage == Stage::Done && self.progress.checkpoint.is_none()
    }

    /// Whether its change matters yet: Gate 3 is due, has been asked for, or was passed.
    pub fn is_at_or_past_gate_3(&self) -> bool {
        self.progress.stage == Stage::Done || self.gates.standing(Gate::Merge) != Standing::Ahead
    }

    /// Whether its gates apply, as they do unless it is parked.
    pub fn is_in_force(&self) -> bool {
        self.parked.is_none()
    }

    /// The barrier at which the work waits now.
    pub fn due(&self) -> Option<Barrier> {
        self.due_among(|_| true)
    }

    /// [`Self::due`], as if only the gates that `counts` were there.
    pub fn due_among(&self, counts: impl Fn(Gate) -> bool) -> Option<Barrier> {
        match Gate::ALL
            .into_iter()
            .find(|&gate| self.waits_at(gate) && counts(gate))
        {
            Some(gate) if gate.closes_source() => Some(Barrier::Gate(gate)),
            _ if self.progress.checkpoint.is_some() => Some(Barrier::Checkpoint),
            gate => gate.map(Barrier::Gate),
        }
    }

    /// What stands between the work and its merge: the barrier that is due, else the next gate.
    pub fn next_barrier(&self) -> Option<Barrier> {
        self.due().or(self.gates.next().map(Barrier::Gate))
    }

    fn waits_at(&self, gate: Gate) -> bool {
        match self.gates.standing(gate) {
            Standing::Passed => false,
            Standing::Awaited => true,
            Standing::Ahead | Standing::Reopened => {
                gate.closes_source() || self.progress.stage == Stage::Done
            }
        }
    }

    /// CCC's `awaitingGate`.
    pub fn awaited_gate(&self) -> Option<Gate> {
        if self.phase() == Phase::Verification
            && let Some(Barrier::Gate(gate)) = self.due()
        {
            return Some(gate);
        }
        Gate::ALL
            .into_iter()
            .find(|&gate| self.gates.standing(gate) != Standing::Ahead && self.waits_at(gate))
    }

    pub fn has_open_tasks(&self) -> bool {
        matches!(self.progress.stage, Stage::Working | Stage::Replanning)
    }

    /// Whether Stop drives tasks now.
    pub fn is_looping(&self) -> bool {
        self.has_open_tasks() && self.due().is_none() && self.hold.is_none() && self.is_in_force()
    }

    /// Whether the runner's client has yet to do what it was started for, and is free to.
    /// Another task that is stuck does not stop it.
    pub fn is_owed_by(&self, client: &Client) -> bool {
        let is_open = match client.task {
            Some(task) => self.progress.open_index(task).is_some(),
            None => matches!(self.progress.stage, Stage::Unlisted | Stage::Replanning),
        };
        let is_held = self
            .hold
            .as_ref()
            .is_some_and(|hold| hold.task.is_none() || hold.task == client.task);
        is_open && !is_held && self.is_in_force() && !self.due().is_some_and(Barrier::closes_source)
    }

    pub fn is_stale(&self, now: Time) -> bool {
        self.is_looping() && now.since(self.updated_at) > DAY
    }

    /// Whether a person has agreed to what is being built.
    pub fn has_approved_spec(&self) -> bool {
        let pass = self.gates.valid_pass(Gate::Spec);
        self.phase() != Phase::Closure && pass.is_some_and(|pass| pass.how != How::Waived)
    }

    pub fn effective_mode(&self, prefs: &Preferences) -> ExecutionMode {
        if self.mode_is_explicit || self.mode == ExecutionMode::Checkpoint {
            return self.mode;
        }
        prefs.execution.default_mode.unwrap_or(self.mode)
    }
}
