//! The variables that make tools use a copy's code, and keep them off the original's environment
//! and build cache.

use std::env::{join_paths, split_paths};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::disk::env;
use crate::model::paths;

/// For a copy that shares the original's virtual environment.
pub const NO_INSTALLING: [(&str, &str); 5] = [
    // These two would point the original's virtual environment at the copy.
    ("UV_NO_SYNC", "1"),
    ("PIP_DRY_RUN", "1"),
    // These two would leave an environment for the copy in the user's own folder.
    ("POETRY_VIRTUALENVS_IN_PROJECT", "true"),
    ("PIPENV_VENV_IN_PROJECT", "1"),
    ("npm_config_verify_deps_before_run", "false"),
];

/// `original` and `copy` are the tops of the two checkouts, and `prefix` leads to the project.
pub fn variables(original: &Path, copy: &Path, prefix: &str) -> Vec<(OsString, OsString)> {
    // A file that is replaced within a second would otherwise run from its old bytecode.
    let mut variables = vec![("PYTHONDONTWRITEBYTECODE".into(), "1".into())];
    let project = copy.join(prefix);
    // With a shared folder, the person's next `cargo test` would run the copy's binary.
    for name in ["CARGO_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"] {
        variables.push((name.into(), project.join("target").into()));
    }
    for name in ["PATH", "NODE_PATH", "PYTHONPATH", "VIRTUAL_ENV"] {
        let mut folders = moved(name, original, copy);
        // An editable install leads to the original, and these come before it.
        if name == "PYTHONPATH" {
            if !project.join("src/__init__.py").exists() {
                folders.push(project.join("src"));
            }
            folders.push(project.clone());
        }
        if !folders.is_empty()
            && let Ok(value) = join_paths(folders)
        {
            variables.push((name.into(), value));
        }
    }
    variables
}

/// The folders that a variable lists. Those in the original become the copy's, if it has them.
fn moved(variable: &str, original: &Path, copy: &Path) -> Vec<PathBuf> {
    let Some(value) = env::path(variable) else {
        return Vec::new();
    };
    let folders = split_paths(&value).map(|folder| match paths::below(original, &folder) {
        Some(inside) if copy.join(&inside).exists() => copy.join(inside),
        _ => folder,
    });
    folders.collect()
}
