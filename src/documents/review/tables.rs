//! Finding the Review Decision Record among a review's tables.

use std::collections::HashSet;

use super::columns::{Columns, Names, begins_with_severity, is_our_header};
use super::{Row, cells};
use crate::documents::outline;
use crate::model::text;

struct Line<'a> {
    index: usize,
    text: &'a str,
    cells: Vec<String>,
}

/// A run of lines with pipes.
struct Run<'a> {
    /// None if the run is cut off from its table, or is prose.
    header: Option<(usize, Names)>,
    /// The heading around it that names a severity, or else the nearest.
    heading: &'a str,
    lines: Vec<Line<'a>>,
}

/// The rows of the tables of findings, or none if there is no such table.
///
/// Where a table has a Decision column, the tables without one that come before it are what it was drawn from.
/// One that comes after it counts if it has an ID that the record lacks.
pub fn rows(review: &str) -> Option<Vec<Row>> {
    let runs = runs(review);
    let tables: Vec<_> = runs.iter().map(columns).collect();
    let is_record = |(run, table): (&Run, &Option<Columns>)| {
        table.is_some()
            && run
                .header
                .as_ref()
                .is_some_and(|(_, names)| names.have_decision())
    };
    let first_record = runs.iter().zip(&tables).position(is_record);
    let recorded = runs
        .iter()
        .zip(&tables)
        .filter(|(_, table)| table.is_some_and(|it| it.decision.is_some()));
    let known: HashSet<_> = recorded.flat_map(|(run, table)| ids(run, *table)).collect();
    let (mut rows, mut current) = (Vec::new(), None);
    for (position, (run, table)) in runs.iter().zip(&tables).enumerate() {
        let is_new = |first| position > first && ids(run, *table).any(|id| !known.contains(&id));
        let table =
            table.filter(|table| table.decision.is_some() || first_record.is_none_or(is_new));
        current = table.or(current);
        let Some(columns) = current.filter(|_| table.is_some() || run.header.is_none()) else {
            continue;
        };
        // A row that a blank line, a heading or a comment has cut off from its table must not escape the gate.
        for line in run
            .lines
            .iter()
            .skip_while(|line| table.is_none() && !is_row(line, columns))
        {
            if !is_blank(&line.cells) {
                let id = id(line, columns).unwrap_or_else(|| format!("R{}", rows.len() + 1));
                rows.push(Row {
                    line: line.index,
                    id,
                    cells: line.cells.clone(),
                    columns,
                });
            }
        }
    }
    current.map(|_| rows)
}

fn columns(run: &Run) -> Option<Columns> {
    let (line, names) = run.header.as_ref()?;
    let rows: Vec<_> = run.lines.iter().map(|line| line.cells.as_slice()).collect();
    names.columns(*line, run.heading, &rows)
}

fn runs(review: &str) -> Vec<Run<'_>> {
    let mut runs: Vec<Run> = Vec::new();
    let mut is_running = false;
    let mut heading = "";
    let mut lines = visible(review).into_iter().peekable();
    while let Some((index, text)) = lines.next() {
        if !text.contains('|') && !text.trim_start().starts_with('｜') {
            if replaces(text, heading) {
                heading = text;
            }
            is_running = false;
            continue;
        }
        if cells::is_rule(text) {
            continue;
        }
        let cells = cells::split(text);
        let has_rule = lines
            .peek()
            .is_some_and(|(_, next)| cells::is_rule(next) && next.contains('|'));
        // Within a run, a line above a rule may be a row.
        let is_header = is_our_header(&cells)
            || (has_rule && (!is_running || Names::new(&cells).columns(index, "", &[]).is_some()));
        match runs.last_mut() {
            _ if is_header => runs.push(Run {
                header: Some((index, Names::new(&cells))),
                heading,
                lines: Vec::new(),
            }),
            Some(run) if is_running => run.lines.push(Line { index, text, cells }),
            _ => runs.push(Run {
                header: None,
                heading,
                lines: vec![Line { index, text, cells }],
            }),
        }
        is_running = true;
    }
    runs
}

/// Whether the line is a heading that takes the other's place. A severity holds for its subsections too.
fn replaces(line: &str, heading: &str) -> bool {
    let level = |line: &str| match line.len() - line.trim_start_matches('#').len() {
        0 => outline::is_bold(line).then_some(outline::BOLD_LABEL),
        level => Some(level),
    };
    level(line).is_some()
        && (level(line) <= level(heading)
            || begins_with_severity(line)
            || !begins_with_severity(heading))
}

/// The lines outside code fences. A fence that is never closed hides nothing.
fn visible(review: &str) -> Vec<(usize, &str)> {
    let mut lines: Vec<_> = text::unfenced(review).collect();
    let with_end = format!("{review}\nend");
    if text::unfenced(&with_end).count() == lines.len() {
        let hidden_from = lines.last().map_or(0, |(index, _)| index + 1);
        lines.extend(review.lines().enumerate().skip(hidden_from));
    }
    lines
}

fn id(line: &Line, columns: Columns) -> Option<String> {
    let cell = line.cells.get(columns.id?)?;
    // In a row that has no cells, the first word is the best that there is.
    let cell = if line.cells.len() == 1 {
        first_word(cell)
    } else {
        cell
    };
    Some(cells::plain(cell).to_uppercase()).filter(|id| !id.is_empty())
}

fn ids<'a>(run: &'a Run, table: Option<Columns>) -> impl Iterator<Item = String> + 'a {
    run.lines.iter().filter_map(move |line| id(line, table?))
}

fn first_word(text: &str) -> &str {
    text.split([' ', '｜', '\t', ',', ';'])
        .find(|word| !word.is_empty())
        .unwrap_or_default()
}

/// Whether a row is empty, or only a title for the rows below. A finding whose pipes are missing is neither.
fn is_blank(row: &[String]) -> bool {
    let is_run_together = |cell: &String| {
        first_word(cell).contains(char::is_numeric) && cell.len() > first_word(cell).len() + 1
    };
    row.iter().skip(1).all(|cell| cells::plain(cell).is_empty())
        && !matches!(row, [only] if is_run_together(only))
}

/// Whether a line on its own is a row, and not prose with a pipe in it.
fn is_row(line: &Line, columns: Columns) -> bool {
    let severity = columns.severity.and_then(|column| line.cells.get(column));
    line.text.trim_start().starts_with(['|', '｜'])
        || severity.is_some_and(|cell| super::columns::is_any_severity(cell))
}
