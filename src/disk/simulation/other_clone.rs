//! A command in another repository, which counts if that is a clone of the project's or of one of
//! its remotes.

use std::path::Path;

use super::forge::Gh;
use super::repo::{MayRunGit, SimulatedRepo};
use super::revisions::branch_of;
use super::updates_by;
use crate::disk::git::{GitResult, Repository, address};
use crate::model::Branch;
use crate::model::ref_update::{BranchCommand, Destination, Incoming, Operation, RefUpdate, Word};

/// `ours` is the project's repository, and `folder` is where the command runs.
pub fn updates(
    command: &BranchCommand,
    folder: &Path,
    ours: &SimulatedRepo,
    gh: &Gh,
) -> GitResult<Vec<RefUpdate>> {
    let operation = &command.step.operation;
    let named = match operation {
        Operation::Push { remote, .. } => remote.as_ref().and_then(Word::known),
        Operation::MergeRequest { .. } | Operation::ForgeWrite { .. } => None,
        _ => return Ok(Vec::new()),
    };
    let our_addresses = ours.settings().addresses();
    let names_ours =
        named.is_some_and(|url| url != "." && our_addresses.contains(&address(url, folder)));

    if let Some((from, origin)) = made_by_call(command, folder) {
        let is_clone = origin.is_some_and(|origin| match (origin.known(), from) {
            (Some(url), Some(from)) => our_addresses.contains(&address(url, from)),
            _ => true,
        });
        return Ok(if is_clone || names_ours {
            by_words_alone(operation)
        } else {
            Vec::new()
        });
    }

    let Some(repository) = Repository::around(folder) else {
        return Ok(Vec::new());
    };
    let mut other = SimulatedRepo::replay(repository, command, MayRunGit::Yes);
    other.enter(folder);
    let mut updates = Vec::new();
    if names_ours || !other.settings().addresses().is_disjoint(&our_addresses) {
        updates = updates_by(operation, &other, gh);
    }
    other.finish()?;
    updates.retain(|update| !matches!(update.to, Destination::Local(_)));
    Ok(updates
        .into_iter()
        .map(|update| as_seen_from(ours, update))
        .collect())
}

/// If the call itself makes the repository: the folder where it does so, and what it clones.
fn made_by_call<'a>(
    command: &'a BranchCommand,
    folder: &Path,
) -> Option<(Option<&'a Path>, Option<&'a Word>)> {
    command
        .earlier
        .iter()
        .find_map(|step| match &step.operation {
            Operation::NewRepository { top, origin }
                if folder.starts_with(top) && !top.join(".git").exists() =>
            {
                Some((step.folder.as_deref(), origin.as_ref()))
            }
            _ => None,
        })
}

fn by_words_alone(operation: &Operation) -> Vec<RefUpdate> {
    let Operation::Push { refspecs, .. } = operation else {
        return vec![RefUpdate::unknown()];
    };
    if refspecs.is_empty() {
        return vec![RefUpdate::unknown()];
    }
    let mut updates = Vec::new();
    for refspec in refspecs {
        match refspec.to.as_ref().unwrap_or(&refspec.from).known() {
            Some(name) if !matches!(name, "HEAD" | "@" | "") && !name.contains('*') => {
                updates.extend(branch_of(name).map(|branch| RefUpdate {
                    to: Destination::Remote {
                        remote: None,
                        branch: Branch::new(branch),
                    },
                    incoming: Incoming::Unknown,
                }));
            }
            _ => updates.push(RefUpdate::unknown()),
        }
    }
    updates
}

/// The other clone has its own names for remotes, and commits that ours cannot look into.
fn as_seen_from(ours: &SimulatedRepo, mut update: RefUpdate) -> RefUpdate {
    if let Destination::Remote { remote, .. } = &mut update.to {
        *remote = None;
    }
    if let Incoming::Commits(commits) = &update.incoming
        && commits
            .iter()
            .any(|commit| ours.stored_commit(commit).is_none())
    {
        update.incoming = Incoming::Unknown;
    }
    update
}
