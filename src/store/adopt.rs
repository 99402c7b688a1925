//! Taking over a state file that CCC, or a person, wrote.

use serde_json::{Map, Value};

use crate::model::text;
use crate::model::time::Time;
use crate::workflow::{ExecutionMode, Gate, Hold, HoldKind, How, Pass, Phase, Workflow};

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
            _ if name == "executionMode" => text::name_of(mode(&word)).into(),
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
    serde_json::from_value(word.to_lowercase().trim_start_matches("exec:").into()).ok()
}

fn spelled(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), |text| text.trim().to_owned())
}

fn count(name: &str, value: &Value) -> Result<Value, String> {
    let number = spelled(value).to_lowercase().trim_start_matches("gate").trim_end_matches(".0").trim().parse::<u32>();
    number.map(Value::from).map_err(|_| format!("`{name}` is {value}, not a whole number"))
}

/// The workflow as it stands. Nobody saw its approvals, so they are marked as adopted.
pub fn adopt(mut workflow: Workflow, modified: Time, tracked_by_git: bool) -> Workflow {
    let behind_it: &[Gate] = match workflow.phase {
        Phase::Intake | Phase::Spec => &[],
        Phase::Review => &[Gate::Spec],
        Phase::Closure => &Gate::ALL,
        _ => &[Gate::Spec, Gate::Review],
    };
    workflow.gates_passed.remove(&Gate::Merge);
    workflow.gates_passed.extend(behind_it);
    workflow.gates_passed.retain(|gate| Some(*gate) != workflow.awaiting_gate);
    let pass = Pass { how: How::Adopted, at: modified, version: None };
    workflow.passes = workflow.gates_passed.iter().map(|gate| (*gate, pass.clone())).collect();
    if workflow.title.is_empty() {
        workflow.title = workflow.linear_issue.clone().unwrap_or_else(|| "CCC workflow".into());
    }
    if tracked_by_git {
        let reason = t!(
            "its state file is tracked by git, so it may be someone else's",
            "状態ファイルが git で管理されており、ほかの人のものかもしれません"
        );
        workflow.hold = Some(Hold { kind: HoldKind::Paused, reason });
    }
    // A workflow of our own, whose log was lost, still owes its documents.
    Workflow {
        adopted: workflow.adopted || !workflow.bound,
        bound: false,
        owner: None,
        last_updated_at: modified,
        ..workflow
    }
}
