//! Everything that we read from the environment.
#![expect(clippy::disallowed_methods, reason = "this is the one module that may")]

use std::path::PathBuf;

pub fn text(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

fn path(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

pub fn project_root() -> Option<PathBuf> {
    path("CCC_PROJECT_ROOT")
}

/// Where the client was launched. Only hooks are told.
pub fn launch_folder() -> Option<PathBuf> {
    path("CLAUDE_PROJECT_DIR")
}

/// The session that this shell belongs to, if it belongs to one.
pub fn session() -> Option<String> {
    text("CLAUDE_CODE_SESSION_ID")
}

/// Whether someone is there. Only an explicit `0` says not, since some hosts set nothing.
pub fn attended() -> bool {
    text("CLAUDE_CODE_SESSION_ATTENDED").is_none_or(|value| value != "0")
}

/// Whether this hook was registered by our plugin.
pub fn in_plugin() -> bool {
    path("CLAUDE_PLUGIN_ROOT").is_some()
}

pub fn home() -> Option<PathBuf> {
    path("HOME").or_else(|| path("USERPROFILE"))
}

/// The folder of the user's own Claude Code settings.
pub fn claude_folder() -> Option<PathBuf> {
    path("CLAUDE_CONFIG_DIR").or_else(|| Some(home()?.join(".claude")))
}

pub fn search_path() -> Vec<PathBuf> {
    std::env::var_os("PATH").map(|value| std::env::split_paths(&value).collect()).unwrap_or_default()
}

/// CCC's scope rule: paths separated by colons or commas.
pub fn allowed_paths() -> Option<Vec<String>> {
    let list = text("CCC_ALLOWED_PATHS")?;
    Some(list.split([':', ',']).map(str::trim).filter(|path| !path.is_empty()).map(str::to_owned).collect())
}

pub fn strict_scope() -> bool {
    text("SDD_STRICT_MODE").is_some_and(|value| crate::model::text::flag(&value) == Some(true))
}

pub fn columns() -> Option<usize> {
    text("COLUMNS")?.parse().ok()
}

/// Lets the tests see a real process panic. Release builds ignore it.
pub fn panic_requested() -> bool {
    text("CCC_DEBUG_PANIC").is_some()
}
