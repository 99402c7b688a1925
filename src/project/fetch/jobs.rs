//! The work that may take long or have effects. None of it runs under the lock.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::Fetcher;
use super::report::change_of;
use crate::disk::backup::Saved;
use crate::disk::git::Git;
use crate::disk::{signing, simulation, stamps};
use crate::engine::landing::incoming::IncomingFinder;
use crate::engine::landing::{IncomingChange, Protection};
use crate::engine::{Backup, CheckRun, EditsChecked, Facts, PushInspected, Sample};
use crate::guard::is_generated;
use crate::model::ref_update::{BranchCommand, BranchMoves, RefUpdate};
use crate::model::{Error, Fact, Job, Result, text};
use crate::project::experiments::Subject;
use crate::project::fetch::WorkflowNeed;
use crate::say;
use crate::workflow::Checks;
use crate::workflow::receipt::Signature;
use crate::workflow::trial::Trial;

impl Fetcher<'_> {
    /// Does the job, and keeps its result for every later round.
    pub fn run(&mut self, job: Job, facts: &Facts) -> Result<()> {
        match job {
            Job::RunChecks => self.cache.jobs.checks = Fact::Loaded(self.run_checks(facts)?),
            Job::Experiment(key) => {
                self.cache.jobs.trial = Fact::Loaded(self.experiment(key, facts)?)
            }
            Job::SignForPerson(line) => {
                let signature = signing::sign_with_kept_key(&line).map(|signed| Signature {
                    text: signed,
                    of: text::digest(line),
                });
                self.cache.jobs.kept_key_signature =
                    Fact::Loaded(signature.map_err(|error| error.cause));
            }
            Job::Sign(line) => {
                let signature = Signature {
                    text: signing::sign(&self.project.folder, &line)?,
                    of: text::digest(line),
                };
                self.cache.jobs.signature = Fact::Loaded(signature);
            }
            Job::BackUp(discards) => {
                let own_files = self.state.sessions.current.notes.written().all();
                let backup = match self.project.back_up(&discards, own_files) {
                    Ok(saved) => saved.map(|Saved { id, contents }| Backup::Saved { id, contents }),
                    Err(cause) => Some(Backup::Failed { cause }),
                };
                self.cache.jobs.backup = Fact::Loaded(backup);
            }
            Job::Sample(folders) => {
                let samples = folders
                    .into_iter()
                    .filter_map(|folder| Some((folder.clone(), self.sample(&folder).ok()?)));
                self.cache.jobs.samples = Fact::Loaded(samples.collect());
            }
            Job::CheckEdits => {
                let found = self
                    .check_edits(facts)
                    .unwrap_or_else(|fault| EditsChecked {
                        fault: Some(fault.cause),
                        ..EditsChecked::default()
                    });
                self.cache.jobs.edits = Fact::Loaded(found);
            }
            Job::InspectPush { pushes, has_edits } => {
                let found = self
                    .inspect_push(&pushes, has_edits, facts)
                    .unwrap_or_else(|fault| PushInspected {
                        faults: vec![say::edits_not_checked(fault.cause)],
                        ..PushInspected::default()
                    });
                self.cache.jobs.push = Fact::Loaded(found);
            }
            Job::FindIncoming(moves) => {
                self.cache.jobs.incoming = Fact::Loaded(self.incoming(moves, facts)?)
            }
        }
        Ok(())
    }

    fn run_checks(&mut self, facts: &Facts) -> Result<CheckRun> {
        // One run is all that fits in a hook's time.
        if self.cache.jobs.checks.if_loaded().is_some() {
            return Err(Error::new(say::work_kept_changing(), say::try_again()));
        }
        let workflow = self.state.workflows.require()?;
        let folder = self.work_folder(&workflow.place, &facts.here);
        let mut about = facts.about(workflow.id).clone();
        self.fetch_about(workflow, WorkflowNeed::Inspection, facts, &mut about)?;
        let outcome = Rc::new(Checks {
            content: self.content(workflow, &about)?,
            ..self.project.run_checks(&facts.prefs, &folder.path)?
        });
        // The checks may have written files.
        self.cache.uncommitted.clear();
        Ok(CheckRun {
            position: facts.position_of(workflow),
            outcome,
        })
    }

    fn experiment(&mut self, key: String, facts: &Facts) -> Result<Trial> {
        let workflow = self.state.workflows.require()?;
        let mut about = facts.about(workflow.id).clone();
        self.fetch_about(workflow, WorkflowNeed::ReportData, facts, &mut about)?;
        let jobs = &self.cache.jobs;
        let (Some(run), Some(data), None) = (
            jobs.checks.if_loaded(),
            about.report_data.if_loaded(),
            jobs.trial.if_loaded(),
        ) else {
            return Err(Error::new(say::work_kept_changing(), say::try_again()));
        };
        let change = change_of(&about);
        let fork = change.and_then(|change| change.span.from.as_ref());
        let baseline = workflow.verification.baseline.as_ref();
        let trial = self.project.experiment(&Subject {
            prefs: &facts.prefs,
            folder: &self.work_folder(&workflow.place, &facts.here).path,
            change: self.history.as_ref().zip(change),
            summary: &data.summary,
            proofs: workflow.proofs.values().collect(),
            checks: &run.outcome,
            has_uncommitted: about
                .inspection
                .if_loaded()
                .is_some_and(|found| !found.uncommitted.is_empty()),
            ran_before: baseline
                .filter(|baseline| baseline.fork.as_ref() == fork)
                .map(|baseline| baseline.tests),
        })?;
        Ok(Trial { of: key, ..trial })
    }

    /// `folder` is as a `Checkout` names it.
    fn sample(&self, folder: &str) -> Result<Sample> {
        let path = self.project.tree.path_of(folder);
        let head = self.head(folder);
        let mut sample = Sample {
            head,
            stamps: stamps::of_uncommitted(&path, |name| is_generated(name, false))?,
            committed: BTreeMap::new(),
        };
        let watches = self.state.sessions.current.notes.watches();
        for watch in watches.iter().filter(|watch| watch.folder == folder) {
            sample
                .stamps
                .extend(stamps::of_each(&path, watch.files().cloned()));
            if let Some(start) = &watch.head
                && sample.head.as_ref().is_some_and(|head| head != start)
            {
                let files = Git::at(&path).committed_since(start)?;
                sample
                    .committed
                    .insert(start.clone(), stamps::of_each(&path, files));
            }
        }
        Ok(sample)
    }

    fn incoming(&self, moves: BranchMoves, facts: &Facts) -> Result<Vec<IncomingChange>> {
        let default_branch = self.default_branch();
        let finder = IncomingFinder {
            workflows: &self.state.workflows,
            protection: Protection::new(default_branch.as_ref(), &facts.prefs),
            here: &facts.here,
            branches: self.branches(),
        };
        let updates = match moves {
            BranchMoves::Commands(commands) => self.simulate(&commands, &finder)?,
            BranchMoves::Updates(updates) => updates,
        };
        let mut changes = Vec::new();
        for update in &updates {
            changes.extend(finder.change_of(update)?);
        }
        Ok(changes)
    }

    /// What the commands would do to the branches, one after another.
    fn simulate(
        &self,
        commands: &[BranchCommand],
        finder: &IncomingFinder,
    ) -> Result<Vec<RefUpdate>> {
        let mut updates = Vec::new();
        for command in commands {
            // So a workflow's commits to its own branch start no process.
            if simulation::local_target(command).is_some_and(|branch| !finder.watches(&branch)) {
                continue;
            }
            for update in simulation::resolve(command, &self.project.folder)? {
                updates.push(finder.after_earlier_merges(command, update, &updates));
            }
        }
        Ok(updates)
    }
}
