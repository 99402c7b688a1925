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

/// Without a workflow, the checks have run again on the content of the last run. Something outside
/// it, such as a package, may have changed how they end.
#[derive(Clone, Copy, Debug)]
pub struct Rechecked<'a>(pub &'a Checks);

impl Input for Rechecked<'_> {
    type Verdict = ();

    fn needs(&self, view: View) -> Vec<Need> {
        needs::nothing(view)
    }

    fn apply(&self, state: &mut State, facts: &Facts, out: &mut Outbox) -> Decided<()> {
        let commands = &facts.prefs.verify.commands;
        if let Some(last) = state.last_runs.get_mut(&facts.here.folder) {
            last.take_results(self.0, commands);
            out.log(self.0.event(commands));
        }
        Ok(())
    }
}
