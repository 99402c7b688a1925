//! `check`: whether a receipt holds for a change.

use super::binding;
use super::receipt::{Receipt, ReceiptGate};
use super::report::GateStatus;
use crate::model::{BypassReason, Diff, Message};
use crate::workflow::evidence::Evidence;
use crate::workflow::flags::Flag;
use crate::workflow::proofs::ProofStatus;
use crate::workflow::{ChangeSummary, flags};
use crate::{documents, say};

/// What a clone has at the pull request's head.
pub struct Head<'a> {
    /// From where it parts from the base.
    pub diff: &'a Diff,
    pub summary: &'a ChangeSummary,
    /// The text of a file, by its path from the top.
    pub file: &'a dyn Fn(&str) -> Option<String>,
}

/// Every reason why the receipt does not hold, each with its fix.
pub fn faults(receipt: &Receipt, head: &Head, allowed: &[BypassReason]) -> Vec<Message> {
    let mut faults: Vec<_> = receipt
        .gates
        .iter()
        .filter_map(|entry| of_gate(entry, head, allowed))
        .collect();
    if let Some(path) = receipt
        .documents
        .iter()
        .find(|path| !documents::can_be_document(path))
    {
        faults.push(say::receipt_hides_source(path));
    }
    let digest = head.diff.without(&left_out(receipt)).digest();
    let has_moved = receipt
        .seen
        .as_ref()
        .is_some_and(|seen| seen.places != head.summary.places);
    if receipt.change != Some(digest) || has_moved {
        faults.push(say::receipt_for_another_change());
    } else if let Some(seen) = &receipt.seen {
        faults.extend(unapproved(&flags::of_change(head.summary), &seen.evidence));
    }
    faults
}

fn of_gate(entry: &ReceiptGate, head: &Head, allowed: &[BypassReason]) -> Option<Message> {
    let gate = entry.gate;
    match entry.bypass {
        Some(reason) if !allowed.contains(&reason) => {
            return Some(say::receipt_has_bypass(gate, reason));
        }
        None if entry.status != GateStatus::Approved => {
            return Some(say::receipt_lacks_gate(gate));
        }
        _ => {}
    }
    let path = entry.document.as_ref()?;
    let Some(text) = (head.file)(path) else {
        return Some(say::document_not_committed(path, gate));
    };
    if binding::version_of_document(gate, &text) != entry.digest {
        return Some(say::document_differs(path, gate));
    }
    None
}

/// The paths that are no part of the change.
pub fn left_out(receipt: &Receipt) -> Vec<String> {
    let mut paths = receipt.documents.clone();
    paths.retain(|path| documents::may_be_left_out(path));
    paths
}

fn unapproved(flags: &[Flag], approved: &Evidence) -> Vec<Message> {
    let unseen = flags.iter().filter(|flag| !flag.is_among(&approved.flags));
    unseen
        .map(|flag| say::flag_not_approved(flag.line()))
        .collect()
}

/// Each way in which a run of our own shows less than the receipt says. `rerun` has the receipt's
/// claims, in their order.
pub fn differences(approved: &Evidence, rerun: &Evidence) -> Vec<Message> {
    let mut differences = unapproved(&rerun.flags, approved);
    for (then, now) in approved.claims().zip(rerun.claims()) {
        let had_passed = matches!(
            then.status(),
            ProofStatus::Proven | ProofStatus::PassesWithout
        );
        if had_passed && now.status() != then.status() && now.status() != ProofStatus::Proven {
            differences.push(say::proof_differs(&then.id, then.status(), now.standing()));
        }
    }
    for changed in &rerun.changed_tests {
        if !approved
            .changed_tests
            .iter()
            .any(|seen| seen.test == changed.test)
        {
            differences.push(say::change_not_approved(&changed.test));
        }
    }
    differences
}
