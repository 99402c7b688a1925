//! The output of `cargo test` and of `cargo nextest run`.

use super::{Origin, Outcome, Results, TestResult, number_after, place, split_names};

#[derive(Default)]
pub struct Reader {
    pub results: Results,
    target: Origin,
    /// A test whose name has been printed, and whose own output comes before its outcome.
    unfinished: Option<String>,
    /// The position of the failed test whose output is being shown.
    explaining: Option<usize>,
    /// What it has printed since it panicked.
    panic: Option<String>,
    is_in_error: bool,
    /// nextest repeats each test's own output, and then lists the failures again.
    nextest: Nextest,
}

#[derive(Default, PartialEq)]
enum Nextest {
    #[default]
    NotRunning,
    Running,
    SummingUp,
}

impl Reader {
    pub fn read(&mut self, line: &str) {
        let trimmed = line.trim();
        if trimmed.starts_with("Nextest run ID") {
            self.nextest = Nextest::Running;
        } else if trimmed.starts_with("Summary [") {
            self.nextest = Nextest::SummingUp;
        } else if let Some(target) = target(trimmed) {
            self.nextest = Nextest::NotRunning;
            self.target = Origin::CargoTarget(target);
        } else if self.nextest == Nextest::Running {
            if let Some(test) = nextest_result(trimmed) {
                // Of several attempts, the last counts.
                if trimmed.starts_with("TRY ") {
                    self.results.tests.retain(|earlier| {
                        earlier.names != test.names || earlier.origin != test.origin
                    });
                }
                self.results.push(test);
            }
        } else if self.nextest == Nextest::NotRunning {
            self.read_result(line);
            self.read_failure(line);
        }
        self.read_build_error(line);
    }

    fn read_result(&mut self, line: &str) {
        if let Some(count) = number_after(line, "running ") {
            self.results.announce(count);
        }
        let mut rest = line;
        if let Some((name, after)) = line
            .strip_prefix("test ")
            .and_then(|test| test.split_once(" ... "))
        {
            self.unfinished = Some(name.trim_end_matches(" - should panic").to_owned());
            rest = after;
        }
        let outcome = match rest.split(',').next() {
            Some("ok") => Outcome::Passed,
            Some("FAILED") => Outcome::Failed,
            Some("ignored") => Outcome::Skipped,
            _ => return,
        };
        if let Some(name) = self.unfinished.take() {
            self.results.push(TestResult::new(
                self.target.clone(),
                split_names(&name, "::"),
                outcome,
            ));
        }
    }

    fn read_failure(&mut self, line: &str) {
        if let Some(name) = line
            .strip_prefix("---- ")
            .and_then(|rest| rest.strip_suffix(" stdout ----"))
        {
            let names = split_names(name, "::");
            self.explaining = self
                .results
                .tests
                .iter()
                .rposition(|test| test.names == names);
        } else if line.contains(" panicked at ") {
            self.panic = Some(String::new());
        } else if line.is_empty()
            || line.starts_with("note: ")
            || line.starts_with("stack backtrace")
        {
            if let Some(message) = self.panic.take()
                && let Some(test) = self
                    .explaining
                    .and_then(|at| self.results.tests.get_mut(at))
            {
                test.explain(&message);
            }
        } else if let Some(message) = &mut self.panic
            && message.len() < 200
        {
            message.extend([line, " "]);
        }
    }

    /// Only the first place under an error is the error's own.
    fn read_build_error(&mut self, line: &str) {
        if line.starts_with("error") {
            self.is_in_error = true;
        } else if let Some(rest) = line.trim_start().strip_prefix("--> ")
            && std::mem::take(&mut self.is_in_error)
        {
            self.results.build_errors.extend(place(rest));
        }
    }
}

/// The file in `Running unittests src/lib.rs (target/debug/deps/shop-1f3a)`.
fn target(line: &str) -> Option<String> {
    if line.starts_with("Doc-tests ") {
        return Some(String::new());
    }
    let rest = line.strip_prefix("Running ")?;
    let (file, _) = rest.trim_start_matches("unittests ").split_once(".rs (")?;
    Some(format!("{}.rs", file.replace('\\', "/")))
}

/// Reads `PASS [   0.004s] (1/9) shop::cart totals::adds`, where `cart` is the test's target.
fn nextest_result(line: &str) -> Option<TestResult> {
    let (status, rest) = line.split_once(" [")?;
    let outcome = match status.rsplit(' ').next()? {
        "PASS" | "LEAK" => Outcome::Passed,
        "SKIP" => Outcome::Skipped,

        "FAIL" | "TIMEOUT" | "ABORT" | "SIGABRT" | "SIGSEGV" => Outcome::Failed,
        _ => return None,
    };
    let mut words = rest.rsplit(' ');
    let names = split_names(words.next()?, "::");
    let target = match words.next()?.split_once("::") {
        None => "lib.rs".to_owned(),
        Some((_, binary)) if binary.starts_with("bin/") => "main.rs".to_owned(),
        Some((_, test)) => format!("{test}.rs"),
    };
    Some(TestResult::new(Origin::CargoTarget(target), names, outcome))
}
