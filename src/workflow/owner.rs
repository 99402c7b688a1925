//! The session whose Stop drives a workflow.

use serde::{Deserialize, Serialize};

use crate::model::SessionId;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "ownerIs", rename_all = "camelCase")]
pub enum Owner {
    /// The workflow has had no owner yet.
    #[default]
    Awaited,
    Session {
        owner: SessionId,
    },
    /// A client that the runner has started for one task.
    Client {
        owner: SessionId,
        lease: Lease,
    },
    /// A terminal has handed it to the next session that stops.
    Released {
        owner: SessionId,
    },
    /// The session has ended. A person's "continue" hands it on.
    Ended {
        owner: SessionId,
        heir: Heir,
    },
}

/// What the runner asks of its client.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Lease {
    /// The index of its task. None if it is only to list the tasks.
    pub task: Option<u32>,
    /// The runner commits what the task changes.
    pub commits: bool,
    /// The client has started, and runs our hooks.
    pub has_hooks: bool,
}

/// The session that follows an owner's `/clear`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Heir {
    #[default]
    None,
    /// It has yet to start: the next session that a `/clear` begins in this folder.
    Expected(String),
    Session(SessionId),
}

impl Lease {
    pub fn new(task: Option<u32>, commits: bool) -> Self {
        Self {
            task,
            commits,
            has_hooks: false,
        }
    }
}

impl Heir {
    pub fn session(&self) -> Option<&SessionId> {
        match self {
            Self::Session(heir) => Some(heir),
            Self::None | Self::Expected(_) => None,
        }
    }
}

impl Owner {
    pub fn session(owner: &SessionId) -> Self {
        Self::Session {
            owner: owner.clone(),
        }
    }

    /// The session that has it, or had it last.
    pub fn last_session(&self) -> Option<&SessionId> {
        match self {
            Self::Awaited => None,
            Self::Session { owner }
            | Self::Client { owner, .. }
            | Self::Released { owner }
            | Self::Ended { owner, .. } => Some(owner),
        }
    }

    /// Whether the session drives the workflow now.
    pub fn is(&self, session: &SessionId) -> bool {
        matches!(self, Self::Session { owner } | Self::Client { owner, .. } if owner == session)
    }

    /// Whether some session other than this one has it, or has ended with it.
    pub fn is_other_than(&self, session: &SessionId) -> bool {
        !self.is_vacant() && !self.is(session)
    }

    pub fn lease(&self) -> Option<Lease> {
        match self {
            Self::Client { lease, .. } => Some(*lease),
            _ => None,
        }
    }

    /// The sessions to which the workflow's gates apply, wherever they go.
    pub fn bound_sessions(&self) -> impl Iterator<Item = &SessionId> {
        let heir = match self {
            Self::Ended { heir, .. } => heir.session(),
            _ => None,
        };
        self.last_session().into_iter().chain(heir)
    }

    pub fn binds(&self, session: &SessionId) -> bool {
        self.bound_sessions().any(|bound| bound == session)
    }

    /// Whether the first session that works on it may have it.
    pub fn is_vacant(&self) -> bool {
        matches!(self, Self::Awaited | Self::Released { .. })
    }

    pub fn has_ended(&self) -> bool {
        matches!(self, Self::Ended { .. })
    }

    /// Hands it to the session or, from a terminal, to the next that stops.
    pub fn hand_to(&mut self, session: Option<&SessionId>) {
        let last = self.bound_sessions().last().cloned();
        if let Some(session) = session {
            *self = Self::session(session);
        } else if let Some(owner) = last {
            *self = Self::Released { owner };
        }
    }

    /// The session is gone.
    pub fn end(&mut self, heir: Heir) {
        if let Some(owner) = self.last_session().cloned() {
            *self = Self::Ended { owner, heir };
        }
    }
}
