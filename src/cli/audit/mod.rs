//! `audit`: lists, counts and verifies the records in the log.

mod formats;
mod select;
mod stats;

use std::collections::BTreeMap;
use std::path::Path;

use clap::{Args, Subcommand};

use super::Console;
use crate::model::Result;
use crate::model::ours::LOG_FILE;
use crate::project::Project;
use crate::say;
use crate::store::verify;
use formats::Format;
use select::Filter;

#[derive(Debug, Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Audit {
    #[command(subcommand)]
    report: Option<Report>,
    /// Every record, and not only bypasses
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    filter: Filter,
    /// How to print them
    #[arg(long, value_enum, ignore_case = true, default_value_t)]
    format: Format,
}

#[derive(Debug, Subcommand)]
enum Report {
    /// Check the hash chain; exits 1, naming the first bad line, if it is broken
    #[command(after_help = "Example:\n  ccc-hook audit verify")]
    Verify,
    /// Draw the bypasses by reason and by day
    #[command(after_help = "Example:\n  ccc-hook audit stats --since 30d")]
    Stats(Filter),
}

impl Audit {
    pub fn run(&self, project: &Project, console: &mut Console) -> Result<()> {
        let log = project.root().join(LOG_FILE);
        let unreadable = match &self.report {
            Some(Report::Verify) => {
                let count = verify::chain(project.root())?;
                return console.say(&say::chain_intact(count));
            }
            Some(Report::Stats(filter)) => stats::run(filter, &log, console)?,
            None => self.list(&log, console)?,
        };
        if unreadable > 0 {
            console.tell_person(say::unreadable_lines(unreadable));
        }
        Ok(())
    }

    /// Returns how many lines could not be read.
    fn list(&self, log: &Path, console: &mut Console) -> Result<u64> {
        let assumptions = if self.all || self.format == Format::Jsonl {
            BTreeMap::new()
        } else {
            select::assumptions_by_bypass(log)?
        };
        let mut printer = formats::Printer::new(self.format, self.all, console);
        let unreadable = self.filter.scan(log, self.all, |record, line| {
            let assumed = assumptions.get(record.timestamp);
            printer.print(&record, line, assumed.map_or(&[], Vec::as_slice))
        })?;
        printer.finish(&self.filter.nothing_found(self.all))?;
        Ok(unreadable)
    }
}
