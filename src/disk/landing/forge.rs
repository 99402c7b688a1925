//! What a forge would do: merge a pull request, or write to a branch.

use std::io::read_to_string;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use serde::Deserialize;

use super::revisions::short;
use super::scene::{Head, Scene};
use crate::model::ref_update::{Destination, Forge, Incoming, Operation, RefUpdate, Word};

/// GitHub's command line, which alone can tell what a pull request's number stands for.
pub struct Gh {
    pub program: PathBuf,
    pub deadline: Duration,
}

#[derive(Deserialize)]
struct PullRequest {
    #[serde(rename = "baseRefName")]
    base: String,
    #[serde(rename = "headRefName")]
    branch: String,
    #[serde(rename = "headRefOid")]
    commit: String,
}

impl Gh {
    pub fn installed() -> Self {
        Self {
            program: PathBuf::from("gh"),
            deadline: Duration::from_secs(3),
        }
    }

    /// None if `gh` is missing, fails or is late. It does not outlive this call.
    fn view(&self, folder: &Path, which: &str, repository: Option<&str>) -> Option<PullRequest> {
        let mut gh = Command::new(&self.program);
        gh.args([
            "pr",
            "view",
            which,
            "--json",
            "baseRefName,headRefOid,headRefName",
        ]);
        gh.args(repository.map(|repository| format!("--repo={repository}")));
        gh.env("NO_COLOR", "1")
            .env_remove("CLICOLOR_FORCE")
            .env_remove("GH_FORCE_TTY")
            .current_dir(folder);
        let mut child = gh
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .ok()?;
        let (sender, receiver) = mpsc::channel();
        if let Some(output) = child.stdout.take() {
            thread::spawn(move || sender.send(read_to_string(output)));
        }
        let answer = receiver.recv_timeout(self.deadline);
        // Killing fails only if it has ended by itself.
        let _ = child.kill();
        let _ = child.wait();
        serde_json::from_str(&answer.ok()?.ok()?).ok()
    }
}

/// The forge's repository that the operation names, by an option or in a pull request's URL.
pub fn repository_named(operation: &Operation) -> Option<&str> {
    match operation {
        Operation::MergeRequest {
            which: Some(Word::Known(url)),
            ..
        } if url.contains("://") => {
            let marks = ["/-/merge_requests/", "/pull/", "/pulls/"];
            marks
                .into_iter()
                .find_map(|mark| url.rsplit_once(mark))
                .map(|(repository, _)| repository)
        }
        Operation::MergeRequest { forge, .. } | Operation::ForgeWrite { forge, .. } => {
            forge.repository.as_deref()
        }
        _ => None,
    }
}

/// In a project without git, nothing can be told but that a forge would move a branch.
pub fn without_git(operation: &Operation) -> Vec<RefUpdate> {
    match operation {
        Operation::MergeRequest { .. } | Operation::ForgeWrite { .. } => {
            vec![RefUpdate {
                to: Destination::Base { of: None },
                cargo: Incoming::Unknown,
            }]
        }
        _ => Vec::new(),
    }
}

pub fn arrivals(scene: &Scene, operation: &Operation, gh: &Gh) -> Vec<RefUpdate> {
    let settings = scene.settings();
    let remote = match repository_named(operation) {
        Some(repository) => settings.remote_for(repository),
        None => settings.remote(settings.default_remote()),
    };
    // Without any remote, nothing shows that the repository named is another one.
    if repository_named(operation).is_some()
        && remote.is_none()
        && settings.remotes().next().is_some()
    {
        return Vec::new();
    }
    let arrival = match operation {
        Operation::MergeRequest { forge, which } => merge(scene, remote, forge, which.as_ref(), gh),
        Operation::ForgeWrite {
            forge,
            branch,
            from,
        } => write(scene, remote, forge, branch.as_ref(), from),
        _ => return Vec::new(),
    };
    vec![arrival]
}

