//! The Review Decision Record: its rows, and what they lack.

mod cell_text;
mod columns;
mod decision;
mod doubts;
mod layout;
mod prose;
pub(super) mod rewrite;
mod severity;
mod tables;
#[cfg(test)]
mod tests;

use self::columns::Columns;
pub use self::decision::Decision;
pub use self::doubts::Doubts;
pub use self::prose::escalations;
use crate::documents::markdown::Outline;
use crate::model::{Message, text};
use crate::say;

/// The heading of the table in which the agent lists what we could not read with certainty.
pub const AGENTS_LIST: &str = "Listed by the agent";
/// The heading of the table that `ccc-hook review` adds. It stands for nothing else.
pub const SECOND_REVIEW: &str = "Review by a second model";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    /// From 0, in the review's text.
    pub line: usize,
    pub id: String,
    pub cells: Vec<String>,
    /// False for a finding under a heading or in a list. Deciding it copies it into a table.
    pub is_in_table: bool,
    columns: Columns,
}

/// The findings, or none if the review neither has any nor says that there are none.
pub fn rows(review: &str) -> Option<Vec<Row>> {
    let in_tables = tables::rows(review);
    let outline = Outline::new(review);
    let Some(written_out) = prose::findings(&outline) else {
        return in_tables;
    };
    let mut rows = in_tables.unwrap_or_default();
    rows.extend(prose::beyond(&outline, &rows, written_out));
    Some(rows)
}

/// The findings that are written out, and that the agent's list may stand for.
pub fn behind_agents_list(review: &str) -> Vec<Row> {
    let outline = Outline::new(review);
    match prose::findings(&outline) {
        Some(findings) if has_agents_list(&outline) => prose::numbered(&[], findings),
        _ => Vec::new(),
    }
}

fn has_agents_list(outline: &Outline) -> bool {
    outline.lines.iter().any(|line| line.is_titled(AGENTS_LIST))
}

impl Row {
    fn cell(&self, column: Option<usize>) -> &str {
        column
            .and_then(|column| self.cells.get(column))
            .map_or("", String::as_str)
    }

    fn is_under(&self, outline: &Outline, title: &str) -> bool {
        let line = outline.lines.get(self.line);
        line.is_some_and(|line| {
            outline
                .headings(line)
                .any(|heading| heading.is_titled(title))
        })
    }

    /// Whether it counts whatever the agent's list says.
    pub fn is_fixed(&self) -> bool {
        if self.is_in_table {
            self.columns.decision.is_some()
        } else {
            severity::is_rated_serious(self.severity())
        }
    }

    pub fn severity(&self) -> &str {
        self.cell(self.columns.severity)
    }

    pub fn decision(&self) -> Option<Decision> {
        Decision::with_reason(self.cell(self.columns.decision)).map(|(decision, _)| decision)
    }

    /// The Response cell or, if that is empty, a Decision cell that carries its reason.
    pub fn response(&self) -> &str {
        let response = self.cell(self.columns.response);
        let decision = self.cell(self.columns.decision);
        if response.is_empty()
            && let Some((_, reason)) = Decision::with_reason(decision)
            && !reason.is_empty()
        {
            return decision;
        }
        response
    }

    /// Whether the gate needs a decision here. It does if the severity is unknown or the cells are
    /// unclear, and does not if the whole row is struck out.
    pub fn needs_decision(&self, require_consider: bool) -> bool {
        let is_withdrawn = self
            .cells
            .iter()
            .all(|cell| cell_text::unstruck(cell).is_empty());
        let is_light =
            self.columns.is_light || severity::is_light(self.cell(self.columns.severity));
        !is_withdrawn && (require_consider || !is_light || self.has_unclear_cells())
    }

    /// Whether we cannot tell which cell is the decision: the row has no pipes, a code span is cut
    /// in two there, or a pipe that is not escaped has pushed text into that place or past it.
    pub(super) fn has_unclear_cells(&self) -> bool {
        if self.cells.len() == 1 {
            return true;
        }
        if self.decision().is_some() {
            return false;
        }
        let Columns {
            decision, width, ..
        } = self.columns;
        let has_open_backtick = self.cell(decision).matches('`').count() % 2 == 1;
        let mut from_decision = self.cells.iter().skip(decision.unwrap_or(width));
        let is_shifted = self.cells.len() > width && from_decision.any(|cell| !cell.is_empty());
        has_open_backtick || is_shifted
    }

    /// What the row still needs to count as decided.
    pub fn missing(&self) -> Option<Message> {
        if self.has_unclear_cells() {
            return Some(say::cells_unclear(&self.id, self.line + 1));
        }
        let written = cell_text::unstruck(self.cell(self.columns.decision));
        let response = cell_text::unstruck(self.cell(self.columns.response));
        match Decision::with_reason(&written) {
            Some((decision, reason)) if decision.missing(&reason).is_none() => None,
            Some((decision, _)) => decision.missing(&response),
            None if cell_text::plain(&written).is_empty() => Some(say::no_decision()),
            None => Some(say::unknown_decision(text::clip(&written, 30))),
        }
    }

    /// What was found or, if no column says that, the ID.
    pub fn finding(&self) -> &str {
        match self.cell(self.columns.finding) {
            "" => &self.id,
            finding => finding,
        }
    }

    /// The row for a person to read: "C1 (Commas break rows)".
    pub fn label(&self) -> String {
        match self.cell(self.columns.finding) {
            "" => self.id.clone(),
            finding => format!(
                "{} ({})",
                self.id,
                text::clip(&text::one_line(finding), 1200)
            ),
        }
    }

    /// The row without its padding.
    pub fn canonical(&self) -> String {
        format!("| {} |", self.cells.join(" | "))
    }

    pub fn fingerprint(&self) -> String {
        text::short_digest(self.canonical(), 12)
    }
}

/// The text that an approval of the review is bound to. Stored digests depend on it.
pub fn canonical(rows: &[Row]) -> String {
    rows.iter()
        .filter(|row| row.is_in_table)
        .map(|row| row.canonical() + "\n")
        .collect()
}
