//! Whether a workflow has been merged, whoever did that and however.

use crate::model::{CommitId, Diff, Gate, Result};
use crate::workflow::{
    BranchState, BranchTips, Branches, Change, History, Merge, Place, Span, Workflow,
};

/// How the reflog begins its note of a commit that was made on the branch itself.
const OWN_COMMITS: [&str; 6] = [
    "commit",
    "commit (initial)",
    "commit (amend)",
    "cherry-pick",
    "am",
    "revert",
];

/// Where the workflow's branch stands now, given where it was `last` seen. None if it has no base.
pub fn branch_state(
    branches: Branches,
    workflow: &Workflow,
    last: Option<&BranchTips>,
) -> Option<BranchState> {
    let tips = branches.tips(&workflow.place)?;
    let merge = merge(branches, workflow, last, &tips).unwrap_or(Merge::CannotTell);
    Some(BranchState { tips, merge })
}

fn merge(
    branches: Branches,
    workflow: &Workflow,
    last: Option<&BranchTips>,
    now: &BranchTips,
) -> Result<Merge> {
    let Some(change) = landed_change(branches, workflow, last, now)? else {
        return Ok(Merge::NotYet);
    };
    if now.is_base_remote
        && let Some(base) = &workflow.place.base
        && !branches.is_same_remote(base, &base.remote)?
    {
        return Ok(Merge::NotYet);
    }
    let holds_for_any_change = workflow.gates.version(Gate::Merge).is_none();
    let is_approved = holds_for_any_change || branches.is_approved(workflow, &change)?;
    Ok(Merge::Landed {
        change,
        is_approved,
    })
}

/// The workflow's change, if the base has taken it in since it was last seen.
fn landed_change(
    branches: Branches,
    workflow: &Workflow,
    last: Option<&BranchTips>,
    now: &BranchTips,
) -> Result<Option<Change>> {
    let history = branches.history;
    let place = &workflow.place;
    let old_base = last.map_or(&place.began_at, |last| &last.base).as_ref();
    let Some(base) = &now.base else {
        return Ok(None);
    };
    if old_base == Some(base) || (place.is_on_base() && !now.is_base_remote) {
        return Ok(None);
    }
    let Some(head) = head_of_work(history, place, base, now, last)? else {
        return Ok(None);
    };
    if !workflow.is_at_or_past_gate_3() && has_done_nothing(branches, workflow, &head)? {
        return Ok(None);
    }

    let is_merged = history.contains(base, &head)?;
    let parted_from = if is_merged { old_base } else { Some(base) };
    let before_merge = BranchTips {
        head: Some(head.clone()),
        base: parted_from.cloned(),
        is_base_remote: now.is_base_remote,
    };
    let Some(span) = branches.span(place, &before_merge)? else {
        return Ok(None);
    };
    let change = branches.change_in(workflow, span)?;
    let has_landed = !change.diff.is_empty()
        && (is_merged || is_squashed(history, &change.diff, &head, old_base, base)?);
    Ok(if has_landed { Some(change) } else { None })
}

/// The tip of the work: the branch's own, unless that is gone or has only caught up with its base.
fn head_of_work(
    history: &dyn History,
    place: &Place,
    base: &CommitId,
    now: &BranchTips,
    last: Option<&BranchTips>,
) -> Result<Option<CommitId>> {
    if let Some(head) = &now.head
        && (!history.contains(base, head)? || was_committed_to(history, place)?)
    {
        return Ok(Some(head.clone()));
    }
    Ok(last.and_then(|last| last.head.clone()))
}

/// Whether the branch last moved by a commit of its own, and not by a merge, a rebase or a reset.
fn was_committed_to(history: &dyn History, place: &Place) -> Result<bool> {
    let Some(branch) = place.branch() else {
        return Ok(false);
    };
    let note = history.last_move(&branch.local_ref())?.unwrap_or_default();
    Ok(note
        .split(':')
        .next()
        .is_some_and(|how| OWN_COMMITS.contains(&how)))
}

fn has_done_nothing(branches: Branches, workflow: &Workflow, head: &CommitId) -> Result<bool> {
    let since_start = Span {
        from: workflow.place.began_at.clone(),
        to: Some(head.clone()),
    };
    Ok(branches.change_in(workflow, since_start)?.diff.is_empty())
}

/// Whether the base has gained the change of `head`, since `old_base`, in commits of its own.
fn is_squashed(
    history: &dyn History,
    change: &Diff,
    head: &CommitId,
    old_base: Option<&CommitId>,
    base: &CommitId,
) -> Result<bool> {
    let Some(first_file) = change.0.keys().next() else {
        return Ok(false);
    };
    let candidates = history.touching(first_file, old_base, base)?;
    if !candidates.is_empty() && history.adds_nothing(base, head)? {
        return Ok(true);
    }
    for commit in &candidates {
        if history.diff(&commit.span())?.includes(change) {
            return Ok(true);
        }
    }
    Ok(false)
}
