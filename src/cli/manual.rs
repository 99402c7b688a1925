//! `completions` and `man`.

use std::path::PathBuf;

use clap::{Args, CommandFactory};

use super::Console;
use super::commands::Cli;
use crate::disk::files;
use crate::model::Result;
use crate::project::Project;

#[derive(Debug, Args)]
pub struct Completions {
    /// The shell to write it for
    #[arg(value_enum)]
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(&self, console: &mut Console) -> Result<()> {
        // The generator panics on a closed pipe, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "ccc-hook", &mut script);
        Ok(console.raw().write_all(&script)?)
    }
}

#[derive(Debug, Args)]
pub struct Man {
    /// Where to write the pages
    folder: Option<PathBuf>,
}

impl Man {
    pub fn run(&self, project: &Project, console: &mut Console) -> Result<()> {
        let Some(folder) = self.folder.as_ref().map(|folder| project.cwd.join(folder)) else {
            return Ok(clap_mangen::Man::new(Cli::command()).render(console.raw())?);
        };
        std::fs::create_dir_all(&folder)
            .and_then(|()| clap_mangen::generate_to(Cli::command(), &folder))
            .map_err(files::fault(&folder))?;
        console.line(&format!("Wrote the man pages to {}.", folder.display()))
    }
}
