//! Running the checks by hand.

use super::{Facts, Input, State, View, needs};
use crate::model::{Barrier, Decided, Gate, Need, Outbox};
use crate::workflow::{Checks, readiness, trial};

/// At Gate 3 it also runs the experiments: again, if they left anything in doubt.
#[derive(Clone, Copy, Debug)]
pub struct Verify;

impl Input for Verify {
    type Verdict = Checks;

    fn needs(&self, view: View) -> Vec<Need> {
        needs::changes(view)
    }

    fn apply(&self, state: &mut State, facts: &Facts, out: &mut Outbox) -> Decided<Checks> {
        let (workflow, context) = facts.subject(state)?;
        let checks = context.checks()?;
        if workflow.has_reached_gate_3()
            && readiness::owed(workflow, context, Barrier::Gate(Gate::Merge))?.is_none()
        {
            workflow
                .verification
                .trial
                .take_if(|trial| trial.is_inconclusive());
            trial::ensure(workflow, context, out)?;
        }
        Ok(checks.clone())
    }
}
