//! The agent's claims of where each acceptance criterion is tested.

use std::fmt;

use super::{Situation, Workflow};
use crate::documents::spec::{self, Criterion};
use crate::model::{Error, Event, Message, Outbox, Result, redact, text};
use crate::say;

#[derive(Clone, Debug, PartialEq, Eq)]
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

fn has_whole(file: &str, name: &str) -> bool {
    let joins = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let is_whole = |(at, _): (usize, &str)| {
        let (before, after) = (
            file.get(..at).unwrap_or_default(),
            file.get(at + name.len()..).unwrap_or_default(),
        );
        !before.ends_with(joins) && !after.starts_with(joins)
    };
    !name.trim().is_empty() && file.match_indices(name).any(is_whole)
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

pub fn criteria(situation: Situation) -> Vec<Criterion> {
    let headings = &situation.prefs.gates.criteria_headings;
    situation
        .evidence
        .spec
        .as_deref()
        .map(|text| spec::criteria(text, headings))
        .unwrap_or_default()
}

/// A proof is kept under its criterion's words, so it follows one that moves and lapses for one that is reworded.
fn key(criterion: &Criterion) -> String {
    text::mark(text::one_line(&criterion.text), 12)
}

/// The criterion's proof, unless its test is known to be gone.
pub fn of<'a>(
    workflow: &'a Workflow,
    situation: Situation,
    criterion: &Criterion,
) -> Option<&'a Proof> {
    let key = key(criterion);
    let is_lost = situation
        .evidence
        .dossier
        .as_ref()
        .is_some_and(|dossier| dossier.lost_proofs.contains(&key));
    workflow.proofs.get(&key).filter(|_| !is_lost)
}

pub fn unproven(workflow: &Workflow, situation: Situation) -> Vec<Criterion> {
    criteria(situation)
        .into_iter()
        .filter(|criterion| of(workflow, situation, criterion).is_none())
        .collect()
}

/// One line for each, with its ID.
pub fn listed(criteria: &[Criterion]) -> Message {
    const MAX_LISTED: usize = 40;
    let line = |criterion: &Criterion| {
        format!(
            "{}: {}",
            criterion.id,
            redact::keep(&text::one_line(&criterion.text), 100)
        )
    };
    say::some_of(criteria.iter().map(line).map(Message::from), MAX_LISTED)
}

/// Records the claims, each with the ID of its criterion.
pub fn prove(
    workflow: &mut Workflow,
    situation: Situation,
    claims: &[(String, Proof)],
    out: &mut Outbox,
) -> Result<()> {
    let criteria = criteria(situation);
    if criteria.is_empty() {
        return Err(Error::new(say::nothing_to_prove(), say::see_status()));
    }
    for (id, proof) in claims {
        let Some(criterion) = criteria
            .iter()
            .find(|criterion| criterion.id.eq_ignore_ascii_case(id))
        else {
            return Err(Error::new(
                say::no_such_criterion(text::clip(id, 40)),
                say::the_criteria(listed(&criteria)),
            ));
        };
        workflow.proofs.insert(key(criterion), proof.clone());
        out.log(Event::CriterionProven {
            id: criterion.id.clone(),
            proof: proof.to_string(),
        });
    }
    let lacks_proof = |criterion: &&Criterion| !workflow.proofs.contains_key(&key(criterion));
    let open: Vec<_> = criteria.iter().filter(lacks_proof).cloned().collect();
    out.tell_person(if open.is_empty() {
        say::all_proven()
    } else {
        say::still_unproven(listed(&open))
    });
    Ok(())
}
