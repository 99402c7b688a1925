//! All that is known beside the state and the input.

use std::path::PathBuf;

use super::{Stamps, State};
use crate::config::{Preferences, Withheld};
use crate::interview::guidance::Audience;
use crate::model::ours::Hook;
use crate::model::{Actor, Consent, Error, Result, Time};
use crate::say::{self, Voice};
use crate::workflow::{Evidence, Situation};

#[derive(Clone, Debug)]
pub struct Facts {
    pub now: Time,
    pub root: PathBuf,
    pub actor: Actor,
    pub prefs: Preferences,
    pub withheld: Withheld,
    /// For the workflow, if there is one.
    pub evidence: Evidence,
    /// The spec of an interview that awaits consent, as it is on disk.
    pub interview_spec: Option<String>,
    /// None until a rule has asked for them.
    pub stamps: Option<Stamps>,
}

impl Facts {
    pub fn situation(&self, state: &State) -> Situation<'_> {
        Situation {
            now: self.now,
            root: &self.root,
            actor: &self.actor,
            prefs: &self.prefs,
            evidence: &self.evidence,
            checks_withheld: self.withheld.checks,
            autonomous: super::autonomy::is_on(state, self),
            can_click: self.actor.attended && state.has_hook(Hook::PostTool),
        }
    }

    pub fn audience(&self, state: &State) -> Audience {
        let can_say_skip = self.actor.session.is_some() && state.has_hook(Hook::UserPrompt);
        Audience { attended: self.actor.attended, can_say_skip, language: self.prefs.language }
    }

    pub fn voice(&self, state: &State) -> Voice {
        let has_slash_command = self.actor.session.is_some() && self.actor.attended && state.has_hook(Hook::UserPrompt);
        Voice { language: self.prefs.language, has_slash_command }
    }

    /// Refuses the agent `command`, which is for people only.
    pub fn consent(&self, state: &State, command: &str) -> Result<Consent> {
        self.actor.consent().ok_or_else(|| people_only(state, command))
    }
}

pub(super) fn people_only(state: &State, command: &str) -> Error {
    let in_session = state.has_hook(Hook::UserPrompt).then(|| say::or_types_slash(command));
    Error::new(say::people_only(command), say::ask_the_person(in_session, command))
}
