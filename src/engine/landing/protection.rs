//! Which branches Gate 3 protects.

use std::collections::{BTreeMap, BTreeSet};

use crate::config::Preferences;
use crate::engine::Workflows;
use crate::model::ref_update::Destination;
use crate::model::{Branch, CommitId, patterns, text};
use crate::workflow::{History, Place};

/// Commits, by the full names of the refs that point at them.
pub type RefTips = BTreeMap<String, CommitId>;

/// A workflow protects its base, the default branch, and those of `gates.protected_branches`.
#[derive(Clone, Copy, Debug)]
pub struct Protection<'a> {
    pub default_branch: Option<&'a Branch>,
    patterns: &'a [String],
}

impl<'a> Protection<'a> {
    pub fn new(default_branch: Option<&'a Branch>, prefs: &'a Preferences) -> Self {
        Self {
            default_branch,
            patterns: &prefs.gates.protected_branches,
        }
    }

    /// Whether the workflow at `place` protects the branch.
    pub fn covers(self, place: &Place, branch: &Branch) -> bool {
        place.base_branch() == Some(branch) || self.always_covers(branch)
    }

    pub fn always_covers(self, branch: &Branch) -> bool {
        self.default_branch == Some(branch) || self.is_listed(branch)
    }

    /// The same for a local branch. A workflow may always commit to its own.
    pub fn covers_local(self, place: &Place, branch: &Branch) -> bool {
        place.branch() != Some(branch) && self.covers(place, branch)
    }

    /// Whether a push from the branch `own` may rewrite all these without a person's word.
    pub fn may_rewrite(self, own: &Branch, destinations: &[Destination]) -> bool {
        const SHARED: &str = "main master trunk develop dev staging release stable prod production";
        let kind = own.split('/').next().unwrap_or_default();
        let is_shared = self.default_branch == Some(own)
            || self.is_listed(own)
            || text::is_listed(SHARED, kind);
        let is_own =
            |to: &Destination| matches!(to, Destination::Remote { branch, .. } if branch == own);
        !is_shared && !destinations.is_empty() && destinations.iter().all(is_own)
    }

    fn is_listed(self, branch: &str) -> bool {
        self.patterns
            .iter()
            .any(|pattern| patterns::matches_pattern(pattern, branch))
    }

    /// The tips of the branches that these workflows protect, here and on their remotes.
    pub fn tips(self, workflows: &Workflows, history: &dyn History) -> RefTips {
        let mut branches: BTreeSet<&str> = self
            .default_branch
            .map(Branch::as_str)
            .into_iter()
            .collect();
        let mut remotes = BTreeSet::new();
        for base in workflows.places().filter_map(|place| place.base.as_ref()) {
            branches.insert(&base.branch);
            remotes.insert(base.remote.as_str());
        }
        if remotes.is_empty() {
            return RefTips::new();
        }
        branches.extend(
            self.patterns
                .iter()
                .map(String::as_str)
                .filter(|name| !name.contains('*')),
        );
        let has_wildcard = self.patterns.iter().any(|name| name.contains('*'));

        let mut names = Vec::new();
        let remote_folders = remotes
            .iter()
            .map(|remote| format!("refs/remotes/{remote}/"));
        for folder in remote_folders.chain(["refs/heads/".to_owned()]) {
            names.extend(branches.iter().map(|branch| format!("{folder}{branch}")));
            if has_wildcard {
                let mut found = history.refs_under(&folder);
                found.retain(|name| {
                    name.strip_prefix(&folder)
                        .is_some_and(|branch| self.is_listed(branch))
                });
                names.extend(found);
            }
        }
        names
            .into_iter()
            .filter_map(|name| history.tip(&name).map(|tip| (name, tip)))
            .collect()
    }
}
