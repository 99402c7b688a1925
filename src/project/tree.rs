//! The project's files, in its own checkout and in any linked worktree.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use super::root::Roots;
use crate::disk::git::{self, History, Repository};
use crate::disk::{files, landing};
use crate::guard::{self, Disk};
use crate::model::{ours, paths, text};
use crate::workflow::{Checkout, DETACHED};

/// How many files are looked at where there is no git to say which changed.
const MAX_WALKED: usize = 20_000;

pub struct Tree {
    /// Where the state and the log are.
    pub root: PathBuf,
    /// The project's folder in the checkout that it was found from.
    pub local: PathBuf,
    /// The project's folder from the top of a checkout.
    within: PathBuf,
    git: Option<(Repository, History)>,
}

impl Tree {
    pub fn new(Roots { shared, local }: Roots) -> Self {
        let repository = Repository::around(&local);
        let within = repository
            .as_ref()
            .and_then(|repository| paths::below(repository.top(), &local));
        let within = within.unwrap_or_default();
        let history = repository
            .as_ref()
            .map(|repository| History::new(repository.top()));
        Self {
            root: shared,
            local,
            within,
            git: repository.zip(history),
        }
    }

    pub fn git(&self) -> Option<(&Repository, &History)> {
        self.git
            .as_ref()
            .map(|(repository, history)| (repository, history))
    }

    pub fn repository(&self) -> Option<&Repository> {
        self.git().map(|(repository, _)| repository)
    }

    /// What git puts before a path from the project's folder.
    pub fn prefix(&self) -> String {
        self.within
            .iter()
            .map(|part| format!("{}/", part.to_string_lossy()))
            .collect()
    }

    fn folder_in(&self, top: &Path) -> PathBuf {
        top.components().chain(self.within.components()).collect()
    }

    /// The project's folder in the checkout that a resolved path lies in. None if it lies outside the project.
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
        Some(self.folder_in(checkout.top())).filter(|folder| paths::is_within(folder, path))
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

    /// How the state names a project folder, with its branch. A rebase does not take a checkout off its branch.
    pub fn checkout(&self, folder: &Path) -> Checkout {
        let branch =
            self.repository_at(folder)
                .and_then(|repository| match repository.branch()? {
                    branch if branch == DETACHED => {
                        repository.interrupted_branch().or(Some(branch))
                    }
                    branch => Some(branch),
                });
        Checkout {
            folder: paths::below(&self.root, folder)
                .map_or_else(|| folder.display().to_string(), |way| slashed(&way)),
            branch,
        }
    }

    pub fn folder_of(&self, checkout: &Checkout) -> PathBuf {
        self.root.join(&checkout.folder).components().collect()
    }

    /// The project folder that a resolved path lies in, and the path from there, written with `/`.
    pub fn locate(&self, path: &Path) -> Option<(PathBuf, String)> {
        let folder = self.folder_around(path)?;
        let name = slashed(&paths::below(&folder, path)?);
        Some((folder, name))
    }
}

/// A stamp, which any write changes, for each file in `folder` that may differ from the last commit,
/// and for each of `also`.
pub fn stamps<'a>(
    folder: &Path,
    also: impl Iterator<Item = &'a String>,
) -> BTreeMap<String, String> {
    let found = dirty_files(folder).unwrap_or_else(|| walk(folder));
    let names = found
        .iter()
        .filter_map(|path| paths::below(folder, path))
        .map(|way| slashed(&way));
    let names = names.filter(|name| !ours::FILES.iter().any(|ours| name.starts_with(ours)));
    names
        .chain(also.cloned())
        .map(|name| (name.clone(), stamp(&folder.join(name))))
        .collect()
}

/// A build folder's files, and what may be the sandbox's, count only if git tracks them.
fn dirty_files(folder: &Path) -> Option<Vec<PathBuf>> {
    let repository = Repository::around(folder)?;
    let mut dirty = git::dirty_files(folder)?;
    let is_built = |path: &str| path.rsplit('/').skip(1).any(guard::is_build_folder);
    dirty.retain(|path, is_tracked| {
        *is_tracked || !(is_built(path) || is_placeholder(repository.top(), path))
    });
    Some(
        dirty
            .into_keys()
            .map(|path| repository.top().join(path))
            .collect(),
    )
}

/// While any command runs in the host's sandbox, empty files stand in for the settings files that it protects.
fn is_placeholder(folder: &Path, name: &str) -> bool {
    let is_empty = |found: fs::Metadata| !found.is_dir() && !found.is_symlink() && found.len() == 0;
    let is_setting = name.split('/').any(|part| part.starts_with('.'))
        || ["HEAD", "objects", "refs", "hooks", "config"].contains(&name);
    is_setting && fs::symlink_metadata(folder.join(name)).is_ok_and(is_empty)
}

fn slashed(path: &Path) -> String {
    path.iter()
        .map(|part| part.to_string_lossy())
        .collect::<Vec<_>>()
        .join("/")
}

pub fn stamp(path: &Path) -> String {
    let Ok(found) = fs::symlink_metadata(path) else {
        return "gone".into();
    };
    // A small file is stamped by content, since two writes can fall within one tick of the file system's clock.
    if let Ok(Some(content)) = files::read_text(path, 16 * 1024) {
        return text::head(&text::digest(content), 12).to_owned();
    }
    let modified = found
        .modified()
        .ok()
        .and_then(|time| time.duration_since(UNIX_EPOCH).ok())
        .unwrap_or_default();
    format!("{:x}-{:x}", found.len(), modified.as_micros())
}

fn walk(top: &Path) -> Vec<PathBuf> {
    let (mut found, mut folders) = (Vec::new(), vec![top.to_owned()]);
    while let Some(folder) = folders.pop().filter(|_| found.len() < MAX_WALKED) {
        for name in files::list(&folder) {
            let path = folder.join(&name);
            if !fs::symlink_metadata(&path).is_ok_and(|entry| entry.is_dir()) {
                found.push(path);
            } else if name != ".git" && !guard::is_build_folder(&name) {
                folders.push(path);
            }
        }
    }
    found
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
        Repository::around(folder)?.branch()
    }

    fn git_alias(&self, folder: &Path, name: &str) -> Option<String> {
        landing::alias(folder, name)
    }
}
