//! What keeps hooks from loading however they are registered: a switch, a variable, a policy or an unreadable file.

use super::finding::Finding;
use super::launch::{Launch, Origin, Source};
use crate::host::loading::{self, ONLY_MANAGED, ONLY_PLUGINS, SKIPPING_VARIABLES};
use crate::host::settings::{Scope, Settings};
use crate::model::ours::PROGRAM;
use crate::model::text;

pub fn check(launch: &Launch) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (file, error) in &launch.unreadable {
        let fix = format!(
            "Mend {}. It must be plain JSON, with no comment and no trailing comma.",
            file.display()
        );
        findings.push(Finding::fail(error.cause.clone(), fix));
    }
    for name in &launch.skipping_variables {
        let fix = format!("Run `unset {name}`, and take it out of your shell's profile.");
        findings.push(Finding::fail(
            format!("{name} is set, so no hook runs."),
            fix,
        ));
    }
    for source in &launch.sources {
        if source.settings.disables_hooks() {
            findings.push(Finding::fail(
                "`disableAllHooks` is set, so no hook runs.",
                removal(source),
            ));
        }
        findings.extend(skipping_variable(source));
    }
    findings.extend(policy(launch));
    findings
}

fn removal(source: &Source) -> String {
    match source.origin {
        Origin::Managed => format!(
            "Ask your administrator to remove it from {}.",
            source.file.display()
        ),
        _ => format!("Remove it from {}.", source.file.display()),
    }
}

/// The client does not take these variables from a project's files.
fn skipping_variable(source: &Source) -> Option<Finding> {
    if !matches!(source.origin, Origin::Managed | Origin::Scope(Scope::User)) {
        return None;
    }
    let is_set = |name: &&str| {
        source
            .settings
            .variable(name)
            .is_some_and(|value| text::parse_bool(&value) == Some(true))
    };
    let name = SKIPPING_VARIABLES.into_iter().find(is_set)?;
    Some(Finding::fail(
        format!("`env` sets {name}, so no hook runs."),
        removal(source),
    ))
}

/// The managed file that turns a restriction on. The first that has a say decides.
fn restricting(launch: &Launch, says: impl Fn(&Settings) -> Option<bool>) -> Option<&Source> {
    let mut managed = launch
        .sources
        .iter()
        .filter(|source| source.origin == Origin::Managed);
    let (source, is_on) = managed.find_map(|source| Some((source, says(&source.settings)?)))?;
    is_on.then_some(source)
}

fn policy(launch: &Launch) -> Option<Finding> {
    let managed = || {
        launch
            .sources
            .iter()
            .filter(|source| source.origin == Origin::Managed)
    };
    if managed().any(|source| source.settings.has_ours()) {
        return None;
    }
    let has_plugin = launch
        .registrations()
        .any(|source| source.origin == Origin::Plugin);
    let is_mandated = managed()
        .flat_map(|source| source.settings.plugins())
        .any(|plugin| plugin == (PROGRAM, true));

    if let Some(source) = restricting(launch, loading::allows_only_managed) {
        let fix = format!(
            "Ask your administrator to enable our plugin in {}, or to lift that.",
            source.file.display()
        );
        return only_the_plugin(ONLY_MANAGED, has_plugin && is_mandated, fix);
    }
    if let Some(source) = restricting(launch, |policy| {
        loading::allows_only_plugins(policy, "hooks")
    }) {
        let fix = format!(
            "Install our plugin, or ask your administrator to lift that in {}.",
            source.file.display()
        );
        return only_the_plugin(ONLY_PLUGINS, has_plugin, fix);
    }
    restricting(launch, |policy| {
        loading::allows_only_plugins(policy, "skills")
    })
    .filter(|_| !has_plugin)?;
    let fact =
        format!("The managed setting `{ONLY_PLUGINS}` keeps /ccc and /interview from loading.");
    Some(Finding::warn(
        fact,
        "Install our plugin, which brings its own.",
    ))
}

/// The setting drops the hooks of every scope, and leaves at most the plugin's.
fn only_the_plugin(setting: &str, plugin_loads: bool, fix: String) -> Option<Finding> {
    if plugin_loads {
        return None;
    }
    let fact = format!("The managed setting `{setting}` keeps our hooks from loading.");
    Some(Finding::fail(fact, fix))
}
