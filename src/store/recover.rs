//! Working out the truth when the log does not vouch for the state file's bytes.
//!
//! The log wins, but for two changes that may come from outside: a workflow that CCC has begun, and a
//! gate that is asked for. Nothing here writes.

use std::path::Path;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::ledger::{self, Object};
use super::log::{self, Head};
use super::state_file::{self, Members, VERSION, WORKING_NOTES, WorkingNotes};
use super::{Snapshot, adopt, ccc, migrate, patch};
use crate::disk::Tree;
use crate::engine::Workflows;
use crate::model::ours::{LOG_FILE, STATE_FILE};
use crate::model::{Actor, Error, Event, Gate, Message, Result, StateFault, Time, WorkflowId};
use crate::say;
use crate::workflow::Workflow;

/// A ledger, in the format of some version, and what goes with it.
#[derive(Default)]
struct Versioned {
    version: u64,
    /// Without nulls or empty members. A workflow that has no ID is under `workflow`.
    ledger: Object,
    foreign: Object,
}

/// What a state file says.
struct FileContents {
    content: Versioned,
    head: Option<Head>,
    at_root: Option<WorkflowId>,
    notes: Value,
}

/// How a readable state file differs from the log.
enum Difference {
    /// At most in its layout, or in keys that are not ours.
    None,
    /// It has workflows for which the log has no place.
    NewWorkflows(Vec<Object>),
    /// `awaitingGate` has been set for the workflow at this index among the logged ones.
    GateRequested(usize, Gate),
    Wrong(StateFault),
}

/// Gives the snapshot its state, and the repairs that the files need. Returns the ledger's `givenIn`.
pub fn from_log(
    tree: &Tree,
    snapshot: &mut Snapshot,
    file: Option<serde_json::Result<Members>>,
    actor: &Actor,
    now: Time,
) -> Result<Option<String>> {
    let mut logged = replay(&snapshot.root.join(LOG_FILE))?;
    let file_head = file
        .as_ref()
        .and_then(|members| members.as_ref().ok()?.head());
    if let Some(known) = &file_head
        && known.seq >= snapshot.log.head.seq
        && *known != snapshot.log.head
    {
        snapshot.repair(
            Event::LogAltered {
                known_seq: known.seq,
            },
            Some(say::log_altered()),
        );
    }
    let mut workflows = Vec::new();
    for json in workflows_in(&logged.ledger) {
        let workflow = migrate::workflow(tree, &snapshot.root, json, logged.version);
        workflows.push(workflow.map_err(cannot_rebuild)?);
    }

    let mut at_root = None;
    let mut notes = WorkingNotes::default();
    match file.map(read_file) {
        None => restore(
            snapshot,
            StateFault::Missing,
            say::state_missing(),
            &workflows,
        ),
        Some(Err(cause)) => restore(
            snapshot,
            StateFault::Damaged,
            say::state_damaged(cause),
            &workflows,
        ),
        Some(Ok(file)) => {
            settle_difference(tree, snapshot, &logged, &file, &mut workflows, now);
            notes = serde_json::from_str(&file.notes.to_string()).unwrap_or_default();
            at_root = file.at_root;
            logged.foreign = file.content.foreign;
        }
    }

    migrate::ledger(tree, &snapshot.root, &mut logged.ledger, logged.version);
    let text = Value::from(logged.ledger).to_string();
    let members = Members::parse(&text).map_err(cannot_rebuild)?;
    (snapshot.state, snapshot.extras) = members
        .state_without_workflows(notes, actor)
        .map_err(cannot_rebuild)?;
    snapshot.extras.foreign = logged.foreign;
    snapshot.state.workflows = with_one_at_root(workflows, at_root);
    members.get("givenIn").map_err(cannot_rebuild)
}

fn cannot_rebuild(cause: impl ToString) -> Error {
    Error::new(say::cannot_rebuild(cause.to_string()), say::move_log_away())
}

/// CCC's fields go on showing the workflow that they did, else the first that began in the root.
fn with_one_at_root(workflows: Vec<Workflow>, shown: Option<WorkflowId>) -> Workflows {
    let shown = workflows.iter().find(|workflow| Some(workflow.id) == shown);
    let at_root = shown
        .or(workflows
            .iter()
            .find(|workflow| workflow.place.home.is_root()))
        .map(|workflow| workflow.id);
    Workflows::new(workflows.into_iter().map(Into::into).collect(), at_root)
}

