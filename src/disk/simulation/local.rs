//! What a command would bring to local branches.

use super::repo::{Head, SimulatedRepo};
use super::revisions::{ITSELF, Upstream, branch_of, short, split};
use crate::model::ref_update::{Destination, Incoming, RefUpdate, Refspec, Word};
use crate::model::{Branch, CommitId};

pub fn commit(repo: &SimulatedRepo) -> Vec<RefUpdate> {
    update_of_head(repo, Incoming::NewCommit)
}

pub fn merge(repo: &SimulatedRepo, revisions: &[Word]) -> Vec<RefUpdate> {
    if revisions.is_empty() {
        return pull(repo, None, &[]);
    }
    let mut revisions: Vec<&Word> = revisions.iter().collect();
    if let Some(branch) = repo.branch() {
        revisions.retain(|revision| !brings_nothing(repo, branch, revision));
    }
    if revisions.is_empty() {
        return Vec::new();
    }
    update_of_head(repo, repo.histories(revisions.into_iter().map(Word::known)))
}

pub fn set(repo: &SimulatedRepo, branch: Option<&Word>, to: &Word) -> Vec<RefUpdate> {
    match branch {
        None => merge(repo, std::slice::from_ref(to)),
        Some(Word::Known(branch)) if brings_nothing(repo, branch, to) => Vec::new(),
        Some(branch) => vec![update_of(branch.known(), repo.history(to.known()))],
    }
}

pub fn pull(repo: &SimulatedRepo, remote: Option<&Word>, branches: &[Word]) -> Vec<RefUpdate> {
    let mut sources: Vec<_> = branches
        .iter()
        .map(|branch| source(repo, remote, branch))
        .collect();
    if let Some(branch) = repo.branch() {
        if branches.is_empty() {
            sources.extend(repo.upstream(branch).map(Some));
        }
        sources.retain(|source| !only_catches_up(repo, branch, source.as_ref()));
    }
    if sources.is_empty() {
        return Vec::new();
    }
    update_of_head(repo, history_of(repo, &sources))
}

pub fn fetch(repo: &SimulatedRepo, remote: Option<&Word>, refspecs: &[Refspec]) -> Vec<RefUpdate> {
    refspecs
        .iter()
        .filter_map(|refspec| fetch_one(repo, remote, refspec))
        .collect()
}

fn fetch_one(repo: &SimulatedRepo, remote: Option<&Word>, refspec: &Refspec) -> Option<RefUpdate> {
    let source = source(repo, remote, &refspec.from);
    let Some(Word::Known(destination)) = &refspec.to else {
        return Some(update_of(None, history_of(repo, &[source])));
    };
    let branch = branch_of(destination)?;
    if only_catches_up(repo, branch, source.as_ref()) {
        return None;
    }
    let branch = if branch.contains('*') {
        None
    } else {
        Some(branch)
    };
    Some(update_of(branch, history_of(repo, &[source])))
}

pub fn pick(repo: &SimulatedRepo, revisions: &[Word]) -> Vec<RefUpdate> {
    let picked = picked_commits(repo, revisions);
    update_of_head(repo, picked.map_or(Incoming::Unknown, Incoming::Picks))
}

fn picked_commits(repo: &SimulatedRepo, revisions: &[Word]) -> Option<Vec<CommitId>> {
    let mut commits = Vec::new();
    for revision in revisions {
        let revision = revision.known()?;
        let Some((from, to)) = revision.split_once("..") else {
            commits.push(repo.commit(revision)?);
            continue;
        };
        let range = format!("{}..{}", end_of_range(repo, from)?, end_of_range(repo, to)?);
        let listing = repo.ask_git(&["rev-list", "--reverse", &range, "--"])?;
        commits.extend(listing.lines().map(CommitId::new));
    }
    Some(commits)
}

fn end_of_range(repo: &SimulatedRepo, revision: &str) -> Option<CommitId> {
    match revision {
        "" => repo.commit("HEAD"),
        _ => repo.commit(revision),
    }
}

