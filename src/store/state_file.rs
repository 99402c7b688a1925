//! The layout of `.ccc-state.json`: one workflow in CCC's fields at the top, and all else beneath.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};

use super::log::Head;
use super::{ccc, ledger};
use crate::config::Trust;
use crate::engine::landing::RefTips;
use crate::engine::{LastRun, LazyWorkflow, Sessions, State, Workflows};
use crate::model::ours::Hook;
use crate::model::{Actor, Error, Result, SessionId, Time, WorkflowId, is_default, text};
use crate::say;
use crate::workflow::BranchTips;

pub const VERSION: u64 = 3;
pub const MAX_BYTES: u64 = 16 * 1024 * 1024;

pub const WORKING_NOTES: &str = "workingNotes";
/// The members that the digest leaves out, since they change without a record.
pub const UNLOGGED: [&str; 3] = ["version", WORKING_NOTES, "log"];

/// Refuses a format that this release would damage by rewriting.
pub fn check_version(version: Option<u64>, file: &str) -> Result<()> {
    match version {
        Some(found) if found > VERSION => Err(Error::new(
            say::newer_format(file, found, VERSION),
            say::upgrade(),
        )),
        _ => Ok(()),
    }
}

pub const WORKFLOWS: &str = "workflows";

/// What passes no gate, and so is not logged. Notes that cannot be read are begun afresh.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct WorkingNotes {
    pub seen_at: BTreeMap<SessionId, Time>,
    /// Only the current session's are ever parsed.
    pub sessions: BTreeMap<SessionId, Box<RawValue>>,
    missing_hooks: Vec<String>,
    tips: BTreeMap<WorkflowId, BranchTips>,
    protected_tips: RefTips,
    #[serde(skip_serializing_if = "is_default")]
    runs: BTreeMap<String, LastRun>,
}

/// What the file has beside the [`State`], and keeps through every rewrite.
#[derive(Default)]
pub struct Extras {
    /// The top-level members that are not ours.
    pub foreign: Map<String, Value>,
    /// The notes of each session.
    pub notes: BTreeMap<SessionId, Box<RawValue>>,
}

/// The members of a JSON object, in order, each with its text as it is stored.
#[derive(Default)]
pub struct Members<'a> {
    pub all: Vec<(String, &'a RawValue)>,
    /// Those of the member `workflows`, which is not among `all`.
    pub workflows: Vec<(String, &'a RawValue)>,
}

impl<'a> Members<'a> {
    pub fn parse(text: &'a str) -> serde_json::Result<Self> {
        serde_json::from_str(text)
    }

    fn text_of(&self, name: &str) -> Option<&'a str> {
        let (_, raw) = self.all.iter().find(|(key, _)| key == name)?;
        Some(raw.get())
    }

    /// One that is absent has its default.
    pub fn get<T: Deserialize<'a> + Default>(&self, name: &str) -> serde_json::Result<T> {
        self.text_of(name)
            .map_or_else(|| Ok(T::default()), serde_json::from_str)
    }

    /// CCC's files have none.
    pub fn version(&self) -> Option<u64> {
        self.text_of("version")?.trim_matches('"').parse().ok()
    }

    /// The log's last record when the file was written. CCC's files have none.
    pub fn head(&self) -> Option<Head> {
        self.get("log").ok()?
    }

    pub fn digest(&self) -> String {
        let members = self.all.iter().chain(&self.workflows);
        digest(members.map(|(name, raw)| (name.as_str(), raw.get())))
    }

    /// The state as `actor` meets it. The members must be as [`Layout`] wrote them.
    pub fn state(&self, actor: &Actor) -> serde_json::Result<(State, Extras)> {
        let notes = self.get(WORKING_NOTES).unwrap_or_default();
        let (mut state, mut extras) = self.state_without_workflows(notes, actor)?;
        let mut all = Vec::new();
        for (_, json) in &self.workflows {
            all.push(LazyWorkflow::stored(json.get())?);
        }
        let at_root = self.workflow_at_root()?;
        let id_at_root = at_root.as_ref().map(LazyWorkflow::id);
        all.extend(at_root);
        state.workflows = Workflows::new(all, id_at_root);
        for (name, raw) in &self.all {
            let is_ours = is_ours(name) || (id_at_root.is_some() && ccc::is_field(name));
            if !is_ours {
                extras
                    .foreign
                    .insert(name.clone(), serde_json::from_str(raw.get())?);
            }
        }
        Ok((state, extras))
    }

    pub fn state_without_workflows(
        &self,
        notes: WorkingNotes,
        actor: &Actor,
    ) -> serde_json::Result<(State, Extras)> {
        let mut sessions = Sessions::new(self.get("sessions")?, notes.seen_at, actor);
        if let Some(own) = notes.sessions.get(&sessions.id) {
            sessions.current.notes = serde_json::from_str(own.get()).unwrap_or_default();
        }
        let state = State {
            workflows: Workflows::default(),
            sessions,
            trust: Trust(self.get("trust")?),
            grants: self.get("grants")?,
            validated: self.get("validated")?,
            unclaimed_autonomy: self.get("unclaimedAutonomy")?,
            missing_hooks: notes
                .missing_hooks
                .iter()
                .filter_map(|name| Hook::from_name(name))
                .collect(),
            last_tips: notes.tips,
            last_protected_tips: notes.protected_tips,
            last_runs: notes.runs,
        };
        Ok((
            state,
            Extras {
                foreign: Map::new(),
                notes: notes.sessions,
            },
        ))
    }

    /// The workflow that CCC's fields and the member `workflow` make up together.
    fn workflow_at_root(&self) -> serde_json::Result<Option<LazyWorkflow>> {
        let Some(ours) = self.text_of("workflow") else {
            return Ok(None);
        };
        let mut json = ours.strip_suffix('}').unwrap_or(ours).to_owned();
        for (name, raw) in self.all.iter().filter(|(name, _)| ccc::is_field(name)) {
            json += &format!(",\"{name}\":{raw}");
        }
        json.push('}');
        Ok(Some(ledger::parse_workflow(&json)?.into()))
    }
}

