//! Personal data: addresses, and the numbers of cards, phones and people.

use super::{is_word, span};
use crate::model::text;

pub fn email(before: &str, rest: &str, word: &str) -> Option<usize> {
    let domain = span(rest.strip_prefix(word)?.strip_prefix('@')?, is_word).trim_end_matches('.');
    let (_, top) = domain.rsplit_once('.')?;
    let is_address = top.len() >= 2 && top.bytes().all(|byte| byte.is_ascii_alphabetic());
    (is_address && !matches!(word, "" | "git") && !before.ends_with(']'))
        .then_some(word.len() + 1 + domain.len())
}

/// A payment card, a phone number or a US social security number.
pub fn number(before: &str, rest: &str) -> Option<(usize, &'static str)> {
    if !rest.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '+' | '('))
        || before.ends_with(is_word)
    {
        return None;
    }
    let run = span(text::head(rest, 24), |c| {
        c.is_ascii_digit() || matches!(c, '+' | '-' | ' ' | '(' | ')')
    });
    let ends = (1..=run.len())
        .rev()
        .filter_map(|end| rest.split_at_checked(end));
    let whole = ends.filter(|(run, after)| {
        run.ends_with(|c: char| c.is_ascii_digit())
            && !after.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '-')
    });
    whole.into_iter().find_map(|(run, _)| {
        let groups: Vec<_> = run
            .split(|c: char| !c.is_ascii_digit())
            .map(str::len)
            .filter(|&n| n > 0)
            .collect();
        let digits: usize = groups.iter().sum();
        let label = match groups.as_slice() {
            _ if run.starts_with('+') && (10..=15).contains(&digits) => "phone",
            [15 | 16] | [4, 4, 4, 4] | [4, 6, 5] if passes_luhn(run) => "card",
            [3, 2, 4] if run.contains('-') => "ssn",
            [3, 3, 4] if run.contains('-') => "phone",
            [2 | 3, 4, 4] | [11] if run.starts_with('0') => "phone",
            _ => return None,
        };
        Some((run.len(), label))
    })
}

fn passes_luhn(number: &str) -> bool {
    let digits = number
        .chars()
        .rev()
        .filter_map(|c| c.to_digit(10))
        .enumerate();
    digits
        .map(|(place, digit)| {
            if place % 2 == 1 {
                digit * 2 % 10 + digit / 5
            } else {
                digit
            }
        })
        .sum::<u32>()
        % 10
        == 0
}
