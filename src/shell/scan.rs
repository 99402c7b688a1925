//! Finds where words, quotes, substitutions and here-documents end, without recursion.

use super::substring::{rest_from, slice};

const QUOTING: [char; 3] = ['\'', '"', '\\'];

/// A construct that has begun and not yet ended.
#[derive(Clone, Copy, PartialEq)]
enum Open {
    Parenthesis,
    Arithmetic,
    Case,
    Brace,
    Quote,
}

/// The offset just past the word that begins at `start`.
pub fn word_end(text: &str, start: usize) -> usize {
    let mut at = start;
    while let Some(rest @ [byte, ..]) = text.as_bytes().get(at..) {
        at = match rest {
            [b'\\', ..] => at + 2,
            [b'\'' | b'"' | b'`', ..] | [b'$', b'(' | b'{' | b'\'', ..] => construct_end(text, at),
            // A process substitution, or the items of an array.
            [b'<' | b'>' | b'=', b'(', ..] => construct_end(text, at + 1),
            _ if ends_word(*byte) => break,
            _ => at + 1,
        };
    }
    at.min(text.len())
}

fn ends_word(byte: u8) -> bool {
    b" \t\r\n;&|<>()".contains(&byte)
}

/// The offset just past the quote, `(...)`, `$(...)`, `${...}` or backticks that begin at `start`.
/// One that is never closed runs to the end of the text.
pub fn construct_end(text: &str, start: usize) -> usize {
    let mut open = Vec::new();
    let mut heredocs = Vec::new();
    let mut at = start;
    while let Some(rest @ [_, ..]) = text.as_bytes().get(at..) {
        let inside = open.last().copied();
        let in_commands = matches!(inside, Some(Open::Parenthesis | Open::Case));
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
            [b'#', ..] if begins_word(text, at) => (line_end(text, at) - at, None),
            // Inside a `case`, the `)` after a pattern closes nothing.
            _ if rest.starts_with(b"case ") && begins_command(text, at) => (4, Some(Open::Case)),
            _ if rest.starts_with(b"esac")
                && inside == Some(Open::Case)
                && begins_word(text, at) =>
            {
                open.pop();
                (4, None)
            }
            [b'<', b'<', b'<', ..] => (3, None),
            [b'<', b'<', ..] => {
                let strips_tabs = rest.starts_with(b"<<-");
                let after = at + 2 + usize::from(strips_tabs);
                let (delimiter, end) = Delimiter::read(text, after, strips_tabs);
                heredocs.push(delimiter);
                (end - at, None)
            }
            [b'\n', ..] => {
                let mut end = at + 1;
                for delimiter in heredocs.drain(..) {
                    (_, end) = delimiter.body(text, end);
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

fn begins_word(text: &str, at: usize) -> bool {
    slice(text, 0, at).ends_with([' ', '\t', '\n', ';', '(', '&', '|'])
}

fn begins_command(text: &str, at: usize) -> bool {
    let before = slice(text, 0, at).trim_end_matches([' ', '\t']);
    before.ends_with(['\n', ';', '(', ')', '{', '&', '|'])
        || ["do", "then", "else"]
            .iter()
            .any(|keyword| before.ends_with(keyword))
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

/// The word that ends a here-document.
#[derive(Clone, Copy)]
pub struct Delimiter<'a> {
    written: &'a str,
    /// Whether it follows `<<-`, so that tabs may come before it on its line.
    strips_tabs: bool,
}

impl<'a> Delimiter<'a> {
    /// The delimiter after the operator that ends at `start`, and the offset after it.
    pub fn read(text: &'a str, start: usize, strips_tabs: bool) -> (Self, usize) {
        let word = rest_from(text, start).trim_start_matches([' ', '\t']);
        let mut length = 0;
        while let Some(rest @ [byte, ..]) = word.as_bytes().get(length..) {
            length += match rest {
                [b'\\', b'\n', ..] => break,
                [b'\\', _, ..] => 2,
                [b'\'' | b'"', ..] => quoted_length(rest, false),
                _ if ends_word(*byte) => break,
                _ => 1,
            };
        }
        let delimiter = Self {
            written: slice(word, 0, length),
            strips_tabs,
        };
        (delimiter, text.len() - word.len() + length)
    }

    /// Any quoting in the delimiter keeps the body from being expanded.
    pub fn is_quoted(self) -> bool {
        self.written.contains(QUOTING)
    }

    /// The body that begins at `start`, and the offset after its closing line.
    pub fn body(self, text: &'a str, start: usize) -> (&'a str, usize) {
        let delimiter = self.written.replace(QUOTING, "");
        let mut at = start;
        for line in rest_from(text, start).split_inclusive('\n') {
            let content = if self.strips_tabs {
                line.trim_start_matches('\t')
            } else {
                line
            };
            match content.strip_prefix(&delimiter) {
                Some("" | "\n" | "\r\n") => return (slice(text, start, at), at + line.len()),
                // Bash lets the `)` of a substitution follow on the same line.
                Some(rest @ (")" | ")\n" | ")\"" | ")\"\n")) => {
                    return (slice(text, start, at), at + line.len() - rest.len());
                }
                _ => at += line.len(),
            }
        }
        (rest_from(text, start), at)
    }
}
