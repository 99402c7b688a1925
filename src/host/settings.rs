//! Claude Code's settings files, and our entries in them.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use super::layout::{
    FOLDER, IF_CONFIGURED, LOCAL_SETTINGS, OFF_SWITCH, SERVICES, SETTINGS, SKILLS, our_hook,
};
use super::payload::HookEvent;
use super::{environment, matcher};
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
        if self == Self::User {
            environment::user_folder()
        } else {
            Some(root.join(FOLDER))
        }
    }

    pub fn file(self, root: &Path) -> Option<PathBuf> {
        Some(self.folder(root)?.join(if self == Self::Local {
            LOCAL_SETTINGS
        } else {
            SETTINGS
        }))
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
        if let Some(path) = hook
            .get("command")
            .and_then(Value::as_str)
            .and_then(self.locate)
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

/// One hook, as a settings file registers it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub event: String,
    pub command: String,
    pub ours: Option<Hook>,
    /// None if it lets everything through.
    matcher: Option<String>,
    /// It has an `if`, or is not waited for, so that calls get past it.
    pub is_hobbled: bool,
    /// It keeps out of projects that have not opted in, and of those with a narrower registration.
    pub is_conditional: bool,
}

impl Entry {
    fn new(event: &str, group: &Value, hook: &Value) -> Self {
        let command = command_of(hook);
        let mut arguments = hook
            .get("args")
            .and_then(Value::as_array)
            .into_iter()
            .flatten();
        let matcher = group.get("matcher").and_then(Value::as_str);
        Self {
            event: event.to_owned(),
            command: command.to_owned(),
            ours: our_hook(command),
            matcher: matcher
                .filter(|matcher| matcher::narrows(event, matcher))
                .map(str::to_owned),
            is_hobbled: hook.get("if").is_some() || hook.get("async").is_some_and(|on| on == true),
            is_conditional: command.contains(IF_CONFIGURED)
                || arguments.any(|argument| argument == IF_CONFIGURED),
        }
    }

    fn sees(&self, tool: &str) -> bool {
        self.matcher
            .as_deref()
            .is_none_or(|matcher| matcher::covers(matcher, tool))
    }

    pub fn is_at_stop(&self) -> bool {
        self.event == HookEvent::Stop.word()
    }
}

/// Something that this release registers and a project's settings do not.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Gap {
    pub event: String,
    pub hook: Hook,
    /// The tools that its matcher leaves out; none if the event itself is lacking.
    pub tools: Vec<String>,
}

impl Gap {
    /// Whether the agent can change source or stop at will for want of it.
    pub fn opens_a_gate(&self) -> bool {
        let changes_source = |tool: &String| !SERVICES.contains(&tool.as_str());
        match self.event.as_str() {
            "PreToolUse" => self.tools.is_empty() || self.tools.iter().any(changes_source),
            "PreSkillShellCommand" | "Stop" => true,
            _ => false,
        }
    }
}

/// What `init` would add to these entries. It reads no file. If none of them is ours, we were registered some
/// other way, and nothing is known to be lacking.
pub fn lacking(entries: &[Entry]) -> Vec<Gap> {
    if entries.iter().all(|entry| entry.ours.is_none()) {
        return Vec::new();
    }
    Settings::template()
        .entries()
        .into_iter()
        .filter_map(|wanted| gap(wanted, entries))
        .collect()
}

fn gap(wanted: Entry, entries: &[Entry]) -> Option<Gap> {
    let serves = |entry: &&Entry| {
        entry.event == wanted.event && entry.ours == wanted.ours && !entry.is_hobbled
    };
    let present: Vec<_> = entries.iter().filter(serves).collect();
    if present.iter().any(|entry| entry.matcher.is_none()) {
        return None;
    }
    let mut tools = Vec::new();
    if let Some(matcher) = wanted.matcher.as_deref().filter(|_| !present.is_empty()) {
        let unseen = matcher::alternatives(matcher)
            .filter(|tool| !present.iter().any(|entry| entry.sees(tool)));
        tools.extend(unseen.map(str::to_owned));
        if tools.is_empty() {
            return None;
        }
    }
    Some(Gap {
        event: wanted.event,
        hook: wanted.ours?,
        tools,
    })
}

fn hooks_of(group: &Value) -> impl Iterator<Item = &Value> {
    group
        .get("hooks")
        .and_then(Value::as_array)
        .into_iter()
        .flatten()
}

