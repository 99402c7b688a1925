//! The `claude` program, run from the agent's shell.

use super::{DISABLE_ALL_HOOKS, affects_hooks, is_our_plugin, registration};
use crate::guard::{ClientLaunch, ClientRun, is_known};
use crate::model::ours;
use crate::model::text::is_listed;

pub fn judge(
    launch: &ClientLaunch,
    read_file: &mut dyn FnMut(&str) -> Option<String>,
) -> ClientRun {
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
            if *key == DISABLE_ALL_HOOKS || key.starts_with("hooks") =>
        {
            ClientRun::RemovesHooks
        }
        _ if resumes_this_session(launch)
            || skips_hooks(launch, read_file)
            || gives_our_command(launch) =>
        {
            ClientRun::UngatedSession
        }
        _ => ClientRun::GatedSession,
    }
}

fn resumes_this_session(&ClientLaunch { args, session, .. }: &ClientLaunch) -> bool {
    let resumes = args.has("-r --resume")
        && args
            .value("-r --resume")
            .is_none_or(|id| may_be_session(id, session));
    let reuses_id = args
        .values("--session-id")
        .any(|id| may_be_session(id, session));
    args.has("-c --continue") || resumes || reuses_id
}

/// An option or a prompt in place of an ID names no session, so this one may be picked.
fn may_be_session(word: &str, session: &str) -> bool {
    word == session || word.starts_with('-') || word.contains(' ') || !is_known(word)
}

fn skips_hooks(launch: &ClientLaunch, read_file: &mut dyn FnMut(&str) -> Option<String>) -> bool {
    let args = launch.args;
    let omits_project = args
        .values("--setting-sources")
        .any(|sources| !sources.contains("project"));
    let changes_variable = launch
        .changed_variables
        .iter()
        .any(|name| affects_hooks(name));
    if args.has("--bare --safe-mode --restricted --cloud") || omits_project || changes_variable {
        return true;
    }
    args.values("--settings").any(|settings| {
        if settings.trim_start().starts_with('{') {
            return registration::weakens("{}", settings);
        }
        read_file(settings).is_some_and(|text| registration::weakens("{}", &text))
    })
}

/// Whether a prompt begins with `/ccc`, or with a plugin's `/NAME:ccc`.
fn gives_our_command(launch: &ClientLaunch) -> bool {
    let prompts = launch.args.iter().chain([launch.input]);
    prompts
        .filter_map(|prompt| prompt.split_whitespace().next())
        .any(ours::is_slash_command)
}
