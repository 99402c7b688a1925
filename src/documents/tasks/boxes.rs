//! Tasks that are boxes.

use std::collections::BTreeSet;

use super::headings::Spans;
use super::{Form, LeftOut, Listed, Listing, Why, has_checkpoint};
use crate::documents::marks::{self, Checkbox};
use crate::documents::numbering::{Numbering, Unit};
use crate::documents::outline::{Kind, Line, Outline};
use crate::documents::topic::{self, Topic};
use crate::model::text;

/// A box that is no other box's detail.
struct Item<'a> {
    line: &'a Line<'a>,
    checkbox: Checkbox,
    numbering: Option<Numbering>,
    /// Where its details end.
    end: usize,
    /// The nearest heading, label or parent item that says what kind of list this is.
    list: Option<(&'a Line<'a>, Topic)>,
}

pub struct Boxes<'a> {
    outline: &'a Outline<'a>,
    work: Vec<Item<'a>>,
    /// The boxes of checklists of another kind.
    others: Vec<Item<'a>>,
}

/// The line's box, unless it is in a fence or a comment, or says nothing.
fn checkbox(line: &Line) -> Option<Checkbox> {
    marks::checkbox(line.source)
        .filter(|it| !matches!(line.kind, Kind::Fenced | Kind::Comment) && !it.text.is_empty())
}

/// The boxes and `Task N` headings that code, comments and quotations hold.
pub fn hidden(outline: &Outline) -> Vec<LeftOut> {
    let hidden = |line: &Line| {
        let why = match line.kind {
            Kind::Fenced => Why::InCode,
            Kind::Comment => Why::InComment,
            _ if line.is_quoted() => Why::InQuotation,
            _ => return None,
        };
        let source = line
            .source
            .trim_start_matches(['>', ' '])
            .trim_start_matches("<!--");
        let is_heading = || {
            source.starts_with("##")
                && Numbering::of(source).is_some_and(|it| it.unit != Unit::Bare)
        };
        (marks::checkbox(source).is_some() || (why != Why::InQuotation && is_heading()))
            .then(|| LeftOut::at(line, why))
    };
    outline.lines.iter().filter_map(hidden).collect()
}

impl<'a> Boxes<'a> {
    pub fn new(outline: &'a Outline<'a>) -> Self {
        let items = items(outline);
        let has_own_section = items.iter().any(|item| item.topic() == Topic::Tasks);
        // A story has its criteria, its tasks, and notes of every kind.
        let is_story = has_own_section
            && outline
                .lines
                .iter()
                .any(|it| it.is_heading() && it.topic == Topic::Criteria && it.level() <= Some(2));
        let are_numbered =
            items.iter().filter(|item| item.has_task_number()).count() * 2 > items.len();
        // Beside a plan's other sections, checks alone are not the work.
        let has_only_checks = items
            .iter()
            .all(|item| item.topic().is_about_checking() || item.topic() == Topic::Excluded)
            && outline
                .lines
                .iter()
                .any(|it| matches!(it.topic, Topic::Criteria | Topic::Changes | Topic::Files));
        let is_work = |item: &Item| match item.topic() {
            Topic::Excluded => false,
            _ if item.has_task_number() => true,
            Topic::Criteria | Topic::Done | Topic::Checklist => false,
            Topic::Verification | Topic::Testing | Topic::Aside => {
                !has_own_section && !are_numbered && !has_only_checks
            }
            Topic::Other | Topic::Files => !is_story,
            Topic::Tasks | Topic::Changes => true,
        };
        let (work, others) = items.into_iter().partition(is_work);
        Self {
            outline,
            work,
            others,
        }
    }

