//! `status --json`.

use serde_json::{Value, json};

use super::awaiting_person;
use crate::engine::View;
use crate::model::{Gate, Known, Message};
use crate::workflow::Workflow;
use crate::workflow::report::gate_status;

pub fn page(view: View, elsewhere: &[Message]) -> Known<Value> {
    let voice = view.voice();
    let workflow = view.workflow();
    let gates = match workflow {
        Some(workflow) => Some(gates(view, workflow)?),
        None => None,
    };
    let hold = workflow.and_then(|w| w.hold.as_ref());
    let awaited: Vec<_> = awaiting_person(view)?
        .iter()
        .chain(elsewhere)
        .map(|it| voice.say(it))
        .collect();
    Ok(json!({
        "running": workflow.is_some(),
        "title": workflow.map(|w| &w.title),
        "branch": workflow.and_then(|w| w.place.branch()),
        "base": workflow.and_then(|w| w.place.base_branch()),
        "linearIssue": workflow.and_then(|w| w.issue.as_ref()),
        "phase": workflow.map(Workflow::phase),
        "executionMode": workflow.map(|w| w.effective_mode(&view.facts.prefs)),
        "taskIndex": workflow.map(|w| w.progress.done),
        "totalTasks": workflow.map(|w| w.progress.total),
        "gatesPassed": workflow.map(|w| w.gates.passed().collect::<Vec<_>>()),
        "awaitingGate": workflow.and_then(Workflow::awaited_gate),
        "gates": gates,
        "checkpoint": workflow.is_some_and(|w| w.progress.checkpoint.is_some()),
        "hold": hold.map(|hold| json!({"kind": hold.kind, "reason": voice.say(&hold.reason)})),
        "parked": workflow.is_some_and(|w| !w.is_in_force()),
        "interviewDue": view.interview_due().is_some(),
        "autonomy": view.autonomy_left().is_some(),
        "awaitsPerson": awaited,
        "next": voice.say(&view.next_for_person()?),
    }))
}

fn gates(view: View, workflow: &Workflow) -> Known<Vec<Value>> {
    let mut gates = Vec::new();
    for gate in Gate::ALL {
        let status = gate_status(workflow, view.context_of(workflow), gate)?;
        gates.push(json!({"gate": gate, "status": status, "path": workflow.documents.of(gate)}));
    }
    Ok(gates)
}
