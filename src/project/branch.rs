//! What a branch without a workflow changes, its uncommitted work included.

use super::Project;
use super::change::ChangeReader;
use super::fetch::everyday;
use crate::engine::{LastRun, needs};
use crate::evidence::VerifyCommands;
use crate::model::{Branch, Message, Result};
use crate::say;
use crate::workflow::evidence::Evidence;
use crate::workflow::{Change, History, LoggedChecks, Span, flags};

pub struct BranchReport {
    pub branch: Option<Branch>,
    pub base: Option<Branch>,
    /// What the change is measured from, such as `origin/main`.
    pub measured_from: Option<String>,
    pub files: Vec<String>,
    pub added: u64,
    pub removed: u64,
    pub digest: String,
    pub evidence: Evidence,
}

impl Project {
    /// None without git, or without a commit.
    pub fn branch_report(&self) -> Result<Option<BranchReport>> {
        let (Some(history), Some(now)) = (self.tree.history(), self.snapshot(&self.folder)?) else {
            return Ok(None);
        };
        let here = self.tree.checkout(&self.folder);
        let prefs = self.read(needs::nothing, |view| Ok(view.facts.prefs.clone()))?;
        let place = history.branches().place(here, None)?;
        let tips = history.branches().tips(&place).unwrap_or_default();
        let fork = match &tips.base {
            Some(base) => history.merge_base(base, &now)?,
            None => None,
        };
        let span = Span {
            from: fork.or(tips.head),
            to: Some(now.clone()),
        };
        let change = Change {
            diff: history.diff(&span)?,
            span,
        };
        let commands = &prefs.verify.commands;
        let verification = VerifyCommands {
            commands,
            prefix: self.tree.prefix(),
        };
        let summary = ChangeReader::new(&history, &change, verification)?.summary()?;

        let run = match self.last_run()? {
            Some(last) if everyday::was_run_on(&history, &last, &now)? => last.checks,
            _ => LoggedChecks::default(),
        };
        let checks: Vec<_> = commands
            .iter()
            .map(|command| run.line_of(command))
            .collect();
        let mut flags = flags::of_change(&summary);
        flags.extend(flags::of_results(&checks, None, &flags));
        flags.sort_by_key(|flag| flag.kind);
        Ok(Some(BranchReport {
            branch: place.branch().cloned(),
            base: place.base_branch().cloned(),
            measured_from: place
                .base
                .as_ref()
                .map(|base| base.label(tips.is_base_remote)),
            files: change.diff.0.keys().cloned().collect(),
            added: summary.added,
            removed: summary.removed,
            digest: change.diff.digest(),
            evidence: Evidence {
                flags,
                checks,
                ..Evidence::default()
            },
        }))
    }

    fn last_run(&self) -> Result<Option<LastRun>> {
        self.read(needs::nothing, |view| {
            Ok(view.state.last_runs.get(&view.facts.here.folder).cloned())
        })
    }

    /// Whether the last run of the checks in this checkout was made on what is there now.
    pub fn is_as_last_checked(&self) -> Result<bool> {
        if let Some(last) = self.last_run()?
            && let Some(history) = self.tree.history()
            && let Some(now) = self.snapshot(&self.folder)?
        {
            return everyday::was_run_on(&history, &last, &now);
        }
        Ok(false)
    }
}

impl BranchReport {
    pub fn fails(&self) -> bool {
        self.evidence
            .checks
            .iter()
            .any(|check| check.passed == Some(false))
    }

    pub fn verdict(&self) -> Message {
        let standing = if self.fails() {
            say::verdict_failing()
        } else {
            say::verdict_no_workflow()
        };
        standing.then(self.evidence.in_brief())
    }
}
