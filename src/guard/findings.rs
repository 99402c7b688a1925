//! Collects a [`Reading`] that stays small however long the command is.

use std::mem::discriminant;
use std::path::Path;

use super::words::{HOLE, up_to};
use super::{Effect, Finding, Reading};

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

    /// Adds a finding, once. Changes to the project beyond their quota count as one to its root.
    pub fn add(&mut self, mut effect: Effect, rule: &'static str) {
        let findings = &self.reading.findings;
        let alike = findings.iter().filter(|found| self.share_a_quota(&found.effect, &effect)).count();
        if self.changes_project(&effect) {
            if alike > MAX_CHANGES {
                return;
            } else if alike == MAX_CHANGES {
                effect = Effect::Change(self.root.to_owned());
            }
        } else if alike >= MAX_ALIKE {
            return;
        }
        if !findings.iter().any(|found| found.part == self.part && found.effect == effect) {
            self.reading.findings.push(Finding { effect, rule, part: self.part.clone() });
        }
    }

    pub fn finish(self) -> Reading {
        self.reading
    }

    fn changes_project(&self, effect: &Effect) -> bool {
        let root = self.root.as_os_str().as_encoded_bytes();
        matches!(effect, Effect::Change(path) if path.as_os_str().as_encoded_bytes().strip_prefix(root)
            .is_some_and(|rest| matches!(rest.first(), None | Some(b'/' | b'\\'))))
    }

    fn share_a_quota(&self, one: &Effect, other: &Effect) -> bool {
        match (one, other) {
            (Effect::Change(_), Effect::Change(_)) => self.changes_project(one) == self.changes_project(other),
            (Effect::Risk(one), Effect::Risk(other)) => one == other,
            _ => discriminant(one) == discriminant(other),
        }
    }
}
