//! Reading a tool call against the project's files.

use std::collections::BTreeSet;
use std::path::Path;

use super::{Project, root};
use crate::config::Trust;
use crate::disk::backup::Saved;
use crate::disk::git::{Git, Repository, setup};
use crate::disk::{Tree, backup, clock, env, simulation, stamps};
use crate::engine::landing::Protection;
use crate::engine::{Call, FileChange, Scope};
use crate::guard::{self, CallAnalysis, CallContext, Effect, LEASE_PUSH, is_generated};
use crate::host::layout::ClaudeCode;
use crate::host::tools::ToolUse;
use crate::model::action::{Action, Rewrite, ToolCall};
use crate::model::ref_update::Operation;
use crate::model::{Discard, FileVersion, Message, redact};
use crate::project::files;
use crate::workflow::History;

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
        let mut analysis = self.analysis(&call);
        self.excuse_lease_push(&mut analysis);
        let changes: Vec<_> = analysis
            .findings
            .iter()
            .filter_map(|finding| self.change_by(&finding.effect))
            .collect();
        let own_patterns = self.preferences.high_risk_patterns();
        let edited = edited_file(&call.action, &analysis)
            .and_then(|file| Some((stamps::version(file)?, is_staged(file))));
        let folders = analysis
            .unknown_in
            .iter()
            .filter_map(|folder| self.tree.folder_around(folder));
        Call {
            id,
            action: call.action,
            staged_secret: staged_secret(&analysis),
            discards: analysis
                .discards()
                .filter(|discard| may_lose_something(discard))
                .cloned()
                .collect(),
            edited,
            unknown_in: folders.map(|folder| self.tree.checkout(&folder)).collect(),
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

    /// `--force-with-lease` is no risk if all that the call pushes to is the work's own branch.
    fn excuse_lease_push(&self, analysis: &mut CallAnalysis) {
        if !analysis
            .findings
            .iter()
            .any(|finding| finding.rule == LEASE_PUSH)
        {
            return;
        }
        let (Some(history), Some(own)) =
            (self.tree.history(), self.tree.checkout(&self.folder).branch)
        else {
            return;
        };
        let mut destinations = Vec::new();
        for command in analysis
            .branch_commands()
            .filter(|command| matches!(command.step.operation, Operation::Push { .. }))
        {
            match simulation::resolve(command, &self.folder) {
                Ok(updates) if !updates.is_empty() => {
                    destinations.extend(updates.into_iter().map(|update| update.to))
                }
                _ => return,
            }
        }
        let default_branch = history.default_branch();
        // No trust is needed for a preference that protects a branch.
        let (prefs, _) = Trust::default().apply(&self.preferences, self.root());
        if Protection::new(default_branch.as_ref(), &prefs).may_rewrite(&own, &destinations) {
            analysis
                .findings
                .retain(|finding| finding.rule != LEASE_PUSH);
        }
    }

    /// Saves what would be lost. None if nothing would. The error says why it could not be saved.
    pub fn back_up(
        &self,
        discards: &[Discard],
        own_files: &[FileVersion],
    ) -> Result<Option<Saved>, Message> {
        backup::save(&backup::Request {
            project: self.root(),
            discards,
            own_files,
            limits: &|| self.limits(&self.folder),
            now: clock::now(),
        })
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

/// False for a path that is not there, or that git's index has as it is. So the usual write starts
/// no process.
fn may_lose_something(discard: &Discard) -> bool {
    match discard {
        Discard::Path { path, .. } => path.exists() && !is_staged(path),
        _ => true,
    }
}

fn is_staged(file: &Path) -> bool {
    Repository::around(file).is_some_and(|repository| repository.has_staged(file))
}

/// The file that a tool edits in part.
pub fn edited_file<'a>(action: &Action, analysis: &'a CallAnalysis) -> Option<&'a Path> {
    if !matches!(
        action,
        Action::ChangeFile {
            rewrite: Rewrite::Replacements(_),
            ..
        }
    ) {
        return None;
    }
    analysis
        .findings
        .iter()
        .find_map(|finding| finding.effect.changed_path())
}

/// The files that a call has written anew, as they are now.
pub fn rewritten_files(analysis: &CallAnalysis) -> Vec<FileVersion> {
    let versions = analysis
        .overwritten
        .iter()
        .filter_map(|discard| match discard {
            Discard::Path {
                path,
                is_rewritten: true,
            } => stamps::version(path),
            _ => None,
        });
    versions.collect()
}

/// The first ignored file that the call would stage, and that seems to hold secrets.
fn staged_secret(analysis: &CallAnalysis) -> Option<String> {
    const MAX_SEARCHED: u64 = 64 * 1024;
    for finding in &analysis.findings {
        let Effect::StagesByForce(folder, paths) = &finding.effect else {
            continue;
        };
        // Where git cannot list the files, their names as they were written are all that is known.
        let ignored = Git::at(folder)
            .ignored_files(paths)
            .unwrap_or_else(|_| paths.clone());
        let secret = ignored
            .into_iter()
            .filter(|path| !is_generated(path, true))
            .find(|path| {
                let text =
                    files::read_to_search(&folder.join(path), MAX_SEARCHED).unwrap_or_default();
                redact::is_file_of_secrets(path, &text)
            });
        if secret.is_some() {
            return secret;
        }
    }
    None
}
