//! Cutting a list to the room that the host's dialog has.

use unicode_width::UnicodeWidthStr;

use super::{in_english, some_of};
use crate::model::Message;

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
