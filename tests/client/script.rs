//! The turns of a script.

use serde_json::{Value, json};

use crate::model::{Turn, question_in, text, tool};
use crate::support::Project;

pub fn always(block: Value) -> Turn {
    Box::new(move |_| block.clone())
}

pub fn say(words: &str) -> Turn {
    always(text(words))
}

pub fn call(name: &str, input: Value) -> Turn {
    always(tool(name, input))
}

pub fn bash(command: &str) -> Turn {
    call("Bash", json!({"command": command}))
}

pub fn write(project: &Project, name: &str, content: &str) -> Turn {
    call(
        "Write",
        json!({"file_path": project.root.join(name), "content": content}),
    )
}

/// Passes the question that it was just given to AskUserQuestion, as our messages tell a model to.
pub fn ask_as_told() -> Turn {
    Box::new(|told| tool("AskUserQuestion", question_in(told).unwrap()))
}
