//! Whether our hooks act in a session that is launched here, and on every event.

use std::collections::BTreeSet;

use super::finding::{Finding, Level, quoted};
use super::setup::{Origin, SettingsFile, Setup, init_arguments};
use crate::host::loading::FOLDER_VARIABLE;
use crate::host::settings::{self, Gap, RegisteredHook, Scope};
use crate::model::ours::PREFERENCES_FILE;

pub fn check(setup: &Setup) -> Vec<Finding> {
    let registered: Vec<_> = setup.registrations().collect();
    let mut findings = Vec::new();
    if let Some(first) = registered.first() {
        findings.extend(coverage(setup, first, &registered));
        if registered.iter().all(|file| is_conditional(file)) && !setup.has_opted_in {
            let preferences = quoted(&setup.project_folder.join(PREFERENCES_FILE));
            let summary = "The hooks act only in projects with our preferences or state, \
                and this has neither.";
            findings.push(Finding::fail(
                summary,
                format!("Run `touch {preferences}`."),
            ));
        }
        if !setup.has_skill && !setup.has_plugin() {
            findings.push(Finding::warn(
                "The /ccc skill is not installed.",
                setup.fix_by_running(&setup.init_arguments_in_use()),
            ));
        }
    } else if setup.unreadable.is_empty() {
        findings.push(why_not_loaded(setup));
    }
    findings.extend(rival_loops(setup));
    findings
}

fn our_entries(file: &SettingsFile) -> impl Iterator<Item = RegisteredHook> + use<> {
    file.settings
        .entries()
        .into_iter()
        .filter(|entry| entry.ours.is_some())
}

fn is_conditional(file: &SettingsFile) -> bool {
    file.origin == Origin::Plugin || our_entries(file).all(|entry| entry.is_conditional)
}

/// Explains why the client loads no hook of ours.
fn why_not_loaded(setup: &Setup) -> Finding {
    let register = init_arguments(setup.scope_to_use);
    let Some(file) = setup.not_loaded.first() else {
        if setup.is_plugin_missing {
            let fix = format!(
                "Install it in /plugin, or run {}.",
                setup.command(&register)
            );
            return Finding::fail(
                "Our plugin is enabled but not installed, so the hooks are not registered.",
                fix,
            );
        }
        return Finding::fail(
            "The hooks are not registered.",
            setup.fix_by_running(&register),
        );
    };
    let path = file.path.display();
    if file.origin == Origin::Scope(Scope::User) {
        let summary = format!(
            "{FOLDER_VARIABLE} names another folder, so the hooks in {path} will not load."
        );
        return Finding::fail(summary, setup.fix_by_running(&init_arguments(Scope::User)));
    }
    if setup.launch_folder == setup.project_folder {
        return Finding::fail(
            format!("This worktree lacks the hooks of {path}."),
            setup.fix_by_running(&register),
        );
    }
    let summary = format!("Claude Code launched in this subfolder will not load {path}.");
    let fix = if setup.scope_to_use == Scope::User {
        let folder = quoted(&setup.project_folder);
        format!("Run `cd {folder}`, and launch it there.")
    } else {
        let init = setup.command(&register);
        format!("Run {init}, which holds in every folder.")
    };
    Finding::fail(summary, fix)
}

/// Whether each event has its hook, once. `first` is the file to fix.
fn coverage(setup: &Setup, first: &SettingsFile, registered: &[&SettingsFile]) -> Vec<Finding> {
    let entries: Vec<_> = registered
        .iter()
        .flat_map(|file| our_entries(file))
        .collect();
    let mut findings = Vec::new();
    for gap in settings::gaps(&entries) {
        let level = if gap.opens_a_gate() {
            Level::Fail
        } else {
            Level::Warn
        };
        findings.push(Finding::new(
            level,
            describe(&gap, &entries),
            setup.fix_registration(first),
        ));
    }
    for file in registered.iter().filter(|file| repeats_an_event(file)) {
        let summary = format!("A hook is registered twice in {}.", file.path.display());
        findings.push(Finding::warn(summary, setup.fix_registration(file)));
    }
    if findings.is_empty() {
        let names: Vec<_> = registered.iter().map(|file| name(file)).collect();
        findings.push(Finding::ok(format!(
            "All five hooks are registered for every event, by {}.",
            names.join(" and ")
        )));
    }
    findings
}

fn describe(Gap { event, hook, tools }: &Gap, entries: &[RegisteredHook]) -> String {
    let name = hook.name();
    if !tools.is_empty() {
        format!(
            "`{name}` does not see {}: its {event} entry has a narrow matcher.",
            tools.join(", ")
        )
    } else if entries
        .iter()
        .any(|entry| entry.event == *event && entry.ours == Some(*hook))
    {
        format!("Calls get past `{name}`: its {event} entry has a narrow matcher, `if` or `async`.")
    } else {
        format!("`{name}` is not registered for {event}.")
    }
}

fn repeats_an_event(file: &SettingsFile) -> bool {
    let mut seen = BTreeSet::new();
    our_entries(file).any(|entry| !seen.insert(entry.event))
}

fn name(file: &SettingsFile) -> String {
    match file.origin {
        Origin::Scope(scope) => format!("{scope} scope"),
        Origin::Plugin => "the plugin".to_owned(),
        Origin::Managed | Origin::Other => file.path.display().to_string(),
    }
}

/// Warns of other hooks and plugins that keep the agent working at Stop.
fn rival_loops(setup: &Setup) -> Vec<Finding> {
    let mut names = BTreeSet::new();
    for file in &setup.files {
        for entry in file.settings.entries() {
            if entry.is_at_stop() && entry.ours.is_none() {
                names.insert(entry.command);
            }
        }
        for (plugin, _) in file.settings.plugins() {
            if setup.is_enabled(plugin) {
                names.insert(plugin.to_owned());
            }
        }
    }
    let fix = "Remove that hook or disable that plugin; two loops fight over the agent.";
    names
        .into_iter()
        .filter(|name| is_known_loop(name))
        .map(|name| Finding::warn(format!("A rival Stop loop is active: {name}."), fix))
        .collect()
}

fn is_known_loop(name: &str) -> bool {
    const LOOPS: [&str; 3] = ["ralph", "ccc-stop-handler", "claude-command-centre"];
    let lowercase = name.to_lowercase();
    name == "ccc" || LOOPS.iter().any(|known| lowercase.contains(known))
}
