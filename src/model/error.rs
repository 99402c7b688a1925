//! An error is a kind, a cause and a next step.

use super::Message;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The rules say no, or something went wrong.
    Failed,
    /// A wrong flag, key or value.
    Usage,
    /// The command has printed why it failed, so there is nothing to add.
    AlreadyShown,
    /// The reader of our output went away, which is no fault.
    ClosedPipe,
    /// The hook is registered twice, and the other registration has handled the event. It is no
    /// fault.
    HandledByAnotherRegistration,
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

    pub fn exit_code(&self) -> u8 {
        match self.kind {
            ErrorKind::ClosedPipe | ErrorKind::HandledByAnotherRegistration => 0,
            ErrorKind::Failed | ErrorKind::AlreadyShown => 1,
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

/// For the kinds that print no message.
impl From<ErrorKind> for Error {
    fn from(kind: ErrorKind) -> Self {
        Self {
            kind,
            ..Self::new("", "")
        }
    }
}
