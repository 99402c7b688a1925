//! What `decide` promises, whatever the input.

use super::{World, approve, catch_up};
use crate::engine::{Command, Delivery, Facts, Input, Outcome, State, View};
use crate::model::time::MINUTE;
use crate::model::{
    Decided, Error, ErrorKind, Event, Fact, Gate, Need, Outbox, WorkflowId, WorkflowNeed,
};
use crate::workflow::tests::{SPEC, events};

/// Changes the state, logs, writes a file and speaks, and only then refuses.
struct LateRefusal;

impl Input for LateRefusal {
    type Verdict = ();

    fn needs(&self, _: View) -> Vec<Need> {
        Vec::new()
    }

    fn apply(&self, state: &mut State, _: &Facts, out: &mut Outbox) -> Decided<()> {
        state.workflows.require_mut()?.parked = Some("half done".into());
        out.log(Event::RunStarted);
        out.write("review.md", "half done");
        out.tell_person("half done".into());
        Err(Error::new("no", "").into())
    }
}

fn need(need: WorkflowNeed) -> Need {
    Need::Workflow(WorkflowId::default(), need)
}

impl World {
    /// The same event reaches this registration of the hook.
    fn deliver_to(&mut self, registration: &str) {
        self.facts.delivery = Some(Delivery {
            event: "event".into(),
            registration: registration.into(),
        });
    }

    /// The registration `user` has acted on an event.
    fn after_delivery() -> Self {
        let mut world = Self::working();
        world.deliver_to("user");
        world.run(&Command::Pause);
        world
    }

    fn is_repeat(&self) -> bool {
        let handled = Outcome::Refused(ErrorKind::HandledByAnotherRegistration.into());
        self.decide(&catch_up()).outcome == handled
    }
}

#[test]
fn the_facts_that_an_input_lists_are_asked_for_together() {
    let mut world = World::at_gate_1().in_terminal();
    world.facts.fetched.protected_tips = Fact::NotLoaded;
    world.workflow_facts().branch = Fact::NotLoaded;
    let needs = world.try_decide(&catch_up()).unwrap_err();
    assert_eq!(
        needs[..2],
        [Need::ProtectedTips, need(WorkflowNeed::Branch)]
    );
}

#[test]
fn a_fact_that_is_not_loaded_is_asked_for_and_not_taken_for_absent() {
    let mut world = World::at_gate_1().in_terminal().with_spec(SPEC);
    world.workflow_facts().documents = Fact::NotLoaded;
    assert_eq!(
        world.try_decide(&approve(None)).unwrap_err(),
        [need(WorkflowNeed::Documents)]
    );
}

#[test]
fn a_refusal_keeps_the_catching_up_and_nothing_of_the_input() {
    let world = World::at_gate_1()
        .with_spec(SPEC)
        .approved()
        .with_spec("# Import");
    let caught_up = world.decide(&catch_up());
    let refused = world.decide(&LateRefusal);
    assert_eq!(refused.outcome, Outcome::Refused(Error::new("no", "")));
    assert!(refused.state.is_stored_as(&caught_up.state));
    assert_eq!(refused.outbox, caught_up.outbox);
    assert_eq!(
        events(refused.outbox),
        [Event::GateReopened { gate: Gate::Spec }]
    );
}

#[test]
fn a_session_that_changes_nothing_is_idle_for_five_minutes_at_a_time() {
    let mut world = World::working();
    world.run(&catch_up());
    world.deliver_to("user");
    world.facts.now = world.facts.now.plus(5 * MINUTE);
    assert!(world.decide(&catch_up()).is_idle(&world.state));
    world.facts.now = world.facts.now.plus(MINUTE);
    assert!(!world.decide(&catch_up()).is_idle(&world.state));
}

#[test]
fn a_second_registration_does_not_act_on_the_same_event() {
    let mut world = World::after_delivery();
    world.deliver_to("project");
    assert!(world.is_repeat());
}

#[test]
fn an_event_is_new_if_it_reaches_the_same_registration_or_comes_a_minute_later() {
    let mut world = World::after_delivery();
    assert!(!world.is_repeat());
    world.deliver_to("project");
    world.facts.now = world.facts.now.plus(MINUTE);
    assert!(!world.is_repeat());
}
