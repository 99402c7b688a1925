//! A settings file has changed while the session runs.

use serde::{Deserialize, Serialize};

use super::{Facts, Input, State, View, needs};
use crate::model::{Decided, Event, Message, Need, Outbox, Rule};
use crate::say;

/// How far the settings files have our hooks run.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Coverage {
    /// If they name none of our hooks, we were registered some other way.
    pub is_registered: bool,
    /// The events and tools that `init` would add.
    pub lacking: Vec<String>,
}

impl Coverage {
    fn is_less_than(&self, earlier: &Self) -> bool {
        earlier.is_registered
            && (!self.is_registered
                || self
                    .lacking
                    .iter()
                    .any(|gap| !earlier.lacking.contains(gap)))
    }
}

/// The settings as they are now.
#[derive(Clone, Debug)]
pub struct SettingsChange {
    pub file: String,
    /// They switch off all hooks, or our plugin.
    pub disables_us: bool,
    pub coverage: Coverage,
}

impl Input for SettingsChange {
    /// Why the session keeps the settings that it has.
    type Verdict = Option<Message>;

    fn needs(&self, view: View) -> Vec<Need> {
        needs::nothing(view)
    }

    fn apply(
        &self,
        state: &mut State,
        facts: &Facts,
        out: &mut Outbox,
    ) -> Decided<Option<Message>> {
        let notes = &mut state.sessions.current.notes;
        if !self.disables_us && !self.coverage.is_less_than(&notes.coverage) {
            return Ok(None);
        }
        if facts.prefs.observes() {
            out.log(Event::WouldBlock {
                rule: Rule::OurHooks,
                what: self.file.as_str().into(),
            });
            return Ok(None);
        }
        let reason = say::settings_kept(&self.file);
        // The host may show nothing of this reply, so the next hook says it too.
        notes.keep_unshown(std::slice::from_ref(&reason));
        out.log(Event::Denied {
            rule: Rule::OurHooks,
            call: self.file.clone(),
        });
        Ok(Some(reason))
    }
}
