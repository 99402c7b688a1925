//! The tests that ran before a change and run no more, by whatever means.

use std::collections::{HashMap, HashSet};

use super::frameworks::Language;
use super::named_test::has_word;
use super::results::{Origin, Outcome, Results, TestResult};
use super::suite::Suite;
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
    let (sizes_before, sizes_after) = (group_sizes(before), group_sizes(after));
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
        let is_left_to_text = file.is_some_and(|file| {
            // The title of a row of a table changes with the way in which the table is run.
            let is_retitled = sizes_after.get(&group_of(test)) >= sizes_before.get(&group_of(test))
                && !is_declared_in(test, file);
            names_that_run.contains(test.name()) || !is_still_in(test, file) || is_retitled
        });
        if kind == WeakeningKind::TestSkipped || !is_left_to_text {
            let path = file.map(|file| file.path.as_str());
            lost.push(LostTest { kind, test, path });
        }
    }
    lost
}

type Group<'a> = (&'a Origin, &'a [String]);

fn group_of(test: &TestResult) -> Group<'_> {
    (
        &test.origin,
        test.names.split_last().map_or(&[], |(_, groups)| groups),
    )
}

/// How many tests of each group ran.
fn group_sizes(results: &Results) -> HashMap<Group<'_>, usize> {
    let mut sizes = HashMap::new();
    for test in results
        .tests
        .iter()
        .filter(|test| test.outcome != Outcome::Skipped)
    {
        *sizes.entry(group_of(test)).or_default() += 1;
    }
    sizes
}

/// Whether the base has it under this very name. Where that cannot be read, it is taken to.
fn is_declared_in(test: &TestResult, file: &FileChange) -> bool {
    let Some((language, text)) = Language::of(&file.path).zip(file.before.as_deref()) else {
        return true;
    };
    let suite = Suite::read(text, language);
    suite.tests().any(|case| case.name == test.name())
        || !suite.tests().any(|case| case.has_computed_title)
}

/// The changed file in which the base has the test.
pub fn file_with<'a>(test: &TestResult, files: &'a [FileChange]) -> Option<&'a FileChange> {
    files.iter().find(|file| was_in(test, file))
}

fn was_in(test: &TestResult, file: &FileChange) -> bool {
    let Some(text) = &file.before else {
        return false;
    };
    (super::is_test_file(&file.path) || file.path.ends_with(".rs") || test.origin.is_one_file())
        && super::is_code(&file.path)
        && test.origin.may_be(&test.names, &file.path, text)
        && (test.origin.is_one_file() || test.names.iter().any(|name| has_word(text, name)))
}

fn is_still_in(test: &TestResult, file: &FileChange) -> bool {
    file.after
        .as_deref()
        .is_some_and(|text| has_word(text, test.name()))
}
