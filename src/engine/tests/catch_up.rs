//! What follows from an edit, a commit or a switch of branches, before any input applies.

use super::{World, catch_up};
use crate::engine::SessionEnd;
use crate::model::{Barrier, Branch, Event, Fact, Gate, SessionId};
use crate::workflow::Owner;
use crate::workflow::tests::{Repo, SPEC, checkout};

/// Gate 1 was approved for [`SPEC`], and the file now says something else.
fn with_edited_spec() -> World {
    World::at_gate_1()
        .with_spec(SPEC)
        .approved()
        .with_spec("# Import")
}

#[test]
fn an_edited_spec_reopens_gate_1_and_the_approved_text_reinstates_it() {
    let mut world = with_edited_spec();
    world.run(&catch_up());
    assert_eq!(world.workflow().due(), Some(Barrier::Gate(Gate::Spec)));

    let mut world = world.with_spec(SPEC);
    assert_eq!(
        world.events(&catch_up()),
        [Event::ApprovalReinstated { gate: Gate::Spec }]
    );
    world.run(&catch_up());
    assert_eq!(world.workflow().due(), Some(Barrier::Gate(Gate::Review)));
}

#[test]
fn a_missing_spec_or_another_branchs_copy_reopens_nothing() {
    let missing = with_edited_spec().with(|world| world.documents().spec = None);
    assert_eq!(missing.events(&catch_up()), []);
    let elsewhere = with_edited_spec().with(|world| world.documents().are_current = false);
    assert_eq!(elsewhere.events(&catch_up()), []);
}

#[test]
fn gate_3_stays_approved_after_a_squash_and_reopens_for_another_change() {
    let mut repo = Repo::new();
    let workflow = repo.start("export");
    repo.commit("export", "e1", &[("export.py", "1")]);
    repo.commit("export", "e2", &[("export.py", "2")]);
    let mut world = World::in_repo(&repo, workflow).past_gate_3();

    repo.reset("export", "m1");
    repo.commit("export", "squashed", &[("export.py", "2")]);
    world.look_at(&repo);
    assert_eq!(world.events(&catch_up()), []);

    repo.commit("export", "e3", &[("export.py", "3")]);
    world.look_at(&repo);
    assert_eq!(
        world.events(&catch_up()),
        [Event::GateReopened { gate: Gate::Merge }]
    );
}

#[test]
fn work_begun_on_main_follows_its_owner_to_a_branch_and_nobody_else() {
    let repo = Repo::new();
    let mut world = World::in_repo(&repo, repo.start("main"));
    world.facts.here = checkout("export");
    assert_eq!(
        world.events(&catch_up()),
        [Event::WorkflowMoved {
            from: Some(Branch::new("main"))
        }]
    );

    let unowned = world.with_workflow(|workflow| workflow.owner = Owner::Awaited);
    assert_eq!(unowned.events(&catch_up()), []);
}

#[test]
fn work_on_its_own_branch_moves_only_if_that_is_renamed() {
    let repo = Repo::new();
    let mut world = World::in_repo(&repo, repo.start("export"));
    world.facts.here = checkout("csv");
    world.run(&catch_up());
    assert_eq!(world.workflow().place.home, checkout("export"));

    world.facts.fetched.former_names = Fact::Loaded(vec![Branch::new("export")]);
    world.run(&catch_up());
    assert_eq!(world.workflow().place.home, checkout("csv"));
}

#[test]
fn an_owner_that_is_resumed_drives_its_workflow_again() {
    let mut world = World::working();
    world.run(&SessionEnd { is_cleared: false });
    assert!(world.workflow().owner.has_ended());
    world.run(&catch_up());
    assert_eq!(world.workflow().owner, Owner::session(&SessionId::new("A")));
}
