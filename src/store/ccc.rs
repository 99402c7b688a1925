//! CCC's fields of the state file, and the loose ways in which CCC and people write them.

use serde_json::Value;

use super::ledger::Object;
use crate::model::{ExecutionMode, Time, Word};

#[derive(Clone, Copy)]
enum Kind {
    Text,
    Count,
    Date,
    Phase,
    Mode,
    Gate,
    Gates,
}

/// In the order in which CCC writes them.
const FIELDS: [(&str, Kind); 15] = [
    ("linearIssue", Kind::Text),
    ("phase", Kind::Phase),
    ("taskIndex", Kind::Count),
    ("totalTasks", Kind::Count),
    ("taskIteration", Kind::Count),
    ("maxTaskIterations", Kind::Count),
    ("globalIteration", Kind::Count),
    ("maxGlobalIterations", Kind::Count),
    ("executionMode", Kind::Mode),
    ("gatesPassed", Kind::Gates),
    ("awaitingGate", Kind::Gate),
    ("specPath", Kind::Text),
    ("replanCount", Kind::Count),
    ("createdAt", Kind::Text),
    ("lastUpdatedAt", Kind::Date),
];

pub fn field_names() -> impl Iterator<Item = &'static str> {
    FIELDS.into_iter().map(|(name, _)| name)
}

pub fn is_field(name: &str) -> bool {
    field_names().any(|field| field == name)
}

/// Takes CCC's fields out of a state file, in their proper spelling. An empty one is left out, and so
/// takes its default. Without a phase they are no workflow, and stay where they are.
pub fn take_fields(file: &mut Object) -> Result<Option<Object>, String> {
    if file
        .get("phase")
        .is_none_or(|phase| phase.is_null() || phase == "")
    {
        return Ok(None);
    }
    let mut fields = Object::new();
    for (name, kind) in FIELDS {
        if let Some(value) = file.shift_remove(name)
            && let Some(value) = respell(name, kind, value)?
        {
            fields.insert(name.into(), value);
        }
    }
    Ok(Some(fields))
}

fn respell(name: &str, kind: Kind, value: Value) -> Result<Option<Value>, String> {
    let word = as_word(&value);
    if matches!(word.as_str(), "" | "null") {
        return Ok(None);
    }
    Ok(match kind {
        Kind::Text if value.is_string() => Some(value),
        Kind::Text => Some(word.into()),
        Kind::Date => Time::parse(&word).is_some().then(|| word.into()),
        Kind::Phase => Some(word.to_lowercase().into()),
        // A mode that we do not know only picks a hint, so it is no reason to refuse the file.
        Kind::Mode => ExecutionMode::from_word(word.to_lowercase().trim_start_matches("exec:"))
            .map(|mode| mode.word().into()),
        Kind::Gate if matches!(word.as_str(), "0" | "none" | "false") => None,
        Kind::Gate | Kind::Count => Some(count(name, &value)?),
        Kind::Gates => {
            let gates = match value {
                Value::Array(gates) => gates,
                _ => word.split(',').map(Value::from).collect(),
            };
            Some(
                gates
                    .iter()
                    .map(|gate| count(name, gate))
                    .collect::<Result<_, _>>()?,
            )
        }
    })
}

fn as_word(value: &Value) -> String {
    match value {
        Value::String(text) => text.trim().to_owned(),
        _ => value.to_string(),
    }
}

fn count(name: &str, value: &Value) -> Result<Value, String> {
    let word = as_word(value).to_lowercase();
    let digits = word
        .trim_start_matches("gate")
        .trim_end_matches(".0")
        .trim();
    match digits.parse::<u32>() {
        Ok(number) => Ok(number.into()),
        Err(_) => Err(format!("`{name}` is {value}, not a whole number")),
    }
}
