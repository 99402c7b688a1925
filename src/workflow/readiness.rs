//! What each gate needs before a person can approve it.

use super::{Checks, Situation, Stage, Standing, Workflow, binding, wording};
use crate::documents::review::{self, Row};
use crate::documents::spec;
use crate::model::{Barrier, Decided, Gate, Message, text};
use crate::say;

/// What the agent still owes, short of running anything.
pub fn owed(workflow: &Workflow, situation: Situation, barrier: Barrier) -> Option<Message> {
    let Barrier::Gate(gate) = barrier else {
        return None;
    };
    let evidence = situation.evidence;
    let path = workflow.documents.of(gate).unwrap_or_default();
    let absent = || {
        evidence
            .fault
            .clone()
            .unwrap_or_else(|| say::does_not_exist(path))
    };
    let progress = &workflow.progress;
    match gate {
        Gate::Spec | Gate::Review if workflow.is_adopted() => None,
        Gate::Spec => match &evidence.spec {
            None => Some(absent()),
            Some(text) => spec::read(text, &situation.prefs.gates.criteria_headings)
                .err()
                .map(|why| wording::no_criteria(path, &why)),
        },
        Gate::Review => match &evidence.review {
            None => Some(absent()),
            Some(review) if review::rows(review).is_none() => Some(say::no_review_table(path)),
            Some(_) => None,
        },
        Gate::Merge
            if progress.stage != Stage::Done
                && *workflow.gates.standing(gate) != Standing::Awaited =>
        {
            Some(say::tasks_not_done(progress.done, progress.total))
        }
        Gate::Merge if situation.checks_withheld => {
            Some(say::checks_untrusted().then(say::full_stop()))
        }
        Gate::Merge => unfit_to_merge(workflow, situation),
    }
}

/// What git says is wrong with the work. Nothing is, until the work has been inspected.
fn unfit_to_merge(workflow: &Workflow, situation: Situation) -> Option<Message> {
    let evidence = situation.evidence;
    let inspection = evidence.inspection.as_ref()?;
    if let Some(Err(cause)) = &inspection.change {
        return Some(cause.clone());
    }
    if let Some(other) = situation.free_branch.filter(|_| {
        evidence
            .change()
            .is_some_and(|change| change.diff.is_empty())
    }) {
        return Some(say::work_is_elsewhere(workflow.place.branch(), other));
    }
    let is_absent = |gate: &Gate| {
        let approved = workflow.gates.version(*gate);
        gate.closes_source()
            && approved.is_some()
            && binding::version(evidence, *gate).as_deref() != approved
    };
    if let Some(gate) = Gate::ALL.into_iter().find(is_absent) {
        return Some(say::document_needed_back(workflow.documents.of(gate), gate));
    }
    let mut left = workflow.uncommitted.left_by_tasks.clone();
    left.retain(|path| inspection.uncommitted.contains_key(path));
    (!left.is_empty()).then(|| say::commit_first(text::clip(&left.join(", "), 200)))
}

/// Why Gate 3's checks do not hold, having run them. Where no checkout has the branch, their last run counts.
pub fn failed_checks(workflow: &Workflow, situation: Situation) -> Decided<Option<Message>> {
    if !situation.inspection(workflow)?.is_checked_out
        && !situation.prefs.verify.commands.is_empty()
    {
        let fingerprint =
            binding::fingerprint(workflow, situation.evidence, Barrier::Gate(Gate::Merge));
        let has_passed = workflow.dialogue.checked == Some(fingerprint);
        return Ok((!has_passed).then(|| say::checks_need_checkout(workflow.place.branch())));
    }
    Ok(match situation.checks()? {
        Checks::Passed => None,
        Checks::Failed { command, output } => Some(say::check_fails(command, output)),
    })
}

/// The review's rows that the gate needs a decision on.
pub fn needed_rows(situation: Situation) -> Vec<Row> {
    let mut rows = situation
        .evidence
        .review
        .as_deref()
        .and_then(review::rows)
        .unwrap_or_default();
    rows.retain(|row| row.is_needed(situation.prefs.review.gate2_require_consider));
    rows
}

/// What the person still has to decide before the barrier can pass, a line a row.
pub fn undecided(situation: Situation, barrier: Barrier) -> Vec<Message> {
    if barrier != Barrier::Gate(Gate::Review) {
        return Vec::new();
    }
    let lack = |row: &Row| Some(Message::from(format!("{}: ", row.label())).then(row.lack()?));
    needed_rows(situation).iter().filter_map(lack).collect()
}
