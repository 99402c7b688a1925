//! `doctor`: checks that a session launched here would be gated and recorded, and says how to fix
//! it if not. It changes nothing.

mod blockers;
mod client;
mod finding;
mod preferences;
mod probe;
mod records;
mod registration;
mod sandbox;
mod setup;

use std::path::PathBuf;

use clap::Args;
use finding::{Finding, Level};
use setup::Setup;

use super::styles::{BAD, GOOD, NOTABLE};
use super::{Console, require_person};
use crate::model::{ErrorKind, Result};
use crate::project::Project;
use crate::say::Voice;

#[derive(Debug, Args)]
pub struct Doctor {
    /// The client to ask which settings it would drop (people only) [default: `claude`, from PATH]
    #[arg(long, value_name = "PATH")]
    client: Option<PathBuf>,
}

impl Doctor {
    pub fn run(&self, project: &Project, console: &mut Console) -> Result<()> {
        if self.client.is_some() {
            // `doctor` gets no permission prompt and no sandbox, so the agent may not have it run a
            // program.
            require_person(project, "doctor --client")?;
        }
        let setup = Setup::read(project);
        let mut findings = blockers::check(&setup);
        findings.extend(registration::check(&setup));
        findings.extend(client::check(self.client.as_deref(), project, &setup));
        findings.extend(probe::check(project, &setup));
        findings.extend(preferences::check(project, &setup));
        findings.extend(records::check(project, &setup));
        findings.extend(sandbox::check(project, &setup));

        for finding in &findings {
            show(finding, console)?;
        }
        match findings.iter().map(|finding| finding.level).max() {
            Some(Level::Fail) => {
                console.line("\nThe project is not protected.")?;
                Err(ErrorKind::AlreadyShown.into())
            }
            Some(Level::Unchecked) => {
                console.line("\nThe project is protected, as far as could be checked.")
            }
            _ => console.line("\nThe project is protected."),
        }
    }
}

fn show(
    Finding {
        level,
        summary,
        fix,
    }: &Finding,
    console: &mut Console,
) -> Result<()> {
    let (style, label) = match level {
        Level::Ok => (GOOD, "ok  "),
        Level::Warn | Level::Unchecked => (NOTABLE, "warn"),
        Level::Fail => (BAD, "FAIL"),
    };
    let english = Voice::default();
    console.labelled(style, label, &english.say(summary))?;
    if !fix.is_empty() {
        console.line(&format!("      Fix: {}", english.say(fix)))?;
    }
    Ok(())
}
