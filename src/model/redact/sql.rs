//! Secrets in SQL's strings: `IDENTIFIED BY '…'`, `PASSWORD '…'`, `crypt('…')`, and a row with a
//! column for one.

use std::ops::Range;

use super::labels::names_secret;
use crate::model::text;

/// The byte ranges of the secrets, in order.
pub fn secrets(text: &str) -> Vec<Range<usize>> {
    let lower = text.to_ascii_lowercase();
    let mut found = Vec::new();
    let mut start = 0;
    for statement in lower.split_inclusive(';') {
        let may_hold_secret = ["identified ", "password", "crypt(", "insert into"]
            .iter()
            .any(|mark| statement.contains(mark));
        if may_hold_secret {
            found.extend(
                in_statement(statement)
                    .into_iter()
                    .map(|range| start + range.start..start + range.end),
            );
        }
        start += statement.len();
    }
    found
}

fn in_statement(statement: &str) -> Vec<Range<usize>> {
    let is_about_a_login = ["create ", "alter ", "grant ", "set password"]
        .iter()
        .any(|verb| statement.contains(verb))
        && ["user", "role", "login", "identified", "set password"]
            .iter()
            .any(|noun| statement.contains(noun));
    let mut inserts = statement
        .match_indices("insert into")
        .map(|(at, _)| at)
        .peekable();
    let mut row = None;
    let mut found = Vec::new();
    let mut skip_to = 0;
    for (at, quote) in statement.match_indices(['\'', '"']) {
        if let Some(start) = std::iter::from_fn(|| inserts.next_if(|start| *start < at)).last() {
            row = row_with_a_secret(statement, start);
        }
        let before = statement.get(..at).unwrap_or_default();
        let rest = statement.get(at + 1..).unwrap_or_default();
        let recent = text::tail(before, 80).trim_end_matches([' ', '\\', 'n', '\'', '"']);
        let is_secret = ["crypt(", "password("]
            .iter()
            .any(|call| recent.ends_with(call))
            || (is_about_a_login && recent.ends_with(" password"))
            || (recent.contains("identified ")
                && (recent.ends_with(" by") || recent.ends_with(" as")))
            || (recent.contains("set password") && recent.ends_with('='))
            || (quote == "'"
                && row.is_some_and(|values| at > values)
                && recent.ends_with(['(', ',']));
        let value = text::head(rest, 512)
            .split(['\'', '"', '\n'])
            .next()
            .unwrap_or_default()
            .trim_end_matches('\\');
        if is_secret && at >= skip_to && !value.is_empty() {
            found.push(at + 1..at + 1 + value.len());
            skip_to = at + value.len() + 3;
        }
    }
    found
}

/// Where the values of the `INSERT` at `start` begin, if one of its columns holds a secret. All its
/// strings are then left out.
fn row_with_a_secret(statement: &str, start: usize) -> Option<usize> {
    let values = start + text::head(statement.get(start..)?, 1024).find("values")?;
    let (_table, columns) = statement.get(start..values)?.split_once('(')?;
    let mut names = columns.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    names
        .any(|name| name.len() <= 64 && (names_secret(name) || name == "pass"))
        .then_some(values)
}
