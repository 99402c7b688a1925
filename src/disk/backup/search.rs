//! Finding the content that a call would lose, and that git could not bring back.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::Request;
use super::commits::{self, LostCommits};
use crate::disk::git::{FileStatus, Git, Repository};
use crate::disk::{files, stamps};
use crate::guard::{is_build_folder, is_generated};
use crate::model::patterns::wildcard;
use crate::model::{Discard, Files, Message, ours, paths};

const MAX_BYTES: u64 = 200 << 20;
const MAX_FILES: usize = 20_000;
/// So many fit in one command line on every system.
const PATHS_PER_RUN: usize = 100;

#[derive(Default)]
pub struct Lost {
    pub files: BTreeSet<PathBuf>,
    /// Staged versions that the files no longer have.
    pub staged: BTreeMap<PathBuf, Vec<u8>>,
    pub commits: Vec<LostCommits>,
}

impl Lost {
    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.staged.is_empty() && self.commits.is_empty()
    }
}

type Outcome = Result<(), Message>;

pub struct Search<'a> {
    request: &'a Request<'a>,
    deadline: Instant,
    lost: Lost,
    bytes: u64,
    /// Git is asked about these together, at the end.
    paths: Vec<PathBuf>,
}

/// Which of the files that are in danger a call reaches.
#[derive(Clone, Copy)]
struct Filter<'a> {
    pattern: &'a str,
    /// It leaves out what the session wrote itself.
    skips_own: bool,
}

impl Filter<'_> {
    const ANY: Self = Self {
        pattern: "*",
        skips_own: false,
    };
    const NOT_OWN: Self = Self {
        pattern: "*",
        skips_own: true,
    };
}

impl<'a> Search<'a> {
    pub fn new(request: &'a Request, deadline: Instant) -> Self {
        Self {
            request,
            deadline,
            lost: Lost::default(),
            bytes: 0,
            paths: Vec::new(),
        }
    }

