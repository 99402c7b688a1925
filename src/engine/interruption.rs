//! A turn that the host could not finish.

use super::{Facts, Input, State, View, needs};
use crate::model::{Decided, Need, Outbox};
use crate::say;
use crate::workflow::Hold;

#[derive(Clone, Debug)]
pub struct Failure {
    /// In the host's words, such as "rate limit".
    pub kind: String,
    pub message: String,
}

impl Input for Failure {
    type Verdict = ();

    fn needs(&self, view: View) -> Vec<Need> {
        needs::documents(view)
    }

    fn apply(&self, state: &mut State, facts: &Facts, out: &mut Outbox) -> Decided<()> {
        if let Some(workflow) = state.workflows.subject_mut()
            && workflow.is_looping()
            && workflow.owner.is(&state.sessions.id)
        {
            let cause = say::turn_failed(Hold::quote(&self.kind), Hold::quote(&self.message));
            workflow.interrupt(cause, out);
            workflow.updated_at = facts.now;
            out.messages.alerts.extend(workflow.stall(facts.now));
        }
        Ok(())
    }
}
