//! Taking over a workflow of which the log knows nothing: CCC's, or our own after its log was lost.
//!
//! Nobody saw its approvals, so they are marked as adopted, and that is logged as a bypass. From then
//! on it is a workflow like any other.

use std::fs;

use serde::Deserialize;

use super::ledger::Object;
use super::{Snapshot, migrate, placing};
use crate::disk::Tree;
use crate::model::ours::STATE_FILE;
use crate::model::{Bypass, BypassReason, Channel, Event, Gate, LabelledEvent, Phase, Time};
use crate::say;
use crate::workflow::{Hold, HoldKind, How, Owner, Pass, Standing, Workflow};

/// Adopts the workflows that a state file of this version has. The error says why one cannot be read.
pub fn all(
    tree: &Tree,
    snapshot: &mut Snapshot,
    found: &[Object],
    version: u64,
    now: Time,
) -> Result<Vec<Workflow>, String> {
    let file = fs::metadata(snapshot.root.join(STATE_FILE));
    let modified = file
        .and_then(|file| file.modified())
        .map_or(now, Time::from);
    let is_tracked = tree.may_track_state(&snapshot.root);
    let mut adopted = Vec::new();
    for json in found {
        let mut workflow = migrate::workflow(tree, &snapshot.root, json, version)?;
        let phase = json
            .get("phase")
            .and_then(|phase| Phase::deserialize(phase).ok());
        let phase = phase.unwrap_or(workflow.phase());
        let listed = json
            .get("gatesPassed")
            .and_then(|gates| Vec::deserialize(gates).ok());
        adopt_gates(&mut workflow, phase, &listed.unwrap_or_default(), modified);
        placing::bind_adopted_passes(tree, &mut workflow);
        workflow.updated_at = modified;
        if workflow.title.is_empty() {
            workflow.title = workflow
                .issue
                .clone()
                .unwrap_or_else(|| "CCC workflow".into());
        }
        if is_tracked || !json.contains_key("id") {
            workflow.owner = Owner::Awaited;
        }
        if is_tracked {
            workflow.hold = Some(Hold::new(HoldKind::Paused, say::state_is_tracked()));
        }
        adopted.push((workflow, phase));
    }
    for (workflow, phase) in &adopted {
        log_adoption(snapshot, workflow, *phase);
    }
    Ok(adopted.into_iter().map(|(workflow, _)| workflow).collect())
}

/// The gates before its phase and those `listed` count as passed, except one that it awaits. A pass
/// that is bound to content stays so, and approves nothing that has changed.
fn adopt_gates(workflow: &mut Workflow, phase: Phase, listed: &[Gate], at: Time) {
    for gate in Gate::ALL {
        let standing = workflow.gates.standing(gate);
        let is_behind_it = match gate {
            Gate::Spec => phase > Phase::Spec || listed.contains(&gate),
            Gate::Review => phase > Phase::Review || listed.contains(&gate),
            Gate::Merge => phase == Phase::Closure,
        };
        let pass = Pass::new(
            How::Adopted,
            at,
            workflow.gates.version(gate).map(str::to_owned),
        );
        match standing {
            Standing::Awaited => {}
            Standing::Reopened => {
                workflow.gates.pass(gate, pass);
                workflow.gates.reopen(gate);
            }
            Standing::Ahead | Standing::Passed if is_behind_it => workflow.gates.pass(gate, pass),
            Standing::Ahead | Standing::Passed => workflow.gates.reset(gate),
        }
    }
}

fn log_adoption(snapshot: &mut Snapshot, workflow: &Workflow, phase: Phase) {
    let mut warning = say::adopted(&workflow.title, phase);
    if let Some(hold) = &workflow.hold
        && hold.kind == HoldKind::Paused
    {
        warning = warning.then(say::adopted_paused(&hold.reason));
    }
    let bypass = Bypass::new(
        BypassReason::StateAdopted,
        Channel::Hook,
        &workflow.title,
        warning.clone(),
    );
    let event = LabelledEvent {
        event: Event::Bypass(bypass),
        workflow: Some(workflow.label()),
    };
    snapshot.repair(event, Some(warning));
}
