//! Reading the host's JSON, whose shape we do not control.

use serde_json::Value;

use crate::model::text;

/// The items of an array. Anything else has none.
pub fn items(value: Option<&Value>) -> impl Iterator<Item = &Value> {
    value.and_then(Value::as_array).into_iter().flatten()
}

/// The members of an object. Anything else has none.
pub fn members(value: Option<&Value>) -> impl Iterator<Item = (&str, &Value)> {
    let members = value.and_then(Value::as_object).into_iter().flatten();
    members.map(|(name, value)| (name.as_str(), value))
}

/// The member `key`, if it is a string.
pub fn string<'a>(object: &'a Value, key: &str) -> Option<&'a str> {
    object.get(key)?.as_str()
}

/// Whether the member `key` is exactly `true`.
pub fn is_true(object: &Value, key: &str) -> bool {
    object.get(key) == Some(&Value::Bool(true))
}

/// Replaces each lone surrogate with U+FFFD. JavaScript writes one for half of a cut emoji, and
/// `serde_json` rejects it.
pub fn without_lone_surrogates(json: &str) -> String {
    let mut repaired = String::with_capacity(json.len());
    let mut rest = json;
    while let Some((plain, escaped)) = rest.split_once('\\') {
        let next = escaped.get(5..).and_then(|after| after.strip_prefix('\\'));
        let (length, replacement) = match (code_unit(escaped), next.and_then(code_unit)) {
            (Some(0xd800..=0xdbff), Some(0xdc00..=0xdfff)) => (r"ud83d\ude00".len(), None),
            (Some(0xd800..=0xdfff), _) => ("ud83d".len(), Some("ufffd")),
            _ => (text::head(escaped, 1).len(), None),
        };
        let (escape, after) = escaped.split_at_checked(length).unwrap_or((escaped, ""));
        repaired.extend([plain, "\\", replacement.unwrap_or(escape)]);
        rest = after;
    }
    repaired + rest
}

/// The value of the `uXXXX` that the text starts with.
fn code_unit(text: &str) -> Option<u16> {
    u16::from_str_radix(text.strip_prefix('u')?.get(..4)?, 16).ok()
}
