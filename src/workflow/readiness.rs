//! What each gate needs before a person can approve it.

use super::{Checks, Situation, Stage, Standing, Workflow};
use crate::documents::markdown;
use crate::documents::review::{self, Row};
use crate::model::{Barrier, Decided, Gate, Message};
use crate::say;

/// What the agent still owes, short of running anything.
pub fn owed(workflow: &Workflow, situation: Situation, barrier: Barrier) -> Option<Message> {
    let Barrier::Gate(gate) = barrier else { return None };
    let evidence = situation.evidence;
    let path = workflow.documents.of(gate).unwrap_or_default();
    let absent = || evidence.fault.clone().unwrap_or_else(|| say::does_not_exist(path));
    let progress = &workflow.progress;
    match gate {
        Gate::Spec | Gate::Review if workflow.is_adopted() => None,
        Gate::Spec => match &evidence.spec {
            None => Some(absent()),
            Some(spec) if markdown::acceptance_criteria(spec).is_empty() => Some(say::no_criteria(path)),
            Some(_) => None,
        },
        Gate::Review => match &evidence.review {
            None => Some(absent()),
            Some(review) if review::rows(review).is_none() => Some(say::no_review_table(path)),
            Some(_) => None,
        },
        Gate::Merge if progress.stage != Stage::Done && *workflow.gates.standing(gate) != Standing::Awaited => {
            Some(say::tasks_not_done(progress.done, progress.total))
        }
        Gate::Merge if situation.checks_withheld => Some(say::checks_untrusted().then(say::full_stop())),
        Gate::Merge => None,
    }
}

/// Why Gate 3's checks do not hold, having run them.
pub fn failed_checks(situation: Situation) -> Decided<Option<Message>> {
    Ok(match situation.checks()? {
        Checks::Passed => None,
        Checks::Failed { command, output } => Some(say::check_fails(command, output)),
    })
}

/// The review's rows that the gate needs a decision on.
pub fn needed_rows(situation: Situation) -> Vec<Row> {
    let mut rows = situation.evidence.review.as_deref().and_then(review::rows).unwrap_or_default();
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
