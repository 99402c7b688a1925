//! The agent's last words, for clients whose Stop event lacks them.

use std::path::Path;

use serde_json::Value;

use super::payload::without_lone_surrogates;
use crate::disk::files::{self, LinesBackward};

/// How far from its end a transcript is searched.
const MAX_BYTES: usize = 4 * 1024 * 1024;

/// The last assistant text, read from the end. Text from before the latest prompt or feedback is no answer to it.
pub fn last_assistant_text(path: &Path) -> Option<String> {
    let file = files::open(path).ok()??;
    let mut seen = 0;
    for (_, line) in LinesBackward::new(file, MAX_BYTES)
        .ok()?
        .map_while(Result::ok)
    {
        seen += line.len() + 1;
        if seen > MAX_BYTES {
            break;
        }
        let Ok(entry) = serde_json::from_str::<Value>(&without_lone_surrogates(
            &String::from_utf8_lossy(&line),
        )) else {
            continue;
        };
        let role = entry
            .pointer("/message/role")
            .or(entry.get("type"))
            .or(entry.get("role"))
            .and_then(Value::as_str);
        match (role, entry.pointer("/message/content").and_then(words)) {
            _ if entry.get("isSidechain").is_some_and(|side| side == true) => {}
            (Some("assistant"), Some(words)) => return Some(words),
            (Some("user"), Some(_)) => break,
            _ => {}
        }
    }
    None
}

fn words(content: &Value) -> Option<String> {
    let Value::Array(blocks) = content else {
        return content.as_str().map(str::to_owned);
    };
    let texts: Vec<_> = blocks
        .iter()
        .filter_map(|block| block.get("text")?.as_str())
        .collect();
    (!texts.is_empty()).then(|| texts.join("\n"))
}
