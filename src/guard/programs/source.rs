//! Just enough of Python, JavaScript, Ruby, Perl and PHP to find calls and their arguments.

use crate::guard::simulation::unescape;
use crate::guard::words::HOLE;
use crate::model::text::listed;
use crate::shell::substring::{rest_from, slice};

/// How far an argument list or an expression is followed.
const MAX_REACH: usize = 96;
const MAX_VALUE_BYTES: usize = 1 << 14;
const TEMPORARY_FILES: &str = "NamedTemporaryFile TemporaryFile SpooledTemporaryFile mktemp mkstemp Tempfile \
    tempnam tmpfile tmpnam";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Piece<'a> {
    Name(&'a str),
    /// A string, without its quotes.
    Text(&'a str),
    Mark(char),
}

/// The pieces of some code, without its comments.
pub fn pieces(mut code: &str) -> impl Iterator<Item = Piece<'_>> {
    std::iter::from_fn(move || {
        code = code.trim_start_matches([' ', '\t', '\r', '$']);
        if code.starts_with('#') || code.starts_with("// ") {
            code = rest_from(code, code.find('\n')?);
        }
        let first = code.chars().next()?;
        let name = code
            .bytes()
            .take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_')
            .count();
        let is_prefix = listed("f r b rb fr u", slice(code, 0, name))
            && rest_from(code, name).starts_with(['\'', '"']);
        let (piece, length) = if is_prefix || matches!(first, '\'' | '"' | '`') {
            code = rest_from(code, name);
            string(code).unwrap_or((Piece::Mark(first), 1))
        } else if name > 0 {
            (Piece::Name(slice(code, 0, name)), name)
        } else {
            (Piece::Mark(first), first.len_utf8())
        };
        code = rest_from(code, length);
        Some(piece)
    })
}

/// The string that `code` begins with, and its length. An ordinary one ends with its line at the latest.
fn string(code: &str) -> Option<(Piece<'_>, usize)> {
    let quote = ["'''", "\"\"\"", "'", "\"", "`"]
        .into_iter()
        .find(|quote| code.starts_with(quote))?;
    let mut at = quote.len();
    while let Some(rest @ [byte, ..]) = code.as_bytes().get(at..) {
        if rest.starts_with(quote.as_bytes()) || (*byte == b'\n' && matches!(quote, "'" | "\"")) {
            break;
        }
        at += if *byte == b'\\' { 2 } else { 1 };
    }
    Some((Piece::Text(slice(code, quote.len(), at)), at + quote.len()))
}

/// The comma-separated expressions that `pieces` begins with, up to a closing bracket or the statement's end.
pub fn expressions<'p, 'a>(pieces: &'p [Piece<'a>], bracketed: bool) -> Vec<&'p [Piece<'a>]> {
    let mut found = Vec::new();
    let mut start = 0;
    let mut depth = 0;
    let mut end = pieces.len().min(MAX_REACH);
    for (at, piece) in pieces.iter().enumerate().take(MAX_REACH) {
        match piece {
            Piece::Mark('(' | '[' | '{') => depth += 1,
            Piece::Mark(')' | ']' | '}') if depth > 0 => depth -= 1,
            Piece::Mark(',') if depth == 0 => {
                found.extend(pieces.get(start..at));
                start = at + 1;
            }
            Piece::Mark('\n') if bracketed => {}
            Piece::Mark(')' | ']' | '}' | ';' | '\n') | Piece::Name("or" | "if" | "unless")
                if depth == 0 =>
            {
                end = at;
                break;
            }
            Piece::Mark(':') if depth == 0 && !bracketed => {
                end = at;
                break;
            }
            _ => {}
        }
    }
    found.extend(pieces.get(start..end).filter(|last| !last.is_empty()));
    found
}

/// The expression that `pieces` ends with: the `Path('a')` of `Path('a').unlink()`.
pub fn receiver<'p, 'a>(pieces: &'p [Piece<'a>]) -> &'p [Piece<'a>] {
    let mut depth = 0;
    let mut length = 0;
    for piece in pieces.iter().rev().take(MAX_REACH) {
        match piece {
            Piece::Mark(')') => depth += 1,
            Piece::Mark('(') if depth > 0 => depth -= 1,
            Piece::Name(name) if depth == 0 && listed("with in await return and or else", name) => {
                break;
            }
            Piece::Mark(mark) if depth == 0 && *mark != '.' => break,
            _ => {}
        }
        length += 1;
    }
    pieces.get(pieces.len() - length..).unwrap_or_default()
}

/// The text or path that an expression comes to, with a mark for each part that is not known.
pub fn value(expression: &[Piece], variables: &[(&str, String)]) -> String {
    let mut value = String::new();
    let mut joiner = "";
    for (at, piece) in expression.iter().enumerate() {
        let is_member =
            at.checked_sub(1).and_then(|before| expression.get(before)) == Some(&Piece::Mark('.'));
        let leads_on = matches!(
            expression.get(at + 1),
            Some(Piece::Mark('(' | '.' | '=' | ':'))
        );
        let part = match piece {
            Piece::Text(text) => unescape(text).replace("${", "{").replace('{', "\u{1}{"),
            Piece::Name("home" | "homedir") if is_member => "~".to_owned(),
            Piece::Name(
                "gettempdir" | "tmpdir" | "mkdtemp" | "mkdtempSync" | "TemporaryDirectory",
            ) => "/tmp/tmp".to_owned(),
            // The arguments of these are modes and affixes, and no part of a path that we could know.
            Piece::Name(name)
                if listed(TEMPORARY_FILES, name) && !expression.contains(&Piece::Name("dir")) =>
            {
                return "/tmp/tmp".to_owned();
            }
            Piece::Name("cwd" | "getcwd" | "__dirname") => ".".to_owned(),
            Piece::Name(
                "read" | "read_text" | "readFileSync" | "load" | "argv" | "environ" | "env"
                | "listdir" | "readdirSync",
            ) => {
                return HOLE.to_string();
            }
            Piece::Name(name) => match variables.iter().rfind(|(known, _)| known == name) {
                Some((_, known)) if !is_member => known.clone(),
                _ if leads_on || is_member || listed("new await", name) => continue,
                _ => HOLE.to_string(),
            },
            Piece::Mark('+') => {
                joiner = "";
                continue;
            }
            Piece::Mark(_) => continue,
        };
        if value.len() + part.len() > MAX_VALUE_BYTES {
            return HOLE.to_string();
        }
        value.extend([joiner, &part]);
        joiner = "/";
    }
    if value.is_empty() {
        HOLE.to_string()
    } else {
        value
    }
}
