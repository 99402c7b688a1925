//! Findings that are written out under headings or in lists, and not in a table.

use std::collections::HashSet;

use super::columns::Columns;
use super::{Row, layout, severity};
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
    id: Option<String>,
    /// Empty if none is given.
    severity: String,
    text: String,
}

/// None if the review has neither such a finding, nor a section for findings that is empty.
pub fn findings(review: &str) -> Option<Vec<Finding>> {
    let outline = Outline::new(review);
    let found: Vec<_> = layout::findings(&outline)
        .into_iter()
        .filter_map(|lines| Finding::of(&outline, lines))
        .collect();
    (!found.is_empty() || layout::says_none(&outline)).then_some(found)
}

/// Rows for those of the findings that the tables lack. A table with as many rows of its own as
/// there are findings without an ID is taken for their summary.
pub fn beyond(in_tables: &[Row], mut findings: Vec<Finding>) -> Vec<Row> {
    let texts: HashSet<_> = findings.iter().map(|found| found.text.clone()).collect();
    let own_rows = in_tables
        .iter()
        .filter(|row| !texts.contains(row.finding()))
        .count();
    let copied: HashSet<_> = in_tables.iter().map(Row::finding).collect();
    let mut taken: HashSet<_> = in_tables.iter().map(|row| row.id.clone()).collect();
    let is_summed_up = own_rows >= findings.iter().filter(|found| found.id.is_none()).count();
    findings.retain(|found| match &found.id {
        _ if copied.contains(found.text.as_str()) => false,
        Some(id) => !taken.contains(id),
        None => !is_summed_up,
    });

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

/// The headings of what may be findings, and is in none of the rows. Where all the rows are in
/// tables, that is only what stands under a heading for findings.
pub fn passed_over(review: &str, rows: &[Row]) -> Vec<String> {
    let outline = Outline::new(review);
    let ids: HashSet<_> = rows.iter().map(|row| row.id.as_str()).collect();
    let texts: HashSet<_> = rows.iter().map(Row::finding).collect();
    let mut taken: HashSet<_> = rows.iter().map(|row| row.line).collect();
    let mut titles = HashSet::new();
    for lines in layout::findings(&outline) {
        let Some(found) = Finding::of(&outline, lines) else {
            continue;
        };
        let has_id = found.id.as_deref().is_some_and(|id| ids.contains(id));
        if has_id || texts.contains(found.text.as_str()) {
            taken.extend(lines.iter().map(|line| line.index));
        }
        titles.insert(found.line);
    }

    let is_written_out = rows.iter().any(|row| !row.is_in_table);
    let mut headings = Vec::new();
    for line in &outline.lines {
        let may_be_finding = match line.kind {
            _ if titles.contains(&line.index) => true,
            Kind::TableRow => {
                let id = line.words.split(" | ").next().unwrap_or_default();
                layout::is_among_faults(&outline, line) && !ids.contains(id)
            }
            Kind::Item => is_written_out && !layout::is_praise(&outline, line),
            _ => false,
        };
        if may_be_finding
            && !taken.contains(&line.index)
            && !layout::is_nothing(&line.words)
            && let Some(heading) = outline.headings(line).find(|other| other.is_heading())
        {
            headings.push(heading.words.clone());
        }
    }
    headings.dedup();
    headings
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
    fn of(outline: &Outline, lines: &[Line]) -> Option<Self> {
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
