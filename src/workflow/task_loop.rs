//! What a Stop does to the current task. Every block here spends from a capped budget, or comes at
//! most once for each task or prompt, so the loop ends.

use serde::{Deserialize, Serialize};

use super::signal::{self, Signal};
use super::{
    CurrentTask, Hold, HoldKind, Stage, Workflow, WorkflowContext, guidance, task_prompt,
    verification,
};
use crate::model::{
    Bypass, BypassDetail, BypassReason, Consent, Decided, Error, Event, ExecutionMode, Known,
    Message, Outbox, Work,
};
use crate::say;

/// How the agent's turn ended.
#[derive(Clone, Copy, Debug, Default)]
pub struct TurnEnd<'a> {
    pub message: &'a str,
    pub background: Background,
    /// The host lets the agent plan, and change nothing.
    pub is_planning: bool,
    /// The turn began with a question of the person's.
    pub was_answering: bool,
    /// It is the first Stop since the person said anything.
    pub was_prompted: bool,
}

/// What still runs when the agent stops. Its end starts another turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Background {
    #[default]
    Nothing,
    /// A shell or a monitor, which may be a server that never ends, or a scheduled wake-up.
    Command,
    /// A subagent or a workflow of the host's.
    Agent,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub enum Step {
    LetStop,
    /// Keep working, on this.
    Work(Message),
    /// A task was finished, and a checkpoint or Gate 3 comes next.
    ReachedBarrier,
}

/// The first row that matches wins.
pub fn advance(
    workflow: &mut Workflow,
    context: WorkflowContext,
    turn: TurnEnd,
    out: &mut Outbox,
) -> Known<Step> {
    if context.checks_withheld {
        let hold = Hold::new(HoldKind::Untrusted, say::checks_untrusted());
        return Ok(hold_and_stop(workflow, hold, out));
    }
    workflow.progress.current.owes_baseline = false;
    workflow.progress.current.waiting_since = None;
    // In these modes the person or the agent's own subagents set the pace.
    let is_self_paced = matches!(
        workflow.effective_mode(context.prefs),
        ExecutionMode::Pair | ExecutionMode::Swarm
    );

    let signal = signal::read(turn.message, context.prefs.replan.enabled);
    match (signal, turn.background) {
        (Some(Signal::Complete), _) if is_self_paced => complete_undriven(workflow, context, out),
        _ if is_self_paced => Ok(Step::LetStop),
        (Some(Signal::Blocked(reason)), _) => {
            block(workflow, &reason, out);
            Ok(Step::LetStop)
        }
        (Some(Signal::Replan), _) => replan(workflow, context, out),
        (Some(Signal::Complete), _) => complete(workflow, context, out),
        (Some(Signal::Waiting), Background::Nothing) => {
            retry(workflow, context, say::agent::nothing_runs(), out)
        }
        (Some(Signal::Waiting), _) | (None, Background::Agent) => {
            workflow.progress.current.waiting_since = Some(context.now);
            out.tell_person(say::waiting_for_background());
            Ok(Step::LetStop)
        }
        (None, _) if turn.is_planning || turn.was_answering => Ok(Step::LetStop),
        (None, Background::Command) if !workflow.progress.current.was_told_of_waiting => {
            workflow.progress.current.was_told_of_waiting = true;
            Ok(Step::Work(say::agent::wait_or_go_on()))
        }
        (None, Background::Command) => retry(workflow, context, say::agent::wait_or_go_on(), out),
        (None, _) if turn.was_prompted => Ok(Step::Work(task_prompt::prompt(workflow, context)?)),
        (None, _) => retry(workflow, context, say::agent::no_signal(), out),
    }
}

/// Pauses the loop for what the agent is blocked on, and keeps that with the task.
pub fn block(workflow: &mut Workflow, reason: &str, out: &mut Outbox) {
    let question = Hold::quote(reason);
    let index = workflow.progress.done as usize;
    if let Some(task) = workflow.progress.tasks.get_mut(index) {
        task.question.clone_from(&question);
        task.answer.clear();
    }
    workflow.put_on_hold(
        Hold::for_task(HoldKind::Paused, say::agent_blocked(question)),
        out,
    );
}

fn hold_and_stop(workflow: &mut Workflow, hold: Hold, out: &mut Outbox) -> Step {
    workflow.put_on_hold(hold, out);
    Step::LetStop
}

