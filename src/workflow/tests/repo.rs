//! A repository in memory. A commit is known by the name that the test gives it.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};

use super::{checkout, past_gate_2};
use crate::model::{Branch, CommitId, Diff, Error, Result, WorkflowId};
use crate::workflow::{Branches, Commit, History, Span, Stage, Workflow};

type Files = BTreeMap<String, String>;

#[derive(Clone, Default)]
pub struct Repo {
    pub default_branch: Option<Branch>,
    /// The oldest first, each with all of its files.
    commits: RefCell<Vec<(Commit, Files)>>,
    /// Each ref's commit, and the reflog's note of how it got there.
    refs: BTreeMap<String, (CommitId, &'static str)>,
    settings: BTreeMap<String, String>,
    /// How many questions that can fail have been asked, and which of them is to fail.
    questions: Cell<usize>,
    failing_question: Option<usize>,
}

impl Repo {
    /// `main` has the commit `m1` and is pushed. `export` has just been cut from it.
    pub fn new() -> Self {
        let mut repo = Self {
            default_branch: Some(Branch::new("main")),
            ..Self::default()
        };
        repo.commit("main", "m1", &[("shop.py", "1")]);
        repo.push("main");
        repo.reset("export", "m1");
        repo
    }

    /// Commits these texts of these files.
    pub fn commit(&mut self, branch: &str, id: &str, changes: &[(&str, &str)]) {
        let parent = self.tip(&local(branch));
        let mut files = self.files(parent.as_ref());
        for &(path, text) in changes {
            files.insert(path.into(), text.into());
        }
        let commit = Commit {
            id: CommitId::new(id),
            parents: parent.into_iter().collect(),
        };
        self.commits.get_mut().push((commit, files));
        self.set_ref(&local(branch), id, "commit: Work");
    }

    /// Makes a merge commit. The two sides must have added different files.
    pub fn merge(&mut self, branch: &str, id: &str, theirs: &str) {
        let parents = vec![self.tip(&local(branch)).unwrap(), CommitId::new(theirs)];
        let files = parents
            .iter()
            .flat_map(|parent| self.files(Some(parent)))
            .collect();
        self.commits.get_mut().push((
            Commit {
                id: CommitId::new(id),
                parents,
            },
            files,
        ));
        self.set_ref(&local(branch), id, "merge: Merge made");
    }

    /// Points the branch, which may be a new one, at a commit.
    pub fn reset(&mut self, branch: &str, id: &str) {
        self.set_ref(&local(branch), id, "reset: moving");
    }

    pub fn delete(&mut self, branch: &str) {
        self.refs.remove(&local(branch));
    }

    pub fn push(&mut self, branch: &str) {
        let tip = self.tip(&local(branch)).unwrap();
        self.set_ref(
            &format!("refs/remotes/origin/{branch}"),
            &tip,
            "update by push",
        );
    }

    /// `remote_branch` is as in `origin/main`.
    pub fn fetch(&mut self, remote_branch: &str, id: &str) {
        self.set_ref(
            &format!("refs/remotes/{remote_branch}"),
            id,
            "fetch: fast-forward",
        );
    }

    pub fn track(&mut self, branch: &str, remote: &str, upstream: &str) {
        self.settings
            .insert(format!("branch.{branch}.remote"), remote.into());
        self.settings
            .insert(format!("branch.{branch}.merge"), local(upstream));
    }

    pub fn branches(&self) -> Branches<'_> {
        Branches {
            history: self,
            prefix: "",
        }
    }

    /// A workflow that begins on the branch as it is now, and has got as far as its tasks.
    pub fn start(&self, branch: &str) -> Workflow {
        Workflow {
            id: WorkflowId::from_seed(branch),
            title: branch.into(),
            place: self.branches().place(checkout(branch), None).unwrap(),
            ..past_gate_2(Stage::Working)
        }
    }

    /// What `rule` returns if git fails once: at its first question, then at its second, and so on.
    pub fn with_each_failure<T>(&self, rule: impl Fn(&Self) -> T) -> Vec<T> {
        self.questions.set(0);
        rule(self);
        assert_ne!(self.questions.get(), 0, "the rule asks git nothing");
        let mut results = Vec::new();
        for question in 0..self.questions.get() {
            results.push(rule(&Self {
                questions: Cell::new(0),
                failing_question: Some(question),
                ..self.clone()
            }));
        }
        results
    }

    fn set_ref(&mut self, name: &str, id: &str, note: &'static str) {
        self.refs.insert(name.into(), (CommitId::new(id), note));
    }

    fn answer<T>(&self, answer: T) -> Result<T> {
        let question = self.questions.replace(self.questions.get() + 1);
        if self.failing_question == Some(question) {
            return Err(Error::new("git failed", ""));
        }
        Ok(answer)
    }

    fn find(&self, id: &CommitId) -> (Commit, Files) {
        let commits = self.commits.borrow();
        commits
            .iter()
            .find(|(commit, _)| commit.id == *id)
            .unwrap()
            .clone()
    }

    fn files(&self, id: Option<&CommitId>) -> Files {
        id.map(|id| self.find(id).1).unwrap_or_default()
    }

