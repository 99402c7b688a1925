//! Claude Code's own tools that publish, trigger or discard something.

use serde_json::Value;

use super::prompts_in;
use crate::guard::HostAction;
use crate::model::risk::Risk;

pub const SERVICES: [&str; 4] = ["ExitWorktree", "RemoteTrigger", "Artifact", "Projects"];

/// What a call of one of them does. An action that we do not know is taken for the tool's gravest.
pub fn actions(tool: &str, input: &Value) -> Vec<HostAction> {
    let text = |key: &str| input.get(key).and_then(Value::as_str);
    let action = text("action").or(text("method")).unwrap_or_default();
    let only_looks = action
        .split('_')
        .any(|word| matches!(word, "list" | "get" | "read" | "search" | "info"));
    match (tool, action) {
        ("ExitWorktree", "keep") => Vec::new(),
        ("ExitWorktree", _) => vec![HostAction::RemovesWorktree],
        ("Artifact", "read_asset") => text("out_dir")
            .map(str::to_owned)
            .map(HostAction::WritesInto)
            .into_iter()
            .collect(),
        ("Artifact", "status" | "watch" | "unwatch" | "pin" | "unpin") => Vec::new(),
        _ if only_looks => Vec::new(),
        // It lets an agent work in the cloud under the person's account, where no hook of ours may run.
        ("RemoteTrigger", _) => {
            let prompts = prompts_in(input).into_iter().map(HostAction::Schedules);
            prompts
                .chain([HostAction::Risk(Risk::Permission, "remote-trigger")])
                .collect()
        }
        _ if action.contains("delete") => vec![HostAction::Risk(Risk::Delete, "host-delete")],
        _ => vec![HostAction::Risk(Risk::Public, "host-publish")],
    }
}
