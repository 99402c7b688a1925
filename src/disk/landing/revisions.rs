//! From the revisions and names in a command to commits and refs.

use super::scene::{Head, Scene};
use crate::model::ref_update::{Incoming, Word};

/// A branch of a remote. The remote `.` is the repository itself.
#[derive(PartialEq, Eq)]
pub struct Upstream {
    pub remote: String,
    pub branch: String,
}

impl Upstream {
    /// The ref that holds what is known of it here.
    pub fn local_ref(&self) -> String {
        match self.remote.as_str() {
            "." => format!("refs/heads/{}", self.branch),
            remote => format!("refs/remotes/{remote}/{}", self.branch),
        }
    }
}

/// The name that a revision begins with, and the way from there: `main` and `~2` for `main~2`.
pub fn split(revision: &str) -> (&str, &str) {
    let end = [revision.find(['~', '^']), revision.find("@{")]
        .into_iter()
        .flatten()
        .min();
    end.and_then(|end| revision.split_at_checked(end))
        .unwrap_or((revision, ""))
}

/// A branch's name without `refs/heads/`.
pub fn short(name: &str) -> &str {
    name.strip_prefix("refs/heads/")
        .or(name.strip_prefix("heads/"))
        .unwrap_or(name)
}

impl Scene {
    /// The revision that means now what this one would mean at this point of the call; none if the call moves it.
    /// It starts no process.
    pub fn pin(&self, revision: &str) -> Option<String> {
        if self.is_adrift {
            return None;
        }
        let (name, way) = split(revision);
        let start = match (name, self.previous()) {
            _ if matches!(revision, "-" | "@{-1}") => {
                return self
                    .previous()
                    .map_or(Some("@{-1}".to_owned()), |previous| self.pin_head(previous));
            }
            ("" | "HEAD" | "@", None) if way.starts_with("@{") && self.tips.is_empty() => {
                name.to_owned()
            }
            ("" | "HEAD" | "@", _) if way.starts_with("@{") => return None,
            ("HEAD" | "@", _) => self.pin_head(self.head())?,
            ("FETCH_HEAD", _) if self.has_fetched => return None,
            ("ORIG_HEAD" | "MERGE_HEAD", _) if !self.tips.is_empty() => return None,
            _ => match self.tips.get(short(name)) {
                Some(tip) => tip.clone()?,
                None => name.to_owned(),
            },
        };
        Some(start + way)
    }

    pub fn pin_word(&self, revision: &Word) -> Option<String> {
        self.pin(revision.known()?)
    }

    fn pin_head(&self, head: &Head) -> Option<String> {
        match head {
            Head::Branch(branch) => self.pin(&format!("refs/heads/{branch}")),
            Head::Detached(revision) => revision.clone(),
            Head::Unknown => None,
        }
    }

    /// The full ID of the commit that a revision would name.
    pub fn commit(&self, revision: &str) -> Option<String> {
        let pinned = self.pin(revision)?;
        let is_remote = || {
            self.full_name(split(&pinned).0)
                .is_some_and(|name| name.starts_with("refs/remotes/"))
        };
        if self.has_pushed && is_remote() {
            return None;
        }
        self.stored_commit(&pinned)
    }

    /// The full ID of the commit that a revision names now.
    pub fn stored_commit(&self, revision: &str) -> Option<String> {
        let id = self.git(&[
            "rev-parse",
            "--verify",
            "--quiet",
            "--end-of-options",
            &format!("{revision}^{{commit}}"),
        ]);
        id.filter(|id| id.bytes().all(|byte| byte.is_ascii_hexdigit()))
    }

    /// The history of all the revisions. If any is missing or does not resolve, nothing is known.
    pub fn history<'a>(&self, revisions: impl IntoIterator<Item = Option<&'a str>>) -> Incoming {
        let commits: Option<Vec<_>> = revisions
            .into_iter()
            .map(|revision| self.commit(revision?))
            .collect();
        commits.map_or(Incoming::Unknown, Incoming::Commits)
    }

    /// The ref that a name stands for now, as in `refs/remotes/origin/main`.
    pub fn full_name(&self, name: &str) -> Option<String> {
        let found = self.git(&[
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
        let names = self
            .git(&["for-each-ref", "--format=%(refname)", pattern])
            .unwrap_or_default();
        names.lines().map(str::to_owned).collect()
    }

    pub fn upstream(&self, branch: &str) -> Option<Upstream> {
        if let Some(name) = self.tracked.get(branch) {
            let local = || Upstream {
                remote: ".".to_owned(),
                branch: short(name).to_owned(),
            };
            return self
                .remote_branch(name)
                .or_else(|| self.has_branch(short(name)).then(local));
        }
        let setting = |key| self.settings().get(&format!("branch.{branch}.{key}"));
        Some(Upstream {
            remote: setting("remote")?.to_owned(),
            branch: short(setting("merge")?).to_owned(),
        })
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
            Some(Upstream {
                remote: remote.to_owned(),
                branch: branch.to_owned(),
            })
        })
    }
}
