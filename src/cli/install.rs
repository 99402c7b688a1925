//! `init` and `uninstall`.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};

use clap::Args;

use super::{Console, config as preferences, evidence, pre_push};
use crate::config::{Preset, Setting, reference};
use crate::disk::{env, files};
use crate::engine::Command;
use crate::host::settings::{self, Registration, Scope, Settings};
use crate::model::ours::{self, Hook, PREFERENCES_FILE};
use crate::model::{Error, Message, Result, Word};
use crate::project::Project;
use crate::say;

const SKILLS: [(&str, &str); 2] = [
    ("ccc", include_str!("../../hooks/skills/ccc/SKILL.md")),
    ("interview", include_str!("../../hooks/skills/interview/SKILL.md")),
];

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
}

/// The hook of that name that was installed with this executable.
pub fn sibling(name: &str) -> Option<PathBuf> {
    let path = files::resolve(&std::env::current_exe().ok()?).with_file_name(format!("{name}{EXE_SUFFIX}"));
    path.is_file().then_some(path)
}

pub fn on_path(name: &str) -> Option<PathBuf> {
    let mut candidates = env::search_path().into_iter().map(|folder| folder.join(format!("{name}{EXE_SUFFIX}")));
    candidates.find(|path| path.is_file()).map(|path| files::resolve(&path))
}

/// The scope's settings file and its folder of skills.
fn place(scope: Scope, project: &Project) -> Result<(PathBuf, PathBuf)> {
    let no_home = || Error::new("There is no home folder for user settings.", "Set HOME or CLAUDE_CONFIG_DIR.");
    scope.file(project.settings_folder(scope)).zip(scope.skills(&project.tree.local)).ok_or_else(no_home)
}

/// A skill of the user's own may have the same name as one of ours.
fn is_ours(skill: &Path) -> Option<bool> {
    files::read_small(skill).map(|text| text.contains("ccc-hook"))
}

impl Init {
    pub fn run(&self, project: &mut Project, console: &mut Console) -> Result<()> {
        if self.fail_open || self.preset.is_some_and(|preset| preset != Preset::Full) {
            project.peek()?.consent("init")?;
        }
        if let Some(absent) = Hook::ALL.into_iter().find(|hook| sibling(hook.name()).is_none()) {
            let cause = format!("The `{}` executable is not beside ccc-hook.", absent.name());
            return Err(Error::new(cause, "Install the package again."));
        }
        // Everything that can be refused is read before anything is written.
        let root = project.tree.local.clone();
        let (file, skills) = place(self.scope, project)?;
        let before = Settings::read(&file)?;
        let settings = Vec::from_iter(self.preset.map(Setting::preset));
        let with_preset = if settings.is_empty() { None } else { Some(preferences::edited(project, &settings)?) };
        let ignored = files::read_document(&root.join(".gitignore"))?.unwrap_or_default();
        let ignored = ours::with_ignores(ignored, (self.scope == Scope::Local).then(settings::local_file));

        let is_on_path = Hook::ALL.iter().all(|hook| on_path(hook.name()) == sibling(hook.name()));
        let mut after = before.clone();
        after.install(&Registration {
            locate: if self.scope == Scope::Project && is_on_path { |_| None } else { sibling },
            everywhere: self.scope == Scope::User,
            fail_open: self.fail_open,
        });
        if after != before {
            files::save(&file, &after.text())?;
        }
        console.line(&format!("Hooks:        {}", shown(&file, &root)))?;
        install_skills(&skills, &root, console)?;

        // Preferences in the home folder would make a project of every folder under it.
        let is_project = env::home().is_none_or(|home| files::resolve(&home) != root) && root.join(".git").exists();
        if self.scope != Scope::User || is_project || with_preset.is_some() {
            files::save(&root.join(".gitignore"), &ignored)?;
            write_preferences(project, settings, with_preset)?;
            let preset =
                project.messages.notices.drain(..).map(|setting| format!(" ({})", project.voice.say(&setting)));
            console.line(&format!("Preferences:  {PREFERENCES_FILE}{}", String::from_iter(preset)))?;
            console.line("Git ignores:  the state, the log and the lock")?;
            if !self.no_git_hook {
                pre_push::install(project)?.map_or(Ok(()), |said| console.line(&said))?;
            }
        }
        if self.scope == Scope::User {
            console.line(&format!("\nThe hooks act only in projects that have a {PREFERENCES_FILE}."))?;
        } else if self.scope == Scope::Project && !is_on_path {
            console.line(
                "\nWarning: PATH does not find these executables, so the shared settings name them by absolute paths, \
                 which your team will not have. Put their folder on PATH and run init again, or use --scope local.",
            )?;
        }
        let has_checks = project.preferences.values.contains_key("verify.commands");
        if let Some(command) = evidence::suggestion(&root).filter(|_| !has_checks) {
            let advice = Message::join([say::no_checks_set(), say::set_checks(command)], " ");
            console.line(&format!("\n{}", project.voice.say(&advice)))?;
        }
        console.line(
            "\nNext: start Claude Code here and work as usual. For a gated piece of work, type `/ccc start TITLE`.",
        )
    }
}

