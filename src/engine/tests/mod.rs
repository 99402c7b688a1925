//! The rules, decided from values: no file, no process.

mod call;
mod stop;

use std::path::PathBuf;

use super::{
    Decision, Facts, Fetched, Input, JobResults, Outcome, Sessions, State, Target, decide,
};
use crate::config::{Preferences, Withheld};
use crate::interview::{Cause, Owed};
use crate::model::{Actor, Channel, Event, Fact, Gate, Need, SessionId, Time, WorkflowId};
use crate::workflow::{
    Checkout, DocumentTexts, How, Inspection, Owner, Pass, Progress, Stage, WorkFolder, Workflow,
    WorkflowFacts,
};

/// A state and the facts beside it. Every fact is loaded, and no job has run.
pub struct World {
    pub state: State,
    pub facts: Facts,
}

impl World {
    /// Session A, attended, in a project with no git and no workflow.
    pub fn new() -> Self {
        let actor = Actor {
            session: Some(SessionId::new("A")),
            channel: Channel::Hook,
            attended: true,
        };
        let state = State {
            sessions: Sessions::new([].into(), [].into(), &actor),
            ..State::default()
        };
        let fetched = Fetched {
            default_branch: Fact::Loaded(None),
            protected_tips: Fact::Loaded([].into()),
            moved_refs: Fact::Loaded(Vec::new()),
            former_names: Fact::Loaded(Vec::new()),
            person_name: Fact::Loaded(None),
            interview_spec: Fact::Loaded(None),
            text_before: Fact::Loaded(String::new()),
            last_ended: [(None, None)].into(),
            workflows: [(WorkflowId::default(), facts_without_git())].into(),
        };
        let facts = Facts {
            now: Time::parse("2026-02-03").unwrap(),
            root: PathBuf::from("/shop"),
            prefix: String::new(),
            actor,
            target: Target::Implied,
            typed: None,
            here: Checkout::default(),
            prefs: Preferences::default(),
            withheld: Withheld::default(),
            repairs: Vec::new(),
            delivery: None,
            fetched,
            jobs: JobResults::default(),
        };
        Self { state, facts }
    }

    pub fn at_gate_1() -> Self {
        let mut world = Self::new();
        let workflow = Workflow {
            owner: Owner::session(&SessionId::new("A")),
            updated_at: world.facts.now,
            ..Workflow::default()
        };
        world.state.workflows.subject = Some(workflow.id);
        world.state.workflows.add(workflow);
        world
    }

    /// At the first of two tasks.
    pub fn working() -> Self {
        Self::at_gate_1().with_workflow(|workflow| {
            for gate in [Gate::Spec, Gate::Review] {
                workflow
                    .gates
                    .pass(gate, Pass::new(How::Approved, Time::default(), None));
            }
            workflow.progress = Progress {
                stage: Stage::Working,
                total: 2,
                ..Progress::default()
            };
        })
    }

    pub fn with(mut self, change: impl FnOnce(&mut Self)) -> Self {
        change(&mut self);
        self
    }

    pub fn with_workflow(mut self, change: impl FnOnce(&mut Workflow)) -> Self {
        change(self.state.workflows.subject_mut().unwrap());
        self
    }

    pub fn owing_interview(mut self) -> Self {
        let interviews = &mut self.state.sessions.current.interviews;
        interviews.owe(Owed::firm(Cause::Vague, "x"));
        self
    }

    pub fn workflow(&self) -> &Workflow {
        self.state.workflows.subject().unwrap()
    }

    pub fn try_decide<I: Input>(&self, input: &I) -> Result<Decision<I::Verdict>, Vec<Need>> {
        decide(&self.state, &self.facts, input)
    }

    pub fn decide<I: Input>(&self, input: &I) -> Decision<I::Verdict> {
        self.try_decide(input)
            .unwrap_or_else(|needs| panic!("not loaded: {needs:?}"))
    }

    /// Decides, and keeps the new state.
    pub fn run<I: Input>(&mut self, input: &I) -> I::Verdict {
        let decision = self.decide(input);
        self.state = decision.state;
        match decision.outcome {
            Outcome::Verdict(verdict) => verdict,
            Outcome::Refused(error) => panic!("refused: {error:?}"),
            Outcome::Awaits(job) => panic!("awaits {job:?}"),
        }
    }

    /// What the input would log.
    pub fn events(&self, input: &impl Input) -> Vec<Event> {
        let logged = self.decide(input).outbox.events;
        logged.into_iter().map(|labelled| labelled.event).collect()
    }
}

fn facts_without_git() -> WorkflowFacts {
    WorkflowFacts {
        checkout: Fact::Loaded(WorkFolder {
            path: PathBuf::from("/shop"),
            is_checked_out: true,
        }),
        documents: Fact::Loaded(DocumentTexts::default()),
        task_list: Fact::Loaded(None),
        branch: Fact::Loaded(None),
        is_visiting: Fact::Loaded(false),
        inspection: Fact::Loaded(Inspection::default()),
        weakenings: Fact::Loaded(Vec::new()),
        approved_texts: Fact::Loaded([].into()),
        report_data: Fact::NotLoaded,
        has_runner: Fact::Loaded(false),
    }
}
