//! Gathering what a report shows, and what one task has changed.

use std::collections::BTreeSet;
use std::path::Path;

use super::branches::Branches;
use super::evidence::Reader;
use super::facts::Fetched;
use super::{Moment, Project, tree};
use crate::disk::files;
use crate::disk::git::contents;
use crate::engine::Stamps;
use crate::evidence::{self, FileChange, Verification, Weakening};
use crate::model::ours::{LOG_FILE, PROGRESS_FILE};
use crate::model::{Gate, Result};
use crate::store::{log, past};
use crate::workflow::proofs::Proof;
use crate::workflow::{Change, Dossier, Evidence, Snapshot, Span, Survey, Workflow};

impl Project {
    /// Where things stand, with the dossier of the workflow that is meant, even if that has ended.
    pub fn for_report(&mut self) -> Result<Moment> {
        let named = self.named_workflow.take();
        self.with_history = false;
        let mut moment = if self.has_state() {
            self.refresh().or_else(|_| self.peek())?
        } else {
            self.peek()?
        };
        let (workflows, here) = (&moment.state.workflows, moment.facts.here.branch.as_deref());
        let ended = |branch| past::last_ended(self.root(), branch).map(|workflow| (workflow, true));
        let running =
            |workflow: Option<&Workflow>| workflow.cloned().map(|workflow| (workflow, false));
        let found = match named.as_deref() {
            Some(branch) => running(workflows.on_branch(branch)).or_else(|| ended(Some(branch))),
            None => running(workflows.at(&moment.facts.here))
                .or_else(|| ended(here))
                .or_else(|| running(workflows.subject()))
                .or_else(|| workflows.all.is_empty().then(|| ended(None))?),
        };
        let not_found = || {
            named
                .and_then(|branch| workflows.named(&branch).err())
                .unwrap_or_else(|| workflows.absent())
        };
        let (workflow, has_ended) = found.ok_or_else(not_found)?;

        let branches = self.branches();
        let reader = Reader {
            project: self,
            branches: branches.as_ref(),
            state: &moment.state,
            prefs: &moment.facts.prefs,
            here: &moment.facts.here,
        };
        let mut fetched = Fetched::default();
        fetched.inspected.insert(workflow.id.clone());
        let mut evidence = reader.evidence(&workflow, true, &mut fetched);
        if let (Some(branches), Some(span), true) = (
            &branches,
            workflow.dialogue.approved_span.clone(),
            has_ended,
        ) && let (Some(diff), Some(inspection)) =
            (branches.work_in(&workflow, &span), &mut evidence.inspection)
        {
            inspection.change = Some(Ok(Change { span, diff }));
        }
        // Its worktree and its branch may be gone, and the log has the spec.
        if let Some(version) = workflow
            .gates
            .version(Gate::Spec)
            .filter(|_| has_ended && evidence.spec.is_none())
        {
            evidence.spec = log::approved_text(&self.root().join(LOG_FILE), version);
        }
        evidence.dossier = Some(reader.dossier(&workflow, &evidence));
        moment.facts.evidence.insert(workflow.id.clone(), evidence);
        moment.state.workflows.subject = Some(workflow.id.clone());
        moment
            .state
            .workflows
            .all
            .extend(has_ended.then_some(workflow));
        Ok(moment)
    }
}