/// Whether we write this top-level member, other than as one of CCC's fields.
pub fn is_ours(name: &str) -> bool {
    name == "workflow" || UNLOGGED.contains(&name) || ledger::MEMBERS.contains(&name)
}

/// The SHA-256 of the name and the stored text of each logged member, each followed by a zero byte.
fn digest<'a>(members: impl Iterator<Item = (&'a str, &'a str)>) -> String {
    let mut hash = Sha256::new();
    for (name, text) in members.filter(|(name, _)| !UNLOGGED.contains(name)) {
        for part in [name, "\0", text, "\0"] {
            hash.update(part);
        }
    }
    text::hex(&hash.finalize())
}

/// The logged members of a file that is about to be written, each with its text.
pub struct Layout {
    members: Vec<(String, String)>,
    workflows: Vec<(String, String)>,
}

impl Layout {
    pub fn new(
        state: &State,
        given_in: Option<&str>,
        foreign: &Map<String, Value>,
    ) -> serde_json::Result<Self> {
        let workflows = &state.workflows;
        let mut top = foreign.clone();
        if let Some(at_root) = workflows.at_root.and_then(|id| workflows.get(id)) {
            let mut ours = ledger::workflow(at_root)?;
            for name in ccc::field_names() {
                top.insert(name.into(), ours.shift_remove(name).unwrap_or_default());
            }
            top.insert("workflow".into(), ours.into());
        }
        top.extend(ledger::small_members(state, given_in)?);
        let mut members: Vec<_> = top
            .into_iter()
            .map(|(name, value)| (name, format!("{value:#}").replace('\n', "\n  ")))
            .collect();

        let mut others = Vec::new();
        for lazy in workflows
            .lazy()
            .iter()
            .filter(|lazy| Some(lazy.id()) != workflows.at_root)
        {
            let json = match lazy.json() {
                Some(unchanged) => unchanged.to_owned(),
                None => Value::from(ledger::workflow(lazy.get())?).to_string(),
            };
            others.push((lazy.id().to_string(), json));
        }

        let mut sessions = Vec::new();
        for (id, session) in ledger::sessions(state) {
            sessions.push((
                id.to_string(),
                Value::from(ledger::session(session)?).to_string(),
            ));
        }
        members.push(("sessions".into(), object(&sessions, "  ")));
        Ok(Self {
            members,
            workflows: others,
        })
    }

    pub fn digest(&self) -> String {
        let members = self.members.iter().chain(&self.workflows);
        digest(members.map(|(name, text)| (name.as_str(), text.as_str())))
    }

    /// The whole file.
    pub fn text(self, notes: &WorkingNotes, head: &Head) -> serde_json::Result<String> {
        let mut members = self.members;
        members.insert(0, ("version".into(), VERSION.to_string()));
        if !self.workflows.is_empty() {
            members.push((WORKFLOWS.into(), object(&self.workflows, "  ")));
        }
        members.push((WORKING_NOTES.into(), serde_json::to_string(notes)?));
        members.push(("log".into(), serde_json::to_string(head)?));
        Ok(object(&members, "") + "\n")
    }
}

/// A JSON object with a line for each member, whose closing brace is indented by `indent`.
fn object(members: &[(String, String)], indent: &str) -> String {
    if members.is_empty() {
        return "{}".into();
    }
    let lines: Vec<_> = members
        .iter()
        .map(|(name, text)| format!("{indent}  {}: {text}", Value::from(name.as_str())))
        .collect();
    format!("{{\n{}\n{indent}}}", lines.join(",\n"))
}

impl WorkingNotes {
    /// Those of `state`. `earlier` has the notes of the other sessions, which it does not read.
    pub fn of(state: &State, earlier: &Extras) -> serde_json::Result<Self> {
        let Sessions {
            id,
            current,
            seen_at,
            ..
        } = &state.sessions;
        let mut sessions = earlier.notes.clone();
        sessions.remove(id);
        if !is_default(&current.notes) {
            sessions.insert(id.clone(), to_raw_value(&current.notes)?);
        }
        sessions.retain(|id, _| seen_at.contains_key(id));
        Ok(Self {
            seen_at: seen_at.clone(),
            sessions,
            missing_hooks: state
                .missing_hooks
                .iter()
                .map(|hook| hook.name().to_owned())
                .collect(),
            tips: state.last_tips.clone(),
            protected_tips: state.last_protected_tips.clone(),
            runs: state.last_runs.clone(),
        })
    }
}

impl<'de> Deserialize<'de> for Members<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Members<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(name) = map.next_key::<String>()? {
            if name == WORKFLOWS {
                self.workflows = map.next_value::<Self>()?.all;
            } else {
                self.all.push((name, map.next_value()?));
            }
        }
        Ok(self)
    }
}
