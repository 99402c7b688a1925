//! What to say of a document that was read in part, or not at all.

use crate::documents::spec::NoCriteria;
use crate::documents::tasks::{Form, LeftOut, LeftOutReason, Listing, Unreadable};
use crate::model::{Error, Message, text};
use crate::say;

pub fn no_criteria(path: &str, why: &NoCriteria) -> Message {
    match why {
        NoCriteria::NoHeading => say::no_criteria(path),
        NoCriteria::Unfilled { line, heading } => {
            say::criteria_unfilled(path, *line, text::clip(heading, 60))
        }
        NoCriteria::Unclosed { line } => say::never_closed(path, *line),
    }
}

pub fn unreadable_list(path: &str, fault: &Unreadable) -> Error {
    let cause = match fault {
        Unreadable::NoTasks => say::no_tasks_in(path),
        Unreadable::AllLeftOut(first) => Message::lines([say::no_tasks_in(path), left_out(first)]),
        Unreadable::Unclosed { line } => say::never_closed(path, *line),
        Unreadable::NotJson { line, cause } => {
            say::not_task_master(path, *line, text::clip(cause, 120))
        }
        Unreadable::Untitled { line } => say::not_task_master(path, *line, "a task has no title"),
    };
    Error::new(cause, say::list_between(super::task_list::MAX_TASKS))
}

/// Nothing for a plain checklist that was read whole.
pub fn what_was_read(path: &str, listing: &Listing) -> Option<Message> {
    let form = match listing.form {
        Form::Boxes if listing.left_out.is_empty() => return None,
        Form::Boxes => say::form_boxes(),
        Form::Headings => say::form_headings(),
        Form::Steps => say::form_steps(),
        Form::TaskMaster => say::form_task_master(),
    };
    let read = say::tasks_were_read(listing.tasks.len(), path, form);
    if listing.left_out.is_empty() {
        return Some(read);
    }
    Some(Message::lines([
        read,
        say::some_of(listing.left_out.iter().map(left_out), 10),
    ]))
}

fn left_out(part: &LeftOut) -> Message {
    let why = match &part.why {
        LeftOutReason::Grouping => say::why_grouping(),
        LeftOutReason::InCode => say::why_in_code(),
        LeftOutReason::InComment => say::why_in_comment(),
        LeftOutReason::InQuotation => say::why_in_quotation(),
        LeftOutReason::OtherChecklist { heading } => {
            say::why_other_checklist(text::clip(heading, 60))
        }
        LeftOutReason::OtherForm => say::why_other_form(),
        LeftOutReason::SetAside => say::why_set_aside(),
        LeftOutReason::OtherTag { tag } => say::why_other_tag(text::clip(tag, 60)),
    };
    say::left_out(part.count, part.line, why)
}
