//! Cutting lists and questions to the room that the host's dialog has.

use unicode_width::UnicodeWidthStr;

use super::{Voice, in_english, lines_left_out, some_of};
use crate::model::{Message, text};

/// The host refuses to show a longer question. It counts in UTF-16.
const MAX_QUESTION: usize = 2000;

/// About so many characters of one list fit in the host's dialog, at 80 columns and 32 rows. In a
/// lower window the host shows the end of the text, and the person scrolls to the rest.
pub const ROOM: usize = 1200;

/// How many of the items a dialog has room for. Each takes whole lines, and the first always fits.
pub fn fitting(items: &[Message], room: usize) -> usize {
    let mut used = 0;
    let fits = items.iter().take_while(|item| {
        used += in_english(item).width().next_multiple_of(64);
        used <= room
    });
    fits.count().max(1)
}

pub fn listed(items: Vec<Message>, room: usize) -> Message {
    let shown = fitting(&items, room);
    some_of(items.into_iter(), shown)
}

/// The question, or else its beginning, a note of what is left out, and its last line.
pub(super) fn within_limit(question: String, voice: Voice) -> String {
    let length = |text: &str| text.encode_utf16().count();
    if length(&question) <= MAX_QUESTION {
        return question;
    }
    let (body, closing) = question.rsplit_once('\n').unwrap_or((&question, ""));
    let lines = body.lines().count();
    let ending = |left_out: usize| {
        let note = voice.say(&lines_left_out(left_out));
        format!("…\n{note}\n{}", text::clip(closing, 240))
    };
    let room = MAX_QUESTION - length(&ending(lines));
    let mut kept = String::new();
    let mut used = 0;
    for letter in body.chars() {
        used += letter.len_utf16();
        if used > room {
            break;
        }
        kept.push(letter);
    }
    let whole_lines = kept.matches('\n').count();
    kept + &ending(lines - whole_lines)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_question_keeps_its_start_and_its_end_and_counts_the_rest() {
        for filler in ["x", "漢", "😀"] {
            let line = format!("{}\n", filler.repeat(99));
            let question = format!("Title\n{}Do you approve?", line.repeat(50));
            let cut = within_limit(question, Voice::default());
            let whole = cut.matches(&line).count();
            assert!((MAX_QUESTION - 10..=MAX_QUESTION).contains(&cut.encode_utf16().count()));
            assert!(cut.starts_with("Title\n") && cut.ends_with("Do you approve?"));
            assert!(
                cut.contains(&format!("Lines left out: {}.", 50 - whole)),
                "{cut}"
            );
        }
        let one_line = within_limit("x".repeat(5000), Voice::default());
        assert!(one_line.encode_utf16().count() <= MAX_QUESTION);
    }
}
