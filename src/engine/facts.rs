//! All that is known beside the state and the input.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::LazyLock;

use super::{Rescue, Sample, Shipment, State};
use crate::config::{Preferences, Withheld};
use crate::interview::guidance::Audience;
use crate::model::ours::Hook;
use crate::model::{Actor, Consent, Error, Result, Time, patterns};
use crate::say::{self, Voice};
use crate::workflow::receipt::Signature;
use crate::workflow::{Checkout, DETACHED, Evidence, Situation, Workflow};

static NO_EVIDENCE: LazyLock<Evidence> = LazyLock::new(Evidence::default);

#[derive(Clone, Debug)]
pub struct Facts {
    pub now: Time,
    pub root: PathBuf,
    /// The root's path from the top of its repository, with a closing slash unless it is empty.
    pub prefix: String,
    pub actor: Actor,
    /// The actor's name in git, if they are a person and have one.
    pub person: Option<String>,
    /// The arguments of the command that is being run, as a shell must be given them.
    pub typed: Option<String>,
    /// The checkout that the actor is in.
    pub here: Checkout,
    /// None without git, and where no rule could need it.
    pub default_branch: Option<String>,
    /// The ID of the workflow whose branch has been renamed to the one that is checked out here.
    pub renamed: Option<String>,
    /// The branch here has only what a remote has of it, and no work of this checkout's. Known only where it matters.
    pub is_visiting: bool,
    /// The tips of the held branches, by the full names of their refs, if they were looked at.
    pub held_tips: Option<BTreeMap<String, String>>,
    pub prefs: Preferences,
    pub withheld: Withheld,
    /// By ID, for the workflows that concern the actor.
    pub evidence: BTreeMap<String, Evidence>,
    /// The spec of an interview that awaits consent, as it is on disk.
    pub interview_spec: Option<String>,
    /// None until a rule has asked for them.
    pub sample: Option<Sample>,
    pub rescues: Option<Vec<Rescue>>,
    pub text_before: Option<String>,
    pub shipments: Option<Vec<Shipment>>,
    pub signature: Option<Signature>,
}

impl Facts {
    /// For the workflow that is acted on.
    pub fn situation(&self, state: &State) -> Situation<'_> {
        self.situation_of(
            state,
            state.workflows.subject.as_deref().unwrap_or_default(),
        )
    }

    pub fn situation_of(&self, state: &State, id: &str) -> Situation<'_> {
        let session = self.actor.session.as_deref();
        let is_held = || {
            state
                .workflows
                .holding(session, &self.here)
                .any(|workflow| workflow.id == id)
        };
        let typed = Actor {
            channel: crate::model::Channel::SlashCommand,
            ..self.actor.clone()
        };
        Situation {
            now: self.now,
            actor: &self.actor,
            prefs: &self.prefs,
            evidence: self.evidence.get(id).unwrap_or(&NO_EVIDENCE),
            prefix: &self.prefix,
            person: self.person.as_deref(),
            signature: self.signature.as_ref(),
            free_branch: state
                .workflows
                .get(id)
                .and_then(|workflow| self.free_branch(state, workflow)),
            checks_withheld: self.withheld.checks,
            // Autonomy is leave for the session's own work.
            autonomous: super::autonomy::is_on(state, self) && is_held(),
            can_click: self.can_click(state),
            must_be_named: state
                .workflows
                .meant_by(&typed, &self.here)
                .is_none_or(|meant| meant.id != id),
        }
    }

    /// Whether the workflow's Gate 3 holds what lands on the branch.
    pub fn is_held(&self, workflow: &Workflow, branch: &str) -> bool {
        workflow.place.base_branch() == Some(branch)
            || self.default_branch.as_deref() == Some(branch)
            || self
                .prefs
                .gates
                .protected_branches
                .iter()
                .any(|pattern| patterns::names_command(pattern, branch))
    }

    /// The actor's branch, if the workflow could have it for its own.
    pub fn free_branch(&self, state: &State, workflow: &Workflow) -> Option<&str> {
        let branch = self
            .here
            .branch
            .as_deref()
            .filter(|_| state.workflows.at(&self.here).is_none())?;
        (branch != DETACHED && !self.is_held(workflow, branch)).then_some(branch)
    }

    /// The workflow's documents, as git names them.
    pub fn documents_in_git(&self, workflow: &Workflow) -> Vec<String> {
        workflow.documents.in_git(&self.prefix)
    }

    /// Whether someone is there to answer a dialog, and their answer would reach us.
    pub fn can_click(&self, state: &State) -> bool {
        self.actor.attended && state.has_hook(Hook::PostTool)
    }

    pub fn audience(&self, state: &State) -> Audience {
        let can_say_skip = self.actor.session.is_some() && state.has_hook(Hook::UserPrompt);
        Audience {
            attended: self.actor.attended,
            can_say_skip,
            language: self.prefs.language,
        }
    }

    pub fn voice(&self, state: &State) -> Voice {
        let has_slash_command =
            self.actor.session.is_some() && self.actor.attended && state.has_hook(Hook::UserPrompt);
        Voice {
            language: self.prefs.language,
            has_slash_command,
        }
    }

    /// Refuses the agent `command`, which is for people only.
    pub fn consent(&self, state: &State, command: &str) -> Result<Consent> {
        self.actor
            .consent()
            .ok_or_else(|| people_only(state, self.typed.as_deref().unwrap_or(command)))
    }
}

pub(super) fn people_only(state: &State, command: &str) -> Error {
    let needs_terminal = command
        .split(' ')
        .any(|word| matches!(word, "run" | "--sign"));
    let in_session =
        (state.has_hook(Hook::UserPrompt) && !needs_terminal).then(|| say::or_types_slash(command));
    Error::new(
        say::people_only(command),
        say::ask_the_person(in_session, command),
    )
}
