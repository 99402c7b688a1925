//! Reading specs, reviews and task lists.

pub mod decisions;
pub mod markdown;
pub mod review;

/// Naming a source file as the spec must not open it, so only prose counts as a document.
/// `requirements.txt` and `CMakeLists.txt` are not prose, so a text file must be named for what it is.
pub fn is_prose(path: &str) -> bool {
    match path.rsplit('/').next().unwrap_or(path).to_lowercase().rsplit_once('.') {
        Some((name, "txt")) => ["spec", "review", "task", "plan"].iter().any(|kind| name.contains(kind)),
        Some((_, extension)) => ["md", "markdown", "mdx", "rst", "adoc", "org"].contains(&extension),
        None => false,
    }
}
