//! Carrying out Gate 3's experiments, in a copy of the checkout.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::{Duration, Instant};

use super::Project;
use super::change::ChangeReader;
use crate::config::Preferences;
use crate::disk::checks::Experiment;
use crate::disk::copy::CheckoutCopy;
use crate::disk::git::{Git, GitHistory};
use crate::disk::scratch::Scratch;
use crate::disk::{files, output};
use crate::evidence::{Variant, Variants, VerifyCommands, WeakeningKind};
use crate::model::{CommitId, Error, Message, Result, paths};
use crate::say;
use crate::workflow::experiments::{self, Laboratory, Material, Purpose, Run};
use crate::workflow::proofs::Proof;
use crate::workflow::trial::Trial;
use crate::workflow::{Change, ChangeSummary, Checks, Ending};

/// The checks and the experiments together must end before the host ends the hook.
const HOOK_TIME: Duration = Duration::from_secs(3400);

/// The work that is to be tried.
pub struct Subject<'a> {
    pub prefs: &'a Preferences,
    /// The project's folder in the checkout that has it.
    pub folder: &'a Path,
    /// None without git.
    pub change: Option<(&'a GitHistory<'a>, &'a Change)>,
    pub summary: &'a ChangeSummary,
    pub proofs: Vec<&'a Proof>,
    /// Their run on the work itself, which passed.
    pub checks: &'a Checks,
    /// The checkout has source that is not committed.
    pub has_uncommitted: bool,
    /// How many tests ran before the first task, if that is known of this base.
    pub ran_before: Option<usize>,
}

impl Project {
    pub fn experiment(&self, subject: &Subject) -> Result<Trial> {
        let prefix = self.tree.prefix();
        let verify = &subject.prefs.verify;
        let mut sources = Vec::new();
        for proof in &subject.proofs {
            if let Some(path) = proof.path() {
                let text = files::read_small(&subject.folder.join(path)).unwrap_or_default();
                sources.push((*proof, format!("{prefix}{path}"), text));
            }
        }
        let proofs: Vec<_> = sources
            .iter()
            .map(|(proof, path, text)| (proof.to_string(), proof.test_in(path, text)))
            .collect();
        let proof_files: Vec<_> = sources.iter().map(|(_, path, _)| path.as_str()).collect();

        let mut files = Vec::new();
        let mut commits = None;
        if let Some((history, change)) = subject.change {
            let verification = VerifyCommands {
                commands: &verify.commands,
                prefix,
            };
            files = ChangeReader::new(history, change, verification)?.files()?;
            commits = change.span.from.as_ref().zip(change.span.to.as_ref());
        }
        let weakenings = subject.summary.weakenings.iter();
        let settings = weakenings.filter(|found| found.kind == WeakeningKind::CheckChanged);
        let settings: Vec<_> = settings.map(|found| found.path.as_str()).collect();
        let variants = Variants::of(&files, &settings, &proof_files);

        let generated = self.generated_from(&variants.old_source, subject.folder)?;
        let material = Material {
            proofs: &proofs,
            results: &subject.checks.results(),
            files: &files,
            variants: match commits {
                _ if !verify.experiments => Err(say::experiments_are_off()),
                None => Err(say::no_base_to_try()),
                Some(_) => Ok(&variants),
            },
            changes_checks: !settings.is_empty(),
            has_uncommitted: subject.has_uncommitted,
            generated: generated.as_deref(),
            ran_before: subject.ran_before,
        };
        let timeout = Duration::from_secs(verify.timeout_seconds);
        let mut laboratory = InCopy {
            project: self,
            subject,
            commits,
            timeout,
            deadline: Instant::now() + HOOK_TIME.saturating_sub(timeout),
            made: None,
            has_failed: false,
        };
        Ok(experiments::carry_out(&material, &mut laboratory))
    }