    /// Whether the boxes are the tasks, in a document that may also have headings or steps.
    pub fn outrank(&self, form: Form, spans: &Spans) -> bool {
        let holders: BTreeSet<_> = self
            .work
            .iter()
            .filter_map(|item| spans.holder(item.line))
            .collect();
        let is_listed_as_task =
            |item: &Item| item.has_task_number() || item.topic() == Topic::Tasks;
        if spans.is_empty() {
            return true;
        }
        if form == Form::Headings {
            let apart = self
                .work
                .iter()
                .filter(|item| spans.holder(item.line).is_none() && is_listed_as_task(item));
            return apart.count() >= spans.tasks.len();
        }
        let is_check =
            |item: &Item| item.topic().is_about_checking() || item.topic() == Topic::Aside;
        let plain = self.work.iter().filter(|item| !is_check(item)).count();
        self.work.iter().any(is_listed_as_task)
            || (plain > 0 && (holders.len() * 2 >= spans.tasks.len() || plain >= spans.tasks.len()))
    }

    /// The boxes that none of the tasks holds.
    pub fn outside(&self, spans: &Spans) -> Vec<LeftOut> {
        let all = self.work.iter().chain(&self.others);
        all.filter(|item| spans.holder(item.line).is_none())
            .map(Item::left_out)
            .collect()
    }

    /// `spans` are the headings or steps that the boxes outrank.
    pub fn listing(&self, spans: &Spans) -> Listing {
        let mut left_out: Vec<_> = self.others.iter().map(Item::left_out).collect();
        let holders: BTreeSet<_> = self
            .work
            .iter()
            .filter_map(|item| spans.holder(item.line))
            .collect();
        for (position, span) in spans.tasks.iter().enumerate() {
            if !holders.contains(&position) {
                left_out.push(LeftOut {
                    line: span.start + 1,
                    count: 1,
                    why: Why::OtherForm,
                });
            }
        }
        let mut tasks = Vec::new();
        let mut parents: Vec<&Item> = Vec::new();
        for (position, item) in self.work.iter().enumerate() {
            let next = self.work.get(position + 1);
            parents.retain(|parent| item.is_part_of(parent));
            if next.is_some_and(|next| next.is_part_of(item)) && !self.has_details(item) {
                left_out.push(LeftOut::at(item.line, Why::Grouping));
                parents.push(item);
                continue;
            }
            let mut task = self.task(item, &parents);
            // A mark on a group counts for its last task.
            let mut ending = parents
                .iter()
                .filter(|parent| !next.is_some_and(|next| next.is_part_of(parent)));
            task.checkpoint |= ending.any(|parent| {
                self.lines(parent)
                    .iter()
                    .any(|line| has_checkpoint(line.source))
            });
            tasks.push(task);
        }
        Listing {
            tasks,
            form: Form::Boxes,
            left_out,
        }
    }

    fn lines(&self, item: &Item) -> &[Line<'a>] {
        self.outline.slice(item.line.index..item.end)
    }

    /// Whether the item asks for work of its own. Naming the requirements that it serves is none.
    fn has_details(&self, item: &Item) -> bool {
        let is_work = |line: &Line| {
            !topic::is_among(
                &topic::key(&line.words),
                "requirements*|要件*|需求*|checkpoint",
            )
        };
        self.lines(item)
            .iter()
            .skip(1)
            .any(|line| line.kind == Kind::Item && is_work(line))
    }

    fn task(&self, item: &Item, groups: &[&Item]) -> Listed {
        let details = self.lines(item).get(1..).unwrap_or_default();
        let mut title = item.checkbox.text.clone();
        for line in details.iter().filter(|line| line.kind != Kind::Fenced) {
            let is_wrapped = marks::margin(line.source) >= marks::margin(item.line.source) + 2;
            if is_wrapped && marks::bullet(line.source).is_none() && !line.source.trim().is_empty()
            {
                title.extend([" ", line.source.trim()]);
            } else if !is_wrapped || !has_checkpoint(line.source) {
                break;
            }
        }
        let mut parents: Vec<_> = self
            .outline
            .items(item.line)
            .chain(groups.iter().map(|group| group.line))
            .collect();
        parents.sort_by_key(|line| line.index);
        parents.dedup_by_key(|line| line.index);
        let ticked = item.checkbox.ticked
            && details
                .iter()
                .filter_map(checkbox)
                .all(|detail| detail.ticked);
        Listed::new(
            self.outline,
            item.line.index..item.end,
            &title,
            &parents,
            ticked,
        )
    }
}

