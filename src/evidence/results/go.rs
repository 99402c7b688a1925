//! The output of `go test -v`.

use std::collections::HashMap;

use super::{Origin, Outcome, Results, TestResult, place, split_names};
use crate::model::text;

#[derive(Default)]
pub struct Reader {
    pub results: Results,
    /// How many of the results have been given their package, which is named after its tests.
    placed: usize,
    running: String,
    /// The last thing that the compiler said.
    compiler_error: String,
    /// The last thing that each test of this package has logged.
    logged: HashMap<String, String>,
}

impl Reader {
    pub fn read(&mut self, line: &str) {
        let trimmed = line.trim_start();
        if let Some(rest) = line.strip_prefix("=== ") {
            rest.rsplit(' ')
                .next()
                .unwrap_or_default()
                .clone_into(&mut self.running);
        } else if let Some(rest) = trimmed.strip_prefix("--- ") {
            self.read_result(rest);
        } else if let Some(("ok  " | "FAIL" | "?   ", rest)) = line.split_once('\t') {
            self.end_package(rest);
        } else if let Some((_, message)) = trimmed.split_once("_test.go:")
            && trimmed != line
        {
            let message = message.split_once(": ").map_or("", |(_, words)| words);
            self.logged
                .insert(self.running.clone(), text::clip(message, 400));
        } else if line.contains(".go:") {
            line.clone_into(&mut self.compiler_error);
            self.results
                .build_errors
                .extend(place(line.trim_start_matches("vet: ")));
        }
    }

    /// Reads `PASS: TestTotal/empty (0.00s)`.
    fn read_result(&mut self, line: &str) {
        let (outcome, rest) = match line.split_once(": ") {
            Some(("PASS", rest)) => (Outcome::Passed, rest),
            Some(("FAIL", rest)) => (Outcome::Failed, rest),
            Some(("SKIP", rest)) => (Outcome::Skipped, rest),
            _ => return,
        };
        let name = rest.split(' ').next().unwrap_or_default();
        let mut test = TestResult::new(Origin::Unknown, split_names(name, "/"), outcome);
        if let Some(message) = self.logged.remove(name)
            && outcome == Outcome::Failed
        {
            test.explain(&message);
        }
        self.results.push(test);
    }

    fn end_package(&mut self, line: &str) {
        let name = line.split(['\t', ' ']).next().unwrap_or_default();
        let package = Origin::GoPackage(name.to_owned());
        for test in self.results.tests.iter_mut().skip(self.placed) {
            test.origin = package.clone();
        }
        if line.ends_with(" failed]") {
            let mut unloaded = TestResult::new(package, Vec::new(), Outcome::NotLoaded);
            unloaded.explain(&self.compiler_error);
            self.results.push(unloaded);
        } else if line.contains("[no test") {
            self.results.announce(0);
        } else {
            self.results.announce(1);
        }
        self.placed = self.results.tests.len();
        self.logged.clear();
    }
}
