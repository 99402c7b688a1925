//! Version 1 let a linked worktree keep a state and a log of its own, and so does CCC. They are taken
//! into the project's, and the worktree's files are kept under other names.

use std::fs;
use std::path::Path;

use memchr::memmem;
use serde_json::Value;

use crate::disk::{Tree, files};
use crate::engine::{State, Workflows};
use crate::model::ours::{LOG_FILE, STATE_FILE};
use crate::model::{Actor, Event, Result, Time, paths, text};
use crate::say;
use crate::store::ledger::Object;
use crate::store::snapshot::{read_folder, read_state_file};
use crate::store::state_file::{Members, VERSION};
use crate::store::{Snapshot, log};

/// The field that names the worktree in each of its records.
const IMPORTED_FROM: &str = "importedFrom";
/// The fields that tied a record to the worktree's own chain and ledger.
const DROPPED: [&str; 6] = ["seq", "prev", "digest", "patch", "state", "foreign"];

/// Adds the state of the worktree that we were called from to the snapshot, if it has one of its own.
pub fn import(tree: &Tree, snapshot: &mut Snapshot, actor: &Actor, now: Time) -> Result<()> {
    if !has_own_state(tree)? {
        return Ok(());
    }
    let own = read_folder(tree, &tree.local, actor, now)?;
    let folder = tree.checkout(&tree.local).folder;
    let head = own.log.head.hash.clone();
    let mut records = Vec::new();
    if !was_imported(&snapshot.root, &own)? {
        records = records_of(&tree.local, &folder)?;
        snapshot.repairs.events.extend(own.repairs.events);
        snapshot.notices.extend(own.notices);
        merge(&mut snapshot.state, own.state, &folder);
    }
    snapshot.repairs.imported = Some((tree.local.clone(), records));
    let notice = say::worktree_imported(&folder);
    snapshot.repair(Event::WorktreeImported { folder, head }, Some(notice));
    Ok(())
}

/// A state that git tracks is in every checkout, and is none of theirs. One of this version was put
/// there on purpose, through `CCC_PROJECT_ROOT`.
fn has_own_state(tree: &Tree) -> Result<bool> {
    if paths::same(&tree.local, &tree.root) || !Tree::has_store(&tree.local) {
        return Ok(false);
    }
    let file = read_state_file(&tree.local)?.unwrap_or_default();
    let version = Members::parse(&text::decode_lossy(&file))
        .ok()
        .and_then(|members| members.version());
    Ok(version != Some(VERSION) && !tree.may_track_state(&tree.local))
}

/// Whether a kill came between the import and the renaming of the files.
fn was_imported(root: &Path, own: &Snapshot) -> Result<bool> {
    if own.log.head.seq == 0 {
        return Ok(false);
    }
    let field = format!("\"head\":\"{}\"", own.log.head.hash);
    for line in log::backward(&root.join(LOG_FILE))? {
        if memmem::find(&line?.1, field.as_bytes()).is_some() {
            return Ok(true);
        }
    }
    Ok(false)
}

fn records_of(worktree: &Path, folder: &str) -> Result<Vec<Object>> {
    let mut records = Vec::new();
    log::each_line(&worktree.join(LOG_FILE), |_, line| {
        if let Ok(Value::Object(mut record)) = serde_json::from_slice(line) {
            record.retain(|name, _| !DROPPED.contains(&name.as_str()));
            record.insert(IMPORTED_FROM.into(), folder.into());
            records.push(record);
        }
        Ok(())
    })?;
    Ok(records)
}

/// Trust is tied to the folder where it was given, so it is left behind.
fn merge(state: &mut State, mut own: State, folder: &str) {
    let mut all = state.workflows.lazy().to_vec();
    for workflow in own.workflows.iter_mut() {
        if workflow.place.home.is_root() {
            folder.clone_into(&mut workflow.place.home.folder);
        }
        if !state.workflows.contains(workflow.id) {
            all.push(workflow.clone().into());
        }
    }
    state.workflows = Workflows::new(all, state.workflows.at_root);
    for (id, session) in own.sessions.iter() {
        if !session.has_something_to_log() {
            continue;
        }
        if *id == state.sessions.id {
            state.sessions.current = session.clone();
        } else {
            state.sessions.others.insert(id.clone(), session.clone());
        }
    }
    state.sessions.seen_at.extend(own.sessions.seen_at);
    state.grants.extend(own.grants);
    state.validated.extend(own.validated);
    state.unclaimed_autonomy = state.unclaimed_autonomy.or(own.unclaimed_autonomy);
}

/// Renames the worktree's files, once the project's have their content.
pub fn set_aside(worktree: &Path) -> Result<()> {
    for name in [STATE_FILE, LOG_FILE] {
        let path = worktree.join(name);
        if path.exists() {
            fs::rename(&path, path.with_added_extension("imported"))
                .map_err(files::fault(&path))?;
        }
    }
    Ok(())
}
