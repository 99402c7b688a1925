//! The facts that the state catches up with before an input applies.
//! From [`nothing`] to [`everything`], each list includes the one before it.
//!
//! Up to [`protected_tips`], none starts a process.

use std::collections::BTreeSet;

use super::View;
use crate::model::{Channel, Need, WorkflowId, WorkflowNeed};
use crate::workflow::Workflow;

pub fn nothing(_: View) -> Vec<Need> {
    Vec::new()
}

/// The documents of the actor's workflows, so that an edit to one reopens its gate.
pub fn documents(view: View) -> Vec<Need> {
    each(&own(view), WorkflowNeed::Checkout)
}

/// Where the protected branches are, so that a later move of one is noticed.
pub fn protected_tips(view: View) -> Vec<Need> {
    [documents(view), vec![Need::ProtectedTips]].concat()
}

/// Whether the actor's workflows have been merged. That takes git if a base has moved.
pub fn merges(view: View) -> Vec<Need> {
    [protected_tips(view), each(&own(view), WorkflowNeed::Branch)].concat()
}

/// The change of each of the actor's workflows that has reached Gate 3, so that a new commit
/// reopens it. Also whether any other workflow has been merged, and whether a runner has died.
pub fn changes(view: View) -> Vec<Need> {
    let own = own(view);
    let mut needs = merges(view);
    for workflow in &own {
        needs.extend(inspection_at_gate_3(workflow));
        needs.extend(runner(workflow));
    }
    let workflows = &view.state.workflows;
    for id in workflows.ids() {
        // A hook looks at other sessions' work only when it may have been merged.
        let is_due = view.facts.actor.channel != Channel::Hook || has_base_moved(view, id);
        if is_due && let Some(workflow) = workflows.get(id) {
            needs.push(Need::Workflow(id, WorkflowNeed::Checkout));
            needs.push(Need::Workflow(id, WorkflowNeed::Branch));
            needs.extend(runner(workflow));
        }
    }
    needs
}

/// The documents of every workflow, and the change of each that has reached Gate 3.
pub fn everything(view: View) -> Vec<Need> {
    let mut needs = changes(view);
    for workflow in view.state.workflows.iter() {
        needs.push(Need::Workflow(workflow.id, WorkflowNeed::Documents));
        needs.extend(inspection_at_gate_3(workflow));
    }
    needs
}

/// The documents of every workflow that is checked out, which starts no process either.
pub fn inbox(view: View) -> Vec<Need> {
    each(
        &Vec::from_iter(view.state.workflows.iter()),
        WorkflowNeed::Checkout,
    )
}

/// The workflow that is acted on, and those whose gates apply to the actor.
fn own(view: View<'_>) -> Vec<&Workflow> {
    let mut seen = BTreeSet::new();
    view.governing()
        .chain(view.workflow())
        .filter(|workflow| seen.insert(workflow.id))
        .collect()
}

fn each(workflows: &[&Workflow], need: WorkflowNeed) -> Vec<Need> {
    workflows
        .iter()
        .map(|workflow| Need::Workflow(workflow.id, need))
        .collect()
}

fn inspection_at_gate_3(workflow: &Workflow) -> Option<Need> {
    if !workflow.is_at_or_past_gate_3() {
        return None;
    }
    Some(Need::Workflow(workflow.id, WorkflowNeed::Inspection))
}

fn runner(workflow: &Workflow) -> Option<Need> {
    if !workflow.owner.is_runner() {
        return None;
    }
    Some(Need::Workflow(workflow.id, WorkflowNeed::HasRunner))
}

/// Whether the workflow's base is no longer where it was last seen.
/// The protected tips are among the needs too, so the answer waits until those are loaded.
fn has_base_moved(view: View, id: WorkflowId) -> bool {
    let Some(protected) = view.facts.fetched.protected_tips.if_loaded() else {
        return false;
    };
    let last_base = view
        .state
        .last_tips
        .get(&id)
        .and_then(|tips| tips.base.as_ref());
    last_base.is_none_or(|last| !protected.values().any(|tip| tip == last))
}
