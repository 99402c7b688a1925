//! Work that is in commits already, and needs only a ref: entries of the stash, and branches.

use super::{Outcome, Saved, commit_tree, git_command_for, refs};
use crate::disk::git::{Git, GitResult, Repository};
use crate::model::text::{self, shell_word};
use crate::model::{Branch, CommitId, Time};

/// More would make a command too long to paste.
const MAX_TOGETHER: usize = 50;

/// A commit, and the git subcommand that restores it.
struct LostCommit {
    commit: CommitId,
    restore: String,
}

/// Saves one entry, given as `2` or `stash@{2}`, or else all.
pub fn stash(git: &Git, entry: Option<&str>, now: Time) -> Outcome {
    if git.commit_of("refs/stash")?.is_none() {
        return Ok(None);
    }
    let wanted = entry.and_then(stash_index);
    let log = git.line(&[
        "log",
        "--walk-reflogs",
        "--no-show-signature",
        "--format=%H %gs",
        "refs/stash",
        "--",
    ])?;
    let mut lost = Vec::new();
    for (index, line) in log.lines().enumerate() {
        if wanted.is_none_or(|wanted| wanted == index)
            && let Some((commit, title)) = line.split_once(' ')
        {
            let commit = CommitId::new(commit);
            let title = shell_word(&text::clip(&text::one_line(title), 60));
            let restore = format!("stash store -m {title} {}", commit.short());
            lost.push(LostCommit { commit, restore });
        }
    }
    // The oldest is stored first, so that they keep their order.
    lost.reverse();
    save_commits(git, &lost, now)
}

fn stash_index(entry: &str) -> Option<usize> {
    let name = entry.trim_start_matches("refs/");
    name.trim_start_matches("stash@{")
        .trim_end_matches('}')
        .parse()
        .ok()
}

/// Saves the branch, or else every one but the default, if it has commits of its own.
pub fn branches(git: &Git, repository: &Repository, name: Option<&str>, now: Time) -> Outcome {
    let pattern = format!("refs/heads/{}", name.unwrap_or_default());
    let listing = git.line(&[
        "for-each-ref",
        "--format=%(objectname) %(refname:lstrip=2)",
        &pattern,
    ])?;
    let default = repository.refs().default_branch();
    let mut lost = Vec::new();
    for (commit, branch) in listing.lines().filter_map(|line| line.split_once(' ')) {
        let may_be_deleted = match name {
            Some(name) => name == branch,
            None => default.as_deref() != Some(branch),
        };
        let commit = CommitId::new(commit);
        if may_be_deleted
            && !is_kept_elsewhere(git, repository, &commit, Some(&Branch::new(branch)))?
        {
            let restore = format!("branch {} {}", shell_word(branch), commit.short());
            lost.push(LostCommit { commit, restore });
        }
    }
    save_commits(git, &lost, now)
}

/// Whether a remote, a tag or the default branch has the commit, once the branch `deleted` is gone.
/// Other branches do not count, since the same call may delete them too.
pub fn is_kept_elsewhere(
    git: &Git,
    repository: &Repository,
    commit: &CommitId,
    deleted: Option<&Branch>,
) -> GitResult<bool> {
    let default = repository
        .refs()
        .default_branch()
        .filter(|default| Some(default) != deleted);
    let default = default.map(|branch| branch.local_ref());
    let mut arguments = vec!["rev-list", "--max-count=1", "--ignore-missing", commit];
    arguments.extend(["--not", "--remotes", "--tags"]);
    arguments.extend(default.as_deref());
    arguments.push("--");
    Ok(git.line(&arguments)?.is_empty())
}

/// Several commits are saved as the parents of one new commit.
fn save_commits(git: &Git, lost: &[LostCommit], now: Time) -> Outcome {
    if lost.len() > MAX_TOGETHER {
        return Err(format!("there are over {MAX_TOGETHER} of them").into());
    }
    let commits: Vec<_> = lost.iter().map(|lost| lost.commit.clone()).collect();
    let backup = match commits.as_slice() {
        [] => return Ok(None),
        [only] => only.clone(),
        _ => {
            let empty_tree = git.line(&["mktree"])?;
            commit_tree(
                git,
                &empty_tree,
                &commits,
                "Commits, saved before they were discarded",
            )?
        }
    };
    let name = refs::put(git, &backup, &commits.join(" "), now)?;
    let git = git_command_for(git.folder());
    let steps: Vec<_> = lost
        .iter()
        .map(|lost| format!("{git} {}", lost.restore))
        .collect();
    Ok(Some(Saved {
        name,
        restore: steps.join("; "),
    }))
}
