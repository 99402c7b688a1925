//! What follows from each step of one of the runner's clients.

use crate::engine::{Facts, Input, State, View, needs};
use crate::model::{Consent, Decided, Event, Known, Message, Need, Outbox, SessionId, Work};
use crate::say;
use crate::workflow::signal::{self, Signal};
use crate::workflow::task_loop::{self, Background, Step};
use crate::workflow::{Checks, Client, Hold, Span, Stage, Workflow, WorkflowContext, guidance};

#[derive(Clone, Debug)]
pub struct ClientReport {
    pub session: SessionId,
    pub step: ClientStep,
    /// A task that is stuck is put off.
    pub keeps_going: bool,
}

#[derive(Clone, Debug)]
pub enum ClientStep {
    /// It has ended its turn with these words.
    Said(String),
    Checked(Checks),
    /// Its work cannot be taken as it is. That costs an attempt.
    Hindered(Message),
    /// Its work is verified, and committed if it is to be.
    Finished {
        /// None if they are what has changed in the person's checkout.
        files: Option<Vec<String>>,
        account: String,
        /// The commits that the branch lacks now.
        waiting: Option<Span>,
    },
    /// If it has a fault and its task is still open, that costs an attempt.
    Gone {
        dollars: f64,
        fault: Option<Message>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub enum Next {
    Tell(Message),
    /// Verify its work, commit it and land it.
    Deliver,
    /// It waits for something in the background, whose end starts another turn.
    Listen,
    /// Its task is recorded as finished.
    Done,
    /// It has no more to do.
    End,
}

impl Input for ClientReport {
    type Verdict = Next;

    fn needs(&self, view: View) -> Vec<Need> {
        needs::changes(view)
    }

    fn apply(&self, state: &mut State, facts: &Facts, out: &mut Outbox) -> Decided<Next> {
        let consent = facts.consent(state, "run")?;
        let (workflow, context) = facts.subject(state)?;
        let client = workflow.owner.client(&self.session).cloned();
        if let ClientStep::Gone { dollars, .. } = self.step {
            workflow.owner.remove_client(&self.session);
            if dollars > 0.0 {
                out.log(Event::RunSpent { dollars });
            }
        }
        let Some(client) = client.filter(|client| workflow.is_owed_by(client)) else {
            return Ok(Next::End);
        };

        // The loop's rules act on the current task, and know of one hold.
        let anothers_hold = workflow.hold.take();
        workflow.focus(client.task.unwrap_or_default());
        let next = self.follow(workflow, context, &client, out)?;
        self.settle_hold(workflow, context, consent, &client, out)?;
        workflow.hold = anothers_hold.or(workflow.hold.take());
        if let Some(stuck) = workflow.hold.as_ref().and_then(|hold| hold.task) {
            workflow.focus(stuck);
        }
        // The run's last line tells the person of a hold, and calls them.
        out.messages.alerts.clear();
        if let Some(hold) = &workflow.hold {
            out.messages
                .notices
                .retain(|notice| *notice != hold.describe());
        }
        Ok(next)
    }
}

impl ClientReport {
    fn follow(
        &self,
        workflow: &mut Workflow,
        context: WorkflowContext,
        client: &Client,
        out: &mut Outbox,
    ) -> Known<Next> {
        match &self.step {
            ClientStep::Said(words) => after_turn(workflow, context, client, words, out),
            ClientStep::Checked(checks) => {
                out.log(checks.event(&context.prefs.verify.commands));
                workflow.verification.note(checks);
                Ok(Next::Deliver)
            }
            ClientStep::Hindered(why) => Ok(retry(workflow, context, why, out)),
            ClientStep::Finished {
                files,
                account,
                waiting,
            } => {
                let mut work = Work {
                    account: Some(account.clone()),
                    ..task_loop::work_in_checkout(workflow, context)?
                };
                if files.is_some() {
                    let documents = workflow.documents.in_git(context.prefix);
                    work.files = files.as_ref().map(|files| {
                        files
                            .iter()
                            .filter(|path| !documents.contains(path))
                            .cloned()
                            .collect()
                    });
                }
                workflow.run.release(client.task.unwrap_or_default());
                workflow.run.waiting.clone_from(waiting);
                let spent = task_loop::spend_iteration(workflow, context);
                task_loop::finish_task(workflow, context, work, out)?;
                if let Err(halt) = spent
                    && workflow.is_looping()
                {
                    workflow.put_on_hold(halt, out);
                }
                Ok(Next::Done)
            }
            ClientStep::Gone { fault, .. } => {
                if let Some(fault) = fault {
                    out.tell_person(fault.clone());
                    task_loop::fail_attempt(workflow, context, out);
                }
                Ok(Next::End)
            }
        }
    }

    /// A task that has just got stuck is put off, or else named in the hold.
    fn settle_hold(
        &self,
        workflow: &mut Workflow,
        context: WorkflowContext,
        consent: Consent,
        client: &Client,
        out: &mut Outbox,
    ) -> Decided<()> {
        let Some(hold) = workflow
            .hold
            .as_mut()
            .filter(|hold| Hold::is_for_task(hold))
        else {
            return Ok(());
        };
        hold.task = client.task;
        if self.keeps_going && client.task.is_some() && workflow.progress.has_task() {
            let announced = hold.describe();
            out.messages.notices.retain(|notice| *notice != announced);
            task_loop::defer(workflow, context, consent, "", out)?;
        }
        Ok(())
    }
}

/// The first row that matches wins.
fn after_turn(
    workflow: &mut Workflow,
    context: WorkflowContext,
    client: &Client,
    words: &str,
    out: &mut Outbox,
) -> Known<Next> {
    let owes_list = client.task.is_none()
        || (client.is_replanning && workflow.progress.stage == Stage::Replanning);
    let mut is_replanning = owes_list && client.is_replanning;
    let next = match (
        signal::read(words, context.prefs.replan.enabled),
        client.background,
    ) {
        (Some(Signal::Blocked(reason)), _) => {
            task_loop::block(workflow, &reason, out);
            Next::End
        }
        _ if owes_list => retry(
            workflow,
            context,
            &guidance::list_tasks(workflow, context)?,
            out,
        ),
        _ if client.is_replanning => Next::Tell(guidance::for_agent(workflow, context)?),
        (Some(Signal::Replan), _) => {
            is_replanning = true;
            match task_loop::replan(workflow, context, out)? {
                Step::Work(instructions) => Next::Tell(instructions),
                Step::LetStop | Step::ReachedBarrier => Next::End,
            }
        }
        (Some(Signal::Complete), _) => Next::Deliver,
        (Some(Signal::Waiting), Background::Nothing) => {
            retry(workflow, context, &say::agent::nothing_runs(), out)
        }
        (Some(Signal::Waiting), _) | (None, Background::Agent) => Next::Listen,
        (None, Background::Command) => retry(workflow, context, &say::agent::wait_or_go_on(), out),
        (None, Background::Nothing) => retry(workflow, context, &say::agent::no_signal(), out),
    };
    if let Some(client) = workflow.owner.client_mut(&client.session) {
        client.is_replanning = is_replanning;
    }
    Ok(next)
}

fn retry(
    workflow: &mut Workflow,
    context: WorkflowContext,
    why: &Message,
    out: &mut Outbox,
) -> Next {
    task_loop::fail_attempt(workflow, context, out);
    if workflow.hold.is_some() {
        return Next::End;
    }
    let cap = workflow.budget.attempt_cap(context.prefs);
    Next::Tell(say::agent::next_attempt(why, workflow.budget.attempt, cap))
}
