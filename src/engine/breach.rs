//! Noticing a write that slipped past a closed gate, by comparing the source before and after a command.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{CallId, Facts, Source, State};
use crate::model::{Decided, Event, Need, Outbox, Undecided, text};
use crate::say;

/// Beyond this many files, the rest share one stamp.
const MAX_NAMED: usize = 300;
const THE_REST: &str = "(other files)";

/// For each file that may differ from the last commit, something that any write changes.
pub type Stamps = BTreeMap<String, String>;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Watch {
    /// The digest of the call that is watched.
    call: String,
    stamps: Stamps,
}

impl Watch {
    pub fn files(&self) -> impl Iterator<Item = &String> {
        self.stamps.keys().filter(|name| *name != THE_REST)
    }
}

/// The stamps of source now, with those that are not `named` folded into one.
fn source_stamps(state: &State, facts: &Facts, is_named: impl Fn(usize, &str) -> bool) -> Decided<Stamps> {
    let stamps = facts.stamps.as_ref().ok_or(Undecided::Needs(Need::Stamps))?;
    let source = Source::new(&facts.prefs, &state.workflows.all);
    let (mut named, mut rest) = (Stamps::new(), String::new());
    for (index, (path, stamp)) in stamps.iter().filter(|(path, _)| source.contains(path)).enumerate() {
        if is_named(index, path) {
            named.insert(path.clone(), stamp.clone());
        } else {
            rest.extend([path.as_str(), stamp]);
        }
    }
    if !rest.is_empty() {
        named.insert(THE_REST.to_owned(), text::digest(rest));
    }
    Ok(named)
}

pub fn watch(state: &mut State, facts: &Facts, call: &CallId) -> Decided<()> {
    let stamps = source_stamps(state, facts, |index, _| index < MAX_NAMED)?;
    state.sessions.current.notes.watch = Some(Watch { call: call.digest.clone(), stamps });
    Ok(())
}

/// If the call was watched and source differs from before it, logs a breach and tells both.
pub fn compare(state: &mut State, facts: &Facts, call: &CallId, out: &mut Outbox) -> Decided<()> {
    let Some(watch) = state.sessions.current.notes.watch.take_if(|watch| watch.call == call.digest) else {
        return Ok(());
    };
    let before = watch.stamps;
    let mut changed =
        source_stamps(state, facts, |_, path| !before.contains_key(THE_REST) || before.contains_key(path))?;
    changed.retain(|path, stamp| before.get(path) != Some(stamp));
    if changed.is_empty() {
        return Ok(());
    }
    let files = text::clip(&Vec::from_iter(changed.into_keys()).join(", "), 400);
    if !facts.prefs.observes() {
        out.tell(say::breach(call.summary(), &files));
        out.brief(say::agent::breached(&files));
    }
    out.log(Event::GateBreach { call: call.summary(), files });
    Ok(())
}
