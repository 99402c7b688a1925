//! How far the tasks have come, and what the loop may still spend on them.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::TaskStart;
use crate::config::{Cap, Preferences};
use crate::model::{Message, Time, is_default};
use crate::say;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Task {
    pub title: String,
    /// A person inspects it before the next begins.
    #[serde(skip_serializing_if = "is_default")]
    pub checkpoint: bool,
    /// A digest of the headings above it, which tells equal titles apart.
    /// Empty if there are none, or they are not known.
    #[serde(skip_serializing_if = "is_default")]
    pub section: String,
    /// Its place in the list, from 1. It keeps this when it is done out of turn. 0 if it has not moved.
    #[serde(skip_serializing_if = "is_default")]
    pub number: u32,
    /// The numbers of the tasks that it needs.
    #[serde(skip_serializing_if = "is_default")]
    pub needs: Vec<u32>,
    /// Tasks of one group may run side by side, unless one needs another or they share a file.
    #[serde(skip_serializing_if = "is_default")]
    pub group: Option<usize>,
    /// Digests of the names of its files, if it is in a group.
    #[serde(skip_serializing_if = "is_default")]
    pub files: Vec<String>,
    /// The attempt that it has reached, while another task is the current one.
    #[serde(skip_serializing_if = "is_default")]
    pub attempt: u32,
    /// All that it asks for, if no list has that.
    #[serde(skip_serializing_if = "is_default")]
    pub text: String,
    /// What its agent was last blocked on, and what the person said to that.
    #[serde(skip_serializing_if = "is_default")]
    pub question: String,
    #[serde(skip_serializing_if = "is_default")]
    pub answer: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Stage {
    #[default]
    Unlisted,
    Working,
    /// The agent owes a new list.
    Replanning,
    Done,
}

/// A task keeps its index for good once the loop has passed it, so the log can name it by that.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Progress {
    pub stage: Stage,
    /// Empty where the tasks were only counted.
    pub tasks: Vec<Task>,
    #[serde(rename = "totalTasks")]
    pub total: u32,
    /// How many the loop has passed, which is the index of the current one.
    #[serde(rename = "taskIndex")]
    pub done: u32,
    /// The indices of those that were deferred, and not finished.
    pub deferred: BTreeSet<u32>,
    /// The index of the finished task that awaits approval.
    pub checkpoint: Option<u32>,
    #[serde(rename = "currentTask")]
    pub current: CurrentTask,
}

/// What the loop remembers of the current task.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct CurrentTask {
    /// The checkout as the task found it; none if git could not tell.
    pub start: Option<TaskStart>,

    /// The checks have yet to have their run before the first task.
    pub owes_baseline: bool,
    /// Once the checks have failed, a digest of each way in which the task had weakened them.
    pub weakened_at_failure: Option<BTreeSet<String>>,
    pub was_sent_back: bool,
    pub was_told_of_waiting: bool,
    pub waiting_since: Option<Time>,
}

impl Progress {
    /// Whether there is a task to work on.
    pub fn has_task(&self) -> bool {
        self.stage == Stage::Working && self.total > 0
    }

    pub fn task(&self, index: u32) -> Option<&Task> {
        self.tasks.get(index as usize)
    }

    pub fn title(&self, index: u32) -> String {
        self.task(index).map_or_else(
            || format!("Task {}", index.saturating_add(1)),
            |task| task.title.clone(),
        )
    }

    /// "task 2 of 3 (Quote commas)".
    pub fn describe(&self, index: u32) -> Message {
        let title = self.task(index).map(|task| format!(" ({})", task.title));
        say::task_of(self.number(index), self.total, title)
    }

    /// Whether this task was deferred, and a later list has it again.
    pub fn is_listed_again(&self, index: u32) -> bool {
        self.task(index)
            .is_some_and(|task| task.section == LISTED_AGAIN)
    }

    /// How many were deferred, and not listed again.
    pub fn deferred_count(&self) -> usize {
        self.deferred
            .iter()
            .filter(|index| !self.is_listed_again(**index))
            .count()
    }

    /// Finishes the current task.
    /// With `inspect_each`, a list that marks no checkpoint has one after every task.
    pub fn finish_task(&mut self, inspect_each: bool) {
        let is_marked = self.task(self.done).is_some_and(|task| task.checkpoint);
        if is_marked || (inspect_each && !self.tasks.iter().any(|task| task.checkpoint)) {
            self.checkpoint = Some(self.done);
        }
        self.step_past_task();
    }

    pub fn defer_task(&mut self) {
        self.deferred.insert(self.done);
        self.step_past_task();
    }

    fn step_past_task(&mut self) {
        self.done = self.done.saturating_add(1);
        if self.done >= self.total {
            self.stage = Stage::Done;
        }
    }

    /// Makes the task that awaits approval the current one again.
    pub fn redo_checkpoint(&mut self) {
        if let Some(index) = self.checkpoint.take() {
            self.done = index;
            self.stage = Stage::Working;
        }
    }
}

/// The section given to a deferred task once it is listed again, so that it is matched only once.
pub(super) const LISTED_AGAIN: &str = "taken up";

/// What the loop may still spend on sending the agent back.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Budget {
    /// At the current task, from 1.
    #[serde(rename = "taskIteration")]
    pub attempt: u32,
    #[serde(rename = "maxTaskIterations")]
    pub max_attempts: u32,
    /// Advances, retries and replans so far.
    #[serde(rename = "globalIteration")]
    pub iterations: u32,
    #[serde(rename = "maxGlobalIterations")]
    pub max_iterations: u32,
    #[serde(rename = "replanCount")]
    pub replans: u32,
}

impl Budget {
    pub fn new(prefs: &Preferences) -> Self {
        Self {
            attempt: 1,
            max_attempts: prefs.execution.max_task_iterations.value(),
            iterations: 0,
            max_iterations: prefs.execution.max_global_iterations.value(),
            replans: 0,
        }
    }

    pub fn attempt_cap(&self, prefs: &Preferences) -> u32 {
        prefs.execution.max_task_iterations.or(self.max_attempts)
    }

    pub fn iteration_cap(&self, prefs: &Preferences) -> u32 {
        prefs
            .execution
            .max_global_iterations
            .or(self.max_iterations)
    }

    /// Raises the default cap if the first list has more tasks than that.
    /// A cap that a person set stays. Returns what to tell the person.
    pub fn fit(&mut self, tasks: u32, prefs: &Preferences) -> Option<Message> {
        let cap = self.iteration_cap(prefs);
        match prefs.execution.max_global_iterations {
            _ if tasks <= cap => None,
            Cap::Set(_) => Some(say::cap_too_small(cap, tasks)),
            Cap::Default(_) => {
                self.max_iterations = cap.saturating_add(tasks);
                Some(say::cap_grown(self.max_iterations, tasks))
            }
        }
    }

    pub fn refill(&mut self) {
        self.attempt = 1;
        self.iterations = 0;
        self.replans = 0;
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self::new(&Preferences::default())
    }
}
