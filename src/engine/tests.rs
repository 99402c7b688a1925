//! The Stop table and the verdict on a call, decided from values: no file, no process.

use std::path::PathBuf;

use super::stop::{Row, Talk, WorkflowRow, row};
use super::*;
use crate::config::{Preferences, Preset, Withheld};
use crate::guard::{Effect, Finding, Reading, Tamper};
use crate::interview::{Cause, Owed};
use crate::model::risk::Risk;
use crate::model::time::DAY;
use crate::model::{
    Actor, Barrier, Entry, Event, Gate, InteractionMode, Need, Phase, Rule, Time, Undecided,
};
use crate::workflow::waivers::Waiver;
use crate::workflow::{
    Bound, Checkout, Checks, Evidence, Hold, HoldKind, How, Inspection, Owner, Pass, Progress,
    Stage, Standing, Workflow,
};

const ID: &str = "w1";

/// Session A, attended, in a project with no workflow.
struct World {
    state: State,
    facts: Facts,
}

impl World {
    fn new() -> Self {
        let actor = Actor {
            session: Some("A".into()),
            channel: Channel::Hook,
            attended: true,
        };
        let state = State {
            sessions: Sessions::new([].into(), &actor),
            ..State::default()
        };
        let without_git = Inspection {
            change: None,
            approved: None,
            uncommitted: [].into(),
            snapshot: None,
            task_files: None,
            is_checked_out: true,
            uncommitted_documents: Vec::new(),
        };
        let facts = Facts {
            now: Time::parse("2026-02-03").unwrap(),
            root: PathBuf::from("/shop"),
            actor,
            prefs: Preferences::default(),
            withheld: Withheld::default(),
            evidence: [(
                ID.into(),
                Evidence {
                    inspection: Some(without_git),
                    ..Evidence::default()
                },
            )]
            .into(),
            prefix: String::new(),
            here: Checkout::default(),
            default_branch: None,
            renamed: None,
            is_visiting: false,
            held_tips: None,
            shipments: None,
            interview_spec: None,
            sample: None,
            rescues: None,
            text_before: None,
            person: None,
            typed: None,
            signature: None,
        };
        Self { state, facts }
    }

    fn at_gate_1() -> Self {
        let mut world = Self::new();
        let owner = Owner::Session("A".into());
        let workflow = Workflow {
            id: ID.into(),
            owner,
            updated_at: world.facts.now,
            ..Workflow::default()
        };
        world.state.workflows = Workflows {
            all: vec![workflow],
            subject: Some(ID.into()),
            ..Workflows::default()
        };
        world
    }

    /// At the first of two tasks.
    fn working() -> Self {
        Self::at_gate_1().with_workflow(|workflow| {
            for gate in [Gate::Spec, Gate::Review] {
                let pass = Pass {
                    how: How::Approved,
                    at: Time::default(),
                    bound: Bound::Nothing,
                    by: None,
                    channel: None,
                    is_by_autonomy: false,
                    checksum: None,
                };
                workflow.gates.set(gate, Standing::Passed(pass));
            }
            workflow.progress = Progress {
                stage: Stage::Working,
                total: 2,
                ..Progress::default()
            };
        })
    }

    fn with(mut self, change: impl FnOnce(&mut Self)) -> Self {
        change(&mut self);
        self
    }

    fn with_workflow(self, change: impl FnOnce(&mut Workflow)) -> Self {
        self.with(|world| change(world.state.workflows.subject_mut().unwrap()))
    }

    fn owing_interview(self) -> Self {
        self.with(|world| {
            world
                .state
                .sessions
                .current
                .interview
                .owe(Owed::firm(Cause::Vague, "x"))
        })
    }

    fn row(&self, talk: Talk) -> Row {
        row(
            View {
                state: &self.state,
                facts: &self.facts,
            },
            talk,
        )
    }

    fn decide<I: Input>(&self, input: &I) -> Decided<Decision<I::Verdict>> {
        decide(self.state.clone(), &self.facts, input)
    }

    /// The rule that objects to the call, and whether it denies.
    fn objection(&self, call: &Call) -> Option<(Rule, bool)> {
        match self.decide(call).unwrap().verdict {
            CallVerdict::Pass | CallVerdict::Allow => None,
            CallVerdict::Ask(objection) => Some((objection.rule, false)),
            CallVerdict::Deny(objection) => Some((objection.rule, true)),
        }
    }
}

