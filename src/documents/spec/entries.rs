//! Cutting a section into its criteria.

use super::wording::{self, Step};
use crate::documents::outline::{self, Kind, Line, Outline};
use crate::documents::topic::Topic;
use crate::documents::{marks, mend};

/// How an entry is written. Prose and bare code are criteria only where nothing is listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Listed,
    Prose,
    Code,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub shape: Shape,
    pub text: String,
    /// The last Given, When or Then of a scenario that later lines may continue.
    step: Option<Step>,
    /// Whether it begins with a scenario's name or an ID, which steps may follow.
    is_named: bool,
}

impl Entry {
    pub fn new(shape: Shape, text: String) -> Self {
        let words = wording::own_id(&text).map_or(text.as_str(), |(_, rest)| rest);
        let step = match Step::of(words).filter(|step| *step != Step::And) {
            Some(_) if Step::Then.is_in(words) => Some(Step::Then),
            step => step,
        };
        let is_named = wording::own_id(&text).is_some() || wording::names_a_scenario(&text);
        Self {
            shape: if is_named || step.is_some() {
                Shape::Listed
            } else {
                shape
            },
            text,
            step,
            is_named,
        }
    }

    /// Whether the words are this scenario's next step.
    fn is_continued_by(&self, words: &str) -> bool {
        match (self.step, Step::of(words)) {
            (_, None) => false,
            (None, Some(_)) => self.is_named,
            (Some(_), Some(Step::Then | Step::And)) => true,
            (Some(last), Some(Step::Given | Step::When)) => last == Step::Given,
        }
    }

    fn add(&mut self, words: &str) {
        if let Some(step) = Step::of(words).filter(|step| *step != Step::And) {
            self.step = Some(if Step::Then.is_in(words) {
                Step::Then
            } else {
                step
            });
        }
        self.text.extend(["\n", words]);
    }
}

/// The words of a heading or an item, and of all that is under it.
pub fn whole(lines: &[Line]) -> String {
    let words = |line: &Line| match line.kind {
        Kind::Fenced | Kind::Indented if mend::fence(line.source).is_none() => {
            line.source.trim().to_owned()
        }
        _ => line.words.clone(),
    };
    lines
        .iter()
        .map(words)
        .filter(|words| !words.is_empty())
        .collect::<Vec<_>>()
        .join("\n")
}

/// Where the criterion ends that a heading names, as `Scenario: ...` and `AC-1: ...` do. None if it only groups others.
pub fn end_of_named(outline: &Outline, heading: &Line) -> Option<usize> {
    let is_named = |line: &Line| {
        wording::names_a_scenario(&line.words) || wording::own_id(&line.words).is_some()
    };
    if !is_named(heading) {
        return None;
    }
    let is_inner = |line: &Line| is_named(line) || line.topic == Topic::Criteria;
    if wording::own_id(&heading.words).is_some() && outline.under(heading).iter().any(is_inner) {
        return None;
    }
    // A step in bold looks like the next label.
    let mut end = heading.end;
    while let Some(next) = outline
        .lines
        .get(end)
        .filter(|next| next.is_label() && Step::of(&next.words).is_some())
    {
        end = next.end;
    }
    Some(end)
}

/// The criteria in some lines, placeholders included.
pub fn entries(outline: &Outline, lines: &[Line]) -> Vec<Entry> {
    let mut parts = vec![Vec::new()];
    let mut next = 0;
    for line in lines {
        if line.index < next {
            continue;
        }
        let Some(part) = parts.last_mut() else { break };
        match line.kind {
            Kind::Heading(_) if Step::of(&line.words).is_some() && line.is_label() => {
                push(
                    part,
                    Shape::Listed,
                    whole(outline.slice(line.index..line.end)),
                );
                next = line.end;
            }
            Kind::Heading(_) => {
                if let Some(end) = end_of_named(outline, line) {
                    part.push(Entry::new(
                        Shape::Listed,
                        whole(outline.slice(line.index..end)),
                    ));
                    next = end;
                } else if matches!(line.topic, Topic::Excluded | Topic::Aside | Topic::Tasks) {
                    next = line.end;
                } else {
                    parts.push(Vec::new());
                }
            }
            Kind::Item if is_group(outline, line) => {}
            Kind::Item => {
                push(
                    part,
                    Shape::Listed,
                    whole(outline.slice(line.index..line.end)),
                );
                next = line.end;
            }
            Kind::TableRow => {
                let numbered = line
                    .words
                    .split_once(" | ")
                    .filter(|(first, _)| first.parse::<u32>().is_ok());
                let words = numbered.map_or(line.words.as_str(), |(_, rest)| rest);
                part.push(Entry::new(Shape::Listed, words.to_owned()));
            }
            Kind::Paragraph if is_instruction(line.source) => {}
            Kind::Paragraph => push(part, Shape::Prose, line.words.clone()),
            Kind::Continued => push_wrapped(part, Shape::Prose, &line.words),
            Kind::Fenced | Kind::Indented => push_code(part, line.source.trim()),
            Kind::Blank | Kind::Comment | Kind::Rule | Kind::TableHead => {}
        }
    }
    best_of(parts)
}

