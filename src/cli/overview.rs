//! `status --all`: every branch's workflow, a line each.

use unicode_width::UnicodeWidthStr;

use super::styles::{PLAIN, STRONG};
use super::{Console, statusline};
use crate::engine::{State, View};
use crate::model::{Message, Result, text};
use crate::say::{self, Voice};

/// The state once for each workflow, with that one acted on.
pub fn each(state: &State) -> Vec<State> {
    let acting_on = |id: &String| {
        let mut state = state.clone();
        state.workflows.subject = Some(id.clone());
        state
    };
    state
        .workflows
        .all
        .iter()
        .map(|workflow| acting_on(&workflow.id))
        .collect()
}

pub fn show(views: &[View], voice: Voice, console: &mut Console) -> Result<()> {
    if views.is_empty() {
        return console.line(&voice.say(&say::no_workflow()));
    }
    let mut rows = vec![[
        say::column_branch(),
        say::column_base(),
        say::column_title(),
        say::column_position(),
    ]];
    for (view, workflow) in views
        .iter()
        .filter_map(|view| Some((view, view.workflow()?)))
    {
        let position = Message::join(statusline::of_workflow(workflow, view.barrier()), " · ");
        let [branch, base] = [workflow.place.branch(), workflow.place.base_branch()]
            .map(|name| name.unwrap_or("-").into());
        rows.push([
            branch,
            base,
            text::clip(&workflow.title, 40).into(),
            position,
        ]);
    }
    let rows: Vec<_> = rows
        .iter()
        .map(|row| row.each_ref().map(|cell| voice.say(cell)))
        .collect();
    let widest = |column| {
        rows.iter()
            .filter_map(|row| row.get(column))
            .map(|cell: &String| cell.width())
            .max()
    };
    for (index, row) in rows.iter().enumerate() {
        let cells = row
            .iter()
            .enumerate()
            .map(|(column, cell)| text::padded(cell, widest(column).unwrap_or_default()));
        let line = console.paint(
            if index == 0 { STRONG } else { PLAIN },
            Vec::from_iter(cells).join("  ").trim_end(),
        );
        writeln!(console.raw(), "{line}")?;
    }
    Ok(())
}
