//! An error is a kind, a cause and a next step.

use std::path::Path;
use std::{fmt, io};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The rules say no, or something went wrong.
    Failed,
    /// A wrong flag, key or value.
    Usage,
    /// The reader of our output went away, which is no fault.
    ClosedPipe,
    /// A rule cannot decide until `verify.commands` have run, which they never do under the lock.
    AwaitsChecks,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub kind: Kind,
    pub cause: String,
    pub hint: String,
}

impl Error {
    pub fn new(cause: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { kind: Kind::Failed, cause: cause.into(), hint: hint.into() }
    }

    pub fn usage(cause: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { kind: Kind::Usage, ..Self::new(cause, hint) }
    }

    /// Exit 1 with nothing to add to what was printed.
    pub fn already_shown() -> Self {
        Self::new("", "")
    }

    /// For `map_err`: a failure to read or write `path`.
    pub fn at(path: &Path) -> impl Fn(io::Error) -> Self {
        move |error| {
            let hint = match error.kind() {
                io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded | io::ErrorKind::FileTooLarge => {
                    t!("Free some disk space and try again.", "ディスクの空きを増やしてから、やり直してください。")
                }
                io::ErrorKind::NotFound | io::ErrorKind::InvalidData => {
                    t!("Check the path and the file.", "パスとファイルを確認してください。")
                }
                _ => t!(
                    "Check the permissions of the file and its folder.",
                    "ファイルとフォルダの権限を確認してください。"
                ),
            };
            Self::new(t!("Cannot use {}: {error}.", "{} を使用できません: {error}。", path.display()), hint)
        }
    }

    pub fn exit_code(&self) -> u8 {
        match self.kind {
            Kind::ClosedPipe => 0,
            Kind::Failed | Kind::AwaitsChecks => 1,
            Kind::Usage => 2,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let gap = match (self.hint.is_empty(), self.cause.contains('\n')) {
            (true, _) => "",
            (false, true) => "\n",
            (false, false) => " ",
        };
        write!(f, "{}{gap}{}", self.cause, self.hint)
    }
}

/// A bare I/O error is one of writing our own output; those of files go through [`Error::at`].
impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        let kind = if error.kind() == io::ErrorKind::BrokenPipe { Kind::ClosedPipe } else { Kind::Failed };
        Self {
            kind, ..Self::new(t!("Cannot write the output: {error}.", "出力を書き込めません: {error}。"), "")
        }
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        io::Error::from(error).into()
    }
}
