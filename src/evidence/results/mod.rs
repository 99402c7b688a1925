//! What test runners say of single tests, in one form.

mod cargo;
pub mod files;
mod go;
mod node;
mod origin;
#[cfg(test)]
mod tests;

pub use origin::Origin;

use crate::model::{Message, Tally, redact, text};
use crate::say;

/// The most results that are read of one command.
pub const MAX_TESTS: usize = 500_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Passed,
    Failed,
    /// Also a to-do, and a failure that was expected.
    Skipped,
    /// It stands for a file whose tests could not be loaded.
    NotLoaded,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TestResult {
    pub origin: Origin,
    /// The names of its groups, and then its own.
    pub names: Vec<String>,
    pub outcome: Outcome,
    /// The start of what it failed with.
    pub message: String,
}

/// Of one command, or of several.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Results {
    pub tests: Vec<TestResult>,
    /// The number of tests that the runners themselves gave, if any gave one. They may not have
    /// named them.
    pub announced: Option<usize>,
    /// Each place at which a compiler found an error: a path and a line, counted from 1.
    pub build_errors: Vec<(String, usize)>,
    /// Why some results could not be read. None of the rest is then relied on.
    pub fault: Option<Message>,
}

impl TestResult {
    fn new(origin: Origin, names: Vec<String>, outcome: Outcome) -> Self {
        Self {
            origin,
            names,
            outcome,
            message: String::new(),
        }
    }

    /// Keeps the first message that it is given.
    fn explain(&mut self, message: &str) {
        if self.message.is_empty() {
            // XML has no escape character, so pytest spells it out.
            let coloured = text::head(message, 2000).replace("#x1B", "\x1b");
            let plain = anstream::adapter::strip_str(&coloured).to_string();
            let lines = plain.trim().lines();
            let before_trace: Vec<_> = lines
                .take_while(|line| !line.trim_start().starts_with("at "))
                .collect();
            self.message = text::clip(
                &redact::secrets(&text::one_line(&before_trace.join(" "))),
                200,
            );
        }
    }

    pub fn has_failed(&self) -> bool {
        matches!(self.outcome, Outcome::Failed | Outcome::NotLoaded)
    }

    /// Its own name, without the parameters of one of its cases.
    pub fn name(&self) -> &str {
        without_parameters(self.names.last().map_or("", String::as_str))
    }

    /// The same in every run, and in every copy of the project. Two tests may share it.
    pub fn id(&self) -> String {
        let mut parts = vec![self.origin.text()];
        parts.extend(self.names.iter().map(String::as_str));
        parts.retain(|part| !part.is_empty());
        parts.join("::")
    }
}

/// `test_total` for pytest's `test_total[2]` and for JUnit's `test_total(int)[2]`.
/// A title in words keeps its brackets.
pub fn without_parameters(name: &str) -> &str {
    match name.split_once(['[', '(']) {
        Some((function, _)) if !function.is_empty() && !function.contains(' ') => function,
        _ => name,
    }
}

impl Results {
    fn push(&mut self, test: TestResult) {
        if self.tests.len() < MAX_TESTS {
            self.tests.push(test);
        } else {
            self.fault = Some(say::too_many_results(MAX_TESTS));
        }
    }

    fn announce(&mut self, count: usize) {
        self.announced = Some(self.announced.unwrap_or(0).saturating_add(count));
    }

    pub fn add(&mut self, other: Self) {
        for test in other.tests {
            self.push(test);
        }
        if let Some(count) = other.announced {
            self.announce(count);
        }
        self.build_errors.extend(other.build_errors);
        self.fault = self.fault.take().or(other.fault);
    }

    /// With paths from the folder in which the tests ran, so that they are the same in every copy.
    pub fn without_folder(mut self, folder: &str) -> Self {
        let folder = format!("{folder}/");
        for test in &mut self.tests {
            if let Origin::File(path) = &mut test.origin {
                *path = path.replacen(&folder, "", 1);
            }
            test.message = test.message.replace(&folder, "");
        }
        self
    }

    /// None if it is not known how each test went.
    pub fn tally(&self) -> Option<Tally> {
        if self.fault.is_some() || (self.tests.is_empty() && self.announced != Some(0)) {
            return None;
        }
        let mut tally = Tally::default();
        for test in &self.tests {
            match test.outcome {
                Outcome::Passed => tally.passed += 1,
                Outcome::Failed | Outcome::NotLoaded => tally.failed += 1,
                Outcome::Skipped => tally.skipped += 1,
            }
        }
        Some(tally)
    }

    pub fn failures(&self) -> impl Iterator<Item = &TestResult> {
        self.tests.iter().filter(|test| test.has_failed())
    }
}

/// Reads the results that Cargo, Go, node:test and unittest print, a line at a time.
#[derive(Default)]
pub struct OutputReader {
    cargo: cargo::Reader,
    go: go::Reader,
    node: node::Reader,
    others: Results,
}

impl OutputReader {
    /// `line` has no colours.
    pub fn read(&mut self, line: &str) {
        self.cargo.read(line);
        self.go.read(line);
        self.node.read(line);
        // unittest says this much even where it could not be asked for more.
        if let Some(count) = number_after(line, "Ran ") {
            self.others.announce(count);
        }
    }

    pub fn finish(self) -> Results {
        let mut results = self.others;
        results.add(self.cargo.results);
        results.add(self.go.results);
        results.add(self.node.results);
        results
    }
}

/// The number in a line such as `running 3 tests`.
fn number_after(line: &str, start: &str) -> Option<usize> {
    let (number, rest) = line.strip_prefix(start)?.split_once(' ')?;
    if !rest.starts_with("test") {
        return None;
    }
    number.parse().ok()
}

/// The path and the line in `src/cart.rs:12:5`.
fn place(text: &str) -> Option<(String, usize)> {
    let mut parts = text.split(':');
    let path = parts.next()?.trim_start_matches("./").replace('\\', "/");
    let line = parts.next()?.parse().ok()?;
    parts.next()?.parse::<usize>().ok()?;
    Some((path, line))
}

fn split_names(name: &str, separator: &str) -> Vec<String> {
    name.split(separator).map(str::to_owned).collect()
}
