//! `check`: whether a receipt holds for a change.

use super::binding;
use super::receipt::{Receipt, ReceiptGate};
use super::report::GateStatus;
use crate::model::{BypassReason, Diff, Message};
use crate::{documents, say};

/// What a clone has at the pull request's head.
pub struct Head<'a> {
    /// From where it parts from the base.
    pub diff: &'a Diff,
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
    let mut left_out = receipt.documents.clone();
    left_out.retain(|path| documents::may_be_left_out(path));
    if receipt.change.as_ref() != Some(&head.diff.without(&left_out).digest()) {
        faults.push(say::receipt_for_another_change());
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
