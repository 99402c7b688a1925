//! The folder in which a job works: a worktree of the runner's own, or the person's checkout.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::documents::Borrowed;
use super::{Run, Stopped, Tone, held, line};
use crate::config::Preferences;
use crate::disk::copy::environment;
use crate::disk::copy::worktree::{self, Rebased, Worktree};
use crate::disk::files;
use crate::disk::git::{Git, GitResult, Repository};
use crate::engine::RunEvent;
use crate::host::settings::Scope;
use crate::model::{CommitId, Error, Result, WorkflowId, ours, paths};
use crate::workflow::{Checks, Workflow};
use crate::{evidence, say};

/// A lock file, and the command that installs what it lists.
const INSTALLERS: [(&str, &str); 7] = [
    ("pnpm-lock.yaml", "pnpm install --frozen-lockfile"),
    ("yarn.lock", "yarn install --frozen-lockfile"),
    ("bun.lock", "bun install --frozen-lockfile"),
    ("package-lock.json", "npm ci"),
    ("uv.lock", "uv sync"),
    ("poetry.lock", "poetry install"),
    ("Gemfile.lock", "bundle install"),
];

/// A value for `worktree.setup`, from the project's lock files.
pub fn suggested_setup(folder: &Path) -> Option<&'static str> {
    INSTALLERS
        .iter()
        .find(|(file, _)| folder.join(file).exists())
        .map(|(_, command)| *command)
}

pub(super) struct Site<'a> {
    run: &'a Run<'a>,
    /// None in the person's checkout.
    pub worktree: Option<Worktree>,
    number: u32,
    /// The top of the person's checkout, and of this one.
    original: PathBuf,
    top: PathBuf,
    /// The project's folder here.
    folder: PathBuf,
    prefix: String,
    borrowed: Vec<Borrowed>,
    /// The paths, from the top, that are no part of any task.
    left_out: Vec<String>,
}

impl<'a> Site<'a> {
    pub fn in_place(run: &'a Run<'a>) -> Result<Self> {
        let (folder, _) = run.checkout()?;
        let top =
            Repository::around(&folder).map_or(folder.clone(), |found| found.top().to_owned());
        let prefix = run.project()?.tree.prefix().to_owned();
        let mut site = Self {
            run,
            worktree: None,
            number: 1,
            original: top.clone(),
            top,
            folder,
            prefix,
            borrowed: Vec::new(),
            left_out: Vec::new(),
        };
        if Repository::around(&site.top).is_some() {
            site.left_out = site.uncommitted_documents(&run.workflow()?, "HEAD")?;
        }
        Ok(site)
    }

    /// The worktree with this number, whatever state it is in.
    fn unopened(run: &'a Run<'a>, workflow: WorkflowId, number: u32) -> Result<Self> {
        let project = run.project()?;
        let checkout = run
            .checkout()
            .map_or(project.folder.clone(), |(folder, _)| folder);
        let original =
            Repository::around(&checkout).map_or(checkout, |found| found.top().to_owned());
        let worktree = Worktree::at(
            &original,
            &worktree::folder_of(workflow)?,
            number,
            run.lock.file().try_clone().ok(),
        );
        let prefix = project.tree.prefix().to_owned();
        Ok(Self {
            run,
            number,
            original,
            top: worktree.top().to_owned(),
            folder: worktree.top().join(&prefix).components().collect(),
            worktree: Some(worktree),
            prefix,
            borrowed: Vec::new(),
            left_out: Vec::new(),
        })
    }

    /// Ready for a task: with the unfinished work that lies there if `keeps_work`, and otherwise at
    /// the end of the line of finished tasks.
    pub fn open(run: &'a Run<'a>, number: Option<u32>, keeps_work: bool) -> Result<Self, Stopped> {
        let Some(number) = number else {
            return Ok(Self::in_place(run)?);
        };
        let workflow = run.workflow()?;
        let tip = line::tip(run)?;
        let mut site = Self::unopened(run, workflow.id, number)?;
        site.left_out = site.uncommitted_documents(&workflow, &tip)?;
        let returned = site.own_documents(&workflow);
        for name in &site.left_out {
            site.borrowed.push(Borrowed::new(
                site.original.join(name),
                site.top.join(name),
                returned.contains(name),
            ));
        }
        let Some(worktree) = &site.worktree else {
            return Ok(site);
        };
        match worktree.base() {
            None => {
                let alone = held(&run.worktrees);
                worktree.register(&tip)?;
                drop(alone);
                worktree.fill()?;
                site.set_up(&tip)?;
                worktree.set_base(&tip)?;
            }
            Some(base) => {
                worktree.recover()?;
                if !keeps_work || !site.has_work()? {
                    worktree.reset_to(&tip)?;
                    site.follow_packages(&base, &tip)?;
                }
            }
        }
        site.borrow_documents()?;
        Ok(site)
    }

