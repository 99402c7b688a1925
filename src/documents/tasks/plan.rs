//! The steps of a plan that has neither boxes nor `Task N` headings.

use std::collections::BTreeSet;

use super::spans::TaskSpans;
use super::{LeftOut, LeftOutReason};
use crate::documents::markdown::{Kind, Line, Outline};
use crate::documents::numbering::{Numbering, Unit, has_named_unit};
use crate::documents::topic::{self, Topic};
use crate::model::text;

/// The ways to write a step.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Layout {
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
const LAYOUTS: [Layout; 9] = [
    Layout::StepHeading,
    Layout::NumberedChange,
    Layout::NumberedSection,
    Layout::StepLabel,
    Layout::NumberedItem,
    Layout::Row,
    Layout::ChangeHeading,
    Layout::FileHeading,
    Layout::Bullet,
];

pub fn steps<'a>(outline: &'a Outline<'a>) -> TaskSpans<'a> {
    let candidates: Vec<_> = outline
        .lines
        .iter()
        .filter(|line| may_be_step(outline, line))
        .collect();
    let mut all_series = all_series(outline, &candidates).into_iter();
    let steps = all_series.next().unwrap_or_default();
    let mut spans = TaskSpans::new(outline, &steps);

    let mut others: Vec<_> = all_series.flatten().collect();
    // A section that is numbered like the steps may be one, under a heading that we do not know.
    if let Some(first) = steps.first()
        && first.is_heading()
    {
        others.extend(candidates.iter().filter(|line| {
            line.kind == first.kind && line.topic == Topic::Other && numbering(line).is_some()
        }));
    }
    others.retain(|line| !spans.overlaps(line));
    let indexes: BTreeSet<_> = others.iter().map(|line| line.index).collect();
    for index in indexes {
        spans
            .left_out
            .push(LeftOut::at(index, LeftOutReason::OtherForm));
    }
    spans
}

/// The main sections that hold no step, and that are not known to be about something else.
pub fn sections_beside(outline: &Outline, steps: &TaskSpans) -> Vec<LeftOut> {
    let is_beside = |line: &&Line| {
        line.is_heading()
            && !is_title(outline, line)
            && sections_around(outline, line).next().is_none()
            && matches!(line.topic, Topic::Other | Topic::Changes | Topic::Tasks)
            && !steps.overlaps(line)
    };
    let sections = outline.lines.iter().filter(is_beside);
    sections
        .map(|line| {
            LeftOut::at(
                line.index,
                LeftOutReason::Section {
                    heading: text::clip(&line.words, 80),
                },
            )
        })
        .collect()
}

/// Whether the steps have no numbers, and the document has other sections that may as well be the work.
pub fn is_guess(outline: &Outline, steps: &TaskSpans, sections_beside: usize) -> bool {
    let mut firsts = steps
        .tasks
        .iter()
        .filter_map(|span| outline.lines.get(span.start));
    sections_beside > 1 && !firsts.any(|line| line.is_numbered_item() || numbering(line).is_some())
}

fn may_be_step(outline: &Outline, line: &Line) -> bool {
    let is_outer_item_or_row = matches!(line.kind, Kind::Item | Kind::TableRow)
        && line.item.is_none()
        && !line.is_quoted();
    (is_outer_item_or_row || line.level().is_some() || line.has_bold_title())
        && !line.words.is_empty()
        && !is_title(outline, line)
        && !is_beside_the_work(outline, line)
}

/// Each series of lines that could be the plan's steps, the likeliest first.
fn all_series<'a>(outline: &Outline, candidates: &[&'a Line<'a>]) -> Vec<Vec<&'a Line<'a>>> {
    let mut all = Vec::new();
    for layout in LAYOUTS {
        let mut steps = candidates.to_vec();
        steps.retain(|line| layout.fits(outline, line));
        if steps.is_empty() {
            continue;
        }
        // Any report numbers its sections, so these count only in a plan that has no surer steps.
        if layout == Layout::NumberedSection {
            let has_background = steps.iter().any(|step| step.topic == Topic::Aside);
            if !all.is_empty() || has_background || !is_plan(outline) {
                continue;
            }
        }
        // An algorithm or a timeline in another section may count from the start again.
        let (own, others): (Vec<_>, Vec<_>) = steps
            .iter()
            .partition(|step| is_among_the_work(outline, step));
        if numbers(&own).is_disjoint(&numbers(&others)) {
            all.push(steps);
        } else {
            all.extend([own, others]);
        }
    }
    all
}

fn numbers(lines: &[&Line]) -> BTreeSet<String> {
    let numberings = lines.iter().filter_map(|line| numbering(line));
    numberings.map(|numbering| numbering.number).collect()
}

