//! Work that has no workflow: the checks at the end of a turn that has changed source.

use std::collections::BTreeSet;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::notes::Demand;
use super::{Call, Facts, FileChange, Notes, State, StopVerdict, View};
use crate::evidence::Weakening;
use crate::model::ref_update::Operation;
use crate::model::{
    CommitId, Job, Known, Message, Need, Outbox, Rule, SessionId, Time, is_default, text,
};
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
    #[serde(skip_serializing_if = "is_default")]
    last_words: String,
    /// The command's program was not found.
    #[serde(skip_serializing_if = "is_default")]
    has_not_started: bool,
    /// Why its passing says less than it seems to, beside the run before.
    #[serde(skip_serializing_if = "is_default")]
    caveat: Option<Message>,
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
    pub since_last: SinceLast,
    /// Why nothing could be checked.
    pub fault: Option<Message>,
}

/// How checked content differs from what was checked before it.
#[derive(Clone, Debug, Default)]
pub struct SinceLast {
    pub is_only_tests: bool,
    /// A file of the session's that may keep tests from running: settings, or a test file that has
    /// been cut.
    pub may_drop_tests: Option<String>,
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
    /// Whether it says how these commands fare on its content.
    pub fn holds_for(&self, commands: &[String]) -> bool {
        !self.has_not_started
            && self.checks.commands == Checks::default().as_logged(commands).commands
    }

    /// What is wrong with the content that it ran on.
    pub fn objection(&self) -> Option<Message> {
        let Some(command) = self.failed_command() else {
            return self.hidden_failures().or_else(|| self.caveat.clone());
        };
        Some(match self.failing.as_slice() {
            [] if self.has_not_started => say::edits_not_checked(&self.last_words),
            [] => say::command_fails(command, &self.last_words),
            tests => say::command_fails_in(command, some_tests(tests)),
        })
    }

    fn hidden_failures(&self) -> Option<Message> {
        let mut runs = self.checks.commands.iter().zip(&self.checks.tests);
        runs.find_map(|(command, tally)| {
            let failed = tally.as_ref()?.failed;
            (failed > 0).then(|| say::flag_failures_hidden(command, failed))
        })
    }

    pub fn failed_command(&self) -> Option<&String> {
        self.checks.commands.get(self.checks.passed)
    }

    fn tests_run(&self) -> usize {
        self.checks
            .tests
            .iter()
            .flatten()
            .map(|tally| tally.ran())
            .sum()
    }

    /// Takes the place of the run before, if the checks have run.
    pub fn update(&mut self, found: &EditsChecked, commands: &[String], notes: &Notes) {
        let Some(checks) = &found.checks else { return };
        let before = self.clone();
        self.content.clone_from(&found.content);
        self.take_results(checks, commands);

        let lost = before.tests_run().saturating_sub(self.tests_run());
        let was_sent_back = notes.turn.has_demanded(Demand::Mend) && !before.failing.is_empty();
        self.caveat = match &found.since_last.may_drop_tests {
            Some(file) if lost > 0 => Some(say::fewer_tests_since(lost, file)),
            _ if was_sent_back && found.since_last.is_only_tests => {
                Some(say::flag_expectation_changed(some_tests(&before.failing)))
            }
            _ => None,
        };
    }

    /// Keeps what came of a run on its content.
    pub fn take_results(&mut self, checks: &Checks, commands: &[String]) {
        let failure = checks.failure();
        self.checks = checks.as_logged(commands);
        self.last_words = failure.map(CommandRun::last_words).unwrap_or_default();
        self.has_not_started = failure.is_some_and(CommandRun::could_not_start);
        let failures = failure.into_iter().flat_map(|run| run.results.failures());
        self.failing = failures.take(MAX_FAILING).map(experiments::label).collect();
    }

    fn fault(&self) -> Option<Fault> {
        let mut fault = Fault::of(self.objection()?);
        if !self.failing.is_empty() {
            fault.digests = self.failing.iter().map(|test| digest(test)).collect();
        } else if let Some(command) = self.failed_command() {
            fault.digests = vec![digest(command)];
        }
        Some(fault)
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
