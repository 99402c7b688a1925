//! What the runner is to begin next.

use crate::engine::{Facts, Input, State, View, autonomy, needs};
use crate::model::{
    Barrier, Consent, Decided, ExecutionMode, Gate, Known, Message, Need, Outbox, SessionId,
};
use crate::say;
use crate::workflow::task_list::{self, List};
use crate::workflow::task_loop::{self, Background};
use crate::workflow::{
    Assignment, Client, Hold, HoldKind, Stage, Task, TaskFiles, Workflow, WorkflowContext,
    guidance, readiness, trial, verification, waivers,
};

/// Where the tasks are done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Workplace {
    Worktrees,
    InPlace,
    /// In the person's checkout, and nothing is committed.
    Uncommitted,
}

/// Asks for the next order.
#[derive(Clone, Debug)]
pub struct NextOrder {
    /// The session of the client that would be started.
    pub session: SessionId,
    pub workplace: Workplace,
    /// How many tasks may be under way at once.
    pub jobs: usize,
    /// The worktrees of the jobs that have not ended yet.
    pub busy: Vec<Option<u32>>,
    pub keeps_going: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub enum Order {
    /// Commit these files, which a runner of format version 2 left in the checkout.
    CommitLeft(TaskFiles),
    /// Stash what this task, which is put off, has changed in the person's checkout.
    Stash {
        task: u32,
        title: String,
    },
    Work(WorkOrder),
    /// Nothing can begin until a job has ended.
    Busy,
    /// A person must approve something first.
    Await(Barrier, Message),
    /// Nothing more can be done, for this reason.
    Stop(Message),
    /// No task is open.
    Finish,
}

/// A client is to be started.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WorkOrder {
    pub session: SessionId,
    /// None if it works in the person's checkout.
    pub worktree: Option<u32>,
    /// Its unfinished work may lie there.
    pub is_resumed: bool,
    /// The number of its task. None if it is to list the tasks.
    pub task: Option<u32>,
    /// Such as "task 2 of 3 (Quote commas)".
    pub description: Message,
    pub prompt: Message,
}

impl Input for NextOrder {
    type Verdict = Order;

    fn needs(&self, view: View) -> Vec<Need> {
        needs::changes(view)
    }

    /// The first row that matches wins.
    fn apply(&self, state: &mut State, facts: &Facts, out: &mut Outbox) -> Decided<Order> {
        let consent = facts.consent(state, "run")?;
        let autonomous = autonomy::can_be_lent(state, facts);
        let (workflow, context) = facts.subject_in_force(state)?;
        let context = WorkflowContext {
            autonomous,
            ..context
        };
        self.prepare(workflow, context, consent, out)?;

        if let Some(files) = workflow
            .uncommitted
            .left_to_runner
            .as_ref()
            .filter(|files| files.is_done)
        {
            return Ok(Order::CommitLeft(files.clone()));
        }
        if let Some(order) = self.stash_of_deferred(workflow) {
            return Ok(order);
        }
        if let Some(order) = end_or_wait(workflow, context, self.busy.is_empty(), out)? {
            return Ok(if self.busy.is_empty() {
                order
            } else {
                Order::Busy
            });
        }
        let Some(assignment) = self.next_assignment(workflow, context) else {
            return Ok(Order::Busy);
        };
        let last_owner = workflow.owner.clone();
        let order = self.hand_out(workflow, context, assignment)?;
        autonomy::lend(state, facts, &last_owner, &self.session);
        Ok(Order::Work(order))
    }
}

impl NextOrder {
    /// Does what needs neither a client nor a person.
    fn prepare(
        &self,
        workflow: &mut Workflow,
        context: WorkflowContext,
        consent: Consent,
        out: &mut Outbox,
    ) -> Decided<()> {
        let is_task_stuck =
            workflow.progress.has_task() && workflow.hold.as_ref().is_some_and(Hold::is_for_task);
        if is_task_stuck && self.keeps_going {
            task_loop::defer(workflow, context, consent, "", out)?;
        }
        waivers::waive_ahead(workflow, context, Gate::closes_source, out)?;
        if workflow.progress.stage == Stage::Unlisted
            && workflow.due().is_none()
            && self.busy.is_empty()
            && let Some(path) = workflow.documents.tasks.clone()
            && let Some(text) = context.task_list()?
        {
            let list = List::Document {
                path,
                text: text.to_owned(),
            };
            task_list::list(workflow, context, &list, out)?;
        }
        Ok(())
    }

    fn stash_of_deferred(&self, workflow: &Workflow) -> Option<Order> {
        if self.workplace != Workplace::InPlace || !self.busy.is_empty() {
            return None;
        }
        let progress = &workflow.progress;
        progress.deferred.iter().find_map(|&index| {
            let Assignment {
                task,
                worktree: None,
            } = workflow.run.of_task(progress.number(index))?
            else {
                return None;
            };
            Some(Order::Stash {
                task,
                title: progress.title(index),
            })
        })
    }

