//! The repository as it would be when a command runs: as it is now, with the call's earlier steps
//! replayed.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::revisions::branch_of;
use super::settings::Settings;
use crate::disk::files;
use crate::disk::git::{Git, GitError, GitResult, Repository};
use crate::model::Branch;
use crate::model::ref_update::{BranchCommand, Operation, Refspec, Step, Word};

/// What a checkout has checked out.
#[derive(Clone)]
pub enum Head {
    Branch(String),
    /// Detached at this revision, which is valid in the repository as it is now. None if the call
    /// moves `HEAD`.
    Detached(Option<String>),
    Unknown,
}

/// With `No`, whatever only git could tell counts as unknown.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MayRunGit {
    Yes,
    No,
}

struct Checkout {
    top: PathBuf,
    /// None if it belongs to another repository.
    head: Option<Head>,
    /// What it had checked out before the call last switched it.
    previous: Option<Head>,
}

pub struct SimulatedRepo {
    repository: Repository,
    may_run_git: MayRunGit,
    /// The first time that git could not answer. Nothing worked out after that can be relied on.
    failure: OnceCell<GitError>,
    checkouts: Vec<Checkout>,
    /// The index in `checkouts` of the one that was entered last.
    here: usize,
    /// The branches that the call creates or moves. A new one has its start, as a revision that is
    /// valid now. A moved one has none.
    pub tips: BTreeMap<String, Option<String>>,
    /// The upstreams that the call gives to branches, as in `origin/main`.
    pub tracked: BTreeMap<String, String>,
    pub any_branch_may_have_moved: bool,
    pub has_fetched: bool,
    pub has_pushed: bool,
    given_settings: Vec<(String, String)>,
    settings: OnceCell<Settings>,
}

impl SimulatedRepo {
    pub fn replay(repository: Repository, command: &BranchCommand, may_run_git: MayRunGit) -> Self {
        let mut repo = Self {
            repository,
            may_run_git,
            failure: OnceCell::new(),
            checkouts: Vec::new(),
            here: 0,
            tips: BTreeMap::new(),
            tracked: BTreeMap::new(),
            any_branch_may_have_moved: false,
            has_fetched: false,
            has_pushed: false,
            given_settings: Vec::new(),
            settings: OnceCell::new(),
        };
        for step in &command.earlier {
            repo.replay_step(step);
        }
        repo.given_settings.extend(command.settings.iter().cloned());
        repo
    }

    /// Fails if git could not answer some question on the way.
    pub fn finish(self) -> GitResult<()> {
        self.failure.into_inner().map_or(Ok(()), Err)
    }

    fn replay_step(&mut self, step: &Step) {
        match (&step.operation, &step.folder) {
            // `git init` at the top of a checkout changes nothing.
            (Operation::NewRepository { top, .. }, _) if top.join(".git").exists() => {}
            (Operation::NewRepository { top, .. }, _) => self.add_checkout(top, None),
            (operation, Some(folder)) if self.enter(folder) => self.apply(operation),
            (Operation::AddWorktree(top), Some(_)) => self.add_checkout(top, None),
            (Operation::AddWorktree(top), None) => self.add_checkout(top, Some(Head::Unknown)),
            (_, Some(_)) => {}
            (_, None) => self.any_branch_may_have_moved = true,
        }
    }

    /// Goes to the checkout that `folder` lies in, and returns whether that is this repository's.
    pub fn enter(&mut self, folder: &Path) -> bool {
        let on_disk = Repository::around(folder);
        if let Some(known) = self.known_checkout_around(folder, on_disk.as_ref()) {
            self.here = known;
        } else if let Some(found) = on_disk {
            let head = self.is_ours(&found).then(|| head_of(&found));
            self.here = self.checkouts.len();
            self.add_checkout(found.top(), head);
        } else {
            return false;
        }
        self.checkout()
            .is_some_and(|checkout| checkout.head.is_some())
    }

