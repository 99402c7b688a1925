//! One checkout of a repository, and its refs, as git's own files have them.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::disk::files::{self, read_small};
use crate::workflow::DETACHED;

/// What the default branch is taken to be where `origin/HEAD` does not say.
const USUAL_DEFAULTS: [&str; 3] = ["main", "master", "trunk"];

pub struct Repository {
    top: PathBuf,
    /// Holds this checkout's `HEAD`.
    own: PathBuf,
    /// Holds the refs, which worktrees share.
    common: PathBuf,
}

pub fn local_ref(branch: &str) -> String {
    format!("refs/heads/{branch}")
}

pub fn remote_ref(remote: &str, branch: &str) -> String {
    format!("refs/remotes/{remote}/{branch}")
}

impl Repository {
    /// The checkout that `folder` lies in.
    pub fn around(folder: &Path) -> Option<Self> {
        let (top, found) = folder
            .ancestors()
            .find_map(|up| Some((up, up.join(".git").metadata().ok()?)))?;
        let dot_git = top.join(".git");
        if found.is_dir() {
            return Some(Self {
                top: top.to_owned(),
                own: dot_git.clone(),
                common: dot_git,
            });
        }
        let own = files::resolve(&top.join(read_small(&dot_git)?.strip_prefix("gitdir:")?.trim()));
        let common = read_small(&own.join("commondir"))
            .map_or_else(|| own.clone(), |path| own.join(path.trim()));
        Some(Self {
            top: top.to_owned(),
            own,
            common: files::resolve(&common),
        })
    }

    pub fn top(&self) -> &Path {
        &self.top
    }

    pub fn common(&self) -> &Path {
        &self.common
    }

    pub fn is_linked_worktree(&self) -> bool {
        self.own != self.common
    }

    /// None if the repository is bare, or is kept apart from its files.
    pub fn main_checkout(&self) -> Option<&Path> {
        if self.is_linked_worktree() {
            self.common
                .parent()
                .filter(|_| self.common.ends_with(".git"))
        } else {
            Some(&self.top)
        }
    }

    /// The tops of the linked worktrees, which need not exist any more.
    pub fn worktrees(&self) -> Vec<PathBuf> {
        let folder = self.common.join("worktrees");
        let top = |name: String| {
            let entry = folder.join(name);
            Some(files::resolve(
                entry
                    .join(read_small(&entry.join("gitdir"))?.trim())
                    .parent()?,
            ))
        };
        files::list(&folder).into_iter().filter_map(top).collect()
    }

    /// Refs in the reftable format are binary, and only git reads them.
    fn ask_git(&self, arguments: &[&str]) -> Option<String> {
        self.common
            .join("reftable")
            .is_dir()
            .then(|| super::ask(&self.top, arguments))?
    }

    /// The branch that is checked out, or [`DETACHED`].
    pub fn branch(&self) -> Option<String> {
        match read_small(&self.own.join("HEAD"))?
            .trim()
            .strip_prefix("ref: refs/heads/")
        {
            Some(".invalid") => self
                .ask_git(&["branch", "--show-current"])
                .or(Some(DETACHED.to_owned())),
            name => Some(name.unwrap_or(DETACHED).to_owned()),
        }
    }

    /// The branch that a rebase or a bisection has left for the time being.
    pub fn interrupted_branch(&self) -> Option<String> {
        let marks = [
            "rebase-merge/head-name",
            "rebase-apply/head-name",
            "BISECT_START",
        ];
        let name = marks
            .into_iter()
            .find_map(|mark| read_small(&self.own.join(mark)))?;
        let name = name.trim().trim_start_matches("refs/heads/");
        (!is_commit(name) && name != "detached HEAD").then(|| name.to_owned())
    }

    pub fn tip(&self, branch: &str) -> Option<String> {
        if branch != DETACHED {
            return self.refs().tip(&local_ref(branch));
        }
        let head = read_small(&self.own.join("HEAD")).map(|text| text.trim().to_owned());
        head.filter(|head| is_commit(head))
            .or_else(|| self.ask_git(&["rev-parse", "--verify", "--quiet", "HEAD"]))
    }

