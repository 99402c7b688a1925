//! A prompt has been submitted, or `/ccc` has been typed.

use crate::disk::programs;
use crate::engine::Prompt;
use crate::host::payload::{HookEvent, Payload};
use crate::host::reply::Reply;
use crate::model::Result;
use crate::model::ours::{PROGRAM, SLASH_COMMAND};
use crate::project::{Invocation, Project};

pub fn handle(
    event: HookEvent,
    payload: &Payload,
    project: &Project,
    invocation: &mut Invocation,
) -> Result<Reply> {
    if event == HookEvent::Prompt {
        let prompt = Prompt::new(payload.prompt(), payload.bypasses_permissions());
        project.decide(&prompt, invocation)?;
    } else if payload.our_arguments().is_some() {
        // `/ccc` is the whole command line, which a hook that runs on every prompt should not carry.
        // Our own arguments go along, since they tell one registration from another.
        let arguments = std::iter::once(SLASH_COMMAND.into()).chain(std::env::args_os());
        programs::hand_over(PROGRAM, arguments, payload.as_json())?;
    }
    Ok(Reply::NoObjection)
}
