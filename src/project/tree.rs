//! The project's files, in its own checkout and in any linked worktree.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use crate::disk::files;
use crate::disk::git::{self, Repository};
use crate::guard::{self, Disk};
use crate::model::ours;
use crate::model::text;

/// How many files are looked at where there is no git to say which changed.
const MAX_WALKED: usize = 20_000;

pub struct Tree {
    pub root: PathBuf,
    repository: OnceCell<Option<Repository>>,
    worktrees: OnceCell<Vec<PathBuf>>,
}

impl Tree {
    pub fn new(root: PathBuf) -> Self {
        Self { root, repository: OnceCell::new(), worktrees: OnceCell::new() }
    }

    pub fn repository(&self) -> Option<&Repository> {
        self.repository.get_or_init(|| Repository::around(&self.root)).as_ref()
    }

    fn checkouts(&self) -> impl Iterator<Item = &Path> {
        let linked = || self.repository().map(|repository| repository.worktrees(&self.root)).unwrap_or_default();
        std::iter::once(&self.root).chain(self.worktrees.get_or_init(linked)).map(PathBuf::as_path)
    }

    /// The checkout that a resolved path lies in.
    pub fn checkout_around(&self, path: &Path) -> Option<&Path> {
        self.checkouts().filter(|top| path.starts_with(top)).max_by_key(|top| top.as_os_str().len())
    }

    /// The checkout that has `branch` checked out, else the root.
    pub fn checkout_of(&self, branch: Option<&str>) -> &Path {
        self.checkouts().find(|top| self.branch(top).as_deref() == branch).unwrap_or(&self.root)
    }

    /// A resolved path from the top of its checkout, written with `/`. None if it lies outside the project.
    pub fn relative(&self, path: &Path) -> Option<String> {
        Some(slashed(path.strip_prefix(self.checkout_around(path)?).ok()?))
    }

    /// How the state names a document: from the root, or in full where it lies in a worktree elsewhere.
    pub fn document_name(&self, path: &Path) -> Option<String> {
        self.checkout_around(path)?;
        Some(path.strip_prefix(&self.root).map_or_else(|_| path.display().to_string(), slashed))
    }

    /// A stamp, which any write changes, for each file around `cwd` that may differ from the last commit,
    /// and for each of `also`.
    pub fn stamps<'a>(&self, cwd: &Path, also: impl Iterator<Item = &'a String>) -> BTreeMap<String, String> {
        let top = self.checkout_around(cwd).unwrap_or(&self.root);
        let paths = git::dirty_files(top).unwrap_or_else(|| walk(top));
        names(top, paths).chain(also.cloned()).map(|name| (name.clone(), stamp(&top.join(name)))).collect()
    }
}

/// The paths from `top`, less those in build folders and our own files.
pub fn names(top: &Path, paths: Vec<PathBuf>) -> impl Iterator<Item = String> {
    let names = paths.into_iter().filter_map(move |path| path.strip_prefix(top).ok().map(slashed));
    names.filter(move |name| {
        !ours::FILES.iter().any(|ours| name.starts_with(ours)) && !name.rsplit('/').skip(1).any(guard::is_build_folder)
    })
}

fn slashed(path: &Path) -> String {
    path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

fn stamp(path: &Path) -> String {
    let Ok(found) = fs::symlink_metadata(path) else { return "gone".into() };
    // A small file is stamped by content, since two writes can fall within one tick of the file system's clock.
    if let Ok(Some(content)) = files::read_text(path, 16 * 1024) {
        return text::head(&text::digest(content), 12).to_owned();
    }
    let modified = found.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok()).unwrap_or_default();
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

    fn is_default_branch(&self, branch: &str) -> bool {
        self.repository().map_or(matches!(branch, "main" | "master"), |repository| repository.is_default_branch(branch))
    }
}
