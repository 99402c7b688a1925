//! A hook's output.

use serde::Serialize;

use super::payload::HookEvent;
use crate::model::{Message, Messages, is_default, text};
use crate::say::Voice;

/// The host cuts longer texts.
const MAX_CHARACTERS: usize = 9_500;

#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub enum Reply {
    NoObjection,
    /// At Stop, "keep working"; for a prompt, "show this and make no model call".
    Block(Message),
    Allow,
    /// The tool is to have this input in place of its own.
    Amend(serde_json::Value),
    Ask(Message),
    Deny(Message),
}

#[derive(Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
struct Output {
    #[serde(skip_serializing_if = "is_default")]
    decision: Option<&'static str>,
    #[serde(skip_serializing_if = "is_default")]
    reason: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    system_message: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    terminal_sequence: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    hook_specific_output: HookSpecificOutput,
}

#[derive(Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
struct HookSpecificOutput {
    #[serde(skip_serializing_if = "is_default")]
    permission_decision: Option<&'static str>,
    #[serde(skip_serializing_if = "is_default")]
    permission_decision_reason: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    additional_context: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    updated_input: Option<serde_json::Value>,
    hook_event_name: Option<HookEvent>,
}

/// The JSON to print; none when there is nothing to say.
pub fn render(event: HookEvent, reply: Reply, messages: Messages, voice: Voice) -> Option<String> {
    let Messages {
        notices,
        mut context,
        alerts,
    } = messages;

    let mut output = Output {
        system_message: field_text(notices, voice),
        ..Output::default()
    };
    if matches!(event, HookEvent::Stop | HookEvent::StopFailure) {
        output.terminal_sequence = alerts.first().map(|alert| notification(&voice.say(alert)));
    }
    let specific = &mut output.hook_specific_output;
    match reply {
        // At Stop, any context keeps the agent working. A block would too, but is shown as a fault.
        Reply::NoObjection if event == HookEvent::Stop => context.clear(),
        Reply::Block(reason) if event == HookEvent::Stop => context.push(reason),
        Reply::NoObjection => {}
        Reply::Amend(input) => specific.updated_input = Some(input),
        Reply::Block(reason) => {
            // A blocked prompt never reaches the agent.
            context.clear();

            output.decision = Some("block");
            output.reason = field_text(vec![reason], voice);
        }
        Reply::Allow => specific.permission_decision = Some("allow"),
        Reply::Ask(reason) => {
            specific.permission_decision = Some("ask");
            specific.permission_decision_reason = field_text(vec![reason], voice);
        }
        Reply::Deny(reason) => {
            specific.permission_decision = Some("deny");
            specific.permission_decision_reason = field_text(vec![reason], voice);
        }
    }
    specific.additional_context = field_text(context, voice);
    if !is_default(specific) {
        specific.hook_event_name = Some(event);
    }
    if is_default(&output) {
        None
    } else {
        serde_json::to_string(&output).ok()
    }
}

/// The messages as one text that starts with our name. None if there are no messages.
fn field_text(messages: Vec<Message>, voice: Voice) -> Option<String> {
    if messages.is_empty() {
        return None;
    }
    let text = voice.say(&Message::lines(messages));
    Some(fitted(&format!("ccc-hook: {text}")))
}

/// The escape sequence that makes a terminal show a notification: OSC 9.
pub fn notification(words: &str) -> String {
    format!(
        "\x1b]9;ccc-hook: {}\x07",
        text::clip(&text::one_line(words), 200)
    )
}

/// Cuts the middle out of a text that is too long for the host.
fn fitted(words: &str) -> String {
    let words = text::printable(words);
    if text::head(&words, MAX_CHARACTERS).len() == words.len() {
        return words;
    }
    // The next step usually comes last.
    format!(
        "{}\n…\n{}",
        text::head(&words, MAX_CHARACTERS / 2),
        text::tail(&words, MAX_CHARACTERS / 2)
    )
}