/// Accepts the file's difference from the log into `workflows`, or refuses it, and notes the repair.
fn settle_difference(
    tree: &Tree,
    snapshot: &mut Snapshot,
    logged: &Versioned,
    file: &FileContents,
    workflows: &mut Vec<Workflow>,
    now: Time,
) {
    let is_behind = file
        .head
        .as_ref()
        .is_some_and(|head| head.seq < snapshot.log.head.seq);
    match compare(&logged.ledger, &file.content.ledger, is_behind) {
        Difference::None if file.head.is_some() && file.content.version < VERSION => {
            snapshot.repair(
                Event::StateMigrated {
                    from: file.content.version,
                },
                None,
            );
        }
        Difference::None => snapshot.repair(Event::StateUpdated, None),
        Difference::NewWorkflows(found) => {
            match adopt::all(tree, snapshot, &found, file.content.version, now) {
                Ok(adopted) => workflows.extend(adopted),
                Err(cause) => restore(
                    snapshot,
                    StateFault::Damaged,
                    say::state_damaged(cause),
                    workflows,
                ),
            }
        }
        Difference::GateRequested(index, gate) => {
            if let Some(workflow) = workflows.get_mut(index) {
                workflow.gates.reset(gate);
                workflow.gates.mark_awaited(gate);
                workflow.dialogue.asked = None;
                workflow.updated_at = now;
            }
            snapshot.repair(Event::GateRequested { gate }, None);
        }
        Difference::Wrong(StateFault::Behind) => {
            restore(snapshot, StateFault::Behind, say::state_behind(), workflows)
        }
        Difference::Wrong(fault) => restore(snapshot, fault, say::state_edited(), workflows),
    }
}

fn compare(logged: &Object, found: &Object, is_behind: bool) -> Difference {
    if logged == found {
        return Difference::None;
    }
    let new = new_workflows(logged, found, is_behind);
    if !new.is_empty() {
        return Difference::NewWorkflows(new);
    }
    if is_behind {
        return Difference::Wrong(StateFault::Behind);
    }
    for (index, ours) in workflows_in(logged).enumerate() {
        if let Some(gate) = workflows_in(found).find_map(|theirs| requested_gate(ours, theirs)) {
            return Difference::GateRequested(index, gate);
        }
    }
    Difference::Wrong(StateFault::Edited)
}

/// All of the file's workflows if the log knows none. Otherwise one that CCC has begun in a root that
/// has none of ours.
fn new_workflows(logged: &Object, found: &Object, is_behind: bool) -> Vec<Object> {
    let is_root_taken =
        workflows_in(logged).any(|ours| ours.get("folder").is_none_or(|folder| folder == ""));
    if is_root_taken {
        return Vec::new();
    }
    let is_log_without_any = workflows_in(logged).next().is_none();
    let new = workflows_in(found).filter(|theirs| {
        // Only we write a title, and a file of ours that is behind the log has nothing new.
        let is_stale = is_behind && theirs.contains_key("title");
        !is_stale && (is_log_without_any || !theirs.contains_key("id"))
    });
    new.cloned().collect()
}

/// The gate that is asked for, if setting `awaitingGate` is all that was done to the workflow.
fn requested_gate(ours: &Object, theirs: &Object) -> Option<Gate> {
    let mut ours = ours.clone();
    let mut theirs = theirs.clone();
    let gate = Gate::deserialize(theirs.shift_remove("awaitingGate")?).ok()?;
    ours.shift_remove("lastUpdatedAt");
    theirs.shift_remove("lastUpdatedAt");
    (ours == theirs).then_some(gate)
}

fn workflows_in(ledger: &Object) -> impl Iterator<Item = &Object> {
    let by_id = ledger.get("workflows").and_then(Value::as_object);
    let all = ledger
        .get("workflow")
        .into_iter()
        .chain(by_id.into_iter().flat_map(Object::values));
    all.filter_map(Value::as_object)
}

