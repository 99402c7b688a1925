//! Reading the environment. The host's own variables are named in `host::environment`.
#![expect(clippy::disallowed_methods, reason = "this is the one module that may")]

use std::path::PathBuf;

pub fn text(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

pub fn path(name: &str) -> Option<PathBuf> {
    std::env::var_os(name)
        .filter(|value| !value.is_empty())
        .map(PathBuf::from)
}

pub fn project_root() -> Option<PathBuf> {
    path(crate::model::ours::ROOT_VARIABLE)
}

pub fn home() -> Option<PathBuf> {
    path("HOME").or_else(|| path("USERPROFILE"))
}

/// CCC's scope rule: paths separated by colons or commas.
pub fn allowed_paths() -> Option<Vec<String>> {
    let list = text("CCC_ALLOWED_PATHS")?;
    let paths = list
        .split([':', ','])
        .map(str::trim)
        .filter(|path| !path.is_empty());
    Some(paths.map(str::to_owned).collect())
}

pub fn strict_scope() -> bool {
    text("SDD_STRICT_MODE")
        .is_some_and(|value| crate::model::text::parse_bool(&value) == Some(true))
}

pub fn columns() -> Option<usize> {
    text("COLUMNS")?.parse().ok()
}

/// Lets the tests see a real process panic. Release builds ignore it.
pub fn panic_requested() -> bool {
    text("CCC_DEBUG_PANIC").is_some()
}

/// The folder for what we keep for this user, outside any project.
pub fn user_data_folder() -> Option<PathBuf> {
    let shared = path("XDG_STATE_HOME").or_else(|| Some(home()?.join(".local").join("state")))?;
    Some(shared.join(crate::model::ours::PROGRAM))
}
