//! Saving work that a call would throw away, as a commit under `refs/ccc/`.
//!
//! The index, the stash, the branches and the files are never touched, and no git hook runs.

mod commits;
mod files;
mod refs;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::time::{Duration, Instant};

use super::{Git, GitResult, Repository};
use crate::disk::files::resolve;
use crate::model::text::shell_word;
use crate::model::{Branch, CommitId, Discard, Files, Message, Time};

/// For one backup, however often it runs git.
const TIME_LIMIT: Duration = Duration::from_secs(10);
/// These keep the user's hooks from running, and our index in one file.
const SETTINGS: [&str; 4] = [
    "core.hooksPath=/dev/null",
    "core.splitIndex=false",
    "core.safecrlf=false",
    "core.sparseCheckout=false",
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Saved {
    /// The full name of the ref, under `refs/ccc/`.
    pub name: String,
    /// A shell command that brings the work back, from any folder.
    pub restore: String,
}

/// None if nothing would be lost. The error says why the work could not be saved.
type Outcome = Result<Option<Saved>, Message>;

/// Saves what would be lost. The same work gets the same ref again.
pub fn save(discard: &Discard, now: Time) -> Outcome {
    save_by(discard, now, Instant::now() + TIME_LIMIT)
}

fn save_by(discard: &Discard, now: Time, deadline: Instant) -> Outcome {
    let (Discard::Uncommitted { folder, .. }
    | Discard::Stash { folder, .. }
    | Discard::Branch { folder, .. }
    | Discard::Worktree { folder, .. }) = discard
    else {
        return Err("the command computes where the work is".into());
    };
    // A folder that is not there yet has no work in it.
    if !folder.is_dir() {
        return Ok(None);
    }
    let Some(repository) = Repository::around(folder) else {
        return Ok(None);
    };
    let git = Git::at(repository.top())
        .with_deadline(deadline)
        .with_settings(&SETTINGS)
        .with_variable("GIT_AUTHOR_NAME", "ccc-hook")
        .with_variable("GIT_AUTHOR_EMAIL", "ccc-hook@localhost")
        .with_variable("GIT_COMMITTER_NAME", "ccc-hook")
        .with_variable("GIT_COMMITTER_EMAIL", "ccc-hook@localhost");
    match discard {
        Discard::Uncommitted { paths, files, .. } => uncommitted(&git, folder, paths, *files, now),
        Discard::Stash { entry, .. } => commits::stash(&git, entry.as_deref(), now),
        Discard::Branch { name, .. } => commits::branches(&git, &repository, name.as_deref(), now),
        Discard::Worktree {
            path, with_branch, ..
        } => match find_worktree(&repository, folder, path) {
            Some(worktree) => {
                whole_worktree(&git.in_folder(worktree.top()), &worktree, *with_branch, now)
            }
            None => Ok(None),
        },
        Discard::Unknown => Ok(None),
    }
}

fn uncommitted(git: &Git, folder: &Path, paths: &[String], which: Files, now: Time) -> Outcome {
    let Some(snapshot) = files::snapshot(git, folder, paths, which)? else {
        return Ok(None);
    };
    let name = refs::put(git, &snapshot.commit, &snapshot.content, now)?;
    Ok(Some(Saved {
        restore: snapshot.restore(git, &name),
        name,
    }))
}

/// The linked worktree that `path` lies in, or else whose own path ends with it.
fn find_worktree(repository: &Repository, folder: &Path, path: &Path) -> Option<Repository> {
    let named = resolve(&folder.join(path));
    let tops = repository.worktrees();
    let innermost = tops
        .iter()
        .filter(|top| named.is_dir() && named.starts_with(top))
        .max();
    let top = innermost.or_else(|| tops.iter().find(|top| top.ends_with(path)))?;
    Repository::around(top).filter(Repository::is_linked_worktree)
}

/// Saves a worktree's files, and its commits if no branch will have them.
fn whole_worktree(git: &Git, worktree: &Repository, with_branch: bool, now: Time) -> Outcome {
    let head = git.commit_of("HEAD")?;
    let branch = git
        .ask(&["symbolic-ref", "--quiet", "--short", "HEAD"])?
        .map(Branch::new);
    let snapshot = files::snapshot(git, worktree.top(), &[], Files::All)?;
    let name = match (&snapshot, &head) {
        (Some(snapshot), _) => refs::put(git, &snapshot.commit, &snapshot.content, now)?,
        (None, Some(head)) if with_branch || branch.is_none() => {
            if commits::is_kept_elsewhere(git, worktree, head, branch.as_ref())? {
                return Ok(None);
            }
            refs::put(git, head, head, now)?
        }
        (None, _) => return Ok(None),
    };

    // A branch that stays may have moved by then, or be checked out elsewhere.
    let checkout = match branch {
        Some(branch) if with_branch => format!("-b {}", shell_word(&branch)),
        _ => "--detach".to_owned(),
    };
    let main = git_command_for(worktree.main_checkout().unwrap_or(worktree.common()));
    let top = shell_word(&worktree.top().to_string_lossy());
    let start = head.as_ref().map_or(name.as_str(), CommitId::short);
    let mut restore = format!("{main} worktree add {checkout} {top} {start}");
    if let Some(snapshot) = snapshot {
        restore = format!("{restore} && {}", snapshot.restore(git, &name));
    }
    Ok(Some(Saved { name, restore }))
}

/// `git -C FOLDER`, quoted for a shell.
fn git_command_for(folder: &Path) -> String {
    format!("git -C {}", shell_word(&folder.to_string_lossy()))
}

fn commit_tree(git: &Git, tree: &str, parents: &[CommitId], message: &str) -> GitResult<CommitId> {
    let mut arguments = vec!["commit-tree", "--no-gpg-sign", "-m", message, tree];
    arguments.extend(parents.iter().flat_map(|parent| ["-p", parent]));
    git.line(&arguments).map(CommitId::new)
}
