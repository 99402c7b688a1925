//! What each branch would take in: whose commits, and what change.

use std::collections::BTreeSet;
use std::path::Path;

use super::branches::Branches;
use crate::disk::git::{Commit, local_ref, remote_ref};
use crate::disk::landing;
use crate::engine::{Load, Shipment, Target, View};
use crate::model::Diff;
use crate::model::ref_update::{
    BranchCommand, Destination, Incoming, Operation, RefUpdate, Traffic,
};
use crate::workflow::{Span, Workflow};

/// With more commits than this beside the workflows' own, they are not compared one by one.
const MAX_STRAYS: usize = 16;

pub struct Harbour<'a> {
    pub view: View<'a>,
    /// None without git.
    pub branches: Option<Branches<'a>>,
    /// The project's folder in the actor's checkout.
    pub folder: &'a Path,
}

impl Harbour<'_> {
    /// Only what reaches a branch that some workflow holds.
    pub fn shipments(&self, traffic: &Traffic) -> Vec<Shipment> {
        let arrivals = match traffic {
            Traffic::Landings(landings) => self.arrivals(landings),
            Traffic::Arrivals(arrivals) => arrivals.clone(),
        };
        arrivals
            .iter()
            .filter_map(|arrival| self.shipment(arrival))
            .collect()
    }

    /// A workflow's own commits to its own branch start no process here.
    fn holds_local(&self, branch: &str) -> bool {
        let holds = |workflow: &Workflow| {
            workflow.place.branch() != Some(branch) && self.view.facts.is_held(workflow, branch)
        };
        self.view.state.workflows.all.iter().any(holds)
    }

    fn arrivals(&self, landings: &[BranchCommand]) -> Vec<RefUpdate> {
        let mut arrivals = Vec::new();
        for landing in landings {
            if landing::local_target(landing)
                .is_some_and(|branch| !self.holds_local(&branch) && !self.is_a_base(&branch))
            {
                continue;
            }
            for mut arrival in landing::resolve(landing, self.folder) {
                if let (Incoming::Unknown, Destination::Remote { branch, .. }) =
                    (&arrival.cargo, &arrival.to)
                    && pushes_branches_as_they_are(landing)
                {
                    arrival.cargo = self
                        .after_merges(branch, &arrivals)
                        .unwrap_or(Incoming::Unknown);
                }
                arrivals.push(arrival);
            }
        }
        arrivals
    }

    fn is_a_base(&self, branch: &str) -> bool {
        self.view
            .state
            .workflows
            .all
            .iter()
            .any(|workflow| workflow.place.base_branch() == Some(branch))
    }

    /// What a local branch will hold, if all that the call has done to it is to merge commits in.
    fn after_merges(&self, branch: &str, earlier: &[RefUpdate]) -> Option<Incoming> {
        let mut commits = Vec::new();
        for arrival in earlier {
            match (&arrival.to, &arrival.cargo) {
                (Destination::Local(to), Incoming::Commits(merged)) if to == branch => {
                    commits.extend(merged.clone())
                }
                (Destination::Local(to), _) if to != branch => {}
                _ => return None,
            }
        }
        commits.first()?;
        commits.extend(self.branches.as_ref()?.tip(&local_ref(branch)));
        Some(Incoming::Commits(commits))
    }

    /// The branch of the pull request, if the destination is one's base.
    fn request_of<'b>(&'b self, to: &'b Destination) -> Option<&'b Workflow> {
        let workflows = &self.view.state.workflows;
        match to {
            Destination::Base { of: Some(branch) }
            | Destination::UnknownPullRequest { from: Some(branch) } => workflows.on_branch(branch),
            Destination::Base { of: None } | Destination::UnknownPullRequest { from: None } => {
                workflows.at(&self.view.facts.here)
            }
            Destination::Local(_) | Destination::Remote { .. } | Destination::Unknown => None,
        }
    }

    fn target(&self, to: &Destination) -> Target {
        let base = |workflow: &Workflow| workflow.place.base_branch().map(str::to_owned);
        match (to, self.request_of(to)) {
            (Destination::Local(branch), _) => Target::Local(branch.clone()),
            (Destination::Remote { branch, .. }, _) => Target::Remote(branch.clone()),
            (Destination::Unknown, _) => Target::Unknown,
            (Destination::UnknownPullRequest { .. }, None) => Target::UnknownPullRequest,
            (_, of) => of
                .and_then(base)
                .or(self.view.facts.default_branch.clone())
                .map_or(Target::Unknown, Target::Remote),
        }
    }

    fn shipment(&self, arrival: &RefUpdate) -> Option<Shipment> {
        let (to, workflows) = (self.target(&arrival.to), &self.view.state.workflows);
        let is_held = match &to {
            Target::Local(branch) => self.holds_local(branch),
            Target::Remote(branch) => workflows
                .all
                .iter()
                .any(|workflow| self.view.facts.is_held(workflow, branch)),
            Target::UnknownPullRequest | Target::Unknown => true,
        };
        let carries = self
            .request_of(&arrival.to)
            .map(|workflow| workflow.id.clone())
            .into_iter()
            .collect();
        let mut shipment = is_held.then_some(Shipment {
            to,
            carries,
            load: Load::Unknown,
        })?;
        let Some(branches) = &self.branches else {
            return Some(shipment);
        };
        let (has, is_seen) = self.already_has(branches, &arrival.to, &shipment.to);
        let checked_out = || {
            Vec::from_iter(
                self.view
                    .facts
                    .here
                    .branch
                    .as_ref()
                    .and_then(|here| branches.repository.tip(here)),
            )
        };
        let new = match &arrival.cargo {
            Incoming::NewCommit => {
                return Some(Shipment {
                    load: Load::NewCommit,
                    ..shipment
                });
            }
            Incoming::Commits(tips) => branches.history.commits(tips, &has),
            Incoming::Picks(ids) => branches.history.describe(ids),
            // It most likely has what is checked out.
            Incoming::Unknown => branches.history.commits(&checked_out(), &has),
        };
        let Some(new) = new else {
            return Some(shipment);
        };
        let (complete, strays) = self.sort_out(branches, &new, &mut shipment.carries);
        if arrival.cargo == Incoming::Unknown || (new.is_empty() && !is_seen) {
            return Some(shipment);
        }
        if new.is_empty() && shipment.carries.is_empty() {
            return None;
        }
        let Some(whole) = whole(branches, &arrival.cargo, &new, &has) else {
            return Some(shipment);
        };
        if let (Incoming::Commits(tips) | Incoming::Picks(tips), false) =
            (&arrival.cargo, strays.is_empty())
        {
            let is_copied =
                |workflow: &&Workflow| has_copies(branches, workflow, tips, &has, &whole);
            let others = workflows
                .all
                .iter()
                .filter(|workflow| !shipment.carries.contains(&workflow.id));
            let copied: Vec<_> = others
                .filter(is_copied)
                .map(|workflow| workflow.id.clone())
                .collect();
            shipment.carries.extend(copied);
        }
        shipment.load = Load::Known {
            whole,
            complete,
            strays: changes_of(branches, &strays),
        };
        Some(shipment)
    }

    /// The tips whose history is nothing new to the destination, and whether it is known to have them.
    /// Of a remote branch that was never fetched, the local one is the best guess.
    fn already_has(
        &self,
        branches: &Branches,
        to: &Destination,
        target: &Target,
    ) -> (Vec<String>, bool) {
        let branch = match target {
            Target::Local(branch) | Target::Remote(branch) => Some(branch),
            Target::UnknownPullRequest | Target::Unknown => self.view.facts.default_branch.as_ref(),
        };
        let Some(branch) = branch else {
            return (Vec::new(), false);
        };
        let named = if let Destination::Remote { remote, .. } = to {
            remote.as_deref()
        } else {
            None
        };
        let of_bases = self
            .view
            .state
            .workflows
            .all
            .iter()
            .filter_map(|workflow| workflow.place.base.as_ref());
        let mut remotes = named
            .into_iter()
            .chain(of_bases.map(|base| base.remote.as_str()));
        let remote = remotes.find_map(|remote| branches.tip(&remote_ref(remote, branch)));
        let local = branches.tip(&local_ref(branch));
        let (mut has, is_seen) = match (target, remote) {
            (Target::Local(_), remote) => (local.into_iter().chain(remote).collect(), true),
            (_, Some(remote)) => (vec![remote], *target != Target::Unknown),
            (_, None) => (
                Vec::from_iter(local),
                matches!(to, Destination::Base { .. }),
            ),
        };
        // A fork may always catch up with its original.
        has.extend(branches.tip(&remote_ref("upstream", branch)));
        (has, is_seen)
    }

    /// Notes whose commits are carried. Returns the workflows that arrive whole, and the commits of none of those.
    /// A commit that two workflows have is the earlier one's.
    fn sort_out<'c>(
        &self,
        branches: &Branches,
        new: &'c [Commit],
        carries: &mut BTreeSet<String>,
    ) -> (BTreeSet<String>, Vec<&'c Commit>) {
        let (mut complete, mut strays) = (BTreeSet::new(), Vec::from_iter(new));
        let mut unclaimed: BTreeSet<_> = new.iter().map(|commit| commit.id.as_str()).collect();
        for workflow in self
            .view
            .state
            .workflows
            .all
            .iter()
            .filter(|_| !new.is_empty())
        {
            let commits = branches.commits(&workflow.place).unwrap_or_default();
            let own: BTreeSet<_> = commits.iter().map(|commit| commit.id.as_str()).collect();
            let before = unclaimed.len();
            unclaimed.retain(|id| !own.contains(id));
            if unclaimed.len() == before {
                continue;
            }
            carries.insert(workflow.id.clone());
            if new
                .iter()
                .filter(|commit| own.contains(commit.id.as_str()))
                .count()
                == own.len()
            {
                complete.insert(workflow.id.clone());
                strays.retain(|commit| !own.contains(commit.id.as_str()));
            }
        }
        (complete, strays)
    }
}

