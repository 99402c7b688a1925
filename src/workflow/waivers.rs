//! The ways past a gate that need no approval. A waiver is logged when its gate is in the way, and not before.

use super::{Bound, How, Pass, Situation, Workflow, approval};
use crate::config::GateRule;
use crate::model::{Barrier, Bypass, BypassDetail, BypassReason, Gate, Outbox};
use crate::say;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Waiver {
    /// By this key.
    Preference(&'static str),
    Quick,
    Autonomy,
}

pub fn waiver(situation: Situation, gate: Gate) -> Option<Waiver> {
    match situation.prefs.gate(gate) {
        GateRule::Waived(key) => Some(Waiver::Preference(key)),
        GateRule::Usual if situation.autonomous => Some(Waiver::Autonomy),
        GateRule::Usual | GateRule::Required(_) => None,
    }
}

/// What holds the work now, looking past the gates that will be waived when they are in the way.
pub fn unwaived(workflow: &Workflow, situation: Situation) -> Option<Barrier> {
    if !workflow.is_in_force() {
        return None;
    }
    workflow.due_among(|gate| waiver(situation, gate).is_none())
}

/// The gate that holds the work now, if it is to be waived.
pub fn in_the_way(workflow: &Workflow, situation: Situation) -> Option<(Gate, Waiver)> {
    let Barrier::Gate(gate) = workflow.due()? else {
        return None;
    };
    Some((gate, waiver(situation, gate)?))
}

pub fn waive(
    workflow: &mut Workflow,
    situation: Situation,
    gate: Gate,
    waiver: Waiver,
    out: &mut Outbox,
) {
    let (reason, by) = match waiver {
        Waiver::Preference(key) => (BypassReason::GateWaived, key),
        Waiver::Quick => (BypassReason::GateWaived, "--quick"),
        Waiver::Autonomy => (BypassReason::Autonomy, "autonomy"),
    };
    let pass = Pass {
        is_by_autonomy: waiver == Waiver::Autonomy,
        ..Pass::new(How::Waived, situation.now, Bound::Nothing)
    };
    approval::pass(
        workflow,
        situation,
        gate,
        Pass {
            channel: Some(situation.actor.channel),
            ..pass
        },
    );
    let bypass = Bypass::new(
        reason,
        situation.actor.channel,
        &workflow.title,
        say::gate_waived(gate, by),
    );
    out.bypass(bypass.with(BypassDetail::Waived { gate, by }));
}

/// Passes each waived gate that holds the work now.
pub fn waive_due(workflow: &mut Workflow, situation: Situation, out: &mut Outbox) {
    while let Some((gate, waiver)) = in_the_way(workflow, situation) {
        waive(workflow, situation, gate, waiver, out);
    }
}

/// Passes each waived gate that comes next, due or not, for as long as it is `wanted`.
/// A checkpoint keeps the merge from being waived.
pub fn waive_ahead(
    workflow: &mut Workflow,
    situation: Situation,
    wanted: impl Fn(Gate) -> bool,
    out: &mut Outbox,
) {
    while let Some(gate) = workflow.gates.next()
        && wanted(gate)
        && (gate.closes_source() || workflow.progress.checkpoint.is_none())
        && let Some(waiver) = waiver(situation, gate)
    {
        waive(workflow, situation, gate, waiver, out);
    }
}
