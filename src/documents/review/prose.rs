//! Findings that are written out under headings or in lists, and not in a table.

use std::collections::HashSet;

use super::columns::Columns;
use super::{AGENTS_LIST, Row, SECOND_REVIEW, has_agents_list, layout, severity};
use crate::documents::markdown::{Kind, Line, Outline, marks};
use crate::documents::topic;
use crate::model::text;

const ESCALATIONS: &str =
    "escalat*|*human decision*|decisions needed|decisions required|*エスカレーション*";
const MAX_TEXT: usize = 400;

pub struct Finding {
    /// From 0.
    line: usize,
    /// Its own, such as `CR-01`.
    pub id: Option<String>,
    /// Empty if none is given.
    severity: String,
    pub text: String,
    /// Only its ID or its `Fix:` makes it one. Beside a table it is taken for discussion.
    is_guess: bool,
}

/// None if the review has neither such a finding, nor a section for findings that is empty.
pub fn findings(outline: &Outline) -> Option<Vec<Finding>> {
    let found: Vec<_> = layout::findings(outline)
        .into_iter()
        .filter_map(|lines| Finding::of(outline, lines))
        .collect();
    (!found.is_empty() || layout::says_none(outline)).then_some(found)
}

/// Rows for those of the findings that the tables lack. The reviewer's own tables are taken for the
/// summary of the findings without an ID if they have as many rows. The list that the agent adds
/// stands for all but what the reviewer rated serious.
pub fn beyond(outline: &Outline, in_tables: &[Row], mut findings: Vec<Finding>) -> Vec<Row> {
    let texts: HashSet<_> = findings.iter().map(|found| found.text.clone()).collect();
    let is_added =
        |row: &Row| row.is_under(outline, AGENTS_LIST) || row.is_under(outline, SECOND_REVIEW);
    let own_rows: Vec<_> = in_tables
        .iter()
        .filter(|row| !texts.contains(row.finding()) && !is_added(row))
        .collect();
    if !own_rows.is_empty() {
        findings.retain(|found| !found.is_guess);
    }
    let is_summed_up = own_rows.len() >= findings.iter().filter(|found| found.id.is_none()).count();
    if has_agents_list(outline) {
        findings.retain(|found| severity::is_rated_serious(&found.severity));
    }
    let own_ids: HashSet<_> = own_rows.iter().map(|row| &row.id).collect();
    let copied: HashSet<_> = in_tables.iter().map(Row::finding).collect();
    findings.retain(|found| match &found.id {
        _ if copied.contains(found.text.as_str()) => false,
        Some(id) => !own_ids.contains(id),
        None => !is_summed_up,
    });
    numbered(in_tables, findings)
}

/// Each finding as a row, with an ID that no other row has.
pub fn numbered(in_tables: &[Row], findings: Vec<Finding>) -> Vec<Row> {
    let mut taken: HashSet<_> = in_tables.iter().map(|row| row.id.clone()).collect();
    let mut spare_ids = (1..).map(|number| format!("R{number}"));
    let mut rows = Vec::new();
    for found in findings {
        let mut ids = found.id.into_iter().chain(&mut spare_ids);
        let id = ids.find(|id| taken.insert(id.clone())).unwrap_or_default();
        rows.push(Row {
            line: found.line,
            cells: vec![
                id.clone(),
                found.severity,
                found.text,
                String::new(),
                String::new(),
            ],
            id,
            is_in_table: false,
            columns: Columns::PLAIN,
        });
    }
    rows
}

/// The rows, items and subheadings of the sections that ask for a person's decision.
pub fn escalations(review: &str) -> Vec<String> {
    let outline = Outline::new(review);
    let mut found = Vec::new();
    for line in outline.lines.iter().filter(|line| line.item.is_none()) {
        let is_entry = matches!(line.kind, Kind::Item | Kind::TableRow) || line.is_heading();
        let section = outline.headings(line).next();
        if is_entry
            && !layout::is_nothing(&line.words)
            && section
                .is_some_and(|heading| topic::is_among(&topic::key(&heading.words), ESCALATIONS))
        {
            let cells: Vec<_> = line.words.split(" | ").take(2).collect();
            found.push(cells.join(": "));
        }
    }
    found
}

impl Finding {
    pub fn of(outline: &Outline, lines: &[Line]) -> Option<Self> {
        let (title, body) = lines.split_first()?;
        let severity = layout::severity_fields(body)
            .next()
            .or_else(|| severity::tag_in(&title.words))
            .map(str::to_owned)
            .or_else(|| outline.headings(title).find_map(severity_of_section));
        let id = layout::own_id(&title.words);
        let heading = match id.and_then(|id| title.words.split_once(id)) {
            Some((_, rest)) => rest.trim_start_matches([':', '.', ']', ' ', '-', '—', '–']),
            None => marks::bullet(&title.words).unwrap_or(&title.words),
        };
        let details = body.iter().filter(|line| !line.words.is_empty()).take(3);
        let details: Vec<_> = details.map(|line| line.words.as_str()).collect();
        let runs_on =
            title.is_heading() && !details.is_empty() && heading.ends_with(char::is_alphanumeric);
        let stop = if runs_on { "." } else { "" };
        // Nothing in it may end a cell of the table that it is copied into.
        let text = format!("{heading}{stop} {}", details.join(" "))
            .replace(['|', '｜'], "/")
            .replace(['`', '\\', '~'], "");
        Some(Self {
            line: title.index,
            id: id.map(str::to_owned),
            is_guess: severity.is_none()
                && !layout::is_among_faults(outline, title)
                && !layout::is_called_finding(title),
            severity: severity.unwrap_or_default(),
            text: text::clip(&text::one_line(&text), MAX_TEXT),
        })
    }
}

fn severity_of_section(heading: &Line) -> Option<String> {
    if layout::names_severity(heading) {
        return Some(topic::key(&heading.words));
    }
    severity::tag_in(&heading.words).map(str::to_owned)
}
