//! Which headings, items and paragraphs of a review each begin a finding.

use super::severity;
use crate::documents::markdown::{Kind, Line, Outline};
use crate::documents::topic;

// Each list is in the notation of `topic::is_among`.
const FAULTS: &str = "*findings*|*issues*|*problems*|*concerns*|*bugs*|*gaps*|*flaws*|*defects*|\
    *weaknesses*|*vulnerabilities*|*conflicts*|*inconsistencies*|*inaccuracies*|*ambiguities*|\
    *blockers*|*observations*|*for improvement*|must fix*|should fix*|*指摘*|*問題*|*问题*|\
    *發現*|*문제*|*problemas*|*проблемы*";
const PRAISE: &str = "*strengths*|positive*|*positives|* well|what works*|what s good*|good|\
    good *|*highlights|praise|no issues*|non issues|*良い点*|*良かった点*|*优点*|*亮点*";
const SUMMARIES: &str = "*summary|summary *|まとめ|总结";
/// The parts of one finding.
const PARTS: &str = "issue|problem|description|details|file|files|line|lines|location|where|\
    evidence|impact|risk|why|why it matters|fix|suggested fix|recommended fix|proposed fix|solution|\
    proposed solution|recommendation|suggestion|example|status|current|current code|category";
const SEVERITY_LABELS: &str = "severity|priority|重要度|深刻度|严重*|嚴重*|severidad|심각도";
/// How a section says that it has no finding.
const NOTHING: &str = "none*|no|no *|n a|nothing*|なし|特になし|无|無|ninguno|nenhum";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Section {
    Faults,
    Praise,
    Summary,
}

/// The lines of each finding.
pub fn findings<'o, 'a>(outline: &'o Outline<'a>) -> Vec<&'o [Line<'a>]> {
    let mut found = Vec::new();
    let mut next = 0;
    for line in &outline.lines {
        if line.index >= next && begins_finding(outline, line) {
            next = end_of(outline, line);
            found.push(outline.slice(line.index..next));
        }
    }
    found
}

/// Whether the line stands under a heading such as `Known gaps`.
pub fn is_among_faults(outline: &Outline, line: &Line) -> bool {
    section_around(outline, line) == Some(Section::Faults)
}

pub fn is_praise(outline: &Outline, line: &Line) -> bool {
    section_around(outline, line) == Some(Section::Praise)
}

/// Whether a section for a severity says that it is empty.
pub fn says_none(outline: &Outline) -> bool {
    let mut headings = outline.lines.iter().filter(|line| names_severity(line));
    headings.any(|heading| {
        let mut lines = outline.under(heading).iter();
        lines
            .find(|line| !line.words.is_empty())
            .is_some_and(|line| is_nothing(&line.words))
    })
}

fn begins_finding(outline: &Outline, line: &Line) -> bool {
    if !is_block(line) || names_severity(line) || is_tally(&line.words) || is_severity_field(line) {
        return false;
    }
    if is_nothing(&line.words) && is_only_entry(outline, line) {
        return false;
    }
    let is_entry = line.is_heading() || line.kind == Kind::Item;
    if !is_entry && !line.is_label() && !line.has_bold_title() {
        let heading = outline.headings(line).next();
        return heading.is_some_and(names_severity) && is_only_entry(outline, line);
    }
    if only_groups(outline, line) {
        return false;
    }
    // What has a severity is a finding, whatever its words are.
    if is_called_finding(line) || outline.headings(line).any(names_severity) {
        return true;
    }
    // `3. Keyboard issues` is one finding among others, and `Keyboard issues` holds several.
    let is_section = section_of(line).is_some();
    if is_among_faults(outline, line) && (is_marked(line) || (is_entry && !is_section)) {
        return !is_part(line);
    }
    let body = outline.slice(line.index + 1..end_of(outline, line));
    !is_section && severity_fields(body).count() == 1
}

fn is_block(line: &Line) -> bool {
    let is_block = line.level().is_some() || matches!(line.kind, Kind::Item | Kind::Paragraph);
    is_block && line.item.is_none() && line.level() != Some(1) && !line.words.is_empty()
}

fn section_around(outline: &Outline, line: &Line) -> Option<Section> {
    outline.headings(line).find_map(section_of)
}

/// A heading that is long or has an ID is a finding's title, whatever words it has.
fn section_of(line: &Line) -> Option<Section> {
    if line.level()? == 1 {
        return None;
    }
    if names_severity(line) {
        return Some(Section::Faults);
    }
    let key = topic::key(&line.words);
    if own_id(&line.words).is_some() || key.split(' ').count() > 5 {
        return None;
    }
    let kinds = [
        (PRAISE, Section::Praise),
        (SUMMARIES, Section::Summary),
        (FAULTS, Section::Faults),
    ];
    let (_, section) = kinds
        .into_iter()
        .find(|(names, _)| topic::is_among(&key, names))?;
    Some(section)
}

