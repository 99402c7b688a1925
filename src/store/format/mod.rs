//! The files' own types, and their conversion to and from the model.
//!
//! Every field and its order here is a stored format: the log holds digests of it. The model may change freely,
//! and the conversions then take up the difference.

/// Declares a stored struct whose fields are those of a model type, with the conversions between the two.
macro_rules! stored {
    ($(#[$meta:meta])* struct $name:ident of $model:ty { $($(#[$field_meta:meta])* $field:ident: $type:ty,)+ }) => {
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(rename_all = "camelCase")]
        $(#[$meta])*
        pub struct $name {
            $($(#[$field_meta])* $field: $type,)+
        }

        impl From<$model> for $name {
            fn from(model: $model) -> Self {
                Self { $($field: model.$field),+ }
            }
        }

        impl From<$name> for $model {
            fn from(stored: $name) -> Self {
                Self { $($field: stored.$field),+ }
            }
        }
    };
}

mod inquiry;
mod session;
mod tasks;
mod workflow;

use std::collections::BTreeMap;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::ser::Error;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Map, Value};
pub use session::Session;
pub use workflow::Workflow;

use crate::config::Trust;
use crate::engine::{self, Notes, Sessions, State, Workflows};
use crate::model::ours::Hook;
use crate::model::{Actor, Time, is_default, text};
use crate::workflow::{self as model, Sighting};

/// All that the state file holds.
#[derive(Clone, Debug, Default)]
pub struct Contents {
    pub ledger: Ledger,
    /// By session. A session is here from the first hook that sees it.
    pub seen: BTreeMap<String, Seen>,
    pub missing_hooks: Vec<String>,
    /// The ID of the workflow that stands at the file's top level.
    pub at_root: Option<String>,
    pub in_git: InGit,
    /// The file is of an earlier version.
    pub is_outdated: bool,
    /// Top-level keys that are not ours.
    pub foreign: Map<String, Value>,
}

/// The part of the state that decides what is allowed, and for which the log vouches.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Ledger {
    /// CCC's or version 1's, until it has been given its place among the others.
    #[serde(skip_serializing_if = "is_default")]
    pub workflow: Option<Workflow>,
    #[serde(skip_serializing_if = "is_default")]
    pub trust: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "is_default")]
    pub grants: Vec<Grant>,
    #[serde(skip_serializing_if = "is_default")]
    pub validated: Vec<session::Validated>,
    #[serde(skip_serializing_if = "is_default")]
    pub unclaimed_autonomy: Option<session::Autonomy>,
    /// Only sessions that hold something.
    #[serde(skip_serializing_if = "is_default")]
    pub sessions: BTreeMap<String, Session>,
    /// By ID.
    #[serde(skip_serializing_if = "is_default")]
    pub workflows: BTreeMap<String, Workflow>,
    /// A mark of the root's path while there is autonomy or a grant, which a copy elsewhere must not have.
    #[serde(skip_serializing_if = "is_default")]
    pub given_in: Option<String>,
}

/// Where branches were last seen. It is not logged.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct InGit {
    #[serde(skip_serializing_if = "is_default", serialize_with = "one_line_each")]
    sightings: BTreeMap<String, Sighting>,
    #[serde(skip_serializing_if = "is_default")]
    pub held_tips: BTreeMap<String, String>,
}

/// The part of a session that is not logged.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Seen {
    seen_at: Time,
    #[serde(skip_serializing_if = "Option::is_none")]
    notes: Option<Box<RawValue>>,
}

stored! {
    struct Grant of engine::Grant {
        call: String,
        summary: String,
        given: bool,
        expires_at: Time,
    }
}

fn each<From, To: std::convert::From<From>>(items: Vec<From>) -> Vec<To> {
    items.into_iter().map(To::from).collect()
}

/// Converts between a stored type and a `Value`. serde's direct way would compile every stored type's reader and
/// writer a second time, into each hook.
pub fn through_text<T: DeserializeOwned>(value: &impl Serialize) -> Result<T, String> {
    let text = serde_json::to_string(value).map_err(|error| error.to_string())?;
    // The place would be one in our own text.
    serde_json::from_str(&text)
        .map_err(|error| error.to_string().split(" at line ").take(1).collect())
}

/// Writes each value of a map on a line of its own, which lets an excerpt pass over it.
pub fn one_line_each<S: Serializer>(
    map: &BTreeMap<impl Serialize, impl Serialize>,
    to: S,
) -> Result<S::Ok, S::Error> {
    let lines = map
        .iter()
        .map(|(name, value)| Ok((name, to_raw_value(value)?)));
    to.collect_map(
        lines
            .collect::<serde_json::Result<Vec<_>>>()
            .map_err(S::Error::custom)?,
    )
}

pub fn mark_of(root: &Path) -> String {
    text::mark(root.to_string_lossy().as_bytes(), 16)
}

impl Ledger {
    pub fn every_workflow(&mut self) -> impl Iterator<Item = &mut Workflow> {
        self.workflow.iter_mut().chain(self.workflows.values_mut())
    }

    /// Whether a person has given the agent autonomy, or leave for a call.
    pub fn has_leave(&self) -> bool {
        self.unclaimed_autonomy.is_some()
            || self.grants.iter().any(|grant| grant.given)
            || self
                .sessions
                .values()
                .any(|session| session.autonomy.is_some())
    }

