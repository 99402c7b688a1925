//! Tasks that are sections, list items or rows, with all that is under them as details.

use std::ops::Range;

use super::boxes::Boxes;
use super::{Form, LeftOut, LeftOutReason, Listed, Listing, done, has_checkpoint};
use crate::documents::markdown::{Kind, Line, Outline, marks};
use crate::documents::numbering::Unit;

/// The lines of each task, in order and without overlap.
pub struct TaskSpans<'a> {
    outline: &'a Outline<'a>,
    pub tasks: Vec<Range<usize>>,
    /// The headings that only group tasks.
    groups: Vec<&'a Line<'a>>,
    pub left_out: Vec<LeftOut>,
}

impl<'a> TaskSpans<'a> {
    /// Of these headings or items, those that hold none of the others are the tasks.
    pub fn new(outline: &'a Outline<'a>, starts: &[&'a Line<'a>]) -> Self {
        let mut spans = Self {
            outline,
            tasks: Vec::new(),
            groups: Vec::new(),
            left_out: Vec::new(),
        };
        for (position, start) in starts.iter().enumerate() {
            let next = starts.get(position + 1);
            if next.is_some_and(|next| is_part_of(next, start)) {
                spans.groups.push(start);
                spans
                    .left_out
                    .push(LeftOut::at(start.index, LeftOutReason::Grouping));
            } else if start.is_label() || start.has_bold_title() {
                let next_task = next.map_or(outline.lines.len(), |next| next.index);
                spans
                    .tasks
                    .push(start.index..end_of_labelled(outline, start, next_task));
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
    pub fn task_holding(&self, line: &Line) -> Option<usize> {
        let position = self.tasks.partition_point(|span| span.end <= line.index);
        let span = self.tasks.get(position)?;
        span.contains(&line.index).then_some(position)
    }

    /// Whether the line is in a task, or a task is under it.
    pub fn overlaps(&self, line: &Line) -> bool {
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
        // `[checkpoint]` on a group counts for its last task.
        for group in &self.groups {
            let after = tasks.partition_point(|task| task.line <= group.end);
            if let Some(last) = tasks.get_mut(after.saturating_sub(1)) {
                last.checkpoint |= has_checkpoint(group.source);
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
        if first.kind == Kind::Item {
            for wrapped in details
                .iter()
                .take_while(|line| line.kind == Kind::Continued)
            {
                title.extend([" ", &wrapped.words]);
            }
        }
        let unmarked = done::unmarked(&title);
        let is_done_row = first.kind == Kind::TableRow && title.split(" | ").any(done::is_status);
        let items = details.iter().filter(|line| line.kind == Kind::Item);
        let ticks: Vec<_> = items
            .filter_map(|line| marks::checkbox(line.source))
            .map(|checkbox| checkbox.ticked)
            .collect();
        let is_marked_done = unmarked.is_some() || is_done_row;
        let ticked = if ticks.is_empty() {
            is_marked_done
        } else {
            !ticks.contains(&false)
        };
        let title = unmarked.unwrap_or(&title);
        Some(Listed::new(self.outline, span, title, &[], ticked))
    }
}

/// Where a task ends whose title is a label or in bold. Its details may have labels of their own,
/// so only a heading or the next task ends it.
fn end_of_labelled(outline: &Outline, label: &Line, next_task: usize) -> usize {
    let after = outline.slice(label.end..next_task);
    let heading = after.iter().find(|line| line.is_heading());
    heading.map_or(next_task, |line| line.index)
}

/// Whether `next` is a part of `start`. Steps in bold are peers, whether or not each has its line
/// to itself.
fn is_part_of(next: &Line, start: &Line) -> bool {
    let is_peer = start.is_label() && Unit::of(&next.words) == Unit::of(&start.words);
    next.index < start.end && !is_peer
}
