//! What a protected branch would take in: whose commits, and what change.

use std::collections::BTreeSet;

use super::Protection;
use crate::engine::Workflows;
use crate::model::ref_update::{BranchCommand, Destination, Incoming, Operation, RefUpdate};
use crate::model::{Branch, CommitId, Diff, Result, WorkflowId};
use crate::workflow::{Branches, Checkout, Commit, History, Place, Span, Workflow};

/// With more commits than this beside the workflows' own, they are not compared one by one.
const MAX_OTHER_COMMITS: usize = 16;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct IncomingChange {
    pub onto: Onto,
    /// The workflows that some of it belongs to.
    pub workflows: BTreeSet<WorkflowId>,
    pub content: Content,
}

/// The branch that would move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Onto {
    Local(Branch),
    Remote(Branch),
    /// The base of a pull request that could not be looked up, and is not likely to be a
    /// workflow's.
    UnknownPullRequest,
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Content {
    Known {
        /// All that the branch would gain.
        whole: Diff,
        /// The workflows whose every commit would arrive.
        complete: BTreeSet<WorkflowId>,
        /// The change of each other commit, but for clean merges. None if there are too many.
        others: Option<Vec<Diff>>,
    },
    /// A commit that is yet to be made.
    NewCommit,
    Unknown,
}

/// Works out the [`IncomingChange`] of each ref update.
pub struct IncomingFinder<'a> {
    pub workflows: &'a Workflows,
    pub protection: Protection<'a>,
    /// The actor's checkout.
    pub here: &'a Checkout,
    /// None without git.
    pub branches: Option<Branches<'a>>,
}

/// The commits that a branch has already.
struct AlreadyThere {
    tips: Vec<CommitId>,
    /// The branch is known to have them. Otherwise they are a guess.
    is_certain: bool,
}

