//! Finding executables: our own, and others on the PATH.

use std::env::consts::EXE_SUFFIX;
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::files;
use crate::model::{Error, Result};
use crate::say;

/// The executable of that name that was installed with this one.
pub fn sibling(name: &str) -> Option<PathBuf> {
    let own = files::resolve(&std::env::current_exe().ok()?);
    let path = own.with_file_name(format!("{name}{EXE_SUFFIX}"));
    path.is_file().then_some(path)
}

pub fn require_sibling(name: &str) -> Result<PathBuf> {
    sibling(name).ok_or_else(|| Error::new(say::executable_missing(name), say::install_again()))
}

/// The file that PATH gives for the name, with its links resolved.
pub fn on_path(name: &str) -> Option<PathBuf> {
    which::which(name).ok().map(|path| files::resolve(&path))
}

/// Runs another of our executables on `input`, and waits for it. What it prints is our own output.
pub fn hand_over(name: &str, arguments: impl Iterator<Item = OsString>, input: &str) -> Result<()> {
    let path = require_sibling(name)?;
    run(&path, arguments, input).map_err(|error| {
        Error::new(
            say::cannot_use(path.as_path(), error.to_string()),
            say::install_again(),
        )
    })
}

fn run(path: &Path, arguments: impl Iterator<Item = OsString>, input: &str) -> io::Result<()> {
    let mut child = Command::new(path)
        .args(arguments)
        .stdin(Stdio::piped())
        .spawn()?;
    let written = match child.stdin.take() {
        Some(mut stdin) => stdin.write_all(input.as_bytes()),
        None => Ok(()),
    };
    let status = child.wait()?;
    if status.success() {
        written
    } else {
        Err(io::Error::other(status.to_string()))
    }
}
