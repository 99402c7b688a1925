//! What would arrive on local branches.

use super::revisions::{Upstream, short, split};
use super::scene::{Head, Scene};
use crate::model::ref_update::{Destination, Incoming, RefUpdate, Refspec, Word};

/// The branch that the destination of a refspec names; none for a tag or any other kind of ref.
pub fn branch_of(destination: &str) -> Option<&str> {
    let is_other = ["refs/", "tags/", "remotes/"]
        .iter()
        .any(|kind| destination.starts_with(kind));
    (!destination.is_empty() && (!is_other || destination.starts_with("refs/heads/")))
        .then(|| short(destination))
}

fn on_head(scene: &Scene, cargo: Incoming) -> Vec<RefUpdate> {
    match scene.head() {
        Head::Branch(branch) => on(Some(branch), cargo),
        Head::Detached(_) => Vec::new(),
        Head::Unknown => on(None, cargo),
    }
}

fn on(branch: Option<&str>, cargo: Incoming) -> Vec<RefUpdate> {
    let to = branch.map_or(Destination::Unknown, |branch| {
        Destination::Local(branch.to_owned())
    });
    vec![RefUpdate { to, cargo }]
}

pub fn commit(scene: &Scene) -> Vec<RefUpdate> {
    on_head(scene, Incoming::NewCommit)
}

pub fn merge(scene: &Scene, revisions: &[Word]) -> Vec<RefUpdate> {
    if revisions.is_empty() {
        return pull(scene, None, &[]);
    }
    let is_new = |revision: &&Word| {
        !scene
            .branch()
            .is_some_and(|branch| brings_nothing(scene, branch, revision))
    };
    let new: Vec<_> = revisions.iter().filter(is_new).map(Word::known).collect();
    if new.is_empty() {
        Vec::new()
    } else {
        on_head(scene, scene.history(new))
    }
}

pub fn set(scene: &Scene, branch: Option<&Word>, to: &Word) -> Vec<RefUpdate> {
    match branch.map(Word::known) {
        None => merge(scene, std::slice::from_ref(to)),
        Some(Some(branch)) if brings_nothing(scene, branch, to) => Vec::new(),
        Some(branch) => on(branch, scene.history([to.known()])),
    }
}

/// Whether the revision is the branch itself, its upstream, or an ancestor of either.
fn brings_nothing(scene: &Scene, branch: &str, revision: &Word) -> bool {
    let Some((name, way)) = revision.known().map(split) else {
        return false;
    };
    let named = if matches!(name, "" | "HEAD" | "@") {
        scene.branch()
    } else {
        Some(short(name))
    };
    if matches!(way, "@{u}" | "@{upstream}") {
        return named
            .and_then(|named| scene.upstream(named))
            .is_some_and(|source| is_own(scene, branch, &source));
    }
    let goes_back = way
        .bytes()
        .all(|byte| matches!(byte, b'~' | b'^' | b'0'..=b'9'));
    goes_back
        && (named == Some(branch)
            || scene
                .remote_branch(name)
                .is_some_and(|source| is_own(scene, branch, &source)))
}

/// Whether taking in `source` only brings the branch up to date. Another local branch never does.
fn is_own(scene: &Scene, branch: &str, source: &Upstream) -> bool {
    let is_upstream =
        || !scene.tracked.contains_key(branch) && scene.upstream(branch).as_ref() == Some(source);
    source.branch == branch || (source.remote != "." && is_upstream())
}

/// A branch of a remote as `fetch` and `pull` name it; none if no ref here tells of it.
fn source(scene: &Scene, remote: Option<&Word>, branch: &Word) -> Option<Upstream> {
    let remote = remote?.known()?;
    let remote = match scene.settings().remote(remote) {
        Some(name) => name,
        None => scene.is_itself(remote).then_some(".")?,
    };
    Some(Upstream {
        remote: remote.to_owned(),
        branch: short(branch.known()?).to_owned(),
    })
}

