//! `init`.

use std::io::{self, IsTerminal};
use std::path::Path;

use clap::Args;

use super::{ci, display_path, git_hook, sandbox, settings_file, skills, skills_folder};
use crate::cli::{Console, config as preferences, require_person, verify};
use crate::config::{Preset, Setting, reference};
use crate::disk::programs::{on_path, require_sibling, sibling};
use crate::disk::{env, files};
use crate::engine::Command;
use crate::host::settings::{self, Registration, Scope, Settings};
use crate::model::ours::{self, Hook, PREFERENCES_FILE};
use crate::model::{Channel, Error, Message, Result};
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
    /// List your key in .ccc-signers, and write the GitHub workflow that checks receipts (people only)
    #[arg(long)]
    ci: bool,
}

impl Init {
    pub fn run(&self, project: &Project, console: &mut Console) -> Result<()> {
        // All that can fail on bad input is read before anything is written.
        self.check(project)?;
        let root = &project.tree.local;
        let file = settings_file(self.scope, project)?;
        let skills_folder = skills_folder(self.scope, project)?;
        let before = Settings::read(&file)?;
        let with_preset = match self.preset {
            Some(preset) => Some(preferences::edited(project, &[Setting::preset(preset)])?),
            None => None,
        };
        let local_settings = (self.scope == Scope::Local).then(settings::local_file);
        let gitignore = files::read_document(&root.join(".gitignore"))?.unwrap_or_default();
        let gitignore = ours::with_ignores(gitignore, local_settings);

        let mut after = before.clone();
        after.install(&self.registration());
        after.deny_reading_key();
        if after != before {
            files::save(&file, &after.text())?;
        }
        console.line(&format!("Hooks:        {}", display_path(&file, root)))?;
        console.lines(skills::install(&skills_folder, root)?)?;

        let is_project = !is_home(root) && (root.join(".git").exists() || project.has_opted_in());
        if self.scope != Scope::User || is_project || self.preset.is_some() || self.sandbox {
            files::save(&root.join(".gitignore"), &gitignore)?;
            self.write_preferences(project, with_preset, console)?;
            let mut line = format!("Preferences:  {PREFERENCES_FILE}");
            for notice in console.take_notices() {
                line += &format!(" ({})", in_english(&notice));
            }
            console.line(&line)?;
            console.line("Git ignores:  the state, the log and the lock")?;
            if !self.no_git_hook {
                console.lines(git_hook::install(project)?)?;
            }
        }
        if self.sandbox {
            console.lines(sandbox::install(project)?)?;
        }
        if self.ci {
            console.lines(ci::install(project)?)?;
        }
        self.exclude_from_main_checkout(project)?;
        let has_checks = offer_checks(project, console)?;
        for advice in self.advice(project, has_checks) {
            console.line(&format!("\n{advice}"))?;
        }
        Ok(())
    }

    /// Saves `with_preset`, and trusts it if a person gave the command. Without a preset, a project
    /// that has no preferences gets the starter file.
    fn write_preferences(
        &self,
        project: &Project,
        with_preset: Option<String>,
        console: &mut Console,
    ) -> Result<()> {
        let path = &project.preferences_file;
        match with_preset {
            Some(text) if project.actor().consent().is_some() => {
                let settings = self.preset.into_iter().map(Setting::preset).collect();
                console.decide(project, &Command::SetPreferences { settings, text })
            }
            Some(text) => files::save(path, &text),
            None if path.exists() => Ok(()),
            None => files::save(path, &reference::starter()),
        }
    }

    fn check(&self, project: &Project) -> Result<()> {
        // `--sandbox` loosens too: it lets `ccc-hook` out of a sandbox that is already on.
        if self.fail_open
            || self.sandbox
            || self.ci
            || self.preset.is_some_and(|preset| preset != Preset::Full)
        {
            require_person(project, "init")?;
        }
        if self.ci {
            ci::top(project)?;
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
            absolute_path: if self.scope == Scope::Project && hooks_are_on_path() {
                |_| None
            } else {
                sibling
            },
            everywhere: self.scope == Scope::User,
            fail_open: self.fail_open,
            is_shared: self.scope == Scope::Project,
        }
    }

    /// Adds our files to `info/exclude` when they may be in the main checkout, which this
    /// checkout's `.gitignore` does not cover.
    fn exclude_from_main_checkout(&self, project: &Project) -> Result<()> {
        let Some(repository) = project.tree.repository() else {
            return Ok(());
        };
        if !self.sandbox && !repository.is_linked_worktree() {
            return Ok(());
        }
        let path = repository.common().join("info/exclude");
        let local_settings = if self.sandbox || self.scope == Scope::Local {
            Some(format!("**/{}", settings::local_file()))
        } else {
            None
        };
        let excluded = files::read_document(&path)?.unwrap_or_default();
        files::save(&path, &ours::with_ignores(excluded, local_settings))
    }

    fn advice(&self, project: &Project, has_checks: bool) -> Vec<String> {
        let mut advice = Vec::new();
        if self.scope == Scope::User {
            advice.push(format!(
                "The hooks act only in projects that have a {PREFERENCES_FILE}."
            ));
        } else if self.scope == Scope::Project && !hooks_are_on_path() {
            advice.push(
                "Warning: PATH does not find these executables, so the shared settings name them \
                 by absolute paths, which your team will not have. Put their folder on PATH \
                 and run init again, or use --scope local."
                    .to_owned(),
            );
        }

        if !has_checks && let Some(command) = verify::suggested_command(&project.tree.local) {
            let hint = Message::join([say::no_checks_set(), say::set_checks(command)], " ");
            advice.push(in_english(&hint));
        }
        if !project.preferences.values.contains_key("worktree.setup")
            && let Some(command) = crate::runner::suggested_setup(&project.tree.local)
        {
            advice.push(in_english(&say::suggest_setup(command)));
        }
        advice.push(
            "Next: start Claude Code here and work as usual. For a gated piece of work, \
             type `/ccc start TITLE`."
                .to_owned(),
        );
        advice
    }
}

/// Asks a person at a terminal whether to set the test command that the project seems to have.
/// Returns whether the project has checks.
fn offer_checks(project: &Project, console: &mut Console) -> Result<bool> {
    if project.preferences.values.contains_key("verify.commands") {
        return Ok(true);
    }
    let can_ask = project.actor().channel == Channel::Terminal
        && io::stdin().is_terminal()
        && project.preferences_file.exists();
    let Some(command) = verify::suggested_command(&project.tree.local).filter(|_| can_ask) else {
        return Ok(false);
    };
    write!(
        console.raw(),
        "\nRun `{command}` whenever the agent has changed source? [Y/n] "
    )?;
    console.raw().flush()?;
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    if !answer.starts_with(['y', 'Y', '\n', '\r']) {
        return Ok(false);
    }
    let settings = vec![Setting::parse(&format!("verify.commands={command}"))?];
    let text = preferences::edited(project, &settings)?;
    console.decide(project, &Command::SetPreferences { settings, text })?;
    Ok(true)
}

fn hooks_are_on_path() -> bool {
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
