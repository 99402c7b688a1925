//! What a protected branch would take in: whose commits, and what change.

use std::collections::BTreeSet;

use super::{Protection, content, owners};
use crate::engine::Workflows;
use crate::model::ref_update::{BranchCommand, Destination, Incoming, Operation, RefUpdate};
use crate::model::{Branch, CommitId, Result, WorkflowId};
use crate::workflow::{Branches, Checkout, Place, UPSTREAM, Workflow};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct IncomingChange {
    pub onto: Onto,
    /// The workflows that some of it belongs to.
    pub workflows: BTreeSet<WorkflowId>,
    pub content: Content,
    /// It is a push to a branch that a forge will merge by itself.
    pub is_by_auto_merge: bool,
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
    /// Just the changes of these workflows, applied to the branch.
    ChangesOf(BTreeSet<WorkflowId>),
    /// Something else, or more.
    Other,
    /// The branch would lose commits.
    DropsCommits,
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

impl AlreadyThere {
    fn known(tips: impl IntoIterator<Item = CommitId>) -> Self {
        Self {
            tips: tips.into_iter().collect(),
            is_certain: true,
        }
    }

    fn guessed(tip: Option<CommitId>) -> Self {
        Self {
            tips: tip.into_iter().collect(),
            is_certain: false,
        }
    }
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

    /// None if the branch is not protected, or would stay as it is.
    pub fn change_of(&self, update: &RefUpdate) -> Result<Option<IncomingChange>> {
        if let Some(merge) = self.auto_merge_after(update) {
            let change = self.change_of(&merge)?;
            return Ok(change.map(|change| IncomingChange {
                is_by_auto_merge: true,
                ..change
            }));
        }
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
            is_by_auto_merge: false,
        };
        let Some(branches) = self.branches else {
            return Ok(Some(change));
        };
        let history = branches.history;
        let there = self.already_there(branches, update, &change.onto)?;
        let tips = match &update.incoming {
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
                    .extend(owners::of_commits(branches, self.workflows, &likely)?);
                return Ok(Some(change));
            }
            Incoming::Commits(tips) | Incoming::Picks(tips) => tips.as_slice(),
            Incoming::Replacement { new, .. } => std::slice::from_ref(new),
        };
        let new = match &update.incoming {
            Incoming::Picks(ids) => history.describe(ids)?,
            _ => history.commits(tips, &there.tips)?,
        };
        change
            .workflows
            .extend(owners::of_commits(branches, self.workflows, &new)?);

        if let Incoming::Replacement { old, new } = &update.incoming
            && !history.contains(new, old)?
        {
            change.content = Content::DropsCommits;
        } else if !new.is_empty() {
            let gains = content::gains(history, &update.incoming, &new, &there.tips)?;
            for workflow in self.workflows.iter() {
                if !change.workflows.contains(&workflow.id)
                    && owners::is_copied(branches, workflow, tips, &there.tips, &gains)?
                {
                    change.workflows.insert(workflow.id);
                }
            }
            change.content = content::of(branches, self.workflows, &change.workflows, &gains)?;
        } else if there.is_certain && change.workflows.is_empty() {
            return Ok(None);
        } else if there.is_certain {
            change.content = Content::Other;
        }
        Ok(Some(change))
    }

    /// The merge that a forge would make by itself after this push.
    fn auto_merge_after(&self, update: &RefUpdate) -> Option<RefUpdate> {
        let Destination::Remote { branch, .. } = &update.to else {
            return None;
        };
        let workflow = self.workflows.on_branch(branch)?;
        if !workflow.has_auto_merge || workflow.place.is_on_base() {
            return None;
        }
        let incoming = match &update.incoming {
            Incoming::Replacement { new, .. } => Incoming::Commits(vec![new.clone()]),
            other => other.clone(),
        };
        Some(RefUpdate {
            to: Destination::Base {
                of: Some(branch.clone()),
            },
            incoming,
        })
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

    fn already_there(
        &self,
        branches: Branches,
        update: &RefUpdate,
        onto: &Onto,
    ) -> Result<AlreadyThere> {
        let history = branches.history;
        let branch = match onto {
            Onto::Local(branch) | Onto::Remote(branch) => Some(branch),
            Onto::UnknownPullRequest | Onto::Unknown => self.protection.default_branch,
        };
        let Some(branch) = branch else {
            return Ok(AlreadyThere::guessed(None));
        };
        let local = history.tip(&branch.local_ref());
        let remote = self.remote_tip(branches, &update.to, branch)?;
        let mut there = match (&update.incoming, onto) {
            // Git has just had this from the remote itself.
            (Incoming::Replacement { old, .. }, _) if history.has(old)? => {
                AlreadyThere::known([old.clone()])
            }
            (_, Onto::Local(_)) => AlreadyThere::known(local.into_iter().chain(remote)),
            (_, Onto::Unknown) => AlreadyThere::guessed(remote.or(local)),
            _ if remote.is_some() => AlreadyThere::known(remote),
            // Of a remote branch that was never fetched, the local one is the best guess.
            _ if matches!(update.to, Destination::Base { .. }) => AlreadyThere::known(local),
            _ => AlreadyThere::guessed(local),
        };
        // A fork may always catch up with its original.
        if let Some(original) = history.tip(&branch.remote_ref(UPSTREAM))
            && self.is_same_remote(branches, UPSTREAM)?
        {
            there.tips.push(original);
        }
        Ok(there)
    }

    /// The branch's tip on the remote that is pushed to, else on one that a workflow lands on.
    fn remote_tip(
        &self,
        branches: Branches,
        to: &Destination,
        branch: &Branch,
    ) -> Result<Option<CommitId>> {
        if let Destination::Remote {
            remote: Some(remote),
            ..
        } = to
            && let Some(tip) = branches.history.tip(&branch.remote_ref(remote))
        {
            return Ok(Some(tip));
        }
        for base in self
            .workflows
            .places()
            .filter_map(|place| place.base.as_ref())
        {
            if let Some(tip) = branches.history.tip(&branch.remote_ref(&base.remote))
                && branches.is_same_remote(base, &base.remote)?
            {
                return Ok(Some(tip));
            }
        }
        Ok(None)
    }

    /// Whether every workflow began with the remote as it is now.
    fn is_same_remote(&self, branches: Branches, remote: &str) -> Result<bool> {
        for base in self
            .workflows
            .places()
            .filter_map(|place| place.base.as_ref())
        {
            if !branches.is_same_remote(base, remote)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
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
