//! The assertions of a file, and which of them cannot fail, such as `assert True` and `expect(total).toBe(total)`.

use super::frameworks::{Hit, Role};
use super::outline::Source;
use super::snippet::Snippet;
use super::tokens::{Class, Syntax, Token, before, statement_end};
use crate::model::text::listed;

/// How far back we look for the start of a line.
const MAX_LINE: usize = 60;
/// Longer assertions are taken to mean something.
const MAX_TOKENS: usize = 60;

/// The words that an assertion of truth or equality is made of, in lower case and without underscores.
const PLAIN: &str = "assert self t expect require to be is ok that should true istrue asserttrue assertthat betrue \
    betruthy tobetruthy tobedefined tobe toequal tostrictequal eq eql equal equals areequal isequalto strictequal \
    deepequal deepstrictequal asserteq assertequal assertequals shouldbe";

/// Each with its position, and `None` for one that cannot fail. No two share a token.
pub fn assertions(source: &Source, hits: &[Hit]) -> Vec<(usize, Option<Snippet>)> {
    let tokens = source.tokens;
    let mut positions: Vec<_> = hits
        .iter()
        .filter(|hit| hit.role == Role::Assert)
        .map(|hit| hit.at)
        .collect();
    positions.dedup();
    let mut assertions = Vec::new();
    let mut floor = 0;
    for (index, at) in positions.iter().copied().enumerate() {
        let end = statement_end(
            tokens,
            at,
            positions.get(index + 1).copied().unwrap_or(tokens.len()),
        );
        if is_tautology(tokens.get(at..end).unwrap_or_default()) {
            assertions.push((at, None));
        } else {
            let (start, end) =
                go_condition(source, at).map_or((line_start(tokens, at), end), |start| (start, at));
            assertions.push((
                at,
                Some(Snippet::new(
                    tokens.get(start.max(floor)..end).unwrap_or_default(),
                )),
            ));
        }
        floor = end;
    }
    assertions
}

/// In `if total != 1 { t.Error("...") }` the condition says what is asserted, and the message does not.
fn go_condition(source: &Source, at: usize) -> Option<usize> {
    let tokens = source.tokens;
    if source.syntax != Syntax::Go
        || !before(tokens, at)?.is(&["{"])
        || !tokens.get(at)?.is(&["t", "tb", "f", "tt"])
    {
        return None;
    }
    let start = line_start(tokens, at - 1);
    tokens.get(start)?.is(&["if"]).then_some(start)
}

fn line_start(tokens: &[Token], at: usize) -> usize {
    let mut nearby = (at.saturating_sub(MAX_LINE)..=at).rev();
    nearby
        .find(|at| tokens.get(*at).is_some_and(|token| token.starts_line))
        .unwrap_or(at)
}

/// `tokens` start with the assertion's first word.
fn is_tautology(tokens: &[Token]) -> bool {
    if tokens.len() > MAX_TOKENS {
        return false;
    }
    let is_overruled =
        |pair: &[Token]| matches!(pair, [or, value] if or.is(&["or", "||"]) && is_true(value.text));
    if tokens.windows(2).any(is_overruled) {
        return true;
    }
    let compares = tokens
        .iter()
        .any(|token| token.is(&["=="]) || is_comparison(token));
    match operands(tokens).as_slice() {
        [first, second, ..] if first == second => compares && !first.contains(&"("),
        [only] => {
            matches!(only.as_slice(), [value] if is_true(value) || *value == "1") && is_bare(tokens)
        }
        [first, message] => {
            !compares
                && matches!((&first[..], &message[..]), ([a], [b]) if is_true(a) && is_text(b))
        }
        _ => false,
    }
}

/// What is left between the plain words, the commas and the `==`.
fn operands<'a>(tokens: &[Token<'a>]) -> Vec<Vec<&'a str>> {
    let mut operands = vec![Vec::new()];
    let mut own_brackets = 0;
    for (at, token) in tokens.iter().enumerate() {
        let Some(operand) = operands.last_mut() else {
            break;
        };
        let is_called = tokens.get(at + 1).is_some_and(|next| next.is(&["("]));
        let is_value = is_true(token.text) && !is_called;
        let is_negation = token.is(&["!"]) && at != 1;
        if own_brackets == 0 && token.is(&[",", "==", ")"]) {
            operands.push(Vec::new());
        } else if !operand.is_empty()
            || is_value
            || is_negation
            || !(token.is(&[".", "(", "!"]) || is_plain(token))
        {
            own_brackets += i32::from(token.is(&["("])) - i32::from(token.is(&[")"]));
            operand.push(token.text);
        }
    }
    operands.retain(|operand| !operand.is_empty());
    operands
}

/// Not a link of a chain, as in `request.expect(1)`.
fn is_bare(tokens: &[Token]) -> bool {
    let is_link = |first: &Token| {
        first.is(&["."]) || is_comparison(first) || (!first.starts_line && first.is(&["expect"]))
    };
    !tokens.first().is_some_and(is_link)
}

fn is_plain(token: &Token) -> bool {
    let word = token.text.to_lowercase().replace('_', "");
    token.class == Class::Word && listed(PLAIN, &word)
}

fn is_comparison(token: &Token) -> bool {
    let word = token.text.to_lowercase();
    (word.contains("eq") || word.ends_with("be")) && word != "require" && is_plain(token)
}

fn is_true(text: &str) -> bool {
    text.eq_ignore_ascii_case("true")
}

fn is_text(text: &str) -> bool {
    text.starts_with(['"', '\''])
}
