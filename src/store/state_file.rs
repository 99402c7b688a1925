//! The layout of `.ccc-state.json`: CCC's fields at the top, ours beneath them.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::adopt;
use super::checksum;
use super::format::{
    Contents, InGit, Ledger, Seen, Session, Workflow, one_line_each, through_text,
};
use super::log::Head;
use crate::disk::files;
use crate::model::ours::STATE_FILE;
use crate::model::{Error, Result, is_default};
use crate::say;

pub const VERSION: u64 = 2;
pub const MAX_BYTES: u64 = 16 * 1024 * 1024;

pub struct StateFile {
    /// Or why it cannot be read.
    pub contents: Result<Contents, String>,
    /// The last record when it was written. CCC's own files have none.
    pub head: Option<Head>,
    /// It is just as we wrote it.
    pub is_as_written: bool,
}

/// A session's two parts, side by side.
#[derive(Serialize)]
struct Entry<'a> {
    #[serde(flatten)]
    session: Option<&'a Session>,
    #[serde(flatten)]
    seen: Option<&'a Seen>,
}

/// Refuses a format that this version would damage by rewriting.
pub fn check_version(version: Option<u64>, file: &str) -> Result<()> {
    match version {
        Some(found) if found > VERSION => Err(Error::new(
            say::newer_format(file, found, VERSION),
            say::upgrade(),
        )),
        _ => Ok(()),
    }
}

pub fn read(path: &Path) -> Result<Option<StateFile>> {
    match files::read_bytes(path, MAX_BYTES) {
        Ok(bytes) => bytes
            .map(|bytes| crate::model::text::decode_lossy(&bytes))
            .map(|text| parse(&text, checksum::holds(&text)))
            .transpose(),
        Err(error) if error.kind() == std::io::ErrorKind::InvalidData => Ok(Some(damaged(error))),
        Err(error) => Err(files::fault(path)(error)),
    }
}

fn damaged(cause: impl ToString) -> StateFile {
    StateFile {
        contents: Err(cause.to_string()),
        head: None,
        is_as_written: false,
    }
}

pub fn parse(text: &str, is_as_written: bool) -> Result<StateFile> {
    let fields = match serde_json::from_str::<Fields>(text) {
        Ok(Fields(fields)) => fields,
        Err(error) => return Ok(damaged(error)),
    };
    let field = |name| {
        fields
            .iter()
            .find(|(key, _)| key == name)
            .map(|(_, raw)| raw.get())
    };
    let version = field("version").and_then(|raw| raw.trim_matches('"').parse().ok());
    check_version(version, STATE_FILE)?;
    let head = field("log").and_then(|raw| serde_json::from_str(raw).ok());
    let contents = assemble(fields, is_as_written).map(|contents| Contents {
        is_outdated: version != Some(VERSION),
        ..contents
    });
    Ok(StateFile {
        contents,
        head,
        is_as_written,
    })
}

fn member<'a, T: Deserialize<'a>>(name: &str, raw: &'a RawValue) -> Result<T, String> {
    serde_json::from_str(raw.get()).map_err(|error| format!("`{name}`: {error}"))
}

/// The workflow that CCC's fields and ours make up, as we write them.
fn own_workflow(ccc: &[(String, &RawValue)], ours: &RawValue) -> Option<Workflow> {
    let mut json = ours.get().strip_suffix('}')?.to_owned();
    for (name, raw) in ccc {
        json.extend([",\"", name, "\":", raw.get()]);
    }
    serde_json::from_str(&(json + "}")).ok()
}

/// The same, as others write them. Without a phase there is none, and the fields are kept as they are.
fn foreign_workflow(
    ccc: Vec<(String, &RawValue)>,
    ours: Option<&RawValue>,
    foreign: &mut Map<String, Value>,
) -> Result<Option<Workflow>, String> {
    let mut workflow: Map<_, _> = ours
        .map(|raw| member("workflow", raw))
        .transpose()?
        .unwrap_or_default();
    let mut fields = Map::new();
    for (name, raw) in ccc {
        fields.insert(name.clone(), member(&name, raw)?);
    }
    if fields
        .get("phase")
        .is_none_or(|phase| phase.is_null() || phase == "")
    {
        foreign.extend(fields);
        return Ok(None);
    }
    workflow.extend(adopt::tidy(fields)?);

    through_text(&workflow).map(Some)
}

