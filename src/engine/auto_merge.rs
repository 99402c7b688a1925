//! While a forge will merge a branch by itself, a push to that branch lands.

use super::State;
use super::landing::IncomingChange;
use crate::model::{Event, Outbox};

/// A call that turns auto-merge on for these changes is about to run.
pub fn arm(state: &mut State, incoming: &[IncomingChange], out: &mut Outbox) {
    for &id in incoming.iter().flat_map(|change| &change.workflows) {
        if let Some(workflow) = state.workflows.get_mut(id)
            && !workflow.has_auto_merge
        {
            workflow.has_auto_merge = true;
            out.about(workflow.label(), |out| out.log(Event::AutoMergeArmed));
        }
    }
}

pub fn disarm(state: &mut State, out: &mut Outbox) {
    if let Some(workflow) = state.workflows.subject_mut()
        && workflow.has_auto_merge
    {
        workflow.has_auto_merge = false;
        out.log(Event::AutoMergeDisarmed);
    }
}
