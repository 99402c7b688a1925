//! What to say of a document that was read in part, or not at all.

use crate::documents::review::{self, Doubts};
use crate::documents::spec::NoCriteria;
use crate::documents::tasks::{Form, LeftOut, LeftOutReason, Listing, Unreadable};
use crate::model::{Error, Message, redact, text};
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
        Unreadable::NotJson { line, cause } => say::not_a_list(path, *line, text::clip(cause, 120)),
        Unreadable::Untitled { line } => say::not_a_list(path, *line, say::task_untitled()),
        Unreadable::Uncertain(listing) => Message::lines([
            say::tasks_uncertain(path),
            taken(listing),
            not_taken(listing),
        ]),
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
        Form::Elements => say::form_elements(),
        Form::Json => "JSON".into(),
    };
    let read = say::tasks_were_read(listing.tasks.len(), path, form);
    let mut lines = vec![read, not_taken(listing)];
    if !listing.is_certain() {
        lines.insert(1, taken(listing));
        lines.push(say::check_the_reading());
    }
    lines.retain(|line| !line.is_empty());
    Some(Message::lines(lines))
}

fn taken(listing: &Listing) -> Message {
    let titles = listing
        .tasks
        .iter()
        .map(|task| say::taken_from_line(task.line, redact::for_storage(&task.title, 80)));
    say::some_of(titles, 20)
}

fn not_taken(listing: &Listing) -> Message {
    say::some_of(listing.left_out.iter().map(left_out), 10)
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
        LeftOutReason::Section { heading } => say::why_section(text::clip(heading, 60)),
        LeftOutReason::SetAside => say::why_set_aside(),
        LeftOutReason::OtherTag { tag } => say::why_other_tag(text::clip(tag, 60)),
    };
    say::left_out(part.count, part.line, why)
}

/// Empty if the review is plainly a table.
pub fn doubts(doubts: &Doubts) -> Message {
    let mut words = Message::default();
    if doubts.is_from_prose {
        words = say::findings_from_prose();
    }
    if let Some(count) = doubts.replaced {
        return words.then(say::left_to_agents_list(review::AGENTS_LIST, count));
    }
    words.then(passed_over(doubts))
}

/// Empty if nothing in the review was passed over.
pub fn passed_over(doubts: &Doubts) -> Message {
    let headings: Vec<_> = doubts
        .passed_over
        .iter()
        .map(|title| redact::for_storage(title, 40))
        .collect();
    if headings.is_empty() {
        return Message::default();
    }
    say::not_read_as_findings(text::some_names(&headings))
}
