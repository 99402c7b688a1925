//! Finds where quotes, substitutions and here-documents end, in one pass and without recursion.

use crate::guard::words::{rest_from, slice};

/// Something that is open, by what would close it.
#[derive(Clone, Copy, PartialEq)]
enum Open {
    Parenthesis,
    Arithmetic,
    Case,
    Brace,
    Quote,
}

/// The offset just past the quote, `(...)`, `$(...)`, `${...}` or backticks that begin at `start`.
/// One that is never closed runs to the end of the text.
pub fn construct_end(text: &str, start: usize) -> usize {
    let bytes = text.as_bytes();
    let mut open = Vec::new();
    let mut heredocs = Vec::new();
    let mut at = start;
    while let Some(rest @ [_, ..]) = bytes.get(at..) {
        let inside = open.last().copied();
        let in_commands = matches!(inside, Some(Open::Parenthesis | Open::Case));
        let at_word = || {
            at.checked_sub(1)
                .and_then(|at| bytes.get(at))
                .is_some_and(|b| b" \t\n;(".contains(b))
        };
        let (length, opens) = match rest {
            [b'\\', ..] => (2, None),
            [b'`', ..] => (quoted_length(rest, true), None),
            [b'$', b'(', b'(', ..] => (2, Some(Open::Arithmetic)),
            [b'$', b'(', ..] => (2, Some(Open::Parenthesis)),
            [b'$', b'{', ..] => (2, Some(Open::Brace)),
            [byte, ..] if closes(inside, *byte) => {
                open.pop();
                (1, None)
            }
            _ if inside == Some(Open::Quote) => (1, None),
            [b'"', ..] => (1, Some(Open::Quote)),
            [b'\'', ..] => (quoted_length(rest, false), None),
            [b'$', quoted @ ..] if quoted.starts_with(b"'") => {
                (1 + quoted_length(quoted, true), None)
            }
            [b'(', ..] if inside == Some(Open::Arithmetic) || rest.starts_with(b"((") => {
                (1, Some(Open::Arithmetic))
            }
            [b'(', ..] if inside != Some(Open::Brace) => (1, Some(Open::Parenthesis)),
            _ if !in_commands => (1, None),
            [b'#', ..] if at_word() => (line_end(text, at) - at, None),
            [b'c', b'a', b's', b'e', b' ', b'$' | b'"', ..] if at_word() => (4, Some(Open::Case)),
            [b'e', b's', b'a', b'c', ..] if inside == Some(Open::Case) => {
                open.pop();
                (4, None)
            }
            [b'<', b'<', b'<', ..] => (3, None),
            [b'<', b'<', ..] => {
                let (delimiter, end) = delimiter(text, at);
                heredocs.push(delimiter);
                (end - at, None)
            }
            [b'\n', ..] => {
                let mut end = at + 1;
                for delimiter in heredocs.drain(..) {
                    (_, end) = heredoc(text, end, delimiter);
                }
                (end - at, None)
            }
            _ => (1, None),
        };
        open.extend(opens);
        at += length;
        if open.is_empty() {
            break;
        }
    }
    at.min(text.len())
}

fn closes(open: Option<Open>, byte: u8) -> bool {
    matches!(
        (open, byte),
        (Some(Open::Parenthesis | Open::Arithmetic), b')')
            | (Some(Open::Brace), b'}')
            | (Some(Open::Quote), b'"')
    )
}

/// The length of the text between the first byte and its next occurrence, both included.
fn quoted_length(bytes: &[u8], escapes: bool) -> usize {
    let mut at = 1;
    while let Some(byte) = bytes.get(at) {
        if Some(byte) == bytes.first() {
            return at + 1;
        }
        at += if escapes && *byte == b'\\' { 2 } else { 1 };
    }
    bytes.len()
}

/// The offset of the next newline, or the end of the text.
pub fn line_end(text: &str, from: usize) -> usize {
    rest_from(text, from)
        .find('\n')
        .map_or(text.len(), |length| from + length)
}

/// The delimiter of the `<<` at `start`, as written, and the offset after it.
pub fn delimiter(text: &str, start: usize) -> (&str, usize) {
    let rest = rest_from(text, start + 2);
    let rest = rest
        .strip_prefix('-')
        .unwrap_or(rest)
        .trim_start_matches([' ', '\t']);
    let length = match rest.as_bytes() {
        quoted @ [b'\'' | b'"', ..] => quoted_length(quoted, false),
        bare => bare
            .iter()
            .take_while(|byte| !b" \t\r\n;&|<>()".contains(byte))
            .count(),
    };
    (slice(rest, 0, length), text.len() - rest.len() + length)
}

/// The body of the here-document that begins at `start`, and the offset after its closing line.
pub fn heredoc<'a>(text: &'a str, start: usize, delimiter: &str) -> (&'a str, usize) {
    let delimiter = delimiter.replace(['\'', '"', '\\'], "");
    let mut at = start;
    for line in rest_from(text, start).split_inclusive('\n') {
        match line.trim_start_matches('\t').strip_prefix(&delimiter) {
            Some("" | "\n" | "\r\n") => return (slice(text, start, at), at + line.len()),
            Some(rest @ (")" | ")\n" | ")\"" | ")\"\n")) => {
                return (slice(text, start, at), at + line.len() - rest.len());
            }
            _ => at += line.len(),
        }
    }
    (rest_from(text, start), at)
}
