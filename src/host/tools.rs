//! Claude Code's tools, and the input of each.

use serde_json::{Value, json};

use crate::model::action::{Action, Dialect, Replacement, Rewrite, ToolCall};
use crate::model::{redact, text};

/// MCP tools are named `mcp__SERVER__NAME`.
const MCP_PREFIX: &str = "mcp__";

/// What a call asks for. A tool that we do not know, or one without the input that it needs, does nothing.
pub fn call(tool: &str, input: Value) -> ToolCall {
    ToolCall { tool: tool.to_owned(), action: action(tool, input).unwrap_or(Action::Other) }
}

/// The tool and the input with which the agent would run a shell command.
pub fn shell_call(command: &str) -> (&'static str, Value) {
    ("Bash", json!({"command": command}))
}

/// The same for the same call, before and after it has run. The agent rewords a command's description
/// freely; that makes it no other call.
pub fn digest(tool: &str, input: &Value) -> String {
    let command = if tool.starts_with(MCP_PREFIX) { None } else { input.get("command") };
    text::digest(format!("{tool}\n{}", command.unwrap_or(input)))
}

/// The call in a line that is fit to show and to store.
pub fn summary(tool: &str, input: &Value) -> String {
    let line = match (field(input, "command"), path(input)) {
        (Some(command), _) => redact::keep(command, 300),
        (None, Some(path)) => redact::keep(&format!("{tool} {path}"), 300),
        (None, None) => redact::keep(&format!("{tool} {input}"), 300),
    };
    line.replace('\n', " ⏎ ")
}

/// The change that a file tool of an MCP server is given, as whole content or as edits.
pub(super) fn rewrite_in(input: &Value) -> Rewrite {
    match field(input, "content") {
        Some(content) => Rewrite::Whole(content.to_owned()),
        None => replacements(input).unwrap_or(Rewrite::Unknown),
    }
}

fn action(tool: &str, mut input: Value) -> Option<Action> {
    match tool {
        "Bash" | "Monitor" | "PowerShell" => Some(Action::Run {
            dialect: if tool == "PowerShell" { Dialect::PowerShell } else { Dialect::Posix },
            command: take(&mut input, "command")?,
            in_background: tool == "Monitor" || is_set(&input, "run_in_background"),
        }),
        "Write" | "Edit" | "MultiEdit" | "NotebookEdit" => {
            let path = path(&input)?.to_owned();
            let rewrite = match tool {
                "Write" => take(&mut input, "content").map(Rewrite::Whole),
                "NotebookEdit" => take(&mut input, "new_source").map(Rewrite::Cell),
                _ => replacements(&input),
            };
            Some(Action::ChangeFile { path, rewrite: rewrite.unwrap_or(Rewrite::Unknown) })
        }
        "CronCreate" | "ScheduleWakeup" => Some(Action::Schedule { prompt: take(&mut input, "prompt")? }),
        "AskUserQuestion" => Some(Action::Ask),
        "Read" | "Grep" | "Glob" => Some(Action::Read),
        _ => {
            let qualified = tool.strip_prefix(MCP_PREFIX)?;
            let (server, name) = qualified.rsplit_once("__").unwrap_or(("", qualified));
            Some(Action::Service { server: server.to_owned(), name: name.to_owned(), input })
        }
    }
}

/// The list under `edits`, or else the one edit that the input is.
fn replacements(input: &Value) -> Option<Rewrite> {
    let edits = match input.get("edits") {
        Some(Value::Array(edits)) => edits,
        _ => std::slice::from_ref(input),
    };
    edits.iter().map(replacement).collect::<Option<_>>().map(Rewrite::Replacements)
}

fn replacement(edit: &Value) -> Option<Replacement> {
    Some(Replacement {
        old: field(edit, "old_string").or(field(edit, "oldText"))?.to_owned(),
        new: field(edit, "new_string").or(field(edit, "newText"))?.to_owned(),
        everywhere: is_set(edit, "replace_all"),
    })
}

fn path(input: &Value) -> Option<&str> {
    field(input, "file_path").or(field(input, "notebook_path"))
}

fn field<'a>(input: &'a Value, key: &str) -> Option<&'a str> {
    input.get(key)?.as_str()
}

/// Moves a text out of the input, since it may be megabytes long.
fn take(input: &mut Value, key: &str) -> Option<String> {
    match input.get_mut(key)?.take() {
        Value::String(text) => Some(text),
        _ => None,
    }
}

fn is_set(input: &Value, key: &str) -> bool {
    input.get(key) == Some(&Value::Bool(true))
}