/// The change of each commit but clean merges. None if there are too many to tell.
fn changes_of(branches: &Branches, commits: &[&Commit]) -> Option<Vec<Diff>> {
    if commits.len() > MAX_STRAYS {
        return None;
    }
    let unclean = commits
        .iter()
        .filter(|commit| !branches.history.is_clean_merge(commit));
    unclean
        .map(|commit| branches.history.change_of(commit))
        .collect()
}

/// Whether `tips` bring the workflow's work in other commits than its own: picked, reworded or squashed.
/// `has` is what the destination has already, and `whole` all that it would gain.
fn has_copies(
    branches: &Branches,
    workflow: &Workflow,
    tips: &[String],
    has: &[String],
    whole: &Diff,
) -> bool {
    let Some(sighting) = branches.sight(&workflow.place) else {
        return false;
    };
    let (Some(head), Ok(change)) = (&sighting.head, branches.change(workflow, &sighting)) else {
        return false;
    };
    if !change.diff.0.keys().any(|path| whole.0.contains_key(path)) {
        return false;
    }
    let copied = |tips: &[String]| {
        BTreeSet::from_iter(
            tips.iter()
                .flat_map(|tip| branches.history.copied(head, tip)),
        )
    };
    whole.includes(&change.diff) || !copied(tips).is_subset(&copied(has))
}