    /// The task that may begin, or 0 for the listing of the tasks, and where it is to be done.
    fn next_assignment(&self, workflow: &Workflow, context: WorkflowContext) -> Option<Assignment> {
        let inspects_each = workflow.effective_mode(context.prefs) == ExecutionMode::Checkpoint;
        let has_task = workflow.progress.has_task();
        if !self.busy.is_empty() && (self.busy.len() >= self.jobs || inspects_each || !has_task) {
            return None;
        }
        let running: Vec<_> = workflow
            .owner
            .clients()
            .iter()
            .filter_map(|client| client.task)
            .collect();
        // A job that has yet to end may be about to fail, or still be listing the tasks.
        if running.len() < self.busy.len()
            || running
                .iter()
                .any(|task| workflow.progress.open_index(*task).is_none())
        {
            return None;
        }
        let task = if has_task {
            workflow.progress.next_beside(&running)?
        } else {
            0
        };
        let mut free = (1..)
            .filter(|number| !workflow.run.holds(*number) && !self.busy.contains(&Some(*number)));
        let earlier = workflow
            .run
            .of_task(task)
            .filter(|_| has_task)
            .and_then(|earlier| earlier.worktree);
        let worktree = match self.workplace {
            Workplace::Worktrees => earlier.or_else(|| free.next()),
            Workplace::InPlace | Workplace::Uncommitted => None,
        };
        Some(Assignment { task, worktree })
    }

    fn hand_out(
        &self,
        workflow: &mut Workflow,
        context: WorkflowContext,
        assignment: Assignment,
    ) -> Known<WorkOrder> {
        let has_task = workflow.focus(assignment.task);
        let index = workflow.progress.done;
        let is_resumed = has_task && workflow.run.assignments.contains(&assignment);
        if has_task && !is_resumed {
            workflow.run.assignments.push(assignment);
        }
        workflow.run.has_left_work = self.workplace == Workplace::Uncommitted;
        workflow.interruption = None;
        let is_in_group = workflow
            .progress
            .task(index)
            .is_some_and(|task| task.group.is_some());
        workflow.owner.add_client(Client {
            session: self.session.clone(),
            task: has_task.then_some(assignment.task),
            has_company: self.jobs > 1 && is_in_group,
            has_hooks: false,
            background: Background::Nothing,
            is_replanning: false,
        });
        Ok(WorkOrder {
            session: self.session.clone(),
            worktree: assignment.worktree,
            is_resumed,
            task: has_task.then_some(assignment.task),
            description: if has_task {
                workflow.progress.describe(index)
            } else {
                say::listing_tasks()
            },
            prompt: guidance::for_agent(workflow, context)?,
        })
    }
}

/// The order if no task can begin, whatever the jobs do.
fn end_or_wait(
    workflow: &mut Workflow,
    context: WorkflowContext,
    is_idle: bool,
    out: &mut Outbox,
) -> Known<Option<Order>> {
    if let Some(hold) = &workflow.hold {
        return Ok(Some(Order::Stop(how_to_go_on(hold))));
    }
    if let Some(barrier) = workflow.due().filter(|barrier| barrier.closes_source()) {
        return Ok(Some(Order::Await(
            barrier,
            guidance::how_to_pass(workflow, context, barrier)?,
        )));
    }
    if workflow.progress.stage == Stage::Done && is_idle {
        put_gate_3_to_person(workflow, context, out)?;
    }
    if workflow.progress.stage == Stage::Done {
        return Ok(Some(Order::Finish));
    }
    if context.checks_withheld {
        return Ok(Some(Order::Stop(
            say::checks_untrusted().then(say::full_stop()),
        )));
    }
    Ok(None)
}

/// `run` lifts a pause, but not a halt at a limit.
fn how_to_go_on(hold: &Hold) -> Message {
    match hold.kind {
        HoldKind::Paused if hold.is_for_task() => say::run_paused(&hold.reason)
            .then(say::or_answer())
            .then(say::or_defer()),
        HoldKind::Paused => say::run_paused(&hold.reason),
        HoldKind::Halted | HoldKind::Untrusted => hold.describe().then(say::then_run_again()),
    }
}

/// What would send a session's agent back from Gate 3 becomes one more task.
fn put_gate_3_to_person(
    workflow: &mut Workflow,
    context: WorkflowContext,
    out: &mut Outbox,
) -> Known<()> {
    if workflow.due().is_none()
        || readiness::owed(workflow, context, Barrier::Gate(Gate::Merge))?.is_some()
    {
        return Ok(());
    }
    trial::ensure(workflow, context, out)?;
    let Some(objection) = verification::objection_at_gate_3(workflow, context)? else {
        workflow.gates.mark_awaited(Gate::Merge);
        return Ok(());
    };
    let task = Task {
        title: "Mend what the experiments showed".into(),
        text: say::in_english(&objection),
        ..Task::default()
    };
    workflow.add_task(task, out);
    Ok(())
}
