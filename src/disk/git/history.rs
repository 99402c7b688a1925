//! [`History`], implemented with git.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};

use super::contents::{self, ChangedFile};
use super::{Git, GitError, GitResult, Refs, Repository, diff};
use crate::disk::Tree;
use crate::disk::git::address;
use crate::model::{Branch, CommitId, Diff, Error, Result, text};
use crate::say;
use crate::workflow::{Branches, Commit, History, Span};

/// Git's answers about commits. Commits never change, so each question is asked once.
#[derive(Clone, Default)]
pub struct HistoryCache {
    lines: RefCell<HashMap<Vec<String>, Option<String>>>,
    diffs: RefCell<HashMap<Span, Diff>>,
}

/// It reads each ref once, so do not keep it while refs may move.
pub struct GitHistory<'a> {
    tree: &'a Tree,
    git: Git,
    repository: &'a Repository,
    refs: Refs<'a>,
    cache: &'a HistoryCache,
    /// Refs that are treated as pointing at these commits, wherever they point now.
    rewound: BTreeMap<String, CommitId>,
}

impl<'a> GitHistory<'a> {
    pub fn new(tree: &'a Tree, repository: &'a Repository, cache: &'a HistoryCache) -> Self {
        Self {
            tree,
            git: Git::at(repository.top()),
            repository,
            refs: repository.refs(),
            cache,
            rewound: BTreeMap::new(),
        }
    }

    pub fn rewound_to(self, rewound: BTreeMap<String, CommitId>) -> Self {
        Self { rewound, ..self }
    }

    /// For a command that may wait for the network, as a hook may not.
    pub fn that_may_fetch(self) -> Self {
        Self {
            git: self.git.that_may_fetch(),
            ..self
        }
    }

    pub fn branches(&self) -> Branches<'_> {
        Branches {
            history: self,
            prefix: self.tree.prefix(),
        }
    }

    pub fn git(&self) -> &Git {
        &self.git
    }

    pub fn changed_files(&self, span: &Span) -> GitResult<Vec<ChangedFile>> {
        contents::changed_files(
            &self.git,
            &self.tree_of(&span.from)?,
            &self.tree_of(&span.to)?,
        )
    }

    /// The bytes of a file in a commit. None if it is not there, or is too large to read.
    pub fn file(&self, commit: &CommitId, path: &str) -> GitResult<Option<Vec<u8>>> {
        Ok(contents::blobs(&self.git, &[format!("{commit}:{path}")])?
            .pop()
            .flatten())
    }

    /// [`Git::ask`], cached.
    fn ask_once(&self, arguments: &[&str]) -> GitResult<Option<String>> {
        let question: Vec<_> = arguments.iter().map(ToString::to_string).collect();
        if let Some(answer) = self.cache.lines.borrow().get(&question) {
            return Ok(answer.clone());
        }
        let answer = self.git.ask(arguments)?;
        self.cache
            .lines
            .borrow_mut()
            .insert(question, answer.clone());
        Ok(answer)
    }

    /// [`Self::ask_once`], for a command whose status 1 is a failure.
    fn run_once(&self, arguments: &[&str]) -> GitResult<String> {
        self.ask_once(arguments)?.ok_or(GitError::Failed {
            status: Some(1),
            said: arguments.join(" "),
        })
    }

    /// `arguments` are those of `git rev-list --parents`.
    fn list(&self, arguments: &[&str]) -> Result<Vec<Commit>> {
        let listing = self
            .run_once(&[&["--literal-pathspecs", "rev-list", "--parents"], arguments].concat())?;
        let commits = listing.lines().filter_map(|line| {
            let mut ids = line.split(' ').map(CommitId::new);
            Some(Commit {
                id: ids.next()?,
                parents: ids.collect(),
            })
        });
        Ok(commits.collect())
    }

    /// A commit that no ref names, so git drops it in time. The same content gives the same commit.
    fn unnamed_commit(&self, content: &str, parent: Option<&CommitId>) -> GitResult<CommitId> {
        const AUTHOR: &str = "ccc-hook <ccc-hook@localhost> 1 +0000";
        let tree = self.run_once(&["rev-parse", &format!("{content}^{{tree}}")])?;
        let parent = parent
            .map(|parent| format!("parent {parent}\n"))
            .unwrap_or_default();
        let commit =
            format!("tree {tree}\n{parent}author {AUTHOR}\ncommitter {AUTHOR}\n\nA trial merge\n");
        let id = self.git.run_with_input(
            &["hash-object", "-t", "commit", "-w", "--stdin"],
            commit.into(),
        )?;
        Ok(CommitId::new(String::from_utf8_lossy(&id).trim()))
    }

    /// One side of a diff: the commit, or else the empty tree.
    pub fn tree_of(&self, commit: &Option<CommitId>) -> GitResult<String> {
        match commit {
            Some(commit) => Ok(commit.to_string()),
            None => self.run_once(&["hash-object", "-t", "tree", "--stdin"]),
        }
    }
}

