//! A quick reader for the plain YAML that nearly every preferences file is.
//!
//! Every hook reads that file, and a full parser would take half of its time. This one gives up on anything that
//! is not plainly what it seems, and a test holds it to the same answers as the full one.

use std::iter::Peekable;
use std::vec::IntoIter;

use serde_json::{Map, Value};

const MAX_DEPTH: usize = 3;

/// Each with its indentation, and without its comment.
type Lines<'a> = Peekable<IntoIter<(usize, &'a str)>>;

/// None if the text needs the full parser.
pub fn parse(text: &str) -> Option<Value> {
    if !text
        .bytes()
        .all(|byte| byte == b'\n' || (b' '..=b'~').contains(&byte))
    {
        return None;
    }
    let mut lines = Vec::new();
    for line in text.lines() {
        let words = line.trim_ascii_start();
        let indent = line.len() - words.len();
        match words.split_once('#') {
            Some(("", _)) => {}
            Some((before, _)) => lines.push((indent, before.strip_suffix(' ')?.trim_ascii_end())),
            None if words.is_empty() => {}
            None => lines.push((indent, words.trim_ascii_end())),
        }
    }
    if lines.is_empty() {
        return Some(Value::Null);
    }
    let mut lines = lines.into_iter().peekable();
    let document = mapping(&mut lines, 0, 0)?;
    lines.next().is_none().then_some(document)
}

fn mapping(lines: &mut Lines, indent: usize, depth: usize) -> Option<Value> {
    let mut members = Map::new();
    while let Some((_, line)) = lines.next_if(|(found, _)| *found == indent) {
        let (key, rest) = line.split_once(':').filter(|(key, _)| is_key(key))?;
        let value = match lines.peek().copied() {
            _ if !rest.is_empty() => inline(rest.strip_prefix(' ')?.trim_ascii_start())?,
            Some((inner, next)) if inner >= indent && next.starts_with("- ") => list(lines, inner)?,
            Some((inner, _)) if inner > indent && depth < MAX_DEPTH => {
                mapping(lines, inner, depth + 1)?
            }
            _ => Value::Null,
        };
        if members.insert(key.to_owned(), value).is_some() {
            return None;
        }
    }
    Some(members.into())
}

fn list(lines: &mut Lines, indent: usize) -> Option<Value> {
    let mut entries = Vec::new();
    while let Some((_, line)) =
        lines.next_if(|(found, line)| *found == indent && line.starts_with("- "))
    {
        entries.push(scalar(line.strip_prefix("- ")?.trim_ascii_start())?);
    }
    Some(entries.into())
}

fn inline(words: &str) -> Option<Value> {
    match words.strip_prefix('[') {
        Some("]") => Some(Value::Array(Vec::new())),
        Some(rest) => {
            let entries = rest
                .strip_suffix(']')
                .filter(|entries| !entries.contains(['[', ']', '{', '}', ':', '?']))?;
            entries
                .split(',')
                .map(|entry| scalar(entry.trim_ascii()))
                .collect()
        }
        None => scalar(words),
    }
}

fn is_key(word: &str) -> bool {
    word.len() < 100
        && is_text(word)
        && word
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte))
}

/// Whether YAML takes the words, unquoted, for text.
fn is_text(words: &str) -> bool {
    let is_special = ["true", "false", "null", "nan", "inf", "infinity"]
        .iter()
        .any(|word| word.eq_ignore_ascii_case(words));
    words.starts_with(|c: char| c.is_ascii_alphabetic())
        && !is_special
        && !words.contains(": ")
        && !words.ends_with(':')
}

fn scalar(words: &str) -> Option<Value> {
    let inside = |quote| {
        words
            .strip_prefix(quote)?
            .strip_suffix(quote)
            .filter(|inside| !inside.contains([quote, '\\']))
    };
    match words {
        "true" => Some(true.into()),
        "false" => Some(false.into()),
        _ if is_text(words) => Some(words.into()),
        _ if words.starts_with(|c| matches!(c, '1'..='9')) => {
            words.parse::<u32>().ok().map(Value::from)
        }
        _ => inside('"').or_else(|| inside('\'')).map(Value::from),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;
    use crate::config::yaml::parse_in_full;

    #[test]
    fn it_reads_the_full_example() {
        let text = include_str!("../../examples/preferences.yaml");
        assert_eq!(parse(text), Some(parse_in_full(text).unwrap()));
    }

    fn line() -> impl Strategy<Value = String> {
        let value = r#"(true|No|NULL|7|07|1e3|a|a b|"a #b"|'a'|"\*"|\[a, "b"\]|\[a,\]|\[\]|[ab1 :#,'"\[\]{*&!|~-]{0,5})"#;
        (
            "( {0,4}|  |)",
            "(a:|b:|c:|a: |b: |c: |- |- |true: |)",
            value,
            "( # c|)",
        )
            .prop_map(|(indent, key, value, comment)| format!("{indent}{key}{value}{comment}\n"))
    }

    proptest! {
        #![proptest_config(Config { cases: 20_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn whatever_it_reads_the_full_parser_reads_alike(
            opening in "(|d:\n|d:\n  e:\n|d: x\n)",
            lines in prop::collection::vec(line(), 0..4),
        ) {
            let text = opening + &lines.concat();
            if let Some(document) = parse(&text) {
                prop_assert_eq!(Ok(document), parse_in_full(&text));
            }
        }
    }
}