    /// The index of the innermost known checkout around `folder`, unless the one on disk lies
    /// deeper.
    fn known_checkout_around(&self, folder: &Path, on_disk: Option<&Repository>) -> Option<usize> {
        let (index, innermost) = self
            .checkouts
            .iter()
            .enumerate()
            .filter(|(_, known)| folder.starts_with(&known.top))
            .max_by_key(|(_, known)| known.top.as_os_str().len())?;
        match on_disk {
            Some(found) if !innermost.top.starts_with(found.top()) => None,
            _ => Some(index),
        }
    }

    fn checkout(&self) -> Option<&Checkout> {
        self.checkouts.get(self.here)
    }

    fn is_ours(&self, other: &Repository) -> bool {
        files::resolve(other.common()) == files::resolve(self.repository.common())
    }

    /// Whether a remote that is given as a path is this very repository.
    pub fn is_itself(&self, remote: &str) -> bool {
        if remote == "." {
            return true;
        }
        let path = files::resolve(&self.folder().join(remote.trim_start_matches("file://")));
        let Some(found) = Repository::around(&path) else {
            return false;
        };
        let is_top = path == found.top() || path == files::resolve(found.common());
        is_top && self.is_ours(&found)
    }

    fn add_checkout(&mut self, top: &Path, head: Option<Head>) {
        self.checkouts.push(Checkout {
            top: top.to_owned(),
            head,
            previous: None,
        });
    }

    pub fn head(&self) -> &Head {
        self.checkout()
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
        self.checkout()?.previous.as_ref()
    }

    pub fn has_branch(&self, name: &str) -> bool {
        let branch = Branch::new(name);
        self.tips.contains_key(name)
            || (!branch.is_detached() && self.repository.tip(&branch).is_some())
    }

    /// A checkout that exists now: the one entered, unless the call is yet to make it.
    pub fn folder(&self) -> &Path {
        match self.checkout() {
            Some(checkout) if checkout.top.join(".git").exists() => &checkout.top,
            _ => self.repository.top(),
        }
    }

    /// What git prints; none if it refuses, as it does for a revision that means nothing.
    pub fn ask_git(&self, arguments: &[&str]) -> Option<String> {
        match self.git().line(arguments) {
            Err(GitError::Failed { .. }) => None,
            answer => self.note_failure(answer),
        }
    }

    /// What git prints for a listing. A failure gives an empty listing, and makes [`Self::finish`]
    /// fail.
    pub fn list(&self, arguments: &[&str]) -> String {
        self.note_failure(self.git().line(arguments))
            .unwrap_or_default()
    }

    fn git(&self) -> Git {
        Git::at(self.folder())
    }

    fn note_failure(&self, answer: GitResult<String>) -> Option<String> {
        if let Err(error) = &answer {
            self.failure.get_or_init(|| error.clone());
        }
        answer.ok()
    }

    pub fn settings(&self) -> &Settings {
        self.settings.get_or_init(|| {
            let listing = self.list(&["config", "--null", "--list"]);
            Settings::new(&listing, &self.given_settings, self.folder())
        })
    }

    fn apply(&mut self, operation: &Operation) {
        match operation {
            Operation::Commit
            | Operation::Merge(_)
            | Operation::Pick(_)
            | Operation::Pull { .. }
            | Operation::Set { branch: None, .. } => self.move_head(),
            Operation::Set {
                branch: Some(branch),
                ..
            } => self.move_branch(branch.known()),
            Operation::Fetch { refspecs, .. } => {
                self.has_fetched = true;
                self.move_destinations(refspecs);
            }
            Operation::Push { remote, refspecs } => {
                self.has_pushed = true;
                if let Some(Word::Known(remote)) = remote
                    && self.is_itself(remote)
                {
                    self.move_destinations(refspecs);
                }
            }
            Operation::FinishFlow { .. } => self.any_branch_may_have_moved = true,
            Operation::MergeRequest { .. }
            | Operation::ForgeWrite { .. }
            | Operation::NewRepository { .. } => {}
            Operation::Switch(Word::Known(target)) => self.switch(target),
            Operation::Switch(Word::Computed) => self.check_out(Head::Unknown),
            Operation::Detach(revision) => {
                let revision = revision.known().and_then(|known| self.as_of_now(known));
                self.check_out(Head::Detached(revision));
            }
            Operation::Create { branch, start } => self.create(branch, start.known()),
            Operation::AddWorktree(top) => {
                let head = Head::Detached(self.as_of_now("HEAD"));
                self.add_checkout(top, Some(head));
            }
            Operation::Configure { key, value } => {
                self.given_settings.push((key.clone(), value.clone()));
            }
            Operation::Track { branch, upstream } => {
                let branch = branch.as_ref().map_or(self.branch(), Word::known);
                if let Some(branch) = branch.map(str::to_owned) {
                    self.tracked.insert(branch, upstream.clone());
                }
            }
        }
    }

