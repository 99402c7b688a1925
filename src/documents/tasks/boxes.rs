//! Tasks that are boxes.

use std::collections::{BTreeSet, HashSet};

use super::spans::TaskSpans;
use super::{Form, LeftOut, LeftOutReason, Listed, Listing, has_checkpoint};
use crate::documents::markdown::marks::{self, Checkbox};
use crate::documents::markdown::{Kind, Line, Outline};
use crate::documents::numbering::{self, Numbering, Unit};
use crate::documents::tasks::done;
use crate::documents::topic::{self, Topic};
use crate::model::text;

/// So much of what a group says is passed on to each of its tasks.
const MAX_GROUP_LINES: usize = 5;

/// A box that is no other box's detail.
struct BoxItem<'a> {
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
    work: Vec<BoxItem<'a>>,
    /// The boxes of checklists of another kind.
    others: Vec<BoxItem<'a>>,
}

/// The line's box, unless it is in a fence or a comment, or has no text.
fn checkbox(line: &Line) -> Option<Checkbox> {
    if matches!(line.kind, Kind::Fenced | Kind::Comment) {
        return None;
    }
    marks::checkbox(line.source).filter(|checkbox| !checkbox.text.is_empty())
}

/// If so, a box in indented code is an example. If not, the whole list is merely indented.
fn has_plain_box(outline: &Outline) -> bool {
    outline
        .lines
        .iter()
        .any(|line| line.kind == Kind::Item && checkbox(line).is_some())
}

/// The boxes and `Task N` headings that code, comments and quotations hold.
pub fn hidden(outline: &Outline) -> Vec<LeftOut> {
    let has_plain_box = has_plain_box(outline);
    let mut hidden = Vec::new();
    for line in &outline.lines {
        let why = match line.kind {
            Kind::Fenced => LeftOutReason::InCode,
            Kind::Indented if has_plain_box && line.item.is_none() => LeftOutReason::InCode,
            Kind::Comment => LeftOutReason::InComment,
            _ if line.is_quoted() => LeftOutReason::InQuotation,
            _ => continue,
        };
        let source = line
            .source
            .trim_start_matches(['>', ' '])
            .trim_start_matches("<!--");
        let is_task_heading = source.starts_with("##") && numbering::has_named_unit(source);
        if marks::checkbox(source).is_some()
            || (is_task_heading && why != LeftOutReason::InQuotation)
        {
            hidden.push(LeftOut::at(line.index, why));
        }
    }
    hidden
}

impl<'a> Boxes<'a> {
    pub fn new(outline: &'a Outline<'a>) -> Self {
        let mut items = items(outline);
        // Numbered items are tasks here only beside boxes, and not around them.
        let sections_with_boxes: BTreeSet<_> = outline
            .lines
            .iter()
            .filter(|line| checkbox(line).is_some())
            .map(|line| line.heading)
            .collect();
        let has_boxes_of_work = items
            .iter()
            .any(|item| checkbox(item.line).is_some() && !item.is_a_check());
        items.retain(|item| {
            checkbox(item.line).is_some()
                || (has_boxes_of_work && !sections_with_boxes.contains(&item.line.heading))
        });
        let topics = work_topics(outline, &items);
        // What stands under a step that has its own box elsewhere is that step's detail.
        let tracked: HashSet<_> = items
            .iter()
            .filter_map(|item| item.numbering.clone())
            .filter(|numbering| numbering.unit != Unit::Bare)
            .collect();
        let (work, others) = items.into_iter().partition(|item| {
            let mut around = outline
                .headings(item.line)
                .filter_map(|heading| Numbering::of(&heading.words));
            if item.numbering.is_none() && around.any(|numbering| tracked.contains(&numbering)) {
                return false;
            }
            topics.contains(&item.topic())
                || (item.has_task_number() && item.topic() != Topic::Excluded)
        });
        Self {
            outline,
            work,
            others,
        }
    }

    /// Whether the boxes are the tasks, in a document that may also have headings or steps.
    pub fn outrank(&self, form: Form, spans: &TaskSpans) -> bool {
        if spans.is_empty() {
            return true;
        }
        let mut declared = self.work.iter().filter(|item| item.is_declared_a_task());
        if form == Form::Headings {
            let outside = declared.filter(|item| spans.task_holding(item.line).is_none());
            return outside.count() >= spans.tasks.len();
        }
        if declared.next().is_some() {
            return true;
        }
        let plain_boxes = self.work.iter().filter(|item| !item.is_a_check()).count();
        let half_the_steps_have_boxes = self.spans_with_boxes(spans).len() * 2 >= spans.tasks.len();
        plain_boxes >= spans.tasks.len() || (plain_boxes > 0 && half_the_steps_have_boxes)
    }

    /// The positions of the spans that hold a box of work.
    fn spans_with_boxes(&self, spans: &TaskSpans) -> BTreeSet<usize> {
        self.work
            .iter()
            .filter_map(|item| spans.task_holding(item.line))
            .collect()
    }

