//! Source text as tokens. Comments are dropped and a string is one token, so neither is ever read
//! as code.

use super::quoting::{comment, heredoc_label, string, through_line};

/// Two characters that are one token.
const PUNCTUATION_PAIRS: [&str; 5] = ["=>", "==", "||", "\\'", "\\\""];
/// How many unclosed brackets a closing bracket may pass over to find its partner.
const MAX_STRAY_BRACKETS: usize = 2;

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
pub enum TokenKind {
    /// A name, a keyword or a number.
    Word,
    /// A string, with its quotes.
    String,
    Punctuation,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    pub offset: usize,
    pub starts_line: bool,
    /// The indentation of its line.
    pub indent: usize,
    /// The position of the bracket that pairs with it, else its own.
    pub partner: usize,
}

impl Token<'_> {
    /// Whether it is one of these texts.
    pub fn is(&self, choices: &[&str]) -> bool {
        choices.contains(&self.text)
    }

    /// Its text without the quotes of a string, or of a Kotlin name.
    pub fn unquoted(&self) -> &str {
        ['"', '\'', '`']
            .into_iter()
            .find_map(|quote| self.text.strip_prefix(quote)?.strip_suffix(quote))
            .unwrap_or(self.text)
    }
}

/// Accepts any text, in time linear in its length.
pub fn read(source: &str, syntax: Syntax) -> Vec<Token<'_>> {
    let offset = source.len() - source.trim_start_matches('\u{feff}').len();
    let mut lexer = Lexer {
        syntax,
        tokens: Vec::new(),
        offset,
        line_start: Some(offset),
        indent: 0,
        heredoc: None,
    };
    while let Some(rest) = source.get(lexer.offset..)
        && let Some(first) = rest.chars().next()
    {
        lexer.step(rest, first);
    }
    pair_brackets(&mut lexer.tokens);
    lexer.tokens
}

struct Lexer<'a> {
    syntax: Syntax,
    tokens: Vec<Token<'a>>,
    offset: usize,
    /// The offset of the current line, until its first token is read.
    line_start: Option<usize>,
    indent: usize,
    /// The label of a heredoc whose body starts on the next line.
    heredoc: Option<&'a str>,
}

impl<'a> Lexer<'a> {
    /// Consumes one token, comment or white space character. `first` is the start of `rest`.
    fn step(&mut self, rest: &'a str, first: char) {
        let in_first_column = self.line_start == Some(self.offset);
        if first == '\n' {
            self.end_line(rest);
        } else if first.is_whitespace() {
            self.offset += first.len_utf8();
        } else if let Some(length) = comment(rest, self.syntax, in_first_column) {
            self.offset += length;
        } else if let Some(length) = string(rest, self.syntax, self.tokens.last()) {
            let is_kotlin_name = self.syntax == Syntax::Java && first == '`';
            let kind = if is_kotlin_name {
                TokenKind::Word
            } else {
                TokenKind::String
            };
            self.push(kind, rest, length);
        } else if is_word_char(first) {
            let length = rest.find(|c| !is_word_char(c)).unwrap_or(rest.len());
            self.push(TokenKind::Word, rest, length);
        } else {
            if self.syntax == Syntax::Ruby && self.heredoc.is_none() {
                self.heredoc = heredoc_label(rest);
            }
            let is_pair = PUNCTUATION_PAIRS.iter().any(|pair| rest.starts_with(pair));
            let length = if is_pair { 2 } else { first.len_utf8() };
            self.push(TokenKind::Punctuation, rest, length);
        }
    }

    fn end_line(&mut self, rest: &'a str) {
        if let Some(label) = self.heredoc.take() {
            let length = through_line(rest, |line| line.trim() == label);
            self.push(TokenKind::String, rest, length);
        } else {
            self.offset += 1;
            self.line_start = Some(self.offset);
        }
    }

    fn push(&mut self, kind: TokenKind, rest: &'a str, length: usize) {
        if let Some(text) = rest.get(..length) {
            let line_start = self.line_start.take();
            if let Some(start) = line_start {
                self.indent = self.offset - start;
            }
            self.tokens.push(Token {
                kind,
                text,
                offset: self.offset,
                starts_line: line_start.is_some(),
                indent: self.indent,
                partner: self.tokens.len(),
            });
        }
        self.offset += length;
    }
}

/// The position after the statement that includes `from`, but at most `limit`.
pub fn statement_end(tokens: &[Token], from: usize, limit: usize) -> usize {
    let mut at = from;
    while at < limit
        && let Some(token) = tokens.get(at)
    {
        let is_continued =
            token.is(&["."]) || before(tokens, at).is_some_and(|last| last.is(&[".", ",", "\\"]));
        if at > from
            && (token.is(&[";"]) || token.partner < at || (token.starts_line && !is_continued))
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

pub fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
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
                let mut innermost = open.iter().rev().take(MAX_STRAY_BRACKETS + 1);
                if let Some(strays) = innermost.position(|(_, closer)| *closer == token.text) {
                    open.truncate(open.len() - strays);
                    if let Some((opener, _)) = open.pop() {
                        pairs.push((opener, at));
                    }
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
