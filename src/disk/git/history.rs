//! Questions about commits, which are named by their full IDs. Their answers never change, so each is asked once.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::{contents, diff};
use crate::model::Diff;
use crate::workflow::Span;

pub struct History {
    top: PathBuf,
    answers: RefCell<HashMap<Vec<String>, Option<String>>>,
    diffs: RefCell<HashMap<Span, Option<Diff>>>,
}

#[derive(Clone, Debug)]
pub struct Commit {
    pub id: String,
    pub parents: Vec<String>,
}

impl History {
    pub fn new(top: &Path) -> Self {
        Self {
            top: top.to_owned(),
            answers: RefCell::default(),
            diffs: RefCell::default(),
        }
    }

    fn recall(&self, arguments: &[&str]) -> Option<String> {
        let key = arguments
            .iter()
            .map(|&argument| argument.to_owned())
            .collect();
        self.answers
            .borrow_mut()
            .entry(key)
            .or_insert_with(|| super::run(&self.top, arguments))
            .clone()
    }

    pub fn merge_base(&self, one: &str, other: &str) -> Option<String> {
        if one == other {
            return Some(one.to_owned());
        }
        Some(self.recall(&["merge-base", one, other])?.trim().to_owned())
    }

    pub fn contains(&self, tip: &str, commit: &str) -> bool {
        self.merge_base(tip, commit).as_deref() == Some(commit)
    }

    /// The commits that lead to `tips` and to none of `without`, newest first.
    pub fn commits(&self, tips: &[String], without: &[String]) -> Option<Vec<Commit>> {
        let mut arguments = vec!["rev-list", "--parents"];
        arguments.extend(
            tips.iter()
                .map(String::as_str)
                .chain(["--not"])
                .chain(without.iter().map(String::as_str)),
        );
        self.list(arguments)
    }

    /// The commits of `head` that make the same change as another that only `tip` has.
    pub fn copied(&self, head: &str, tip: &str) -> Vec<String> {
        let range = format!("{head}...{tip}");
        let marked = super::run(
            &self.top,
            &[
                "rev-list",
                "--cherry-mark",
                "--left-only",
                "--no-merges",
                &range,
                "--",
            ],
        );
        marked
            .unwrap_or_default()
            .lines()
            .filter_map(|line| line.strip_prefix('='))
            .map(str::to_owned)
            .collect()
    }

    /// Just these commits.
    pub fn describe(&self, ids: &[String]) -> Option<Vec<Commit>> {
        self.list(
            ["rev-list", "--parents", "--no-walk"]
                .into_iter()
                .chain(ids.iter().map(String::as_str))
                .collect(),
        )
    }

    /// The newest few on the main line from `since` to `tip` that touch the file.
    pub fn touching(&self, path: &str, since: Option<&str>, tip: &str) -> Vec<String> {
        let range = since.map_or_else(|| tip.to_owned(), |since| format!("{since}..{tip}"));
        let listed = self.recall(&[
            "--literal-pathspecs",
            "rev-list",
            "--first-parent",
            "--max-count=20",
            &range,
            "--",
            path,
        ]);
        listed
            .unwrap_or_default()
            .lines()
            .map(str::to_owned)
            .collect()
    }

    fn list(&self, mut arguments: Vec<&str>) -> Option<Vec<Commit>> {
        arguments.push("--");
        let commit = |line: &str| {
            let mut ids = line.split(' ').map(str::to_owned);
            Some(Commit {
                id: ids.next()?,
                parents: ids.collect(),
            })
        };
        Some(
            self.recall(&arguments)?
                .lines()
                .filter_map(commit)
                .collect(),
        )
    }

    pub fn diff(&self, span: &Span) -> Option<Diff> {
        if span.from == span.to {
            return Some(Diff::default());
        }
        let compare = || diff::between(&self.top, &self.side(&span.from)?, &self.side(&span.to)?);
        self.diffs
            .borrow_mut()
            .entry(span.clone())
            .or_insert_with(compare)
            .clone()
    }

    /// The commit, or else the empty tree.
    fn side(&self, commit: &Option<String>) -> Option<String> {
        commit.clone().or_else(|| {
            Some(
                self.recall(&["hash-object", "-t", "tree", "--stdin"])?
                    .trim()
                    .to_owned(),
            )
        })
    }

    pub fn entries(&self, span: &Span) -> Option<Vec<contents::Entry>> {
        contents::between(&self.top, &self.side(&span.from)?, &self.side(&span.to)?)
    }

    /// The person's name.
    pub fn user(&self) -> Option<String> {
        self.recall(&["config", "--get", "user.name"])
    }

    /// What the commit changes on its main line.
    pub fn change_of(&self, commit: &Commit) -> Option<Diff> {
        self.diff(&Span {
            from: commit.parents.first().cloned(),
            to: Some(commit.id.clone()),
        })
    }

    /// Whether it is a merge with no line of its own.
    pub fn is_clean_merge(&self, commit: &Commit) -> bool {
        let own_lines = || {
            self.recall(&[
                "diff-tree",
                "--cc",
                "--text",
                "--no-commit-id",
                "--no-textconv",
                &commit.id,
                "--",
            ])
        };
        commit.parents.len() > 1
            && own_lines().is_some_and(|patch| !patch.lines().any(|line| line.starts_with("@@")))
    }

    /// Whether merging `head` into `base` would change nothing. Git before 2.38 cannot say.
    pub fn adds_nothing(&self, base: &str, head: &str) -> bool {
        let merged = self.recall(&["merge-tree", "--write-tree", base, head]);
        merged.is_some() && merged == self.recall(&["rev-parse", &format!("{base}^{{tree}}")])
    }

    pub fn file(&self, commit: &str, path: &str) -> Option<String> {
        self.recall(&["cat-file", "blob", &format!("{commit}:{path}")])
            .map(|text| crate::model::text::decode_lossy(text.as_bytes()))
    }

    /// What git noted when the ref last moved, such as `commit: Add a header` or `update by push`.
    pub fn last_move(&self, name: &str) -> Option<String> {
        super::ask(
            &self.top,
            &[
                "log",
                "--walk-reflogs",
                "--no-show-signature",
                "--max-count=1",
                "--format=%gs",
                name,
                "--",
            ],
        )
    }
}
