//! Just enough of Python, JavaScript, Ruby, Perl and PHP to find calls and their arguments.

use crate::guard::simulation::unescape;
use crate::guard::words::UNKNOWN_MARK;
use crate::model::text::is_listed;
use crate::shell::substring::{rest_from, slice};

/// How far an argument list or an expression is followed.
const MAX_REACH: usize = 96;
const MAX_VALUE_BYTES: usize = 1 << 14;
const TEMPORARY_FILES: &str = "NamedTemporaryFile TemporaryFile SpooledTemporaryFile mktemp \
    mkstemp Tempfile tempnam tmpfile tmpnam";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CodeToken<'a> {
    Name(&'a str),
    /// A string, without its quotes.
    Str(&'a str),
    Punct(char),
}

/// The tokens of some code, without its comments.
pub fn tokens(mut code: &str) -> impl Iterator<Item = CodeToken<'_>> {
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
        let is_prefix = is_listed("f r b rb fr u", slice(code, 0, name))
            && rest_from(code, name).starts_with(['\'', '"']);
        let (token, length) = if is_prefix || matches!(first, '\'' | '"' | '`') {
            code = rest_from(code, name);
            string(code).unwrap_or((CodeToken::Punct(first), 1))
        } else if name > 0 {
            (CodeToken::Name(slice(code, 0, name)), name)
        } else {
            (CodeToken::Punct(first), first.len_utf8())
        };
        code = rest_from(code, length);
        Some(token)
    })
}

/// The string that `code` begins with, and its length. An ordinary one ends with its line at the
/// latest.
fn string(code: &str) -> Option<(CodeToken<'_>, usize)> {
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
    Some((
        CodeToken::Str(slice(code, quote.len(), at)),
        at + quote.len(),
    ))
}

/// The comma-separated expressions that `tokens` begins with, up to a closing bracket or the
/// statement's end.
pub fn expressions<'p, 'a>(
    tokens: &'p [CodeToken<'a>],
    bracketed: bool,
) -> Vec<&'p [CodeToken<'a>]> {
    let mut found = Vec::new();
    let mut start = 0;
    let mut depth = 0;
    let mut end = tokens.len().min(MAX_REACH);
    for (at, token) in tokens.iter().enumerate().take(MAX_REACH) {
        match token {
            CodeToken::Punct('(' | '[' | '{') => depth += 1,
            CodeToken::Punct(')' | ']' | '}') if depth > 0 => depth -= 1,
            CodeToken::Punct(',') if depth == 0 => {
                found.extend(tokens.get(start..at));
                start = at + 1;
            }
            CodeToken::Punct('\n') if bracketed => {}
            CodeToken::Punct(')' | ']' | '}' | ';' | '\n')
            | CodeToken::Name("or" | "if" | "unless")
                if depth == 0 =>
            {
                end = at;
                break;
            }
            CodeToken::Punct(':') if depth == 0 && !bracketed => {
                end = at;
                break;
            }
            _ => {}
        }
    }
    found.extend(tokens.get(start..end).filter(|last| !last.is_empty()));
    found
}

/// The expression that `tokens` ends with: the `Path('a')` of `Path('a').unlink()`.
pub fn receiver<'p, 'a>(tokens: &'p [CodeToken<'a>]) -> &'p [CodeToken<'a>] {
    let mut depth = 0;
    let mut length = 0;
    for token in tokens.iter().rev().take(MAX_REACH) {
        match token {
            CodeToken::Punct(')') => depth += 1,
            CodeToken::Punct('(') if depth > 0 => depth -= 1,
            CodeToken::Name(name)
                if depth == 0 && is_listed("with in await return and or else", name) =>
            {
                break;
            }
            CodeToken::Punct(mark) if depth == 0 && *mark != '.' => break,
            _ => {}
        }
        length += 1;
    }
    tokens.get(tokens.len() - length..).unwrap_or_default()
}

/// The text or path that an expression comes to, with a mark for each part that is not known.
pub fn value(expression: &[CodeToken], variables: &[(&str, String)]) -> String {
    let mut value = String::new();
    let mut joiner = "";
    for (at, token) in expression.iter().enumerate() {
        let is_member = at.checked_sub(1).and_then(|before| expression.get(before))
            == Some(&CodeToken::Punct('.'));
        let leads_on = matches!(
            expression.get(at + 1),
            Some(CodeToken::Punct('(' | '.' | '=' | ':'))
        );
        let part = match token {
            CodeToken::Str(text) => unescape(text).replace("${", "{").replace('{', "\u{1}{"),
            CodeToken::Name("home" | "homedir") if is_member => "~".to_owned(),
            CodeToken::Name(
                "gettempdir" | "tmpdir" | "mkdtemp" | "mkdtempSync" | "TemporaryDirectory",
            ) => "/tmp/tmp".to_owned(),
            // The arguments of these are modes and affixes, and no part of a path that we could
            // know.
            CodeToken::Name(name)
                if is_listed(TEMPORARY_FILES, name)
                    && !expression.contains(&CodeToken::Name("dir")) =>
            {
                return "/tmp/tmp".to_owned();
            }
            CodeToken::Name("cwd" | "getcwd" | "__dirname") => ".".to_owned(),
            CodeToken::Name(
                "read" | "read_text" | "readFileSync" | "load" | "argv" | "environ" | "env"
                | "listdir" | "readdirSync",
            ) => {
                return UNKNOWN_MARK.to_string();
            }
            CodeToken::Name(name) => match variables.iter().rfind(|(known, _)| known == name) {
                Some((_, known)) if !is_member => known.clone(),
                _ if leads_on || is_member || is_listed("new await", name) => continue,
                _ => UNKNOWN_MARK.to_string(),
            },
            CodeToken::Punct('+') => {
                joiner = "";
                continue;
            }
            CodeToken::Punct(_) => continue,
        };
        if value.len() + part.len() > MAX_VALUE_BYTES {
            return UNKNOWN_MARK.to_string();
        }
        value.extend([joiner, &part]);
        joiner = "/";
    }
    if value.is_empty() {
        UNKNOWN_MARK.to_string()
    } else {
        value
    }
}
