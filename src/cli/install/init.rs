//! `init`.

use std::path::Path;

use clap::Args;

use super::{place, sandbox, shown, skills};
use crate::cli::require_person;
use crate::cli::{Console, config as preferences, evidence, pre_push};
use crate::config::{Preset, Setting, reference};
use crate::disk::programs::{on_path, require_sibling, sibling};
use crate::disk::{env, files};
use crate::engine::Command;
use crate::host::settings::{self, Registration, Scope, Settings};
use crate::model::ours::{self, Hook, PREFERENCES_FILE};
use crate::model::{Error, Message, Result};
use crate::project::Project;
use crate::say::{self, Voice};

#[derive(Debug, Args)]
pub struct Init {
    /// Whose settings get the hooks
    #[arg(long, value_enum, default_value_t)]
    scope: Scope,
    /// Set and trust `gates.preset` (loosening it is for people only)
    #[arg(long, value_name = "NAME", value_enum)]
    preset: Option<Preset>,
    /// Let a tool call go ahead if `pre-tool` itself cannot run (people only)
    #[arg(long)]
    fail_open: bool,
    /// Leave git's pre-push hook alone
    #[arg(long)]
    no_git_hook: bool,
    /// Keep the agent's shell off the state and the log, with Claude Code's sandbox (people only)
    #[arg(long)]
    sandbox: bool,
}

impl Init {
    pub fn run(&self, project: &Project, console: &mut Console) -> Result<()> {
        // Everything that can be refused is read before anything is written.
        self.check(project)?;
        let root = project.tree.local.clone();
        let (file, skills) = place(self.scope, project)?;
        let before = Settings::read(&file)?;
        let settings = Vec::from_iter(self.preset.map(Setting::preset));
        let with_preset = if settings.is_empty() {
            None
        } else {
            Some(preferences::edited(project, &settings)?)
        };
        let ignored = files::read_document(&root.join(".gitignore"))?.unwrap_or_default();
        let ignored = ours::with_ignores(
            ignored,
            (self.scope == Scope::Local).then(settings::local_file),
        );

        let mut after = before.clone();
        after.install(&self.registration());
        if after != before {
            files::save(&file, &after.text())?;
        }
        console.line(&format!("Hooks:        {}", shown(&file, &root)))?;
        skills::install(&skills, &root)?
            .iter()
            .try_for_each(|line| console.line(line))?;

        let is_project = !is_home(&root) && (root.join(".git").exists() || project.has_opted_in());
        if self.scope != Scope::User || is_project || with_preset.is_some() || self.sandbox {
            files::save(&root.join(".gitignore"), &ignored)?;
            write_preferences(project, settings, with_preset, console)?;
            let presets = console
                .take_notices()
                .into_iter()
                .map(|setting| format!(" ({})", in_english(&setting)));
            let presets: String = presets.collect();
            console.line(&format!("Preferences:  {PREFERENCES_FILE}{presets}"))?;
            console.line("Git ignores:  the state, the log and the lock")?;
            if !self.no_git_hook {
                pre_push::install(project)?.map_or(Ok(()), |said| console.line(&said))?;
            }
        }
        if self.sandbox {
            sandbox::install(project)?
                .iter()
                .try_for_each(|line| console.line(line))?;
        }
        self.exclude_from_main_checkout(project)?;
        self.advice(project)
            .iter()
            .try_for_each(|advice| console.line(&format!("\n{advice}")))
    }

    fn check(&self, project: &Project) -> Result<()> {
        // `--sandbox` loosens too: it lets `ccc-hook`, and so `verify.commands`, out of a sandbox that is already on.
        if self.fail_open
            || self.sandbox
            || self.preset.is_some_and(|preset| preset != Preset::Full)
        {
            require_person(project, "init")?;
        }
        for hook in Hook::ALL {
            require_sibling(hook.name())?;
        }
        if self.sandbox {
            if is_home(project.root()) {
                return Err(Error::new(
                    "--sandbox guards one project's files.",
                    "Run it in that project.",
                ));
            }
            sandbox::prepare(project)?;
        }
        Ok(())
    }

    fn registration(&self) -> Registration {
        Registration {
            locate: if self.scope == Scope::Project && are_on_path() {
                |_| None
            } else {
                sibling
            },
            everywhere: self.scope == Scope::User,
            fail_open: self.fail_open,
        }
    }

    /// Has git ignore what we write where this checkout's `.gitignore` may not reach.
    fn exclude_from_main_checkout(&self, project: &Project) -> Result<()> {
        let Some(repository) = project.tree.repository() else {
            return Ok(());
        };
        if !self.sandbox && !repository.is_linked_worktree() {
            return Ok(());
        }
        let path = repository.common().join("info/exclude");
        let local = (self.sandbox || self.scope == Scope::Local)
            .then(|| format!("**/{}", settings::local_file()));
        files::save(
            &path,
            &ours::with_ignores(files::read_document(&path)?.unwrap_or_default(), local),
        )
    }

    fn advice(&self, project: &Project) -> Vec<String> {
        let mut advice = Vec::new();
        if self.scope == Scope::User {
            advice.push(format!(
                "The hooks act only in projects that have a {PREFERENCES_FILE}."
            ));
        } else if self.scope == Scope::Project && !are_on_path() {
            advice.push(
                "Warning: PATH does not find these executables, so the shared settings name them by absolute paths, \
                 which your team will not have. Put their folder on PATH and run init again, or use --scope local."
                    .to_owned(),
            );
        }
        let has_checks = project.preferences.values.contains_key("verify.commands");
        if let Some(command) = evidence::suggestion(&project.tree.local).filter(|_| !has_checks) {
            advice.push(in_english(&Message::join(
                [say::no_checks_set(), say::set_checks(command)],
                " ",
            )));
        }
        advice.push(
            "Next: start Claude Code here and work as usual. For a gated piece of work, type `/ccc start TITLE`."
                .to_owned(),
        );
        advice
    }
}

fn are_on_path() -> bool {
    Hook::ALL
        .iter()
        .all(|hook| on_path(hook.name()) == sibling(hook.name()))
}

/// Preferences or a log in the home folder would make a project of every folder under it.
fn is_home(folder: &Path) -> bool {
    env::home().is_some_and(|home| files::resolve(&home) == folder)
}

fn in_english(message: &Message) -> String {
    Voice::default().say(message)
}

/// Writes `text`, which has the settings made. Without one, a project that has no preferences gets the starter.
fn write_preferences(
    project: &Project,
    settings: Vec<Setting>,
    text: Option<String>,
    console: &mut Console,
) -> Result<()> {
    let path = project.preferences_file.clone();
    match text {
        Some(text) if project.actor().consent().is_some() => {
            console.decide(project, &Command::SetPreferences { settings, text })
        }
        Some(text) => files::save(&path, &text),
        None if path.exists() => Ok(()),
        None => files::save(&path, &reference::starter()),
    }
}
