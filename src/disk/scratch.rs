//! A temporary folder that does not outlive us, even if we are killed.

use std::path::{Path, PathBuf};
use std::process::Child;

use tempfile::TempDir;

use super::files;
use crate::model::Result;

pub struct Scratch {
    /// With links followed, as the programs that run in it will see it.
    path: PathBuf,
    folder: Option<TempDir>,
    sweeper: Option<Child>,
}

impl Scratch {
    pub fn new() -> Result<Self> {
        let parent = std::env::temp_dir();
        let folder = TempDir::with_prefix("ccc-hook-").map_err(files::fault(&parent))?;
        Ok(Self {
            path: files::resolve(folder.path()),
            sweeper: sweeper(folder.path()),
            folder: Some(folder),
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let is_gone = self
            .folder
            .take()
            .is_some_and(|folder| folder.close().is_ok());
        // Otherwise the sweeper has its turn, as its pipe closes.
        if is_gone && let Some(sweeper) = &mut self.sweeper {
            let _ = sweeper.kill().and_then(|()| sweeper.wait());
        }
    }
}

/// A shell that removes the folder once its pipe from us has closed, and our children have ended.
#[cfg(unix)]
fn sweeper(folder: &Path) -> Option<Child> {
    use std::os::unix::process::CommandExt;
    use std::process::{Command, Stdio};

    const SWEEP: &str =
        r#"trap '' TERM HUP INT; read -r _; sleep 2; chmod -R u+rwX "$1"; rm -rf "$1""#;
    Command::new("/bin/sh")
        .args(["-c", SWEEP, "sh"])
        .arg(folder)
        .process_group(0)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .ok()
}

#[cfg(windows)]
fn sweeper(_: &Path) -> Option<Child> {
    None
}
