//! The steps of a plan that has neither boxes nor `Task N` headings.

use std::collections::BTreeSet;

use super::headings::Spans;
use super::{LeftOut, Why};
use crate::documents::numbering::{Numbering, Unit};
use crate::documents::outline::{Kind, Line, Outline};
use crate::documents::topic::{self, Topic};

/// The ways to write a step.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Way {
    /// `## Step 1`, `## Phase 2`, or `### 2.1` under a phase.
    StepHeading,
    /// `### 1. Store the choice` under `## Changes`.
    NumberedChange,
    /// `## 1. Store the choice` among the plan's main sections, or `### 1.1` under one.
    NumberedSection,
    /// `**Step 1: ...**`, or `**1. ...**` under `## Changes`.
    StepLabel,
    /// An item of a numbered list under `## Steps`, or of one that is all the document has.
    NumberedItem,
    /// A table's row under `## Tasks`.
    Row,
    /// `### src/settings.rs` under `## Changes`.
    ChangeHeading,
    /// `### src/settings.rs` under `## Files to modify`.
    FileHeading,
    /// A plain bullet under `## Tasks` or `## Changes`.
    Bullet,
}

/// The surest first. The first that the plan uses gives its steps.
const WAYS: [Way; 9] = [
    Way::StepHeading,
    Way::NumberedChange,
    Way::NumberedSection,
    Way::StepLabel,
    Way::NumberedItem,
    Way::Row,
    Way::ChangeHeading,
    Way::FileHeading,
    Way::Bullet,
];

pub fn steps<'a>(outline: &'a Outline<'a>) -> Spans<'a> {
    let may_be_step = |line: &&Line| {
        let is_entry = matches!(line.kind, Kind::Item | Kind::TableRow)
            && line.item.is_none()
            && !line.is_quoted();
        (is_entry || line.level().is_some() || line.leads_in_bold())
            && !is_title(outline, line)
            && !is_beside_the_work(outline, line)
    };
    let candidates: Vec<_> = outline
        .lines
        .iter()
        .filter(may_be_step)
        .filter(|it| !it.words.is_empty())
        .collect();
    let mut found = Vec::new();
    for way in WAYS {
        let steps: Vec<_> = candidates
            .iter()
            .copied()
            .filter(|line| way.is_that_of(outline, line))
            .collect();
        // Any report numbers its sections.
        let is_report = || !is_plan(outline) || steps.iter().any(|step| step.topic == Topic::Aside);
        if steps.is_empty() || (way == Way::NumberedSection && (!found.is_empty() || is_report())) {
            continue;
        }
        found.extend(series(outline, steps));
    }
    let mut spans = Spans::new(outline, found.first().map_or(&[], Vec::as_slice));
    // A section that is numbered as the steps are may be one, under a heading that we do not know.
    let first = found
        .iter()
        .flatten()
        .next()
        .filter(|first| first.is_heading());
    let is_alike = |line: &&&Line| {
        first.is_some_and(|first| first.kind == line.kind)
            && line.topic == Topic::Other
            && numbering(line).is_some()
    };
    let others = found
        .iter()
        .skip(1)
        .flatten()
        .chain(candidates.iter().filter(is_alike));
    let others = others.filter(|line| !spans.overlap(line));
    let lines: BTreeSet<_> = others.map(|line| line.index + 1).collect();
    spans.left_out.extend(lines.into_iter().map(|line| LeftOut {
        line,
        count: 1,
        why: Why::OtherForm,
    }));
    spans
}

/// The steps as one series, or as two if another section counts from the start again, as an algorithm or a timeline does.
/// The plan's own come first.
fn series<'a>(outline: &Outline, steps: Vec<&'a Line<'a>>) -> Vec<Vec<&'a Line<'a>>> {
    let is_in_place = |step: &&Line| {
        let around: Vec<_> = outline
            .headings(step)
            .filter(|it| it.is_heading() && !is_title(outline, it))
            .collect();
        let is_step = |line: &Line| numbering(line).is_some_and(|it| it.unit != Unit::Bare);
        around.is_empty() || around.iter().any(|it| holds_work(it) || is_step(it))
    };
    let (own, others): (Vec<_>, Vec<_>) = steps.iter().copied().partition(is_in_place);
    let numbers = |lines: &[&Line]| -> BTreeSet<_> {
        lines
            .iter()
            .filter_map(|it| Some(numbering(it)?.number))
            .collect()
    };
    if numbers(&own).is_disjoint(&numbers(&others)) {
        vec![steps]
    } else {
        vec![own, others]
    }
}

