//! A decision on a finding, and what it needs.

use super::cell_text;
use crate::documents::markdown::{self, marks};
use crate::documents::topic;
use crate::model::Message;
use crate::say;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    Agreed,
    Override,
    Rejected,
    Deferred,
}

const WORDS: [(Decision, &str); 4] = [
    (
        Decision::Agreed,
        "agree|agreed|accept|accepted|adopt|adopted|will fix|同意|採用|接受|采纳",
    ),
    (
        Decision::Override,
        "override|overridden|overrule|overruled|上書き",
    ),
    (
        Decision::Rejected,
        "reject|rejected|decline|declined|dismissed|won't fix|won’t fix|wontfix|却下|不採用|拒绝",
    ),
    (
        Decision::Deferred,
        "defer|deferred|postpone|postponed|延期|推迟",
    ),
];

/// What stands between a decision and its reason.
const BEFORE_REASON: [&str; 16] = [
    ":",
    "：",
    "(",
    "（",
    ",",
    "、",
    ";",
    ". ",
    " -",
    "—",
    "–",
    "→",
    "<br",
    " to ",
    " because ",
    " #",
];

impl Decision {
    /// Reads a decision that stands alone, such as the verb of a clause of `decide`.
    pub fn parse(word: &str) -> Option<Self> {
        let word = word
            .trim_matches(|c: char| !c.is_alphanumeric())
            .to_lowercase();
        WORDS
            .iter()
            .find(|(_, words)| topic::is_among(&word, words))
            .map(|(decision, _)| *decision)
    }

    /// Reads a cell such as `Rejected: not our code` or `[ ] agree [x] defer (#12)`. The reason may
    /// be empty. Struck words, an open box, a question and a list of options decide nothing.
    pub fn with_reason(cell: &str) -> Option<(Self, String)> {
        let cell = cell_text::unstruck(cell);
        let chosen = chosen(&cell)?.trim_start_matches(|c: char| !c.is_alphanumeric());
        let reason_start = BEFORE_REASON
            .iter()
            .filter_map(|mark| chosen.find(mark))
            .min();
        let (word, reason) = chosen.split_at_checked(reason_start.unwrap_or(chosen.len()))?;
        let decision = Self::parse(word)?;
        let lists_options = reason
            .split([',', '/'])
            .filter_map(Self::parse)
            .any(|other| other != decision);
        if lists_options || word.contains(['?', '？']) {
            return None;
        }
        Some((decision, reason.to_owned()))
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Agreed => "agreed",
            Self::Override => "override",
            Self::Rejected => "rejected",
            Self::Deferred => "deferred",
        }
    }

    /// What the decision still needs, given its response.
    pub fn missing(self, response: &str) -> Option<Message> {
        match self {
            Self::Override | Self::Rejected if !markdown::is_filled(response) => {
                Some(say::needs_response(self.word()))
            }
            Self::Deferred if !names_an_issue(response) => Some(say::needs_issue()),
            _ => None,
        }
    }
}

/// In a cell of boxes, the text of the only one that is ticked. In any other, the whole cell.
fn chosen(cell: &str) -> Option<&str> {
    let start = cell.trim_start_matches(['-', '*', '`', ' ']);
    if start.starts_with(['☐', '□', '⬜']) {
        return None;
    }
    if marks::leading_box(start).is_none() {
        return Some(cell);
    }
    let mut ticked = start.split('[').filter_map(|piece| {
        piece
            .strip_prefix("x]")
            .or_else(|| piece.strip_prefix("X]"))
    });
    let first = ticked.next()?;
    ticked.next().is_none().then_some(first)
}

/// Whether the response holds a URL, `#12` or `ABC-12`.
fn names_an_issue(response: &str) -> bool {
    response.contains("://")
        || response.match_indices(['#', '-']).any(|(at, mark)| {
            let before = response.get(..at).unwrap_or_default();
            let after = response.get(at + 1..).unwrap_or_default();
            after.starts_with(|c: char| c.is_ascii_digit())
                && (mark == "#" || ends_in_project_key(before))
        })
}

fn ends_in_project_key(text: &str) -> bool {
    const STANDARDS: [&str; 6] = ["utf", "sha", "iso", "rfc", "aes", "x86"];
    let last_word = text.rsplit(|c: char| !c.is_ascii_alphanumeric()).next();
    let key = last_word.unwrap_or_default().to_lowercase();
    key.starts_with(char::is_alphabetic) && !STANDARDS.contains(&key.as_str())
}
