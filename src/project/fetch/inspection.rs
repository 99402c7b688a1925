//! What git says of a workflow's work: its change, what is uncommitted, and what the task has done.

use std::path::Path;

use super::Fetcher;
use crate::config::Preferences;
use crate::disk::git::GitResult;
use crate::disk::stamps;
use crate::engine::Source;
use crate::guard::is_in_cache;
use crate::model::ours::PROGRESS_FILE;
use crate::model::{CommitId, Gate, Result};
use crate::project::fetch::Error;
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
        let mut uncommitted = match self.uncommitted(folder) {
            Ok(uncommitted) => uncommitted,
            Err(error) => {
                let change = Some(Err(Error::from(error).into()));
                return Ok(Inspection {
                    change,
                    ..Inspection::default()
                });
            }
        };
        let mut inspection = Inspection {
            uncommitted_documents: uncommitted_documents(workflow, &uncommitted),
            ..Inspection::default()
        };

        if let Some(branches) = self.branches()
            && let Some(BranchState { tips, .. }) = branch
        {
            let approved = branches.approved_change(workflow).ok().flatten();
            let change = match &approved {
                Some(landed) if self.has_ended(workflow) => Ok(landed.clone()),
                _ => branches.change(workflow, tips),
            };
            if let Ok(change) = &change
                && workflow.gates.version(Gate::Merge).is_some()
            {
                // If git cannot tell, the approval does not hold.
                inspection.is_as_approved = branches.is_approved(workflow, change) == Ok(true);
            }
            inspection.change = Some(change);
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

    fn uncommitted(&mut self, folder: &WorkFolder) -> GitResult<Stamps> {
        if !folder.is_checked_out || self.history.is_none() {
            return Ok(Stamps::new());
        }
        if let Some(known) = self.cache.uncommitted.get(&folder.path) {
            return Ok(known.clone());
        }
        let found = stamps::of_uncommitted(&folder.path, is_in_cache)?;
        self.cache
            .uncommitted
            .insert(folder.path.clone(), found.clone());
        Ok(found)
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
            && !history.has(commit)?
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
        Ok(Some(files.into_keys().collect()))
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
