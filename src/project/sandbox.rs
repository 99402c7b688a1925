//! Running the checks where the agent's own commands would run.

use std::ffi::OsString;
use std::path::Path;
use std::time::{Duration, Instant};

use super::Project;
use crate::config::Preferences;
use crate::disk::copy::CheckoutCopy;
use crate::disk::sandbox::{Limits, Sandbox};
use crate::disk::scratch::Scratch;
use crate::disk::{checks, signing};
use crate::host::settings::{Scope, Settings};
use crate::host::{loading, sandbox};
use crate::model::{CommitId, Error, Result, ours};
use crate::say;
use crate::workflow::Checks;

impl Project {
    /// The settings that a client would load here, highest precedence first. The client drops a
    /// file that it cannot read, and so do we.
    pub fn host_settings(&self) -> Vec<Settings> {
        let mut paths = loading::managed_files();
        paths.extend(Scope::Local.file(self.settings_folder(Scope::Local)));
        for scope in [Scope::Local, Scope::Project, Scope::User] {
            paths.extend(scope.file(&self.tree.local));
        }
        paths.dedup();
        paths
            .iter()
            .filter_map(|path| Settings::read(path).ok())
            .collect()
    }

    /// Runs `verify.commands` in `folder`. The agent wrote what they run, so they get its limits.
    pub fn run_checks(&self, prefs: &Preferences, folder: &Path) -> Result<Checks> {
        self.run_commands(&prefs.verify.commands, prefs, folder, &[])
    }

    /// Runs these as it would the checks, with more variables.
    pub fn run_commands(
        &self,
        commands: &[String],
        prefs: &Preferences,
        folder: &Path,
        variables: &[(OsString, OsString)],
    ) -> Result<Checks> {
        if commands.is_empty() {
            return Ok(Checks::default());
        }
        let scratch = Scratch::new()?;
        let sandbox = self.sandbox(prefs, folder, |limits| {
            limits.writable.push(scratch.path().to_owned())
        })?;
        let runner = checks::Runner {
            folder,
            deadline: Instant::now() + Duration::from_secs(prefs.verify.timeout_seconds),
            sandbox: sandbox.as_ref(),
            scratch: scratch.path(),
            result_files: &prefs.verify.results,
            variables,
            experiment: None,
        };
        Ok(runner.run(commands))
    }

    /// Runs the checks on a commit that the checkout does not have, in a copy.
    pub fn run_checks_on(&self, commit: &CommitId, prefs: &Preferences) -> Result<Checks> {
        let Some(repository) = self.tree.repository_at(&self.folder) else {
            return Err(Error::new(say::no_base_to_try(), ""));
        };
        let deadline = Instant::now() + Duration::from_secs(prefs.verify.timeout_seconds);
        let scratch = Scratch::new()?;
        let copy = CheckoutCopy::make(repository.top(), commit, scratch.path(), deadline)?;
        self.run_checks_in(&copy, &scratch, prefs, &self.folder, deadline, None)
    }

    /// Runs the checks in a copy of the checkout that has `folder`, with that folder's limits.
    pub(super) fn run_checks_in(
        &self,
        copy: &CheckoutCopy,
        scratch: &Scratch,
        prefs: &Preferences,
        folder: &Path,
        deadline: Instant,
        experiment: Option<checks::Experiment>,
    ) -> Result<Checks> {
        let prefix = self.tree.prefix();
        let git = self.tree.repository().map(|repository| repository.common());
        let sandbox = self.sandbox(prefs, folder, |limits| {
            limits.move_to(copy.original(), copy.top());
            limits.writable.retain(|path| Some(path.as_path()) != git);
            limits.writable.push(scratch.path().to_owned());
            limits.read_only.push(copy.top().join(".git"));
        })?;
        let inside = copy.top().join(prefix);
        let runner = checks::Runner {
            folder: inside.components().as_path(),
            deadline,
            sandbox: sandbox.as_ref(),
            scratch: scratch.path(),
            result_files: &prefs.verify.results,
            variables: &copy.variables(prefix),
            experiment,
        };
        Ok(runner.run(&prefs.verify.commands))
    }

    /// None if the checks are to run without one. `adjust` adds to the limits of `folder`.
    pub fn sandbox(
        &self,
        prefs: &Preferences,
        folder: &Path,
        adjust: impl FnOnce(&mut Limits),
    ) -> Result<Option<Sandbox>> {
        let settings = self.host_settings();
        let is_on = sandbox::status(&Vec::from_iter(&settings), self.root()).is_on;
        // The host has no sandbox for Windows.
        if !is_on || prefs.verify.unsandboxed || cfg!(windows) {
            return Ok(None);
        }
        let mut limits = self.limits(folder);
        adjust(&mut limits);
        Sandbox::new(limits, folder).map(Some)
    }

    pub(super) fn limits(&self, folder: &Path) -> Limits {
        let mut limits = sandbox::limits(&Vec::from_iter(&self.host_settings()), folder);
        let ours = ours::FILES.map(|name| self.root().join(name));
        limits.read_only.extend(ours);
        limits.unreadable.extend(signing::kept_key_folder());
        if let Some(repository) = self.tree.repository() {
            let git = repository.common();
            if folder != self.root() {
                limits.writable.push(git.to_owned());
            }
            limits
                .read_only
                .extend([git.join("hooks"), git.join("config")]);
            // In a worktree this file says where the hooks and the settings are.
            if folder.join(".git").is_file() {
                limits.read_only.push(folder.join(".git"));
            }
        }
        // An empty stand-in for the state would read as a damaged one.
        limits
            .read_only
            .retain(|path| path.exists() || !ours::FILES.iter().any(|name| path.ends_with(name)));
        limits
    }
}
