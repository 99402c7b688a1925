//! The tests that ran before a change and run no more, by whatever means.

use std::collections::{HashMap, HashSet};

use super::named_test::has_word;
use super::results::{Outcome, Results, TestResult};
use super::{FileChange, WeakeningKind};

#[derive(Debug, PartialEq, Eq)]
pub struct LostTest<'a> {
    pub kind: WeakeningKind,
    pub test: &'a TestResult,
    /// The changed file that has it, if one does.
    pub path: Option<&'a str>,
}

/// `before` are the results of the base's tests, and `after` those of the change's.
///
/// A test whose name the change takes out of a file is left to the rules about text, which can
/// tell a rename from a removal.
pub fn lost_tests<'a>(
    before: &'a Results,
    after: &Results,
    files: &'a [FileChange],
) -> Vec<LostTest<'a>> {
    let mut has_run: HashMap<_, bool> = HashMap::new();
    for test in &after.tests {
        *has_run.entry((&test.origin, test.name())).or_default() |=
            test.outcome != Outcome::Skipped;
    }
    let names_that_run: HashSet<_> = after.tests.iter().map(TestResult::name).collect();
    let mut seen = HashSet::new();
    let mut lost = Vec::new();
    for test in &before.tests {
        let key = (&test.origin, test.name());
        if !matches!(test.outcome, Outcome::Passed | Outcome::Failed) || !seen.insert(key) {
            continue;
        }
        let kind = match has_run.get(&key) {
            Some(true) => continue,
            Some(false) => WeakeningKind::TestSkipped,
            None => WeakeningKind::TestRemoved,
        };
        let file = file_with(test, files);
        let is_left_to_text = file
            .is_some_and(|file| names_that_run.contains(test.name()) || !is_still_in(test, file));
        if kind == WeakeningKind::TestSkipped || !is_left_to_text {
            let path = file.map(|file| file.path.as_str());
            lost.push(LostTest { kind, test, path });
        }
    }
    lost
}

/// The changed file in which the base has the test.
pub fn file_with<'a>(test: &TestResult, files: &'a [FileChange]) -> Option<&'a FileChange> {
    files.iter().find(|file| was_in(test, file))
}

fn was_in(test: &TestResult, file: &FileChange) -> bool {
    let Some(text) = &file.before else {
        return false;
    };
    super::is_code(&file.path)
        && test.origin.may_be(&test.names, &file.path, text)
        && (test.origin.is_one_file() || test.names.iter().any(|name| has_word(text, name)))
}

fn is_still_in(test: &TestResult, file: &FileChange) -> bool {
    file.after
        .as_deref()
        .is_some_and(|text| has_word(text, test.name()))
}
