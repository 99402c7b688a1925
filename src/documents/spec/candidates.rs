//! Cutting a section into the pieces that may be criteria.

use super::wording::{self, Step};
use crate::documents::markdown::marks::{self, Fence};
use crate::documents::markdown::{Kind, Line, Outline};
use crate::documents::topic::Topic;

/// How a candidate is written. Only those of the first shape that a section has are its criteria.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shape {
    Listed,
    Prose,
    Code,
}

/// Text that is a criterion, unless it is a placeholder or a repetition.
#[derive(Clone, Debug)]
pub struct Candidate {
    pub shape: Shape,
    pub text: String,
    /// The last Given, When or Then of a scenario that later lines may continue.
    step: Option<Step>,
    /// Whether it begins with a scenario's name or an ID, which steps may follow.
    is_named: bool,
}

impl Candidate {
    pub fn new(shape: Shape, text: String) -> Self {
        let without_id = wording::own_id(&text).map_or(text.as_str(), |(_, rest)| rest);
        let step = Step::reached_by(without_id);
        let is_named = wording::is_named(&text);
        let shape = if is_named || step.is_some() {
            Shape::Listed
        } else {
            shape
        };
        Self {
            shape,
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
        self.step = Step::reached_by(words).or(self.step);
        self.text.extend(["\n", words]);
    }
}

/// Where the criterion ends that a heading such as `Scenario: ...` or `AC-1: ...` names.
/// None for any other heading, and for one that only groups criteria.
pub fn end_of_named(outline: &Outline, heading: &Line) -> Option<usize> {
    if !wording::is_named(&heading.words) {
        return None;
    }
    let is_group = wording::own_id(&heading.words).is_some()
        && outline
            .under(heading)
            .iter()
            .any(|line| wording::is_named(&line.words) || line.topic == Topic::Criteria);
    if is_group {
        return None;
    }
    let mut end = heading.end;
    while let Some(next) = outline.lines.get(end)
        && is_step_label(next)
    {
        end = next.end;
    }
    Some(end)
}

/// A scenario's step in bold looks like a label.
fn is_step_label(line: &Line) -> bool {
    line.is_label() && Step::of(&line.words).is_some()
}

/// The candidates in some of the outline's lines.
pub fn find(outline: &Outline, lines: &[Line]) -> Vec<Candidate> {
    // Each subheading begins a new part.
    let mut parts = Vec::new();
    let mut part = Vec::new();
    let mut next = 0;
    for line in lines {
        if line.index < next {
            continue;
        }
        match line.kind {
            Kind::Item if is_group(outline, line) => {}
            Kind::Heading(_) if !is_step_label(line) => {
                if let Some(end) = end_of_named(outline, line) {
                    let text = Line::joined(outline.slice(line.index..end));
                    part.push(Candidate::new(Shape::Listed, text));
                    next = end;
                } else if matches!(
                    line.topic,
                    Topic::Excluded | Topic::Aside | Topic::Checklist | Topic::Tasks
                ) {
                    next = line.end;
                } else {
                    parts.push(std::mem::take(&mut part));
                }
            }
            Kind::Item | Kind::Heading(_) => {
                let text = Line::joined(outline.slice(line.index..line.end));
                push(&mut part, Shape::Listed, text);
                next = line.end;
            }
            Kind::TableRow => {
                let text = without_row_number(&line.words).to_owned();
                part.push(Candidate::new(Shape::Listed, text));
            }
            Kind::Paragraph if is_instruction(line.source) => {}
            Kind::Paragraph => push(&mut part, Shape::Prose, line.words.clone()),
            Kind::Continued => push_wrapped(&mut part, Shape::Prose, &line.words),
            Kind::Fenced | Kind::Indented => push_code(&mut part, line.source.trim()),
            Kind::Blank | Kind::Comment | Kind::Rule | Kind::TableHead => {}
        }
    }
    parts.push(part);
    best_of(parts)
}

fn without_row_number(row: &str) -> &str {
    match row.split_once(" | ") {
        Some((first, rest)) if first.parse::<u32>().is_ok() => rest,
        _ => row,
    }
}

/// In each part, the candidates of its best shape. An introduction to the other parts counts only
/// if it is a list.
fn best_of(mut parts: Vec<Vec<Candidate>>) -> Vec<Candidate> {
    if let [introduction, later @ ..] = parts.as_mut_slice()
        && later.iter().any(|part| !part.is_empty())
    {
        introduction.retain(|candidate| candidate.shape == Shape::Listed);
    }
    for part in &mut parts {
        part.retain(|candidate| !wording::is_remark(&candidate.text));
        let best = part.iter().map(|candidate| candidate.shape).min();
        part.retain(|candidate| Some(candidate.shape) == best);
    }
    parts.concat()
}

fn push(part: &mut Vec<Candidate>, shape: Shape, words: String) {
    match part.last_mut() {
        Some(last) if last.is_continued_by(&words) => last.add(&words),
        _ => part.push(Candidate::new(shape, words)),
    }
}

/// A line that follows another belongs to it, unless it plainly begins a criterion.
fn push_wrapped(part: &mut Vec<Candidate>, shape: Shape, words: &str) {
    let begins_scenario = matches!(Step::of(words), Some(Step::Given | Step::When))
        && !words.starts_with(char::is_lowercase);
    let begins_criterion =
        begins_scenario || wording::is_named(words) || words.starts_with(['✅', '✓', '✔', '☑']);
    match part.last_mut() {
        Some(last) if !begins_criterion => last.add(words),
        _ => push(part, shape, words.to_owned()),
    }
}

fn push_code(part: &mut Vec<Candidate>, code: &str) {
    let is_gherkin_tag = code.starts_with('@');
    if code.is_empty() || is_gherkin_tag || Fence::of(code).is_some() {
        return;
    }
    // In a script, a comment says what the commands below it show.
    if let Some(comment) = code.strip_prefix("# ") {
        let claim = marks::bullet(comment).unwrap_or(comment);
        part.push(Candidate::new(Shape::Code, claim.to_owned()));
        return;
    }
    if let Some(item) = code.strip_prefix("- ") {
        part.push(Candidate::new(Shape::Code, item.to_owned()));
        return;
    }
    if wording::is_remark(code) {
        part.push(Candidate::new(Shape::Code, code.to_owned()));
        return;
    }
    match part.last_mut() {
        // The steps of a background are shared by all scenarios, and are no criterion.
        Some(last) if last.text.starts_with("Background:") && !wording::names_a_scenario(code) => {
            last.add(code)
        }
        _ => push_wrapped(part, Shape::Code, code),
    }
}

/// Whether an item is only a title for the criteria under it.
fn is_group(outline: &Outline, item: &Line) -> bool {
    let Some(first_child) = outline
        .under(item)
        .iter()
        .find(|line| line.kind == Kind::Item)
    else {
        return false;
    };
    if wording::is_named(&first_child.words) {
        return true;
    }
    let is_title =
        marks::bullet(item.source).is_some_and(marks::is_bold) && !item.is_numbered_item();
    let is_scenario = Step::of(&item.words).is_some() || Step::of(&first_child.words).is_some();
    is_title && !is_scenario && !wording::is_named(&item.words)
}

/// A template tells its user what to write in italics, in brackets or in a quotation.
fn is_instruction(source: &str) -> bool {
    let source = source.trim();
    let last = source.trim_end_matches('.').chars().next_back();
    match (source.chars().next(), last) {
        (Some('*'), Some('*')) => source.matches('*').count() == 2,
        (Some('_'), Some('_')) | (Some('('), Some(')')) => true,
        (Some('>'), _) => Step::of(source).is_none(),
        _ => false,
    }
}
