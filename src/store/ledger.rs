//! The ledger: the part of the state that decides what is allowed, as the log has it.
//!
//! It is the model's own JSON, without nulls. A few keys are added that the manual promises to other
//! programs. They follow from the rest, and are not read back.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::engine::{Autonomy, Grant, Session, State};
use crate::interview::{InterviewGate, Status, Validated};
use crate::model::time::DAY;
use crate::model::{BypassReason, SessionId};
use crate::say;
use crate::workflow::Workflow;

pub const MEMBERS: [&str; 7] = [
    "trust",
    "grants",
    "validated",
    "unclaimedAutonomy",
    "givenIn",
    "sessions",
    "workflows",
];

pub type Object = Map<String, Value>;

pub fn whole(state: &State, given_in: Option<&str>) -> serde_json::Result<Value> {
    except(state, given_in, &State::default())
}

/// The ledger without the workflows that are the same in `other`, which saves parsing those.
pub fn except(state: &State, given_in: Option<&str>, other: &State) -> serde_json::Result<Value> {
    let mut ledger = small_members(state, given_in)?;
    let mut all_sessions = Object::new();
    for (id, one) in sessions(state) {
        all_sessions.insert(id.to_string(), session(one)?.into());
    }
    let mut workflows = Object::new();
    for lazy in state.workflows.lazy() {
        let mut others = other.workflows.lazy().iter();
        if !others.any(|other| other.id() == lazy.id() && other == lazy) {
            workflows.insert(lazy.id().to_string(), workflow(lazy.get())?.into());
        }
    }
    ledger.insert("sessions".into(), all_sessions.into());
    ledger.insert("workflows".into(), workflows.into());
    Ok(ledger.into())
}

/// All but the sessions and the workflows. What is empty is left out.
pub fn small_members(state: &State, given_in: Option<&str>) -> serde_json::Result<Object> {
    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    struct SmallMembers<'a> {
        trust: &'a BTreeMap<String, String>,
        grants: &'a [Grant],
        validated: &'a [Validated],
        unclaimed_autonomy: Option<Autonomy>,
        given_in: Option<&'a str>,
    }
    let mut members = object_of(&SmallMembers {
        trust: &state.trust.0,
        grants: &state.grants,
        validated: &state.validated,
        unclaimed_autonomy: state.unclaimed_autonomy,
        given_in,
    })?;
    members.retain(|_, value| !is_empty(value));
    Ok(members)
}

/// The sessions that have anything to log, in the order of their IDs.
pub fn sessions(state: &State) -> BTreeMap<&SessionId, &Session> {
    state
        .sessions
        .iter()
        .filter(|(_, session)| session.has_something_to_log())
        .collect()
}

pub fn workflow(workflow: &Workflow) -> serde_json::Result<Object> {
    let mut fields = object_of(workflow)?;
    fields.insert("phase".into(), json!(workflow.phase()));
    if let Some(gate) = workflow.awaited_gate() {
        fields.insert("awaitingGate".into(), gate.number().into());
    }
    if let Some(hold) = &workflow.hold
        && let Some(Value::Object(stored)) = fields.get_mut("hold")
    {
        stored.insert("reason".into(), say::in_english(&hold.reason).into());
    }
    Ok(fields)
}

pub fn parse_workflow(json: &str) -> serde_json::Result<Workflow> {
    serde_json::from_str(json)
}

pub fn session(session: &Session) -> serde_json::Result<Object> {
    let mut fields = object_of(session)?;
    if let Some(gate) = &session.interviews.gate
        && let Some(Value::Object(stored)) = fields.get_mut("interview")
    {
        add_derived_keys(gate, stored);
    }
    Ok(fields)
}

fn add_derived_keys(gate: &InterviewGate, stored: &mut Object) {
    let (status, validated_at) = match &gate.status {
        Status::Due(_) => ("closed", None),
        Status::Complete { at } => ("open", Some(*at)),
        Status::Lifted(lifted) => (
            "open",
            lifted.basis.as_ref().map(|basis| basis.validated_at),
        ),
    };
    stored.insert("gateStatus".into(), status.into());
    stored.entry("assumptions").or_insert(json!([]));
    if let Some(validated_at) = validated_at {
        stored.insert(
            "expiresAt".into(),
            validated_at.plus(DAY).to_string().into(),
        );
    }
    if stored.contains_key("resumePoint") {
        stored.insert("continuation".into(), true.into());
    }
    if let Status::Lifted(lifted) = &gate.status
        && lifted.reason == BypassReason::TrivialAction
    {
        // Of the seed's four checks, only this one is made against the edit.
        stored.insert(
            "trivialityCheck".into(),
            serde_json::json!({"singleLine": true}),
        );
    }
}

/// It goes through text, since `to_value` would compile a second writer for every type into each hook.
fn object_of(value: &impl Serialize) -> serde_json::Result<Object> {
    let mut object = serde_json::from_str(&serde_json::to_string(value)?)?;
    remove_nulls(&mut object);
    Ok(object)
}

/// A null and an absent key mean the same, as they must for a merge patch.
pub fn remove_nulls(object: &mut Object) {
    object.retain(|_, value| !value.is_null());
    for inner in object.values_mut().filter_map(Value::as_object_mut) {
        remove_nulls(inner);
    }
}

pub fn is_empty(value: &Value) -> bool {
    value.as_array().is_some_and(Vec::is_empty) || value.as_object().is_some_and(Map::is_empty)
}