fn assemble(fields: Vec<(String, &RawValue)>, is_as_written: bool) -> Result<Contents, String> {
    let (mut contents, mut ours, mut ccc) = (Contents::default(), None, Vec::new());
    for (name, raw) in fields {
        match name.as_str() {
            "version" | "log" | checksum::KEY => {}
            "workflow" => ours = Some(raw),
            "workflows" => contents.ledger.workflows = member(&name, raw)?,
            "givenIn" => contents.ledger.given_in = member(&name, raw)?,
            "inGit" => contents.in_git = member(&name, raw).unwrap_or_default(),
            "trust" => contents.ledger.trust = member(&name, raw)?,
            "grants" => contents.ledger.grants = member(&name, raw)?,
            "validated" => contents.ledger.validated = member(&name, raw)?,
            "unclaimedAutonomy" => contents.ledger.unclaimed_autonomy = member(&name, raw)?,
            "missingHooks" => contents.missing_hooks = member(&name, raw)?,
            "sessions" => {
                for (id, entry) in member::<Fields>(&name, raw)?.0 {
                    let session: Session = member(&name, entry)?;
                    if !is_default(&session) {
                        contents.ledger.sessions.insert(id.clone(), session);
                    }
                    contents.seen.insert(id, member(&name, entry)?);
                }
            }
            _ if adopt::is_ccc_field(&name) => ccc.push((name, raw)),
            _ => {
                contents.foreign.insert(name.clone(), member(&name, raw)?);
            }
        }
    }
    let workflow = match ours
        .filter(|_| is_as_written)
        .and_then(|ours| own_workflow(&ccc, ours))
    {
        None => foreign_workflow(ccc, ours, &mut contents.foreign)?,
        workflow => workflow,
    };
    match workflow {
        Some(workflow) if !workflow.id.is_empty() => {
            contents.at_root = Some(workflow.id.clone());
            contents
                .ledger
                .workflows
                .insert(workflow.id.clone(), workflow);
        }
        unplaced => contents.ledger.workflow = unplaced,
    }
    Ok(contents)
}

pub fn write(contents: &Contents, head: &Head) -> Result<Vec<u8>> {
    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    struct Layout<'a> {
        version: u64,
        #[serde(flatten)]
        top: Map<String, Value>,
        #[serde(
            skip_serializing_if = "BTreeMap::is_empty",
            serialize_with = "one_line_each"
        )]
        workflows: BTreeMap<&'a String, &'a Workflow>,
        #[serde(skip_serializing_if = "<[_]>::is_empty")]
        missing_hooks: &'a [String],
        #[serde(skip_serializing_if = "Option::is_none")]
        in_git: Option<&'a InGit>,
        #[serde(serialize_with = "one_line_each")]
        sessions: BTreeMap<&'a String, Entry<'a>>,
        log: &'a Head,
    }
    let ledger = &contents.ledger;
    let mut workflows = BTreeMap::new();
    workflows.extend(&ledger.workflows);
    let at_root = ledger
        .workflow
        .as_ref()
        .or_else(|| workflows.remove(contents.at_root.as_ref()?));
    let mut top = contents.foreign.clone();
    if let Value::Object(fields) = through_text(&at_root).map_err(std::io::Error::other)? {
        let (ccc, ours): (Map<_, _>, Map<_, _>) = fields
            .into_iter()
            .partition(|(name, _)| adopt::is_ccc_field(name));
        top.extend(ccc);
        top.insert("workflow".into(), ours.into());
    }
    if let Value::Object(rest) = (Ledger {
        sessions: BTreeMap::new(),
        ..ledger.without_workflows()
    })
    .value()
    {
        top.extend(rest);
    }
    let in_git = Some(&contents.in_git).filter(|in_git| !is_default(*in_git));
    let mut sessions = BTreeMap::new();
    for id in contents.seen.keys().chain(ledger.sessions.keys()) {
        sessions.insert(
            id,
            Entry {
                session: ledger.sessions.get(id),
                seen: contents.seen.get(id),
            },
        );
    }
    let missing_hooks = &contents.missing_hooks;
    let layout = Layout {
        version: VERSION,
        top,
        workflows,
        missing_hooks,
        in_git,
        sessions,
        log: head,
    };
    Ok(checksum::added(serde_json::to_string_pretty(&layout)?).into_bytes())
}

/// An object's members, in order and unparsed.
struct Fields<'a>(Vec<(String, &'a RawValue)>);

impl<'de> Deserialize<'de> for Fields<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Fields(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Fields<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}