/// A feature goes to git-flow's development branch; a release or a hotfix to its production branch
/// as well.
pub fn finish_flow(repo: &SimulatedRepo, kind: &str, name: Option<&Word>) -> Vec<RefUpdate> {
    let settings = repo.settings();
    let default_prefix = format!("{kind}/");
    let prefix = settings
        .get(&format!("gitflow.prefix.{kind}"))
        .unwrap_or(&default_prefix);
    let source = match name {
        Some(name) => name.known().map(|name| format!("{prefix}{name}")),
        None => repo.branch().map(str::to_owned),
    };
    let develop = settings.get("gitflow.branch.develop").unwrap_or("develop");
    let targets = if matches!(kind, "release" | "hotfix") {
        let default_production = if repo.has_branch("master") {
            "master"
        } else {
            "main"
        };
        let production = settings
            .get("gitflow.branch.master")
            .unwrap_or(default_production);
        vec![production, develop]
    } else {
        let base = source
            .as_ref()
            .and_then(|source| settings.get(&format!("gitflow.branch.{source}.base")));
        vec![base.unwrap_or(develop)]
    };
    let incoming = repo.history(source.as_deref());
    targets
        .into_iter()
        .map(|branch| update_of(Some(branch), incoming.clone()))
        .collect()
}

fn update_of_head(repo: &SimulatedRepo, incoming: Incoming) -> Vec<RefUpdate> {
    match repo.head() {
        Head::Detached(_) => Vec::new(),
        Head::Branch(_) | Head::Unknown => vec![update_of(repo.branch(), incoming)],
    }
}

/// None stands for a branch that cannot be told.
fn update_of(branch: Option<&str>, incoming: Incoming) -> RefUpdate {
    let to = branch
        .map(Branch::new)
        .map_or(Destination::Unknown, Destination::Local);
    RefUpdate { to, incoming }
}

/// Whether the revision is the branch itself, its upstream, or an ancestor of either.
fn brings_nothing(repo: &SimulatedRepo, branch: &str, revision: &Word) -> bool {
    let Some((name, suffix)) = revision.known().map(split) else {
        return false;
    };
    let named = match name {
        "" | "HEAD" | "@" => repo.branch(),
        _ => Some(short(name)),
    };
    if matches!(suffix, "@{u}" | "@{upstream}") {
        let upstream = named.and_then(|named| repo.upstream(named));
        return only_catches_up(repo, branch, upstream.as_ref());
    }
    let only_goes_back = suffix
        .bytes()
        .all(|byte| matches!(byte, b'~' | b'^' | b'0'..=b'9'));
    if !only_goes_back {
        return false;
    }
    named == Some(branch) || only_catches_up(repo, branch, repo.remote_branch(name).as_ref())
}

/// Whether taking in `source` only brings the branch up to date. Another local branch never does,
/// nor does an upstream that this very call sets.
fn only_catches_up(repo: &SimulatedRepo, branch: &str, source: Option<&Upstream>) -> bool {
    let Some(source) = source else {
        return false;
    };
    if source.branch == branch {
        return true;
    }
    source.remote != ITSELF
        && !repo.tracked.contains_key(branch)
        && repo.upstream(branch).as_ref() == Some(source)
}

/// The remote branch that `fetch` or `pull` names. None if no local ref can stand for it.
fn source(repo: &SimulatedRepo, remote: Option<&Word>, branch: &Word) -> Option<Upstream> {
    let remote = remote?.known()?;
    let remote = match repo.settings().remote(remote) {
        Some(name) => name,
        None if repo.is_itself(remote) => ITSELF,
        None => return None,
    };
    Some(Upstream::new(remote, branch.known()?))
}

fn history_of(repo: &SimulatedRepo, sources: &[Option<Upstream>]) -> Incoming {
    let revisions: Vec<_> = sources
        .iter()
        .map(|source| source.as_ref().map(Upstream::revision))
        .collect();
    repo.histories(revisions.iter().map(Option::as_deref))
}
