//! The runner's side of the loop: what it is to do next, and what follows from how that went.
//!
//! It acts as the person who started it, and keeps nothing of its own, so a new one picks up where any other left off.

use super::{Facts, Input, State, autonomy};
use crate::model::{Barrier, Consent, Decided, Error, Event, Gate, Message, Messages, Outbox};
use crate::say;
use crate::workflow::task_list::{self, List};
use crate::workflow::{Heir, Hold, HoldKind, Lease, Leftovers, Owner, Situation, Stage, Workflow};
use crate::workflow::{guidance, readiness, task_loop, verification, waivers};

/// Asks for the next order.
#[derive(Clone, Debug)]
pub struct Next {
    /// The session of the client that would be started.
    pub session: String,
    pub commits: bool,
    pub keeps_going: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub enum Order {
    /// Commit these files, or set them aside.
    Tidy(Leftovers),
    /// Start the client with this prompt.
    Work(Message),
    /// A person must approve something first.
    Await(Barrier, Message),
    /// Nothing more can be done, for this reason.
    Stop(Message),
    /// No task is open.
    Finish,
}

#[derive(Clone, Debug)]
pub enum Progress {
    Started,
    /// The run stays until a person has approved something.
    Waiting,
    /// They have answered.
    Answered,
    /// The leftovers are committed or set aside.
    Tidied,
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

impl Input for Next {
    type Verdict = Order;

    /// The first row that matches wins.
    fn apply(&self, state: &mut State, facts: &Facts, out: &mut Outbox) -> Decided<Order> {
        let consent = facts.consent(state, "run")?;
        let situation = Situation {
            autonomous: autonomy::can_be_lent(state, facts),
            ..facts.situation(state)
        };
        let workflow = state.workflows.require_in_force()?;
        self.clear_the_way(workflow, situation, consent, out)?;
        if let Some(leftovers) = &workflow.uncommitted.leftovers {
            return Ok(Order::Tidy(leftovers.clone()));
        }
        if let Some(hold) = &workflow.hold {
            return Ok(Order::Stop(how_to_go_on(hold)));
        }
        if let Some(barrier) = workflow.due().filter(|barrier| barrier.closes_source()) {
            return Ok(Order::Await(
                barrier,
                guidance::how_to_pass(workflow, situation, barrier),
            ));
        }
        if workflow.progress.stage == Stage::Done {
            put_to_person(workflow, situation)?;
            return Ok(Order::Finish);
        }
        if situation.checks_withheld {
            return Ok(Order::Stop(say::checks_untrusted().then(say::full_stop())));
        }
        if !situation.inspection(workflow)?.is_checked_out {
            return Ok(Order::Stop(say::run_needs_checkout(
                workflow.place.branch(),
            )));
        }
        verification::take_baseline(workflow, situation, out)?;

        let task = (workflow.progress.stage != Stage::Unlisted).then_some(workflow.progress.done);
        let last = workflow
            .owner
            .bound_sessions()
            .into_iter()
            .map(str::to_owned)
            .collect::<Vec<_>>();
        workflow.owner = Owner::Client(self.session.clone(), Lease::new(task, self.commits));
        workflow.interruption = None;
        let warning = workflow
            .progress
            .in_hand
            .weakened_at_failure
            .is_some()
            .then(say::agent::checks_failed_earlier);
        let prompt = Message::lines(
            warning
                .into_iter()
                .chain([guidance::for_agent(workflow, situation)]),
        );
        autonomy::lend(state, facts, &last, &self.session);
        Ok(Order::Work(prompt))
    }
}

impl Next {
    /// Does what needs neither a client nor a person.
    fn clear_the_way(
        &self,
        workflow: &mut Workflow,
        situation: Situation,
        consent: Consent,
        out: &mut Outbox,
    ) -> Decided<()> {
        if self.keeps_going
            && workflow.progress.has_task()
            && workflow
                .hold
                .as_ref()
                .is_some_and(|hold| hold.is_for_task())
        {
            // What the task has left is set aside, whichever session it was.
            let session = workflow
                .owner
                .bound_sessions()
                .first()
                .copied()
                .unwrap_or(&self.session)
                .to_owned();
            workflow.owner = Owner::Client(
                session,
                Lease::new(Some(workflow.progress.done), self.commits),
            );
            task_loop::defer(workflow, situation, consent, "", out)?;
        }
        waivers::waive_ahead(workflow, situation, Gate::closes_source, out);
        let written = workflow
            .documents
            .tasks
            .clone()
            .zip(situation.evidence.task_list.clone());
        if let Some((path, text)) = written
            .filter(|_| workflow.progress.stage == Stage::Unlisted && workflow.due().is_none())
        {
            task_list::list(workflow, situation, &List::Document { path, text }, out)?;
        }
        Ok(())
    }
}

/// `run` itself lifts a pause.
fn how_to_go_on(hold: &Hold) -> Message {
    match hold.kind {
        HoldKind::Paused => {
            say::run_paused(&hold.reason).then(hold.is_for_task().then(say::or_defer))
        }
        HoldKind::Halted | HoldKind::Untrusted => hold.describe().then(say::then_run_again()),
    }
}

fn put_to_person(workflow: &mut Workflow, situation: Situation) -> Decided<()> {
    situation.inspection(workflow)?;
    if workflow.due().is_some()
        && readiness::owed(workflow, situation, Barrier::Gate(Gate::Merge)).is_none()
    {
        workflow.gates.put_to_person(Gate::Merge);
    }
    Ok(())
}

impl Input for Progress {
    type Verdict = ();

    fn apply(&self, state: &mut State, facts: &Facts, out: &mut Outbox) -> Decided<()> {
        facts.consent(state, "run")?;
        let situation = facts.situation(state);
        let workflow = state.workflows.require()?;
        match self {
            Self::Started => {
                if workflow.is_adopted() && workflow.progress.total == 0 {
                    return Err(Error::new(say::no_task_in_hand(), say::agent_lists_tasks()).into());
                }
                // Whoever types `run` wants the loop to go on. A cap stays as it is.
                workflow.hold.take_if(|hold| hold.kind == HoldKind::Paused);
                workflow.take_up(situation)?;
                out.log(Event::RunStarted);
            }
            Self::Waiting => workflow.leave_off(situation)?,
            Self::Answered => workflow.take_up(situation)?,
            Self::Tidied => {
                workflow.uncommitted.leftovers = None;
                workflow.begin_task(situation)?;
            }
            Self::ClientEnded { dollars, fault } => {
                if *dollars > 0.0 {
                    out.log(Event::RunSpent { dollars: *dollars });
                }
                let is_open = workflow
                    .owner
                    .lease()
                    .is_some_and(|lease| workflow.is_owed_by_client(lease));
                if let Some(fault) = fault.as_ref().filter(|_| is_open) {
                    task_loop::fail_attempt(workflow, situation, out);
                    // If that was the last attempt, the next order tells of it, and calls the person.
                    out.messages = Messages::default();
                    out.tell_person(fault.clone());
                }
            }
            Self::Ended { outcome, cause } => {
                workflow.leave_off(situation)?;
                if let Owner::Client(session, _) = &workflow.owner {
                    workflow.owner = Owner::Ended(session.clone(), Heir::None);
                }
                workflow.interruption = cause.clone();
                out.log(Event::RunEnded {
                    outcome: outcome.clone(),
                });
                out.alert(outcome.clone());
            }
        }
        Ok(())
    }
}