fn stop(message: &str) -> Stop {
    Stop {
        message: message.into(),
        ..Stop::default()
    }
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
        reading: Reading {
            findings,
            parts: Vec::new(),
        },
        can_ask: true,
        ..Call::default()
    }
}

fn edit(path: &str, more: impl IntoIterator<Item = Effect>) -> Call {
    Call {
        changes: vec![Change {
            path: path.into(),
            checkout: Checkout::default(),
            makes_folder: false,
            unstashes: false,
        }],
        ..call(more)
    }
}

#[test]
fn each_row_of_the_stop_table_beats_those_below_it() {
    let of_workflow = Row::Workflow;
    let gate_1 = Barrier::Gate(Gate::Spec);
    let paused = Hold::new(HoldKind::Paused, "tired".into());
    let solo = Waiver::Preference("gates.preset");
    for (world, wanted) in [
        (World::working().owing_interview(), Row::InterviewOwed),
        (World::new(), Row::NothingOwed),
        (
            World::at_gate_1().with_workflow(|w| w.parked = Some("hotfix".into())),
            Row::NothingOwed,
        ),
        (
            World::at_gate_1().with_workflow(|w| w.owner = Owner::Awaited),
            of_workflow(WorkflowRow::Unowned),
        ),
        (
            World::at_gate_1().with_workflow(|w| w.owner = Owner::Session("B".into())),
            Row::NothingOwed,
        ),
        (
            World::working().with_workflow(|w| w.hold = Some(paused)),
            Row::NothingOwed,
        ),
        (
            World::working().with(|w| w.facts.now = w.facts.now.plus(2 * DAY)),
            of_workflow(WorkflowRow::Stale),
        ),
        (
            World::at_gate_1().with(|w| w.facts.prefs.gates.preset = Preset::Solo),
            of_workflow(WorkflowRow::Waived(Gate::Spec, solo)),
        ),
        (
            World::at_gate_1(),
            of_workflow(WorkflowRow::AtBarrier(gate_1)),
        ),
        (
            World::working().with_workflow(|w| w.gates.reopen(Gate::Spec)),
            of_workflow(WorkflowRow::AtBarrier(gate_1)),
        ),
        (
            World::working()
                .owing_interview()
                .with(|w| w.facts.actor.attended = false),
            Row::NothingOwed,
        ),
        (World::working(), of_workflow(WorkflowRow::TaskInHand)),
        (
            World::working().with_workflow(|w| w.progress = Progress::default()),
            of_workflow(WorkflowRow::TasksOwed),
        ),
        (
            World::at_gate_1().with_workflow(|w| w.adopted_in = Some(Phase::Spec)),
            Row::NothingOwed,
        ),
    ] {
        assert_eq!(world.row(Talk::default()), wanted, "{:#?}", world.state);
    }
}

#[test]
fn an_agent_that_has_asked_or_answered_is_not_pressed_for_the_interview() {
    let world = World::new().owing_interview();
    for talk in [
        Talk {
            asked: true,
            ..Talk::default()
        },
        Talk {
            answering: true,
            ..Talk::default()
        },
    ] {
        assert_eq!(world.row(talk), Row::NothingOwed);
    }
}

#[test]
fn a_completion_needs_the_checks_and_counts_only_if_they_pass() {
    let mut world =
        World::working().with(|w| w.facts.prefs.verify.commands = vec!["make test".into()]);
    assert_eq!(
        world.decide(&stop("TASK_COMPLETE")).unwrap_err(),
        Undecided::Needs(Need::Checks)
    );
    for (checks, done, attempt) in [
        (
            Checks::Failed {
                command: "make test".into(),
                output: "no".into(),
            },
            0,
            2,
        ),
        (Checks::Passed, 1, 1),
    ] {
        let evidence = world.facts.evidence.get_mut(ID).unwrap();
        evidence.checks = Some(checks);
        evidence.weakenings = Some(Vec::new());
        let workflow = world
            .decide(&stop("TASK_COMPLETE"))
            .unwrap()
            .state
            .workflows
            .all
            .remove(0);
        assert_eq!(
            (workflow.progress.done, workflow.budget.attempt),
            (done, attempt)
        );
    }
}

