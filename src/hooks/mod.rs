//! The five hooks, a file each. Each reads an event, has the engine decide, and replies.
//! This file is what they share.

mod fault;
mod post_tool;
mod pre_tool;
mod registration;
mod session_start;
mod stop;
mod user_prompt;

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use fault::Fallback;

use crate::disk::output;
use crate::engine::Delivery;
use crate::host::environment;
use crate::host::layout::IF_CONFIGURED;
use crate::host::payload::{self, HookEvent, Payload};
use crate::host::reply::{self, Reply};
use crate::model::ours::Hook;
use crate::model::{Actor, Channel, ErrorKind, Result, Word};
use crate::project::{Invocation, Project};

/// What a hook does with an event.
pub type Handler = fn(HookEvent, &Payload, &Project, &mut Invocation) -> Result<Reply>;

/// The SessionStart and SessionEnd hook: says where the work stands, and notes that an owner has gone.
pub fn session_start() -> ExitCode {
    serve(Hook::SessionStart, session_start::handle)
}

/// The UserPromptSubmit and UserPromptExpansion hook: the interview gate, the interaction mode and `/ccc`.
pub fn user_prompt() -> ExitCode {
    serve(Hook::UserPrompt, user_prompt::handle)
}

/// The PreToolUse hook: denies what a closed gate forbids, and confirms what is high-risk.
pub fn pre_tool() -> ExitCode {
    serve(Hook::PreTool, pre_tool::handle)
}

/// The PostToolUse and PostToolUseFailure hook: records answers, and notices breaches and error loops.
pub fn post_tool() -> ExitCode {
    serve(Hook::PostTool, post_tool::handle)
}

/// The Stop hook: holds the agent at the gates, and drives it through the tasks.
pub fn stop() -> ExitCode {
    serve(Hook::Stop, stop::handle)
}

/// Reads one event from stdin, has `handle` deal with it, and prints the reply.
pub fn serve(hook: Hook, handle: Handler) -> ExitCode {
    if let Some(about) = about(hook) {
        output::reply(&about);
        return ExitCode::SUCCESS;
    }
    let outcome = payload::read(io::stdin()).and_then(|input| {
        let payload = Payload::parse(&input)?;
        if let Some(event) = payload.event(hook)
            && let Some(json) = reply_to(hook, event, &payload, handle)
        {
            output::reply(&json);
        }
        Ok(())
    });
    let Err(cause) = outcome else {
        return ExitCode::SUCCESS;
    };
    let name = hook.name();
    output::complain(&format!(
        "ccc-hook {name}: {cause}. It expects a Claude Code hook event; see `ccc-hook doctor`."
    ));
    // Exit 2 blocks: a call that could not be read is not let through.
    ExitCode::from(if hook == Hook::PreTool { 2 } else { 1 })
}

/// The JSON to print. None if there is nothing to say.
fn reply_to(hook: Hook, event: HookEvent, payload: &Payload, handle: Handler) -> Option<String> {
    let fallback = Fallback::of(event, payload);
    let mut invocation = Invocation::default();
    fallback.answer_a_panic(event, invocation.voice);
    let actor = Actor {
        session: Some(payload.session()),
        channel: Channel::Hook,
        attended: environment::attended(),
    };
    let outcome = Project::find(payload.cwd().as_deref(), actor.into()).and_then(|project| {
        invocation.voice = project.voice();
        fallback.answer_a_panic(event, invocation.voice);
        // The tool's hook goes on, since a project inside this folder may have opted in.
        if !is_wanted_in(&project) && hook != Hook::PreTool {
            return Ok(Reply::NoObjection);
        }
        invocation.delivery = Some(Delivery {
            event: payload.fingerprint(),
            registration: environment::registration(),
        });
        handle(event, payload, &project, &mut invocation)
    });
    let reply = match outcome {
        Ok(reply) => reply,
        Err(error) if error.kind == ErrorKind::HandledByAnotherRegistration => return None,
        Err(fault) => fallback.reply(fault.into(), &mut invocation.messages),
    };
    reply::render(event, reply, invocation.messages, invocation.voice)
}

/// A hook that is registered for every project keeps out of those that have not opted in.
fn is_wanted_in(project: &Project) -> bool {
    let is_everywhere = environment::in_plugin() || has_flag(&[IF_CONFIGURED]);
    !is_everywhere || project.has_opted_in()
}

fn has_flag(flags: &[&str]) -> bool {
    std::env::args_os()
        .skip(1)
        .any(|given| flags.iter().any(|flag| given == *flag))
}

/// What a hook that is run by hand says of itself.
fn about(hook: Hook) -> Option<String> {
    let name = hook.name();
    if has_flag(&["--version", "-V"]) {
        return Some(format!("{name} {}", env!("CARGO_PKG_VERSION")));
    }
    if !has_flag(&["--help", "-h"]) && !io::stdin().is_terminal() {
        return None;
    }
    let events: Vec<_> = payload::events_of(hook)
        .iter()
        .map(|event| event.word())
        .collect();
    Some(format!(
        "{name} is ccc-hook's hook for {}. Claude Code runs it, with the event as JSON on stdin.\n\
         Example: `ccc-hook init` registers it, and `ccc-hook doctor` tries it.",
        events.join(", ")
    ))
}
