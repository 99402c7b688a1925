//! `check`: compares the receipt in a pull request's description with the change in a clone. It
//! needs no state.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use clap::Args;

use super::Console;
use crate::disk::git::{Git, GitHistory};
use crate::disk::{files, signing};
use crate::model::{BypassReason, Channel, CommitId, Diff, Error, Message, Result, text};
use crate::project::Project;
use crate::say;
use crate::workflow::receipt::{self, ReceiptGate};
use crate::workflow::receipt_check::{self, Head};
use crate::workflow::{History, Span};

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
    /// Accept a gate that was passed by this bypass; repeat it for each
    #[arg(long, value_enum, value_name = "REASON", value_delimiter = ',')]
    allow: Vec<BypassReason>,
    /// Demand a signature by someone in this allowed-signers file of OpenSSH's
    #[arg(long, value_name = "FILE")]
    signers: Option<PathBuf>,
}

impl Check {
    pub fn run(&self, project: &Project, console: &mut Console) -> Result<()> {
        let found = receipt::find(&self.description(project)?)?;
        let history = project
            .tree
            .history()
            .ok_or_else(|| Error::new(say::check_needs_git(), ""))?
            .that_may_fetch();
        let head = resolve_commit(history.git(), &self.head)?;
        let diff = self.change(&history, &head)?;
        let mut documents = BTreeMap::new();
        for gate in &found.receipt.gates {
            if let Some(path) = gate.document.as_deref()
                && let Some(bytes) = history.file(&head, path)?
            {
                documents.insert(path, files::decode(Path::new(path), &bytes)?);
            }
        }
        let at_head = Head {
            diff: &diff,
            file: &|path| documents.get(path).cloned(),
        };

        let mut faults = receipt_check::faults(&found.receipt, &at_head, &self.allow);
        let file_count = diff.without(&found.receipt.documents).0.len();
        let mut lines = vec![say::receipt_holds(file_count)];
        lines.extend(found.receipt.gates.iter().map(describe));
        match (&self.signers, &found.signature) {
            (Some(signers), Some(signature)) => {
                match signing::verify(&project.cwd.join(signers), &found.line, signature) {
                    Ok(signer) => lines.push(say::signed_by(signer)),
                    Err(error) => faults.push(error.into()),
                }
            }
            (Some(_), None) => {
                faults.push(Error::new(say::receipt_is_unsigned(), say::sign_again()).into())
            }
            (None, _) => {}
        }
        if !faults.is_empty() {
            return Err(Error::new(say::receipt_fails(Message::bullets(faults)), ""));
        }
        console.say(&Message::lines(lines))
    }

    /// What the pull request would add to its base.
    fn change(&self, history: &GitHistory, head: &CommitId) -> Result<Diff> {
        let base = resolve_commit(history.git(), &self.base)?;
        match history.merge_base(&base, head)? {
            Some(fork) => history.diff(&Span {
                from: Some(fork),
                to: Some(head.clone()),
            }),
            None if is_shallow(history.git())? => Err(Error::new(
                say::clone_is_shallow(&self.base, &self.head),
                say::fetch_all(),
            )),
            None => Err(Error::new(
                say::nothing_in_common(&self.base, &self.head),
                say::name_the_base(),
            )),
        }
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
        let stdin = Path::new("stdin");
        let mut bytes = Vec::new();
        io::stdin()
            .take(files::MAX_DOCUMENT + 1)
            .read_to_end(&mut bytes)
            .map_err(files::fault(stdin))?;
        if bytes.len() as u64 > files::MAX_DOCUMENT {
            return Err(files::fault(stdin)(files::too_large(files::MAX_DOCUMENT)));
        }
        files::decode(stdin, &bytes)
    }
}

fn resolve_commit(git: &Git, revision: &str) -> Result<CommitId> {
    if let Some(commit) = git.commit_of(revision)? {
        return Ok(commit);
    }
    let hint = if is_shallow(git)? {
        say::fetch_all()
    } else {
        say::fetch_it()
    };
    Err(Error::new(say::no_such_revision(revision), hint))
}

fn is_shallow(git: &Git) -> Result<bool> {
    Ok(git.line(&["rev-parse", "--is-shallow-repository"])? == "true")
}

fn describe(gate: &ReceiptGate) -> Message {
    let by = gate
        .by
        .as_ref()
        .map(|name| say::by_person(text::one_line(name)));
    Message::from("  ")
        .then(gate.gate)
        .then(": ")
        .then(gate.status.describe())
        .then(by)
}
