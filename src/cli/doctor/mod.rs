//! `doctor`: would a session launched here be gated and recorded, and if not, how is that mended? It changes nothing.

mod client;
mod finding;
mod launch;
mod preferences;
mod probe;
mod records;
mod registration;
mod sandbox;
mod switches;

use std::path::PathBuf;

use clap::Args;
use finding::{Finding, Level};
use launch::Launch;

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
            // `doctor` gets no permission prompt and no sandbox, so the agent may not have it run a program.
            require_person(project, "doctor --client")?;
        }
        let launch = Launch::survey(project);
        let mut findings = switches::check(&launch);
        findings.extend(registration::check(&launch));
        findings.extend(client::check(self.client.as_deref(), project, &launch));
        findings.extend(probe::check(project, &launch));
        findings.extend(preferences::check(project, &launch));
        findings.extend(records::check(project, &launch));
        findings.extend(sandbox::check(project, &launch));

        for finding in &findings {
            show(finding, console)?;
        }
        match findings.iter().map(|finding| finding.level).max() {
            Some(Level::Fail) => console
                .line("\nThe project is not protected.")
                .and(Err(ErrorKind::AlreadyShown.into())),
            Some(Level::Unchecked) => {
                console.line("\nThe project is protected, as far as could be checked.")
            }
            _ => console.line("\nThe project is protected."),
        }
    }
}

fn show(Finding { level, fact, fix }: &Finding, console: &mut Console) -> Result<()> {
    let (style, label) = match level {
        Level::Ok => (GOOD, "ok  "),
        Level::Warn | Level::Unchecked => (NOTABLE, "warn"),
        Level::Fail => (BAD, "FAIL"),
    };
    let english = Voice::default();
    console.labelled(style, label, &english.say(fact))?;
    if fix.is_empty() {
        Ok(())
    } else {
        console.line(&format!("      Fix: {}", english.say(fix)))
    }
}
