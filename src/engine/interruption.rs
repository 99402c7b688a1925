//! A turn that the host could not finish.

use super::{Facts, Input, State};
use crate::model::{Decided, Outbox};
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

    fn apply(&self, state: &mut State, facts: &Facts, out: &mut Outbox) -> Decided<()> {
        let subject = state.workflows.subject_mut();
        let Some(workflow) = subject
            .filter(|workflow| workflow.is_looping() && workflow.owner.is(&state.sessions.id))
        else {
            return Ok(());
        };
        workflow.interrupt(
            say::turn_failed(Hold::quote(&self.kind), Hold::quote(&self.message)),
            out,
        );
        workflow.updated_at = facts.now;
        out.messages.alerts.extend(workflow.stall(facts.now));
        Ok(())
    }
}
