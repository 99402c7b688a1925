//! What each gate needs before a person can approve it.

use super::{Stage, Standing, Workflow, WorkflowContext, binding, wording};
use crate::documents::review::{self, Row};
use crate::documents::spec;
use crate::model::{Barrier, Gate, Known, Message, redact, text};
use crate::say;

/// What the agent still owes, short of running anything.
pub fn owed(
    workflow: &Workflow,
    context: WorkflowContext,
    barrier: Barrier,
) -> Known<Option<Message>> {
    match barrier {
        Barrier::Checkpoint => Ok(None),
        Barrier::Gate(Gate::Merge) => owed_for_merge(workflow, context),
        Barrier::Gate(gate) => owed_document(workflow, context, gate),
    }
}

/// A workflow owes only the documents that it names.
fn owed_document(
    workflow: &Workflow,
    context: WorkflowContext,
    gate: Gate,
) -> Known<Option<Message>> {
    let Some(path) = workflow.documents.of(gate) else {
        return Ok(None);
    };
    let documents = context.documents()?;
    let Some(document) = documents.of(gate) else {
        return Ok(documents.fault.clone().or(Some(say::does_not_exist(path))));
    };
    if gate == Gate::Review {
        return Ok(match review::rows(document) {
            Some(rows) => super::review::altered(workflow, &rows),
            None => Some(say::no_review_table(path)),
        });
    }
    let criteria = spec::read(document, &context.prefs.gates.criteria_headings);
    Ok(criteria.err().map(|why| wording::no_criteria(path, &why)))
}

fn owed_for_merge(workflow: &Workflow, context: WorkflowContext) -> Known<Option<Message>> {
    let progress = &workflow.progress;
    if progress.stage != Stage::Done && workflow.gates.standing(Gate::Merge) != Standing::Awaited {
        return Ok(Some(say::tasks_not_done(progress.done, progress.total)));
    }
    if workflow.run.waiting.is_some() {
        return Ok(Some(say::work_waits_to_land()));
    }
    if context.checks_withheld {
        return Ok(Some(say::checks_untrusted().then(say::full_stop())));
    }
    let inspection = context.inspection()?;
    if let Some(Err(cause)) = &inspection.change {
        return Ok(Some(cause.clone()));
    }
    if inspection
        .known_change()
        .is_some_and(|change| change.diff.is_empty())
        && let Some(other) = context.free_branch()?
    {
        return Ok(Some(say::work_is_elsewhere(workflow.place.branch(), other)));
    }
    for gate in [Gate::Spec, Gate::Review] {
        if let Some(approved) = workflow.gates.version(gate)
            && binding::version(context, gate)?.as_deref() != Some(approved)
        {
            return Ok(Some(say::document_needed_back(
                workflow.documents.of(gate),
                gate,
            )));
        }
    }
    let left = workflow.uncommitted.owed(&inspection.uncommitted);
    if !left.is_empty() {
        return Ok(Some(say::commit_first(text::clip(&left.join(", "), 200))));
    }
    Ok(None)
}

/// Runs Gate 3's checks, and says why they fail.
/// If no checkout has the branch, their last run counts.
pub fn failed_checks(workflow: &Workflow, context: WorkflowContext) -> Known<Option<Message>> {
    let fingerprint = binding::fingerprint(workflow, context, Barrier::Gate(Gate::Merge))?;
    if !context.is_checked_out()? && !context.prefs.verify.commands.is_empty() {
        if workflow.dialogue.checked == Some(fingerprint) {
            return Ok(None);
        }
        return Ok(Some(say::checks_need_checkout(workflow.place.branch())));
    }
    let failure = context.checks()?.failure();
    Ok(failure.map(|failed| say::check_fails(&failed.command, failed.explanation())))
}

/// The review's rows that the gate needs a decision on.
pub fn needed_rows(context: WorkflowContext) -> Known<Vec<Row>> {
    let mut rows = context
        .document(Gate::Review)?
        .and_then(review::rows)
        .unwrap_or_default();
    rows.retain(|row| row.needs_decision(context.prefs.review.gate2_require_consider));
    Ok(rows)
}

/// What the person still has to decide before the barrier can pass, a line for each row.
pub fn undecided(context: WorkflowContext, barrier: Barrier) -> Known<Vec<Message>> {
    let mut lines = Vec::new();
    if barrier == Barrier::Gate(Gate::Review) {
        for row in needed_rows(context)? {
            if let Some(missing) = row.missing() {
                let label = text::one_line(&format!(
                    "{} {}:",
                    text::clip(row.severity(), 20),
                    row.label()
                ));
                lines.push(Message::from(label).then(" ").then(missing));
            }
        }
    }
    Ok(lines)
}

/// The questions that the review leaves to a person.
pub fn escalations(context: WorkflowContext) -> Known<Vec<String>> {
    let found = review::escalations(context.document(Gate::Review)?.unwrap_or_default());
    Ok(found
        .iter()
        .map(|question| redact::for_storage(question, 300))
        .collect())
}
