//! Work that is in commits already: entries of the stash, branches, and a worktree's `HEAD`.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::disk::git::{Git, GitResult, Repository};
use crate::model::{Branch, CommitId, text};

/// Commits of one repository, and how they get their names back.
pub struct LostCommits {
    /// Their objects, less those that a remote, a tag or the default branch keeps.
    pub pack: Vec<u8>,
    pub recipe: Recipe,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Recipe {
    /// A folder of the repository that outlasts any worktree.
    pub folder: PathBuf,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Step {
    /// What it brings back.
    pub name: String,
    pub commit: CommitId,
    /// Those of git, less the commit at their end.
    pub arguments: Vec<String>,
}

impl Step {
    fn new(name: String, commit: CommitId, arguments: &[&str]) -> Self {
        Self {
            name,
            commit,
            arguments: arguments.iter().map(|word| (*word).to_owned()).collect(),
        }
    }
}

/// One entry, given as `2` or `stash@{2}`, or else all.
pub fn stash(
    git: &Git,
    repository: &Repository,
    entry: Option<&str>,
) -> GitResult<Option<LostCommits>> {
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
    let mut steps = Vec::new();
    for (index, line) in log.lines().enumerate() {
        if wanted.is_none_or(|wanted| wanted == index)
            && let Some((commit, title)) = line.split_once(' ')
        {
            let name = format!("stash \"{}\"", text::clip(&text::one_line(title), 60));
            steps.push(Step::new(
                name,
                CommitId::new(commit),
                &["stash", "store", "-m", title],
            ));
        }
    }
    // The oldest is stored first, so that they keep their order.
    steps.reverse();
    packed(git, repository, steps, None)
}

fn stash_index(entry: &str) -> Option<usize> {
    let name = entry.trim_start_matches("refs/");
    name.trim_start_matches("stash@{")
        .trim_end_matches('}')
        .parse()
        .ok()
}

/// The branch, or else every one but the default, if it has commits of its own.
pub fn branches(
    git: &Git,
    repository: &Repository,
    name: Option<&str>,
) -> GitResult<Option<LostCommits>> {
    let pattern = format!("refs/heads/{}", name.unwrap_or_default());
    let listing = git.line(&[
        "for-each-ref",
        "--format=%(objectname) %(refname:lstrip=2)",
        &pattern,
    ])?;
    let default = repository.refs().default_branch();
    let deleted = name.map(Branch::new);
    let mut steps = Vec::new();
    for (commit, branch) in listing.lines().filter_map(|line| line.split_once(' ')) {
        let may_be_deleted = match name {
            Some(name) => name == branch,
            None => default.as_deref() != Some(branch),
        };
        let commit = CommitId::new(commit);
        if may_be_deleted && !is_kept_elsewhere(git, repository, &commit, deleted.as_ref())? {
            steps.push(Step::new(
                format!("branch {branch}"),
                commit,
                &["branch", branch],
            ));
        }
    }
    packed(git, repository, steps, deleted.as_ref())
}

/// The worktree itself, if it `has_files` that are saved or commits that no branch will have.
pub fn worktree(
    git: &Git,
    worktree: &Repository,
    with_branch: bool,
    has_files: bool,
) -> GitResult<Option<LostCommits>> {
    let Some(head) = git.commit_of("HEAD")? else {
        return Ok(None);
    };
    let branch = worktree.branch().filter(|branch| !branch.is_detached());
    let keeps_commits = branch.is_some() && !with_branch;
    let deleted = if with_branch { branch } else { None };
    if !has_files && (keeps_commits || is_kept_elsewhere(git, worktree, &head, deleted.as_ref())?) {
        return Ok(None);
    }
    let top = worktree.top().to_string_lossy();
    // A branch that stays may have moved by then, or be checked out elsewhere.
    let arguments = match &deleted {
        Some(branch) => vec!["worktree", "add", "-b", branch, &top],
        None => vec!["worktree", "add", "--detach", &top],
    };
    let step = Step::new(format!("worktree {top}"), head, &arguments);
    packed(git, worktree, vec![step], deleted.as_ref())
}

fn is_kept_elsewhere(
    git: &Git,
    repository: &Repository,
    commit: &CommitId,
    deleted: Option<&Branch>,
) -> GitResult<bool> {
    Ok(only_in(git, repository, &["--max-count=1", commit], deleted)?.is_empty())
}

/// What `git rev-list` gives for `wanted` that no remote, tag or default branch has, once the branch
/// `deleted` is gone. Other branches do not count, since the same call may delete them too.
fn only_in(
    git: &Git,
    repository: &Repository,
    wanted: &[&str],
    deleted: Option<&Branch>,
) -> GitResult<Vec<u8>> {
    let default = repository
        .refs()
        .default_branch()
        .filter(|default| Some(default) != deleted);
    let default = default.map(|branch| branch.local_ref());
    let mut arguments = vec!["rev-list", "--ignore-missing"];
    arguments.extend(wanted);
    arguments.extend(["--not", "--remotes", "--tags"]);
    arguments.extend(default.as_deref());
    arguments.push("--");
    git.run_with_input(&arguments, Vec::new())
}

fn packed(
    git: &Git,
    repository: &Repository,
    steps: Vec<Step>,
    deleted: Option<&Branch>,
) -> GitResult<Option<LostCommits>> {
    if steps.is_empty() {
        return Ok(None);
    }
    let mut wanted = vec!["--objects"];
    wanted.extend(steps.iter().map(|step| step.commit.as_str()));
    let objects = only_in(git, repository, &wanted, deleted)?;
    let pack = git.run_with_input(&["pack-objects", "--quiet", "--stdout"], objects)?;
    let folder = repository
        .main_checkout()
        .unwrap_or(repository.common())
        .to_owned();
    Ok(Some(LostCommits {
        pack,
        recipe: Recipe { folder, steps },
    }))
}
