//! Personal data: addresses, and the numbers of cards, phones and people.

use super::{is_word, span};
use crate::model::text;

/// The length of the email address that `rest` starts with. `word` is its first word.
pub fn email(before: &str, rest: &str, word: &str) -> Option<usize> {
    let domain = span(rest.strip_prefix(word)?.strip_prefix('@')?, is_word).trim_end_matches('.');
    let (_, top) = domain.rsplit_once('.')?;
    let is_address = top.len() >= 2 && top.bytes().all(|byte| byte.is_ascii_alphabetic());
    // `git@host` is an SSH login, and `]@host` follows a placeholder for credentials.
    if !is_address || matches!(word, "" | "git") || before.ends_with(']') {
        return None;
    }
    Some(word.len() + 1 + domain.len())
}

/// The length and kind of the card, phone or US social security number that `rest` starts with.
pub fn number(before: &str, rest: &str) -> Option<(usize, &'static str)> {
    if !rest.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '+' | '('))
        || before.ends_with(is_word)
    {
        return None;
    }
    let run = span(text::head(rest, 24), |c| {
        c.is_ascii_digit() || matches!(c, '+' | '-' | ' ' | '(' | ')')
    });
    // The longest candidate wins.
    for end in (1..=run.len()).rev() {
        if let Some((number, after)) = rest.split_at_checked(end)
            && number.ends_with(|c: char| c.is_ascii_digit())
            && !after.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '-')
            && let Some(kind) = kind_of(number)
        {
            return Some((end, kind));
        }
    }
    None
}

/// Goes by the lengths of its groups of digits.
fn kind_of(number: &str) -> Option<&'static str> {
    let groups: Vec<_> = number
        .split(|c: char| !c.is_ascii_digit())
        .map(str::len)
        .filter(|&length| length > 0)
        .collect();
    let digits: usize = groups.iter().sum();
    if number.starts_with('+') && (10..=15).contains(&digits) {
        return Some("phone");
    }
    match groups.as_slice() {
        [15 | 16] | [4, 4, 4, 4] | [4, 6, 5] if passes_luhn(number) => Some("card"),
        [3, 2, 4] if number.contains('-') => Some("ssn"),
        [3, 3, 4] if number.contains('-') => Some("phone"),
        [2 | 3, 4, 4] | [11] if number.starts_with('0') => Some("phone"),
        _ => None,
    }
}

fn passes_luhn(number: &str) -> bool {
    let digits = number.chars().rev().filter_map(|c| c.to_digit(10));
    let mut sum = 0;
    for (place, digit) in digits.enumerate() {
        let weighted = if place % 2 == 1 { digit * 2 } else { digit };
        sum += weighted / 10 + weighted % 10;
    }
    sum % 10 == 0
}
