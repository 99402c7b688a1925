//! Finding the Review Decision Record among a review's tables.
//!
//! A finding that goes unseen would pass the gate. So only a closed code fence hides a row: one in
//! a comment, in indented text or apart from its table still counts.

use std::collections::HashSet;

use super::columns::{Columns, Header};
use super::{Row, cell_text, severity};
use crate::documents::markdown::{Kind, Line, Parsed, cells, marks};

/// Lines with pipes that follow one another.
struct Table<'a> {
    /// None if the lines are cut off from their table, or are prose.
    header: Option<Header>,
    /// The heading around it that names a severity, or else the nearest.
    heading: &'a str,
    rows: Vec<RawRow<'a>>,
}

struct RawRow<'a> {
    /// From 0.
    line: usize,
    source: &'a str,
    cells: Vec<String>,
}

/// The rows of the tables of findings, or none if there is no such table.
pub fn rows(review: &str) -> Option<Vec<Row>> {
    let tables = tables(review);
    let mut rows = Vec::new();
    let mut last_columns = None;
    for (table, own_columns) in tables.iter().zip(columns_in_record(&tables)) {
        let is_cut_off = table.header.is_none();
        if own_columns.is_none() && !is_cut_off {
            continue;
        }
        last_columns = own_columns.or(last_columns);
        let Some(columns) = last_columns else {
            continue;
        };
        let from_first_row = table
            .rows
            .iter()
            .skip_while(|row| is_cut_off && row.is_prose(columns));
        for row in from_first_row.filter(|row| !row.is_blank()) {
            rows.push(Row {
                line: row.line,
                id: row
                    .id(columns)
                    .unwrap_or_else(|| format!("R{}", rows.len() + 1)),
                cells: row.cells.clone(),
                is_in_table: true,
                columns,
            });
        }
    }
    last_columns.is_some().then_some(rows)
}

/// For each table, its columns if it is part of the record.
///
/// Once a table has a Decision column, the earlier tables without one are taken for its sources,
/// and left out. A later table without one counts if it has an ID that the record lacks.
fn columns_in_record(tables: &[Table]) -> Vec<Option<Columns>> {
    let mut all: Vec<_> = tables.iter().map(Table::columns).collect();
    let first_with_decisions = tables.iter().zip(&all).position(|(table, columns)| {
        columns.is_some() && table.header.as_ref().is_some_and(Header::has_decision)
    });
    let Some(first_with_decisions) = first_with_decisions else {
        return all;
    };
    let mut recorded_ids = HashSet::new();
    for (table, columns) in tables.iter().zip(&all) {
        if let Some(columns) = *columns
            && columns.decision.is_some()
        {
            recorded_ids.extend(table.ids(columns));
        }
    }
    for (position, (table, slot)) in tables.iter().zip(&mut all).enumerate() {
        if let Some(columns) = *slot
            && columns.decision.is_none()
        {
            let has_new_id = table.ids(columns).any(|id| !recorded_ids.contains(&id));
            if position < first_with_decisions || !has_new_id {
                *slot = None;
            }
        }
    }
    all
}

fn tables(review: &str) -> Vec<Table<'_>> {
    let parsed = Parsed::flat(review);
    let mut lines = parsed
        .lines
        .iter()
        .filter(|line| !is_hidden(&parsed, line))
        .peekable();
    let mut tables: Vec<Table> = Vec::new();
    let mut is_in_table = false;
    let mut heading = "";
    while let Some(line) = lines.next() {
        if !cells::may_be_row(line.source) {
            if replaces_heading(line.source, heading) {
                heading = line.source;
            }
            is_in_table = false;
            continue;
        }
        if cells::is_delimiter_row(line.source) {
            continue;
        }
        let row = RawRow {
            line: line.index,
            source: line.source,
            cells: cells::split(line.source),
        };
        let is_above_delimiter = lines.peek().is_some_and(|next| {
            cells::may_be_row(next.source) && cells::is_delimiter_row(next.source)
        });
        // People also draw delimiters between rows, so inside a table one does not prove a header.
        let is_header = Header::is_unmistakable(&row.cells)
            || (is_above_delimiter && (!is_in_table || row.as_header().names_findings()));
        if is_header || !is_in_table {
            tables.push(Table {
                header: is_header.then(|| row.as_header()),
                heading,
                rows: Vec::new(),
            });
        }
        if !is_header && let Some(table) = tables.last_mut() {
            table.rows.push(row);
        }
        is_in_table = true;
    }
    tables
}

fn is_hidden(parsed: &Parsed, line: &Line) -> bool {
    line.kind == Kind::Fenced && parsed.unclosed.is_none_or(|start| line.index < start)
}

/// Whether the line is a heading that takes the other's place. A severity holds for its
/// subsections too.
fn replaces_heading(line: &str, heading: &str) -> bool {
    level(line).is_some()
        && (level(line) <= level(heading)
            || severity::is_named_by_heading(line)
            || !severity::is_named_by_heading(heading))
}

/// A heading's level as typed. The parser finds none for a label right under a table, or for a
/// heading after an unclosed fence, and either may give the severity of the next table.
fn level(line: &str) -> Option<usize> {
    match marks::leading_hashes(line) {
        (0, _) if marks::is_bold(line) => Some(marks::BOLD_LABEL),
        (0, _) => None,
        (level, _) => Some(level),
    }
}

impl Table<'_> {
    /// None unless it is a table of findings.
    fn columns(&self) -> Option<Columns> {
        let rows: Vec<_> = self.rows.iter().map(|row| row.cells.as_slice()).collect();
        self.header.as_ref()?.columns(self.heading, &rows)
    }

    fn ids(&self, columns: Columns) -> impl Iterator<Item = String> {
        self.rows.iter().filter_map(move |row| row.id(columns))
    }
}

impl RawRow<'_> {
    fn as_header(&self) -> Header {
        Header::new(self.line, &self.cells)
    }

    fn id(&self, columns: Columns) -> Option<String> {
        let cell = self.cells.get(columns.id?)?;
        let pipes_are_missing = self.cells.len() == 1;
        let id = if pipes_are_missing {
            first_word(cell)
        } else {
            cell
        };
        Some(cell_text::plain(id).to_uppercase()).filter(|id| !id.is_empty())
    }

    /// Whether it is empty, or only a title for the rows below.
    fn is_blank(&self) -> bool {
        match self.cells.as_slice() {
            [] => true,
            [only] => !is_finding_without_pipes(only),
            [_, rest @ ..] => rest.iter().all(|cell| cell_text::plain(cell).is_empty()),
        }
    }

    /// Whether a line that is in no table is only prose with a pipe in it.
    fn is_prose(&self, columns: Columns) -> bool {
        let severity = columns.severity.and_then(|column| self.cells.get(column));
        !self.source.trim_start().starts_with(['|', '｜'])
            && !severity.is_some_and(|cell| severity::is_known(cell))
    }
}

/// Whether the text is like `C1 Critical Commas break rows`.
fn is_finding_without_pipes(text: &str) -> bool {
    let id = first_word(text);
    id.contains(char::is_numeric) && text.len() > id.len() + 1
}

fn first_word(text: &str) -> &str {
    text.split([' ', '｜', '\t', ',', ';'])
        .find(|word| !word.is_empty())
        .unwrap_or_default()
}
