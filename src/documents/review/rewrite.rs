//! Writing decisions into a review. Text is only added: to headers, their delimiter rows and the
//! rows that are decided. Findings that are in no table get one at the end.

use std::collections::{BTreeMap, BTreeSet};

use super::cell_text::{self, Piece};
use super::columns::Columns;
use super::{Decision, Row};
use crate::documents::markdown::cells;

pub struct RowDecision<'a> {
    pub row: &'a Row,
    pub decision: Decision,
    pub response: &'a str,
}

/// Every table gets a Decision column, so that none is later taken for the source of another.
pub fn with_decisions(review: &str, rows: &[Row], decisions: &[RowDecision]) -> String {
    let mut lines: Vec<String> = review.split_inclusive('\n').map(str::to_owned).collect();
    let (decisions, written_out): (Vec<_>, Vec<_>) = decisions
        .iter()
        .partition(|decided| decided.row.is_in_table);
    // A table is known by the line of its header.
    let mut tables: BTreeMap<_, _> = rows
        .iter()
        .filter(|row| row.is_in_table)
        .map(|row| (row.columns.header, row.columns))
        .collect();
    let tables_with_responses: BTreeSet<_> = decisions
        .iter()
        .filter(|decided| !decided.response.is_empty())
        .map(|decided| decided.row.columns.header)
        .collect();
    for (header, columns) in &mut tables {
        let needs_response = columns.decision.is_none() || tables_with_responses.contains(header);
        if columns.decision.is_none() {
            columns.decision = Some(add_column(&mut lines, columns, "Decision"));
        }
        if columns.response.is_none() && needs_response {
            columns.response = Some(add_column(&mut lines, columns, "Response"));
        }
    }
    for decided in decisions {
        if let Some(line) = lines.get_mut(decided.row.line)
            && let Some(columns) = tables.get(&decided.row.columns.header)
        {
            write_decision(line, columns, decided);
        }
    }
    let mut filled = lines.concat();
    if !written_out.is_empty() {
        let mut table = format!("\n\n## Decisions\n\n{}", Columns::HEADER);
        for decided in written_out {
            let mut line = decided.row.canonical();
            write_decision(&mut line, &Columns::PLAIN, decided);
            table.extend([line.as_str(), "\n"]);
        }
        let line_end = if review.contains("\r\n") {
            "\r\n"
        } else {
            "\n"
        };
        filled += &table.replace('\n', line_end);
    }
    filled
}

/// Adds a last column to the header and its delimiter row, and returns its index.
fn add_column(lines: &mut [String], columns: &mut Columns, name: &str) -> usize {
    let column = columns.width;
    columns.width += 1;
    if let Some(header) = lines.get_mut(columns.header) {
        set_cell(header, column, name);
    }
    if let Some(next) = lines.get_mut(columns.header + 1)
        && cells::is_delimiter_row(next.trim_end())
    {
        set_cell(next, column, "---");
    }
    column
}

fn write_decision(line: &mut String, columns: &Columns, decided: &RowDecision) {
    let row = decided.row;
    if let Some(column) = columns.decision
        && row.decision() != Some(decided.decision)
    {
        let old = row.cell(columns.decision);
        set_cell(line, column, &with_old_struck(decided.decision.word(), old));
    }
    let response = escaped(decided.response);
    let old = row.cell(columns.response);
    if let Some(column) = columns.response
        && !response.is_empty()
        && cell_text::unstruck(old) != response
    {
        set_cell(line, column, &with_old_struck(&response, old));
    }
}

/// The text without anything that would move the borders of its cell.
fn escaped(text: &str) -> String {
    text.replace('`', "'")
        .replace("\\|", "|")
        .replace('|', "\\|")
}

/// The new text, and then the old one struck out.
fn with_old_struck(new: &str, old: &str) -> String {
    let mut cell = new.to_owned();
    for piece in cell_text::pieces(old) {
        match piece {
            Piece::Struck(text) => cell.extend([" ", text]),
            Piece::Kept(text) if text.trim_ascii().is_empty() => {}
            Piece::Kept(text) => cell.extend([" ~~", text.trim_ascii(), "~~"]),
        }
    }
    cell
}

/// Sets a cell, adding it and any before it that the line lacks. An empty cell keeps its width if
/// the text fits.
fn set_cell(line: &mut String, column: usize, text: &str) {
    let cells = cells::locate(line);
    if let Some(cell) = cells.get(column) {
        if cell.text.is_empty() {
            let padding = " ".repeat(cell.padded.len().saturating_sub(text.len() + 2));
            line.replace_range(cell.padded.clone(), &format!(" {text}{padding} "));
        } else {
            line.replace_range(cell.text.clone(), text);
        }
    } else if let Some(last) = cells.last() {
        let added = format!("{} {text} |", " |".repeat(column - cells.len()));
        let ends_in_pipe = last.padded.end < line.len();
        if ends_in_pipe {
            line.insert_str(last.padded.end + 1, &added);
        } else {
            line.insert_str(last.text.end, &format!(" |{added}"));
        }
    }
}
