//! What the loop makes of `verify.commands`: their run before the first task, and a pass that came
//! from weakening them.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::flags::Flag;
use super::{Checks, Workflow, WorkflowContext, experiments};
use crate::evidence::Weakening;
use crate::model::{CommitId, Event, Known, Message, Outbox, text};
use crate::say;
use crate::workflow::flags::FlagKind;
use crate::workflow::proofs::ProofStatus;
use crate::workflow::report::Report;
use crate::workflow::trial::Trial;

/// How many failing tests are remembered.
const MAX_FAILING: usize = 50;

/// What the runs of the checks have shown so far.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Verification {
    pub baseline: Option<Baseline>,
    /// The latest run, if tests failed in it.
    last_failure: Option<Failure>,
    /// The failing tests that came to pass while no source changed.
    pub turned_green: BTreeSet<String>,
    /// The source that the agent wrote where git ignores it, from the top of the repository.
    pub ignored_source: BTreeSet<String>,
    pub trial: Option<Trial>,
    /// The agent has been sent back for what the experiments showed.
    was_sent_back: bool,
}

/// The run before the first task.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Baseline {
    /// Where the work parted from its base then.
    pub fork: Option<CommitId>,
    pub tests: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Failure {
    /// As [`super::Content`] has it.
    source: String,
    tests: Vec<String>,
}

impl Verification {
    /// Takes note of every run, whoever asked for it.
    pub fn note(&mut self, checks: &Checks) {
        let last_failure = self.last_failure.take();
        if let Some(failed) = checks.failure() {
            let tests: Vec<_> = failed
                .results
                .failures()
                .take(MAX_FAILING)
                .map(experiments::label)
                .collect();
            if !tests.is_empty() {
                let source = checks.content.source.clone();
                self.last_failure = Some(Failure { source, tests });
            }
        } else if let Some(failure) = last_failure
            && failure.source == checks.content.source
        {
            self.turned_green.extend(failure.tests);
        }
    }
}

/// Why the agent is sent back from Gate 3, once: a proof did not run, a test was edited until it
/// passed, or the checks need what is not committed.
pub fn objection_at_gate_3(
    workflow: &mut Workflow,
    context: WorkflowContext,
) -> Known<Option<Message>> {
    const MAX_NAMED: usize = 20;
    if workflow.verification.was_sent_back || workflow.verification.trial.is_none() {
        return Ok(None);
    }
    let evidence = Report::of(workflow, context)?.evidence;
    let mut lines = Vec::new();
    for claim in evidence
        .claims()
        .filter(|claim| claim.status() == ProofStatus::NotRun)
    {
        let proof = claim.proof.as_ref().map(ToString::to_string);
        lines.push(say::agent::proof_did_not_run(
            &claim.id,
            proof,
            claim.verdict.why.clone(),
        ));
    }
    let edited = evidence
        .flags
        .iter()
        .filter(|flag| flag.kind == FlagKind::ExpectationChanged);
    lines.extend(edited.map(Flag::line));
    if lines.is_empty() && !evidence.fails_as_committed() {
        return Ok(None);
    }
    workflow.verification.was_sent_back = true;
    if evidence.fails_as_committed() {
        let files: Vec<_> = context.inspection()?.uncommitted.keys().cloned().collect();
        return Ok(Some(say::agent::commit_what_is_needed(text::some_names(
            &files,
        ))));
    }
    Ok(Some(say::agent::mend_or_explain(say::some_of(
        lines.into_iter(),
        MAX_NAMED,
    ))))
}

/// Notes the checkout as the tasks find it.
pub(super) fn await_baseline(workflow: &mut Workflow, context: WorkflowContext) -> Known<()> {
    let uncommitted = &context.inspection()?.uncommitted;
    workflow.uncommitted.note_before_tasks(uncommitted);
    workflow.progress.current.owes_baseline = !context.prefs.verify.commands.is_empty();
    Ok(())
}

/// Runs the checks once before the first task, so that an old failure is not blamed on the work.
pub fn take_baseline(
    workflow: &mut Workflow,
    context: WorkflowContext,
    out: &mut Outbox,
) -> Known<()> {
    if !workflow.progress.current.owes_baseline || context.checks_withheld {
        return Ok(());
    }
    let checks = context.checks()?;
    // What the checks themselves leave lying about is no task's work.
    workflow
        .uncommitted
        .note_before_tasks(&context.inspection()?.uncommitted);
    workflow.begin_task(context)?;
    note_baseline(workflow, context, checks, out)
}

/// Notes how the checks fared before the first task.
pub fn note_baseline(
    workflow: &mut Workflow,
    context: WorkflowContext,
    checks: &Checks,
    out: &mut Outbox,
) -> Known<()> {
    if let Some(tally) = checks.results().tally()
        && tally.ran() > 0
    {
        let fork = context
            .change()?
            .and_then(|change| change.span.from.clone());
        workflow.verification.baseline = Some(Baseline {
            fork,
            tests: tally.ran(),
        });
    }
    if let Some(failed) = checks.failure() {
        let command = &failed.command;
        workflow.progress.current.weakened_at_failure = Some(BTreeSet::new());
        out.log(Event::ChecksFailedBefore {
            command: command.clone(),
        });
        out.announce(say::fails_already(command));
        out.tell_agent(say::agent::checks_fail_already(
            command,
            failed.explanation(),
        ));
    }
    Ok(())
}

/// It is stored in the state.
fn digest_of(weakening: &Weakening) -> String {
    let kind = Flag::from(weakening).kind;
    text::short_digest(
        format!("{kind} {} {}", weakening.path, weakening.names.join(" ")),
        8,
    )
}

pub(super) fn note_failure(workflow: &mut Workflow, context: WorkflowContext) -> Known<()> {
    let current = &mut workflow.progress.current;
    if current.weakened_at_failure.is_none() {
        current.weakened_at_failure = Some(context.weakenings()?.iter().map(digest_of).collect());
    }
    Ok(())
}

/// Why the agent is sent back, once a task, if the checks pass only since it weakened them.
pub(super) fn objection(
    workflow: &mut Workflow,
    context: WorkflowContext,
    out: &mut Outbox,
) -> Known<Option<Message>> {
    const MAX_NAMED: usize = 20;
    let current = &mut workflow.progress.current;
    let Some(at_failure) = &current.weakened_at_failure else {
        return Ok(None);
    };
    if current.was_sent_back {
        return Ok(None);
    }
    let mut since = context.weakenings()?.to_vec();
    since.retain(|found| !at_failure.contains(&digest_of(found)));
    if since.is_empty() {
        return Ok(None);
    }
    current.was_sent_back = true;
    let files = since
        .iter()
        .take(MAX_NAMED)
        .map(|found| found.path.clone())
        .collect();
    out.log(Event::WeakeningQuestioned { files });
    let lines = since.iter().map(|found| Flag::from(found).line());
    Ok(Some(say::agent::undo_or_explain(say::some_of(
        lines, MAX_NAMED,
    ))))
}
