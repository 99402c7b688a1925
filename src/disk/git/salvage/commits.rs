//! Work that is in commits already, and needs only a ref: entries of the stash, and branches.

use super::runner::Git;
use super::{Saved, shelf};
use crate::disk::git::{Repository, local_ref};
use crate::model::text::{self, shell_word};

/// More would make a command too long to paste.
const MAX_TOGETHER: usize = 50;

/// A commit, and the git subcommand that gives it its place back.
struct Loss {
    commit: String,
    restore: String,
}

pub fn short(object: &str) -> &str {
    text::head(object, 12)
}

/// Saves one entry, given as `2` or `stash@{2}`, or else all.
pub fn stash(git: &Git, entry: Option<&str>) -> Result<Option<Saved>, String> {
    if git.commit_of("refs/stash")?.is_none() {
        return Ok(None);
    }
    let number = entry.map(|entry| {
        entry
            .trim_start_matches("refs/")
            .trim_start_matches("stash@{")
            .trim_end_matches('}')
    });
    let wanted = number.and_then(|number| number.parse::<usize>().ok());
    let log = git.line(&[
        "log",
        "--walk-reflogs",
        "--no-show-signature",
        "--format=%H %gs",
        "refs/stash",
        "--",
    ])?;
    let entries = log
        .lines()
        .enumerate()
        .filter(|(at, _)| wanted.is_none_or(|wanted| wanted == *at));
    let loss = |(commit, title): (&str, &str)| {
        let title = shell_word(&text::clip(&text::one_line(title), 60));
        Loss {
            commit: commit.to_owned(),
            restore: format!("stash store -m {title} {}", short(commit)),
        }
    };
    let mut losses: Vec<_> = entries
        .filter_map(|(_, line)| line.split_once(' '))
        .map(loss)
        .collect();
    // The oldest is stored first, so that they keep their order.
    losses.reverse();
    keep(git, &losses)
}

/// Saves the branch, or else every one but the default, if it has commits of its own.
pub fn branches(
    git: &Git,
    repository: &Repository,
    name: Option<&str>,
) -> Result<Option<Saved>, String> {
    let pattern = local_ref(name.unwrap_or_default());
    let listing = git.line(&[
        "for-each-ref",
        "--format=%(objectname) %(refname:lstrip=2)",
        &pattern,
    ])?;
    let default = repository.refs().default_branch();
    let mut losses = Vec::new();
    for (commit, branch) in listing.lines().filter_map(|line| line.split_once(' ')) {
        let may_go = name.map_or(default.as_deref() != Some(branch), |name| name == branch);
        if may_go && !is_kept(git, repository, commit, Some(branch))? {
            let restore = format!("branch {} {}", shell_word(branch), short(commit));
            losses.push(Loss {
                commit: commit.to_owned(),
                restore,
            });
        }
    }
    keep(git, &losses)
}

/// Whether a remote, a tag or the default branch holds the commit. Any other branch may go in the same call.
pub fn is_kept(
    git: &Git,
    repository: &Repository,
    commit: &str,
    going: Option<&str>,
) -> Result<bool, String> {
    let default = repository
        .refs()
        .default_branch()
        .filter(|default| Some(default.as_str()) != going);
    let default = default.map(|branch| local_ref(&branch));
    let mut arguments = vec![
        "rev-list",
        "--max-count=1",
        "--ignore-missing",
        commit,
        "--not",
        "--remotes",
        "--tags",
    ];
    arguments.extend(default.as_deref());
    arguments.push("--");
    Ok(git.line(&arguments)?.is_empty())
}

/// Several commits are held by one more, whose parents they are.
fn keep(git: &Git, losses: &[Loss]) -> Result<Option<Saved>, String> {
    let commits: Vec<_> = losses.iter().map(|loss| loss.commit.as_str()).collect();
    let holder = match commits.as_slice() {
        [] => return Ok(None),
        _ if commits.len() > MAX_TOGETHER => {
            return Err(format!("there are over {MAX_TOGETHER} of them"));
        }
        [only] => (*only).to_owned(),
        _ => git.commit(
            &git.line(&["mktree"])?,
            &commits,
            "Commits, saved before they were discarded",
        )?,
    };
    let name = shelf::put(git, &holder, &commits.join(" "))?;
    let steps: Vec<_> = losses
        .iter()
        .map(|loss| format!("{} {}", git.as_typed(), loss.restore))
        .collect();
    Ok(Some(Saved {
        name,
        restore: steps.join("; "),
    }))
}
