//! What the loop makes of `verify.commands`: their run before the first task, and a pass that was bought too cheaply.

use std::collections::BTreeSet;

use super::flags::Flag;
use super::{Checks, Situation, Workflow};
use crate::evidence::Weakening;
use crate::model::{Decided, Event, Message, Outbox, text};
use crate::say;

/// Notes the checkout as the tasks find it.
pub(super) fn await_baseline(workflow: &mut Workflow, situation: Situation) -> Decided<()> {
    let uncommitted = &situation.inspection(workflow)?.uncommitted;
    workflow.uncommitted.note_before_tasks(uncommitted);
    workflow.progress.in_hand.owes_baseline = !situation.prefs.verify.commands.is_empty();
    Ok(())
}

/// Runs the checks once before the first task, so that an old failure is not blamed on the work.
pub fn take_baseline(
    workflow: &mut Workflow,
    situation: Situation,
    out: &mut Outbox,
) -> Decided<()> {
    if !workflow.progress.in_hand.owes_baseline || situation.checks_withheld {
        return Ok(());
    }
    let checks = situation.checks()?;
    // What the checks themselves leave lying about is no task's work.
    await_baseline(workflow, situation)?;
    workflow.begin_task(situation)?;
    if let Checks::Failed { command, output } = checks {
        workflow.progress.in_hand.weakened_at_failure = Some(BTreeSet::new());
        out.log(Event::ChecksFailedBefore {
            command: command.clone(),
        });
        out.announce(say::fails_already(command));
        out.tell_agent(say::agent::checks_fail_already(command, output));
    }
    Ok(())
}

fn mark(weakening: &Weakening) -> String {
    text::mark(format!("{weakening:?}"), 8)
}

pub(super) fn note_failure(workflow: &mut Workflow, situation: Situation) -> Decided<()> {
    let in_hand = &mut workflow.progress.in_hand;
    if in_hand.weakened_at_failure.is_none() {
        in_hand.weakened_at_failure = Some(situation.weakenings()?.iter().map(mark).collect());
    }
    Ok(())
}

/// Why the agent is sent back, once a task, if the checks pass only since it weakened them.
pub(super) fn objection(
    workflow: &mut Workflow,
    situation: Situation,
    out: &mut Outbox,
) -> Decided<Option<Message>> {
    let in_hand = &mut workflow.progress.in_hand;
    let Some(known) = in_hand
        .weakened_at_failure
        .as_ref()
        .filter(|_| !in_hand.was_sent_back)
    else {
        return Ok(None);
    };
    let since: Vec<_> = situation
        .weakenings()?
        .iter()
        .filter(|found| !known.contains(&mark(found)))
        .collect();
    if since.is_empty() {
        return Ok(None);
    }
    in_hand.was_sent_back = true;
    out.log(Event::WeakeningQuestioned {
        files: since
            .iter()
            .map(|found| found.path.clone())
            .take(20)
            .collect(),
    });
    let lines = since.into_iter().map(|found| Flag::from(found).line());
    Ok(Some(say::agent::undo_or_explain(say::some_of(lines, 20))))
}
