//! The rules about one workflow, applied to values: no file, no process.

mod change;
mod experiments;
mod gates;
mod owner;
mod readiness;
mod receipt;
mod repo;
mod tasks;

use std::path::PathBuf;

pub use repo::Repo;

use super::{
    Checkout, DocumentTexts, Documents, How, Inspection, Pass, Stage, WorkFolder, Workflow,
    WorkflowContext, WorkflowFacts,
};
use crate::config::Preferences;
use crate::model::{Actor, Branch, Event, Fact, Gate, Outbox, Time, WorkflowId};

pub const SPEC: &str = "# Export\n\n## Acceptance Criteria\n\n- [ ] Commas are quoted\n";
pub const REVIEW: &str = "## Review Decision Record

| ID | Severity | Finding | Reviewer | Decision | Response |
|----|----------|---------|----------|----------|----------|
| C1 | Critical | A name runs as a formula | Security | | |
| N1 | Consider | Offer a date range | Product | | |
";

/// What a [`WorkflowContext`] borrows from. The actor is a person in a terminal.
struct Fixture {
    prefs: Preferences,
    facts: WorkflowFacts,
    autonomous: bool,
}

impl Fixture {
    fn new() -> Self {
        Self {
            prefs: Preferences::default(),
            facts: facts_without_git(),
            autonomous: false,
        }
    }

    fn with_documents(spec: &str, review: &str) -> Self {
        let mut fixture = Self::new();
        fixture.facts.documents = Fact::Loaded(DocumentTexts {
            spec: Some(spec.into()),
            review: Some(review.into()),
            are_current: true,
            ..DocumentTexts::default()
        });
        fixture
    }

    fn with_inspection(inspection: Inspection) -> Self {
        let mut fixture = Self::new();
        fixture.facts.inspection = Fact::Loaded(inspection);
        fixture
    }

    fn context(&self) -> WorkflowContext<'_> {
        static PERSON: Actor = Actor::TERMINAL;
        WorkflowContext {
            id: WorkflowId::default(),
            now: Time::default(),
            actor: &PERSON,
            prefs: &self.prefs,
            prefix: "",
            checks_withheld: false,
            autonomous: self.autonomous,
            can_click: false,
            must_be_named: false,
            facts: &self.facts,
            person_name: &Fact::Loaded(None),
            free_branch: Fact::Loaded(None),
            checks: Fact::NotLoaded,
            trial: &Fact::NotLoaded,
            signature: &Fact::NotLoaded,
            kept_key_signature: &Fact::NotLoaded,
        }
    }
}

/// Every fact is loaded.
pub fn facts_without_git() -> WorkflowFacts {
    WorkflowFacts {
        checkout: Fact::Loaded(WorkFolder {
            path: PathBuf::from("/shop"),
            name: String::new(),
            is_checked_out: true,
        }),
        documents: Fact::Loaded(DocumentTexts::default()),
        task_list: Fact::Loaded(None),
        branch: Fact::Loaded(None),
        is_visiting: Fact::Loaded(false),
        inspection: Fact::Loaded(Inspection::default()),
        weakenings: Fact::Loaded(Vec::new()),
        approved_texts: Fact::Loaded([].into()),
        ignored_source: Fact::Loaded(Vec::new()),
        report_data: Fact::Loaded(Default::default()),
        has_runner: Fact::Loaded(false),
    }
}

pub fn usual_documents() -> Documents {
    Documents {
        spec: Some("spec.md".into()),
        review: Some("review.md".into()),
        tasks: Some("tasks.md".into()),
    }
}

/// The main checkout, on this branch.
pub fn checkout(branch: &str) -> Checkout {
    Checkout {
        folder: String::new(),
        branch: Some(Branch::new(branch)),
    }
}

/// An approval that holds for `version` or, given none, for any content.
pub fn approval(version: Option<String>) -> Pass {
    Pass::new(How::Approved, Time::default(), version)
}

pub fn events(out: Outbox) -> Vec<Event> {
    out.events.into_iter().map(|logged| logged.event).collect()
}

fn at_gate_1() -> Workflow {
    Workflow {
        documents: usual_documents(),
        ..Workflow::default()
    }
}

/// Gates 1 and 2 are passed.
pub fn past_gate_2(stage: Stage) -> Workflow {
    let mut workflow = at_gate_1();
    workflow.gates.pass(Gate::Spec, approval(None));
    workflow.gates.pass(Gate::Review, approval(None));
    workflow.progress.stage = stage;
    workflow
}
