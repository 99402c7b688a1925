//! Writing decisions into a review. Text is only added, and only to headers, their rules and the decided rows.

use std::collections::{BTreeMap, BTreeSet};

use super::columns::Columns;
use super::{Decision, Row, cells};

pub struct Entry<'a> {
    pub row: &'a Row,
    pub decision: Decision,
    pub response: &'a str,
}

/// Every table gets a Decision column, so that none is later taken for the source of another.
pub fn with_decisions(review: &str, rows: &[Row], entries: &[Entry]) -> String {
    let mut lines: Vec<String> = review.split_inclusive('\n').map(str::to_owned).collect();
    let answered: BTreeSet<_> = entries
        .iter()
        .filter(|it| !it.response.is_empty())
        .map(|it| it.row.columns.header)
        .collect();
    let mut tables: BTreeMap<_, _> = rows
        .iter()
        .map(|row| (row.columns.header, row.columns))
        .collect();
    for columns in tables.values_mut() {
        let lacks_decision = columns.decision.is_none();
        if lacks_decision {
            columns.decision = Some(add_column(&mut lines, columns, "Decision"));
        }
        if columns.response.is_none() && (lacks_decision || answered.contains(&columns.header)) {
            columns.response = Some(add_column(&mut lines, columns, "Response"));
        }
    }
    for entry in entries {
        if let (Some(line), Some(columns)) = (
            lines.get_mut(entry.row.line),
            tables.get(&entry.row.columns.header),
        ) {
            decide(line, columns, entry);
        }
    }
    lines.concat()
}

/// Adds a last column to the header and its rule, and returns its index.
fn add_column(lines: &mut [String], columns: &mut Columns, name: &str) -> usize {
    let column = columns.width;
    columns.width += 1;
    if let Some(header) = lines.get_mut(columns.header) {
        put(header, column, name);
    }
    if let Some(rule) = lines
        .get_mut(columns.header + 1)
        .filter(|line| cells::is_rule(line.trim_end()))
    {
        put(rule, column, "---");
    }
    column
}

fn decide(line: &mut String, columns: &Columns, entry: &Entry) {
    let row = entry.row;
    if let Some(column) = columns
        .decision
        .filter(|_| row.decision() != Some(entry.decision))
    {
        put(
            line,
            column,
            &replacing(row.cell(columns.decision), entry.decision.word()),
        );
    }
    let response = entry
        .response
        .replace('`', "'")
        .replace("\\|", "|")
        .replace('|', "\\|");
    let written = row.cell(columns.response);
    if let Some(column) = columns
        .response
        .filter(|_| !response.is_empty() && cells::unstruck(written) != response)
    {
        put(line, column, &replacing(written, &response));
    }
}

/// The new text, and then the old one struck out.
fn replacing(old: &str, new: &str) -> String {
    let mut cell = new.to_owned();
    for (piece, is_struck) in cells::pieces(old) {
        match piece.trim_ascii() {
            "" => {}
            piece if is_struck => cell.extend([" ", piece]),
            piece => cell.extend([" ~~", piece, "~~"]),
        }
    }
    cell
}

/// Sets a cell, adding it and any before it that the line lacks. A cell keeps its width if the text fits.
fn put(line: &mut String, column: usize, text: &str) {
    let places = cells::places(line);
    if let Some(cell) = places.get(column) {
        if cell.text.is_empty() {
            let width = cell.padded.len().saturating_sub(2);
            line.replace_range(
                cell.padded.clone(),
                &format!(" {text}{} ", " ".repeat(width.saturating_sub(text.len()))),
            );
        } else {
            line.replace_range(cell.text.clone(), text);
        }
        return;
    }
    let Some(last) = places.last() else { return };
    let is_closed = last.padded.end < line.len();
    let (at, pipe) = if is_closed {
        (last.padded.end + 1, "")
    } else {
        (last.text.end, " |")
    };
    line.insert_str(
        at,
        &format!("{pipe}{} {text} |", " |".repeat(column - places.len())),
    );
}
