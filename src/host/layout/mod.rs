//! What the guard must know of Claude Code: where it keeps our hooks, and how it can be made to
//! skip them.

pub(super) mod abridge;
mod client;
mod registration;
mod services;

use std::path::PathBuf;

pub use registration::{IF_CONFIGURED, our_hook, program_of};
use serde_json::Value;
pub(super) use services::SERVICES;

use super::loading::DISABLING_VARIABLES;
use super::{environment, json, tools};
use crate::disk::env;
use crate::guard::{ClientLaunch, ClientRun, Host, HostAction, HostNames, OwnPath};
use crate::model::action::Rewrite;
use crate::model::ours;

pub(super) const FOLDER: &str = ".claude";
pub(super) const SETTINGS: &str = "settings.json";
pub(super) const LOCAL_SETTINGS: &str = "settings.local.json";
pub(super) const SKILLS: &str = "skills";
/// The setting that switches every hook off.
pub(super) const DISABLE_ALL_HOOKS: &str = "disableAllHooks";
/// The variable that moves the user's own folder.
pub(super) const FOLDER_VARIABLE: &str = "CLAUDE_CONFIG_DIR";

const NAMES: HostNames = HostNames {
    clients: &["claude", "claude-code"],
    folder: FOLDER,
    settings: &[SETTINGS, LOCAL_SETTINGS],
    skills: SKILLS,
    root_variable: environment::PROJECT_VARIABLE,
    folder_variable: FOLDER_VARIABLE,
    session_variable: environment::SESSION_VARIABLE,
    marks_in_paths: &[
        "*.claude/settings.*",
        "*.claude/skills/ccc*",
        "*CLAUDE_CONFIG_DIR/settings.*",
    ],
    marks_in_code: &["*.claude/settings*.json", DISABLE_ALL_HOOKS],
};

pub struct ClaudeCode;

impl Host for ClaudeCode {
    fn names(&self) -> &'static HostNames {
        &NAMES
    }

    fn owned(&self, names: &[&str]) -> Option<OwnPath> {
        match names.strip_prefix(&[FOLDER])? {
            [] | [SKILLS | "plugins"] => Some(OwnPath::Holder),
            [name] if NAMES.settings.contains(name) => Some(OwnPath::Settings),
            ["scheduled_tasks.json"] => Some(OwnPath::Schedule),
            [SKILLS, ours::COMMAND_SKILL | "interview", ..] => Some(OwnPath::Installed),
            ["plugins", rest @ ..] if rest.iter().any(|name| is_our_plugin(name)) => {
                Some(OwnPath::Installed)
            }
            _ => None,
        }
    }

    fn moved_folder(&self) -> Option<PathBuf> {
        env::path(FOLDER_VARIABLE)
    }

    fn own_tool(&self, tool: &str, input: &Value) -> Option<Vec<HostAction>> {
        if !SERVICES.contains(&tool) {
            return None;
        }
        Some(services::actions(tool, input))
    }

    fn weakens_hooks(&self, before: &str, after: &str) -> bool {
        registration::weakens(before, after)
    }

    /// Content that is not JSON is taken for one prompt.
    fn scheduled_prompts(&self, content: &str) -> Vec<String> {
        match serde_json::from_str(content) {
            Ok(tasks) => prompts_in(&tasks),
            Err(_) => vec![content.to_owned()],
        }
    }

    fn rewrite_in(&self, input: &Value) -> Rewrite {
        tools::rewrite_in(input)
    }

    fn judge_client(
        &self,
        launch: &ClientLaunch,
        content: &mut dyn FnMut(&str) -> Option<String>,
    ) -> ClientRun {
        client::judge(launch, content)
    }
}

/// A plugin's name may be followed by its marketplace or its version.
fn is_our_plugin(name: &str) -> bool {
    name.starts_with(ours::PROGRAM)
}

/// Whether this environment variable disables our hooks, tells them which project or session they
/// serve, or tells the client where the user's hooks are.
fn affects_hooks(variable: &str) -> bool {
    DISABLING_VARIABLES.contains(&variable)
        || variable == ours::ROOT_VARIABLE
        || variable == FOLDER_VARIABLE
        || variable.starts_with("CLAUDE_CODE_SESSION_")
}

/// Every `prompt`, at any depth. The JSON parser has bounded the depth.
fn prompts_in(value: &Value) -> Vec<String> {
    match value {
        Value::Array(items) => items.iter().flat_map(prompts_in).collect(),
        Value::Object(members) => {
            let mut prompts = Vec::new();
            if let Some(prompt) = json::string(value, "prompt") {
                prompts.push(prompt.to_owned());
            }
            prompts.extend(members.values().flat_map(prompts_in));
            prompts
        }
        _ => Vec::new(),
    }
}
