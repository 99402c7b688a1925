//! The state's last member: a checksum of all the text before it. It shows quickly that nobody has touched the file.

use crate::model::text;

pub const KEY: &str = "checksum";
const CLOSING: &str = "\n}";

fn ending(body: &str) -> String {
    format!(",\n  \"{KEY}\": \"{}\"{CLOSING}\n", text::checksum(body))
}

/// A pretty-printed object, with the checksum and a final line ending.
pub fn added(object: String) -> String {
    let body = object.strip_suffix(CLOSING).unwrap_or(&object);
    [body, &ending(body)].concat()
}

pub fn holds(text: &str) -> bool {
    let parts = text.len().checked_sub(ending("").len()).and_then(|length| text.split_at_checked(length));
    parts.is_some_and(|(body, end)| end == ending(body))
}
