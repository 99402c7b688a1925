//! The folders of `src` are layers, as `docs/ARCHITECTURE.md` draws them. Test code is exempt.
#![expect(clippy::unwrap_used, reason = "a test's helpers fail by panicking")]

use std::fs;
use std::path::{Path, PathBuf};

/// A folder imports only from the lines below its own.
const LAYERS: &[&[&str]] = &[
    &["bin"],
    &["cli"],
    &["hooks", "runner"],
    &["project"],
    &["host"],
    &["store"],
    &["disk"],
    &["engine"],
    &["workflow", "interview", "interaction"],
    &["request", "guard", "documents", "evidence"],
    &["config"],
    &["say"],
    &["shell"],
    &["model"],
];

/// What only some places may name.
const CONFINED: &[(&str, &[&str])] = &[
    ("clap::", &["cli/"]),
    ("chrono::", &["model/time.rs"]),
    ("fs2::", &["store/lock.rs"]),
    ("serde_yaml::", &["config/yaml.rs"]),
    (
        "std::fs",
        &["cli/", "runner/", "project/", "store/", "disk/"],
    ),
    (
        "std::process",
        &["bin/", "hooks/", "cli/", "runner/", "disk/"],
    ),
    ("Command::new(\"git\")", &["disk/git/runner.rs"]),
    ("pulldown_cmark", &["documents/markdown/"]),
    ("SystemTime::now", &["disk/clock.rs"]),
    ("CLAUDE_", &["host/", "cli/install/"]),
    ("hook_event_name", &["host/"]),
    ("\"Bash\"", &["host/"]),
];

fn layer(folder: &str) -> Option<usize> {
    LAYERS.iter().position(|line| line.contains(&folder))
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    paths
        .flat_map(|path| {
            if path.is_dir() {
                files(&path)
            } else {
                vec![path]
            }
        })
        .collect()
}

/// Each source file in a folder of `src`, by its path from there, without its comments and its tests.
fn sources() -> Vec<(String, String)> {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut sources = Vec::new();
    for path in files(&src) {
        let name = path
            .strip_prefix(&src)
            .unwrap()
            .to_str()
            .unwrap()
            .replace('\\', "/");
        if name.ends_with(".rs") && name.contains('/') && !name.contains("/tests") {
            let text = fs::read_to_string(&path).unwrap();
            let code = text.lines().take_while(|line| *line != "mod tests {");
            sources.push((
                name,
                code.filter(|line| !line.trim_start().starts_with("//"))
                    .collect(),
            ));
        }
    }
    sources
}

/// The folders that the code names after `crate::`, alone or in a `{group}`.
fn imports(code: &str) -> Vec<&str> {
    let mut found = Vec::new();
    for path in code.split("crate::").skip(1) {
        let Some(group) = path.strip_prefix('{') else {
            found.push(first_name(path));
            continue;
        };
        found.push(first_name(group));
        let mut depth = 0;
        for (at, mark) in group.match_indices(['{', '}', ',']) {
            match mark {
                "{" => depth += 1,
                "}" if depth == 0 => break,
                "}" => depth -= 1,
                _ if depth == 0 => found.push(first_name(group.split_at(at + 1).1)),
                _ => {}
            }
        }
    }
    found.retain(|name| !name.is_empty());
    found
}

fn first_name(path: &str) -> &str {
    path.trim_start()
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .next()
        .unwrap()
}

#[test]
fn a_folder_imports_only_from_the_layers_below_it() {
    let mut faults = Vec::new();
    for (name, code) in sources() {
        let folder = name.split('/').next().unwrap();
        let own = layer(folder).unwrap_or_else(|| panic!("{folder} has no place among the layers"));
        for import in imports(&code) {
            if import != folder && layer(import).is_none_or(|theirs| theirs <= own) {
                faults.push(format!("{name} imports {import}"));
            }
        }
        // This would leave the folder without saying `crate::`.
        let depth = name.matches('/').count() + usize::from(!name.ends_with("/mod.rs"));
        if code.contains(&"super::".repeat(depth)) && !code.contains("macro_rules") {
            faults.push(format!("{name} leaves its folder by `super`"));
        }
    }
    assert_eq!(faults, [""; 0]);
}

#[test]
fn dependencies_and_the_hosts_names_stay_where_they_belong() {
    let mut faults = Vec::new();
    for (name, code) in sources() {
        for (word, places) in CONFINED {
            if code.contains(word) && !places.iter().any(|place| name.starts_with(place)) {
                faults.push(format!("{name} names {word}"));
            }
        }
    }
    assert_eq!(faults, [""; 0]);
}

#[test]
fn the_architecture_page_lists_the_same_layers() {
    let page = include_str!("../docs/ARCHITECTURE.md");
    let table = page
        .lines()
        .skip_while(|line| !line.starts_with("| Folder"))
        .skip(2)
        .take_while(|line| !line.is_empty());
    let listed: Vec<_> = table
        .map(|row| row.split('|').nth(1).unwrap().trim().replace('`', ""))
        .collect();
    assert_eq!(
        listed,
        LAYERS
            .iter()
            .map(|line| line.join(", "))
            .collect::<Vec<_>>()
    );
}

#[test]
fn imports_are_found_in_every_spelling() {
    let code = "use crate::cli::x; use crate::{disk::{a, b}, store, }; crate::host::f(a, b); use crate::{say};";
    assert_eq!(imports(code), ["cli", "disk", "store", "host", "say"]);
}
