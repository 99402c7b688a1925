//! What keeps hooks from loading however they are registered: a setting, a variable, a policy or an
//! unreadable file.

use std::path::Path;

use super::finding::Finding;
use super::setup::{Origin, SettingsFile, Setup};
use crate::host::loading::{self, ONLY_MANAGED, ONLY_PLUGINS};
use crate::host::settings::{Scope, Settings};
use crate::model::ours::PROGRAM;

pub fn check(setup: &Setup) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (file, error) in &setup.unreadable {
        let fix = format!(
            "Mend {}. It must be plain JSON, with no comment and no trailing comma.",
            file.display()
        );
        findings.push(Finding::fail(error.cause.clone(), fix));
    }
    for name in &setup.disabling_variables {
        let fix = format!("Run `unset {name}`, and take it out of your shell's profile.");
        findings.push(Finding::fail(
            format!("{name} is set, so no hook runs."),
            fix,
        ));
    }
    for file in &setup.files {
        if file.settings.disables_hooks() {
            findings.push(Finding::fail(
                "`disableAllHooks` is set, so no hook runs.",
                fix_by_removing(file),
            ));
        }
        findings.extend(disabling_variable(file));
    }
    findings.extend(policy(setup));
    findings
}

fn fix_by_removing(file: &SettingsFile) -> String {
    match file.origin {
        Origin::Managed => format!(
            "Ask your administrator to remove it from {}.",
            file.path.display()
        ),
        _ => format!("Remove it from {}.", file.path.display()),
    }
}

/// The client does not take these variables from a project's files.
fn disabling_variable(file: &SettingsFile) -> Option<Finding> {
    if !matches!(file.origin, Origin::Managed | Origin::Scope(Scope::User)) {
        return None;
    }
    let names = loading::disabling_variables(|name| file.settings.variable(name));
    let name = names.first()?;
    Some(Finding::fail(
        format!("`env` sets {name}, so no hook runs."),
        fix_by_removing(file),
    ))
}

/// The managed file that turns a restriction on. The first file that sets it, on or off, decides.
fn restricted_by(setup: &Setup, restriction: impl Fn(&Settings) -> Option<bool>) -> Option<&Path> {
    for file in setup.files_from(Origin::Managed) {
        match restriction(&file.settings) {
            Some(true) => return Some(&file.path),
            Some(false) => return None,
            None => {}
        }
    }
    None
}

fn policy(setup: &Setup) -> Option<Finding> {
    if setup
        .files_from(Origin::Managed)
        .any(|file| file.settings.has_ours())
    {
        return None;
    }
    if let Some(path) = restricted_by(setup, loading::allows_only_managed) {
        let policy_enables_plugin = setup
            .files_from(Origin::Managed)
            .flat_map(|file| file.settings.plugins())
            .any(|plugin| plugin == (PROGRAM, true));
        if setup.has_plugin() && policy_enables_plugin {
            return None;
        }
        let fix = format!(
            "Ask your administrator to enable our plugin in {}, or to lift that.",
            path.display()
        );
        return Some(hooks_blocked_by(ONLY_MANAGED, fix));
    }
    // The other restrictions do not apply to a plugin.
    if setup.has_plugin() {
        return None;
    }
    if let Some(path) = restricted_by(setup, |it| loading::allows_only_plugins(it, "hooks")) {
        let fix = format!(
            "Install our plugin, or ask your administrator to lift that in {}.",
            path.display()
        );
        return Some(hooks_blocked_by(ONLY_PLUGINS, fix));
    }
    if restricted_by(setup, |it| loading::allows_only_plugins(it, "skills")).is_some() {
        return Some(Finding::warn(
            format!("The managed setting `{ONLY_PLUGINS}` keeps /ccc and /interview from loading."),
            "Install our plugin, which brings its own.",
        ));
    }
    None
}

fn hooks_blocked_by(setting: &str, fix: String) -> Finding {
    let summary = format!("The managed setting `{setting}` keeps our hooks from loading.");
    Finding::fail(summary, fix)
}
