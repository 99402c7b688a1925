//! Keeping the workflows in step with git: following the work to its branch, and ending it when it has landed.

use super::{Facts, State};
use crate::model::{Bypass, BypassReason, Channel, Event, Gate, Outbox, Phase};
use crate::say;
use crate::workflow::{Change, Heir, Owner, Situation, Workflow, binding, waivers};

pub fn catch_up(state: &mut State, facts: &Facts, out: &mut Outbox) {
    revive_owner(state, facts);
    for (id, evidence) in &facts.evidence {
        let situation = facts.situation_of(state, id);
        let Some(workflow) = state.workflows.get_mut(id) else {
            continue;
        };
        if let Some(change) = &evidence.landed {
            out.about(workflow.label(), |out| {
                end_as_landed(workflow, situation, change, out)
            });
            state.workflows.end(|workflow| workflow.id == *id);
        } else if workflow.is_in_force() {
            out.about(workflow.label(), |out| {
                binding::reconcile(workflow, situation, out)
            });
            if let (Owner::Client(session, _), true) =
                (&workflow.owner, evidence.has_lost_its_runner)
            {
                workflow.owner = Owner::Ended(session.clone(), Heir::None);
                out.about(workflow.label(), |out| {
                    workflow.interrupt(say::runner_was_killed(), out)
                });
            }
        }
    }
    follow_owner(state, facts, out);
    note_sightings(state, facts);
    end_work_on_base(state, facts, out);
}

/// A session that had ended has been resumed.
fn revive_owner(state: &mut State, facts: &Facts) {
    for workflow in &mut state.workflows.all {
        if let Owner::Ended(owner, _) = &workflow.owner
            && facts.actor.channel == Channel::Hook
            && facts.actor.session.as_ref() == Some(owner)
        {
            workflow.owner = Owner::Session(owner.clone());
        }
    }
}

/// Work that has no branch of its own takes the first that its owner works on. Work whose branch was renamed keeps it.
pub fn follow_owner(state: &mut State, facts: &Facts, out: &mut Outbox) {
    // A look at a colleague's branch is no work on it.
    let follows = |workflow: &&Workflow| {
        workflow.place.is_provisional()
            && workflow.phase() != Phase::Closure
            && facts
                .actor
                .session
                .as_ref()
                .is_some_and(|session| workflow.owner.binds(session))
            && (!facts.is_visiting || workflow.progress.total > 0)
    };
    let renamed = facts
        .renamed
        .as_ref()
        .and_then(|id| state.workflows.get(id));
    let Some(moving) = renamed.or(state.workflows.subject().filter(follows)) else {
        return;
    };
    let Some(branch) = facts.free_branch(state, moving) else {
        return;
    };
    let id = moving.id.clone();
    let Some(workflow) = state.workflows.get_mut(&id) else {
        return;
    };
    let from = workflow.place.home.branch.replace(branch.to_owned());
    out.about(workflow.label(), |out| {
        out.log(Event::WorkflowMoved { from })
    });
    out.announce(say::workflow_moved(&workflow.title, branch));
}

fn note_sightings(state: &mut State, facts: &Facts) {
    for (id, evidence) in &facts.evidence {
        let Some(mut sighting) = evidence.sighting.clone() else {
            continue;
        };
        // A branch is often deleted as it is merged. Its last tip still tells what the base should have.
        if sighting.head.is_none() {
            sighting.head = state.sightings.get(id).and_then(|last| last.head.clone());
        }
        state.sightings.insert(id.clone(), sighting);
    }
    state
        .sightings
        .retain(|id, _| state.workflows.get(id).is_some());
    if let Some(tips) = &facts.held_tips {
        state.held_tips.clone_from(tips);
    }
}

fn end_as_landed(workflow: &mut Workflow, situation: Situation, change: &Change, out: &mut Outbox) {
    // A session's autonomy covers what it does itself, and that was logged before it merged.
    waivers::waive_ahead(
        workflow,
        Situation {
            autonomous: false,
            ..situation
        },
        |_| true,
        out,
    );
    let is_that_change = workflow
        .gates
        .version(Gate::Merge)
        .is_none_or(|approved| approved == change.diff.digest());
    workflow.dialogue.approved_span = Some(change.span.clone());
    if workflow.gates.is_passed(Gate::Merge) && is_that_change {
        out.announce(say::merged(&workflow.title));
    } else {
        let warning = say::merged_outside(&workflow.title, workflow.place.base_branch());
        out.bypass(Bypass::new(
            BypassReason::MergedOutside,
            Channel::Hook,
            &workflow.title,
            warning,
        ));
    }
    out.log(Event::WorkflowFinished {
        title: workflow.title.clone(),
    });
}

/// Work on a base that has no remote branch has nowhere to land, so it ends at Gate 3.
pub fn end_work_on_base(state: &mut State, facts: &Facts, out: &mut Outbox) {
    let has_nowhere_to_land = |workflow: &Workflow| {
        let sighting = facts
            .evidence
            .get(&workflow.id)
            .and_then(|evidence| evidence.sighting.as_ref());
        let has_no_remote = sighting.is_some_and(|sighting| !sighting.is_base_remote);
        has_no_remote && workflow.place.is_on_base() && workflow.phase() == Phase::Closure
    };
    for workflow in state
        .workflows
        .all
        .iter()
        .filter(|workflow| has_nowhere_to_land(workflow))
    {
        out.about(workflow.label(), |out| {
            out.log(Event::WorkflowFinished {
                title: workflow.title.clone(),
            })
        });
        out.announce(say::ended_on_base(&workflow.title, workflow.place.branch()));
    }
    state.workflows.end(has_nowhere_to_land);
}
