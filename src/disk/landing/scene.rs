//! The repository as it would be when the landing runs: as it is now, with the call's earlier steps replayed.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::settings::Settings;
use super::{local, name};
use crate::disk::files;
use crate::disk::git::{self, Repository};
use crate::model::ref_update::{BranchCommand, Operation, Word};

/// What a checkout has checked out.
#[derive(Clone)]
pub enum Head {
    Branch(String),
    /// No branch, at this revision of the repository as it is now; at none if the call moves it.
    Detached(Option<String>),
    Unknown,
}

struct Checkout {
    top: PathBuf,
    /// None if it belongs to another repository.
    head: Option<Head>,
    /// What it had checked out before the call last switched it.
    previous: Option<Head>,
}

pub struct Scene {
    repository: Repository,
    /// Whether replaying may start a process. If not, what only git could tell is unknown.
    may_ask: bool,
    checkouts: Vec<Checkout>,
    /// The place in `checkouts` of the one that was entered last.
    here: usize,
    /// The branches that the call makes, each with its start as a revision of now, and those that it moves, with none.
    pub tips: BTreeMap<String, Option<String>>,
    /// The upstreams that the call gives to branches, as in `origin/main`.
    pub tracked: BTreeMap<String, String>,
    /// Whether the call may have moved any branch at all.
    pub is_adrift: bool,
    pub has_fetched: bool,
    pub has_pushed: bool,
    given_settings: Vec<(String, String)>,
    settings: OnceCell<Settings>,
}

impl Scene {
    pub fn replay(repository: Repository, landing: &BranchCommand, may_ask: bool) -> Self {
        let mut scene = Self {
            repository,
            may_ask,
            checkouts: Vec::new(),
            here: 0,
            tips: BTreeMap::new(),
            tracked: BTreeMap::new(),
            is_adrift: false,
            has_fetched: false,
            has_pushed: false,
            given_settings: Vec::new(),
            settings: OnceCell::new(),
        };
        for step in &landing.earlier {
            match (&step.operation, &step.folder) {
                // `git init` at the top of a checkout changes nothing.
                (Operation::NewRepository(top), _) if top.join(".git").exists() => {}
                (Operation::NewRepository(top), _) => scene.add_checkout(top, None),
                (operation, Some(folder)) if scene.enter(folder) => scene.apply(operation),
                (Operation::AddWorktree(top), Some(_)) => scene.add_checkout(top, None),
                (Operation::AddWorktree(top), None) => scene.add_checkout(top, Some(Head::Unknown)),
                (_, Some(_)) => {}
                (_, None) => scene.is_adrift = true,
            }
        }
        scene
            .given_settings
            .extend(landing.settings.iter().cloned());
        scene
    }

    /// Goes to the checkout that `folder` lies in, and returns whether that is one of this repository's.
    pub fn enter(&mut self, folder: &Path) -> bool {
        let on_disk = Repository::around(folder);
        let is_inner = |top: &Path| {
            on_disk
                .as_ref()
                .is_none_or(|found| top.starts_with(found.top()))
        };
        let around = self
            .checkouts
            .iter()
            .enumerate()
            .filter(|(_, known)| folder.starts_with(&known.top));
        match (
            around.max_by_key(|(_, known)| known.top.as_os_str().len()),
            &on_disk,
        ) {
            (Some((at, known)), _) if is_inner(&known.top) => self.here = at,
            (_, Some(found)) => {
                let head = self.is_ours(found).then(|| head_of(found));
                self.here = self.checkouts.len();
                self.add_checkout(found.top(), head);
            }
            (_, None) => return false,
        }
        self.checkouts
            .get(self.here)
            .is_some_and(|checkout| checkout.head.is_some())
    }

    fn is_ours(&self, other: &Repository) -> bool {
        files::resolve(other.common()) == files::resolve(self.repository.common())
    }

    /// Whether a remote that is given as a path is this very repository.
    pub fn is_itself(&self, remote: &str) -> bool {
        let path = files::resolve(&self.folder().join(remote.trim_start_matches("file://")));
        let is_top =
            |found: &Repository| path == found.top() || path == files::resolve(found.common());
        remote == "."
            || Repository::around(&path).is_some_and(|found| is_top(&found) && self.is_ours(&found))
    }

    fn add_checkout(&mut self, top: &Path, head: Option<Head>) {
        self.checkouts.push(Checkout {
            top: top.to_owned(),
            head,
            previous: None,
        });
    }

    pub fn head(&self) -> &Head {
        self.checkouts
            .get(self.here)
            .and_then(|checkout| checkout.head.as_ref())
            .unwrap_or(&Head::Unknown)
    }

    pub fn branch(&self) -> Option<&str> {
        match self.head() {
            Head::Branch(branch) => Some(branch),
            Head::Detached(_) | Head::Unknown => None,
        }
    }

    /// What was checked out here before the call last switched; none if it has not.
    pub fn previous(&self) -> Option<&Head> {
        self.checkouts.get(self.here)?.previous.as_ref()
    }

    pub fn has_branch(&self, branch: &str) -> bool {
        self.tips.contains_key(branch)
            || (branch != "HEAD" && self.repository.tip(branch).is_some())
    }

    /// A checkout that exists now: the one entered, unless the call is yet to make it.
    pub fn folder(&self) -> &Path {
        let top = self
            .checkouts
            .get(self.here)
            .map(|checkout| checkout.top.as_path());
        top.filter(|top| top.join(".git").exists())
            .unwrap_or(self.repository.top())
    }

