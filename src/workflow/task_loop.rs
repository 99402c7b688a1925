//! What a Stop does to the task in hand. Every block here spends from a capped budget, or comes at most once for
//! each task or prompt, so the loop ends.

use super::signal::{self, Signal};
use super::{Checks, Hold, HoldKind, InHand, Leftovers, Situation, Stage, Workflow};
use super::{guidance, task_prompt, verification};
use crate::model::{
    Bypass, BypassDetail, BypassReason, Consent, Decided, Error, Event, ExecutionMode, Message,
    Outbox, Work,
};
use crate::say;

/// How the agent's turn ended.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ending<'a> {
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Background {
    #[default]
    Nothing,
    /// A shell or a monitor, which may be a server that never ends.
    Command,
    /// A subagent or a workflow of the host's.
    Agent,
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

/// The first row that matches wins.
pub fn advance(
    workflow: &mut Workflow,
    situation: Situation,
    ending: Ending,
    out: &mut Outbox,
) -> Decided<Step> {
    if situation.checks_withheld {
        return Ok(rest(
            workflow,
            Hold::new(HoldKind::Untrusted, say::checks_untrusted()),
            out,
        ));
    }
    workflow.progress.in_hand.owes_baseline = false;
    workflow.progress.in_hand.waiting_since = None;
    // In these modes the person or the agent's own subagents set the pace.
    let is_driven = workflow.owner.lease().is_some()
        || !matches!(
            workflow.effective_mode(situation.prefs),
            ExecutionMode::Pair | ExecutionMode::Swarm
        );
    Ok(
        match (
            signal::read(ending.message, situation.prefs.replan.enabled),
            ending.background,
        ) {
            (Some(Signal::Complete), _) if !is_driven => {
                complete_undriven(workflow, situation, out)?
            }
            _ if !is_driven => Step::Rest,
            (Some(Signal::Blocked(reason)), _) => rest(
                workflow,
                Hold::for_task(HoldKind::Paused, say::agent_blocked(Hold::quote(&reason))),
                out,
            ),
            (Some(Signal::Replan), _) => replan(workflow, situation, out),
            (Some(Signal::Complete), _) => complete(workflow, situation, out)?,
            (Some(Signal::Waiting), Background::Nothing) => {
                retry(workflow, situation, say::agent::nothing_runs(), out)
            }
            (Some(Signal::Waiting), _) | (None, Background::Agent) => {
                workflow.progress.in_hand.waiting_since = Some(situation.now);
                out.tell_person(say::waiting_for_background());
                Step::Rest
            }
            (None, _) if ending.is_planning || ending.was_answering => Step::Rest,
            (None, Background::Command) if !workflow.progress.in_hand.was_told_of_waiting => {
                workflow.progress.in_hand.was_told_of_waiting = true;
                Step::Work(say::agent::wait_or_go_on())
            }
            (None, Background::Command) => {
                retry(workflow, situation, say::agent::wait_or_go_on(), out)
            }
            (None, _) if ending.was_prompted => {
                Step::Work(task_prompt::prompt(workflow, situation))
            }
            (None, _) => retry(workflow, situation, say::agent::no_signal(), out),
        },
    )
}

fn rest(workflow: &mut Workflow, hold: Hold, out: &mut Outbox) -> Step {
    workflow.put_on_hold(hold, out);
    Step::Rest
}

/// Spends one iteration. The error is the halt, if there was none left.
fn spend(workflow: &mut Workflow, situation: Situation) -> Result<(), Hold> {
    let most = workflow.budget.iteration_cap(situation.prefs);
    if workflow.budget.iterations >= most {
        return Err(Hold::new(HoldKind::Halted, say::iterations_used(most)));
    }
    workflow.budget.iterations += 1;
    Ok(())
}

fn replan(workflow: &mut Workflow, situation: Situation, out: &mut Outbox) -> Step {
    let most = situation.prefs.replan.max_replans_per_session;
    if workflow.budget.replans >= most {
        return rest(
            workflow,
            Hold::new(HoldKind::Halted, say::too_many_replans(most)),
            out,
        );
    }
    if let Err(halt) = spend(workflow, situation) {
        return rest(workflow, halt, out);
    }
    workflow.progress.stage = Stage::Replanning;
    workflow.budget.replans += 1;
    out.log(Event::ReplanOpened);
    Step::Work(guidance::list_tasks(workflow, situation))
}

/// Counts the attempt as failed, and halts the loop if that was the last.
pub fn fail_attempt(workflow: &mut Workflow, situation: Situation, out: &mut Outbox) {
    let (attempt, task) = (
        workflow.budget.attempt,
        workflow.progress.describe(workflow.progress.done),
    );
    if attempt >= workflow.budget.attempt_cap(situation.prefs) {
        return workflow.put_on_hold(
            Hold::for_task(HoldKind::Halted, say::attempts_failed(task, attempt)),
            out,
        );
    }
    if let Err(halt) = spend(workflow, situation) {
        return workflow.put_on_hold(halt, out);
    }
    workflow.budget.attempt += 1;
    out.log(Event::AttemptFailed { task, attempt });
}

fn retry(workflow: &mut Workflow, situation: Situation, why: Message, out: &mut Outbox) -> Step {
    let prompt = task_prompt::prompt(workflow, situation);
    if let Some(rejection) = workflow
        .dialogue
        .rejection
        .as_mut()
        .filter(|rejection| rejection.is_unheard())
    {
        rejection.is_passed_on = true;
        return Step::Work(Message::lines([
            say::agent::sent_back(&rejection.reason),
            prompt,
        ]));
    }
    let next = workflow.budget.attempt.saturating_add(1);
    // An agent that is never held back must not be counted as failing.
    if !situation.prefs.observes() {
        fail_attempt(workflow, situation, out);
    }
    match workflow.hold {
        Some(_) => Step::Rest,
        None => Step::Work(say::agent::retry(
            why,
            next,
            workflow.budget.attempt_cap(situation.prefs),
            prompt,
        )),
    }
}

fn complete(workflow: &mut Workflow, situation: Situation, out: &mut Outbox) -> Decided<Step> {
    if let Checks::Failed { command, output } = situation.checks()? {
        verification::note_failure(workflow, situation)?;
        return Ok(retry(
            workflow,
            situation,
            say::agent::task_fails_check(command, output),
            out,
        ));
    }
    if let Some(objection) = verification::objection(workflow, situation, out)? {
        return Ok(Step::Work(objection));
    }
    let spent = spend(workflow, situation);
    finish_task(workflow, situation, out)?;
    Ok(match spent {
        _ if !workflow.is_looping() => Step::ReachedBarrier,
        Err(halt) => rest(workflow, halt, out),
        Ok(()) if workflow.owner.lease().is_some() => Step::Rest,
        Ok(()) => Step::Work(task_prompt::prompt(workflow, situation)),
    })
}

fn complete_undriven(
    workflow: &mut Workflow,
    situation: Situation,
    out: &mut Outbox,
) -> Decided<Step> {
    if let Checks::Failed { command, output } = situation.checks()? {
        out.tell_person(say::task_not_done(command, output));
        return Ok(Step::Rest);
    }
    // Nothing is blocked here, so running out of iterations halts nothing.
    let _ = spend(workflow, situation);
    let task = finish_task(workflow, situation, out)?;
    if !workflow.is_looping() {
        return Ok(Step::ReachedBarrier);
    }
    out.tell_person(say::task_finished(task));
    Ok(Step::Rest)
}

/// Returns the task's description.
fn finish_task(
    workflow: &mut Workflow,
    situation: Situation,
    out: &mut Outbox,
) -> Decided<Message> {
    let task = workflow.progress.describe(workflow.progress.done);
    let work = account_for_task(workflow, situation, true)?;
    workflow
        .progress
        .finish_task(workflow.effective_mode(situation.prefs) == ExecutionMode::Checkpoint);
    move_on(workflow, situation)?;
    out.log(Event::TaskCompleted {
        task: task.clone(),
        work,
    });
    Ok(task)
}

/// Puts the task in hand off, and lifts a hold that was on its account. `reason` is fit to store.
pub fn defer(
    workflow: &mut Workflow,
    situation: Situation,
    consent: Consent,
    reason: &str,
    out: &mut Outbox,
) -> Decided<()> {
    if !workflow.progress.has_task() || workflow.progress.checkpoint.is_some() {
        return Err(Error::new(say::no_task_in_hand(), say::see_status()).into());
    }
    let task = workflow.progress.describe(workflow.progress.done);
    let work = account_for_task(workflow, situation, false)?;
    let hold = workflow
        .hold
        .take_if(|hold| hold.kind == HoldKind::Paused || hold.is_for_task());
    let reason = match hold {
        Some(hold) if reason.is_empty() => say::in_english(&hold.reason),
        _ => reason.to_owned(),
    };
    workflow.progress.defer_task();
    move_on(workflow, situation)?;
    let bypass = Bypass::new(
        BypassReason::TaskDeferred,
        consent.channel(),
        reason,
        say::task_deferred(task),
    );
    out.bypass(bypass.with(BypassDetail::Task(work)));
    Ok(())
}

/// What the task in hand has come to. What it has left uncommitted is noted for the runner.
fn account_for_task(workflow: &mut Workflow, situation: Situation, is_done: bool) -> Decided<Work> {
    let (inspection, index) = (situation.inspection(workflow)?, workflow.progress.done);
    let documents = workflow.documents.in_git(situation.prefix);
    let mut files = inspection.task_files.clone();
    if let Some(files) = &mut files {
        files.retain(|path| !documents.contains(path));
    }
    // A finished task's tick is committed with it. The documents are never set aside.
    let left = if is_done {
        &inspection.task_files
    } else {
        &files
    };
    if let Some(files) = left
        .clone()
        .filter(|_| workflow.owner.lease().is_some_and(|lease| lease.commits))
    {
        workflow.uncommitted.leftovers = Some(Leftovers {
            title: workflow.progress.title(index),
            files,
            is_done,
        });
    }
    Ok(Work {
        index,
        attempts: workflow.budget.attempt,
        files,
    })
}

fn move_on(workflow: &mut Workflow, situation: Situation) -> Decided<()> {
    workflow.budget.attempt = 1;
    workflow.dialogue.rejection = None;
    if workflow.progress.stage == Stage::Done {
        let uncommitted = &situation.inspection(workflow)?.uncommitted;
        workflow.uncommitted.note_after_tasks(uncommitted);
    }
    workflow.begin_task(situation)
}

impl Workflow {
    /// From now on, what changes in the checkout is the work of the task in hand.
    pub fn begin_task(&mut self, situation: Situation) -> Decided<()> {
        self.progress.in_hand = InHand {
            began: situation.inspection(self)?.snapshot.clone(),
            ..InHand::default()
        };
        Ok(())
    }
}
