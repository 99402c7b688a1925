//! The cells of a row as it was typed.
//!
//! The parser's cells cannot serve a review. It drops a row's extra cells, cuts a code span at a
//! pipe, and takes a row that is cut off from its table for prose, so a finding could go unseen.
//! The digests of approved reviews also depend on the cells that are found here.

use std::ops::Range;

/// Where a cell is in its line.
pub struct Cell {
    /// All that is between its pipes.
    pub padded: Range<usize>,
    pub text: Range<usize>,
}

impl Cell {
    fn new(line: &str, padded: Range<usize>) -> Self {
        let written = line.get(padded.clone()).unwrap_or_default();
        let start = padded.end - written.trim_start().len();
        Self {
            padded,
            text: start..start + written.trim().len(),
        }
    }
}

/// Whether the line may be a row. One with full-width pipes is, though it has only one cell.
pub fn may_be_row(line: &str) -> bool {
    line.contains('|') || line.trim_start().starts_with('｜')
}

/// Whether the line is like the `|---|:-:|` under a header.
pub fn is_delimiter_row(line: &str) -> bool {
    line.contains('-')
        && line
            .chars()
            .all(|c| matches!(c, '|' | '-' | ':' | ' ' | '\t'))
}

/// The line's cells. A pipe that is escaped, or inside a code span, is text.
pub fn locate(line: &str) -> Vec<Cell> {
    let after_first_pipe = line.trim_start().strip_prefix('|').unwrap_or(line);
    let offset = line.len() - after_first_pipe.len();
    let backticks_pair_up = line.matches('`').count().is_multiple_of(2);
    let mut cells = Vec::new();
    let mut start = offset;
    let mut is_in_code = false;
    let mut is_escaped = false;
    for (at, c) in after_first_pipe.char_indices() {
        if c == '`' && backticks_pair_up {
            is_in_code = !is_in_code;
        } else if c == '|' && !is_in_code && !is_escaped {
            cells.push(Cell::new(line, start..offset + at));
            start = offset + at + 1;
        }
        is_escaped = c == '\\';
    }
    let last = Cell::new(line, start..line.len());
    if !last.text.is_empty() {
        cells.push(last);
    }
    cells
}

/// The text of each cell, without its padding.
pub fn split(line: &str) -> Vec<String> {
    locate(line)
        .into_iter()
        .map(|cell| line.get(cell.text).unwrap_or_default().to_owned())
        .collect()
}
