//! Which column of a table holds what.

use super::{Decision, cell_text, severity};
use crate::documents::topic;
use crate::model::text;

// Each list is in the notation of `topic::is_among`. Where a column has two, the first has
// the names that our own template uses, and is tried first.
const ID: [&str; 2] = [
    "id|#|no|番号",
    "finding id|issue id|* id|ref|num|number|nr|编号|번호",
];
const SEVERITY: [&str; 2] = [
    "severity|重要度|深刻度",
    "sev|severity *|criticality|重大度|严重*|嚴重*|심각도|severidad|severidade|gravedad|\
         gravidade|gravité|sévérité|schweregrad|серьезность|серьёзность|критичность",
];
/// These name a severity only in a table of findings.
const RANK: &str = "priority|prio|pri|level|risk level|risk|impact|importance|優先度|优先级|级别|\
    等级|prioridad|prioridade";
const FINDING: [&str; 2] = [
    "finding|指摘",
    "findings|issue|problem|concern|defect|observation|指摘事項|指摘内容|問題|问题|hallazgo|\
         problema|problème|befund|проблема",
];
const DESCRIPTION: &str = "summary|title|description|detail|details|comment|内容|概要|摘要|描述|說明|说明|요약|descripción|descrição|beschreibung";
const DECISION: [&str; 2] = [
    "decision|判断|決定",
    "decision *|* decision|disposition|表态|判定|决定|决策|결정|decisión|decisão|décision|\
         entscheidung|решение",
];
/// These hold the decisions only if they are empty, or hold one.
const STATUS: &str = "status|verdict|resolution|action|outcome|triage|対応|状態|状态|estado|статус";
const RESPONSE: [&str; 2] = [
    "response|回答|理由",
    "* response|response *|rationale|reason|reasoning|justification|reply|回复|原因|respuesta|\
         resposta|réponse|begründung",
];
/// These hold the response only to the right of the decision. Further left they are the reviewer's.
const NOTES: &str = "note|notes|comment|comments|remarks|備考|コメント|备注";
const COUNT: &str = "count|total|number of *|件数|数量";

// How many columns are searched for their content, which keeps the time linear.
const MAX_STATUS_COLUMNS: usize = 4;
const MAX_UNNAMED_COLUMNS: usize = 20;

/// Where a table keeps what.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Columns {
    /// The line of the header, from 0.
    pub header: usize,
    pub width: usize,
    pub id: Option<usize>,
    pub severity: Option<usize>,
    pub finding: Option<usize>,
    pub decision: Option<usize>,
    pub response: Option<usize>,
    /// Whether the table has no severities, and stands under a heading such as `## Minor`.
    pub is_light: bool,
}

impl Columns {
    /// Those of [`Self::HEADER`].
    pub const PLAIN: Self = Self {
        header: 0,
        width: 5,
        id: Some(0),
        severity: Some(1),
        finding: Some(2),
        decision: Some(3),
        response: Some(4),
        is_light: false,
    };
    pub const HEADER: &str =
        "| ID | Severity | Finding | Decision | Response |\n|---|---|---|---|---|\n";
}

pub struct Header {
    /// From 0.
    line: usize,
    /// The cells in lower case, without emphasis and remarks in brackets.
    names: Vec<String>,
}

impl Header {
    pub fn new(line: usize, cells: &[String]) -> Self {
        let names = cells.iter().map(|cell| {
            let cell = text::head(cell, 60);
            cell_text::plain(cell.split(['(', '（']).next().unwrap_or(cell))
        });
        Self {
            line,
            names: names.collect(),
        }
    }

    /// Whether the cells are a header even with no delimiter row under them.
    pub fn is_unmistakable(cells: &[String]) -> bool {
        // This is asked of every row, and nearly all fail the quick search.
        let joined = cells.concat().to_lowercase();
        if !SEVERITY[0].split('|').any(|name| joined.contains(name)) {
            return false;
        }
        let header = Self::new(0, cells);
        header.has(&[SEVERITY[0]]) && header.has(&[DECISION[0]])
    }

    pub fn has_decision(&self) -> bool {
        self.has(&DECISION)
    }

    /// Whether the names alone show a table of findings.
    pub fn names_findings(&self) -> bool {
        self.columns("", &[]).is_some()
    }

