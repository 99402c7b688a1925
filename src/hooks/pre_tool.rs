//! The agent is about to use a tool, or a settings file has changed.

use super::fault::Fallback;
use super::{is_wanted_in, registration};
use crate::engine::{Call, CallVerdict, PlanPresented, SettingsChange};
use crate::host::payload::{HookEvent, Payload};
use crate::host::reply::Reply;
use crate::model::{Objection, Result};
use crate::project::{Invocation, Project};
use crate::say;

pub fn handle(
    event: HookEvent,
    payload: &Payload,
    project: &Project,
    invocation: &mut Invocation,
) -> Result<Reply> {
    let is_wanted = is_wanted_in(project);
    if event == HookEvent::SettingsChange && is_wanted {
        return settings_changed(payload, project, invocation);
    }
    if payload.is_about_plan() {
        // Leaving plan mode is never held up. Without this note, the acceptance counts for nothing.
        if is_wanted {
            let _ = project.decide(
                &PlanPresented {
                    is_planning: payload.is_planning(),
                },
                invocation,
            );
        }
        return Ok(Reply::NoObjection);
    }
    // A skill's inline command can only be denied.
    let is_tool = event == HookEvent::BeforeTool;
    let can_ask = is_tool && project.actor().attended && payload.shows_dialogs();
    let call = project.call(payload.tool_use(), can_ask);
    if let Some(objection) = denial_by_subproject(payload, project, &call, invocation)? {
        return Ok(Reply::Deny(objection.into()));
    }
    if !is_wanted {
        return Ok(Reply::NoObjection);
    }

    if !call.must_be_checked {
        Fallback::Silence.answer_a_panic(event, invocation.voice);
    }
    match project.decide(&call, invocation) {
        Ok(CallVerdict::AutoApprove) if is_tool => Ok(Reply::Allow),
        Ok(CallVerdict::AutoApprove | CallVerdict::NoObjection) => Ok(Reply::NoObjection),
        Ok(CallVerdict::FillIn(question)) => Ok(Reply::Amend(say::dialog(&question))),
        Ok(CallVerdict::Ask(objection)) => Ok(Reply::Ask(objection.into())),
        Ok(CallVerdict::Deny(objection)) => Ok(Reply::Deny(objection.into())),
        Err(fault) if call.must_be_checked => Err(fault),
        Err(_) => Ok(Reply::NoObjection),
    }
}

/// A subproject's denials apply to a session that was launched above it.
/// What it would ask is left to this project.
fn denial_by_subproject(
    payload: &Payload,
    project: &Project,
    call: &Call,
    invocation: &mut Invocation,
) -> Result<Option<Objection>> {
    for inner in project.subprojects(call) {
        let call = inner.call(payload.tool_use(), true);
        if matches!(inner.preview(&call)?.verdict, CallVerdict::Ask(_)) {
            continue;
        }
        // Each project's state has its own note of who has handled the event.
        let mut its_own = Invocation {
            delivery: invocation.delivery.clone(),
            ..Invocation::default()
        };
        let verdict = inner.decide(&call, &mut its_own);
        invocation.messages.add(its_own.messages);
        if let CallVerdict::Deny(objection) = verdict? {
            return Ok(Some(objection));
        }
    }
    Ok(None)
}

fn settings_changed(
    payload: &Payload,
    project: &Project,
    invocation: &mut Invocation,
) -> Result<Reply> {
    let change = SettingsChange {
        file: payload.settings_file(),
        disables_us: registration::are_switched_off(project),
        coverage: registration::coverage(&registration::entries(project)),
    };
    let refusal = project.decide(&change, invocation)?;
    Ok(refusal.map_or(Reply::NoObjection, Reply::Block))
}
