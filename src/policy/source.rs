//! Which paths a closed gate closes, and which are in scope.

use super::call::Change;
use crate::model::patterns;
use crate::snapshot::Snapshot;

const INTERVIEW_FOLDERS: [&str; 2] = [".oh-my-pi", ".oh-no"];
const PROGRESS_FILE: &str = ".ccc-progress.md";

/// Naming a source file as the spec must not open it, so only prose counts as a document.
/// `requirements.txt` and `CMakeLists.txt` are not prose, so a text file must be named for what it is.
pub fn is_prose(path: &str) -> bool {
    match path.rsplit('/').next().unwrap_or(path).to_lowercase().rsplit_once('.') {
        Some((name, "txt")) => ["spec", "review", "task", "plan"].iter().any(|kind| name.contains(kind)),
        Some((_, extension)) => ["md", "markdown", "mdx", "rst", "adoc", "org"].contains(&extension),
        None => false,
    }
}

/// Whether the path is one of the workflow's documents, or in an interview folder.
pub fn is_paperwork(snap: &Snapshot, path: &str) -> bool {
    let names_it = |document: &str| document.strip_suffix(path).is_some_and(|top| top.is_empty() || is_worktree(top));
    path == PROGRESS_FILE
        || path.split('/').next().is_some_and(|top| INTERVIEW_FOLDERS.contains(&top))
        || (is_prose(path) && snap.workflow().is_some_and(|w| w.documents().any(names_it)))
}

/// A document in a worktree is named with the worktree's folder in front.
fn is_worktree(prefix: &str) -> bool {
    prefix.ends_with('/') && (prefix.contains("worktrees/") || std::path::Path::new(prefix).is_absolute())
}

pub fn is_source(snap: &Snapshot, path: &str) -> bool {
    // Matching the file's own name keeps `notes.md/run.py` source.
    let name = path.rsplit('/').next().unwrap_or(path);
    let opens = |pattern: &String| patterns::covers(pattern, if pattern.starts_with("*.") { name } else { path });
    !is_paperwork(snap, path) && !snap.prefs.get::<Vec<String>>("gates.open_paths").iter().any(opens)
}

pub fn changes_source(snap: &Snapshot, change: &Change) -> bool {
    let holds_it = |document: &str| document.strip_prefix(&change.path).is_some_and(|rest| rest.starts_with('/'));
    let for_documents =
        change.makes_folder && snap.workflow().is_some_and(|workflow| workflow.documents().any(holds_it));
    !for_documents && is_source(snap, &change.path)
}

/// Where the agent may write.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    /// From `CCC_ALLOWED_PATHS`, which beats the preference.
    pub allowed: Option<Vec<String>>,
    /// From `SDD_STRICT_MODE`.
    pub strict: bool,
}

impl Scope {
    /// The first change outside the scope, with the scope as a list.
    pub fn stray<'a>(&self, snap: &Snapshot, changes: &'a [Change]) -> Option<(&'a Change, String)> {
        let allowed = self.allowed.clone().unwrap_or_else(|| snap.prefs.get("scope.allowed_paths"));
        let root = format!("{}/", snap.root.display());
        let covered =
            |path: &str| allowed.iter().any(|pattern| patterns::covers(&pattern.replacen(&root, "/", 1), path));
        let is_stray = |change: &&Change| {
            !(allowed.is_empty() || change.path.is_empty() || covered(&change.path) || is_paperwork(snap, &change.path))
        };
        Some((changes.iter().find(is_stray)?, allowed.join(", ")))
    }

    pub fn is_strict(&self, snap: &Snapshot) -> bool {
        self.strict || snap.prefs.get("scope.strict")
    }
}