    /// The columns, if this is a table of findings. One that counts or explains severities is not.
    /// `heading` is the one above it, which may give the severity of all its rows.
    pub fn columns(&self, heading: &str, rows: &[&[String]]) -> Option<Columns> {
        let id = self.find(&ID);
        let finding = self.find(&FINDING);
        let decision = self
            .find(&DECISION)
            .or_else(|| self.status_with_decisions(rows));
        let severity = self.find(&SEVERITY).or_else(|| {
            self.severity_under_another_name(rows)
                .filter(|column| Some(*column) != decision)
        });
        let heading_has_severity = severity::is_named_by_heading(heading);
        let is_of_findings = match severity {
            Some(_) if self.has_decision() => true,
            Some(_) if self.has(&[COUNT]) || are_counts(rows) => false,
            Some(column) => column > 0 || finding.is_some() || self.names.len() > 3,
            None if self.describes_findings() && heading_has_severity && !are_counts(rows) => true,
            None => id.is_some() && finding.is_some(),
        };
        if !is_of_findings {
            return None;
        }
        Some(Columns {
            header: self.line,
            width: self.names.len(),
            id,
            severity,
            finding: finding.or_else(|| self.find(&[DESCRIPTION])),
            decision,
            response: self.response(decision),
            is_light: severity.is_none()
                && heading_has_severity
                && severity::is_light(&topic::key(heading)),
        })
    }

    /// The first column with a name in the first list, or else in the next.
    fn find(&self, lists: &[&str]) -> Option<usize> {
        lists.iter().find_map(|list| {
            self.names
                .iter()
                .position(|name| topic::is_among(name, list))
        })
    }

    fn has(&self, lists: &[&str]) -> bool {
        self.find(lists).is_some()
    }

    fn describes_findings(&self) -> bool {
        self.has(&FINDING) || (self.has(&ID) && self.has(&[DESCRIPTION]))
    }

    /// Under any name but our own, a response must be to the right of the decision.
    fn response(&self, decision: Option<usize>) -> Option<usize> {
        if let Some(column) = self.find(&[RESPONSE[0]]) {
            return Some(column);
        }
        let decision = decision?;
        let notes = self
            .names
            .iter()
            .rposition(|name| topic::is_among(name, NOTES));
        [self.find(&RESPONSE), notes]
            .into_iter()
            .flatten()
            .find(|column| *column > decision)
    }

    /// A column such as Status that is empty, or holds a decision.
    fn status_with_decisions(&self, rows: &[&[String]]) -> Option<usize> {
        let names = self.names.iter().enumerate();
        names
            .filter(|(_, name)| topic::is_among(name, STATUS))
            .map(|(column, _)| column)
            .take(MAX_STATUS_COLUMNS)
            .find(|&column| {
                filled_cells(rows, column).next().is_none()
                    || filled_cells(rows, column).any(|cell| Decision::with_reason(cell).is_some())
            })
    }

    /// A column such as Priority that holds a severity, or any column with a word like `Blocker`.
    fn severity_under_another_name(&self, rows: &[&[String]]) -> Option<usize> {
        if !self.describes_findings() && !self.has_decision() {
            return None;
        }
        RANK.split('|')
            .filter_map(|name| self.find(&[name]))
            .find(|&column| filled_cells(rows, column).any(severity::is_known))
            .or_else(|| {
                (0..self.names.len().min(MAX_UNNAMED_COLUMNS))
                    .find(|&column| filled_cells(rows, column).any(severity::is_unmistakable))
            })
    }
}

/// Whether the rows are a tally: severities, with only numbers beside them.
fn are_counts(rows: &[&[String]]) -> bool {
    let mut first_cells = rows.iter().filter_map(|row| row.first());
    let mut other_cells = rows
        .iter()
        .flat_map(|row| row.iter().skip(1))
        .map(|cell| cell_text::plain(cell))
        .filter(|cell| !cell.is_empty())
        .peekable();
    first_cells.any(|cell| severity::is_known(cell))
        && other_cells.peek().is_some()
        && other_cells.all(|cell| cell.parse::<u32>().is_ok())
}

fn filled_cells<'a>(rows: &'a [&[String]], column: usize) -> impl Iterator<Item = &'a str> {
    rows.iter()
        .filter_map(move |row| row.get(column))
        .map(String::as_str)
        .filter(|cell| !cell_text::plain(cell).is_empty())
}
