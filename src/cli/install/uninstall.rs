//! `uninstall`.

use std::path::Path;

use clap::Args;

use super::{place, sandbox, shown, skills};
use crate::cli::require_person;
use crate::cli::{Console, pre_push};
use crate::disk::files;
use crate::engine::Command;
use crate::host::settings::{Scope, Settings};
use crate::model::{Result, Word};
use crate::project::Project;

#[derive(Debug, Args)]
pub struct Uninstall {
    /// Whose settings lose the hooks [default: this project's; where it has no .claude folder, the user's]
    #[arg(long, value_enum)]
    scope: Option<Scope>,
}

impl Uninstall {
    pub fn run(&self, project: &Project, console: &mut Console) -> Result<()> {
        require_person(project, "uninstall")?;
        let scopes = self.scopes(project);
        let mut said = remove_hooks(project, &scopes)?;
        let left = registered(project);
        said.extend(remove_skills(project, &scopes, &left)?);
        if scopes.contains(&Scope::Local) {
            said.extend(sandbox::uninstall(project)?);
        }
        if left.is_empty() {
            said.extend(pre_push::uninstall(project)?);
        }

        if said.is_empty() {
            said.push("Nothing of ours was installed there.".to_owned());
        } else {
            said.push("The preferences, the state and the log are kept.".to_owned());
            if project.has_state() {
                // The hooks are gone whether or not this can be recorded.
                let _ = console.decide(project, &Command::Uninstalled);
            }
        }
        for scope in left {
            said.push(format!(
                "They are still registered at {scope} scope; `--scope {scope}` removes those."
            ));
        }
        if sandbox::is_installed(project) {
            said.push(
                "Our sandbox settings are still there; `--scope local` removes those.".to_owned(),
            );
        }
        said.iter().try_for_each(|line| console.line(line))
    }

    fn scopes(&self, project: &Project) -> Vec<Scope> {
        let has_folder = |scope: Scope| {
            scope
                .folder(project.settings_folder(scope))
                .is_some_and(|it| it.exists())
        };
        let is_set_up_here = has_folder(Scope::Project)
            || has_folder(Scope::Local)
            || sandbox::is_installed(project);
        match self.scope {
            Some(scope) => vec![scope],
            None if !is_set_up_here && registered(project).contains(&Scope::User) => {
                vec![Scope::User]
            }
            None => vec![Scope::Project, Scope::Local],
        }
    }
}

fn registered(project: &Project) -> Vec<Scope> {
    Scope::ALL
        .iter()
        .copied()
        .filter(|scope| Settings::of(*scope, project.settings_folder(*scope)).has_ours())
        .collect()
}

/// Every file is read before any is written. Returns what to say.
fn remove_hooks(project: &Project, scopes: &[Scope]) -> Result<Vec<String>> {
    let mut found = Vec::new();
    for scope in scopes {
        let (file, _) = place(*scope, project)?;
        found.push((Settings::read(&file)?, file));
    }
    let mut said = Vec::new();
    for (mut settings, file) in found
        .into_iter()
        .filter(|(settings, _)| settings.has_ours())
    {
        settings.uninstall();
        files::save(&file, &settings.text())?;
        said.push(format!(
            "Removed the hooks from {}.",
            shown(&file, &project.tree.local)
        ));
    }
    Ok(said)
}

/// Skills stay where a scope that is `left` uses them. Returns what to say.
fn remove_skills(project: &Project, scopes: &[Scope], left: &[Scope]) -> Result<Vec<String>> {
    let is_used = |folder: &Path| {
        left.iter()
            .any(|scope| place(*scope, project).is_ok_and(|(_, used)| used == folder))
    };
    let mut removed = Vec::new();
    for scope in scopes {
        let (_, folder) = place(*scope, project)?;
        if !is_used(&folder) {
            removed.extend(skills::uninstall(&folder)?);
        }
    }
    Ok(removed
        .iter()
        .map(|skill| format!("Removed {}.", shown(skill, &project.tree.local)))
        .collect())
}