    /// What git prints, trimmed. No transport is allowed, so not even a partial clone fetches what it lacks.
    pub fn git(&self, arguments: &[&str]) -> Option<String> {
        let answer = git::run(
            self.folder(),
            &[&["-c", "protocol.allow=never"], arguments].concat(),
        )?;
        Some(answer.trim().to_owned())
    }

    pub fn settings(&self) -> &Settings {
        self.settings.get_or_init(|| {
            Settings::new(
                &self
                    .git(&["config", "--null", "--list"])
                    .unwrap_or_default(),
                &self.given_settings,
            )
        })
    }

    fn apply(&mut self, operation: &Operation) {
        match operation {
            Operation::Commit | Operation::Merge(_) | Operation::Pick(_) => self.move_head(),
            Operation::Pull { .. } | Operation::Set { branch: None, .. } => self.move_head(),
            Operation::Set {
                branch: Some(branch),
                ..
            } => self.move_branch(branch.known()),
            Operation::Fetch { refspecs, .. } => {
                self.has_fetched = true;
                self.move_each(refspecs.iter().filter_map(|refspec| refspec.to.as_ref()));
            }
            Operation::Push { remote, refspecs } => {
                self.has_pushed = true;
                if remote
                    .as_ref()
                    .and_then(Word::known)
                    .is_some_and(|remote| self.is_itself(remote))
                {
                    self.move_each(refspecs.iter().filter_map(|refspec| refspec.to.as_ref()));
                }
            }
            Operation::FinishFlow { .. } => self.is_adrift = true,
            Operation::MergeRequest { .. }
            | Operation::ForgeWrite { .. }
            | Operation::NewRepository(_) => {}
            Operation::Switch(target) => self.switch(target),
            Operation::Detach(revision) => self.check_out(Head::Detached(self.pin_word(revision))),
            Operation::Create { branch, start } => self.create(branch, start),
            Operation::AddWorktree(top) => {
                self.add_checkout(top, Some(Head::Detached(self.pin("HEAD"))))
            }
            Operation::Configure { key, value } => {
                self.given_settings.push((key.clone(), value.clone()))
            }
            Operation::Track { branch, upstream } => {
                if let Some(branch) = branch
                    .as_ref()
                    .map_or(self.branch().map(str::to_owned), name)
                {
                    self.tracked.insert(branch, upstream.clone());
                }
            }
        }
    }

    fn create(&mut self, branch: &str, start: &Word) {
        if self.has_branch(branch) {
            return;
        }
        if let Some(start) = start
            .known()
            .filter(|start| start.contains('/') && !self.has_branch(start))
        {
            self.tracked.insert(branch.to_owned(), start.to_owned());
        }
        self.tips.insert(branch.to_owned(), self.pin_word(start));
    }

    fn move_head(&mut self) {
        match self.head().clone() {
            Head::Branch(branch) => self.move_branch(Some(&branch)),
            Head::Unknown => self.move_branch(None),
            Head::Detached(_) => {
                if let Some(checkout) = self.checkouts.get_mut(self.here) {
                    checkout.head = Some(Head::Detached(None));
                }
            }
        }
    }

    fn move_each<'a>(&mut self, destinations: impl Iterator<Item = &'a Word>) {
        for destination in destinations {
            match destination.known().map(local::branch_of) {
                Some(None) => {}
                Some(Some(branch)) if !branch.contains('*') => self.move_branch(Some(branch)),
                _ => self.move_branch(None),
            }
        }
    }

    fn move_branch(&mut self, branch: Option<&str>) {
        match branch {
            Some(branch) => drop(self.tips.insert(branch.to_owned(), None)),
            None => self.is_adrift = true,
        }
    }

    fn check_out(&mut self, head: Head) {
        if let Some(checkout) = self.checkouts.get_mut(self.here) {
            checkout.previous = checkout.head.replace(head);
        }
    }

    /// Switches as git would: to a branch, else to a new one for a remote's, else to a revision, else not at all.
    fn switch(&mut self, target: &Word) {
        let head = match (target.known(), self.previous()) {
            (Some("HEAD" | "@"), _) => return,
            (Some("-" | "@{-1}"), Some(previous)) => previous.clone(),
            (Some(branch), _) if self.has_branch(branch) => Head::Branch(branch.to_owned()),
            (None, _) => Head::Unknown,
            _ if !self.may_ask => Head::Unknown,
            (Some("-" | "@{-1}"), None) => match self
                .full_name("@{-1}")
                .as_deref()
                .and_then(local::branch_of)
            {
                Some(branch) => Head::Branch(branch.to_owned()),
                None => Head::Unknown,
            },
            (Some(target), _) => {
                if let Some(start) = self.refs(&format!("refs/remotes/*/{target}")).first() {
                    self.create(
                        target,
                        &Word::Known(start.trim_start_matches("refs/remotes/").to_owned()),
                    );
                    Head::Branch(target.to_owned())
                } else if self.pin(target).is_none() || self.commit(target).is_some() {
                    Head::Detached(self.pin(target))
                } else if self.has_fetched {
                    self.move_branch(Some(target));
                    Head::Branch(target.to_owned())
                } else {
                    return;
                }
            }
        };
        self.check_out(head);
    }
}

fn head_of(checkout: &Repository) -> Head {
    match checkout.branch() {
        Some(branch) if branch == "HEAD" => Head::Detached(checkout.tip("HEAD")),
        Some(branch) => Head::Branch(branch),
        None => Head::Unknown,
    }
}
