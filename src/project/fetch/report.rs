//! Reading the changed files for weakened tests, and all else that a report shows.

use std::collections::BTreeSet;

use super::Fetcher;
use crate::config::Preferences;
use crate::disk::files;
use crate::disk::git::Git;
use crate::evidence::{self, FileChange, VerifyCommands, Weakening};
use crate::model::{Result, text};
use crate::project::change::{ChangeReader, texts_at, weakenings};
use crate::store;
use crate::workflow::proofs::Proof;
use crate::workflow::{Change, ChangeSummary, Inspection, ReportData, Workflow, WorkflowFacts};

impl Fetcher<'_> {
    pub(super) fn report_data(
        &mut self,
        workflow: &Workflow,
        about: &WorkflowFacts,
        prefs: &Preferences,
    ) -> Result<ReportData> {
        let mut summary = ChangeSummary::default();
        if let Some(history) = &self.history
            && let Some(change) = change_of(about)
        {
            summary = match self.cache.summaries.get(&change.span) {
                Some(known) => known.clone(),
                None => ChangeReader::new(history, change, self.verification(prefs))?.summary()?,
            };
            self.cache
                .summaries
                .insert(change.span.clone(), summary.clone());
        }
        let logged = store::history::of(self.project.root(), workflow)?;
        Ok(ReportData {
            summary,
            lost_proofs: self.lost_proofs(workflow, about)?,
            content: self.content(workflow, about)?.whole,
            ignored_source: self.still_ignored(workflow, about),
            ended_at: self.has_ended(workflow).then_some(logged.last_at),
            logged,
        })
    }

    pub(super) fn verification<'v>(&'v self, prefs: &'v Preferences) -> VerifyCommands<'v> {
        VerifyCommands {
            commands: &prefs.verify.commands,
            prefix: self.project.tree.prefix(),
        }
    }

    fn lost_proofs(&self, workflow: &Workflow, about: &WorkflowFacts) -> Result<BTreeSet<String>> {
        let mut lost = BTreeSet::new();
        for (key, proof) in &workflow.proofs {
            if let Proof::Test { path, .. } = proof
                && self
                    .file_of_work(about, path)?
                    .is_none_or(|text| proof.test_in(path, &text).is_none())
            {
                lost.insert(key.clone());
            }
        }
        Ok(lost)
    }

    /// A file as the work's checkout has it, else as its last commit does.
    fn file_of_work(&self, about: &WorkflowFacts, path: &str) -> Result<Option<String>> {
        if let Some(folder) = about.checkout.if_loaded()
            && folder.is_checked_out
        {
            return Ok(files::read_small(&folder.path.join(path)));
        }
        let head = change_of(about).and_then(|change| change.span.to.as_ref());
        let (Some(history), Some(head)) = (&self.history, head) else {
            return Ok(None);
        };
        let bytes = history.file(head, &format!("{}{path}", self.project.tree.prefix()))?;
        Ok(bytes.map(|bytes| text::decode_lossy(&bytes).into_owned()))
    }

    /// What the current task has done to the tests and the checks, committed or not.
    /// Nothing is found without git.
    pub(super) fn task_weakenings(
        &self,
        workflow: &Workflow,
        about: &WorkflowFacts,
        prefs: &Preferences,
    ) -> Result<Vec<Weakening>> {
        let start = workflow.progress.current.start.as_ref();
        let Some(commit) = start.and_then(|start| start.head.as_ref()) else {
            return Ok(Vec::new());
        };
        let folder = about.checkout.if_loaded();
        let Some(repository) =
            folder.and_then(|folder| self.project.tree.repository_at(&folder.path))
        else {
            return Ok(Vec::new());
        };
        let verification = self.verification(prefs);
        let inspection = about.inspection.if_loaded();
        let mut paths = inspection
            .and_then(|inspection| inspection.task_files.clone())
            .unwrap_or_default();
        paths.retain(|path| evidence::needs_text(path, verification));

        let git = Git::at(repository.top());
        let texts = texts_at(&git, commit, &paths)?;
        let mut changes = Vec::new();
        for (path, before) in paths.into_iter().zip(texts) {
            let file = repository.top().join(&path);
            let after = files::read_small(&file);
            // One that has grown too large to read has lost nothing that we can tell.
            if after.is_some() || !file.exists() {
                changes.push(FileChange {
                    path,
                    before,
                    after,
                });
            }
        }
        weakenings(changes, &git, commit, verification)
    }
}

pub(super) fn change_of(about: &WorkflowFacts) -> Option<&Change> {
    about
        .inspection
        .if_loaded()
        .and_then(Inspection::known_change)
}
