//! What to do next, put for the agent or for the person.

use super::{Situation, Stage, Workflow, binding, question, readiness, task_prompt, waivers};
use crate::model::{Barrier, Gate, Message, Phase, text};
use crate::say;

/// One of our commands, as it acts on this workflow from where the actor is.
pub fn command(workflow: &Workflow, situation: Situation, words: &str) -> Message {
    match workflow.place.branch().filter(|_| situation.must_be_named) {
        Some(branch) => say::command(format!("--workflow {} {words}", text::shell_word(branch))),
        None => say::command(words),
    }
}

fn approve_command(workflow: &Workflow, situation: Situation, barrier: Barrier) -> Message {
    command(
        workflow,
        situation,
        &format!("approve {}", barrier.argument()),
    )
}

/// One line: what the barrier waits for, and how the person passes it.
pub fn how_to_pass(workflow: &Workflow, situation: Situation, barrier: Barrier) -> Message {
    let what = match barrier {
        Barrier::Gate(Gate::Merge) => workflow.place.branch().map(say::branch),
        Barrier::Gate(gate) => workflow.documents.of(gate).map(Message::from),
        Barrier::Checkpoint => workflow
            .progress
            .checkpoint
            .map(|task| workflow.progress.describe(task)),
    };
    let what = what.unwrap_or_else(say::the_work);
    let approve = approve_command(workflow, situation, barrier);
    if let Some(owed) = readiness::owed(workflow, situation, barrier) {
        say::barrier_not_ready(barrier, owed, approve)
    } else if readiness::undecided(situation, barrier).is_empty() {
        say::barrier_awaits(
            barrier,
            what,
            approve,
            command(workflow, situation, "reject --reason TEXT"),
        )
    } else {
        say::barrier_awaits_decisions(
            barrier,
            what,
            command(workflow, situation, "decide \"agree rest\""),
            approve,
        )
    }
}

/// Has the agent put the barrier to the person.
pub fn ask(workflow: &Workflow, situation: Situation, barrier: Barrier) -> Message {
    let approve = approve_command(workflow, situation, barrier);
    if !situation.can_click || situation.must_be_named {
        return say::agent::ask_by_command(barrier, approve);
    }
    match question::current(workflow, situation).filter(|_| situation.evidence.is_complete) {
        Some((barrier, question)) => say::agent::ask_this(barrier, approve, question),
        None => say::agent::ask_by_question(barrier, approve),
    }
}

/// Has the agent supply what it owes for the gate.
pub fn supply(workflow: &Workflow, situation: Situation, gate: Gate, owed: &Message) -> Message {
    let path = situation
        .evidence
        .folder
        .join(workflow.documents.of(gate).unwrap_or_default());
    match gate {
        Gate::Spec => say::agent::write_spec(gate, owed, path.as_path()),
        Gate::Review => say::agent::write_review(gate, owed, path.as_path()),
        Gate::Merge => say::agent::mend_for_merge(gate, owed),
    }
}

pub fn list_tasks(workflow: &Workflow, situation: Situation) -> Message {
    let path = situation
        .evidence
        .folder
        .join(workflow.documents.tasks.as_deref().unwrap_or("tasks.md"));
    let opening = match workflow.progress.stage {
        Stage::Replanning => {
            say::agent::new_list(workflow.documents.spec.as_deref().unwrap_or("the spec"))
        }
        _ => say::agent::first_list(),
    };
    say::agent::list_tasks(opening, path.as_path())
}

/// Whether it is CCC's, and still at the spec or the review, which CCC's own commands see to.
fn is_with_ccc(workflow: &Workflow) -> bool {
    workflow.is_adopted() && workflow.phase() < Phase::Decompose
}

/// The agent's next step, wherever the workflow stands.
pub fn for_agent(workflow: &Workflow, situation: Situation) -> Message {
    if !workflow.is_in_force() {
        return say::agent::leave_parked(&workflow.title);
    }
    if let Some(hold) = &workflow.hold {
        return say::agent::only_person_lifts(hold.describe());
    }
    if workflow
        .owner
        .lease()
        .is_some_and(|lease| workflow.has_served(lease))
    {
        return say::agent::leave_to_runner();
    }
    let rejection =
        binding::unanswered_rejection(workflow, situation.evidence).map(say::agent::sent_back);
    if let Some(barrier) = waivers::unwaived(workflow, situation) {
        return rejection.unwrap_or_else(|| at_barrier(workflow, situation, barrier));
    }
    let step = if workflow.progress.has_task() {
        task_prompt::prompt(workflow, situation)
    } else if workflow.progress.stage == Stage::Done {
        say::agent::may_merge()
    } else if is_with_ccc(workflow) {
        say::agent::adopted_in_phase(&workflow.title, workflow.phase())
    } else {
        list_tasks(workflow, situation)
    };
    Message::lines(rejection.into_iter().chain([step]))
}

fn at_barrier(workflow: &Workflow, situation: Situation, barrier: Barrier) -> Message {
    if let (Barrier::Gate(gate), Some(owed)) =
        (barrier, readiness::owed(workflow, situation, barrier))
    {
        supply(workflow, situation, gate, &owed)
    } else if workflow.dialogue.asked
        == Some(binding::fingerprint(workflow, situation.evidence, barrier))
    {
        say::agent::already_asked(barrier)
    } else {
        ask(workflow, situation, barrier)
    }
}

/// The person's next step, where nothing else awaits them.
pub fn for_person(workflow: &Workflow, situation: Situation) -> Message {
    if !workflow.is_in_force() {
        say::bring_it_back()
    } else if let Some(barrier) = waivers::unwaived(workflow, situation) {
        how_to_pass(workflow, situation, barrier)
    } else if workflow.progress.has_task() {
        say::agent_has(workflow.progress.describe(workflow.progress.done))
    } else if workflow.progress.stage == Stage::Done {
        say::merge_or_begin()
    } else if is_with_ccc(workflow) {
        say::pass_when_ready(workflow.phase())
    } else {
        say::agent_lists_tasks()
    }
}
