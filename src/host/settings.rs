//! Claude Code's settings files, and our entries in them.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use super::environment;
use super::layout::{FOLDER, IF_CONFIGURED, LOCAL_SETTINGS, OFF_SWITCH, SETTINGS, SKILLS, our_hook};
use super::payload::HookEvent;
use crate::disk::files;
use crate::model::ours::Hook;
use crate::model::{Error, Result, Word, words};
use crate::say;

/// The one source of what is registered, for `init` and for the plugin.
const TEMPLATE: &str = include_str!("../../hooks/hooks.json");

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
        if self == Self::User { environment::user_folder() } else { Some(root.join(FOLDER)) }
    }

    pub fn file(self, root: &Path) -> Option<PathBuf> {
        Some(self.folder(root)?.join(if self == Self::Local { LOCAL_SETTINGS } else { SETTINGS }))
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
    pub locate: fn(&str) -> Option<PathBuf>,
    /// It applies to every project, so the hooks must keep out of those that have not opted in.
    pub everywhere: bool,
    /// A call goes ahead if its hook cannot run.
    pub fail_open: bool,
}

impl Registration {
    fn adapt(&self, hook: &mut Map<String, Value>) {
        if let Some(path) = hook.get("command").and_then(Value::as_str).and_then(self.locate) {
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

/// One hook, as a settings file registers it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub event: String,
    pub command: String,
    pub ours: Option<Hook>,
    /// It is filtered, or not waited for, so that calls get past it.
    pub is_hobbled: bool,
}

impl Entry {
    pub fn is_at_stop(&self) -> bool {
        self.event == HookEvent::Stop.word()
    }
}

fn command_of(hook: &Value) -> &str {
    hook.get("command").and_then(Value::as_str).unwrap_or_default()
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings(Map<String, Value>);

impl Settings {
    /// A file that is absent or empty has no settings.
    pub fn read(path: &Path) -> Result<Self> {
        let text = files::read_document(path)?.filter(|text| !text.trim().is_empty());
        let invalid = |cause: String| Error::new(say::settings_invalid(path, cause), say::mend_settings());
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
                        ours: our_hook(command),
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

    /// Whether it switches every hook off, if it says.
    pub fn disables_hooks(&self) -> Option<bool> {
        self.0.get(OFF_SWITCH).map(|value| value == true)
    }

    /// The plugins that this file turns on or off, by name.
    pub fn plugins(&self) -> impl Iterator<Item = (&str, bool)> {
        let plugins = self.0.get("enabledPlugins").and_then(Value::as_object).into_iter().flatten();
        plugins.map(|(id, enabled)| (id.split('@').next().unwrap_or(id), enabled == true))
    }

    /// Adds our hooks. One that is there already is replaced where it stands.
    pub fn install(&mut self, registration: &Registration) {
        let Some(Value::Object(template)) = Self::template().0.remove("hooks") else { return };
        let mut events = match self.0.get_mut("hooks").map(Value::take) {
            Some(Value::Object(events)) => events,
            _ => Map::new(),
        };
        for (event, mut ours) in template {
            let Some(mut group) = ours.get_mut(0).map(Value::take) else { continue };
            if let Some(Value::Object(hook)) = group.pointer_mut("/hooks/0") {
                registration.adapt(hook);
            }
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