    /// An ignored file that lies beside one of `source` and is named after it, as `de.mo` is after `de.po`.
    fn generated_from(&self, source: &Variant, folder: &Path) -> Result<Option<String>> {
        let Some(repository) = self.tree.repository_at(folder) else {
            return Ok(None);
        };
        let mut stems: BTreeMap<&Path, BTreeSet<&str>> = BTreeMap::new();
        for path in source.keys().map(Path::new) {
            if let (Some(parent), Some(stem)) = (path.parent(), path.file_stem()) {
                stems.entry(parent).or_default().extend(stem.to_str());
            }
        }
        let mut namesakes = Vec::new();
        for (parent, stems) in stems {
            for name in files::list(&repository.top().join(parent)) {
                let sibling = paths::slashed(&parent.join(&name));
                let mut starts = name
                    .match_indices(['.', '_'])
                    .filter_map(|(at, _)| name.get(..at));
                if starts.any(|start| stems.contains(start))
                    && !source.contains_key(&sibling)
                    && repository.top().join(&sibling).is_file()
                {
                    namesakes.push(format!(":(literal){sibling}"));
                }
            }
        }
        for some in namesakes.chunks(500) {
            if let Some(found) = Git::at(repository.top()).ignored_files(some)?.pop() {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }
}

struct InCopy<'a> {
    project: &'a Project,
    subject: &'a Subject<'a>,
    /// The base and the head.
    commits: Option<(&'a CommitId, &'a CommitId)>,
    /// For one run, and for all of them.
    timeout: Duration,
    deadline: Instant,
    /// One copy serves every run, so what it has built is built once.
    made: Option<(CheckoutCopy, Scratch)>,
    has_failed: bool,
}

impl Laboratory for InCopy<'_> {
    fn run(&mut self, purpose: Purpose, variant: &Variant, only: &[Vec<String>]) -> Run {
        output::progress(&self.project.voice().say(&match purpose {
            Purpose::OldTests => say::trying_old_tests(),
            Purpose::OldSource => say::trying_old_source(),
            Purpose::Control | Purpose::Canary => say::trying_the_copy(),
        }));
        self.has_failed = false;
        let checks = self
            .checks_on(variant, only)
            .map_err(|error| self.without_paths(error))?;
        for run in &checks.runs {
            if run.output.contains("No space left on device") {
                return Err(say::disk_is_full());
            }
            if run.ending == Ending::CutShort {
                return Err(say::run_cut_short(&run.command, run.output.lines().last()));
            }
        }
        self.has_failed = checks.failure().is_some();
        let results = checks.results();
        match results.fault {
            Some(fault) => Err(fault),
            None => Ok(results),
        }
    }

    fn has_failed(&self) -> bool {
        self.has_failed
    }
}

impl InCopy<'_> {
    fn checks_on(&mut self, variant: &Variant, only: &[Vec<String>]) -> Result<Checks> {
        let Subject { prefs, folder, .. } = *self.subject;
        let tree = &self.project.tree;
        let (Some((base, head)), Some(repository)) = (self.commits, tree.repository_at(folder))
        else {
            return Err(Error::new(say::no_base_to_try(), ""));
        };
        let (copy, scratch) = match &mut self.made {
            Some(made) => made,
            None => {
                let scratch = Scratch::new()?;
                let copy =
                    CheckoutCopy::make(repository.top(), head, scratch.path(), self.deadline)?;
                self.made.insert((copy, scratch))
            }
        };
        copy.switch_to(variant, base)?;
        let deadline = self.deadline.min(Instant::now() + self.timeout);
        self.project.run_checks_in(
            copy,
            scratch,
            prefs,
            folder,
            deadline,
            Some(Experiment { only }),
        )
    }

    /// A cause goes into the report, which names nothing outside the project.
    fn without_paths(&self, error: Error) -> Message {
        let cause = say::in_english(&error.cause);
        let words = cause.trim_end_matches('.').split(' ').map(|word| {
            let path = Path::new(word.trim_matches(['\'', '"', ':']));
            match paths::below(self.subject.folder, path) {
                Some(inside) => paths::slashed(&inside),
                None if path.is_absolute() => "the copy".to_owned(),
                None => word.to_owned(),
            }
        });
        Message::join(words, " ")
    }
}
