//! A person's yes or no to a gate or a checkpoint.

use super::{World, approve, bypasses};
use crate::engine::{Command, Subject};
use crate::model::{Barrier, BypassReason, Channel, Fact, Gate, Message};
use crate::say;
use crate::workflow::tests::{REVIEW, SPEC};
use crate::workflow::{How, binding};

fn reject() -> Command {
    Command::Reject {
        subject: None,
        reason: "too broad".into(),
    }
}

/// The last of two tasks is finished, at its third attempt, and awaits inspection.
fn at_checkpoint() -> World {
    World::working().in_terminal().with_workflow(|workflow| {
        workflow.progress.done = 1;
        workflow.progress.finish_task(true);
        workflow.budget.attempt = 3;
    })
}

#[test]
fn an_approval_records_the_text_the_person_and_the_channel() {
    let mut world = World::at_gate_1().with_spec(SPEC);
    world.facts.fetched.person_name = Fact::Loaded(Some("Ann".into()));
    let world = world.approved();
    let pass = world.workflow().gates.valid_pass(Gate::Spec).unwrap();
    assert_eq!(pass.how, How::Approved);
    assert_eq!(pass.version, binding::version_of_document(Gate::Spec, SPEC));
    assert_eq!(pass.by.as_deref(), Some("Ann"));
    assert_eq!(pass.channel, Some(Channel::Terminal));
}

#[test]
fn a_gate_that_is_not_ready_passes_only_by_force_and_as_a_bypass() {
    let mut world = World::at_gate_1().in_terminal().with_spec("# Export");
    let missing = Message::bullets([say::no_criteria("spec.md")]);
    assert_eq!(
        world.refusal(&approve(None)),
        say::cannot_pass(Gate::Spec, missing)
    );

    let force = approve(Some("hurry"));
    assert_eq!(
        bypasses(&world.events(&force)[..1]),
        [BypassReason::ForcedApproval]
    );
    world.run(&force);
    let pass = world.workflow().gates.valid_pass(Gate::Spec).unwrap();
    assert_eq!(pass.how, How::Forced);
    assert_eq!(
        pass.version,
        binding::version_of_document(Gate::Spec, "# Export")
    );
}

#[test]
fn not_even_force_passes_a_gate_out_of_turn() {
    let gate_3 = Barrier::Gate(Gate::Merge);
    let force_gate_3 = Command::Approve {
        subject: Some(Subject::Barrier(gate_3)),
        force: Some("hurry".into()),
        lane: None,
        sign: false,
    };
    assert_eq!(
        World::at_gate_1().in_terminal().refusal(&force_gate_3),
        say::not_due(gate_3, Barrier::Gate(Gate::Spec))
    );
}

#[test]
fn gate_2_waits_for_a_decision_on_each_finding_that_needs_one() {
    let mut world = World::at_gate_1().in_terminal().with_spec(SPEC).approved();
    world.documents().review = Some(REVIEW.into());
    let refusal = say::in_english(&world.refusal(&approve(None)));
    assert!(
        refusal.contains("C1") && !refusal.contains("N1"),
        "{refusal}"
    );

    let decide = Command::Decide {
        shorthand: "agree C1".into(),
    };
    let (_, decided) = world.decide(&decide).outbox.documents.remove(0);
    world.documents().review = Some(decided);
    assert!(world.approved().workflow().gates.is_passed(Gate::Review));
}

#[test]
fn a_rejection_keeps_the_gate_closed_and_its_reason_until_an_approval() {
    let mut world = World::at_gate_1().in_terminal().with_spec(SPEC);
    world.run(&reject());
    let workflow = world.workflow();
    assert_eq!(workflow.due(), Some(Barrier::Gate(Gate::Spec)));
    assert_eq!(
        workflow.dialogue.rejection.as_ref().unwrap().reason,
        "too broad"
    );
    assert_eq!(world.approved().workflow().dialogue.rejection, None);
}

#[test]
fn approving_the_last_checkpoint_does_not_pass_gate_3() {
    let world = at_checkpoint().approved();
    assert_eq!(world.workflow().due(), Some(Barrier::Gate(Gate::Merge)));
}

#[test]
fn a_rejected_checkpoints_task_is_done_again_from_its_first_attempt() {
    let mut world = at_checkpoint();
    world.run(&reject());
    assert!(world.workflow().is_looping());
    assert_eq!(world.workflow().progress.done, 1);
    assert_eq!(world.workflow().budget.attempt, 1);
}
