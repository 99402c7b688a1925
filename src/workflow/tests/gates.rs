//! Where the gates stand, what an approval is bound to, and which gates are waived.

use super::{Fixture, REVIEW, SPEC, approval, at_gate_1, past_gate_2};
use crate::config::Preset;
use crate::model::{Barrier, Gate, Outbox, Phase};
use crate::workflow::binding::{fingerprint, version_of_document};
use crate::workflow::waivers::{self, Waiver};
use crate::workflow::{Gates, Stage, Standing};

#[test]
fn only_a_gate_that_was_passed_can_be_reinstated() {
    let mut gates = Gates::default();
    gates.reinstate(Gate::Spec);
    assert_eq!(gates, Gates::default());

    gates.pass(Gate::Spec, approval(Some("v1".into())));
    gates.reopen(Gate::Spec);
    assert_eq!(gates.standing(Gate::Spec), Standing::Reopened);
    assert_eq!(gates.valid_pass(Gate::Spec), None);
    gates.reinstate(Gate::Spec);
    assert_eq!(
        gates.valid_pass(Gate::Spec),
        Some(&approval(Some("v1".into())))
    );
}

#[test]
fn the_phase_follows_from_the_gates_and_the_tasks() {
    let mut workflow = at_gate_1();
    assert_eq!(workflow.phase(), Phase::Spec);
    workflow.gates.pass(Gate::Spec, approval(None));
    assert_eq!(workflow.phase(), Phase::Review);
    assert_eq!(past_gate_2(Stage::Unlisted).phase(), Phase::Decompose);
    assert_eq!(past_gate_2(Stage::Working).phase(), Phase::Execution);
    assert_eq!(past_gate_2(Stage::Replanning).phase(), Phase::Replan);
    let mut workflow = past_gate_2(Stage::Done);
    assert_eq!(workflow.phase(), Phase::Verification);
    workflow.gates.pass(Gate::Merge, approval(None));
    assert_eq!(workflow.phase(), Phase::Closure);
}

#[test]
fn a_reopened_gate_is_due_before_a_checkpoint_and_that_before_gate_3() {
    let mut workflow = past_gate_2(Stage::Done);
    assert_eq!(workflow.due(), Some(Barrier::Gate(Gate::Merge)));
    workflow.progress.checkpoint = Some(0);
    assert_eq!(workflow.due(), Some(Barrier::Checkpoint));
    workflow.gates.reopen(Gate::Spec);
    assert_eq!(workflow.due(), Some(Barrier::Gate(Gate::Spec)));
}

#[test]
fn during_the_tasks_gate_3_is_not_due_but_holds_the_merge() {
    let workflow = past_gate_2(Stage::Working);
    assert_eq!(workflow.due(), None);
    assert_eq!(workflow.next_barrier(), Some(Barrier::Gate(Gate::Merge)));
}

#[test]
fn line_endings_trailing_blanks_and_ticks_are_no_change_to_a_spec() {
    let approved = version_of_document(Gate::Spec, SPEC);
    for (old, new) in [("\n", "\r\n"), ("quoted", "quoted  "), ("[ ]", "[x]")] {
        assert_eq!(
            version_of_document(Gate::Spec, &SPEC.replace(old, new)),
            approved,
            "{new:?}"
        );
    }
    assert_ne!(
        version_of_document(Gate::Spec, &SPEC.replace("Commas", "Tabs")),
        approved
    );
}

#[test]
fn gate_2_is_bound_to_the_cells_of_the_table_and_not_to_the_prose() {
    let approved = version_of_document(Gate::Review, REVIEW);
    assert_eq!(
        version_of_document(Gate::Review, &format!("Thanks!\n\n{REVIEW}")),
        approved
    );
    assert_ne!(
        version_of_document(Gate::Review, &REVIEW.replace("Critical", "Nit")),
        approved
    );
}

#[test]
fn a_question_fits_neither_an_edited_spec_nor_one_rejected_since() {
    let gate_1 = Barrier::Gate(Gate::Spec);
    let fixture = Fixture::with_documents(SPEC, REVIEW);
    let mut workflow = at_gate_1();
    let asked = fingerprint(&workflow, fixture.context(), gate_1);

    let edited = Fixture::with_documents("# Import", REVIEW);
    assert_ne!(fingerprint(&workflow, edited.context(), gate_1), asked);
    workflow.dialogue.rejections += 1;
    assert_ne!(fingerprint(&workflow, fixture.context(), gate_1), asked);
}

#[test]
fn autonomy_waives_a_gate_unless_its_key_requires_it() {
    let mut fixture = Fixture::new();
    fixture.autonomous = true;
    fixture.prefs.gates.pr_review = Some(true);
    assert_eq!(
        waivers::waiver(fixture.context(), Gate::Spec),
        Some(Waiver::Autonomy)
    );
    assert_eq!(waivers::waiver(fixture.context(), Gate::Merge), None);
}

#[test]
fn a_checkpoint_keeps_gate_3_from_being_waived() {
    let mut fixture = Fixture::new();
    fixture.prefs.gates.preset = Preset::Autonomous;
    let out = &mut Outbox::default();
    let mut workflow = at_gate_1();
    workflow.progress.checkpoint = Some(0);
    waivers::waive_ahead(&mut workflow, fixture.context(), |_| true, out).unwrap();
    assert_eq!(workflow.gates.next(), Some(Gate::Merge));

    workflow.progress.checkpoint = None;
    waivers::waive_ahead(&mut workflow, fixture.context(), |_| true, out).unwrap();
    assert_eq!(workflow.gates.next(), None);
}
