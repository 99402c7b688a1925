//! What differs between two commits, file by file.

use std::collections::BTreeMap;

use super::text;

/// A digest of each file's change, by its path from the top of the repository. It covers the modes,
/// the changed lines with their whitespace, and three lines of context, but no line numbers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Diff(pub BTreeMap<String, String>);

impl Diff {
    pub fn without(&self, paths: &[String]) -> Self {
        let mut files = self.0.clone();
        files.retain(|path, _| !paths.contains(path));
        Self(files)
    }

    /// Whether it changes each of the other's files in just the same way.
    pub fn includes(&self, other: &Self) -> bool {
        other
            .0
            .iter()
            .all(|(path, change)| self.0.get(path) == Some(change))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// What an approval is bound to. It is stored, so the same change must give the same digest in
    /// every release.
    pub fn digest(&self) -> String {
        let entries = self
            .0
            .iter()
            .map(|(path, change)| format!("{path}\0{change}\0"));
        text::digest(entries.collect::<String>())
    }

    /// The files whose change is not what it was in `earlier`.
    pub fn differences<'a>(&'a self, earlier: &'a Self) -> Vec<&'a str> {
        let mut paths: Vec<_> = self
            .0
            .keys()
            .chain(earlier.0.keys())
            .map(String::as_str)
            .collect();
        paths.sort_unstable();
        paths.dedup();
        paths.retain(|path| self.0.get(*path) != earlier.0.get(*path));
        paths
    }
}
