//! The host's sandbox for shell commands, and the settings that keep our files out of their reach.

mod limits;

use std::path::Path;

pub use limits::limits;
use serde_json::{Map, Value, json};

use super::json::items;
use super::settings::Settings;
use crate::disk::env;
use crate::model::ours::{LOCK_FILE, LOG_FILE, STATE_FILE};

const SECTION: &str = "sandbox";
/// Our own key, which the host ignores. It holds the section as the user had it, for `uninstall`.
const ORIGINAL: &str = "sandboxBeforeCccHook";

/// The second keeps the agent from simply asking to run a command outside.
const SWITCHES: [(&str, bool); 2] = [("enabled", true), ("allowUnsandboxedCommands", false)];
const EXCLUDED: &str = "excludedCommands";
/// It matches a lone command only. In a pipe or a script, `ccc-hook` stays in the sandbox.
pub const OUR_COMMAND: &str = "ccc-hook *";
const FILESYSTEM: &str = "filesystem";
const DENIED: &str = "denyWrite";
const PROTECTED: [&str; 3] = [STATE_FILE, LOG_FILE, LOCK_FILE];

/// The programs that the sandbox needs on this system. Without them the host warns, and runs
/// commands unsandboxed.
pub const PROGRAMS: &[&str] = if cfg!(target_os = "linux") {
    &["bwrap", "socat"]
} else {
    &[]
};

/// Whether this process runs in the sandbox.
pub fn is_inside() -> bool {
    env::text("SANDBOX_RUNTIME").is_some()
}

/// The combined effect of the sandbox settings on one project.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SandboxStatus {
    /// `init --sandbox` has been run.
    pub is_installed: bool,
    pub is_on: bool,
    /// A lone `ccc-hook` command runs outside it.
    pub excludes_our_command: bool,
    /// No other command can write our files, or ask to run outside.
    pub protects_our_files: bool,
}

/// `files` are those that a client loads, highest precedence first. Their lists are merged.
pub fn status(files: &[&Settings], root: &Path) -> SandboxStatus {
    let sections: Vec<_> = files
        .iter()
        .filter_map(|settings| settings.0.get(SECTION))
        .collect();
    let all_denied: Vec<_> = sections
        .iter()
        .flat_map(|section| denied(section))
        .collect();
    let denies_our_files = protected_paths(root)
        .iter()
        .all(|path| all_denied.contains(&path.as_str()));
    let has_our_switches = SWITCHES
        .iter()
        .all(|(name, ours)| switch(&sections, name) == Some(*ours));
    SandboxStatus {
        is_installed: files
            .iter()
            .any(|settings| settings.0.contains_key(ORIGINAL)),
        is_on: switch(&sections, "enabled") == Some(true),
        excludes_our_command: files.iter().any(|settings| excludes_our_command(settings)),
        protects_our_files: has_our_switches && denies_our_files,
    }
}

/// The value from the first section that sets it.
fn switch(sections: &[&Value], name: &str) -> Option<bool> {
    sections
        .iter()
        .find_map(|section| section.get(name)?.as_bool())
}

pub fn excludes_our_command(settings: &Settings) -> bool {
    settings
        .0
        .get(SECTION)
        .into_iter()
        .flat_map(excluded)
        .any(|pattern| [OUR_COMMAND, "ccc-hook:*"].contains(&pattern))
}

/// Whether these managed settings make the host ignore the `excludedCommands` of a project's files.
pub fn ignores_project_exclusions(policy: &Settings) -> bool {
    let Some(section) = policy.0.get(SECTION) else {
        return false;
    };
    section.get("allowUnsandboxedCommands") == Some(&Value::Bool(false))
        || section.pointer("/network/allowManagedDomainsOnly") == Some(&Value::Bool(true))
}

/// Turns the sandbox on and closes the files in `root` to it. None if the section has the wrong
/// shape.
pub fn install(settings: &Settings, root: &Path) -> Option<Settings> {
    let mut settings = settings.clone();
    let before = settings.0.get(SECTION).cloned().unwrap_or_default();
    let section = settings
        .0
        .entry(SECTION)
        .or_insert_with(|| json!({}))
        .as_object_mut()?;
    for (name, ours) in SWITCHES {
        section.insert(name.to_owned(), ours.into());
    }
    add_to_list(section, EXCLUDED, OUR_COMMAND)?;
    let filesystem = section
        .entry(FILESYSTEM)
        .or_insert_with(|| json!({}))
        .as_object_mut()?;
    for path in protected_paths(root) {
        add_to_list(filesystem, DENIED, &path)?;
    }
    settings.0.entry(ORIGINAL).or_insert(before);
    Some(settings)
}

/// Removes what [`install`] added for each project whose root `should_remove` accepts. Once no
/// project is left, the switches are restored, except one that the user has changed since.
pub fn uninstall(settings: &mut Settings, should_remove: impl Fn(&Path) -> bool) {
    let Some(before) = settings.0.get(ORIGINAL).cloned() else {
        return;
    };
    if let Some(section) = settings.0.get_mut(SECTION) {
        if let Some(filesystem) = section.get_mut(FILESYSTEM)
            && let Some(Value::Array(paths)) = filesystem.get_mut(DENIED)
        {
            paths.retain(|path| match path.as_str() {
                Some(path) if was_added_by_us(path, &before) => {
                    !Path::new(path).parent().is_some_and(&should_remove)
                }
                _ => true,
            });
        }
        if denied(section).any(|path| was_added_by_us(path, &before)) {
            return;
        }
        if let Value::Object(section) = section {
            restore(section, &before);
        }
    }
    if before.is_null() {
        drop_if_empty(&mut settings.0, SECTION, None);
    }
    settings.0.shift_remove(ORIGINAL);
}

