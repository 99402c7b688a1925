//! A task list, in any of the forms that planning tools write.

mod boxes;
mod done;
mod elements;
mod headings;
pub(super) mod json;
pub mod order;
mod plan;
mod spans;

#[cfg(test)]
mod tests;

use std::ops::Range;

use self::boxes::Boxes;
use super::markdown::{Kind, Line, Outline};
use crate::model::text;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Listing {
    /// Never empty.
    pub tasks: Vec<Listed>,
    pub form: Form,
    /// In the order of their lines.
    pub left_out: Vec<LeftOut>,
}

impl Listing {
    fn new(tasks: Vec<Listed>, form: Form, left_out: Vec<LeftOut>) -> Self {
        Self {
            tasks,
            form,
            left_out,
        }
    }

    /// Whether the document's own structure says what its tasks are, with nothing against it.
    pub fn is_certain(&self) -> bool {
        let has_rival = self.left_out.iter().any(|part| {
            matches!(
                part.why,
                LeftOutReason::OtherForm | LeftOutReason::Section { .. }
            )
        });
        self.form != Form::Steps && !has_rival
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Listed {
    /// On one line, without `[checkpoint]`. Neither redacted nor cut.
    pub title: String,
    /// The whole task with its details, as written.
    pub text: String,
    /// The headings and parents around it, the outermost first, with ` > ` between them.
    pub section: String,
    /// False while any box among its details is open.
    pub ticked: bool,
    pub checkpoint: bool,
    pub stated: order::Stated,
    /// From 1.
    pub line: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Boxes,
    /// `Task N` headings.
    Headings,
    /// A plan's steps, as headings or as a list.
    Steps,
    /// `<task>` elements.
    Elements,
    Json,
}

/// Things that look like tasks and were not taken for any.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LeftOut {
    /// Of the first, from 1.
    pub line: usize,
    pub count: usize,
    pub why: LeftOutReason,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LeftOutReason {
    /// Parents that only group other tasks.
    Grouping,
    InCode,
    InComment,
    InQuotation,
    /// Boxes of a checklist of another kind, such as a definition of done.
    OtherChecklist {
        heading: String,
    },
    /// Boxes or steps that are written in another form than the tasks.
    OtherForm,
    /// A section beside a plan's steps, which may hold work.
    Section {
        heading: String,
    },
    /// Tasks that are marked as cancelled, deferred, skipped or out of scope.
    SetAside,
    /// The tasks of another of Task Master's tags.
    OtherTag {
        tag: String,
    },
}

/// Lines count from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unreadable {
    /// Nothing looks like a task.
    NoTasks,
    /// Everything that looks like a task was left out. This is the first of it.
    AllLeftOut(LeftOut),
    /// A code fence, a comment or an element opens here, never closes, and hides tasks.
    Unclosed {
        line: usize,
    },
    NotJson {
        line: usize,
        cause: String,
    },
    /// Its likeliest tasks are a few lines of a document that is mostly about something else.
    Uncertain(Box<Listing>),
    /// A task has no title.
    Untitled {
        line: usize,
    },
}

/// The tasks in the order in which they stand. `path` only tells JSON from Markdown.
pub fn read(path: &str, text: &str) -> Result<Listing, Unreadable> {
    let mut listing = if path.to_lowercase().ends_with(".json") {
        json::read(text)?
    } else {
        read_markdown(text)?
    };
    listing.left_out = merged_by_reason(listing.left_out);
    if listing.tasks.is_empty() {
        let first = listing.left_out.into_iter().next();
        return Err(first.map_or(Unreadable::NoTasks, Unreadable::AllLeftOut));
    }
    Ok(listing)
}

fn read_markdown(text: &str) -> Result<Listing, Unreadable> {
    let outline = Outline::new(text);
    if let Some(listing) = elements::read(&outline)? {
        return Ok(listing);
    }
    let hidden = boxes::hidden(&outline);
    if let Some(index) = outline.unclosed
        && hidden.iter().any(|hidden| hidden.line > index)
    {
        return Err(Unreadable::Unclosed { line: index + 1 });
    }
    let boxes = Boxes::new(&outline);
    let task_headings = headings::tasks(&outline);
    let (form, spans) = if task_headings.is_empty() {
        (Form::Steps, plan::steps(&outline))
    } else {
        (Form::Headings, task_headings)
    };
    let mut listing = if boxes.outrank(form, &spans) {
        boxes.listing(&spans)
    } else {
        spans.listing(form, &boxes)
    };
    listing.left_out.extend(hidden);
    for task in listing
        .tasks
        .extract_if(.., |task| done::is_set_aside(&task.title))
    {
        listing
            .left_out
            .push(LeftOut::at(task.line - 1, LeftOutReason::SetAside));
    }
    if listing.form == Form::Steps {
        let sections = plan::sections_beside(&outline, &spans);
        let is_guess = plan::is_guess(&outline, &spans, sections.len());
        listing.left_out.extend(sections);
        if is_guess {
            return Err(Unreadable::Uncertain(Box::new(listing)));
        }
    }
    Ok(listing)
}

/// Sorts by line, and adds up the counts of equal reasons.
fn merged_by_reason(mut all: Vec<LeftOut>) -> Vec<LeftOut> {
    /// How far back an equal reason is looked for, which keeps the time linear.
    const REACH: usize = 20;
    all.sort_by_key(|left_out| left_out.line);
    let mut merged: Vec<LeftOut> = Vec::new();
    for left_out in all {
        let mut recent = merged.iter_mut().rev().take(REACH);
        match recent.find(|earlier| earlier.why == left_out.why) {
            Some(earlier) => earlier.count += left_out.count,
            None => merged.push(left_out),
        }
    }
    merged
}

impl LeftOut {
    /// One thing, on the line with this index.
    fn at(index: usize, why: LeftOutReason) -> Self {
        Self {
            line: index + 1,
            count: 1,
            why,
        }
    }
}

const CHECKPOINT: &str = "[checkpoint]";

fn has_checkpoint(text: &str) -> bool {
    text.to_ascii_lowercase().contains(CHECKPOINT)
}

/// The title on one line, without `[checkpoint]`.
/// Stored states hold titles, so this must not change.
fn title(written: &str) -> String {
    let mut title = written.to_owned();
    for (at, mark) in written
        .to_ascii_lowercase()
        .rmatch_indices(CHECKPOINT)
        .take(8)
    {
        title.replace_range(at..at + mark.len(), "");
    }
    text::one_line(&title.replace("****", "").replace("``", ""))
}

impl Listed {
    /// The task that takes up these lines. `parents` group it, the outermost first.
    fn new(
        outline: &Outline,
        span: Range<usize>,
        written_title: &str,
        parents: &[&Line],
        ticked: bool,
    ) -> Self {
        let lines = outline.slice(span.clone());
        let mut sources = lines;
        while let [before @ .., last] = sources
            && (last.kind == Kind::Rule || last.source.trim().is_empty())
        {
            sources = before;
        }
        let sources: Vec<_> = sources.iter().map(|line| line.source).collect();
        let mut around: Vec<&Line> = match lines.first() {
            Some(first) => outline.headings(first).collect(),
            None => Vec::new(),
        };
        around.reverse();
        around.extend(parents);
        let names: Vec<_> = around
            .iter()
            .map(|line| title(text::head(&line.words, 200)))
            .collect();
        Self {
            title: title(written_title),
            text: sources.join("\n"),
            section: names.join(" > "),
            ticked,
            checkpoint: lines
                .iter()
                .any(|line| line.kind != Kind::Fenced && has_checkpoint(line.source)),
            stated: order::Stated::default(),
            line: span.start + 1,
        }
    }
}
