//! The report for programs. `docs/formats.md` lists the fields.

use serde_json::{Value, json};

use crate::model::Gate;
use crate::project::branch::BranchReport;
use crate::say::Voice;
use crate::workflow::evidence::Claim;
use crate::workflow::flags::Flag;
use crate::workflow::proofs::Proof;
use crate::workflow::report::{GateStatus, Report, TaskLine};
use crate::workflow::{LoggedBypass, Workflow};

pub fn of(report: &Report, voice: Voice) -> Value {
    let workflow = &report.workflow;
    let evidence = &report.evidence;
    let claims = |claims: &[Claim]| Vec::from_iter(claims.iter().map(|it| claim(it, voice)));
    let changed_tests = evidence.changed_tests.iter();
    let changed_tests: Vec<_> = changed_tests
        .map(|it| json!({"test": it.test, "message": it.message}))
        .collect();
    let doubts: Vec<_> = evidence
        .doubts
        .iter()
        .map(|doubt| voice.say(doubt))
        .collect();
    let tasks: Vec<_> = report.tasks.iter().map(task).collect();
    let flags: Vec<_> = evidence.flags.iter().map(|it| flag(it, voice)).collect();
    let bypasses: Vec<_> = report.data.logged.bypasses.iter().map(bypass).collect();
    json!({
        "title": workflow.title,
        "branch": workflow.place.branch(),
        "base": workflow.place.base_branch(),
        "verdict": voice.say(&report.verdict()),
        "endedAt": report.data.ended_at,
        "change": {
            "files": report.files,
            "added": report.data.summary.added,
            "removed": report.data.summary.removed,
            "digest": report.digest,
        },
        "gates": report.gates.map(|(number, status)| gate(workflow, number, status)),
        "criteria": claims(&evidence.criteria),
        "findings": claims(&evidence.findings),
        "changedTests": changed_tests,
        "couldNotTell": doubts,
        "tasks": tasks,
        "checks": evidence.checks,
        "flags": flags,
        "bypasses": bypasses,
        "costUsd": report.data.logged.cost,
        "review": workflow.reviews.of_change.as_ref().map(|review| json!({
            "isCurrent": report.digest.as_ref() == Some(&review.of),
            "findings": review.findings.as_ref().ok(),
            "noReview": review.findings.as_ref().err().map(|why| voice.say(why)),
        })),
    })
}

/// It has the same fields. Those of a workflow are empty.
pub fn of_branch(report: &BranchReport, voice: Voice) -> Value {
    let flags: Vec<_> = report
        .evidence
        .flags
        .iter()
        .map(|it| flag(it, voice))
        .collect();
    json!({
        "title": null,
        "branch": report.branch,
        "base": report.base,
        "verdict": voice.say(&report.verdict()),
        "endedAt": null,
        "change": {
            "files": report.files,
            "added": report.added,
            "removed": report.removed,
            "digest": report.digest,
        },
        "gates": [],
        "criteria": [],
        "findings": [],
        "changedTests": [],
        "couldNotTell": [],
        "tasks": [],
        "checks": report.evidence.checks,
        "flags": flags,
        "bypasses": [],
        "costUsd": null,
        "review": null,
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

fn claim(claim: &Claim, voice: Voice) -> Value {
    json!({
        "id": claim.id,
        "text": claim.text,
        "proof": claim.proof.as_ref().map(proof),
        "status": claim.status(),
        "why": claim.verdict.why.as_ref().map(|why| voice.say(why)),
    })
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
        "account": task.effort.account,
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
