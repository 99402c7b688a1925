//! Tasks that are sections, with their steps as details.

use std::ops::Range;

use super::boxes::Boxes;
use super::{Form, LeftOut, Listed, Listing, Why, done, has_checkpoint};
use crate::documents::marks;
use crate::documents::numbering::{Numbering, Unit};
use crate::documents::outline::{Kind, Line, Outline};
use crate::documents::topic::Topic;

/// The lines of each task, in order and without overlap.
pub struct Spans<'a> {
    pub outline: &'a Outline<'a>,
    pub tasks: Vec<Range<usize>>,
    /// The headings that only group tasks.
    groups: Vec<&'a Line<'a>>,
    pub left_out: Vec<LeftOut>,
}

impl<'a> Spans<'a> {
    /// Of these headings or items, those that hold none of the others are the tasks.
    pub fn new(outline: &'a Outline<'a>, starts: &[&'a Line<'a>]) -> Self {
        let mut spans = Self {
            outline,
            tasks: Vec::new(),
            groups: Vec::new(),
            left_out: Vec::new(),
        };
        for (position, start) in starts.iter().enumerate() {
            let next = starts
                .get(position + 1)
                .map_or(outline.lines.len(), |next| next.index);
            // Steps in bold are peers, whether or not each has its line to itself.
            let unit = |line: &Line| Numbering::of(&line.words).map(|it| it.unit);
            let is_peer = |line: &Line| start.is_label() && unit(line) == unit(start);
            if next < start.end && !outline.lines.get(next).is_some_and(is_peer) {
                spans.groups.push(start);
                spans.left_out.push(LeftOut::at(start, Why::Grouping));
            } else if start.is_label() || start.leads_in_bold() {
                // Its details have labels of their own.
                let end = outline
                    .slice(start.end..next)
                    .iter()
                    .find(|line| line.is_heading())
                    .map_or(next, |line| line.index);
                spans.tasks.push(start.index..end);
            } else {
                spans.tasks.push(start.index..start.end);
            }
        }
        spans
    }

    pub fn is_empty(&self) -> bool {
        self.tasks.is_empty()
    }

    /// The position of the task that holds the line.
    pub fn holder(&self, line: &Line) -> Option<usize> {
        let position = self.tasks.partition_point(|span| span.end <= line.index);
        self.tasks
            .get(position)
            .filter(|span| span.contains(&line.index))
            .map(|_| position)
    }

    /// Whether the line is in a task, or a task is under it.
    pub fn overlap(&self, line: &Line) -> bool {
        let position = self.tasks.partition_point(|span| span.end <= line.index);
        self.tasks
            .get(position)
            .is_some_and(|span| span.start < line.end)
    }

    pub fn listing(&self, form: Form, boxes: &Boxes) -> Listing {
        let mut tasks: Vec<_> = self
            .tasks
            .iter()
            .filter_map(|span| self.task(span.clone()))
            .collect();
        // A mark on a group counts for its last task.
        for group in self
            .groups
            .iter()
            .filter(|group| has_checkpoint(group.source))
        {
            let after = tasks.partition_point(|task| task.line <= group.end);
            if let Some(last) = tasks.get_mut(after.saturating_sub(1)) {
                last.checkpoint = true;
            }
        }
        Listing {
            tasks,
            form,
            left_out: [self.left_out.clone(), boxes.outside(self)].concat(),
        }
    }

    fn task(&self, span: Range<usize>) -> Option<Listed> {
        let (first, details) = self.outline.slice(span.clone()).split_first()?;
        let mut title = first.words.trim_start_matches("[ ]").to_owned();
        for line in details
            .iter()
            .take_while(|line| first.kind == Kind::Item && line.kind == Kind::Continued)
        {
            title.extend([" ", &line.words]);
        }
        let unmarked = done::unmarked(&title);
        let is_done_row = first.kind == Kind::TableRow && title.split(" | ").any(done::is_status);
        let items = details.iter().filter(|line| line.kind == Kind::Item);
        let ticks: Vec<_> = items
            .filter_map(|line| marks::checkbox(line.source))
            .map(|it| it.ticked)
            .collect();
        let ticked =
            (unmarked.is_some() || is_done_row || !ticks.is_empty()) && !ticks.contains(&false);
        Some(Listed::new(
            self.outline,
            span,
            unmarked.unwrap_or(&title),
            &[],
            ticked,
        ))
    }
}

/// The `Task N` headings or, where there are none, the `Task N` labels.
pub fn tasks<'a>(outline: &'a Outline<'a>) -> Spans<'a> {
    let is_task = |line: &&Line| {
        (line.level().is_some() || line.leads_in_bold())
            && Numbering::of(&line.words).is_some_and(|numbering| numbering.unit == Unit::Task)
            && !outline
                .headings(line)
                .any(|heading| heading.topic == Topic::Excluded)
    };
    let (labels, mut headings): (Vec<_>, Vec<_>) = outline
        .lines
        .iter()
        .filter(is_task)
        .partition(|line| !line.is_heading());
    // `# Task 12: Export` alone is the document's title.
    if matches!(headings.as_slice(), [only] if only.level() == Some(1) && !outline.under(only).is_empty())
    {
        headings.clear();
    }
    Spans::new(
        outline,
        if headings.is_empty() {
            &labels
        } else {
            &headings
        },
    )
}
