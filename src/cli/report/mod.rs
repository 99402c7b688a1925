//! `report`. `outline` says what it holds and in what order, and each format writes that in its own
//! way.

mod json;
pub(super) mod markdown;
pub(super) mod outline;
pub(super) mod terminal;

use clap::{Args, ValueEnum};

use super::Console;
use crate::engine::{Target, needs};
use crate::model::Result;
use crate::project::Project;
use crate::project::branch::BranchReport;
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
    pub fn run(&self, project: &Project, console: &mut Console) -> Result<()> {
        // `--workflow` may name one that has ended, which no command can act on.
        let target = &project.caller.target;
        let project = project.acting_on(Target::Implied);
        let is_of_workflow = |has_change| {
            project.read(needs::nothing, |view| {
                view.reports_on_a_workflow(has_change)
            })
        };
        if matches!(target, Target::Implied)
            && !is_of_workflow(true)?
            && let Some(report) = project.branch_report()?
            && !is_of_workflow(!report.files.is_empty())?
        {
            return self.show_branch(&report, console);
        }
        let (report, receipt) = project.refresh(console.invocation, |view| {
            let workflow = view.to_report_on(target)?;
            let context = view.context_of(workflow);
            let report = report::Report::of(workflow, context)?;
            Ok((report, Receipt::of(workflow, context)?))
        })?;
        let voice = console.voice();
        match self.format {
            Format::Text => terminal::write(&outline::of(&report, voice), console),
            Format::Json => console.json(&json::of(&report, voice)),
            Format::Markdown => {
                let description = markdown::of(&outline::of(&report, voice));
                let receipt = receipt.comment(&report.workflow.seal);
                console.line(&format!("{description}\n{receipt}"))
            }
        }
    }

    fn show_branch(&self, report: &BranchReport, console: &mut Console) -> Result<()> {
        let outline = outline::of_branch(report, console.voice());
        match self.format {
            Format::Text => terminal::write(&outline, console),
            Format::Json => console.json(&json::of_branch(report, console.voice())),
            Format::Markdown => console.line(&markdown::of(&outline)),
        }
    }
}
