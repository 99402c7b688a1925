//! [`History`], implemented with git.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};

use super::contents::{self, ChangedFile};
use super::{Git, GitError, GitResult, Refs, Repository, diff};
use crate::disk::Tree;
use crate::model::{Branch, CommitId, Diff, Result};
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
            refs: repository.refs(),
            cache,
            rewound: BTreeMap::new(),
        }
    }

    pub fn rewound_to(self, rewound: BTreeMap<String, CommitId>) -> Self {
        Self { rewound, ..self }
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

    /// One side of a diff: the commit, or else the empty tree.
    fn tree_of(&self, commit: &Option<CommitId>) -> GitResult<String> {
        match commit {
            Some(commit) => Ok(commit.to_string()),
            None => self.run_once(&["hash-object", "-t", "tree", "--stdin"]),
        }
    }

    pub fn lacks_commit(&self, commit: &CommitId) -> GitResult<bool> {
        Ok(self.git.commit_of(commit)?.is_none())
    }
}

impl History for GitHistory<'_> {
    fn tip(&self, name: &str) -> Option<CommitId> {
        self.rewound
            .get(name)
            .cloned()
            .or_else(|| self.refs.tip(name))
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
            Err(GitError::Failed { .. })
                if self.lacks_commit(one)? || self.lacks_commit(other)? =>
            {
                Ok(None)
            }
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

    fn is_clean_merge(&self, commit: &Commit) -> Result<bool> {
        if commit.parents.len() < 2 {
            return Ok(false);
        }
        let own_lines = self.run_once(&[
            "diff-tree",
            "--cc",
            "--text",
            "--no-commit-id",
            "--no-textconv",
            &commit.id,
            "--",
        ])?;
        Ok(!own_lines.lines().any(|line| line.starts_with("@@")))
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
