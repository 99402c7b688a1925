//! Collects a [`Reading`] that stays small however long the command is.

use std::mem::discriminant;
use std::path::Path;

use super::words::{HOLE, up_to};
use super::{Effect, Finding, Reading};
use crate::model::arrival::Landing;

const MAX_CHANGES: usize = 256;
/// The quota of every kind of finding but changes to the project.
pub const MAX_ALIKE: usize = 32;
const MAX_PARTS: usize = 512;
const MAX_PART_BYTES: usize = 2048;

/// A reading in the making. Each kind of finding has a quota of its own, so none crowds out another.
pub struct Findings<'a> {
    root: &'a Path,
    reading: Reading,
    part: String,
}

impl<'a> Findings<'a> {
    pub fn new(root: &'a Path) -> Self {
        Self { root, reading: Reading::default(), part: String::new() }
    }

    /// Names what the findings that follow are about.
    pub fn describe<'w>(&mut self, words: impl IntoIterator<Item = &'w str>) {
        self.part.clear();
        for word in words {
            if !self.part.is_empty() && self.part.len() < MAX_PART_BYTES {
                self.part.push(' ');
            }
            self.part.extend(up_to(word, MAX_PART_BYTES.saturating_sub(self.part.len())).split(HOLE));
        }
    }

    /// Lists what was last described among the commands that would run.
    pub fn list_part(&mut self) {
        let parts = &mut self.reading.parts;
        if parts.len() < MAX_PARTS && !parts.contains(&self.part) {
            parts.push(self.part.clone());
        }
    }

    /// Adds a finding, once. Changes to the project beyond their quota count as one to its root,
    /// and landings beyond theirs as one of which nothing is known.
    pub fn add(&mut self, mut effect: Effect, rule: &'static str) {
        let findings = &self.reading.findings;
        let alike = findings.iter().filter(|found| self.share_a_quota(&found.effect, &effect)).count();
        let quota = if self.changes_project(&effect) { MAX_CHANGES } else { MAX_ALIKE };
        if alike == quota && self.changes_project(&effect) {
            effect = Effect::Change(self.root.to_owned());
        } else if alike == quota && matches!(effect, Effect::Land(_)) {
            effect = Effect::Land(Landing::unknown());
        } else if alike >= quota {
            return;
        }
        if !findings.iter().any(|found| found.part == self.part && found.effect == effect) {
            self.reading.findings.push(Finding { effect, rule, part: self.part.clone() });
        }
    }

    pub fn finish(self) -> Reading {
        self.reading
    }

    /// Compares bytes, which is much faster than comparing components and is done for each pair of findings.
    fn changes_project(&self, effect: &Effect) -> bool {
        let Some(path) = effect.changed_path() else { return false };
        let below = path.as_os_str().as_encoded_bytes().strip_prefix(self.root.as_os_str().as_encoded_bytes());
        matches!(below, Some([] | [b'/' | b'\\', ..]))
    }

    fn share_a_quota(&self, one: &Effect, other: &Effect) -> bool {
        if one.changed_path().is_some() && other.changed_path().is_some() {
            return self.changes_project(one) == self.changes_project(other);
        }
        match (one, other) {
            (Effect::Risk(one), Effect::Risk(other)) => one == other,
            _ => discriminant(one) == discriminant(other),
        }
    }
}
