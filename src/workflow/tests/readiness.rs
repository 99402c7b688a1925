//! What the agent owes before a gate can be approved.

use super::{Fixture, REVIEW, SPEC, approval, at_gate_1, past_gate_2};
use crate::model::{Barrier, Gate, Message};
use crate::say;
use crate::workflow::{Inspection, Stage, Stamps, Workflow, binding, readiness};

fn owed(workflow: &Workflow, fixture: &Fixture, gate: Gate) -> Option<Message> {
    readiness::owed(workflow, fixture.context(), Barrier::Gate(gate)).unwrap()
}

fn stamps(files: &[(&str, &str)]) -> Stamps {
    files
        .iter()
        .map(|&(path, stamp)| (path.into(), stamp.into()))
        .collect()
}

#[test]
fn gate_1_needs_a_spec_with_criteria_and_gate_2_a_table() {
    let workflow = at_gate_1();
    assert_eq!(
        owed(&workflow, &Fixture::new(), Gate::Spec),
        Some(say::does_not_exist("spec.md"))
    );

    let drafts = Fixture::with_documents("# Export", "Looks good.");
    assert_eq!(
        owed(&workflow, &drafts, Gate::Spec),
        Some(say::no_criteria("spec.md"))
    );
    assert_eq!(
        owed(&workflow, &drafts, Gate::Review),
        Some(say::no_review_table("review.md"))
    );

    let finished = Fixture::with_documents(SPEC, REVIEW);
    assert_eq!(owed(&workflow, &finished, Gate::Spec), None);
    assert_eq!(owed(&workflow, &finished, Gate::Review), None);
}

#[test]
fn gate_3_needs_the_approved_spec_back() {
    let mut workflow = past_gate_2(Stage::Done);
    workflow.gates.pass(
        Gate::Spec,
        approval(binding::version_of_document(Gate::Spec, SPEC)),
    );
    assert_eq!(
        owed(&workflow, &Fixture::new(), Gate::Merge),
        Some(say::document_needed_back(Some("spec.md"), Gate::Spec))
    );
    assert_eq!(
        owed(&workflow, &Fixture::with_documents(SPEC, ""), Gate::Merge),
        None
    );
}

#[test]
fn gate_3_is_not_ready_while_git_cannot_tell_the_change() {
    let fixture = Fixture::with_inspection(Inspection {
        change: Some(Err("git failed".into())),
        ..Inspection::default()
    });
    assert_eq!(
        owed(&past_gate_2(Stage::Done), &fixture, Gate::Merge),
        Some("git failed".into())
    );
}

#[test]
fn gate_3_wants_what_the_tasks_changed_committed_and_leaves_earlier_edits_alone() {
    let before = stamps(&[("mine.py", "1"), ("both.py", "1")]);
    let after = stamps(&[("mine.py", "1"), ("both.py", "2"), ("new.py", "1")]);
    let mut workflow = past_gate_2(Stage::Done);
    workflow.uncommitted.note_before_tasks(&before);
    workflow.uncommitted.note_after_tasks(&after);

    let dirty = Fixture::with_inspection(Inspection {
        uncommitted: after,
        ..Inspection::default()
    });
    assert_eq!(
        owed(&workflow, &dirty, Gate::Merge),
        Some(say::commit_first("both.py, new.py"))
    );
    let committed = Fixture::with_inspection(Inspection {
        uncommitted: stamps(&[("mine.py", "1")]),
        ..Inspection::default()
    });
    assert_eq!(owed(&workflow, &committed, Gate::Merge), None);
}
