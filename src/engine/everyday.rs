//! Work that has no workflow: the checks at the end of a turn that has changed source.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::last_run::{EditsChecked, Fault, LastRun};
use super::notes::Demand;
use super::{Facts, FileChange, Notes, State, StopVerdict};
use crate::model::{CommitId, Job, Known, Message, Need, Outbox};
use crate::say;
use crate::workflow::CommandRun;
use crate::workflow::flags::Flag;

const MAX_EDITED: usize = 200;
const MAX_NAMED: usize = 10;

/// The source that a session has edited since it was last checked.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Edits {
    /// As a `Checkout` names it.
    pub folder: String,
    /// The last commit before the first edit.
    pub start: Option<CommitId>,
    /// From the project's folder.
    pub paths: BTreeSet<String>,
}

/// What [`Job::InspectPush`] found.
#[derive(Clone, Debug, Default)]
pub struct PushInspected {
    /// What is wrong with the work that would go to a protected branch.
    pub faults: Vec<Message>,
    /// A digest of that work. Empty if nothing is wrong.
    pub faulty_work: String,
    /// Only running the call would tell what it sends, so nothing was checked.
    pub is_unforeseeable: bool,
    /// The run of the checks that was made for this.
    pub checked: Option<EditsChecked>,
}

/// Notes the edits of a call that goes ahead.
pub fn note_edits(state: &mut State, facts: &Facts, changes: &[&FileChange]) -> Known<()> {
    if !facts.prefs.verify.at_stop || state.in_force().is_some() {
        return Ok(());
    }
    let edits = &mut state.sessions.current.notes.edits;
    // A command that names no files, such as `git switch`, is not the agent's own writing.
    for change in changes
        .iter()
        .filter(|change| !change.path.is_empty() && !change.makes_folder)
    {
        let folder = &change.checkout.folder;
        edits.take_if(|edits| edits.folder != *folder);
        let start = match edits {
            Some(edits) => edits.start.clone(),
            None => facts
                .fetched
                .heads
                .get(folder)
                .ok_or_else(|| Need::Head(folder.clone()))?
                .clone(),
        };
        let edits = edits.get_or_insert_with(|| Edits {
            folder: folder.clone(),
            start,
            paths: BTreeSet::new(),
        });
        if edits.paths.len() < MAX_EDITED {
            edits.paths.insert(change.path.clone());
        }
    }
    Ok(())
}

fn record(
    last: &mut LastRun,
    found: &EditsChecked,
    notes: &Notes,
    facts: &Facts,
    out: &mut Outbox,
) {
    let commands = &facts.prefs.verify.commands;
    last.at = facts.now;
    last.update(found, commands, notes);
    if let Some(checks) = &found.checks
        && !commands.is_empty()
    {
        out.log(checks.event(commands));
    }
}

/// Keeps a run that was made for a push, so that the end of the turn need not repeat it.
pub fn note_push(state: &mut State, facts: &Facts, out: &mut Outbox) {
    if let Some(push) = facts.jobs.push.if_loaded()
        && let Some(found) = &push.checked
    {
        let last = state
            .last_runs
            .entry(facts.here.folder.clone())
            .or_default();
        record(last, found, &state.sessions.current.notes, facts, out);
    }
}

/// A new fault sends the agent back once. If it stays, the person is told, once a session.
pub fn at_stop(state: &mut State, facts: &Facts, out: &mut Outbox) -> Known<StopVerdict> {
    let notes = &mut state.sessions.current.notes;
    let Some(edits) = notes
        .edits
        .as_ref()
        .filter(|_| facts.prefs.verify.at_stop && !notes.awaits_reply)
    else {
        return Ok(StopVerdict::LetStop);
    };
    let found = facts.jobs.edits.get(Job::CheckEdits.into())?;
    let last = state.last_runs.entry(edits.folder.clone()).or_default();

    record(last, found, notes, facts, out);

    let mut faults: Vec<_> = match &found.fault {
        Some(cause) => vec![Fault::of(say::edits_not_checked(cause))],
        None => last.fault().into_iter().collect(),
    };
    faults.extend(
        found
            .weakenings
            .iter()
            .map(|weakening| Fault::of(Flag::from(weakening).line())),
    );
    let digests: BTreeSet<_> = faults
        .iter()
        .flat_map(|fault| fault.digests.clone())
        .collect();
    let has_news = !digests.is_subset(&last.told);
    // In another session, the same test may be failing for another reason.
    if last.told_in.as_ref() == Some(&state.sessions.id) {
        faults.retain(|fault| {
            fault
                .digests
                .iter()
                .any(|digest| !last.told.contains(digest))
        });
    }
    let lines = faults.iter().map(|fault| fault.words.clone());

    let can_be_mended = found.fault.is_none() && !last.has_not_started;
    if has_news && can_be_mended && notes.turn.first_demand(Demand::Mend) {
        let failed = found.checks.as_ref().and_then(|checks| checks.failure());
        let output = failed.map(CommandRun::explanation);
        return Ok(StopVerdict::Block(say::agent::mend_before_stopping(
            say::some_of(lines, MAX_NAMED),
            output,
        )));
    }
    if !faults.is_empty() {
        out.tell_person(say::left_faulty(Message::join(lines.take(MAX_NAMED), "; ")));
    }
    last.told = digests;
    last.told_in = Some(state.sessions.id.clone());
    notes.edits = None;
    Ok(StopVerdict::LetStop)
}