impl IncomingFinder<'_> {
    /// Whether a move of this local branch could matter.
    /// A commit to a workflow's own branch does not, unless that is a base.
    pub fn watches(&self, branch: &Branch) -> bool {
        self.workflows.places().any(|place| {
            self.protection.covers_local(place, branch) || place.base_branch() == Some(branch)
        })
    }

    /// Fills in what a push would send, if all that the same call did first was to merge commits
    /// in.
    pub fn after_earlier_merges(
        &self,
        command: &BranchCommand,
        update: RefUpdate,
        earlier: &[RefUpdate],
    ) -> RefUpdate {
        if update.incoming == Incoming::Unknown
            && pushes_branches_by_name(command)
            && let Destination::Remote { branch, .. } = &update.to
            && let Some(mut commits) = merged_into(branch, earlier)
            && let Some(branches) = self.branches
        {
            commits.extend(branches.history.tip(&branch.local_ref()));
            return RefUpdate {
                incoming: Incoming::Commits(commits),
                ..update
            };
        }
        update
    }

    /// None if the branch is not protected, or would gain nothing.
    pub fn change_of(&self, update: &RefUpdate) -> Result<Option<IncomingChange>> {
        let onto = self.onto(&update.to);
        if !self.is_protected(&onto) {
            return Ok(None);
        }
        let of_pull_request = self.workflow_of_pull_request(&update.to);
        let mut change = IncomingChange {
            onto,
            workflows: of_pull_request
                .map(|workflow| workflow.id)
                .into_iter()
                .collect(),
            content: Content::Unknown,
        };
        let Some(branches) = self.branches else {
            return Ok(Some(change));
        };
        let history = branches.history;
        let there = self.already_there(history, &update.to, &change.onto);
        let (new, tips) = match &update.incoming {
            Incoming::NewCommit => {
                change.content = Content::NewCommit;
                return Ok(Some(change));
            }
            Incoming::Unknown => {
                // It most likely has what is checked out.
                let checked_out = branches.head(&Place {
                    home: self.here.clone(),
                    ..Place::default()
                });
                let likely = history.commits(checked_out.as_slice(), &there.tips)?;
                change
                    .workflows
                    .extend(self.attribute(branches, &likely)?.involved);
                return Ok(Some(change));
            }
            Incoming::Commits(tips) => (history.commits(tips, &there.tips)?, tips),
            Incoming::Picks(ids) => (history.describe(ids)?, ids),
        };
        if new.is_empty() && !there.is_certain {
            return Ok(Some(change));
        }
        if new.is_empty() && change.workflows.is_empty() {
            return Ok(None);
        }

        let owners = self.attribute(branches, &new)?;
        let whole = whole_change(history, &update.incoming, &new, &there.tips)?;
        change.workflows.extend(owners.involved);
        if !owners.other_commits.is_empty() {
            for workflow in self.workflows.iter() {
                if !change.workflows.contains(&workflow.id)
                    && is_copied(branches, workflow, tips, &there.tips, &whole)?
                {
                    change.workflows.insert(workflow.id);
                }
            }
        }
        change.content = Content::Known {
            whole,
            complete: owners.complete,
            others: changes_of(history, &owners.other_commits)?,
        };
        Ok(Some(change))
    }

    fn workflow_of_pull_request(&self, to: &Destination) -> Option<&Workflow> {
        match to {
            Destination::Base { of: branch } | Destination::UnknownPullRequest { from: branch } => {
                match branch {
                    Some(branch) => self.workflows.on_branch(branch),
                    None => self.workflows.at(self.here),
                }
            }
            Destination::Local(_) | Destination::Remote { .. } | Destination::Unknown => None,
        }
    }

    fn onto(&self, to: &Destination) -> Onto {
        let workflow = self.workflow_of_pull_request(to);
        match to {
            Destination::Local(branch) => Onto::Local(branch.clone()),
            Destination::Remote { branch, .. } => Onto::Remote(branch.clone()),
            Destination::Unknown => Onto::Unknown,
            Destination::UnknownPullRequest { .. } if workflow.is_none() => {
                Onto::UnknownPullRequest
            }
            Destination::UnknownPullRequest { .. } | Destination::Base { .. } => {
                let base = workflow.and_then(|workflow| workflow.place.base_branch());
                base.or(self.protection.default_branch)
                    .cloned()
                    .map_or(Onto::Unknown, Onto::Remote)
            }
        }
    }

    fn is_protected(&self, onto: &Onto) -> bool {
        let mut places = self.workflows.places();
        match onto {
            Onto::Local(branch) => places.any(|place| self.protection.covers_local(place, branch)),
            Onto::Remote(branch) => places.any(|place| self.protection.covers(place, branch)),
            Onto::UnknownPullRequest | Onto::Unknown => true,
        }
    }

    fn already_there(&self, history: &dyn History, to: &Destination, onto: &Onto) -> AlreadyThere {
        let branch = match onto {
            Onto::Local(branch) | Onto::Remote(branch) => Some(branch),
            Onto::UnknownPullRequest | Onto::Unknown => self.protection.default_branch,
        };
        let Some(branch) = branch else {
            return AlreadyThere {
                tips: Vec::new(),
                is_certain: false,
            };
        };
        let named_remote = match to {
            Destination::Remote { remote, .. } => remote.as_ref(),
            _ => None,
        };
        let bases = self
            .workflows
            .places()
            .filter_map(|place| place.base.as_ref());
        let mut remotes = named_remote
            .into_iter()
            .chain(bases.map(|base| &base.remote));
        let remote = remotes.find_map(|remote| history.tip(&branch.remote_ref(remote)));
        let local = history.tip(&branch.local_ref());
        let (tips, is_certain) = match onto {
            Onto::Local(_) => ([local, remote], true),
            _ if remote.is_some() => ([None, remote], *onto != Onto::Unknown),
            // Of a remote branch that was never fetched, the local one is the best guess.
            _ => ([local, None], matches!(to, Destination::Base { .. })),
        };
        // A fork may always catch up with its original.
        let upstream = history.tip(&branch.remote_ref("upstream"));
        AlreadyThere {
            tips: tips.into_iter().chain([upstream]).flatten().collect(),
            is_certain,
        }
    }

    /// Whose the commits are. One that two workflows have is the earlier workflow's.
    fn attribute<'c>(&self, branches: Branches, new: &'c [Commit]) -> Result<Owners<'c>> {
        let mut owners = Owners {
            involved: BTreeSet::new(),
            complete: BTreeSet::new(),
            other_commits: new.iter().collect(),
        };
        let arriving: BTreeSet<_> = new.iter().map(|commit| &commit.id).collect();
        let mut unclaimed = arriving.clone();
        for workflow in self.workflows.lazy() {
            if unclaimed.is_empty() {
                break;
            }
            let commits = branches.own_commits(workflow.place())?;
            let own: BTreeSet<_> = commits.iter().map(|commit| &commit.id).collect();
            if unclaimed.is_disjoint(&own) {
                continue;
            }
            unclaimed.retain(|id| !own.contains(id));
            owners.involved.insert(workflow.id());
            if own.is_subset(&arriving) {
                owners.complete.insert(workflow.id());
                owners
                    .other_commits
                    .retain(|commit| !own.contains(&commit.id));
            }
        }
        Ok(owners)
    }
}

