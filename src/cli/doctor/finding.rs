//! The result of one of `doctor`'s checks.

use std::path::Path;

use crate::model::{Error, Message, text};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Ok,
    Warn,
    /// A warning that something on which the gates depend could not be checked.
    Unchecked,
    /// The gates do not hold, or their record cannot be relied on.
    Fail,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Finding {
    pub level: Level,
    pub summary: Message,
    /// A command in it is in backticks after "Run" or "run", and works in the folder where `doctor`
    /// ran.
    pub fix: Message,
}

impl Finding {
    pub fn new(level: Level, summary: impl Into<Message>, fix: impl Into<Message>) -> Self {
        Self {
            level,
            summary: summary.into(),
            fix: fix.into(),
        }
    }

    pub fn ok(summary: impl Into<Message>) -> Self {
        Self::new(Level::Ok, summary, Message::default())
    }

    pub fn warn(summary: impl Into<Message>, fix: impl Into<Message>) -> Self {
        Self::new(Level::Warn, summary, fix)
    }

    pub fn fail(summary: impl Into<Message>, fix: impl Into<Message>) -> Self {
        Self::new(Level::Fail, summary, fix)
    }
}

impl From<Error> for Finding {
    fn from(error: Error) -> Self {
        Self::fail(error.cause, error.hint)
    }
}

/// The path, quoted for a shell.
pub fn quoted(path: &Path) -> String {
    text::shell_word(&path.to_string_lossy())
}
