//! What the settings files say: where our hooks are registered, and what is in their way.

use std::collections::BTreeSet;

use super::Finding;

use crate::host::settings::{self, Entry, Scope, Settings};
use crate::model::Word;
use crate::model::ours::{COMMAND_SKILL, Hook, PREFERENCES_FILE, PROGRAM};
use crate::project::Project;

const INIT: &str = "Run `ccc-hook init`.";

/// The findings, and each of our hooks with a command that is registered for it.
pub fn check(project: &Project) -> (Vec<Finding>, BTreeSet<(Hook, String)>) {
    let mut findings = Vec::new();
    let mut files: Vec<(Scope, Settings)> = Vec::new();
    for scope in [Scope::Local, Scope::Project, Scope::User] {
        match scope.file(project.settings_folder(scope)).map(|file| Settings::read(&file)) {
            Some(Ok(settings)) => files.push((scope, settings)),
            Some(Err(error)) => findings.push(error.into()),
            None => {}
        }
    }
    // The narrowest file that has a say decides.
    let is_enabled = |name: &str| {
        files.iter().find_map(|(_, s)| s.plugins().find(|(found, _)| *found == name)).is_some_and(|(_, on)| on)
    };
    let mut sources: Vec<_> =
        files.iter().map(|(scope, settings)| (format!("{scope} scope"), settings.entries())).collect();
    if is_enabled(PROGRAM) {
        sources.push(("the plugin".to_owned(), Settings::template().entries()));
    }
    let ours: Vec<_> = sources
        .iter()
        .flat_map(|(source, entries)| entries.iter().filter(|e| e.ours.is_some()).map(move |e| (source, e)))
        .collect();

    findings.extend(coverage(project, &ours));
    findings.extend(ours.iter().filter(|(_, entry)| entry.is_hobbled).map(|(_, Entry { command, event, .. })| {
        Finding::fail(
            format!("Calls get past `{command}`: its {event} entry has a narrow matcher, `if` or `async`."),
            INIT,
        )
    }));
    let has_skill = |scope: &Scope| {
        scope
            .skills(project.settings_folder(*scope))
            .is_some_and(|skills| settings::skill_file(&skills, COMMAND_SKILL).exists())
    };
    if !ours.is_empty() && !is_enabled(PROGRAM) && !Scope::ALL.iter().any(has_skill) {
        findings.push(Finding::warn("The /ccc skill is not installed.", INIT));
    }
    findings.extend(reach(project, &files, !ours.is_empty()));
    let disabling = files.iter().find_map(|(scope, settings)| Some((scope, settings.disables_hooks()?)));
    if let Some(file) =
        disabling.filter(|(_, disabled)| *disabled).and_then(|(scope, _)| scope.file(project.settings_folder(*scope)))
    {
        findings.push(Finding::fail(
            "`disableAllHooks` is set, so no hook runs.",
            format!("Remove it from {}.", file.display()),
        ));
    }
    let is_loop = |name: &str| {
        ["ralph", "ccc-stop-handler", "claude-command-centre"].iter().any(|rival| name.to_lowercase().contains(rival))
    };
    let rival_hooks =
        sources.iter().flat_map(|(_, entries)| entries).filter(|entry| entry.is_at_stop() && entry.ours.is_none());
    let rival_plugins =
        files.iter().flat_map(|(_, settings)| settings.plugins()).map(|(name, _)| name).filter(|name| is_enabled(name));
    let rivals: BTreeSet<_> = rival_hooks
        .map(|entry| entry.command.as_str())
        .chain(rival_plugins)
        .filter(|name| is_loop(name) || *name == "ccc")
        .collect();
    findings.extend(rivals.iter().map(|rival| {
        Finding::warn(
            format!("A rival Stop loop is active: {rival}."),
            "Remove that hook or disable that plugin; two loops fight over the agent.",
        )
    }));
    (findings, ours.iter().filter_map(|(_, entry)| Some((entry.ours?, entry.command.clone()))).collect())
}

/// Whether each event has its hook, once.
fn coverage(project: &Project, ours: &[(&String, &Entry)]) -> Vec<Finding> {
    if ours.is_empty() {
        let main = project.tree.repository().filter(|repository| repository.is_linked_worktree());
        return vec![match main
            .and_then(|repository| repository.main_checkout())
            .filter(|main| Scope::ALL.iter().any(|scope| Settings::of(*scope, main).has_ours()))
        {
            Some(main) => Finding::fail(
                format!("This worktree lacks the settings of {}, so the hooks will not load here.", main.display()),
                "Commit .claude/settings.json and check it out here, or run `ccc-hook init` here.",
            ),
            None => Finding::fail("The hooks are not registered.", INIT),
        }];
    }
    let mut findings = Vec::new();
    let mut doubled = BTreeSet::new();
    for wanted in Settings::template().entries() {
        let sources: Vec<_> = ours
            .iter()
            .filter(|(_, entry)| entry.event == wanted.event && entry.ours == wanted.ours)
            .map(|(source, _)| source.as_str())
            .collect();
        let fact = format!("`{}` is not registered for {}.", wanted.command, wanted.event);
        match (sources.len(), wanted.ours) {
            (0, Some(Hook::PreTool | Hook::Stop)) => findings.push(Finding::fail(fact, INIT)),
            (0, _) => findings.push(Finding::warn(fact, INIT)),
            (1, _) => {}
            _ => drop(doubled.insert(sources.join(" and "))),
        }
    }
    findings.extend(doubled.iter().map(|sources| {
        Finding::warn(
            format!("Hooks are registered twice: {sources}."),
            "Keep one, with `ccc-hook uninstall --scope SCOPE` or `ccc-hook init`.",
        )
    }));
    if let (Some((source, _)), true) = (ours.first(), findings.is_empty()) {
        findings.push(Finding::ok(format!("All five hooks are registered, by {source}.")));
    }
    findings
}

/// Whether they load, and act, for a client that is launched here.
fn reach(project: &Project, files: &[(Scope, Settings)], registered: bool) -> Option<Finding> {
    let scopes: Vec<_> = files.iter().filter(|(_, settings)| settings.has_ours()).map(|(scope, _)| *scope).collect();
    if registered && scopes.iter().all(|scope| *scope == Scope::User) && !project.has_opted_in() {
        let fix = format!("Create {PREFERENCES_FILE} here; it may be empty.");
        return Some(Finding::fail(
            "The hooks act only in projects with our preferences or state, and this has neither.",
            fix,
        ));
    }
    (scopes == [Scope::Project] && project.cwd != project.folder).then(|| {
        Finding::warn(
            "Claude Code launched in this subfolder will not load the root's .claude/settings.json.",
            format!("Launch it in {}, or run `ccc-hook init --scope local`.", project.folder.display()),
        )
    })
}