/// Spends one iteration. The error is the halt, if there was none left.
pub fn spend_iteration(workflow: &mut Workflow, context: WorkflowContext) -> Result<(), Hold> {
    let cap = workflow.budget.iteration_cap(context.prefs);
    if workflow.budget.iterations >= cap {
        return Err(Hold::new(HoldKind::Halted, say::iterations_used(cap)));
    }
    workflow.budget.iterations += 1;
    Ok(())
}

pub fn replan(workflow: &mut Workflow, context: WorkflowContext, out: &mut Outbox) -> Known<Step> {
    let cap = context.prefs.replan.max_replans_per_session;
    if workflow.budget.replans >= cap {
        let halt = Hold::new(HoldKind::Halted, say::too_many_replans(cap));
        return Ok(hold_and_stop(workflow, halt, out));
    }
    if let Err(halt) = spend_iteration(workflow, context) {
        return Ok(hold_and_stop(workflow, halt, out));
    }
    workflow.progress.stage = Stage::Replanning;
    workflow.budget.replans += 1;
    out.log(Event::ReplanOpened);
    Ok(Step::Work(guidance::list_tasks(workflow, context)?))
}

/// Counts the attempt as failed, and halts the loop if that was the last.
pub fn fail_attempt(workflow: &mut Workflow, context: WorkflowContext, out: &mut Outbox) {
    let attempt = workflow.budget.attempt;
    let task = workflow.progress.describe(workflow.progress.done);
    if attempt >= workflow.budget.attempt_cap(context.prefs) {
        return workflow.put_on_hold(
            Hold::for_task(HoldKind::Halted, say::attempts_failed(task, attempt)),
            out,
        );
    }
    if let Err(halt) = spend_iteration(workflow, context) {
        return workflow.put_on_hold(halt, out);
    }
    workflow.budget.attempt += 1;
    out.log(Event::AttemptFailed { task, attempt });
}

fn retry(
    workflow: &mut Workflow,
    context: WorkflowContext,
    why: Message,
    out: &mut Outbox,
) -> Known<Step> {
    let prompt = task_prompt::prompt(workflow, context)?;
    if let Some(rejection) = &mut workflow.dialogue.rejection
        && rejection.is_unheard()
    {
        rejection.is_passed_on = true;
        let reason = say::agent::sent_back(&rejection.reason);
        return Ok(Step::Work(Message::lines([reason, prompt])));
    }
    let next = workflow.budget.attempt.saturating_add(1);
    // An agent that is never sent back must not be counted as failing.
    if !context.prefs.observes() {
        fail_attempt(workflow, context, out);
    }
    if workflow.hold.is_some() {
        return Ok(Step::LetStop);
    }
    let cap = workflow.budget.attempt_cap(context.prefs);
    Ok(Step::Work(say::agent::retry(why, next, cap, prompt)))
}

fn complete(workflow: &mut Workflow, context: WorkflowContext, out: &mut Outbox) -> Known<Step> {
    if let Some(failed) = context.checks()?.failure() {
        verification::note_failure(workflow, context)?;
        return retry(
            workflow,
            context,
            say::agent::task_fails_check(&failed.command, failed.explanation()),
            out,
        );
    }
    if let Some(objection) = verification::objection(workflow, context, out)? {
        return Ok(Step::Work(objection));
    }
    let spent = spend_iteration(workflow, context);
    finish_task(workflow, context, work_in_checkout(workflow, context)?, out)?;
    Ok(match spent {
        _ if !workflow.is_looping() => Step::ReachedBarrier,
        Err(halt) => hold_and_stop(workflow, halt, out),

        Ok(()) => Step::Work(task_prompt::prompt(workflow, context)?),
    })
}

fn complete_undriven(
    workflow: &mut Workflow,
    context: WorkflowContext,
    out: &mut Outbox,
) -> Known<Step> {
    if let Some(failed) = context.checks()?.failure() {
        out.tell_person(say::task_not_done(&failed.command, failed.explanation()));
        return Ok(Step::LetStop);
    }
    // Nothing is blocked here, so running out of iterations halts nothing.
    let _ = spend_iteration(workflow, context);
    let task = finish_task(workflow, context, work_in_checkout(workflow, context)?, out)?;
    if !workflow.is_looping() {
        return Ok(Step::ReachedBarrier);
    }
    out.tell_person(say::task_finished(task));
    Ok(Step::LetStop)
}

