//! What the rules may ask of git. `disk` answers from a repository, and tests from memory.

use serde::{Deserialize, Serialize};

use crate::model::{Branch, CommitId, Diff, Result};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Commit {
    pub id: CommitId,
    pub parents: Vec<CommitId>,
}

impl Commit {
    /// What it changes on its main line.
    pub fn span(&self) -> Span {
        Span {
            from: self.parents.first().cloned(),
            to: Some(self.id.clone()),
        }
    }
}

/// Two commits. None is the empty tree that a repository begins with.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Span {
    pub from: Option<CommitId>,
    pub to: Option<CommitId>,
}

/// No question changes the repository. An error means that git could not tell, and never "no".
pub trait History {
    /// The commit of a ref, by its full name. For a remote's branch, it is the last that came from
    /// that remote, wherever the ref has been moved since.
    fn tip(&self, name: &str) -> Option<CommitId>;

    /// The full names of the refs under a prefix such as `refs/heads/`.
    fn refs_under(&self, prefix: &str) -> Vec<String>;

    fn default_branch(&self) -> Option<Branch>;

    /// The `HEAD` of the checkout that has this project folder.
    fn detached_head(&self, folder: &str) -> Option<CommitId>;

    /// One of git's settings.
    fn setting(&self, key: &str) -> Result<Option<String>>;

    /// A digest of the remote's address. None if there is no such remote.
    fn address_of(&self, remote: &str) -> Result<Option<String>>;

    /// What git noted when the ref last moved, such as `commit: Add a header`.
    fn last_move(&self, name: &str) -> Result<Option<String>>;

    /// None if the two are unrelated, or git no longer has one of them.
    fn merge_base(&self, one: &CommitId, other: &CommitId) -> Result<Option<CommitId>>;

    /// The commits that lead to `tips` and to none of `without`, newest first.
    fn commits(&self, tips: &[CommitId], without: &[CommitId]) -> Result<Vec<Commit>>;

    /// Just these commits.
    fn describe(&self, ids: &[CommitId]) -> Result<Vec<Commit>>;

    /// The commits of `head` that make the same change as another that only `tip` has.
    fn copied(&self, head: &CommitId, tip: &CommitId) -> Result<Vec<CommitId>>;

    /// The newest few commits that touch the file, on the main line from `since` to `tip`.
    fn touching(&self, path: &str, since: Option<&CommitId>, tip: &CommitId)
    -> Result<Vec<Commit>>;

    fn diff(&self, span: &Span) -> Result<Diff>;

    /// A commit with what git makes of applying the change to `onto`. None if the two conflict.
    fn apply(&self, change: &Span, onto: Option<&CommitId>) -> Result<Option<CommitId>>;

    /// Whether git still has the commit.
    fn has(&self, commit: &CommitId) -> Result<bool>;

    /// Whether merging `head` into `base` is known to change nothing.
    fn adds_nothing(&self, base: &CommitId, head: &CommitId) -> Result<bool>;

    fn contains(&self, tip: &CommitId, commit: &CommitId) -> Result<bool> {
        Ok(self.merge_base(tip, commit)?.as_ref() == Some(commit))
    }
}
