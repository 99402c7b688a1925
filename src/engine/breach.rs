//! Noticing a write that slipped past a closed gate, by comparing the source before and after a
//! command.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{CallId, Facts, Source, State};
use crate::model::{CommitId, Event, Job, Known, Outbox, text};
use crate::say;
use crate::workflow::Stamps;

/// Beyond this many files, the rest share one stamp.
const MAX_NAMED: usize = 300;
const THE_REST: &str = "(other files)";
/// No hook follows a call that is refused, so the oldest watches are dropped.
const MAX_WATCHES: usize = 6;

/// The checkout at one moment.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sample {
    pub head: Option<CommitId>,
    /// They include the files that a running watch has stamps of.
    pub stamps: Stamps,
    /// For each commit that a watch began at, the stamps of the files that have been committed
    /// since.
    pub committed: BTreeMap<CommitId, Stamps>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Watch {
    /// The digest of the call that is watched.
    call: String,
    /// The folder of the checkout that it began in.
    pub folder: String,
    pub head: Option<CommitId>,
    stamps: Stamps,
}

impl Watch {
    pub fn files(&self) -> impl Iterator<Item = &String> {
        self.stamps.keys().filter(|name| *name != THE_REST)
    }
}

/// The stamps of source, with those that are not named folded into one.
fn of_source(stamps: &Stamps, source: Source, is_named: impl Fn(usize, &str) -> bool) -> Stamps {
    let mut named = Stamps::new();
    let mut rest = String::new();
    for (index, (path, stamp)) in stamps
        .iter()
        .filter(|(path, _)| source.contains(path))
        .enumerate()
    {
        if is_named(index, path) {
            named.insert(path.clone(), stamp.clone());
        } else {
            rest.extend([path.as_str(), stamp]);
        }
    }
    if !rest.is_empty() {
        named.insert(THE_REST.to_owned(), text::digest(rest));
    }
    named
}

fn sample<'a>(facts: &'a Facts, folder: &str) -> Known<&'a Sample> {
    facts.jobs.sample.get(Job::Sample(folder.to_owned()).into())
}

pub fn watch(state: &mut State, facts: &Facts, call: &CallId) -> Known<()> {
    let folder = facts.here.folder.clone();
    let now = sample(facts, &folder)?;
    let source = Source::new(&facts.prefs, &state.workflows);
    let stamps = of_source(&now.stamps, source, |index, _| index < MAX_NAMED);
    let watches = &mut state.sessions.current.notes.watches;
    watches.retain(|watch| watch.call != call.digest);
    watches.insert(
        0,
        Watch {
            call: call.digest.clone(),
            folder,
            head: now.head.clone(),
            stamps,
        },
    );
    watches.truncate(MAX_WATCHES);
    Ok(())
}

/// If the call was watched and source differs from before it, logs a breach and tells both.
pub fn compare(state: &mut State, facts: &Facts, call: &CallId, out: &mut Outbox) -> Known<()> {
    let watches = &mut state.sessions.current.notes.watches;
    let Some(place) = watches.iter().position(|watch| watch.call == call.digest) else {
        return Ok(());
    };
    let Watch {
        folder,
        head,
        stamps: before,
        ..
    } = watches.remove(place);
    let now = sample(facts, &folder)?;
    let mut stamps = now.stamps.clone();
    stamps.extend(
        head.and_then(|head| now.committed.get(&head))
            .cloned()
            .unwrap_or_default(),
    );

    let source = Source::new(&facts.prefs, &state.workflows);
    let mut changed = of_source(&stamps, source, |_, path| {
        !before.contains_key(THE_REST) || before.contains_key(path)
    });
    changed.retain(|path, stamp| before.get(path) != Some(stamp));
    if changed.is_empty() {
        return Ok(());
    }
    // A command that ran beside this one is not blamed for the same change.
    for other in watches.iter_mut().filter(|other| other.folder == folder) {
        other.stamps.extend(changed.clone());
    }
    let files = text::clip(&changed.into_keys().collect::<Vec<_>>().join(", "), 400);
    if !facts.prefs.observes() {
        state.sessions.current.interviews.make_binding();
        out.tell_person(say::breach(call.summary(), &files));
        out.tell_agent(say::agent::breached(&files));
    }
    out.log(Event::GateBreach {
        call: call.summary(),
        files,
    });
    Ok(())
}
