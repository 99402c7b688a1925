//! The question that puts a barrier to the person, and what an answer to it means.
//!
//! The question is a function of what would be approved. An answer counts only if its question is the one
//! that we would issue now, so neither a reworded question nor an older one passes anything.

use super::{Situation, Workflow, binding, readiness};
use crate::documents::review::{self, Decision};
use crate::model::{Answer, Barrier, Choice, Gate, Message, Question, text};
use crate::say;

/// The barrier that awaits a person, with nothing more owed by the agent, and its question.
pub fn current(workflow: &Workflow, situation: Situation) -> Option<(Barrier, Question)> {
    let barrier = workflow.due()?;
    if !workflow.is_in_force() || readiness::owed(workflow, situation, barrier).is_some() {
        return None;
    }
    let fingerprint = binding::fingerprint(workflow, situation.evidence, barrier);
    let mut lines = vec![say::question_title(barrier, &workflow.title, fingerprint)];
    lines.extend(subject(workflow, situation, barrier));
    let header = match barrier {
        Barrier::Gate(gate) => {
            lines.extend(details(workflow, situation, gate));
            say::gate_header(gate.number())
        }
        Barrier::Checkpoint => say::checkpoint_header(),
    };
    let undecided = readiness::undecided(situation, barrier);
    let yes = if undecided.is_empty() {
        lines.push(say::do_you_approve());
        Choice::new(say::approve(), effect(barrier))
    } else {
        lines.push(Message::bullets(undecided));
        lines.push(say::what_do_you_decide());
        Choice::new(say::agree_with_these(), say::agree_effect())
    };
    Some((barrier, Question::new(header, Message::lines(lines), say::approval_options(yes))))
}

fn effect(barrier: Barrier) -> Message {
    match barrier {
        Barrier::Gate(Gate::Spec) => say::spec_effect(),
        Barrier::Gate(Gate::Review) => say::review_effect(),
        Barrier::Gate(Gate::Merge) => say::merge_effect(),
        Barrier::Checkpoint => say::checkpoint_effect(),
    }
}

/// What is being approved, in a sentence.
pub fn subject(workflow: &Workflow, situation: Situation, barrier: Barrier) -> Option<Message> {
    let evidence = situation.evidence;
    match barrier {
        Barrier::Gate(Gate::Spec) => evidence.spec.as_ref().and(workflow.documents.spec.as_ref()).map(say::spec_is),
        Barrier::Gate(Gate::Review) => {
            let all = review::rows(evidence.review.as_deref()?)?.len();
            Some(say::review_is(workflow.documents.review.as_ref()?, all, readiness::needed_rows(situation).len()))
        }
        Barrier::Gate(Gate::Merge) => {
            let files = evidence.change()?.diff.0.len();
            Some(say::change_is(workflow.place.branch(), workflow.place.base_branch(), files))
        }
        Barrier::Checkpoint => Some(say::agent_has_finished(workflow.progress.describe(workflow.progress.checkpoint?))),
    }
}

/// What a person should know before approving the gate.
pub fn details(workflow: &Workflow, situation: Situation, gate: Gate) -> Vec<Message> {
    let evidence = situation.evidence;
    let mut details = Vec::from_iter(binding::changes(workflow, evidence, gate));
    let uncommitted = evidence.inspection.iter().flat_map(|inspection| inspection.uncommitted.keys());
    let uncommitted: Vec<_> = uncommitted.map(String::as_str).collect();
    match gate {
        Gate::Review => details.push(Message::bullets(notable_rows(workflow, situation))),
        Gate::Merge if !uncommitted.is_empty() => {
            details.push(say::uncommitted(text::clip(&uncommitted.join(", "), 200)))
        }
        Gate::Spec | Gate::Merge => {}
    }
    details.retain(|detail| !detail.is_empty());
    details
}

/// Every needed row but those that the person agreed to as they stand, and every row of theirs that has gone.
fn notable_rows(workflow: &Workflow, situation: Situation) -> Vec<Message> {
    let decided = &workflow.dialogue.decided;
    let rows = readiness::needed_rows(situation);
    let mut notable = Vec::new();
    for row in &rows {
        let Some(decision) = row.decision() else { continue };
        let by_person = decided.get(&row.id) == Some(&row.fingerprint());
        let mut line = format!("{}: {}", row.label(), decision.word());
        if !row.response().is_empty() {
            line += &format!(", {}", text::clip(row.response(), 100));
        }
        if !by_person {
            notable.push(Message::from(line).then(say::not_by_decide()));
        } else if decision != Decision::Agreed {
            notable.push(line.into());
        }
    }
    let gone = decided.keys().filter(|id| rows.iter().all(|row| row.id != **id));
    notable.extend(gone.map(say::finding_gone));
    notable
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning<'a> {
    Approve,
    RequestChanges,
    /// Decisions on the review, in `decide`'s shorthand.
    Decide(&'a str),
    Later,
}

/// What an answer to the question that [`current`] gives asks for.
pub fn meaning<'a>(situation: Situation, barrier: Barrier, answer: &'a Answer) -> Meaning<'a> {
    let is_deciding = !readiness::undecided(situation, barrier).is_empty();
    let words = answer.words.as_deref().unwrap_or_default();
    let starts_with_decision = words.split(' ').next().and_then(Decision::parse).is_some();
    match answer.chosen() {
        Some(0) if is_deciding => Meaning::Decide("agree rest"),
        Some(0) => Meaning::Approve,
        Some(1) => Meaning::RequestChanges,
        None if is_deciding && starts_with_decision => Meaning::Decide(words),
        _ => Meaning::Later,
    }
}
