//! The five hooks. Each reads an event, has rules decide on a snapshot, and replies; this file is what they share.

mod post_tool;
mod pre_tool;
mod session_start;
mod stop;
mod user_prompt;

use std::io::{self, IsTerminal};
use std::panic::{self, AssertUnwindSafe};
use std::process::ExitCode;

use crate::cli::output;
use crate::disk::env;
use crate::host::event::{self, Event};
use crate::host::reply::{self, Reply};
use crate::host::settings::{IF_CONFIGURED, Scope, Settings};
use crate::model::error::{Error, Result};
use crate::model::text;
use crate::project::Project;
use crate::snapshot::{Actor, Messages, Snapshot};
use crate::store::Channel;

/// The SessionStart hook: gives the agent the workflow's position, and tells the person what awaits them.
pub fn session_start() -> ExitCode {
    run("session-start", &["SessionStart"], session_start::handle)
}

/// The UserPromptSubmit and UserPromptExpansion hook: the bypass rules, the interaction mode and `/ccc`.
pub fn user_prompt() -> ExitCode {
    run("user-prompt", &["UserPromptSubmit", "UserPromptExpansion"], user_prompt::handle)
}

/// The PreToolUse hook: denies what a closed gate forbids, and confirms what is high-risk.
pub fn pre_tool() -> ExitCode {
    run("pre-tool", &["PreToolUse"], pre_tool::handle)
}

/// The PostToolUse and PostToolUseFailure hook: records answers, and notices breaches and error loops.
pub fn post_tool() -> ExitCode {
    run("post-tool", &["PostToolUse", "PostToolUseFailure"], post_tool::handle)
}

/// The Stop hook: holds the agent at the gates, and drives it through the tasks.
pub fn stop() -> ExitCode {
    run("stop", &["Stop"], stop::handle)
}

fn run(name: &str, events: &[&str], handle: impl Fn(&Event, &mut Project) -> Result<Reply>) -> ExitCode {
    let has_flag = |flags: &[&str]| std::env::args_os().skip(1).any(|given| flags.iter().any(|flag| given == *flag));
    if has_flag(&["--version", "-V"]) {
        output::reply(&format!("{name} {}", env!("CARGO_PKG_VERSION")));
        return ExitCode::SUCCESS;
    }
    if has_flag(&["--help", "-h"]) || io::stdin().is_terminal() {
        output::reply(&format!(
            "{name} is the {} hook of ccc-hook. Claude Code runs it, with the event as JSON on stdin.\n\
             Example: `ccc-hook init` registers it, and `ccc-hook doctor` tries it.",
            events.join(" and ")
        ));
        return ExitCode::SUCCESS;
    }
    let input = event::read(io::stdin());
    let event = match input.as_deref().map_err(String::clone).and_then(Event::parse) {
        Ok(event) => event,
        Err(cause) => {
            output::complain(&format!(
                "ccc-hook {name}: {cause}. It expects a Claude Code hook event; see `ccc-hook doctor`."
            ));
            // Exit 2 blocks: a call that could not be read is not let through.
            return ExitCode::from(if name == "pre-tool" { 2 } else { 1 });
        }
    };
    let named = event.get::<String>("hook_event_name");
    let Some(event_name) = events.iter().find(|known| named.as_ref().is_none_or(|named| named == *known)) else {
        return ExitCode::SUCCESS;
    };

    // The fault is reported in the reply, where the person sees it.
    panic::set_hook(Box::new(|_| {}));
    let mut messages = Messages::default();
    let outcome = catching(|| {
        let actor = Actor { session: Some(event.session()), channel: Channel::Hook, attended: env::attended() };
        let mut project = Project::find(event.cwd().as_deref(), actor)?;
        if (env::in_plugin() || has_flag(&[IF_CONFIGURED])) && !is_wanted(&project, env::in_plugin()) {
            return Ok(Reply::NoObjection);
        }
        let reply = handle(&event, &mut project);
        messages = project.messages;
        reply
    });
    let reply = outcome.unwrap_or_else(|fault| after_fault(event_name, &event, &fault, &mut messages));
    reply::render(event_name, reply, messages).into_iter().for_each(|json| output::reply(&json));
    ExitCode::SUCCESS
}

/// Whether a hook that is registered for every project acts in this one. It stands back where a narrower
/// registration loads too, since two `stop` hooks would each advance the loop.
fn is_wanted(project: &Project, is_plugin: bool) -> bool {
    let launched_in = env::launch_folder().unwrap_or_else(|| project.root().to_owned());
    let shared = Scope::Project.file(&launched_in) != Scope::User.file(&launched_in);
    let narrower = [
        (shared, Scope::Project, &*launched_in),
        (true, Scope::Local, project.root()),
        (is_plugin, Scope::User, &launched_in),
    ];
    project.has_opted_in()
        && !narrower.iter().any(|(loads, scope, folder)| *loads && Settings::of(*scope, folder).has_ours())
}

/// Turns a panic into an error.
fn catching<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let cause =
            panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied()).unwrap_or("a panic");
        let cause = text::clip(cause, 200);
        Err(Error::new(
            t!("Internal error: {cause}.", "内部エラー: {cause}。"),
            t!(
                "Please report it; `ccc-hook uninstall` removes the hooks meanwhile.",
                "不具合として報告してください。当面は `ccc-hook uninstall` でフックを外せます。"
            ),
        ))
    })
}

/// Nothing traps: the agent may stop, a prompt goes through, and the person is told why we stood aside.
fn after_fault(event_name: &str, event: &Event, fault: &Error, messages: &mut Messages) -> Reply {
    match event_name {
        "PreToolUse" => pre_tool::after_fault(event, fault),
        "UserPromptExpansion" if user_prompt::is_our_command(event) => Reply::Block(fault.to_string()),
        "PostToolUse" | "PostToolUseFailure" if event.text("tool_name") != "AskUserQuestion" => Reply::NoObjection,
        _ => {
            messages
                .notices
                .push(t!("Nothing was checked or recorded. {fault}", "確認も記録も行われていません。{fault}"));
            Reply::NoObjection
        }
    }
}

/// Shows what has not reached the person yet: notices from the agent's commands, and faults in the preferences.
fn catch_up(snap: &mut Snapshot) {
    snap.tell_unshown();
    let mut faults = snap.prefs.problems.clone();
    faults.extend(crate::policy::position::untrusted(snap));
    if !faults.is_empty() && snap.once(&format!("preferences {}", text::head(&text::digest(faults.concat()), 8))) {
        snap.out.messages.notices.append(&mut faults);
    }
}
