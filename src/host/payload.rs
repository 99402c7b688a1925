//! A hook's input. The host owns its shape, so fields are read one at a time and an odd one is simply absent.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::PathBuf;

use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_json::value::RawValue;

use super::question::Dialog;
use super::tools::{self, ToolUse};
use super::transcript;
use crate::engine::{Failure, Stop};
use crate::model::action::Action;
use crate::model::ours::{self, Hook};
use crate::model::{Answer, SessionId, text, words};
use crate::workflow::task_loop::Background;

const MAX_BYTES: u64 = 64 * 1024 * 1024;

words! {
    /// The host's events that we are registered for.
    pub enum HookEvent {
        SessionStart = "SessionStart",
        SessionEnd = "SessionEnd",
        Prompt = "UserPromptSubmit",
        SlashCommand = "UserPromptExpansion",
        BeforeTool = "PreToolUse",
        BeforeSkillCommand = "PreSkillShellCommand",
        SettingsChange = "ConfigChange",
        AfterTool = "PostToolUse",
        ToolFailed = "PostToolUseFailure",
        Stop = "Stop",
        StopFailure = "StopFailure",
    }
}

/// The hook's events. An input that names none is taken for the first.
pub fn events_of(hook: Hook) -> &'static [HookEvent] {
    match hook {
        Hook::SessionStart => &[HookEvent::SessionStart, HookEvent::SessionEnd],
        Hook::UserPrompt => &[HookEvent::Prompt, HookEvent::SlashCommand],
        Hook::PreTool => &[
            HookEvent::BeforeTool,
            HookEvent::BeforeSkillCommand,
            HookEvent::SettingsChange,
        ],
        Hook::PostTool => &[HookEvent::AfterTool, HookEvent::ToolFailed],
        Hook::Stop => &[HookEvent::Stop, HookEvent::StopFailure],
    }
}

/// All of the input, or why it is refused.
pub fn read(input: impl Read) -> Result<String, String> {
    let mut bytes = Vec::with_capacity(4096);
    input
        .take(MAX_BYTES + 1)
        .read_to_end(&mut bytes)
        .map_err(|error| format!("stdin cannot be read: {error}"))?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err("stdin is over 64 MiB".into());
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

pub struct Payload<'a> {
    json: &'a str,
    fields: BTreeMap<String, &'a RawValue>,
}

impl<'a> Payload<'a> {
    pub fn parse(input: &'a str) -> Result<Self, String> {
        serde_json::from_str(input.trim_start_matches('\u{feff}'))
            .map(|fields| Self {
                json: input,
                fields,
            })
            .map_err(|error| {
                format!(
                    "stdin is not a JSON object: {}",
                    text::clip(&text::one_line(&error.to_string()), 120)
                )
            })
    }

    fn get<T: DeserializeOwned>(&self, field: &str) -> Option<T> {
        let json = self.fields.get(field)?.get();
        serde_json::from_str(json)
            .or_else(|_| serde_json::from_str(&without_lone_surrogates(json)))
            .ok()
    }

    fn text(&self, field: &str) -> String {
        self.get(field).unwrap_or_default()
    }

    /// None if it is not one of the hook's.
    pub fn event(&self, hook: Hook) -> Option<HookEvent> {
        let named = self.get::<String>("hook_event_name");
        events_of(hook).iter().copied().find(|event| {
            named
                .as_ref()
                .is_none_or(|named| *named == event.to_string())
        })
    }

    pub fn session(&self) -> SessionId {
        let id = text::one_line(text::head(&self.text("session_id"), 128));
        if id.is_empty() {
            SessionId::shared()
        } else {
            SessionId::new(id)
        }
    }