/// In each part, the entries of its best shape. What leads in to the other parts counts only if it is listed.
fn best_of(mut parts: Vec<Vec<Entry>>) -> Vec<Entry> {
    let has_later = parts.iter().skip(1).any(|part| !part.is_empty());
    for (index, part) in parts.iter_mut().enumerate() {
        part.retain(|entry| !wording::is_remark(&entry.text));
        let has = |shape| part.iter().any(|entry| entry.shape == shape);
        let best = if has(Shape::Listed) || (index == 0 && has_later) {
            Shape::Listed
        } else if has(Shape::Prose) {
            Shape::Prose
        } else {
            Shape::Code
        };
        part.retain(|entry| entry.shape == best);
    }
    parts.concat()
}

fn push(part: &mut Vec<Entry>, shape: Shape, words: String) {
    match part.last_mut() {
        Some(last) if last.is_continued_by(&words) => last.add(&words),
        _ => part.push(Entry::new(shape, words)),
    }
}

/// A line that follows another belongs to it, unless it plainly begins a criterion.
fn push_wrapped(part: &mut Vec<Entry>, shape: Shape, words: &str) {
    let begins_one = wording::own_id(words).is_some()
        || words.starts_with(['✅', '✓', '✔', '☑'])
        || wording::names_a_scenario(words)
        || (matches!(Step::of(words), Some(Step::Given | Step::When))
            && !words.starts_with(char::is_lowercase));
    match part.last_mut() {
        Some(last) if !begins_one => last.add(words),
        _ => push(part, shape, words.to_owned()),
    }
}

fn push_code(part: &mut Vec<Entry>, code: &str) {
    if code.is_empty() || code.starts_with('@') || mend::fence(code).is_some() {
        return;
    }
    if wording::is_remark(code) {
        part.push(Entry::new(Shape::Code, code.to_owned()));
        return;
    }
    match part.last_mut() {
        // These steps belong to no one scenario.
        Some(last) if last.text.starts_with("Background:") && !wording::names_a_scenario(code) => {
            last.add(code)
        }
        _ => push_wrapped(part, Shape::Code, code),
    }
}

/// Whether an item is only a title for the criteria under it.
fn is_group(outline: &Outline, item: &Line) -> bool {
    let mut children = outline
        .under(item)
        .iter()
        .filter(|line| line.kind == Kind::Item);
    let Some(first) = children.next() else {
        return false;
    };
    if wording::own_id(&first.words).is_some() || wording::names_a_scenario(&first.words) {
        return true;
    }
    let is_title =
        marks::bullet(item.source).is_some_and(outline::is_bold) && !item.is_numbered_item();
    let is_named = wording::own_id(&item.words).is_some() || wording::names_a_scenario(&item.words);
    is_title && !is_named && Step::of(&item.words).is_none() && Step::of(&first.words).is_none()
}

/// A template tells its user what to write in italics, in brackets or in a quotation.
fn is_instruction(source: &str) -> bool {
    let source = source.trim();
    let is_within =
        |open, close| source.starts_with(open) && source.trim_end_matches('.').ends_with(close);
    let is_italic =
        (is_within('*', '*') && source.matches('*').count() == 2) || is_within('_', '_');
    is_italic || is_within('(', ')') || (source.starts_with('>') && Step::of(source).is_none())
}