impl Reader<'_> {
    pub(super) fn dossier(&self, workflow: &Workflow, evidence: &Evidence) -> Dossier {
        let survey = self
            .branches
            .zip(evidence.change())
            .and_then(|(branches, change)| {
                let mut surveys = self.project.surveys.borrow_mut();
                surveys
                    .entry(change.span.clone())
                    .or_insert_with(|| self.survey(branches, change))
                    .clone()
            });
        Dossier {
            survey: survey.unwrap_or_default(),
            past: past::of(self.project.root(), workflow),
            lost_proofs: self.lost_proofs(workflow, evidence),
        }
    }

    fn survey(&self, branches: &Branches, change: &Change) -> Option<Survey> {
        let mut entries = branches.history.entries(&change.span)?;
        entries.retain(|entry| change.diff.0.contains_key(&entry.path));
        let (added, removed) = (
            entries.iter().map(|entry| entry.added).sum(),
            entries.iter().map(|entry| entry.removed).sum(),
        );
        let prefix = self.project.tree.prefix();
        let verification = Verification {
            commands: &self.prefs.verify.commands,
            prefix: &prefix,
        };
        entries.retain(|entry| evidence::is_of_interest(&entry.path, verification));
        let blobs: Vec<_> = entries
            .iter()
            .flat_map(|entry| entry.blobs.clone())
            .collect();
        let mut texts = contents::texts(branches.repository.top(), &blobs)?.into_iter();
        let mut files = Vec::new();
        for entry in entries {
            let (before, after) = (texts.next().flatten(), texts.next().flatten());
            // One that has grown too large to read has lost nothing that we can tell.
            if after.is_some() || entry.is_deleted() {
                files.push(FileChange {
                    path: entry.path,
                    before,
                    after,
                });
            }
        }
        let weakenings = weakenings(
            files,
            branches.repository.top(),
            change.span.to.as_ref()?,
            verification,
        );
        Some(Survey {
            added,
            removed,
            weakenings,
        })
    }

    fn lost_proofs(&self, workflow: &Workflow, evidence: &Evidence) -> BTreeSet<String> {
        let is_checked_out = evidence
            .inspection
            .as_ref()
            .is_some_and(|inspection| inspection.is_checked_out);
        let committed = |path: &str| {
            let commit = evidence.change()?.span.to.as_ref()?;
            self.branches?
                .history
                .file(commit, &(self.project.tree.prefix() + path))
        };
        let holds = |proof: &Proof| match proof {
            Proof::Manual(_) => true,
            Proof::Test { path, .. } => {
                let text = if is_checked_out {
                    files::read_small(&evidence.folder.join(path))
                } else {
                    committed(path)
                };
                text.is_some_and(|text| proof.is_in(&text))
            }
        };
        workflow
            .proofs
            .iter()
            .filter(|(_, proof)| !holds(proof))
            .map(|(key, _)| key.clone())
            .collect()
    }

    /// The checkout now, and the files that differ from how the task in hand found them. Paths are from the top.
    pub(super) fn task_work(
        &self,
        workflow: &Workflow,
        head: Option<String>,
        change: Option<&Change>,
        (folder, dirty): (&Path, &Stamps),
    ) -> (Option<Snapshot>, Option<Vec<String>>) {
        let prefix = self.project.tree.prefix();
        let from_top =
            |(path, stamp): (&String, &String)| (format!("{prefix}{path}"), stamp.clone());
        let dirty: Stamps = dirty
            .iter()
            .filter(|(path, _)| *path != PROGRESS_FILE)
            .map(from_top)
            .collect();
        let files = || {
            let began = workflow.progress.in_hand.began.as_ref()?;
            let committed = self.branches?.history.diff(&Span {
                from: began.head.clone(),
                to: head.clone(),
            })?;
            let top = self.project.tree.repository_at(folder)?.top().to_owned();
            let mut stamps = dirty.clone();
            // What a rebase or a merge has brought in from the base is no part of the change, nor of the task.
            for path in committed
                .0
                .into_keys()
                .filter(|path| change.is_none_or(|change| change.diff.0.contains_key(path)))
            {
                stamps
                    .entry(path)
                    .or_insert_with_key(|path| tree::stamp(&top.join(path)));
            }
            stamps.retain(|path, stamp| !began.has(path, stamp));
            let carried = workflow.progress.in_hand.carried.iter().cloned();
            Some(Vec::from_iter(
                stamps.into_keys().chain(carried).collect::<BTreeSet<_>>(),
            ))
        };
        (Snapshot::new(head.clone(), &dirty), files())
    }

    /// What the task in hand has done to the tests and the checks, committed or not.
    pub(super) fn weakenings(
        &self,
        workflow: &Workflow,
        evidence: &Evidence,
    ) -> Option<Vec<Weakening>> {
        let prefix = self.project.tree.prefix();
        let verification = Verification {
            commands: &self.prefs.verify.commands,
            prefix: &prefix,
        };
        let mut paths = evidence.inspection.as_ref()?.task_files.clone()?;
        paths.retain(|path| evidence::is_of_interest(path, verification));
        let commit = workflow.progress.in_hand.began.as_ref()?.head.as_ref()?;
        let top = self
            .project
            .tree
            .repository_at(&evidence.folder)?
            .top()
            .to_owned();
        let texts = contents::texts(
            &top,
            &Vec::from_iter(paths.iter().map(|path| format!("{commit}:{path}"))),
        )?;
        let file = |(path, before): (String, _)| FileChange {
            after: files::read_small(&top.join(&path)),
            path,
            before,
        };
        let mut files: Vec<_> = paths.into_iter().zip(texts).map(file).collect();
        files.retain(|file| file.after.is_some() || !top.join(&file.path).exists());
        Some(weakenings(files, &top, commit, verification))
    }
}

/// The files that the checks begin with are read too, as the commit has them, since they show what else is run.
fn weakenings(
    mut files: Vec<FileChange>,
    top: &Path,
    commit: &str,
    verification: Verification,
) -> Vec<Weakening> {
    let mut unchanged = evidence::entry_points(verification);
    for file in &files {
        unchanged.remove(&file.path);
    }
    let names: Vec<_> = unchanged
        .iter()
        .map(|path| format!("{commit}:{path}"))
        .collect();
    for (path, text) in unchanged
        .into_iter()
        .zip(contents::texts(top, &names).unwrap_or_default())
    {
        if text.is_some() {
            files.push(FileChange {
                path,
                before: text.clone(),
                after: text,
            });
        }
    }
    evidence::weakenings(&files, verification)
}