    pub fn as_json(&self) -> &'a str {
        self.json
    }

    /// Tells one event from another, in a time that does not grow with its size.
    pub fn mark(&self) -> String {
        const END: usize = 2048;
        let start = text::head(self.json, END);
        let end = text::tail(self.json, END);
        text::short_digest(format!("{start}{end}{}", self.json.len()), 12)
    }

    pub fn cwd(&self) -> Option<PathBuf> {
        self.get("cwd")
    }

    /// The session and the folder that a status line is drawn for.
    pub fn status_line(&self) -> Option<(SessionId, Option<PathBuf>)> {
        let workspace = self.get::<Value>("workspace").unwrap_or_default();
        let launched_in = workspace
            .get("project_dir")
            .and_then(Value::as_str)
            .map(PathBuf::from);
        Some((self.get("session_id")?, launched_in.or_else(|| self.cwd())))
    }

    /// Whether the session starts or ends because of `/clear`.
    pub fn is_clear(&self) -> bool {
        self.text("source") == "clear" || self.text("reason") == "clear"
    }

    pub fn is_compacted(&self) -> bool {
        self.text("source") == "compact"
    }

    pub fn prompt(&self) -> String {
        self.text("prompt")
    }

    /// What follows `/ccc`, if that is the command. Only a plugin's skill has a prefix: the agent could make one
    /// of any other source, and schedule it.
    pub fn our_arguments(&self) -> Option<String> {
        let name = self.text("command_name");
        let skill = match name.rsplit_once(':') {
            Some((_, skill)) if self.text("command_source") == "plugin" => skill,
            _ => &name,
        };
        (skill == ours::COMMAND_SKILL).then(|| self.text("command_args"))
    }

    pub fn tool_use(&self) -> ToolUse {
        let tool = self.text("tool_name");
        let abridged = self
            .fields
            .get("tool_input")
            .and_then(|input| ToolUse::of_long_input(&tool, input.get()));
        abridged.unwrap_or_else(|| ToolUse::new(&tool, self.get("tool_input").unwrap_or_default()))
    }

    /// What the tool does, if that is only to read or to ask. Its name tells, so its input is not parsed.
    pub fn harmless_action(&self) -> Option<Action> {
        Some(tools::call(&self.text("tool_name"), Value::Null).action)
            .filter(|action| matches!(action, Action::Read | Action::Ask))
    }

    /// The settings file that has changed.
    pub fn settings_file(&self) -> String {
        text::clip(
            &self.get("file_path").unwrap_or_else(|| self.text("source")),
            300,
        )
    }

    pub fn answers(&self) -> Vec<Answer> {
        self.get::<Dialog>("tool_response")
            .unwrap_or_default()
            .answers()
    }

    /// What a tool failed with, unless a person interrupted it.
    pub fn error(&self) -> Option<String> {
        (self.get("is_interrupt") != Some(true)).then(|| self.text("error"))
    }

    pub fn stop(&self) -> Stop {
        let from_transcript =
            || transcript::last_assistant_text(&self.get::<PathBuf>("transcript_path")?);
        let running = |task: &Value| match task.get("type").and_then(Value::as_str) {
            _ if task.get("status").is_none_or(|status| status != "running") => Background::Nothing,
            Some("subagent" | "workflow") => Background::Agent,
            _ => Background::Command,
        };
        let background: Vec<Value> = self.get("background_tasks").unwrap_or_default();
        Stop {
            message: self
                .get("last_assistant_message")
                .or_else(from_transcript)
                .unwrap_or_default(),
            again: self.get("stop_hook_active").unwrap_or_default(),
            background: background.iter().map(running).max().unwrap_or_default(),
            is_planning: self.text("permission_mode") == "plan",
            unprompted: self.bypasses_permissions(),
        }
    }

    /// None for a subagent's, which the session outlives.
    pub fn failure(&self) -> Option<Failure> {
        let kind = self.text("error").replace('_', " ");
        self.get::<String>("agent_id").is_none().then(|| Failure {
            kind,
            message: self.text("last_assistant_message"),
        })
    }

    pub fn bypasses_permissions(&self) -> bool {
        self.text("permission_mode") == "bypassPermissions"
    }

    /// Whether an `ask` would reach a person as a dialog.
    pub fn shows_dialogs(&self) -> bool {
        !matches!(
            self.text("permission_mode").as_str(),
            "bypassPermissions" | "dontAsk"
        )
    }
}

/// JavaScript writes half of a cut emoji as an escape that is no character. Each becomes U+FFFD.
pub fn without_lone_surrogates(json: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix('u')?.get(..4)?, 16).ok();
    let (mut mended, mut rest) = (String::with_capacity(json.len()), json);
    while let Some((plain, escaped)) = rest.split_once('\\') {
        let next = escaped
            .get(5..)
            .and_then(|after| after.strip_prefix('\\'))
            .and_then(unit);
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
        let event =
            Payload::parse(r#"{"a": "\ud83d \ud83d\ude00 \\ud83d \ude00", "b": 7}"#).unwrap();
        assert_eq!(event.text("a"), "\u{fffd} 😀 \\ud83d \u{fffd}");
        assert_eq!(
            (event.text("b"), event.session()),
            (String::new(), SessionId::shared())
        );
    }
}