/// Notes that the file is to be replaced by what the log has, which is `workflows` among other things.
fn restore(snapshot: &mut Snapshot, cause: StateFault, what: Message, workflows: &[Workflow]) {
    let mut notice = if cause == StateFault::Damaged && workflows.is_empty() {
        say::state_lost(what)
    } else {
        say::state_restored(what)
    };
    match cause {
        StateFault::Missing => notice = notice.then(say::deleting_ends_nothing()),
        StateFault::Behind => {}
        StateFault::Damaged | StateFault::Edited => {
            let name = format!("{STATE_FILE}.damaged-{}", snapshot.log.head.seq + 1);
            notice = notice.then(say::kept_as(&name));
            snapshot.repairs.keep_state_as = Some(name);
        }
    }
    let kept_as = snapshot.repairs.keep_state_as.clone();
    snapshot.repair(Event::StateRestored { cause, kept_as }, Some(notice));
}

fn parsed(members: &[(String, &RawValue)]) -> Result<Object, String> {
    let mut object = Object::new();
    for (name, raw) in members {
        let value =
            serde_json::from_str(raw.get()).map_err(|error| format!("`{name}`: {error}"))?;
        object.insert(name.clone(), value);
    }
    Ok(object)
}

/// Sorts a state file's members, of any version, into a ledger and the rest.
fn read_file(members: serde_json::Result<Members>) -> Result<FileContents, String> {
    let members = members.map_err(|error| error.to_string())?;
    let version = members.version().unwrap_or(1);
    let mut rest = parsed(&members.all)?;
    if !members.workflows.is_empty() {
        rest.insert(
            state_file::WORKFLOWS.into(),
            parsed(&members.workflows)?.into(),
        );
    }
    let notes = if version < VERSION {
        migrate::take_working_notes(&mut rest)
    } else {
        rest.shift_remove(WORKING_NOTES).unwrap_or_default()
    };

    let mut ledger = Object::new();
    for name in ledger::MEMBERS {
        if let Some(value) = rest.shift_remove(name) {
            ledger.insert(name.into(), value);
        }
    }
    let mut at_root = None;
    if let Some(fields) = ccc::take_fields(&mut rest)? {
        let mut workflow = rest
            .get("workflow")
            .and_then(Value::as_object)
            .cloned()
            .unwrap_or_default();
        workflow.extend(fields);
        at_root = workflow
            .get("id")
            .and_then(|id| WorkflowId::deserialize(id).ok());
        let addition = match at_root {
            Some(id) => serde_json::json!({"workflows": {id.to_string(): workflow}}),
            None => serde_json::json!({"workflow": workflow}),
        };
        patch::apply(&mut ledger, addition);
    }
    rest.retain(|name, _| !state_file::is_ours(name));
    normalise(&mut ledger);
    Ok(FileContents {
        content: Versioned {
            version,
            ledger,
            foreign: rest,
        },
        head: members.head(),
        at_root,
        notes,
    })
}

/// The ledger as the log has it: its last whole copy, and the patches since.
fn replay(path: &Path) -> Result<Versioned> {
    #[derive(Deserialize)]
    struct Change {
        version: Option<u64>,
        state: Option<Object>,
        patch: Option<Value>,
        #[serde(default)]
        foreign: Object,
    }
    let mut logged = Versioned {
        version: 1,
        ..Versioned::default()
    };
    let mut patches = Vec::new();
    for line in log::backward(path)? {
        let (_, line) = line?;
        let Ok(change) = serde_json::from_slice::<Change>(log::content(&line)) else {
            continue;
        };
        if let Some(ledger) = change.state {
            state_file::check_version(change.version, LOG_FILE)?;
            logged = Versioned {
                version: change.version.unwrap_or(1),
                ledger,
                foreign: change.foreign,
            };
            break;
        }
        patches.extend(change.patch);
    }
    for change in patches.into_iter().rev() {
        patch::apply(&mut logged.ledger, change);
    }
    normalise(&mut logged.ledger);
    Ok(logged)
}

/// Drops what makes no difference, so that two ledgers can be compared.
fn normalise(ledger: &mut Object) {
    ledger::remove_nulls(ledger);
    ledger.retain(|_, value| !ledger::is_empty(value));
}
