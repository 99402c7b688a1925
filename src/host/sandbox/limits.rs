//! What the settings let a sandboxed command read, write and reach.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{FILESYSTEM, SECTION, strings};
use crate::disk::env;
use crate::disk::sandbox::Limits;
use crate::host::json;
use crate::host::layout::FOLDER;
use crate::host::settings::Settings;

/// What the host keeps read-only in the working folder, since other programs run what is there.
const ALWAYS_READ_ONLY: [&str; 4] = [FOLDER, ".mcp.json", ".vscode", ".idea"];

/// The limits for a command that works in `folder`. `files` come highest precedence first.
pub fn limits(files: &[&Settings], folder: &Path) -> Limits {
    let mut limits = Limits {
        writable: vec![folder.to_owned()],
        read_only: ALWAYS_READ_ONLY.map(|name| folder.join(name)).into(),
        temporary_variables: vec!["TMPDIR", "CLAUDE_CODE_TMPDIR"],
        ..Limits::default()
    };
    for settings in files {
        if let Some(section) = settings.0.get(SECTION) {
            add_section(&mut limits, section, folder);
        }
        if let Some(permissions) = settings.0.get("permissions") {
            add_permissions(&mut limits, permissions, folder);
        }
    }
    limits
}

fn add_section(limits: &mut Limits, section: &Value, folder: &Path) {
    for (key, paths) in [
        ("allowWrite", &mut limits.writable),
        ("denyWrite", &mut limits.read_only),
        ("denyRead", &mut limits.unreadable),
        ("allowRead", &mut limits.readable),
    ] {
        for pattern in strings(section.get(FILESYSTEM).and_then(|lists| lists.get(key))) {
            paths.extend(expand(pattern, folder));
        }
    }
    for (key, value) in json::members(section.get("network")) {
        match (limits.network.get_mut(key), value) {
            (Some(Value::Array(earlier)), Value::Array(more)) => earlier.extend_from_slice(more),
            (Some(_), _) => {}
            (None, _) => drop(limits.network.insert(key.to_owned(), value.clone())),
        }
    }
}

fn add_permissions(limits: &mut Limits, permissions: &Value, folder: &Path) {
    for more in strings(permissions.get("additionalDirectories")) {
        limits.writable.extend(expand(more, folder));
    }
    for rule in strings(permissions.get("deny")) {
        let (paths, pattern) = match rule.trim_end_matches(')').split_once('(') {
            Some(("Read", pattern)) => (&mut limits.unreadable, pattern),
            Some(("Edit", pattern)) => (&mut limits.read_only, pattern),
            _ => continue,
        };
        // In a rule, one slash begins a path from the project, and two an absolute one.
        paths.extend(expand(pattern.strip_prefix('/').unwrap_or(pattern), folder));
    }
}

/// The paths that a pattern names now.
fn expand(pattern: &str, folder: &Path) -> Vec<PathBuf> {
    let pattern = pattern.trim_end_matches("/**").trim_start_matches("./");
    let (start, rest) = match (pattern.strip_prefix('~'), env::home()) {
        (Some(rest), Some(home)) => (home, rest),
        _ if pattern.starts_with('/') => (PathBuf::from("/"), pattern),
        _ => (folder.to_owned(), pattern),
    };
    let rest = rest.trim_start_matches('/');
    if !rest.contains(['*', '?']) {
        return vec![start.join(rest)];
    }
    let start = glob::Pattern::escape(&start.to_string_lossy());
    let matches = glob::glob(&format!("{start}/{rest}")).into_iter().flatten();
    matches.flatten().collect()
}
