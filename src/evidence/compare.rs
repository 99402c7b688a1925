//! What a change does to the tests: which it removes, which it skips, and which lose assertions.

use std::collections::HashSet;

use super::additions::Additions;
use super::frameworks::Language;
use super::helpers::inherit_helper_skips;
use super::markers::Skipped;
use super::pairing::{Located, Pairing};
use super::snippet::{Hash, hash};
use super::suite::{Suite, Versions};
use super::{FileChange, Finding, WeakeningKind};

pub fn findings(changes: &[FileChange]) -> Vec<Finding> {
    let files: Vec<_> = changes.iter().map(read_versions).collect();
    let mut old_cases = Cases::default();
    let mut new_cases = Cases::default();
    for (index, file) in files.iter().enumerate() {
        old_cases.add(index, &file.before, &file.after);
        new_cases.add(index, &file.after, &file.before);
    }
    let tests = Pairing::of_tests(old_cases.tests, new_cases.tests);
    let helpers = Pairing::of_helpers(old_cases.helpers, new_cases.helpers);
    let called = called_by_tests(&files);
    let mut additions = Additions::new(&files, &tests, &helpers);

    let mut findings = Vec::new();
    for old in &tests.removed {
        if !additions.account_for_test(old) {
            findings.push(finding(WeakeningKind::TestRemoved, old));
        }
    }
    for (old, new) in &tests.pairs {
        if let Some(from) = changes.get(old.file)
            && let Some(to) = changes.get(new.file)
            && is_hidden_by_rename(from, to)
        {
            findings.push(finding(WeakeningKind::TestRemoved, old));
        } else if new.case.skipped > old.case.skipped {
            findings.push(finding(WeakeningKind::TestSkipped, new));
        }
    }
    // A new test that is always skipped proves nothing. One without assertions is only a to-do.
    for new in &tests.added {
        if new.case.skipped == Skipped::Always && !new.case.assertions.is_empty() {
            findings.push(finding(WeakeningKind::TestSkipped, new));
        }
    }
    for (old, new) in tests.pairs.iter().chain(&helpers.pairs) {
        let is_run = new.case.is_test || called.contains(&(new.file, hash(&new.case.name)));
        if is_run && !additions.account_for_assertions(old.case, new.case) {
            findings.push(finding(WeakeningKind::AssertionRemoved, new));
        }
    }
    findings
}

fn finding(kind: WeakeningKind, at: &Located) -> Finding {
    Finding {
        file: at.file,
        kind,
        name: Some(at.case.name.clone()),
    }
}

/// Whether a file was renamed so that no runner finds it.
fn is_hidden_by_rename(from: &FileChange, to: &FileChange) -> bool {
    from.after.is_none()
        && to.before.is_none()
        && Language::is_collected(&from.path)
        && !Language::is_collected(&to.path)
}

/// Both versions are empty if the file is unchanged, or is no test file.
fn read_versions(file: &FileChange) -> Versions {
    match Language::of(&file.path) {
        Some(language) if file.before != file.after => Versions {
            before: read_suite(file.before.as_deref(), language),
            after: read_suite(file.after.as_deref(), language),
        },
        _ => Versions::default(),
    }
}

fn read_suite(text: Option<&str>, language: &Language) -> Suite {
    let mut suite = Suite::read(text.unwrap_or_default(), language);
    inherit_helper_skips(&mut suite);
    suite
}

/// The cases of all files, on one side of the change.
#[derive(Default)]
struct Cases<'a> {
    tests: Vec<Located<'a>>,
    helpers: Vec<Located<'a>>,
}

impl<'a> Cases<'a> {
    fn add(&mut self, file: usize, suite: &'a Suite, other_side: &Suite) {
        let on_other_side: HashSet<_> = other_side.tests().map(|test| test.path_hash).collect();
        let mut follows = 0;
        for case in &suite.cases {
            let located = Located {
                file,
                case,
                follows,
            };
            if case.is_test {
                self.tests.push(located);
            } else {
                self.helpers.push(located);
            }
            if on_other_side.contains(&case.path_hash) {
                follows = case.path_hash;
            }
        }
    }
}

/// The names that tests call after the change, each with its file.
fn called_by_tests(files: &[Versions]) -> HashSet<(usize, Hash)> {
    let mut called = HashSet::new();
    for (index, file) in files.iter().enumerate() {
        for test in file.after.tests() {
            called.extend(test.calls.iter().map(|call| (index, *call)));
        }
    }
    called
}
