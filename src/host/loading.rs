//! What decides which hooks a client loads, beside the three scopes: an organisation's policy, the
//! installed plugins, and the environment.

use std::path::PathBuf;

use serde_json::Value;

use super::layout::{FOLDER, SETTINGS};
use super::settings::Settings;
use super::{environment, json};
use crate::disk::{env, files};
use crate::model::ours::PROGRAM;
use crate::model::text;

/// The variables that do what `--bare` and `--safe-mode` do: no hook of ours is loaded.
pub const DISABLING_VARIABLES: [&str; 2] = ["CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"];
/// The variable that moves the user's own folder.
pub const FOLDER_VARIABLE: &str = super::layout::FOLDER_VARIABLE;

/// The managed setting that drops every hook but the organisation's.
pub const ONLY_MANAGED: &str = "allowManagedHooksOnly";
/// The managed setting that drops the hooks or skills of every scope, and leaves those of plugins.
pub const ONLY_PLUGINS: &str = "strictPluginOnlyCustomization";

/// Those of [`DISABLING_VARIABLES`] that are on, given a way to look up a variable.
pub fn disabling_variables(value_of: impl Fn(&str) -> Option<String>) -> Vec<&'static str> {
    DISABLING_VARIABLES
        .into_iter()
        .filter(|name| value_of(name).is_some_and(|value| text::parse_bool(&value) == Some(true)))
        .collect()
}

/// The files of managed settings that exist, highest precedence first.
pub fn managed_files() -> Vec<PathBuf> {
    let folder = managed_folder();
    let drop_ins = folder.join("managed-settings.d");
    let names = files::list(&drop_ins)
        .into_iter()
        .filter(|name| name.ends_with(".json") && !name.starts_with('.'));
    let mut found: Vec<_> = names.rev().map(|name| drop_ins.join(name)).collect();
    found.push(folder.join("managed-settings.json"));
    found.retain(|file| file.exists());
    found
}

/// Tests name the folder for a debug build with `CCC_DEBUG_MANAGED`. A release build ignores it.
fn managed_folder() -> PathBuf {
    if cfg!(debug_assertions)
        && let Some(folder) = env::path("CCC_DEBUG_MANAGED")
    {
        folder
    } else if cfg!(windows) {
        r"C:\Program Files\ClaudeCode".into()
    } else if cfg!(target_os = "macos") {
        "/Library/Application Support/ClaudeCode".into()
    } else {
        "/etc/claude-code".into()
    }
}

/// Whether managed settings turn on [`ONLY_MANAGED`]. None if they do not set it.
pub fn allows_only_managed(policy: &Settings) -> Option<bool> {
    policy.0.get(ONLY_MANAGED).map(|value| value == true)
}

/// Whether managed settings turn on [`ONLY_PLUGINS`] for `hooks` or `skills`. None if they do not
/// set it.
pub fn allows_only_plugins(policy: &Settings, surface: &str) -> Option<bool> {
    Some(match policy.0.get(ONLY_PLUGINS)? {
        Value::Array(surfaces) => surfaces.iter().any(|listed| listed == surface),
        value => value == true,
    })
}

/// The `hooks.json` of our plugin, if the client has installed it.
pub fn plugin_hooks() -> Option<PathBuf> {
    let list =
        files::read_small(&environment::user_folder()?.join("plugins/installed_plugins.json"))?;
    let list: Value = serde_json::from_str(&list).ok()?;
    json::members(list.get("plugins"))
        .filter(|(id, _)| id.split('@').next() == Some(PROGRAM))
        .flat_map(|(_, copies)| json::items(Some(copies)))
        .filter_map(|copy| json::string(copy, "installPath"))
        .map(|folder| PathBuf::from(folder).join("hooks/hooks.json"))
        .find(|file| file.is_file())
}

/// The user's settings in their usual place, if [`FOLDER_VARIABLE`] has the client look elsewhere.
pub fn ignored_user_file() -> Option<PathBuf> {
    let usual = env::home()?.join(FOLDER);
    let moved = env::path(FOLDER_VARIABLE)?;
    if files::resolve(&moved) == files::resolve(&usual) {
        return None;
    }
    Some(usual.join(SETTINGS))
}