    /// A view that reads each ref at most once, so it is not to be kept while they may change.
    pub fn refs(&self) -> Refs<'_> {
        Refs {
            repository: self,
            packed: OnceCell::new(),
            tips: RefCell::default(),
        }
    }

    /// The names that the branch had before it was renamed.
    pub fn former_names(&self, branch: &str) -> Vec<String> {
        let log = read_small(&self.common.join("logs").join(local_ref(branch)));
        let log = log.or_else(|| {
            self.ask_git(&[
                "log",
                "--walk-reflogs",
                "--format=%gs",
                &local_ref(branch),
                "--",
            ])
        });
        let log = log.unwrap_or_default();
        log.split("renamed refs/heads/")
            .skip(1)
            .filter_map(|rest| rest.split(' ').next())
            .map(str::to_owned)
            .collect()
    }
}

pub struct Refs<'a> {
    repository: &'a Repository,
    packed: OnceCell<String>,
    tips: RefCell<BTreeMap<String, Option<String>>>,
}

impl Refs<'_> {
    /// The commit of a ref, by its full name.
    pub fn tip(&self, name: &str) -> Option<String> {
        self.tips
            .borrow_mut()
            .entry(name.to_owned())
            .or_insert_with(|| self.read_tip(name))
            .clone()
    }

    fn read_tip(&self, name: &str) -> Option<String> {
        let loose =
            read_small(&self.repository.common.join(name)).map(|text| text.trim().to_owned());
        let stored = loose
            .or_else(|| self.packed_tip(name))
            .filter(|commit| is_commit(commit));
        stored.or_else(|| {
            self.repository
                .ask_git(&["rev-parse", "--verify", "--quiet", name])
        })
    }

    /// The full names of all the refs under a prefix such as `refs/heads/`.
    pub fn under(&self, prefix: &str) -> Vec<String> {
        let repository = self.repository;
        if let Some(listed) = repository.ask_git(&["for-each-ref", "--format=%(refname)", prefix]) {
            return listed.lines().map(str::to_owned).collect();
        }
        let packed = self
            .packed()
            .lines()
            .filter_map(|line| line.split(' ').nth(1));
        let mut names: Vec<_> = packed
            .filter(|name| name.starts_with(prefix))
            .map(str::to_owned)
            .collect();
        let mut folders = vec![prefix.to_owned()];
        while let Some(folder) = folders.pop() {
            for name in files::list(&repository.common.join(&folder))
                .into_iter()
                .map(|name| format!("{folder}{name}"))
            {
                if repository.common.join(&name).is_dir() {
                    folders.push(name + "/")
                } else {
                    names.push(name)
                }
            }
        }
        names
    }

    fn packed(&self) -> &str {
        let read = || {
            files::read_text(&self.repository.common.join("packed-refs"), u64::MAX)
                .ok()
                .flatten()
        };
        self.packed.get_or_init(|| read().unwrap_or_default())
    }

    fn packed_tip(&self, name: &str) -> Option<String> {
        let packed = Some(self.packed()).filter(|packed| !packed.is_empty())?;
        let end = memchr::memmem::find(packed.as_bytes(), format!(" {name}\n").as_bytes())?;
        packed.get(..end)?.rsplit('\n').next().map(str::to_owned)
    }

    /// `origin/HEAD` if it resolves, else the first of the usual names that exists.
    pub fn default_branch(&self) -> Option<String> {
        let (repository, name) = (self.repository, remote_ref("origin", "HEAD"));
        let target = read_small(&repository.common.join(&name))
            .or_else(|| repository.ask_git(&["symbolic-ref", "--quiet", &name]));
        let named = target
            .as_deref()
            .and_then(|target| target.trim().split_once("refs/remotes/origin/"));
        let is_on_origin = |branch: &&str| self.tip(&remote_ref("origin", branch)).is_some();
        let exists = |branch: &&str| self.tip(&local_ref(branch)).is_some() || is_on_origin(branch);
        named
            .map(|(_, branch)| branch)
            .filter(is_on_origin)
            .or_else(|| USUAL_DEFAULTS.into_iter().find(exists))
            .map(str::to_owned)
    }
}

fn is_commit(text: &str) -> bool {
    text.len() >= 40 && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}