impl Way {
    fn is_that_of(self, outline: &Outline, line: &Line) -> bool {
        let mut around = outline
            .headings(line)
            .filter(|it| it.is_heading() && !is_title(outline, it));
        let parent = outline
            .headings(line)
            .find(|it| it.is_heading() && !is_title(outline, it));
        let is_under_work = parent.is_some_and(holds_work);
        let list = outline
            .headings(line)
            .next()
            .filter(|list| holds_work(list));
        match self {
            Self::StepHeading if line.is_heading() => {
                let phase = parent
                    .and_then(numbering)
                    .filter(|it| it.unit == Unit::Phase);
                match numbering(line) {
                    // Under `Phase 1`, `Phase 1 files` is no further phase.
                    Some(own) if own.unit == Unit::Phase => phase != Some(own),
                    Some(own) => own.unit == Unit::Step || phase.is_some(),
                    None => false,
                }
            }
            Self::NumberedChange if line.is_heading() && numbering(line).is_some() => around
                .find(|it| holds_work(it) || numbering(it).is_some())
                .is_some_and(holds_work),
            Self::NumberedSection if line.is_heading() => match (numbering(line), parent) {
                (Some(own), Some(parent)) => {
                    line.topic != Topic::Aside
                        && numbering(parent).is_some_and(|outer| own.is_part_of(&outer))
                }
                (own, _) => own.is_some(),
            },
            Self::StepLabel if line.is_label() || line.leads_in_bold() => {
                numbering(line).is_some_and(|own| own.unit != Unit::Bare || is_under_work)
            }
            Self::NumberedItem if line.is_numbered_item() => {
                list.is_some()
                    || is_under_work
                    || outline.headings(line).all(|it| is_title(outline, it))
            }
            Self::Row => {
                line.kind == Kind::TableRow && list.is_some_and(|list| list.topic == Topic::Tasks)
            }
            Self::ChangeHeading => {
                line.is_heading()
                    && is_under_work
                    && matches!(line.topic, Topic::Other | Topic::Testing)
            }
            Self::FileHeading => {
                line.is_heading()
                    && line.topic == Topic::Other
                    && parent.is_some_and(|it| it.topic == Topic::Files)
            }
            // Any section may have an `Implementation:` label with remarks under it.
            Self::Bullet => {
                line.kind == Kind::Item && list.is_some() && (parent.is_none() || is_under_work)
            }
            _ => false,
        }
    }
}

fn is_plan(outline: &Outline) -> bool {
    let says_so = |line: &Line| {
        topic::is_among(
            &topic::key(&line.words),
            "*plan*|*計画*|*计划*|*계획*|*план*",
        )
    };
    outline
        .lines
        .iter()
        .any(|line| line.topic == Topic::Verification || (line.level() == Some(1) && says_so(line)))
}

/// Whether the line is the heading of the whole document.
fn is_title(outline: &Outline, line: &Line) -> bool {
    line.level() == Some(1)
        && outline.first_heading == Some(line.index)
        && line.end == outline.lines.len()
}

/// Whether the line is in a section on checking, background or what is out of scope.
fn is_beside_the_work(outline: &Outline, line: &Line) -> bool {
    // A task list has advice under this heading, and a plan has its phases.
    let is_strategy = |heading: &Line| {
        line.is_heading() && topic::key(&heading.words) == "implementation strategy"
    };
    let is_named = |heading: &&Line| {
        heading.level() != Some(1) && heading.topic != Topic::Other && !is_strategy(heading)
    };
    let named = || outline.headings(line).filter(is_named);
    named()
        .next()
        .is_some_and(|nearest| !holds_work(nearest) && nearest.topic != Topic::Files)
        || named().any(|it| {
            it.is_heading() && (it.topic.is_about_checking() || it.topic == Topic::Excluded)
        })
}

fn holds_work(heading: &Line) -> bool {
    matches!(heading.topic, Topic::Changes | Topic::Tasks)
}

fn numbering(line: &Line) -> Option<Numbering> {
    Numbering::of(&line.words)
}
