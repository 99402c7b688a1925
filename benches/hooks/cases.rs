//! The events that are timed.

use serde_json::{Value, json};

const COMMAND: &str = "cd src && cargo test --all 2>&1 | tail -20; git status --short > /dev/null && grep -rn \"total\" .";
const PROMPT: &str = "rename total to subtotal in src/app.rs and its callers, then run the tests";

pub struct Case {
    pub name: &'static str,
    pub hook: &'static str,
    pub event: Value,
    /// What its reply must hold; an empty one must be empty.
    pub reply: &'static str,
}

impl Case {
    /// Whether it uses up the workflow's tasks.
    pub fn advances(&self) -> bool {
        self.reply == "Task "
    }
}

pub fn all() -> Vec<Case> {
    let case = |name, hook, reply, event| Case {
        name,
        hook,
        event,
        reply,
    };
    let write = |path| json!({"file_path": path, "content": "pub fn export() {}\n".repeat(40)});
    let tool = |event, name, input| json!({"hook_event_name": event, "tool_name": name, "tool_input": input});
    let stop = |session, said| json!({"hook_event_name": "Stop", "session_id": session, "last_assistant_message": said});
    vec![
        case(
            "`pre-tool`, a new file",
            "pre-tool",
            "",
            tool("PreToolUse", "Write", write("ROOT/src/export.rs")),
        ),
        case(
            "`pre-tool`, replacing a file",
            "pre-tool",
            "",
            tool("PreToolUse", "Write", write("ROOT/src/app.rs")),
        ),
        case(
            "`pre-tool`, compound Bash",
            "pre-tool",
            "",
            tool("PreToolUse", "Bash", json!({"command": COMMAND})),
        ),
        case(
            "`pre-tool`, confirmed",
            "pre-tool",
            "\"ask\"",
            tool(
                "PreToolUse",
                "Bash",
                json!({"command": "terraform destroy"}),
            ),
        ),
        case(
            "`pre-tool`, denied",
            "pre-tool",
            "people-only",
            tool(
                "PreToolUse",
                "Bash",
                json!({"command": "ccc-hook approve 3"}),
            ),
        ),
        case(
            "`post-tool`, Write",
            "post-tool",
            "",
            tool("PostToolUse", "Write", write("ROOT/src/export.rs")),
        ),
        case(
            "`post-tool`, Bash",
            "post-tool",
            "",
            tool("PostToolUse", "Bash", json!({"command": COMMAND})),
        ),
        case(
            "`user-prompt`",
            "user-prompt",
            "",
            json!({"hook_event_name": "UserPromptSubmit", "prompt": PROMPT}),
        ),
        case(
            "`session-start`",
            "session-start",
            "Task ",
            json!({"hook_event_name": "SessionStart", "source": "compact"}),
        ),
        case(
            "`stop`, advancing nothing",
            "stop",
            "",
            stop("second", "It is in src/app.rs."),
        ),
        case(
            "`stop`, advancing",
            "stop",
            "Task ",
            stop("current", "Done. TASK_COMPLETE"),
        ),
    ]
}
