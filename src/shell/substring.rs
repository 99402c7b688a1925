//! Parts of a text by byte offset. None of these panics, whatever the offset.

/// The part of `text` between two byte offsets; empty if there is none.
pub fn slice(text: &str, start: usize, end: usize) -> &str {
    text.get(start..end.min(text.len())).unwrap_or_default()
}

/// What follows a byte offset.
pub fn rest_from(text: &str, start: usize) -> &str {
    text.get(start..).unwrap_or_default()
}

/// The longest start of `text` that fits in `bytes`.
pub fn up_to(text: &str, bytes: usize) -> &str {
    slice(text, 0, text.floor_char_boundary(bytes))
}
