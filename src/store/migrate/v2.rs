//! From the JSON of version 2 to that of version 3. Keys that are left over are ignored when it is read.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::interview::Outcome;
use crate::model::{Phase, Word};
use crate::store::ledger::Object;
use crate::store::patch;

/// Takes what is not logged out of a state file, and returns it as `workingNotes`.
pub fn take_working_notes(file: &mut Object) -> Value {
    let mut seen_at = Object::new();
    let mut notes = Object::new();
    if let Some(Value::Object(sessions)) = file.get_mut("sessions") {
        for (id, session) in sessions.iter_mut() {
            let Some(session) = session.as_object_mut() else {
                continue;
            };
            seen_at.extend(
                session
                    .shift_remove("seenAt")
                    .map(|time| (id.clone(), time)),
            );
            notes.extend(
                session
                    .shift_remove("notes")
                    .map(|notes| (id.clone(), notes)),
            );
        }
        sessions.retain(|_, session| *session != json!({}));
    }
    file.shift_remove("checksum");
    let mut working_notes = pick(file, &[("missingHooks", "missingHooks")]);
    if let Some(Value::Object(mut in_git)) = file.shift_remove("inGit") {
        working_notes.extend(pick(
            &mut in_git,
            &[("sightings", "tips"), ("heldTips", "protectedTips")],
        ));
    }
    working_notes.insert("seenAt".into(), seen_at.into());
    working_notes.insert("sessions".into(), notes.into());
    working_notes.into()
}

/// All of a ledger but its workflows.
pub fn ledger(ledger: &mut Object) {
    let validated = ledger.get_mut("validated").and_then(Value::as_array_mut);
    for done in validated
        .into_iter()
        .flatten()
        .filter_map(Value::as_object_mut)
    {
        done.entry("confidence").or_insert(100.into());
    }
    let sessions = ledger.get_mut("sessions").and_then(Value::as_object_mut);
    for session in sessions.into_iter().flat_map(Object::values_mut) {
        if let Some(Value::Object(gate)) = session.get_mut("interview") {
            interview_gate(gate);
        }
        if let Some(Value::Object(stored)) = session.get_mut("inquiry") {
            interview(stored);
        }
    }
}

fn interview_gate(gate: &mut Object) {
    match gate.shift_remove("owed") {
        Some(Value::Object(owed)) if is(gate, "status", "pending") => gate.extend(owed),
        Some(owed) => drop(gate.insert("stillOwed".into(), owed)),
        None => {}
    }
    if gate.contains_key("previousSessionId") {
        gate.entry("previousConfidence").or_insert(100.into());
    }
}

/// It had one set of fields for both methods.
fn interview(stored: &mut Object) {
    let scores = if is(stored, "method", "socratic") {
        let keys = [
            "scores",
            "milestone",
            "readyStreak",
            "personaCheck",
            "unconfirmed",
            "light",
            "fromUltrawork",
        ];
        json!({"socratic": pick(stored, &keys.map(|key| (key, key)))})
    } else {
        // Convergence had one component.
        let components = stored.get("scores").and_then(Value::as_object);
        let dimensions = components.and_then(|components| components.values().next());
        json!({"convergence": dimensions.unwrap_or(&json!({}))})
    };
    stored.insert("scores".into(), scores);

    if is(stored, "stage", "done") {
        let stage = match stored.get("consumedBy").and_then(|lanes| lanes.get(0)) {
            Some(lane) => json!({"taken": lane}),
            None if is(stored, "outcome", Outcome::RoutedDirect.word()) => json!("routedDirect"),
            None => json!("chosen"),
        };
        stored.insert("stage".into(), stage);
    }
    let keys = [
        "draft",
        "assumptions",
        "residual",
        "handoff",
        "revisions",
        "approval",
    ];
    let spec = pick(stored, &keys.map(|key| (key, key)));
    stored.insert("spec".into(), spec.into());
    rename(stored, "notes", "captured");
}

/// It also reads CCC's fields alone.
pub fn workflow(stored: &mut Object) -> Result<(), String> {
    let stage = stage(stored)?;
    stored.insert("stage".into(), stage.into());
    if let Some(gate) = stored.get("awaitingGate").cloned() {
        stored.insert("awaited".into(), json!([gate]));
    }
    owner(stored);
    if let Some(Value::Object(hold)) = stored.get_mut("hold")
        && !hold.contains_key("message")
    {
        rename(hold, "reason", "message");
    }
    if let Some(Value::Object(task)) = stored.get_mut("inHand") {
        rename(task, "began", "start");
    }
    rename(stored, "inHand", "currentTask");

    if let Some(Value::Object(rejection)) = stored.get_mut("rejection") {
        rename(rejection, "heard_at", "heardAt");
    }
    let keys = [
        "asked",
        "checked",
        "rejection",
        "rejections",
        "decided",
        "approvedSpan",
    ];
    let dialogue = pick(stored, &keys.map(|key| (key, key)));
    stored.insert("dialogue".into(), dialogue.into());

    let keys = [
        ("uncommittedBeforeTasks", "beforeTasks"),
        ("leftByTasks", "leftByTasks"),
        ("leftovers", "leftToRunner"),
    ];
    let uncommitted = pick(stored, &keys);
    stored.insert("uncommitted".into(), uncommitted.into());
    Ok(())
}

/// The stage of the tasks followed from the phase.
fn stage(stored: &Object) -> Result<&'static str, String> {
    let phase = match stored.get("phase") {
        Some(phase) => Phase::deserialize(phase).map_err(|error| format!("`phase`: {error}"))?,
        None => Phase::Spec,
    };
    let total = stored
        .get("totalTasks")
        .and_then(Value::as_u64)
        .unwrap_or(0);
    let done = stored.get("taskIndex").and_then(Value::as_u64).unwrap_or(0);
    Ok(match phase {
        Phase::Intake | Phase::Spec | Phase::Review | Phase::Decompose => "unlisted",
        Phase::Execution if total == 0 => "unlisted",
        Phase::Execution if done < total => "working",
        Phase::Replan => "replanning",
        Phase::Execution | Phase::Verification | Phase::Closure => "done",
    })
}

/// `ownerIs` was there only for an owner other than a session that drives the workflow by itself.
fn owner(stored: &mut Object) {
    let was = stored.shift_remove("ownerIs").unwrap_or_default();
    let now = if !stored.contains_key("owner") {
        json!({"ownerIs": "awaited"})
    } else if was.get("lent").is_some() {
        json!({"ownerIs": "runner", "clients": []})
    } else if let Some(folder) = was.get("clearedIn") {
        json!({"ownerIs": "ended", "heir": {"expected": folder}})
    } else if let Some(heir) = was.get("followedBy") {
        json!({"ownerIs": "ended", "heir": {"session": heir}})
    } else if was == "ended" {
        json!({"ownerIs": "ended", "heir": "none"})
    } else if was == "released" {
        json!({"ownerIs": "released"})
    } else {
        json!({"ownerIs": "session"})
    };
    patch::apply(stored, now);
}

fn is(object: &Object, key: &str, word: &str) -> bool {
    object.get(key).is_some_and(|value| value == word)
}

fn rename(object: &mut Object, old: &str, new: &str) {
    let moved = pick(object, &[(old, new)]);
    object.extend(moved);
}

/// Takes these keys out of the object, and returns them under their new names.
fn pick(object: &mut Object, keys: &[(&str, &str)]) -> Object {
    let mut picked = Object::new();
    for &(old, new) in keys {
        if let Some(value) = object.shift_remove(old) {
            picked.insert(new.into(), value);
        }
    }
    picked
}