    pub fn withdraw_leave(&mut self) {
        self.unclaimed_autonomy = None;
        self.given_in = None;
        self.grants.clear();
        self.sessions
            .values_mut()
            .for_each(|session| session.autonomy = None);
        self.sessions.retain(|_, session| !is_default(session));
    }

    pub fn value(&self) -> Value {
        through_text(self).unwrap_or_default()
    }

    /// All but its workflows, which are nearly all of its size.
    pub fn without_workflows(&self) -> Self {
        Self {
            workflow: None,
            workflows: BTreeMap::new(),
            trust: self.trust.clone(),
            grants: self.grants.clone(),
            validated: self.validated.clone(),
            unclaimed_autonomy: self.unclaimed_autonomy.clone(),
            sessions: self.sessions.clone(),
            given_in: self.given_in.clone(),
        }
    }

    /// Its value, to be compared with the other's. A workflow that is the same in both is only a `true`.
    pub fn against(&self, other: &Self) -> Value {
        let mut value = Self {
            workflow: self.workflow.clone(),
            ..self.without_workflows()
        }
        .value();
        let mut workflows = Map::new();
        for (id, workflow) in &self.workflows {
            let is_same = other.workflows.get(id) == Some(workflow);
            workflows.insert(
                id.clone(),
                if is_same {
                    true.into()
                } else {
                    through_text(workflow).unwrap_or_default()
                },
            );
        }
        if let Some(fields) = value.as_object_mut().filter(|_| !workflows.is_empty()) {
            fields.insert("workflows".into(), workflows.into());
        }
        value
    }

    pub fn digest(&self) -> String {
        text::digest(serde_json::to_vec(self).unwrap_or_default())
    }
}

impl Contents {
    /// Whether this project's hooks have seen the session. A shell that names one is the agent's.
    pub fn knows(&self, session: &str) -> bool {
        let mut workflows = self
            .ledger
            .workflow
            .iter()
            .chain(self.ledger.workflows.values());
        self.seen.contains_key(session)
            || self.ledger.sessions.contains_key(session)
            || workflows.any(|workflow| workflow.owner.as_deref() == Some(session))
    }

    /// The state as `actor` meets it. A workflow that has yet to be given its place has no ID.
    pub fn state(&self, actor: &Actor) -> State {
        let ledger = self.ledger.clone();
        let mut all: BTreeMap<String, engine::Session> = ledger
            .sessions
            .into_iter()
            .map(|(id, session)| (id, session.into()))
            .collect();
        for (id, seen) in &self.seen {
            all.entry(id.clone()).or_default().seen_at = Some(seen.seen_at);
        }
        let mut sessions = Sessions::new(all, actor);
        if let Some(notes) = self
            .seen
            .get(&sessions.id)
            .and_then(|seen| seen.notes.as_ref())
        {
            sessions.current.notes = serde_json::from_str(notes.get()).unwrap_or_default();
        }
        let stored = ledger.workflows.into_values().chain(ledger.workflow);
        let mut all: Vec<model::Workflow> = stored.map(Into::into).collect();
        all.sort_by(|one, other| one.created_at.cmp(&other.created_at));
        State {
            workflows: Workflows {
                all,
                subject: None,
                at_root: self.at_root.clone(),
                ended: Vec::new(),
            },
            sightings: self.in_git.sightings.clone(),
            held_tips: self.in_git.held_tips.clone(),
            sessions,
            trust: Trust(ledger.trust),
            grants: each(ledger.grants),
            validated: each(ledger.validated),
            unclaimed_autonomy: ledger.unclaimed_autonomy.map(Into::into),
            missing_hooks: self
                .missing_hooks
                .iter()
                .filter_map(|name| Hook::from_name(name))
                .collect(),
        }
    }

    /// These contents with `state` in them. What the model does not hold is carried over.
    pub fn with(&self, state: &State, root: &Path) -> Self {
        let mut seen = BTreeMap::new();
        let mut sessions = BTreeMap::new();
        for (id, session) in state.sessions.iter() {
            let notes = if *id != state.sessions.id {
                self.seen.get(id).and_then(|seen| seen.notes.clone())
            } else if session.notes != Notes::default() {
                to_raw_value(&session.notes).ok()
            } else {
                None
            };
            if let Some(seen_at) = session.seen_at {
                seen.insert(id.clone(), Seen { seen_at, notes });
            }
            let logged = Session::from(session.clone());
            if !is_default(&logged) {
                sessions.insert(id.clone(), logged);
            }
        }
        let mut ledger = Ledger {
            workflow: None,
            workflows: state
                .workflows
                .all
                .iter()
                .map(|workflow| (workflow.id.clone(), workflow.clone().into()))
                .collect(),
            given_in: None,
            trust: state.trust.0.clone(),
            grants: each(state.grants.clone()),
            validated: each(state.validated.clone()),
            unclaimed_autonomy: state.unclaimed_autonomy.map(Into::into),
            sessions,
        };
        ledger.given_in = ledger.has_leave().then(|| mark_of(root));
        Self {
            ledger,
            seen,
            missing_hooks: state
                .missing_hooks
                .iter()
                .map(|hook| hook.name().to_owned())
                .collect(),
            at_root: state.workflows.at_root.clone(),
            in_git: InGit {
                sightings: state.sightings.clone(),
                held_tips: state.held_tips.clone(),
            },
            is_outdated: self.is_outdated,
            foreign: self.foreign.clone(),
        }
    }
}
