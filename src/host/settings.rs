//! Claude Code's settings files, and our entries in them.

use std::fmt;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value};

use super::layout::our_hook;
pub use super::layout::{IF_CONFIGURED, program_of};
use crate::disk::env;
use crate::disk::files;
use crate::model::error::{Error, Result};
use crate::model::ours::Hook;

/// The one source of what is registered, for `init` and for the plugin.
const TEMPLATE: &str = include_str!("../../hooks/hooks.json");

pub const HOOKS: [&str; 5] = [
    Hook::SessionStart.name(),
    Hook::UserPrompt.name(),
    Hook::PreTool.name(),
    Hook::PostTool.name(),
    Hook::Stop.name(),
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Scope {
    /// .claude/settings.json, shared with the team
    #[default]
    Project,
    /// .claude/settings.local.json, for you in this project
    Local,
    /// ~/.claude/settings.json, for you in every project that has our preferences or state
    User,
}

impl Scope {
    pub const ALL: [Self; 3] = [Self::Project, Self::Local, Self::User];

    /// The folder with the settings and the skills.
    pub fn folder(self, root: &Path) -> Option<PathBuf> {
        if self == Self::User { env::claude_folder() } else { Some(root.join(".claude")) }
    }

    pub fn file(self, root: &Path) -> Option<PathBuf> {
        Some(self.folder(root)?.join(if self == Self::Local { "settings.local.json" } else { "settings.json" }))
    }
}

impl fmt::Display for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// One hook, as a settings file registers it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub event: String,
    pub command: String,
    /// Which of [`HOOKS`] it is, if any.
    pub ours: Option<&'static str>,
    /// It is filtered, or not waited for, so that calls get past it.
    pub is_hobbled: bool,
}

fn command_of(hook: &Value) -> &str {
    hook.get("command").and_then(Value::as_str).unwrap_or_default()
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings(pub Map<String, Value>);

impl Settings {
    /// A file that is absent or empty has no settings.
    pub fn read(path: &Path) -> Result<Self> {
        let text = files::read_document(path)?.filter(|text| !text.trim().is_empty());
        let invalid = |cause: String| {
            let cause = t!("{} is not valid: {cause}.", "{} が不正です: {cause}。", path.display());
            Error::new(
                cause,
                t!(
                    "Mend it and try again; nothing was changed.",
                    "修正してからやり直してください。何も変更していません。"
                ),
            )
        };
        let parsed =
            text.map(|text| serde_json::from_str(&text)).transpose().map_err(|error| invalid(error.to_string()))?;
        let settings = Self(parsed.unwrap_or_default());
        match settings.0.get("hooks") {
            Some(Value::Object(events)) if events.values().all(Value::is_array) => Ok(settings),
            None | Some(Value::Null) => Ok(settings),
            Some(_) => Err(invalid("`hooks` must map each event to a list".into())),
        }
    }

    /// What a scope's file says, or nothing if it cannot be read.
    pub fn of(scope: Scope, root: &Path) -> Self {
        scope.file(root).and_then(|file| Self::read(&file).ok()).unwrap_or_default()
    }

    pub fn template() -> Self {
        Self(serde_json::from_str(TEMPLATE).unwrap_or_default())
    }

    pub fn text(&self) -> String {
        format!("{:#}\n", Value::Object(self.0.clone()))
    }

    pub fn entries(&self) -> Vec<Entry> {
        let mut entries = Vec::new();
        for (event, groups) in self.0.get("hooks").and_then(Value::as_object).into_iter().flatten() {
            for group in groups.as_array().into_iter().flatten() {
                let matcher =
                    group.get("matcher").and_then(Value::as_str).filter(|matcher| !matches!(*matcher, "" | "*" | ".*"));
                let misses_tools = event.contains("ToolUse")
                    && matcher
                        .is_some_and(|matcher| !["Write", "Edit", "Bash"].iter().all(|tool| matcher.contains(tool)));
                for hook in group.get("hooks").and_then(Value::as_array).into_iter().flatten() {
                    let is_hobbled =
                        misses_tools || hook.get("if").is_some() || hook.get("async").is_some_and(|on| on == true);
                    let command = command_of(hook);
                    entries.push(Entry {
                        event: event.clone(),
                        command: command.to_owned(),
                        ours: our_hook(command).map(Hook::name),
                        is_hobbled,
                    });
                }
            }
        }
        entries
    }

    pub fn has_ours(&self) -> bool {
        self.entries().iter().any(|entry| entry.ours.is_some())
    }

    /// The plugins that this file turns on or off, by name.
    pub fn plugins(&self) -> impl Iterator<Item = (&str, bool)> {
        let plugins = self.0.get("enabledPlugins").and_then(Value::as_object).into_iter().flatten();
        plugins.map(|(id, enabled)| (id.split('@').next().unwrap_or(id), enabled == true))
    }

    /// Adds our hooks, each as `adapt` leaves it. One that is there already is replaced where it stands.
    pub fn install(&mut self, adapt: impl Fn(&mut Map<String, Value>)) {
        let Some(Value::Object(template)) = Self::template().0.remove("hooks") else { return };
        let mut events = match self.0.get_mut("hooks").map(Value::take) {
            Some(Value::Object(events)) => events,
            _ => Map::new(),
        };
        for (event, mut ours) in template {
            let Some(mut group) = ours.get_mut(0).map(Value::take) else { continue };
            group.pointer_mut("/hooks/0").and_then(Value::as_object_mut).into_iter().for_each(&adapt);
            if let Value::Array(groups) = events.entry(event).or_insert_with(|| Value::Array(Vec::new())) {
                let place = remove_ours(groups).unwrap_or(groups.len()).min(groups.len());
                groups.insert(place, group);
            }
        }
        self.0.insert("hooks".into(), events.into());
    }

    /// Removes our hooks, and whatever held nothing else.
    pub fn uninstall(&mut self) {
        let Some(Value::Object(events)) = self.0.get_mut("hooks").filter(|hooks| *hooks != &Value::Object(Map::new()))
        else {
            return;
        };
        events.retain(|_, groups| {
            groups.as_array_mut().is_none_or(|groups| remove_ours(groups).is_none() || !groups.is_empty())
        });
        if events.is_empty() {
            self.0.shift_remove("hooks");
        }
    }
}

/// Where the first of ours stood, if any did.
fn remove_ours(groups: &mut Vec<Value>) -> Option<usize> {
    let (mut first, mut index) = (None, 0);
    groups.retain_mut(|group| {
        index += 1;
        let Some(Value::Array(hooks)) = group.get_mut("hooks") else { return true };
        if hooks.extract_if(.., |hook| our_hook(command_of(hook)).is_some()).count() == 0 {
            return true;
        }
        first.get_or_insert(index - 1);
        !hooks.is_empty()
    });
    first
}
