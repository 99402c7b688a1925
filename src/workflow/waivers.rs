//! The ways past a gate that need no approval. A waiver is logged only once its gate is in the way.

use super::{How, Pass, Workflow, WorkflowContext, approval};
use crate::config::GateRule;
use crate::model::{Barrier, Bypass, BypassDetail, BypassReason, Gate, Known, Outbox};
use crate::say;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Waiver {
    /// By this key.
    Preference(&'static str),
    Quick,
    AcceptedPlan,
    Autonomy,
}

pub fn waiver(context: WorkflowContext, gate: Gate) -> Option<Waiver> {
    match context.prefs.gate(gate) {
        GateRule::Waived(key) => Some(Waiver::Preference(key)),
        GateRule::Default if context.autonomous => Some(Waiver::Autonomy),
        GateRule::Default | GateRule::Required(_) => None,
    }
}

/// The barrier that is due, looking past the gates that will be waived when they are in the way.
pub fn unwaived(workflow: &Workflow, context: WorkflowContext) -> Option<Barrier> {
    if !workflow.is_in_force() {
        return None;
    }
    workflow.due_among(|gate| waiver(context, gate).is_none())
}

/// The gate that is due, if it is to be waived.
pub fn in_the_way(workflow: &Workflow, context: WorkflowContext) -> Option<(Gate, Waiver)> {
    let Barrier::Gate(gate) = workflow.due()? else {
        return None;
    };
    Some((gate, waiver(context, gate)?))
}

pub fn waive(
    workflow: &mut Workflow,
    context: WorkflowContext,
    gate: Gate,
    waiver: Waiver,
    out: &mut Outbox,
) -> Known<()> {
    let (reason, by) = match waiver {
        Waiver::Preference(key) => (BypassReason::GateWaived, key),
        Waiver::Quick => (BypassReason::GateWaived, "--quick"),
        Waiver::AcceptedPlan => (BypassReason::GateWaived, "plan mode"),
        Waiver::Autonomy => (BypassReason::Autonomy, "autonomy"),
    };
    let channel = context.actor.channel;
    let pass = Pass {
        channel: Some(channel),
        is_by_autonomy: waiver == Waiver::Autonomy,
        ..Pass::new(How::Waived, context.now, None)
    };
    approval::pass(workflow, context, gate, pass)?;
    let bypass = Bypass::new(reason, channel, &workflow.title, say::gate_waived(gate, by));
    out.bypass(bypass.with(BypassDetail::Waived { gate, by }));
    Ok(())
}

/// Passes each waived gate that is due.
pub fn waive_due(workflow: &mut Workflow, context: WorkflowContext, out: &mut Outbox) -> Known<()> {
    while let Some((gate, waiver)) = in_the_way(workflow, context) {
        waive(workflow, context, gate, waiver, out)?;
    }
    Ok(())
}

/// Passes each waived gate that comes next, due or not, for as long as it is `wanted`.
/// A checkpoint keeps the merge from being waived.
pub fn waive_ahead(
    workflow: &mut Workflow,
    context: WorkflowContext,
    wanted: impl Fn(Gate) -> bool,
    out: &mut Outbox,
) -> Known<()> {
    while let Some(gate) = workflow.gates.next()
        && wanted(gate)
        && (gate.closes_source() || workflow.progress.checkpoint.is_none())
        && let Some(waiver) = waiver(context, gate)
    {
        waive(workflow, context, gate, waiver, out)?;
    }
    Ok(())
}
