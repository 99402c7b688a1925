//! The runner's orders, and what follows from its reports.

use super::{World, catch_up};
use crate::engine::{ClientReport, ClientStep, NextOrder, Order, RunEvent, Workplace};
use crate::model::{Barrier, Fact, Gate, Phase, SessionId};
use crate::say;
use crate::workflow::tests::SPEC;
use crate::workflow::{Hold, HoldKind, Progress, Stage, Standing};

fn next_order() -> NextOrder {
    NextOrder {
        session: SessionId::new("client"),
        workplace: Workplace::Worktrees,
        jobs: 1,
        busy: Vec::new(),
        keeps_going: false,
    }
}

fn running() -> World {
    World::working().in_terminal()
}

fn with_hold(kind: HoldKind) -> World {
    running().with_workflow(|workflow| workflow.hold = Some(Hold::for_task(kind, "stuck".into())))
}

/// A client has been started for the first task.
fn with_client() -> World {
    let mut world = running();
    world.workflow_facts().has_runner = Fact::Loaded(true);
    assert!(matches!(world.run(&next_order()), Order::Work(_)));
    world
}

#[test]
fn the_agent_gets_no_orders() {
    assert_eq!(
        World::working().refusal(&next_order()),
        say::people_only("run")
    );
}

#[test]
fn each_client_is_bound_to_one_task_and_one_worktree() {
    let world = with_client();
    assert_eq!(
        world
            .workflow()
            .owner
            .client(&SessionId::new("client"))
            .unwrap()
            .task,
        Some(1)
    );
    assert_eq!(world.workflow().run.of_task(1).unwrap().worktree, Some(1));
}

#[test]
fn the_runner_lists_the_tasks_itself_if_their_file_is_there() {
    let mut world = running()
        .with_spec(SPEC)
        .with_workflow(|workflow| workflow.progress = Progress::default());
    world.workflow_facts().task_list = Fact::Loaded(Some("- [ ] Quote commas".into()));
    let Order::Work(order) = world.run(&next_order()) else {
        panic!("no client is started");
    };
    assert!(say::in_english(&order.prompt).contains("Quote commas"));
    assert_eq!(world.workflow().phase(), Phase::Execution);
}

#[test]
fn a_closed_gate_or_a_checkpoint_is_waited_for() {
    let order = World::at_gate_1().in_terminal().run(&next_order());
    assert!(
        matches!(order, Order::Await(Barrier::Gate(Gate::Spec), _)),
        "{order:?}"
    );
    let mut world = running().with_workflow(|workflow| workflow.progress.finish_task(true));
    let order = world.run(&next_order());
    assert!(
        matches!(order, Order::Await(Barrier::Checkpoint, _)),
        "{order:?}"
    );
}

#[test]
fn after_the_last_task_the_run_finishes_and_gate_3_awaits_a_person() {
    let mut world = running().with_workflow(|workflow| workflow.progress.stage = Stage::Done);
    assert_eq!(world.run(&next_order()), Order::Finish);
    assert_eq!(
        world.workflow().gates.standing(Gate::Merge),
        Standing::Awaited
    );
}

#[test]
fn no_client_starts_while_the_checks_are_untrusted() {
    let mut world = running().with(|world| world.facts.withheld.checks = true);
    let reason = say::checks_untrusted().then(say::full_stop());
    assert_eq!(world.run(&next_order()), Order::Stop(reason));
}

#[test]
fn starting_a_run_lifts_a_pause_but_not_a_halt() {
    let mut paused = with_hold(HoldKind::Paused);
    paused.run(&RunEvent::Started);
    assert!(matches!(paused.run(&next_order()), Order::Work(_)));
    let mut halted = with_hold(HoldKind::Halted);
    halted.run(&RunEvent::Started);
    assert!(matches!(halted.run(&next_order()), Order::Stop(_)));
}

#[test]
fn keeping_going_defers_a_stuck_task() {
    let mut world = with_hold(HoldKind::Halted);
    let Order::Work(order) = world.run(&NextOrder {
        keeps_going: true,
        ..next_order()
    }) else {
        panic!("no client is started");
    };
    assert_eq!(world.workflow().progress.deferred, [0].into());
    assert_eq!(order.task, Some(2));
}

#[test]
fn a_clients_fault_costs_an_attempt_only_if_its_task_is_still_open() {
    let crash = ClientReport {
        session: SessionId::new("client"),
        step: ClientStep::Gone {
            dollars: 0.0,
            fault: Some("crashed".into()),
        },
        keeps_going: false,
    };
    let mut open = with_client();
    let _ = open.run(&crash);
    assert_eq!(open.workflow().budget.attempt, 2);
    let mut finished = with_client().with_workflow(|workflow| workflow.progress.finish_task(false));
    let _ = finished.run(&crash);
    assert_eq!(finished.workflow().budget.attempt, 1);
}

#[test]
fn a_client_whose_runner_has_died_is_the_owner_no_longer() {
    let mut world = with_client();
    world.workflow_facts().has_runner = Fact::Loaded(false);
    world.run(&catch_up());
    assert!(world.workflow().owner.has_ended());
    assert_eq!(
        world.workflow().interruption,
        Some(say::runner_was_killed())
    );
}