/// Returns the task's description.
pub fn finish_task(
    workflow: &mut Workflow,
    context: WorkflowContext,
    work: Work,
    out: &mut Outbox,
) -> Known<Message> {
    let task = workflow.progress.describe(workflow.progress.done);

    workflow
        .verification
        .ignored_source
        .extend(context.ignored_source()?.iter().cloned());
    workflow
        .progress
        .finish_task(workflow.effective_mode(context.prefs) == ExecutionMode::Checkpoint);
    go_to_next_task(workflow, context)?;
    out.log(Event::TaskCompleted {
        task: task.clone(),
        work,
    });
    Ok(task)
}

/// Defers the current task and those that need it, and lifts a hold that it caused.
/// `reason` is already redacted.
pub fn defer(
    workflow: &mut Workflow,
    context: WorkflowContext,
    consent: Consent,
    reason: &str,
    out: &mut Outbox,
) -> Decided<()> {
    if !workflow.progress.has_task() || workflow.progress.checkpoint.is_some() {
        return Err(Error::new(say::no_task_in_hand(), say::see_status()).into());
    }

    let hold = workflow
        .hold
        .take_if(|hold| hold.kind == HoldKind::Paused || hold.is_for_task());
    let reason = match hold {
        Some(hold) if reason.is_empty() => say::in_english(&hold.reason),
        _ => reason.to_owned(),
    };
    defer_one(workflow, context, consent, reason, out)?;
    while let Some((task, needed)) = workflow.progress.stranded() {
        workflow.focus(task);
        defer_one(
            workflow,
            context,
            consent,
            say::in_english(&say::needs_deferred(needed)),
            out,
        )?;
    }
    Ok(())
}

fn defer_one(
    workflow: &mut Workflow,
    context: WorkflowContext,
    consent: Consent,
    reason: String,
    out: &mut Outbox,
) -> Known<()> {
    let task = workflow.progress.describe(workflow.progress.done);
    let mut work = work_in_checkout(workflow, context)?;
    // What has changed in the checkout meanwhile is then the person's.
    if workflow.owner.is_runner() {
        work.files = None;
    }
    workflow.progress.defer_task();
    go_to_next_task(workflow, context)?;
    let bypass = Bypass::new(
        BypassReason::TaskDeferred,
        consent.channel(),
        reason,
        say::task_deferred(task),
    );
    out.bypass(bypass.with(BypassDetail::Task(work)));
    Ok(())
}

/// The current task's attempts, and the files that have changed in the checkout since it began.
pub fn work_in_checkout(workflow: &Workflow, context: WorkflowContext) -> Known<Work> {
    let documents = workflow.documents.in_git(context.prefix);
    let mut files = context.inspection()?.task_files.clone();
    if let Some(files) = &mut files {
        files.retain(|path| !documents.contains(path));
    }
    Ok(Work {
        index: workflow.progress.done,
        attempts: workflow.budget.attempt,
        files,
        account: None,
    })
}

fn go_to_next_task(workflow: &mut Workflow, context: WorkflowContext) -> Known<()> {
    let next = workflow
        .progress
        .tasks
        .get_mut(workflow.progress.done as usize);
    workflow.budget.attempt = next
        .map_or(0, |task| std::mem::take(&mut task.attempt))
        .max(1);
    workflow.dialogue.rejection = None;
    if workflow.progress.stage == Stage::Done {
        let uncommitted = &context.inspection()?.uncommitted;
        if workflow.is_committed_by_runner() {
            // All of the tasks' work is committed, so what is not is the person's.
            workflow.uncommitted.note_before_tasks(uncommitted);
        }
        workflow.uncommitted.note_after_tasks(uncommitted);
    }
    workflow.begin_task(context)
}

impl Workflow {
    fn is_committed_by_runner(&self) -> bool {
        self.owner.is_runner() && !self.run.has_left_work
    }

    /// From now on, what changes in the checkout is the work of the current task.
    pub fn begin_task(&mut self, context: WorkflowContext) -> Known<()> {
        // The runner tells a task's files from its commits.
        let start = if self.is_committed_by_runner() {
            None
        } else {
            context.inspection()?.task_start.clone()
        };
        self.progress.current = CurrentTask {
            start,
            ..CurrentTask::default()
        };
        Ok(())
    }
}
