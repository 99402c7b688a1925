//! Reading specs, reviews and task lists.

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

/// Whether the file is prose. Only prose can be a spec or a review: otherwise naming a source file
/// as the spec would allow edits to it while a gate is closed.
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

/// Whether the file may be one of a workflow's documents.
pub fn can_be_document(path: &str) -> bool {
    is_prose(path) || is_task_master_list(path)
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
