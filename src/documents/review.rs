//! The Review Decision Record: finding it among a review's tables, and what its rows lack.

use crate::model::{Message, text};
use crate::say;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    Agreed,
    Override,
    Rejected,
    Deferred,
}

impl Decision {
    /// Reads a cell, or the verb of a clause of `decide`.
    pub fn parse(word: &str) -> Option<Self> {
        Some(match word.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase().as_str() {
            "agree" | "agreed" | "accept" | "accepted" | "同意" => Self::Agreed,
            "override" | "overridden" | "上書き" => Self::Override,
            "reject" | "rejected" | "却下" => Self::Rejected,
            "defer" | "deferred" | "延期" => Self::Deferred,
            _ => return None,
        })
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
            Self::Override | Self::Rejected if !super::markdown::is_filled(response) => {
                Some(say::needs_response(self.word()))
            }
            Self::Deferred if !names_an_issue(response) => Some(say::needs_issue()),
            _ => None,
        }
    }
}

fn names_an_issue(response: &str) -> bool {
    let is_project_key = |before: &str| {
        let key = before.rsplit(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or_default().to_lowercase();
        key.starts_with(char::is_alphabetic) && !["utf", "sha", "iso", "rfc", "aes", "x86"].contains(&key.as_str())
    };
    let numbered = |(at, mark): (usize, &str)| {
        let (before, after) = (response.get(..at).unwrap_or_default(), response.get(at + 1..).unwrap_or_default());
        after.starts_with(|c: char| c.is_ascii_digit()) && (mark == "#" || is_project_key(before))
    };
    response.contains("://") || response.match_indices(['#', '-']).any(numbered)
}

/// Where a table keeps what.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Columns {
    id: Option<usize>,
    severity: usize,
    finding: Option<usize>,
    pub decision: usize,
    pub response: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    /// From 0, in the review's text.
    pub line: usize,
    pub id: String,
    pub cells: Vec<String>,
    pub columns: Columns,
}

impl Row {
    fn cell(&self, column: Option<usize>) -> &str {
        column.and_then(|column| self.cells.get(column)).map_or("", String::as_str)
    }

    pub fn decision(&self) -> Option<Decision> {
        Decision::parse(self.cell(Some(self.columns.decision)))
    }

    pub fn response(&self) -> &str {
        self.cell(self.columns.response)
    }

    /// Whether the gate needs a decision here. It does on a severity that we do not know.
    pub fn is_needed(&self, require_consider: bool) -> bool {
        let severity = plain(self.cell(Some(self.columns.severity)));
        require_consider || !["consider", "minor", "nit", "low", "検討"].iter().any(|light| severity.starts_with(light))
    }

