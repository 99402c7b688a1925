//! Taking over a state file that CCC, or a person, wrote.

use serde_json::{Map, Value};

use super::format;
use crate::model::{ExecutionMode, Gate, Phase, Time, Word};
use crate::say;
use crate::workflow::{Bound, Gates, Hold, HoldKind, How, Pass, Standing, Workflow};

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
            _ if name == "awaitingGate" && matches!(word.as_str(), "0" | "none" | "false") => continue,
            Some(Field::Count) => count(&name, &value)?,
            _ if name == "executionMode" && mode(&word).is_none() => continue,
            _ if name == "executionMode" => mode(&word).map(Word::word).into(),
            Some(Field::Word) => word.to_lowercase().into(),
            Some(Field::Date) if Time::parse(&word).is_none() => continue,
            Some(Field::Gates) => {
                let gates = value.as_array().cloned().unwrap_or_else(|| word.split(',').map(Value::from).collect());
                gates.iter().map(|gate| count(&name, gate)).collect::<Result<_, _>>()?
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
    value.as_str().map_or_else(|| value.to_string(), |text| text.trim().to_owned())
}

fn count(name: &str, value: &Value) -> Result<Value, String> {
    let number = spelled(value).to_lowercase().trim_start_matches("gate").trim_end_matches(".0").trim().parse::<u32>();
    number.map(Value::from).map_err(|_| format!("`{name}` is {value}, not a whole number"))
}

/// The workflow as it stands. Nobody saw its approvals, so they are marked as adopted.
pub fn adopt(theirs: format::Workflow, modified: Time, tracked_by_git: bool) -> Workflow {
    let mut gates = Gates::default();
    for gate in Gate::ALL {
        let is_passed = match gate {
            Gate::Spec => theirs.phase > Phase::Spec || theirs.gates_passed.contains(&gate),
            Gate::Review => theirs.phase > Phase::Review || theirs.gates_passed.contains(&gate),
            Gate::Merge => theirs.phase == Phase::Closure,
        };
        if theirs.awaiting_gate == Some(gate) {
            gates.put_to_person(gate);
        } else if is_passed {
            gates.set(gate, Standing::Passed(Pass { how: How::Adopted, at: modified, bound: Bound::FirstLook }));
        }
    }
    // A workflow of our own, whose log was lost, still owes its documents.
    let in_ccc_phase = (!theirs.bound).then_some(theirs.phase);
    let mut workflow = Workflow { gates, owner: None, updated_at: modified, ..theirs.into() };
    workflow.adopted_in = workflow.adopted_in.or(in_ccc_phase);
    if workflow.title.is_empty() {
        workflow.title = workflow.issue.clone().unwrap_or_else(|| "CCC workflow".into());
    }
    if tracked_by_git {
        workflow.hold = Some(Hold::new(HoldKind::Paused, say::state_is_tracked()));
    }
    workflow
}

/// The gate that `theirs` awaits, if setting `awaitingGate` is all that was done to `ours`.
pub fn requested_gate(ours: &format::Workflow, theirs: &format::Workflow) -> Option<Gate> {
    let mut undone = theirs.clone();
    let gate = undone.awaiting_gate.take()?;
    undone.last_updated_at = ours.last_updated_at;
    (undone == *ours).then_some(gate)
}

/// Closes a gate because `awaitingGate` was set from outside.
pub fn request(ours: &mut format::Workflow, gate: Gate, now: Time) {
    let mut workflow = Workflow::from(ours.clone());
    workflow.gates.set(gate, Standing::Awaited);
    workflow.dialogue.asked = None;
    workflow.updated_at = now;
    *ours = workflow.into();
}
