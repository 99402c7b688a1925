//! Reading a tool call against the project's files, and seeing what it has done to the held branches.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::root::{self, Roots};
use super::{Depth, Project};
use crate::disk::{clock, env, git, landing};
use crate::engine::{Call, CallId, Change, Landed, Scope};
use crate::guard::{self, Effect, Reading, Site};
use crate::host::layout::ClaudeCode;
use crate::host::tools::ToolUse;
use crate::model::Result;
use crate::model::action::ToolCall;
use crate::model::ref_update::{BranchCommand, Destination, Incoming, RefUpdate};
use crate::store;
use crate::workflow::Workflow;

impl Project {
    /// What the call would do in this project.
    pub fn reading(&self, call: &ToolCall) -> Reading {
        let home = env::home();
        let site = Site {
            root: &self.folder,
            shared_root: self.root(),
            cwd: &self.cwd,
            home: home.as_deref(),
            session: self.actor.session.as_deref().unwrap_or_default(),
            disk: &self.tree,
            host: &ClaudeCode,
        };
        guard::read(call, &site)
    }

    /// The call, with all that the engine needs to judge it.
    pub fn call(
        &self,
        ToolUse {
            id,
            call,
            questions,
        }: ToolUse,
        can_ask: bool,
    ) -> Call {
        let reading = self.reading(&call);
        let mut changes = Vec::new();
        for effect in reading.findings.iter().map(|finding| &finding.effect) {
            if let Some((folder, path)) = effect
                .changed_path()
                .and_then(|path| self.tree.locate(path))
            {
                changes.push(Change {
                    path,
                    checkout: self.tree.checkout(&folder),
                    makes_folder: matches!(effect, Effect::MakeFolder(_)),
                    unstashes: matches!(effect, Effect::Unstash(_)),
                });
            }
        }
        let skips_git_hook = reading.findings.iter().find(|finding| {
            matches!(&finding.effect, Effect::SkipsGitHooks(folder, hooks) if git::setup::has_hooks(folder, *hooks))
        });

        Call {
            id,
            skips_git_hook: skips_git_hook.map(|finding| finding.part.clone()),

            action: call.action,
            folder: self.cwd.clone(),
            reading,
            changes,
            questions,
            scope: Scope {
                allowed: env::allowed_paths(),
                strict: env::strict_scope(),
            },
            can_ask,
        }
    }

    /// Whether git says that it would reach the default branch, a workflow's base, or a branch that cannot be told.
    pub fn is_a_merge(&self, landing: &BranchCommand, workflows: &[Workflow]) -> bool {
        let default = self
            .branches()
            .and_then(|branches| branches.default_branch());
        let is_a_base = |branch: &str| {
            workflows
                .iter()
                .any(|workflow| workflow.place.base_branch() == Some(branch))
        };
        landing::resolve(landing, &self.folder)
            .iter()
            .any(|arrival| match &arrival.to {
                _ if arrival.cargo == Incoming::NewCommit => false,
                Destination::Local(branch) | Destination::Remote { branch, .. } => {
                    default.as_ref() == Some(branch) || is_a_base(branch)
                }
                Destination::Base { .. }
                | Destination::UnknownPullRequest { .. }
                | Destination::Unknown => true,
            })
    }

    /// Whether the call lands nothing, and changes no other checkout than the actor's.
    pub fn stays_here(&self, call: &Call) -> bool {
        let is_here = |change: &Change| self.tree.folder_of(&change.checkout) == self.folder;
        call.reading.branch_commands().next().is_none() && call.changes.iter().all(is_here)
    }

    /// The projects inside this one that the call would change, and that have a state of their own.
    pub fn subprojects(&self, call: &Call) -> Vec<Self> {
        let mut folders = BTreeSet::new();
        for change in &call.changes {
            let within = PathBuf::from(&change.path);
            let inner = within
                .ancestors()
                .filter(|inner| !inner.as_os_str().is_empty());
            let with_state = inner.filter(|inner| root::has_state(&self.root().join(inner)));
            folders
                .extend(with_state.map(|inner| self.tree.folder_of(&change.checkout).join(inner)));
        }
        let project =
            |folder: PathBuf| Self::at(Roots::of(&folder), self.cwd.clone(), self.actor.clone());
        folders
            .into_iter()
            .map(project)
            .map(|project| Self {
                depth: Depth::Glance,
                ..project
            })
            .collect()
    }

    /// If held branches have moved during a call that could have moved them, has that judged as things stood before.
    pub fn judge_moves(&mut self, id: &CallId, call: &ToolCall) -> Result<()> {
        let Some(branches) = self.branches() else {
            return Ok(());
        };
        let whole = || {
            store::peek(self.root(), clock::now(), store::Proof::Checksum).map(|peek| peek.contents)
        };
        let before = self.excerpt().map_or_else(whole, Ok)?.in_git.held_tips;
        let (mut rewound, mut arrivals) = (super::Rewound::new(), Vec::new());
        for (name, old) in before {
            let Some(new) = branches.tip(&name).filter(|new| *new != old) else {
                continue;
            };
            let to = match name
                .strip_prefix("refs/remotes/")
                .and_then(|rest| rest.split_once('/'))
            {
                None => Destination::Local(name.trim_start_matches("refs/heads/").to_owned()),
                // What a fetch brings was on the remote already.
                Some(_)
                    if branches.history.last_move(&name).as_deref() != Some("update by push") =>
                {
                    continue;
                }
                Some((remote, branch)) => Destination::Remote {
                    remote: Some(remote.to_owned()),
                    branch: branch.to_owned(),
                },
            };
            arrivals.push(RefUpdate {
                to,
                cargo: Incoming::Commits(vec![new]),
            });
            rewound.insert(name, old);
        }
        if arrivals.is_empty() {
            return Ok(());
        }
        let reading = self.reading(call);
        if !reading.may_move_a_branch() {
            return Ok(());
        }
        self.rewound = rewound;
        self.is_narrow = false;
        let judged = self.decide(&Landed {
            call: id.summary(),
            is_overt: reading.branch_commands().next().is_some(),
            arrivals,
        });
        self.rewound.clear();
        // It may have landed any workflow, and not only the actor's.
        self.depth = Depth::Thorough;
        judged
    }
}
