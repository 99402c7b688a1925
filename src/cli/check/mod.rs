//! `check`: compares the receipt in a pull request's description with the change in a clone, and
//! prints the report from the two. It needs no state.

mod pull_request;
mod rerun;
mod signers;

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::builder::PossibleValuesParser;
use clap::{Args, ValueEnum};

use self::pull_request::PullRequest;
use super::console::Console;
use super::report::outline::{self, Checked};
use super::report::{markdown, terminal};
use super::require_person;
use crate::disk::files;
use crate::model::{BypassReason, Channel, Error, Message, Result, Word};
use crate::project::Project;
use crate::say;
use crate::workflow::evidence::Evidence;
use crate::workflow::receipt::{self, Found};
use crate::workflow::{flags, receipt_check};

const UNSIGNED: &str = "unsigned";
const NO_RECEIPT: &str = "no_receipt";

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
enum Format {
    #[default]
    Text,
    /// For a job's summary
    Markdown,
}

#[derive(Debug, Args)]
pub struct Check {
    /// The description [default: standard input]
    file: Option<PathBuf>,
    /// The branch or commit that the pull request is for
    #[arg(long, value_name = "REV")]
    base: String,
    /// The pull request's last commit
    #[arg(long, value_name = "REV", default_value = "HEAD")]
    head: String,
    /// Accept a receipt without a listed signature, no receipt, or a gate passed by this bypass;
    /// repeat it for each
    #[arg(long, value_name = "WHAT", value_delimiter = ',', value_parser = allowances())]
    allow: Vec<String>,
    /// OpenSSH's list of allowed signers [default: the base's .ccc-signers]
    #[arg(long, value_name = "FILE")]
    signers: Option<PathBuf>,
    /// Also run the base's checks and the proofs here, which runs the head's code (people only)
    #[arg(long)]
    run: bool,
    #[arg(long, value_enum, ignore_case = true, default_value_t)]
    format: Format,
}

fn allowances() -> PossibleValuesParser {
    let bypasses = BypassReason::ALL.iter().map(|reason| reason.word());
    PossibleValuesParser::new([UNSIGNED, NO_RECEIPT].into_iter().chain(bypasses))
}

impl Check {
    pub fn run(&self, project: &Project, console: &mut Console) -> Result<()> {
        if self.run {
            require_person(project, "check --run")?;
        }
        let found = receipt::find(&self.description(project)?)?;
        let history = project
            .tree
            .history()
            .ok_or_else(|| Error::new(say::check_needs_git(), ""))?;
        let history = history.that_may_fetch();
        let receipt = found.as_ref().map(|found| &found.receipt);
        let request = PullRequest::read(project, &history, [&self.base, &self.head], receipt)?;

        let mut faults = Vec::new();
        let mut summary = Vec::new();
        match &found {
            Some(found) => {
                faults = request.faults_of(&found.receipt, &self.bypasses())?;
                match self.signer(project, &request, found)? {
                    Ok(signer) => summary.push(say::signed_by(signer)),
                    Err(_) if self.allows(UNSIGNED) => summary.push(say::taken_on_trust()),
                    Err(fault) => faults.push(fault),
                }
            }
            None if self.allows(NO_RECEIPT) => {}
            None => faults.push(Error::new(say::no_receipt(), say::paste_the_report()).into()),
        }

        // What nobody vouches for is not shown as approved.
        let shown = receipt.filter(|_| !summary.is_empty());
        let approved = shown.and_then(|receipt| Some(&receipt.seen.as_ref()?.evidence));
        let mut evidence = approved.cloned().unwrap_or_default();
        if self.run {
            let (rerun, failure) = rerun::evidence(project, &request, &evidence)?;
            faults.extend(failure);
            faults.extend(
                approved
                    .into_iter()
                    .flat_map(|approved| receipt_check::differences(approved, &rerun)),
            );
            let mut flags = evidence.flags;
            flags.extend(
                rerun
                    .flags
                    .iter()
                    .filter(|flag| !flag.is_among(&flags))
                    .cloned()
                    .collect::<Vec<_>>(),
            );
            evidence = Evidence { flags, ..rerun };
            summary.push(say::was_run_here());
        } else if !evidence.checks.is_empty() {
            summary.push(say::results_are_authors());
        }
        let own_flags = flags::of_change(&request.summary);
        evidence.flags.retain(|flag| !flag.is_among(&own_flags));
        evidence.flags.extend(own_flags);
        evidence.flags.sort_by_key(|flag| flag.kind);

        let files: Vec<_> = request.change.diff.0.keys().cloned().collect();
        let checked = Checked {
            verdict: match receipt {
                _ if !faults.is_empty() => say::pull_request_fails(),
                Some(_) => say::receipt_holds(files.len()),
                None => say::passes_without_receipt(files.len()),
            },
            holds: faults.is_empty(),
            summary: Message::join(summary, " "),
            evidence: &evidence,
            gates: shown
                .map(|receipt| receipt.gates.as_slice())
                .unwrap_or_default(),
            files: &files,
        };
        let outline = outline::of_checked(&checked, console.voice());
        match self.format {
            Format::Text => terminal::write(&outline, console)?,
            Format::Markdown => console.line(&markdown::of(&outline))?,
        }
        if !faults.is_empty() {
            return Err(Error::new(say::receipt_fails(Message::bullets(faults)), ""));
        }
        Ok(())
    }

    fn allows(&self, what: &str) -> bool {
        self.allow.iter().any(|allowed| allowed == what)
    }

    fn bypasses(&self) -> Vec<BypassReason> {
        self.allow
            .iter()
            .filter_map(|word| BypassReason::from_word(word))
            .collect()
    }

    /// The inner error is why the receipt counts as unsigned.
    fn signer(
        &self,
        project: &Project,
        request: &PullRequest,
        found: &Found,
    ) -> Result<Result<String, Message>> {
        let list = match &self.signers {
            Some(file) => signers::List {
                name: file.display().to_string(),
                text: files::require(&project.cwd.join(file))?,
            },
            None => request.signers()?,
        };
        Ok(list.signer_of(found))
    }

    fn description(&self, project: &Project) -> Result<String> {
        if let Some(file) = &self.file
            && file != Path::new("-")
        {
            return files::require(&project.cwd.join(file));
        }
        if io::stdin().is_terminal() || project.actor().channel == Channel::SlashCommand {
            return Err(Error::new(say::no_description(), say::give_description()));
        }
        files::read_stdin()
    }
}
