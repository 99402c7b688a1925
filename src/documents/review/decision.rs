//! A decision on a finding, and what it needs.

use super::cells;
use crate::documents::{markdown, marks, topic};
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

    /// Reads a cell: `agreed`, `Rejected: not our code` or `[ ] agree [x] defer (#12)`. The reason may be empty.
    /// Struck words, an open box, a question and a choice that is still to be made decide nothing.
    pub fn with_reason(cell: &str) -> Option<(Self, String)> {
        let cell = cells::unstruck(cell);
        let chosen = chosen(&cell)?.trim_start_matches(|c: char| !c.is_alphanumeric());
        let at = BEFORE_REASON
            .iter()
            .filter_map(|mark| chosen.find(mark))
            .min()
            .unwrap_or(chosen.len());
        let (word, reason) = chosen.split_at_checked(at)?;
        let is_choice = reason
            .split([',', '/'])
            .map(Self::parse)
            .any(|other| other.is_some_and(|it| Some(it) != Self::parse(word)));
        let decision = Self::parse(word).filter(|_| !is_choice && !word.contains(['?', '？']))?;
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
    pub fn lack(self, response: &str) -> Option<Message> {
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
    ticked.next().filter(|_| ticked.next().is_none())
}

fn names_an_issue(response: &str) -> bool {
    let is_project_key = |before: &str| {
        let key = before
            .rsplit(|c: char| !c.is_ascii_alphanumeric())
            .next()
            .unwrap_or_default()
            .to_lowercase();
        key.starts_with(char::is_alphabetic)
            && !["utf", "sha", "iso", "rfc", "aes", "x86"].contains(&key.as_str())
    };
    let numbered = |(at, mark): (usize, &str)| {
        let (before, after) = (
            response.get(..at).unwrap_or_default(),
            response.get(at + 1..).unwrap_or_default(),
        );
        after.starts_with(|c: char| c.is_ascii_digit()) && (mark == "#" || is_project_key(before))
    };
    response.contains("://") || response.match_indices(['#', '-']).any(numbered)
}
