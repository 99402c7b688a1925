//! The rows of the Stop table that drive the tasks. Every block here spends from a capped budget, so the loop ends.

use super::signal::{self, Signal};
use super::stop::{Stop, Verdict};
use super::{Checks, ExecutionMode, HoldKind, Phase, gates, guidance, lifecycle};
use crate::model::error::Result;
use crate::snapshot::Snapshot;
use crate::store::Record;

/// None when a task was finished and a checkpoint or Gate 3 comes next.
pub fn turn(snap: &mut Snapshot, stop: &Stop, answering: bool) -> Result<Option<Verdict>> {
    if snap.prefs.verify_is_untrusted() {
        return hold(snap, HoldKind::Untrusted, &gates::untrusted_checks(snap));
    }
    let driven = !matches!(snap.running()?.mode(&snap.prefs), ExecutionMode::Pair | ExecutionMode::Swarm);
    match signal::read(&stop.message, snap.prefs.get("replan.enabled")) {
        Some(Signal::Complete) if !driven => complete(snap, driven),
        _ if !driven => Ok(Some(Verdict::LetStop)),
        _ if stop.subagent_running => {
            snap.tell(t!(
                "A background subagent is still running; the loop waits for it.",
                "バックグラウンドのサブエージェントが実行中のため、ループは待機します。"
            ));
            Ok(Some(Verdict::LetStop))
        }
        Some(Signal::Blocked(reason)) => hold(
            snap,
            HoldKind::Paused,
            &t!("the agent is blocked: {reason}", "エージェントが先に進めません: {reason}"),
        ),
        Some(Signal::Replan) => replan(snap),
        Some(Signal::Complete) => complete(snap, driven),
        None if answering => Ok(Some(Verdict::LetStop)),
        None => retry(snap, "You stopped without a signal."),
    }
}

fn hold(snap: &mut Snapshot, kind: HoldKind, reason: &str) -> Result<Option<Verdict>> {
    lifecycle::hold(snap, kind, reason).map(|()| Some(Verdict::LetStop))
}

/// Spends one iteration, and gives the reason to halt if there was none left.
fn spend(snap: &mut Snapshot) -> Result<Option<String>> {
    let most = snap.running()?.max_iterations(&snap.prefs);
    let workflow = snap.workflow_mut()?;
    let exhausted = workflow.global_iteration >= most;
    workflow.global_iteration += u32::from(!exhausted);
    Ok(exhausted.then(|| t!("it has used its {most} iterations", "反復回数が上限の {most} 回に達しました")))
}

fn replan(snap: &mut Snapshot) -> Result<Option<Verdict>> {
    let most: u32 = snap.prefs.get("replan.max_replans_per_session");
    let too_many =
        || t!("the agent asked to replan more than {most} times", "再計画の回数が上限の {most} 回を超えました");
    let exhausted = if snap.running()?.replan_count >= most { Some(too_many()) } else { spend(snap)? };
    if let Some(reason) = exhausted {
        return hold(snap, HoldKind::Halted, &reason);
    }
    let workflow = snap.workflow_mut()?;
    (workflow.phase, workflow.replan_count) = (Phase::Replan, workflow.replan_count + 1);
    snap.log(Record::new("replan_opened"));
    Ok(Some(Verdict::Block(guidance::list_tasks(snap, snap.running()?))))
}

fn retry(snap: &mut Snapshot, why: &str) -> Result<Option<Verdict>> {
    if let Some(rejection) = snap.workflow_mut()?.rejection.take().filter(|rejection| rejection.heard_at.is_none()) {
        let task = guidance::task(snap, snap.running()?);
        return Ok(Some(Verdict::Block(format!("{}\n{task}", guidance::sent_back(&rejection.reason)))));
    }
    let workflow = snap.running()?;
    let (attempts, most) = (workflow.task_iteration, workflow.max_attempts(&snap.prefs));
    let task = workflow.describe_task(workflow.task_index);
    // An agent that is never held back must not be counted as failing.
    if !snap.prefs.observes() {
        let too_many = || t!("{task} failed {attempts} attempts", "{task}が {attempts} 回失敗しました");
        if let Some(reason) = if attempts >= most { Some(too_many()) } else { spend(snap)? } {
            return hold(snap, HoldKind::Halted, &reason);
        }
        snap.workflow_mut()?.task_iteration += 1;
        snap.log(Record::new("attempt_failed").with("task", task).with("attempt", attempts));
    }
    let prompt = guidance::task(snap, snap.running()?);
    Ok(Some(Verdict::Block(format!("{why}\nAttempt {} of {most}. {prompt}", attempts.saturating_add(1)))))
}

fn complete(snap: &mut Snapshot, driven: bool) -> Result<Option<Verdict>> {
    if let Checks::Failed { command, output } = gates::checks(snap)? {
        if driven {
            return retry(snap, &format!("The task is not done: `{command}` fails.\n{output}\n"));
        }
        snap.tell(t!(
            "The task is not done: `{command}` fails.\n{output}",
            "タスクは未完了です。`{command}` が失敗しました。\n{output}"
        ));
        return Ok(Some(Verdict::LetStop));
    }
    let exhausted = spend(snap)?.filter(|_| driven);
    let every_task = snap.running()?.mode(&snap.prefs) == ExecutionMode::Checkpoint;
    let workflow = snap.workflow_mut()?;
    let (index, task) = (workflow.task_index, workflow.describe_task(workflow.task_index));
    let marked = workflow.task(index).is_some_and(|task| task.checkpoint);
    if marked || (every_task && !workflow.tasks.iter().any(|task| task.checkpoint)) {
        workflow.checkpoint = Some(index);
    }
    (workflow.task_index, workflow.task_iteration, workflow.rejection) = (index.saturating_add(1), 1, None);
    workflow.settle();
    let goes_on = workflow.is_looping();
    snap.log(Record::new("task_completed").with("task", &task));
    match exhausted {
        _ if !goes_on => Ok(None),
        Some(reason) => hold(snap, HoldKind::Halted, &reason),
        None if driven => Ok(Some(Verdict::Block(guidance::task(snap, snap.running()?)))),
        None => {
            snap.tell(t!("Finished {task}.", "{task}が完了しました。"));
            Ok(Some(Verdict::LetStop))
        }
    }
}
