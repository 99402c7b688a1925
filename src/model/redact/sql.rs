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
        if contains_any(
            statement,
            &["identified ", "password", "crypt(", "insert into"],
        ) {
            for range in in_statement(statement) {
                found.push(start + range.start..start + range.end);
            }
        }
        start += statement.len();
    }
    found
}

fn contains_any(text: &str, words: &[&str]) -> bool {
    words.iter().any(|word| text.contains(word))
}

fn in_statement(statement: &str) -> Vec<Range<usize>> {
    let is_about_a_login =
        contains_any(statement, &["create ", "alter ", "grant ", "set password"])
            && contains_any(
                statement,
                &["user", "role", "login", "identified", "set password"],
            );
    let mut inserts = statement
        .match_indices("insert into")
        .map(|(at, _)| at)
        .peekable();
    let mut secret_values_at = None;
    let mut found = Vec::new();
    let mut skip_to = 0;
    for (at, quote) in statement.match_indices(['\'', '"']) {
        let mut latest_insert = None;
        while let Some(start) = inserts.next_if(|start| *start < at) {
            latest_insert = Some(start);
        }
        if let Some(start) = latest_insert {
            secret_values_at = row_with_a_secret(statement, start);
        }
        let before = statement.get(..at).unwrap_or_default();
        let rest = statement.get(at + 1..).unwrap_or_default();
        let recent = text::tail(before, 80).trim_end_matches([' ', '\\', 'n', '\'', '"']);
        let is_secret = recent.ends_with("crypt(")
            || recent.ends_with("password(")
            || (is_about_a_login && recent.ends_with(" password"))
            || (recent.contains("identified ")
                && (recent.ends_with(" by") || recent.ends_with(" as")))
            || (recent.contains("set password") && recent.ends_with('='))
            || (quote == "'"
                && secret_values_at.is_some_and(|values| at > values)
                && recent.ends_with(['(', ',']));
        let value = text::head(rest, 512)
            .split(['\'', '"', '\n'])
            .next()
            .unwrap_or_default()
            .trim_end_matches('\\');
        if is_secret && at >= skip_to && !value.is_empty() {
            found.push(at + 1..at + 1 + value.len());
            // Past the value and both of its quotes.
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
