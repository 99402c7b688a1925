//! What the loop makes of `verify.commands`: their run before the first task, and a pass that came
//! from weakening them.

use std::collections::BTreeSet;

use super::flags::Flag;
use super::{Checks, Workflow, WorkflowContext};
use crate::evidence::Weakening;
use crate::model::{Event, Known, Message, Outbox, text};
use crate::say;

/// Notes the checkout as the tasks find it.
pub(super) fn await_baseline(workflow: &mut Workflow, context: WorkflowContext) -> Known<()> {
    let uncommitted = &context.inspection()?.uncommitted;
    workflow.uncommitted.note_before_tasks(uncommitted);
    workflow.progress.current.owes_baseline = !context.prefs.verify.commands.is_empty();
    Ok(())
}

/// Runs the checks once before the first task, so that an old failure is not blamed on the work.
pub fn take_baseline(
    workflow: &mut Workflow,
    context: WorkflowContext,
    out: &mut Outbox,
) -> Known<()> {
    if !workflow.progress.current.owes_baseline || context.checks_withheld {
        return Ok(());
    }
    let checks = context.checks()?;
    // What the checks themselves leave lying about is no task's work.
    workflow
        .uncommitted
        .note_before_tasks(&context.inspection()?.uncommitted);
    workflow.begin_task(context)?;
    if let Checks::Failed { command, output } = checks {
        workflow.progress.current.weakened_at_failure = Some(BTreeSet::new());
        out.log(Event::ChecksFailedBefore {
            command: command.clone(),
        });
        out.announce(say::fails_already(command));
        out.tell_agent(say::agent::checks_fail_already(command, output));
    }
    Ok(())
}

/// It is stored in the state.
fn digest_of(weakening: &Weakening) -> String {
    let kind = Flag::from(weakening).kind;
    text::short_digest(
        format!("{kind} {} {}", weakening.path, weakening.names.join(" ")),
        8,
    )
}

pub(super) fn note_failure(workflow: &mut Workflow, context: WorkflowContext) -> Known<()> {
    let current = &mut workflow.progress.current;
    if current.weakened_at_failure.is_none() {
        current.weakened_at_failure = Some(context.weakenings()?.iter().map(digest_of).collect());
    }
    Ok(())
}

/// Why the agent is sent back, once a task, if the checks pass only since it weakened them.
pub(super) fn objection(
    workflow: &mut Workflow,
    context: WorkflowContext,
    out: &mut Outbox,
) -> Known<Option<Message>> {
    const MAX_NAMED: usize = 20;
    let current = &mut workflow.progress.current;
    let Some(at_failure) = &current.weakened_at_failure else {
        return Ok(None);
    };
    if current.was_sent_back {
        return Ok(None);
    }
    let mut since = context.weakenings()?.to_vec();
    since.retain(|found| !at_failure.contains(&digest_of(found)));
    if since.is_empty() {
        return Ok(None);
    }
    current.was_sent_back = true;
    let files = since
        .iter()
        .take(MAX_NAMED)
        .map(|found| found.path.clone())
        .collect();
    out.log(Event::WeakeningQuestioned { files });
    let lines = since.iter().map(|found| Flag::from(found).line());
    Ok(Some(say::agent::undo_or_explain(say::some_of(
        lines, MAX_NAMED,
    ))))
}
