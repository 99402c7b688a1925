//! The host's sandbox for shell commands, and the settings that keep our files out of their reach.

use std::path::Path;

use serde_json::{Map, Value, json};

use super::settings::Settings;
use crate::disk::env;
use crate::model::ours::{LOCK_FILE, LOG_FILE, STATE_FILE};

const SECTION: &str = "sandbox";
/// Our own key, which the host passes over. It holds the section as the user had it, for `uninstall`.
const BEFORE: &str = "sandboxBeforeCccHook";

/// The second keeps the agent from simply asking to run a command outside.
const SWITCHES: [(&str, bool); 2] = [("enabled", true), ("allowUnsandboxedCommands", false)];
const EXCLUDED: &str = "excludedCommands";
/// It matches a lone command only. In a pipe or a script, `ccc-hook` stays in the sandbox.
pub const OUR_COMMAND: &str = "ccc-hook *";
const FILESYSTEM: &str = "filesystem";
const DENIED: &str = "denyWrite";
const GUARDED: [&str; 3] = [STATE_FILE, LOG_FILE, LOCK_FILE];

/// What the sandbox is made of here. Without them the host warns, and runs commands unsandboxed.
pub const PROGRAMS: &[&str] = if cfg!(target_os = "linux") {
    &["bwrap", "socat"]
} else {
    &[]
};

/// Whether this process runs in the sandbox.
pub fn is_inside() -> bool {
    env::text("SANDBOX_RUNTIME").is_some()
}

/// What the sandbox comes to for one project.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Standing {
    /// `init --sandbox` has been run.
    pub is_wanted: bool,
    pub is_on: bool,
    /// A lone `ccc-hook` command runs outside it.
    pub lets_us_out: bool,
    /// No other command can write our files, or ask to run outside.
    pub guards_our_files: bool,
}

/// `files` are those that a client loads, the one that wins first. Lists add up over all of them.
pub fn standing(files: &[&Settings], root: &Path) -> Standing {
    let sections: Vec<_> = files
        .iter()
        .filter_map(|settings| settings.0.get(SECTION))
        .collect();
    let switch = |name: &str| {
        sections
            .iter()
            .find_map(|section| section.get(name)?.as_bool())
    };
    let is_denied = |path: &String| {
        sections
            .iter()
            .any(|section| denied(section).any(|listed| listed == path))
    };
    Standing {
        is_wanted: files.iter().any(|settings| settings.0.contains_key(BEFORE)),
        is_on: switch("enabled") == Some(true),
        lets_us_out: files.iter().any(|settings| lets_us_out(settings)),
        guards_our_files: SWITCHES
            .iter()
            .all(|(name, ours)| switch(name) == Some(*ours))
            && paths(root).iter().all(is_denied),
    }
}

pub fn lets_us_out(settings: &Settings) -> bool {
    settings
        .0
        .get(SECTION)
        .into_iter()
        .flat_map(excluded)
        .any(|pattern| [OUR_COMMAND, "ccc-hook:*"].contains(&pattern))
}

/// Whether these managed settings have the host pass over the `excludedCommands` of a project's files.
pub fn distrusts_projects(policy: &Settings) -> bool {
    let has = |pointer: &str, wanted: bool| {
        policy
            .0
            .get(SECTION)
            .and_then(|section| section.pointer(pointer))
            .is_some_and(|value| value == wanted)
    };
    has("/allowUnsandboxedCommands", false) || has("/network/allowManagedDomainsOnly", true)
}

/// Turns the sandbox on and closes the files in `root` to it. None if the section is not of the host's shape.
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
    add(section, EXCLUDED, OUR_COMMAND)?;
    let filesystem = section
        .entry(FILESYSTEM)
        .or_insert_with(|| json!({}))
        .as_object_mut()?;
    for path in paths(root) {
        add(filesystem, DENIED, &path)?;
    }
    settings.0.entry(BEFORE).or_insert(before);
    Some(settings)
}

