//! Findings that are written out under headings or in lists, and not in a table.

use std::collections::HashSet;

use super::columns::Columns;
use super::{Row, severity};
use crate::documents::markdown::{Kind, Line, Outline, marks};
use crate::documents::topic;
use crate::model::text;

/// Headings under which each subheading is a finding, whatever its severity.
const FINDINGS: &str = "*findings|*issues|issues *|problems|concerns|指摘*|問題点|问题*|發現";
const SEVERITY_LABELS: &str = "severity|priority|重要度|深刻度|严重*|嚴重*|severidad|심각도";
const ESCALATIONS: &str =
    "escalat*|*human decision*|decisions needed|decisions required|*エスカレーション*";
/// How a section says that it has no finding.
const NOTHING: &str = "none*|no|no *|n a|nothing*|なし|特になし|无|無|ninguno|nenhum";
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
    let mut found = Vec::new();
    let mut says_none = false;
    let mut next = 0;
    for line in &outline.lines {
        if line.index < next || !may_be_finding(line) {
            continue;
        }
        if names_severity(line) {
            says_none |= first_words(outline.under(line)).is_some_and(is_nothing);
        } else if let Some(end) = end_of_finding(&outline, line) {
            found.push(Finding::at(&outline, line, end));
            next = end;
        }
    }
    (says_none || !found.is_empty()).then_some(found)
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

/// The rows, items and subheadings of the sections that ask for a person's decision.
pub fn escalations(review: &str) -> Vec<String> {
    let outline = Outline::new(review);
    let mut found = Vec::new();
    for line in outline.lines.iter().filter(|line| line.item.is_none()) {
        let is_entry = matches!(line.kind, Kind::Item | Kind::TableRow) || line.is_heading();
        let section = outline.headings(line).next();
        if is_entry
            && !is_nothing(&line.words)
            && section
                .is_some_and(|heading| topic::is_among(&topic::key(&heading.words), ESCALATIONS))
        {
            let cells: Vec<_> = line.words.split(" | ").take(2).collect();
            found.push(cells.join(": "));
        }
    }
    found
}

fn may_be_finding(line: &Line) -> bool {
    let is_block = line.level().is_some() || matches!(line.kind, Kind::Item | Kind::Paragraph);
    is_block && line.item.is_none() && line.level() != Some(1) && !line.words.is_empty()
}

fn names_severity(line: &Line) -> bool {
    line.level().is_some() && severity::is_named_by_heading(&line.words)
}

/// Where the finding ends that begins on this line, if one does.
fn end_of_finding(outline: &Outline, line: &Line) -> Option<usize> {
    let says_none = is_nothing(&line.words) && is_only_entry(outline, line);
    if says_none || is_tally(&line.words) || is_field(line) {
        return None;
    }
    let end = end_of(outline, line);
    let body = outline.slice(line.index + 1..end);
    let groups_others = line.is_heading()
        && body
            .iter()
            .any(|inner| names_severity(inner) || (inner.is_heading() && is_marked(inner)));
    if groups_others || groups_a_list(outline, line) {
        return None;
    }
    let is_titled = line.level().is_some() || line.has_bold_title() || line.kind == Kind::Item;
    let mut around = outline
        .headings(line)
        .filter(|heading| !groups_a_list(outline, heading));
    let is_finding = match around.next() {
        Some(section) if names_severity(section) => is_titled || is_only_entry(outline, line),
        Some(section)
            if topic::is_among(&topic::key(&section.words), FINDINGS) && line.is_heading() =>
        {
            line.topic == topic::Topic::Other
        }
        _ => is_titled && (severity::tag_in(&line.words).is_some() || fields(body).count() == 1),
    };
    is_finding.then_some(end)
}

/// Whether it is a plain subheading right above a numbered list, and so only sorts findings by area.
fn groups_a_list(outline: &Outline, line: &Line) -> bool {
    let first = outline
        .under(line)
        .iter()
        .find(|inner| inner.kind != Kind::Blank);
    line.is_heading()
        && first.is_some_and(Line::is_numbered_item)
        && !is_marked(line)
        && !names_severity(line)
}

