//! What the runner must know again after a kill: where unfinished work lies, and what has yet to land.

use serde::{Deserialize, Serialize};

use super::Span;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct RunState {
    pub assignments: Vec<Assignment>,
    /// The finished tasks' commits that the branch does not have yet.
    pub waiting: Option<Span>,
    /// A run with `--no-commit` has left its work in the checkout.
    pub has_left_work: bool,
}

/// A task that has been begun and not finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Assignment {
    /// Its number.
    pub task: u32,
    /// The number of its worktree, from 1. None if it works in the person's checkout.
    pub worktree: Option<u32>,
}

impl RunState {
    pub fn of_task(&self, task: u32) -> Option<Assignment> {
        self.assignments
            .iter()
            .find(|assignment| assignment.task == task)
            .copied()
    }

    pub fn holds(&self, worktree: u32) -> bool {
        self.assignments
            .iter()
            .any(|assignment| assignment.worktree == Some(worktree))
    }

    pub fn release(&mut self, task: u32) {
        self.assignments
            .retain(|assignment| assignment.task != task);
    }

    pub fn renumber(&mut self, mut new_number: impl FnMut(u32) -> Option<u32>) {
        for assignment in &mut self.assignments {
            // No task has the number 0, so the worktree is kept for the person to look at.
            assignment.task = new_number(assignment.task).unwrap_or(0);
        }
    }
}
