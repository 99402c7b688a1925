//! What Gate 3's experiments showed, and when they are run.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::proofs::{Proof, ProofStatus};
use super::{Workflow, WorkflowContext};
use crate::model::{Event, Known, Message, Outbox, is_default, text};

/// The outcome of the experiments on one change.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Trial {
    /// Its [`key`].
    pub of: String,
    /// Under each proof as `prove` is told it.
    pub proofs: BTreeMap<String, ProofVerdict>,
    /// The base's tests that fail on the change.
    pub changed_tests: Vec<ChangedTest>,
    /// The tests that ran before the change, and run no more.
    pub lost_tests: Vec<LostTests>,
    /// How many fewer tests run than before the first task, though no test has changed.
    #[serde(skip_serializing_if = "is_default")]
    pub fewer_tests: usize,
    /// The checks gave results for single tests before the change, and give none now.
    #[serde(skip_serializing_if = "is_default")]
    pub are_results_gone: bool,
    /// What could not be told, and why.
    pub doubts: Vec<Message>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProofVerdict {
    pub status: ProofStatus,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub why: Option<Message>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChangedTest {
    pub test: String,
    /// The changed file that has it, if one does.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub message: String,
}

/// Those of one file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct LostTests {
    /// Otherwise they are not among the results at all.
    pub are_skipped: bool,
    pub path: Option<String>,
    pub names: Vec<String>,
}

impl Trial {
    /// Whether it left anything untold, so that another try may show more.
    pub fn is_inconclusive(&self) -> bool {
        !self.doubts.is_empty()
            || self
                .proofs
                .values()
                .any(|proof| proof.status == ProofStatus::Claimed)
    }
}

/// A digest of all that the experiments depend on: the change, its base, the proofs and the checks.
fn key(workflow: &Workflow, context: WorkflowContext) -> Known<String> {
    let verify = &context.prefs.verify;
    let change = match context.change()? {
        Some(change) => format!("{:?} {}", change.span.from.as_deref(), change.diff.digest()),
        None => context.report_data()?.content.clone(),
    };
    let tests = workflow
        .proofs
        .values()
        .filter(|proof| matches!(proof, Proof::Test { .. }));
    let mut tests: Vec<_> = tests.map(Proof::to_string).collect();
    tests.sort();
    tests.dedup();
    let inputs = serde_json::json!([
        change,
        tests,
        verify.commands,
        verify.results,
        verify.experiments
    ]);
    Ok(text::short_digest(inputs.to_string(), 16))
}

/// The stored trial, if it is of the work as it is now.
pub fn current<'a>(workflow: &'a Workflow, context: WorkflowContext) -> Known<Option<&'a Trial>> {
    match &workflow.verification.trial {
        Some(trial) if trial.of == key(workflow, context)? => Ok(Some(trial)),
        _ => Ok(None),
    }
}

/// Has the experiments run, unless they have run on this work or cannot: without checks, without a
/// checkout, or while the checks fail.
pub fn ensure(workflow: &mut Workflow, context: WorkflowContext, out: &mut Outbox) -> Known<()> {
    if context.prefs.verify.commands.is_empty()
        || context.checks_withheld
        || !context.is_checked_out()?
        || current(workflow, context)?.is_some()
        || context.checks()?.failure().is_some()
    {
        return Ok(());
    }
    let trial = context.trial(key(workflow, context)?)?;
    let proven = trial
        .proofs
        .values()
        .filter(|proof| proof.status == ProofStatus::Proven);
    out.log(Event::ExperimentsRun {
        proven: proven.count(),
        changed_tests: trial.changed_tests.len(),
    });
    workflow.verification.trial = Some(trial.clone());
    Ok(())
}
