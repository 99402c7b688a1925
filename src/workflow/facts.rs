//! What the disk and git say of one workflow.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::{BranchTips, Change, ReportData, TaskStart};
use crate::evidence::Weakening;
use crate::model::{Diff, Fact, Gate, Message, WorkflowNeed};

/// Each file that may differ from the last commit, with a stamp that any write to it changes.
pub type Stamps = BTreeMap<String, String>;

#[derive(Clone, Debug, Default)]
pub struct WorkflowFacts {
    /// Loading it also loads the documents, if the work is checked out.
    pub checkout: Fact<WorkFolder>,
    pub documents: Fact<DocumentTexts>,
    pub task_list: Fact<Option<String>>,
    /// Absent without git.
    pub branch: Fact<Option<BranchState>>,
    /// The actor's branch has only what a remote has of it, and no work of this checkout's.
    pub is_visiting: Fact<bool>,
    /// Loading it also loads the documents and the branch.
    pub inspection: Fact<Inspection>,
    /// What the current task has done to the tests and the checks, committed or not.
    pub weakenings: Fact<Vec<Weakening>>,
    /// The source that the agent has written, and that git ignores.
    pub ignored_source: Fact<Vec<String>>,
    /// The texts that were approved, as the log has them.
    pub approved_texts: Fact<BTreeMap<Gate, String>>,
    pub report_data: Fact<ReportData>,
    /// A runner's process is at work on it.
    pub has_runner: Fact<bool>,
}

impl WorkflowFacts {
    pub fn has(&self, need: WorkflowNeed) -> bool {
        match need {
            WorkflowNeed::Checkout => self.checkout.if_loaded().is_some(),
            WorkflowNeed::Documents => self.documents.if_loaded().is_some(),
            WorkflowNeed::TaskList => self.task_list.if_loaded().is_some(),
            WorkflowNeed::Branch => self.branch.if_loaded().is_some(),
            WorkflowNeed::IsVisiting => self.is_visiting.if_loaded().is_some(),
            WorkflowNeed::Inspection => self.inspection.if_loaded().is_some(),
            WorkflowNeed::Weakenings => self.weakenings.if_loaded().is_some(),
            WorkflowNeed::IgnoredSource => self.ignored_source.if_loaded().is_some(),
            WorkflowNeed::ApprovedTexts => self.approved_texts.if_loaded().is_some(),
            WorkflowNeed::ReportData => self.report_data.if_loaded().is_some(),
            WorkflowNeed::HasRunner => self.has_runner.if_loaded().is_some(),
        }
    }

    /// Where the branch stands, if that is loaded and there is git.
    pub fn loaded_branch(&self) -> Option<&BranchState> {
        self.branch.if_loaded()?.as_ref()
    }
}

/// The project's folder in the checkout that has the work, or else in the one where it began.
#[derive(Clone, Debug, Default)]
pub struct WorkFolder {
    pub path: PathBuf,
    /// As a [`super::Checkout`] names it.
    pub name: String,
    pub is_checked_out: bool,
}

#[derive(Clone, Debug, Default)]
pub struct DocumentTexts {
    pub spec: Option<String>,
    pub review: Option<String>,
    /// Why a document that exists could not be read.
    pub fault: Option<Message>,
    /// They were read where the work is going on, so a difference in them is a change to it.
    /// Another branch's copy is not current, and neither is one in the middle of a rebase.
    pub are_current: bool,
    pub has_agents_file: bool,
}

impl DocumentTexts {
    pub fn of(&self, gate: Gate) -> Option<&str> {
        match gate {
            Gate::Spec => self.spec.as_deref(),
            Gate::Review => self.review.as_deref(),
            Gate::Merge => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct BranchState {
    pub tips: BranchTips,
    pub merge: Merge,
}

/// Whether the base has taken in the work since its tip was last seen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Merge {
    NotYet,
    Landed {
        change: Change,
        is_approved: bool,
    },
    /// Git failed.
    CannotTell,
}

/// What git says of the work.
#[derive(Clone, Debug, Default)]
pub struct Inspection {
    /// None without git. The error says why git cannot tell.
    pub change: Option<Result<Change, Message>>,
    /// The change as it was approved, if Gate 3 has been passed and git still has those commits.
    pub approved: Option<Diff>,
    /// The change makes the same edits as the approved one, in the same places.
    pub is_as_approved: bool,
    /// The source that is not committed.
    pub uncommitted: Stamps,
    /// The approved spec and review, if they differ from the last commit.
    pub uncommitted_documents: Vec<String>,
    /// The checkout as a task that began now would find it. None if git cannot tell.
    pub task_start: Option<TaskStart>,
    /// The files that have changed since the current task began. None if git cannot tell.
    pub task_files: Option<Vec<String>>,
}

impl Inspection {
    pub fn known_change(&self) -> Option<&Change> {
        self.change.as_ref()?.as_ref().ok()
    }
}
