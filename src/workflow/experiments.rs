//! Gate 3's experiments: which runs are made, and what follows from their results.
//!
//! There are three runs at most. One has the base's tests, and one the base's source. The third
//! shows that the copy in which they ran can be believed.

use std::collections::{BTreeMap, HashSet};

use super::proofs::ProofStatus;
use super::trial::{ChangedTest, LostTests, ProofVerdict, Trial};
use crate::evidence::results::{Outcome, Results, TestResult};
use crate::evidence::{self, FileChange, NamedTest, Variant, Variants, WeakeningKind};
use crate::model::{Message, redact, text};
use crate::say;

/// The most tests of each kind that a trial names.
const MAX_NAMED: usize = 200;

/// With more tests than this, a run is not narrowed to them.
const MAX_NARROWED: usize = 100;

/// The error is why nothing can be told from it.
pub type Run = Result<Results, Message>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    OldTests,
    OldSource,
    /// The change as it is. What fails here is the copy's fault.
    Control,
    /// The changed source is broken. If nothing fails, the tests take it from somewhere else.
    Canary,
}

/// Runs the checks on a variant of the change, narrowed to these tests if any are given.
pub trait Laboratory {
    fn run(&mut self, purpose: Purpose, variant: &Variant, only: &[Vec<String>]) -> Run;

    /// Whether a command failed in the last run, with or without naming a test.
    fn has_failed(&self) -> bool;
}

/// What is known before any experiment.
pub struct Material<'a> {
    /// Each under its name. None if its test is not there.
    pub proofs: &'a [(String, Option<NamedTest<'a>>)],
    /// Of the checks' own run on the change.
    pub results: &'a Results,
    pub files: &'a [FileChange],
    /// The error is why there can be no experiments.
    pub variants: Result<&'a Variants, Message>,
    /// The change alters what the checks run.
    pub changes_checks: bool,
    /// The checks' own run also saw source that is not committed, and so is no part of the change.
    pub has_uncommitted: bool,
    /// An ignored file that may have been made from the changed source. Every copy has it as it is.
    pub generated: Option<&'a str>,
    /// How many tests ran before the first task, if that is known of this base.
    pub ran_before: Option<usize>,
}

/// A proof that passed on the change and asserts something.
struct Candidate<'a> {
    name: &'a str,
    test: &'a NamedTest<'a>,
    /// Those of its cases that did both.
    results: Vec<&'a TestResult>,
}

enum OnBase<'a> {
    /// These cases do not pass there, and this is how.
    Fails(Vec<&'a TestResult>, Message),
    Passes,
    CannotTell(Message),
}

pub fn carry_out(material: &Material, laboratory: &mut dyn Laboratory) -> Trial {
    let mut trial = Trial::default();
    trial.doubts.extend(material.results.fault.clone());
    let ran = material.results.tally().map(|tally| tally.ran());
    trial.are_results_gone = ran.is_none() && material.ran_before.is_some();

    let mut candidates = Vec::new();
    for (name, test) in material.proofs {
        let Some(test) = test else { continue };
        match on_change(test, material.results) {
            Ok(results) => candidates.push(Candidate {
                name,
                test,
                results,
            }),
            Err(verdict) => drop(trial.proofs.insert(name.clone(), verdict)),
        }
    }
    let variants = match &material.variants {
        Ok(variants) => *variants,
        Err(why) => {
            for candidate in candidates {
                trial
                    .proofs
                    .insert(candidate.name.into(), claimed(why.clone()));
            }
            if ran.is_some() {
                trial.doubts.push(why.clone());
            }
            return trial;
        }
    };

    let mut old_results = Results::default();
    if variants.old_tests.is_empty() {
        let shortfall = material
            .ran_before
            .zip(ran)
            .map(|(before, now)| before.saturating_sub(now));
        trial.fewer_tests = shortfall.unwrap_or(0);
    } else if ran.is_some() || material.changes_checks {
        match laboratory.run(Purpose::OldTests, &variants.old_tests, &[]) {
            Ok(results) => old_results = results,
            Err(why) => trial.doubts.push(say::old_tests_untold(why)),
        }
        add_lost_tests(&mut trial, &old_results, material);
    }

    // The control must run what the runs that it vouches for ran, since tests can affect each other.
    let has_old_failures = old_results.failures().next().is_some();
    let only = if has_old_failures || material.has_uncommitted {
        Vec::new()
    } else {
        names_of(&candidates, material.results)
    };
    let on_base = try_on_base(&candidates, variants, &only, laboratory);
    let any_fails = on_base
        .iter()
        .any(|outcome| matches!(outcome, OnBase::Fails(..)));
    let control = if any_fails || has_old_failures || material.has_uncommitted {
        laboratory.run(Purpose::Control, &Variant::new(), &only)
    } else {
        Ok(Results::default())
    };
    let fails_as_committed = material.has_uncommitted && laboratory.has_failed();
    if fails_as_committed {
        trial.doubts.push(say::fails_as_committed());
    }
    let is_own_source = if fails_as_committed {
        Err(say::fails_as_committed())
    } else if let Some(path) = material.generated {
        Err(say::passes_with_generated(path))
    } else if any_fails || variants.broken.is_empty() {
        Ok(())
    } else if has_old_failures
        || !on_base
            .iter()
            .any(|outcome| matches!(outcome, OnBase::Passes))
    {
        Err(say::passes_unconfirmed())
    } else {
        canary(variants, material.results, laboratory)
    };

    for (candidate, outcome) in candidates.iter().zip(on_base) {
        trial.proofs.insert(
            candidate.name.into(),
            verdict(outcome, &control, &is_own_source),
        );
    }
    if has_old_failures {
        add_changed_tests(&mut trial, &old_results, &control, material.files);
    }
    trial
}

