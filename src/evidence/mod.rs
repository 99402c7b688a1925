//! Reading a change for what it does to the tests and the checks.
//!
//! A test file goes from `tokens` through the `frameworks`' tables and its `outline` to a `suite`. `pairing` finds each
//! test again after the change, and `compare` says what was lost. `checks` does the like for scripts and settings.

mod arrivals;
mod assertion;
mod checks;
mod compare;
mod frameworks;
mod helpers;
mod outline;
mod pairing;
mod pattern;
mod quoting;
mod snippet;
mod suite;
#[cfg(test)]
mod tests;
mod tokens;

use std::collections::{BTreeMap, HashSet};

pub use checks::entry_points;

/// A file before and after the change. A side is none where the file does not exist, or is not text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FileChange {
    /// From the top of the repository, written with `/`.
    pub path: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

/// `verify.commands`, and the folder that they run in.
#[derive(Clone, Copy, Debug, Default)]
pub struct Verification<'a> {
    pub commands: &'a [String],
    /// From the top of the repository, with a closing slash unless it is empty.
    pub prefix: &'a str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    TestRemoved,
    TestSkipped,
    AssertionRemoved,
    CheckChanged,
}

/// One kind of weakening in one file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Weakening {
    pub kind: Kind,
    pub path: String,
    /// The tests or settings concerned, where they have names.
    pub names: Vec<String>,
}

/// One test or setting that is concerned.
struct Finding {
    /// The position of its file in the change.
    file: usize,
    kind: Kind,
    name: Option<String>,
}

/// Whether [`weakenings`] needs the file's text.
pub fn is_of_interest(path: &str, verification: Verification) -> bool {
    frameworks::Language::of(path).is_some() || checks::is_of_interest(path, verification)
}

/// In the order of the files.
///
/// An unchanged file raises nothing. If it is one of the [`entry_points`], it shows what the checks run.
pub fn weakenings(files: &[FileChange], verification: Verification) -> Vec<Weakening> {
    let mut names: BTreeMap<(usize, Kind), Vec<String>> = BTreeMap::new();
    for finding in compare::findings(files)
        .into_iter()
        .chain(checks::findings(files, verification))
    {
        names
            .entry((finding.file, finding.kind))
            .or_default()
            .extend(finding.name);
    }
    let weakenings = names.into_iter().filter_map(|((file, kind), mut names)| {
        let mut seen = HashSet::new();
        names.retain(|name| seen.insert(name.clone()));
        Some(Weakening {
            kind,
            path: files.get(file)?.path.clone(),
            names,
        })
    });
    weakenings.collect()
}
