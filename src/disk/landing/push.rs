//! Where a push would go, by the rules of git-push(1).

use std::collections::{BTreeMap, BTreeSet};

use super::local::branch_of;
use super::revisions::short;
use super::scene::{Head, Scene};
use crate::model::ref_update::{Destination, Incoming, RefUpdate, Refspec, Word};
use crate::model::text::flag;

struct Push<'a> {
    scene: &'a Scene,
    /// A name or a URL; none if it is computed.
    remote: Option<&'a str>,
}

pub fn arrivals(scene: &Scene, remote: Option<&Word>, refspecs: &[Refspec]) -> Vec<RefUpdate> {
    let upstream = scene.branch().and_then(|branch| scene.upstream(branch));
    let settings = scene.settings();
    let fetched_from = upstream
        .as_ref()
        .map_or(settings.default_remote(), |upstream| &upstream.remote);
    let own = scene
        .branch()
        .and_then(|branch| settings.get(&format!("branch.{branch}.pushRemote")));
    let implied = own
        .or(settings.get("remote.pushDefault"))
        .unwrap_or(fetched_from);
    let push = Push {
        scene,
        remote: remote.map_or(Some(implied), Word::known),
    };
    if refspecs.is_empty() {
        return push.bare();
    }
    refspecs
        .iter()
        .flat_map(|refspec| push.given(refspec))
        .collect()
}

