//! Claude Code's settings files, and our entries in them.

use crate::model::Word;
mod coverage;

use std::path::{Path, PathBuf};

pub use coverage::{Gap, RegisteredHook, gaps};
use serde_json::{Map, Value, json};

use super::layout::{
    DISABLE_ALL_HOOKS, FOLDER, IF_CONFIGURED, LOCAL_SETTINGS, SETTINGS, SKILLS, our_hook,
};
use super::{environment, json};
use crate::disk::files;
use crate::host::payload::HookEvent;
use crate::model::{Error, Result, text, words};
use crate::say;

/// The one source of what is registered, for `init` and for the plugin.
const TEMPLATE: &str = include_str!("../../../hooks/hooks.json");

const NOT_INSTALLED: &str = "ccc-hook is not installed here, and this project uses it for its \
    hooks, so tool calls may fail. Install it with `cargo install --locked --path .` in its source \
    folder, or put the executables from its archive on PATH. Then start Claude Code again.";

words! {
    /// Whose settings they are.
    #[derive(Default)]
    pub enum Scope {
        #[default]
        Project = "project",
        Local = "local",
        User = "user",
    }
}

impl Scope {
    /// The folder with the settings and the skills.
    pub fn folder(self, root: &Path) -> Option<PathBuf> {
        if self == Self::User {
            environment::user_folder()
        } else {
            Some(root.join(FOLDER))
        }
    }

    pub fn file(self, root: &Path) -> Option<PathBuf> {
        let name = match self {
            Self::Local => LOCAL_SETTINGS,
            Self::Project | Self::User => SETTINGS,
        };
        Some(self.folder(root)?.join(name))
    }

    pub fn skills(self, root: &Path) -> Option<PathBuf> {
        Some(self.folder(root)?.join(SKILLS))
    }
}

pub fn skill_file(skills: &Path, name: &str) -> PathBuf {
    skills.join(name).join("SKILL.md")
}

/// The local settings, as `.gitignore` names them.
pub fn local_file() -> String {
    format!("{FOLDER}/{LOCAL_SETTINGS}")
}

/// How our hooks are to be registered.
pub struct Registration {
    /// The path to write for an executable; none to leave it to PATH.
    pub absolute_path: fn(&str) -> Option<PathBuf>,
    /// It applies to every project, so the hooks must keep out of those that have not opted in.
    pub everywhere: bool,
    /// A call goes ahead if its hook cannot run.
    pub fail_open: bool,
    /// The settings are committed, so they reach people who may lack our executables.
    pub is_shared: bool,
}

impl Registration {
    fn adapt(&self, hook: &mut Map<String, Value>) {
        if let Some(Value::String(name)) = hook.get("command")
            && let Some(path) = (self.absolute_path)(name)
        {
            hook.insert("command".into(), path.display().to_string().into());
        }
        if self.everywhere {
            hook.insert("args".into(), json!([IF_CONFIGURED]));
        }
        if self.fail_open {
            hook.shift_remove("onFailure");
        }
    }
}

/// A hook for the shell, which speaks up where `program` is missing. The host itself would refuse
/// every call there, and name no program.
fn notice_if_missing(program: &str) -> Value {
    let reply = json!({
        "systemMessage": NOT_INSTALLED,
        "hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": NOT_INSTALLED},
    });
    let command = format!(
        "command -v {} >/dev/null || echo {}",
        text::shell_word(program),
        text::shell_word(&reply.to_string())
    );
    json!({"type": "command", "command": command})
}

fn hooks_of(group: &Value) -> impl Iterator<Item = &Value> {
    json::items(group.get("hooks"))
}

fn command_of(hook: &Value) -> &str {
    json::string(hook, "command").unwrap_or_default()
}

fn is_ours(hook: &Value) -> bool {
    let command = command_of(hook);
    our_hook(command).is_some() || command.contains("ccc-hook is not installed here")
}

