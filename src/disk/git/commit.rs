//! Committing one task's files, or setting them aside, and leaving every other file as it is.

use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use crate::disk::process;

/// The repository's hooks may run a whole test suite.
const PATIENCE: Duration = Duration::from_secs(3600);

/// Returns the new commit's short ID, or none if the files are committed already. The error is what git said.
pub fn commit(top: &Path, files: &[String], message: &str) -> Result<Option<String>, String> {
    // A hook that mends the files fails, and passes the second time.
    commit_once(top, files, message).or_else(|_| commit_once(top, files, message))
}

fn commit_once(top: &Path, files: &[String], message: &str) -> Result<Option<String>, String> {
    let files = unstaged(top, files)?;
    if files.is_empty() {
        return Ok(None);
    }
    run_on(top, &["add", "--all"], &files)?;
    run_on(top, &["commit", "--quiet", "--only", "--cleanup=whitespace", "--message", message], &files)?;
    Ok(super::ask(top, &["rev-parse", "--short", "HEAD"]))
}

/// Stashes the files. Returns whether there were any.
pub fn set_aside(top: &Path, files: &[String], message: &str) -> Result<bool, String> {
    let files = unstaged(top, files)?;
    if !files.is_empty() {
        run_on(top, &["stash", "push", "--quiet", "--include-untracked", "--message", message], &files)?;
    }
    Ok(!files.is_empty())
}

/// Takes the files out of the index, after which git knows each by its path. Returns those that differ from `HEAD`.
fn unstaged(top: &Path, files: &[String]) -> Result<Vec<String>, String> {
    let differing = || {
        let dirty = super::dirty_files(top).ok_or("`git status` fails")?;
        Ok::<_, String>(files.iter().filter(|path| dirty.contains_key(*path)).cloned().collect::<Vec<_>>())
    };
    let before = differing()?;
    if before.is_empty() {
        return Ok(before);
    }
    run_on(top, &["reset", "--quiet"], &before)?;
    differing()
}

fn run_on(top: &Path, arguments: &[&str], files: &[String]) -> Result<(), String> {
    let attempt = || {
        let mut list = tempfile::NamedTempFile::new()?;
        list.write_all(files.iter().map(|path| format!(":(literal){path}\0")).collect::<String>().as_bytes())?;
        let mut git = super::command(top);
        git.args(arguments).arg("--pathspec-file-nul").arg("--pathspec-from-file").arg(list.path());
        process::run(git, Instant::now() + PATIENCE)
    };
    let ending = attempt().map_err(|error: io::Error| error.to_string())?;
    if ending.is_success() { Ok(()) } else { Err(ending.output.text()) }
}
