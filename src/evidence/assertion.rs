//! The assertions of a file, and which of them cannot fail, such as `assert True` and
//! `expect(total).toBe(total)`.

use std::ops::Range;

use super::frameworks::{Match, Role};
use super::outline::Source;
use super::snippet::Snippet;
use super::tokens::{Syntax, Token, TokenKind, before, statement_end};
use crate::model::text::is_listed;

/// How many tokens back the start of a line is looked for.
const MAX_LINE_TOKENS: usize = 60;
/// A longer assertion is never taken for a tautology.
const MAX_TOKENS: usize = 60;

/// The words that an assertion of truth or equality is made of, in lower case and without
/// underscores.
const ASSERTION_WORDS: &str = "assert self t expect require to be is ok that should true istrue \
    asserttrue assertthat betrue betruthy tobetruthy tobedefined tobe toequal tostrictequal eq eql \
    equal equals areequal isequalto strictequal deepequal deepstrictequal asserteq assertequal \
    assertequals shouldbe";

/// Each assertion with its position; `None` for one that cannot fail. No two share a token.
pub fn assertions(source: &Source, matches: &[Match]) -> Vec<(usize, Option<Snippet>)> {
    let tokens = source.tokens;
    let mut positions: Vec<_> = matches
        .iter()
        .filter(|found| found.role == Role::Assert)
        .map(|found| found.at)
        .collect();
    positions.dedup();
    let mut assertions = Vec::new();
    let mut earliest = 0;
    for (index, at) in positions.iter().copied().enumerate() {
        let next = positions.get(index + 1).copied().unwrap_or(tokens.len());
        let end = statement_end(tokens, at, next);
        if is_tautology(source.slice(at..end)) || lacks_matcher(source, at) {
            assertions.push((at, None));
        } else {
            let range = go_condition(source, at).unwrap_or_else(|| line_start(tokens, at)..end);
            let code = source.slice(range.start.max(earliest)..range.end);
            assertions.push((at, Some(Snippet::new(code))));
        }
        earliest = end;
    }
    assertions
}

/// With nothing after it, JavaScript's `expect(total === 3)` checks nothing.
fn lacks_matcher(source: &Source, at: usize) -> bool {
    let [expect, open] = source.slice(at..at + 2) else {
        return false;
    };
    source.syntax == Syntax::JavaScript
        && expect.is(&["expect"])
        && open.is(&["("])
        && !before(source.tokens, at).is_some_and(|token| token.is(&[".", "=", "return"]))
        && !source
            .tokens
            .get(open.partner + 1)
            .is_some_and(|next| next.is(&["."]))
}

/// In `if total != 1 { t.Error("...") }`, the assertion is the condition and not the message.
fn go_condition(source: &Source, at: usize) -> Option<Range<usize>> {
    let tokens = source.tokens;
    if source.syntax != Syntax::Go
        || !before(tokens, at)?.is(&["{"])
        || !tokens.get(at)?.is(&["t", "tb", "f", "tt"])
    {
        return None;
    }
    let start = line_start(tokens, at - 1);
    tokens.get(start)?.is(&["if"]).then_some(start..at)
}

fn line_start(tokens: &[Token], at: usize) -> usize {
    let mut nearby = (at.saturating_sub(MAX_LINE_TOKENS)..=at).rev();
    nearby
        .find(|at| tokens.get(*at).is_some_and(|token| token.starts_line))
        .unwrap_or(at)
}

/// `tokens` start with the assertion's first word.
fn is_tautology(tokens: &[Token]) -> bool {
    if tokens.len() > MAX_TOKENS {
        return false;
    }
    let has_or_true = tokens
        .array_windows()
        .any(|[or, value]| or.is(&["or", "||"]) && is_true(value.text));
    if has_or_true {
        return true;
    }

    let compares = tokens
        .iter()
        .any(|token| token.is(&["=="]) || is_comparison(token));
    match operands(tokens).as_slice() {
        // Two calls may give different results, however alike they look.
        [first, second, ..] if first == second => compares && !first.contains(&"("),
        [only] => {
            matches!(only[..], [value] if is_true(value) || value == "1") && !is_chained(tokens)
        }
        [value, message] => {
            !compares
                && matches!(value[..], [value] if is_true(value))
                && matches!(message[..], [message] if is_string(message))
        }
        _ => false,
    }
}

/// The expressions that an assertion is about: `total` and `3` in `assertEqual(total, 3)`.
fn operands<'a>(tokens: &[Token<'a>]) -> Vec<Vec<&'a str>> {
    let mut operands = vec![Vec::new()];
    let mut depth = 0;
    for (at, token) in tokens.iter().enumerate() {
        let Some(operand) = operands.last_mut() else {
            break;
        };
        let is_called = tokens.get(at + 1).is_some_and(|next| next.is(&["("]));
        let is_value = is_true(token.text) && !is_called;
        // The second token is the `!` of a Rust macro.
        let is_negation = token.is(&["!"]) && at != 1;
        let is_syntax = token.is(&[".", "(", "!"]) || is_assertion_word(token);
        if depth == 0 && token.is(&[",", "==", ")"]) {
            operands.push(Vec::new());
        } else if !operand.is_empty() || is_value || is_negation || !is_syntax {
            depth += i32::from(token.is(&["("])) - i32::from(token.is(&[")"]));
            operand.push(token.text);
        }
    }
    operands.retain(|operand| !operand.is_empty());
    operands
}

/// Whether the assertion continues an expression, as in `request.expect(1)`.
fn is_chained(tokens: &[Token]) -> bool {
    tokens.first().is_some_and(|first| {
        first.is(&["."]) || is_comparison(first) || (!first.starts_line && first.is(&["expect"]))
    })
}

fn is_assertion_word(token: &Token) -> bool {
    let word = token.text.to_lowercase().replace('_', "");
    token.kind == TokenKind::Word && is_listed(ASSERTION_WORDS, &word)
}

fn is_comparison(token: &Token) -> bool {
    let word = token.text.to_lowercase();
    (word.contains("eq") || word.ends_with("be")) && word != "require" && is_assertion_word(token)
}

fn is_true(text: &str) -> bool {
    text.eq_ignore_ascii_case("true")
}

fn is_string(text: &str) -> bool {
    text.starts_with(['"', '\''])
}
