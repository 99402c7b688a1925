//! Whether the preferences are valid, trusted and enforced.

use super::finding::Finding;
use super::launch::Launch;
use crate::cli::evidence;
use crate::engine::{Query, needs};
use crate::model::ours::{PREFERENCES_FILE, STATE_FILE};
use crate::project::{Preview, Project};
use crate::say;

pub fn check(project: &Project, launch: &Launch) -> Vec<Finding> {
    let edit = format!("Edit {}.", project.preferences_file.display());
    let mut findings: Vec<_> = project
        .preferences
        .problems
        .iter()
        .map(|problem| Finding::warn(problem, edit.clone()))
        .collect();
    let query = Query {
        needs: needs::changes,
        read: &|view| Ok(view.facts.clone()),
    };
    let Preview {
        verdict: facts,
        messages,
    } = match project.preview(&query) {
        Ok(preview) => preview,
        Err(error) => return findings.into_iter().chain([error.into()]).collect(),
    };
    if let Some(fact) = facts.withheld.trust_notice() {
        findings.push(Finding::warn(
            fact,
            format!("Read them, then run {}.", launch.command("trust")),
        ));
    }
    if facts.prefs.verify.commands.is_empty() && !facts.withheld.checks {
        let fix = match evidence::suggestion(&project.folder) {
            Some(command) => launch.run(&format!("config set verify.commands=\"{command}\"")),
            None => format!(
                "Put the command that tests your project under `verify.commands` in {PREFERENCES_FILE}."
            ),
        };
        findings.push(Finding::warn(say::no_checks_set(), fix));
    }
    if !messages.notices.is_empty() {
        let fact = format!("{STATE_FILE} is not in step with the log or the documents.");
        let fix = format!(
            "Run {}, which brings it up to date and says how.",
            launch.command("status")
        );
        findings.push(Finding::warn(fact, fix));
    }
    if facts.prefs.observes() {
        let fix = launch.run("config set enforcement=enforce");
        findings.push(Finding::fail("`enforcement: observe` blocks nothing.", fix));
    }
    if findings.is_empty() {
        findings.push(Finding::ok(
            "The preferences are valid, and nothing awaits trust.",
        ));
    }
    findings
}
