//! `tasks`: giving the loop its list.

use super::{Barrier, Gate, Phase, Task, Workflow, gates, guidance};
use crate::documents::markdown;
use crate::model::error::{Error, Result};
use crate::model::redact;
use crate::model::text;
use crate::snapshot::Snapshot;
use crate::store::Record;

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
        let marks: Vec<_> = lowered.rmatch_indices("[checkpoint]").map(|(at, mark)| at..at + mark.len()).collect();
        let checkpoint = !marks.is_empty();
        marks.into_iter().take(8).for_each(|mark| title.replace_range(mark, ""));
        let title = redact::keep(&text::one_line(&title.replace("****", "").replace("``", "")), 200);
        (Task { title, checkpoint }, item.ticked)
    };
    markdown::checklist(checklist).into_iter().map(task).collect()
}

/// The new list with its finished tasks first, and how many those are.
fn merge(old: &Workflow, listed: Vec<(Task, bool)>) -> (Vec<Task>, usize) {
    let mut finished: Vec<_> = old.tasks.iter().take(old.task_index as usize).collect();
    let (mut done, mut open) = (Vec::new(), Vec::new());
    for (mut task, ticked) in listed {
        let same = finished.iter().position(|earlier| earlier.title == task.title).map(|at| finished.remove(at));
        task.checkpoint |= old.tasks.iter().any(|earlier| earlier.checkpoint && earlier.title == task.title);
        // Only the loop finishes a task that it was given, and a tick never stands in for a checkpoint.
        let is_known = old.tasks.iter().any(|earlier| earlier.title == task.title);
        let was_done_before = ticked && !is_known && !task.checkpoint;
        if was_done_before || same.is_some() { &mut done } else { &mut open }.push(task);
    }
    let count = done.len();
    done.append(&mut open);
    (done, count)
}

/// Starts execution, or ends a replan. No counter is reset, and no checkpoint that lay ahead is lost.
pub fn list(snap: &mut Snapshot, list: &List) -> Result<()> {
    gates::waive_through(snap, Gate::Review)?;
    let old = snap.running()?;
    let in_the_way = old.due().filter(|due| due.closes_source());
    let in_the_way = in_the_way.or(old.next_gate().filter(|gate| *gate != Gate::Merge).map(Barrier::Gate));
    if let Some(barrier) = in_the_way.filter(|_| !snap.prefs.observes()) {
        let cause = t!(
            "{barrier} is not passed, so tasks cannot be listed.",
            "{barrier}が未通過のため、タスクを登録できません。"
        );
        return Err(Error::new(cause, guidance::for_person(snap, barrier)));
    }
    if old.phase == Phase::Closure {
        let cause = t!("This workflow has passed Gate 3.", "このワークフローはゲート3を通過済みです。");
        return Err(Error::new(
            cause,
            t!("Begin the next with `ccc-hook start`.", "`ccc-hook start` で次を開始してください。"),
        ));
    }
    let (mut tasks, done, total) = match list {
        List::Count(count) => (Vec::new(), 0, *count as usize),
        List::Checklist { path, text } => {
            let (tasks, done) = merge(old, parse(text));
            if done == tasks.len() || tasks.len() > MAX_TASKS as usize {
                return Err(Error::new(
                    t!("{path} has {} open tasks.", "{path} の未完了タスクは {} 件です。", tasks.len() - done),
                    t!(
                        "List from 1 to {MAX_TASKS}, each as `- [ ] What to do`.",
                        "`- [ ] 作業内容` の形で 1〜{MAX_TASKS} 件を書いてください。"
                    ),
                ));
            }
            let total = tasks.len();
            (tasks, done, total)
        }
    };
    let ahead = |tasks: &[Task], done: usize| tasks.iter().skip(done).filter(|task| task.checkpoint).count();
    if ahead(&old.tasks, old.task_index as usize) > ahead(&tasks, done) {
        tasks.resize(tasks.len().max(1), Task { title: "The first task".into(), checkpoint: true });
        tasks.get_mut(done).into_iter().for_each(|task| task.checkpoint = true);
        snap.announce(t!(
            "The new list dropped a checkpoint, so its first open task is one.",
            "新しい一覧からチェックポイントが消えたため、最初の未完了タスクをチェックポイントにしました。"
        ));
    }
    let session = snap.actor.session.clone();
    let workflow = snap.workflow_mut()?;
    (workflow.task_index, workflow.total_tasks) = (done as u32, total as u32);
    // Gate 3 waits for the new tasks, unless it was asked for from outside before they were done.
    workflow.awaiting_gate.take_if(|_| workflow.phase == Phase::Verification);
    (workflow.tasks, workflow.phase, workflow.checked) = (tasks, Phase::Execution, None);
    workflow.owner = workflow.owner.take().or(session);
    if let List::Checklist { path, .. } = list {
        workflow.tasks_path = Some(path.clone());
    }
    snap.log(Record::new("tasks_listed").with("total", total).with("done", done));
    snap.tell(t!("Tasks to do: {}.", "未完了のタスク: {} 件。", total - done));
    Ok(())
}
