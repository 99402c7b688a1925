//! Committing one task's files, or stashing them, and leaving every other file as it is.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Write;

use super::{Git, GitResult};
use crate::disk::git::FileStatus;

/// A checkout's index, as a runner uses it.
pub struct Index {
    /// At the top of the checkout.
    pub git: Git,
    /// Kept open while git runs, so that the next runner waits for it.
    pub run_lock: Option<File>,
}

impl Index {
    /// Returns the new commit's short ID, or none if the files are committed already.
    pub fn commit(&self, files: &[String], message: &str) -> GitResult<Option<String>> {
        // A git hook that reformats the files fails the first time, and passes the second.
        self.commit_once(files, message)
            .or_else(|_| self.commit_once(files, message))
    }

    fn commit_once(&self, files: &[String], message: &str) -> GitResult<Option<String>> {
        let files = self.unstage(files)?;
        if files.is_empty() {
            return Ok(None);
        }
        self.run_on(&["add", "--all"], &files)?;
        self.run_on(
            &[
                "commit",
                "--quiet",
                "--only",
                "--cleanup=whitespace",
                "--message",
                message,
            ],
            &files,
        )?;
        self.git.line(&["rev-parse", "--short", "HEAD"]).map(Some)
    }

    /// Returns whether there was anything to stash.
    pub fn stash(&self, files: &[String], message: &str) -> GitResult<bool> {
        let files = self.unstage(files)?;
        if !files.is_empty() {
            self.run_on(
                &[
                    "stash",
                    "push",
                    "--quiet",
                    "--include-untracked",
                    "--message",
                    message,
                ],
                &files,
            )?;
        }
        Ok(!files.is_empty())
    }

    /// Takes the files out of the index, after which git knows each by its path.
    /// Returns those that differ from `HEAD`.
    fn unstage(&self, files: &[String]) -> GitResult<Vec<String>> {
        let staged_or_not = self.dirty_among(files)?;
        if staged_or_not.is_empty() {
            return Ok(Vec::new());
        }
        self.run_on(&["reset", "--quiet"], &staged_or_not)?;
        self.dirty_among(files)
    }

    fn dirty_among(&self, files: &[String]) -> GitResult<Vec<String>> {
        let mut dirty = self.git.dirty_files()?;
        // A repository inside this one would be committed as a mere link.
        dirty.retain(|file| file.is_tracked() || !self.git.folder().join(&file.path).is_dir());
        let dirty: BTreeSet<_> = dirty.iter().map(FileStatus::name).collect();
        Ok(files
            .iter()
            .filter(|path| dirty.contains(*path))
            .cloned()
            .collect())
    }

    fn run_on(&self, arguments: &[&str], files: &[String]) -> GitResult<()> {
        let pathspecs: String = files
            .iter()
            .map(|path| format!(":(literal){path}\0"))
            .collect();
        let mut list = tempfile::NamedTempFile::new()?;
        list.write_all(pathspecs.as_bytes())?;
        let path = list.path().to_string_lossy();
        let arguments = [
            arguments,
            &["--pathspec-file-nul", "--pathspec-from-file", &path],
        ]
        .concat();
        let lock = self.run_lock.as_ref().map(File::try_clone).transpose()?;
        self.git.run_with_hooks(&arguments, lock)
    }
}
