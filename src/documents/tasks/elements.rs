//! Tasks that are `<task>` elements, as in GSD's plans.
//!
//! The text between the tags is not XML: it has bare `<` and `&`, and Markdown.

use super::{Form, Listed, Listing, Unreadable};
use crate::documents::markdown::{Kind, Line, Outline};

/// None if the document has no such element.
pub fn read(outline: &Outline) -> Result<Option<Listing>, Unreadable> {
    let starts: Vec<_> = outline
        .lines
        .iter()
        .filter(|line| opens_task(line))
        .map(|line| line.index)
        .collect();
    let mut tasks = Vec::new();
    for (position, &start) in starts.iter().enumerate() {
        let next = starts
            .get(position + 1)
            .copied()
            .unwrap_or(outline.lines.len());
        let last = outline
            .slice(start..next)
            .iter()
            .find(|line| line.source.contains("</task>"));
        let last = last.ok_or(Unreadable::Unclosed { line: start + 1 })?;

        let mut task = Listed::new(outline, start..last.index + 1, "", &[], false);
        let opening = task.text.split('>').next().unwrap_or_default();
        task.checkpoint |= opening.contains("checkpoint");
        task.ticked = attribute(opening, "status").is_some_and(super::done::is_status);
        task.title = super::title(
            name(&task.text, opening).ok_or(Unreadable::Untitled { line: start + 1 })?,
        );
        task.section.clear();
        tasks.push(task);
    }
    Ok((!tasks.is_empty()).then(|| Listing::new(tasks, Form::Elements, Vec::new())))
}

fn opens_task(line: &Line) -> bool {
    let tag = line.source.trim_start().strip_prefix("<task");
    tag.is_some_and(|rest| rest.starts_with([' ', '>']))
        && !matches!(line.kind, Kind::Fenced | Kind::Comment)
}

/// A task without a name goes by the first line of what it says.
fn name<'a>(element: &'a str, opening: &'a str) -> Option<&'a str> {
    let named = ["name", "title", "n"]
        .into_iter()
        .find_map(|name| child(element, name).or_else(|| attribute(opening, name)));
    named.or_else(|| {
        let mut texts = element.split('<').filter_map(|piece| piece.split_once('>'));
        texts.find_map(|(_, text)| text.trim().lines().next())
    })
}

fn child<'a>(element: &'a str, name: &str) -> Option<&'a str> {
    let (_, rest) = element.split_once(&format!("<{name}>"))?;
    Some(rest.split_once(&format!("</{name}>"))?.0)
}

fn attribute<'a>(opening: &'a str, name: &str) -> Option<&'a str> {
    opening
        .split_once(&format!(" {name}=\""))?
        .1
        .split('"')
        .next()
}
