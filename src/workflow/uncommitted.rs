//! Telling the tasks' own work from whatever else is uncommitted in the checkout.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::Stamps;
use crate::model::{CommitId, text};

/// With more uncommitted files than this, all count as the tasks' own.
const MAX_FILES: usize = 1000;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Uncommitted {
    /// A mark of each uncommitted source file as it was before the first task, if that is known.
    pub before_tasks: Option<BTreeSet<String>>,
    /// The source that the tasks changed, and had not committed when the last one was finished.
    pub left_by_tasks: Vec<String>,
    /// What a runner of format version 2 had yet to commit in the person's checkout.
    pub left_to_runner: Option<TaskFiles>,
}

/// The files that one task left uncommitted, from the top of the repository.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TaskFiles {
    pub title: String,
    pub files: Vec<String>,
    /// The task was finished, and not deferred.
    pub is_done: bool,
}

/// A checkout as a task found it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct TaskStart {
    pub head: Option<CommitId>,
    /// One for each file that differed from that commit.
    pub marks: BTreeSet<String>,
}

fn mark(path: &str, stamp: &str) -> String {
    text::short_digest(format!("{path}\n{stamp}"), 8)
}

/// None if there are too many.
fn marks(files: &Stamps) -> Option<BTreeSet<String>> {
    if files.len() > MAX_FILES {
        return None;
    }
    Some(
        files
            .iter()
            .map(|(path, stamp)| mark(path, stamp))
            .collect(),
    )
}

impl TaskStart {
    pub fn new(head: Option<CommitId>, uncommitted: &Stamps) -> Option<Self> {
        Some(Self {
            head,
            marks: marks(uncommitted)?,
        })
    }

    /// Whether the file was uncommitted then, and is the same now.
    pub fn has(&self, path: &str, stamp: &str) -> bool {
        self.marks.contains(&mark(path, stamp))
    }
}

impl Uncommitted {
    pub fn note_before_tasks(&mut self, files: &Stamps) {
        self.before_tasks = marks(files);
    }

    /// Those of the uncommitted files that the tasks left, or may have.
    pub(super) fn owed<'a>(&self, files: &'a Stamps) -> Vec<&'a str> {
        let is_listed_whole = self.left_by_tasks.len() < MAX_FILES;
        let is_owed = |path: &String, stamp: &str| match &self.before_tasks {
            Some(_) if is_listed_whole => self.left_by_tasks.contains(path),
            Some(before) => !before.contains(&mark(path, stamp)),
            None => true,
        };
        files
            .iter()
            .filter(|(path, stamp)| is_owed(path, stamp))
            .map(|(path, _)| path.as_str())
            .collect()
    }

    pub(super) fn note_after_tasks(&mut self, files: &Stamps) {
        let Some(before) = &self.before_tasks else {
            return;
        };
        self.left_by_tasks = files
            .iter()
            .filter(|(path, stamp)| !before.contains(&mark(path, stamp)))
            .map(|(path, _)| path.clone())
            .take(MAX_FILES)
            .collect();
    }
}
