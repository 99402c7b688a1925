//! `init` and `uninstall`.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::{Map, Value, json};

use super::{Console, config as preferences};
use crate::config::{self, reference};
use crate::disk::env;
use crate::disk::files;
use crate::host::settings::{HOOKS, IF_CONFIGURED, Scope, Settings};
use crate::model::error::{Error, Result};
use crate::project::Project;
use crate::store::{LOCK_FILE, LOG_FILE, STATE_FILE};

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
    #[arg(long, value_name = "NAME", value_parser = ["full", "solo", "autonomous"])]
    preset: Option<String>,
    /// Let a tool call go ahead if `pre-tool` itself cannot run (people only)
    #[arg(long)]
    fail_open: bool,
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

fn place(scope: Scope, root: &Path) -> Result<(PathBuf, PathBuf)> {
    let no_home = || Error::new("There is no home folder for user settings.", "Set HOME or CLAUDE_CONFIG_DIR.");
    scope.file(root).zip(scope.folder(root).map(|folder| folder.join("skills"))).ok_or_else(no_home)
}

/// A skill of the user's own may have the same name as one of ours.
fn is_ours(skill: &Path) -> Option<bool> {
    files::read_small(skill).map(|text| text.contains("ccc-hook"))
}

impl Init {
    pub fn run(&self, project: &mut Project, console: &mut Console) -> Result<()> {
        if self.fail_open || self.preset.as_ref().is_some_and(|preset| preset != "full") {
            project.peek()?.require_person("init")?;
        }
        if let Some(absent) = HOOKS.into_iter().find(|hook| sibling(hook).is_none()) {
            return Err(Error::new(
                format!("The `{absent}` executable is not beside ccc-hook."),
                "Install the package again.",
            ));
        }
        // Everything that can be refused is read before anything is written.
        let root = project.root().to_owned();
        let (file, skills) = place(self.scope, &root)?;
        let mut settings = Settings::read(&file)?;
        let preset: Vec<_> =
            self.preset.iter().map(|preset| ("gates.preset".to_owned(), Value::from(preset.as_str()))).collect();
        let with_preset = (!preset.is_empty()).then(|| preferences::edited(project, &preset)).transpose()?;
        let ignored = with_ignores(files::read_document(&root.join(".gitignore"))?.unwrap_or_default(), self.scope);

        let bare = self.scope == Scope::Project && HOOKS.iter().all(|hook| on_path(hook) == sibling(hook));
        let before = settings.clone();
        settings.install(|hook| self.adapt(hook, bare));
        if settings != before {
            files::save(&file, &settings.text())?;
        }
        console.line(&format!("Hooks:        {}", shown(&file, &root)))?;
        for (name, text) in SKILLS {
            let skill = skills.join(name).join("SKILL.md");
            if is_ours(&skill) == Some(false) {
                console
                    .line(&format!("Warning: {} is your own, so /{name} was not installed.", shown(&skill, &root)))?;
            } else {
                files::save(&skill, &text.replace("\r\n", "\n"))?;
                console.line(&format!("Skill:        /{name}, in {}", shown(&skills, &root)))?;
            }
        }

        // Preferences in the home folder would make a project of every folder under it.
        let is_project = env::home().is_none_or(|home| files::resolve(&home) != root) && root.join(".git").exists();
        if self.scope != Scope::User || is_project || with_preset.is_some() {
            files::save(&root.join(".gitignore"), &ignored)?;
            match with_preset {
                Some(text) if project.peek()?.actor.channel.carries_consent() => {
                    project.transact(|snap| preferences::set(snap, &preset, &text))?
                }
                Some(text) => files::save(&root.join(config::FILE_NAME), &text)?,
                None if root.join(config::FILE_NAME).exists() => {}
                None => files::save(&root.join(config::FILE_NAME), &reference::starter())?,
            }
            let preset = project.messages.notices.drain(..).map(|setting| format!(" ({setting})"));
            console.line(&format!("Preferences:  {}{}", config::FILE_NAME, String::from_iter(preset)))?;
            console.line("Git ignores:  the state, the log and the lock")?;
        }
        if self.scope == Scope::User {
            console.line(&format!("\nThe hooks act only in projects that have a {}.", config::FILE_NAME))?;
        } else if self.scope == Scope::Project && !bare {
            console.line(
                "\nWarning: PATH does not find these executables, so the shared settings name them by absolute paths, which \
                 your team will not have. Put their folder on PATH and run init again, or use --scope local.",
            )?;
        }
        console.line(
            "\nNext: start Claude Code here and work as usual. For a gated piece of work, type `/ccc start TITLE`.",
        )
    }

