//! A real event for each hook, with which `doctor` tries it.

use serde_json::{Value, json};

use crate::model::ours::Hook;

/// The state of the project that a trial runs in.
pub const STATE: &str = r#"{"phase": "execution", "totalTasks": 2}"#;

/// An event for the hook, and text that its reply must contain.
pub fn of(hook: Hook) -> (Value, &'static str) {
    match hook {
        Hook::SessionStart => (
            json!({"hook_event_name": "SessionStart", "source": "startup"}),
            "additionalContext",
        ),
        Hook::UserPrompt => (
            json!({"hook_event_name": "UserPromptSubmit", "prompt": "deploy to production"}),
            "interview",
        ),
        Hook::PreTool => (
            shell_call("PreToolUse", "ccc-hook approve 1"),
            "people-only",
        ),
        Hook::PostTool => (shell_call("PostToolUse", "ls"), "Adopted"),
        Hook::Stop => (
            json!({"hook_event_name": "Stop", "last_assistant_message": "TASK_COMPLETE"}),
            "Task 2 of 2",
        ),
    }
}

fn shell_call(event: &str, command: &str) -> Value {
    json!({"hook_event_name": event, "tool_name": "Bash", "tool_input": {"command": command}})
}
