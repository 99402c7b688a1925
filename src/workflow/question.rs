//! The question that puts a barrier to the person, and what an answer to it means.
//!
//! The question is a function of what would be approved. An answer counts only if its question is the one
//! that we would issue now, so neither a reworded question nor an older one passes anything.

use std::collections::BTreeSet;

use super::report::Report;
use super::{Situation, Standing, Workflow, binding, readiness};
use crate::documents::review::{self, Decision};
use crate::model::{Answer, Barrier, Choice, Gate, Message, Question, text};
use crate::say;

/// How many undecided rows one dialog lists, and so can agree with.
const MAX_ROWS: usize = 25;

/// The barrier that awaits a person, with nothing more owed by the agent, and its question.
pub fn current(workflow: &Workflow, situation: Situation) -> Option<(Barrier, Question)> {
    let due = workflow.due()?;
    if !workflow.is_in_force() || readiness::owed(workflow, situation, due).is_some() {
        return None;
    }
    let is_joint = is_amended_for_review(workflow, situation);
    let barrier = if is_joint {
        Barrier::Gate(Gate::Review)
    } else {
        due
    };
    let mut fingerprint = binding::fingerprint(workflow, situation.evidence, barrier);
    if is_joint {
        fingerprint = text::mark(
            fingerprint + &binding::fingerprint(workflow, situation.evidence, due),
            12,
        );
    }
    let mut lines = vec![say::question_title(barrier, &workflow.title, fingerprint)];
    lines.extend(subject(workflow, situation, barrier));
    if is_joint {
        lines.push(say::spec_was_amended(workflow.documents.of(Gate::Spec)));
        lines.extend(binding::changes(workflow, situation.evidence, Gate::Spec));
    }
    let header = match barrier {
        Barrier::Gate(gate) => {
            lines.extend(details(workflow, situation, gate));
            say::gate_header(gate.number())
        }
        Barrier::Checkpoint => say::checkpoint_header(),
    };
    let undecided = readiness::undecided(situation, barrier);
    let effect = match undecided.len() {
        0 => effect(barrier),
        1..=MAX_ROWS => say::agree_effect(),
        _ => say::agree_with_some_effect(),
    };
    if undecided.is_empty() {
        lines.push(say::do_you_approve());
    } else {
        lines.extend([
            say::some_of(undecided.into_iter(), MAX_ROWS),
            say::what_do_you_decide(),
        ]);
    }
    let options = say::approval_options(Choice::new(say::approve(), effect));
    Some((
        barrier,
        Question::new(header, Message::lines(lines), options),
    ))
}

/// Whether the spec has changed since Gate 1, and a review that is ready for Gate 2 may be why.
fn is_amended_for_review(workflow: &Workflow, situation: Situation) -> bool {
    matches!(workflow.gates.standing(Gate::Spec), Standing::Reopened(_))
        && !workflow.gates.is_passed(Gate::Review)
        && situation.evidence.review.is_some()
        && readiness::owed(workflow, situation, Barrier::Gate(Gate::Review)).is_none()
}

/// The decisions that "Approve" makes at Gate 2, in `decide`'s shorthand.
pub(super) fn agreement(situation: Situation) -> Option<String> {
    let rows = readiness::needed_rows(situation);
    let undecided: Vec<_> = rows
        .iter()
        .filter(|row| row.lack().is_some())
        .map(|row| row.id.as_str())
        .collect();
    match undecided.get(..MAX_ROWS) {
        _ if undecided.is_empty() => None,
        Some(listed) if listed.len() < undecided.len() => {
            Some(format!("agree {}", listed.join(" ")))
        }
        _ => Some("agree rest".into()),
    }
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
fn subject(workflow: &Workflow, situation: Situation, barrier: Barrier) -> Option<Message> {
    let evidence = situation.evidence;
    match barrier {
        Barrier::Gate(Gate::Spec) => evidence
            .spec
            .as_ref()
            .and(workflow.documents.spec.as_ref())
            .map(say::spec_is),
        Barrier::Gate(Gate::Review) => {
            let all = review::rows(evidence.review.as_deref()?)?.len();
            Some(say::review_is(
                workflow.documents.review.as_ref()?,
                all,
                readiness::needed_rows(situation).len(),
            ))
        }
        Barrier::Gate(Gate::Merge) => None,
        Barrier::Checkpoint => Some(say::agent_has_finished(
            workflow.progress.describe(workflow.progress.checkpoint?),
        )),
    }
}

/// What a person should know before approving the gate.
pub fn details(workflow: &Workflow, situation: Situation, gate: Gate) -> Vec<Message> {
    let evidence = situation.evidence;
    let report = Report::of(workflow, situation).filter(|_| gate == Gate::Merge);
    let mut details = report
        .map(|report| report.digest_for_gate())
        .unwrap_or_default();
    details.extend(binding::changes(workflow, evidence, gate));
    let uncommitted = evidence
        .inspection
        .iter()
        .flat_map(|inspection| inspection.uncommitted.keys());
    let uncommitted: Vec<_> = uncommitted.map(String::as_str).collect();
    match gate {
        Gate::Review => details.push(say::some_of(
            notable_rows(workflow, situation).into_iter(),
            MAX_ROWS,
        )),
        Gate::Merge if !uncommitted.is_empty() => {
            details.push(say::uncommitted(text::clip(&uncommitted.join(", "), 200)))
        }
        Gate::Spec | Gate::Merge => {}
    }
    if let Some(inspection) = evidence
        .inspection
        .as_ref()
        .filter(|found| !found.uncommitted_documents.is_empty())
        && gate == Gate::Merge
    {
        details.push(say::documents_uncommitted(
            inspection.uncommitted_documents.join(", "),
        ));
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
        let Some(decision) = row.decision() else {
            continue;
        };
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
    let present: BTreeSet<_> = rows.iter().map(|row| &row.id).collect();
    let gone = decided.keys().filter(|id| !present.contains(id));
    notable.extend(gone.map(say::finding_gone));
    notable
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning<'a> {
    Approve,
    /// Also agrees with the undecided rows, and approves an amended spec.
    AcceptReview,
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
        Some(0) if barrier == Barrier::Gate(Gate::Review) => Meaning::AcceptReview,
        Some(0) => Meaning::Approve,
        Some(1) => Meaning::RequestChanges,
        None if is_deciding && starts_with_decision => Meaning::Decide(words),
        _ => Meaning::Later,
    }
}