/// A title in bold holds all up to the next such title that has a number or a tag.
fn end_of(outline: &Outline, line: &Line) -> usize {
    if line.is_heading() || line.kind == Kind::Item {
        return line.end;
    }
    let is_next = |other: &&Line| {
        let is_title = other.is_label() || other.has_bold_title();
        other.is_heading()
            || other.kind == Kind::Rule
            || names_severity(other)
            || (is_title && (is_marked(other) || !is_marked(line)) && !is_field(other))
    };
    let mut later = outline.slice(line.index + 1..outline.lines.len()).iter();
    if line.level().is_none() && !line.has_bold_title() {
        return later
            .find(|other| other.kind != Kind::Continued)
            .map_or(outline.lines.len(), |other| other.index);
    }
    later
        .find(is_next)
        .map_or(outline.lines.len(), |other| other.index)
}

fn is_marked(line: &Line) -> bool {
    own_id(&line.words).is_some()
        || line.words.starts_with(char::is_numeric)
        || severity::tag_in(&line.words).is_some()
}

/// Whether nothing else begins a block in the line's section.
fn is_only_entry(outline: &Outline, line: &Line) -> bool {
    let section = outline
        .headings(line)
        .next()
        .map(|heading| outline.under(heading));
    let mut blocks = section
        .unwrap_or_default()
        .iter()
        .filter(|other| may_be_finding(other) && !other.is_label());
    blocks.all(|other| {
        other.index == line.index || other.kind == Kind::Paragraph && other.index > line.index
    })
}

fn first_words<'a>(lines: &'a [Line]) -> Option<&'a str> {
    lines
        .iter()
        .map(|line| line.words.as_str())
        .find(|words| !words.is_empty())
}

fn is_nothing(words: &str) -> bool {
    let key = topic::key(words.trim_start_matches(['(', '（']));
    let is_denial = [
        "issue",
        "finding",
        "problem",
        "concern",
        "found",
        "identified",
    ]
    .iter()
    .any(|word| key.contains(word));
    topic::is_among(&key, NOTHING) && (!key.starts_with("no ") || is_denial)
}

/// `Critical: 2` counts findings, and is none.
fn is_tally(words: &str) -> bool {
    words.split_once([':', '：']).is_some_and(|(label, value)| {
        let first = value.split_whitespace().next().unwrap_or_default();
        let counts =
            severity::is_named_by_heading(label) || topic::is_among(&topic::key(label), FINDINGS);
        counts && (first.trim_end_matches(',').parse::<u32>().is_ok() || is_nothing(value))
    })
}

fn is_field(line: &Line) -> bool {
    fields(std::slice::from_ref(line)).next().is_some()
}

/// The value of each line such as `**Severity:** High`.
fn fields<'a>(lines: &'a [Line]) -> impl Iterator<Item = &'a str> {
    lines.iter().filter_map(|line| {
        let (label, value) = line.words.split_once([':', '：'])?;
        let first = value
            .split(|c: char| !c.is_alphanumeric())
            .find(|word| !word.is_empty())?;
        topic::is_among(&topic::key(label), SEVERITY_LABELS).then_some(first)
    })
}

/// The `CR-01`, `G1` or `HIGH-2` that begins a title.
fn own_id(title: &str) -> Option<&str> {
    let title = title.trim_start_matches(|c: char| !c.is_alphanumeric());
    let id = title
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '-')
        .next()?;
    let is_id = id.starts_with(char::is_uppercase)
        && id.ends_with(char::is_numeric)
        && !id.contains(char::is_lowercase);
    (is_id && id.len() <= 12 && !severity::is_known(id)).then_some(id)
}

impl Finding {
    fn at(outline: &Outline, title: &Line, end: usize) -> Self {
        let body = outline.slice(title.index + 1..end);
        let section = outline
            .headings(title)
            .find(|heading| names_severity(heading));
        let severity = fields(body)
            .next()
            .map(str::to_owned)
            .or_else(|| severity::tag_in(&title.words).map(str::to_owned))
            .or_else(|| Some(topic::key(&section?.words)));
        let id = own_id(&title.words);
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
        Self {
            line: title.index,
            id: id.map(str::to_owned),
            severity: severity.unwrap_or_default(),
            text: text::clip(&text::one_line(&text), MAX_TEXT),
        }
    }
}
