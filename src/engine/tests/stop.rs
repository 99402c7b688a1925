//! The Stop table, and the task loop behind it.

use super::World;
use crate::config::Preset;
use crate::engine::stop::{Conversation, Row, WorkflowRow, row};
use crate::engine::{CheckRun, Outcome, Stop, StopVerdict, View};
use crate::model::time::DAY;
use crate::model::{Barrier, Event, Fact, Gate, Job, Phase, SessionId};
use crate::workflow::waivers::Waiver;
use crate::workflow::{Checks, CommandRun, Ending, Hold, HoldKind, Owner, Progress};

const AT_GATE_1: Row = Row::Workflow(WorkflowRow::AtBarrier(Barrier::Gate(Gate::Spec)));

fn stop(message: &str) -> Stop {
    Stop {
        message: message.into(),
        ..Stop::default()
    }
}

impl World {
    fn row_after(&self, conversation: Conversation) -> Row {
        row(
            View {
                state: &self.state,
                facts: &self.facts,
            },
            conversation,
        )
    }

    fn row(&self) -> Row {
        self.row_after(Conversation::default())
    }

    fn with_checks() -> Self {
        Self::working().with(|world| world.facts.prefs.verify.commands = vec!["make test".into()])
    }

    fn run_checks(&mut self, ending: Ending) {
        let run = CommandRun {
            command: "make test".into(),
            ending,
            output: "no".into(),
            results: Default::default(),
        };
        let outcome = Checks {
            runs: vec![run],
            ..Checks::default()
        }
        .into();
        let position = self.facts.position_of(self.workflow());
        self.facts.jobs.checks = Fact::Loaded(CheckRun { position, outcome });
    }
}

#[test]
fn without_a_workflow_or_with_a_parked_one_nothing_is_owed() {
    assert_eq!(World::new().row(), Row::NothingOwed);
    let parked =
        World::at_gate_1().with_workflow(|workflow| workflow.parked = Some("hotfix".into()));
    assert_eq!(parked.row(), Row::NothingOwed);
}

#[test]
fn an_interview_comes_before_the_task() {
    assert_eq!(World::working().row(), Row::Workflow(WorkflowRow::HasTask));
    assert_eq!(World::working().owing_interview().row(), Row::InterviewOwed);
}

#[test]
fn an_interview_that_nobody_is_there_for_stops_the_work() {
    let mut world = World::working().owing_interview();
    world.facts.actor.attended = false;
    assert_eq!(world.row(), Row::NothingOwed);
}

#[test]
fn an_agent_that_has_asked_or_answered_is_not_pressed_for_the_interview() {
    let world = World::new().owing_interview();
    let asked = Conversation {
        asked: true,
        ..Conversation::default()
    };
    let answering = Conversation {
        answering: true,
        ..Conversation::default()
    };
    assert_eq!(world.row_after(asked), Row::NothingOwed);
    assert_eq!(world.row_after(answering), Row::NothingOwed);
}

#[test]
fn a_workflow_without_an_owner_is_taken_and_another_sessions_is_left() {
    let unowned = World::at_gate_1().with_workflow(|workflow| workflow.owner = Owner::Awaited);
    assert_eq!(unowned.row(), Row::Workflow(WorkflowRow::Unowned));
    let other = Owner::session(&SessionId::new("B"));
    let theirs = World::at_gate_1().with_workflow(|workflow| workflow.owner = other);
    assert_eq!(theirs.row(), Row::NothingOwed);
}

#[test]
fn a_paused_loop_owes_nothing() {
    let pause = Hold::new(HoldKind::Paused, "tired".into());
    let world = World::working().with_workflow(|workflow| workflow.hold = Some(pause));
    assert_eq!(world.row(), Row::NothingOwed);
}

#[test]
fn a_loop_left_for_over_a_day_is_stale() {
    let mut world = World::working();
    world.facts.now = world.facts.now.plus(2 * DAY);
    assert_eq!(world.row(), Row::Workflow(WorkflowRow::Stale));
}

#[test]
fn a_gate_holds_unless_it_is_waived() {
    let mut world = World::at_gate_1();
    assert_eq!(world.row(), AT_GATE_1);
    world.facts.prefs.gates.preset = Preset::Solo;
    let waiver = Waiver::Preference("gates.preset");
    assert_eq!(
        world.row(),
        Row::Workflow(WorkflowRow::Waived(Gate::Spec, waiver))
    );
}

#[test]
fn a_reopened_gate_comes_before_the_task() {
    let world = World::working().with_workflow(|workflow| workflow.gates.reopen(Gate::Spec));
    assert_eq!(world.row(), AT_GATE_1);
}

#[test]
fn after_gate_2_the_tasks_are_owed() {
    let world = World::working().with_workflow(|workflow| workflow.progress = Progress::default());
    assert_eq!(world.row(), Row::Workflow(WorkflowRow::TasksOwed));
}

#[test]
fn a_completion_waits_for_the_checks_and_counts_if_they_pass() {
    let mut world = World::with_checks();
    assert_eq!(
        world.decide(&stop("TASK_COMPLETE")).outcome,
        Outcome::Awaits(Job::RunChecks)
    );
    world.run_checks(Ending::Passed);
    assert!(matches!(
        world.run(&stop("TASK_COMPLETE")),
        StopVerdict::Block(_)
    ));
    assert_eq!(world.workflow().progress.done, 1);
    assert_eq!(world.workflow().budget.attempt, 1);
}

#[test]
fn failed_checks_cost_an_attempt() {
    let mut world = World::with_checks();
    world.run_checks(Ending::Failed);
    assert!(matches!(
        world.run(&stop("TASK_COMPLETE")),
        StopVerdict::Block(_)
    ));
    assert_eq!(world.workflow().progress.done, 0);
    assert_eq!(world.workflow().budget.attempt, 2);
}

#[test]
fn one_tasks_checks_do_not_count_for_the_next() {
    let mut world = World::with_checks();
    world.run_checks(Ending::Passed);
    let world = world.with_workflow(|workflow| workflow.progress.done = 1);
    assert_eq!(
        world.decide(&stop("TASK_COMPLETE")).outcome,
        Outcome::Awaits(Job::RunChecks)
    );
}

#[test]
fn a_loop_that_never_hears_a_signal_halts() {
    let mut world = World::working();
    for _ in 0..4 {
        assert!(matches!(world.run(&stop("Hmm.")), StopVerdict::Block(_)));
    }
    assert!(matches!(
        world.events(&stop("Hmm."))[..],
        [Event::LoopHalted { .. }]
    ));
    assert_eq!(world.run(&stop("Hmm.")), StopVerdict::LetStop);
}

#[test]
fn the_last_task_leads_to_gate_3_in_the_same_stop() {
    let mut world = World::working().with_workflow(|workflow| workflow.progress.done = 1);
    assert_eq!(
        world.run(&stop("TASK_COMPLETE")),
        StopVerdict::BlockToAskApproval
    );
    assert_eq!(world.workflow().phase(), Phase::Verification);
    assert_eq!(world.workflow().awaited_gate(), Some(Gate::Merge));
}
