//! The places in a spec that may hold its criteria.

use super::candidates::{self, Candidate, Shape};
use super::wording::{self, Step};
use crate::documents::markdown::{Kind, Line, Outline, marks};
use crate::documents::numbering::{Numbering, Unit};
use crate::documents::topic::{self, Topic};

/// A kind of place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    /// Headings and labels that name criteria, and scenarios under headings of their own.
    Criteria,
    Verification,
    /// A command or a lone paragraph does not count here, since any README has one.
    Testing,
}

/// A line that introduces criteria, and what it introduces.
pub struct Place<'a> {
    pub title: &'a Line<'a>,
    pub candidates: Vec<Candidate>,
    /// The index after its last line.
    end: usize,
}

impl<'a> Place<'a> {
    /// The place whose candidates stand between `title` and `end`.
    fn under(outline: &Outline, title: &'a Line<'a>, end: usize) -> Self {
        let candidates = candidates::find(outline, outline.slice(title.index + 1..end));
        Self {
            title,
            candidates,
            end,
        }
    }

    /// A place that is itself one criterion.
    fn single(title: &'a Line<'a>, end: usize, candidate: Candidate) -> Self {
        Self {
            title,
            candidates: vec![candidate],
            end,
        }
    }
}

impl Source {
    /// The places of this kind. `extra` has the keys of a team's own headings for criteria.
    pub fn places<'a>(self, outline: &'a Outline, extra: &[String]) -> Vec<Place<'a>> {
        let mut places = Vec::new();
        let mut next = 0;
        for line in &outline.lines {
            if line.index < next {
                continue;
            }
            if let Some(mut place) = self.place_at(outline, line, extra) {
                if self == Self::Testing {
                    keep_lists(&mut place.candidates);
                }
                next = place.end;
                places.push(place);
            } else if line.topic == Topic::Excluded {
                next = line.end;
            }
        }
        places
    }

    fn place_at<'a>(
        self,
        outline: &Outline,
        line: &'a Line<'a>,
        extra: &[String],
    ) -> Option<Place<'a>> {
        match line.kind {
            Kind::Heading(_)
                if self == Self::Criteria && wording::names_a_scenario(&line.words) =>
            {
                scenario_at(outline, line)
            }
            Kind::Heading(_) if self.is_named_by(&line.words, extra) => {
                let end = if line.is_label() {
                    end_of_label(outline, line)
                } else {
                    line.end
                };
                Some(Place::under(outline, line, end))
            }
            Kind::Item | Kind::Paragraph | Kind::Continued if self != Self::Testing => {
                self.place_in_text(outline, line, extra)
            }
            _ => None,
        }
    }

    /// `Acceptance: one row`, or `Acceptance criteria` as plain text above a list.
    fn place_in_text<'a>(
        self,
        outline: &Outline,
        line: &'a Line<'a>,
        extra: &[String],
    ) -> Option<Place<'a>> {
        let (label, value) = wording::labelled(&line.words).unwrap_or((&line.words, ""));
        let is_sentence = label.split_whitespace().count() > 3 || label.ends_with('.');
        if is_sentence || !self.is_named_by(label, extra) {
            return None;
        }
        if value.is_empty() {
            let end = if line.kind == Kind::Item {
                line.end
            } else {
                end_of_list(outline, line)
            };
            return Some(Place::under(outline, line, end))
                .filter(|place| !place.candidates.is_empty());
        }
        if is_reference(value) {
            return None;
        }
        let text = format!("{value}\n{}", Line::joined(outline.under(line)));
        Some(Place::single(
            line,
            line.end,
            Candidate::new(Shape::Prose, text),
        ))
    }

    fn is_named_by(self, title: &str, extra: &[String]) -> bool {
        match (self, Topic::of(title)) {
            // `Task 3: Write the acceptance tests` is work.
            (Self::Criteria, Topic::Criteria) => {
                !matches!(Unit::of(title), Some(Unit::Task | Unit::Step))
            }
            (Self::Criteria, _) => extra
                .iter()
                .any(|name| format!(" {} ", topic::key(title)).contains(&format!(" {name} "))),
            (Self::Verification, Topic::Verification | Topic::Done) => true,
            (Self::Verification, _) => is_a_step_that_verifies(title),
            (Self::Testing, topic) => topic == Topic::Testing,
        }
    }
}