struct Owners<'c> {
    /// The workflows of which any commit arrives.
    involved: BTreeSet<WorkflowId>,
    /// Those of which every commit does.
    complete: BTreeSet<WorkflowId>,
    /// The commits of no complete workflow.
    other_commits: Vec<&'c Commit>,
}

fn pushes_branches_by_name(command: &BranchCommand) -> bool {
    let Operation::Push { refspecs, .. } = &command.step.operation else {
        return false;
    };
    refspecs
        .iter()
        .all(|refspec| refspec.to.is_none() && refspec.from.known().is_some())
}

/// The commits that the updates merge into the local branch. None if they do anything else to it.
fn merged_into(branch: &Branch, updates: &[RefUpdate]) -> Option<Vec<CommitId>> {
    let mut commits = Vec::new();
    for update in updates {
        match (&update.to, &update.incoming) {
            (Destination::Local(to), _) if to != branch => {}
            (Destination::Local(_), Incoming::Commits(merged)) => commits.extend_from_slice(merged),
            _ => return None,
        }
    }
    if commits.is_empty() {
        None
    } else {
        Some(commits)
    }
}

/// All that the branch would gain. Where two parts change one file, the result matches no approval.
fn whole_change(
    history: &dyn History,
    incoming: &Incoming,
    new: &[Commit],
    there: &[CommitId],
) -> Result<Diff> {
    let mut parts = Vec::new();
    if let Incoming::Commits(tips) = incoming {
        for tip in tips {
            let from = latest_fork(history, tip, there)?;
            parts.push(history.diff(&Span {
                from,
                to: Some(tip.clone()),
            })?);
        }
    } else {
        for commit in new {
            parts.push(history.change_of(commit)?);
        }
    }
    let mut whole = Diff::default();
    for (path, change) in parts.into_iter().flat_map(|part| part.0) {
        whole.0.entry(path).or_default().push_str(&change);
    }
    Ok(whole)
}

/// The last commit that `tip` shares with any of `others`.
fn latest_fork(
    history: &dyn History,
    tip: &CommitId,
    others: &[CommitId],
) -> Result<Option<CommitId>> {
    let mut latest: Option<CommitId> = None;
    for other in others {
        let Some(fork) = history.merge_base(other, tip)? else {
            continue;
        };
        match &latest {
            Some(earlier) if !history.contains(&fork, earlier)? => {}
            _ => latest = Some(fork),
        }
    }
    Ok(latest)
}

/// The change of each commit but clean merges. None if there are too many.
fn changes_of(history: &dyn History, commits: &[&Commit]) -> Result<Option<Vec<Diff>>> {
    if commits.len() > MAX_OTHER_COMMITS {
        return Ok(None);
    }
    let mut changes = Vec::new();
    for commit in commits {
        if !history.is_clean_merge(commit)? {
            changes.push(history.change_of(commit)?);
        }
    }
    Ok(Some(changes))
}

/// Whether `tips` bring the workflow's work in commits other than its own: picked, reworded or
/// squashed. `there` is what the branch has already, and `whole` all that it would gain.
fn is_copied(
    branches: Branches,
    workflow: &Workflow,
    tips: &[CommitId],
    there: &[CommitId],
    whole: &Diff,
) -> Result<bool> {
    let own_tips = branches.tips(&workflow.place).unwrap_or_default();
    let (Some(head), Some(span)) = (&own_tips.head, branches.span(&workflow.place, &own_tips)?)
    else {
        return Ok(false);
    };
    let change = branches.change_in(workflow, span)?.diff;
    if !change.0.keys().any(|path| whole.0.contains_key(path)) {
        return Ok(false);
    }
    if whole.includes(&change) {
        return Ok(true);
    }
    let history = branches.history;
    Ok(!copied_to(history, head, tips)?.is_subset(&copied_to(history, head, there)?))
}

/// The commits of `head` that any of `tips` has a copy of.
fn copied_to(
    history: &dyn History,
    head: &CommitId,
    tips: &[CommitId],
) -> Result<BTreeSet<CommitId>> {
    let mut copied = BTreeSet::new();
    for tip in tips {
        copied.extend(history.copied(head, tip)?);
    }
    Ok(copied)
}
