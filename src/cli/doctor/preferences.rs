//! Whether the preferences are valid, trusted and enforced.

use std::path::Path;

use super::finding::Finding;
use super::setup::Setup;
use crate::cli::verify;
use crate::disk::programs::on_path;
use crate::engine::{Query, needs};
use crate::model::ours::{PREFERENCES_FILE, STATE_FILE};
use crate::model::text;
use crate::project::{Preview, Project};
use crate::say;

pub fn check(project: &Project, setup: &Setup) -> Vec<Finding> {
    let edit = format!("Edit {}.", project.preferences_file.display());
    let mut findings = Vec::new();
    for problem in &project.preferences.problems {
        findings.push(Finding::warn(problem, &edit));
    }
    let query = Query {
        needs: needs::changes,
        read: &|view| Ok(view.facts.clone()),
    };
    let preview = match project.preview(&query) {
        Ok(preview) => preview,
        Err(error) => {
            findings.push(error.into());
            return findings;
        }
    };
    let Preview {
        verdict: facts,
        messages,
    } = preview;
    if let Some(summary) = facts.withheld.trust_notice() {
        findings.push(Finding::warn(
            summary,
            format!("Read them, then run {}.", setup.command("trust")),
        ));
    }
    if facts.prefs.verify.commands.is_empty() && !facts.withheld.checks {
        let fix = match verify::suggested_command(&project.folder) {
            Some(command) => {
                setup.fix_by_running(&format!("config set verify.commands=\"{command}\""))
            }
            None => format!(
                "Put the command that tests your project under `verify.commands` in \
                 {PREFERENCES_FILE}."
            ),
        };
        findings.push(Finding::warn(say::no_checks_set(), fix));
    }
    for command in &facts.prefs.verify.commands {
        if let Some(program) = missing_program(command, &project.folder) {
            findings.push(Finding::warn(
                format!("`verify.commands` starts `{program}`, which is not found from here."),
                "Name it by its path, or start Claude Code where PATH has it.",
            ));
        }
    }
    if !messages.notices.is_empty() {
        let summary = format!("{STATE_FILE} is not in step with the log or the documents.");
        let fix = format!(
            "Run {}, which brings it up to date and says how.",
            setup.command("status")
        );
        findings.push(Finding::warn(summary, fix));
    }
    if facts.prefs.observes() {
        let fix = setup.fix_by_running("config set enforcement=enforce");
        findings.push(Finding::fail("`enforcement: observe` blocks nothing.", fix));
    }
    if findings.is_empty() {
        findings.push(Finding::ok(
            "The preferences are valid, and nothing awaits trust.",
        ));
    }
    findings
}

/// The command's first word, if that is plainly a program's name and there is no such program.
fn missing_program<'a>(command: &'a str, folder: &Path) -> Option<&'a str> {
    const OF_THE_SHELL: &str = ". cd source export set eval exec command time if for while ulimit";
    let word = command.split_whitespace().next()?;
    let is_name = word
        .chars()
        .all(|c| c.is_alphanumeric() || "./-_".contains(c))
        && !text::is_listed(OF_THE_SHELL, word);
    let is_found = if word.contains('/') {
        folder.join(word).exists()
    } else {
        on_path(word).is_some()
    };
    (is_name && !is_found).then_some(word)
}