impl History for GitHistory<'_> {
    fn tip(&self, name: &str) -> Option<CommitId> {
        if let Some(earlier) = self.rewound.get(name) {
            return Some(earlier.clone());
        }
        let tip = self.refs.tip(name)?;
        if name.starts_with("refs/remotes/") {
            return self.repository.remotes_word(name, tip);
        }
        Some(tip)
    }

    fn refs_under(&self, prefix: &str) -> Vec<String> {
        self.refs.under(prefix)
    }

    fn default_branch(&self) -> Option<Branch> {
        self.refs.default_branch()
    }

    fn detached_head(&self, folder: &str) -> Option<CommitId> {
        self.tree
            .repository_at(&self.tree.path_of(folder))?
            .tip(&Branch::detached())
    }

    fn setting(&self, key: &str) -> Result<Option<String>> {
        Ok(self.git.ask(&["config", "--get", key])?)
    }

    fn address_of(&self, remote: &str) -> Result<Option<String>> {
        let url = self.setting(&format!("remote.{remote}.url"))?;
        let folder = self
            .repository
            .main_checkout()
            .unwrap_or(self.repository.top());
        Ok(url.map(|url| text::short_digest(address(&url, folder), 12)))
    }

    fn last_move(&self, name: &str) -> Result<Option<String>> {
        let note = self.git.line(&[
            "log",
            "--walk-reflogs",
            "--no-show-signature",
            "--max-count=1",
            "--format=%gs",
            name,
            "--",
        ])?;
        if note.is_empty() {
            return Ok(None);
        }
        Ok(Some(note))
    }

    fn merge_base(&self, one: &CommitId, other: &CommitId) -> Result<Option<CommitId>> {
        if one == other {
            return Ok(Some(one.clone()));
        }
        match self.ask_once(&["merge-base", one, other]) {
            Ok(base) => Ok(base.map(CommitId::new)),
            Err(GitError::Failed { .. }) if !self.has(one)? || !self.has(other)? => Ok(None),
            Err(error) => Err(error.into()),
        }
    }

    fn commits(&self, tips: &[CommitId], without: &[CommitId]) -> Result<Vec<Commit>> {
        if tips.is_empty() {
            return Ok(Vec::new());
        }
        let mut arguments: Vec<_> = tips.iter().map(CommitId::as_str).collect();
        arguments.push("--not");
        arguments.extend(without.iter().map(CommitId::as_str));
        arguments.push("--");
        self.list(&arguments)
    }

    fn describe(&self, ids: &[CommitId]) -> Result<Vec<Commit>> {
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        let mut arguments = vec!["--no-walk"];
        arguments.extend(ids.iter().map(CommitId::as_str));
        arguments.push("--");
        self.list(&arguments)
    }

    fn copied(&self, head: &CommitId, tip: &CommitId) -> Result<Vec<CommitId>> {
        let range = format!("{head}...{tip}");
        let marked = self.run_once(&[
            "rev-list",
            "--cherry-mark",
            "--left-only",
            "--no-merges",
            &range,
            "--",
        ])?;
        Ok(marked
            .lines()
            .filter_map(|line| line.strip_prefix('='))
            .map(CommitId::new)
            .collect())
    }

    fn touching(
        &self,
        path: &str,
        since: Option<&CommitId>,
        tip: &CommitId,
    ) -> Result<Vec<Commit>> {
        let range = since.map_or_else(|| tip.to_string(), |since| format!("{since}..{tip}"));
        let simplified = self.list(&["--first-parent", "--max-count=20", &range, "--", path])?;
        // Given a path, git lists the parents that touch it, and not the real ones.
        let ids: Vec<_> = simplified.into_iter().map(|commit| commit.id).collect();
        self.describe(&ids)
    }

    fn diff(&self, span: &Span) -> Result<Diff> {
        if span.from == span.to {
            return Ok(Diff::default());
        }
        if let Some(diff) = self.cache.diffs.borrow().get(span) {
            return Ok(diff.clone());
        }
        let diff = diff::between(
            &self.git,
            &self.tree_of(&span.from)?,
            &self.tree_of(&span.to)?,
        )?;
        self.cache
            .diffs
            .borrow_mut()
            .insert(span.clone(), diff.clone());
        Ok(diff)
    }

    fn apply(&self, change: &Span, onto: Option<&CommitId>) -> Result<Option<CommitId>> {
        if change.from.as_ref() == onto {
            return Ok(change.to.clone());
        }
        let Some(head) = &change.to else {
            return Ok(onto.cloned());
        };
        // With the change's own start for its parent, this stand-in makes that the base of the merge.
        let stand_in = self.unnamed_commit(&self.tree_of(&onto.cloned())?, change.from.as_ref())?;
        let merge = [
            "merge-tree",
            "--write-tree",
            "--allow-unrelated-histories",
            &stand_in,
            head,
        ];
        match self.ask_once(&merge) {
            Ok(Some(tree)) => Ok(Some(self.unnamed_commit(&tree, onto)?)),
            Ok(None) => Ok(None),
            Err(GitError::Failed {
                status: Some(129), ..
            }) => Err(Error::new(
                say::git_is_too_old(),
                say::merge_base_in_first(),
            )),
            Err(error) => Err(error.into()),
        }
    }

    fn has(&self, commit: &CommitId) -> Result<bool> {
        let commit = format!("{commit}^{{commit}}");
        Ok(self
            .ask_once(&["rev-parse", "--verify", "--quiet", &commit])?
            .is_some())
    }

    fn adds_nothing(&self, base: &CommitId, head: &CommitId) -> Result<bool> {
        match self.ask_once(&["merge-tree", "--write-tree", base, head]) {
            Ok(Some(merged)) => {
                Ok(merged == self.run_once(&["rev-parse", &format!("{base}^{{tree}}")])?)
            }
            // The two conflict, or git is older than 2.38.
            Ok(None) | Err(GitError::Failed { .. }) => Ok(false),
            Err(error) => Err(error.into()),
        }
    }
}
