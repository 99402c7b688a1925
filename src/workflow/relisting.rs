//! Matching a new list of tasks against the earlier one.
//! A list never finishes a task: only the loop does.

use super::progress::LISTED_AGAIN;
use super::{Progress, Stage, Task};

/// A task as a list has it.
#[derive(Clone, Debug)]
pub struct ListedTask {
    pub task: Task,
    pub is_ticked: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Relisted {
    /// Those that the loop has passed, in their places.
    pub passed: Vec<Task>,
    pub open: Vec<Task>,
    /// The titles of open tasks that the new list lacks.
    pub dropped: Vec<String>,
    /// The titles that it ticks, though the loop has not finished them.
    pub ticked: Vec<String>,
}

/// A section that is not known fits any.
pub fn is_same(one: &Task, other: &Task) -> bool {
    one.title == other.title
        && (one.section == other.section || one.section.is_empty() || other.section.is_empty())
}

/// Removes the first of `tasks` that is the same as `wanted`.
fn take_same(tasks: &mut Vec<Task>, wanted: &Task) -> Option<Task> {
    let index = tasks.iter().position(|task| is_same(task, wanted))?;
    Some(tasks.remove(index))
}

/// Like [`take_same`], but falls back on a task with that title in another section.
fn take_same_or_moved(tasks: &mut Vec<Task>, wanted: &Task) -> Option<Task> {
    if let Some(same) = take_same(tasks, wanted) {
        return Some(same);
    }
    let index = tasks.iter().position(|task| task.title == wanted.title)?;
    Some(tasks.remove(index))
}

/// Makes one up if the tasks were only counted.
fn task_at(progress: &Progress, index: u32) -> Task {
    progress.task(index).cloned().unwrap_or_else(|| Task {
        title: progress.title(index),
        ..Task::default()
    })
}

/// The first list's ticks are work that was done before. A tick never stands in for a checkpoint.
pub fn first(entries: Vec<ListedTask>) -> Relisted {
    let mut outcome = Relisted::default();
    for ListedTask { task, is_ticked } in entries {
        if is_ticked && !task.checkpoint {
            outcome.passed.push(task);
        } else {
            outcome.open.push(task);
        }
    }
    outcome
}

pub fn later(old: &Progress, entries: Vec<ListedTask>) -> Relisted {
    let mut outcome = Relisted {
        passed: (0..old.done).map(|index| task_at(old, index)).collect(),
        ..Relisted::default()
    };
    let mut finished: Vec<_> = (0..old.done)
        .filter(|index| !old.deferred.contains(index))
        .map(|index| task_at(old, index))
        .collect();
    let mut open: Vec<_> = old.tasks.iter().skip(old.done as usize).cloned().collect();
    // Tasks that were only counted have no titles, so the first ticks stand for them.
    let mut untitled = if old.tasks.is_empty() {
        finished.len()
    } else {
        0
    };

    let mut rest = Vec::new();
    for entry in entries {
        if entry.is_ticked && untitled > 0 {
            untitled -= 1;
        } else if !entry.is_ticked || take_same_or_moved(&mut finished, &entry.task).is_none() {
            rest.push(entry);
        }
    }
    // A replan lists what remains.
    // Otherwise the list may be the old one, whose finished tasks nobody ticked.
    let repeats_all = finished
        .iter()
        .all(|task| rest.iter().any(|entry| is_same(&entry.task, task)));
    let may_repeat = old.stage != Stage::Replanning || (repeats_all && finished.len() > 1);
    for (place, ListedTask { task, is_ticked }) in rest.iter().cloned().enumerate() {
        let to_come = rest
            .iter()
            .skip(place)
            .filter(|entry| is_same(&entry.task, &task))
            .count();
        let is_surplus = to_come
            > open
                .iter()
                .filter(|earlier| is_same(earlier, &task))
                .count();
        if may_repeat && is_surplus && take_same(&mut finished, &task).is_some() {
            continue;
        }
        let earlier = take_same_or_moved(&mut open, &task);
        if is_ticked {
            outcome.ticked.push(task.title.clone());
        }
        if earlier.is_none() {
            mark_listed_again(&mut outcome.passed, old, &task);
        }
        let earlier = earlier.unwrap_or_default();
        outcome.open.push(Task {
            checkpoint: task.checkpoint || earlier.checkpoint,
            question: earlier.question,
            answer: earlier.answer,
            ..task
        });
    }
    // A task that came from a rejection was never in a list, so no list drops it.
    outcome.open.extend(
        open.extract_if(.., |task| !task.text.is_empty())
            .map(|task| Task { number: 0, ..task }),
    );
    outcome.dropped = open.into_iter().map(|task| task.title).collect();
    outcome
}

/// If the task was deferred earlier, notes that it has been listed again.
fn mark_listed_again(passed: &mut [Task], old: &Progress, task: &Task) {
    for (index, earlier) in (0..).zip(passed) {
        if old.deferred.contains(&index)
            && earlier.section != LISTED_AGAIN
            && earlier.title == task.title
        {
            earlier.section = LISTED_AGAIN.into();
            return;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `a` is open, `+a` ticked, and `x/a` stands under the heading `x`.
    fn entries(list: &str) -> Vec<ListedTask> {
        let entry = |word: &str| {
            let (section, title) = word
                .trim_start_matches('+')
                .split_once('/')
                .unwrap_or(("", word.trim_start_matches('+')));
            ListedTask {
                task: Task {
                    title: title.into(),
                    section: section.into(),
                    checkpoint: false,
                    ..Task::default()
                },
                is_ticked: word.starts_with('+'),
            }
        };
        list.split(' ').map(entry).collect()
    }

    /// The open tasks, the dropped ones and the wrongly ticked ones.
    fn relist(old: &str, done: u32, stage: Stage, new: &str) -> [String; 3] {
        let tasks: Vec<_> = entries(old).into_iter().map(|entry| entry.task).collect();
        let old = Progress {
            stage,
            total: tasks.len() as u32,
            tasks,
            done,
            ..Progress::default()
        };
        let outcome = later(&old, entries(new));
        assert_eq!(outcome.passed, old.tasks[..done as usize]);
        [
            outcome.open.into_iter().map(|task| task.title).collect(),
            outcome.dropped,
            outcome.ticked,
        ]
        .map(|titles| titles.join(" "))
    }

    #[test]
    fn a_list_finishes_nothing_and_loses_nothing_in_silence() {
        assert_eq!(
            relist("a b c", 1, Stage::Working, "+a b c"),
            ["b c", "", ""]
        );
        assert_eq!(
            relist("a b c", 1, Stage::Working, "a b c d"),
            ["b c d", "", ""]
        );
        assert_eq!(
            relist("a b c", 1, Stage::Working, "+a +b c"),
            ["b c", "", "b"]
        );
        assert_eq!(
            relist("a b c", 1, Stage::Working, "+a +renamed c"),
            ["renamed c", "b", "renamed"]
        );
        assert_eq!(relist("a b c", 1, Stage::Replanning, "c"), ["c", "b", ""]);
    }

    #[test]
    fn equal_titles_are_different_tasks() {
        assert_eq!(
            relist("x/t x/c y/t y/c", 2, Stage::Replanning, "y/t y/s y/c"),
            ["t s c", "", ""]
        );
        assert_eq!(
            relist("t c t c", 2, Stage::Working, "t c t c"),
            ["t c", "", ""]
        );
        assert_eq!(
            relist("t c t c", 2, Stage::Replanning, "t c"),
            ["t c", "", ""]
        );
        assert_eq!(relist("t c", 1, Stage::Replanning, "t c"), ["t c", "", ""]);
    }
}