fn command_of(hook: &Value) -> &str {
    hook.get("command")
        .and_then(Value::as_str)
        .unwrap_or_default()
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings(pub(super) Map<String, Value>);

impl Settings {
    /// A file that is absent or empty has no settings.
    pub fn read(path: &Path) -> Result<Self> {
        let text = files::read_document(path)?.filter(|text| !text.trim().is_empty());
        let invalid =
            |cause: String| Error::new(say::settings_invalid(path, cause), say::mend_settings());
        let parsed = text
            .map(|text| serde_json::from_str(&text))
            .transpose()
            .map_err(|error| invalid(error.to_string()))?;
        let settings = Self(parsed.unwrap_or_default());
        match settings.0.get("hooks") {
            Some(Value::Object(events)) if events.values().all(Value::is_array) => Ok(settings),
            None | Some(Value::Null) => Ok(settings),
            Some(_) => Err(invalid("`hooks` must map each event to a list".into())),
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

    pub fn entries(&self) -> Vec<Entry> {
        let mut entries = Vec::new();
        for (event, groups) in self
            .0
            .get("hooks")
            .and_then(Value::as_object)
            .into_iter()
            .flatten()
        {
            for group in groups.as_array().into_iter().flatten() {
                entries.extend(hooks_of(group).map(|hook| Entry::new(event, group, hook)));
            }
        }
        entries
    }

    pub fn has_ours(&self) -> bool {
        self.entries().iter().any(|entry| entry.ours.is_some())
    }

    /// Whether one of our hooks is at a place such as `hooks.Stop.0`, or under it.
    pub fn has_ours_at(&self, key: &str) -> bool {
        let is_ours = |hook: &Value| our_hook(command_of(hook)).is_some();
        let group = |event: &str, index: &str| {
            self.0
                .get("hooks")?
                .get(event)?
                .get(index.parse::<usize>().ok()?)
        };
        match *key.split('.').collect::<Vec<_>>().as_slice() {
            ["hooks", event] => self
                .entries()
                .iter()
                .any(|entry| entry.event == event && entry.ours.is_some()),
            ["hooks", event, index, "hooks", position, ..] => {
                let hook = group(event, index)
                    .and_then(|group| hooks_of(group).nth(position.parse().ok()?));
                hook.is_some_and(is_ours)
            }
            ["hooks", event, index, ..] => {
                group(event, index).is_some_and(|group| hooks_of(group).any(is_ours))
            }
            _ => false,
        }
    }

    /// Whether it switches every hook off. No other file can switch them on again.
    pub fn disables_hooks(&self) -> bool {
        self.0.get(OFF_SWITCH).is_some_and(|value| value == true)
    }

    /// The value that it gives an environment variable.
    pub fn variable(&self, name: &str) -> Option<String> {
        let value = self.0.get("env")?.get(name)?;
        Some(
            value
                .as_str()
                .map_or_else(|| value.to_string(), str::to_owned),
        )
    }

    /// The plugins that this file turns on or off, by name.
    pub fn plugins(&self) -> impl Iterator<Item = (&str, bool)> {
        let plugins = self
            .0
            .get("enabledPlugins")
            .and_then(Value::as_object)
            .into_iter()
            .flatten();
        plugins.map(|(id, enabled)| (id.split('@').next().unwrap_or(id), enabled == true))
    }

    /// Adds our hooks. One that is there already is replaced where it stands.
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
            if let Value::Array(groups) = events
                .entry(event)
                .or_insert_with(|| Value::Array(Vec::new()))
            {
                let place = remove_ours(groups)
                    .unwrap_or(groups.len())
                    .min(groups.len());
                groups.insert(place, group);
            }
        }
        self.0.insert("hooks".into(), events.into());
    }

    /// Removes our hooks, and whatever held nothing else.
    pub fn uninstall(&mut self) {
        let Some(Value::Object(events)) = self
            .0
            .get_mut("hooks")
            .filter(|hooks| *hooks != &Value::Object(Map::new()))
        else {
            return;
        };
        events.retain(|_, groups| {
            groups
                .as_array_mut()
                .is_none_or(|groups| remove_ours(groups).is_none() || !groups.is_empty())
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
        let Some(Value::Array(hooks)) = group.get_mut("hooks") else {
            return true;
        };
        if hooks
            .extract_if(.., |hook| our_hook(command_of(hook)).is_some())
            .count()
            == 0
        {
            return true;
        }
        first.get_or_insert(index - 1);
        !hooks.is_empty()
    });
    first
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edited(from: &str, to: &str) -> Settings {
        assert!(TEMPLATE.contains(from), "{from}");
        Settings(serde_json::from_str(&TEMPLATE.replacen(from, to, 1)).unwrap())
    }

    #[test]
    fn every_event_and_service_that_we_handle_is_registered() {
        let entries = Settings::template().entries();
        for hook in Hook::ALL {
            for event in crate::host::payload::events_of(hook) {
                assert!(
                    entries
                        .iter()
                        .any(|entry| entry.event == event.word() && entry.ours == Some(hook))
                );
            }
        }
        for tool in SERVICES {
            assert!(entries.iter().all(|entry| entry.sees(tool)), "{tool}");
        }
    }

    #[test]
    fn nothing_is_lacking_from_a_whole_registration_or_from_none() {
        assert_eq!(lacking(&Settings::template().entries()), []);
        assert_eq!(lacking(&[]), []);
        assert_eq!(
            lacking(&edited("\"Stop\": [\n      {", r#""Stop": [{"matcher": "x","#).entries()),
            []
        );
    }

    #[test]
    fn a_gap_names_its_event_and_tools_and_knows_whether_a_gate_holds() {
        for (from, to, event, tools, opens_a_gate) in [
            ("ConfigChange", "Other", "ConfigChange", "", false),
            (
                "PreSkillShellCommand",
                "Other",
                "PreSkillShellCommand",
                "",
                true,
            ),
            (
                "ExitWorktree|RemoteTrigger|",
                "",
                "PreToolUse",
                "ExitWorktree RemoteTrigger",
                false,
            ),
            ("NotebookEdit|", "", "PreToolUse", "NotebookEdit", true),
            (
                r#""onFailure": "block""#,
                r#""async": true"#,
                "PreToolUse",
                "",
                true,
            ),
            (
                "\"SessionStart\": [\n      {",
                r#""SessionStart": [{"matcher": "startup","#,
                "SessionStart",
                "",
                false,
            ),
        ] {
            let gaps = lacking(&edited(from, to).entries());
            let found: Vec<_> = gaps
                .iter()
                .map(|gap| (&*gap.event, gap.tools.join(" "), gap.opens_a_gate()))
                .collect();
            assert_eq!(found, [(event, tools.to_owned(), opens_a_gate)]);
        }
    }
}
