//! `uninstall`.

use clap::Args;

use super::{display_path, git_hook, sandbox, settings_file, skills, skills_folder};
use crate::cli::{Console, require_person};
use crate::disk::files;
use crate::engine::Command;
use crate::host::settings::{Scope, Settings};
use crate::model::{Result, Word};
use crate::project::Project;

#[derive(Debug, Args)]
pub struct Uninstall {
    /// Whose settings lose the hooks [default: this project's; where it has no .claude folder, the
    /// user's]
    #[arg(long, value_enum)]
    scope: Option<Scope>,
}

impl Uninstall {
    pub fn run(&self, project: &Project, console: &mut Console) -> Result<()> {
        require_person(project, "uninstall")?;
        let scopes = self.scopes(project);
        let mut lines = remove_hooks(project, &scopes)?;
        let remaining = registered_scopes(project);
        lines.extend(remove_skills(project, &scopes, &remaining)?);
        if scopes.contains(&Scope::Local) {
            lines.extend(sandbox::uninstall(project)?);
        }
        if remaining.is_empty() {
            lines.extend(git_hook::uninstall(project)?);
        }

        if lines.is_empty() {
            lines.push("Nothing of ours was installed there.".to_owned());
        } else {
            lines.push("The preferences, the state and the log are kept.".to_owned());
            if project.has_state() {
                // The hooks are gone whether or not this can be recorded.
                let _ = console.decide(project, &Command::Uninstalled);
            }
        }
        for scope in remaining {
            lines.push(format!(
                "They are still registered at {scope} scope; `--scope {scope}` removes those."
            ));
        }
        if sandbox::is_installed(project) {
            lines.push(
                "Our sandbox settings are still there; `--scope local` removes those.".to_owned(),
            );
        }
        console.lines(lines)
    }

    fn scopes(&self, project: &Project) -> Vec<Scope> {
        if let Some(scope) = self.scope {
            return vec![scope];
        }
        let is_set_up_here = has_settings_folder(project, Scope::Project)
            || has_settings_folder(project, Scope::Local)
            || sandbox::is_installed(project);
        if !is_set_up_here && registered_scopes(project).contains(&Scope::User) {
            return vec![Scope::User];
        }
        vec![Scope::Project, Scope::Local]
    }
}

fn has_settings_folder(project: &Project, scope: Scope) -> bool {
    let folder = scope.folder(project.settings_folder(scope));
    folder.is_some_and(|folder| folder.exists())
}

fn registered_scopes(project: &Project) -> Vec<Scope> {
    Scope::ALL
        .iter()
        .copied()
        .filter(|scope| Settings::of(*scope, project.settings_folder(*scope)).has_ours())
        .collect()
}

/// Every file is read before any is written. Returns the lines to print.
fn remove_hooks(project: &Project, scopes: &[Scope]) -> Result<Vec<String>> {
    let mut found = Vec::new();
    for scope in scopes {
        let file = settings_file(*scope, project)?;
        found.push((Settings::read(&file)?, file));
    }
    let mut lines = Vec::new();
    for (mut settings, file) in found {
        if !settings.has_ours() {
            continue;
        }
        settings.uninstall();
        files::save(&file, &settings.text())?;
        lines.push(format!(
            "Removed the hooks from {}.",
            display_path(&file, &project.tree.local)
        ));
    }
    Ok(lines)
}

/// Skills that a `remaining` scope uses are kept. Returns the lines to print.
fn remove_skills(project: &Project, scopes: &[Scope], remaining: &[Scope]) -> Result<Vec<String>> {
    let mut in_use = Vec::new();
    for scope in remaining {
        in_use.push(skills_folder(*scope, project)?);
    }
    let mut lines = Vec::new();
    for scope in scopes {
        let folder = skills_folder(*scope, project)?;
        if in_use.contains(&folder) {
            continue;
        }
        for skill in skills::uninstall(&folder)? {
            let skill = display_path(&skill, &project.tree.local);
            lines.push(format!("Removed {skill}."));
        }
    }
    Ok(lines)
}
