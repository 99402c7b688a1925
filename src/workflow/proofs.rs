//! The agent's claims of where each acceptance criterion is tested.

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Workflow, WorkflowContext};
use crate::documents::spec::{self, Criterion};
use crate::model::{Decided, Error, Event, Gate, Known, Message, Outbox, redact, text};
use crate::say;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Proof {
    /// A file, from the project's folder, and perhaps one test in it.
    Test { path: String, name: Option<String> },
    /// How a person can see for themselves.
    Manual(String),
}

impl Proof {
    /// Whether a file with this text has the test. `Suite::test` needs each of its parts.
    pub fn is_in(&self, file: &str) -> bool {
        let Self::Test {
            name: Some(name), ..
        } = self
        else {
            return true;
        };
        name.split("::")
            .all(|part| has_whole(file, part.split('[').next().unwrap_or(part)))
    }
}

/// Whether `name` stands in the file as a whole word.
fn has_whole(file: &str, name: &str) -> bool {
    if name.trim().is_empty() {
        return false;
    }
    file.match_indices(name).any(|(at, _)| {
        let before = file.get(..at).unwrap_or_default();
        let after = file.get(at + name.len()..).unwrap_or_default();
        !before.ends_with(is_in_word) && !after.starts_with(is_in_word)
    })
}

fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// As `prove` is told it.
impl fmt::Display for Proof {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Test {
                path,
                name: Some(name),
            } => write!(f, "{path}::{name}"),
            Self::Test { path, name: None } => f.write_str(path),
            Self::Manual(how) => write!(f, "manual:{how}"),
        }
    }
}

pub fn criteria(context: WorkflowContext) -> Known<Vec<Criterion>> {
    let headings = &context.prefs.gates.criteria_headings;
    let spec = context.document(Gate::Spec)?;
    Ok(spec
        .map(|text| spec::criteria(text, headings))
        .unwrap_or_default())
}

/// A proof is kept under its criterion's words, so it follows one that moves and lapses for one
/// that is reworded.
fn key(criterion: &Criterion) -> String {
    text::short_digest(text::one_line(&criterion.text), 12)
}

/// The criterion's proof, unless its test is among those that are `lost`.
pub fn of<'a>(
    workflow: &'a Workflow,
    criterion: &Criterion,
    lost: &BTreeSet<String>,
) -> Option<&'a Proof> {
    let key = key(criterion);
    if lost.contains(&key) {
        None
    } else {
        workflow.proofs.get(&key)
    }
}

/// The criteria for which no proof has been named.
pub fn unproven(workflow: &Workflow, context: WorkflowContext) -> Known<Vec<Criterion>> {
    let mut criteria = criteria(context)?;
    criteria.retain(|criterion| !workflow.proofs.contains_key(&key(criterion)));
    Ok(criteria)
}

/// One line for each, with its ID.
pub fn listed(criteria: &[Criterion]) -> Message {
    const MAX_LISTED: usize = 40;
    let lines = criteria.iter().map(|criterion| {
        let words = redact::for_storage(&text::one_line(&criterion.text), 100);
        Message::from(format!("{}: {words}", criterion.id))
    });
    say::some_of(lines, MAX_LISTED)
}

/// Records the claims, each with the ID of its criterion.
pub fn prove(
    workflow: &mut Workflow,
    context: WorkflowContext,
    claims: &[(String, Proof)],
    out: &mut Outbox,
) -> Decided<()> {
    let criteria = criteria(context)?;
    if criteria.is_empty() {
        return Err(Error::new(say::nothing_to_prove(), say::see_status()).into());
    }
    for (id, proof) in claims {
        let criterion = criteria
            .iter()
            .find(|criterion| criterion.id.eq_ignore_ascii_case(id))
            .ok_or_else(|| {
                Error::new(
                    say::no_such_criterion(text::clip(id, 40)),
                    say::the_criteria(listed(&criteria)),
                )
            })?;
        workflow.proofs.insert(key(criterion), proof.clone());
        out.log(Event::CriterionProven {
            id: criterion.id.clone(),
            proof: proof.to_string(),
        });
    }
    let open = unproven(workflow, context)?;
    out.tell_person(if open.is_empty() {
        say::all_proven()
    } else {
        say::still_unproven(listed(&open))
    });
    Ok(())
}