/// Takes out what [`install`] added for the projects whose root `is_leaving`. The switches go back to what
/// they were once no project is left; one that the user has changed since stays.
pub fn uninstall(settings: &mut Settings, is_leaving: impl Fn(&Path) -> bool) {
    let Some(before) = settings.0.get(BEFORE).cloned() else {
        return;
    };
    let is_ours = |path: &str| is_guarded(path) && !denied(&before).any(|theirs| theirs == path);
    if let Some(section) = settings.0.get_mut(SECTION) {
        if let Some(Value::Array(list)) = section
            .get_mut(FILESYSTEM)
            .and_then(|paths| paths.get_mut(DENIED))
        {
            let goes =
                |path: &str| is_ours(path) && Path::new(path).parent().is_some_and(&is_leaving);
            list.retain(|path| !path.as_str().is_some_and(goes));
        }
        if denied(section).any(is_ours) {
            return;
        }
        if let Value::Object(section) = section {
            restore(section, &before);
        }
    }
    drop_if_empty(
        &mut settings.0,
        SECTION,
        Some(&before).filter(|before| !before.is_null()),
    );
    settings.0.shift_remove(BEFORE);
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

/// Whether a file's new content lacks something that [`install`] put in its old.
pub(super) fn is_loosened(old: &Value, new: &Value) -> bool {
    let (Some(_), Some(old)) = (old.get(BEFORE), old.get(SECTION)) else {
        return false;
    };
    let new = new.get(SECTION).unwrap_or(&Value::Null);
    let has = |section: &Value, name: &str, ours: bool| {
        section.get(name).is_some_and(|value| value == ours)
    };
    SWITCHES
        .iter()
        .any(|(name, ours)| has(old, name, *ours) && !has(new, name, *ours))
        || denied(old).any(|path| is_guarded(path) && !denied(new).any(|kept| kept == path))
}

/// In full, since the host takes a relative path from wherever the session was launched.
fn paths(root: &Path) -> [String; 3] {
    GUARDED.map(|name| root.join(name).display().to_string())
}

fn is_guarded(path: &str) -> bool {
    GUARDED.iter().any(|name| Path::new(path).ends_with(name))
}

fn excluded(section: &Value) -> impl Iterator<Item = &str> {
    texts(section.get(EXCLUDED))
}

fn denied(section: &Value) -> impl Iterator<Item = &str> {
    texts(section.get(FILESYSTEM).and_then(|paths| paths.get(DENIED)))
}

fn texts(list: Option<&Value>) -> impl Iterator<Item = &str> {
    list.and_then(Value::as_array)
        .into_iter()
        .flatten()
        .filter_map(Value::as_str)
}

/// None if what is there is no list.
fn add(holder: &mut Map<String, Value>, key: &str, item: &str) -> Option<()> {
    let list = holder
        .entry(key)
        .or_insert_with(|| json!([]))
        .as_array_mut()?;
    if !list.iter().any(|listed| listed == item) {
        list.push(item.into());
    }
    Some(())
}

/// Removes an empty list or object that the user did not have.
fn drop_if_empty(holder: &mut Map<String, Value>, key: &str, before: Option<&Value>) {
    if before.is_none()
        && holder
            .get(key)
            .is_some_and(|value| *value == json!([]) || *value == json!({}))
    {
        holder.shift_remove(key);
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
            json!({"sandbox": {"allowUnsandboxedCommands": true, "enabled": false, "excludedCommands": []}}),
            json!({"sandbox": {"excludedCommands": ["ccc-hook *", "docker *"], "network": {"allowedDomains": []}}}),
            json!({"sandbox": {"filesystem": {"denyWrite": ["/keys", root.join(LOG_FILE)], "denyRead": ["/a"]}}}),
        ] {
            let theirs = settings(theirs);
            let mut ours = install(&theirs, root).unwrap();
            assert_eq!(install(&ours, root).unwrap().text(), ours.text());
            let whole = Standing {
                is_wanted: true,
                is_on: true,
                lets_us_out: true,
                guards_our_files: true,
            };
            assert_eq!(standing(&[&ours], root), whole);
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
            standing(&[&both], web).guards_our_files && !standing(&[&both], api).guards_our_files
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
