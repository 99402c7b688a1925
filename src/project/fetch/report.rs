//! Reading the changed files for weakened tests, and all else that a report shows.

use std::collections::BTreeSet;

use super::Fetcher;
use crate::config::Preferences;
use crate::disk::files;
use crate::disk::git::{Git, GitHistory, contents};
use crate::evidence::{self, FileChange, VerifyCommands, Weakening};
use crate::model::{CommitId, Result, text};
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
                None => summarise(history, change, self.verification(prefs))?,
            };
            self.cache
                .summaries
                .insert(change.span.clone(), summary.clone());
        }
        Ok(ReportData {
            summary,
            logged: store::history::of(self.project.root(), workflow)?,
            lost_proofs: self.lost_proofs(workflow, about)?,
        })
    }

    fn verification<'v>(&'v self, prefs: &'v Preferences) -> VerifyCommands<'v> {
        VerifyCommands {
            commands: &prefs.verify.commands,
            prefix: self.project.tree.prefix(),
        }
    }

    fn lost_proofs(&self, workflow: &Workflow, about: &WorkflowFacts) -> Result<BTreeSet<String>> {
        let mut lost = BTreeSet::new();
        for (key, proof) in &workflow.proofs {
            if let Proof::Test { path, .. } = proof
                && !self
                    .file_of_work(about, path)?
                    .is_some_and(|text| proof.is_in(&text))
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

fn change_of(about: &WorkflowFacts) -> Option<&Change> {
    about
        .inspection
        .if_loaded()
        .and_then(Inspection::known_change)
}

fn summarise(
    history: &GitHistory,
    change: &Change,
    verification: VerifyCommands,
) -> Result<ChangeSummary> {
    let Some(head) = &change.span.to else {
        return Ok(ChangeSummary::default());
    };
    let mut files = history.changed_files(&change.span)?;
    files.retain(|file| change.diff.0.contains_key(&file.path));
    let added = files.iter().map(|file| file.added).sum();
    let removed = files.iter().map(|file| file.removed).sum();

    files.retain(|file| evidence::needs_text(&file.path, verification));
    let blobs: Vec<_> = files
        .iter()
        .flat_map(|file| [file.old_blob.clone(), file.new_blob.clone()])
        .collect();
    let mut texts = contents::texts(history.git(), &blobs)?.into_iter();
    let mut changes = Vec::new();
    for file in files {
        let before = texts.next().flatten();
        let after = texts.next().flatten();
        // One that has grown too large to read has lost nothing that we can tell.
        if after.is_some() || file.is_deleted() {
            changes.push(FileChange {
                path: file.path,
                before,
                after,
            });
        }
    }
    let weakenings = weakenings(changes, history.git(), head, verification)?;
    Ok(ChangeSummary {
        added,
        removed,
        weakenings,
    })
}

/// The files that the checks start from are read too, from `commit`, since they show what else is
/// run.
fn weakenings(
    mut changes: Vec<FileChange>,
    git: &Git,
    commit: &CommitId,
    verification: VerifyCommands,
) -> Result<Vec<Weakening>> {
    let mut unchanged = evidence::check_entry_points(verification);
    for change in &changes {
        unchanged.remove(&change.path);
    }
    let unchanged: Vec<_> = unchanged.into_iter().collect();
    let texts = texts_at(git, commit, &unchanged)?;
    for (path, text) in unchanged.into_iter().zip(texts) {
        if text.is_some() {
            changes.push(FileChange {
                path,
                before: text.clone(),
                after: text,
            });
        }
    }
    Ok(evidence::weakenings(&changes, verification))
}

fn texts_at(git: &Git, commit: &CommitId, paths: &[String]) -> Result<Vec<Option<String>>> {
    let names: Vec<_> = paths
        .iter()
        .map(|path| format!("{commit}:{path}"))
        .collect();
    Ok(contents::texts(git, &names)?)
}
