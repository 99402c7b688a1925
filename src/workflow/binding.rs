//! An approval is bound to content. When that changes the gate reopens; when it comes back, so does the approval.

use similar::{ChangeTag, TextDiff};

use super::{Barrier, Evidence, Gate, Phase};
use crate::documents::{markdown, review};
use crate::model::redact;
use crate::model::text;
use crate::snapshot::Snapshot;
use crate::store::Record;

/// How much of an approved text the log keeps, to show later what changed.
const KEPT_TEXT: usize = 32_000;
const DIFF_LINES: usize = 20;

/// The text that Gate 1 or 2 is bound to.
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
pub fn fingerprint(snap: &Snapshot, barrier: Barrier) -> String {
    let Some(workflow) = snap.workflow() else { return String::new() };
    let version = match barrier {
        Barrier::Gate(gate) => version(&snap.evidence, gate),
        Barrier::Checkpoint => workflow.checkpoint.map(|task| format!("{task} {}", workflow.global_iteration)),
    };
    let subject = format!("{:?} {} {} {version:?}", workflow.created_at, workflow.rejections, barrier.argument());
    text::head(&text::digest(subject), 12).to_owned()
}

/// Compares each approval with what is on disk now.
pub fn reconcile(snap: &mut Snapshot) {
    let Snapshot { state, evidence, .. } = snap;
    let Some(workflow) = state.ledger.workflow.as_mut().filter(|workflow| workflow.parked.is_none()) else { return };
    if !std::mem::replace(&mut workflow.bound, true) {
        for (gate, pass) in workflow.passes.iter_mut().filter(|(gate, _)| **gate != Gate::Merge) {
            pass.version = version(evidence, *gate);
        }
        workflow.settle();
    }
    // The work follows the agent to a new branch, so that a terminal approves the one that the agent means.
    if workflow.due() == Some(Barrier::Gate(Gate::Merge)) && evidence.tip.is_some() {
        workflow.branch = evidence.tip.as_ref().map(|tip| tip.branch.clone());
    }
    let mut moved = Vec::new();
    for (&gate, pass) in workflow.passes.iter().filter(|(_, pass)| pass.version.is_some()) {
        let now = version(evidence, gate);
        // A branch that is gone, or another branch's copy of a document, is nothing new to approve.
        let out_of_sight = match gate {
            Gate::Merge => now.is_none(),
            _ => evidence.off_branch && (now.is_none() || workflow.phase == Phase::Closure),
        };
        let holds = now == pass.version || (out_of_sight && workflow.has_passed(gate));
        moved.extend((holds != workflow.has_passed(gate)).then_some((gate, holds)));
    }
    for (gate, holds) in moved {
        if holds { reinstate(snap, gate) } else { reopen(snap, gate) }
    }
}

fn reopen(snap: &mut Snapshot, gate: Gate) {
    let Ok(workflow) = snap.workflow_mut() else { return };
    workflow.gates_passed.remove(&gate);
    workflow.awaiting_gate = Some(workflow.awaiting_gate.map_or(gate, |awaited| awaited.min(gate)));
    workflow.settle();
    let what = workflow.document(gate).or(workflow.branch.as_deref()).unwrap_or_default().to_owned();
    let approve = snap.command(&format!("approve {}", u8::from(gate)));
    snap.log(Record::new("gate_reopened").with("gate", gate));
    snap.announce(t!(
        "{gate} needs approving again: {what} changed after it was approved. Approve with {approve}.",
        "承認後に {what} が変更されたため、{gate}の再承認が必要です。{approve} で承認できます。"
    ));
    snap.brief(format!(
        "{what} changed after its approval, so {gate} holds again. Undo the change, or ask the person."
    ));
}

fn reinstate(snap: &mut Snapshot, gate: Gate) {
    let Ok(workflow) = snap.workflow_mut() else { return };
    workflow.gates_passed.insert(gate);
    workflow.settle();
    snap.log(Record::new("approval_reinstated").with("gate", gate));
    snap.announce(t!(
        "The approved content is back, so {gate} is passed again.",
        "承認済みの内容に戻ったため、{gate}は再び通過済みです。"
    ));
}

/// What differs from the last approval of a reopened gate.
pub fn changes(snap: &Snapshot, gate: Gate) -> Option<String> {
    let before = snap.workflow()?.passes.get(&gate)?.version.as_deref()?;
    let lines = if gate == Gate::Merge {
        vec![format!("git log -p {}..{}", text::head(before, 12), text::head(&version(&snap.evidence, gate)?, 12))]
    } else {
        let (old, new) = (snap.evidence.approved_before.clone()? + "\n", text_to_keep(&snap.evidence, gate)? + "\n");
        let diff = TextDiff::from_lines(&old, &new);
        let changed = diff.iter_all_changes().filter(|change| change.tag() != ChangeTag::Equal);
        changed.map(|change| format!("{} {}", change.tag(), text::clip(change.value().trim_end(), 160))).collect()
    };
    let more = lines.len().checked_sub(DIFF_LINES).filter(|more| *more > 0);
    let more = more.map(|more| t!("… and {more} more lines", "…ほか {more} 行"));
    let shown: Vec<_> = lines.into_iter().take(DIFF_LINES).chain(more).collect();
    Some(t!("Changed since the last approval:\n{}", "前回の承認からの変更:\n{}", shown.join("\n")))
}
