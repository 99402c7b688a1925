//! The names of workflows, sessions, branches and commits, each with a type of its own.

use std::borrow::Borrow;
use std::fmt;
use std::ops::Deref;

use serde::{Deserialize, Serialize};

use super::{Message, text};

/// It never changes, though the workflow's branch may. It is written as eight hex digits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct WorkflowId(u32);

impl WorkflowId {
    /// The same seed gives the same ID.
    pub fn from_seed(seed: &str) -> Self {
        Self::try_from(text::short_digest(seed, 8)).unwrap_or_default()
    }
}

impl fmt::Display for WorkflowId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:08x}", self.0)
    }
}

impl From<WorkflowId> for String {
    fn from(id: WorkflowId) -> Self {
        id.to_string()
    }
}

impl TryFrom<String> for WorkflowId {
    type Error = String;

    fn try_from(digits: String) -> Result<Self, String> {
        match u32::from_str_radix(&digits, 16) {
            Ok(number) => Ok(Self(number)),
            Err(_) => Err(format!("`{digits}` is not a workflow's ID")),
        }
    }
}

/// Declares a name that reads as a `str`, and that no other kind of name can stand in for.
macro_rules! name {
    ($(#[$meta:meta])* $name:ident) => {
        $(#[$meta])*
        #[derive(
            Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
        )]
        pub struct $name(String);

        impl $name {
            pub fn new(name: impl Into<String>) -> Self {
                Self(name.into())
            }

            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl Deref for $name {
            type Target = str;

            fn deref(&self) -> &str {
                &self.0
            }
        }

        impl Borrow<str> for $name {
            fn borrow(&self) -> &str {
                &self.0
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(&self.0)
            }
        }

        impl From<&$name> for Message {
            fn from(name: &$name) -> Self {
                Self::Verbatim(name.0.clone())
            }
        }
    };
}

name! {
    /// The host's ID of a session.
    SessionId
}

name! {
    /// A branch's short name, such as `main`.
    Branch
}

name! {
    /// A commit's full ID.
    CommitId
}

impl SessionId {
    /// The session of events that name none.
    pub fn shared() -> Self {
        Self::new("shared")
    }
}

impl Branch {
    const DETACHED: &str = "HEAD";

    /// What stands for the branch of a checkout that has none.
    pub fn detached() -> Self {
        Self::new(Self::DETACHED)
    }

    pub fn is_detached(&self) -> bool {
        self.0 == Self::DETACHED
    }

    /// The full name of its ref.
    pub fn local_ref(&self) -> String {
        format!("refs/heads/{self}")
    }

    /// The full name of the ref that tracks it on `remote`.
    pub fn remote_ref(&self, remote: &str) -> String {
        format!("refs/remotes/{remote}/{self}")
    }
}

impl CommitId {
    /// Enough of it for a command that a person is to paste.
    pub fn short(&self) -> &str {
        text::head(self, 12)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_workflow_id_keeps_its_leading_zeros() {
        let id: WorkflowId = serde_json::from_str("\"00da2505\"").unwrap();
        assert_eq!(serde_json::to_string(&id).unwrap(), "\"00da2505\"");
    }

    #[test]
    fn a_path_is_no_workflow_id() {
        assert!(serde_json::from_str::<WorkflowId>("\"../x\"").is_err());
    }
}
