//! What the command has done to repositories so far, which each landing carries with it.

use std::path::{Path, PathBuf};

use super::{Place, Shell};
use crate::guard::Effect;
use crate::guard::words::is_known;
use crate::model::ref_update::{BranchCommand, Operation, Step, Word};

const MAX_STEPS: usize = 64;
const MAX_ALIAS_LOOKUPS: usize = 16;

#[derive(Default)]
pub struct Trail {
    steps: Vec<Step>,
    /// Whether a step was left out, so that nothing can be told of later landings.
    is_broken: bool,
    /// The aliases that the disk was asked for: folder, name and answer.
    aliases: Vec<(PathBuf, String, Option<String>)>,
}

impl Shell<'_> {
    /// Notes an operation that may move a branch.
    pub fn land(&mut self, operation: Operation, rule: &'static str) {
        let landing = if self.trail.is_broken {
            BranchCommand::unknown()
        } else {
            let step = Step {
                folder: self.git_folder(),
                operation: operation.clone(),
            };
            BranchCommand {
                earlier: self.trail.steps.clone(),
                step,
                settings: self.env.git_settings.clone(),
            }
        };
        self.add(Effect::MoveBranch(landing), rule);
        self.prepare(operation);
    }

    /// Notes an operation for the sake of later landings.
    pub fn prepare(&mut self, operation: Operation) {
        let step = Step {
            folder: self.git_folder(),
            operation,
        };
        let repeats = step.operation == Operation::Commit && self.trail.steps.last() == Some(&step);
        if self.env.place != Place::Here || repeats {
            return;
        }
        if self.trail.steps.len() == MAX_STEPS {
            self.trail.is_broken = true;
        } else {
            self.trail.steps.push(step);
        }
    }

    /// The folder that git would find its repository from. A computed one counts if the command made it.
    fn git_folder(&self) -> Option<PathBuf> {
        let folder = match self.env.get("GIT_DIR").filter(|folder| !folder.is_empty()) {
            Some(folder) => self.locate(&folder)?,
            None => self.env.cwd.as_deref()?.to_owned(),
        };
        let made = |step: &Step| match &step.operation {
            Operation::AddWorktree(top) | Operation::NewRepository(top) => folder.starts_with(top),
            _ => false,
        };
        (is_known(&folder.to_string_lossy()) || self.trail.steps.iter().any(made)).then_some(folder)
    }

    /// A worktree that the command itself adds is not on the disk yet, so a change in it counts as one made here.
    pub(super) fn in_this_checkout(&self, mut effect: Effect) -> Effect {
        if let Effect::Change(path) | Effect::MakeFolder(path) = &mut effect {
            let is_ours = |step: &&Step| {
                step.folder
                    .as_deref()
                    .is_some_and(|from| from.starts_with(self.site.root))
            };
            let inside =
                self.trail
                    .steps
                    .iter()
                    .filter(is_ours)
                    .find_map(|step| match &step.operation {
                        Operation::AddWorktree(top) => path.strip_prefix(top).ok(),
                        _ => None,
                    });
            if let Some(inside) = inside {
                *path = self
                    .site
                    .root
                    .components()
                    .chain(inside.components())
                    .collect();
            }
        }
        effect
    }

    /// The branch that is checked out at this point of the command, if the words and the disk tell.
    pub fn current_branch(&self) -> Option<String> {
        let folder = self.git_folder()?;
        let is_here = |step: &&Step| {
            step.folder
                .as_deref()
                .is_none_or(|there| folder.starts_with(there))
        };
        for step in self.trail.steps.iter().rev().filter(is_here) {
            match &step.operation {
                Operation::Switch(Word::Known(branch)) if branch != "-" => {
                    return Some(branch.clone());
                }
                Operation::Switch(_) | Operation::Detach(_) => return None,
                _ => {}
            }
        }
        self.site.disk.branch(&folder)
    }

    /// What a git alias stands for, by the command's own settings or else by git's.
    pub fn git_alias(&mut self, name: &str) -> Option<String> {
        let key = format!("alias.{name}");
        let configured = self
            .trail
            .steps
            .iter()
            .filter_map(|step| match &step.operation {
                Operation::Configure { key, value } => Some((key, value)),
                _ => None,
            });
        let given = configured.chain(
            self.env
                .git_settings
                .iter()
                .map(|(key, value)| (key, value)),
        );
        if let Some((_, value)) = given
            .rev()
            .find(|(known, _)| known.eq_ignore_ascii_case(&key))
        {
            return Some(value.clone());
        }
        let is_name = name
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
        if !is_name || self.env.place != Place::Here {
            return None;
        }
        self.stored_alias(
            &self
                .git_folder()
                .unwrap_or_else(|| self.site.cwd.to_owned()),
            name,
        )
    }

    fn stored_alias(&mut self, folder: &Path, name: &str) -> Option<String> {
        if let Some((.., answer)) = self
            .trail
            .aliases
            .iter()
            .find(|(there, known, _)| there == folder && known == name)
        {
            return answer.clone();
        }
        if self.trail.aliases.len() == MAX_ALIAS_LOOKUPS {
            self.add(Effect::MoveBranch(BranchCommand::unknown()), "git-alias");
            self.cut_short();
            return None;
        }
        let answer = self.site.disk.git_alias(folder, name);
        self.trail
            .aliases
            .push((folder.to_owned(), name.to_owned(), answer.clone()));
        answer
    }
}