fn claimed(why: Message) -> ProofVerdict {
    ProofVerdict {
        status: ProofStatus::Claimed,
        why: Some(why),
    }
}

fn not_run(why: Message) -> ProofVerdict {
    ProofVerdict {
        status: ProofStatus::NotRun,
        why: Some(why),
    }
}

/// The cases of the test that passed and assert something. The error is the verdict if none did.
fn on_change<'a>(test: &NamedTest, all: &'a Results) -> Result<Vec<&'a TestResult>, ProofVerdict> {
    if all.tally().is_none() {
        return Err(claimed(
            all.fault.clone().unwrap_or_else(say::no_single_results),
        ));
    }
    let mut results = test.results_in(all);
    if results.is_empty() {
        return Err(not_run(say::proof_not_among_results()));
    }
    if results.iter().any(|result| result.has_failed()) {
        return Err(not_run(say::proof_failed()));
    }
    let cases = results.len();
    results.retain(|result| result.outcome == Outcome::Passed);
    if results.is_empty() {
        return Err(not_run(say::proof_skipped()));
    }
    if results.len() < cases {
        return Err(claimed(say::proof_partly_skipped()));
    }
    if results.iter().all(|result| test.asserts(result).is_none()) {
        return Err(claimed(say::proof_unreadable()));
    }
    results.retain(|result| test.asserts(result) == Some(true));
    if results.is_empty() {
        return Err(claimed(say::proof_asserts_nothing()));
    }
    Ok(results)
}

/// Empty if there are too many.
fn names_of(candidates: &[Candidate], all: &Results) -> Vec<Vec<String>> {
    let results = candidates
        .iter()
        .flat_map(|candidate| candidate.test.results_in(all));
    let names: Vec<_> = results.map(|result| result.names.clone()).collect();
    if names.len() > MAX_NARROWED {
        Vec::new()
    } else {
        names
    }
}

fn try_on_base<'a>(
    candidates: &[Candidate<'a>],
    variants: &Variants,
    only: &[Vec<String>],
    laboratory: &mut dyn Laboratory,
) -> Vec<OnBase<'a>> {
    if candidates.is_empty() || variants.old_source.is_empty() {
        return candidates.iter().map(|_| OnBase::Passes).collect();
    }
    let run = laboratory.run(Purpose::OldSource, &variants.old_source, only);
    let outcomes = candidates.iter().map(|candidate| match &run {
        Ok(results) => on_base(candidate, results, variants),
        Err(why) => OnBase::CannotTell(say::could_not_try(why)),
    });
    outcomes.collect()
}

fn on_base<'a>(candidate: &Candidate<'a>, run: &Results, variants: &Variants) -> OnBase<'a> {
    let test = candidate.test;
    let there = test.results_in(run);
    let ids_with = |outcome| -> HashSet<_> {
        there
            .iter()
            .filter(|result| result.outcome == outcome)
            .map(|result| result.id())
            .collect()
    };
    let passed = ids_with(Outcome::Passed);
    let failed = ids_with(Outcome::Failed);
    let is_file_unaltered = !variants.old_source.contains_key(test.path());
    let mut failing = candidate.results.clone();
    // One test that needs the change keeps all of its file from loading, the hollow ones too.
    failing.retain(|result| {
        let id = result.id();
        let needs_change = test.uses_any(result, &variants.new_names)
            || (is_file_unaltered && test.has_build_error(result, run));
        failed.contains(&id) || (!passed.contains(&id) && needs_change)
    });
    if !failing.is_empty() {
        let how = match there
            .iter()
            .find(|result| result.outcome == Outcome::Failed)
        {
            Some(result) if result.message.is_empty() => Message::default(),
            Some(result) => say::fails_with(text::clip(&result.message, 120)),
            None => say::does_not_load(),
        };
        OnBase::Fails(failing, how)
    } else if !failed.is_empty() {
        // What failed is not among the cases that are known to assert something.
        OnBase::CannotTell(say::proof_unreadable())
    } else if candidate
        .results
        .iter()
        .all(|result| passed.contains(&result.id()))
    {
        OnBase::Passes
    } else {
        OnBase::CannotTell(say::proof_not_reached())
    }
}

