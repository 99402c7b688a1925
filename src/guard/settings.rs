//! Whether new content for a settings file would weaken our hooks.

use serde_json::Value;

use super::words::file_name;
use crate::model::ours::Hook;

/// Whether going from `before` to `after` switches off, drops, alters or misleads one of our hooks.
pub fn weakens(before: &str, after: &str) -> bool {
    let old = parse(before).unwrap_or_default();
    let Some(new) = parse(after) else {
        return !entries(&old).is_empty() || plugins(&old).any(|(_, on)| on) || after.contains("disableAllHooks");
    };
    let kept = entries(&new);
    let plugin = |settings, name| plugins(settings).find(|&(other, _)| other == name).map(|(_, on)| on);
    (disables_hooks(&new) && !disables_hooks(&old))
        || entries(&old).iter().any(|entry| !kept.contains(entry))
        || plugins(&old).any(|(name, on)| on && plugin(&new, name) != Some(true))
        || plugins(&new).any(|(name, on)| !on && plugin(&old, name) != Some(false))
        || members(&new, "env")
            .any(|(name, value)| steers_hooks(name) && !members(&old, "env").any(|m| m == (name, value)))
}

/// Whether this environment variable tells our hooks which project or session they serve.
pub fn steers_hooks(variable: &str) -> bool {
    variable == "CCC_PROJECT_ROOT" || variable.starts_with("CLAUDE_CODE_SESSION_")
}

fn parse(text: &str) -> Option<Value> {
    serde_json::from_str(text.trim_start_matches('\u{feff}')).ok()
}

fn disables_hooks(settings: &Value) -> bool {
    settings.get("disableAllHooks") == Some(&Value::Bool(true))
}

fn members<'a>(settings: &'a Value, key: &str) -> impl Iterator<Item = (&'a str, &'a Value)> + use<'a> {
    settings.get(key).and_then(Value::as_object).into_iter().flatten().map(|(name, value)| (name.as_str(), value))
}

/// Our plugins, and whether each is enabled.
fn plugins(settings: &Value) -> impl Iterator<Item = (&str, bool)> {
    members(settings, "enabledPlugins")
        .filter(|(name, _)| name.starts_with("ccc-hook"))
        .map(|(name, value)| (name, value != &Value::Bool(false)))
}

/// Our hooks, each with its event and its matcher.
fn entries(settings: &Value) -> Vec<(&str, Option<&Value>, &Value)> {
    let mut entries = Vec::new();
    for (event, groups) in members(settings, "hooks") {
        for group in groups.as_array().into_iter().flatten() {
            let hooks = group.get("hooks").and_then(Value::as_array).into_iter().flatten();
            entries.extend(hooks.filter(|hook| is_ours(hook)).map(|hook| (event, group.get("matcher"), hook)));
        }
    }
    entries
}

fn is_ours(hook: &Value) -> bool {
    let command = hook.get("command").and_then(Value::as_str).unwrap_or_default();
    let name = file_name(command.trim().trim_matches(['"', '\'']));
    Hook::from_name(name.strip_suffix(".exe").unwrap_or(name)).is_some()
}
