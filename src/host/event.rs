//! A hook's input. The host owns its shape, so fields are read one at a time and an odd one is simply absent.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::PathBuf;

use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::model::text;
use crate::snapshot::SHARED_SESSION;

const MAX_BYTES: u64 = 64 * 1024 * 1024;

/// All of the input, or why it is refused.
pub fn read(input: impl Read) -> Result<String, String> {
    let mut bytes = Vec::with_capacity(4096);
    input.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(|error| format!("stdin cannot be read: {error}"))?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err("stdin is over 64 MiB".into());
    }
    Ok(String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned()))
}

pub struct Event<'a>(BTreeMap<String, &'a RawValue>);

impl<'a> Event<'a> {
    pub fn parse(input: &'a str) -> Result<Self, String> {
        serde_json::from_str(input.trim_start_matches('\u{feff}')).map(Self).map_err(|error| {
            format!("stdin is not a JSON object: {}", text::clip(&text::one_line(&error.to_string()), 120))
        })
    }

    pub fn get<T: DeserializeOwned>(&self, field: &str) -> Option<T> {
        let json = self.0.get(field)?.get();
        serde_json::from_str(json).or_else(|_| serde_json::from_str(&without_lone_surrogates(json))).ok()
    }

    pub fn text(&self, field: &str) -> String {
        self.get(field).unwrap_or_default()
    }

    pub fn session(&self) -> String {
        let id = text::one_line(text::head(&self.text("session_id"), 128));
        if id.is_empty() { SHARED_SESSION.to_owned() } else { id }
    }

    pub fn cwd(&self) -> Option<PathBuf> {
        self.get("cwd")
    }

    pub fn tool_input(&self) -> Value {
        self.get("tool_input").unwrap_or_default()
    }

    pub fn bypasses_permissions(&self) -> bool {
        self.text("permission_mode") == "bypassPermissions"
    }

    /// Whether an `ask` would reach a person as a dialog.
    pub fn shows_dialogs(&self) -> bool {
        !matches!(self.text("permission_mode").as_str(), "bypassPermissions" | "dontAsk")
    }
}

/// JavaScript writes half of a cut emoji as an escape that is no character. Each becomes U+FFFD.
pub fn without_lone_surrogates(json: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix('u')?.get(..4)?, 16).ok();
    let (mut mended, mut rest) = (String::with_capacity(json.len()), json);
    while let Some((plain, escaped)) = rest.split_once('\\') {
        let next = escaped.get(5..).and_then(|after| after.strip_prefix('\\')).and_then(unit);
        let (length, replacement) = match (unit(escaped), next) {
            (Some(0xd800..=0xdbff), Some(0xdc00..=0xdfff)) => (11, None),
            (Some(0xd800..=0xdfff), _) => (5, Some("ufffd")),
            _ => (text::head(escaped, 1).len(), None),
        };
        let (escape, after) = escaped.split_at_checked(length).unwrap_or((escaped, ""));
        mended.extend([plain, "\\", replacement.unwrap_or(escape)]);
        rest = after;
    }
    mended + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_lone_surrogate_is_replaced() {
        let event = Event::parse(r#"{"a": "\ud83d \ud83d\ude00 \\ud83d \ude00", "b": 7}"#).unwrap();
        assert_eq!(event.text("a"), "\u{fffd} 😀 \\ud83d \u{fffd}");
        assert_eq!((event.text("b"), event.session()), (String::new(), SHARED_SESSION.into()));
    }
}
