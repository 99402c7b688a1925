//! Fixing what a person saw at Gate 3, and signing the receipt that says so.

use serde::{Deserialize, Serialize};

use super::evidence::Evidence;
use super::receipt::{Receipt, Signature};
use super::report::Report;
use super::{Workflow, WorkflowContext};
use crate::model::{Consent, Decided, Error, Event, Gate, Known, Outbox};
use crate::say;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Seal {
    #[serde(rename = "approvedEvidence", skip_serializing_if = "Option::is_none")]
    pub seen: Option<Seen>,
    /// With the key that we keep for the person.
    #[serde(rename = "keptKeySignature", skip_serializing_if = "Option::is_none")]
    pub by_kept_key: Option<Signature>,
    /// With the person's own key.
    #[serde(rename = "signature")]
    pub by_own_key: Option<Signature>,
}

/// What the receipt says of the change, beside its digest.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seen {
    pub places: String,
    pub evidence: Evidence,
}

impl Seen {
    pub fn now(workflow: &Workflow, context: WorkflowContext) -> Known<Self> {
        let report = Report::of(workflow, context)?;
        Ok(Self {
            evidence: report.evidence.for_receipt(),
            places: report.data.summary.places,
        })
    }
}

/// Follows a person's approval of `gate`. An approval counts even if it cannot be signed.
pub(super) fn after_approval(
    workflow: &mut Workflow,
    context: WorkflowContext,
    _: Consent,
    gate: Gate,
    out: &mut Outbox,
) -> Known<()> {
    if !workflow.gates.is_passed(Gate::Merge) || context.change()?.is_none() {
        return Ok(());
    }
    if workflow.seal.seen.is_some() {
        out.tell_agent(say::agent::refresh_description());
    }
    if gate == Gate::Merge || workflow.seal.seen.is_none() {
        workflow.seal.seen = Some(Seen::now(workflow, context)?);
    }
    match context.signature_for_person(Receipt::of(workflow, context)?.line())? {
        Ok(signature) => workflow.seal.by_kept_key = Some(signature.clone()),
        Err(cause) => out.tell_person(say::left_unsigned(cause)),
    }
    Ok(())
}

/// Has the receipt signed with the person's own key, as it is now that Gate 3 is passed.
pub fn sign(
    workflow: &mut Workflow,
    context: WorkflowContext,
    _: Consent,
    out: &mut Outbox,
) -> Decided<()> {
    if !workflow.gates.is_passed(Gate::Merge) {
        return Err(Error::usage(say::only_gate_3_is_signed(), say::leave_out_sign()).into());
    }
    let line = Receipt::of(workflow, context)?.line();
    workflow.seal.by_own_key = Some(context.signature_of(line)?.clone());
    out.log(Event::ReceiptSigned);
    out.tell_person(say::receipt_signed());
    Ok(())
}
