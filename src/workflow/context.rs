//! What a rule about a workflow may read beside the workflow itself.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

use super::facts::{DocumentTexts, Inspection, WorkflowFacts};
use super::receipt::Signature;
use super::{Change, Checks, ReportData};
use crate::config::Preferences;
use crate::evidence::Weakening;
use crate::model::{
    Actor, Branch, Fact, Gate, Job, Known, Need, Time, WorkflowId, WorkflowNeed, text,
};
use crate::workflow::Message;
use crate::workflow::trial::Trial;

static NO_CHECKS: LazyLock<Checks> = LazyLock::new(Checks::default);

#[derive(Clone, Copy, Debug)]
pub struct WorkflowContext<'a> {
    pub id: WorkflowId,
    pub now: Time,
    pub actor: &'a Actor,
    pub prefs: &'a Preferences,
    /// What git puts before a path from the project's folder.
    pub prefix: &'a str,
    /// `verify.commands` may not run until a person trusts them.
    pub checks_withheld: bool,
    /// The actor's session has autonomy.
    pub autonomous: bool,
    /// A person is there, and a click of theirs would reach us.
    pub can_click: bool,
    /// Our commands, given where the actor is, would act on this workflow only if they named it.
    pub must_be_named: bool,

    // Rules read these through the methods below, which ask for what is not loaded.
    pub facts: &'a WorkflowFacts,
    pub person_name: &'a Fact<Option<String>>,
    pub free_branch: Fact<Option<&'a Branch>>,
    pub checks: Fact<&'a Checks>,
    pub trial: &'a Fact<Trial>,
    pub signature: &'a Fact<Signature>,
    pub kept_key_signature: &'a Fact<Result<Signature, Message>>,
}

impl<'a> WorkflowContext<'a> {
    fn need(self, need: WorkflowNeed) -> Need {
        Need::Workflow(self.id, need)
    }

    /// The project's folder in the checkout that has the work, or else in the one where it began.
    pub fn folder(self) -> Known<&'a Path> {
        Ok(&self
            .facts
            .checkout
            .get(self.need(WorkflowNeed::Checkout))?
            .path)
    }

    /// [`Self::folder`], as the state names it.
    pub fn checkout_name(self) -> Known<&'a str> {
        Ok(&self
            .facts
            .checkout
            .get(self.need(WorkflowNeed::Checkout))?
            .name)
    }

    /// Whether some checkout has the work's branch, so that the checks can run on it.
    pub fn is_checked_out(self) -> Known<bool> {
        Ok(self
            .facts
            .checkout
            .get(self.need(WorkflowNeed::Checkout))?
            .is_checked_out)
    }

    pub fn documents(self) -> Known<&'a DocumentTexts> {
        self.facts.documents.get(self.need(WorkflowNeed::Documents))
    }

    /// The text that the gate is judged on, if it exists.
    pub fn document(self, gate: Gate) -> Known<Option<&'a str>> {
        Ok(self.documents()?.of(gate))
    }

    pub fn task_list(self) -> Known<Option<&'a str>> {
        Ok(self
            .facts
            .task_list
            .get(self.need(WorkflowNeed::TaskList))?
            .as_deref())
    }

    pub fn is_visiting(self) -> Known<bool> {
        self.facts
            .is_visiting
            .get(self.need(WorkflowNeed::IsVisiting))
            .copied()
    }

    pub fn inspection(self) -> Known<&'a Inspection> {
        self.facts
            .inspection
            .get(self.need(WorkflowNeed::Inspection))
    }

    /// Has the change loaded, so that catching up reopens a Gate 3 whose branch has moved on.
    pub fn require_fresh_gate_3(self) -> Known<()> {
        self.inspection().map(drop)
    }

    /// None without git, and where git cannot tell.
    pub fn change(self) -> Known<Option<&'a Change>> {
        Ok(self.inspection()?.known_change())
    }

    pub fn weakenings(self) -> Known<&'a [Weakening]> {
        Ok(self
            .facts
            .weakenings
            .get(self.need(WorkflowNeed::Weakenings))?)
    }

    pub fn ignored_source(self) -> Known<&'a [String]> {
        Ok(self
            .facts
            .ignored_source
            .get(self.need(WorkflowNeed::IgnoredSource))?)
    }

    pub fn approved_texts(self) -> Known<&'a BTreeMap<Gate, String>> {
        self.facts
            .approved_texts
            .get(self.need(WorkflowNeed::ApprovedTexts))
    }

    pub fn report_data(self) -> Known<&'a ReportData> {
        self.facts
            .report_data
            .get(self.need(WorkflowNeed::ReportData))
    }

    /// The actor's name in git, if they are a person and have one.
    pub fn person_name(self) -> Known<Option<String>> {
        self.person_name.get(Need::PersonName).cloned()
    }

    /// The actor's branch, if that has no workflow and is not protected.
    pub fn free_branch(self) -> Known<Option<&'a Branch>> {
        self.free_branch.get(Need::DefaultBranch).copied()
    }

    /// The outcome of `verify.commands` on the work as it is now.
    pub fn checks(self) -> Known<&'a Checks> {
        if self.prefs.verify.commands.is_empty() {
            return Ok(&NO_CHECKS);
        }
        self.checks.get(Job::RunChecks.into()).copied()
    }

    /// What the experiments show of the work that has this key.
    pub fn trial(self, key: String) -> Known<&'a Trial> {
        match self.trial {
            Fact::Loaded(trial) if trial.of == key => Ok(trial),
            _ => Err(Job::Experiment(key).into()),
        }
    }

    /// The signature of `line` with the key that we keep for the person, or why there is none.
    pub fn signature_for_person(self, line: String) -> Known<Result<&'a Signature, &'a Message>> {
        match self.kept_key_signature {
            Fact::Loaded(Ok(signature)) if signature.of == text::digest(&line) => Ok(Ok(signature)),
            Fact::Loaded(Err(cause)) => Ok(Err(cause)),
            _ => Err(Job::SignForPerson(line).into()),
        }
    }

    /// The person's signature of `line`.
    pub fn signature_of(self, line: String) -> Known<&'a Signature> {
        match self.signature {
            Fact::Loaded(signature) if signature.of == text::digest(&line) => Ok(signature),
            _ => Err(Job::Sign(line).into()),
        }
    }
}