    pub fn top(&self) -> &Path {
        &self.top
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn git(&self) -> Git {
        Git::at(&self.top)
    }

    pub fn write(&self, arguments: &[&str]) -> GitResult<()> {
        self.git()
            .write(arguments, Some(self.run.lock.file()), None)
    }

    /// For its client, its checks, its set-up and its git hooks.
    pub fn variables(&self) -> Vec<(OsString, OsString)> {
        let mut variables = vec![("CCC_JOB".into(), self.number.to_string().into())];
        if self.worktree.is_some() {
            variables.extend(environment::variables(
                &self.original,
                &self.top,
                &self.prefix,
            ));
        }
        variables
    }

    /// `base` is the commit that the work here is built on, if there is one.
    pub fn run_checks(&self, base: Option<&CommitId>) -> Result<Checks> {
        let prefs = self.run.prefs()?;
        self.run_commands(&prefs.verify.commands, &prefs, base)
    }

    fn run_commands(
        &self,
        commands: &[String],
        prefs: &Preferences,
        base: Option<&CommitId>,
    ) -> Result<Checks> {
        let mut variables = self.variables();
        variables.extend(base.map(|base| ("CCC_BASE".into(), base.as_str().into())));
        self.run
            .project()?
            .run_commands(commands, prefs, &self.folder, &variables)
    }

    fn set_up(&self, base: &CommitId) -> Result<(), Stopped> {
        let prefs = self.run.prefs()?;
        match self
            .run_commands(&prefs.worktree.setup, &prefs, Some(base))?
            .failure()
        {
            Some(failed) => Err(Stopped::by(say::setup_failed(
                &failed.command,
                &failed.output,
            ))),
            None => Ok(()),
        }
    }

    /// Runs the set-up again if other packages are wanted at `new` than at `old`.
    fn follow_packages(&self, old: &CommitId, new: &CommitId) -> Result<(), Stopped> {
        if old == new || self.run.prefs()?.worktree.setup.is_empty() {
            return Ok(());
        }
        let changed = self
            .git()
            .run(&["diff-tree", "-r", "-z", "--name-only", old, new])?;
        if changed.split('\0').any(evidence::is_manifest) {
            self.set_up(new)
        } else {
            Ok(())
        }
    }

    /// Puts the committed work of a worktree on `onto`.
    pub fn catch_up(&self, onto: &CommitId) -> Result<Rebased, Stopped> {
        let Some(worktree) = self
            .worktree
            .as_ref()
            .filter(|worktree| worktree.base().as_ref() != Some(onto))
        else {
            return Ok(Rebased::Cleanly);
        };
        let old = worktree.base();
        self.borrowed.iter().for_each(Borrowed::put_away);
        let outcome = worktree.rebase(onto)?;
        self.borrow_documents()?;
        if let (Some(old), Rebased::Cleanly) = (old, &outcome) {
            self.follow_packages(&old, onto)?;
        }
        Ok(outcome)
    }

    /// Those that an agent may write.
    fn own_documents(&self, workflow: &Workflow) -> Vec<String> {
        let mut names = workflow.documents.in_git(&self.prefix);
        names.push(format!("{}{}", self.prefix, ours::PROGRESS_FILE));
        names
    }

    /// Those that `commit` lacks, or that the person has changed without committing.
    fn uncommitted_documents(&self, workflow: &Workflow, commit: &str) -> Result<Vec<String>> {
        let mut names = self.own_documents(workflow);
        let settings = [Scope::Project, Scope::Local]
            .into_iter()
            .filter_map(|scope| scope.file(Path::new(&self.prefix)));
        names.extend(settings.map(|file| paths::slashed(&file)));
        names.extend(
            [".ccc-agents.md", ours::PREFERENCES_FILE].map(|name| format!("{}{name}", self.prefix)),
        );
        let git = Git::at(&self.original);
        let mut arguments = vec![
            "--literal-pathspecs",
            "ls-tree",
            "-z",
            "--name-only",
            commit,
            "--",
        ];
        arguments.extend(names.iter().map(String::as_str));
        let committed = git
            .commit_of(commit)?
            .map(|_| git.run(&arguments))
            .transpose()?
            .unwrap_or_default();
        let literal: Vec<_> = names
            .iter()
            .map(|name| format!(":(literal){name}"))
            .collect();
        let changed: Vec<_> = git
            .status(&literal, false)?
            .iter()
            .map(|file| file.name())
            .collect();
        names.retain(|name| {
            changed.contains(name) || !committed.split('\0').any(|other| other == name)
        });
        Ok(names)
    }

    pub fn borrow_documents(&self) -> Result<()> {
        self.borrowed.iter().try_for_each(Borrowed::borrow)
    }

    pub fn give_documents_back(&self) -> Result<()> {
        self.borrowed.iter().try_for_each(Borrowed::give_back)
    }

    /// The files that differ from the last commit, but for those that are no part of a task.
    pub fn changed_files(&self) -> Result<Vec<String>> {
        if Repository::around(&self.top).is_none() {
            return Ok(Vec::new());
        }
        let mut names: Vec<_> = self
            .git()
            .status(&[], false)?
            .iter()
            .map(|file| file.name())
            .collect();
        names.retain(|name| !self.left_out.contains(name) && !ours::is_working_path(name));
        Ok(names)
    }

    pub fn has_work(&self) -> Result<bool> {
        let has_commits = match &self.worktree {
            Some(worktree) => worktree.base() != Some(worktree.head()?),
            None => false,
        };
        Ok(has_commits || !self.changed_files()?.is_empty())
    }

    /// Stages all that git does not ignore, and returns its tree. What is no part of a task is staged
    /// as `base` has it.
    pub fn stage(&self, base: &str) -> Result<String> {
        let ours = [ours::STATE_FILE, ours::LOG_FILE, ours::LOCK_FILE]
            .map(|name| format!(":(top,glob)**/{name}*"));
        let left_out: Vec<_> = self
            .left_out
            .iter()
            .map(|name| format!(":(top,literal){name}"))
            .chain(ours)
            .collect();
        let left_out: Vec<_> = left_out.iter().map(String::as_str).collect();
        let write = |arguments: &[&str]| {
            self.write(arguments)
                .map_err(|error| Error::new(say::cannot_stage(error.in_full()), ""))
        };
        write(&["add", "--all", "--sparse"])?;
        // A reset looks at every file of the checkout.
        let is_same = self.git().ask(
            &[
                &["diff-index", "--cached", "--quiet", base, "--"],
                &left_out[..],
            ]
            .concat(),
        )?;
        if is_same.is_none() {
            write(&[&["reset", "--quiet", base, "--"], &left_out[..]].concat())?;
        }
        Ok(self.git().line(&["write-tree"])?)
    }

    /// Commits what is staged, or without a message amends the last commit. The agent may have edited
    /// what git's hooks run, so they get its limits.
    pub fn commit(&self, message: Option<&str>) -> Result<GitResult<()>> {
        let prefs = self.run.prefs()?;
        let project = self.run.project()?;
        let sandbox = project.sandbox(&prefs, &self.folder, |limits| {
            limits.writable.push(self.top.clone())
        })?;
        let deadline = Instant::now() + Duration::from_secs(prefs.verify.timeout_seconds.max(60));
        let git = self
            .git()
            .with_deadline(deadline)
            .with_variables(self.variables());
        let mut commit = vec!["commit", "--quiet", "--cleanup=whitespace"];
        match message {
            Some(message) => commit.extend(["--message", message]),
            None => commit.extend(["--amend", "--no-edit", "--allow-empty"]),
        }
        Ok(git.write(&commit, Some(self.run.lock.file()), sandbox.as_ref()))
    }

    /// Returns whether there was anything to stash.
    pub fn stash(&self, message: &str) -> Result<bool> {
        if self.changed_files()?.is_empty() {
            return Ok(false);
        }
        self.stage("HEAD")?;
        self.write(&["stash", "push", "--quiet", "--staged", "--message", message])?;
        Ok(true)
    }
}

/// Removes every worktree of the workflow that holds no unfinished work.
pub(super) fn clear_away(run: &Run, id: WorkflowId) -> Result<()> {
    let Ok(folder) = worktree::folder_of(id) else {
        return Ok(());
    };
    let workflow = run.workflow().ok();
    for number in files::list(&folder)
        .iter()
        .filter_map(|name| name.parse().ok())
    {
        let mut site = Site::unopened(run, id, number)?;
        let assignments = workflow
            .iter()
            .flat_map(|workflow| &workflow.run.assignments);
        let task = assignments
            .into_iter()
            .find(|assignment| assignment.worktree == Some(number))
            .map(|found| found.task);
        let base = site.worktree.as_ref().and_then(Worktree::base);
        if let (Some(workflow), Some(base)) = (&workflow, &base) {
            site.left_out = site.uncommitted_documents(workflow, base)?;
        }
        // Without its workflow nothing says whose the work is, so it stays.
        if base.is_some() && (task.is_some() || workflow.is_none()) && site.has_work()? {
            run.say(
                Tone::Plain,
                say::unfinished_work_is_in(site.folder.as_path()),
            );
            continue;
        }
        if let Some(task) = task {
            run.decide(&RunEvent::Released(task))?;
        }
        site.worktree.iter().try_for_each(Worktree::remove)?;
    }
    // It stays if a worktree does.
    let _ = std::fs::remove_dir(folder);
    Ok(())
}
