//! Reading specs, reviews and task lists.

use crate::model::{patterns, text};

pub mod decisions;
pub mod markdown;
mod numbering;
pub mod review;
mod shorthand;
pub mod spec;
pub mod tasks;
#[cfg(test)]
mod tests;
mod topic;

/// Whether the file is prose.
pub fn is_prose(path: &str) -> bool {
    const EXTENSIONS: [&str; 6] = ["md", "markdown", "mdx", "rst", "adoc", "org"];
    // A text file needs one of these in its name, which keeps out `requirements.txt`.
    const TEXT_FILE_WORDS: [&str; 4] = ["spec", "review", "task", "plan"];
    let name = path.rsplit('/').next().unwrap_or(path).to_lowercase();
    match name.rsplit_once('.') {
        Some((stem, "txt")) => TEXT_FILE_WORDS.iter().any(|word| stem.contains(word)),
        Some((_, extension)) => EXTENSIONS.contains(&extension),
        None => false,
    }
}

/// Whether a spec or a list of tasks may be read from the file. That alone neither opens it under a
/// closed gate nor leaves it out of the change.
pub fn can_be_read(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path).to_lowercase();
    let is_kits = ["prd", "stories", "features"]
        .iter()
        .any(|word| name.contains(word));
    can_be_document(path) || (is_kits && (name.ends_with(".txt") || name.ends_with(".json")))
}

/// Whether the file may be written, as one of a workflow's documents, while source is closed.
pub fn can_be_document(path: &str) -> bool {
    is_prose(path) || is_task_master_list(path)
}

/// Whether the path says that this is a list of tasks. Any document may have boxes, a README too.
pub fn is_named_as_list(path: &str) -> bool {
    let path = path.to_lowercase();
    [
        "task",
        "todo",
        "plan",
        "checklist",
        "backlog",
        "stories",
        "prd",
    ]
    .iter()
    .any(|word| path.contains(word))
}

/// Whether the document may be left out of the change that Gate 3 approves. One that steers an agent
/// or a build may not.
pub fn may_be_left_out(path: &str) -> bool {
    const NAMES: [&str; 11] = [
        "claude.*",
        "agents.*",
        "gemini.*",
        "skill.md",
        ".ccc-agents.md",
        "*instructions.md",
        "*.prompt.md",
        "*.mdx",
        "requirements*.txt",
        "*requirements.txt",
        "constraints*.txt",
    ];
    const FOLDERS: &str = ".claude .cursor .codex .gemini .github .windsurf .clinerules steering skills agents commands";
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
    let steers = NAMES
        .iter()
        .any(|pattern| patterns::wildcard(pattern, name))
        || folders
            .split('/')
            .any(|folder| text::is_listed(FOLDERS, &folder.to_lowercase()))
        || (folders.ends_with("requirements") && name.ends_with(".txt"));
    can_be_document(path) && !steers
}

/// An editor's `tasks.json` holds commands to run, so no hidden folder but Task Master's counts.
fn is_task_master_list(path: &str) -> bool {
    let path = path.to_lowercase();
    let mut parts = path.rsplit(['/', '\\']);
    let name = parts.next().unwrap_or_default();
    let folder = parts.next().unwrap_or_default();
    let is_hidden = folder.starts_with('.') && !matches!(folder, "." | ".." | ".taskmaster");
    let names_tasks = name.starts_with("tasks") || name.contains("taskmaster");
    name.ends_with(".json") && names_tasks && !is_hidden
}
