//! The agent's claims of where each acceptance criterion, and each agreed finding, is tested.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Workflow, WorkflowContext};
use crate::documents::review::{self, Decision};
use crate::documents::spec;
use crate::evidence::NamedTest;
use crate::model::{Decided, Error, Event, Gate, Known, Message, Outbox, redact, text, words};
use crate::say;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Proof {
    /// A file, from the project's folder, and perhaps one test in it.
    Test { path: String, name: Option<String> },
    /// How a person can see for themselves.
    Manual(String),
}

words! {
    pub enum ProofStatus {
        /// Its test asserts something, passed on the change, and does not pass without it.
        Proven = "proven",
        PassesWithout = "passes_without",
        /// Its test was skipped, failed, or is not among the results.
        NotRun = "not_run",
        /// Its test could not be tried, or asserts nothing.
        Claimed = "claimed",
        Manual = "manual",
        Unproven = "unproven",
    }
}

/// Something that needs a proof.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Requirement {
    pub id: String,
    pub text: String,
}

impl Proof {
    /// Its test, if a file with this text has it. `path` is that file's, from the top of the
    /// repository.
    pub fn test_in<'a>(&'a self, path: &'a str, text: &'a str) -> Option<NamedTest<'a>> {
        match self {
            Self::Test { name, .. } => NamedTest::find(path, name.as_deref(), text),
            Self::Manual(_) => None,
        }
    }

    pub fn path(&self) -> Option<&str> {
        match self {
            Self::Test { path, .. } => Some(path),
            Self::Manual(_) => None,
        }
    }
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

impl Requirement {
    /// A proof is kept under these words, so it follows a requirement that moves, and lapses for one
    /// that is reworded.
    pub(super) fn key(&self) -> String {
        text::short_digest(text::one_line(&self.text), 12)
    }
}

pub fn criteria(context: WorkflowContext) -> Known<Vec<Requirement>> {
    let headings = &context.prefs.gates.criteria_headings;
    let criteria = spec::criteria(context.document(Gate::Spec)?.unwrap_or_default(), headings);
    let requirements = criteria.into_iter().map(|criterion| Requirement {
        id: criterion.id,
        text: criterion.text,
    });
    Ok(requirements.collect())
}

/// The findings that were agreed at Gate 2, and that needed a decision there.
pub fn findings(workflow: &Workflow, context: WorkflowContext) -> Known<Vec<Requirement>> {
    if workflow.gates.version(Gate::Review).is_none() {
        return Ok(Vec::new());
    }
    let mut rows = context
        .document(Gate::Review)?
        .and_then(review::rows)
        .unwrap_or_default();
    let require_consider = context.prefs.review.gate2_require_consider;
    rows.retain(|row| {
        row.needs_decision(require_consider) && row.decision() == Some(Decision::Agreed)
    });
    let requirements = rows.iter().map(|row| Requirement {
        id: row.id.clone(),
        text: row.finding().to_owned(),
    });
    Ok(requirements.collect())
}

fn requirements(workflow: &Workflow, context: WorkflowContext) -> Known<Vec<Requirement>> {
    Ok([criteria(context)?, findings(workflow, context)?].concat())
}

/// The criteria and findings for which no proof has been named.
pub fn unproven(workflow: &Workflow, context: WorkflowContext) -> Known<Vec<Requirement>> {
    let mut requirements = requirements(workflow, context)?;
    requirements.retain(|requirement| !workflow.proofs.contains_key(&requirement.key()));
    Ok(requirements)
}

/// One line for each, with its ID.
pub fn listed(requirements: &[Requirement]) -> Message {
    const MAX_LISTED: usize = 40;
    let lines = requirements.iter().map(|requirement| {
        let words = redact::for_storage(&text::one_line(&requirement.text), 100);
        Message::from(format!("{}: {words}", requirement.id))
    });
    say::some_of(lines, MAX_LISTED)
}

/// Records the claims, each with the ID of its criterion or finding.
pub fn prove(
    workflow: &mut Workflow,
    context: WorkflowContext,
    claims: &[(String, Proof)],
    out: &mut Outbox,
) -> Decided<()> {
    let requirements = requirements(workflow, context)?;
    if requirements.is_empty() {
        return Err(Error::new(say::nothing_to_prove(), say::see_status()).into());
    }
    for (id, proof) in claims {
        let requirement = requirements
            .iter()
            .find(|requirement| requirement.id.eq_ignore_ascii_case(id))
            .ok_or_else(|| {
                Error::new(
                    say::no_such_criterion(text::clip(id, 40)),
                    say::the_criteria(listed(&requirements)),
                )
            })?;
        workflow.proofs.insert(requirement.key(), proof.clone());
        out.log(Event::ProofNamed {
            id: requirement.id.clone(),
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
