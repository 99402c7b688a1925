//! The session whose Stop drives a workflow.

use serde::{Deserialize, Serialize};

use super::task_loop::Background;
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
    /// The runner, whose latest client is `owner`.
    Runner {
        owner: SessionId,
        clients: Vec<Client>,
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

/// A session that the runner has started.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Client {
    pub session: SessionId,
    /// The number of its task. None if it is only to list the tasks.
    pub task: Option<u32>,
    /// Other tasks may be under way beside it.
    pub has_company: bool,
    /// It has started, and runs our hooks.
    pub has_hooks: bool,
    /// What still ran when it last stopped.
    pub background: Background,
    /// It has been told to list the remaining tasks anew.
    pub is_replanning: bool,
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
            | Self::Runner { owner, .. }
            | Self::Released { owner }
            | Self::Ended { owner, .. } => Some(owner),
        }
    }

    /// Whether the session drives the workflow now.
    pub fn is(&self, session: &SessionId) -> bool {
        matches!(self, Self::Session { owner } if owner == session)
            || self.client(session).is_some()
    }

    /// Whether some session other than this one has it, or has ended with it.
    pub fn is_other_than(&self, session: &SessionId) -> bool {
        !self.is_vacant() && !self.is(session)
    }

    pub fn is_runner(&self) -> bool {
        matches!(self, Self::Runner { .. })
    }

    pub fn clients(&self) -> &[Client] {
        match self {
            Self::Runner { clients, .. } => clients,
            _ => &[],
        }
    }

    pub fn clients_mut(&mut self) -> &mut [Client] {
        match self {
            Self::Runner { clients, .. } => clients,
            _ => &mut [],
        }
    }

    pub fn client(&self, session: &SessionId) -> Option<&Client> {
        self.clients()
            .iter()
            .find(|client| client.session == *session)
    }

    pub fn client_mut(&mut self, session: &SessionId) -> Option<&mut Client> {
        self.clients_mut()
            .iter_mut()
            .find(|client| client.session == *session)
    }

    /// Hands it to the runner, which has started this client.
    pub fn add_client(&mut self, client: Client) {
        let owner = client.session.clone();
        let clients = [self.clients(), &[client]].concat();
        *self = Self::Runner { owner, clients };
    }

    pub fn remove_client(&mut self, session: &SessionId) {
        if let Self::Runner { clients, .. } = self {
            clients.retain(|client| client.session != *session);
        }
    }

    /// The sessions to which the workflow's gates apply, wherever they go.
    pub fn bound_sessions(&self) -> impl Iterator<Item = &SessionId> {
        let heir = match self {
            Self::Ended { heir, .. } => heir.session(),
            _ => None,
        };
        let clients = self.clients().iter().map(|client| &client.session);
        clients.chain(self.last_session()).chain(heir)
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
