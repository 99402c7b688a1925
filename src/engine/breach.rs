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
/// Beyond this, the oldest calls are compared with a later sample of their checkout.
const MAX_WATCHES: usize = 8;
/// No hook follows a call that is refused, so the oldest calls of a watch are dropped.
const MAX_CALLS: usize = 256;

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

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Watch {
    /// The keys of the calls that began while the checkout was like this.
    calls: Vec<String>,
    /// The folder of the checkout that it began in.
    pub folder: String,
    pub head: Option<CommitId>,
    stamps: Stamps,
}

impl Watch {
    pub fn files(&self) -> impl Iterator<Item = &String> {
        self.stamps.keys().filter(|name| *name != THE_REST)
    }

    /// The source that differs from when the watch began.
    fn changed(&self, now: &Sample, source: Source) -> Stamps {
        let mut stamps = now.stamps.clone();
        if let Some(committed) = self.head.as_ref().and_then(|head| now.committed.get(head)) {
            stamps.extend(committed.clone());
        }
        let names_all = !self.stamps.contains_key(THE_REST);
        let mut changed = of_source(&stamps, source, |_, path| {
            names_all || self.stamps.contains_key(path)
        });
        changed.retain(|path, stamp| self.stamps.get(path) != Some(stamp));
        changed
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

fn samples(facts: &Facts, folders: Vec<String>) -> Known<&BTreeMap<String, Sample>> {
    facts.jobs.samples.get(Job::Sample(folders).into())
}

/// Notes how the checkouts with these folders are before the call.
pub fn watch(state: &mut State, facts: &Facts, call: &CallId, folders: Vec<String>) -> Known<()> {
    let samples = samples(facts, folders)?;
    let source = Source::new(&facts.prefs, &state.workflows);
    let watches = &mut state.sessions.current.notes.watches;
    forget(watches, call);
    for (folder, now) in samples {
        let stamps = of_source(&now.stamps, source, |index, _| index < MAX_NAMED);
        let mut calls = vec![call.key().to_owned()];
        let same = watches.extract_if(.., |watch| {
            watch.folder == *folder && watch.head == now.head && watch.stamps == stamps
        });
        calls.extend(same.flat_map(|watch| watch.calls));
        calls.truncate(MAX_CALLS);
        watches.insert(
            0,
            Watch {
                calls,
                folder: folder.clone(),
                head: now.head.clone(),
                stamps,
            },
        );
    }
    for oldest in watches.split_off(MAX_WATCHES.min(watches.len())) {
        if let Some(later) = watches
            .iter_mut()
            .rfind(|watch| watch.folder == oldest.folder)
        {
            later.calls.extend(oldest.calls);
            later.calls.truncate(MAX_CALLS);
        }
    }
    Ok(())
}

fn forget(watches: &mut Vec<Watch>, call: &CallId) {
    for watch in watches.iter_mut() {
        watch.calls.retain(|key| key != call.key());
    }
    watches.retain(|watch| !watch.calls.is_empty());
}

/// If the call was watched and source differs from before it, logs a breach and tells both.
pub fn compare(state: &mut State, facts: &Facts, call: &CallId, out: &mut Outbox) -> Known<()> {
    let watches = &mut state.sessions.current.notes.watches;
    let mut own = watches.clone();
    own.retain(|watch| watch.calls.iter().any(|key| key == call.key()));
    if own.is_empty() {
        return Ok(());
    }
    let samples = samples(
        facts,
        own.iter().map(|watch| watch.folder.clone()).collect(),
    )?;
    forget(watches, call);

    let source = Source::new(&facts.prefs, &state.workflows);
    let mut files = Vec::new();
    for watch in own {
        let Some(now) = samples.get(&watch.folder) else {
            let cause = say::source_not_compared(call.summary());
            out.tell_person(cause.clone());
            out.log(Event::HookFailed {
                call: call.summary(),
                cause,
            });
            continue;
        };
        let changed = watch.changed(now, source);
        // A command that ran beside this one is not blamed for the same change.
        for other in watches
            .iter_mut()
            .filter(|other| other.folder == watch.folder)
        {
            other.stamps.extend(changed.clone());
        }
        for path in changed.into_keys() {
            let is_here = watch.folder == facts.here.folder;
            files.push(if is_here {
                path
            } else {
                facts
                    .root
                    .join(&watch.folder)
                    .join(path)
                    .display()
                    .to_string()
            });
        }
    }
    if files.is_empty() {
        return Ok(());
    }

    let files = text::clip(&files.join(", "), 400);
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