fn was_added_by_us(path: &str, before: &Value) -> bool {
    is_protected(path) && !denied(before).any(|theirs| theirs == path)
}

fn restore(section: &mut Map<String, Value>, before: &Value) {
    for (name, ours) in SWITCHES {
        if section.get(name).is_some_and(|now| now == ours) {
            match before.get(name) {
                Some(theirs) => section.insert(name.to_owned(), theirs.clone()),
                None => section.shift_remove(name),
            };
        }
    }
    if let Some(Value::Array(commands)) = section.get_mut(EXCLUDED) {
        let was_theirs = excluded(before).any(|pattern| pattern == OUR_COMMAND);
        commands.retain(|pattern| was_theirs || pattern != OUR_COMMAND);
    }
    drop_if_empty(section, EXCLUDED, before.get(EXCLUDED));
    if let Some(Value::Object(filesystem)) = section.get_mut(FILESYSTEM) {
        drop_if_empty(
            filesystem,
            DENIED,
            before.get(FILESYSTEM).and_then(|paths| paths.get(DENIED)),
        );
    }
    drop_if_empty(section, FILESYSTEM, before.get(FILESYSTEM));
}

/// Whether the new settings lack something that [`install`] put in the old ones.
pub(super) fn is_loosened(old: &Value, new: &Value) -> bool {
    if old.get(ORIGINAL).is_none() {
        return false;
    }
    let old = old.get(SECTION).unwrap_or(&Value::Null);
    let new = new.get(SECTION).unwrap_or(&Value::Null);
    for (name, ours) in SWITCHES {
        let ours = Value::Bool(ours);
        if old.get(name) == Some(&ours) && new.get(name) != Some(&ours) {
            return true;
        }
    }
    denied(old).any(|path| is_protected(path) && !denied(new).any(|kept| kept == path))
}

/// They are absolute, since the host resolves a relative path from wherever the session was
/// launched.
fn protected_paths(root: &Path) -> [String; 3] {
    PROTECTED.map(|name| root.join(name).display().to_string())
}

fn is_protected(path: &str) -> bool {
    PROTECTED.iter().any(|name| Path::new(path).ends_with(name))
}

fn excluded(section: &Value) -> impl Iterator<Item = &str> {
    strings(section.get(EXCLUDED))
}

fn denied(section: &Value) -> impl Iterator<Item = &str> {
    strings(section.get(FILESYSTEM).and_then(|paths| paths.get(DENIED)))
}

fn strings(list: Option<&Value>) -> impl Iterator<Item = &str> {
    items(list).filter_map(Value::as_str)
}

/// Adds the item to the list at `key`, unless it is there. None if `key` holds something else.
fn add_to_list(object: &mut Map<String, Value>, key: &str, item: &str) -> Option<()> {
    let list = object
        .entry(key)
        .or_insert_with(|| json!([]))
        .as_array_mut()?;
    if !list.iter().any(|listed| listed == item) {
        list.push(item.into());
    }
    Some(())
}

/// Removes an empty list or object that the user did not have.
fn drop_if_empty(object: &mut Map<String, Value>, key: &str, before: Option<&Value>) {
    if before.is_none()
        && object
            .get(key)
            .is_some_and(|value| *value == json!([]) || *value == json!({}))
    {
        object.shift_remove(key);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn settings(value: Value) -> Settings {
        Settings(serde_json::from_value(value).unwrap())
    }

    #[test]
    fn uninstalling_gives_back_exactly_what_the_user_had() {
        let root = Path::new("/shop");
        for theirs in [
            json!({}),
            json!({"sandbox": {}, "model": "x"}),
            json!({"sandbox": {"enabled": true}}),
            json!({"sandbox": {
                "allowUnsandboxedCommands": true, "enabled": false, "excludedCommands": []
            }}),
            json!({"sandbox": {
                "excludedCommands": ["ccc-hook *", "docker *"], "network": {"allowedDomains": []}
            }}),
            json!({"sandbox": {
                "filesystem": {"denyWrite": ["/keys", root.join(LOG_FILE)], "denyRead": ["/a"]}
            }}),
        ] {
            let theirs = settings(theirs);
            let mut ours = install(&theirs, root).unwrap();
            assert_eq!(install(&ours, root).unwrap().text(), ours.text());
            let whole = SandboxStatus {
                is_installed: true,
                is_on: true,
                excludes_our_command: true,
                protects_our_files: true,
            };
            assert_eq!(status(&[&ours], root), whole);
            uninstall(&mut ours, |_| true);
            assert_eq!(ours.text(), theirs.text());
        }
    }

    #[test]
    fn the_sandbox_stays_on_for_another_project_of_the_repository() {
        let (api, web) = (Path::new("/mono/api"), Path::new("/mono/web"));
        let mut both = install(&install(&Settings::default(), api).unwrap(), web).unwrap();
        uninstall(&mut both, |root| root == api);
        assert!(
            status(&[&both], web).protects_our_files && !status(&[&both], api).protects_our_files
        );
        uninstall(&mut both, |root| root == web);
        assert_eq!(both, Settings::default());
    }

    #[test]
    fn only_the_loss_of_our_own_entries_loosens_it() {
        let old = install(&Settings::default(), Path::new("/shop"))
            .unwrap()
            .text();
        let loosens = |from: &str, to: &str| {
            is_loosened(
                &serde_json::from_str(&old).unwrap(),
                &serde_json::from_str(&old.replace(from, to)).unwrap(),
            )
        };
        assert!(loosens("true", "false") && loosens("false", "true") && loosens(LOG_FILE, "other"));
        assert!(!loosens("\"enabled\"", "\"network\": {}, \"enabled\""));
        assert!(!is_loosened(
            &json!({"sandbox": {"enabled": true}}),
            &json!({})
        ));
    }
}
