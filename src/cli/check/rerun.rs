//! `check --run`: the checks and the experiments again, on a machine that is not the author's.

use super::pull_request::PullRequest;
use crate::model::{Error, Message, Result};
use crate::project::Project;
use crate::project::experiments::Subject;
use crate::say;
use crate::workflow::evidence::{Claim, Evidence};
use crate::workflow::flags;
use crate::workflow::proofs::Requirement;

/// What a run here shows of the claims that are `approved`, and how the checks fail if they do.
pub fn evidence(
    project: &Project,
    request: &PullRequest,
    approved: &Evidence,
) -> Result<(Evidence, Option<Message>)> {
    let git = request.history.git();
    let has_edits = git.status(&[], false)?.iter().any(|file| file.is_tracked());
    if git.commit_of("HEAD")?.as_ref() != Some(&request.head) || has_edits {
        return Err(Error::new(
            say::head_not_checked_out(),
            say::check_it_out(request.head.short()),
        ));
    }
    let mut prefs = request.prefs.clone();
    if prefs.verify.commands.is_empty() {
        return Err(Error::new(
            say::base_has_no_checks(),
            say::commit_the_checks(),
        ));
    }
    // The sandbox is for the agent's machine. Here the job is the limit.
    prefs.verify.unsandboxed = true;

    let checks = project.run_checks(&prefs, &project.folder)?;
    let failure = checks
        .failure()
        .map(|failed| say::check_fails(&failed.command, failed.explanation()));
    let mut trial = None;
    if failure.is_none() {
        trial = Some(
            project.experiment(&Subject {
                has_uncommitted: false,
                prefs: &prefs,
                folder: &project.folder,
                change: Some((request.history, &request.change)),
                summary: &request.summary,
                proofs: approved
                    .claims()
                    .filter_map(|claim| claim.proof.as_ref())
                    .collect(),
                checks: &checks,
                ran_before: None,
            })?,
        );
    }

    let tried_again = |claims: &[Claim]| {
        let again = claims.iter().map(|claim| {
            let requirement = Requirement {
                id: claim.id.clone(),
                text: claim.text.clone(),
            };
            Claim::new(
                requirement,
                claim.proof.as_ref(),
                trial.as_ref(),
                &say::not_tried_here(),
            )
        });
        again.collect()
    };
    let run = checks.as_logged(&prefs.verify.commands);
    let lines: Vec<_> = prefs
        .verify
        .commands
        .iter()
        .map(|command| run.line_of(command))
        .collect();
    let evidence = Evidence {
        flags: flags::of_results(&lines, trial.as_ref(), &flags::of_change(&request.summary)),
        criteria: tried_again(&approved.criteria),
        findings: tried_again(&approved.findings),
        changed_tests: trial
            .iter()
            .flat_map(|trial| trial.changed_tests.clone())
            .collect(),
        checks: lines,
        doubts: trial
            .iter()
            .flat_map(|trial| trial.doubts.clone())
            .collect(),
    };
    Ok((evidence, failure))
}