fn install_skills(skills: &Path, root: &Path, console: &mut Console) -> Result<()> {
    for (name, text) in SKILLS {
        let skill = settings::skill_file(skills, name);
        if is_ours(&skill) == Some(false) {
            console.line(&format!("Warning: {} is your own, so /{name} was not installed.", shown(&skill, root)))?;
        } else {
            files::save(&skill, &text.replace("\r\n", "\n"))?;
            console.line(&format!("Skill:        /{name}, in {}", shown(skills, root)))?;
        }
    }
    Ok(())
}

/// Writes `text`, which has the settings made. Without one, a project that has no preferences gets the starter.
fn write_preferences(project: &mut Project, settings: Vec<Setting>, text: Option<String>) -> Result<()> {
    let path = project.preferences_file.clone();
    match text {
        Some(text) if project.peek()?.consent("init").is_ok() => {
            project.decide(&Command::SetPreferences { settings, text })
        }
        Some(text) => files::save(&path, &text),
        None if path.exists() => Ok(()),
        None => files::save(&path, &reference::starter()),
    }
}

fn shown(path: &Path, root: &Path) -> String {
    path.strip_prefix(root).unwrap_or(path).display().to_string()
}

#[derive(Debug, Args)]
pub struct Uninstall {
    /// Whose settings lose the hooks [default: this project's; where it has no .claude folder, the user's]
    #[arg(long, value_enum)]
    scope: Option<Scope>,
}

impl Uninstall {
    pub fn run(&self, project: &mut Project, console: &mut Console) -> Result<()> {
        // A state that cannot be read must not keep a person from leaving.
        match project.peek() {
            Ok(moment) => {
                moment.consent("uninstall")?;
            }
            Err(fault) if project.actor.session.is_some() && project.actor.consent().is_none() => {
                return Err(fault);
            }
            Err(_) => {}
        }
        let root = project.tree.local.clone();
        let registered = |scope: &Scope| Settings::of(*scope, project.settings_folder(*scope)).has_ours();
        let scopes = match self.scope {
            Some(scope) => vec![scope],
            None if registered(&Scope::User) && !Scope::Project.folder(&root).is_some_and(|folder| folder.exists()) => {
                vec![Scope::User]
            }
            None => vec![Scope::Project, Scope::Local],
        };
        let read = |scope: &Scope| {
            place(*scope, project).and_then(|(file, skills)| Ok((Settings::read(&file)?, file, skills)))
        };
        let places = scopes.iter().map(read).collect::<Result<Vec<_>>>()?;

        let mut removed = Vec::new();
        for (mut settings, file, _) in places.iter().filter(|(settings, ..)| settings.has_ours()).cloned() {
            settings.uninstall();
            files::save(&file, &settings.text())?;
            removed.push(format!("Removed the hooks from {}.", shown(&file, &root)));
        }
        let still_used = |skills: &PathBuf| {
            Scope::ALL
                .iter()
                .any(|scope| registered(scope) && place(*scope, project).is_ok_and(|(_, theirs)| theirs == *skills))
        };
        for skills in places.iter().map(|(.., skills)| skills).filter(|skills| !still_used(skills)) {
            for skill in SKILLS
                .map(|(name, _)| settings::skill_file(skills, name))
                .iter()
                .filter(|skill| is_ours(skill) == Some(true))
            {
                fs::remove_file(skill).map_err(files::fault(skill))?;
                // Only an empty folder goes.
                for folder in skill.ancestors().skip(1).take(2) {
                    let _ = fs::remove_dir(folder);
                }
                removed.push(format!("Removed {}.", shown(skill, &root)));
            }
        }
        let left: Vec<_> = Scope::ALL.iter().filter(|scope| registered(scope)).collect();
        if left.is_empty() {
            removed.extend(pre_push::uninstall(project)?);
        }
        let outcome = if removed.is_empty() {
            "Nothing of ours was installed there."
        } else {
            "The preferences, the state and the log are kept."
        };
        if project.has_state() && !removed.is_empty() {
            // The hooks are gone whether or not this can be recorded.
            let _ = project.decide(&Command::Uninstalled);
        }
        let left = left
            .into_iter()
            .map(|scope| format!("They are still registered at {scope} scope; `--scope {scope}` removes those."));
        removed.into_iter().chain([outcome.to_owned()]).chain(left).try_for_each(|line| console.line(&line))
    }
}
