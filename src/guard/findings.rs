//! Collects a [`CallAnalysis`] that stays small however long the command is.
//!
//! Nothing is dropped in silence: what does not fit is replaced by a finding that is at least as
//! strict.

use std::collections::BTreeSet;
use std::mem::{Discriminant, discriminant};
use std::path::Path;

use super::words::UNKNOWN_MARK;
use super::{CallAnalysis, Effect, Finding};
use crate::model::Discard;
use crate::model::ref_update::BranchCommand;
use crate::model::risk::Risk;
use crate::shell::substring::up_to;

/// The rule that asks about a call which could not be read to its end.
pub const TOO_LONG: &str = "too-long-to-read";

const MAX_CHANGES: usize = 1024;
/// The quota of every other kind of finding.
pub const MAX_ALIKE: usize = 32;
const MAX_PARTS: usize = 20_000;
/// For all the parts that the user's patterns are matched against.
const MAX_LISTED_BYTES: usize = 4 << 20;
/// For the part that a finding shows.
const MAX_SHOWN_BYTES: usize = 2048;

/// The findings that share a quota.
#[derive(Clone, Copy, PartialEq)]
enum Quota {
    Changes,
    Risk(Risk),
    Other(Discriminant<Effect>),
}

/// Builds a [`CallAnalysis`]. Each kind of finding has its own quota, so none crowds out another.
pub struct Findings<'a> {
    root: &'a Path,
    analysis: CallAnalysis,
    /// The simple command, or the tool, that new findings are about.
    part: String,
    /// The parts that are in the reading.
    listed: BTreeSet<String>,
    listed_bytes: usize,
    used: Vec<(Quota, usize)>,
    is_cut_short: bool,
}

impl<'a> Findings<'a> {
    pub fn new(root: &'a Path) -> Self {
        Self {
            root,
            analysis: CallAnalysis::default(),
            part: String::new(),
            listed: BTreeSet::new(),
            listed_bytes: 0,
            used: Vec::new(),
            is_cut_short: false,
        }
    }

    /// Names what the findings that follow are about.
    pub fn describe<'w>(&mut self, words: impl IntoIterator<Item = &'w str>) {
        self.part.clear();
        for word in words {
            if !self.part.is_empty() {
                self.part.push(' ');
            }
            let room = (MAX_LISTED_BYTES + 4).saturating_sub(self.part.len());
            self.part.extend(up_to(word, room).split(UNKNOWN_MARK));
        }
    }

    /// Lists what was last described among the commands that would run.
    pub fn list_part(&mut self) {
        if self.listed.contains(&self.part) {
            return;
        }
        if self.listed.len() == MAX_PARTS || self.listed_bytes + self.part.len() > MAX_LISTED_BYTES
        {
            self.is_cut_short = true;
            return;
        }
        self.listed_bytes += self.part.len();
        self.listed.insert(self.part.clone());
        self.analysis.parts.push(self.part.clone());
    }

    pub fn has(&self, effect: &Effect) -> bool {
        self.analysis.has(effect)
    }

    pub fn add_overwritten(&mut self, discard: Discard) {
        let overwritten = &mut self.analysis.overwritten;
        if overwritten.len() > MAX_CHANGES {
            self.is_cut_short = true;
        } else if !overwritten.contains(&discard) {
            overwritten.push(discard);
        }
    }

    pub fn add_unknown_in(&mut self, folder: &Path) {
        if self.analysis.unknown_in.len() < MAX_ALIKE {
            self.analysis.unknown_in.insert(folder.to_owned());
        }
    }

    /// Adds a finding, once.
    pub fn add(&mut self, effect: Effect, rule: &'static str) {
        let (quota, limit) = match &effect {
            _ if effect.changed_path().is_some() => (Quota::Changes, MAX_CHANGES),
            Effect::Risk(risk) => (Quota::Risk(*risk), MAX_ALIKE),
            _ => (Quota::Other(discriminant(&effect)), MAX_ALIKE),
        };
        let used = self
            .used
            .iter()
            .find(|(known, _)| *known == quota)
            .map_or(0, |(_, used)| *used);
        let part = up_to(&self.part, MAX_SHOWN_BYTES);
        let mut earlier = self.analysis.findings.iter();
        if used > limit || earlier.any(|found| found.part == part && found.effect == effect) {
            return;
        }
        let finding = Finding {
            effect,
            rule,
            part: part.to_owned(),
        };
        let finding = if used == limit {
            self.overflow_finding(finding)
        } else {
            finding
        };
        self.analysis.findings.push(finding);
        self.used.retain(|(known, _)| *known != quota);
        self.used.push((quota, used + 1));
    }

    /// The finding that stands for this one and for all later ones of its kind.
    fn overflow_finding(&mut self, mut finding: Finding) -> Finding {
        match finding.effect {
            Effect::Change(_) | Effect::MakeFolder(_) | Effect::Unstash(_) => {
                self.is_cut_short = true;
                finding.effect = Effect::Change(self.root.to_owned());
            }
            Effect::MoveBranch(_) => finding.effect = Effect::MoveBranch(BranchCommand::unknown()),
            Effect::Discard(_) => finding.effect = Effect::Discard(Discard::Unknown),
            // The ellipsis keeps any pattern under `guard.allow` from matching.
            Effect::Risk(_) => finding.part.insert_str(0, "… "),
            Effect::SkipsGitHooks(..) | Effect::Schedule(_) | Effect::StagesByForce(..) => {
                self.is_cut_short = true
            }
            // A second one of these would not change the verdict.
            Effect::AutoMerge { .. }
            | Effect::Commit
            | Effect::BreakingCommit
            | Effect::Tamper(_)
            | Effect::ProductionData
            | Effect::Bookkeeping
            | Effect::Unknown => {}
        }
        finding
    }

    /// A call that was `cut_short`, here or by its reader, may do anything, so a person is asked.
    pub fn finish(mut self, cut_short: bool) -> CallAnalysis {
        self.drop_filled_folders();
        if cut_short || self.is_cut_short {
            let part = format!("… {}", up_to(&self.part, 200));
            for effect in [Effect::Risk(Risk::Custom), Effect::Unknown] {
                self.analysis.findings.push(Finding {
                    effect,
                    rule: TOO_LONG,
                    part: part.clone(),
                });
            }
        }
        self.analysis
    }

    /// A folder that is made for a file is judged by that file.
    fn drop_filled_folders(&mut self) {
        let findings = &mut self.analysis.findings;
        let files: Vec<_> = findings
            .iter()
            .filter_map(|found| match &found.effect {
                Effect::Change(file) => Some(file.clone()),
                _ => None,
            })
            .collect();
        findings.retain(|found| match &found.effect {
            Effect::MakeFolder(folder) => !files
                .iter()
                .any(|file| file != folder && file.starts_with(folder)),
            _ => true,
        });
    }
}
