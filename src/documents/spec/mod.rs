//! A spec's acceptance criteria.

mod entries;
#[cfg(test)]
mod tests;
mod wording;

use std::collections::{HashMap, HashSet};

use self::entries::{Entry, Shape};
use self::wording::Step;
use super::marks::margin;
use super::numbering::{Numbering, Unit};
use super::outline::{Kind, Line, Outline};
use super::topic::{self, Topic};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Criterion {
    /// Its own, such as `AC-2`, else its position from 1. Unique in the spec, and without spaces.
    pub id: String,
    /// On one line, without the ID.
    pub text: String,
}

/// Why a spec has no criteria. Lines count from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NoCriteria {
    NoHeading,
    /// There is nothing under the heading, or only placeholders.
    Unfilled {
        line: usize,
        heading: String,
    },
    /// A code fence or a comment opens here and hides the rest of the file.
    Unclosed {
        line: usize,
    },
}

/// The criteria in order, or none. `extra_headings` are a team's own names for them.
pub fn criteria(text: &str, extra_headings: &[String]) -> Vec<Criterion> {
    read(text, extra_headings).unwrap_or_default()
}

/// At least one criterion, or why there is none.
pub fn read(text: &str, extra_headings: &[String]) -> Result<Vec<Criterion>, NoCriteria> {
    let outline = Outline::new(text);
    let extra: Vec<_> = extra_headings
        .iter()
        .map(|name| topic::key(name))
        .filter(|key| !key.is_empty())
        .collect();
    let mut unfilled = None;
    for source in [
        Source::Criteria,
        Source::Loose,
        Source::Verification,
        Source::Testing,
    ] {
        let places = places(&outline, source, &extra);
        let found = numbered(places.iter().flat_map(|(_, entries)| entries));
        if !found.is_empty() {
            return Ok(found);
        }
        if matches!(source, Source::Criteria | Source::Verification) {
            unfilled = places.first().map(|(line, _)| *line);
        }
        // A template's standing advice on testing does not fill its criteria in.
        if source == Source::Criteria && unfilled.is_some() {
            break;
        }
    }
    Err(match (unfilled, outline.unclosed) {
        (Some(line), _) => NoCriteria::Unfilled {
            line: line.index + 1,
            heading: line.words.clone(),
        },
        (None, Some(index)) => NoCriteria::Unclosed { line: index + 1 },
        (None, None) => NoCriteria::NoHeading,
    })
}

/// Where criteria are looked for. The first source that has any gives them all.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    /// Headings and labels that say so, and scenarios under headings of their own.
    Criteria,
    /// Scenarios and `AC-1` items under any heading.
    Loose,
    Verification,
    /// A command or a lone paragraph does not count here, since any README has one.
    Testing,
}

impl Source {
    fn is_named_by(self, title: &str, extra: &[String]) -> bool {
        // `Task 3: Write the acceptance tests` is work.
        let is_work =
            || Numbering::of(title).is_some_and(|it| matches!(it.unit, Unit::Task | Unit::Step));
        match (self, Topic::of(title)) {
            (Self::Criteria, Topic::Criteria) => !is_work(),
            (Self::Criteria, _) => extra
                .iter()
                .any(|name| format!(" {} ", topic::key(title)).contains(&format!(" {name} "))),
            (Self::Verification, Topic::Verification | Topic::Done)
            | (Self::Testing, Topic::Testing) => true,
            (Self::Verification, _) => is_a_step_that_verifies(title),
            _ => false,
        }
    }
}

/// `Phase 1 verification`, or `Step 9: Verification`.
fn is_a_step_that_verifies(title: &str) -> bool {
    let name = title
        .split_once([':', '：', '—', '–'])
        .filter(|_| Numbering::of(title).is_some());
    name.is_some_and(|(_, name)| Topic::of(name) == Topic::Verification)
        || (title.starts_with("Phase ") && topic::key(title).ends_with(" verification"))
}

/// Each line that introduces criteria, with its entries.
fn places<'a>(
    outline: &'a Outline,
    source: Source,
    extra: &[String],
) -> Vec<(&'a Line<'a>, Vec<Entry>)> {
    if source == Source::Loose {
        let mut loose = entries::entries(outline, &outline.lines);
        loose.retain(|entry| is_unmistakable(&entry.text));
        return outline
            .lines
            .first()
            .filter(|_| !loose.is_empty())
            .map(|line| (line, loose))
            .into_iter()
            .collect();
    }
    let mut places = Vec::new();
    let mut next = 0;
    for line in &outline.lines {
        if line.index < next {
            continue;
        }
        if let Some((end, mut entries)) = place(outline, line, source, extra) {
            let has_several = entries.len() > 1;
            entries.retain(|entry| {
                source != Source::Testing
                    || entry.shape == Shape::Listed
                    || (has_several && entry.shape == Shape::Prose)
            });
            places.push((line, entries));
            next = end;
        } else if line.topic == Topic::Excluded {
            next = line.end;
        }
    }
    places
}

