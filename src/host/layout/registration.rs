//! Which hooks in a settings file are ours, and whether new content would weaken them.

use std::env::consts::EXE_SUFFIX;
use std::path::Path;

use serde_json::Value;

use super::{OFF_SWITCH, is_our_plugin, steers_hooks};
use crate::host::loading::SKIPPING_VARIABLES;
use crate::host::sandbox;
use crate::model::ours::{self, Hook};
use crate::model::paths;

/// The argument that keeps a hook out of projects that have not opted in.
pub const IF_CONFIGURED: &str = "--if-configured";

/// The program that a registered command names, without the quotes and the argument of the shell form.
pub fn program_of(command: &str) -> &str {
    command
        .trim()
        .trim_end_matches(IF_CONFIGURED)
        .trim_end()
        .trim_matches(['"', '\''])
}

/// Which of our hooks a command is. The names are common ones, so a path is ours only if `ccc-hook` lies beside it,
/// if it is one that Cargo writes to, or if it is what an uninstalled copy left behind.
pub fn our_hook(command: &str) -> Option<Hook> {
    let program = program_of(command).replace('\\', "/");
    let (folder, name) = program.rsplit_once('/').unwrap_or(("", &program));
    let hook = Hook::from_name(name.trim_end_matches(".exe"))?;
    if folder.is_empty() {
        return Some(hook);
    }
    let path = paths::usual(Path::new(&program));
    let beside = path.with_file_name(format!("{}{EXE_SUFFIX}", ours::PROGRAM));
    let is_an_argument = folder.contains(" /");
    let by_cargo = folder.ends_with(".cargo/bin") || folder.ends_with("target/release");
    let installed = || path.has_root() && (beside.exists() || !path.exists());
    (!is_an_argument && (by_cargo || installed())).then_some(hook)
}

/// Whether going from `before` to `after` switches off, drops, alters or misleads one of our hooks,
/// or undoes what `init --sandbox` set.
pub fn weakens(before: &str, after: &str) -> bool {
    let old = parse(before).unwrap_or_default();
    let Some(new) = parse(after) else {
        let had_ours = !entries(&old).is_empty() || plugins(&old).any(|(_, on)| on);
        return had_ours || sandbox::is_loosened(&old, &Value::Null) || after.contains(OFF_SWITCH);
    };
    let switches_off = disables_hooks(&new) && !disables_hooks(&old);
    switches_off
        || drops_an_entry(&old, &new)
        || disables_our_plugin(&old, &new)
        || misleads_hooks(&old, &new)
        || sandbox::is_loosened(&old, &new)
}

fn drops_an_entry(old: &Value, new: &Value) -> bool {
    let kept = entries(new);
    entries(old).iter().any(|entry| !kept.contains(entry))
}

/// Whether a plugin of ours that was on no longer is, or one is newly set to off.
fn disables_our_plugin(old: &Value, new: &Value) -> bool {
    let has = |settings, wanted| plugins(settings).any(|plugin| plugin == wanted);
    plugins(old).any(|(name, on)| on && !has(new, (name, true)))
        || plugins(new).any(|(name, on)| !on && !has(old, (name, false)))
}

fn misleads_hooks(old: &Value, new: &Value) -> bool {
    let was_there = |variable| members(old, "env").any(|earlier| earlier == variable);
    let matters = |name| steers_hooks(name) || SKIPPING_VARIABLES.contains(&name);
    members(new, "env").any(|(name, value)| matters(name) && !was_there((name, value)))
}

fn parse(text: &str) -> Option<Value> {
    serde_json::from_str(text.trim_start_matches('\u{feff}')).ok()
}

fn disables_hooks(settings: &Value) -> bool {
    settings.get(OFF_SWITCH) == Some(&Value::Bool(true))
}

fn members<'a>(
    settings: &'a Value,
    key: &str,
) -> impl Iterator<Item = (&'a str, &'a Value)> + use<'a> {
    settings
        .get(key)
        .and_then(Value::as_object)
        .into_iter()
        .flatten()
        .map(|(name, value)| (name.as_str(), value))
}

/// Our plugins, and whether each is enabled.
fn plugins(settings: &Value) -> impl Iterator<Item = (&str, bool)> {
    members(settings, "enabledPlugins")
        .filter(|(name, _)| is_our_plugin(name))
        .map(|(name, value)| (name, value != &Value::Bool(false)))
}

/// Our hooks, each with its event and its matcher.
fn entries(settings: &Value) -> Vec<(&str, Option<&Value>, &Value)> {
    let mut entries = Vec::new();
    for (event, groups) in members(settings, "hooks") {
        for group in groups.as_array().into_iter().flatten() {
            let hooks = group
                .get("hooks")
                .and_then(Value::as_array)
                .into_iter()
                .flatten();
            entries.extend(
                hooks
                    .filter(|hook| is_ours(hook))
                    .map(|hook| (event, group.get("matcher"), hook)),
            );
        }
    }
    entries
}

fn is_ours(hook: &Value) -> bool {
    hook.get("command")
        .and_then(Value::as_str)
        .and_then(our_hook)
        .is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn our_commands_are_told_from_look_alikes() {
        for ours in [
            "stop",
            "/opt/my tools/stop",
            r"C:\me\.cargo\bin\stop.exe",
            "\"/a b/stop\" --if-configured",
            "~/.cargo/bin/stop",
        ] {
            assert_eq!(our_hook(ours), Some(Hook::Stop), "{ours}");
        }
        for theirs in [
            "make stop",
            "./stop.sh",
            "./scripts/stop",
            "bash /x/stop",
            "/bin/sh /x/stop",
            "${CLAUDE_PROJECT_DIR}/.claude/hooks/stop",
        ] {
            assert_eq!(our_hook(theirs), None, "{theirs}");
        }
    }
}
