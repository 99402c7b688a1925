//! What a forge would do: merge a pull request, or write to a branch.

use std::io::read_to_string;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use serde::Deserialize;

use super::repo::{Head, SimulatedRepo};
use super::revisions::{ITSELF, short};
use crate::model::ref_update::{Destination, Forge, Incoming, Operation, RefUpdate, Word};
use crate::model::{Branch, CommitId};

/// GitHub's command line, which alone can tell what a pull request's number stands for.
pub struct Gh {
    pub program: PathBuf,
    pub time_limit: Duration,
}

#[derive(Deserialize)]
struct PullRequest {
    #[serde(rename = "baseRefName")]
    base: Branch,
    #[serde(rename = "headRefName")]
    branch: Branch,
    #[serde(rename = "headRefOid")]
    commit: String,
}

impl Gh {
    pub fn installed() -> Self {
        Self {
            program: PathBuf::from("gh"),
            time_limit: Duration::from_secs(3),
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
        let answer = receiver.recv_timeout(self.time_limit);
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
            let separators = ["/-/merge_requests/", "/pull/", "/pulls/"];
            let (repository, _number) = separators
                .into_iter()
                .find_map(|separator| url.rsplit_once(separator))?;
            Some(repository)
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
                incoming: Incoming::Unknown,
            }]
        }
        _ => Vec::new(),
    }
}

pub fn updates(repo: &SimulatedRepo, operation: &Operation, gh: &Gh) -> Vec<RefUpdate> {
    let settings = repo.settings();
    let named = repository_named(operation);
    let remote = match named {
        Some(repository) => settings.remote_for(repository),
        None => settings.remote(settings.default_remote()),
    };
    // Without any remote, nothing shows that the repository named is another one.
    let has_remotes = settings.remotes().next().is_some();
    if named.is_some() && remote.is_none() && has_remotes {
        return Vec::new();
    }
    match operation {
        Operation::MergeRequest { forge, which } => {
            let on_forge = OnForge {
                repo,
                remote,
                forge,
            };
            vec![on_forge.merge(which.as_ref(), gh)]
        }
        Operation::ForgeWrite {
            forge,
            branch,
            from,
        } => {
            let on_forge = OnForge {
                repo,
                remote,
                forge,
            };
            vec![on_forge.write(branch.as_ref(), from)]
        }
        _ => Vec::new(),
    }
}

/// The project's repository on a forge.
struct OnForge<'a> {
    repo: &'a SimulatedRepo,
    /// The configured remote that stands for it.
    remote: Option<&'a str>,
    forge: &'a Forge,
}

