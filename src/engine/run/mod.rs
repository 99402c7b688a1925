//! The runner's side of the loop. It acts as the person who started it, and keeps nothing of its
//! own, so a new one picks up where any other left off.
//!
//! `orders` says what to begin next, and `client` what follows from each step of one client.

mod client;
mod orders;

pub use client::{ClientReport, ClientStep, Next};
pub use orders::{NextOrder, Order, WorkOrder, Workplace};

use super::{Facts, Input, State, View, needs};
use crate::model::{Decided, Event, Message, Need, Outbox};
use crate::workflow::{Checks, Heir, HoldKind, Span, verification};

/// What the runner reports of the run as a whole.
#[derive(Clone, Debug)]
pub enum RunEvent {
    Started,
    /// The checks have run before any work.
    Tried(Checks),
    /// These commits of finished tasks are all that the branch still lacks.
    Waiting(Option<Span>),
    /// The task with this number has no unfinished work after all.
    Released(u32),
    /// What a runner of format version 2 left uncommitted is committed.
    LeftFilesSaved,
    /// `cause` is why the tasks are left open, unless the workflow itself shows that.
    Ended {
        outcome: Message,
        cause: Option<Message>,
    },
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
                if workflow.owner.is_runner() {
                    workflow.owner.end(Heir::None);
                }
                out.log(Event::RunStarted);
            }
            Self::Tried(checks) => {
                if std::mem::take(&mut workflow.progress.current.owes_baseline) {
                    verification::note_baseline(workflow, context, checks, out)?;
                }
            }
            Self::Waiting(span) => workflow.run.waiting.clone_from(span),
            Self::Released(task) => workflow.run.release(*task),
            Self::LeftFilesSaved => workflow.uncommitted.left_to_runner = None,
            Self::Ended { outcome, cause } => {
                if workflow.owner.is_runner() {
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
