//! All that is known beside the state and the input.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::LazyLock;

use super::landing::{IncomingChange, MovedRef, Protection, RefTips};
use super::{Backup, Delivery, Sample, State, Workflows, autonomy};
use crate::config::{Preferences, Withheld};
use crate::interview::guidance::Audience;
use crate::model::ours::Hook;
use crate::model::{
    Actor, Branch, Channel, CommitId, Consent, Decided, Error, Fact, Known, Message, Need, Result,
    Time, WorkflowId,
};
use crate::say::{self, Voice};
use crate::workflow::receipt::Signature;
use crate::workflow::trial::Trial;
use crate::workflow::{Checkout, Checks, Workflow, WorkflowContext, WorkflowFacts};

static NOTHING_LOADED: LazyLock<WorkflowFacts> = LazyLock::new(WorkflowFacts::default);

/// Who is acting, and on what.
#[derive(Clone, Debug)]
pub struct Caller {
    pub actor: Actor,
    pub target: Target,
    /// The arguments of the command that is being run, as a shell must be given them.
    pub typed: Option<String>,
}

/// Which workflow is acted on.
#[derive(Clone, Debug, Default)]
pub enum Target {
    /// The one that goes with the actor and its checkout.
    #[default]
    Implied,
    /// The one that `--workflow` names.
    OnBranch(Branch),
    /// This one, wherever it goes.
    Workflow(WorkflowId),
}