/// Whole scenarios and `AC-1` items, which are criteria under any heading.
pub fn unmistakable(outline: &Outline) -> Vec<Candidate> {
    let mut found = candidates::find(outline, &outline.lines);
    found.retain(|candidate| is_unmistakable(&candidate.text));
    found
}

/// Keeps what is listed, and paragraphs if there are several candidates.
fn keep_lists(candidates: &mut Vec<Candidate>) {
    let has_several = candidates.len() > 1;
    candidates.retain(|candidate| match candidate.shape {
        Shape::Listed => true,
        Shape::Prose => has_several,
        Shape::Code => false,
    });
}

fn scenario_at<'a>(outline: &Outline, heading: &'a Line<'a>) -> Option<Place<'a>> {
    let end = candidates::end_of_named(outline, heading)?;
    let text = Line::joined(outline.slice(heading.index..end));
    // `Scenario 2: cheap hosting` may be an option that is being weighed, and no test.
    if !heading.words.starts_with("Scenario:") && !Step::Then.is_in(&text) {
        return None;
    }
    Some(Place::single(
        heading,
        end,
        Candidate::new(Shape::Listed, text),
    ))
}

/// `Phase 1 verification`, or `Step 9: Verification`.
fn is_a_step_that_verifies(title: &str) -> bool {
    if let Some((_, name)) = title.split_once([':', '：', '—', '–'])
        && Numbering::of(title).is_some()
        && Topic::of(name) == Topic::Verification
    {
        return true;
    }
    title.starts_with("Phase ") && topic::key(title).ends_with(" verification")
}

/// A label reaches to the next label that is no part of its criteria, or to `**Label**: value`.
fn end_of_label(outline: &Outline, label: &Line) -> usize {
    let rest = outline.slice(label.index + 1..outline.lines.len());
    let has_sub_labels = rest
        .iter()
        .find(|line| line.kind != Kind::Blank)
        .is_some_and(|first| first.kind == label.kind);
    let end = rest.iter().find(|line| match line.kind {
        Kind::Rule => true,
        Kind::Heading(_) if line.is_heading() => true,
        _ if wording::is_named(&line.words) || Step::of(&line.words).is_some() => false,
        Kind::Heading(_) => {
            line.topic != Topic::Other || (line.level() <= label.level() && !has_sub_labels)
        }
        Kind::Paragraph => {
            line.item.is_none()
                && line.source.starts_with("**")
                && wording::labelled(&line.words).is_some()
        }
        _ => false,
    });
    end.map_or(outline.lines.len(), |line| line.index)
}

/// Where the list ends that directly follows the line.
fn end_of_list(outline: &Outline, line: &Line) -> usize {
    let mut end = line.end;
    while let Some(next) = outline.lines.get(end) {
        let is_listed =
            next.kind == Kind::Item && marks::margin(next.source) >= marks::margin(line.source);
        if !is_listed && next.kind != Kind::Blank {
            break;
        }
        end = next.end;
    }
    end
}

/// Whether `AC: 1, 3` or `Acceptance: AC-2` only points at criteria.
fn is_reference(value: &str) -> bool {
    value
        .split([' ', ','])
        .all(|word| word.contains(char::is_numeric) || !word.contains(char::is_alphabetic))
}

fn is_unmistakable(text: &str) -> bool {
    let is_scenario = Step::of(text) == Some(Step::Given) || wording::names_a_scenario(text);
    (is_scenario && Step::When.is_in(text) && Step::Then.is_in(text))
        || wording::own_id(text)
            .is_some_and(|(id, _)| id.starts_with("AC") || id.starts_with("SC-"))
}