    /// The boxes that none of the tasks holds.
    pub fn outside(&self, spans: &TaskSpans) -> Vec<LeftOut> {
        let all = self.work.iter().chain(&self.others);
        all.filter(|item| spans.task_holding(item.line).is_none())
            .map(BoxItem::left_out)
            .collect()
    }

    /// `spans` are the headings or steps that the boxes outrank.
    pub fn listing(&self, spans: &TaskSpans) -> Listing {
        let mut left_out: Vec<_> = self.others.iter().map(BoxItem::left_out).collect();
        let spans_with_boxes = self.spans_with_boxes(spans);
        for (position, span) in spans.tasks.iter().enumerate() {
            if !spans_with_boxes.contains(&position) {
                left_out.push(LeftOut::at(span.start, LeftOutReason::OtherForm));
            }
        }
        let mut tasks = Vec::new();
        let mut groups: Vec<&BoxItem> = Vec::new();
        for (position, item) in self.work.iter().enumerate() {
            let next = self.work.get(position + 1);
            groups.retain(|group| item.is_part_of(group));
            if next.is_some_and(|next| next.is_part_of(item)) && !self.has_own_work(item) {
                left_out.push(LeftOut::at(item.line.index, LeftOutReason::Grouping));
                groups.push(item);
                continue;
            }
            let mut task = self.task(item, &groups);
            for line in groups
                .iter()
                .flat_map(|group| self.details(group))
                .take(MAX_GROUP_LINES)
            {
                task.text.extend(["\n", line.source]);
            }
            // `[checkpoint]` on a group counts for its last task.
            task.checkpoint |= groups
                .iter()
                .filter(|group| next.is_none_or(|next| !next.is_part_of(group)))
                .flat_map(|group| self.lines(group))
                .any(|line| has_checkpoint(line.source));
            tasks.push(task);
        }
        Listing {
            tasks,
            form: Form::Boxes,
            left_out,
        }
    }

    fn lines(&self, item: &BoxItem) -> &[Line<'a>] {
        self.outline.slice(item.line.index..item.end)
    }

    fn details(&self, item: &BoxItem) -> &[Line<'a>] {
        self.outline.slice(item.line.index + 1..item.end)
    }

    /// A lone line describes a group, unless it comes with the requirements that it serves.
    fn has_own_work(&self, item: &BoxItem) -> bool {
        const NOT_WORK: &str = "requirements*|要件*|需求*|checkpoint";
        let items = self
            .details(item)
            .iter()
            .filter(|line| line.kind == Kind::Item);
        let (remarks, work): (Vec<_>, Vec<_>) =
            items.partition(|line| topic::is_among(&topic::key(&line.words), NOT_WORK));
        work.len() > 1 || (!work.is_empty() && !remarks.is_empty())
    }

    /// The text after the box, with the lines that it wraps onto.
    fn title(&self, item: &BoxItem) -> String {
        let mut title = item.checkbox.text.clone();
        for line in self
            .details(item)
            .iter()
            .filter(|line| line.kind != Kind::Fenced)
        {
            if !is_indented_under(line, item.line) {
                break;
            }
            let text = line.source.trim();
            if !text.is_empty() && marks::bullet(text).is_none() {
                title.extend([" ", text]);
            } else if !has_checkpoint(text) {
                break;
            }
        }
        title
    }

    fn task(&self, item: &BoxItem, groups: &[&BoxItem]) -> Listed {
        let mut parents: Vec<_> = self.outline.items(item.line).collect();
        parents.extend(groups.iter().map(|group| group.line));
        parents.sort_by_key(|line| line.index);
        parents.dedup_by_key(|line| line.index);
        let mut inner_boxes = self.details(item).iter().filter_map(checkbox);
        let ticked = item.checkbox.ticked && inner_boxes.all(|inner| inner.ticked);
        let span = item.line.index..item.end;
        Listed::new(self.outline, span, &self.title(item), &parents, ticked)
    }
}

/// The kinds of list whose boxes are work in this document.
fn work_topics(outline: &Outline, items: &[BoxItem]) -> Vec<Topic> {
    let has_task_section = items.iter().any(|item| item.topic() == Topic::Tasks);
    // A story has its criteria, its tasks, and notes of every kind.
    let is_story = has_task_section
        && outline
            .lines
            .iter()
            .any(|line| line.topic == Topic::Criteria && matches!(line.level(), Some(1 | 2)));
    let most_are_numbered =
        items.iter().filter(|item| item.has_task_number()).count() * 2 > items.len();
    let all_are_checks = items
        .iter()
        .all(|item| item.topic().is_about_checking() || item.topic() == Topic::Excluded);
    let has_plan_sections = outline
        .lines
        .iter()
        .any(|line| matches!(line.topic, Topic::Criteria | Topic::Changes | Topic::Files));
    let work_is_elsewhere =
        has_task_section || most_are_numbered || (all_are_checks && has_plan_sections);

    let mut topics = vec![Topic::Tasks, Topic::Changes];
    if !is_story {
        topics.extend([Topic::Other, Topic::Files]);
    }
    if !work_is_elsewhere {
        topics.extend([Topic::Verification, Topic::Testing, Topic::Aside]);
    }
    topics
}

