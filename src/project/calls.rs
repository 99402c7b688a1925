//! Reading a tool call against the project's files.

use std::collections::BTreeSet;
use std::path::Path;

use super::{Project, root};
use crate::disk::git::setup;
use crate::disk::{Tree, env};
use crate::engine::{Call, FileChange, Scope};
use crate::guard::{self, CallAnalysis, CallContext, Effect};
use crate::host::layout::ClaudeCode;
use crate::host::tools::ToolUse;
use crate::model::action::ToolCall;

impl Project {
    /// What the call would do in this project.
    pub fn analysis(&self, call: &ToolCall) -> CallAnalysis {
        let home = env::home();
        let context = CallContext {
            root: &self.folder,
            shared_root: self.root(),
            cwd: &self.cwd,
            home: home.as_deref(),
            session: self.actor().session.as_deref().unwrap_or_default(),
            disk: &self.tree,
            host: &ClaudeCode,
        };
        guard::read(call, &context)
    }

    /// The call, with all that the engine needs to judge it.
    pub fn call(&self, tool_use: ToolUse, can_ask: bool) -> Call {
        let ToolUse {
            id,
            call,
            questions,
        } = tool_use;
        let analysis = self.analysis(&call);
        let changes: Vec<_> = analysis
            .findings
            .iter()
            .filter_map(|finding| self.change_by(&finding.effect))
            .collect();
        let own_patterns = self.preferences.high_risk_patterns();
        Call {
            id,
            action: call.action,
            folder: self.cwd.clone(),
            questions,
            scope: Scope {
                allowed: env::allowed_paths(),
                strict: env::strict_scope(),
            },
            skips_git_hook: part_that_skips_git_hook(&analysis),
            can_ask,
            must_be_checked: Call::needs_checking(&analysis, &changes, &own_patterns),
            changes,
            analysis,
        }
    }

    /// None if the effect changes no path inside the project.
    fn change_by(&self, effect: &Effect) -> Option<FileChange> {
        let (folder, path) = self.tree.locate(effect.changed_path()?)?;
        Some(FileChange {
            path,
            checkout: self.tree.checkout(&folder),
            makes_folder: matches!(effect, Effect::MakeFolder(_)),
            unstashes: matches!(effect, Effect::Unstash(_)),
        })
    }

    /// The projects inside this one that the call would change, and that have a state of their own.
    pub fn subprojects(&self, call: &Call) -> Vec<Self> {
        let mut folders = BTreeSet::new();
        for change in &call.changes {
            for inner in Path::new(&change.path).ancestors() {
                if !inner.as_os_str().is_empty() && Tree::has_store(&self.root().join(inner)) {
                    folders.insert(self.tree.path_of(&change.checkout.folder).join(inner));
                }
            }
        }
        let trees = folders.iter().map(|folder| root::tree_at(folder));
        trees
            .map(|tree| Self::new(tree, self.cwd.clone(), self.caller.clone()))
            .collect()
    }
}

/// The part of a call that would skip or remove a git hook that is really there.
fn part_that_skips_git_hook(analysis: &CallAnalysis) -> Option<String> {
    analysis
        .findings
        .iter()
        .find_map(|finding| match &finding.effect {
            Effect::SkipsGitHooks(folder, hooks) if setup::has_hooks(folder, *hooks) => {
                Some(finding.part.clone())
            }
            _ => None,
        })
}
