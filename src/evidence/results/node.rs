//! The output of node:test: TAP before Node 23, and lines with ticks and crosses since.

use super::{Origin, Outcome, Results, TestResult};

#[derive(Default)]
pub struct Reader {
    pub results: Results,
    /// The groups that have begun and not ended, the outermost first.
    groups: Vec<String>,
    /// Tests are kept here until the summary shows that node:test printed them. Many other
    /// programs print ticks.
    pending: Results,
    /// The next line is what the last test failed with.
    awaits_message: bool,
    is_repeating_failures: bool,
}

impl Reader {
    pub fn read(&mut self, line: &str) {
        let trimmed = line.trim_start();
        let indent = line.len() - trimmed.len();
        if let Some(count) =
            after_any(line, &["# tests ", "ℹ tests "]).and_then(|count| count.parse().ok())
        {
            self.results.add(std::mem::take(&mut self.pending));
            self.results.announce(count);
        } else if line == "✖ failing tests:" {
            self.is_repeating_failures = true;
        } else if let Some(name) = trimmed.strip_prefix("# Subtest: ") {
            self.begin(indent / 4, &unescaped(name));
        } else if let Some(name) = trimmed.strip_prefix("▶ ") {
            self.begin(indent / 2, name);
        } else if let Some((name, outcome)) = tap_result(trimmed) {
            self.end(indent / 4, name, outcome);
        } else if let Some((name, outcome)) = spec_result(trimmed) {
            // A failure is listed again at the end, where nothing passes.
            self.is_repeating_failures &= outcome == Outcome::Failed;
            if !self.is_repeating_failures {
                self.end(indent / 2, name, outcome);
            }
        } else if trimmed == "type: 'suite'" {
            self.pending.tests.pop();
        } else if let Some(message) = trimmed.strip_prefix("error: ") {
            self.awaits_message = message == "|-";
            if !self.awaits_message {
                self.explain(message.trim_matches('\''));
            }
        } else if std::mem::take(&mut self.awaits_message) {
            self.explain(trimmed);
        }
    }

    fn begin(&mut self, depth: usize, name: &str) {
        self.groups.truncate(depth);
        self.groups.push(name.to_owned());
    }

    fn end(&mut self, depth: usize, name: String, outcome: Outcome) {
        self.groups.truncate(depth);
        let is_file = [".js", ".mjs", ".cjs", ".ts"]
            .iter()
            .any(|ending| name.ends_with(ending));
        if depth == 0 && is_file {
            // A file is named only if it has no tests, or if it ended by itself.
            if outcome == Outcome::Failed {
                self.pending.push(TestResult::new(
                    Origin::File(name),
                    Vec::new(),
                    Outcome::NotLoaded,
                ));
            }
            return;
        }
        let mut names = self.groups.clone();
        names.push(name);
        self.pending
            .push(TestResult::new(Origin::Unknown, names, outcome));
    }

    fn explain(&mut self, message: &str) {
        if let Some(test) = self.pending.tests.last_mut()
            && test.has_failed()
        {
            test.explain(message);
        }
    }
}

fn after_any<'a>(line: &'a str, starts: &[&str]) -> Option<&'a str> {
    starts.iter().find_map(|start| line.strip_prefix(start))
}

fn unescaped(name: &str) -> String {
    name.replace("\\#", "#").replace("\\\\", "\\")
}

/// Reads `not ok 2 - adds # TODO`.
fn tap_result(line: &str) -> Option<(String, Outcome)> {
    let (_, rest) = after_any(line, &["ok ", "not ok "])?.split_once(" - ")?;
    Some(match rest.split_once(" # ") {
        Some((name, _)) => (unescaped(name), Outcome::Skipped),
        None if line.starts_with("ok") => (unescaped(rest), Outcome::Passed),
        None => (unescaped(rest), Outcome::Failed),
    })
}

/// Reads `✔ adds (0.4ms)`. A skipped test or a to-do has a note after its time.
fn spec_result(line: &str) -> Option<(String, Outcome)> {
    let (name, time) = after_any(line, &["✔ ", "✖ ", "﹣ ", "⚠ "])?.rsplit_once(" (")?;
    let outcome = if !time.ends_with("ms)") {
        Outcome::Skipped
    } else if line.starts_with('✔') {
        Outcome::Passed
    } else {
        Outcome::Failed
    };
    Some((name.to_owned(), outcome))
}