impl Item<'_> {
    fn topic(&self) -> Topic {
        self.list.map_or(Topic::Other, |(_, topic)| topic)
    }

    /// `T001`, `Task 3` or `4.1` marks a task under any heading.
    fn has_task_number(&self) -> bool {
        self.numbering.as_ref().is_some_and(|it| {
            it.unit == Unit::Task || (it.unit == Unit::Bare && it.number.contains('.'))
        })
    }

    fn is_part_of(&self, parent: &Self) -> bool {
        match (&self.numbering, &parent.numbering) {
            // The parts of a `Task 1` are its steps.
            (Some(own), Some(parents)) => {
                own.is_part_of(parents) && (parents.unit != Unit::Task || own.unit == Unit::Task)
            }
            _ => false,
        }
    }

    fn left_out(&self) -> LeftOut {
        let why = match self.list {
            Some((line, topic)) if !matches!(topic, Topic::Tasks | Topic::Changes) => {
                Why::OtherChecklist {
                    heading: text::clip(&line.words, 80),
                }
            }
            _ => Why::OtherForm,
        };
        LeftOut::at(self.line, why)
    }
}

/// The outermost boxes, and those that are numbered as parts of one. Any other box under a box is its detail.
fn items<'a>(outline: &'a Outline<'a>) -> Vec<Item<'a>> {
    let mut items: Vec<Item> = Vec::new();
    let mut is_open = false;
    for line in outline
        .lines
        .iter()
        .filter(|line| !line.source.trim().is_empty())
    {
        let found = checkbox(line).map(|checkbox| item(outline, line, checkbox));
        let Some(last) = items.last_mut().filter(|_| is_open) else {
            is_open = found.is_some();
            items.extend(found);
            continue;
        };
        let is_nested = marks::margin(line.source) >= marks::margin(last.line.source) + 2;
        // Code, and a line that wraps without a margin, belong to the item before them.
        let follows =
            line.kind == Kind::Fenced || (line.kind == Kind::Continued && line.index == last.end);
        match found {
            Some(item) if !is_nested || item.is_part_of(last) => items.push(item),
            _ if is_nested || follows => last.end = line.index + 1,
            _ => is_open = false,
        }
    }
    items
}

fn item<'a>(outline: &'a Outline<'a>, line: &'a Line<'a>, checkbox: Checkbox) -> Item<'a> {
    let numbering =
        Numbering::of(&checkbox.text).or_else(|| Numbering::of(&format!("{}.", checkbox.number)));
    let plain_parents = outline
        .items(line)
        .take(1)
        .filter(|parent| marks::checkbox(parent.source).is_none());
    // A document's title names its subject, which may be anything.
    let headings = outline
        .headings(line)
        .filter(|it| it.level() != Some(1) || it.topic == Topic::Criteria);
    let around: Vec<_> = plain_parents
        .map(|it| (it, Topic::of(&it.words)))
        .chain(headings.map(|it| (it, it.topic)))
        .collect();
    let is_firm = |topic| {
        matches!(
            topic,
            Topic::Excluded | Topic::Criteria | Topic::Done | Topic::Checklist | Topic::Tasks
        )
    };
    let is_phase = |line: &Line| Numbering::of(&line.words).is_some_and(|it| it.unit != Unit::Bare);
    let named = || {
        around
            .iter()
            .filter(|(line, topic)| *topic != Topic::Other && !is_phase(line))
    };
    let list = named()
        .find(|(_, topic)| is_firm(*topic))
        .or_else(|| named().next())
        .copied();
    Item {
        line,
        checkbox,
        numbering,
        end: line.index + 1,
        list,
    }
}
