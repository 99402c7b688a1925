//! From the revisions and names in a command to commits and refs.

use super::repo::{Head, SimulatedRepo};
use crate::model::CommitId;
use crate::model::ref_update::Incoming;

/// The remote that stands for the repository itself.
pub const ITSELF: &str = ".";

/// A branch of a remote.
#[derive(PartialEq, Eq)]
pub struct Upstream {
    pub remote: String,
    pub branch: String,
}

impl Upstream {
    pub fn new(remote: &str, branch: &str) -> Self {
        Self {
            remote: remote.to_owned(),
            branch: short(branch).to_owned(),
        }
    }

    /// The local revision that tracks it. From the repository itself, any revision can be fetched,
    /// and not only a branch.
    pub fn revision(&self) -> String {
        match self.remote.as_str() {
            ITSELF => self.branch.clone(),
            remote => format!("refs/remotes/{remote}/{}", self.branch),
        }
    }
}

/// The name that a revision begins with, and its suffix: `main` and `~2` for `main~2`.
pub fn split(revision: &str) -> (&str, &str) {
    let starts = [revision.find(['~', '^']), revision.find("@{")];
    let suffix_start = starts.into_iter().flatten().min();
    revision.split_at(suffix_start.unwrap_or(revision.len()))
}

/// A branch's name without `refs/heads/`.
pub fn short(name: &str) -> &str {
    name.strip_prefix("refs/heads/")
        .or(name.strip_prefix("heads/"))
        .unwrap_or(name)
}

/// The branch that the destination of a refspec names; none for a tag or any other kind of ref.
pub fn branch_of(destination: &str) -> Option<&str> {
    if let Some(branch) = destination.strip_prefix("refs/heads/") {
        return Some(branch);
    }
    let other_kinds = ["refs/", "tags/", "remotes/"];
    if destination.is_empty() || other_kinds.iter().any(|kind| destination.starts_with(kind)) {
        return None;
    }
    Some(short(destination))
}

impl SimulatedRepo {
    /// Translates a revision from this point of the call into one that names the same commit now.
    /// None if the call moves it. It starts no process.
    pub fn as_of_now(&self, revision: &str) -> Option<String> {
        if self.any_branch_may_have_moved {
            return None;
        }
        if matches!(revision, "-" | "@{-1}") {
            return match self.previous() {
                Some(previous) => self.head_as_of_now(previous),
                None => Some("@{-1}".to_owned()),
            };
        }
        let (name, suffix) = split(revision);
        let nothing_moved = self.tips.is_empty();
        let start = match name {
            // The reflog and the upstream of `HEAD` stay as they are only while nothing happens.
            "" | "HEAD" | "@" if suffix.starts_with("@{") => {
                if self.previous().is_some() || !nothing_moved {
                    return None;
                }
                name.to_owned()
            }
            "HEAD" | "@" => self.head_as_of_now(self.head())?,
            "FETCH_HEAD" if self.has_fetched => return None,
            "ORIG_HEAD" | "MERGE_HEAD" if !nothing_moved => return None,
            _ => match self.tips.get(short(name)) {
                Some(tip) => tip.clone()?,
                None => name.to_owned(),
            },
        };
        Some(start + suffix)
    }

    fn head_as_of_now(&self, head: &Head) -> Option<String> {
        match head {
            Head::Branch(branch) => self.as_of_now(&format!("refs/heads/{branch}")),
            Head::Detached(revision) => revision.clone(),
            Head::Unknown => None,
        }
    }

    /// The commit that a revision would name.
    pub fn commit(&self, revision: &str) -> Option<CommitId> {
        let revision = self.as_of_now(revision)?;
        if self.has_pushed && self.starts_at_remote_ref(&revision) {
            return None;
        }
        self.stored_commit(&revision)
    }

    fn starts_at_remote_ref(&self, revision: &str) -> bool {
        let (name, _) = split(revision);
        self.full_name(name)
            .is_some_and(|name| name.starts_with("refs/remotes/"))
    }

    /// The commit that a revision names now.
    pub fn stored_commit(&self, revision: &str) -> Option<CommitId> {
        let commit = format!("{revision}^{{commit}}");
        let id = self.ask_git(&[
            "rev-parse",
            "--verify",
            "--quiet",
            "--end-of-options",
            &commit,
        ])?;
        // For `^main`, git prints the ID with its `^`.
        if !id.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return None;
        }
        Some(CommitId::new(id))
    }

    /// The history of one revision, which is none if it is computed.
    pub fn history(&self, revision: Option<&str>) -> Incoming {
        self.histories([revision])
    }

    /// The history of all the revisions. If any is computed or does not resolve, nothing is known.
    pub fn histories<'a>(&self, revisions: impl IntoIterator<Item = Option<&'a str>>) -> Incoming {
        let commits: Option<Vec<_>> = revisions
            .into_iter()
            .map(|revision| self.commit(revision?))
            .collect();
        commits.map_or(Incoming::Unknown, Incoming::Commits)
    }

    /// The ref that a name stands for now, as in `refs/remotes/origin/main`.
    pub fn full_name(&self, name: &str) -> Option<String> {
        let found = self.ask_git(&[
            "rev-parse",
            "--verify",
            "--quiet",
            "--symbolic-full-name",
            "--end-of-options",
            name,
        ]);
        found.filter(|name| name.starts_with("refs/"))
    }

    /// The full names of the refs that now match a pattern of `git for-each-ref`.
    pub fn refs(&self, pattern: &str) -> Vec<String> {
        let names = self.list(&["for-each-ref", "--format=%(refname)", pattern]);
        names.lines().map(str::to_owned).collect()
    }

    pub fn upstream(&self, branch: &str) -> Option<Upstream> {
        let Some(name) = self.tracked.get(branch) else {
            let remote = self.settings().of_branch(branch, "remote")?;
            let merge = self.settings().of_branch(branch, "merge")?;
            return Some(Upstream::new(remote, merge));
        };
        if let Some(upstream) = self.remote_branch(name) {
            return Some(upstream);
        }
        self.has_branch(short(name))
            .then(|| Upstream::new(ITSELF, name))
    }

    /// The branch of a configured remote that a name such as `origin/main` stands for.
    pub fn remote_branch(&self, name: &str) -> Option<Upstream> {
        if self.has_branch(name) {
            return None;
        }
        let name = name
            .strip_prefix("refs/remotes/")
            .or(name.strip_prefix("remotes/"))
            .unwrap_or(name);
        self.settings().remotes().find_map(|(remote, _)| {
            let branch = name.strip_prefix(remote)?.strip_prefix('/')?;
            Some(Upstream::new(remote, branch))
        })
    }
}
