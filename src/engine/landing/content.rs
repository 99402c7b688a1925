//! Whether what a branch would gain is just the approved change, applied to that branch.

use std::collections::BTreeSet;

use super::Content;
use crate::engine::Workflows;
use crate::model::ref_update::Incoming;
use crate::model::{CommitId, Diff, Gate, Result, WorkflowId};
use crate::workflow::{Branches, Change, Commit, History, Span, Workflow};

/// More commits than this are not picked for trial, one by one.
const MAX_PICKS: usize = 64;

/// What a branch would gain.
pub struct Gains {
    /// From the last commit that the branch shares with each new tip, to that tip.
    /// None if git cannot tell.
    spans: Option<Vec<Span>>,
    /// Where two of them change one file, its digest matches no other.
    pub diff: Diff,
}

/// `new` are the commits that would arrive, and `there` the tips of what the branch has.
pub fn gains(
    history: &dyn History,
    incoming: &Incoming,
    new: &[Commit],
    there: &[CommitId],
) -> Result<Gains> {
    let spans = match incoming {
        Incoming::Commits(tips) => forks(history, tips, there)?,
        Incoming::Replacement { new, .. } => forks(history, std::slice::from_ref(new), there)?,
        Incoming::Picks(ids) => picked(history, ids, new, there.first())?.map(|span| vec![span]),
        Incoming::NewCommit | Incoming::Unknown => None,
    };
    let mut diff = Diff::default();
    for span in spans.iter().flatten() {
        for (path, change) in history.diff(span)?.0 {
            diff.0.entry(path).or_default().push_str(&change);
        }
    }
    Ok(Gains { spans, diff })
}

/// None if a tip has nothing in common with the branch.
fn forks(
    history: &dyn History,
    tips: &[CommitId],
    there: &[CommitId],
) -> Result<Option<Vec<Span>>> {
    let mut spans = Vec::new();
    for tip in tips {
        let from = latest_fork(history, tip, there)?;
        if from.is_none() && !there.is_empty() {
            return Ok(None);
        }
        if from.as_ref() != Some(tip) {
            spans.push(Span {
                from,
                to: Some(tip.clone()),
            });
        }
    }
    Ok(Some(spans))
}

/// The last commit that `tip` shares with any of `others`.
fn latest_fork(
    history: &dyn History,
    tip: &CommitId,
    others: &[CommitId],
) -> Result<Option<CommitId>> {
    let mut latest: Option<CommitId> = None;
    for other in others {
        let Some(fork) = history.merge_base(other, tip)? else {
            continue;
        };
        match &latest {
            Some(earlier) if !history.contains(&fork, earlier)? => {}
            _ => latest = Some(fork),
        }
    }
    Ok(latest)
}

/// What picking the commits in the order of `ids` would make of `onto`. None if one conflicts.
fn picked(
    history: &dyn History,
    ids: &[CommitId],
    commits: &[Commit],
    onto: Option<&CommitId>,
) -> Result<Option<Span>> {
    if ids.len() > MAX_PICKS {
        return Ok(None);
    }
    let mut tip = onto.cloned();
    for commit in ids
        .iter()
        .filter_map(|id| commits.iter().find(|commit| commit.id == *id))
    {
        let Some(applied) = history.apply(&commit.span(), tip.as_ref())? else {
            return Ok(None);
        };
        tip = Some(applied);
    }
    Ok(Some(Span {
        from: onto.cloned(),
        to: tip,
    }))
}

/// `involved` are the workflows that have commits among the gains.
pub fn of(
    branches: Branches,
    workflows: &Workflows,
    involved: &BTreeSet<WorkflowId>,
    gains: &Gains,
) -> Result<Content> {
    let Some(spans) = &gains.spans else {
        return Ok(Content::Unknown);
    };
    let mut candidates = Vec::new();
    for workflow in workflows.iter() {
        let is_involved = involved.contains(&workflow.id);
        if (is_involved || workflow.gates.is_passed(Gate::Merge))
            && let Some(change) = change_that_may_land(branches, workflow)?
            && (is_involved
                || change
                    .diff
                    .0
                    .keys()
                    .all(|path| gains.diff.0.contains_key(path)))
        {
            candidates.push((workflow, change.span));
        }
    }

    let mut landing = BTreeSet::new();
    for span in spans {
        let Some(found) = explanation(branches, &candidates, span)? else {
            return Ok(Content::Other);
        };
        landing.extend(found);
    }
    Ok(Content::ChangesOf(landing))
}

/// What a person approved. Where Gate 3 is bound to no change, it is the branch as it stands.
fn change_that_may_land(branches: Branches, workflow: &Workflow) -> Result<Option<Change>> {
    let is_bound = workflow.gates.version(Gate::Merge).is_some();
    if is_bound && let Some(approved) = branches.approved_change(workflow)? {
        return Ok(Some(approved));
    }
    match branches.current_change(workflow)? {
        Some(change) if !is_bound || branches.is_approved(workflow, &change)? => Ok(Some(change)),
        _ => Ok(None),
    }
}

/// The one candidate whose change makes up the span, or else all of them, if they do so together.
fn explanation(
    branches: Branches,
    candidates: &[(&Workflow, Span)],
    span: &Span,
) -> Result<Option<Vec<WorkflowId>>> {
    for group in candidates.chunks(1).chain([candidates]) {
        let changes: Vec<_> = group.iter().map(|(_, change)| change.clone()).collect();
        let left_out: Vec<_> = group
            .iter()
            .flat_map(|(workflow, _)| workflow.left_out(branches.prefix))
            .collect();
        if !group.is_empty() && branches.is_made_of(span, &changes, &left_out)? {
            return Ok(Some(
                group.iter().map(|(workflow, _)| workflow.id).collect(),
            ));
        }
    }
    Ok(None)
}
