//! Claude Code's own tools that publish, trigger or discard something.

use serde_json::Value;

use super::prompts_in;
use crate::guard::HostAction;
use crate::host::json;
use crate::model::risk::Risk;

pub const SERVICES: [&str; 4] = ["ExitWorktree", "RemoteTrigger", "Artifact", "Projects"];

/// What a call of one of them does. An action that we do not know counts as the tool's riskiest.
pub fn actions(tool: &str, input: &Value) -> Vec<HostAction> {
    let action = json::string(input, "action")
        .or(json::string(input, "method"))
        .unwrap_or_default();
    let only_reads = action
        .split('_')
        .any(|word| matches!(word, "list" | "get" | "read" | "search" | "info"));
    match (tool, action) {
        ("ExitWorktree", "keep") => Vec::new(),
        ("ExitWorktree", _) => vec![HostAction::RemovesWorktree],
        ("Artifact", "read_asset") => match json::string(input, "out_dir") {
            Some(folder) => vec![HostAction::WritesInto(folder.to_owned())],
            None => Vec::new(),
        },
        ("Artifact", "status" | "watch" | "unwatch" | "pin" | "unpin") => Vec::new(),
        _ if only_reads => Vec::new(),
        // It lets an agent work in the cloud under the person's account, where our hooks may not be
        // running.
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
