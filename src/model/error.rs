//! An error is a kind, a cause and a next step.

use super::Message;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The rules say no, or something went wrong.
    Failed,
    /// A wrong flag, key or value.
    Usage,
    /// The reader of our output went away, which is no fault.
    ClosedPipe,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub kind: ErrorKind,
    pub cause: Message,
    pub hint: Message,
}

impl Error {
    pub fn new(cause: impl Into<Message>, hint: impl Into<Message>) -> Self {
        Self {
            kind: ErrorKind::Failed,
            cause: cause.into(),
            hint: hint.into(),
        }
    }

    pub fn usage(cause: impl Into<Message>, hint: impl Into<Message>) -> Self {
        Self {
            kind: ErrorKind::Usage,
            ..Self::new(cause, hint)
        }
    }

    /// Exit 1 with nothing to add to what was printed.
    pub fn already_shown() -> Self {
        Self::new("", "")
    }

    pub fn exit_code(&self) -> u8 {
        match self.kind {
            ErrorKind::ClosedPipe => 0,
            ErrorKind::Failed => 1,
            ErrorKind::Usage => 2,
        }
    }
}

impl From<Error> for Message {
    fn from(Error { cause, hint, .. }: Error) -> Self {
        if hint.is_empty() {
            return cause;
        }
        let gap = if cause.has_several_lines() { "\n" } else { " " };
        Self::join([cause, hint], gap)
    }
}

/// What a rule returns if it may be refused, or may lack a fact.
pub type Decided<T> = Result<T, Undecided>;

/// Either way, nothing that the rule did is kept.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Undecided {
    Refused(Error),
    /// The rule is run again once this is known.
    Needs(Need),
}

/// A fact that costs too much to gather before a rule has asked for it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Need {
    /// The outcome of `verify.commands`.
    Checks,
    /// The present state of every file that may differ from the last commit, in the checkout with this folder.
    Sample(String),
    /// What came of saving the work that the call would throw away.
    Rescues(Vec<super::Discard>),
    /// The evidence for these workflows, by ID, with their changes and what is not committed.
    Inspection(Vec<String>),
    /// The text of the file that the call replaces.
    TextBefore(std::path::PathBuf),
    /// What the task in hand has done to the tests and the checks.
    Weakenings,
    /// The person's signature of this line.
    Signature(String),
    /// What git says that a call or a push would land.
    Shipments(super::ref_update::Traffic),
}

impl From<Error> for Undecided {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}