impl<'a> BoxItem<'a> {
    /// None if the line has no box.
    fn at(outline: &'a Outline<'a>, line: &'a Line<'a>) -> Option<Self> {
        let checkbox = checkbox(line).or_else(|| numbered_task(outline, line))?;
        let numbering = Numbering::of(&checkbox.text)
            .or_else(|| Numbering::of(&format!("{}.", checkbox.number)));
        Some(Self {
            line,
            checkbox,
            numbering,
            end: line.index + 1,
            list: list_around(outline, line),
        })
    }

    fn topic(&self) -> Topic {
        self.list.map_or(Topic::Other, |(_, topic)| topic)
    }

    /// `T001`, `Task 3` or `4.1` marks a task under any heading.
    fn has_task_number(&self) -> bool {
        self.numbering
            .as_ref()
            .is_some_and(|Numbering { unit, number }| {
                *unit == Unit::Task || (*unit == Unit::Bare && number.contains('.'))
            })
    }

    fn is_declared_a_task(&self) -> bool {
        self.has_task_number() || self.topic() == Topic::Tasks
    }

    fn is_a_check(&self) -> bool {
        self.topic().is_about_checking() || self.topic() == Topic::Aside
    }

    fn is_part_of(&self, parent: &Self) -> bool {
        match (&self.numbering, &parent.numbering) {
            // `1.1` under `Task 1` is a step of that task, and no task of its own.
            (Some(own), Some(parents)) => {
                own.is_part_of(parents) && (parents.unit != Unit::Task || own.unit == Unit::Task)
            }
            _ => false,
        }
    }

    fn left_out(&self) -> LeftOut {
        let why = match self.list {
            Some((line, topic)) if !matches!(topic, Topic::Tasks | Topic::Changes) => {
                LeftOutReason::OtherChecklist {
                    heading: text::clip(&line.words, 80),
                }
            }
            _ => LeftOutReason::OtherForm,
        };
        LeftOut::at(self.line.index, why)
    }
}

/// An item of a numbered list under a heading such as `## Next tasks` counts as an open box.
fn numbered_task(outline: &Outline, line: &Line) -> Option<Checkbox> {
    let heading = outline.headings(line).next()?;
    let is_task = line.is_numbered_item()
        && line.item.is_none()
        && heading.is_heading()
        && heading.topic == Topic::Tasks;
    let unmarked = done::unmarked(&line.words);
    is_task.then(|| Checkbox {
        ticked: unmarked.is_some(),
        number: String::new(),
        text: unmarked.unwrap_or(&line.words).to_owned(),
    })
}

/// The outermost boxes, and those that are numbered as parts of one. Any other box under a box is
/// its detail.
fn items<'a>(outline: &'a Outline<'a>) -> Vec<BoxItem<'a>> {
    let mut items = Vec::new();
    // The item that may still get details.
    let mut open: Option<BoxItem> = None;
    let has_plain_box = has_plain_box(outline);
    for line in &outline.lines {
        let is_example = has_plain_box && line.kind == Kind::Indented && line.item.is_none();
        if line.source.trim().is_empty() || is_example {
            continue;
        }
        let mut found = BoxItem::at(outline, line);
        // A numbered item that has boxes under it only groups them.
        found.take_if(|_| {
            checkbox(line).is_none()
                && outline
                    .under(line)
                    .iter()
                    .any(|inner| checkbox(inner).is_some())
        });
        if let Some(item) = &mut open {
            let is_nested = is_indented_under(line, item.line);
            let is_wrapped = line.kind == Kind::Continued && line.index == item.end;
            let is_detail = match &found {
                Some(inner) => is_nested && !inner.is_part_of(item),
                None => is_nested || is_wrapped || line.kind == Kind::Fenced,
            };
            if is_detail {
                item.end = line.index + 1;
                continue;
            }
        }
        items.extend(open);
        open = found;
    }
    items.extend(open);
    items
}

/// Margins decide this, since people indent details less than CommonMark asks for.
fn is_indented_under(line: &Line, parent: &Line) -> bool {
    marks::margin(line.source) >= marks::margin(parent.source) + 2
}

/// The parent item, label or heading that says what kind of list a box is in: the nearest that
/// settles whether boxes are tasks, or else the nearest with any topic.
fn list_around<'a>(outline: &'a Outline<'a>, line: &Line) -> Option<(&'a Line<'a>, Topic)> {
    let mut around = Vec::new();
    if let Some(parent) = outline.items(line).next()
        && marks::checkbox(parent.source).is_none()
    {
        around.push((parent, Topic::of(&parent.words)));
    }
    for heading in outline.headings(line) {
        // A document's title names its subject, which may be anything.
        if heading.level() != Some(1) || heading.topic == Topic::Criteria {
            around.push((heading, heading.topic));
        }
    }
    around
        .retain(|(line, topic)| *topic != Topic::Other && !numbering::has_named_unit(&line.words));
    let decisive = around.iter().find(|(_, topic)| {
        matches!(
            topic,
            Topic::Excluded | Topic::Criteria | Topic::Done | Topic::Checklist | Topic::Tasks
        )
    });
    decisive.or(around.first()).copied()
}
