//! A settings file has changed while the session runs.

use super::{Facts, Input, State};
use crate::model::ours::Hook;
use crate::model::{Decided, Event, Message, Outbox, Rule};
use crate::say;

/// The settings as they are now.
#[derive(Clone, Debug)]
pub struct SettingsChange {
    pub file: String,
    pub disables_hooks: bool,
    pub registered: Vec<Hook>,
}

impl Input for SettingsChange {
    /// Why the session keeps the settings that it has.
    type Verdict = Option<Message>;

    fn apply(&self, state: &mut State, facts: &Facts, out: &mut Outbox) -> Decided<Option<Message>> {
        let is_gone = |name: &String| self.registered.iter().all(|hook| hook.name() != name);
        if !self.disables_hooks && !state.sessions.current.notes.registered.iter().any(is_gone) {
            return Ok(None);
        }
        if facts.prefs.observes() {
            out.log(Event::WouldBlock { rule: Rule::OurHooks, what: self.file.as_str().into() });
            return Ok(None);
        }
        let reason = say::settings_kept(&self.file);
        // The host may show nothing of this reply, so the next hook says it too.
        state.sessions.current.notes.keep_unshown(std::slice::from_ref(&reason));
        out.log(Event::Denied { rule: Rule::OurHooks, call: self.file.clone() });
        Ok(Some(reason))
    }
}
