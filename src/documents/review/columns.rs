//! Which column of a table holds what, and how grave a severity is.

use super::{Decision, cells};
use crate::documents::topic;
use crate::model::text;

// Each list is in the notation of `topic::is_among`. Of two lists for a column, the first is tried first.
const ID: [&str; 2] = [
    "id|#|no|番号",
    "finding id|issue id|ref|num|number|nr|编号|번호",
];
const SEVERITY: [&str; 2] = [
    "severity|重要度|深刻度",
    "sev|severity *|criticality|重大度|严重*|嚴重*|심각도|severidad|severidade|gravedad|gravidade|gravité|sévérité|\
     schweregrad|серьезность|серьёзность|критичность",
];
/// These name a severity only in a table of findings.
const RANK: &str = "priority|prio|pri|level|risk level|risk|impact|importance|優先度|优先级|级别|等级|prioridad|prioridade";
const FINDING: [&str; 2] = [
    "finding|指摘",
    "findings|issue|problem|concern|defect|observation|指摘事項|指摘内容|問題|问题|hallazgo|problema|problème|befund|проблема",
];
const DESCRIPTION: &str = "summary|title|description|detail|details|comment|内容|概要|描述";
const DECISION: [&str; 2] = [
    "decision|判断|決定",
    "decision *|* decision|disposition|表态|判定|决定|决策|결정|decisión|decisão|décision|entscheidung|решение",
];
/// These hold the decisions only if they are empty, or hold one.
const STATUS: &str = "status|verdict|resolution|action|outcome|triage|対応|状態|状态|estado|статус";
const RESPONSE: [&str; 2] = [
    "response|回答|理由",
    "* response|response *|rationale|reason|reasoning|justification|reply|回复|原因|respuesta|resposta|réponse|begründung",
];
/// These hold the response only to the right of the decision. Further left they are the reviewer's.
const NOTES: &str = "note|notes|comment|comments|remarks|備考|コメント|备注";
const COUNT: &str = "count|total|number of *|件数|数量";

const LIGHT: &str = "consider*|minor*|nit*|low*|suggestion*|info|informational|note|optional|trivial|cosmetic|nice|fyi|p3|p4|\
    検討*|低|軽微|提案|参考|建议|轻微|낮음|baja|bajo|baixa|baixo|menor|faible|mineur|mineure|niedrig|gering|низкая|низкий";
const GRAVE: &str = "critical|blocker|blocking|important|major|p0|p1";
const MIDDLING: &str = "high|medium|med|moderate|warning|p2|高|中|重大|重要|严重";
/// What a heading may say after the severity that it names.
const AFTER_SEVERITY: &str = "priority|severity|risk*|issue*|finding*|problem*|concern*|bug*|gap*|item*|must|should|fix|to|have|before|merge|问题|問題|指摘";

fn words(cell: &str) -> Vec<String> {
    let cell = cells::unstruck(cell).to_lowercase();
    cell.split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

/// Whether a severity is one that needs no decision. `Low to high` and one that we do not know are not.
pub fn is_light(severity: &str) -> bool {
    let words = words(severity);
    words
        .first()
        .is_some_and(|first| topic::is_among(first, LIGHT))
        && !words
            .iter()
            .any(|word| topic::is_among(word, GRAVE) || topic::is_among(word, MIDDLING))
}

fn is_severity(cell: &str, scales: &[&str]) -> bool {
    matches!(words(cell).as_slice(), [word] if scales.iter().any(|scale| topic::is_among(word, scale)))
}

pub fn is_any_severity(cell: &str) -> bool {
    is_severity(cell, &[LIGHT, GRAVE, MIDDLING])
}

/// Whether a heading is `Critical`, `2. Minor issues` or `High priority (P1)`. `Low-level design` is not.
pub fn begins_with_severity(heading: &str) -> bool {
    let key = topic::key(heading);
    let mut words = key.split(' ');
    words
        .next()
        .is_some_and(|first| is_any_severity(first) && !topic::is_among(first, NOTES))
        && words.all(|word| is_any_severity(word) || topic::is_among(word, AFTER_SEVERITY))
}

/// Whether the rows hold only numbers after their first cell.
fn are_counts(rows: &[&[String]]) -> bool {
    let mut said = rows
        .iter()
        .flat_map(|row| row.iter().skip(1))
        .map(|it| cells::plain(it))
        .filter(|it| !it.is_empty());
    let is_number = |cell: String| cell.parse::<u32>().is_ok();
    let names_severities = rows
        .iter()
        .any(|row| row.first().is_some_and(|first| is_any_severity(first)));
    names_severities && said.next().is_some_and(is_number) && said.all(is_number)
}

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
    /// Whether the table has no severities of its own, and stands under a heading such as `## Minor`.
    pub is_light: bool,
}