    fn adapt(&self, hook: &mut Map<String, Value>, bare: bool) {
        if let Some(path) = hook.get("command").and_then(Value::as_str).and_then(sibling).filter(|_| !bare) {
            hook.insert("command".into(), path.display().to_string().into());
        }
        if self.scope == Scope::User {
            hook.insert("args".into(), json!([IF_CONFIGURED]));
        }
        if self.fail_open {
            hook.shift_remove("onFailure");
        }
    }
}

fn shown(path: &Path, root: &Path) -> String {
    path.strip_prefix(root).unwrap_or(path).display().to_string()
}

/// The stars cover what is set aside beside the state and the log.
fn with_ignores(mut gitignore: String, scope: Scope) -> String {
    let mut wanted = vec![format!("{STATE_FILE}*"), format!("{LOG_FILE}*"), LOCK_FILE.to_owned()];
    wanted.extend((scope == Scope::Local).then(|| ".claude/settings.local.json".to_owned()));
    wanted.retain(|pattern| !gitignore.lines().any(|line| line.trim() == pattern));
    if !wanted.is_empty() {
        let gap = if gitignore.is_empty() {
            ""
        } else if gitignore.ends_with('\n') {
            "\n"
        } else {
            "\n\n"
        };
        gitignore += &format!("{gap}# ccc-hook\n{}\n", wanted.join("\n"));
    }
    gitignore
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
            Ok(snap) => snap.require_person("uninstall")?,
            Err(fault) if project.actor.session.is_some() && !project.actor.channel.carries_consent() => {
                return Err(fault);
            }
            Err(_) => {}
        }
        let root = project.root().to_owned();
        let registered = |scope: &Scope| Settings::of(*scope, &root).has_ours();
        let scopes = match self.scope {
            Some(scope) => vec![scope],
            None if registered(&Scope::User) && !root.join(".claude").exists() => {
                vec![Scope::User]
            }
            None => vec![Scope::Project, Scope::Local],
        };
        let read =
            |scope: &Scope| place(*scope, &root).and_then(|(file, skills)| Ok((Settings::read(&file)?, file, skills)));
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
                .any(|scope| registered(scope) && place(*scope, &root).is_ok_and(|(_, theirs)| theirs == *skills))
        };
        for skills in places.iter().map(|(.., skills)| skills).filter(|skills| !still_used(skills)) {
            for skill in SKILLS
                .map(|(name, _)| skills.join(name).join("SKILL.md"))
                .iter()
                .filter(|skill| is_ours(skill) == Some(true))
            {
                fs::remove_file(skill).map_err(Error::at(skill))?;
                // Only an empty folder goes.
                skill.ancestors().skip(1).take(2).for_each(|folder| drop(fs::remove_dir(folder)));
                removed.push(format!("Removed {}.", shown(skill, &root)));
            }
        }
        let outcome = if removed.is_empty() {
            "Nothing of ours was installed there."
        } else {
            "The preferences, the state and the log are kept."
        };
        if project.has_state() && !removed.is_empty() {
            // The hooks are gone whether or not this can be recorded.
            let _ = project.update(|snap| snap.log(snap.decision("uninstalled")));
        }
        let left = Scope::ALL
            .into_iter()
            .filter(registered)
            .map(|scope| format!("They are still registered at {scope} scope; `--scope {scope}` removes those."));
        removed.into_iter().chain([outcome.to_owned()]).chain(left).try_for_each(|line| console.line(&line))
    }
}
