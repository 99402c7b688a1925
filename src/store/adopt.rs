//! Taking over a state file that CCC, or a person, wrote.

use serde_json::{Map, Value};

use super::format::{self, Ledger};
use crate::model::{ExecutionMode, Gate, Phase, Time, Word};
use crate::say;
use crate::workflow::{Bound, Gates, Hold, HoldKind, How, Owner, Pass, Standing, Workflow};

#[derive(Clone, Copy)]
enum Field {
    Count,
    Word,
    Text,
    Date,
    Gates,
}

fn field(name: &str) -> Option<Field> {
    Some(match name {
        "taskIndex"
        | "totalTasks"
        | "taskIteration"
        | "maxTaskIterations"
        | "globalIteration"
        | "maxGlobalIterations"
        | "replanCount"
        | "awaitingGate" => Field::Count,
        "phase" | "executionMode" => Field::Word,
        "linearIssue" | "specPath" | "createdAt" => Field::Text,
        "lastUpdatedAt" => Field::Date,
        "gatesPassed" => Field::Gates,
        _ => return None,
    })
}

pub fn is_ccc_field(name: &str) -> bool {
    field(name).is_some()
}

/// CCC's fields in their proper spelling. An empty one is left out, and so takes its default.
pub fn tidy(fields: Map<String, Value>) -> Result<Map<String, Value>, String> {
    let mut tidied = Map::new();
    for (name, value) in fields {
        let word = spelled(&value);
        let value = match field(&name) {
            _ if matches!(word.as_str(), "" | "null") => continue,
            _ if name == "awaitingGate" && matches!(word.as_str(), "0" | "none" | "false") => {
                continue;
            }
            Some(Field::Count) => count(&name, &value)?,
            _ if name == "executionMode" && mode(&word).is_none() => continue,
            _ if name == "executionMode" => mode(&word).map(Word::word).into(),
            Some(Field::Word) => word.to_lowercase().into(),
            Some(Field::Date) if Time::parse(&word).is_none() => continue,
            Some(Field::Gates) => {
                let gates = value
                    .as_array()
                    .cloned()
                    .unwrap_or_else(|| word.split(',').map(Value::from).collect());
                gates
                    .iter()
                    .map(|gate| count(&name, gate))
                    .collect::<Result<_, _>>()?
            }
            _ if value.is_string() => value,
            _ => word.into(),
        };
        tidied.insert(name, value);
    }
    Ok(tidied)
}

/// A mode that we do not know only picks a hint, so it is no reason to refuse the file.
fn mode(word: &str) -> Option<ExecutionMode> {
    ExecutionMode::from_word(word.to_lowercase().trim_start_matches("exec:"))
}

fn spelled(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), |text| text.trim().to_owned())
}

fn count(name: &str, value: &Value) -> Result<Value, String> {
    let number = spelled(value)
        .to_lowercase()
        .trim_start_matches("gate")
        .trim_end_matches(".0")
        .trim()
        .parse::<u32>();
    number
        .map(Value::from)
        .map_err(|_| format!("`{name}` is {value}, not a whole number"))
}

/// The workflows in the state file that the log has no place for: all of them if it knows none, and else one
/// that CCC has begun in a root that has none of ours.
pub fn strangers(logged: &Ledger, found: &Ledger, is_behind: bool) -> Option<Ledger> {
    if logged.workflow.is_some() || logged.workflows.values().any(|ours| ours.folder.is_empty()) {
        return None;
    }
    // A file of ours that a kill left behind the log has no new workflow.
    let mut strangers = Ledger {
        workflow: found
            .workflow
            .clone()
            .filter(|theirs| !(is_behind && theirs.bound)),
        ..Ledger::default()
    };
    if logged.workflows.is_empty() && !is_behind {
        strangers.workflows.clone_from(&found.workflows);
    }
    Some(strangers).filter(|strangers| *strangers != Ledger::default())
}

/// The workflow as it stands. Nobody saw its approvals, so they are marked as adopted. One that is bound to
/// content stays so, and approves nothing that has changed.
pub fn adopt(theirs: format::Workflow, modified: Time, tracked_by_git: bool) -> Workflow {
    let mut workflow = Workflow::from(theirs.clone());
    let mut gates = Gates::default();
    for gate in Gate::ALL {
        let is_passed = match gate {
            Gate::Spec => theirs.phase > Phase::Spec || theirs.gates_passed.contains(&gate),
            Gate::Review => theirs.phase > Phase::Review || theirs.gates_passed.contains(&gate),
            Gate::Merge => theirs.phase == Phase::Closure,
        };
        let bound = workflow
            .gates
            .version(gate)
            .map_or(Bound::FirstLook, |version| Bound::To(version.to_owned()));
        let pass = Pass::new(How::Adopted, modified, bound);
        if matches!(workflow.gates.standing(gate), Standing::Reopened(_)) {
            gates.set(gate, Standing::Reopened(pass));
        } else if theirs.awaiting_gate == Some(gate) {
            gates.put_to_person(gate);
        } else if is_passed {
            gates.set(gate, Standing::Passed(pass));
        }
    }
    workflow.gates = gates;
    workflow.updated_at = modified;
    if theirs.id.is_empty() || tracked_by_git {
        workflow.owner = Owner::Awaited;
    }
    // A workflow of our own, whose log was lost, still owes its documents.
    let in_ccc_phase = (!theirs.bound).then_some(theirs.phase);
    workflow.adopted_in = workflow.adopted_in.or(in_ccc_phase);
    if workflow.title.is_empty() {
        workflow.title = workflow
            .issue
            .clone()
            .unwrap_or_else(|| "CCC workflow".into());
    }
    if tracked_by_git {
        workflow.hold = Some(Hold::new(HoldKind::Paused, say::state_is_tracked()));
    }
    workflow
}

/// Closes the gate that was asked for from outside, if setting `awaitingGate` is all that was done to a workflow.
pub fn take_request(logged: &mut Ledger, found: &mut Ledger, now: Time) -> Option<Gate> {
    logged.every_workflow().find_map(|ours| {
        let gate = found
            .every_workflow()
            .find_map(|theirs| requested_gate(ours, theirs))?;
        request(ours, gate, now);
        Some(gate)
    })
}

fn requested_gate(ours: &format::Workflow, theirs: &format::Workflow) -> Option<Gate> {
    let mut undone = theirs.clone();
    let gate = undone.awaiting_gate.take()?;
    undone.last_updated_at = ours.last_updated_at;
    (undone == *ours).then_some(gate)
}

fn request(ours: &mut format::Workflow, gate: Gate, now: Time) {
    let mut workflow = Workflow::from(ours.clone());
    workflow.gates.set(gate, Standing::Awaited);
    workflow.dialogue.asked = None;
    workflow.updated_at = now;
    *ours = workflow.into();
}