/// Whether the line is a header even with no rule under it.
pub fn is_our_header(cells: &[String]) -> bool {
    let ([severity, _], [decision, _]) = (SEVERITY, DECISION);
    // Every row is asked, and nearly all of them end here.
    let line = cells.concat().to_lowercase();
    if !severity.split('|').any(|name| line.contains(name)) {
        return false;
    }
    let names = Names::new(cells);
    names.find(&[severity]).is_some() && names.find(&[decision]).is_some()
}

/// A header's cells in lower case, without emphasis and remarks in brackets.
pub struct Names(Vec<String>);

impl Names {
    pub fn new(header: &[String]) -> Self {
        let name = |cell: &String| {
            let cell = text::head(cell, 60);
            cells::plain(cell.split(['(', '（']).next().unwrap_or(cell))
        };
        Self(header.iter().map(name).collect())
    }

    fn find(&self, lists: &[&str]) -> Option<usize> {
        lists
            .iter()
            .find_map(|list| self.0.iter().position(|name| topic::is_among(name, list)))
    }

    pub fn have_decision(&self) -> bool {
        self.find(&DECISION).is_some()
    }

    /// The columns, if this is a table of findings. One that counts or explains the severities is not.
    /// `heading` is the one above it, which may give the severity of all its rows.
    pub fn columns(&self, header: usize, heading: &str, rows: &[&[String]]) -> Option<Columns> {
        let id = self.find(&ID);
        let finding = self.find(&FINDING);
        let decision = self.find(&DECISION).or_else(|| self.status(rows));
        let lists_findings =
            finding.is_some() || (id.is_some() && self.find(&[DESCRIPTION]).is_some());
        let severity = self.find(&SEVERITY).or_else(|| {
            self.rank(rows, lists_findings)
                .filter(|it| Some(*it) != decision)
        });
        let is_ours = match severity {
            Some(_) if self.have_decision() => true,
            Some(_) if self.find(&[COUNT]).is_some() || are_counts(rows) => false,
            Some(column) => column > 0 || finding.is_some() || self.0.len() > 3,
            None if lists_findings && begins_with_severity(heading) && !are_counts(rows) => true,
            None => self.have_decision() && id.is_some() && finding.is_some(),
        };
        let notes = || {
            self.0
                .iter()
                .rposition(|name| topic::is_among(name, NOTES))
                .filter(|at| decision.is_some_and(|it| it < *at))
        };
        is_ours.then(|| Columns {
            header,
            width: self.0.len(),
            id,
            severity,
            finding: finding.or_else(|| self.find(&[DESCRIPTION])),
            decision,
            response: self
                .find(&RESPONSE)
                .filter(|at| decision.is_some_and(|it| it < *at) || self.is_our_response(*at))
                .or_else(notes),
            is_light: severity.is_none()
                && begins_with_severity(heading)
                && is_light(&topic::key(heading)),
        })
    }

    fn is_our_response(&self, column: usize) -> bool {
        let [response, _] = RESPONSE;
        self.find(&[response]) == Some(column)
    }

    fn status(&self, rows: &[&[String]]) -> Option<usize> {
        let holds_decisions = |column: &usize| {
            cells_of(rows, *column).next().is_none()
                || cells_of(rows, *column).any(|cell| Decision::with_reason(cell).is_some())
        };
        let named = self
            .0
            .iter()
            .enumerate()
            .filter(|(_, name)| topic::is_among(name, STATUS));
        named
            .map(|(column, _)| column)
            .take(4)
            .find(holds_decisions)
    }

    /// A column of severities under another name.
    fn rank(&self, rows: &[&[String]], lists_findings: bool) -> Option<usize> {
        if !lists_findings && !self.have_decision() {
            return None;
        }
        let holds = |column: usize, scales: &[&str]| {
            cells_of(rows, column).any(|cell| is_severity(cell, scales))
        };
        let mut named = RANK.split('|').filter_map(|name| self.find(&[name]));
        let by_name = named.find(|column| holds(*column, &[LIGHT, GRAVE, MIDDLING]));
        by_name.or_else(|| (0..self.0.len().min(20)).find(|column| holds(*column, &[GRAVE])))
    }
}

/// The cells of a column that say something.
fn cells_of<'a>(rows: &'a [&[String]], column: usize) -> impl Iterator<Item = &'a String> {
    rows.iter()
        .filter_map(move |row| row.get(column))
        .filter(|cell| !cells::plain(cell).is_empty())
}
