//! Work that has no workflow: the checks at the end of a turn that has changed source.

use std::collections::BTreeSet;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::notes::Demand;
use super::{Call, Facts, FileChange, State, StopVerdict, View};
use crate::evidence::Weakening;
use crate::model::ref_update::Operation;
use crate::model::{CommitId, Job, Known, Message, Need, Outbox, Rule, SessionId, Time, text};
use crate::say;
use crate::workflow::flags::Flag;
use crate::workflow::{Checks, CommandRun, LoggedChecks, experiments};

const MAX_EDITED: usize = 200;
const MAX_FAILING: usize = 200;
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

/// The last run of the checks in one checkout, or on a commit that was pushed from it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct LastRun {
    pub at: Time,
    /// The checkout as the checks left it. None without git.
    pub content: Option<CommitId>,
    pub checks: LoggedChecks,
    /// The tests that failed. Empty if the runner names none.
    failing: Vec<String>,
    /// How the failing command's output ends.
    #[serde(skip_serializing_if = "String::is_empty")]
    last_words: String,
    /// Digests of the faults that the person has been told of.
    told: BTreeSet<String>,
    /// The session in which they were last told.
    told_in: Option<SessionId>,
}

/// What [`Job::CheckEdits`] found.
#[derive(Clone, Debug, Default)]
pub struct EditsChecked {
    pub content: Option<CommitId>,
    /// None if they have already run on this content.
    pub checks: Option<Rc<Checks>>,
    pub weakenings: Vec<Weakening>,
    /// Nothing but tests differs from what was last checked.
    pub are_only_tests_changed: bool,
    /// Why nothing could be checked.
    pub fault: Option<Message>,
}

/// What [`Job::InspectPush`] found.
#[derive(Clone, Debug, Default)]
pub struct PushInspected {
    /// What is wrong with the work that would go to a protected branch.
    pub faults: Vec<Message>,
    /// Only running the call would tell what it sends, so nothing was checked.
    pub is_unforeseeable: bool,
    /// The run of the checks that was made for this.
    pub checked: Option<EditsChecked>,
}

/// Something that is wrong with the work.
struct Fault {
    /// One for each thing that it covers, so that a further failing test is news.
    digests: Vec<String>,
    words: Message,
}

impl Fault {
    fn of(words: Message) -> Self {
        Self {
            digests: vec![digest(&say::in_english(&words))],
            words,
        }
    }
}

fn some_tests(tests: &[String]) -> Message {
    let first = text::clip(tests.first().map_or("", String::as_str), 100);
    match tests.len() {
        0 | 1 => first.into(),
        count => Message::from(first)
            .then(" ")
            .then(say::and_more(count - 1)),
    }
}

fn digest(fault: &str) -> String {
    text::short_digest(fault, 8)
}

impl LastRun {
    pub fn is_of(&self, commands: &[String]) -> bool {
        self.checks.commands == Checks::default().as_logged(commands).commands
    }

    pub fn failure(&self) -> Option<Message> {
        let command = self.checks.commands.get(self.checks.passed)?;
        Some(match self.failing.as_slice() {
            [] => say::command_fails(command, &self.last_words),
            tests => say::command_fails_in(command, some_tests(tests)),
        })
    }

    /// Takes the place of the run before, if the checks have run.
    pub fn update(&mut self, found: &EditsChecked, commands: &[String]) {
        let Some(checks) = &found.checks else { return };
        self.content.clone_from(&found.content);
        self.checks = checks.as_logged(commands);
        self.last_words = checks
            .failure()
            .map(CommandRun::last_words)
            .unwrap_or_default();
        let failures = checks
            .failure()
            .into_iter()
            .flat_map(|run| run.results.failures());
        self.failing = failures.take(MAX_FAILING).map(experiments::label).collect();
    }

    fn fault(&self) -> Option<Fault> {
        let command = self.checks.commands.get(self.checks.passed)?;
        let digests = match self.failing.as_slice() {
            [] => vec![digest(command)],
            tests => tests.iter().map(|test| digest(test)).collect(),
        };
        Some(Fault {
            digests,
            words: self.failure()?,
        })
    }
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

fn record(last: &mut LastRun, found: &EditsChecked, facts: &Facts, out: &mut Outbox) {
    let commands = &facts.prefs.verify.commands;
    last.at = facts.now;
    last.update(found, commands);
    if let Some(checks) = &found.checks
        && !commands.is_empty()
    {
        out.log(checks.event(commands));
    }
}

/// What the call would push to a protected branch. Where there is a workflow, Gate 3 has shown it.
pub fn inspect_push<'a>(
    view: View<'a>,
    call: &Call,
    has_edits: bool,
) -> Known<Option<&'a PushInspected>> {
    let mut pushes: Vec<_> = call.analysis.branch_commands().cloned().collect();
    pushes.retain(|command| matches!(command.step.operation, Operation::Push { .. }));
    let allowed = &view.facts.prefs.guard.allow;
    if pushes.is_empty()
        || view.state.in_force().is_some()
        || allowed.contains(&Rule::FaultyPush.to_string())
    {
        return Ok(None);
    }
    let job = Job::InspectPush { pushes, has_edits };
    view.facts.jobs.push.get(job.into()).map(Some)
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
        record(last, found, facts, out);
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

    let failed_before = last.failing.clone();
    record(last, found, facts, out);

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
    if notes.turn.has_demanded(Demand::Mend)
        && found.are_only_tests_changed
        && last.failure().is_none()
        && !failed_before.is_empty()
    {
        faults.push(Fault::of(say::flag_expectation_changed(some_tests(
            &failed_before,
        ))));
    }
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

    let failed = found.checks.as_ref().and_then(|checks| checks.failure());
    let is_agents_fault = found.fault.is_none() && !failed.is_some_and(CommandRun::could_not_start);
    if has_news && is_agents_fault && notes.turn.first_demand(Demand::Mend) {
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
