//! A workflow that is parsed only when a rule reads it, so that others' work does not slow a hook.

use std::cell::OnceCell;
use std::rc::Rc;

use serde::Deserialize;

use crate::model::{Branch, CommitId, SessionId, WorkflowId};
use crate::workflow::{Base, Checkout, Client, Heir, Place, Workflow};

/// Cloning one copies no workflow. Changing one leaves its clones as they were.
#[derive(Clone, Debug)]
pub enum LazyWorkflow {
    Stored(Rc<Stored>),
    Parsed(Rc<Workflow>),
}

#[derive(Debug)]
pub struct Stored {
    json: String,
    parsed: OnceCell<Workflow>,
    id: WorkflowId,
    created_at: Option<String>,
    place: Place,
    owner: Option<SessionId>,
    heir: Heir,
    clients: Vec<Client>,
}

/// The keys of a stored [`Workflow`] by which it is found.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Keys {
    id: WorkflowId,
    created_at: Option<String>,
    folder: String,
    branch: Option<Branch>,
    base: Option<Base>,
    began_at: Option<CommitId>,
    owner: Option<SessionId>,
    heir: Heir,
    clients: Vec<Client>,
}

impl LazyWorkflow {
    /// `json` must be a [`Workflow`] as we wrote it, which the log's digest shows.
    pub fn stored(json: &str) -> serde_json::Result<Self> {
        let Keys {
            id,
            created_at,
            folder,
            branch,
            base,
            began_at,
            owner,
            heir,
            clients,
        } = serde_json::from_str(json)?;
        Ok(Self::Stored(Rc::new(Stored {
            json: json.to_owned(),
            parsed: OnceCell::new(),
            id,
            created_at,
            place: Place {
                home: Checkout { folder, branch },
                base,
                began_at,
            },
            owner,
            heir,
            clients,
        })))
    }

    /// The text that it was read from, until it is changed.
    pub fn json(&self) -> Option<&str> {
        match self {
            Self::Stored(stored) => Some(&stored.json),
            Self::Parsed(_) => None,
        }
    }

    pub fn get(&self) -> &Workflow {
        match self {
            Self::Stored(stored) => stored.parsed.get_or_init(|| stored.parse()),
            Self::Parsed(workflow) => workflow,
        }
    }

    pub(super) fn get_mut(&mut self) -> &mut Workflow {
        match self {
            Self::Parsed(workflow) => Rc::make_mut(workflow),
            Self::Stored(_) => {
                *self = self.get().clone().into();
                self.get_mut()
            }
        }
    }

    pub fn id(&self) -> WorkflowId {
        match self {
            Self::Stored(stored) => stored.id,
            Self::Parsed(workflow) => workflow.id,
        }
    }

    pub(super) fn created_at(&self) -> Option<&str> {
        match self {
            Self::Stored(stored) => stored.created_at.as_deref(),
            Self::Parsed(workflow) => workflow.created_at.as_deref(),
        }
    }

    pub fn place(&self) -> &Place {
        match self {
            Self::Stored(stored) => &stored.place,
            Self::Parsed(workflow) => &workflow.place,
        }
    }

    pub(super) fn has_had_owner(&self) -> bool {
        match self {
            Self::Stored(stored) => stored.owner.is_some(),
            Self::Parsed(workflow) => workflow.owner.last_session().is_some(),
        }
    }

    pub(super) fn binds(&self, session: &SessionId) -> bool {
        match self {
            Self::Stored(stored) => {
                [stored.owner.as_ref(), stored.heir.session()].contains(&Some(session))
                    || stored
                        .clients
                        .iter()
                        .any(|client| client.session == *session)
            }
            Self::Parsed(workflow) => workflow.owner.binds(session),
        }
    }
}

impl Stored {
    /// Only a forged digest lets bad text get this far. The workflow then has all its gates closed.
    fn parse(&self) -> Workflow {
        serde_json::from_str(&self.json).unwrap_or_else(|_| Workflow {
            id: self.id,
            place: self.place.clone(),
            ..Workflow::default()
        })
    }
}

impl From<Workflow> for LazyWorkflow {
    fn from(workflow: Workflow) -> Self {
        Self::Parsed(Rc::new(workflow))
    }
}

impl PartialEq for LazyWorkflow {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Stored(one), Self::Stored(other)) if Rc::ptr_eq(one, other) => true,
            _ => self.get() == other.get(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::workflow::Owner;

    fn workflow() -> Workflow {
        Workflow {
            id: WorkflowId::from_seed("one"),
            created_at: Some("2026-02-03".into()),
            owner: Owner::Ended {
                owner: SessionId::new("A"),
                heir: Heir::Session(SessionId::new("B")),
            },
            place: Place {
                home: Checkout {
                    folder: "side".into(),
                    branch: Some(Branch::new("export")),
                },
                base: Some(Base {
                    addresses: None,
                    branch: Branch::new("main"),
                    remote: "origin".into(),
                }),
                began_at: Some(CommitId::new("c1")),
            },
            ..Workflow::default()
        }
    }

    fn stored() -> LazyWorkflow {
        LazyWorkflow::stored(&serde_json::to_string(&workflow()).unwrap()).unwrap()
    }

    #[test]
    fn its_keys_agree_with_the_workflow_and_take_no_parsing() {
        let lazy = stored();
        assert_eq!(lazy.id(), workflow().id);
        assert_eq!(lazy.place(), &workflow().place);
        assert_eq!(lazy.created_at(), Some("2026-02-03"));
        assert_eq!(
            ["A", "B", "C"].map(|id| lazy.binds(&SessionId::new(id))),
            [true, true, false]
        );
        assert!(lazy == lazy.clone());
        assert!(matches!(&lazy, LazyWorkflow::Stored(stored) if stored.parsed.get().is_none()));
        assert_eq!(lazy.get(), &workflow());
    }

    #[test]
    fn a_change_leaves_a_clone_as_it_was() {
        let before = stored();
        let mut after = before.clone();
        after.get_mut().title = "Changed".into();
        assert_eq!(before.get(), &workflow());
        assert_ne!(before, after);
        assert_eq!(after.json(), None);
    }
}
