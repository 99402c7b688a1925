//! Where comments and strings end. A function takes the rest of a file and gives a length in bytes.

use super::tokens::{Syntax, Token, is_word_char};
use crate::model::text::is_listed;

/// A regular expression or a heredoc's label that is longer than this is read as code.
const MAX_LOOKAHEAD: usize = 400;

pub fn comment(rest: &str, syntax: Syntax, in_first_column: bool) -> Option<usize> {
    match syntax {
        Syntax::Ruby if in_first_column && rest.starts_with("=begin") => {
            Some(through_line(rest, |line| line.starts_with("=end")))
        }
        Syntax::Python | Syntax::Ruby if rest.starts_with('#') => Some(line_length(rest)),
        Syntax::Python | Syntax::Ruby => None,
        // A build constraint is code, so only its slashes are dropped.
        Syntax::Go if rest.starts_with("//go:build") => Some(2),
        _ if rest.starts_with("/*") => Some(through(rest, 2, "*/")),
        _ if rest.starts_with("//") => Some(line_length(rest)),
        _ => None,
    }
}

fn line_length(rest: &str) -> usize {
    rest.find('\n').unwrap_or(rest.len())
}

pub fn string(rest: &str, syntax: Syntax, last: Option<&Token>) -> Option<usize> {
    use Syntax::{CSharp, Go, Java, JavaScript, Python, Ruby, Rust};
    match (syntax, rest.as_bytes()) {
        (Python, [b'"', b'"', b'"', ..]) => {
            Some(escaped(rest, "\"\"\"", true).unwrap_or(rest.len()))
        }
        (Python, [b'\'', b'\'', b'\'', ..]) => {
            Some(escaped(rest, "'''", true).unwrap_or(rest.len()))
        }
        (Java | CSharp, [b'"', b'"', b'"', ..]) => {
            let end = through(rest, 3, "\"\"\"");
            Some(rest.len() - rest.get(end..)?.trim_start_matches('"').len())
        }
        (CSharp, [b'@', b'"', ..]) => Some(verbatim(rest)),
        (Rust, [b'r', b'"' | b'#', ..] | [b'b', b'r', b'"' | b'#', ..]) => raw(rest),
        (Rust, [b'"', ..]) => Some(escaped(rest, "\"", true).unwrap_or(rest.len())),
        // A lifetime has no closing quote.
        (Rust, [b'\'', second, ..]) if *second != b'\\' && rest.chars().nth(2) != Some('\'') => {
            None
        }
        (Go | Java, [b'`', ..]) => Some(through(rest, 1, "`")),
        (JavaScript, [b'`', ..]) => Some(template(rest)),
        (JavaScript | Ruby, [b'/', ..]) if last.is_some_and(expects_value) => regex(rest),
        (_, [b'"', ..]) => escaped(rest, "\"", false),
        (_, [b'\'', ..]) => escaped(rest, "'", false),
        _ => None,
    }
}

/// Whether a `/` after this token starts a regular expression, as opposed to a division.
fn expects_value(last: &Token) -> bool {
    is_listed(
        "( [ , = : ! & || ? ~ => return match assert_match when",
        last.text,
    )
}

/// The length up to the end of the first `end` after `from`, or of everything.
fn through(rest: &str, from: usize, end: &str) -> usize {
    rest.get(from..)
        .and_then(|inside| inside.find(end))
        .map_or(rest.len(), |at| from + at + end.len())
}

/// The length up to the end of the first line that `is_last` accepts, or of everything.
pub fn through_line(rest: &str, is_last: impl Fn(&str) -> bool) -> usize {
    let mut length = 0;
    for line in rest.split('\n') {
        length += line.len() + 1;
        if is_last(line) {
            break;
        }
    }
    length - 1
}

/// A string with backslash escapes. None if it is not closed.
fn escaped(rest: &str, quote: &str, spans_lines: bool) -> Option<usize> {
    let mut at = quote.len();
    loop {
        match rest.as_bytes().get(at..)? {
            inside if inside.starts_with(quote.as_bytes()) => return Some(at + quote.len()),
            [b'\\', b'\r', b'\n', ..] => at += 3,
            [b'\\', ..] => at += 2,
            [b'\n', ..] if !spans_lines => return None,
            _ => at += 1,
        }
    }
}

/// C#'s `@"..."`, in which `""` is a quote.
fn verbatim(rest: &str) -> usize {
    let mut end = through(rest, 2, "\"");
    while rest.as_bytes().get(end) == Some(&b'"') {
        end = through(rest, end + 1, "\"");
    }
    end
}

/// Rust's `r#"..."#`.
fn raw(rest: &str) -> Option<usize> {
    let fenced = rest.trim_start_matches(['b', 'r']);
    let quoted = fenced.trim_start_matches('#');
    let inside = quoted.strip_prefix('"')?;
    let closer = format!("\"{}", "#".repeat(fenced.len() - quoted.len()));
    Some(through(rest, rest.len() - inside.len(), &closer))
}

/// JavaScript's template literal, with its `${...}`.
fn template(rest: &str) -> usize {
    let mut depth = 0;
    let mut at = 1;
    while let Some(inside) = rest.as_bytes().get(at..) {
        match inside {
            [b'`', ..] if depth == 0 => return at + 1,
            [b'\\', ..] => at += 1,
            [b'$', b'{', ..] if depth == 0 => {
                depth = 1;
                at += 1;
            }
            [b'{', ..] if depth > 0 => depth += 1,
            [b'}', ..] if depth > 0 => depth -= 1,
            _ => {}
        }
        at += 1;
    }
    rest.len()
}

fn regex(rest: &str) -> Option<usize> {
    let mut in_class = false;
    let mut at = 1;
    while at < MAX_LOOKAHEAD {
        match rest.as_bytes().get(at)? {
            b'/' if !in_class => return Some(at + 1),
            b'\n' => return None,
            b'\\' => at += 1,
            b'[' => in_class = true,
            b']' => in_class = false,
            _ => {}
        }
        at += 1;
    }
    None
}

/// The `TEXT` of Ruby's `<<~TEXT`.
pub fn heredoc_label(rest: &str) -> Option<&str> {
    let label = rest
        .strip_prefix("<<")?
        .trim_start_matches(['~', '-'])
        .trim_start_matches(['\'', '"']);
    let length = label
        .bytes()
        .take(MAX_LOOKAHEAD)
        .position(|byte| !is_word_char(char::from(byte)))?;
    label
        .get(..length)
        .filter(|label| !label.is_empty() && !label.contains(char::is_lowercase))
}
