//! Source text as tokens. Comments are dropped and a string is one token, so neither is ever read as code.

use super::quoting::{comment, heredoc_label, string, through_line};

/// The ways of writing comments and strings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Python,
    Ruby,
    JavaScript,
    Go,
    Rust,
    /// Kotlin too.
    Java,
    CSharp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// A name, a keyword or a number.
    Word,
    /// A string, with its quotes.
    Text,
    Mark,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub class: Class,
    pub text: &'a str,
    pub offset: usize,
    pub starts_line: bool,
    /// The indentation of its line.
    pub indent: usize,
    /// The position of the bracket that pairs with it, else its own.
    pub partner: usize,
}

impl Token<'_> {
    /// Whether it is one of these words or marks.
    pub fn is(&self, choices: &[&str]) -> bool {
        choices.contains(&self.text)
    }

    /// Its text without the quotes of a string, or of a Kotlin name.
    pub fn unquoted(&self) -> &str {
        let Some(quote) = self
            .text
            .chars()
            .next()
            .filter(|first| "\"'`".contains(*first))
        else {
            return self.text;
        };
        self.text
            .strip_prefix(quote)
            .and_then(|rest| rest.strip_suffix(quote))
            .unwrap_or(self.text)
    }
}

/// Accepts any text, in time linear in its length.
pub fn read(source: &str, syntax: Syntax) -> Vec<Token<'_>> {
    let mut tokens: Vec<Token> = Vec::new();
    let mut offset = source.len() - source.trim_start_matches('\u{feff}').len();
    let mut line_start = Some(offset);
    let mut indent = 0;
    let mut heredoc = None;
    while let Some(rest) = source.get(offset..)
        && let Some(first) = rest.chars().next()
    {
        let (class, length) = if first == '\n' {
            match heredoc.take() {
                Some(label) => (
                    Some(Class::Text),
                    through_line(rest, |line| line.trim() == label),
                ),
                None => {
                    line_start = Some(offset + 1);
                    (None, 1)
                }
            }
        } else if first.is_whitespace() {
            (None, first.len_utf8())
        } else if let Some(length) = comment(rest, syntax, line_start == Some(offset)) {
            (None, length)
        } else if let Some(length) = string(rest, syntax, tokens.last()) {
            let is_name = syntax == Syntax::Java && first == '`';
            (
                Some(if is_name { Class::Word } else { Class::Text }),
                length,
            )
        } else if is_letter(first) {
            (
                Some(Class::Word),
                rest.find(|letter| !is_letter(letter)).unwrap_or(rest.len()),
            )
        } else {
            if syntax == Syntax::Ruby && heredoc.is_none() {
                heredoc = heredoc_label(rest);
            }
            let is_pair = ["=>", "==", "||", "\\'", "\\\""]
                .iter()
                .any(|pair| rest.starts_with(pair));
            (
                Some(Class::Mark),
                if is_pair { 2 } else { first.len_utf8() },
            )
        };
        if let (Some(class), Some(text)) = (class, rest.get(..length)) {
            let starts_line = line_start.is_some();
            if let Some(start) = line_start.take() {
                indent = offset - start;
            }
            tokens.push(Token {
                class,
                text,
                offset,
                starts_line,
                indent,
                partner: tokens.len(),
            });
        }
        offset += length;
    }
    pair_brackets(&mut tokens);
    tokens
}

/// The position after the statement that goes on at `from`, but at most `limit`.
pub fn statement_end(tokens: &[Token], from: usize, limit: usize) -> usize {
    let mut at = from;
    while let Some(token) = tokens.get(at).filter(|_| at < limit) {
        let goes_on =
            token.is(&["."]) || before(tokens, at).is_some_and(|last| last.is(&[".", ",", "\\"]));
        if at > from && (token.is(&[";"]) || token.partner < at || (token.starts_line && !goes_on))
        {
            break;
        }
        at = token.partner.max(at) + 1;
    }
    at.min(limit)
}

pub fn before<'t, 'a>(tokens: &'t [Token<'a>], at: usize) -> Option<&'t Token<'a>> {
    tokens.get(at.checked_sub(1)?)
}

pub fn is_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// A stray bracket stays unpaired, and does not disturb those around it.
fn pair_brackets(tokens: &mut [Token]) {
    let mut open: Vec<(usize, &str)> = Vec::new();
    let mut pairs = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        match token.text {
            "(" => open.push((at, ")")),
            "[" => open.push((at, "]")),
            "{" => open.push((at, "}")),
            ")" | "]" | "}" => {
                if let Some(strays) = open
                    .iter()
                    .rev()
                    .take(3)
                    .position(|(_, closer)| *closer == token.text)
                {
                    open.truncate(open.len() - strays);
                    pairs.extend(open.pop().map(|(opener, _)| (opener, at)));
                }
            }
            _ => {}
        }
    }
    for (opener, closer) in pairs {
        if let Ok([first, last]) = tokens.get_disjoint_mut([opener, closer]) {
            first.partner = closer;
            last.partner = opener;
        }
    }
}
