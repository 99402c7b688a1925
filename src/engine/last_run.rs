//! The last run of the checks without a workflow, and what it says against the work.

use std::collections::BTreeSet;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::Notes;
use super::notes::Demand;
use crate::evidence::Weakening;
use crate::model::{CommitId, Message, SessionId, Time, is_default, text};
use crate::say;
use crate::workflow::{Checks, CommandRun, LoggedChecks, experiments};

const MAX_FAILING: usize = 200;

/// The last run of the checks in one checkout, or on a commit that was pushed from it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct LastRun {
    pub at: Time,
    /// The checkout as the checks left it. None without git.
    pub content: Option<CommitId>,
    /// The last commit at the time.
    #[serde(skip_serializing_if = "is_default")]
    pub head: Option<CommitId>,
    pub checks: LoggedChecks,
    /// The tests that failed. Empty if the runner names none.
    failing: Vec<String>,
    /// How the failing command's output ends.
    #[serde(skip_serializing_if = "is_default")]
    last_words: String,
    /// The command's program was not found.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) has_not_started: bool,
    /// Why its passing says less than it seems to, beside the run before.
    #[serde(skip_serializing_if = "is_default")]
    caveat: Option<Message>,
    #[serde(skip_serializing_if = "is_default")]
    dropped: Option<Dropped>,
    /// Digests of the faults that the person has been told of.
    pub(super) told: BTreeSet<String>,
    /// The session in which they were last told.
    pub told_in: Option<SessionId>,
}

/// Fewer tests have run since a file was edited.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Dropped {
    file: String,
    /// How many ran before.
    from: usize,
}

/// What `Job::CheckEdits` found.
#[derive(Clone, Debug, Default)]
pub struct EditsChecked {
    pub content: Option<CommitId>,
    pub head: Option<CommitId>,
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
    /// The same session has carried on with the same work.
    pub is_continued: bool,
}

/// Something that is wrong with the work.
pub(super) struct Fault {
    /// One for each thing that it covers, so that a further failing test is news.
    pub digests: Vec<String>,
    pub words: Message,
}

impl Fault {
    pub fn of(words: Message) -> Self {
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
        self.fault().map(|fault| fault.words)
    }

    pub(super) fn fault(&self) -> Option<Fault> {
        let Some(command) = self.failed_command() else {
            return self
                .hidden_failures()
                .map(Fault::of)
                .or_else(|| self.fewer_tests())
                .or_else(|| self.caveat.clone().map(Fault::of));
        };
        Some(match self.failing.as_slice() {
            [] if self.has_not_started => Fault::of(say::edits_not_checked(&self.last_words)),
            [] => Fault {
                digests: vec![digest(command)],
                words: say::command_fails(command, &self.last_words),
            },
            tests => Fault {
                digests: tests.iter().map(|test| digest(test)).collect(),
                words: say::command_fails_in(command, some_tests(tests)),
            },
        })
    }

    fn hidden_failures(&self) -> Option<Message> {
        let mut runs = self.checks.commands.iter().zip(&self.checks.tests);
        runs.find_map(|(command, tally)| {
            let failed = tally.as_ref()?.failed;
            (failed > 0).then(|| say::flag_failures_hidden(command, failed))
        })
    }

    fn fewer_tests(&self) -> Option<Fault> {
        let Dropped { file, from } = self.dropped.as_ref()?;
        let lost = from.saturating_sub(self.tests_run());
        (lost > 0).then(|| Fault {
            digests: vec![digest(file)],
            words: say::fewer_tests_since(lost, file),
        })
    }

    /// Dropped tests that the person knows of are no fault of a push that leaves their file alone.
    pub fn forget_drop_outside(&mut self, pushed: &[String]) {
        let told = &self.told;
        self.dropped.take_if(|dropped| {
            told.contains(&digest(&dropped.file)) && !pushed.contains(&dropped.file)
        });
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
        self.head.clone_from(&found.head);
        self.take_results(checks, commands);

        let since = &found.since_last;
        let was_sent_back = notes.turn.has_demanded(Demand::Mend);
        let now = self.tests_run();
        if !since.is_continued && !was_sent_back {
            self.dropped = None;
        }
        let newly = since.may_drop_tests.clone().map(|file| Dropped {
            file,
            from: before.tests_run(),
        });
        self.dropped = self
            .dropped
            .take()
            .into_iter()
            .chain(newly)
            .find(|dropped| dropped.from > now);

        let is_fitted = was_sent_back && since.is_only_tests && !before.failing.is_empty();
        self.caveat = is_fitted.then(|| say::flag_expectation_changed(some_tests(&before.failing)));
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
}
