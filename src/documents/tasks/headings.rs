//! Tasks that are `Task N` headings.

use super::spans::TaskSpans;
use crate::documents::markdown::{Line, Outline};
use crate::documents::numbering::Unit;
use crate::documents::topic::Topic;

/// The `Task N` headings or, where there are none, the `Task N` labels.
pub fn tasks<'a>(outline: &'a Outline<'a>) -> TaskSpans<'a> {
    let (headings, labels): (Vec<_>, Vec<_>) = outline
        .lines
        .iter()
        .filter(|line| names_a_task(outline, line))
        .partition(|line| line.is_heading());
    let starts = match headings.as_slice() {
        [] => &labels,
        // `# Task 12: Export` alone is the document's title.
        [only] if only.level() == Some(1) && !outline.under(only).is_empty() => &labels,
        _ => &headings,
    };
    TaskSpans::new(outline, starts)
}

fn names_a_task(outline: &Outline, line: &Line) -> bool {
    (line.level().is_some() || line.has_bold_title())
        && Unit::of(&line.words) == Some(Unit::Task)
        && !outline
            .headings(line)
            .any(|heading| heading.topic == Topic::Excluded)
}
