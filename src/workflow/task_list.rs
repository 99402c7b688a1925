//! `tasks`: giving the loop its list.

use super::{Progress, Situation, Stage, Standing, Task, Workflow, guidance, waivers};
use crate::documents::{self, markdown};
use crate::model::{Barrier, Decided, Error, Event, Gate, Outbox, Phase, Result, redact, text};
use crate::say;

pub const MAX_TASKS: u32 = 1000;

#[derive(Clone, Debug)]
pub enum List {
    /// A Markdown checklist, and its path as the state names it.
    Checklist {
        path: String,
        text: String,
    },
    Count(u32),
}

/// The checklist's tasks, each with whether it is ticked.
pub fn parse(checklist: &str) -> Vec<(Task, bool)> {
    let task = |item: markdown::Checkbox| {
        let lowered = item.text.to_ascii_lowercase();
        let mut title = item.text;
        for (at, mark) in lowered.rmatch_indices("[checkpoint]").take(8) {
            title.replace_range(at..at + mark.len(), "");
        }
        let title = redact::keep(&text::one_line(&title.replace("****", "").replace("``", "")), 200);
        (Task { title, checkpoint: lowered.contains("[checkpoint]") }, item.ticked)
    };
    markdown::checklist(checklist).into_iter().map(task).collect()
}

/// Starts execution, or ends a replan. No counter is reset, and no checkpoint that lay ahead is lost.
pub fn list(workflow: &mut Workflow, situation: Situation, list: &List, out: &mut Outbox) -> Decided<()> {
    waivers::waive_ahead(workflow, situation, Gate::closes_source, out);
    check_time_has_come(workflow, situation)?;
    if workflow.progress.stage == Stage::Unlisted {
        let uncommitted = &situation.inspection(workflow)?.uncommitted;
        workflow.uncommitted.note_before_tasks(uncommitted);
    }
    let old = &workflow.progress;
    let mut new = match list {
        List::Count(total) => Progress { total: *total, ..Progress::default() },
        // The list is left out of the change that Gate 3 approves, so it must not be source.
        List::Checklist { path, .. } if !documents::is_prose(path) => {
            return Err(Error::new(say::source_is_no_document(path), say::name_markdown()).into());
        }
        List::Checklist { path, text } => {
            let new = merge(old, parse(text));
            if new.done == new.total || new.total > MAX_TASKS {
                return Err(
                    Error::new(say::open_tasks(path, new.total - new.done), say::list_between(MAX_TASKS)).into()
                );
            }
            workflow.documents.tasks = Some(path.clone());
            new
        }
    };
    if checkpoints_ahead(old) > checkpoints_ahead(&new) {
        match new.tasks.get_mut(new.done as usize) {
            Some(first_open) => first_open.checkpoint = true,
            None => new.tasks.push(Task { title: "The first task".into(), checkpoint: true }),
        }
        out.announce(say::checkpoint_moved());
    }
    // Gate 3 waits for the new tasks, unless it was asked for from outside before the old ones were done.
    if old.stage == Stage::Done && *workflow.gates.standing(Gate::Merge) == Standing::Awaited {
        workflow.gates.set(Gate::Merge, Standing::Ahead);
    }
    out.log(Event::TasksListed { total: new.total, done: new.done });
    out.tell(say::tasks_to_do(new.total - new.done));
    workflow.progress = Progress { stage: Stage::Working, checkpoint: old.checkpoint, ..new };
    workflow.dialogue.checked = None;
    if workflow.owner.is_vacant() {
        workflow.owner.hand_to(situation.actor.session.as_deref());
    }
    Ok(())
}

fn check_time_has_come(workflow: &Workflow, situation: Situation) -> Result<()> {
    let barriers = [workflow.due(), workflow.gates.next().map(Barrier::Gate)];
    if let Some(barrier) = barriers.into_iter().flatten().find(|barrier| barrier.closes_source())
        && !situation.prefs.observes()
    {
        return Err(Error::new(say::tasks_too_early(barrier), guidance::how_to_pass(workflow, situation, barrier)));
    }
    if workflow.phase() == Phase::Closure {
        return Err(Error::new(say::past_gate_3(), say::begin_the_next()));
    }
    Ok(())
}

/// The new list, with its finished tasks first.
fn merge(old: &Progress, listed: Vec<(Task, bool)>) -> Progress {
    let mut finished: Vec<_> = old.tasks.iter().take(old.done as usize).collect();
    let (mut done, mut open) = (Vec::new(), Vec::new());
    for (mut task, ticked) in listed {
        let is_known = old.tasks.iter().any(|earlier| earlier.title == task.title);
        task.checkpoint |= old.tasks.iter().any(|earlier| earlier.checkpoint && earlier.title == task.title);
        if let Some(index) = finished.iter().position(|earlier| earlier.title == task.title) {
            finished.remove(index);
            done.push(task);
        } else if ticked && !is_known && !task.checkpoint {
            // Only the loop finishes a task that it was given, and a tick never stands in for a checkpoint.
            done.push(task);
        } else {
            open.push(task);
        }
    }
    let count = |tasks: &[Task]| u32::try_from(tasks.len()).unwrap_or(u32::MAX);
    let tasks = [done.as_slice(), open.as_slice()].concat();
    Progress { done: count(&done), total: count(&tasks), tasks, ..Progress::default() }
}

fn checkpoints_ahead(progress: &Progress) -> usize {
    progress.tasks.iter().skip(progress.done as usize).filter(|task| task.checkpoint).count()
}