#[test]
fn a_loop_that_never_hears_a_signal_halts() {
    let mut world = World::working();
    let mut blocks = 0;
    while let Decision {
        verdict: StopVerdict::Block(_),
        state,
        ..
    } = world.decide(&stop("Hmm.")).unwrap()
    {
        world.state = state;
        blocks += 1;
    }
    let last = world.decide(&stop("Hmm.")).unwrap();
    assert_eq!(blocks, 4);
    assert!(matches!(
        last.outbox.events.as_slice(),
        [Entry {
            event: Event::LoopHalted { .. },
            ..
        }]
    ));
}

#[test]
fn the_last_task_leads_to_gate_3_in_the_same_stop() {
    let world = World::working().with_workflow(|workflow| workflow.progress.done = 1);
    let Decision { verdict, state, .. } = world.decide(&stop("TASK_COMPLETE")).unwrap();
    let workflow = state.workflows.subject().unwrap();
    assert_eq!(verdict, StopVerdict::Ask);
    assert_eq!(
        (workflow.phase(), workflow.awaited_gate()),
        (Phase::Verification, Some(Gate::Merge))
    );
}

#[test]
fn the_strictest_rule_about_a_call_wins() {
    let (risk, tamper) = (Effect::Risk(Risk::Deploy), Effect::Tamper(Tamper::Hooks));
    let high_risk = Rule::HighRisk("a-rule".into());
    let interactive =
        |w: &mut World| w.facts.prefs.interaction.default_mode = InteractionMode::Interactive;
    let strict = |w: &mut World| {
        w.facts.prefs.scope.allowed_paths = vec!["lib".into()];
        w.facts.prefs.scope.strict = true;
    };
    for (world, call, wanted) in [
        (
            World::at_gate_1().owing_interview(),
            edit("a.py", [tamper]),
            Some((Rule::OurHooks, true)),
        ),
        (
            World::at_gate_1().owing_interview(),
            edit("a.py", []),
            Some((Rule::InterviewDue, true)),
        ),
        (
            World::new().owing_interview(),
            call([risk.clone()]),
            Some((Rule::InterviewDue, true)),
        ),
        (
            World::at_gate_1().with(strict),
            edit("a.py", [risk.clone()]),
            Some((Rule::GateClosed, true)),
        ),
        (
            World::working().with(strict),
            edit("a.py", [risk.clone()]),
            Some((Rule::OutOfScope, true)),
        ),
        (
            World::working().with(interactive),
            edit("a.py", [risk.clone()]),
            Some((high_risk.clone(), false)),
        ),
        (
            World::working(),
            Call {
                can_ask: false,
                ..call([risk])
            },
            Some((high_risk, true)),
        ),
        (
            World::working().with(interactive),
            edit("a.py", []),
            Some((Rule::InteractiveMode, false)),
        ),
        (World::working(), edit("a.py", []), None),
        (
            World::at_gate_1().owing_interview(),
            edit("notes.md", []),
            None,
        ),
        (World::at_gate_1().owing_interview(), call([]), None),
    ] {
        assert_eq!(world.objection(&call), wanted, "{call:#?}");
    }
}

#[test]
fn a_waived_gate_is_logged_when_it_is_in_the_way_and_not_before() {
    let world = World::at_gate_1().with(|w| w.facts.prefs.gates.preset = Preset::Solo);
    assert_eq!(
        world.decide(&edit("notes.md", [])).unwrap().outbox.events,
        []
    );
    let events = world.decide(&edit("a.py", [])).unwrap().outbox.events;
    assert!(
        matches!(
            events.as_slice(),
            [
                Entry {
                    event: Event::Bypass(_),
                    ..
                },
                Entry {
                    event: Event::Bypass(_),
                    ..
                }
            ]
        ),
        "{events:?}"
    );
}

#[test]
fn an_unknown_command_is_watched_only_under_a_closed_gate() {
    assert_eq!(
        World::at_gate_1()
            .decide(&call([Effect::Unknown]))
            .unwrap_err(),
        Undecided::Needs(Need::Sample(String::new()))
    );
    assert_eq!(World::working().objection(&call([Effect::Unknown])), None);
}

#[test]
fn no_channel_that_the_model_can_write_to_gives_consent() {
    let approve = Command::Approve {
        subject: None,
        force: Some("hurry".into()),
        lane: None,
        sign: false,
    };
    for (channel, passes) in [
        (Channel::Agent, false),
        (Channel::Prompt, false),
        (Channel::Hook, false),
        (Channel::Click, true),
    ] {
        let world = World::at_gate_1().with(|w| w.facts.actor.channel = channel);
        assert_eq!(world.decide(&approve).is_ok(), passes, "{channel}");
    }
}
