//! Reading specs, reviews and task lists.

pub mod decisions;
pub mod markdown;
mod marks;
mod mend;
mod numbering;
mod outline;
pub mod review;
pub mod spec;
pub mod tasks;
#[cfg(test)]
mod tests;
mod topic;

/// Naming a source file as the spec must not open it, so only prose counts as a document.
/// `requirements.txt` and `CMakeLists.txt` are not prose, so a text file must be named for what it is.
pub fn is_prose(path: &str) -> bool {
    match path
        .rsplit('/')
        .next()
        .unwrap_or(path)
        .to_lowercase()
        .rsplit_once('.')
    {
        Some((name, "txt")) => ["spec", "review", "task", "plan"]
            .iter()
            .any(|kind| name.contains(kind)),
        Some((_, extension)) => {
            ["md", "markdown", "mdx", "rst", "adoc", "org"].contains(&extension)
        }
        None => false,
    }
}

/// Whether the file may be one of a workflow's documents: prose, or JSON that is named as Task Master's list is.
/// An editor's `tasks.json` holds commands to run, so no hidden folder but Task Master's counts.
pub fn can_be_document(path: &str) -> bool {
    let lowered = path.to_lowercase();
    let mut parts = lowered.rsplit(['/', '\\']);
    let (name, folder) = (
        parts.next().unwrap_or_default(),
        parts.next().unwrap_or_default(),
    );
    let is_hidden = folder.starts_with('.') && !matches!(folder, "." | ".." | ".taskmaster");
    let is_named_so = name.starts_with("tasks") || name.contains("taskmaster");
    is_prose(path) || (name.ends_with(".json") && is_named_so && !is_hidden)
}
