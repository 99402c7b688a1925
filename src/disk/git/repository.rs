//! One checkout of a repository, and its refs, as git's own files have them.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::Git;
use crate::disk::files::{self, read_small};
use crate::model::{Branch, CommitId};

/// What the default branch is taken to be where `origin/HEAD` does not say.
const USUAL_DEFAULTS: [&str; 3] = ["main", "master", "trunk"];

#[derive(Clone)]
pub struct Repository {
    top: PathBuf,
    /// The folder that has this checkout's `HEAD`.
    own: PathBuf,
    /// The folder that has the refs, which worktrees share.
    common: PathBuf,
}

impl Repository {
    /// The checkout that `folder` lies in.
    pub fn around(folder: &Path) -> Option<Self> {
        let top = folder
            .ancestors()
            .find(|up| up.join(".git").exists())?
            .to_owned();
        let dot_git = top.join(".git");
        if dot_git.is_dir() {
            return Some(Self {
                top,
                own: dot_git.clone(),
                common: dot_git,
            });
        }
        let link = read_small(&dot_git)?;
        let own = files::resolve(&top.join(link.strip_prefix("gitdir:")?.trim()));
        let common = match read_small(&own.join("commondir")) {
            Some(path) => files::resolve(&own.join(path.trim())),
            None => own.clone(),
        };
        Some(Self { top, own, common })
    }

    pub fn top(&self) -> &Path {
        &self.top
    }

    pub fn common(&self) -> &Path {
        &self.common
    }

    pub fn index_file(&self) -> PathBuf {
        self.own.join("index")
    }

    /// The command that has begun here and is not finished, such as `rebase`.
    pub fn unfinished_command(&self) -> Option<&'static str> {
        let marks = [
            ("rebase-merge", "rebase"),
            ("rebase-apply", "rebase"),
            ("CHERRY_PICK_HEAD", "cherry-pick"),
            ("REVERT_HEAD", "revert"),
            ("MERGE_HEAD", "merge"),
        ];
        let folder = self.index_file().with_file_name("");
        marks
            .into_iter()
            .find(|(mark, _)| folder.join(mark).exists())
            .map(|(_, command)| command)
    }

    pub fn is_linked_worktree(&self) -> bool {
        self.own != self.common
    }

    /// None if the repository is bare, or is kept apart from its files.
    pub fn main_checkout(&self) -> Option<&Path> {
        if !self.is_linked_worktree() {
            Some(&self.top)
        } else if self.common.ends_with(".git") {
            self.common.parent()
        } else {
            None
        }
    }

    /// The tops of the linked worktrees, which need not exist any more.
    pub fn worktrees(&self) -> Vec<PathBuf> {
        let folder = self.common.join("worktrees");
        let tops = files::list(&folder).into_iter().filter_map(|name| {
            let entry = folder.join(name);
            let dot_git = entry.join(read_small(&entry.join("gitdir"))?.trim());
            Some(files::resolve(dot_git.parent()?))
        });
        tops.collect()
    }

    /// Asks git, since refs in the reftable format are binary. None for any other format, and if
    /// git fails or prints nothing.
    pub(super) fn ask_of_reftable(&self, arguments: &[&str]) -> Option<String> {
        if !self.common.join("reftable").is_dir() {
            return None;
        }
        let answer = Git::at(&self.top).line(arguments).ok()?;
        if answer.is_empty() {
            return None;
        }
        Some(answer)
    }

    /// The branch that is checked out, which may be [`Branch::detached`].
    pub fn branch(&self) -> Option<Branch> {
        let head = read_small(&self.own.join("HEAD"))?;
        let name = match head.trim().strip_prefix("ref: refs/heads/") {
            // With reftable, `HEAD` is a stub that names this branch.
            Some(".invalid") => self.ask_of_reftable(&["branch", "--show-current"]),
            name => name.map(str::to_owned),
        };
        Some(name.map_or_else(Branch::detached, Branch::new))
    }

    /// The branch on which a running rebase or bisection began.
    pub fn interrupted_branch(&self) -> Option<Branch> {
        let name = [
            "rebase-merge/head-name",
            "rebase-apply/head-name",
            "BISECT_START",
        ]
        .into_iter()
        .find_map(|file| read_small(&self.own.join(file)))?;
        let name = name.trim().trim_start_matches("refs/heads/");
        if commit_id(name).is_some() || name == "detached HEAD" {
            return None;
        }
        Some(Branch::new(name))
    }

    pub fn tip(&self, branch: &Branch) -> Option<CommitId> {
        if !branch.is_detached() {
            return self.refs().tip(&branch.local_ref());
        }
        let in_file = read_small(&self.own.join("HEAD")).and_then(|head| commit_id(&head));
        in_file.or_else(|| self.tip_in_reftable("HEAD"))
    }

    fn tip_in_reftable(&self, name: &str) -> Option<CommitId> {
        commit_id(&self.ask_of_reftable(&["rev-parse", "--verify", "--quiet", name])?)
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
    pub fn former_names(&self, branch: &Branch) -> Vec<Branch> {
        let name = branch.local_ref();
        let log = read_small(&self.common.join("logs").join(&name))
            .or_else(|| {
                self.ask_of_reftable(&["log", "--walk-reflogs", "--format=%gs", &name, "--"])
            })
            .unwrap_or_default();
        log.split("renamed refs/heads/")
            .skip(1)
            .filter_map(|rest| rest.split(' ').next())
            .map(Branch::new)
            .collect()
    }
}

