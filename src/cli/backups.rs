//! `backups`: what was saved before a call threw it away.

use clap::{Args, Subcommand};

use super::console::Console;
use super::styles::STRONG;
use crate::disk::backup::stored::{self, Stored};
use crate::disk::git::Git;
use crate::model::ours::{self, LOG_FILE};
use crate::model::{Discard, Error, Result, text};
use crate::project::Project;
use crate::say;
use crate::store::log;

#[derive(Debug, Args)]
pub struct Backups {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Debug, Subcommand)]
enum Action {
    /// Bring a backup's files, branches and entries of the stash back
    #[command(after_help = "Example:\n  ccc-hook backups restore 1a2b3c4d5e")]
    Restore {
        /// Its ID, as the list shows it
        id: String,
    },
}

impl Backups {
    pub fn run(&self, project: &Project, console: &mut Console) -> Result<()> {
        match &self.action {
            None => list(project, console),
            Some(Action::Restore { id }) => restore(id, project, console),
        }
    }
}

fn list(project: &Project, console: &mut Console) -> Result<()> {
    let backups = stored::store()
        .map(|store| stored::list(&store, project.root()))
        .unwrap_or_default();
    for backup in &backups {
        let heading = format!(
            "{}  {}",
            backup.at().to_the_minute(),
            text::some_names(&backup.contents())
        );
        console.styled_line(STRONG, &heading)?;
        console.line(&format!("  {}", ours::restore_command(&backup.id)))?;
    }
    let refs = list_refs(project, console)?;
    if backups.is_empty() && refs == 0 {
        console.say(&say::no_backups())?;
    }
    Ok(())
}

/// Lists the backups that are refs of the repository, as those of format version 2 are. Returns how
/// many there are.
fn list_refs(project: &Project, console: &mut Console) -> Result<usize> {
    let Some(repository) = project.tree.repository() else {
        return Ok(0);
    };
    let git = Git::at(repository.top());
    let names = git.run(&[
        "for-each-ref",
        "--sort=-refname",
        "--format=%(refname)",
        "refs/ccc/",
    ])?;
    let commands = log::restore_commands(&project.root().join(LOG_FILE), &names)?;
    for name in names.lines() {
        let files = git.run(&[
            "log",
            "-1",
            "-m",
            "--first-parent",
            "--format=",
            "--name-only",
            "--no-show-signature",
            name,
            "--",
        ])?;
        let files: Vec<_> = files.lines().map(str::to_owned).collect();
        console.styled_line(STRONG, &format!("{name}  {}", text::some_names(&files)))?;
        match commands.get(name) {
            Some(command) => console.line(&format!("  {command}"))?,
            None => console.line(&format!("  git show {name}"))?,
        }
    }
    Ok(names.lines().count())
}

fn restore(id: &str, project: &Project, console: &mut Console) -> Result<()> {
    let backup = stored::store().and_then(|store| stored::find(&store, id));
    let backup = backup.ok_or_else(|| Error::new(say::no_such_backup(id), say::see_backups()))?;
    save_what_is_there(&backup, project, console)?;
    backup.restore()?;
    console.say(&say::restored(text::some_names(&backup.contents())))
}

fn save_what_is_there(backup: &Stored, project: &Project, console: &mut Console) -> Result<()> {
    let discards: Vec<_> = backup
        .files()
        .into_keys()
        .map(|path| Discard::Path {
            path,
            is_rewritten: true,
        })
        .collect();
    match project.back_up(&discards, &[]) {
        Ok(Some(saved)) if saved.id != backup.id => console.say(&say::work_saved(
            text::some_names(&saved.contents),
            ours::restore_command(&saved.id),
        )),
        Ok(_) => Ok(()),
        Err(cause) => Err(Error::new(say::work_unsaved(cause), say::move_files_away())),
    }
}
