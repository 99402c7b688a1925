//! Reading what the gates are judged on.

use serde_json::Value;

use super::{Project, tree};
use crate::disk::{files, git};
use crate::guard::Disk;
use crate::snapshot::Snapshot;
use crate::store::{LOG_FILE, log};
use crate::workflow::{Evidence, Gate, Phase, Tip, Workflow};

pub fn gather(project: &Project, snap: &Snapshot) -> Evidence {
    let mut evidence = Evidence::default();
    let mut read = |path: Option<&str>| {
        files::read_document(&project.root().join(path?)).map_err(|fault| evidence.faults.push(fault.cause)).ok()?
    };
    let awaiting_consent = snap.session().and_then(|session| session.inquiry.as_ref()).filter(|i| i.is_under_review());
    evidence.interview_spec = read(awaiting_consent.map(|inquiry| inquiry.spec_path()).as_deref());
    let Some(workflow) = snap.in_force() else { return evidence };
    evidence.spec = read(workflow.spec_path.as_deref());
    evidence.review = read(workflow.review_path.as_deref());
    evidence.has_agents_file = project.root().join(".ccc-agents.md").exists();
    find_tips(&mut evidence, project, workflow, snap.actor.session.is_some());
    if project.with_history {
        evidence.approved_before = approved_before(project, workflow);
        if workflow.phase >= Phase::Verification {
            let top = project.tree.checkout_of(evidence.tip.as_ref().map(|tip| tip.branch.as_str()));
            evidence.uncommitted = tree::names(top, git::dirty_files(top).unwrap_or_default()).collect();
        }
    }
    evidence
}

/// The tip of the work's branch, and that of the branch checked out here unless it is the default one.
/// Until Gate 3 has been approved, the work follows the agent to a new branch.
fn find_tips(evidence: &mut Evidence, project: &Project, workflow: &Workflow, in_session: bool) {
    let tree = &project.tree;
    let tip = |branch: &String| Some(Tip { commit: tree.repository()?.tip(branch)?, branch: branch.clone() });
    let here = tree.branch(tree.checkout_around(&project.cwd).unwrap_or(&tree.root)).as_ref().and_then(tip);
    let side = here.clone().filter(|here| !tree.is_default_branch(&here.branch));
    let known = || workflow.branch.as_ref().and_then(tip);
    let work = if workflow.passes.get(&Gate::Merge).is_some_and(|pass| pass.version.is_some()) {
        known()
    } else {
        let settled = !in_session && workflow.branch.as_ref().is_some_and(|branch| !tree.is_default_branch(branch));
        side.clone().filter(|_| !settled).or_else(known).or(here.clone())
    };
    evidence.off_branch = work != here;
    (evidence.tip, evidence.side_branch) = (work, side);
}

/// The text that the reopened gate was approved on.
fn approved_before(project: &Project, workflow: &Workflow) -> Option<String> {
    let version = workflow.passes.get(&workflow.next_gate()?)?.version.as_deref()?;
    let is_it = |record: &Value| record.get("content").is_some_and(|content| content == version);
    let record = log::find_last(&project.root().join(LOG_FILE), "gate_approved", is_it)?;
    Some(record.get("approvedText")?.as_str()?.to_owned())
}
