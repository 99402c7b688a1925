//! The question that puts a barrier to the person, and what an answer to it means.
//!
//! The question is a function of what would be approved. An answer counts only if its question is
//! the one that we would issue now, so neither a reworded question nor an older one passes
//! anything.

use std::collections::BTreeSet;

use super::report::Report;
use super::{Standing, Workflow, WorkflowContext, binding, readiness, wording};
use crate::documents::review::{self, Decision, Doubts};
use crate::model::{Answer, Barrier, Choice, Fact, Gate, Known, Message, Question, redact, text};
use crate::say;
use crate::say::room::{ROOM, fitting, listed};
use crate::workflow::proofs;
use crate::workflow::proofs::ProofStatus;

/// The most rows of a review that one dialog lists.
const MAX_ROWS: usize = 25;

/// It leaves some of the dialog to the decisions that others have made.
const UNDECIDED_ROOM: usize = ROOM * 3 / 4;

/// Past so many parts, the verdict may have scrolled out of sight, and is given again.
const ROWS_ALWAYS_SEEN: usize = 7;

/// The barrier that awaits a person, with nothing more owed by the agent, and its question.
pub fn current(
    workflow: &Workflow,
    context: WorkflowContext,
) -> Known<Option<(Barrier, Question)>> {
    // An answer may have the checks run, which must not alter the question that it answers.
    let context = WorkflowContext {
        checks: Fact::NotLoaded,
        ..context
    };
    let Some(due) = workflow.due() else {
        return Ok(None);
    };
    if !workflow.is_in_force() || readiness::owed(workflow, context, due)?.is_some() {
        return Ok(None);
    }
    // One question then covers both the amended spec and the review.
    let is_joint = is_amended_for_review(workflow, context)?;
    let barrier = if is_joint {
        Barrier::Gate(Gate::Review)
    } else {
        due
    };
    let mut fingerprint = binding::fingerprint(workflow, context, barrier)?;
    if is_joint {
        fingerprint = text::short_digest(
            fingerprint + &binding::fingerprint(workflow, context, due)?,
            12,
        );
    }

    let mut lines = vec![say::question_title(barrier, &workflow.title, fingerprint)];
    let report = match barrier {
        Barrier::Gate(Gate::Merge) => Some(Report::of(workflow, context)?),
        _ => None,
    };
    lines.extend(report.as_ref().map(Report::verdict));
    if barrier == Barrier::Gate(Gate::Spec) {
        lines.extend(cautions(workflow, context, Gate::Spec)?);
    }
    lines.extend(subject(workflow, context, barrier)?);
    // A click agrees with these, so they come before anything that may have to be left out.
    let undecided = readiness::undecided(context, barrier)?;
    if !undecided.is_empty() {
        lines.extend([say::to_decide(), listed(undecided.clone(), UNDECIDED_ROOM)]);
    }
    if is_joint {
        lines.push(say::spec_was_amended(workflow.documents.of(Gate::Spec)));
        lines.extend(binding::changes(workflow, context, Gate::Spec)?);
    }
    let header = match barrier {
        Barrier::Gate(Gate::Spec) => say::gate_header(Gate::Spec.number()),
        Barrier::Gate(gate) => {
            lines.extend(report.iter().flat_map(Report::summary_for_gate));
            lines.extend(cautions(workflow, context, gate)?);
            lines.extend(report.iter().flat_map(rest_of_report));
            say::gate_header(gate.number())
        }
        Barrier::Checkpoint => say::checkpoint_header(),
    };
    let effect = match undecided.len() {
        0 => effect(barrier),
        count if count <= fitting(&undecided, UNDECIDED_ROOM) => say::agree_effect(),
        _ => say::agree_with_some_effect(),
    };
    if undecided.is_empty() {
        let verdict = match &report {
            Some(report) if lines.len() > ROWS_ALWAYS_SEEN => report.verdict().then(" "),
            _ => Message::default(),
        };
        lines.push(verdict.then(say::do_you_approve()));
    } else {
        let first = readiness::needed_rows(context)?
            .into_iter()
            .find(|row| row.missing().is_some());

        lines.push(say::what_do_you_decide(first.map(|row| row.id)));
    }
    let options = say::approval_options(Choice::new(say::approve(), effect));
    Ok(Some((
        barrier,
        Question::new(header, Message::lines(lines), options),
    )))
}