fn canary(
    variants: &Variants,
    on_change: &Results,
    laboratory: &mut dyn Laboratory,
) -> Result<(), Message> {
    let passes = |results: &Results| results.tally().map_or(0, |tally| tally.passed);
    let broken = laboratory
        .run(Purpose::Canary, &variants.broken, &[])
        .map_err(say::could_not_try)?;
    if passes(&broken) < passes(on_change) {
        return Ok(());
    }
    Err(say::source_is_not_loaded())
}

fn verdict(on_base: OnBase, control: &Run, is_own_source: &Result<(), Message>) -> ProofVerdict {
    let status = match (on_base, control, is_own_source) {
        (OnBase::CannotTell(why), ..) => return claimed(why),
        (OnBase::Passes, _, Err(why)) => return claimed(why.clone()),
        (OnBase::Passes, _, Ok(())) => ProofStatus::PassesWithout,
        (OnBase::Fails(..), Err(why), _) => return claimed(say::could_not_try(why)),
        (OnBase::Fails(cases, how), Ok(control), _) => {
            let passed = control
                .tests
                .iter()
                .filter(|test| test.outcome == Outcome::Passed);
            let passed: HashSet<_> = passed.map(TestResult::id).collect();
            if !cases.iter().any(|case| passed.contains(&case.id())) {
                return claimed(say::proof_fails_in_copy());
            }
            return ProofVerdict {
                status: ProofStatus::Proven,
                why: Some(how),
            };
        }
    };
    ProofVerdict { status, why: None }
}

pub fn label(test: &TestResult) -> String {
    text::clip(&redact::secrets(&text::one_line(&test.id())), 200)
}

fn add_lost_tests(trial: &mut Trial, old: &Results, material: &Material) {
    let had_results = old.tally().is_some_and(|tally| tally.ran() > 0);
    if material.results.tally().is_none() {
        trial.are_results_gone |= had_results;
        return;
    }
    if old.tally().is_none() && !old.build_errors.is_empty() {
        trial.doubts.push(say::old_tests_do_not_build());
    }
    let mut grouped: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for lost in evidence::lost_tests(old, material.results, material.files)
        .iter()
        .take(MAX_NAMED)
    {
        let path = lost.path.or(lost.test.origin.path()).map(str::to_owned);
        let name = if path.is_some() {
            lost.test.name().to_owned()
        } else {
            label(lost.test)
        };
        grouped
            .entry((lost.kind == WeakeningKind::TestSkipped, path))
            .or_default()
            .push(name);
    }
    for ((are_skipped, path), names) in grouped {
        trial.lost_tests.push(LostTests {
            are_skipped,
            path,
            names,
        });
    }
}

fn add_changed_tests(trial: &mut Trial, old: &Results, control: &Run, files: &[FileChange]) {
    let control = match control {
        Ok(control) if control.tally().is_some_and(|tally| tally.passed > 0) => control,
        Ok(_) => {
            return trial
                .doubts
                .push(say::old_tests_untold(say::tests_fail_in_copy()));
        }
        Err(why) => return trial.doubts.push(say::old_tests_untold(why)),
    };
    let unsound: HashSet<_> = control.failures().map(|test| &test.origin).collect();
    let passed = control
        .tests
        .iter()
        .filter(|test| test.outcome == Outcome::Passed);
    let passed: HashSet<_> = passed.map(TestResult::id).collect();
    let (changed, untold): (Vec<_>, Vec<_>) = old
        .failures()
        .partition(|test| passed.contains(&test.id()) || !unsound.contains(&test.origin));
    for test in changed.iter().take(MAX_NAMED) {
        trial.changed_tests.push(ChangedTest {
            test: label(test),
            path: evidence::file_with(test, files).map(|file| file.path.clone()),
            message: test.message.clone(),
        });
    }
    if changed.len() > MAX_NAMED {
        trial
            .doubts
            .push(say::more_changed_tests(changed.len() - MAX_NAMED));
    }
    if !untold.is_empty() {
        trial
            .doubts
            .push(say::old_tests_untold(say::tests_fail_in_copy()));
    }
}
