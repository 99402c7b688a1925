//! Bringing the state up to date with the clock, the documents and git, as far as they are loaded.
//!
//! This reopens gates, follows work to its branch, and ends a workflow that has been merged.

use super::{Facts, State, autonomy};
use crate::model::{
    Bypass, BypassReason, Channel, Event, Fact, Gate, Known, Outbox, Phase, WorkflowId,
};
use crate::say;
use crate::workflow::{Change, Heir, Merge, Owner, Workflow, WorkflowContext, binding, waivers};

pub fn all(state: &mut State, facts: &Facts, out: &mut Outbox) -> Known<()> {
    for notice in &facts.repairs {
        out.announce(notice.clone());
    }
    if facts.actor.session.is_some() {
        state.sessions.note_seen(facts.now);
    }
    revive_owner(state, facts);
    for &id in facts.fetched.workflows.keys() {
        one_workflow(state, facts, id, out)?;
    }
    follow_owner(state, facts, out)?;
    note_tips(state, facts);
    end_work_on_base(state, facts, out);
    autonomy::refresh(state, facts, out);
    Ok(())
}

/// A session that had ended has been resumed.
fn revive_owner(state: &mut State, facts: &Facts) {
    let (Some(session), Channel::Hook) = (&facts.actor.session, facts.actor.channel) else {
        return;
    };
    for workflow in state.workflows.bound_to_mut(session) {
        if workflow.owner.has_ended() && workflow.owner.last_session() == Some(session) {
            workflow.owner = Owner::session(session);
        }
    }
}

fn one_workflow(state: &mut State, facts: &Facts, id: WorkflowId, out: &mut Outbox) -> Known<()> {
    let context = facts.context_of(state, id);
    let Some(workflow) = state.workflows.get_mut(id) else {
        return Ok(());
    };
    if let Some(branch) = context.facts.loaded_branch()
        && let Merge::Landed {
            change,
            is_approved,
        } = &branch.merge
    {
        out.about(workflow.label(), |out| {
            finish_as_merged(workflow, context, change, *is_approved, out)
        })?;
        state.workflows.end(id);
    } else if workflow.is_in_force() {
        out.about(workflow.label(), |out| {
            binding::reconcile(workflow, context, out);
            if workflow.owner.is_runner() && context.facts.has_runner == Fact::Loaded(false) {
                workflow.owner.end(Heir::None);
                workflow.interrupt(say::runner_was_killed(), out);
            }
        });
    }
    Ok(())
}

fn finish_as_merged(
    workflow: &mut Workflow,
    context: WorkflowContext,
    change: &Change,
    is_approved: bool,
    out: &mut Outbox,
) -> Known<()> {
    // A session's autonomy covers only what it does itself, and that was logged before it merged.
    let context = WorkflowContext {
        autonomous: false,
        ..context
    };
    waivers::waive_ahead(workflow, context, |_| true, out)?;
    workflow.dialogue.approved_span = Some(change.span.clone());

    let title = &workflow.title;
    if workflow.gates.is_passed(Gate::Merge) && is_approved {
        out.announce(say::merged(title));
    } else {
        let warning = say::merged_outside(title, workflow.place.base_branch());
        out.bypass(Bypass::new(
            BypassReason::MergedOutside,
            Channel::Hook,
            title,
            warning,
        ));
    }
    out.log(Event::WorkflowFinished {
        title: title.clone(),
    });
    Ok(())
}

/// Moves a workflow to the actor's branch, if that is its own under a new name, or is the first
/// that its owner works on.
pub fn follow_owner(state: &mut State, facts: &Facts, out: &mut Outbox) -> Known<()> {
    let moving = match facts.renamed(&state.workflows)? {
        None => awaiting_a_branch(state, facts)?,
        renamed => renamed,
    };
    if let Some(moving) = moving
        && let Some(branch) = facts.free_branch(state, moving)?
        && let Some(workflow) = state.workflows.get_mut(moving.id)
    {
        let from = workflow.place.home.branch.replace(branch.clone());
        out.about(workflow.label(), |out| {
            out.log(Event::WorkflowMoved { from })
        });
        out.announce(say::workflow_moved(&workflow.title, branch));
    }
    Ok(())
}

/// The actor's workflow, if it has no branch of its own and the actor has gone on to work on one.
fn awaiting_a_branch<'a>(state: &'a State, facts: &Facts) -> Known<Option<&'a Workflow>> {
    let (Some(workflow), Some(session)) = (state.workflows.subject(), &facts.actor.session) else {
        return Ok(None);
    };
    let could_move = workflow.place.is_provisional()
        && !workflow.place.is_at(&facts.here)
        && workflow.phase() != Phase::Closure
        && !workflow.owner.is_runner()
        && workflow.owner.binds(session);
    if !could_move {
        return Ok(None);
    }
    // Before there are tasks, a look at a colleague's branch is no work on it.
    if workflow.progress.total == 0 && facts.context_of(state, workflow.id).is_visiting()? {
        return Ok(None);
    }
    Ok(Some(workflow))
}

fn note_tips(state: &mut State, facts: &Facts) {
    for (&id, about) in &facts.fetched.workflows {
        let Some(branch) = about.loaded_branch() else {
            continue;
        };
        // Keeping the old tips has the next hook look again.
        if branch.merge == Merge::CannotTell || !state.workflows.contains(id) {
            continue;
        }
        let last = state.last_tips.entry(id).or_default();
        let last_head = last.head.take();
        last.clone_from(&branch.tips);
        // A branch is often deleted as it is merged. Its last tip still shows what was to land.
        last.head = last.head.take().or(last_head);
    }
    if let Some(tips) = facts.fetched.protected_tips.if_loaded() {
        state.last_protected_tips.clone_from(tips);
    }
}

/// Work on a base that has no remote branch has nowhere to land, so it ends at Gate 3.
pub fn end_work_on_base(state: &mut State, facts: &Facts, out: &mut Outbox) {
    for (&id, about) in &facts.fetched.workflows {
        if let Some(branch) = about.loaded_branch()
            && let Some(workflow) = state.workflows.get(id)
            && !branch.tips.is_base_remote
            && workflow.place.is_on_base()
            && workflow.phase() == Phase::Closure
        {
            let title = workflow.title.clone();
            out.announce(say::ended_on_base(&title, workflow.place.branch()));
            out.about(workflow.label(), |out| {
                out.log(Event::WorkflowFinished { title })
            });
            state.workflows.end(id);
        }
    }
}
