//! Running a command within the limits that the host sets for the agent's shell.
//!
//! `srt`, the host's own sandbox as a program, is used if it is installed. Otherwise Linux has
//! `bwrap`, with which the limits on files are the same, and there is no network at all.

mod bubblewrap;

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use bubblewrap::Placeholders;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::process::{self, OnParentDeath};
use super::{files, programs};
use crate::model::{Error, Message, Result, paths, text};
use crate::say;

/// All paths are absolute.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Limits {
    pub writable: Vec<PathBuf>,
    /// Within those that are writable.
    pub read_only: Vec<PathBuf>,
    pub unreadable: Vec<PathBuf>,
    /// Within those that are unreadable.
    pub readable: Vec<PathBuf>,
    /// The variables that name the folder for temporary files.
    pub temporary_variables: Vec<&'static str>,
    /// The host's own settings for the network.
    pub network: serde_json::Map<String, Value>,
}

impl Limits {
    /// For work in a copy of a checkout: the copy gets the original's limits, and the original can
    /// no longer be written.
    pub fn move_to(&mut self, original: &Path, copy: &Path) {
        for paths in [
            &mut self.read_only,
            &mut self.unreadable,
            &mut self.readable,
        ] {
            let inside = paths.iter().filter_map(|path| paths::below(original, path));
            let moved: Vec<_> = inside
                .map(|path| copy.join(path))
                .filter(|path| path.exists())
                .collect();
            paths.extend(moved);
        }
        self.writable
            .retain(|path| !paths::is_within(original, path));
    }

    pub fn forbids_reading(&self, path: &Path) -> bool {
        let innermost = |folders: &[PathBuf]| {
            let around = folders
                .iter()
                .filter(|folder| paths::is_within(folder, path));
            around.map(|folder| folder.components().count()).max()
        };
        let forbidden = innermost(&self.unreadable);
        forbidden.is_some() && forbidden >= innermost(&self.readable)
    }
}

pub struct Sandbox {
    program: PathBuf,
    arguments: Vec<OsString>,
    /// The only place for temporary files.
    scratch: TempDir,
    temporary_variables: Vec<&'static str>,
    _placeholders: Placeholders,
}

impl Sandbox {
    /// The error says why no command can be run within the limits.
    pub fn new(mut limits: Limits, folder: &Path) -> Result<Self> {
        let scratch = tempfile::tempdir().map_err(|error| unavailable(error.to_string()))?;
        let temporary = scratch.path().join("tmp");
        files::create_private_folder(&temporary)?;
        limits.writable.push(temporary);

        let mut placeholders = Placeholders::default();
        let (program, arguments) = if let Some(program) = trusted_program("srt", &limits) {
            let settings = scratch.path().join("settings.json");
            fs::write(&settings, runtime_settings(&limits).to_string())
                .map_err(files::fault(&settings))?;
            (
                program,
                vec!["--settings".into(), settings.into(), "--".into()],
            )
        } else if let Some(program) = trusted_program("bwrap", &limits) {
            placeholders = Placeholders::make(&limits);
            (program, bubblewrap::arguments(&limits))
        } else {
            return Err(unavailable(say::no_sandbox_program()));
        };
        let sandbox = Self {
            program,
            arguments,
            scratch,
            temporary_variables: limits.temporary_variables,
            _placeholders: placeholders,
        };
        sandbox.try_out(folder)?;
        Ok(sandbox)
    }

    /// The same command, in the sandbox.
    pub fn around(&self, command: &Command) -> Command {
        let temporary = self.scratch.path().join("tmp");
        let mut outer = Command::new(&self.program);
        outer
            .args(&self.arguments)
            .arg(command.get_program())
            .args(command.get_args());
        for name in &self.temporary_variables {
            outer.env(name, &temporary);
        }
        for (name, value) in command.get_envs() {
            match value {
                Some(value) => outer.env(name, value),
                None => outer.env_remove(name),
            };
        }
        if let Some(folder) = command.get_current_dir() {
            outer.current_dir(folder);
        }
        outer
    }

    /// A sandbox that cannot start must not be taken for a check that fails.
    fn try_out(&self, folder: &Path) -> Result<()> {
        let trial = self.around(&process::shell("true", folder));
        let deadline = Instant::now() + Duration::from_secs(30);
        let finished = process::run(trial, deadline, OnParentDeath::default())
            .map_err(|error| unavailable(error.to_string()))?;
        if !finished.is_success() {
            return Err(unavailable(text::clip(
                &text::one_line(&finished.output.text()),
                200,
            )));
        }
        Ok(())
    }
}

fn unavailable(cause: impl Into<Message>) -> Error {
    Error::new(say::checks_need_sandbox(cause), say::install_sandbox())
}

/// One that lies where the agent can write may be the agent's own.
fn trusted_program(name: &str, limits: &Limits) -> Option<PathBuf> {
    let program = programs::on_path(name)?;
    let is_writable = limits
        .writable
        .iter()
        .any(|folder| paths::is_within(folder, &program));
    if is_writable { None } else { Some(program) }
}

fn runtime_settings(limits: &Limits) -> Value {
    let texts =
        |paths: &[PathBuf]| Vec::from_iter(paths.iter().map(|path| path.display().to_string()));
    let mut network = limits.network.clone();
    network.entry("allowedDomains").or_insert(json!([]));
    network.entry("deniedDomains").or_insert(json!([]));
    json!({
        "network": network,
        "filesystem": {
            "allowWrite": texts(&limits.writable),
            "denyWrite": texts(&limits.read_only),
            "denyRead": texts(&limits.unreadable),
            "allowRead": texts(&limits.readable),
        },
    })
}
