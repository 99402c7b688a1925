//! A worktree of the runner's own. It is on no branch, and outlives a kill with its work.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::ignored;
use crate::disk::git::{Git, GitResult, Repository};
use crate::disk::{env, files};
use crate::model::{CommitId, Error, Result, WorkflowId};
use crate::say;

/// The commit on which its work is built. Only a worktree that is ready for use has this.
const BASE: &str = "refs/worktree/base";

/// Its work, while something else is checked out for a moment.
const SET_ASIDE: &str = "refs/worktree/set-aside";

const TIME_TO_COPY: Duration = Duration::from_secs(1800);

/// Where a workflow's worktrees lie. It is outside the project, in which tools would find the
/// original's packages by looking upwards.
pub fn folder_of(workflow: WorkflowId) -> Result<PathBuf> {
    let data = env::user_data_folder()
        .ok_or_else(|| Error::new(say::no_home_for_worktrees(), say::run_in_place()))?;
    Ok(files::resolve(&data)
        .join("worktrees")
        .join(workflow.to_string()))
}

pub struct Worktree {
    /// The top of the checkout that it is made from.
    original: PathBuf,
    top: PathBuf,
    /// The runner's, kept open while git runs.
    lock: Option<File>,
}

/// How it went to put the work on another commit.
pub enum Rebased {
    Cleanly,
    /// The work is uncommitted again, with conflicts in these files.
    WithConflicts(Vec<String>),
}

impl Worktree {
    /// It need not exist.
    pub fn at(original: &Path, folder: &Path, number: u32, lock: Option<File>) -> Self {
        let name = original.file_name().unwrap_or("project".as_ref());
        Self {
            original: original.to_owned(),
            top: folder.join(number.to_string()).join(name),
            lock,
        }
    }

    pub fn top(&self) -> &Path {
        &self.top
    }

    fn git(&self) -> Git {
        Git::at(&self.top).with_settings(&[
            "core.hooksPath=/dev/null",
            "rerere.enabled=false",
            "submodule.recurse=false",
        ])
    }

    fn write(&self, arguments: &[&str]) -> GitResult<()> {
        self.git().write(arguments, self.lock.as_ref(), None)
    }

    fn write_to_original(&self, arguments: &[&str]) -> GitResult<()> {
        Git::at(&self.original)
            .with_settings(&["core.hooksPath=/dev/null"])
            .write(arguments, self.lock.as_ref(), None)
    }

    /// None unless it is ready for use.
    pub fn base(&self) -> Option<CommitId> {
        if !self.top.join(".git").exists() {
            return None;
        }
        self.git().commit_of(BASE).ok()?
    }

    pub fn head(&self) -> Result<CommitId> {
        Ok(CommitId::new(self.git().line(&["rev-parse", "HEAD"])?))
    }

    /// It is ready for use from the first time that this is called.
    pub fn set_base(&self, commit: &CommitId) -> Result<()> {
        Ok(self.write(&["update-ref", BASE, commit])?)
    }

    /// Makes it anew, with no files yet. Two of these must not run at once.
    pub fn register(&self, commit: &CommitId) -> Result<()> {
        self.remove()?;
        files::create_private_folder(self.top.parent().unwrap_or(&self.top))?;
        let top = self.top.to_string_lossy();
        Ok(self.write_to_original(&[
            "worktree",
            "add",
            "--quiet",
            "--force",
            "--force",
            "--detach",
            "--no-checkout",
            &top,
            commit,
        ])?)
    }

    /// Checks its files out, and gives it the ignored ones that it needs.
    pub fn fill(&self) -> Result<()> {
        self.write(&["reset", "--quiet", "--hard"])?;
        // A submodule's files are copied, since a clone of it would need the network.
        if self.original.join(".gitmodules").exists() {
            let original = Git::at(&self.original);
            let own = original.run(&["ls-files", "-z"])?;
            let own: std::collections::HashSet<_> = own.split('\0').collect();
            for name in original
                .run(&["ls-files", "-z", "--recurse-submodules"])?
                .split('\0')
            {
                if !own.contains(name) && self.original.join(name).is_file() {
                    ignored::copy_entry(&self.original, &self.top, Path::new(name))
                        .map_err(files::fault(&self.top))?;
                }
            }
        }
        ignored::bring(
            &self.original,
            &self.top,
            ignored::Purpose::Work,
            Instant::now() + TIME_TO_COPY,
        )
    }

    pub fn remove(&self) -> Result<()> {
        // This fails if git does not know it, as after a kill while it was being made.
        let _ = self.write_to_original(&[
            "worktree",
            "remove",
            "--force",
            "--force",
            &self.top.to_string_lossy(),
        ]);
        match self.top.parent() {
            Some(folder) if folder.exists() => {
                fs::remove_dir_all(folder).map_err(files::fault(folder))
            }
            _ => Ok(()),
        }
    }

