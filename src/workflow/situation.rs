//! What a rule about a workflow may read beside the workflow.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::Workflow;
use crate::config::Preferences;
use crate::model::{Actor, Decided, Diff, Message, Need, Time, Undecided};

#[derive(Clone, Copy, Debug)]
pub struct Situation<'a> {
    pub now: Time,
    pub actor: &'a Actor,
    pub prefs: &'a Preferences,
    pub evidence: &'a Evidence,
    /// `verify.commands` may not run until a person trusts them.
    pub checks_withheld: bool,
    /// The actor's session has autonomy.
    pub autonomous: bool,
    /// A person is there, and a click of theirs would reach us.
    pub can_click: bool,
    /// Our commands, given where the actor is, would not act on this workflow unless they named it.
    pub must_be_named: bool,
}

/// What the gates are judged on, as it is now. What a hook has no need of is not gathered.
#[derive(Clone, Debug, Default)]
pub struct Evidence {
    /// The checkout in which the work is done.
    pub folder: PathBuf,
    /// The documents were read where the work is going on, so that a difference in them is a change to it.
    /// Another branch's copy is not, and neither is one in the middle of a rebase.
    pub is_in_sight: bool,
    pub spec: Option<String>,
    pub review: Option<String>,
    /// Why a document that exists could not be read.
    pub fault: Option<Message>,
    pub has_agents_file: bool,
    /// The text that a reopened gate was approved on.
    pub approved_before: Option<String>,
    pub sighting: Option<Sighting>,
    /// The base has taken in the work since the last sighting; this is the change that it has.
    pub landed: Option<Diff>,
    pub inspection: Option<Inspection>,
    pub checks: Option<Checks>,
}

/// Where a workflow's branch and its base stand.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Sighting {
    /// None if the branch is gone, or has no commit yet.
    pub head: Option<String>,
    pub base: Option<String>,
    /// That is the tip of the base's remote branch, and not of the local one.
    pub is_base_remote: bool,
}

/// What git says of the work.
#[derive(Clone, Debug)]
pub struct Inspection {
    /// None without git. The error says why git cannot tell.
    pub change: Option<Result<Change, Message>>,
    /// The change as it was approved, if Gate 3 has been passed and git still has those commits.
    pub approved: Option<Diff>,
    /// The source that is not committed, each file with something that any write changes.
    pub uncommitted: BTreeMap<String, String>,
    /// Some checkout has the branch, so the checks can run on it.
    pub is_checked_out: bool,
}

/// What would land, less the workflow's own documents.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    pub span: Span,
    pub diff: Diff,
}

/// Two commits. None is the empty tree that a repository begins with.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub from: Option<String>,
    pub to: Option<String>,
}

/// The outcome of `verify.commands`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Checks {
    Passed,
    Failed { command: String, output: String },
}

impl<'a> Situation<'a> {
    pub fn checks(&self) -> Decided<&'a Checks> {
        if self.prefs.verify.commands.is_empty() {
            return Ok(&Checks::Passed);
        }
        self.evidence.checks.as_ref().ok_or(Undecided::Needs(Need::Checks))
    }

    pub fn inspection(&self, workflow: &Workflow) -> Decided<&'a Inspection> {
        self.evidence.inspection.as_ref().ok_or_else(|| Undecided::Needs(Need::Inspection(vec![workflow.id.clone()])))
    }
}

impl Evidence {
    /// None if it has not been asked for, or git cannot tell.
    pub fn change(&self) -> Option<&Change> {
        self.inspection.as_ref()?.change.as_ref()?.as_ref().ok()
    }
}