impl Push<'_> {
    fn setting(&self, variable: &str) -> Vec<&str> {
        let all = |remote| {
            self.scene
                .settings()
                .all(&format!("remote.{remote}.{variable}"))
        };
        self.remote.map(all).unwrap_or_default()
    }

    /// The source and the destination of each refspec in `remote.NAME.push`.
    fn configured(&self) -> Vec<(&str, &str)> {
        let refspecs = self
            .setting("push")
            .into_iter()
            .map(|refspec| refspec.trim_start_matches('+'));
        refspecs
            .map(|refspec| refspec.rsplit_once(':').unwrap_or((refspec, refspec)))
            .collect()
    }

    fn mode(&self) -> &str {
        match self.scene.settings().get("push.default") {
            Some("tracking") => "upstream",
            mode => mode.unwrap_or("simple"),
        }
    }

    fn bare(&self) -> Vec<RefUpdate> {
        if self.setting("mirror").pop().and_then(flag) == Some(true) {
            return self.pair("refs/heads/*", "refs/heads/*");
        }
        let configured = self.configured();
        if !configured.is_empty() {
            return configured
                .into_iter()
                .flat_map(|(from, to)| self.pair(from, to))
                .collect();
        }
        let branch = match (self.mode(), self.scene.head()) {
            ("matching", _) => return self.matching(),
            ("nothing", _) | (_, Head::Detached(_)) => return Vec::new(),
            (_, Head::Unknown) => {
                return vec![RefUpdate {
                    to: Destination::Unknown,
                    cargo: Incoming::Unknown,
                }];
            }
            (_, Head::Branch(branch)) => branch,
        };
        let upstream = self
            .scene
            .upstream(branch)
            .filter(|upstream| Some(upstream.remote.as_str()) == self.remote);
        match (self.mode(), upstream) {
            ("current", _) | (_, None) => self.pair("HEAD", branch),
            // Git refuses this push.
            ("simple", Some(upstream)) if upstream.branch != *branch => Vec::new(),
            (_, Some(upstream)) => self.pair("HEAD", &upstream.branch),
        }
    }

    fn given(&self, refspec: &Refspec) -> Vec<RefUpdate> {
        match (refspec.from.known(), refspec.to.as_ref().map(Word::known)) {
            (Some(from), None) => self.pair(from, &self.implied_destination(from)),
            (Some(from), Some(Some(to))) => self.pair(from, to),
            (None, Some(Some(to))) => branch_of(to)
                .map(|to| self.arrival(to, Incoming::Unknown))
                .into_iter()
                .collect(),
            (from, None | Some(None)) => vec![RefUpdate {
                to: Destination::Unknown,
                cargo: self.scene.history([from]),
            }],
        }
    }

    /// Where a refspec without a colon goes. For a branch the settings may say, and else it keeps its name.
    fn implied_destination(&self, from: &str) -> String {
        let branch = short(from);
        if !self.scene.has_branch(branch) {
            return from.to_owned();
        }
        let mapped = self
            .configured()
            .into_iter()
            .find_map(|(pattern, to)| map(pattern, to, branch));
        let upstream = || {
            Some(
                self.scene
                    .upstream(branch)
                    .filter(|_| self.mode() == "upstream")?
                    .branch,
            )
        };
        mapped.or_else(upstream).unwrap_or_else(|| from.to_owned())
    }

    fn pair(&self, from: &str, to: &str) -> Vec<RefUpdate> {
        if from.is_empty() && to.is_empty() {
            return self.matching();
        }
        if from.is_empty() || from.starts_with('^') {
            return Vec::new();
        }
        if from.contains('*') {
            return self.each_branch(|branch| map(from, to, branch));
        }
        let to = match (to, self.scene.head()) {
            ("HEAD" | "@", Head::Branch(branch)) => Some(branch.as_str()),
            ("HEAD" | "@", Head::Detached(_)) => None,
            ("HEAD" | "@", Head::Unknown) => {
                return vec![RefUpdate {
                    to: Destination::Unknown,
                    cargo: Incoming::Unknown,
                }];
            }
            _ if self.makes_a_tag(from, to) => None,
            _ => branch_of(to),
        };
        to.map(|to| self.arrival(to, self.scene.history([Some(from)])))
            .into_iter()
            .collect()
    }

    /// A tag that is pushed to a short name stays a tag, unless a branch has that name.
    fn makes_a_tag(&self, from: &str, to: &str) -> bool {
        let scene = self.scene;
        short(to) == to
            && !matches!(from, "HEAD" | "@")
            && !scene.has_branch(to)
            && scene
                .full_name(from)
                .is_some_and(|name| name.starts_with("refs/tags/"))
            && (from == to || scene.refs(&format!("refs/remotes/*/{to}")).is_empty())
    }

    /// The branches that the remote is known to have too; all of them, if nothing is known of it.
    fn matching(&self) -> Vec<RefUpdate> {
        let folder = format!("refs/remotes/{}/", self.name().unwrap_or(".."));
        let known = self.scene.refs(&folder);
        let is_there =
            |branch: &str| known.is_empty() || known.contains(&format!("{folder}{branch}"));
        self.each_branch(|branch| is_there(branch).then(|| branch.to_owned()))
    }

    /// Pushes each local branch to the ref that `destination` gives it, with one process for them all.
    fn each_branch(&self, destination: impl Fn(&str) -> Option<String>) -> Vec<RefUpdate> {
        let scene = self.scene;
        let listing = scene.git(&[
            "for-each-ref",
            "--format=%(refname:lstrip=2) %(objectname)",
            "refs/heads/",
        ]);
        let Some(listing) = listing else {
            return vec![RefUpdate {
                to: Destination::Unknown,
                cargo: Incoming::Unknown,
            }];
        };
        let stored: BTreeMap<_, _> = listing
            .lines()
            .filter_map(|line| line.split_once(' '))
            .collect();
        let branches: BTreeSet<_> = stored
            .keys()
            .copied()
            .chain(scene.tips.keys().map(String::as_str))
            .collect();
        let arrival = |branch: &str| {
            let to = destination(branch)?;
            let cargo = match stored.get(branch) {
                Some(&tip) if !scene.is_adrift && !scene.tips.contains_key(branch) => {
                    Incoming::Commits(vec![tip.to_owned()])
                }
                _ => scene.history([Some(branch)]),
            };
            Some(self.arrival(branch_of(&to)?, cargo))
        };
        branches.into_iter().filter_map(arrival).collect()
    }

    /// The remote's name, if it is a configured one.
    fn name(&self) -> Option<&str> {
        self.scene.settings().remote(self.remote?)
    }

    fn arrival(&self, branch: &str, cargo: Incoming) -> RefUpdate {
        let (remote, branch) = (self.name().map(str::to_owned), branch.to_owned());
        let is_local = remote.is_none()
            && self
                .remote
                .is_some_and(|remote| self.scene.is_itself(remote));
        RefUpdate {
            to: if is_local {
                Destination::Local(branch)
            } else {
                Destination::Remote { remote, branch }
            },
            cargo,
        }
    }
}

/// Where the refspec `from:to`, which may have a `*` on each side, sends a local branch.
fn map(from: &str, to: &str, branch: &str) -> Option<String> {
    let Some((before, after)) = from.split_once('*') else {
        return (short(from) == branch).then(|| to.to_owned());
    };
    let name = format!("refs/heads/{branch}");
    Some(to.replacen('*', name.strip_prefix(before)?.strip_suffix(after)?, 1))
}
