//! What `doctor` has to say of one thing.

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
    pub fact: Message,
    /// A command in it stands in backticks after "Run" or "run", and works in the folder where `doctor` ran.
    pub fix: Message,
}

impl Finding {
    pub fn new(level: Level, fact: impl Into<Message>, fix: impl Into<Message>) -> Self {
        Self {
            level,
            fact: fact.into(),
            fix: fix.into(),
        }
    }

    pub fn ok(fact: impl Into<Message>) -> Self {
        Self::new(Level::Ok, fact, Message::default())
    }

    pub fn warn(fact: impl Into<Message>, fix: impl Into<Message>) -> Self {
        Self::new(Level::Warn, fact, fix)
    }

    pub fn fail(fact: impl Into<Message>, fix: impl Into<Message>) -> Self {
        Self::new(Level::Fail, fact, fix)
    }
}

impl From<Error> for Finding {
    fn from(error: Error) -> Self {
        Self::fail(error.cause, error.hint)
    }
}

/// The path as one word of a shell's.
pub fn quoted(path: &Path) -> String {
    text::shell_word(&path.to_string_lossy())
}
