//! The verdict on a tool call, and who may pass a gate.

use super::{World, approve};
use crate::config::Preset;
use crate::engine::{Call, CallVerdict, FileChange, Outcome};
use crate::guard::{CallAnalysis, Effect, Finding, Tamper};
use crate::model::risk::Risk;
use crate::model::{Channel, Event, InteractionMode, Job, Rule};
use crate::workflow::Checkout;

const DEPLOY: Effect = Effect::Risk(Risk::Deploy);

#[derive(Debug, PartialEq)]
enum Verdict {
    Passes,
    Asks(Rule),
    Denies(Rule),
}

fn call(effects: impl IntoIterator<Item = Effect>) -> Call {
    let findings = effects
        .into_iter()
        .map(|effect| Finding {
            effect,
            rule: "a-rule",
            part: "a part".into(),
        })
        .collect();
    Call {
        analysis: CallAnalysis {
            overwritten: Vec::new(),
            unknown_in: [].into(),
            findings,
            parts: Vec::new(),
        },
        can_ask: true,
        ..Call::default()
    }
}

fn edit(path: &str, effects: impl IntoIterator<Item = Effect>) -> Call {
    let change = FileChange {
        path: path.into(),
        checkout: Checkout::default(),
        makes_folder: false,
        unstashes: false,
    };
    Call {
        changes: vec![change],
        ..call(effects)
    }
}

fn high_risk() -> Rule {
    Rule::HighRisk("a-rule".into())
}

impl World {
    fn judge(mut self, call: &Call) -> Verdict {
        match self.run(call) {
            CallVerdict::FillIn(_) | CallVerdict::NoObjection | CallVerdict::AutoApprove => {
                Verdict::Passes
            }
            CallVerdict::Ask(objection) => Verdict::Asks(objection.rule),
            CallVerdict::Deny(objection) => Verdict::Denies(objection.rule),
        }
    }

    fn interactive(mut self) -> Self {
        self.facts.prefs.interaction.default_mode = InteractionMode::Interactive;
        self
    }

    fn confined_to_lib(mut self) -> Self {
        self.facts.prefs.scope.allowed_paths = vec!["lib".into()];
        self.facts.prefs.scope.strict = true;
        self
    }
}

#[test]
fn tampering_comes_before_the_interview() {
    let world = World::at_gate_1().owing_interview();
    let verdict = world.judge(&edit("a.py", [Effect::Tamper(Tamper::Hooks)]));
    assert_eq!(verdict, Verdict::Denies(Rule::OurHooks));
}

#[test]
fn the_interview_comes_before_the_gate_and_before_a_risk() {
    let at_gate = World::at_gate_1()
        .owing_interview()
        .judge(&edit("a.py", []));
    assert_eq!(at_gate, Verdict::Denies(Rule::InterviewDue));
    let risky = World::new().owing_interview().judge(&call([DEPLOY]));
    assert_eq!(risky, Verdict::Denies(Rule::InterviewDue));
}

#[test]
fn the_gate_comes_before_the_scope_and_that_before_a_risk() {
    let risky_edit = edit("a.py", [DEPLOY]);
    let at_gate = World::at_gate_1().confined_to_lib().judge(&risky_edit);
    assert_eq!(at_gate, Verdict::Denies(Rule::GateClosed));
    let working = World::working().confined_to_lib().judge(&risky_edit);
    assert_eq!(working, Verdict::Denies(Rule::OutOfScope));
}

#[test]
fn a_risk_comes_before_the_interaction_mode() {
    let risky = World::working()
        .interactive()
        .judge(&edit("a.py", [DEPLOY]));
    assert_eq!(risky, Verdict::Asks(high_risk()));
    let plain = World::working().interactive().judge(&edit("a.py", []));
    assert_eq!(plain, Verdict::Asks(Rule::InteractiveMode));
}

#[test]
fn a_risk_is_denied_where_nobody_can_be_asked() {
    let unasked = Call {
        can_ask: false,
        ..call([DEPLOY])
    };
    assert_eq!(
        World::working().judge(&unasked),
        Verdict::Denies(high_risk())
    );
}

#[test]
fn source_is_open_once_gates_1_and_2_are_passed() {
    assert_eq!(World::working().judge(&edit("a.py", [])), Verdict::Passes);
}

#[test]
fn what_changes_no_source_always_passes() {
    for harmless in [edit("notes.md", []), call([])] {
        let world = World::at_gate_1().owing_interview();
        assert_eq!(world.judge(&harmless), Verdict::Passes);
    }
}

#[test]
fn a_waived_gate_is_logged_when_it_is_in_the_way_and_not_before() {
    let world = World::at_gate_1().with(|world| world.facts.prefs.gates.preset = Preset::Solo);
    assert_eq!(world.events(&edit("notes.md", [])), []);
    let events = world.events(&edit("a.py", []));
    assert!(
        matches!(events[..], [Event::Bypass(_), Event::Bypass(_)]),
        "{events:?}"
    );
}

#[test]
fn an_unknown_command_is_watched_only_under_a_closed_gate() {
    let unknown = call([Effect::Unknown]);
    let sample = Job::Sample(vec![String::new()]);
    assert_eq!(
        World::at_gate_1().decide(&unknown).outcome,
        Outcome::Awaits(sample)
    );
    assert_eq!(World::working().judge(&unknown), Verdict::Passes);
}

#[test]
fn no_channel_that_the_model_can_write_to_gives_consent() {
    let approve = approve(Some("hurry"));
    let channels = [
        (Channel::Agent, false),
        (Channel::Prompt, false),
        (Channel::Hook, false),
        (Channel::Click, true),
    ];
    for (channel, passes) in channels {
        let world = World::at_gate_1().with(|world| world.facts.actor.channel = channel);
        let outcome = world.decide(&approve).outcome;
        assert_eq!(
            matches!(outcome, Outcome::Verdict(_)),
            passes,
            "{channel}: {outcome:?}"
        );
    }
}
