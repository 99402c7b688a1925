//! Which hooks in a settings file are ours, and whether new content would weaken them.

use std::env::consts::EXE_SUFFIX;
use std::path::Path;

use serde_json::Value;

use super::{DISABLE_ALL_HOOKS, affects_hooks, is_our_plugin};
use crate::host::{json, sandbox};
use crate::model::ours::{self, Hook};
use crate::model::paths;

/// The argument that keeps a hook out of projects that have not opted in.
pub const IF_CONFIGURED: &str = "--if-configured";

/// The program that a registered command names, without the quotes and the argument of the shell
/// form.
pub fn program_of(command: &str) -> &str {
    command
        .trim()
        .trim_end_matches(IF_CONFIGURED)
        .trim_end()
        .trim_matches(['"', '\''])
}

/// Which of our hooks a command is. The names are common ones, so a path is ours only if `ccc-hook`
/// lies beside it, if it is one that Cargo writes to, or if it no longer exists, as after an
/// uninstall.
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
    if is_an_argument {
        return None;
    }
    if by_cargo || (path.has_root() && (beside.exists() || !path.exists())) {
        return Some(hook);
    }
    None
}

/// Whether going from `before` to `after` switches off, drops, alters or misleads one of our hooks,
/// or undoes what `init --sandbox` set.
pub fn weakens(before: &str, after: &str) -> bool {
    let old = parse(before).unwrap_or_default();
    let Some(new) = parse(after) else {
        let had_ours = !entries(&old).is_empty() || plugins(&old).any(|(_, on)| on);
        return had_ours
            || sandbox::is_loosened(&old, &Value::Null)
            || after.contains(DISABLE_ALL_HOOKS);
    };
    let switches_off =
        json::is_true(&new, DISABLE_ALL_HOOKS) && !json::is_true(&old, DISABLE_ALL_HOOKS);
    switches_off
        || drops_an_entry(&old, &new)
        || disables_our_plugin(&old, &new)
        || sets_hook_variable(&old, &new)
        || sandbox::is_loosened(&old, &new)
}

fn drops_an_entry(old: &Value, new: &Value) -> bool {
    let kept = entries(new);
    entries(old).iter().any(|entry| !kept.contains(entry))
}

/// Whether a plugin of ours that was on no longer is, or one is newly set to off.
fn disables_our_plugin(old: &Value, new: &Value) -> bool {
    let old: Vec<_> = plugins(old).collect();
    let new: Vec<_> = plugins(new).collect();
    old.iter()
        .any(|&(name, on)| on && !new.contains(&(name, true)))
        || new
            .iter()
            .any(|&(name, on)| !on && !old.contains(&(name, false)))
}

fn sets_hook_variable(old: &Value, new: &Value) -> bool {
    let old: Vec<_> = json::members(old.get("env")).collect();
    json::members(new.get("env"))
        .any(|(name, value)| affects_hooks(name) && !old.contains(&(name, value)))
}

fn parse(text: &str) -> Option<Value> {
    serde_json::from_str(text.trim_start_matches('\u{feff}')).ok()
}

/// Our plugins, and whether each is enabled.
fn plugins(settings: &Value) -> impl Iterator<Item = (&str, bool)> {
    json::members(settings.get("enabledPlugins"))
        .filter(|(name, _)| is_our_plugin(name))
        .map(|(name, value)| (name, value != &Value::Bool(false)))
}

/// Our hooks, each with its event and its matcher.
fn entries(settings: &Value) -> Vec<(&str, Option<&Value>, &Value)> {
    let mut entries = Vec::new();
    for (event, groups) in json::members(settings.get("hooks")) {
        for group in json::items(Some(groups)) {
            for hook in json::items(group.get("hooks")) {
                if json::string(hook, "command").and_then(our_hook).is_some() {
                    entries.push((event, group.get("matcher"), hook));
                }
            }
        }
    }
    entries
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
