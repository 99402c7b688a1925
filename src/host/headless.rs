//! `claude -p`, as the runner uses it: its arguments, what it is sent, and what its lines mean.

use std::time::{Duration, SystemTime};

use serde::Deserialize;
use serde_json::{Value, json};

use super::json;
use crate::model::{Time, redact, text};

pub const PROGRAM: &str = "claude";
pub const SIGN_IN_STATUS: [&str; 2] = ["auth", "status"];

/// With these, a client has no tool but those that read.
pub const READ_ONLY: [&str; 2] = ["--tools=Read,Grep,Glob", "--strict-mcp-config"];

/// Arguments with which the client would not be one fresh session that we can follow.
const RESERVED: &str = "-p --print -c --continue -r --resume --session-id --fork-session \
    -w --worktree --input-format --output-format";

pub fn reserved(arguments: &[String]) -> Option<&str> {
    arguments
        .iter()
        .filter_map(|word| word.split('=').next())
        .find(|flag| text::is_listed(RESERVED, flag))
}

/// Whether the arguments may bring a key of their own, which [`SIGN_IN_STATUS`] would not see.
pub fn may_sign_in(arguments: &[String]) -> bool {
    arguments.iter().any(|word| word.starts_with("--settings"))
}

pub fn is_signed_out(status: &str) -> bool {
    serde_json::from_str::<Value>(status)
        .is_ok_and(|status| status.get("loggedIn") == Some(&Value::Bool(false)))
}

pub fn arguments(session: &str, dollars_left: Option<f64>) -> Vec<String> {
    let usual = [
        "-p",
        "--verbose",
        "--input-format",
        "stream-json",
        "--output-format",
        "stream-json",
    ];
    let mut arguments: Vec<_> = usual
        .into_iter()
        .chain(["--session-id", session])
        .map(str::to_owned)
        .collect();
    if let Some(dollars) = dollars_left {
        arguments.extend(["--max-budget-usd".to_owned(), dollars.to_string()]);
    }
    arguments
}

/// The request that makes the client start its session, and so run our first hook, without calling
/// the model.
pub fn initialize_request() -> String {
    let request = json!({
        "type": "control_request",
        "request_id": "ccc-hook",
        "request": {"subtype": "initialize"},
    });
    request.to_string()
}

pub fn prompt(words: &str) -> String {
    json!({"type": "user", "message": {"role": "user", "content": words}}).to_string()
}