impl From<Actor> for Caller {
    fn from(actor: Actor) -> Self {
        Self {
            actor,
            target: Target::Implied,
            typed: None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Facts {
    pub now: Time,
    pub root: PathBuf,
    /// The root's path from the top of its repository, with a closing slash unless it is empty.
    pub prefix: String,
    pub actor: Actor,
    pub target: Target,
    pub typed: Option<String>,
    /// The checkout that the actor is in.
    pub here: Checkout,
    pub prefs: Preferences,
    pub withheld: Withheld,
    /// What the person is to be told of the store's repairs.
    pub repairs: Vec<Message>,
    /// The event that a hook is handling, until the hook has claimed it.
    pub delivery: Option<Delivery>,
    pub fetched: Fetched,
    pub jobs: JobResults,
}

/// The facts that have been asked for. They are fetched anew whenever the state is read anew.
#[derive(Clone, Debug, Default)]
pub struct Fetched {
    pub default_branch: Fact<Option<Branch>>,
    pub protected_tips: Fact<RefTips>,
    /// The protected branches that have been moved from this machine since they were last seen.
    pub moved_refs: Fact<Vec<MovedRef>>,
    /// The names that the actor's branch had before it was renamed, and that no branch has now.
    pub former_names: Fact<Vec<Branch>>,
    /// The actor's name in git, if they are a person and have one.
    pub person_name: Fact<Option<String>>,
    /// The spec of the session's interview, as it is on disk.
    pub interview_spec: Fact<Option<String>>,
    /// The text of the file that the call replaces: empty for a new one, and none if it is too
    /// long or cannot be read.
    pub text_before: Fact<Option<String>>,
    /// The last workflow that ended on a branch or, under none, on any.
    pub last_ended: BTreeMap<Option<Branch>, Option<Workflow>>,
    /// The last commit of each checkout, by its folder.
    pub heads: BTreeMap<String, Option<CommitId>>,
    pub workflows: BTreeMap<WorkflowId, WorkflowFacts>,
}

/// What came of each job. These are kept until the input is decided.
#[derive(Clone, Debug, Default)]
pub struct JobResults {
    pub checks: Fact<CheckRun>,
    pub trial: Fact<Trial>,
    pub signature: Fact<Signature>,
    /// The error says why it could not be made.
    pub kept_key_signature: Fact<Result<Signature, Message>>,
    /// None if nothing would be lost.
    pub backup: Fact<Option<Backup>>,
    /// By the checkout's folder. One of which git could not tell is left out.
    pub samples: Fact<BTreeMap<String, Sample>>,
    pub incoming: Fact<Vec<IncomingChange>>,
    pub edits: Fact<super::EditsChecked>,
    pub push: Fact<super::PushInspected>,
}

/// A run of the checks. It counts only while the work is at the position where it was made.
#[derive(Clone, Debug)]
pub struct CheckRun {
    pub position: Position,
    /// It may hold very many results, and is shared by each round.
    pub outcome: Rc<Checks>,
}

/// What a run of the checks is valid for: one task, whatever is committed meanwhile, or at Gate 3
/// one commit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    workflow: WorkflowId,
    tasks_done: u32,
    head: Option<CommitId>,
}

impl Facts {
    /// Whether the fact is loaded. A job counts as loaded.
    pub(super) fn has(&self, need: &Need) -> bool {
        let fetched = &self.fetched;
        match need {
            Need::DefaultBranch => fetched.default_branch.if_loaded().is_some(),
            Need::ProtectedTips => fetched.protected_tips.if_loaded().is_some(),
            Need::MovedRefs => fetched.moved_refs.if_loaded().is_some(),
            Need::FormerNames => fetched.former_names.if_loaded().is_some(),
            Need::PersonName => fetched.person_name.if_loaded().is_some(),
            Need::InterviewSpec => fetched.interview_spec.if_loaded().is_some(),
            Need::TextBefore(_) => fetched.text_before.if_loaded().is_some(),
            Need::LastEnded(branch) => fetched.last_ended.contains_key(branch),
            Need::Head(folder) => fetched.heads.contains_key(folder),
            Need::Workflow(id, need) => self.about(*id).has(*need),
            // Only a rule can ask for a job.
            Need::Job(_) => true,
        }
    }

    pub fn about(&self, id: WorkflowId) -> &WorkflowFacts {
        self.fetched.workflows.get(&id).unwrap_or(&NOTHING_LOADED)
    }

    /// The ID of the workflow that is acted on.
    pub(super) fn choose_subject(&self, workflows: &Workflows) -> Decided<Option<WorkflowId>> {
        let subject = match &self.target {
            Target::Workflow(id) => workflows.get(*id),
            Target::OnBranch(branch) => Some(workflows.named(branch)?),
            Target::Implied => match workflows.meant_by(&self.actor, &self.here) {
                None => self.renamed(workflows)?,
                meant => meant,
            },
        };
        Ok(subject.map(|workflow| workflow.id))
    }

    /// The workflow whose branch has been renamed to the actor's.
    pub(super) fn renamed<'a>(&self, workflows: &'a Workflows) -> Known<Option<&'a Workflow>> {
        if workflows.is_empty() || workflows.at(&self.here).is_some() {
            return Ok(None);
        }
        let former_names = self.fetched.former_names.get(Need::FormerNames)?;
        Ok(former_names
            .iter()
            .find_map(|name| workflows.on_branch(name)))
    }

