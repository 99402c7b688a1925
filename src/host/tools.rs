//! Claude Code's tools, and the input of each.

use std::io::{self, Write};

use serde::Deserialize;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::json;
use super::layout::{SERVICES, abridge};
use super::question::Dialog;
use crate::engine::CallId;
use crate::guard::TRUNCATED;
use crate::model::action::{Action, Dialect, Replacement, Rewrite, ToolCall};
use crate::model::{Question, text};

/// MCP tools are named `mcp__SERVER__NAME`.
const MCP_PREFIX: &str = "mcp__";

const ASK: &str = "AskUserQuestion";
/// How much of a call's text is kept, which is more than any message shows.
const MAX_SUMMARY_CHARACTERS: usize = 4400;

/// One use of a tool, in our terms.
pub struct ToolUse {
    pub id: CallId,
    pub call: ToolCall,
    /// What it asks the person, if it is a dialog that can be read.
    pub questions: Option<Vec<Question<String>>>,
}

impl ToolUse {
    pub fn new(tool: &str, input: Value) -> Self {
        let dialog = if tool == ASK {
            Dialog::deserialize(&input).ok()
        } else {
            None
        };
        Self {
            id: identify(tool, &input),
            questions: dialog.map(Dialog::questions),
            call: call(tool, input),
        }
    }

    /// A call of a service whose input is too long to parse whole; none for any other.
    ///
    /// `json` is the input as the host wrote it. It is hashed in place, and only its short fields
    /// are copied.
    pub fn of_long_input(tool: &str, json: &str) -> Option<Self> {
        let is_service = tool.starts_with(MCP_PREFIX) || SERVICES.contains(&tool);
        if !is_service || json.len() <= abridge::MAX_WHOLE_BYTES {
            return None;
        }
        let mut abridged = Self::new(tool, abridge::object(json));
        let hash = Sha256::new().chain_update(tool).chain_update(json);
        abridged.id.digest = text::hex(&hash.finalize());
        Some(abridged)
    }

    /// A shell command, as the agent would run it.
    pub fn shell(command: &str) -> Self {
        Self::new("Bash", json!({"command": command}))
    }
}

/// What a call asks for. A tool that we do not know, or one without the input that it needs, is
/// [`Action::Other`].
pub fn call(tool: &str, input: Value) -> ToolCall {
    ToolCall {
        tool: tool.to_owned(),
        action: action(tool, input).unwrap_or(Action::Other),
    }
}

/// A shell call is identified by its command alone, since the agent rewords the description freely.
fn identify(tool: &str, input: &Value) -> CallId {
    let command = if tool.starts_with(MCP_PREFIX) {
        None
    } else {
        input.get("command")
    };
    let mut writer = HashingWriter {
        hash: Sha256::new_with_prefix(format!("{tool}\n")),
        head: Vec::new(),
    };
    // Writing to it cannot fail.
    let _ = serde_json::to_writer(&mut writer, command.unwrap_or(input));
    let words = match (json::string(input, "command"), path(input)) {
        (Some(command), _) => text::head(command.trim(), MAX_SUMMARY_CHARACTERS).to_owned(),
        (None, Some(path)) => format!("{tool} {}", text::head(path, MAX_SUMMARY_CHARACTERS)),
        (None, None) => format!(
            "{tool} {}",
            text::head(
                &String::from_utf8_lossy(&writer.head),
                MAX_SUMMARY_CHARACTERS
            )
        ),
    };
    CallId {
        digest: text::hex(&writer.hash.finalize()),
        words,
    }
}

/// Hashes what is written to it, and keeps only its start.
struct HashingWriter {
    hash: Sha256,
    head: Vec<u8>,
}

impl Write for HashingWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.hash.update(bytes);
        // A character takes up to four bytes.
        let room = (4 * MAX_SUMMARY_CHARACTERS).saturating_sub(self.head.len());
        self.head.extend(bytes.iter().take(room));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The change that a file tool of an MCP server is given, as whole content or as edits.
pub(super) fn rewrite_in(input: &Value) -> Rewrite {
    match json::string(input, "content") {
        Some(TRUNCATED) => Rewrite::Unknown,
        Some(content) => Rewrite::Whole(content.to_owned()),
        None => replacements(input).unwrap_or(Rewrite::Unknown),
    }
}

fn action(tool: &str, mut input: Value) -> Option<Action> {
    match tool {
        "Bash" | "Monitor" | "PowerShell" => Some(Action::Run {
            dialect: if tool == "PowerShell" {
                Dialect::PowerShell
            } else {
                Dialect::Posix
            },
            command: take(&mut input, "command")?,
            in_background: tool == "Monitor" || json::is_true(&input, "run_in_background"),
        }),
        "Write" | "Edit" | "MultiEdit" | "NotebookEdit" => {
            let path = path(&input)?.to_owned();
            let rewrite = match tool {
                "Write" => take(&mut input, "content").map(Rewrite::Whole),
                "NotebookEdit" => take(&mut input, "new_source").map(Rewrite::Cell),
                _ => replacements(&input),
            };
            Some(Action::ChangeFile {
                path,
                rewrite: rewrite.unwrap_or(Rewrite::Unknown),
            })
        }
        "CronCreate" | "ScheduleWakeup" => Some(Action::Schedule {
            prompt: take(&mut input, "prompt")?,
        }),
        ASK => Some(Action::Ask),
        "Read" | "Grep" | "Glob" => Some(Action::Read),
        _ if SERVICES.contains(&tool) => Some(Action::Service {
            server: String::new(),
            name: tool.to_owned(),
            input,
        }),
        _ => {
            let qualified = tool.strip_prefix(MCP_PREFIX)?;
            let (server, name) = qualified.rsplit_once("__").unwrap_or(("", qualified));
            Some(Action::Service {
                server: server.to_owned(),
                name: name.to_owned(),
                input,
            })
        }
    }
}

/// The list under `edits`, or else the one edit that the input is.
fn replacements(input: &Value) -> Option<Rewrite> {
    let edits = match input.get("edits") {
        Some(Value::Array(edits)) => edits,
        _ => std::slice::from_ref(input),
    };
    edits
        .iter()
        .map(replacement)
        .collect::<Option<_>>()
        .map(Rewrite::Replacements)
}

fn replacement(edit: &Value) -> Option<Replacement> {
    Some(Replacement {
        old: json::string(edit, "old_string")
            .or(json::string(edit, "oldText"))?
            .to_owned(),
        new: json::string(edit, "new_string")
            .or(json::string(edit, "newText"))
            .filter(|new| *new != TRUNCATED)?
            .to_owned(),
        everywhere: json::is_true(edit, "replace_all"),
    })
}

fn path(input: &Value) -> Option<&str> {
    json::string(input, "file_path").or(json::string(input, "notebook_path"))
}

/// Moves a text out of the input, since it may be megabytes long.
fn take(input: &mut Value, key: &str) -> Option<String> {
    match input.get_mut(key)?.take() {
        Value::String(text) => Some(text),
        _ => None,
    }
}