/// Remembers what Gate 2's question puts to the person, so that nothing drops out of it unseen.
pub fn note_shown(
    workflow: &mut Workflow,
    context: WorkflowContext,
    barrier: Barrier,
) -> Known<()> {
    if barrier == Barrier::Gate(Gate::Review) {
        workflow.dialogue.shown.extend(open_points(context)?);
    }
    Ok(())
}

/// How each serious finding and each escalation begins. One that is put in a table is still raised.
fn open_points(context: WorkflowContext) -> Known<BTreeSet<String>> {
    let mut points = readiness::escalations(context)?;
    let mut rows = review::behind_agents_list(context.document(Gate::Review)?.unwrap_or_default());
    rows.retain(|row| row.needs_decision(context.prefs.review.gate2_require_consider));
    for row in rows.into_iter().chain(readiness::needed_rows(context)?) {
        points.push(row.finding().to_owned());
    }
    Ok(points
        .iter()
        .map(|point| redact::for_storage(point, 120))
        .collect())
}

/// Whether the spec has changed since Gate 1, and a review that is ready for Gate 2 may be why.
fn is_amended_for_review(workflow: &Workflow, context: WorkflowContext) -> Known<bool> {
    Ok(workflow.gates.standing(Gate::Spec) == Standing::Reopened
        && !workflow.gates.is_passed(Gate::Review)
        && context.document(Gate::Review)?.is_some()
        && readiness::owed(workflow, context, Barrier::Gate(Gate::Review))?.is_none())
}

