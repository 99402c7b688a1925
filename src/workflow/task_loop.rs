//! What a Stop does to the task in hand. Every block here spends from a capped budget, so the loop ends.

use super::signal::{self, Signal};
use super::{Checks, Hold, HoldKind, Situation, Stage, Workflow, guidance, task_prompt};
use crate::model::{Decided, Event, ExecutionMode, Message, Outbox};
use crate::say;

/// How the agent's turn ended.
#[derive(Clone, Copy, Debug)]
pub struct Report<'a> {
    pub message: &'a str,
    pub subagent_running: bool,
    /// The turn began with a question of the person's.
    pub was_answering: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub enum Step {
    Rest,
    /// Keep working, on this.
    Work(Message),
    /// A task was finished, and a checkpoint or Gate 3 comes next.
    ReachedBarrier,
}

pub fn advance(workflow: &mut Workflow, situation: Situation, report: Report, out: &mut Outbox) -> Decided<Step> {
    if situation.checks_withheld {
        return Ok(rest(workflow, HoldKind::Untrusted, say::checks_untrusted(), out));
    }
    let signal = signal::read(report.message, situation.prefs.replan.enabled);
    // In these modes the person or the agent's own subagents set the pace.
    let is_driven = !matches!(workflow.effective_mode(situation.prefs), ExecutionMode::Pair | ExecutionMode::Swarm);
    Ok(match signal {
        Some(Signal::Complete) if !is_driven => complete_undriven(workflow, situation, out)?,
        _ if !is_driven => Step::Rest,
        _ if report.subagent_running => {
            out.tell(say::waiting_for_subagent());
            Step::Rest
        }
        Some(Signal::Blocked(reason)) => {
            rest(workflow, HoldKind::Paused, say::agent_blocked(Hold::quote(&reason)), out)
        }
        Some(Signal::Replan) => replan(workflow, situation, out),
        Some(Signal::Complete) => complete(workflow, situation, out)?,
        None if report.was_answering => Step::Rest,
        None => retry(workflow, situation, say::agent::no_signal(), out),
    })
}

fn rest(workflow: &mut Workflow, kind: HoldKind, reason: Message, out: &mut Outbox) -> Step {
    workflow.put_on_hold(Hold::new(kind, reason), out);
    Step::Rest
}

/// Spends one iteration. The error is the reason to halt, if there was none left.
fn spend(workflow: &mut Workflow, situation: Situation) -> Result<(), Message> {
    let most = workflow.budget.iteration_cap(situation.prefs);
    if workflow.budget.iterations >= most {
        return Err(say::iterations_used(most));
    }
    workflow.budget.iterations += 1;
    Ok(())
}

fn replan(workflow: &mut Workflow, situation: Situation, out: &mut Outbox) -> Step {
    let most = situation.prefs.replan.max_replans_per_session;
    if workflow.budget.replans >= most {
        return rest(workflow, HoldKind::Halted, say::too_many_replans(most), out);
    }
    if let Err(reason) = spend(workflow, situation) {
        return rest(workflow, HoldKind::Halted, reason, out);
    }
    workflow.progress.stage = Stage::Replanning;
    workflow.budget.replans += 1;
    out.log(Event::ReplanOpened);
    Step::Work(guidance::list_tasks(workflow, situation))
}

fn retry(workflow: &mut Workflow, situation: Situation, why: Message, out: &mut Outbox) -> Step {
    let prompt = task_prompt::prompt(workflow, situation);
    if let Some(rejection) = workflow.dialogue.rejection.take()
        && rejection.heard_at.is_none()
    {
        return Step::Work(Message::lines([say::agent::sent_back(rejection.reason), prompt]));
    }
    let attempt = workflow.budget.attempt;
    let most = workflow.budget.attempt_cap(situation.prefs);
    // An agent that is never held back must not be counted as failing.
    if !situation.prefs.observes() {
        let task = workflow.progress.describe(workflow.progress.done);
        if attempt >= most {
            return rest(workflow, HoldKind::Halted, say::attempts_failed(task, attempt), out);
        }
        if let Err(reason) = spend(workflow, situation) {
            return rest(workflow, HoldKind::Halted, reason, out);
        }
        workflow.budget.attempt += 1;
        out.log(Event::AttemptFailed { task, attempt });
    }
    Step::Work(say::agent::retry(why, attempt.saturating_add(1), most, prompt))
}

fn complete(workflow: &mut Workflow, situation: Situation, out: &mut Outbox) -> Decided<Step> {
    if let Checks::Failed { command, output } = situation.checks()? {
        return Ok(retry(workflow, situation, say::agent::check_failed(command, output), out));
    }
    let spent = spend(workflow, situation);
    finish_task(workflow, situation, out)?;
    Ok(match spent {
        _ if !workflow.is_looping() => Step::ReachedBarrier,
        Ok(()) => Step::Work(task_prompt::prompt(workflow, situation)),
        Err(reason) => rest(workflow, HoldKind::Halted, reason, out),
    })
}

fn complete_undriven(workflow: &mut Workflow, situation: Situation, out: &mut Outbox) -> Decided<Step> {
    if let Checks::Failed { command, output } = situation.checks()? {
        out.tell(say::task_not_done(command, output));
        return Ok(Step::Rest);
    }
    // Nothing is blocked here, so running out of iterations halts nothing.
    let _ = spend(workflow, situation);
    let task = finish_task(workflow, situation, out)?;
    if !workflow.is_looping() {
        return Ok(Step::ReachedBarrier);
    }
    out.tell(say::task_finished(task));
    Ok(Step::Rest)
}

/// Returns the task's description.
fn finish_task(workflow: &mut Workflow, situation: Situation, out: &mut Outbox) -> Decided<Message> {
    let task = workflow.progress.describe(workflow.progress.done);
    workflow.progress.finish_task(workflow.effective_mode(situation.prefs) == ExecutionMode::Checkpoint);
    workflow.budget.attempt = 1;
    workflow.dialogue.rejection = None;
    if workflow.progress.stage == Stage::Done {
        let uncommitted = &situation.inspection(workflow)?.uncommitted;
        workflow.uncommitted.note_after_tasks(uncommitted);
    }
    out.log(Event::TaskCompleted { task: task.clone() });
    Ok(task)
}