    pub fn add(&mut self, discard: &Discard) -> Outcome {
        match discard {
            Discard::Unknown => return Err("the command computes where the work is".into()),
            Discard::Path { path, .. } => {
                if !self.is_own(path) {
                    self.paths.push(path.clone());
                }
            }
            Discard::Named { folder, pattern } => {
                self.add_paths(
                    vec![folder.clone()],
                    Filter {
                        pattern,
                        skips_own: true,
                    },
                )?;
            }
            Discard::Uncommitted {
                folder,
                paths,
                files,
            } => self.add_uncommitted(folder, paths, *files)?,
            Discard::InTheWay {
                folder,
                revision,
                paths,
                is_forced,
            } => {
                self.add_in_the_way(folder, revision, paths, *is_forced)?;
            }
            Discard::Stash { folder, entry } => {
                if let Some(repository) = repository_at(folder) {
                    let lost =
                        commits::stash(&self.git(repository.top()), &repository, entry.as_deref())?;
                    self.lost.commits.extend(lost);
                }
            }
            Discard::Branch { folder, name } => {
                if let Some(repository) = repository_at(folder) {
                    let lost = commits::branches(
                        &self.git(repository.top()),
                        &repository,
                        name.as_deref(),
                    )?;
                    self.lost.commits.extend(lost);
                }
            }
            Discard::Worktree {
                folder,
                path,
                with_branch,
            } => self.add_worktree(folder, path, *with_branch)?,
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<Lost, Message> {
        let paths = std::mem::take(&mut self.paths);
        self.add_paths(paths, Filter::NOT_OWN)?;
        Ok(self.lost)
    }

    fn git(&self, folder: &Path) -> Git {
        Git::at(folder).with_deadline(self.deadline)
    }

    fn is_own(&self, file: &Path) -> bool {
        stamps::version(file).is_some_and(|version| self.request.own_files.contains(&version))
    }

    /// Files and folders that go as a whole, whatever git makes of them.
    fn add_paths(&mut self, paths: Vec<PathBuf>, filter: Filter) -> Outcome {
        let mut by_repository: BTreeMap<PathBuf, Vec<PathBuf>> = BTreeMap::new();
        for path in paths {
            let is_gits_own = path.iter().any(|name| name == ".git");
            if is_gits_own || path.is_symlink() || !path.exists() {
                continue;
            }
            match Repository::around(&path) {
                Some(repository) => by_repository
                    .entry(repository.top().to_owned())
                    .or_default()
                    .push(path),
                None if self.is_generated_without_git(&path) => {}
                None => self.add_all_in(&path, filter)?,
            }
        }
        for (top, paths) in by_repository {
            for some in paths.chunks(PATHS_PER_RUN) {
                self.add_paths_in(&top, some, filter)?;
            }
        }
        Ok(())
    }

    fn is_generated_without_git(&self, path: &Path) -> bool {
        match paths::below(self.request.project, path) {
            Some(inside) => is_generated(&paths::slashed(&inside), true),
            None => is_generated(&path.to_string_lossy(), false),
        }
    }

    fn add_paths_in(&mut self, top: &Path, paths: &[PathBuf], filter: Filter) -> Outcome {
        let literal: Vec<_> = paths
            .iter()
            .filter_map(|path| paths::below(top, path))
            .map(|path| format!(":(literal)./{}", paths::slashed(&path)))
            .collect();
        for entry in self.git(top).status(&literal, true)? {
            // The index keeps a file that is staged as it is.
            if entry.unstaged == b' ' || is_tools_output(&entry) {
                continue;
            }
            let found = top.join(&entry.path);
            if paths.iter().any(|path| found.starts_with(path)) {
                self.add_entry(&found, filter)?;
                continue;
            }
            // Git names the whole of an ignored folder, of which only some files may go.
            for path in paths.iter().filter(|path| path.starts_with(&found)) {
                self.add_all_in(path, filter)?;
            }
        }
        Ok(())
    }

    /// Something that `git status` has listed, which may be a repository of its own.
    fn add_entry(&mut self, path: &Path, filter: Filter) -> Outcome {
        if path.join(".git").exists() {
            return self.add_paths_in(path, &[path.to_owned()], filter);
        }
        self.add_all_in(path, filter)
    }

    fn add_uncommitted(&mut self, folder: &Path, paths: &[String], which: Files) -> Outcome {
        let Some(repository) = repository_at(folder) else {
            return Ok(());
        };
        let top = repository.top();
        let with_ignored = which == Files::Ignored;
        // If git rejects a path, all of the checkout is saved.
        let status = self.git(folder).status(paths, with_ignored);
        for entry in status.or_else(|_| self.git(top).status(&[], with_ignored))? {
            let path = top.join(&entry.path);
            let is_repository = path.join(".git").exists();
            // An earlier part of the call may unstage a new file.
            let is_new = entry.staged == b'?' || entry.staged == b'A' || entry.unstaged == b'A';
            let is_reached = match which {
                Files::InSubmodules => entry.is_tracked() && is_repository,
                _ if is_repository => false,
                Files::Tracked => entry.is_tracked(),
                Files::Untracked => is_new,
                Files::All => true,
                Files::Ignored => entry.is_ignored(),
            };
            if !is_reached || is_tools_output(&entry) {
                continue;
            }
            if is_repository {
                self.add_uncommitted(&path, &[], Files::All)?;
                self.add_uncommitted(&path, &[], Files::InSubmodules)?;
                continue;
            }
            self.add_all_in(&path, Filter::ANY)?;
            if matches!(entry.staged, b'M' | b'A' | b'T')
                && matches!(entry.unstaged, b'M' | b'D' | b'T')
            {
                let blob = format!(":0:{}", entry.name());
                let content = self
                    .git(top)
                    .run_with_input(&["cat-file", "--filters", &blob], Vec::new())?;
                self.count(content.len() as u64)?;
                self.lost.staged.insert(path, content);
            }
        }
        Ok(())
    }

    fn add_in_the_way(
        &mut self,
        folder: &Path,
        revision: &str,
        paths: &[String],
        is_forced: bool,
    ) -> Outcome {
        let Some(repository) = repository_at(folder) else {
            return Ok(());
        };
        let git = self.git(folder);
        let Some(commit) = git.commit_of(if revision == "-" { "@{-1}" } else { revision })? else {
            if is_forced {
                self.add_uncommitted(folder, paths, Files::Untracked)?;
            }
            return Ok(());
        };
        let mut arguments = vec![
            "diff-index",
            "--cached",
            "--name-only",
            "--no-renames",
            "--diff-filter=D",
            "-z",
            &commit,
            "--",
        ];
        arguments.extend(paths.iter().map(String::as_str));
        for name in git.run(&arguments)?.split_terminator('\0') {
            let path = repository.top().join(name);
            if path.is_file() && (is_forced || self.git(repository.top()).ignores(name)?) {
                self.add_all_in(&path, Filter::ANY)?;
            }
        }
        Ok(())
    }

    fn add_worktree(&mut self, folder: &Path, path: &Path, with_branch: bool) -> Outcome {
        let Some(worktree) =
            repository_at(folder).and_then(|around| find_worktree(&around, folder, path))
        else {
            return Ok(());
        };
        let files_before = self.lost.files.len();
        for which in [Files::All, Files::Ignored, Files::InSubmodules] {
            self.add_uncommitted(worktree.top(), &[], which)?;
        }
        let has_files = self.lost.files.len() > files_before;
        let lost = commits::worktree(&self.git(worktree.top()), &worktree, with_branch, has_files)?;
        self.lost.commits.extend(lost);
        Ok(())
    }

    /// A file, or all that a folder holds but for build folders. Git has none of it.
    fn add_all_in(&mut self, start: &Path, filter: Filter) -> Outcome {
        let mut pending = vec![start.to_owned()];
        while let Some(path) = pending.pop() {
            if Instant::now() > self.deadline {
                return Err("finding the files took too long".into());
            }
            let Ok(found) = fs::symlink_metadata(&path) else {
                continue;
            };
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            if found.is_dir() && name != ".git" && !is_build_folder(&name) {
                let entries =
                    fs::read_dir(&path).map_err(|error| files::fault(&path)(error).cause)?;
                pending.extend(entries.flatten().map(|entry| entry.path()));
            } else if found.is_file()
                && found.len() > 0
                && !ours::is_working_file(&name)
                && wildcard(filter.pattern, &name)
                && !(filter.skips_own && self.is_own(&path))
                && self.lost.files.insert(path.clone())
            {
                self.count(found.len())?;
            }
        }
        Ok(())
    }

    fn count(&mut self, bytes: u64) -> Outcome {
        self.bytes += bytes;
        if self.bytes > MAX_BYTES {
            return Err(format!("the files are over {} MiB", MAX_BYTES >> 20).into());
        }
        if self.lost.files.len() > MAX_FILES {
            return Err(format!("there are over {MAX_FILES} files").into());
        }
        Ok(())
    }
}

fn is_tools_output(entry: &FileStatus) -> bool {
    !entry.is_tracked() && is_generated(&entry.name(), entry.is_ignored())
}

/// A folder that is not there yet has no work in it.
fn repository_at(folder: &Path) -> Option<Repository> {
    if folder.is_dir() {
        Repository::around(folder)
    } else {
        None
    }
}

/// The linked worktree that `path` lies in, or else whose own path ends with it.
fn find_worktree(repository: &Repository, folder: &Path, path: &Path) -> Option<Repository> {
    let named = files::resolve(&folder.join(path));
    let tops = repository.worktrees();
    let innermost = tops
        .iter()
        .filter(|top| named.is_dir() && named.starts_with(top))
        .max();
    let top = innermost.or_else(|| tops.iter().find(|top| top.ends_with(path)))?;
    Repository::around(top).filter(Repository::is_linked_worktree)
}
