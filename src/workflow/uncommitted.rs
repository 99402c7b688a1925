//! Telling the tasks' own work from whatever else is uncommitted in the checkout.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Owner, Stamps, Workflow, WorkflowContext};
use crate::model::{CommitId, Known, SessionId, text};

/// With more uncommitted files than this, all count as the tasks' own.
const MAX_FILES: usize = 1000;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Uncommitted {
    /// A mark of each uncommitted source file as it was before the first task, if that is known.
    pub before_tasks: Option<BTreeSet<String>>,
    /// The source that the tasks changed, and had not committed when the last one was finished.
    pub left_by_tasks: Vec<String>,
    /// What the runner has yet to commit or stash.
    pub left_to_runner: Option<TaskFiles>,
    /// The runner's last client, when the run ended or began to wait for a person.
    pub left_off_by: Option<SessionId>,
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
    pub(super) fn note_before_tasks(&mut self, files: &Stamps) {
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

impl Workflow {
    /// Whether no agent has been at work since the tasks were listed, or since the runner stopped.
    fn is_tracking_suspended(&self) -> bool {
        match (&self.owner, &self.uncommitted.left_off_by) {
            (Owner::Awaited, _) => true,
            (Owner::Session { .. }, _) | (_, None) => false,
            (owner, Some(client)) => owner.binds(client),
        }
    }

    /// Notes what the current task has changed so far.
    /// What changes from now until [`Self::resume_tracking`] is not its work.
    pub fn suspend_tracking(&mut self, context: WorkflowContext) -> Known<()> {
        if let Owner::Client { owner, .. } = &self.owner
            && !self.is_tracking_suspended()
            && let Some(files) = &context.inspection()?.task_files
        {
            self.uncommitted.left_off_by = Some(owner.clone());
            self.progress.current.carried.clone_from(files);
        }
        Ok(())
    }

    /// Keeps what a person has changed in the meantime out of the current task.
    pub fn resume_tracking(&mut self, context: WorkflowContext) -> Known<()> {
        if !self.is_tracking_suspended() || !self.has_open_tasks() {
            return Ok(());
        }
        let inspection = context.inspection()?;
        let (Some(start), Some(changed)) = (&inspection.task_start, &inspection.task_files) else {
            return Ok(());
        };
        let current = &mut self.progress.current;
        current.start = Some(start.clone());
        let Some(before_tasks) = &mut self.uncommitted.before_tasks else {
            return Ok(());
        };
        for (path, stamp) in &inspection.uncommitted {
            let from_top = format!("{}{path}", context.prefix);
            if changed.contains(&from_top) && !current.carried.contains(&from_top) {
                before_tasks.insert(mark(path, stamp));
            }
        }
        Ok(())
    }
}
