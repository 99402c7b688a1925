//! A workflow's change: what lies between its base and its branch, less its own documents.

use serde::{Deserialize, Serialize};

use super::{Commit, History, Place, Span, Workflow};
use crate::model::{Branch, CommitId, Diff, Message, Result};
use crate::say;
use crate::workflow::{Base, Gate};

/// Where a workflow's branch and its base stand.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct BranchTips {
    /// None if the branch is gone, or has no commit yet.
    pub head: Option<CommitId>,
    pub base: Option<CommitId>,
    /// `base` is the tip of the remote branch, and not of the local one.
    pub is_base_remote: bool,
}

/// What would land, less the workflow's own documents.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    pub span: Span,
    pub diff: Diff,
}

/// A repository, and the project's place in it.
#[derive(Clone, Copy)]
pub struct Branches<'a> {
    pub history: &'a dyn History,
    /// What git puts before a path from the project's folder.
    pub prefix: &'a str,
}

impl Branches<'_> {
    pub fn head(self, place: &Place) -> Option<CommitId> {
        let branch = place.branch()?;
        if branch.is_detached() {
            self.history.detached_head(&place.home.folder)
        } else {
            self.history.tip(&branch.local_ref())
        }
    }

    /// None if the work has no base, as without git.
    pub fn tips(self, place: &Place) -> Option<BranchTips> {
        let base = place.base.as_ref()?;
        let mut tips = self.tips_against(place, &base.branch, base);
        // Stacked work lands on the default branch, once the one below it is merged and deleted.
        if tips.base.is_none()
            && !place.is_on_base()
            && let Some(default) = self.history.default_branch()
        {
            tips = self.tips_against(place, &default, base);
        }
        Some(tips)
    }

    fn tips_against(self, place: &Place, branch: &Branch, base: &Base) -> BranchTips {
        let mut on_remote = None;
        if base.began_with(&base.remote) {
            on_remote = self.history.tip(&branch.remote_ref(&base.remote));
        }
        BranchTips {
            head: self.head(place),
            is_base_remote: on_remote.is_some(),
            base: on_remote.or_else(|| self.history.tip(&branch.local_ref())),
        }
    }

    /// From where the work parts from the base, to its head.
    /// None if the branch is gone, or has nothing in common with the base.
    pub fn span(self, place: &Place, tips: &BranchTips) -> Result<Option<Span>> {
        let Some(head) = &tips.head else {
            let never_had_a_commit = place.began_at.is_none();
            if never_had_a_commit {
                return Ok(Some(Span::default()));
            }
            return Ok(None);
        };
        let from = match &tips.base {
            Some(base) if !place.is_on_base() => match self.history.merge_base(base, head)? {
                Some(fork) => Some(fork),
                None => return Ok(None),
            },
            Some(base) if tips.is_base_remote => self.last_pulled(place, base, head)?,
            _ => place.began_at.clone(),
        };
        Ok(Some(Span {
            from,
            to: tips.head.clone(),
        }))
    }

    /// Where work on the base itself begins: what has been pulled since its start is no part of it.
    fn last_pulled(
        self,
        place: &Place,
        remote: &CommitId,
        head: &CommitId,
    ) -> Result<Option<CommitId>> {
        let Some(fork) = self.history.merge_base(remote, head)? else {
            return Ok(place.began_at.clone());
        };
        match &place.began_at {
            Some(began_at) if !self.history.contains(&fork, began_at)? => {
                Ok(Some(began_at.clone()))
            }
            _ => Ok(Some(fork)),
        }
    }

    /// The diff of the span, less the workflow's own documents.
    pub fn change_in(self, workflow: &Workflow, span: Span) -> Result<Change> {
        let diff = self
            .history
            .diff(&span)?
            .without(&workflow.left_out(self.prefix));
        Ok(Change { span, diff })
    }

    /// None if the branch is gone, or has nothing in common with its base.
    pub fn current_change(self, workflow: &Workflow) -> Result<Option<Change>> {
        let Some(tips) = self.tips(&workflow.place) else {
            return Ok(None);
        };
        let span = self.span(&workflow.place, &tips)?;
        span.map(|span| self.change_in(workflow, span)).transpose()
    }

    /// The workflow's change, or why it cannot be told.
    pub fn change(self, workflow: &Workflow, tips: &BranchTips) -> Result<Change, Message> {
        let place = &workflow.place;
        match self.span(place, tips)? {
            Some(span) => Ok(self.change_in(workflow, span)?),
            None if tips.head.is_none() => Err(say::branch_is_gone(place.branch())),
            None => Err(say::change_unreadable(place.branch(), place.base_branch())),
        }
    }

    /// The change at which Gate 3 was last passed, if git still has its commits.
    pub fn approved_change(self, workflow: &Workflow) -> Result<Option<Change>> {
        let Some(span) = &workflow.dialogue.approved_span else {
            return Ok(None);
        };
        for commit in span.from.iter().chain(&span.to) {
            if !self.history.has(commit)? {
                return Ok(None);
            }
        }
        self.change_in(workflow, span.clone()).map(Some)
    }

    /// Whether the change makes the approved edits, between the same lines and in the same places.
    pub fn is_approved(self, workflow: &Workflow, change: &Change) -> Result<bool> {
        let Some(approved) = self.approved_change(workflow)? else {
            return Ok(workflow.gates.version(Gate::Merge) == Some(&change.diff.digest()));
        };
        let left_out = workflow.left_out(self.prefix);
        Ok(approved.diff == change.diff
            && self.is_made_of(&change.span, &[approved.span], &left_out)?)
    }

    /// Whether `span` ends in just what git makes of applying these changes to its start, the files
    /// that are `left_out` aside. Gate 3 rests on this question.
    pub fn is_made_of(self, span: &Span, changes: &[Span], left_out: &[String]) -> Result<bool> {
        let mut expected = span.from.clone();
        for change in changes {
            if change.from == change.to {
                continue;
            }
            let Some(applied) = self.history.apply(change, expected.as_ref())? else {
                return Ok(false);
            };
            expected = Some(applied);
        }
        let rest = self.history.diff(&Span {
            from: expected,
            to: span.to.clone(),
        })?;
        Ok(rest.without(left_out).is_empty())
    }

    /// The commits that are the work's own.
    /// They exclude what the local base had at the start, even if that was never pushed.
    pub fn own_commits(self, place: &Place) -> Result<Vec<Commit>> {
        let Some(BranchTips {
            head: Some(head),
            base,
            is_base_remote,
        }) = self.tips(place)
        else {
            return Ok(Vec::new());
        };
        let mut not_its_own = Vec::new();
        if is_base_remote || !place.is_on_base() {
            not_its_own.extend(base);
        }
        if let Some(began_at) = &place.began_at
            && let Some(base) = place.base_branch()
            && let Some(local_base) = self.history.tip(&base.local_ref())
        {
            not_its_own.extend(self.history.merge_base(began_at, &local_base)?);
        }
        self.history.commits(&[head], &not_its_own)
    }

    /// Whether `branch` has only what the remote has of it, as when a colleague's is looked at.
    pub fn is_visiting(self, place: &Place, branch: &Branch) -> bool {
        let Some(base) = &place.base else {
            return false;
        };
        let tip = self.history.tip(&branch.local_ref());
        tip != place.began_at && tip == self.history.tip(&branch.remote_ref(&base.remote))
    }
}