#[derive(Clone, Debug, PartialEq)]
pub enum ClientEvent {
    /// It has answered the greeting.
    Ready,
    /// A part of one of the model's replies.
    Reply(Reply),
    /// The client is trying a request again by itself, for this cause.
    Retrying(String),
    /// A usage limit applies until this time.
    LimitedUntil(Time),
    TurnEnded(Turn),
    Other,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reply {
    /// The same for each part.
    pub id: String,
    /// The tool that it calls, in a few words.
    pub doing: Option<String>,
    /// What the whole reply may have cost. The client itself says that only when a turn ends.
    pub estimated_dollars: f64,
    /// If it stands for a failed request, the kind of the failure.
    pub error: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Turn {
    pub outcome: Outcome,
    /// The cost of the whole session so far.
    pub dollars: f64,
    /// The tools that the client's own permissions refused.
    pub refused: Vec<String>,
}

/// The texts are the client's, on one line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// With the agent's last message.
    Answered(String),
    /// A rate limit, an overload or a network fault.
    TransientError(String),
    /// A bad key, no credit, or a request that will never be served.
    PermanentError(String),
    ContextFull,
    OutOfBudget,
    Other(String),
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Line {
    #[serde(rename = "type")]
    kind: String,
    subtype: Value,
    message: Value,
    error: Value,
    rate_limit_info: Value,
    is_error: Value,
    terminal_reason: Value,
    api_error_status: Value,
    result: Value,
    errors: Value,
    total_cost_usd: Value,
    permission_denials: Value,
}

/// None for a line that is not an event.
pub fn read(line: &[u8]) -> Option<ClientEvent> {
    let text = json::without_lone_surrogates(&String::from_utf8_lossy(line));
    let line: Line = serde_json::from_str(&text).ok()?;
    let event = match line.kind.as_str() {
        "" => return None,
        "control_response" => Some(ClientEvent::Ready),
        "assistant" => Some(ClientEvent::Reply(Reply {
            id: json::string(&line.message, "id")
                .unwrap_or_default()
                .to_owned(),
            doing: last_tool_call(&line.message),
            estimated_dollars: estimated_cost(&line.message),
            error: short_text(&line.error),
        })),
        "system" if line.subtype == "api_retry" => Some(ClientEvent::Retrying(
            short_text(&line.error).replace('_', " "),
        )),
        "rate_limit_event" => limit_reset(&line.rate_limit_info).map(ClientEvent::LimitedUntil),
        "result" => Some(ClientEvent::TurnEnded(turn(&line))),
        _ => None,
    };
    Some(event.unwrap_or(ClientEvent::Other))
}

/// A string from the client, on one line and with secrets redacted.
fn short_text(value: &Value) -> String {
    let line = text::one_line(text::head(value.as_str().unwrap_or_default(), 1000));
    redact::for_storage(line.trim_end_matches('.'), 200)
}

/// The message's last tool call in a few words, such as "Edit src/a.rs".
fn last_tool_call(message: &Value) -> Option<String> {
    let blocks = message.get("content")?.as_array()?;
    let call = blocks.iter().rfind(|block| block.get("input").is_some())?;
    let tool = short_text(call.get("name")?);
    let input = call.get("input")?;
    let subject = ["file_path", "description", "command", "pattern"]
        .into_iter()
        .find_map(|field| input.get(field))
        .map(short_text)
        .unwrap_or_default();
    Some(format!("{tool} {subject}").trim_end().to_owned())
}

/// From the list prices of a million tokens of input. Output costs five times as much.
fn estimated_cost(message: &Value) -> f64 {
    const WEIGHTS: [(&str, f64); 4] = [
        ("input_tokens", 1.0),
        ("cache_creation_input_tokens", 1.25),
        ("cache_read_input_tokens", 0.1),
        ("output_tokens", 5.0),
    ];
    let price = match json::string(message, "model").unwrap_or_default() {
        model if model.contains("haiku") => 1.0,
        model if model.contains("sonnet") => 3.0,
        _ => 5.0,
    };
    let tokens = WEIGHTS
        .iter()
        .filter_map(|(name, weight)| Some(message.get("usage")?.get(name)?.as_f64()? * weight));
    tokens.sum::<f64>() * price / 1e6
}

impl Outcome {
    /// A failure without a status looks like one of the network. `error` is the kind that the reply
    /// before it gave, which may show that waiting would not help.
    pub fn given(self, error: &str) -> Self {
        match (self, error) {
            (Self::TransientError(cause), "invalid_request" | "max_output_tokens") => {
                Self::Other(cause)
            }
            (Self::TransientError(cause), "cloud_credential_error") => Self::PermanentError(cause),
            (outcome, _) => outcome,
        }
    }
}

fn limit_reset(limit: &Value) -> Option<Time> {
    let is_paid_for =
        json::string(limit, "overageStatus").is_some_and(|status| status.starts_with("allowed"));
    if json::string(limit, "status") != Some("rejected") || is_paid_for {
        return None;
    }
    let seconds = limit.get("resetsAt")?.as_u64()?;
    Some(Time::from(SystemTime::UNIX_EPOCH).plus(Duration::from_secs(seconds)))
}

fn turn(line: &Line) -> Turn {
    let refused = json::items(Some(&line.permission_denials))
        .filter_map(|denial| denial.get("tool_name"))
        .map(short_text)
        .take(20)
        .collect();
    Turn {
        outcome: outcome_of(line),
        dollars: line.total_cost_usd.as_f64().unwrap_or(0.0),
        refused,
    }
}

/// The `subtype` says "success" after an API error, so it is not read.
fn outcome_of(line: &Line) -> Outcome {
    if line.is_error != true {
        return Outcome::Answered(line.result.as_str().unwrap_or_default().to_owned());
    }
    let cause = match line.errors.get(0) {
        Some(error) if line.result.is_null() => short_text(error),
        _ => short_text(&line.result),
    };
    match (
        line.terminal_reason.as_str(),
        line.api_error_status.as_u64(),
    ) {
        (Some("prompt_too_long"), _) => Outcome::ContextFull,
        (Some("budget_exhausted"), _) => Outcome::OutOfBudget,
        (Some("image_error"), _) => Outcome::Other(cause),
        (_, Some(408 | 409 | 429 | 500..)) => Outcome::TransientError(cause),
        // Without a status, the request either got no answer or was never sent for lack of a key.
        (Some("api_error"), None) if !cause.contains("/login") => Outcome::TransientError(cause),
        (Some("api_error"), _) | (_, Some(_)) => Outcome::PermanentError(cause),
        _ => Outcome::Other(cause),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outcome(reason: &str, status: Value, result: &str) -> Outcome {
        let line = json!({
            "type": "result",
            "subtype": "success",
            "is_error": true,
            "terminal_reason": reason,
            "api_error_status": status,
            "result": result,
        });
        match read(line.to_string().as_bytes()) {
            Some(ClientEvent::TurnEnded(turn)) => turn.outcome,
            other => panic!("{other:?}"),
        }
    }

    #[test]
    fn a_fault_passes_or_lasts() {
        for status in [json!(429), json!(500), json!(529), Value::Null] {
            assert_eq!(
                outcome("api_error", status, "Busy."),
                Outcome::TransientError("Busy".into())
            );
        }
        for status in [json!(400), json!(401), json!(403), json!(404)] {
            assert_eq!(
                outcome("api_error", status, "No"),
                Outcome::PermanentError("No".into())
            );
        }
        assert!(matches!(
            outcome("api_error", Value::Null, "Please run /login"),
            Outcome::PermanentError(_)
        ));
        assert_eq!(
            outcome("prompt_too_long", json!(400), ""),
            Outcome::ContextFull
        );
        assert_eq!(
            outcome("budget_exhausted", Value::Null, ""),
            Outcome::OutOfBudget
        );
    }

    #[test]
    fn only_a_limit_that_holds_has_a_reset() {
        let event = |status| {
            let info = json!({"status": status, "resetsAt": 86_400});
            json!({"type": "rate_limit_event", "rate_limit_info": info})
        };
        let day_two = Time::parse("1970-01-02").unwrap();
        assert_eq!(
            read(event("rejected").to_string().as_bytes()),
            Some(ClientEvent::LimitedUntil(day_two))
        );
        assert_eq!(
            read(event("allowed").to_string().as_bytes()),
            Some(ClientEvent::Other)
        );
        assert_eq!(read(b"\xff not JSON"), None);
    }
}
