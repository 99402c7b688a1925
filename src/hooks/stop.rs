//! The agent has ended its turn, or the host could not finish it.

use crate::engine::StopVerdict;
use crate::host::payload::{HookEvent, Payload};
use crate::host::reply::Reply;
use crate::model::Result;
use crate::project::{Invocation, Project};

pub fn handle(
    event: HookEvent,
    payload: &Payload,
    project: &Project,
    invocation: &mut Invocation,
) -> Result<Reply> {
    if event == HookEvent::StopFailure {
        if let Some(failure) = payload.failure() {
            project.decide(&failure, invocation)?;
        }
        return Ok(Reply::NoObjection);
    }
    let reason = match project.decide(&payload.stop(), invocation)? {
        StopVerdict::LetStop => None,
        StopVerdict::Block(reason) => Some(reason),
        StopVerdict::BlockToAskApproval => {
            project.refresh(invocation, |view| Ok(view.approval_instructions()?))?
        }
    };
    Ok(reason.map_or(Reply::NoObjection, Reply::Block))
}
