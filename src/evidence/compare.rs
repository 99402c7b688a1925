//! What a change does to the tests: which it removes, which it skips, and which lose assertions.

use std::collections::HashSet;

use super::arrivals::Arrivals;
use super::frameworks::Language;
use super::helpers::pass_on_skips;
use super::pairing::{Pairing, Placed};
use super::snippet::{Hash, hash};
use super::suite::{Skipped, Suite, Versions};
use super::{FileChange, Finding, Kind};

pub fn findings(changes: &[FileChange]) -> Vec<Finding> {
    let files: Vec<_> = changes.iter().map(read).collect();
    let (old_tests, old_helpers) = placed(&files, |file| (&file.before, &file.after));
    let (new_tests, new_helpers) = placed(&files, |file| (&file.after, &file.before));
    let tests = Pairing::of_tests(old_tests, new_tests);
    let helpers = Pairing::of_helpers(old_helpers, new_helpers);

    let called = called_by_tests(&files);
    let mut arrivals = Arrivals::new(&files, &tests, &helpers);

    let mut findings = Vec::new();
    let mut note = |kind, at: &Placed| {
        findings.push(Finding {
            file: at.file,
            kind,
            name: Some(at.case.name.clone()),
        })
    };
    for old in &tests.gone {
        if !arrivals.take_in(old) {
            note(Kind::TestRemoved, old);
        }
    }
    for (old, new) in &tests.pairs {
        if changes
            .get(old.file)
            .zip(changes.get(new.file))
            .is_some_and(|(from, to)| is_shelved(from, to))
        {
            note(Kind::TestRemoved, old);
        } else if new.case.skipped > old.case.skipped {
            note(Kind::TestSkipped, new);
        }
    }
    // A new test that never runs looks like proof and is none. A bare title is only a note.
    for new in &tests.new {
        if new.case.skipped == Skipped::Always && !new.case.assertions.is_empty() {
            note(Kind::TestSkipped, new);
        }
    }
    for (old, new) in tests.pairs.iter().chain(&helpers.pairs) {
        let is_tested = new.case.is_test || called.contains(&(new.file, hash(&new.case.name)));
        if is_tested && arrivals.lack_assertions(old.case, new.case) {
            note(Kind::AssertionRemoved, new);
        }
    }
    findings
}

/// Whether a file was renamed so that no runner finds it.
fn is_shelved(from: &FileChange, to: &FileChange) -> bool {
    from.after.is_none()
        && to.before.is_none()
        && Language::is_collected(&from.path)
        && !Language::is_collected(&to.path)
}

fn read(file: &FileChange) -> Versions {
    let language = Language::of(&file.path).filter(|_| file.before != file.after);
    let read = |text: &Option<String>| {
        let Some((text, language)) = text.as_ref().zip(language) else {
            return Suite::default();
        };
        let mut suite = Suite::read(text, language);
        pass_on_skips(&mut suite);
        suite
    };
    Versions {
        before: read(&file.before),
        after: read(&file.after),
    }
}

/// The tests and the helpers of one side. `sides` gives that side first.
fn placed(
    files: &[Versions],
    sides: fn(&Versions) -> (&Suite, &Suite),
) -> (Vec<Placed<'_>>, Vec<Placed<'_>>) {
    let mut placed = Vec::new();
    for (file, (side, other)) in files.iter().map(sides).enumerate() {
        let lasting: HashSet<_> = other.tests().map(|test| test.address).collect();
        let mut follows = 0;
        for case in &side.cases {
            placed.push(Placed {
                file,
                case,
                follows,
            });
            if lasting.contains(&case.address) {
                follows = case.address;
            }
        }
    }
    placed.into_iter().partition(|placed| placed.case.is_test)
}

fn called_by_tests(files: &[Versions]) -> HashSet<(usize, Hash)> {
    let mut called = HashSet::new();
    for (index, file) in files.iter().enumerate() {
        called.extend(
            file.after
                .tests()
                .flat_map(|test| &test.calls)
                .map(|call| (index, *call)),
        );
    }
    called
}
