//! Giving a branch and a base to a workflow that began without them: CCC's, version 1's, or one from
//! before `git init`.

use crate::disk::{Tree, files};
use crate::engine::Workflows;
use crate::model::Gate;
use crate::workflow::{Branches, How, Workflow, binding};

/// Returns whether any was placed.
pub fn place_those_without_base(tree: &Tree, workflows: &mut Workflows) -> bool {
    let lazy = workflows.lazy().iter();
    let unplaced: Vec<_> = lazy
        .filter(|lazy| lazy.place().base.is_none())
        .map(|lazy| lazy.id())
        .collect();
    let mut has_placed = false;
    for id in unplaced {
        if tree.repository().is_some()
            && let Some(workflow) = workflows.get_mut(id)
        {
            has_placed |= place(tree, workflow);
        }
    }
    has_placed
}

/// Returns whether it could. If git fails, the next read tries again.
pub fn place(tree: &Tree, workflow: &mut Workflow) -> bool {
    let Some(history) = tree.history() else {
        return false;
    };
    let branches = history.branches();
    let default = branches.history.default_branch();
    // Version 1 followed the agent from branch to branch, so the default was only the last that it saw.
    let own = workflow.place.branch().filter(|branch| {
        Some(*branch) != default.as_ref() && branches.history.tip(&branch.local_ref()).is_some()
    });
    let mut home = tree.checkout(&tree.path_of(&workflow.place.home.folder));
    home.branch = own.cloned().or(home.branch).or(default);
    let Ok(place) = branches.place_running_work(home) else {
        return false;
    };
    workflow.place = place;
    true
}

/// Binds each adopted pass that holds for any content to what there is now, if there is anything.
pub fn bind_adopted_passes(tree: &Tree, workflow: &mut Workflow) {
    for gate in Gate::ALL {
        let pass = workflow.gates.valid_pass(gate);
        if !pass.is_some_and(|pass| pass.how == How::Adopted && pass.version.is_none()) {
            continue;
        }
        let version = match gate {
            Gate::Spec | Gate::Review => document_version(tree, workflow, gate),
            Gate::Merge => tree
                .history()
                .and_then(|history| change_version(history.branches(), workflow)),
        };
        if let Some(version) = version {
            workflow.gates.bind(gate, version);
        }
    }
}

fn document_version(tree: &Tree, workflow: &Workflow, gate: Gate) -> Option<String> {
    let path = tree
        .path_of(&workflow.place.home.folder)
        .join(workflow.documents.of(gate)?);
    binding::version_of_document(gate, &files::read_document(&path).ok()??)
}

fn change_version(branches: Branches, workflow: &Workflow) -> Option<String> {
    let change = branches
        .change(workflow, &branches.tips(&workflow.place)?)
        .ok()?;
    Some(change.diff.digest())
}