    /// Throws away all that it holds, but for the ignored files.
    pub fn reset_to(&self, commit: &CommitId) -> Result<()> {
        self.abort_rebase();
        // It is there already once its own task has landed, and a checkout of many files takes long.
        let git = self.git();
        let is_there = self.head()? == *commit
            && git.ask(&["symbolic-ref", "--quiet", "HEAD"])?.is_none()
            && git.ask(&["diff-index", "--quiet", "HEAD", "--"])?.is_some()
            && Repository::around(&self.top)
                .is_some_and(|found| found.unfinished_command().is_none());
        if !is_there {
            self.write(&["checkout", "--quiet", "--force", "--detach", commit])?;
        }
        self.write(&["clean", "--quiet", "--force", "-d"])?;
        self.write(&["update-ref", "-d", SET_ASIDE])?;
        self.set_base(commit)
    }

    /// Undoes what a kill has interrupted, so that the work is as its agent left it.
    pub fn recover(&self) -> Result<()> {
        if let Some(repository) = Repository::around(&self.top) {
            // Nothing else uses this index, and the last run's git is gone.
            let _ = fs::remove_file(repository.index_file().with_added_extension("lock"));
        }
        if let Some(work) = self.git().commit_of(SET_ASIDE)? {
            self.abort_rebase();
            self.write(&["checkout", "--quiet", "--force", "--detach", &work])?;
            self.write(&["update-ref", "-d", SET_ASIDE])?;
        }
        Ok(())
    }

    fn abort_rebase(&self) {
        if Repository::around(&self.top)
            .is_some_and(|found| found.unfinished_command() == Some("rebase"))
        {
            let _ = self.write(&["rebase", "--quit"]);
        }
    }

    /// Until [`Self::recover`], whatever is done here is undone by that, also after a kill.
    pub fn set_aside(&self) -> Result<()> {
        Ok(self.write(&["update-ref", SET_ASIDE, "HEAD"])?)
    }

    /// Does something with `commit` checked out. All of the work must be committed.
    pub fn with_checked_out<T>(&self, commit: &CommitId, act: impl FnOnce() -> T) -> Result<T> {
        self.set_aside()?;
        self.write(&["checkout", "--quiet", "--force", "--detach", commit])?;
        let outcome = act();
        self.recover()?;
        Ok(outcome)
    }

    /// Puts the commits since its base on `onto`. All of the work must be committed.
    pub fn rebase(&self, onto: &CommitId) -> Result<Rebased> {
        let git = self.git();
        let head = self.head()?;
        if git.is_ancestor(onto, &head)? {
            self.set_base(onto)?;
            return Ok(Rebased::Cleanly);
        }
        let base = self.base().unwrap_or_else(|| onto.clone());
        self.set_aside()?;
        self.write(&["checkout", "--quiet", "--force", "--detach", &head])?;
        let rebase = [
            "rebase",
            "--quiet",
            "--rebase-merges",
            "--no-autostash",
            "--no-autosquash",
            "--onto",
            onto,
            &base,
        ];
        let mut outcome = Rebased::Cleanly;
        if self.write(&rebase).is_err() {
            outcome = Rebased::WithConflicts(self.apply_as_one([&base, &head], onto)?);
        }
        // In one step, so that a kill finds the old work on the old base, or the new on the new.
        let both = format!("update {BASE} {onto}\ndelete {SET_ASIDE}\n");
        git.run_with_input(&["update-ref", "--stdin"], both.into())?;
        Ok(outcome)
    }

    /// Leaves the work as one uncommitted change, in which an agent only has to edit the markers.
    fn apply_as_one(&self, [base, head]: [&CommitId; 2], onto: &CommitId) -> Result<Vec<String>> {
        let git = self.git();
        self.abort_rebase();
        let whole = git.line(&[
            "commit-tree",
            "--no-gpg-sign",
            "-p",
            base,
            "-m",
            "This task",
            &format!("{head}^{{tree}}"),
        ])?;
        self.write(&["checkout", "--quiet", "--force", "--detach", onto])?;
        let picked = self.write(&["cherry-pick", "--no-commit", &whole]);
        let conflicts = git.run(&["diff", "--name-only", "-z", "--diff-filter=U"])?;
        if conflicts.is_empty() {
            picked?;
        }
        self.write(&["reset", "--quiet"])?;
        Ok(conflicts
            .split_terminator('\0')
            .map(str::to_owned)
            .collect())
    }
}
