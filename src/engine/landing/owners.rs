//! Whose work some commits are.

use std::collections::BTreeSet;

use super::content::Gains;
use crate::engine::Workflows;
use crate::model::{CommitId, Result, WorkflowId};
use crate::workflow::{Branches, Commit, History, Workflow};

/// The workflows that have any of the commits. One that two have is the earlier workflow's.
pub fn of_commits(
    branches: Branches,
    workflows: &Workflows,
    commits: &[Commit],
) -> Result<BTreeSet<WorkflowId>> {
    let mut owners = BTreeSet::new();
    let mut unclaimed: BTreeSet<_> = commits.iter().map(|commit| &commit.id).collect();
    for workflow in workflows.lazy() {
        if unclaimed.is_empty() {
            break;
        }
        for own in branches.own_commits(workflow.place())? {
            if unclaimed.remove(&own.id) {
                owners.insert(workflow.id());
            }
        }
    }
    Ok(owners)
}

/// Whether `tips` bring the workflow's work in commits other than its own: picked, reworded or
/// squashed. `there` is what the branch has already.
pub fn is_copied(
    branches: Branches,
    workflow: &Workflow,
    tips: &[CommitId],
    there: &[CommitId],
    gains: &Gains,
) -> Result<bool> {
    let Some(change) = branches.current_change(workflow)? else {
        return Ok(false);
    };
    let Some(head) = &change.span.to else {
        return Ok(false);
    };
    if !change
        .diff
        .0
        .keys()
        .any(|path| gains.diff.0.contains_key(path))
    {
        return Ok(false);
    }
    if gains.diff.includes(&change.diff) {
        return Ok(true);
    }
    let history = branches.history;
    Ok(!copied_to(history, head, tips)?.is_subset(&copied_to(history, head, there)?))
}

/// The commits of `head` that any of `tips` has a copy of.
fn copied_to(
    history: &dyn History,
    head: &CommitId,
    tips: &[CommitId],
) -> Result<BTreeSet<CommitId>> {
    let mut copied = BTreeSet::new();
    for tip in tips {
        copied.extend(history.copied(head, tip)?);
    }
    Ok(copied)
}
