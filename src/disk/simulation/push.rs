//! Where a push would go, by the rules of git-push(1).

use std::collections::{BTreeMap, BTreeSet};

use super::repo::{Head, SimulatedRepo};
use super::revisions::{branch_of, short};
use crate::model::ref_update::{Destination, Incoming, RefUpdate, Refspec, Word};
use crate::model::{Branch, CommitId, text};

struct Push<'a> {
    repo: &'a SimulatedRepo,
    /// A name or a URL; none if it is computed.
    remote: Option<&'a str>,
}

pub fn updates(
    repo: &SimulatedRepo,
    remote: Option<&Word>,
    refspecs: &[Refspec],
) -> Vec<RefUpdate> {
    let implied = implied_remote(repo);
    let push = Push {
        repo,
        remote: remote.map_or(Some(&implied), Word::known),
    };
    if refspecs.is_empty() {
        return push.without_refspec();
    }
    refspecs
        .iter()
        .flat_map(|refspec| push.with_refspec(refspec))
        .collect()
}

fn implied_remote(repo: &SimulatedRepo) -> String {
    let settings = repo.settings();
    if let Some(remote) = settings.push_remote(repo.branch()) {
        return remote.to_owned();
    }
    match repo.branch().and_then(|branch| repo.upstream(branch)) {
        Some(upstream) => upstream.remote,
        None => settings.default_remote().to_owned(),
    }
}