pub struct Refs<'a> {
    repository: &'a Repository,
    packed: OnceCell<String>,
    tips: RefCell<BTreeMap<String, Option<CommitId>>>,
}

impl Refs<'_> {
    /// The commit of a ref, by its full name.
    pub fn tip(&self, name: &str) -> Option<CommitId> {
        let mut tips = self.tips.borrow_mut();
        tips.entry(name.to_owned())
            .or_insert_with(|| self.read_tip(name))
            .clone()
    }

    fn read_tip(&self, name: &str) -> Option<CommitId> {
        let in_files = match read_small(&self.repository.common.join(name)) {
            Some(loose) => commit_id(&loose),
            None => self.packed_tip(name),
        };
        in_files.or_else(|| self.repository.tip_in_reftable(name))
    }

    /// The full names of all the refs under a prefix such as `refs/heads/`.
    pub fn under(&self, prefix: &str) -> Vec<String> {
        let repository = self.repository;
        if let Some(listed) =
            repository.ask_of_reftable(&["for-each-ref", "--format=%(refname)", prefix])
        {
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
            for entry in files::list(&repository.common.join(&folder)) {
                let name = format!("{folder}{entry}");
                if repository.common.join(&name).is_dir() {
                    folders.push(name + "/");
                } else {
                    names.push(name);
                }
            }
        }
        names
    }

    fn packed(&self) -> &str {
        self.packed.get_or_init(|| {
            files::read_to_search(&self.repository.common.join("packed-refs"), u64::MAX)
                .unwrap_or_default()
        })
    }

    fn packed_tip(&self, name: &str) -> Option<CommitId> {
        let (before, _) = self.packed().split_once(&format!(" {name}\n"))?;
        commit_id(before.rsplit('\n').next()?)
    }

    /// `origin/HEAD` if it resolves, else the first of the usual names that exists.
    pub fn default_branch(&self) -> Option<Branch> {
        const ORIGIN_HEAD: &str = "refs/remotes/origin/HEAD";
        let repository = self.repository;
        let target = read_small(&repository.common.join(ORIGIN_HEAD))
            .or_else(|| repository.ask_of_reftable(&["symbolic-ref", "--quiet", ORIGIN_HEAD]));
        if let Some(target) = target
            && let Some((_, name)) = target.trim().split_once("refs/remotes/origin/")
            && self.is_on_origin(&Branch::new(name))
        {
            return Some(Branch::new(name));
        }
        USUAL_DEFAULTS
            .into_iter()
            .map(Branch::new)
            .find(|branch| self.tip(&branch.local_ref()).is_some() || self.is_on_origin(branch))
    }

    fn is_on_origin(&self, branch: &Branch) -> bool {
        self.tip(&branch.remote_ref("origin")).is_some()
    }
}

/// None if the text is anything but a full ID.
fn commit_id(text: &str) -> Option<CommitId> {
    let digits = text.trim();
    let is_id = digits.len() >= 40 && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_id.then(|| CommitId::new(digits))
}