/// Whether the line is in no section, in a section of work, or in a numbered phase or step.
fn is_among_the_work(outline: &Outline, line: &Line) -> bool {
    sections_around(outline, line).next().is_none()
        || sections_around(outline, line)
            .any(|heading| holds_work(heading) || has_named_unit(&heading.words))
}

/// The headings around the line, the nearest first, without labels and the document's title.
fn sections_around<'a>(outline: &'a Outline, line: &Line) -> impl Iterator<Item = &'a Line<'a>> {
    outline
        .headings(line)
        .filter(|heading| heading.is_heading() && !is_title(outline, heading))
}

impl Layout {
    fn fits(self, outline: &Outline, line: &Line) -> bool {
        let parent = sections_around(outline, line).next();
        let is_under_work = parent.is_some_and(holds_work);
        // Unlike the parent, this may be a label or the document's title.
        let nearest = outline.headings(line).next();
        let is_in_work_list = nearest.is_some_and(holds_work);
        match self {
            Self::StepHeading if line.is_heading() => {
                let phase = parent
                    .and_then(numbering)
                    .filter(|outer| outer.unit == Unit::Phase);
                match numbering(line) {
                    // Under `Phase 1`, `Phase 1 files` is no further phase.
                    Some(own) if own.unit == Unit::Phase => phase != Some(own),
                    Some(own) => own.unit == Unit::Step || phase.is_some(),
                    None => false,
                }
            }
            Self::NumberedChange if line.is_heading() && numbering(line).is_some() => {
                sections_around(outline, line)
                    .find(|heading| lists_changes(heading) || numbering(heading).is_some())
                    .is_some_and(lists_changes)
            }
            Self::NumberedSection if line.is_heading() => match (numbering(line), parent) {
                (Some(own), Some(parent)) => {
                    line.topic != Topic::Aside
                        && numbering(parent).is_some_and(|outer| own.is_part_of(&outer))
                }
                (own, _) => own.is_some(),
            },
            Self::StepLabel if line.is_label() || line.has_bold_title() => numbering(line)
                .is_some_and(|own| {
                    own.unit != Unit::Bare || sections_around(outline, line).any(holds_work)
                }),
            Self::NumberedItem if line.is_numbered_item() => {
                is_in_work_list
                    || is_under_work
                    || outline
                        .headings(line)
                        .all(|heading| is_title(outline, heading))
            }
            Self::Row if line.kind == Kind::TableRow => {
                nearest.is_some_and(|heading| heading.topic == Topic::Tasks)
            }
            Self::ChangeHeading if line.is_heading() => {
                is_under_work && matches!(line.topic, Topic::Other | Topic::Testing)
            }
            Self::FileHeading if line.is_heading() => {
                line.topic == Topic::Other
                    && parent.is_some_and(|parent| parent.topic == Topic::Files)
            }
            // Any section may have an `Implementation:` label with remarks under it.
            Self::Bullet if line.kind == Kind::Item => {
                is_in_work_list && parent.is_none_or(holds_work)
            }
            _ => false,
        }
    }
}

fn is_plan(outline: &Outline) -> bool {
    const PLAN: &str = "*plan*|*計画*|*计划*|*계획*|*план*";
    outline.lines.iter().any(|line| {
        line.topic == Topic::Verification
            || (line.level() == Some(1) && topic::is_among(&topic::key(&line.words), PLAN))
    })
}

/// Whether the line is the heading of the whole document.
fn is_title(outline: &Outline, line: &Line) -> bool {
    line.level() == Some(1)
        && outline.first_heading == Some(line.index)
        && line.end == outline.lines.len()
}

/// Whether the line is in a section on checking, background or what is out of scope.
fn is_beside_the_work(outline: &Outline, line: &Line) -> bool {
    let around: Vec<_> = outline
        .headings(line)
        .filter(|heading| has_reliable_topic(heading))
        .collect();
    let nearest_is_beside = around
        .first()
        .is_some_and(|nearest| !holds_work(nearest) && nearest.topic != Topic::Files);
    nearest_is_beside
        || around.iter().any(|heading| {
            heading.is_heading()
                && (heading.topic.is_about_checking() || heading.topic == Topic::Excluded)
        })
}

/// A title may name any subject. Under "Implementation strategy", a task list has advice but a plan
/// has its phases.
fn has_reliable_topic(heading: &Line) -> bool {
    heading.topic != Topic::Other
        && heading.level() != Some(1)
        && !(heading.is_heading() && topic::key(&heading.words) == "implementation strategy")
}

fn lists_changes(heading: &Line) -> bool {
    holds_work(heading) || heading.topic == Topic::Files
}

fn holds_work(heading: &Line) -> bool {
    matches!(heading.topic, Topic::Changes | Topic::Tasks)
}

fn numbering(line: &Line) -> Option<Numbering> {
    Numbering::of(&line.words)
}