impl Push<'_> {
    fn remote_setting(&self, variable: &str) -> Vec<&str> {
        match self.remote {
            Some(remote) => self
                .repo
                .settings()
                .all(&format!("remote.{remote}.{variable}")),
            None => Vec::new(),
        }
    }

    /// The source and the destination of each refspec in `remote.NAME.push`.
    fn configured_refspecs(&self) -> Vec<(&str, &str)> {
        self.remote_setting("push")
            .into_iter()
            .map(|refspec| refspec.trim_start_matches('+'))
            .map(|refspec| refspec.rsplit_once(':').unwrap_or((refspec, refspec)))
            .collect()
    }

    fn mode(&self) -> &str {
        match self.repo.settings().get("push.default") {
            Some("tracking") => "upstream",
            mode => mode.unwrap_or("simple"),
        }
    }

    fn without_refspec(&self) -> Vec<RefUpdate> {
        let mirror = self.remote_setting("mirror").pop();
        if mirror.and_then(text::parse_bool) == Some(true) {
            return self.send("refs/heads/*", "refs/heads/*");
        }
        let configured = self.configured_refspecs();
        if !configured.is_empty() {
            return configured
                .into_iter()
                .flat_map(|(from, to)| self.send(from, to))
                .collect();
        }
        let branch = match (self.mode(), self.repo.head()) {
            ("matching", _) => return self.matching_branches(),
            ("nothing", _) | (_, Head::Detached(_)) => return Vec::new(),
            (_, Head::Unknown) => return vec![RefUpdate::unknown()],
            (_, Head::Branch(branch)) => branch,
        };
        let upstream = self
            .repo
            .upstream(branch)
            .filter(|upstream| Some(upstream.remote.as_str()) == self.remote);
        match (self.mode(), upstream) {
            ("current", _) | (_, None) => self.send("HEAD", branch),
            // Git refuses this push.
            ("simple", Some(upstream)) if upstream.branch != *branch => Vec::new(),
            (_, Some(upstream)) => self.send("HEAD", &upstream.branch),
        }
    }

    fn with_refspec(&self, refspec: &Refspec) -> Vec<RefUpdate> {
        match (&refspec.from, &refspec.to) {
            (Word::Known(from), None) => self.send(from, &self.implied_destination(from)),
            (Word::Known(from), Some(Word::Known(to))) => self.send(from, to),
            (Word::Computed, Some(Word::Known(to))) => match branch_of(to) {
                Some(branch) => vec![self.update(branch, Incoming::Unknown)],
                None => Vec::new(),
            },
            (from, None | Some(Word::Computed)) => vec![RefUpdate {
                to: Destination::Unknown,
                incoming: self.repo.history(from.known()),
            }],
        }
    }

    /// Where a refspec without a colon goes. For a branch the settings may say; else it keeps its
    /// name.
    fn implied_destination(&self, from: &str) -> String {
        let branch = short(from);
        if !self.repo.has_branch(branch) {
            return from.to_owned();
        }
        for (pattern, to) in self.configured_refspecs() {
            if let Some(destination) = apply_refspec(pattern, to, branch) {
                return destination;
            }
        }
        match self.repo.upstream(branch) {
            Some(upstream) if self.mode() == "upstream" => upstream.branch,
            _ => from.to_owned(),
        }
    }

    /// What the refspec `from:to` does.
    fn send(&self, from: &str, to: &str) -> Vec<RefUpdate> {
        if from.is_empty() && to.is_empty() {
            return self.matching_branches();
        }
        // It deletes or excludes a ref.
        if from.is_empty() || from.starts_with('^') {
            return Vec::new();
        }
        if from.contains('*') {
            return self.each_branch(|branch| apply_refspec(from, to, branch));
        }
        let branch = match (to, self.repo.head()) {
            ("HEAD" | "@", Head::Unknown) => return vec![RefUpdate::unknown()],
            ("HEAD" | "@", _) => self.repo.branch(),
            _ if self.makes_a_tag(from, to) => None,
            _ => branch_of(to),
        };
        match branch {
            Some(branch) => vec![self.update(branch, self.repo.history(Some(from)))],
            None => Vec::new(),
        }
    }

    /// A tag that is pushed to a short name stays a tag, unless a branch has that name.
    fn makes_a_tag(&self, from: &str, to: &str) -> bool {
        let repo = self.repo;
        if short(to) != to || matches!(from, "HEAD" | "@") || repo.has_branch(to) {
            return false;
        }
        let is_tag = repo
            .full_name(from)
            .is_some_and(|name| name.starts_with("refs/tags/"));
        is_tag && (from == to || repo.refs(&format!("refs/remotes/*/{to}")).is_empty())
    }

    /// The branches that the remote is known to have too; all of them, if nothing is known of it.
    fn matching_branches(&self) -> Vec<RefUpdate> {
        let Some(remote) = self.remote_name() else {
            return self.send("refs/heads/*", "refs/heads/*");
        };
        let known = self.repo.refs(&format!("refs/remotes/{remote}/"));
        self.each_branch(|branch| {
            let is_there =
                known.is_empty() || known.contains(&Branch::new(branch).remote_ref(remote));
            is_there.then(|| branch.to_owned())
        })
    }

    /// Pushes each local branch to the ref that `destination` gives it, with one process for them
    /// all.
    fn each_branch(&self, destination: impl Fn(&str) -> Option<String>) -> Vec<RefUpdate> {
        let repo = self.repo;
        let listing = repo.list(&[
            "for-each-ref",
            "--format=%(refname:lstrip=2) %(objectname)",
            "refs/heads/",
        ]);
        let stored: BTreeMap<_, _> = listing
            .lines()
            .filter_map(|line| line.split_once(' '))
            .collect();
        let mut branches: BTreeSet<&str> = stored.keys().copied().collect();
        branches.extend(repo.tips.keys().map(String::as_str));

        let mut updates = Vec::new();
        for branch in branches {
            let destination = destination(branch);
            let Some(to) = destination.as_deref().and_then(branch_of) else {
                continue;
            };
            let may_have_moved = repo.any_branch_may_have_moved || repo.tips.contains_key(branch);
            let incoming = match stored.get(branch) {
                Some(&tip) if !may_have_moved => Incoming::Commits(vec![CommitId::new(tip)]),
                _ => repo.history(Some(branch)),
            };
            updates.push(self.update(to, incoming));
        }
        updates
    }

    /// None unless the remote is a configured one.
    fn remote_name(&self) -> Option<&str> {
        self.repo.settings().remote(self.remote?)
    }

    fn update(&self, branch: &str, incoming: Incoming) -> RefUpdate {
        let branch = Branch::new(branch);
        let to = match (self.remote_name(), self.remote) {
            (None, Some(path)) if self.repo.is_itself(path) => Destination::Local(branch),
            (name, _) => Destination::Remote {
                remote: name.map(str::to_owned),
                branch,
            },
        };
        RefUpdate { to, incoming }
    }
}

/// Where the refspec `from:to`, which may have a `*` on each side, sends a local branch.
fn apply_refspec(from: &str, to: &str, branch: &str) -> Option<String> {
    let Some((before, after)) = from.split_once('*') else {
        return (short(from) == branch).then(|| to.to_owned());
    };
    let name = format!("refs/heads/{branch}");
    let matched = name.strip_prefix(before)?.strip_suffix(after)?;
    Some(to.replacen('*', matched, 1))
}
