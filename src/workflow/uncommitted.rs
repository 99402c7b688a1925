//! Telling the tasks' own work from whatever else lies about in the checkout.

use std::collections::{BTreeMap, BTreeSet};

use super::{Owner, Situation, Workflow};
use crate::model::{Decided, text};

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
    /// The runner's last client, when the run ended or began to wait for a person.
    pub left_off_by: Option<String>,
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
    (files.len() <= MAX_FILES).then(|| {
        files
            .iter()
            .map(|(path, stamp)| mark(path, stamp))
            .collect()
    })
}

impl Snapshot {
    pub fn new(head: Option<String>, uncommitted: &BTreeMap<String, String>) -> Option<Self> {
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
    pub(super) fn note_before_tasks(&mut self, files: &BTreeMap<String, String>) {
        self.before_tasks = marks(files);
    }

    pub(super) fn note_after_tasks(&mut self, files: &BTreeMap<String, String>) {
        let Some(before) = &self.before_tasks else {
            return;
        };
        let changed = files
            .iter()
            .filter(|(path, stamp)| !before.contains(&mark(path, stamp)));
        self.left_by_tasks = changed
            .map(|(path, _)| path.clone())
            .take(MAX_FILES)
            .collect();
    }
}

impl Workflow {
    /// Whether no agent has been at work since the tasks were listed, or since the runner left off.
    fn is_lying_idle(&self) -> bool {
        match &self.owner {
            Owner::Awaited => true,
            Owner::Session(_) => false,
            owner => self
                .uncommitted
                .left_off_by
                .as_ref()
                .is_some_and(|client| owner.binds(client)),
        }
    }

    /// Notes what the task in hand has changed so far. What changes from now until [`Self::take_up`] is not its work.
    pub fn leave_off(&mut self, situation: Situation) -> Decided<()> {
        let Owner::Client(client, _) = &self.owner else {
            return Ok(());
        };
        if self.is_lying_idle() {
            return Ok(());
        }
        if let Some(files) = &situation.inspection(self)?.task_files {
            self.uncommitted.left_off_by = Some(client.clone());
            self.progress.in_hand.carried.clone_from(files);
        }
        Ok(())
    }

    /// Keeps what a person has changed in the meantime out of the task in hand.
    pub fn take_up(&mut self, situation: Situation) -> Decided<()> {
        if !self.is_lying_idle() || !self.has_open_tasks() {
            return Ok(());
        }
        let inspection = situation.inspection(self)?;
        let (Some(snapshot), Some(changed)) = (&inspection.snapshot, &inspection.task_files) else {
            return Ok(());
        };
        let in_hand = &mut self.progress.in_hand;
        in_hand.began = Some(snapshot.clone());
        let Some(before_tasks) = &mut self.uncommitted.before_tasks else {
            return Ok(());
        };
        for (path, stamp) in &inspection.uncommitted {
            let from_top = format!("{}{path}", situation.prefix);
            if changed.contains(&from_top) && !in_hand.carried.contains(&from_top) {
                before_tasks.insert(mark(path, stamp));
            }
        }
        Ok(())
    }
}
