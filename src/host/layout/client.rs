//! The `claude` program, run from the agent's shell.

use super::{OFF_SWITCH, is_our_plugin, registration, steers_hooks};
use crate::guard::{ClientLaunch, ClientRun, is_known};
use crate::host::loading::SKIPPING_VARIABLES;
use crate::model::ours;
use crate::model::text::is_listed;

pub fn judge(launch: &ClientLaunch, content: &mut dyn FnMut(&str) -> Option<String>) -> ClientRun {
    let args = launch.args;
    if args.asks_for_help() || args.0 == ["-v"] {
        return ClientRun::Harmless;
    }
    match args.operands("-s --scope").as_slice() {
        ["plugin" | "plugins", rest @ ..] => {
            let removes = rest
                .iter()
                .any(|word| is_listed("disable uninstall remove rm", word));
            let reaches_ours = args.has("-a --all") || rest.iter().any(|name| is_our_plugin(name));
            if removes && reaches_ours {
                ClientRun::RemovesHooks
            } else {
                ClientRun::Harmless
            }
        }
        ["config", "set" | "remove" | "rm", key, ..]
            if *key == OFF_SWITCH || key.starts_with("hooks") =>
        {
            ClientRun::RemovesHooks
        }
        _ if resumes_this_session(launch)
            || skips_hooks(launch, content)
            || gives_our_command(launch) =>
        {
            ClientRun::UngatedSession
        }
        _ => ClientRun::GatedSession,
    }
}

fn resumes_this_session(&ClientLaunch { args, session, .. }: &ClientLaunch) -> bool {
    // Where the next word is an option or a prompt, no session is named, and this one may be picked.
    let may_be_this =
        |id: &str| id == session || id.starts_with('-') || id.contains(' ') || !is_known(id);
    args.has("-c --continue")
        || (args.has("-r --resume") && args.value("-r --resume").is_none_or(may_be_this))
        || args.values("--session-id").any(may_be_this)
}

fn skips_hooks(launch: &ClientLaunch, content: &mut dyn FnMut(&str) -> Option<String>) -> bool {
    let weakens = |settings: &str| {
        let is_inline = settings.trim_start().starts_with('{');
        let text = if is_inline {
            Some(settings.to_owned())
        } else {
            content(settings)
        };
        text.is_some_and(|text| registration::weakens("{}", &text))
    };
    launch.args.has("--bare --safe-mode")
        || launch
            .args
            .values("--setting-sources")
            .any(|sources| !sources.contains("project"))
        || launch
            .changed_variables
            .iter()
            .any(|name| steers_hooks(name) || SKIPPING_VARIABLES.contains(&name.as_str()))
        || launch.args.values("--settings").any(weakens)
}

/// Whether a prompt begins with `/ccc`, or with a plugin's `/NAME:ccc`.
fn gives_our_command(launch: &ClientLaunch) -> bool {
    let prompts = launch.args.iter().chain([launch.input]);
    prompts
        .filter_map(|prompt| prompt.split_whitespace().next())
        .any(ours::is_slash_command)
}
