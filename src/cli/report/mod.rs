//! `report`. `outline` says what it holds and in what order, and each format writes that in its own way.

mod json;
mod markdown;
mod outline;
mod terminal;

use clap::{Args, ValueEnum};

use super::Console;
use crate::model::{Error, Result};
use crate::project::Project;
use crate::say;
use crate::workflow::receipt::Receipt;
use crate::workflow::report;

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
enum Format {
    #[default]
    Text,
    /// A pull request's description, which ends in the receipt
    Markdown,
    Json,
}

#[derive(Debug, Default, Args)]
pub struct Report {
    #[arg(long, value_enum, ignore_case = true, default_value_t)]
    format: Format,
}

impl Report {
    pub fn run(&self, project: &mut Project, console: &mut Console) -> Result<()> {
        let moment = project.for_report()?;
        let (workflow, situation) = (moment.view().workflow(), moment.view().situation());
        let report = workflow.and_then(|workflow| report::Report::of(workflow, situation));
        let report =
            report.ok_or_else(|| Error::new(say::no_workflow(), say::begin_with_start()))?;
        let outline = || outline::of(&report, project.voice);
        match self.format {
            Format::Text => terminal::write(&outline(), console),
            Format::Json => console.json(&json::of(&report, project.voice)),
            Format::Markdown => {
                let receipt = Receipt::of(report.workflow, situation)
                    .comment(report.workflow.signature.as_ref());
                console.line(&format!("{}\n{receipt}", markdown::of(&outline())))
            }
        }
    }
}
