//! [`Limits`], as arguments of `bwrap`.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use super::Limits;
use crate::disk::files;
use crate::model::paths;

const ISOLATION: &str =
    "--unshare-all --cap-drop ALL --die-with-parent --ro-bind / / --dev /dev --proc /proc";

/// Where two apply to the same path, the later one wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Access {
    Read,
    Write,
    OnlyRead,
    Nothing,
}

pub fn arguments(limits: &Limits) -> Vec<OsString> {
    let sockets = if limits.network.get("allowAllUnixSockets") == Some(&true.into()) {
        Vec::new()
    } else {
        open_sockets()
    };
    let mut mounts = Vec::new();
    for (paths, access) in [
        (&limits.readable, Access::Read),
        (&limits.writable, Access::Write),
        (&limits.read_only, Access::OnlyRead),
        (&limits.unreadable, Access::Nothing),
        (&sockets, Access::Nothing),
    ] {
        let existing = paths.iter().filter(|path| path.exists());
        mounts.extend(existing.map(|path| (files::resolve(path), access)));
    }
    // A mount hides those that were made below it, so a folder comes before its content.
    mounts.sort();

    let mut arguments: Vec<_> = ISOLATION.split(' ').map(OsString::from).collect();
    for (path, access) in mounts {
        let source = match access {
            Access::OnlyRead if limits.forbids_reading(&path) => continue,
            Access::Write => vec!["--bind".into(), path.clone().into()],
            Access::Read | Access::OnlyRead => vec!["--ro-bind".into(), path.clone().into()],
            Access::Nothing if path.is_dir() => vec!["--tmpfs".into()],
            Access::Nothing => vec!["--ro-bind".into(), "/dev/null".into()],
        };
        arguments.extend(source);
        arguments.push(path.into());
    }
    arguments.push("--".into());
    arguments
}

/// A socket such as Docker's leads out of the sandbox, even on a read-only disk.
fn open_sockets() -> Vec<PathBuf> {
    let table = fs::read_to_string("/proc/net/unix").unwrap_or_default();
    let paths = table.lines().filter_map(|line| line.split_once(" /"));
    let mut sockets: Vec<_> = paths.map(|(_, path)| Path::new("/").join(path)).collect();
    sockets.retain(|path| !path.starts_with("/dev"));
    sockets.sort();
    sockets.dedup();
    sockets
}

/// Empty files and folders that stand where a command must not create any, since only what exists
/// can be made read-only. They are removed when this is dropped, unless they have been filled.
#[derive(Default)]
pub struct Placeholders(Vec<PathBuf>);

impl Placeholders {
    pub fn make(limits: &Limits) -> Self {
        let mut made = Vec::new();
        for path in &limits.read_only {
            if !limits
                .writable
                .iter()
                .any(|folder| paths::is_within(folder, path))
            {
                continue;
            }
            let created = match path.extension() {
                Some(_) => File::create_new(path).map(drop),
                None => fs::create_dir(path),
            };
            if created.is_ok() {
                made.push(path.clone());
            }
        }
        Self(made)
    }
}

impl Drop for Placeholders {
    fn drop(&mut self) {
        for path in self.0.iter().rev() {
            let is_empty_file =
                fs::metadata(path).is_ok_and(|found| found.is_file() && found.len() == 0);
            // One that stays is empty, or has become someone's.
            let _ = if is_empty_file {
                fs::remove_file(path)
            } else {
                fs::remove_dir(path)
            };
        }
    }
}
