//! The processes that started this one. Looking at them is slow, so no hook's usual path does.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};

/// What the system does not show of a process is left empty.
#[derive(Clone, Debug, Default)]
pub struct Ancestor {
    /// The name that it was called by, without a folder or an extension.
    pub name: String,
    /// It runs the same executable as we do.
    pub is_ours: bool,
    pub folder: Option<PathBuf>,
    /// Each is `NAME=VALUE`, as it was when the process began.
    pub variables: Vec<OsString>,
}

impl Ancestor {
    fn of(process: &Process, own_executable: Option<&Path>) -> Self {
        let called = process
            .cmd()
            .first()
            .map_or(process.name(), OsString::as_os_str);
        Self {
            name: Path::new(called)
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned(),
            is_ours: own_executable.is_some() && process.exe() == own_executable,
            folder: process.cwd().map(Path::to_owned),
            variables: process.environ().to_vec(),
        }
    }

    pub fn variable(&self, name: &str) -> Option<&str> {
        let mut variables = self.variables.iter();
        variables.find_map(|variable| variable.to_str()?.strip_prefix(name)?.strip_prefix('='))
    }
}

/// The parents and the session leaders, and theirs in turn. The leader matters for a job in the
/// background, whose parent may be gone.
pub fn all() -> Vec<Ancestor> {
    let own = Pid::from_u32(std::process::id());
    let own_executable = std::env::current_exe().ok();
    let details = ProcessRefreshKind::nothing()
        .without_tasks()
        .with_cmd(UpdateKind::Always)
        .with_cwd(UpdateKind::Always)
        .with_environ(UpdateKind::Always)
        .with_exe(UpdateKind::Always);
    let Ok(mut system) = System::new() else {
        return Vec::new();
    };
    let mut seen = BTreeSet::new();
    let mut pending = vec![own];
    let mut found = Vec::new();
    while let Some(pid) = pending.pop() {
        if !seen.insert(pid) {
            continue;
        }
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, details);
        let Some(process) = system.process(pid) else {
            continue;
        };
        pending.extend(process.session_id());
        pending.extend(process.parent());
        if pid != own {
            found.push(Ancestor::of(process, own_executable.as_deref()));
        }
    }
    found
}
