//! Reading what earlier releases wrote. A state is converted once, by the first commit after this
//! release has read it. The log's old records are never rewritten.

mod v1;
mod v2;
pub mod worktree;

use std::path::Path;

use serde_json::Value;

use super::ledger::{self, Object};
use super::placing;
use super::state_file::VERSION;
use crate::disk::Tree;
use crate::workflow::Workflow;

pub use v2::take_working_notes;

/// Converts all of a ledger but its workflows. `root` is the folder of its files.
pub fn ledger(tree: &Tree, root: &Path, ledger: &mut Object, version: u64) {
    if version < 2 {
        v1::ledger(tree, root, ledger);
    }
    if version < 3 {
        v2::ledger(ledger);
    }
}

/// A workflow as any version, or CCC, wrote it. The error says why it cannot be read.
pub fn workflow(tree: &Tree, root: &Path, json: &Object, version: u64) -> Result<Workflow, String> {
    // CCC's have no ID, whatever the version of the file that they were written into.
    let has_id = json.contains_key("id");
    let mut workflow = parse(json, if has_id { version } else { 1 })?;
    if !has_id {
        v1::place(tree, root, &mut workflow);
    }
    // Version 2 left this to its next look at the documents.
    if json.get("bound") == Some(&Value::Bool(false)) {
        placing::bind_adopted_passes(tree, &mut workflow);
    }
    Ok(workflow)
}

/// [`workflow`], without a look at the disk. That does for any workflow that has an ID.
pub fn parse(json: &Object, version: u64) -> Result<Workflow, String> {
    let mut json = json.clone();
    if version < VERSION {
        v2::workflow(&mut json)?;
    }
    ledger::parse_workflow(&Value::from(json).to_string()).map_err(|error| {
        // The place would be one in our own text.
        let cause = error.to_string();
        cause
            .split(" at line ")
            .next()
            .unwrap_or_default()
            .to_owned()
    })
}
