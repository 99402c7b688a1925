//! What the command has done to repositories so far, which each later `BranchCommand` carries.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{Machine, Shell};
use crate::guard::Effect;
use crate::guard::words::{is_known, word};
use crate::model::ref_update::{BranchCommand, Operation, Staging, Step, Word};

const MAX_STEPS: usize = 64;
const MAX_STAGED_PATHS: usize = 64;
const MAX_ALIAS_LOOKUPS: usize = 16;

#[derive(Default)]
pub struct GitSteps {
    steps: Vec<Step>,
    /// Whether a step was left out, so that nothing can be told of later branch commands.
    is_incomplete: bool,
    staged: Vec<Staging>,
    /// How many of `staged` came before the last commit.
    committed: usize,
    is_index_unknown: bool,
    /// The disk's answers about aliases, by folder and name.
    aliases: BTreeMap<(PathBuf, String), Option<String>>,
}

impl GitSteps {
    fn staged_for_commits(&self) -> Option<Vec<Staging>> {
        if self.is_index_unknown {
            return None;
        }
        self.staged.get(..self.committed).map(<[_]>::to_vec)
    }
}

impl Shell<'_> {
    /// Notes that these paths, or with none all, are added to the index.
    pub fn stage(&mut self, paths: &[&str], only_tracked: bool) {
        let can_follow = self.git.staged.len() < MAX_STEPS
            && paths.len() <= MAX_STAGED_PATHS
            && paths.iter().all(|path| word(path).known().is_some());
        match self.git_folder() {
            Some(folder) if can_follow => self.git.staged.push(Staging {
                folder,
                paths: paths.iter().map(|&path| path.to_owned()).collect(),
                only_tracked,
            }),
            _ => self.lose_track_of_index(),
        }
    }

    pub fn lose_track_of_index(&mut self) {
        self.git.is_index_unknown = true;
    }

    /// Notes an operation that may move a branch.
    pub fn move_branch(&mut self, operation: Operation, rule: &'static str) {
        let command = if self.git.is_incomplete {
            BranchCommand::unknown()
        } else {
            let step = Step {
                folder: self.git_folder(),
                operation: operation.clone(),
            };
            BranchCommand {
                earlier: self.git.steps.clone(),
                step,
                settings: self.env.git_settings.clone(),
                staged: self.git.staged_for_commits(),
            }
        };
        self.add(Effect::MoveBranch(command), rule);
        self.record_step(operation);
    }

    /// Notes an operation that moves no branch, but bears on later ones that do.
    pub fn record_step(&mut self, operation: Operation) {
        let step = Step {
            folder: self.git_folder(),
            operation,
        };
        if step.operation == Operation::Commit {
            self.git.committed = self.git.staged.len();
        }
        let repeats = step.operation == Operation::Commit && self.git.steps.last() == Some(&step);
        if self.env.machine != Machine::Local || repeats {
            return;
        }
        if self.git.steps.len() == MAX_STEPS {
            self.git.is_incomplete = true;
        } else {
            self.git.steps.push(step);
        }
    }

    /// Whether an earlier part of the command may have moved a ref.
    pub fn has_moved_refs(&self) -> bool {
        let mut operations = self.git.steps.iter().map(|step| &step.operation);
        operations.any(|operation| {
            !matches!(
                operation,
                Operation::Switch(_) | Operation::Configure { .. }
            )
        })
    }

    /// The folder that git would find its repository from. A computed one counts if the command
    /// made it.
    fn git_folder(&self) -> Option<PathBuf> {
        let folder = match self.env.get("GIT_DIR").filter(|folder| !folder.is_empty()) {
            Some(folder) => self.locate(&folder)?,
            None => self.env.cwd.as_deref()?.to_owned(),
        };
        let is_made_here = self.git.steps.iter().any(|step| match &step.operation {
            Operation::AddWorktree(top) | Operation::NewRepository { top, .. } => {
                folder.starts_with(top)
            }
            _ => false,
        });
        (is_made_here || is_known(&folder.to_string_lossy())).then_some(folder)
    }

    /// A worktree that the command itself adds is not on the disk yet, so a change in it counts as
    /// one made here.
    pub(super) fn in_this_checkout(&self, mut effect: Effect) -> Effect {
        if let Effect::Change(path) | Effect::MakeFolder(path) = &mut effect
            && let Some(inside) = self.within_added_worktree(path)
        {
            *path = self
                .site
                .root
                .components()
                .chain(inside.components())
                .collect();
        }
        effect
    }

    /// The path from the top of a worktree that the command adds to this project.
    fn within_added_worktree<'p>(&self, path: &'p Path) -> Option<&'p Path> {
        self.git
            .steps
            .iter()
            .find_map(|step| match (&step.folder, &step.operation) {
                (Some(from), Operation::AddWorktree(top)) if from.starts_with(self.site.root) => {
                    path.strip_prefix(top).ok()
                }
                _ => None,
            })
    }

    /// The branch that is checked out at this point of the command, if the words and the disk tell.
    pub fn current_branch(&self) -> Option<String> {
        let folder = self.git_folder()?;
        for step in self.git.steps.iter().rev() {
            if let Some(there) = &step.folder
                && !folder.starts_with(there)
            {
                continue;
            }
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
        if let Some(value) = self.git_setting(&format!("alias.{name}")) {
            return Some(value.to_owned());
        }
        let is_name = name
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
        if !is_name || self.env.machine != Machine::Local {
            return None;
        }
        let folder = self
            .git_folder()
            .unwrap_or_else(|| self.site.cwd.to_owned());
        self.stored_alias(&folder, name)
    }

    /// The last value that the command gives a setting, with `git -c` or else with `git config`.
    fn git_setting(&self, wanted: &str) -> Option<&str> {
        let mut options = self.env.git_settings.iter();
        if let Some((_, value)) = options.rfind(|(key, _)| key.eq_ignore_ascii_case(wanted)) {
            return Some(value);
        }
        self.git
            .steps
            .iter()
            .rev()
            .find_map(|step| match &step.operation {
                Operation::Configure { key, value } if key.eq_ignore_ascii_case(wanted) => {
                    Some(value.as_str())
                }
                _ => None,
            })
    }

    fn stored_alias(&mut self, folder: &Path, name: &str) -> Option<String> {
        let key = (folder.to_owned(), name.to_owned());
        if let Some(answer) = self.git.aliases.get(&key) {
            return answer.clone();
        }
        if self.git.aliases.len() == MAX_ALIAS_LOOKUPS {
            self.add(Effect::MoveBranch(BranchCommand::unknown()), "git-alias");
            self.cut_short();
            return None;
        }
        let answer = self.site.disk.git_alias(folder, name);
        self.git.aliases.insert(key, answer.clone());
        answer
    }
}
