//! `status --all`: every branch's workflow, a line each.

use unicode_width::UnicodeWidthStr;

use crate::cli::styles::{PLAIN, STRONG};
use crate::cli::{Console, statusline};
use crate::engine::View;
use crate::model::{Known, Message, Result, text};
use crate::say;

pub type Row = [Message; 4];

/// Calls `read` once for each workflow, with a view in which that workflow is the current one.
pub fn each<T>(view: View, read: impl Fn(View) -> Known<T>) -> Known<Vec<T>> {
    let mut state = view.state.clone();
    let mut found = Vec::new();
    for id in view.state.workflows.ids() {
        state.workflows.subject = Some(id);
        found.push(read(View {
            state: &state,
            ..view
        })?);
    }
    Ok(found)
}

/// The row of the view's current workflow.
pub fn row(view: View) -> Known<Row> {
    let Some(workflow) = view.workflow() else {
        return Ok(Row::default());
    };
    let place = &workflow.place;
    Ok([
        place.branch().map_or("-".into(), Message::from),
        place.base_branch().map_or("-".into(), Message::from),
        text::clip(&workflow.title, 40).into(),
        Message::join(statusline::of_workflow(workflow, view.barrier()?), " · "),
    ])
}

pub fn show(rows: &[Row], console: &mut Console) -> Result<()> {
    if rows.is_empty() {
        return console.say(&say::no_workflow());
    }
    let voice = console.voice();
    let heading = [
        say::column_branch(),
        say::column_base(),
        say::column_title(),
        say::column_position(),
    ];
    let rows: Vec<_> = [&heading]
        .into_iter()
        .chain(rows)
        .map(|row| row.each_ref().map(|cell| voice.say(cell)))
        .collect();
    let mut widths = [0; 4];
    for row in &rows {
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = cell.width().max(*width);
        }
    }
    for (index, row) in rows.iter().enumerate() {
        let cells: Vec<_> = row
            .iter()
            .zip(widths)
            .map(|(cell, width)| text::padded(cell, width))
            .collect();
        let style = if index == 0 { STRONG } else { PLAIN };
        console.styled_line(style, cells.join("  ").trim_end())?;
    }
    Ok(())
}