/// The decisions that "Approve" makes at Gate 2, in `decide`'s shorthand.
pub(super) fn agreement(context: WorkflowContext) -> Known<Option<String>> {
    let mut undecided = readiness::needed_rows(context)?;
    undecided.retain(|row| row.missing().is_some());
    let shown = fitting(
        &readiness::undecided(context, Barrier::Gate(Gate::Review))?,
        UNDECIDED_ROOM,
    );
    Ok(match undecided.len() {
        0 => None,
        count if count <= shown => Some("agree rest".into()),
        _ => {
            let listed: Vec<_> = undecided
                .into_iter()
                .take(shown)
                .map(|row| row.id)
                .collect();
            Some(format!("agree {}", listed.join(" ")))
        }
    })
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
fn subject(
    workflow: &Workflow,
    context: WorkflowContext,
    barrier: Barrier,
) -> Known<Option<Message>> {
    let Barrier::Gate(gate) = barrier else {
        let progress = &workflow.progress;
        return Ok(progress
            .checkpoint
            .map(|task| say::agent_has_finished(progress.describe(task))));
    };

    let (Some(path), Some(document)) = (workflow.documents.of(gate), context.document(gate)?)
    else {
        return Ok(None);
    };
    if gate == Gate::Spec {
        let criteria = proofs::criteria(context)?.into_iter().map(|criterion| {
            format!(
                "{}: {}",
                criterion.id,
                redact::for_storage(&criterion.text, 400)
            )
            .into()
        });
        return Ok(Some(say::spec_is(path, listed(criteria.collect(), ROOM))));
    }
    let needed = readiness::needed_rows(context)?.len();
    Ok(review::rows(document).map(|rows| {
        say::review_is(path, rows.len(), needed).then(wording::doubts(&Doubts::of(document, &rows)))
    }))
}

/// What Gate 3's dialog shows after all that needs a look.
fn rest_of_report(report: &Report) -> Vec<Message> {
    let evidence = &report.evidence;
    let criteria = evidence.criteria.iter().map(|claim| {
        let mark = if claim.status() == ProofStatus::Proven {
            '✓'
        } else {
            '?'
        };
        format!("{mark} {}: {}", claim.id, text::clip(&claim.text, 120)).into()
    });
    let checks = evidence
        .checks
        .iter()
        .map(|check| Message::from(format!("`{}` ", check.command)).then(check.outcome()));
    let mut lines = vec![listed(criteria.collect(), ROOM / 3), Message::lines(checks)];
    let review = report.review_lines();
    if !review.is_empty() {
        lines.extend([say::heading_review(), listed(review, ROOM / 3)]);
    }
    if !report.files.is_empty() {
        lines.push(say::files_are(text::some_names(&report.files)));
    }
    lines.push(say::report_has_all());
    lines.retain(|line| !line.is_empty());
    lines
}

/// What a person should know before approving the gate.
pub fn details(workflow: &Workflow, context: WorkflowContext, gate: Gate) -> Known<Vec<Message>> {
    let mut details = Vec::new();
    if gate == Gate::Merge && workflow.is_at_or_past_gate_3() {
        details.extend(Report::of(workflow, context)?.summary_for_gate());
    }
    details.extend(cautions(workflow, context, gate)?);
    details.retain(|detail| !detail.is_empty());
    Ok(details)
}

/// The details that are not in the report.
fn cautions(workflow: &Workflow, context: WorkflowContext, gate: Gate) -> Known<Vec<Message>> {
    let mut details = Vec::from_iter(binding::changes(workflow, context, gate)?);
    match gate {
        Gate::Spec => {}
        Gate::Review => {
            let notable = notable_rows(workflow, context)?;
            if !notable.is_empty() {
                details.push(say::already_decided(say::some_of(
                    notable.into_iter(),
                    MAX_ROWS,
                )));
            }
            let escalations = readiness::escalations(context)?;
            if !escalations.is_empty() {
                let lines = escalations.into_iter().map(Message::from).collect();
                details.push(say::left_to_you(listed(lines, ROOM / 2)));
            }
            let open = open_points(context)?;
            let gone: Vec<_> = workflow
                .dialogue
                .shown
                .difference(&open)
                .map(Message::from)
                .collect();
            if !gone.is_empty() {
                details.push(say::no_longer_raised(listed(gone, ROOM / 2)));
            }
        }
        Gate::Merge => {
            let escalated: Vec<_> = workflow
                .dialogue
                .escalated
                .iter()
                .map(Message::from)
                .collect();
            if !escalated.is_empty() {
                details.push(say::was_left_to_you(listed(escalated, ROOM / 4)));
            }
            if let Some(then) = &workflow.dialogue.rejected_at
                && let Some(now) = context.change()?.and_then(|change| change.span.to.as_ref())
            {
                details.push(say::since_rejection(then.short(), now.short()));
            }
            details.extend(uncommitted_files(context)?);
        }
    }
    details.retain(|detail| !detail.is_empty());
    Ok(details)
}

fn uncommitted_files(context: WorkflowContext) -> Known<Vec<Message>> {
    let inspection = context.inspection()?;
    let mut lines = Vec::new();
    let source: Vec<_> = inspection.uncommitted.keys().map(String::as_str).collect();
    if !source.is_empty() {
        lines.push(say::uncommitted(text::clip(&source.join(", "), 200)));
    }
    if !inspection.uncommitted_documents.is_empty() {
        lines.push(say::documents_uncommitted(
            inspection.uncommitted_documents.join(", "),
        ));
    }
    Ok(lines)
}

/// Every needed row but those that the person agreed to as they stand, and every row of theirs that
/// has gone.
fn notable_rows(workflow: &Workflow, context: WorkflowContext) -> Known<Vec<Message>> {
    let mut decided = workflow.dialogue.decided.clone();
    let rows = readiness::needed_rows(context)?;
    let mut not_theirs = Vec::new();
    let mut notable = Vec::new();
    for row in &rows {
        let Some(decision) = row.decision() else {
            continue;
        };
        let mut line = format!("{}: {}", row.label(), decision.word());
        if !row.response().is_empty() {
            line += &format!(", {}", text::clip(row.response(), 100));
        }
        if decided.get(&row.id) != Some(&row.fingerprint()) {
            not_theirs.push(Message::from(line).then(say::not_by_decide()));
        } else if decision != Decision::Agreed {
            notable.push(line.into());
        }
    }
    for row in &rows {
        decided.remove(&row.id);
    }
    not_theirs.extend(decided.keys().map(say::finding_gone));
    Ok([not_theirs, notable].concat())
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
pub fn meaning<'a>(
    context: WorkflowContext,
    barrier: Barrier,
    answer: &'a Answer,
) -> Known<Meaning<'a>> {
    let is_deciding = !readiness::undecided(context, barrier)?.is_empty();
    let words = answer.words.as_deref().unwrap_or_default();
    let starts_with_decision = words.split(' ').next().and_then(Decision::parse).is_some();
    Ok(match answer.chosen() {
        Some(0) if barrier == Barrier::Gate(Gate::Review) => Meaning::AcceptReview,
        Some(0) => Meaning::Approve,
        Some(1) => Meaning::RequestChanges,
        None if is_deciding && starts_with_decision => Meaning::Decide(words),
        _ => Meaning::Later,
    })
}
