//! Version 1 had one workflow, with no ID and no base. Otherwise it reads as version 2 does.

use std::path::{Path, PathBuf};

use crate::disk::{Tree, files};
use crate::model::{CommitId, Gate, WorkflowId};
use crate::store::ledger::Object;
use crate::store::placing;
use crate::store::snapshot::folder_mark;
use crate::workflow::{BranchTips, Workflow};

/// It did not note where autonomy and grants were given. A state that git tracks came from elsewhere.
pub fn ledger(tree: &Tree, root: &Path, ledger: &mut Object) {
    if !ledger.is_empty() && !tree.may_track_state(root) {
        ledger.entry("givenIn").or_insert(folder_mark(root).into());
    }
}

/// Gives the workflow its ID, its checkout and its base. `root` is the folder of its state file.
pub fn place(tree: &Tree, root: &Path, workflow: &mut Workflow) {
    workflow.id = WorkflowId::from_seed(&format!("{:?} {}", workflow.created_at, workflow.title));
    let home = rename_documents(tree, root, workflow);
    workflow.place.home.folder = tree.checkout(&home).folder;
    if placing::place(tree, workflow) {
        bind_to_change(tree, workflow);
    }
}

/// Documents were named from the root, or in full, even if they lay in a worktree. Names them from
/// the project folder that the first lies in, and returns that.
fn rename_documents(tree: &Tree, root: &Path, workflow: &mut Workflow) -> PathBuf {
    let documents = &mut workflow.documents;
    let mut home = None;
    for path in [
        &mut documents.spec,
        &mut documents.review,
        &mut documents.tasks,
    ]
    .into_iter()
    .flatten()
    {
        let Some((folder, name)) = tree.locate(&files::resolve(&root.join(&*path))) else {
            continue;
        };
        let home = home.get_or_insert_with(|| folder.clone());
        if folder == *home && folder != root {
            *path = name;
        }
    }
    home.unwrap_or_else(|| root.to_owned())
}

/// Gate 3 was approved for a commit. The approval now holds for the change that this commit made.
fn bind_to_change(tree: &Tree, workflow: &mut Workflow) {
    let (Some(history), Some(commit)) = (tree.history(), workflow.gates.version(Gate::Merge))
    else {
        return;
    };
    let branches = history.branches();
    let when_approved = BranchTips {
        head: Some(CommitId::new(commit)),
        ..branches.tips(&workflow.place).unwrap_or_default()
    };
    if let Ok(change) = branches.change(workflow, &when_approved) {
        workflow.gates.bind(Gate::Merge, change.diff.digest());
        workflow.dialogue.approved_span = Some(change.span);
    }
}
