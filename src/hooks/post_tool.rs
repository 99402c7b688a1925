//! A tool has run, or the person has answered a dialog.

use crate::disk::stamps;
use crate::engine::landing::RefsMoved;
use crate::engine::{AfterCall, Answers, CheckFailed, PlanAccepted};
use crate::guard::{CallAnalysis, Effect};
use crate::host::payload::{HookEvent, Payload};
use crate::host::reply::Reply;
use crate::host::tools::ToolUse;
use crate::model::action::Action;
use crate::model::{Channel, ErrorKind, Result};
use crate::project::plan_mode::Accepted;
use crate::project::{Invocation, Project, calls, lanes};
use crate::say;

pub fn handle(
    event: HookEvent,
    payload: &Payload,
    project: &Project,
    invocation: &mut Invocation,
) -> Result<Reply> {
    let ToolUse { id, call, .. } = payload.tool_use();
    let failed = event == HookEvent::ToolFailed;
    if call.action == Action::Ask && !failed {
        answered(payload, &project.through(Channel::Click)?, invocation)?;
        return Ok(Reply::NoObjection);
    }
    if payload.is_about_plan() {
        if let Some(plan) = payload.accepted_plan().filter(|_| !failed) {
            accepted(&plan, &project.through(Channel::Click)?, invocation)?;
        }
        return Ok(Reply::NoObjection);
    }
    let analysis = project.analysis(&call);
    let after = AfterCall {
        id,
        declares_breaking: analysis.has(&Effect::BreakingCommit),
        ends_auto_merge: analysis.has(&Effect::AutoMerge { is_on: false }),
        rewritten: calls::rewritten_files(&analysis),
        edited: calls::edited_file(&call.action, &analysis).and_then(stamps::version),
        action: call.action,
        failed,
        error: if failed { payload.error() } else { None },
        are_moves_judged: false,
    };
    match check(project, &after, &analysis, invocation) {
        Err(fault) if fault.kind != ErrorKind::HandledByAnotherRegistration => {
            let failure = CheckFailed {
                call: after.id.summary(),
                cause: fault.into(),
            };
            let is_recorded = project.decide(&failure, invocation).is_ok();
            // A fault that lasts would otherwise be told of after every read.
            if is_recorded || analysis.may_move_a_branch() {
                invocation.tell_person(say::call_not_checked(failure.call, failure.cause));
            }
        }
        outcome => outcome?,
    }
    Ok(Reply::NoObjection)
}

/// Any protected branch that the call may have moved is judged first, as things stood before it.
fn check(
    project: &Project,
    after: &AfterCall,
    analysis: &CallAnalysis,
    invocation: &mut Invocation,
) -> Result<()> {
    let moved = project.decide(after, invocation)?;
    if moved.is_empty() {
        return Ok(());
    }
    if analysis.may_move_a_branch() {
        let moves = RefsMoved {
            call: after.id.summary(),
            is_overt: analysis.branch_commands().next().is_some(),
            updates: moved.iter().map(|moved| moved.update.clone()).collect(),
        };
        project.before(&moved).decide(&moves, invocation)?;
    }
    let judged = AfterCall {
        are_moves_judged: true,
        ..after.clone()
    };
    project.decide(&judged, invocation).map(drop)
}

fn accepted(plan: &PlanAccepted, project: &Project, invocation: &mut Invocation) -> Result<()> {
    if project.decide(plan, invocation)?
        && let Some(accepted) = Accepted::find(project)?
    {
        let plan = project.usual_plan(accepted.title.clone(), None)?;
        accepted.start(project, plan, invocation)?;
        let next_step = project.refresh(invocation, |view| Ok(view.next_for_agent()?))?;
        invocation.messages.context.extend(next_step);
    }
    Ok(())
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
