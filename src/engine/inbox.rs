//! What awaits the person in the workflows of other branches.

use super::View;
use crate::model::{Barrier, Gate, Known, Message};
use crate::say;
use crate::workflow::{Standing, Workflow, guidance, readiness, waivers};

enum Wait {
    /// It is on hold, or has stalled.
    Stuck(Message),
    At(Barrier),
}

impl<'a> View<'a> {
    /// It starts no process.
    pub fn count_waiting_elsewhere(self) -> Known<usize> {
        Ok(self.waits_elsewhere()?.len())
    }

    /// Each with its question, and what to type.
    pub fn waiting_elsewhere(self) -> Known<Vec<Message>> {
        let mut lines = Vec::new();
        for (workflow, wait) in self.waits_elsewhere()? {
            let context = self.context_of(workflow);
            let words = match wait {
                Wait::Stuck(why) => {
                    say::stuck_elsewhere(why, guidance::command(workflow, context, "resume"))
                }
                Wait::At(barrier) => guidance::how_to_pass(workflow, context, barrier)?,
            };
            lines.push(say::waits_on_branch(
                &workflow.title,
                workflow.place.branch(),
                words,
            ));
        }
        Ok(lines)
    }

    fn waits_elsewhere(self) -> Known<Vec<(&'a Workflow, Wait)>> {
        let workflows = &self.state.workflows;
        let mut waits = Vec::new();
        for workflow in workflows.iter() {
            if Some(workflow.id) != workflows.subject && workflow.is_in_force() {
                waits.extend(self.wait_of(workflow)?.map(|wait| (workflow, wait)));
            }
        }
        Ok(waits)
    }

    fn wait_of(self, workflow: &Workflow) -> Known<Option<Wait>> {
        let hold = workflow
            .hold
            .as_ref()
            .map(|hold| hold.reason.clone().then(say::full_stop()));
        if let Some(why) = hold.or_else(|| workflow.stall(self.facts.now)) {
            return Ok(Some(Wait::Stuck(why)));
        }
        let context = self.context_of(workflow);
        let Some(barrier) = waivers::unwaived(workflow, context) else {
            return Ok(None);
        };
        let is_ready = match barrier {
            Barrier::Gate(gate) if gate == Gate::Merge || !context.is_checked_out()? => {
                workflow.gates.standing(gate) != Standing::Ahead
            }
            _ => readiness::owed(workflow, context, barrier)?.is_none(),
        };
        Ok(is_ready.then_some(Wait::At(barrier)))
    }
}
