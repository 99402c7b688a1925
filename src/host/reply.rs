//! A hook's output.

use serde_json::{Map, Value};

use crate::model::text;
use crate::snapshot::Messages;

/// The host cuts longer texts.
const MAX_CHARACTERS: usize = 9_500;

#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub enum Reply {
    NoObjection,
    /// At Stop, "keep working"; for a prompt, "show this and make no model call".
    Block(String),
    Allow,
    Ask(String),
    Deny(String),
}

fn fitted(text: &str) -> Value {
    let text = text::printable(text);
    if text::head(&text, MAX_CHARACTERS).len() == text.len() {
        return text.into();
    }
    // The next step usually comes last.
    format!("{}\n…\n{}", text::head(&text, MAX_CHARACTERS / 2), text::tail(&text, MAX_CHARACTERS / 2)).into()
}

fn signed(lines: &[String]) -> Option<Value> {
    (!lines.is_empty()).then(|| fitted(&format!("ccc-hook: {}", lines.join("\n"))))
}

/// The JSON to print; none when there is nothing to say.
pub fn render(event: &str, reply: Reply, messages: Messages) -> Option<String> {
    let Messages { notices, mut context } = messages;
    let (mut top, mut specific) = (Map::new(), Map::new());
    let put = |map: &mut Map<_, _>, name: &str, value: Option<Value>| map.extend(value.map(|v| (name.to_owned(), v)));
    let permission = match reply {
        Reply::NoObjection => None,
        Reply::Block(reason) => {
            context.retain(|_| event == "Stop");
            context.push(reason);
            put(&mut top, "decision", Some("block".into()));
            put(&mut top, "reason", signed(&std::mem::take(&mut context)));
            None
        }
        Reply::Allow => Some(("allow", None)),
        Reply::Ask(reason) => Some(("ask", Some(reason))),
        Reply::Deny(reason) => Some(("deny", Some(reason))),
    };
    if let Some((decision, reason)) = permission {
        put(&mut specific, "permissionDecision", Some(decision.into()));
        put(&mut specific, "permissionDecisionReason", signed(reason.as_slice()));
    }
    put(&mut top, "systemMessage", signed(&notices));
    put(&mut specific, "additionalContext", signed(&context).filter(|_| event != "Stop"));
    if !specific.is_empty() {
        specific.insert("hookEventName".into(), event.into());
        top.insert("hookSpecificOutput".into(), specific.into());
    }
    (!top.is_empty()).then(|| Value::Object(top).to_string())
}