fn merge(
    scene: &Scene,
    remote: Option<&str>,
    forge: &Forge,
    which: Option<&Word>,
    gh: &Gh,
) -> RefUpdate {
    let which = match which.map(Word::known) {
        None => return of_current_branch(scene, forge),
        Some(None) => return of_unknown(scene),
        Some(Some(which)) => which.trim_start_matches(['#', '!']),
    };
    if !which.contains("://") && which.parse::<u64>().is_err() {
        let branch = short(
            which
                .split_once(':')
                .map_or(which, |(_owner, branch)| branch),
        );
        return RefUpdate {
            to: Destination::Base {
                of: Some(branch.to_owned()),
            },
            cargo: published(scene, branch, forge),
        };
    }
    let asks = forge.is_github && !which.starts_with('-');
    let Some(request) = asks
        .then(|| gh.view(scene.folder(), which, forge.repository.as_deref()))
        .flatten()
    else {
        return of_unknown(scene);
    };
    let head = format!("refs/heads/{}", request.branch);
    let cargo = match scene.stored_commit(&request.commit) {
        // A push earlier in the call may bring the pull request up to date first.
        Some(commit) if scene.has_pushed && scene.has_branch(&request.branch) => {
            beside(scene, &head, Some(commit))
        }
        Some(commit) => Incoming::Commits(vec![commit]),
        None => scene.history([Some(head.as_str())]),
    };
    RefUpdate {
        to: Destination::Remote {
            remote: remote.map(str::to_owned),
            branch: request.base,
        },
        cargo,
    }
}

fn of_current_branch(scene: &Scene, forge: &Forge) -> RefUpdate {
    match scene.head() {
        Head::Branch(branch) => RefUpdate {
            to: Destination::Base {
                of: Some(branch.clone()),
            },
            cargo: published(scene, branch, forge),
        },
        Head::Detached(_) => RefUpdate {
            to: Destination::Base { of: None },
            cargo: scene.history([Some("HEAD")]),
        },
        Head::Unknown => RefUpdate {
            to: Destination::Unknown,
            cargo: Incoming::Unknown,
        },
    }
}

fn of_unknown(scene: &Scene) -> RefUpdate {
    let from = scene.branch().map(str::to_owned);
    RefUpdate {
        to: Destination::UnknownPullRequest { from },
        cargo: scene.history([Some("HEAD")]),
    }
}

/// What a forge holds of a branch: what was last pushed. The tip here counts too if the call pushes first, as the
/// tools of other forges and of stacks may do by themselves.
fn published(scene: &Scene, branch: &str, forge: &Forge) -> Incoming {
    let settings = scene.settings();
    let upstream = scene
        .upstream(branch)
        .map(|upstream| upstream.remote)
        .filter(|remote| remote != ".");
    let pushed_to = settings
        .get(&format!("branch.{branch}.pushRemote"))
        .or(settings.get("remote.pushDefault"));
    let remote = pushed_to
        .or(upstream.as_deref())
        .unwrap_or(settings.default_remote());
    let tracking = scene.stored_commit(&format!("refs/remotes/{remote}/{branch}"));
    match tracking {
        Some(commit) if !scene.has_pushed && (forge.is_github || !scene.has_branch(branch)) => {
            Incoming::Commits(vec![commit])
        }
        _ => beside(scene, &format!("refs/heads/{branch}"), tracking),
    }
}

/// The history of a revision, and of the `other` commit unless that is part of it.
fn beside(scene: &Scene, revision: &str, other: Option<String>) -> Incoming {
    let Some(tip) = scene.commit(revision) else {
        return Incoming::Unknown;
    };
    let adds = |other: &String| {
        *other != tip
            && scene
                .git(&["merge-base", "--is-ancestor", other, &tip])
                .is_none()
    };
    let other = other.filter(adds);
    Incoming::Commits([tip].into_iter().chain(other).collect())
}

fn write(
    scene: &Scene,
    remote: Option<&str>,
    forge: &Forge,
    branch: Option<&Word>,
    from: &Word,
) -> RefUpdate {
    let on_remote = |branch: &str| Destination::Remote {
        remote: remote.map(str::to_owned),
        branch: branch.to_owned(),
    };
    let to = match branch {
        Some(Word::Known(branch)) => on_remote(short(branch)),
        Some(Word::Computed) => Destination::Unknown,
        None => default_branch(scene, remote)
            .map_or(Destination::Base { of: None }, |branch| on_remote(&branch)),
    };
    let cargo = match from.known() {
        Some(branch) if scene.has_branch(branch) => published(scene, branch, forge),
        revision => scene.history([revision]),
    };
    RefUpdate { to, cargo }
}

fn default_branch(scene: &Scene, remote: Option<&str>) -> Option<String> {
    let folder = format!("refs/remotes/{}/", remote.unwrap_or("origin"));
    let target = scene.full_name(&format!("{folder}HEAD"));
    let usual = || {
        ["main", "master", "trunk"]
            .into_iter()
            .find(|branch| scene.has_branch(branch))
    };
    target
        .as_deref()
        .and_then(|target| target.strip_prefix(&folder))
        .or_else(usual)
        .map(str::to_owned)
}
