//! Whether an incoming change may land.

use super::{Content, IncomingChange, Onto};
use crate::engine::{Facts, State, View};
use crate::model::ref_update::BranchMoves;
use crate::model::{Gate, Job, Known, Message, Outbox, WorkflowId};
use crate::say;
use crate::workflow::{Workflow, guidance, waivers};

/// What the moves would bring to protected branches. Every workflow that has a say in that is
/// compared with git first, and its waived gates are passed.
pub fn load_incoming<'a>(
    state: &mut State,
    facts: &'a Facts,
    moves: BranchMoves,
    out: &mut Outbox,
) -> Known<&'a [IncomingChange]> {
    let changes = facts.jobs.incoming.get(Job::FindIncoming(moves).into())?;
    for change in changes {
        let deciding = deciding(View { state, facts }, change)?;
        let ids: Vec<WorkflowId> = deciding.iter().map(|workflow| workflow.id).collect();
        if let Content::ChangesOf(landing) = &change.content {
            for id in landing {
                facts.context_of(state, *id).require_fresh_gate_3()?;
            }
        }
        for id in ids {
            let context = facts.context_of(state, id);
            context.require_fresh_gate_3()?;
            let would_land = change.workflows.contains(&id) || change.workflows.is_empty();
            if would_land && let Some(workflow) = state.workflows.get_mut(id) {
                out.about(workflow.label(), |out| {
                    waivers::waive_ahead(workflow, context, |_| true, out)
                })?;
            }
        }
    }
    Ok(changes)
}

/// The workflows that have a say: those whose work it is, and those whose gates apply to the actor.
fn deciding<'a>(view: View<'a>, change: &IncomingChange) -> Known<Vec<&'a Workflow>> {
    let protection = view.facts.protection()?;
    let carried = change
        .workflows
        .iter()
        .filter_map(|id| view.state.workflows.get(*id));
    let mut workflows: Vec<_> = carried.filter(|workflow| workflow.is_in_force()).collect();
    workflows.extend(
        view.governing()
            .filter(|workflow| !change.workflows.contains(&workflow.id)),
    );
    workflows.retain(|workflow| match &change.onto {
        Onto::Local(branch) => protection.covers_local(&workflow.place, branch),
        Onto::Remote(branch) => protection.covers(&workflow.place, branch),
        Onto::Unknown => true,
        // A person is asked about that.
        Onto::UnknownPullRequest => false,
    });
    Ok(workflows)
}

/// Why the first of the changes that may not land may not.
pub fn first_refusal(view: View, changes: &[IncomingChange]) -> Known<Option<Message>> {
    for change in changes {
        if let Some(reason) = refusal(view, change)? {
            if change.is_by_auto_merge {
                return Ok(Some(reason.then(say::auto_merge_is_on())));
            }
            return Ok(Some(reason));
        }
    }
    Ok(None)
}

/// Why the change may not land. The first rule that matches wins.
pub fn refusal(view: View, change: &IncomingChange) -> Known<Option<Message>> {
    let deciding = deciding(view, change)?;
    let Some(&first) = deciding.first() else {
        return Ok(None);
    };
    let is_waived_for_all = deciding.iter().all(|workflow| lets_anything_land(workflow));
    if change.onto == Onto::Unknown && !is_waived_for_all {
        return Ok(Some(say::name_the_branch()));
    }
    for workflow in &deciding {
        if change.workflows.contains(&workflow.id) && !is_passed(workflow) {
            return what_it_waits_for(view, workflow);
        }
    }
    if is_approved(view, &change.content) || is_waived_for_all {
        return Ok(None);
    }
    let Some(approved) = deciding.iter().find(|workflow| is_passed(workflow)) else {
        return what_it_waits_for(view, first);
    };
    Ok(match change.content {
        // As after `git merge --squash`. What the commit holds is judged once it is made.
        Content::NewCommit => None,
        Content::Unknown => Some(say::cannot_tell_what_lands(approved.place.branch())),
        Content::DropsCommits => Some(say::drops_commits()),
        Content::ChangesOf(_) | Content::Other => {
            Some(say::another_change(approved.place.branch()))
        }
    })
}

fn is_passed(workflow: &Workflow) -> bool {
    workflow.next_barrier().is_none()
}

/// Whether its Gate 3 is passed for any content, as a waived one is.
fn lets_anything_land(workflow: &Workflow) -> bool {
    is_passed(workflow) && workflow.gates.version(Gate::Merge).is_none()
}

fn what_it_waits_for(view: View, workflow: &Workflow) -> Known<Option<Message>> {
    let Some(barrier) = workflow.next_barrier() else {
        return Ok(None);
    };
    let next_step = guidance::how_to_pass(workflow, view.context_of(workflow), barrier)?;
    Ok(Some(say::merge_held(next_step)))
}

/// Whether all that would land is the approved change of one workflow or another.
fn is_approved(view: View, content: &Content) -> bool {
    let Content::ChangesOf(landing) = content else {
        return false;
    };
    landing
        .iter()
        .all(|id| view.state.workflows.get(*id).is_some_and(is_passed))
}