fn invalid(path: &Path, cause: &str) -> Error {
    Error::new(say::settings_invalid(path, cause), say::mend_settings())
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings(pub(super) Map<String, Value>);

impl Settings {
    /// A file that is absent or empty has no settings.
    pub fn read(path: &Path) -> Result<Self> {
        let text = files::read_document(path)?.unwrap_or_default();
        if text.trim().is_empty() {
            return Ok(Self::default());
        }
        let parsed = serde_json::from_str(&text);
        let settings = Self(parsed.map_err(|error| invalid(path, &error.to_string()))?);
        match settings.0.get("hooks") {
            Some(Value::Object(events)) if events.values().all(Value::is_array) => Ok(settings),
            None | Some(Value::Null) => Ok(settings),
            Some(_) => Err(invalid(path, "`hooks` must map each event to a list")),
        }
    }

    /// What a scope's file says, or nothing if it cannot be read.
    pub fn of(scope: Scope, root: &Path) -> Self {
        scope
            .file(root)
            .and_then(|file| Self::read(&file).ok())
            .unwrap_or_default()
    }

    pub fn template() -> Self {
        Self(serde_json::from_str(TEMPLATE).unwrap_or_default())
    }

    pub fn text(&self) -> String {
        format!("{:#}\n", Value::Object(self.0.clone()))
    }

    pub fn entries(&self) -> Vec<RegisteredHook> {
        let mut entries = Vec::new();
        for (event, groups) in json::members(self.0.get("hooks")) {
            for group in json::items(Some(groups)) {
                entries.extend(hooks_of(group).map(|hook| RegisteredHook::new(event, group, hook)));
            }
        }
        entries
    }

    pub fn has_ours(&self) -> bool {
        self.entries().iter().any(|entry| entry.ours.is_some())
    }

    /// Whether one of our hooks is at a place such as `hooks.Stop.0`, or under it.
    pub fn has_ours_at(&self, key: &str) -> bool {
        match *key.split('.').collect::<Vec<_>>().as_slice() {
            ["hooks", event] => self
                .entries()
                .iter()
                .any(|entry| entry.event == event && entry.ours.is_some()),
            ["hooks", event, index, "hooks", position, ..] => {
                let Ok(position) = position.parse() else {
                    return false;
                };
                self.hooks_at(event, index)
                    .nth(position)
                    .is_some_and(is_ours)
            }
            ["hooks", event, index, ..] => self.hooks_at(event, index).any(is_ours),
            _ => false,
        }
    }

    /// The hooks of the group at `hooks.EVENT.INDEX`.
    fn hooks_at(&self, event: &str, index: &str) -> impl Iterator<Item = &Value> {
        let groups = self.0.get("hooks").and_then(|events| events.get(event));
        let group = index
            .parse()
            .ok()
            .and_then(|index| json::items(groups).nth(index));
        group.into_iter().flat_map(hooks_of)
    }

    /// Whether it switches every hook off. No other file can switch them on again.
    pub fn disables_hooks(&self) -> bool {
        self.0
            .get(DISABLE_ALL_HOOKS)
            .is_some_and(|value| value == true)
    }

    /// The value that it gives an environment variable.
    pub fn variable(&self, name: &str) -> Option<String> {
        match self.0.get("env")?.get(name)? {
            Value::String(text) => Some(text.clone()),
            other => Some(other.to_string()),
        }
    }

    /// The plugins that this file turns on or off, by name.
    pub fn plugins(&self) -> impl Iterator<Item = (&str, bool)> {
        json::members(self.0.get("enabledPlugins"))
            .map(|(id, enabled)| (id.split('@').next().unwrap_or(id), enabled == true))
    }

    /// Adds our hooks. One that is there already is replaced in place.
    pub fn install(&mut self, registration: &Registration) {
        let Some(Value::Object(template)) = Self::template().0.remove("hooks") else {
            return;
        };
        let mut events = match self.0.get_mut("hooks").map(Value::take) {
            Some(Value::Object(events)) => events,
            _ => Map::new(),
        };
        for (event, mut ours) in template {
            let Some(mut group) = ours.get_mut(0).map(Value::take) else {
                continue;
            };
            if let Some(Value::Object(hook)) = group.pointer_mut("/hooks/0") {
                registration.adapt(hook);
            }
            if registration.is_shared
                && event == HookEvent::SessionStart.word()
                && let Some(Value::Array(hooks)) = group.get_mut("hooks")
            {
                let program = hooks.first().map(command_of).unwrap_or_default();
                hooks.push(notice_if_missing(program));
            }
            if let Value::Array(groups) = events
                .entry(event)
                .or_insert_with(|| Value::Array(Vec::new()))
            {
                let index = remove_ours(groups).unwrap_or(groups.len());
                groups.insert(index, group);
            }
        }
        self.0.insert("hooks".into(), events.into());
    }

    /// Removes our hooks, and each group, event or `hooks` object that this leaves empty.
    pub fn uninstall(&mut self) {
        self.allow_reading_key();
        let Some(Value::Object(events)) = self.0.get_mut("hooks") else {
            return;
        };
        // The user's own empty object and empty lists are kept.
        if events.is_empty() {
            return;
        }
        events.retain(|_, groups| {
            let Value::Array(groups) = groups else {
                return true;
            };
            let had_ours = remove_ours(groups).is_some();
            !(had_ours && groups.is_empty())
        });
        if events.is_empty() {
            self.0.shift_remove("hooks");
        }
    }
}

/// Removes our hooks, and each group that had no others. Returns the index of the first group that
/// had one of ours.
fn remove_ours(groups: &mut Vec<Value>) -> Option<usize> {
    let first = groups
        .iter()
        .position(|group| hooks_of(group).any(is_ours))?;
    groups.retain_mut(|group| match group.get_mut("hooks") {
        Some(Value::Array(hooks)) if hooks.iter().any(is_ours) => {
            hooks.retain(|hook| !is_ours(hook));
            !hooks.is_empty()
        }
        _ => true,
    });
    Some(first)
}

/// No hook sees the agent's `Read` tool, so the host itself is to keep it off the signing key.
const KEY_RULE: &str = "Read(~/.local/state/ccc-hook/keys/**)";

impl Settings {
    pub fn deny_reading_key(&mut self) {
        if let Value::Object(permissions) = self.0.entry("permissions").or_insert(json!({}))
            && let Value::Array(denied) = permissions.entry("deny").or_insert(json!([]))
            && !denied.contains(&KEY_RULE.into())
        {
            denied.push(KEY_RULE.into());
        }
    }

    fn allow_reading_key(&mut self) {
        let Some(Value::Object(permissions)) = self.0.get_mut("permissions") else {
            return;
        };
        if let Some(Value::Array(denied)) = permissions.get_mut("deny")
            && let Some(index) = denied.iter().position(|rule| rule == KEY_RULE)
        {
            denied.remove(index);
            if denied.is_empty() {
                permissions.shift_remove("deny");
            }
            if permissions.is_empty() {
                self.0.shift_remove("permissions");
            }
        }
    }
}
