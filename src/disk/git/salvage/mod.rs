//! Saving work that a call would throw away, as a commit under `refs/ccc/`.
//!
//! The index, the stash, the branches and the files are never touched, and none of the user's git hooks runs.

mod commits;
mod files;
mod runner;
mod shelf;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::time::Duration;

use super::Repository;
use crate::disk::files::resolve;
use crate::model::text::shell_word;
use crate::model::{Discard, Files, Time};
use runner::Git;

/// For one save. Git is ended when it has passed.
const TIME_LIMIT: Duration = Duration::from_secs(10);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Saved {
    /// The full name of the ref, under `refs/ccc/`.
    pub name: String,
    /// A shell command that brings the work back, from any folder.
    pub restore: String,
}

/// Saves what would be lost. None if nothing would be; an error says why it could not be saved.
///
/// The same work gets the same ref again.
pub fn save(discard: &Discard, now: Time) -> Result<Option<Saved>, String> {
    save_within(discard, now, TIME_LIMIT)
}

fn save_within(discard: &Discard, now: Time, limit: Duration) -> Result<Option<Saved>, String> {
    let (Discard::Uncommitted { folder, .. }
    | Discard::Stash { folder, .. }
    | Discard::Branch { folder, .. }
    | Discard::Worktree { folder, .. }) = discard
    else {
        return Err("the command computes where the work is".to_owned());
    };
    // A folder that is not there yet holds no work.
    let Some(repository) = Repository::around(folder).filter(|_| folder.is_dir()) else {
        return Ok(None);
    };
    let git = Git::new(repository.top(), now, limit)?;
    match discard {
        Discard::Uncommitted { paths, files, .. } => uncommitted(&git, folder, paths, *files),
        Discard::Stash { entry, .. } => commits::stash(&git, entry.as_deref()),
        Discard::Branch { name, .. } => commits::branches(&git, &repository, name.as_deref()),
        Discard::Worktree {
            path, with_branch, ..
        } => match find_worktree(&repository, folder, path) {
            Some(worktree) => whole_worktree(&git.at(worktree.top()), &worktree, *with_branch),
            None => Ok(None),
        },
        Discard::Unknown => Ok(None),
    }
}

fn uncommitted(
    git: &Git,
    folder: &Path,
    paths: &[String],
    which: Files,
) -> Result<Option<Saved>, String> {
    let Some(snapshot) = files::snapshot(git, folder, paths, which)? else {
        return Ok(None);
    };
    let name = shelf::put(git, &snapshot.commit, &snapshot.content)?;
    Ok(Some(Saved {
        restore: snapshot.restore(git, &name),
        name,
    }))
}

fn find_worktree(repository: &Repository, folder: &Path, path: &Path) -> Option<Repository> {
    let named = resolve(&folder.join(path));
    let tops = repository.worktrees();
    let around = || {
        tops.iter()
            .filter(|top| named.is_dir() && named.starts_with(top))
            .max()
    };
    let top = around().or_else(|| tops.iter().find(|top| top.ends_with(path)))?;
    Repository::around(top).filter(Repository::is_linked_worktree)
}

/// Saves a worktree's files, and its commits if no branch will hold them.
fn whole_worktree(
    git: &Git,
    worktree: &Repository,
    with_branch: bool,
) -> Result<Option<Saved>, String> {
    let head = git.commit_of("HEAD")?;
    let branch = git.ask(&["symbolic-ref", "--quiet", "--short", "HEAD"])?;
    let snapshot = files::snapshot(git, worktree.top(), &[], Files::All)?;
    let name = match (&snapshot, &head) {
        (Some(snapshot), _) => shelf::put(git, &snapshot.commit, &snapshot.content)?,
        (None, Some(head)) if with_branch || branch.is_none() => {
            if commits::is_kept(git, worktree, head, branch.as_deref())? {
                return Ok(None);
            }
            shelf::put(git, head, head)?
        }
        (None, _) => return Ok(None),
    };

    let main = git.at(worktree.main_checkout().unwrap_or(worktree.common()));
    // A branch that stays may have moved or be checked out elsewhere by then, so only a detached head always works.
    let checkout = match branch.filter(|_| with_branch) {
        Some(branch) => format!("-b {}", shell_word(&branch)),
        None => "--detach".to_owned(),
    };
    let top = shell_word(&worktree.top().to_string_lossy());
    let start = head.as_deref().map_or(name.as_str(), commits::short);
    let mut restore = format!("{} worktree add {checkout} {top} {start}", main.as_typed());
    if let Some(snapshot) = snapshot {
        restore = format!("{restore} && {}", snapshot.restore(git, &name));
    }
    Ok(Some(Saved { name, restore }))
}
