//! A pull request, as git has it. All that says how it is judged comes from its base.

use std::collections::BTreeMap;
use std::path::Path;

use super::signers;
use crate::config::{self, Preferences};
use crate::disk::files;
use crate::disk::git::{Git, GitHistory};
use crate::evidence::VerifyCommands;
use crate::model::ours::{PREFERENCES_FILE, SIGNERS_FILE};
use crate::model::{BypassReason, CommitId, Diff, Error, Message, Result};
use crate::project::Project;
use crate::project::change::ChangeReader;
use crate::say;
use crate::workflow::receipt::Receipt;
use crate::workflow::receipt_check::{self, Head};
use crate::workflow::{Change, ChangeSummary, History, Span};

pub struct PullRequest<'a> {
    pub history: &'a GitHistory<'a>,
    base: CommitId,
    pub head: CommitId,
    /// The base's.
    pub prefs: Preferences,
    /// All that differs, with the documents.
    diff: Diff,
    pub change: Change,
    pub summary: ChangeSummary,
}

impl<'a> PullRequest<'a> {
    /// `revisions` are the base and the head.
    pub fn read(
        project: &Project,
        history: &'a GitHistory,
        revisions: [&str; 2],
        receipt: Option<&Receipt>,
    ) -> Result<Self> {
        let git = history.git();
        let [base_name, head_name] = revisions;
        let head = resolve_commit(git, head_name)?;
        let base = resolve_commit(git, base_name)?;
        let fork = match history.merge_base(&base, &head)? {
            Some(fork) => fork,
            None if is_shallow(git)? => {
                return Err(Error::new(
                    say::clone_is_shallow(base_name, head_name),
                    say::fetch_all(),
                ));
            }
            None => {
                return Err(Error::new(
                    say::nothing_in_common(base_name, head_name),
                    say::name_the_base(),
                ));
            }
        };
        let span = Span {
            from: Some(fork),
            to: Some(head.clone()),
        };
        let diff = history.diff(&span)?;
        let left_out = receipt.map(receipt_check::left_out).unwrap_or_default();
        let change = Change {
            span,
            diff: diff.without(&left_out),
        };

        let prefix = project.tree.prefix();
        let written = text_at(history, &base, &format!("{prefix}{PREFERENCES_FILE}"))?;
        let prefs = config::File::parse(&written.unwrap_or_default()).as_written();
        // The flags are worked out for the checks that the person's report was about.
        let commands = match receipt.and_then(|receipt| receipt.seen.as_ref()) {
            Some(seen) => seen
                .evidence
                .checks
                .iter()
                .map(|check| check.command.clone())
                .collect(),
            None => prefs.verify.commands.clone(),
        };
        let summary = ChangeReader::new(
            history,
            &change,
            VerifyCommands {
                commands: &commands,
                prefix,
            },
        )?
        .summary()?;
        Ok(Self {
            history,
            base,
            head,
            prefs,
            diff,
            change,
            summary,
        })
    }

    pub fn signers(&self) -> Result<signers::List> {
        Ok(signers::List {
            name: SIGNERS_FILE.to_owned(),
            text: text_at(self.history, &self.base, SIGNERS_FILE)?.unwrap_or_default(),
        })
    }

    pub fn faults_of(&self, receipt: &Receipt, allowed: &[BypassReason]) -> Result<Vec<Message>> {
        let mut documents = BTreeMap::new();
        for path in receipt
            .gates
            .iter()
            .filter_map(|gate| gate.document.as_deref())
        {
            documents.insert(path, text_at(self.history, &self.head, path)?);
        }
        let head = Head {
            diff: &self.diff,
            summary: &self.summary,
            file: &|path| documents.get(path)?.clone(),
        };
        Ok(receipt_check::faults(receipt, &head, allowed))
    }
}

fn text_at(history: &GitHistory, commit: &CommitId, path: &str) -> Result<Option<String>> {
    let bytes = history.file(commit, path)?;
    bytes
        .map(|bytes| files::decode(Path::new(path), &bytes))
        .transpose()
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
