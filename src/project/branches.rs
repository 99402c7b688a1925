//! Where a workflow's branch and base stand in git, what lies between them, and whether that has landed.

use std::collections::{BTreeMap, BTreeSet};

use super::Tree;
use crate::config::Preferences;
use crate::disk::git::{Commit, History, Refs, Repository, local_ref, remote_ref};
use crate::model::{Diff, Message, patterns};
use crate::say;
use crate::workflow::{Change, DETACHED, Place, Sighting, Span, Workflow};

/// Refs that are to be seen as they were before a call, by their full names.
pub type Rewound = BTreeMap<String, String>;

/// One look at the repository.
pub struct Branches<'a> {
    tree: &'a Tree,
    pub repository: &'a Repository,
    pub history: &'a History,
    refs: Refs<'a>,
    rewound: &'a Rewound,
}

impl<'a> Branches<'a> {
    /// None without git.
    pub fn new(tree: &'a Tree, rewound: &'a Rewound) -> Option<Self> {
        let (repository, history) = tree.git()?;
        Some(Self {
            tree,
            repository,
            history,
            refs: repository.refs(),
            rewound,
        })
    }

    /// By the ref's full name.
    pub fn tip(&self, name: &str) -> Option<String> {
        self.rewound
            .get(name)
            .cloned()
            .or_else(|| self.refs.tip(name))
    }

    pub fn default_branch(&self) -> Option<String> {
        self.refs.default_branch()
    }

    pub fn head(&self, place: &Place) -> Option<String> {
        match place.branch()? {
            DETACHED => self
                .tree
                .repository_at(&self.tree.folder_of(&place.home))?
                .tip(DETACHED),
            branch => self.tip(&local_ref(branch)),
        }
    }

    pub fn sight(&self, place: &Place) -> Option<Sighting> {
        let base = place.base.as_ref()?;
        let tip_of = |branch: &str| match self.tip(&remote_ref(&base.remote, branch)) {
            Some(tip) => Some((tip, true)),
            None => self.tip(&local_ref(branch)).map(|tip| (tip, false)),
        };
        // Stacked work lands on the default branch, once the branch below it has been merged and deleted.
        let of_default = || tip_of(&self.default_branch().filter(|_| !place.is_on_base())?);
        let (base, is_base_remote) = tip_of(&base.branch).or_else(of_default).unzip();
        Some(Sighting {
            head: self.head(place),
            base,
            is_base_remote: is_base_remote == Some(true),
        })
    }

    /// The tips of the branches that these workflows hold, here and on their remotes, and of the refs in `names`.
    pub fn held_tips(
        &self,
        workflows: &[Workflow],
        default: Option<&String>,
        prefs: &Preferences,
        mut names: Vec<String>,
    ) -> BTreeMap<String, String> {
        let bases = workflows
            .iter()
            .filter_map(|workflow| workflow.place.base.as_ref());
        let (mut held, mut prefixes) = (BTreeSet::from_iter(default), BTreeSet::new());
        for base in bases {
            held.insert(&base.branch);
            prefixes.extend([local_ref(""), remote_ref(&base.remote, "")]);
        }
        let (wildcards, plain): (Vec<_>, Vec<_>) = prefs
            .gates
            .protected_branches
            .iter()
            .partition(|name| name.contains('*'));
        for prefix in &prefixes {
            names.extend(
                held.iter()
                    .chain(&plain)
                    .map(|branch| format!("{prefix}{branch}")),
            );
            if !wildcards.is_empty() {
                let fits = |branch: &str| {
                    wildcards
                        .iter()
                        .any(|pattern| patterns::names_command(pattern, branch))
                };
                let all = self.refs.under(prefix).into_iter();
                names.extend(all.filter(|name| name.strip_prefix(prefix).is_some_and(fits)));
            }
        }
        names.sort_unstable();
        names.dedup();
        names
            .into_iter()
            .filter_map(|name| self.tip(&name).map(|tip| (name, tip)))
            .collect()
    }

    /// Where the work parts from the base. None if git cannot tell.
    pub fn span(&self, place: &Place, sighting: &Sighting) -> Option<Span> {
        let (head, began_at) = (sighting.head.clone(), place.began_at.clone());
        let fork = || {
            self.history
                .merge_base(sighting.base.as_deref()?, head.as_deref()?)
        };
        let from = match (&head, &sighting.base) {
            (None, _) => return began_at.is_none().then(Span::default),
            (Some(_), None) => began_at,
            // What has been pulled since the start is not part of the work.
            _ if place.is_on_base() => {
                let is_since = |fork: &String| {
                    began_at
                        .as_ref()
                        .is_none_or(|began| self.history.contains(fork, began))
                };
                sighting
                    .is_base_remote
                    .then(fork)
                    .flatten()
                    .filter(is_since)
                    .or(began_at)
            }
            _ => Some(fork()?),
        };
        Some(Span { from, to: head })
    }