fn pushes_branches_as_they_are(landing: &BranchCommand) -> bool {
    let Operation::Push { refspecs, .. } = &landing.step.operation else {
        return false;
    };
    refspecs
        .iter()
        .all(|refspec| refspec.to.is_none() && refspec.from.known().is_some())
}

/// All that the destination would gain. Where two parts change one file, it is no change that could be approved.
fn whole(branches: &Branches, cargo: &Incoming, new: &[Commit], has: &[String]) -> Option<Diff> {
    let history = branches.history;
    let since_fork = |tip: &String| {
        let forks: Vec<_> = has
            .iter()
            .filter_map(|had| history.merge_base(had, tip))
            .collect();
        let latest = forks
            .iter()
            .find(|fork| forks.iter().all(|other| history.contains(fork, other)));
        history.diff(&Span {
            from: latest.or(forks.first()).cloned(),
            to: Some(tip.clone()),
        })
    };
    let parts: Option<Vec<_>> = match cargo {
        Incoming::Commits(tips) => tips.iter().map(since_fork).collect(),
        _ => new.iter().map(|commit| history.change_of(commit)).collect(),
    };
    let mut whole = Diff::default();
    for (path, change) in parts?.into_iter().flat_map(|part| part.0) {
        whole.0.entry(path).or_default().push_str(&change);
    }
    Some(whole)
}
