//! The project's folders: in the main checkout, and in any linked worktree.

use std::path::{Path, PathBuf};

use super::git::{Git, GitHistory, HistoryCache, Repository};
use super::{files, simulation};
use crate::guard::Disk;
use crate::model::ours::{LOG_FILE, STATE_FILE};
use crate::model::{Branch, paths};
use crate::workflow::Checkout;

#[derive(Clone)]
pub struct Tree {
    /// Where the state and the log are.
    pub root: PathBuf,
    /// The project's folder in the checkout that it was found from.
    pub local: PathBuf,
    /// The project's folder from the top of a checkout, with a closing slash unless it is empty.
    prefix: String,
    repository: Option<Repository>,
    history_cache: HistoryCache,
}

impl Tree {
    pub fn new(root: PathBuf, local: PathBuf) -> Self {
        let repository = Repository::around(&local);
        let within = repository
            .as_ref()
            .and_then(|repository| paths::below(repository.top(), &local));
        let prefix = within
            .unwrap_or_default()
            .iter()
            .map(|part| format!("{}/", part.to_string_lossy()))
            .collect();
        Self {
            root,
            local,
            prefix,
            repository,
            history_cache: HistoryCache::default(),
        }
    }

    /// Whether the folder has a state or a log.
    pub fn has_store(folder: &Path) -> bool {
        [STATE_FILE, LOG_FILE]
            .iter()
            .any(|name| folder.join(name).exists())
    }

    /// Whether git tracks the state file in the folder, or cannot say.
    pub fn may_track_state(&self, folder: &Path) -> bool {
        self.repository.is_some() && Git::at(folder).tracks(STATE_FILE) != Ok(false)
    }

    pub fn repository(&self) -> Option<&Repository> {
        self.repository.as_ref()
    }

    /// The repository as it is now. None without git.
    pub fn history(&self) -> Option<GitHistory<'_>> {
        Some(GitHistory::new(
            self,
            self.repository()?,
            &self.history_cache,
        ))
    }

    /// What git puts before a path from the project's folder.
    pub fn prefix(&self) -> &str {
        &self.prefix
    }

    fn folder_in(&self, top: &Path) -> PathBuf {
        top.join(&self.prefix).components().collect()
    }

    /// The project's folder in the checkout that a resolved path lies in. None outside the project.
    pub fn folder_around(&self, path: &Path) -> Option<PathBuf> {
        let Some(ours) = self.repository() else {
            return paths::is_within(&self.root, path).then(|| self.root.clone());
        };
        let mut checkout = Repository::around(path)?;
        // A submodule, or any repository inside ours, is part of the checkout around it.
        while !paths::same(checkout.top(), ours.top())
            && !paths::same(checkout.common(), ours.common())
        {
            checkout = Repository::around(checkout.top().parent()?)?;
        }
        let folder = self.folder_in(checkout.top());
        paths::is_within(&folder, path).then_some(folder)
    }

    /// The project's folder in each linked worktree.
    pub fn linked_folders(&self) -> Vec<PathBuf> {
        let tops = self
            .repository()
            .map(Repository::worktrees)
            .unwrap_or_default();
        tops.iter().map(|top| self.folder_in(top)).collect()
    }

    /// The checkout whose project folder this is. None without git, and once that worktree is gone.
    pub fn repository_at(&self, folder: &Path) -> Option<Repository> {
        Repository::around(folder).filter(|found| paths::same(&self.folder_in(found.top()), folder))
    }

    pub fn checkout(&self, folder: &Path) -> Checkout {
        Checkout {
            folder: self.name_of(folder),
            branch: self.branch_at(folder),
        }
    }

    /// How the state names a project folder.
    pub fn name_of(&self, folder: &Path) -> String {
        match paths::below(&self.root, folder) {
            Some(from_root) => paths::slashed(&from_root),
            None => folder.display().to_string(),
        }
    }

    /// During a rebase or a bisection, this is still the branch that it began on.
    fn branch_at(&self, folder: &Path) -> Option<Branch> {
        let repository = self.repository_at(folder)?;
        let branch = repository.branch()?;
        if branch.is_detached() {
            return repository.interrupted_branch().or(Some(branch));
        }
        Some(branch)
    }

    /// The project folder that a [`Checkout`] names.
    pub fn path_of(&self, folder: &str) -> PathBuf {
        self.root.join(folder).components().collect()
    }

    /// The project folder that a resolved path lies in, and the path from there, written with `/`.
    pub fn locate(&self, path: &Path) -> Option<(PathBuf, String)> {
        let folder = self.folder_around(path)?;
        let name = paths::slashed(&paths::below(&folder, path)?);
        Some((folder, name))
    }
}

impl Disk for Tree {
    fn resolve(&self, path: &Path) -> PathBuf {
        files::resolve(path)
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        files::list(folder)
    }

    fn read(&self, file: &Path) -> Option<String> {
        files::read_small(file)
    }

    fn branch(&self, folder: &Path) -> Option<String> {
        Some(Repository::around(folder)?.branch()?.to_string())
    }

    fn git_alias(&self, folder: &Path, name: &str) -> Option<String> {
        simulation::alias(folder, name)
    }
}