    fn create(&mut self, branch: &str, start: Option<&str>) {
        if self.has_branch(branch) {
            return;
        }
        // A branch that starts from a remote's tracks it.
        if let Some(start) = start
            && start.contains('/')
            && !self.has_branch(start)
        {
            self.tracked.insert(branch.to_owned(), start.to_owned());
        }
        let tip = start.and_then(|start| self.as_of_now(start));
        self.tips.insert(branch.to_owned(), tip);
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

    fn move_destinations(&mut self, refspecs: &[Refspec]) {
        for destination in refspecs.iter().filter_map(|refspec| refspec.to.as_ref()) {
            let Word::Known(destination) = destination else {
                self.move_branch(None);
                continue;
            };
            match branch_of(destination) {
                Some(pattern) if pattern.contains('*') => self.move_branch(None),
                Some(branch) => self.move_branch(Some(branch)),
                None => {}
            }
        }
    }

    /// None stands for a branch that cannot be told.
    fn move_branch(&mut self, branch: Option<&str>) {
        if let Some(branch) = branch {
            self.tips.insert(branch.to_owned(), None);
        } else {
            self.any_branch_may_have_moved = true;
        }
    }

    fn check_out(&mut self, head: Head) {
        if let Some(checkout) = self.checkouts.get_mut(self.here) {
            checkout.previous = checkout.head.replace(head);
        }
    }

    fn switch(&mut self, target: &str) {
        match target {
            "HEAD" | "@" => {}
            "-" | "@{-1}" => self.check_out(self.head_before_last_switch()),
            _ if self.has_branch(target) => self.check_out(Head::Branch(target.to_owned())),
            _ if self.may_run_git == MayRunGit::No => self.check_out(Head::Unknown),
            _ => self.switch_to_no_local_branch(target),
        }
    }

    fn head_before_last_switch(&self) -> Head {
        if let Some(previous) = self.previous() {
            return previous.clone();
        }
        if self.may_run_git == MayRunGit::No {
            return Head::Unknown;
        }
        match self.full_name("@{-1}").as_deref().and_then(branch_of) {
            Some(branch) => Head::Branch(branch.to_owned()),
            None => Head::Unknown,
        }
    }

    /// As git does: to a new branch that tracks a remote's of that name, or else to a revision, or
    /// else nowhere.
    fn switch_to_no_local_branch(&mut self, target: &str) {
        if let Some(start) = self.refs(&format!("refs/remotes/*/{target}")).first() {
            self.create(target, Some(start.trim_start_matches("refs/remotes/")));
            self.check_out(Head::Branch(target.to_owned()));
        } else if self.as_of_now(target).is_none() || self.commit(target).is_some() {
            self.check_out(Head::Detached(self.as_of_now(target)));
        } else if self.has_fetched {
            self.move_branch(Some(target));
            self.check_out(Head::Branch(target.to_owned()));
        }
    }
}

fn head_of(checkout: &Repository) -> Head {
    match checkout.branch() {
        Some(head) if head.is_detached() => {
            Head::Detached(checkout.tip(&head).map(|commit| commit.to_string()))
        }
        Some(branch) => Head::Branch(branch.to_string()),
        None => Head::Unknown,
    }
}