    /// The workflow that is acted on, and its context, for a rule that cannot do without one.
    pub(super) fn subject<'a>(
        &self,
        state: &'a mut State,
    ) -> Result<(&'a mut Workflow, WorkflowContext<'_>)> {
        let context = self.context_of(state, state.workflows.require()?.id);
        Ok((state.workflows.require_mut()?, context))
    }

    /// [`Self::subject`], unless that is parked.
    pub(super) fn subject_in_force<'a>(
        &self,
        state: &'a mut State,
    ) -> Result<(&'a mut Workflow, WorkflowContext<'_>)> {
        state.workflows.require_in_force()?;
        self.subject(state)
    }

    pub fn context_of(&self, state: &State, id: WorkflowId) -> WorkflowContext<'_> {
        let workflows = &state.workflows;
        let workflow = workflows.get(id);
        let mut governing = workflows.governing(self.actor.session.as_ref(), &self.here);
        let as_if_typed = Actor {
            channel: Channel::SlashCommand,
            ..self.actor.clone()
        };
        let meant = workflows.meant_by(&as_if_typed, &self.here);
        let free_branch = workflow.map_or(Ok(None), |workflow| self.free_branch(state, workflow));
        let checks = workflow.and_then(|workflow| self.checks_on(workflow));
        WorkflowContext {
            id,
            now: self.now,
            actor: &self.actor,
            prefs: &self.prefs,
            prefix: &self.prefix,
            checks_withheld: self.withheld.checks,
            // Autonomy covers only the session's own work.
            autonomous: autonomy::is_on(state, self) && governing.any(|workflow| workflow.id == id),
            can_click: self.can_click(state),
            must_be_named: meant.is_none_or(|meant| meant.id != id),
            facts: self.about(id),
            person_name: &self.fetched.person_name,
            free_branch: free_branch.map_or(Fact::NotLoaded, Fact::Loaded),
            checks: checks.map_or(Fact::NotLoaded, Fact::Loaded),
            trial: &self.jobs.trial,
            signature: &self.jobs.signature,
            kept_key_signature: &self.jobs.kept_key_signature,
        }
    }

    pub fn position_of(&self, workflow: &Workflow) -> Position {
        let head = match self.about(workflow.id).loaded_branch() {
            Some(branch) if workflow.has_reached_gate_3() => branch.tips.head.clone(),
            _ => None,
        };
        Position {
            workflow: workflow.id,
            tasks_done: workflow.progress.done,
            head,
        }
    }

    /// The outcome of the checks, if they have run on the work where it is now.
    pub(super) fn checks_on(&self, workflow: &Workflow) -> Option<&Checks> {
        let run = self.jobs.checks.if_loaded()?;
        if run.position != self.position_of(workflow) {
            return None;
        }
        Some(&run.outcome)
    }

    pub fn protection(&self) -> Known<Protection<'_>> {
        let default_branch = self.fetched.default_branch.get(Need::DefaultBranch)?;
        Ok(Protection::new(default_branch.as_ref(), &self.prefs))
    }

    /// The actor's branch, if the workflow could have it for its own.
    pub(super) fn free_branch(&self, state: &State, workflow: &Workflow) -> Known<Option<&Branch>> {
        let Some(branch) = &self.here.branch else {
            return Ok(None);
        };
        if branch.is_detached()
            || state.workflows.at(&self.here).is_some()
            || self.protection()?.covers(&workflow.place, branch)
        {
            return Ok(None);
        }
        Ok(Some(branch))
    }

    /// Whether someone is there to answer a dialog, and their answer would reach us.
    pub fn can_click(&self, state: &State) -> bool {
        self.actor.attended && state.has_hook(Hook::PostTool)
    }

    pub fn audience(&self, state: &State) -> Audience {
        Audience {
            attended: self.actor.attended,
            can_say_skip: self.actor.session.is_some() && state.has_hook(Hook::UserPrompt),
            language: self.prefs.language,
        }
    }

    pub fn voice(&self, state: &State) -> Voice {
        let is_in_attended_session = self.actor.session.is_some() && self.actor.attended;
        Voice {
            language: self.prefs.language,
            is_plugin: state.sessions.current.notes.plugin.is_some(),
            has_slash_command: is_in_attended_session && state.has_hook(Hook::UserPrompt),
        }
    }

    /// Refuses the agent `command`, which is for people only.
    pub fn consent(&self, state: &State, command: &str) -> Result<Consent> {
        let typed = self.typed.as_deref().unwrap_or(command);
        self.actor
            .consent()
            .ok_or_else(|| people_only(state, typed))
    }
}

pub(super) fn people_only(state: &State, command: &str) -> Error {
    let needs_terminal = command
        .split(' ')
        .any(|word| matches!(word, "run" | "review" | "--sign"));
    let works_in_session = state.has_hook(Hook::UserPrompt) && !needs_terminal;
    let or_in_session = works_in_session.then(|| say::or_types_slash(command));
    Error::new(
        say::people_only(command),
        say::ask_the_person(or_in_session, command),
    )
}
