//! Reading what the gates are judged on.

use super::{Project, tree};
use crate::config::Preferences;
use crate::disk::{files, git};
use crate::engine::{Source, State};
use crate::guard::Disk;
use crate::model::ours::LOG_FILE;
use crate::model::{Gate, Phase};
use crate::store::log;
use crate::workflow::{Evidence, Tip, Workflow};

/// The spec of the session's interview, while that awaits consent.
pub fn interview_spec(project: &Project, state: &State) -> Option<String> {
    let inquiry = state.sessions.current.interview.inquiry.as_ref().filter(|inquiry| inquiry.is_under_review())?;
    files::read_small(&project.root().join(inquiry.spec_path()))
}

pub fn gather(project: &Project, workflow: &Workflow, prefs: &Preferences) -> Evidence {
    let mut fault = None;
    let mut read = |gate| match files::read_document(&project.root().join(workflow.documents.of(gate)?)) {
        Ok(text) => text,
        Err(error) => {
            fault.get_or_insert(error.cause);
            None
        }
    };
    let (spec, review) = (read(Gate::Spec), read(Gate::Review));
    let has_agents_file = project.root().join(".ccc-agents.md").exists();
    let mut evidence = Evidence { spec, review, fault, has_agents_file, ..Evidence::default() };
    find_tips(&mut evidence, project, workflow);
    if project.with_history {
        let reopened = workflow.gates.next().and_then(|gate| workflow.gates.version(gate));
        evidence.approved_before =
            reopened.and_then(|version| log::approved_text(&project.root().join(LOG_FILE), version));
        if workflow.phase() >= Phase::Verification {
            let (top, source) = (project.tree.checkout_of(evidence.branch()), Source::new(prefs, Some(workflow)));
            let dirty = tree::names(top, git::dirty_files(top).unwrap_or_default());
            evidence.uncommitted = dirty.filter(|path| source.contains(path)).collect();
        }
    }
    evidence
}

/// The tip of the work's branch, and that of the branch checked out here unless it is the default one.
/// Until Gate 3 has been approved, the work follows the agent to a new branch.
fn find_tips(evidence: &mut Evidence, project: &Project, workflow: &Workflow) {
    let tree = &project.tree;
    let tip = |branch: &String| Some(Tip { commit: tree.repository()?.tip(branch)?, branch: branch.clone() });
    let here = tree.branch(tree.checkout_around(&project.cwd).unwrap_or(&tree.root)).as_ref().and_then(tip);
    let side = here.clone().filter(|here| !tree.is_default_branch(&here.branch));
    let known = || workflow.branch.as_ref().and_then(tip);
    let work = if workflow.gates.version(Gate::Merge).is_some() {
        known()
    } else {
        let is_settled = project.actor.session.is_none()
            && workflow.branch.as_ref().is_some_and(|branch| !tree.is_default_branch(branch));
        side.clone().filter(|_| !is_settled).or_else(known).or(here.clone())
    };
    evidence.off_branch = work != here;
    evidence.tip = work;
    evidence.side_branch = side;
}
