//! Facts that are fetched only when a rule reads them.
//!
//! Reading a [`Fact`] that is not loaded stops the rule with a [`Need`]. The fact is then fetched,
//! and the rule runs again from its start. So a forgotten fact costs time, and never a verdict.

use std::path::PathBuf;

use super::ref_update::BranchMoves;
use super::{Branch, Discard, Error, WorkflowId};
use crate::model::ref_update::BranchCommand;

/// Something that may be absent is a `Fact<Option<T>>`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Fact<T> {
    #[default]
    NotLoaded,
    Loaded(T),
}

impl<T> Fact<T> {
    /// Its value, or else `need`, which is how it is asked for.
    pub fn get(&self, need: Need) -> Known<&T> {
        self.if_loaded().ok_or(need)
    }

    /// Its value, without asking for it.
    pub fn if_loaded(&self) -> Option<&T> {
        match self {
            Self::NotLoaded => None,
            Self::Loaded(value) => Some(value),
        }
    }
}

/// What a function returns if it reads facts.
pub type Known<T> = Result<T, Need>;

/// What a rule returns if it reads facts, and may also refuse.
pub type Decided<T> = Result<T, Undecided>;

/// Why a rule came to no decision. In both cases its changes are dropped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Undecided {
    Refused(Error),
    Needs(Need),
}

impl From<Error> for Undecided {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}

impl From<Need> for Undecided {
    fn from(need: Need) -> Self {
        Self::Needs(need)
    }
}

/// A request for a fact. The fields of `engine::Facts` say what each one is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Need {
    DefaultBranch,
    ProtectedTips,
    MovedRefs,
    FormerNames,
    PersonName,
    InterviewSpec,
    /// The text of the file that a call replaces.
    TextBefore(PathBuf),
    /// The last workflow that ended on this branch or, given none, on any.
    LastEnded(Option<Branch>),
    /// The last commit of the checkout with this folder.
    Head(String),
    Workflow(WorkflowId, WorkflowNeed),
    Job(Job),
}

/// A request for a fact about one workflow: a field of `workflow::WorkflowFacts`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WorkflowNeed {
    Checkout,
    Documents,
    TaskList,
    Branch,
    IsVisiting,
    Inspection,
    Weakenings,
    IgnoredSource,
    ApprovedTexts,
    ReportData,
    HasRunner,
}

/// Work that may take long or have effects. It is done once for an input, and never under the lock.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Job {
    /// Runs `verify.commands` on the workflow that is acted on.
    RunChecks,
    /// Runs Gate 3's experiments on it, once the checks have run. The trial is to have this key.
    Experiment(String),
    /// Has the person sign this line with their own key.
    Sign(String),
    /// Signs this line with the key that we keep for them.
    SignForPerson(String),
    /// Saves the work that a call would throw away.
    BackUp(Vec<Discard>),
    /// Stamps each file that may differ from the last commit, in the checkouts with these folders.
    Sample(Vec<String>),
    /// Asks git, and perhaps the forge, what would reach a protected branch.
    FindIncoming(BranchMoves),
    /// Runs the checks on what the session has edited outside any workflow, and reads its tests.
    CheckEdits,
    /// Finds what is wrong with the work that these commands would push to a protected branch.
    InspectPush {
        pushes: Vec<BranchCommand>,
        has_edits: bool,
    },
}

impl From<Job> for Need {
    fn from(job: Job) -> Self {
        Self::Job(job)
    }
}
