//! Whether our hooks act in a session that is launched here, and on every event.

use std::collections::BTreeSet;

use super::finding::{Finding, Level, quoted};
use super::launch::{Launch, Origin, Source, init};
use crate::host::loading::FOLDER_VARIABLE;
use crate::host::settings::{self, Entry, Gap, Scope};
use crate::model::ours::PREFERENCES_FILE;

pub fn check(launch: &Launch) -> Vec<Finding> {
    let acting: Vec<_> = launch.registrations().collect();
    let mut findings = Vec::new();
    if let Some(first) = acting.first() {
        findings.extend(coverage(launch, first, &acting));
        if acting.iter().all(|source| is_conditional(source)) && !launch.has_opted_in {
            findings.push(Finding::fail(
                "The hooks act only in projects with our preferences or state, and this has neither.",
                format!("Run `touch {}`.", quoted(&launch.project_folder.join(PREFERENCES_FILE))),
            ));
        }
        if !launch.has_skill
            && launch
                .registrations()
                .all(|source| source.origin != Origin::Plugin)
        {
            findings.push(Finding::warn(
                "The /ccc skill is not installed.",
                launch.run(&launch.init_again()),
            ));
        }
    } else if launch.unreadable.is_empty() {
        findings.push(absence(launch));
    }
    findings.extend(rivals(launch));
    findings
}

fn our_entries(source: &Source) -> impl Iterator<Item = Entry> + use<> {
    source
        .settings
        .entries()
        .into_iter()
        .filter(|entry| entry.ours.is_some())
}

fn is_conditional(source: &Source) -> bool {
    source.origin == Origin::Plugin || our_entries(source).all(|entry| entry.is_conditional)
}

/// Why no hook of ours acts.
fn absence(launch: &Launch) -> Finding {
    let register = init(launch.reaching_scope);
    let Some(source) = launch.out_of_reach.first() else {
        if launch.lacks_plugin {
            let fix = format!(
                "Install it in /plugin, or run {}.",
                launch.command(&register)
            );
            return Finding::fail(
                "Our plugin is enabled but not installed, so the hooks are not registered.",
                fix,
            );
        }
        return Finding::fail("The hooks are not registered.", launch.run(&register));
    };
    let file = source.file.display();
    if source.origin == Origin::Scope(Scope::User) {
        let fact = format!(
            "{FOLDER_VARIABLE} names another folder, so the hooks in {file} will not load."
        );
        return Finding::fail(fact, launch.run(&init(Scope::User)));
    }
    if launch.folder == launch.project_folder {
        return Finding::fail(
            format!("This worktree lacks the hooks of {file}."),
            launch.run(&register),
        );
    }
    let fact = format!("Claude Code launched in this subfolder will not load {file}.");
    if launch.reaching_scope == Scope::User {
        Finding::fail(
            fact,
            format!(
                "Run `cd {}`, and launch it there.",
                quoted(&launch.project_folder)
            ),
        )
    } else {
        Finding::fail(
            fact,
            format!(
                "Run {}, which holds in every folder.",
                launch.command(&register)
            ),
        )
    }
}

/// Whether each event has its hook, once. `first` is the source to mend.
fn coverage(launch: &Launch, first: &Source, acting: &[&Source]) -> Vec<Finding> {
    let entries: Vec<_> = acting
        .iter()
        .flat_map(|source| our_entries(source))
        .collect();
    let mut findings = Vec::new();
    for gap in settings::lacking(&entries) {
        let level = if gap.opens_a_gate() {
            Level::Fail
        } else {
            Level::Warn
        };
        findings.push(Finding::new(
            level,
            describe(&gap, &entries),
            launch.renew(first),
        ));
    }
    for source in acting.iter().filter(|source| repeats_an_event(source)) {
        let fact = format!("A hook is registered twice in {}.", source.file.display());
        findings.push(Finding::warn(fact, launch.renew(source)));
    }
    if findings.is_empty() {
        let names: Vec<_> = acting.iter().map(|source| name(source)).collect();
        findings.push(Finding::ok(format!(
            "All five hooks are registered for every event, by {}.",
            names.join(" and ")
        )));
    }
    findings
}

fn describe(Gap { event, hook, tools }: &Gap, entries: &[Entry]) -> String {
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

fn repeats_an_event(source: &Source) -> bool {
    let mut seen = BTreeSet::new();
    our_entries(source).any(|entry| !seen.insert(entry.event))
}

fn name(source: &Source) -> String {
    match source.origin {
        Origin::Scope(scope) => format!("{scope} scope"),
        Origin::Plugin => "the plugin".to_owned(),
        Origin::Managed | Origin::Other => source.file.display().to_string(),
    }
}

fn rivals(launch: &Launch) -> Vec<Finding> {
    const LOOPS: [&str; 3] = ["ralph", "ccc-stop-handler", "claude-command-centre"];
    let mut names = BTreeSet::new();
    for Source { settings, .. } in &launch.sources {
        let at_stop = settings
            .entries()
            .into_iter()
            .filter(|entry| entry.is_at_stop() && entry.ours.is_none());
        names.extend(at_stop.map(|entry| entry.command));
        names.extend(
            settings
                .plugins()
                .filter(|(name, _)| launch.is_enabled(name))
                .map(|(name, _)| name.to_owned()),
        );
    }
    let is_loop = |name: &String| {
        name == "ccc"
            || LOOPS
                .iter()
                .any(|rival| name.to_lowercase().contains(rival))
    };
    let fix = "Remove that hook or disable that plugin; two loops fight over the agent.";
    names
        .into_iter()
        .filter(is_loop)
        .map(|name| Finding::warn(format!("A rival Stop loop is active: {name}."), fix))
        .collect()
}
