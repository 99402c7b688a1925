//! The order of the open tasks: which may begin, and which come to be added.
//!
//! The loop always acts on the first open task. The runner has several under way, and moves each
//! to the front before anything is done about it.

use super::progress::LISTED_AGAIN;
use super::{Progress, Stage, Standing, Task, Workflow};
use crate::model::{Event, Gate, Outbox, redact, text};

/// The most characters of a reason or an answer that are kept for the agent.
const MAX_TEXT: usize = 8000;

/// Someone's words, fit to store. Of a long log, the start and the end matter most.
pub fn kept_text(words: &str) -> String {
    let words = words.trim();
    let kept = if words.chars().count() > MAX_TEXT {
        format!(
            "{}\n[...]\n{}",
            text::head(words, MAX_TEXT / 4),
            text::tail(words, MAX_TEXT * 3 / 4)
        )
    } else {
        words.to_owned()
    };
    redact::secrets(&text::printable(&kept))
}

impl Task {
    fn may_pass(&self, earlier: &Self, earlier_number: u32) -> bool {
        self.group.is_some()
            && self.group == earlier.group
            && !self.checkpoint
            && !earlier.checkpoint
            && !self.needs.contains(&earlier_number)
            && !self.files.iter().any(|file| earlier.files.contains(file))
    }
}

impl Progress {
    pub fn number(&self, index: u32) -> u32 {
        match self.task(index) {
            Some(task) if task.number > 0 => task.number,
            _ => index.saturating_add(1),
        }
    }

    /// The index of the task with this number, if it is open.
    pub fn open_index(&self, number: u32) -> Option<u32> {
        (self.done..self.total).find(|index| self.number(*index) == number)
    }

    pub fn current_mut(&mut self) -> Option<&mut Task> {
        self.spell_out();
        self.tasks.get_mut(self.done as usize)
    }

    /// The number of the first task that may begin while these are under way.
    pub fn next_beside(&self, running: &[u32]) -> Option<u32> {
        let open = self.tasks.get(self.done as usize..).unwrap_or_default();
        let first = self.number(self.done);
        if running.is_empty() {
            return self.has_task().then_some(first);
        }
        let group = open.first()?.group?;
        let candidates = (self.done..)
            .zip(open)
            .take_while(|(_, task)| task.group == Some(group));
        for (index, task) in candidates {
            let mut others = (self.done..)
                .zip(open)
                .filter(|(other, _)| *other < index || running.contains(&self.number(*other)));
            if !running.contains(&self.number(index))
                && others.all(|(other, earlier)| task.may_pass(earlier, self.number(other)))
            {
                return Some(self.number(index));
            }
        }
        None
    }

    /// The number of an open task that needs one which was put off.
    pub fn stranded(&self) -> Option<(u32, u32)> {
        let put_off = self
            .deferred
            .iter()
            .filter(|index| !self.is_listed_again(**index));
        let put_off: Vec<_> = put_off.map(|index| self.number(*index)).collect();
        (self.done..self.total).find_map(|index| {
            let needed = self
                .task(index)?
                .needs
                .iter()
                .find(|needed| put_off.contains(needed))?;
            Some((self.number(index), *needed))
        })
    }

    /// Gives a title to each task that was only counted.
    fn spell_out(&mut self) {
        for index in self.tasks.len() as u32..self.total {
            self.tasks.push(Task {
                title: self.title(index),
                ..Task::default()
            });
        }
    }
}

impl Workflow {
    /// Makes the task with this number the current one. False if it is not open.
    pub fn focus(&mut self, number: u32) -> bool {
        let progress = &mut self.progress;
        let Some(index) = progress.open_index(number) else {
            return false;
        };
        let first = progress.done;
        if let Some(moved @ [_, _, ..]) = progress.tasks.get_mut(first as usize..=index as usize) {
            for (task, index) in moved.iter_mut().zip(first..) {
                if task.number == 0 {
                    task.number = index + 1;
                }
            }
            if let [current, .., wanted] = moved {
                current.attempt = self.budget.attempt;
                self.budget.attempt = std::mem::take(&mut wanted.attempt).max(1);
            }
            moved.rotate_right(1);
        }
        true
    }

    /// Adds a task at the end. Gate 3 then waits for it, whether or not it was passed.
    pub fn add_task(&mut self, task: Task, out: &mut Outbox) -> u32 {
        let progress = &mut self.progress;
        progress.spell_out();
        progress.tasks.push(Task { number: 0, ..task });
        progress.total += 1;
        if progress.stage == Stage::Done {
            progress.stage = Stage::Working;
        }
        out.log(Event::TasksListed {
            total: progress.total,
            done: progress.done,
        });
        self.put_gate_3_ahead(out);
        self.progress.total
    }

    pub(super) fn put_gate_3_ahead(&mut self, out: &mut Outbox) {
        if matches!(
            self.gates.standing(Gate::Merge),
            Standing::Passed | Standing::Reopened
        ) {
            out.log(Event::GateReopened { gate: Gate::Merge });
        }
        self.gates.reset(Gate::Merge);
        self.dialogue.checked = None;
    }

    /// Adds each task that was put off again, with the answer and its unfinished work.
    /// Returns how many there were.
    pub fn take_up_deferred(&mut self, answer: &str, out: &mut Outbox) -> usize {
        self.progress.spell_out();
        let mut renumbered = Vec::new();
        for index in self.progress.deferred.clone() {
            let old_number = self.progress.number(index);
            let Some(old) = self
                .progress
                .tasks
                .get_mut(index as usize)
                .filter(|old| old.section != LISTED_AGAIN)
            else {
                continue;
            };
            let mut task = Task {
                answer: answer.to_owned(),
                attempt: 0,
                ..old.clone()
            };
            old.section = LISTED_AGAIN.into();
            for needed in &mut task.needs {
                *needed = renumbered
                    .iter()
                    .find(|(old, _)| old == needed)
                    .map_or(*needed, |(_, new)| *new);
            }
            renumbered.push((old_number, self.add_task(task, out)));
        }
        self.run.renumber(|old| {
            Some(
                renumbered
                    .iter()
                    .find(|pair| pair.0 == old)
                    .map_or(old, |pair| pair.1),
            )
        });
        renumbered.len()
    }
}
