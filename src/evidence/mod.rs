//! What a change's text, and the results of its tests, show about it.
//!
//! Weakened tests are found in these steps:
//!
//! | Step | Gives |
//! |---|---|
//! | `tokens` | A test file without its comments |
//! | `frameworks` | Where it declares, skips and asserts |
//! | `outline` | Where each group, test and function begins and ends |
//! | `suite` | Its tests and helpers |
//! | `pairing` | Which test after the change is which test from before |
//! | `compare` | What was lost |
//!
//! `checks` compares scripts and settings, and `shortcuts` and `strays` search what was added.
//! `results`, `variants`, `named_test` and `lost_tests` serve the experiments of Gate 3.

mod additions;
mod assertion;
mod checks;
mod compare;
mod frameworks;
mod helpers;
mod lost_tests;
mod markers;
mod named_test;
mod outline;
mod pairing;
mod pattern;
mod quoting;
pub mod results;
mod shortcuts;
mod snippet;
pub mod strays;
mod suite;
mod test_code;
#[cfg(test)]
mod tests;
mod tokens;
mod variants;

use std::collections::{BTreeMap, HashSet};

pub use checks::{check_entry_points, is_runner_settings};
pub use lost_tests::{file_with, lost_tests};
pub use named_test::NamedTest;
pub use test_code::{Split, is_test_file};
pub use variants::{NONSENSE, Variant, Variants, Version, is_manifest};

use crate::model::text::is_listed;

/// A file before and after the change. A side is `None` if the file is absent or is not text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FileChange {
    /// From the top of the repository, written with `/`.
    pub path: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

impl FileChange {
    pub fn has_lost_lines(&self) -> bool {
        let [before, after] =
            [&self.before, &self.after].map(|text| text.as_deref().unwrap_or_default());
        after.lines().count() < before.lines().count()
    }
}

/// `verify.commands`, and the folder that they run in.
#[derive(Clone, Copy, Debug, Default)]
pub struct VerifyCommands<'a> {
    pub commands: &'a [String],
    /// From the top of the repository, with a closing slash unless it is empty.
    pub prefix: &'a str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum WeakeningKind {
    TestRemoved,
    TestSkipped,
    AssertionRemoved,
    CheckChanged,
    Stub,
    Suppression,
    DetectsTests,
}

/// One kind of weakening in one file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Weakening {
    pub kind: WeakeningKind,
    pub path: String,
    /// The tests or settings concerned, where they have names.
    pub names: Vec<String>,
}

/// One weakened test or setting.
struct Finding {
    /// The position of its file in the change.
    file: usize,
    kind: WeakeningKind,
    name: Option<String>,
}

/// Whether [`weakenings`] needs the file's text.
pub fn needs_text(path: &str, verification: VerifyCommands) -> bool {
    is_code(path) || checks::needs_text(path, verification)
}

/// Whether the file is a program's text that its project wrote, as far as its path shows.
pub fn is_code(path: &str) -> bool {
    const OTHER_LANGUAGES: &str = "c h cc cpp hpp swift php scala dart ex exs lua vue svelte sh";
    let extension = path.rsplit_once('.').map_or("", |(_, extension)| extension);
    let is_borrowed = path
        .split('/')
        .any(|folder| is_listed("node_modules vendor third_party", folder));
    !is_borrowed
        && (frameworks::Language::by_extension(path).is_some()
            || is_listed(OTHER_LANGUAGES, extension))
}

/// What the change weakens, in the order of the files.
///
/// An unchanged file raises nothing. If it is one of the [`check_entry_points`], it shows what the checks
/// run.
pub fn weakenings(files: &[FileChange], verification: VerifyCommands) -> Vec<Weakening> {
    let mut findings = compare::findings(files);
    findings.extend(checks::findings(files, verification));
    findings.extend(shortcuts::findings(files));

    let mut grouped: BTreeMap<(usize, WeakeningKind), Vec<String>> = BTreeMap::new();
    for finding in findings {
        grouped
            .entry((finding.file, finding.kind))
            .or_default()
            .extend(finding.name);
    }
    grouped
        .into_iter()
        .filter_map(|((file, kind), names)| {
            Some(Weakening {
                kind,
                path: files.get(file)?.path.clone(),
                names: without_repeats(names),
            })
        })
        .collect()
}

fn without_repeats(mut names: Vec<String>) -> Vec<String> {
    let mut seen = HashSet::new();
    names.retain(|name| seen.insert(name.clone()));
    names
}
