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
/// Where a review says again, as things to do, what it has found.
const RECAPS: &str = "*recommendations*|action*|* action*|*next steps*|*priorit*|*roadmap*|\
    *remediation*|*plan|*conclusion*|*verdict*|*summary*|まとめ|总结";
/// The parts that say how to mend a finding.
const REMEDIES: &str = "fix|* fix|solution|* solution|recommendation|suggestion|remediation";
/// What begins the ID of something that is reviewed, and is no finding.
const REVIEWED: &str = "ac|fr|nfr|us|sc|req|tc|r|t|pr|adr|v|q";
/// The parts of one finding.
const PARTS: &str = "issue|problem|description|details|file|files|line|lines|location|where|\
    evidence|impact|risk|why|why it matters|fix|suggested fix|recommended fix|proposed fix|solution|\
    proposed solution|recommendation|suggestion|example|status|current|current code|category";
const SEVERITY_LABELS: &str = "severity|priority|重要度|深刻度|严重*|嚴重*|severidad|심각도";
/// How a section says that it has no finding.
const NOTHING: &str = "none*|no|no *|n a|nothing*|なし|特になし|无|無|ninguno|nenhum";

const MAX_TALLY_WORDS: usize = 12;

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
    let (recaps, own): (Vec<_>, Vec<_>) = found
        .iter()
        .partition(|lines| lines.first().is_some_and(|title| is_recap(outline, title)));
    if own.len() >= recaps.len() {
        own
    } else {
        found
    }
}

/// Whether it is an item under a heading such as `Next steps`, with no ID of its own.
fn is_recap(outline: &Outline, title: &Line) -> bool {
    let mut sections = outline
        .headings(title)
        .filter(|heading| heading.level() != Some(1) && !names_severity(heading));
    title.kind == Kind::Item
        && own_id(&title.words).is_none()
        && sections.any(|heading| topic::is_among(&topic::key(&heading.words), RECAPS))
}

/// Whether the line stands under a heading such as `Known gaps`.
pub fn is_among_faults(outline: &Outline, line: &Line) -> bool {
    section_around(outline, line) == Some(Section::Faults)
}

pub fn is_praise(outline: &Outline, line: &Line) -> bool {
    section_around(outline, line) == Some(Section::Praise)
}

/// Whether a section for findings says that it is empty, or the review's status is "No issues".
pub fn says_none(outline: &Outline) -> bool {
    let is_clean = |line: &Line| {
        let value = line.words.split_once(':').map_or("", |(_, value)| value);
        label_of(line) == "status" && topic::key(value).starts_with("no ") && is_nothing(value)
    };
    if outline.lines.iter().any(is_clean) {
        return true;
    }
    let mut headings = outline
        .lines
        .iter()
        .filter(|line| section_of(line) == Some(Section::Faults));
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
    let is_judged = severity_fields(body).count() == 1
        || (line.is_heading() && (has_finding_id(line) || has_one_remedy(body)));
    !is_section && !is_part(line) && is_judged
}

fn has_finding_id(line: &Line) -> bool {
    own_id(&line.words).is_some_and(|id| {
        let series = id.trim_end_matches(|c: char| !c.is_alphabetic());
        !topic::is_among(&series.to_lowercase(), REVIEWED)
    })
}

/// Whether just one of the lines is like `**Fix:** …`, and none is a heading.
fn has_one_remedy(body: &[Line]) -> bool {
    let remedies = body
        .iter()
        .filter(|line| topic::is_among(&label_of(line), REMEDIES));
    remedies.count() == 1 && body.iter().all(|line| !line.is_heading() || is_part(line))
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
    if names_severity(line) || (line.is_heading() && severity::tag_in(&line.words).is_some()) {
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
pub fn is_called_finding(line: &Line) -> bool {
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
    topic::is_among(&label_of(line), PARTS) || is_severity_field(line)
}

fn label_of(line: &Line) -> String {
    topic::key(line.words.split([':', '：']).next().unwrap_or_default())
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

/// `Critical: 2` and `1 high, 3 low` count findings, and are none.
fn is_tally(words: &str) -> bool {
    let parts: Vec<_> = words.split_whitespace().take(MAX_TALLY_WORDS).collect();
    let counted = parts.windows(2).filter(
        |pair| matches!(pair, [number, word] if number.parse::<u32>().is_ok() && severity::is_known(word)),
    );
    if counted.count() > 1 {
        return true;
    }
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
