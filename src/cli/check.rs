//! `check`: the receipt in a pull request's description, against the change in a clone. It needs no state.

use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use clap::Args;

use super::Console;
use crate::disk::git::{self, History};
use crate::disk::{files, signing};
use crate::model::{BypassReason, Channel, Error, Message, Result, text};
use crate::project::Project;
use crate::say;
use crate::workflow::Span;
use crate::workflow::inspector::{self, Head};
use crate::workflow::receipt::{self, Passage};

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
        let (repository, history) = project
            .tree
            .git()
            .ok_or_else(|| Error::new(say::check_needs_git(), ""))?;
        let head = commit(repository.top(), &self.head)?;
        let diff = change(history, &commit(repository.top(), &self.base)?, &head);
        let diff = diff.ok_or_else(|| match is_shallow(repository.top()) {
            true => Error::new(
                say::clone_is_shallow(&self.base, &self.head),
                say::fetch_all(),
            ),
            false => Error::new(
                say::nothing_in_common(&self.base, &self.head),
                say::name_the_base(),
            ),
        })?;

        let mut faults = inspector::faults(
            &found.receipt,
            &Head {
                diff: &diff,
                file: &|path| history.file(&head, path),
            },
            &self.allow,
        );
        let mut lines = vec![say::receipt_holds(
            diff.without(&found.receipt.documents).0.len(),
        )];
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
        console.line(&project.voice.say(&Message::lines(lines)))
    }

    fn description(&self, project: &Project) -> Result<String> {
        if let Some(file) = self.file.as_ref().filter(|file| *file != Path::new("-")) {
            return files::require(&project.cwd.join(file));
        }
        if io::stdin().is_terminal() || project.actor.channel == Channel::SlashCommand {
            return Err(Error::new(say::no_description(), say::give_description()));
        }
        let mut bytes = Vec::new();
        io::stdin()
            .take(files::MAX_DOCUMENT)
            .read_to_end(&mut bytes)
            .map_err(files::fault(Path::new("stdin")))?;
        files::decode(Path::new("stdin"), &bytes)
    }
}

fn commit(top: &Path, revision: &str) -> Result<String> {
    let found = git::ask(
        top,
        &[
            "rev-parse",
            "--verify",
            "--quiet",
            "--end-of-options",
            &format!("{revision}^{{commit}}"),
        ],
    );
    found.ok_or_else(|| {
        Error::new(
            say::no_such_revision(revision),
            if is_shallow(top) {
                say::fetch_all()
            } else {
                say::fetch_it()
            },
        )
    })
}

fn change(history: &History, base: &str, head: &str) -> Option<crate::model::Diff> {
    history.diff(&Span {
        from: Some(history.merge_base(base, head)?),
        to: Some(head.to_owned()),
    })
}

fn is_shallow(top: &Path) -> bool {
    git::ask(top, &["rev-parse", "--is-shallow-repository"]).is_some_and(|answer| answer == "true")
}

fn describe(passage: &Passage) -> Message {
    let by = passage
        .by
        .as_ref()
        .map(|name| say::by_person(text::one_line(name)));
    Message::from("  ")
        .then(passage.gate)
        .then(": ")
        .then(passage.status.describe())
        .then(by)
}
