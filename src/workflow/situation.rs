//! What a rule about a workflow may read beside the workflow.

use std::path::Path;

use crate::config::Preferences;
use crate::model::{Actor, Decided, Message, Need, Time, Undecided};

#[derive(Clone, Copy, Debug)]
pub struct Situation<'a> {
    pub now: Time,
    pub root: &'a Path,
    pub actor: &'a Actor,
    pub prefs: &'a Preferences,
    pub evidence: &'a Evidence,
    /// `verify.commands` may not run until a person trusts them.
    pub checks_withheld: bool,
    /// The actor's session has autonomy.
    pub autonomous: bool,
    /// A person is there, and a click of theirs would reach us.
    pub can_click: bool,
}

/// What the gates are judged on, as it is on disk now.
#[derive(Clone, Debug, Default)]
pub struct Evidence {
    pub spec: Option<String>,
    pub review: Option<String>,
    /// Why a document that exists could not be read.
    pub fault: Option<Message>,
    /// The tip of the work's branch.
    pub tip: Option<Tip>,
    /// The tip of the branch that the actor has checked out, unless that is the default branch.
    pub side_branch: Option<Tip>,
    /// Another branch than the work's is checked out, so its documents may be absent or older.
    pub off_branch: bool,
    /// Source that differs from the tip, when Gate 3 is to be answered.
    pub uncommitted: Vec<String>,
    pub has_agents_file: bool,
    /// The text that a reopened gate was approved on.
    pub approved_before: Option<String>,
    /// None until a rule has asked for `verify.commands` to be run.
    pub checks: Option<Checks>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tip {
    pub branch: String,
    pub commit: String,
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
}

impl Evidence {
    pub fn branch(&self) -> Option<&str> {
        self.tip.as_ref().map(|tip| tip.branch.as_str())
    }
}
