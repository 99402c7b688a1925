//! The cells of a table's line, and what counts in them.
//!
//! CommonMark drops a row's extra cells and a row that is cut off from its table, so lines are split here.

use std::ops::Range;

const STRIKES: [(&str, &str); 4] = [
    ("~~", "~~"),
    ("<del>", "</del>"),
    ("<s>", "</s>"),
    ("<strike>", "</strike>"),
];

pub struct Cell {
    /// All that is between its pipes.
    pub padded: Range<usize>,
    pub text: Range<usize>,
}

/// Where the line's cells are. A pipe that is escaped, or inside a code span, is text.
pub fn places(line: &str) -> Vec<Cell> {
    let cell = |padded: Range<usize>| {
        let written = line.get(padded.clone()).unwrap_or_default();
        let start = padded.end - written.trim_start().len();
        Cell {
            padded,
            text: start..start + written.trim().len(),
        }
    };
    let inner = line.trim_start().strip_prefix('|').unwrap_or(line);
    let first = line.len() - inner.len();
    let spans_close = line.matches('`').count().is_multiple_of(2);
    let (mut cells, mut start) = (Vec::new(), first);
    let (mut in_code, mut is_escaped) = (false, false);
    for (at, c) in inner.char_indices() {
        in_code ^= c == '`' && spans_close;
        if c == '|' && !in_code && !is_escaped {
            cells.push(cell(start..first + at));
            start = first + at + 1;
        }
        is_escaped = c == '\\';
    }
    let last = cell(start..line.len());
    if !last.text.is_empty() {
        cells.push(last);
    }
    cells
}

pub fn split(line: &str) -> Vec<String> {
    places(line)
        .into_iter()
        .map(|cell| line.get(cell.text).unwrap_or_default().to_owned())
        .collect()
}

/// The text in pieces, each with whether it is struck. Together they are the whole text.
pub fn pieces(text: &str) -> Vec<(&str, bool)> {
    let mut pieces = Vec::new();
    let mut done = 0;
    // A mark that has no end from here on is not looked for again.
    let mut strikes = STRIKES.to_vec();
    for (at, _) in text.match_indices(['~', '<']) {
        let rest = text.get(at..).filter(|_| at >= done).unwrap_or_default();
        let Some((open, close)) = strikes
            .iter()
            .copied()
            .find(|(open, _)| rest.starts_with(open))
        else {
            continue;
        };
        let Some(length) = rest.get(open.len()..).and_then(|inside| inside.find(close)) else {
            strikes.retain(|(other, _)| *other != open);
            continue;
        };
        let end = at + open.len() + length + close.len();
        pieces.push((text.get(done..at).unwrap_or_default(), false));
        pieces.push((text.get(at..end).unwrap_or_default(), true));
        done = end;
    }
    pieces.push((text.get(done..).unwrap_or_default(), false));
    pieces
}

pub fn unstruck(text: &str) -> String {
    let kept: String = pieces(text)
        .into_iter()
        .filter(|(_, is_struck)| !is_struck)
        .map(|(piece, _)| piece)
        .collect();
    kept.trim_ascii().to_owned()
}

/// A cell without its emphasis, in lower case.
pub fn plain(cell: &str) -> String {
    cell.trim_matches(|c: char| !c.is_alphanumeric() && c != '#')
        .to_lowercase()
}

pub fn is_rule(line: &str) -> bool {
    line.contains('-')
        && line
            .chars()
            .all(|c| matches!(c, '|' | '-' | ':' | ' ' | '\t'))
}