impl OnForge<'_> {
    fn merge(&self, which: Option<&Word>, gh: &Gh) -> RefUpdate {
        let which = match which {
            None => return self.merge_of_head(),
            Some(Word::Computed) => return self.merge_of_unknown_request(),
            Some(Word::Known(which)) => which.trim_start_matches(['#', '!']),
        };
        let is_url_or_number = which.contains("://") || which.parse::<u64>().is_ok();
        if !is_url_or_number {
            let branch = which
                .split_once(':')
                .map_or(which, |(_owner, branch)| branch);
            return self.merge_of_branch(short(branch));
        }
        let may_ask_gh = self.forge.is_github && !which.starts_with('-');
        if may_ask_gh
            && let Some(request) =
                gh.view(self.repo.folder(), which, self.forge.repository.as_deref())
        {
            return self.merge_of_request(request);
        }
        self.merge_of_unknown_request()
    }

    fn merge_of_head(&self) -> RefUpdate {
        match self.repo.head() {
            Head::Branch(branch) => self.merge_of_branch(branch),
            Head::Detached(_) => RefUpdate {
                to: Destination::Base { of: None },
                incoming: self.repo.history(Some("HEAD")),
            },
            Head::Unknown => RefUpdate::unknown(),
        }
    }

    fn merge_of_branch(&self, branch: &str) -> RefUpdate {
        RefUpdate {
            to: Destination::Base {
                of: Some(Branch::new(branch)),
            },
            incoming: self.published(branch),
        }
    }

    fn merge_of_request(&self, request: PullRequest) -> RefUpdate {
        let repo = self.repo;
        let local = request.branch.local_ref();
        let incoming = match repo.stored_commit(&request.commit) {
            // A push earlier in the call may bring the pull request up to date first.
            Some(commit) if repo.has_pushed && repo.has_branch(&request.branch) => {
                self.history_with(&local, Some(commit))
            }
            Some(commit) => Incoming::Commits(vec![commit]),
            None => repo.history(Some(&local)),
        };
        RefUpdate {
            to: self.remote_branch(request.base),
            incoming,
        }
    }

    fn merge_of_unknown_request(&self) -> RefUpdate {
        let from = self.repo.branch().map(Branch::new);
        RefUpdate {
            to: Destination::UnknownPullRequest { from },
            incoming: self.repo.history(Some("HEAD")),
        }
    }

    fn write(&self, branch: Option<&Word>, from: &Word) -> RefUpdate {
        let to = match branch {
            Some(Word::Known(branch)) => self.remote_branch(Branch::new(short(branch))),
            Some(Word::Computed) => Destination::Unknown,
            None => match self.default_branch() {
                Some(branch) => self.remote_branch(branch),
                None => Destination::Base { of: None },
            },
        };
        let incoming = match from.known() {
            Some(branch) if self.repo.has_branch(branch) => self.published(branch),
            revision => self.repo.history(revision),
        };
        RefUpdate { to, incoming }
    }

    fn remote_branch(&self, branch: Branch) -> Destination {
        Destination::Remote {
            remote: self.remote.map(str::to_owned),
            branch,
        }
    }

    fn default_branch(&self) -> Option<Branch> {
        let prefix = format!("refs/remotes/{}/", self.remote.unwrap_or("origin"));
        if let Some(target) = self.repo.full_name(&format!("{prefix}HEAD"))
            && let Some(branch) = target.strip_prefix(&prefix)
        {
            return Some(Branch::new(branch));
        }
        let common_names = ["main", "master", "trunk"];
        common_names
            .into_iter()
            .find(|name| self.repo.has_branch(name))
            .map(Branch::new)
    }

    /// What the forge has of a branch: what was last pushed. The tip here counts too if the call
    /// pushes first, as the tools of other forges and of stacks may do by themselves.
    fn published(&self, branch: &str) -> Incoming {
        let repo = self.repo;
        let upstream = repo
            .upstream(branch)
            .filter(|upstream| upstream.remote != ITSELF);
        let remote = match (repo.settings().push_remote(Some(branch)), &upstream) {
            (Some(remote), _) => remote,
            (None, Some(upstream)) => &upstream.remote,
            (None, None) => repo.settings().default_remote(),
        };
        let branch = Branch::new(branch);
        let may_push_first = repo.has_pushed || (!self.forge.is_github && repo.has_branch(&branch));
        match repo.stored_commit(&branch.remote_ref(remote)) {
            Some(pushed) if !may_push_first => Incoming::Commits(vec![pushed]),
            pushed => self.history_with(&branch.local_ref(), pushed),
        }
    }

    /// The history of a revision, and of the `other` commit unless that is part of it.
    fn history_with(&self, revision: &str, other: Option<CommitId>) -> Incoming {
        let Some(tip) = self.repo.commit(revision) else {
            return Incoming::Unknown;
        };
        match other {
            Some(other) if !self.is_ancestor(&other, &tip) => Incoming::Commits(vec![tip, other]),
            _ => Incoming::Commits(vec![tip]),
        }
    }

    fn is_ancestor(&self, commit: &CommitId, tip: &CommitId) -> bool {
        commit == tip
            || self
                .repo
                .ask_git(&["merge-base", "--is-ancestor", commit, tip])
                .is_some()
    }
}
