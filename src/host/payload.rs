//! A hook's input. The host owns its shape, so fields are read one at a time and one of the wrong
//! type counts as absent.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::PathBuf;

use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_json::value::RawValue;

use super::json::{self, without_lone_surrogates};
use super::question::Dialog;
use super::tools::{self, ToolUse};
use super::transcript;
use crate::engine::{Failure, PlanAccepted, Stop};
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

    /// The event, or none if it is not one of this hook's.
    pub fn event(&self, hook: Hook) -> Option<HookEvent> {
        let mut events = events_of(hook).iter().copied();
        match self.get::<String>("hook_event_name") {
            Some(name) => events.find(|event| event.to_string() == name),
            None => events.next(),
        }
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

    /// A fingerprint of the event. It hashes only both ends and the length, so a large event takes
    /// no longer.
    pub fn fingerprint(&self) -> String {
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
        let launched_in = json::string(&workspace, "project_dir").map(PathBuf::from);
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

    /// What follows `/ccc`, if that is the command. A prefix, as in `/NAME:ccc`, is accepted only
    /// from a plugin, since the agent could create a skill of any other source and schedule it.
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
        if let Some(input) = self.fields.get("tool_input")
            && let Some(abridged) = ToolUse::of_long_input(&tool, input.get())
        {
            return abridged;
        }
        ToolUse::new(&tool, self.get("tool_input").unwrap_or_default())
    }

    /// What the tool does, if that is only to read or to ask. Its name shows that, so its input is
    /// not parsed.
    pub fn harmless_action(&self) -> Option<Action> {
        match tools::call(&self.text("tool_name"), Value::Null).action {
            action @ (Action::Read | Action::Ask) => Some(action),
            _ => None,
        }
    }

    /// The settings file that has changed.
    pub fn settings_file(&self) -> String {
        text::clip(
            &self.get("file_path").unwrap_or_else(|| self.text("source")),
            300,
        )
    }

    pub fn is_about_plan(&self) -> bool {
        self.text("tool_name") == "ExitPlanMode"
    }

    pub fn is_planning(&self) -> bool {
        self.text("permission_mode") == "plan"
    }

    /// None for a subagent's plan, which no person is shown.
    pub fn accepted_plan(&self) -> Option<PlanAccepted> {
        let response: Value = self.get("tool_response")?;
        if json::is_true(&response, "isAgent") {
            return None;
        }
        Some(PlanAccepted {
            path: json::string(&response, "filePath")?.to_owned(),
            text: json::string(&response, "plan")?.to_owned(),
        })
    }

    pub fn answers(&self) -> Vec<Answer> {
        self.get::<Dialog>("tool_response")
            .unwrap_or_default()
            .answers()
    }

    /// What a tool failed with, unless a person interrupted it.
    pub fn error(&self) -> Option<String> {
        if self.get("is_interrupt") == Some(true) {
            return None;
        }
        Some(self.text("error"))
    }

    pub fn stop(&self) -> Stop {
        let mut background: Vec<Value> = self.get("background_tasks").unwrap_or_default();
        let wakeups: Vec<Value> = self.get("session_crons").unwrap_or_default();
        background.extend(
            wakeups
                .iter()
                .map(|_| serde_json::json!({"status": "running"})),
        );
        Stop {
            message: self.last_assistant_message().unwrap_or_default(),
            again: self.get("stop_hook_active").unwrap_or_default(),
            background: background
                .iter()
                .map(background_work)
                .max()
                .unwrap_or_default(),
            is_planning: self.is_planning(),
            bypasses_permissions: self.bypasses_permissions(),
        }
    }

    fn last_assistant_message(&self) -> Option<String> {
        if let Some(message) = self.get("last_assistant_message") {
            return Some(message);
        }
        transcript::last_assistant_text(&self.get::<PathBuf>("transcript_path")?)
    }

    /// None for a subagent's failure, since the session goes on.
    pub fn failure(&self) -> Option<Failure> {
        if self.get::<String>("agent_id").is_some() {
            return None;
        }
        Some(Failure {
            kind: self.text("error").replace('_', " "),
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

fn background_work(task: &Value) -> Background {
    if json::string(task, "status") != Some("running") {
        return Background::Nothing;
    }
    match json::string(task, "type") {
        Some("subagent" | "workflow") => Background::Agent,
        _ => Background::Command,
    }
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
