//! An approval is bound to content. When that changes the gate reopens; when it comes back, so does the approval.

use similar::{ChangeTag, TextDiff};

use super::{Bound, Evidence, Pass, Standing, Workflow};
use crate::documents::{markdown, review};
use crate::model::{Barrier, Event, Gate, Message, Outbox, Phase, redact, text};
use crate::say;

/// How much of an approved text the log keeps, to show later what changed.
const KEPT_TEXT: usize = 32_000;
const DIFF_LINES: usize = 20;

/// The text that a document's gate is bound to.
fn content(evidence: &Evidence, gate: Gate) -> Option<String> {
    match gate {
        Gate::Spec => evidence.spec.as_deref().map(markdown::normalised),
        Gate::Review => review::rows(evidence.review.as_deref()?).map(|rows| review::canonical(&rows)),
        Gate::Merge => None,
    }
}

/// A digest or a commit; none if there is nothing to be bound to.
pub fn version(evidence: &Evidence, gate: Gate) -> Option<String> {
    match gate {
        Gate::Merge => evidence.tip.as_ref().map(|tip| tip.commit.clone()),
        _ => content(evidence, gate).map(text::digest),
    }
}

pub fn text_to_keep(evidence: &Evidence, gate: Gate) -> Option<String> {
    content(evidence, gate).map(|text| redact::keep(&text, KEPT_TEXT))
}

/// Names what would be approved now, so that a question or an answer can be tied to it.
pub fn fingerprint(workflow: &Workflow, evidence: &Evidence, barrier: Barrier) -> String {
    let version = match barrier {
        Barrier::Gate(gate) => version(evidence, gate),
        Barrier::Checkpoint => {
            workflow.progress.checkpoint.map(|task| format!("{task} {}", workflow.budget.iterations))
        }
    };
    let rejections = workflow.dialogue.rejections;
    text::mark(format!("{:?} {rejections} {} {version:?}", workflow.created_at, barrier.argument()), 12)
}

/// Compares each approval with what is on disk now.
pub fn reconcile(workflow: &mut Workflow, evidence: &Evidence, out: &mut Outbox) {
    // The work follows the agent to a new branch, so that a terminal approves the one that the agent means.
    if workflow.due() == Some(Barrier::Gate(Gate::Merge))
        && let Some(branch) = evidence.branch()
    {
        workflow.branch = Some(branch.to_owned());
    }
    for gate in Gate::ALL {
        match workflow.gates.standing(gate) {
            Standing::Passed(pass) if pass.bound == Bound::FirstLook => {
                let bound = version(evidence, gate).filter(|_| gate.closes_source()).into();
                workflow.gates.set(gate, Standing::Passed(Pass { bound, ..pass.clone() }));
            }
            Standing::Passed(Pass { bound: Bound::To(approved), .. })
                if has_changed(workflow, evidence, gate, approved) =>
            {
                reopen(workflow, gate, out);
            }
            Standing::Reopened(pass) if pass.version() == version(evidence, gate).as_deref() => {
                workflow.gates.reinstate(gate);
                out.log(Event::ApprovalReinstated { gate });
                out.announce(say::approval_reinstated(gate));
            }
            _ => {}
        }
    }
}

/// A branch that is gone, or another branch's copy of a document, is nothing new to approve.
fn has_changed(workflow: &Workflow, evidence: &Evidence, gate: Gate, approved: &str) -> bool {
    match version(evidence, gate) {
        Some(now) if now == approved => false,
        Some(_) => gate == Gate::Merge || !evidence.off_branch || workflow.phase() != Phase::Closure,
        None => gate != Gate::Merge && !evidence.off_branch,
    }
}

fn reopen(workflow: &mut Workflow, gate: Gate, out: &mut Outbox) {
    workflow.gates.reopen(gate);
    let what = workflow.documents.of(gate).or(workflow.branch.as_deref());
    out.log(Event::GateReopened { gate });
    out.announce(say::gate_reopened(gate, what, say::command(format!("approve {}", gate.number()))));
    out.brief(say::agent::changed_after_approval(what, gate));
}

/// What differs from the last approval of a reopened gate.
pub fn changes(workflow: &Workflow, evidence: &Evidence, gate: Gate) -> Option<Message> {
    let before = workflow.gates.version(gate)?;
    let lines = if gate == Gate::Merge {
        vec![format!("git log -p {}..{}", text::head(before, 12), text::head(&version(evidence, gate)?, 12))]
    } else {
        changed_lines(evidence.approved_before.as_deref()?, &text_to_keep(evidence, gate)?)
    };
    let mut shown: Vec<Message> = lines.iter().take(DIFF_LINES).map(Message::from).collect();
    if lines.len() > DIFF_LINES {
        shown.push(say::more_lines(lines.len() - DIFF_LINES));
    }
    Some(say::changed_since_approval(Message::lines(shown)))
}

fn changed_lines(old: &str, new: &str) -> Vec<String> {
    let (old, new) = (format!("{old}\n"), format!("{new}\n"));
    let diff = TextDiff::from_lines(&old, &new);
    let changed = diff.iter_all_changes().filter(|change| change.tag() != ChangeTag::Equal);
    changed.map(|change| format!("{} {}", change.tag(), text::clip(change.value().trim_end(), 160))).collect()
}
