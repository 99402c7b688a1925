//! `tasks`: giving the loop its list.

use std::collections::HashMap;

use super::relisting::{self, ListedTask, Relisted};
use super::{Progress, Stage, Task, Workflow, WorkflowContext, guidance, verification, waivers};
use crate::documents::{self, tasks};
use crate::model::{
    Barrier, Decided, Error, Event, Gate, Known, Message, Outbox, Result, redact, text,
};
use crate::say;

pub const MAX_TASKS: u32 = 1000;

#[derive(Clone, Debug)]
pub enum List {
    /// A task list, and its path as the state names it.
    Document {
        path: String,
        text: String,
    },
    Count(u32),
}

fn entry(listed: &tasks::Listed) -> ListedTask {
    let section = if listed.section.is_empty() {
        String::new()
    } else {
        text::short_digest(&listed.section, 6)
    };
    let title = redact::for_storage(&text::one_line(&listed.title), 200);
    ListedTask {
        task: Task {
            title,
            checkpoint: listed.checkpoint,
            section,
            ..Task::default()
        },
        is_ticked: listed.ticked,
    }
}

/// The workflow's list as its file has it now. One that cannot be read has no tasks.
fn on_disk(workflow: &Workflow, context: WorkflowContext) -> Known<Vec<tasks::Listed>> {
    if let Some(path) = &workflow.documents.tasks
        && let Some(text) = context.task_list()?
        && let Ok(listing) = tasks::read(path, text)
    {
        return Ok(listing.tasks);
    }
    Ok(Vec::new())
}

/// All that the list says of the current task.
pub fn whole_text(workflow: &Workflow, context: WorkflowContext) -> Known<Option<String>> {
    let progress = &workflow.progress;
    let Some(task) = progress.task(progress.done) else {
        return Ok(None);
    };
    // Tasks with the same title are counted from the end, since finished ones may be deleted.
    let later_tasks = progress.tasks.iter().skip(progress.done as usize + 1);
    let later_duplicates = later_tasks
        .filter(|later| relisting::is_same(later, task))
        .count();
    // Redacting every title would take longer than all the rest of a hook.
    let start = redact::unchanged_start(&task.title);
    let listed = on_disk(workflow, context)?
        .into_iter()
        .filter(|listed| listed.title.starts_with(start))
        .filter(|listed| relisting::is_same(&entry(listed).task, task))
        .nth_back(later_duplicates);
    Ok(listed.map(|listed| listed.text))
}

/// The open tasks in the list's file that the loop was never given.
pub fn unknown_to_the_loop(workflow: &Workflow, context: WorkflowContext) -> Known<Vec<Task>> {
    let mut known: Vec<_> = workflow
        .progress
        .tasks
        .iter()
        .map(|task| task.title.as_str())
        .collect();
    let mut unknown = Vec::new();
    for ListedTask { task, is_ticked } in on_disk(workflow, context)?.iter().map(entry) {
        match known.iter().position(|title| *title == task.title) {
            Some(place) => drop(known.swap_remove(place)),
            None if !is_ticked && !workflow.progress.tasks.is_empty() => unknown.push(task),
            None => {}
        }
    }
    Ok(unknown)
}

/// Starts execution, or ends a replan.
/// No counter is reset, and no checkpoint that lay ahead is lost.
pub fn list(
    workflow: &mut Workflow,
    context: WorkflowContext,
    list: &List,
    out: &mut Outbox,
) -> Decided<()> {
    waivers::waive_ahead(workflow, context, Gate::closes_source, out)?;
    check_phase(workflow, context)?;
    let old = workflow.progress.clone();
    let (mut outcome, total) = match list {
        List::Count(count) if old.tasks.is_empty() => {
            (Relisted::default(), old.done.saturating_add(*count))
        }
        List::Count(count) => (
            relisting::later(&old, Vec::new()),
            old.done.saturating_add(*count),
        ),
        List::Document { path, text } => {
            let outcome = read(&old, path, text, out)?;
            workflow.documents.tasks = Some(path.clone());
            let total = outcome.passed.len() + outcome.open.len();
            (outcome, u32::try_from(total).unwrap_or(u32::MAX))
        }
    };
    keep_checkpoints(&old, &mut outcome, out);
    report_losses(&outcome, out);

    let done = u32::try_from(outcome.passed.len())
        .unwrap_or(u32::MAX)
        .max(old.done);
    out.log(Event::TasksListed { total, done });
    out.tell_person(say::tasks_to_do(total - done));
    let tasks = numbered(outcome.passed, outcome.open);
    workflow.progress = Progress {
        stage: Stage::Working,
        tasks,
        total,
        done,
        ..old.clone()
    };
    follow_tasks(workflow, &old);
    if matches!(old.stage, Stage::Unlisted | Stage::Done) {
        workflow.begin_task(context)?;
    }
    if old.stage == Stage::Unlisted {
        verification::await_baseline(workflow, context)?;
        if let Some(notice) = workflow.budget.fit(total - done, context.prefs) {
            out.announce(notice);
        }
    }
    // Gate 3 waits for the new tasks, unless it was asked for from outside before the old ones were
    // done.
    if old.stage == Stage::Done {
        workflow.put_gate_3_ahead(out);
    }
    workflow.dialogue.checked = None;
    if workflow.owner.is_vacant() {
        workflow.owner.hand_to(context.actor.session.as_ref());
    }
    Ok(())
}

