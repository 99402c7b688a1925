//! What to do next, put for the agent or for the person.

use super::{
    Client, Stage, Workflow, WorkflowContext, binding, question, readiness, task_prompt, waivers,
    wording,
};
use crate::documents::review::{self, Doubts, Row};
use crate::model::{Barrier, Gate, Known, Message, text};
use crate::say;

/// One of our commands, as it acts on this workflow from where the actor is.
pub fn command(workflow: &Workflow, context: WorkflowContext, words: &str) -> Message {
    match workflow.place.branch() {
        Some(branch) if context.must_be_named => {
            say::command(format!("--workflow {} {words}", text::shell_word(branch)))
        }
        _ => say::command(words),
    }
}

pub(super) fn approve_command(
    workflow: &Workflow,
    context: WorkflowContext,
    barrier: Barrier,
) -> Message {
    command(
        workflow,
        context,
        &format!("approve {}", barrier.argument()),
    )
}

/// One line: what the barrier waits for, and how the person passes it.
pub fn how_to_pass(
    workflow: &Workflow,
    context: WorkflowContext,
    barrier: Barrier,
) -> Known<Message> {
    let approve = approve_command(workflow, context, barrier);
    if let Some(owed) = readiness::owed(workflow, context, barrier)? {
        return Ok(say::barrier_not_ready(barrier, owed, approve));
    }
    let what = match barrier {
        Barrier::Gate(Gate::Merge) => workflow.place.branch().map(say::branch),
        Barrier::Gate(gate) => workflow.documents.of(gate).map(Message::from),
        Barrier::Checkpoint => workflow
            .progress
            .checkpoint
            .map(|task| workflow.progress.describe(task)),
    };
    let what = what.unwrap_or_else(say::the_work);
    if readiness::undecided(context, barrier)?.is_empty() {
        let reject = command(workflow, context, "reject --reason TEXT");
        Ok(say::barrier_awaits(barrier, what, approve, reject))
    } else {
        let decide = command(workflow, context, "decide \"agree rest\"");
        Ok(say::barrier_awaits_decisions(
            barrier, what, decide, approve,
        ))
    }
}

/// Has the agent put the barrier to the person.
pub fn ask(workflow: &Workflow, context: WorkflowContext, barrier: Barrier) -> Known<Message> {
    let approve = approve_command(workflow, context, barrier);
    let asking = if !context.can_click || context.must_be_named {
        say::agent::ask_by_command(barrier, approve)
    } else if let Some((barrier, question)) = question::current(workflow, context)? {
        say::agent::ask_this(barrier, approve, question.header)
    } else {
        say::agent::ask_by_question(barrier, approve)
    };
    if barrier == Barrier::Gate(Gate::Review) {
        return Ok(list_findings(workflow, context)?.then(asking));
    }
    Ok(asking)
}

/// Has the agent put the review's findings in a table. Empty if they were read with certainty.
fn list_findings(workflow: &Workflow, context: WorkflowContext) -> Known<Message> {
    let document = context.document(Gate::Review)?.unwrap_or_default();
    let rows = review::rows(document).unwrap_or_default();
    let doubts = Doubts::of(document, &rows);
    if !doubts.needs_agents_list() {
        return Ok(Message::default());
    }
    let (fixed, replaceable): (Vec<_>, Vec<_>) = rows.iter().partition(|row| row.is_fixed());
    Ok(say::agent::list_findings(
        workflow.documents.of(Gate::Review),
        line_numbers(&fixed),
        line_numbers(&replaceable),
        wording::passed_over(&doubts),
        say::agent::add_agents_list(review::AGENTS_LIST),
    ))
}

fn line_numbers(rows: &[&Row]) -> String {
    let numbers: Vec<_> = rows.iter().map(|row| (row.line + 1).to_string()).collect();
    text::clip(&numbers.join(", "), 1000)
}

/// Has the agent supply what it owes for the gate.
pub fn supply(
    workflow: &Workflow,
    context: WorkflowContext,
    gate: Gate,
    owed: &Message,
) -> Known<Message> {
    let path = context
        .folder()?
        .join(workflow.documents.of(gate).unwrap_or_default());
    Ok(match gate {
        Gate::Spec => say::agent::write_spec(gate, owed, path.as_path()),
        Gate::Review
            if context
                .document(gate)?
                .is_some_and(|text| review::rows(text).is_none()) =>
        {
            say::agent::complete_review(
                gate,
                owed,
                path.as_path(),
                say::agent::add_agents_list(review::AGENTS_LIST),
            )
        }
        Gate::Review => say::agent::write_review(gate, owed, path.as_path()),
        Gate::Merge => say::agent::mend_for_merge(gate, owed),
    })
}

pub fn list_tasks(workflow: &Workflow, context: WorkflowContext) -> Known<Message> {
    let documents = &workflow.documents;
    let path = context.folder()?.join(documents.task_list());
    let opening = match workflow.progress.stage {
        Stage::Replanning => say::agent::new_list(documents.spec.as_deref().unwrap_or("the spec")),
        _ => say::agent::first_list(),
    };
    Ok(say::agent::list_tasks(opening, path.as_path()))
}

/// The agent's next step, wherever the workflow stands.
pub fn for_agent(workflow: &Workflow, context: WorkflowContext) -> Known<Message> {
    if !workflow.is_in_force() {
        return Ok(say::agent::leave_parked(&workflow.title));
    }
    if let Some(hold) = &workflow.hold {
        return Ok(say::agent::only_person_lifts(hold.describe()));
    }
    let session = context.actor.session.as_ref();
    match session.and_then(|session| workflow.owner.client(session)) {
        Some(client) if !workflow.is_owed_by(client) => return Ok(say::agent::leave_to_runner()),
        Some(Client {
            task: Some(task), ..
        }) if *task != workflow.progress.number(workflow.progress.done) => {
            let mut focused = workflow.clone();
            focused.focus(*task);
            return for_agent(&focused, context);
        }
        _ => {}
    }
    let rejection = binding::unanswered_rejection(workflow, context)?.map(say::agent::sent_back);
    if let Some(barrier) = waivers::unwaived(workflow, context) {
        return match rejection {
            Some(rejection) => Ok(rejection),
            None => at_barrier(workflow, context, barrier),
        };
    }
    let step = if workflow.progress.has_task() {
        task_prompt::prompt(workflow, context)?
    } else if workflow.progress.stage == Stage::Done {
        say::agent::may_merge()
    } else {
        list_tasks(workflow, context)?
    };
    Ok(Message::lines(rejection.into_iter().chain([step])))
}

fn at_barrier(workflow: &Workflow, context: WorkflowContext, barrier: Barrier) -> Known<Message> {
    if let Barrier::Gate(gate) = barrier
        && let Some(owed) = readiness::owed(workflow, context, barrier)?
    {
        return supply(workflow, context, gate, &owed);
    }
    if workflow.dialogue.asked == Some(binding::fingerprint(workflow, context, barrier)?) {
        return Ok(say::agent::already_asked(barrier));
    }
    ask(workflow, context, barrier)
}

/// The person's next step, where nothing else awaits them.
pub fn for_person(workflow: &Workflow, context: WorkflowContext) -> Known<Message> {
    Ok(if !workflow.is_in_force() {
        say::bring_it_back()
    } else if let Some(barrier) = waivers::unwaived(workflow, context) {
        how_to_pass(workflow, context, barrier)?
    } else if workflow.progress.has_task() {
        say::agent_has(workflow.progress.describe(workflow.progress.done))
    } else if workflow.progress.stage == Stage::Done {
        say::merge_or_begin()
    } else {
        say::agent_lists_tasks()
    })
}
