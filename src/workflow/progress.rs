//! How far the tasks have come, and what the loop may still spend on them.

use crate::config::Preferences;
use crate::model::Message;
use crate::say;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Task {
    pub title: String,
    /// A person inspects it before the next begins.
    pub checkpoint: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stage {
    #[default]
    Unlisted,
    Working,
    /// The agent owes a new list.
    Replanning,
    Done,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    pub stage: Stage,
    /// Empty where the tasks were only counted.
    pub tasks: Vec<Task>,
    pub total: u32,
    /// How many are finished, which is the index of the one in hand.
    pub done: u32,
    /// The index of the finished task that awaits approval.
    pub checkpoint: Option<u32>,
}

impl Progress {
    /// Whether there is a task to work on.
    pub fn has_task(&self) -> bool {
        self.stage == Stage::Working && self.total > 0
    }

    pub fn task(&self, index: u32) -> Option<&Task> {
        self.tasks.get(index as usize)
    }

    /// "task 2 of 3 (Quote commas)".
    pub fn describe(&self, index: u32) -> Message {
        let title = self.task(index).map(|task| format!(" ({})", task.title));
        say::task_of(index.saturating_add(1), self.total, title)
    }

    /// Finishes the task in hand. With `inspect_each`, a list that marks no checkpoint has one after every task.
    pub fn finish_task(&mut self, inspect_each: bool) {
        let is_marked = self.task(self.done).is_some_and(|task| task.checkpoint);
        if is_marked || (inspect_each && !self.tasks.iter().any(|task| task.checkpoint)) {
            self.checkpoint = Some(self.done);
        }
        self.done = self.done.saturating_add(1);
        if self.done >= self.total {
            self.stage = Stage::Done;
        }
    }

    /// Takes the checkpoint's task in hand again.
    pub fn redo_checkpoint(&mut self) {
        if let Some(index) = self.checkpoint.take() {
            self.done = index;
            self.stage = Stage::Working;
        }
    }
}

/// Every block of the loop spends from this, so the loop ends.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Budget {
    /// At the task in hand, from 1.
    pub attempt: u32,
    pub max_attempts: u32,
    /// Advances, retries and replans so far.
    pub iterations: u32,
    pub max_iterations: u32,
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
        prefs.execution.max_global_iterations.or(self.max_iterations)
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