/// If the line introduces criteria, where they end and what they are.
fn place(
    outline: &Outline,
    line: &Line,
    source: Source,
    extra: &[String],
) -> Option<(usize, Vec<Entry>)> {
    let until = |end| {
        (
            end,
            entries::entries(outline, outline.slice(line.index + 1..end)),
        )
    };
    match line.kind {
        Kind::Heading(_)
            if source == Source::Criteria && wording::names_a_scenario(&line.words) =>
        {
            let end = entries::end_of_named(outline, line)?;
            let text = entries::whole(outline.slice(line.index..end));
            // `Scenario 2: cheap hosting` may be an option that is being weighed.
            let is_test = line.words.starts_with("Scenario:") || Step::Then.is_in(&text);
            is_test.then(|| (end, vec![Entry::new(Shape::Listed, text)]))
        }
        Kind::Heading(_) if !source.is_named_by(&line.words, extra) => None,
        Kind::Heading(_) if line.is_label() => Some(until(end_of_label(outline, line))),
        Kind::Heading(_) => Some(until(line.end)),
        Kind::Item | Kind::Paragraph | Kind::Continued if source != Source::Testing => {
            let (label, value) = wording::labelled(&line.words).unwrap_or((&line.words, ""));
            // A sentence that mentions criteria is no label.
            if label.split_whitespace().count() > 3
                || label.ends_with('.')
                || !source.is_named_by(label, extra)
            {
                return None;
            }
            if !value.is_empty() {
                let text = format!("{value}\n{}", entries::whole(outline.under(line)));
                return (!is_reference(value))
                    .then(|| (line.end, vec![Entry::new(Shape::Prose, text)]));
            }
            let end = if line.kind == Kind::Item {
                line.end
            } else {
                end_of_list(outline, line)
            };
            Some(until(end)).filter(|(_, entries)| !entries.is_empty())
        }
        _ => None,
    }
}

/// A label reaches to the next label that is no part of its criteria, or to the next `**Label**: value`.
fn end_of_label(outline: &Outline, label: &Line) -> usize {
    let is_criterion = |words: &str| {
        wording::own_id(words).is_some()
            || wording::names_a_scenario(words)
            || Step::of(words).is_some()
    };
    let rest = outline.slice(label.index + 1..outline.lines.len());
    let has_sub_labels = rest
        .iter()
        .find(|line| line.kind != Kind::Blank)
        .is_some_and(|first| first.kind == label.kind);
    let ends_it = |line: &&Line| match line.kind {
        Kind::Rule => true,
        Kind::Heading(_) if !line.is_label() => true,
        _ if is_criterion(&line.words) => false,
        Kind::Heading(_) => {
            line.topic != Topic::Other || (line.level() <= label.level() && !has_sub_labels)
        }
        Kind::Paragraph => {
            line.item.is_none()
                && line.source.starts_with("**")
                && wording::labelled(&line.words).is_some()
        }
        _ => false,
    };
    rest.iter()
        .find(ends_it)
        .map_or(outline.lines.len(), |line| line.index)
}

/// Where the list ends that directly follows the line.
fn end_of_list(outline: &Outline, line: &Line) -> usize {
    let mut end = line.end;
    while let Some(next) = outline.lines.get(end) {
        let is_listed = next.kind == Kind::Item && margin(next.source) >= margin(line.source);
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

/// The entries that say something, each once, with their IDs. A second `AC-1` becomes `AC-1_2`.
fn numbered<'a>(entries: impl Iterator<Item = &'a Entry>) -> Vec<Criterion> {
    let mut criteria = Vec::new();
    let (mut seen, mut taken) = (HashSet::new(), HashSet::new());
    let mut uses: HashMap<String, usize> = HashMap::new();
    for entry in entries {
        let position = || ((criteria.len() + 1).to_string(), entry.text.as_str());
        let (name, words) = wording::own_id(&entry.text).unwrap_or_else(position);
        if wording::is_placeholder(words)
            || wording::is_placeholder(&entry.text)
            || !seen.insert(&entry.text)
        {
            continue;
        }
        let mut id = name.clone();
        while !taken.insert(id.clone()) {
            let count = uses.entry(name.clone()).or_insert(1);
            *count += 1;
            id = format!("{name}_{count}");
        }
        criteria.push(Criterion {
            id,
            text: crate::model::text::one_line(words),
        });
    }
    criteria
}
