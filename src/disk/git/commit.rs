//! Committing one task's files, or setting them aside, and leaving every other file as it is.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use crate::disk::process::{self, Will};

/// The repository's hooks may run a whole test suite.
const PATIENCE: Duration = Duration::from_secs(3600);
/// A signal that reaches git just as it takes a lock leaves that lock behind. So if we are killed, git has this long
/// to finish, or to get as far as a slow hook, where a signal is safe.
const GRACE: Duration = Duration::from_secs(2);

/// A checkout's index, as a runner uses it.
pub struct Index<'a> {
    pub top: &'a Path,
    /// Kept open while git runs, so that the next runner waits for it.
    pub run_lock: Option<File>,
}

impl Index<'_> {
    /// Returns the new commit's short ID, or none if the files are committed already. The error is what git said.
    pub fn commit(&self, files: &[String], message: &str) -> Result<Option<String>, String> {
        // A hook that mends the files fails, and passes the second time.
        self.commit_once(files, message)
            .or_else(|_| self.commit_once(files, message))
    }

    fn commit_once(&self, files: &[String], message: &str) -> Result<Option<String>, String> {
        let files = self.unstaged(files)?;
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
        Ok(super::ask(self.top, &["rev-parse", "--short", "HEAD"]))
    }

    /// Stashes the files. Returns whether there were any.
    pub fn set_aside(&self, files: &[String], message: &str) -> Result<bool, String> {
        let files = self.unstaged(files)?;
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

    /// Takes the files out of the index, after which git knows each by its path. Returns those that differ from `HEAD`.
    fn unstaged(&self, files: &[String]) -> Result<Vec<String>, String> {
        let differing = || {
            let dirty = super::dirty_files(self.top).ok_or("`git status` fails")?;
            Ok::<_, String>(
                files
                    .iter()
                    .filter(|path| dirty.contains_key(*path))
                    .cloned()
                    .collect::<Vec<_>>(),
            )
        };
        let before = differing()?;
        if before.is_empty() {
            return Ok(before);
        }
        self.run_on(&["reset", "--quiet"], &before)?;
        differing()
    }

    fn run_on(&self, arguments: &[&str], files: &[String]) -> Result<(), String> {
        let attempt = || {
            let mut list = tempfile::NamedTempFile::new()?;
            list.write_all(
                files
                    .iter()
                    .map(|path| format!(":(literal){path}\0"))
                    .collect::<String>()
                    .as_bytes(),
            )?;
            let mut git = super::command(self.top);
            git.args(arguments)
                .arg("--pathspec-file-nul")
                .arg("--pathspec-from-file")
                .arg(list.path());
            let keepsake = self.run_lock.as_ref().map(File::try_clone).transpose()?;
            process::run(
                git,
                Instant::now() + PATIENCE,
                Will {
                    keepsake,
                    grace: GRACE,
                },
            )
        };
        let ending = attempt().map_err(|error: io::Error| error.to_string())?;
        if ending.is_success() {
            Ok(())
        } else {
            Err(ending.output.text())
        }
    }
}