fn history(scene: &Scene, sources: &[Option<Upstream>]) -> Incoming {
    // Of the repository itself any revision can be fetched, and not only a branch.
    let revision = |source: &Upstream| {
        if source.remote == "." {
            source.branch.clone()
        } else {
            source.local_ref()
        }
    };
    let revisions: Vec<_> = sources
        .iter()
        .map(|source| source.as_ref().map(revision))
        .collect();
    scene.history(revisions.iter().map(Option::as_deref))
}

pub fn pull(scene: &Scene, remote: Option<&Word>, branches: &[Word]) -> Vec<RefUpdate> {
    let mut sources: Vec<_> = branches
        .iter()
        .map(|branch| source(scene, remote, branch))
        .collect();
    if let Some(branch) = scene.branch() {
        if branches.is_empty() {
            sources.extend(scene.upstream(branch).map(Some));
        }
        sources.retain(|source| {
            !source
                .as_ref()
                .is_some_and(|source| is_own(scene, branch, source))
        });
    }
    if sources.is_empty() {
        Vec::new()
    } else {
        on_head(scene, history(scene, &sources))
    }
}

pub fn fetch(scene: &Scene, remote: Option<&Word>, refspecs: &[Refspec]) -> Vec<RefUpdate> {
    let mut arrivals = Vec::new();
    for Refspec { from, to } in refspecs {
        let source = source(scene, remote, from);
        let branch = match to.as_ref().and_then(Word::known).map(branch_of) {
            Some(None) => continue,
            Some(Some(branch))
                if source
                    .as_ref()
                    .is_some_and(|source| is_own(scene, branch, source)) =>
            {
                continue;
            }
            Some(Some(branch)) if !branch.contains('*') => Some(branch),
            _ => None,
        };
        arrivals.extend(on(branch, history(scene, &[source])));
    }
    arrivals
}

pub fn pick(scene: &Scene, revisions: &[Word]) -> Vec<RefUpdate> {
    on_head(
        scene,
        picks(scene, revisions).map_or(Incoming::Unknown, Incoming::Picks),
    )
}

fn picks(scene: &Scene, revisions: &[Word]) -> Option<Vec<String>> {
    let end = |revision: &str| {
        scene.commit(if revision.is_empty() {
            "HEAD"
        } else {
            revision
        })
    };
    let mut commits = Vec::new();
    for revision in revisions {
        let revision = revision.known()?;
        match revision.split_once("..") {
            Some((from, to)) => {
                let range = format!("{}..{}", end(from)?, end(to)?);
                commits.extend(
                    scene
                        .git(&["rev-list", "--reverse", &range, "--"])?
                        .lines()
                        .map(str::to_owned),
                );
            }
            None => commits.push(scene.commit(revision)?),
        }
    }
    Some(commits)
}

/// A feature goes to git-flow's development branch; a release or a hotfix to its production branch as well.
pub fn finish_flow(scene: &Scene, kind: &str, name: Option<&Word>) -> Vec<RefUpdate> {
    let setting = |key: &str| scene.settings().get(&format!("gitflow.{key}"));
    let prefix =
        setting(&format!("prefix.{kind}")).map_or_else(|| format!("{kind}/"), str::to_owned);
    let source = match name {
        Some(name) => name.known().map(|name| format!("{prefix}{name}")),
        None => scene.branch().map(str::to_owned),
    };
    let base = source
        .as_ref()
        .and_then(|source| setting(&format!("branch.{source}.base")));
    let develop = setting("branch.develop").unwrap_or("develop");
    let production = setting("branch.master").unwrap_or(if scene.has_branch("master") {
        "master"
    } else {
        "main"
    });
    let targets = match kind {
        "release" | "hotfix" => vec![production, develop],
        _ => vec![base.unwrap_or(develop)],
    };
    let cargo = scene.history([source.as_deref()]);
    targets
        .into_iter()
        .flat_map(|branch| on(Some(branch), cargo.clone()))
        .collect()
}
