//! The Review Decision Record: its rows, and what they lack.

mod cells;
mod columns;
mod decision;
pub(super) mod rewrite;
mod tables;
#[cfg(test)]
mod tests;

use self::columns::Columns;
pub use self::decision::Decision;
pub use self::tables::rows;
use crate::model::{Message, text};
use crate::say;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    /// From 0, in the review's text.
    pub line: usize,
    pub id: String,
    pub cells: Vec<String>,
    columns: Columns,
}

/// Why a row can't be read. Lines count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// It has more cells than its header, most likely through a pipe that is not escaped.
    ExtraCells {
        line: usize,
        cells: usize,
        columns: usize,
    },
    /// A code span is cut in two at its Decision cell.
    OpenBacktick { line: usize },
    /// No pipes divide it.
    NoCells { line: usize },
}

impl Row {
    fn cell(&self, column: Option<usize>) -> &str {
        column
            .and_then(|column| self.cells.get(column))
            .map_or("", String::as_str)
    }

    pub fn decision(&self) -> Option<Decision> {
        Decision::with_reason(self.cell(self.columns.decision)).map(|(decision, _)| decision)
    }

    /// The Response cell or, if that is empty, a Decision cell that carries its reason.
    pub fn response(&self) -> &str {
        let decision = self.cell(self.columns.decision);
        match self.cell(self.columns.response) {
            "" if Decision::with_reason(decision).is_some_and(|(_, reason)| !reason.is_empty()) => {
                decision
            }
            response => response,
        }
    }

    /// Whether the gate needs a decision here. It does on a severity that we do not know, and on a row with a flaw.
    /// A row that is all struck out needs none.
    pub fn is_needed(&self, require_consider: bool) -> bool {
        let is_withdrawn = self
            .cells
            .iter()
            .all(|cell| cells::unstruck(cell).is_empty());
        let is_light = self.columns.is_light || columns::is_light(self.cell(self.columns.severity));
        !is_withdrawn && (require_consider || !is_light || self.flaw().is_some())
    }

    /// Extra cells are no flaw if the decision is found in its place, or nothing stands there or after it.
    pub fn flaw(&self) -> Option<Flaw> {
        let (line, columns) = (self.line + 1, self.columns.width);
        if self.cells.len() == 1 {
            return Some(Flaw::NoCells { line });
        }
        if self.decision().is_some() {
            return None;
        }
        if !self
            .cell(self.columns.decision)
            .matches('`')
            .count()
            .is_multiple_of(2)
        {
            return Some(Flaw::OpenBacktick { line });
        }
        let is_shifted = self
            .cells
            .iter()
            .skip(self.columns.decision.unwrap_or(columns))
            .any(|cell| !cell.is_empty());
        (self.cells.len() > columns && is_shifted).then_some(Flaw::ExtraCells {
            line,
            cells: self.cells.len(),
            columns,
        })
    }

    pub fn lack(&self) -> Option<Message> {
        if self.flaw().is_some() {
            return Some(say::cells_unclear(&self.id, self.line + 1));
        }
        let written = cells::unstruck(self.cell(self.columns.decision));
        match Decision::with_reason(&written) {
            Some((decision, reason)) => decision
                .lack(&reason)
                .and(decision.lack(&cells::unstruck(self.cell(self.columns.response)))),
            None if cells::plain(&written).is_empty() => Some(say::no_decision()),
            None => Some(say::unknown_decision(text::clip(&written, 30))),
        }
    }

    /// The row for a person to read: "C1 (Commas break rows)".
    pub fn label(&self) -> String {
        match self.cell(self.columns.finding) {
            "" => self.id.clone(),
            finding => format!("{} ({})", self.id, text::clip(&text::one_line(finding), 70)),
        }
    }

    /// The row without its padding.
    pub fn canonical(&self) -> String {
        format!("| {} |", self.cells.join(" | "))
    }

    pub fn fingerprint(&self) -> String {
        text::mark(self.canonical(), 12)
    }
}

/// The text that an approval of the review is bound to. Stored digests depend on it.
pub fn canonical(rows: &[Row]) -> String {
    rows.iter().map(|row| row.canonical() + "\n").collect()
}
