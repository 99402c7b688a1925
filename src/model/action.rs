//! What the agent asks a tool to do, independent of the host's names and formats.

use std::collections::HashMap;

use serde_json::Value;

/// If replacements would make a text longer than this, the result counts as unknown.
const MAX_REWRITTEN_BYTES: usize = 1 << 22;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ToolCall {
    /// The host's name for the tool: only for showing, and for the user's own patterns.
    pub tool: String,
    pub action: Action,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Action {
    /// Runs a shell command. In the background, the call returns before the command ends.
    Run {
        dialect: Dialect,
        command: String,
        in_background: bool,
    },
    /// Creates or changes the file at a path, as the agent wrote it.
    ChangeFile { path: String, rewrite: Rewrite },
    /// Has a prompt submitted later.
    Schedule { prompt: String },
    /// Calls a tool of an MCP server.
    Service {
        server: String,
        name: String,
        input: Value,
    },
    /// Asks the person a question.
    Ask,
    /// Reads or searches files.
    Read,
    #[default]
    Other,
}

/// The language of a shell command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Posix,
    PowerShell,
}

/// How a file's content changes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Rewrite {
    /// All of its new content.
    Whole(String),
    /// Applied in order.
    Replacements(Vec<Replacement>),
    /// The new source of one cell of a notebook.
    Cell(String),
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Replacement {
    pub old: String,
    pub new: String,
    /// Whether every occurrence is replaced, rather than the first.
    pub everywhere: bool,
}

impl Action {
    /// The file whose present text [`Self::lines_changed`] needs.
    pub fn file_needed_before(&self) -> Option<&str> {
        let Self::ChangeFile { path, rewrite } = self else {
            return None;
        };
        let is_needed = match rewrite {
            Rewrite::Whole(_) => true,
            Rewrite::Replacements(replacements) => replacements
                .iter()
                .any(|replacement| replacement.everywhere),
            Rewrite::Cell(_) | Rewrite::Unknown => false,
        };
        is_needed.then_some(path)
    }

    /// How many lines it changes, given the file's text before it; none if that cannot be told.
    pub fn lines_changed(&self, text_before: &str) -> Option<usize> {
        match self {
            Self::ChangeFile { rewrite, .. } => rewrite.lines_changed(text_before),
            Self::Run { command, .. } => Some(lines_written_by(command)),
            Self::Service { input, .. } => input.get("command")?.as_str().map(lines_written_by),
            Self::Schedule { .. } | Self::Ask | Self::Read | Self::Other => None,
        }
    }
}

impl Rewrite {
    /// The file's content afterwards, if that can be told. A host may match more loosely than we
    /// do, so old text that is not found leaves the content unknown.
    pub fn apply(&self, before: &str) -> Option<String> {
        match self {
            Self::Whole(content) => Some(content.clone()),
            Self::Replacements(replacements) => {
                let mut text = before.replace("\r\n", "\n");
                for replacement in replacements {
                    text = replacement.apply(&text)?;
                }
                Some(text)
            }
            Self::Cell(_) | Self::Unknown => None,
        }
    }

    fn lines_changed(&self, before: &str) -> Option<usize> {
        match self {
            Self::Whole(content) => Some(lines_between(before, content)),
            Self::Replacements(all) => Some(
                all.iter()
                    .map(|replacement| replacement.lines_changed(before))
                    .sum(),
            ),
            Self::Cell(source) => Some(source.lines().count().max(1)),
            Self::Unknown => None,
        }
    }
}

impl Replacement {
    fn apply(&self, text: &str) -> Option<String> {
        let old = self.old.replace("\r\n", "\n");
        let found = text.matches(&old).count();
        let count = if self.everywhere { found } else { 1 };
        let longest_result = text.len() + count.saturating_mul(self.new.len());
        if found == 0 || longest_result > MAX_REWRITTEN_BYTES {
            return None;
        }
        Some(text.replacen(&old, &self.new, count))
    }

    fn lines_changed(&self, before: &str) -> usize {
        let repeats = self.everywhere && !self.old.is_empty();
        let places = if repeats {
            before.matches(&self.old).count().max(1)
        } else {
            1
        };
        places * lines_between(&self.old, &self.new)
    }
}

/// An estimate: one line for a one-line command, and the length of its body for a here-document.
fn lines_written_by(command: &str) -> usize {
    command.lines().count().saturating_sub(2).max(1)
}

/// The lines that differ, in linear time. A line that is rewritten counts once.
fn lines_between(old: &str, new: &str) -> usize {
    let mut unmatched: HashMap<&str, usize> = HashMap::new();
    for line in old.lines() {
        *unmatched.entry(line).or_default() += 1;
    }
    let mut added = 0;
    for line in new.lines() {
        match unmatched.get_mut(line) {
            Some(count) if *count > 0 => *count -= 1,
            _ => added += 1,
        }
    }
    let removed: usize = unmatched.values().sum();
    if added == 0 && removed == 0 {
        // The same lines, perhaps in another order.
        return old
            .lines()
            .zip(new.lines())
            .filter(|(old, new)| old != new)
            .count();
    }
    removed.max(added)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn context_around_a_change_is_not_counted() {
        assert_eq!(lines_between("a\nb\nc\nd\ne", "a\nB\nc\nd\ne"), 1);
        assert_eq!(lines_between("a", "x\nx\nx\nx\na"), 4);
        assert_eq!(lines_between("a\nb\nc\nd", "d\nc\nb\na"), 4);
    }

    #[test]
    fn a_replacement_everywhere_counts_each_place() {
        let action = |everywhere| {
            let replacement = Replacement {
                old: "a".into(),
                new: "b".into(),
                everywhere,
            };
            Action::ChangeFile {
                path: "f".into(),
                rewrite: Rewrite::Replacements(vec![replacement]),
            }
        };
        assert_eq!(
            (
                action(true).file_needed_before(),
                action(true).lines_changed("a\na\n")
            ),
            (Some("f"), Some(2))
        );
        assert_eq!(
            (
                action(false).file_needed_before(),
                action(false).lines_changed("")
            ),
            (None, Some(1))
        );
    }
}
