//! What the settings files say of our hooks.

use crate::engine::Coverage;
use crate::host::environment;
use crate::host::settings::{self, RegisteredHook, Scope, Settings};
use crate::model::ours::{Hook, PROGRAM};
use crate::project::Project;

/// The hooks that the settings files register. A plugin needs nothing there, so for one there are none.
pub fn entries(project: &Project) -> Vec<RegisteredHook> {
    if environment::in_plugin() {
        return Vec::new();
    }
    all_settings(project)
        .flat_map(|settings| settings.entries())
        .collect()
}

/// The narrowest scope first.
fn all_settings(project: &Project) -> impl Iterator<Item = Settings> {
    [Scope::Local, Scope::Project, Scope::User]
        .into_iter()
        .map(|scope| Settings::of(scope, project.settings_folder(scope)))
}

pub fn our_hooks(entries: &[RegisteredHook]) -> Vec<Hook> {
    Hook::ALL
        .into_iter()
        .filter(|hook| entries.iter().any(|entry| entry.ours == Some(*hook)))
        .collect()
}

pub fn coverage(entries: &[RegisteredHook]) -> Coverage {
    let mut lacking = Vec::new();
    for gap in settings::gaps(entries) {
        if gap.tools.is_empty() {
            lacking.push(gap.event.clone());
        }
        lacking.extend(gap.tools.iter().map(|tool| format!("{} {tool}", gap.event)));
    }
    Coverage {
        is_registered: entries.iter().any(|entry| entry.ours.is_some()),
        lacking,
    }
}

/// Whether the settings switch off all hooks, or the plugin that we run in.
pub fn are_switched_off(project: &Project) -> bool {
    // The narrowest scope that names the plugin decides.
    let is_plugin_on = all_settings(project).find_map(|settings| {
        let ours = settings.plugins().find(|(name, _)| *name == PROGRAM);
        ours.map(|(_, is_on)| is_on)
    });
    (environment::in_plugin() && is_plugin_on == Some(false))
        || all_settings(project).any(|settings| settings.disables_hooks())
}
