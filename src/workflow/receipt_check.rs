//! `check`: whether a receipt holds for a change.

use super::binding;
use super::receipt::{Receipt, ReceiptGate};
use super::report::GateStatus;
use crate::documents;
use crate::model::{BypassReason, Diff, Message};
use crate::say;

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
        .filter_map(|passage| of_gate(passage, head, allowed))
        .collect();
    if let Some(path) = receipt
        .documents
        .iter()
        .find(|path| !documents::can_be_document(path))
    {
        faults.push(say::receipt_hides_source(path));
    }
    if receipt.change.as_ref() != Some(&head.diff.without(&receipt.documents).digest()) {
        faults.push(say::receipt_for_another_change());
    }
    faults
}

fn of_gate(passage: &ReceiptGate, head: &Head, allowed: &[BypassReason]) -> Option<Message> {
    let gate = passage.gate;
    match passage.bypass {
        Some(reason) if !allowed.contains(&reason) => {
            return Some(say::receipt_has_bypass(gate, reason));
        }
        None if passage.status != GateStatus::Approved => {
            return Some(say::receipt_lacks_gate(gate));
        }
        _ => {}
    }
    let path = passage.document.as_ref()?;
    let Some(text) = (head.file)(path) else {
        return Some(say::document_not_committed(path, gate));
    };
    (binding::version_of_document(gate, &text) != passage.digest)
        .then(|| say::document_differs(path, gate))
}
