//! What a rule about a workflow may read beside the workflow.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::receipt::Signature;
use super::{Dossier, Snapshot, Workflow};
use crate::config::Preferences;
use crate::evidence::Weakening;
use crate::model::{Actor, Decided, Diff, Event, Gate, Message, Need, Time, Undecided, redact};

#[derive(Clone, Copy, Debug)]
pub struct Situation<'a> {
    pub now: Time,
    pub actor: &'a Actor,
    pub prefs: &'a Preferences,
    pub evidence: &'a Evidence,
    /// What git puts before a path from the project's folder.
    pub prefix: &'a str,
    /// The actor's name in git, if they are a person and have one.
    pub person: Option<&'a str>,
    /// What `ssh-keygen` gave, once a rule has asked.
    pub signature: Option<&'a Signature>,
    /// The actor's branch, if that has no workflow and is not held.
    pub free_branch: Option<&'a str>,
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
    pub task_list: Option<String>,
    /// Why a document that exists could not be read.
    pub fault: Option<Message>,
    pub has_agents_file: bool,
    /// Nothing that a question would show was left ungathered.
    pub is_complete: bool,
    /// The texts that were approved, for the documents that have changed since.
    pub approved_before: BTreeMap<Gate, String>,
    /// A runner was at work on it, and its process is gone.
    pub has_lost_its_runner: bool,
    pub sighting: Option<Sighting>,
    /// The base has taken in the work since the last sighting; this is the change that it has.
    pub landed: Option<Change>,
    pub inspection: Option<Inspection>,
    pub dossier: Option<Dossier>,
    pub checks: Option<Checks>,
    /// What the task in hand has done to the tests and the checks, committed or not.
    pub weakenings: Option<Vec<Weakening>>,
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
    /// The checkout now, and the files that have changed since the task in hand began. None if git cannot tell.
    pub snapshot: Option<Snapshot>,
    pub task_files: Option<Vec<String>>,
    /// Some checkout has the branch, so the checks can run on it.
    pub is_checked_out: bool,
    /// The approved spec and review, if they differ from the last commit.
    pub uncommitted_documents: Vec<String>,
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

impl Checks {
    pub fn event(&self, commands: &[String]) -> Event {
        let passed = match self {
            Self::Passed => commands.len(),
            Self::Failed { command, .. } => commands
                .iter()
                .take_while(|earlier| *earlier != command)
                .count(),
        };
        Event::ChecksRun {
            commands: commands
                .iter()
                .map(|command| redact::keep(command, 300))
                .collect(),
            passed,
        }
    }
}

impl<'a> Situation<'a> {
    pub fn checks(&self) -> Decided<&'a Checks> {
        if self.prefs.verify.commands.is_empty() {
            return Ok(&Checks::Passed);
        }
        self.evidence
            .checks
            .as_ref()
            .ok_or(Undecided::Needs(Need::Checks))
    }

    pub fn weakenings(&self) -> Decided<&'a [Weakening]> {
        self.evidence
            .weakenings
            .as_deref()
            .ok_or(Undecided::Needs(Need::Weakenings))
    }

    pub fn inspection(&self, workflow: &Workflow) -> Decided<&'a Inspection> {
        self.evidence
            .inspection
            .as_ref()
            .ok_or_else(|| Undecided::Needs(Need::Inspection(vec![workflow.id.clone()])))
    }
}

impl Evidence {
    pub fn document(&self, gate: Gate) -> Option<&str> {
        match gate {
            Gate::Spec => self.spec.as_deref(),
            Gate::Review => self.review.as_deref(),
            Gate::Merge => None,
        }
    }

    /// None if it has not been asked for, or git cannot tell.
    pub fn change(&self) -> Option<&Change> {
        self.inspection.as_ref()?.change.as_ref()?.as_ref().ok()
    }
}
