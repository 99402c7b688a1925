//! Running the checks where the agent's own commands would run.

use std::path::Path;
use std::time::Duration;

use super::Project;
use crate::config::Preferences;
use crate::disk::checks;
use crate::disk::sandbox::{Limits, Sandbox};
use crate::host::settings::{Scope, Settings};
use crate::host::{loading, sandbox};
use crate::model::{Result, ours};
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
        let sandbox = self.sandbox(prefs, folder)?;
        let timeout = Duration::from_secs(prefs.verify.timeout_seconds);
        Ok(checks::run(
            &prefs.verify.commands,
            folder,
            timeout,
            sandbox.as_ref(),
        ))
    }

    /// None if the checks are to run without one.
    pub fn sandbox(&self, prefs: &Preferences, folder: &Path) -> Result<Option<Sandbox>> {
        let settings = self.host_settings();
        let is_on = sandbox::status(&Vec::from_iter(&settings), self.root()).is_on;
        // The host has no sandbox for Windows.
        if !is_on || prefs.verify.unsandboxed || cfg!(windows) {
            return Ok(None);
        }
        Sandbox::new(self.limits(folder), folder).map(Some)
    }

    pub(super) fn limits(&self, folder: &Path) -> Limits {
        let mut limits = sandbox::limits(&Vec::from_iter(&self.host_settings()), folder);
        let ours = ours::FILES.map(|name| self.root().join(name));
        limits.read_only.extend(ours);
        if let Some(repository) = self.tree.repository() {
            let git = repository.common();
            if folder != self.root() {
                limits.writable.push(git.to_owned());
            }
            limits
                .read_only
                .extend([git.join("hooks"), git.join("config")]);
        }
        // An empty stand-in for the state would read as a damaged one.
        limits
            .read_only
            .retain(|path| path.exists() || !ours::FILES.iter().any(|name| path.ends_with(name)));
        limits
    }
}
