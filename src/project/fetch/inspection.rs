//! What git says of a workflow's work: its change, what is uncommitted, and what the task has done.

use std::collections::BTreeSet;
use std::path::Path;

use super::Fetcher;
use crate::config::Preferences;
use crate::disk::stamps;
use crate::engine::Source;
use crate::model::ours::PROGRESS_FILE;
use crate::model::{CommitId, Gate, Result};
use crate::workflow::{
    BranchState, Change, History, Inspection, Span, Stamps, TaskStart, WorkFolder, Workflow,
};

impl Fetcher<'_> {
    pub(super) fn inspect(
        &mut self,
        workflow: &Workflow,
        folder: &WorkFolder,
        branch: Option<&BranchState>,
        prefs: &Preferences,
    ) -> Result<Inspection> {
        let mut uncommitted = Stamps::new();
        if folder.is_checked_out && self.history.is_some() {
            let cached = self.cache.uncommitted.entry(folder.path.clone());
            uncommitted.clone_from(cached.or_insert_with(|| stamps::of_uncommitted(&folder.path)));
        }
        let mut inspection = Inspection {
            uncommitted_documents: uncommitted_documents(workflow, &uncommitted),
            ..Inspection::default()
        };

        if let Some(branches) = self.branches()
            && let Some(BranchState { tips, .. }) = branch
        {
            // Git may have dropped the approved commits since, after a rebase.
            let approved_span = workflow.dialogue.approved_span.clone();
            let approved = approved_span.and_then(|span| branches.change_in(workflow, span).ok());
            inspection.change = Some(match &approved {
                Some(landed) if self.has_ended(workflow) => Ok(landed.clone()),
                _ => branches.change(workflow, tips),
            });
            inspection.approved = approved.map(|change| change.diff);
            if folder.is_checked_out {
                let from_top = self.as_git_names_them(&uncommitted);
                let head = tips.head.as_ref();
                inspection.task_start = TaskStart::new(head.cloned(), &from_top);
                inspection.task_files = self.task_files(
                    workflow,
                    &folder.path,
                    head,
                    inspection.known_change(),
                    from_top,
                )?;
            }
        }

        let source = Source::new(prefs, &self.state.workflows);
        uncommitted.retain(|path, _| source.contains(path));
        inspection.uncommitted = uncommitted;
        Ok(inspection)
    }

    /// With paths from the top of the repository, and without the agent's own notes.
    fn as_git_names_them(&self, files: &Stamps) -> Stamps {
        let prefix = self.project.tree.prefix();
        files
            .iter()
            .filter(|(path, _)| *path != PROGRESS_FILE)
            .map(|(path, stamp)| (format!("{prefix}{path}"), stamp.clone()))
            .collect()
    }

    /// The files that differ from how the current task found them. None if its start is not known.
    fn task_files(
        &self,
        workflow: &Workflow,
        folder: &Path,
        head: Option<&CommitId>,
        change: Option<&Change>,
        uncommitted: Stamps,
    ) -> Result<Option<Vec<String>>> {
        let task = &workflow.progress.current;
        let repository = self.project.tree.repository_at(folder);
        let (Some(start), Some(history), Some(repository)) =
            (&task.start, &self.history, repository)
        else {
            return Ok(None);
        };
        if let Some(commit) = &start.head
            && Some(commit) != head
            && history.lacks_commit(commit)?
        {
            return Ok(None);
        }
        let since_start = Span {
            from: start.head.clone(),
            to: head.cloned(),
        };
        let mut committed = history.diff(&since_start)?.0;
        // What a rebase or a merge has brought in from the base is no part of the task.
        if let Some(change) = change {
            committed.retain(|path, _| change.diff.0.contains_key(path));
        }
        let mut files = stamps::of_each(repository.top(), committed.into_keys());
        files.extend(uncommitted);
        files.retain(|path, stamp| !start.has(path, stamp));
        let paths: BTreeSet<_> = files
            .into_keys()
            .chain(task.carried.iter().cloned())
            .collect();
        Ok(Some(paths.into_iter().collect()))
    }
}

/// The approved documents that are among the uncommitted files.
fn uncommitted_documents(workflow: &Workflow, uncommitted: &Stamps) -> Vec<String> {
    Gate::ALL
        .into_iter()
        .filter(|&gate| workflow.gates.version(gate).is_some())
        .filter_map(|gate| workflow.documents.of(gate))
        .filter(|path| uncommitted.contains_key(*path))
        .map(str::to_owned)
        .collect()
}