pub fn names_severity(line: &Line) -> bool {
    line.level().is_some() && severity::is_named_by_heading(&line.words)
}

/// Whether it is a heading that sorts findings by area, and is none itself.
fn only_groups(outline: &Outline, line: &Line) -> bool {
    if line.level().is_none() {
        return false;
    }
    let mut blocks = outline.under(line).iter().filter(|inner| is_block(inner));
    let opens_with_list = blocks
        .clone()
        .next()
        .is_some_and(|first| first.kind == Kind::Item && !is_part(first));
    let is_title = |inner: &Line| {
        let is_subheading = inner.is_heading() && (!is_labelled(line) || is_marked(inner));
        !is_part(inner) && (is_subheading || (inner.kind != Kind::Item && is_labelled(inner)))
    };
    (opens_with_list && !is_marked(line)) || blocks.any(is_title)
}

/// A title in bold holds all up to the next such title that has a number or a tag.
fn end_of(outline: &Outline, line: &Line) -> usize {
    if line.is_heading() || line.kind == Kind::Item {
        return line.end;
    }
    let is_plain = line.level().is_none() && !line.has_bold_title();
    let ends_it = |other: &&Line| {
        if is_plain {
            return other.kind != Kind::Continued;
        }
        let is_title = other.is_label() || other.has_bold_title();
        other.is_heading()
            || other.kind == Kind::Rule
            || names_severity(other)
            || (is_title && (is_marked(other) || !is_marked(line)) && !is_part(other))
    };
    let mut later = outline.slice(line.index + 1..outline.lines.len()).iter();
    later
        .find(ends_it)
        .map_or(outline.lines.len(), |other| other.index)
}

/// Whether the title has a severity, or is like `Issue 2: …`.
fn is_called_finding(line: &Line) -> bool {
    let key = topic::key(&line.words);
    let is_counted = matches!(
        key.split(' ').collect::<Vec<_>>().as_slice(),
        ["issue" | "finding" | "bug" | "problem", number, ..] if number.parse::<u32>().is_ok()
    );
    is_counted || severity::tag_in(&line.words).is_some()
}

fn is_labelled(line: &Line) -> bool {
    let is_titled = line.level().is_some() || line.has_bold_title();
    is_called_finding(line) || (is_titled && own_id(&line.words).is_some())
}

fn is_marked(line: &Line) -> bool {
    is_labelled(line) || line.words.starts_with(char::is_numeric)
}

/// Whether it is like `**File:** a.py` or `#### Suggested fix`.
fn is_part(line: &Line) -> bool {
    let label = line.words.split([':', '：']).next().unwrap_or_default();
    topic::is_among(&topic::key(label), PARTS) || is_severity_field(line)
}

fn is_severity_field(line: &Line) -> bool {
    severity_fields(std::slice::from_ref(line)).next().is_some()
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
        .filter(|other| is_block(other) && !other.is_label());
    blocks.all(|other| {
        other.index == line.index || other.kind == Kind::Paragraph && other.index > line.index
    })
}

pub fn is_nothing(words: &str) -> bool {
    let key = topic::key(words.trim_start_matches(['(', '（']));
    let is_denial = topic::is_among(
        &key,
        "*issue*|*finding*|*problem*|*concern*|*found*|*identified*",
    );
    topic::is_among(&key, NOTHING) && (!key.starts_with("no ") || is_denial)
}

/// `Critical: 2` counts findings, and is none.
fn is_tally(words: &str) -> bool {
    words.split_once([':', '：']).is_some_and(|(label, value)| {
        let first = value.split_whitespace().next().unwrap_or_default();
        let counts =
            severity::is_named_by_heading(label) || topic::is_among(&topic::key(label), FAULTS);
        counts && (first.trim_end_matches(',').parse::<u32>().is_ok() || is_nothing(value))
    })
}

/// The value of each line such as `**Severity:** High`.
pub fn severity_fields<'a>(lines: &'a [Line]) -> impl Iterator<Item = &'a str> {
    lines.iter().filter_map(|line| {
        let (label, value) = line.words.split_once([':', '：'])?;
        let first = value
            .split(|c: char| !c.is_alphanumeric())
            .find(|word| !word.is_empty() && !word.eq_ignore_ascii_case("very"))?;
        topic::is_among(&topic::key(label), SEVERITY_LABELS).then_some(first)
    })
}

/// The `CR-01`, `G1` or `HIGH-2` that begins a title.
pub fn own_id(title: &str) -> Option<&str> {
    let title = title.trim_start_matches(|c: char| !c.is_alphanumeric());
    let id = title
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '-')
        .next()?;
    let is_id = id.starts_with(char::is_uppercase)
        && id.ends_with(char::is_numeric)
        && !id.contains(char::is_lowercase);
    (is_id && id.len() <= 12 && !severity::is_known(id)).then_some(id)
}
