//! The runner's side of the loop: what it is to do next, and what follows from how that went.
//!
//! The runner acts as the person who started it. It keeps nothing of its own, so a new one picks up
//! where any other left off.

use super::{Facts, Input, State, View, autonomy, needs};
use crate::model::{
    Barrier, Consent, Decided, Event, Gate, Known, Message, Need, Outbox, SessionId,
};
use crate::say;
use crate::workflow::task_list::{self, List};
use crate::workflow::{
    Heir, Hold, HoldKind, Lease, Owner, Stage, TaskFiles, Workflow, WorkflowContext, guidance,
    readiness, task_loop, trial, verification, waivers,
};

/// Asks for the next order.
#[derive(Clone, Debug)]
pub struct NextOrder {
    /// The session of the client that would be started.
    pub session: SessionId,
    pub commits: bool,
    pub keeps_going: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub enum Order {
    /// Commit the files of a finished task.
    Commit(TaskFiles),
    /// Stash the files of a deferred one.
    Stash(TaskFiles),
    /// Start the client with this prompt.
    Work(Message),
    /// A person must approve something first.
    Await(Barrier, Message),
    /// Nothing more can be done, for this reason.
    Stop(Message),
    /// No task is open.
    Finish,
}

/// What the runner reports.
#[derive(Clone, Debug)]
pub enum RunEvent {
    Started,
    /// The run stays until a person has approved something.
    Waiting,
    /// They have answered.
    Answered,
    /// The last task's files are committed or stashed.
    FilesSaved,
    /// The client is gone. If it has a fault and the task is still open, that costs an attempt.
    ClientEnded {
        dollars: f64,
        fault: Option<Message>,
    },
    /// `cause` is why the tasks are left open, unless the workflow itself shows that.
    Ended {
        outcome: Message,
        cause: Option<Message>,
    },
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

        if let Some(files) = &workflow.uncommitted.left_to_runner {
            return Ok(if files.is_done {
                Order::Commit(files.clone())
            } else {
                Order::Stash(files.clone())
            });
        }
        if let Some(hold) = &workflow.hold {
            return Ok(Order::Stop(how_to_go_on(hold)));
        }
        if let Some(barrier) = workflow.due().filter(|barrier| barrier.closes_source()) {
            return Ok(Order::Await(
                barrier,
                guidance::how_to_pass(workflow, context, barrier)?,
            ));
        }
        if workflow.progress.stage == Stage::Done {
            put_gate_3_to_person(workflow, context, out)?;
            return Ok(Order::Finish);
        }
        if context.checks_withheld {
            return Ok(Order::Stop(say::checks_untrusted().then(say::full_stop())));
        }
        if !context.is_checked_out()? {
            return Ok(Order::Stop(say::run_needs_checkout(
                workflow.place.branch(),
            )));
        }

        verification::take_baseline(workflow, context, out)?;
        let last_owner = workflow.owner.clone();
        let prompt = self.hand_to_client(workflow, context)?;
        autonomy::lend(state, facts, &last_owner, &self.session);
        Ok(Order::Work(prompt))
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
            // With a lease set, `defer` records the task's files for stashing.
            workflow.owner = Owner::Client {
                owner: workflow
                    .owner
                    .last_session()
                    .unwrap_or(&self.session)
                    .clone(),
                lease: Lease::new(Some(workflow.progress.done), self.commits),
            };
            task_loop::defer(workflow, context, consent, "", out)?;
        }
        waivers::waive_ahead(workflow, context, Gate::closes_source, out)?;
        if workflow.progress.stage == Stage::Unlisted
            && workflow.due().is_none()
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

    /// Makes the next client the owner, and returns its prompt.
    fn hand_to_client(&self, workflow: &mut Workflow, context: WorkflowContext) -> Known<Message> {
        let task = match workflow.progress.stage {
            Stage::Unlisted => None,
            _ => Some(workflow.progress.done),
        };
        workflow.owner = Owner::Client {
            owner: self.session.clone(),
            lease: Lease::new(task, self.commits),
        };
        workflow.interruption = None;
        let mut lines = Vec::new();
        if workflow.progress.current.weakened_at_failure.is_some() {
            lines.push(say::agent::checks_failed_earlier());
        }
        lines.push(guidance::for_agent(workflow, context)?);
        Ok(Message::lines(lines))
    }
}

/// `run` lifts a pause, but not a halt at a limit.
fn how_to_go_on(hold: &Hold) -> Message {
    match hold.kind {
        HoldKind::Paused if hold.is_for_task() => {
            say::run_paused(&hold.reason).then(say::or_defer())
        }
        HoldKind::Paused => say::run_paused(&hold.reason),
        HoldKind::Halted | HoldKind::Untrusted => hold.describe().then(say::then_run_again()),
    }
}

fn put_gate_3_to_person(
    workflow: &mut Workflow,
    context: WorkflowContext,
    out: &mut Outbox,
) -> Known<()> {
    let gate_3 = Barrier::Gate(Gate::Merge);
    if workflow.due().is_some() && readiness::owed(workflow, context, gate_3)?.is_none() {
        trial::ensure(workflow, context, out)?;
        workflow.gates.mark_awaited(Gate::Merge);
    }
    Ok(())
}

impl Input for RunEvent {
    type Verdict = ();

    fn needs(&self, view: View) -> Vec<Need> {
        needs::changes(view)
    }

    fn apply(&self, state: &mut State, facts: &Facts, out: &mut Outbox) -> Decided<()> {
        facts.consent(state, "run")?;
        let (workflow, context) = facts.subject(state)?;
        match self {
            Self::Started => {
                // Whoever types `run` wants the loop to go on. A cap stays as it is.
                workflow.hold.take_if(|hold| hold.kind == HoldKind::Paused);
                workflow.resume_tracking(context)?;
                out.log(Event::RunStarted);
            }
            Self::Waiting => workflow.suspend_tracking(context)?,
            Self::Answered => workflow.resume_tracking(context)?,
            Self::FilesSaved => {
                workflow.uncommitted.left_to_runner = None;
                workflow.begin_task(context)?;
            }
            Self::ClientEnded { dollars, fault } => {
                if *dollars > 0.0 {
                    out.log(Event::RunSpent { dollars: *dollars });
                }
                if let Some(fault) = fault
                    && let Some(lease) = workflow.owner.lease()
                    && workflow.is_owed_by_client(lease)
                {
                    // If this was the last attempt, the next order tells the person of the halt.
                    let mut unannounced = Outbox::default();
                    task_loop::fail_attempt(workflow, context, &mut unannounced);
                    out.events.append(&mut unannounced.events);
                    out.tell_person(fault.clone());
                }
            }
            Self::Ended { outcome, cause } => {
                workflow.suspend_tracking(context)?;
                if workflow.owner.lease().is_some() {
                    workflow.owner.end(Heir::None);
                }
                workflow.interruption.clone_from(cause);
                out.log(Event::RunEnded {
                    outcome: outcome.clone(),
                });
                out.alert(outcome.clone());
            }
        }
        Ok(())
    }
}