    /// The diff, less the workflow's own documents.
    pub fn work_in(&self, workflow: &Workflow, span: &Span) -> Option<Diff> {
        Some(
            self.history
                .diff(span)?
                .without(&workflow.documents.in_git(&self.tree.prefix())),
        )
    }

    pub fn change(&self, workflow: &Workflow, sighting: &Sighting) -> Result<Change, Message> {
        let place = &workflow.place;
        let change = self.span(place, sighting).and_then(|span| {
            Some(Change {
                diff: self.work_in(workflow, &span)?,
                span,
            })
        });
        change.ok_or_else(|| match sighting.head {
            None => say::branch_is_gone(place.branch()),
            Some(_) => say::change_unreadable(place.branch(), place.base_branch()),
        })
    }

    /// The commits that are the workflow's own. What its local base had at the start is not, pushed or not.
    pub fn commits(&self, place: &Place) -> Option<Vec<Commit>> {
        let sighting = self.sight(place)?;
        let local_base = self.tip(&local_ref(place.base_branch()?));
        let inherited = place
            .began_at
            .as_ref()
            .zip(local_base)
            .and_then(|(began, base)| self.history.merge_base(began, &base));
        let base = sighting
            .base
            .filter(|_| sighting.is_base_remote || !place.is_on_base());
        self.history.commits(
            &[sighting.head?],
            &Vec::from_iter(base.into_iter().chain(inherited)),
        )
    }

    /// The workflow's change, if the base has taken it in since the last sighting, whoever merged it and however.
    pub fn landed(
        &self,
        workflow: &Workflow,
        last: Option<&Sighting>,
        now: &Sighting,
    ) -> Option<Change> {
        let (place, base) = (&workflow.place, now.base.as_deref()?);
        let earlier_base = last.map_or(&place.began_at, |last| &last.base).clone();
        if earlier_base.as_deref() == Some(base) || (place.is_on_base() && !now.is_base_remote) {
            return None;
        }
        // A branch that has only caught up with its base is in that base too, and has landed nothing.
        let is_work =
            |head: &String| !self.history.contains(base, head) || self.was_committed_to(place);
        let head = now
            .head
            .clone()
            .filter(is_work)
            .or_else(|| last?.head.clone())?;
        let since_start = Span {
            from: place.began_at.clone(),
            to: Some(head.clone()),
        };
        if !workflow.is_at_or_past_gate_3() && self.work_in(workflow, &since_start)?.is_empty() {
            return None;
        }
        let is_merged = self.history.contains(base, &head);
        let parted_from = if is_merged {
            earlier_base.clone()
        } else {
            now.base.clone()
        };
        let span = self.span(
            place,
            &Sighting {
                head: Some(head.clone()),
                base: parted_from,
                ..now.clone()
            },
        )?;
        let change = self
            .work_in(workflow, &span)
            .filter(|change| !change.is_empty())?;
        let has_landed =
            is_merged || self.has_squash_of(&change, &head, earlier_base.as_deref(), base);
        has_landed.then_some(Change { span, diff: change })
    }

    /// Whether the base has gained the change of `head`, since `earlier`, in commits of its own.
    fn has_squash_of(&self, change: &Diff, head: &str, earlier: Option<&str>, base: &str) -> bool {
        let Some(first_file) = change.0.keys().next() else {
            return false;
        };
        let candidates = self.history.touching(first_file, earlier, base);
        if candidates.is_empty() {
            return false;
        }
        let has_it = |commit: &Commit| {
            self.history
                .change_of(commit)
                .is_some_and(|its| its.includes(change))
        };
        self.history.adds_nothing(base, head)
            || self
                .history
                .describe(&candidates)
                .unwrap_or_default()
                .iter()
                .any(has_it)
    }

    /// Whether the branch last moved by a commit of its own, and not by a merge, a rebase or a reset.
    fn was_committed_to(&self, place: &Place) -> bool {
        const OWN_COMMITS: [&str; 6] = [
            "commit",
            "commit (initial)",
            "commit (amend)",
            "cherry-pick",
            "am",
            "revert",
        ];
        let last_move = place
            .branch()
            .and_then(|branch| self.history.last_move(&local_ref(branch)));
        last_move.is_some_and(|note| {
            note.split(':')
                .next()
                .is_some_and(|how| OWN_COMMITS.contains(&how))
        })
    }
}
