//! Telling the tasks' own work from whatever else lies about in the checkout.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::text;

/// With more files than this lying about, the tasks' own are not told from them.
const MAX_FILES: usize = 1000;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Uncommitted {
    /// A mark of each uncommitted source file as it was before the first task; none if that is not known.
    pub before_tasks: Option<BTreeSet<String>>,
    /// The source that the tasks changed, and had not committed when the last of them was finished.
    pub left_by_tasks: Vec<String>,
    /// What the runner has yet to commit or set aside.
    pub leftovers: Option<Leftovers>,
}

/// The files that one task left uncommitted, from the top of the repository.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Leftovers {
    pub title: String,
    pub files: Vec<String>,
    /// The task was finished, and not put off.
    pub is_done: bool,
}

/// A checkout at one moment.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Snapshot {
    pub head: Option<String>,
    /// Of each file that differed from that commit.
    pub marks: BTreeSet<String>,
}

/// `stamp` is something that any write to the file changes.
fn mark(path: &str, stamp: &str) -> String {
    text::mark(format!("{path}\n{stamp}"), 8)
}

fn marks(files: &BTreeMap<String, String>) -> Option<BTreeSet<String>> {
    (files.len() <= MAX_FILES).then(|| files.iter().map(|(path, stamp)| mark(path, stamp)).collect())
}

impl Snapshot {
    pub fn new(head: Option<String>, uncommitted: &BTreeMap<String, String>) -> Option<Self> {
        Some(Self { head, marks: marks(uncommitted)? })
    }

    /// Whether the file was uncommitted then, and is the same now.
    pub fn has(&self, path: &str, stamp: &str) -> bool {
        self.marks.contains(&mark(path, stamp))
    }
}

impl Uncommitted {
    pub(super) fn note_before_tasks(&mut self, files: &BTreeMap<String, String>) {
        self.before_tasks = marks(files);
    }

    pub(super) fn note_after_tasks(&mut self, files: &BTreeMap<String, String>) {
        let Some(before) = &self.before_tasks else { return };
        let changed = files.iter().filter(|(path, stamp)| !before.contains(&mark(path, stamp)));
        self.left_by_tasks = changed.map(|(path, _)| path.clone()).take(MAX_FILES).collect();
    }
}
