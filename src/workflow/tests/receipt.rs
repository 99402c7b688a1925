//! Writing a receipt, finding it in a description, and checking it against a change.

use super::{Fixture, SPEC, approval, past_gate_2};
use crate::model::{BypassReason, Diff, Gate, Message, Time, text};
use crate::say;
use crate::workflow::receipt::{self, Receipt, Signature};
use crate::workflow::receipt_check::{self, Head};
use crate::workflow::signing::Seal;
use crate::workflow::{How, Pass, Stage, Workflow, binding};

fn diff_of(path: &str) -> Diff {
    Diff([(path.into(), "added".into())].into())
}

/// It is approved for [`SPEC`], and for a change to `export.py`.
fn approved() -> Workflow {
    let mut workflow = past_gate_2(Stage::Done);
    workflow.gates.pass(
        Gate::Spec,
        approval(binding::version_of_document(Gate::Spec, SPEC)),
    );
    workflow
        .gates
        .pass(Gate::Merge, approval(Some(diff_of("export.py").digest())));
    workflow
}

fn receipt_of(workflow: &Workflow) -> Receipt {
    Receipt::of(workflow, Fixture::new().context()).unwrap()
}

fn faults(
    workflow: &Workflow,
    changed: &str,
    spec: &str,
    allowed: &[BypassReason],
) -> Vec<Message> {
    let head = Head {
        diff: &diff_of(changed),
        summary: &Default::default(),
        file: &|_| Some(spec.into()),
    };
    receipt_check::faults(&receipt_of(workflow), &head, allowed)
}

#[test]
fn a_receipt_is_read_back_as_it_was_written() {
    let mut receipt = receipt_of(&approved());
    receipt.gates[0].by = Some("Ann --> <ann@example.com>".into());
    let signature = Signature {
        of: text::digest(receipt.line()),
        text: "c2lnbmVk".into(),
    };
    let comment = receipt.comment(&Seal {
        by_own_key: Some(signature.clone()),
        ..Seal::default()
    });
    assert_eq!(comment.matches("-->").count(), 1);

    let description = format!("Adds the export.\n\n{comment}\nThanks!").replace('\n', "\r\n");
    let found = receipt::find(&description).unwrap().unwrap();
    assert_eq!(found.line, receipt.line());
    assert_eq!(found.receipt, receipt);
    assert_eq!(found.signatures, [signature.text]);
}

#[test]
fn a_description_must_have_exactly_one_receipt_that_is_not_quoted() {
    let comment = receipt_of(&approved()).comment(&Seal::default());
    let quoted = format!("> {}", comment.replace('\n', "\n> "));
    assert_eq!(receipt::find(&quoted), Ok(None));
    let twice = format!("{comment}\n{comment}");
    assert_eq!(
        receipt::find(&twice).unwrap_err().cause,
        say::several_receipts()
    );
}

#[test]
fn a_receipt_holds_only_for_the_approved_change_and_spec() {
    assert_eq!(faults(&approved(), "export.py", SPEC, &[]), []);
    assert_eq!(
        faults(&approved(), "other.py", SPEC, &[]),
        [say::receipt_for_another_change()]
    );
    assert_eq!(
        faults(&approved(), "export.py", "# Import", &[]),
        [say::document_differs("spec.md", Gate::Spec)]
    );
}

#[test]
fn a_receipt_with_a_bypass_holds_only_where_that_is_allowed() {
    let mut workflow = approved();
    workflow
        .gates
        .pass(Gate::Review, Pass::new(How::Waived, Time::default(), None));
    assert_eq!(
        faults(
            &workflow,
            "export.py",
            SPEC,
            &[BypassReason::ForcedApproval]
        ),
        [say::receipt_has_bypass(
            Gate::Review,
            BypassReason::GateWaived
        )]
    );
    assert_eq!(
        faults(&workflow, "export.py", SPEC, &[BypassReason::GateWaived]),
        []
    );
}
