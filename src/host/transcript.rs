//! The agent's last words, for clients whose Stop event lacks them.

use std::path::Path;

use serde_json::Value;

use super::json;
use crate::disk::files::{self, LinesBackward};

/// How far from its end a transcript is searched.
const MAX_BYTES: usize = 4 * 1024 * 1024;

/// The last assistant text, read from the end. Text from before the latest prompt or feedback is no
/// answer to it.
pub fn last_assistant_text(path: &Path) -> Option<String> {
    let file = files::open(path).ok()??;
    let lines = LinesBackward::new(file, MAX_BYTES).ok()?;
    let mut seen = 0;
    for (_, line) in lines.map_while(Result::ok) {
        seen += line.len() + 1;
        if seen > MAX_BYTES {
            break;
        }
        let line = json::without_lone_surrogates(&String::from_utf8_lossy(&line));
        let Ok(entry) = serde_json::from_str::<Value>(&line) else {
            continue;
        };
        if json::is_true(&entry, "isSidechain") {
            continue;
        }
        let role = entry
            .pointer("/message/role")
            .or(entry.get("type"))
            .or(entry.get("role"))
            .and_then(Value::as_str);
        match (role, entry.pointer("/message/content").and_then(text_of)) {
            (Some("assistant"), Some(text)) => return Some(text),
            (Some("user"), Some(_)) => break,
            _ => {}
        }
    }
    None
}

fn text_of(content: &Value) -> Option<String> {
    let Value::Array(blocks) = content else {
        return content.as_str().map(str::to_owned);
    };
    let texts: Vec<_> = blocks
        .iter()
        .filter_map(|block| block.get("text")?.as_str())
        .collect();
    if texts.is_empty() {
        return None;
    }
    Some(texts.join("\n"))
}
