//! The five hooks. Each reads an event, has the engine decide, and replies; this file is what they share.

mod events;
mod fault;

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use fault::Fallback;

use crate::cli::output;
use crate::engine::Delivery;
use crate::host::environment;
use crate::host::layout::IF_CONFIGURED;
use crate::host::payload::{self, HookEvent, Payload};
use crate::host::reply::{self, Reply};
use crate::host::settings::{Scope, Settings};
use crate::model::ours::Hook;
use crate::model::{Actor, Channel, Messages, Result, Word};
use crate::project::Project;
use crate::say::Voice;

type Handler = fn(HookEvent, &Payload, &mut Project) -> Result<Reply>;

/// The SessionStart and SessionEnd hook: tells agent and person where the work stands, and notes that an owner has gone.
pub fn session_start() -> ExitCode {
    run(Hook::SessionStart, events::session_start)
}

/// The UserPromptSubmit and UserPromptExpansion hook: the bypass rules, the interaction mode and `/ccc`.
pub fn user_prompt() -> ExitCode {
    run(Hook::UserPrompt, events::user_prompt)
}

/// The PreToolUse hook: denies what a closed gate forbids, and confirms what is high-risk.
pub fn pre_tool() -> ExitCode {
    run(Hook::PreTool, events::pre_tool)
}

/// The PostToolUse and PostToolUseFailure hook: records answers, and notices breaches and error loops.
pub fn post_tool() -> ExitCode {
    run(Hook::PostTool, events::post_tool)
}

/// The Stop hook: holds the agent at the gates, and drives it through the tasks.
pub fn stop() -> ExitCode {
    run(Hook::Stop, events::stop)
}

fn run(hook: Hook, handle: Handler) -> ExitCode {
    if let Some(about) = about(hook) {
        output::reply(&about);
        return ExitCode::SUCCESS;
    }
    let input = payload::read(io::stdin());
    let payload = match input
        .as_deref()
        .map_err(String::clone)
        .and_then(Payload::parse)
    {
        Ok(payload) => payload,
        Err(cause) => {
            let name = hook.name();
            output::complain(&format!(
                "ccc-hook {name}: {cause}. It expects a Claude Code hook event; see `ccc-hook doctor`."
            ));
            // Exit 2 blocks: a call that could not be read is not let through.
            return ExitCode::from(if hook == Hook::PreTool { 2 } else { 1 });
        }
    };
    let Some(event) = payload.event(hook) else {
        return ExitCode::SUCCESS;
    };

    let fallback = Fallback::of(event, &payload);
    fallback.answer_a_panic(event, Voice::default());
    let actor = Actor {
        session: Some(payload.session()),
        channel: Channel::Hook,
        attended: environment::attended(),
    };
    let (outcome, mut messages, voice) = match Project::find(payload.cwd().as_deref(), actor) {
        Ok(mut project) => {
            fallback.answer_a_panic(event, project.voice);
            let Some(handle) = handler(hook, handle, &project) else {
                return ExitCode::SUCCESS;
            };
            let mark = payload::mark(input.as_deref().unwrap_or_default());
            project.delivery = Some(Delivery {
                event: mark,
                registration: environment::registration(),
            });
            let outcome = handle(event, &payload, &mut project);
            if project.is_repeat {
                return ExitCode::SUCCESS;
            }
            (outcome, project.messages, project.voice)
        }
        Err(fault) => (Err(fault), Messages::default(), Voice::default()),
    };
    let reply = outcome.unwrap_or_else(|fault| fallback.reply(fault.into(), &mut messages));
    if let Some(json) = reply::render(event, reply, messages, voice) {
        output::reply(&json);
    }
    ExitCode::SUCCESS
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
    (has_flag(&["--help", "-h"]) || io::stdin().is_terminal()).then(|| {
        let events: Vec<_> = payload::events_of(hook).iter().map(|event| event.word()).collect();
        format!(
            "{name} is ccc-hook's hook for {}. Claude Code runs it, with the event as JSON on stdin.\n\
             Example: `ccc-hook init` registers it, and `ccc-hook doctor` tries it.",
            events.join(", ")
        )
    })
}

/// A hook that is registered for every project keeps out of those that have not opted in, and of those where a
/// narrower registration loads too, since that may be another release's.
fn handler(hook: Hook, usual: Handler, project: &Project) -> Option<Handler> {
    let in_plugin = environment::in_plugin();
    if !in_plugin && !has_flag(&[IF_CONFIGURED]) {
        return Some(usual);
    }
    let handler = match hook {
        _ if project.has_opted_in() => usual,
        Hook::PreTool => events::pre_tool_above,
        _ => return None,
    };
    let launched_in = environment::launch_folder().unwrap_or_else(|| project.tree.local.clone());
    let is_in_home = Scope::Project.file(&launched_in) == Scope::User.file(&launched_in);
    let has_narrower = (!is_in_home && Settings::of(Scope::Project, &launched_in).has_ours())
        || Settings::of(Scope::Local, project.settings_folder(Scope::Local)).has_ours()
        || (in_plugin && Settings::of(Scope::User, &launched_in).has_ours());
    (!has_narrower).then_some(handler)
}
