//! The commands by which a person trusts the preferences that loosen or run something.

use super::{Facts, State};
use crate::config::{self, Setting, Trust};
use crate::model::ours::PREFERENCES_FILE;
use crate::model::{Consent, Error, Event, Message, Outbox, Result, text};
use crate::say;
use crate::workflow::HoldKind;

/// Trusts what it writes, and nothing else that is in the file.
pub fn set_preferences(
    state: &mut State,
    facts: &Facts,
    _: Consent,
    settings: &[Setting],
    text: &str,
    out: &mut Outbox,
) {
    for setting in settings {
        state
            .trust
            .grant(&facts.root, &setting.name, &setting.value);
        out.log(Event::PreferenceSet {
            setting: setting.to_string(),
        });
        out.tell_person(config::edit::line(&setting.name, &setting.value).into());
    }
    out.write(PREFERENCES_FILE, text);
    lift_hold(state, facts, &config::File::parse(text), out);
}

pub fn trust(
    state: &mut State,
    facts: &Facts,
    _: Consent,
    file: &config::File,
    out: &mut Outbox,
) -> Result<()> {
    if !file.problems.is_empty() && file.values.is_empty() {
        return Err(Error::new(
            Message::lines(&file.problems),
            say::nothing_trusted(),
        ));
    }
    let mut trust = Trust::default();
    let mut covered = Vec::new();
    for (name, value) in file.loosening() {
        trust.grant(&facts.root, name, value);
        covered.push(config::edit::line(name, value));
    }
    if state.trust != trust {
        state.trust = trust;
        out.log(Event::TrustGiven {
            values: covered.join("; "),
        });
    }
    out.messages.notices.extend(file.problems.clone());
    out.tell_person(if covered.is_empty() {
        say::nothing_needs_trust()
    } else {
        say::trusted(text::bullets(covered))
    });
    lift_hold(state, facts, file, out);
    Ok(())
}

/// The loops that were paused for untrusted checks go on once there are none.
fn lift_hold(state: &mut State, facts: &Facts, file: &config::File, out: &mut Outbox) {
    let (_, withheld) = state.trust.apply(file, &facts.root);
    for workflow in state.workflows.iter_mut() {
        if workflow
            .hold
            .take_if(|hold| hold.kind == HoldKind::Untrusted && !withheld.checks)
            .is_some()
        {
            out.tell_person(say::loop_unpaused());
        }
    }
}
