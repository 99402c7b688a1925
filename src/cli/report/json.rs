//! The report for programs. `docs/formats.md` lists the fields.

use serde_json::{Value, json};

use crate::model::{Gate, redact};
use crate::say::Voice;
use crate::workflow::flags::Flag;
use crate::workflow::proofs::Proof;
use crate::workflow::report::{GateStatus, Report, TaskLine};
use crate::workflow::{LoggedBypass, Workflow};

pub fn of(report: &Report, voice: Voice) -> Value {
    let workflow = &report.workflow;
    let mut criteria = Vec::new();
    for (criterion, claim) in &report.criteria {
        criteria.push(json!({
            "id": criterion.id,
            "text": redact::redact(&criterion.text),
            "proof": claim.as_ref().map(proof),
        }));
    }
    let mut checks = Vec::new();
    for (command, passed) in &report.checks {
        checks.push(json!({"command": command, "passed": passed}));
    }
    let tasks: Vec<_> = report.tasks.iter().map(task).collect();
    let flags: Vec<_> = report.flags.iter().map(|it| flag(it, voice)).collect();
    let bypasses: Vec<_> = report.data.logged.bypasses.iter().map(bypass).collect();
    json!({
        "title": workflow.title,
        "branch": workflow.place.branch(),
        "base": workflow.place.base_branch(),
        "verdict": voice.say(&report.verdict()),
        "change": {
            "files": report.files,
            "added": report.data.summary.added,
            "removed": report.data.summary.removed,
            "digest": report.digest,
        },
        "gates": report.gates.map(|(number, status)| gate(workflow, number, status)),
        "criteria": criteria,
        "tasks": tasks,
        "checks": checks,
        "flags": flags,
        "bypasses": bypasses,
        "costUsd": report.data.logged.cost,
    })
}

fn gate(workflow: &Workflow, gate: Gate, status: GateStatus) -> Value {
    match workflow.gates.valid_pass(gate) {
        Some(pass) => json!({
            "gate": gate,
            "status": status,
            "by": pass.by,
            "channel": pass.channel,
            "at": pass.at,
        }),
        None => json!({"gate": gate, "status": status}),
    }
}

fn proof(proof: &Proof) -> Value {
    match proof {
        Proof::Test { path, name } => json!({"path": path, "name": name}),
        Proof::Manual(how) => json!({"manual": how}),
    }
}

fn task(task: &TaskLine) -> Value {
    let files: Vec<_> = task.effort.files.iter().flatten().collect();
    json!({
        "title": task.title,
        "status": task.status,
        "attempts": task.effort.attempts,
        "files": files,
    })
}

fn flag(flag: &Flag, voice: Voice) -> Value {
    match &flag.path {
        Some(path) => json!({"kind": flag.kind, "detail": voice.say(&flag.detail), "path": path}),
        None => json!({"kind": flag.kind, "detail": voice.say(&flag.detail)}),
    }
}

fn bypass(bypass: &LoggedBypass) -> Value {
    json!({
        "reason": bypass.reason,
        "timestamp": bypass.at,
        "request": bypass.request,
        "warningText": bypass.warning,
    })
}