fn read(old: &Progress, path: &str, text: &str, out: &mut Outbox) -> Result<Relisted> {
    if !documents::can_be_read(path) {
        return Err(Error::new(
            say::source_is_no_document(path),
            say::name_markdown(),
        ));
    }
    let listing =
        tasks::read(path, text).map_err(|fault| super::wording::unreadable_list(path, &fault))?;
    if listing.tasks.len() > MAX_TASKS as usize {
        return Err(count_out_of_range(path, listing.tasks.len()));
    }
    let entries = in_order(path, &listing.tasks)?;
    let outcome = if old.stage == Stage::Unlisted {
        relisting::first(entries)
    } else {
        relisting::later(old, entries)
    };
    if outcome.open.is_empty() {
        return Err(count_out_of_range(path, 0));
    }
    out.messages
        .notices
        .extend(super::wording::what_was_read(path, &listing));
    Ok(outcome)
}

/// Each comes after those that it needs. For now its number is its place in the document.
fn in_order(path: &str, listed: &[tasks::Listed]) -> Result<Vec<ListedTask>> {
    let orders = tasks::order::of(listed);
    let sorted = tasks::order::sorted(&orders).map_err(|cycle| {
        let titles = cycle
            .iter()
            .filter_map(|position| listed.get(*position))
            .map(|task| entry(task).task.title);
        Error::new(
            say::tasks_need_each_other(path, some_titles(&Vec::from_iter(titles))),
            say::break_the_cycle(),
        )
    })?;
    let mut entries = Vec::new();
    for position in sorted {
        if let (Some(listed), Some(order)) = (listed.get(position), orders.get(position)) {
            let mut entry = entry(listed);
            entry.task.number = position as u32 + 1;
            entry.task.needs = order
                .needs
                .iter()
                .map(|needed| *needed as u32 + 1)
                .collect();
            entry.task.group = order.group;
            entry.task.files = order
                .files
                .iter()
                .map(|name| text::short_digest(name, 6))
                .collect();
            entries.push(entry);
        }
    }
    Ok(entries)
}

/// Numbers all the tasks by their places now. An open task goes on needing only open ones.
fn numbered(passed: Vec<Task>, open: Vec<Task>) -> Vec<Task> {
    let first = passed.len() as u32 + 1;
    let numbers: HashMap<_, _> = open.iter().map(|task| task.number).zip(first..).collect();
    let passed = passed.into_iter().map(|task| Task {
        number: 0,
        needs: Vec::new(),
        ..task
    });
    let open = open.into_iter().map(|task| Task {
        number: 0,
        needs: task
            .needs
            .iter()
            .filter_map(|needed| numbers.get(needed).copied())
            .collect(),
        ..task
    });
    passed.chain(open).collect()
}

/// The runner's clients and unfinished work stay with their tasks, whose numbers have changed.
/// If the list no longer has such a task, its work goes to the first that has none.
fn follow_tasks(workflow: &mut Workflow, old: &Progress) {
    let new = &workflow.progress;
    let mut numbers = HashMap::new();
    let mut unmatched = Vec::new();
    for assignment in &workflow.run.assignments {
        let Some(index) = (0..old.total).find(|index| old.number(*index) == assignment.task) else {
            continue;
        };
        let mut open = (new.done..new.total)
            .filter(|index| !numbers.values().any(|taken| *taken == index + 1));
        match open.find(|candidate| new.title(*candidate) == old.title(index)) {
            Some(found) => drop(numbers.insert(assignment.task, found + 1)),
            None if index < old.done => drop(numbers.insert(assignment.task, index + 1)),
            None => unmatched.push(assignment.task),
        }
    }
    for task in unmatched {
        let free = (new.done + 1..=new.total)
            .find(|number| !numbers.values().any(|taken| taken == number));
        numbers.extend(free.map(|number| (task, number)));
    }
    workflow.run.renumber(|task| numbers.get(&task).copied());
    for client in workflow.owner.clients_mut() {
        client.task = client
            .task
            .map(|task| numbers.get(&task).copied().unwrap_or(0));
    }
}

fn count_out_of_range(path: &str, count: usize) -> Error {
    Error::new(say::open_tasks(path, count), say::list_between(MAX_TASKS))
}

/// Tasks come after Gate 2.
fn check_phase(workflow: &Workflow, context: WorkflowContext) -> Decided<()> {
    let barriers = [workflow.due(), workflow.gates.next().map(Barrier::Gate)];
    if let Some(barrier) = barriers
        .into_iter()
        .flatten()
        .find(|barrier| barrier.closes_source())
        && !context.prefs.observes()
    {
        let hint = guidance::how_to_pass(workflow, context, barrier)?;
        return Err(Error::new(say::tasks_too_early(barrier), hint).into());
    }

    Ok(())
}

fn keep_checkpoints(old: &Progress, new: &mut Relisted, out: &mut Outbox) {
    let ahead = old
        .tasks
        .iter()
        .skip(old.done as usize)
        .filter(|task| task.checkpoint)
        .count();
    if new.open.iter().filter(|task| task.checkpoint).count() >= ahead {
        return;
    }
    match new.open.first_mut() {
        Some(first) => first.checkpoint = true,
        None => new.open.push(Task {
            title: old.title(old.total),
            checkpoint: true,
            ..Task::default()
        }),
    }
    out.log(Event::CheckpointMoved);
    out.announce(say::checkpoint_moved());
}

fn some_titles(titles: &[String]) -> Message {
    say::some_of(titles.iter().map(Message::from), 10)
}

fn report_losses(outcome: &Relisted, out: &mut Outbox) {
    if !outcome.dropped.is_empty() {
        out.log(Event::TasksDropped {
            titles: outcome.dropped.clone(),
        });
        out.announce(say::tasks_dropped(some_titles(&outcome.dropped)));
    }
    if !outcome.ticked.is_empty() {
        out.log(Event::TicksIgnored {
            titles: outcome.ticked.clone(),
        });
        out.announce(say::ticks_ignored(some_titles(&outcome.ticked)));
    }
}
