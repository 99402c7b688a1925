//! The task list, progress through it, and the budget.

use super::{Fixture, at_gate_1, events, past_gate_2};
use crate::config::{Cap, Preferences};
use crate::model::{Barrier, Decided, Event, Gate, Outbox, Undecided};
use crate::say;
use crate::workflow::task_list::{self, List};
use crate::workflow::{Budget, Stage, Workflow};

fn list(workflow: &mut Workflow, text: &str) -> Decided<Vec<Event>> {
    let list = List::Document {
        path: "tasks.md".into(),
        text: text.into(),
    };
    let mut out = Outbox::default();
    task_list::list(workflow, Fixture::new().context(), &list, &mut out)?;
    Ok(events(out))
}

fn working_on(text: &str) -> Workflow {
    let mut workflow = past_gate_2(Stage::Unlisted);
    list(&mut workflow, text).unwrap();
    workflow
}

/// Finishes every task, and returns the indices of those that were followed by a checkpoint.
fn checkpoints(mut workflow: Workflow, inspect_each: bool) -> Vec<u32> {
    let mut checkpoints = Vec::new();
    while workflow.progress.has_task() {
        workflow.progress.finish_task(inspect_each);
        checkpoints.extend(workflow.progress.checkpoint.take());
    }
    checkpoints
}

#[test]
fn tasks_are_refused_before_gate_1() {
    let Err(Undecided::Refused(error)) = list(&mut at_gate_1(), "- [ ] Export") else {
        panic!("the tasks were not refused");
    };
    assert_eq!(error.cause, say::tasks_too_early(Barrier::Gate(Gate::Spec)));
}

#[test]
fn a_tick_in_the_first_list_is_earlier_work_unless_it_is_a_checkpoint() {
    let progress = working_on("- [x] Export\n- [x] Quote [checkpoint]\n- [ ] Document").progress;
    assert_eq!((progress.done, progress.total), (1, 3));
}

#[test]
fn a_later_list_keeps_a_dropped_checkpoint_and_refills_no_budget() {
    let mut workflow = working_on("- [ ] Export\n- [ ] Quote [checkpoint]");
    workflow.budget.attempt = 3;
    assert_eq!(
        list(&mut workflow, "- [ ] Export\n- [ ] Document").unwrap(),
        [
            Event::CheckpointMoved,
            Event::TasksDropped {
                titles: vec!["Quote".into()]
            },
            Event::TasksListed { total: 2, done: 0 },
        ]
    );
    assert_eq!(workflow.budget.attempt, 3);
    assert_eq!(checkpoints(workflow, false), [0]);
}

#[test]
fn checkpoint_mode_stops_after_the_marked_tasks_or_else_after_all() {
    assert_eq!(
        checkpoints(working_on("- [ ] Export\n- [ ] Quote [checkpoint]"), true),
        [1]
    );
    assert_eq!(
        checkpoints(working_on("- [ ] Export\n- [ ] Quote"), true),
        [0, 1]
    );
}

#[test]
fn a_long_list_raises_the_default_cap_but_not_one_that_a_person_set() {
    let mut prefs = Preferences::default();
    prefs.execution.max_global_iterations = Cap::Default(10);
    let mut budget = Budget::new(&prefs);
    assert_eq!(budget.fit(10, &prefs), None);
    budget.fit(11, &prefs);
    assert_eq!(budget.iteration_cap(&prefs), 21);

    prefs.execution.max_global_iterations = Cap::Set(10);
    assert_eq!(
        budget.fit(11, &prefs),
        Some(say::cap_too_small(10_u32, 11_u32))
    );
    assert_eq!(budget.iteration_cap(&prefs), 10);
}
