//! A tool has run, or the person has answered a dialog.

use crate::engine::landing::{MovedRef, RefsMoved};
use crate::engine::{AfterCall, Answers, CallId};
use crate::guard::Effect;
use crate::host::payload::{HookEvent, Payload};
use crate::host::reply::Reply;
use crate::host::tools::ToolUse;
use crate::model::action::{Action, ToolCall};
use crate::model::{Channel, Result};
use crate::project::lanes;
use crate::project::{Invocation, Project};

pub fn handle(
    event: HookEvent,
    payload: &Payload,
    project: &Project,
    invocation: &mut Invocation,
) -> Result<Reply> {
    let ToolUse { id, call, .. } = payload.tool_use();
    let failed = event == HookEvent::ToolFailed;
    if call.action == Action::Ask && !failed {
        answered(payload, &project.through(Channel::Click), invocation)?;
        return Ok(Reply::NoObjection);
    }
    let mut after = AfterCall {
        id,
        action: call.action.clone(),
        declares_breaking: declares_breaking_change(project, &call),
        failed,
        error: if failed { payload.error() } else { None },
        are_moves_judged: false,
    };
    let moved = project.decide(&after, invocation)?;
    if !moved.is_empty() {
        judge_moves(project, &after.id, &call, &moved, invocation)?;
        after.are_moves_judged = true;
        project.decide(&after, invocation)?;
    }
    Ok(Reply::NoObjection)
}

fn declares_breaking_change(project: &Project, call: &ToolCall) -> bool {
    // Reading a command again is worth its time only if it has these words at all.
    matches!(&call.action, Action::Run { command, .. } if command.contains("BREAKING CHANGE"))
        && project
            .analysis(call)
            .findings
            .iter()
            .any(|finding| finding.effect == Effect::BreakingCommit)
}

/// If the call could have moved the branches, has that judged as things stood before it.
fn judge_moves(
    project: &Project,
    id: &CallId,
    call: &ToolCall,
    moved: &[MovedRef],
    invocation: &mut Invocation,
) -> Result<()> {
    let analysis = project.analysis(call);
    if !analysis.may_move_a_branch() {
        return Ok(());
    }
    let moves = RefsMoved {
        call: id.summary(),
        is_overt: analysis.branch_commands().next().is_some(),
        updates: moved.iter().map(|moved| moved.update.clone()).collect(),
    };
    project.before(moved).decide(&moves, invocation)
}

fn answered(payload: &Payload, project: &Project, invocation: &mut Invocation) -> Result<()> {
    let was_our_question = project.decide(&Answers(payload.answers()), invocation)?;
    if !was_our_question {
        return Ok(());
    }
    if let Err(refusal) = lanes::start_chosen(project, invocation) {
        invocation.tell_person(refusal);
    }
    let next_step = project.refresh(invocation, |view| Ok(view.next_for_agent()?))?;
    invocation.messages.context.extend(next_step);
    Ok(())
}
