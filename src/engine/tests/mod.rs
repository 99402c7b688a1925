//! The rules, decided from values: no file, no process.

mod approval;
mod call;
mod catch_up;
mod decision;
mod landing;
mod merged;
mod run;
mod stop;
mod workflows;

use std::path::PathBuf;

use super::landing::merged::branch_state;
use super::{
    Command, Decision, Facts, Fetched, Input, JobResults, Outcome, Query, Sessions, State, Target,
    decide, needs,
};
use crate::config::{Preferences, Withheld};
use crate::interview::{Cause, Owed};
use crate::model::{
    Actor, BypassReason, Channel, Event, Fact, Gate, Job, Message, Need, SessionId, Time,
    WorkflowId,
};
use crate::workflow::tests::{Repo, events, facts_without_git, usual_documents};
use crate::workflow::{
    Checkout, DocumentTexts, How, Inspection, Owner, Pass, Progress, ReportData, Stage, Workflow,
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
            heads: [(String::new(), None)].into(),
            default_branch: Fact::Loaded(None),
            protected_tips: Fact::Loaded([].into()),
            moved_refs: Fact::Loaded(Vec::new()),
            former_names: Fact::Loaded(Vec::new()),
            person_name: Fact::Loaded(None),
            interview_spec: Fact::Loaded(None),
            text_before: Fact::Loaded(Some(String::new())),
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
        interviews.owe(Owed::binding(Cause::Vague, "x"));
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
            Outcome::Awaits(Job::SignForPerson(_)) => {
                self.facts.jobs.kept_key_signature = Fact::Loaded(Err("No key.".into()));
                self.run(input)
            }
            Outcome::Awaits(job) => panic!("awaits {job:?}"),
        }
    }

    /// What the input would log.
    pub fn events(&self, input: &impl Input) -> Vec<Event> {
        events(self.decide(input).outbox)
    }
}

impl World {
    /// Session A owns the workflow, and is in its checkout.
    fn in_repo(repo: &Repo, mut workflow: Workflow) -> Self {
        let mut world = Self::new();
        workflow.owner = Owner::session(&SessionId::new("A"));
        world.facts.here = workflow.place.home.clone();
        world.state.workflows.subject = Some(workflow.id);
        world.state.workflows.add(workflow);
        world.look_at(repo);
        world
    }

    /// Loads what git says of each workflow now.
    fn look_at(&mut self, repo: &Repo) {
        let fetched = &mut self.facts.fetched;
        fetched.default_branch = Fact::Loaded(repo.default_branch.clone());
        for workflow in self.state.workflows.iter() {
            let last = self.state.last_tips.get(&workflow.id);
            let branch = branch_state(repo.branches(), workflow, last).unwrap();
            let change = repo.branches().change(workflow, &branch.tips);
            let inspection = Inspection {
                is_as_approved: change
                    .as_ref()
                    .is_ok_and(|change| repo.branches().is_approved(workflow, change).unwrap()),
                change: Some(change),
                ..Inspection::default()
            };
            let about = WorkflowFacts {
                branch: Fact::Loaded(Some(branch)),
                inspection: Fact::Loaded(inspection),
                report_data: Fact::Loaded(ReportData::default()),
                ..facts_without_git()
            };
            fetched.workflows.insert(workflow.id, about);
        }
    }

    fn in_terminal(self) -> Self {
        self.with(|world| world.facts.actor = Actor::TERMINAL)
    }

    /// Has the workflow name its documents, and puts this spec on disk.
    fn with_spec(mut self, spec: &str) -> Self {
        self.workflow_facts().documents = Fact::Loaded(DocumentTexts {
            spec: Some(spec.into()),
            are_current: true,
            ..DocumentTexts::default()
        });
        self.with_workflow(|workflow| workflow.documents = usual_documents())
    }

    /// A person in a terminal approves what is due.
    fn approved(mut self) -> Self {
        let actor = std::mem::replace(&mut self.facts.actor, Actor::TERMINAL);
        self.run(&approve(None));
        self.facts.actor = actor;
        self
    }

    /// The tasks are done, and a person has passed Gate 3.
    fn past_gate_3(self) -> Self {
        self.with_workflow(|workflow| workflow.progress.stage = Stage::Done)
            .approved()
    }

    fn workflow_facts(&mut self) -> &mut WorkflowFacts {
        let id = self.workflow().id;
        self.facts.fetched.workflows.get_mut(&id).unwrap()
    }

    fn documents(&mut self) -> &mut DocumentTexts {
        match &mut self.workflow_facts().documents {
            Fact::Loaded(documents) => documents,
            Fact::NotLoaded => panic!("the documents are not loaded"),
        }
    }

    /// Why the input is refused.
    fn refusal(&self, input: &impl Input) -> Message {
        match self.decide(input).outcome {
            Outcome::Refused(error) => error.cause,
            _ => panic!("it was not refused"),
        }
    }
}

fn approve(force: Option<&str>) -> Command {
    Command::Approve {
        subject: None,
        force: force.map(str::to_owned),
        lane: None,
        sign: false,
    }
}

/// An input with no rules of its own, so that all that happens is the catching up.
fn catch_up() -> Query<'static, ()> {
    Query {
        needs: needs::changes,
        read: &|_| Ok(()),
    }
}

/// The reason of each event, which must all be bypasses.
fn bypasses(events: &[Event]) -> Vec<BypassReason> {
    let reasons = events.iter().map(|event| match event {
        Event::Bypass(bypass) => bypass.reason,
        _ => panic!("no bypass: {event:?}"),
    });
    reasons.collect()
}