    /// The tips and their ancestors, the newest first.
    fn reachable<'a>(&self, tips: impl IntoIterator<Item = &'a CommitId>) -> Vec<Commit> {
        let mut wanted: BTreeSet<_> = tips.into_iter().cloned().collect();
        let mut found = Vec::new();
        for (commit, _) in self.commits.borrow().iter().rev() {
            if wanted.contains(&commit.id) {
                wanted.extend(commit.parents.clone());
                found.push(commit.clone());
            }
        }
        found
    }

    fn range<'a>(
        &self,
        tips: impl IntoIterator<Item = &'a CommitId>,
        without: impl IntoIterator<Item = &'a CommitId>,
    ) -> Vec<Commit> {
        let excluded = self.reachable(without);
        let mut commits = self.reachable(tips);
        commits.retain(|commit| !excluded.contains(commit));
        commits
    }

    fn fork(&self, one: &CommitId, other: &CommitId) -> Option<CommitId> {
        let others = self.reachable([other]);
        let shared = self
            .reachable([one])
            .into_iter()
            .find(|commit| others.contains(commit));
        shared.map(|commit| commit.id)
    }

    fn between(&self, from: Option<&CommitId>, to: Option<&CommitId>) -> Diff {
        let old = self.files(from);
        let new = self.files(to);
        let mut diff = Diff::default();
        for path in old.keys().chain(new.keys()) {
            if old.get(path) != new.get(path) {
                diff.0.insert(
                    path.clone(),
                    format!("{:?} to {:?}", old.get(path), new.get(path)),
                );
            }
        }
        diff
    }

    fn patch(&self, commit: &Commit) -> Diff {
        self.between(commit.parents.first(), Some(&commit.id))
    }
}

fn local(branch: &str) -> String {
    Branch::new(branch).local_ref()
}

impl History for Repo {
    fn tip(&self, name: &str) -> Option<CommitId> {
        self.refs.get(name).map(|(id, _)| id.clone())
    }

    fn refs_under(&self, prefix: &str) -> Vec<String> {
        self.refs
            .keys()
            .filter(|name| name.starts_with(prefix))
            .cloned()
            .collect()
    }

    fn default_branch(&self) -> Option<Branch> {
        self.default_branch.clone()
    }

    fn detached_head(&self, _: &str) -> Option<CommitId> {
        None
    }

    fn setting(&self, key: &str) -> Result<Option<String>> {
        self.answer(self.settings.get(key).cloned())
    }

    fn last_move(&self, name: &str) -> Result<Option<String>> {
        self.answer(self.refs.get(name).map(|&(_, note)| note.to_owned()))
    }

    fn merge_base(&self, one: &CommitId, other: &CommitId) -> Result<Option<CommitId>> {
        self.answer(self.fork(one, other))
    }

    fn commits(&self, tips: &[CommitId], without: &[CommitId]) -> Result<Vec<Commit>> {
        self.answer(self.range(tips, without))
    }

    fn describe(&self, ids: &[CommitId]) -> Result<Vec<Commit>> {
        self.answer(ids.iter().map(|id| self.find(id).0).collect())
    }

    fn copied(&self, head: &CommitId, tip: &CommitId) -> Result<Vec<CommitId>> {
        let theirs = self.range([tip], [head]);
        let mut ours = self.range([head], [tip]);
        ours.retain(|own| {
            theirs
                .iter()
                .any(|other| self.patch(other) == self.patch(own))
        });
        self.answer(ours.into_iter().map(|commit| commit.id).collect())
    }

    fn touching(
        &self,
        path: &str,
        since: Option<&CommitId>,
        tip: &CommitId,
    ) -> Result<Vec<Commit>> {
        let mut commits = self.range([tip], since);
        commits.retain(|commit| self.patch(commit).0.contains_key(path));
        self.answer(commits)
    }

    fn diff(&self, span: &Span) -> Result<Diff> {
        self.answer(self.between(span.from.as_ref(), span.to.as_ref()))
    }

    fn apply(&self, change: &Span, onto: Option<&CommitId>) -> Result<Option<CommitId>> {
        let old = self.files(change.from.as_ref());
        let mut files = self.files(onto);
        for (path, text) in self.files(change.to.as_ref()) {
            if old.get(&path) == Some(&text) {
                continue;
            }
            if files.get(&path) != old.get(&path) && files.get(&path) != Some(&text) {
                return self.answer(None);
            }
            files.insert(path, text);
        }
        let mut commits = self.commits.borrow_mut();
        let id = CommitId::new(format!("trial {}", commits.len()));
        commits.push((
            Commit {
                id: id.clone(),
                parents: onto.into_iter().cloned().collect(),
            },
            files,
        ));
        self.answer(Some(id))
    }

    fn has(&self, id: &CommitId) -> Result<bool> {
        self.answer(
            self.commits
                .borrow()
                .iter()
                .any(|(commit, _)| commit.id == *id),
        )
    }

    fn address_of(&self, remote: &str) -> Result<Option<String>> {
        self.answer(Some(remote.to_owned()))
    }

    fn adds_nothing(&self, base: &CommitId, head: &CommitId) -> Result<bool> {
        let fork = self.fork(base, head);
        let in_base = self.between(fork.as_ref(), Some(base));
        self.answer(in_base.includes(&self.between(fork.as_ref(), Some(head))))
    }
}
