//! What came of a run of `verify.commands`, and the content on which they ran.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use crate::evidence::results::Results;
use crate::model::{Event, Tally, redact, text};
use crate::say;
use crate::workflow::Message;

/// How many failing tests are named after a command's output.
const MAX_NAMED: usize = 10;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Checks {
    /// In order, up to the first that failed.
    pub runs: Vec<CommandRun>,
    pub content: Content,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CommandRun {
    pub command: String,
    pub ending: Ending,
    /// The end of what it printed, and how it ended.
    pub output: String,
    pub results: Results,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Passed,
    Failed,
    /// It could not be started, was killed, or ran out of time.
    CutShort,
}

/// Digests of the work. They are the same before and after it is committed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Content {
    pub whole: String,
    /// Without its tests.
    pub source: String,
}

/// One command, as a report shows it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CheckLine {
    pub command: String,
    /// None if it has not run on this content.
    pub passed: Option<bool>,
    pub tests: Option<Tally>,
}

/// A run, as the log has it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct LoggedChecks {
    pub commands: Vec<String>,
    /// How many of them passed.
    pub passed: usize,
    pub tests: Vec<Option<Tally>>,
    pub content: String,
}

fn as_stored(command: &str) -> String {
    redact::for_storage(command, 300)
}

impl Checks {
    pub fn failure(&self) -> Option<&CommandRun> {
        self.runs.iter().find(|run| run.ending != Ending::Passed)
    }

    /// Those of all the commands.
    pub fn results(&self) -> Results {
        let mut results = Results::default();
        for run in &self.runs {
            results.add(run.results.clone());
        }
        results
    }

    pub fn as_logged(&self, commands: &[String]) -> LoggedChecks {
        LoggedChecks {
            commands: commands.iter().map(|command| as_stored(command)).collect(),
            passed: self
                .runs
                .iter()
                .take_while(|run| run.ending == Ending::Passed)
                .count(),
            tests: self.runs.iter().map(|run| run.results.tally()).collect(),
            content: self.content.whole.clone(),
        }
    }

    pub fn event(&self, commands: &[String]) -> Event {
        let LoggedChecks {
            commands,
            passed,
            tests,
            content,
        } = self.as_logged(commands);
        Event::ChecksRun {
            commands,
            passed,
            tests,
            content,
        }
    }
}

impl CommandRun {
    /// A shell found no such program, or could not run it. A package manager ends with a status of
    /// its own, so there only the shell's words show it.
    pub fn could_not_start(&self) -> bool {
        let has_run_tests = self.results.tally().is_some_and(|tally| tally.ran() > 0);
        self.output.ends_with(": 127)")
            || self.output.ends_with(": 126)")
            || (!has_run_tests && self.output.lines().any(says_not_found))
    }

    /// The first line that names an error, or else the last that it printed, and how it ended.
    pub fn last_words(&self) -> String {
        let mut lines = self
            .output
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty() && !is_epilogue(line));
        let ending = lines.next_back().unwrap_or_default();
        let last = lines.clone().next_back();
        let cause = lines.find(|line| says_not_found(line) || names_error(line));
        let cause = redact::for_storage(cause.or(last).unwrap_or_default(), 120);
        text::one_line(&format!("{cause} {ending}"))
    }

    /// Its output, and then the failing tests that this does not show.
    pub fn explanation(&self) -> String {
        let unseen = self
            .results
            .failures()
            .filter(|test| !self.output.contains(test.name()));
        let mut explanation = self.output.clone();
        for test in unseen.take(MAX_NAMED) {
            explanation += &format!(
                "\nFailed: {} {}",
                text::clip(&redact::secrets(&test.id()), 160),
                test.message
            );
        }
        explanation
    }
}

/// `sh: 1: eslint: not found`, or `/bin/bash: eslint: command not found`.
fn says_not_found(line: &str) -> bool {
    let is_from_shell = line
        .split_once(": ")
        .is_some_and(|(program, _)| program.ends_with("sh") && !program.contains(' '));
    is_from_shell && line.trim_end().ends_with("not found")
}

/// What a package manager or make adds after the failure of the program that it ran.
fn is_epilogue(line: &str) -> bool {
    line.contains("ELIFECYCLE") || line.contains("Command failed") || line.starts_with("make: ***")
}

fn names_error(line: &str) -> bool {
    line.split_whitespace()
        .any(|word| word.trim_end_matches(':') == "error" || word.ends_with("Error:"))
}

impl CheckLine {
    pub fn outcome(&self) -> Message {
        let words = match self.passed {
            Some(true) => say::check_passed(),
            Some(false) => say::check_failed(),
            None => say::check_not_run(),
        };
        words.then(self.tests.map(|tally| say::its_tests(say::tally(tally))))
    }
}

impl LoggedChecks {
    pub fn line_of(&self, command: &str) -> CheckLine {
        let command = as_stored(command);
        let index = self.commands.iter().position(|one| *one == command);
        CheckLine {
            passed: index.and_then(|index| match index.cmp(&self.passed) {
                Ordering::Less => Some(true),
                Ordering::Equal => Some(false),
                Ordering::Greater => None,
            }),
            tests: index.and_then(|index| *self.tests.get(index)?),
            command,
        }
    }
}
