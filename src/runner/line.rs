//! The straight line of finished tasks, and its way onto the workflow's branch.
//!
//! A task is recorded as finished together with its commits, which then wait in the state until the
//! branch has them. So a kill, or an edit of the person's that is in the way, loses nothing.

use super::site::Site;
use super::{Run, Stopped, Tone, held};
use crate::disk::copy::worktree::Rebased;
use crate::disk::git::fast_forward::fast_forward;
use crate::disk::git::{Git, Repository};
use crate::engine::RunEvent;
use crate::model::{Branch, CommitId, Message, WorkflowId};
use crate::say;
use crate::workflow::{Span, Workflow};

/// The worktree for what is no task's work.
pub const SPARE: u32 = 0;

/// Keeps the waiting commits from being collected as garbage.
fn keeper(workflow: WorkflowId) -> String {
    format!("refs/ccc-waiting/{workflow}")
}

/// The commit on which the waiting ones are built, and the last of them.
fn waiting(workflow: &Workflow) -> Option<(&CommitId, &CommitId)> {
    let span = workflow.run.waiting.as_ref()?;
    span.from.as_ref().zip(span.to.as_ref())
}

fn branch_tip(run: &Run, workflow: &Workflow) -> Result<(Branch, CommitId), Stopped> {
    let gone = || Stopped::by(say::branch_is_gone(workflow.place.branch()));
    let branch = workflow.place.branch().ok_or_else(gone)?;
    let tip = run
        .project()?
        .tree
        .repository()
        .and_then(|repository| repository.tip(branch));
    Ok((branch.clone(), tip.ok_or_else(gone)?))
}

/// The commit on which the next task is to be built.
pub fn tip(run: &Run) -> Result<CommitId, Stopped> {
    let workflow = run.workflow()?;
    match workflow
        .run
        .waiting
        .as_ref()
        .and_then(|waiting| waiting.to.clone())
    {
        Some(waiting) => Ok(waiting),
        None => Ok(branch_tip(run, &workflow)?.1),
    }
}

/// What waits for the branch once `head`, which is built on `base`, is added to the line.
pub fn extended(run: &Run, base: &CommitId, head: &CommitId) -> Result<Option<Span>, Stopped> {
    let workflow = run.workflow()?;
    if head == base {
        return Ok(workflow.run.waiting);
    }
    let git = Git::at(&run.project()?.folder);
    git.write(
        &["update-ref", &keeper(workflow.id), head],
        Some(run.lock.file()),
        None,
    )?;
    let from = workflow.run.waiting.and_then(|waiting| waiting.from);
    Ok(Some(Span {
        from: from.or(Some(base.clone())),
        to: Some(head.clone()),
    }))
}

/// Lands what waits, even if the branch has moved meanwhile. Returns what is in the way, if
/// anything is. No job may be under way.
pub fn land_waiting(run: &Run) -> Result<Option<Message>, Stopped> {
    let _alone = held(&run.line);
    let workflow = run.workflow()?;
    let Some((from, to)) = waiting(&workflow) else {
        return Ok(None);
    };
    let (branch, tip) = branch_tip(run, &workflow)?;
    let git = Git::at(&run.project()?.folder);
    if tip != *from && !git.is_ancestor(to, &tip)? {
        let site = Site::open(run, Some(SPARE), false)?;
        let Some(worktree) = &site.worktree else {
            return Ok(None);
        };
        worktree.set_base(from)?;
        if let Rebased::WithConflicts(files) = site.catch_up(&tip)? {
            return Ok(Some(say::finished_work_conflicts(
                &branch,
                files.join(", "),
                to.short(),
            )));
        }
        if let Some(failed) = site.run_checks(Some(&tip))?.failure() {
            return Ok(Some(say::finished_work_fails(
                &branch,
                &failed.command,
                failed.explanation(),
                to.short(),
            )));
        }
        let head = worktree.head()?;
        git.write(
            &["update-ref", &keeper(workflow.id), &head],
            Some(run.lock.file()),
            None,
        )?;
        run.decide(&RunEvent::Waiting(Some(Span {
            from: Some(tip),
            to: Some(head),
        })))?;
    }
    let in_the_way = land(run)?;
    if in_the_way.is_none() {
        run.say(Tone::Good, say::waiting_work_landed(&branch));
    }
    Ok(in_the_way)
}

/// Lands what waits, if the branch is where that was built. Returns what is in the way, if anything is.
pub fn land(run: &Run) -> Result<Option<Message>, Stopped> {
    let workflow = run.workflow()?;
    let Some((from, to)) = waiting(&workflow) else {
        return Ok(None);
    };
    let (branch, tip) = branch_tip(run, &workflow)?;
    let (folder, is_checked_out) = run.checkout()?;
    let git = Git::at(&run.project()?.folder);
    let lock = Some(run.lock.file());
    if tip == *from {
        let checkout = if is_checked_out {
            Repository::around(&folder)
        } else {
            None
        };
        if let Err(cause) = fast_forward(&git, &branch, [from, to], checkout.as_ref(), lock) {
            return Ok(Some(say::finished_work_waits(&branch, cause)));
        }
    } else if !git.is_ancestor(to, &tip)? {
        return Ok(Some(say::finished_work_waits(
            &branch,
            say::branch_has_moved(),
        )));
    }
    run.decide(&RunEvent::Waiting(None))?;
    git.write(&["update-ref", "-d", &keeper(workflow.id)], lock, None)?;
    Ok(None)
}
