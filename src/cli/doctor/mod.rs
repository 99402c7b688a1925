//! `doctor`: is the project protected, and if not, how is that mended? It changes nothing.

mod probe;
mod registration;

use super::styles::{BAD, GOOD, NOTABLE, PLAIN};
use super::{Console, evidence, pre_push};
use crate::disk::git;
use crate::model::ours::{LOCK_FILE, LOG_FILE, PREFERENCES_FILE, STATE_FILE};
use crate::model::{Error, Message, Result};
use crate::project::Project;
use crate::say;
use crate::store::{self, verify};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Ok,
    Warn,
    /// The gates do not hold, or their record cannot be relied on.
    Fail,
}

struct Finding {
    level: Level,
    fact: Message,
    fix: Message,
}

impl Finding {
    fn ok(fact: impl Into<Message>) -> Self {
        Self { level: Level::Ok, fact: fact.into(), fix: Message::default() }
    }

    fn warn(fact: impl Into<Message>, fix: impl Into<Message>) -> Self {
        Self { level: Level::Warn, fact: fact.into(), fix: fix.into() }
    }

    fn fail(fact: impl Into<Message>, fix: impl Into<Message>) -> Self {
        Self { level: Level::Fail, ..Self::warn(fact, fix) }
    }
}

impl From<Error> for Finding {
    fn from(error: Error) -> Self {
        Self::fail(error.cause, error.hint)
    }
}

pub fn run(project: &mut Project, console: &mut Console) -> Result<()> {
    let (mut findings, commands) = registration::check(project);
    findings.extend(probe::check(project, &commands));
    findings.extend(preferences(project));
    findings.extend(store(project));
    findings.extend(ignored(project));
    findings.extend(git_hook(project));

    for Finding { level, fact, fix } in &findings {
        let (style, label) = match level {
            Level::Ok => (GOOD, "ok  "),
            Level::Warn => (NOTABLE, "warn"),
            Level::Fail => (BAD, "FAIL"),
        };
        let fact = project.voice.say(fact);
        let fix = if fix.is_empty() { String::new() } else { format!("\n      Fix: {}", project.voice.say(fix)) };
        let line = format!("{}  {}", console.paint(style, label), console.paint(PLAIN, &format!("{fact}{fix}")));
        writeln!(console.raw(), "{line}")?;
    }
    match findings.iter().map(|finding| finding.level).max() {
        Some(Level::Fail) => console.line("\nThe project is not protected.").and(Err(Error::already_shown())),
        _ => console.line("\nThe project is protected."),
    }
}

fn preferences(project: &mut Project) -> Vec<Finding> {
    let problems = project.preferences.problems.iter();
    let mut findings: Vec<_> =
        problems.map(|problem| Finding::warn(problem, format!("Edit {PREFERENCES_FILE}."))).collect();
    match project.peek() {
        Ok(moment) => {
            if let Some(fact) = moment.facts.withheld.trust_notice() {
                findings.push(Finding::warn(fact, "Read them, then run `ccc-hook trust`."));
            }
            if moment.facts.prefs.verify.commands.is_empty() && !moment.facts.withheld.checks {
                let command = evidence::suggestion(&project.folder).unwrap_or("COMMAND");
                findings.push(Finding::warn(say::no_checks_set(), say::set_checks(command)));
            }
            if moment.is_unsaved {
                let fact = format!("{STATE_FILE} is not in step with the log or the documents.");
                findings.push(Finding::warn(fact, "Run `ccc-hook status`, which brings it up to date and says how."));
            }
            if moment.facts.prefs.observes() {
                findings.push(Finding::fail(
                    "`enforcement: observe` blocks nothing.",
                    "Run `ccc-hook config set enforcement=enforce`.",
                ));
            }
        }
        Err(error) => findings.push(error.into()),
    }
    if findings.is_empty() {
        findings.push(Finding::ok("The preferences are valid, and nothing awaits trust."));
    }
    findings
}

fn store(project: &Project) -> Vec<Finding> {
    let chain =
        verify::chain(project.root()).map(|count| Finding::ok(format!("The audit log is intact. Records: {count}.")));
    let lock = store::try_lock(project.root()).err().map(Finding::from);
    [Some(chain.unwrap_or_else(Finding::from)), lock].into_iter().flatten().collect()
}

fn git_hook(project: &Project) -> Option<Finding> {
    Some(if pre_push::is_installed(project)? {
        Finding::ok("Git's pre-push hook stands behind Gate 3.")
    } else {
        Finding::warn("No pre-push hook of ours stops a push that a script makes.", "Run `ccc-hook init`.")
    })
}

fn ignored(project: &Project) -> Option<Finding> {
    project.tree.repository()?.main_checkout()?;
    let those = |test: &dyn Fn(&str) -> bool| {
        [STATE_FILE, LOG_FILE, LOCK_FILE].into_iter().filter(|name| test(name)).collect::<Vec<_>>().join(" ")
    };
    let (tracked, visible) =
        (those(&|name| git::tracks(project.root(), name)), those(&|name| !git::ignores(project.root(), name)));
    Some(match (tracked.is_empty(), visible.is_empty()) {
        (false, _) => Finding::fail(
            format!("Git tracks {tracked}, so a checkout or a restore could undo what is recorded."),
            format!("Run `git rm --cached {tracked}`."),
        ),
        (true, false) => Finding::warn(
            format!("Git does not ignore {visible}."),
            "Run `ccc-hook init`, which adds them to .gitignore.",
        ),
        (true, true) => Finding::ok("Git ignores the state, the log and the lock."),
    })
}