    pub fn lack(&self) -> Option<Message> {
        match (self.decision(), self.cell(Some(self.columns.decision))) {
            (Some(decision), _) => decision.lack(self.response()),
            (None, word) if plain(word).is_empty() => Some(say::no_decision()),
            (None, word) => Some(say::unknown_decision(text::clip(word, 30))),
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

/// A cell without its emphasis, in lower case.
fn plain(cell: &str) -> String {
    cell.trim_matches(|c: char| !c.is_alphanumeric() && c != '#').to_lowercase()
}

/// The cells of a line. A pipe that is escaped, or inside a code span, is text.
fn cells(line: &str) -> Vec<String> {
    let line = line.trim();
    let (mut cells, mut cell) = (Vec::new(), String::new());
    let spans_close = line.matches('`').count().is_multiple_of(2);
    let mut in_code = false;
    for c in line.strip_prefix('|').unwrap_or(line).chars() {
        in_code ^= c == '`' && spans_close;
        if c == '|' && !in_code && !cell.ends_with('\\') {
            cells.push(std::mem::take(&mut cell).trim().to_owned());
        } else {
            cell.push(c);
        }
    }
    if !cell.trim().is_empty() {
        cells.push(cell.trim().to_owned());
    }
    cells
}

fn header(cells: &[String]) -> Option<Columns> {
    let names: Vec<_> = cells.iter().map(|cell| plain(text::head(cell, 24))).collect();
    let column = |wanted: &str| names.iter().position(|name| wanted.split(' ').any(|word| name == word));
    Some(Columns {
        id: column("id # no 番号"),
        severity: column("severity 重要度 深刻度")?,
        finding: column("finding 指摘"),
        decision: column("decision 判断 決定")?,
        response: column("response 回答 理由"),
    })
}

fn is_rule(line: &str) -> bool {
    line.contains('-') && line.chars().all(|c| matches!(c, '|' | '-' | ':' | ' ' | '\t'))
}

/// The rows of every table with Severity and Decision columns, or none if there is no such table.
/// A row that a blank line, a heading or a comment has cut off from its table must not escape the gate.
pub fn rows(review: &str) -> Option<Vec<Row>> {
    let (mut rows, mut columns) = (Vec::new(), None);
    // Whether the run of lines with pipes that we are in belongs to the record; none between runs.
    let mut in_record = None;
    let mut lines = text::unfenced(review).peekable();
    while let Some((line, text)) = lines.next() {
        in_record = in_record.filter(|_| text.contains('|'));
        if !text.contains('|') || is_rule(text) || in_record == Some(false) {
            continue;
        }
        let cells = cells(text);
        if let Some(found) = header(&cells) {
            (columns, in_record) = (Some(found), Some(true));
            continue;
        }
        let heads_a_table = lines.peek().is_some_and(|(_, next)| is_rule(next) && next.contains('|'));
        match columns {
            _ if heads_a_table && in_record.is_none() => in_record = Some(false),
            Some(columns) if in_record.is_some() || is_row(text, cells.get(columns.severity)) => {
                in_record = Some(true);
                let id = columns.id.and_then(|id| cells.get(id)).map(|id| plain(id).to_uppercase());
                let id = id.filter(|id| !id.is_empty()).unwrap_or_else(|| format!("R{}", rows.len() + 1));
                let is_blank = cells.iter().skip(1).all(|cell| plain(cell).is_empty());
                if !is_blank {
                    rows.push(Row { line, id, cells, columns });
                }
            }
            _ => {}
        }
    }
    columns.map(|_| rows)
}

/// Whether a line on its own is a row, and not prose with a pipe in it.
fn is_row(line: &str, severity: Option<&String>) -> bool {
    line.trim_start().starts_with('|')
        || severity.is_some_and(|cell| matches!(plain(cell).as_str(), "critical" | "important" | "consider"))
}

/// The text that an approval of the review is bound to.
pub fn canonical(rows: &[Row]) -> String {
    rows.iter().map(|row| row.canonical() + "\n").collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lacking(review: &str) -> Vec<String> {
        rows(review)
            .unwrap()
            .into_iter()
            .filter(|row| row.is_needed(false) && row.lack().is_some())
            .map(|r| r.id)
            .collect()
    }

    #[test]
    fn the_record_is_found_by_its_headers_among_other_tables() {
        let review = "| # | Finding | Severity |\n|--|--|--|\n| U1 | a | Critical |\n\n\
            **Record**\nDECISION | Plain English | **id** | Severity | Response\n:-:|--|--|--|--\n\
            `Agreed` | `a|b` \\| c | **c1** | 🔴 Critical |\n| | | | | |\n\n| | x | C2 | Blocker | |\n| | x | N1 | consider | |\n\n\
            | Name | Note | More |\n|--|--|--|\n| a | b | c |\n\n\
            | ID | Severity | Decision |\n|--|--|--|\n\n**Values:** `agreed` | `override` | `deferred` | `rejected`\n";
        assert_eq!(rows(review).unwrap().len(), 3);
        assert_eq!(lacking(review), ["C2"]);
    }

    #[test]
    fn each_decision_needs_what_it_needs() {
        let review = "| ID | Severity | Decision | Response |\n|-|-|-|-|\n| A | Critical | override | - |\n\
            | B | Critical | rejected | not ours |\n| C | Important | deferred | after UTF-8 |\n| D | Important | deferred | CIA-4 |\n\
            | E | Important | deferred | [x](https://e.example/1) |\n| F | Important | disagreed | no |\n### More\n| G | Critical |\n";
        assert_eq!(lacking(review), ["A", "C", "F", "G"]);
    }

    #[test]
    fn a_fenced_table_is_no_record() {
        assert_eq!(rows("```\n| ID | Severity | Decision |\n|-|-|-|\n```\n"), None);
    }
}
