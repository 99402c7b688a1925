//! Whether a hook could record, whether the record is sound, and what git does for and to it.

use std::fs::OpenOptions;
use std::io::{self, Write};
use std::path::Path;

use super::finding::{Finding, Level, quoted};
use super::launch::Launch;
use crate::cli::install::is_users_own;
use crate::cli::pre_push;
use crate::disk::git::{Git, GitResult, Repository};
use crate::host::sandbox;
use crate::model::Result;
use crate::model::ours::{LOCK_FILE, LOG_FILE, STATE_FILE};
use crate::project::Project;
use crate::say;
use crate::store::{Lock, verify};

const FILES: [&str; 3] = [STATE_FILE, LOG_FILE, LOCK_FILE];

pub fn check(project: &Project, launch: &Launch) -> Vec<Finding> {
    let root = project.root();
    let mut findings = unwritable(root);
    if findings.is_empty() {
        findings.extend(Lock::probe(root).err().map(Finding::from));
        findings.push(chain(root));
    } else if sandbox::is_inside() {
        let fact = "This command runs in the sandbox and hooks do not, so whether they can record was not checked.";
        let fix = format!("Run {} by itself, with no pipe.", launch.command("doctor"));
        findings = vec![Finding::new(Level::Unchecked, fact, fix), chain(root)];
    }
    match git_findings(project, launch) {
        Ok(found) => findings.extend(found),
        Err(error) => findings.push(Finding::new(Level::Unchecked, error.cause, error.hint)),
    }
    findings
}

fn git_findings(project: &Project, launch: &Launch) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    if project
        .tree
        .repository()
        .and_then(Repository::main_checkout)
        .is_some()
    {
        findings.push(in_git(project, launch)?);
    }
    if let Some(is_installed) = pre_push::is_installed(project)? {
        findings.push(git_hook(is_installed, launch));
    }
    Ok(findings)
}

fn unwritable(root: &Path) -> Vec<Finding> {
    // The state is replaced by a new file, which takes the right to make one, and room for it.
    let mut faults = vec![(
        root.to_owned(),
        tempfile::tempfile_in(root).and_then(|mut file| file.write_all(b"{}")),
    )];
    for path in FILES
        .map(|name| root.join(name))
        .into_iter()
        .filter(|path| path.symlink_metadata().is_ok())
    {
        let outcome = if path.is_file() {
            OpenOptions::new()
                .read(true)
                .write(true)
                .open(&path)
                .map(drop)
        } else {
            Err(io::Error::new(
                io::ErrorKind::InvalidInput,
                "it is not a regular file",
            ))
        };
        faults.push((path, outcome));
    }
    faults
        .into_iter()
        .filter_map(|(path, outcome)| Some(cannot_write(&path, &outcome.err()?)))
        .collect()
}

fn cannot_write(path: &Path, error: &io::Error) -> Finding {
    let word = quoted(path);
    let permit = format!("chmod u+rwX {word}");
    let fix = match error.kind() {
        io::ErrorKind::InvalidInput => format!("Run `{}`.", set_aside(path)),
        io::ErrorKind::PermissionDenied if is_users_own(path) => format!("Run `{permit}`."),
        io::ErrorKind::PermissionDenied => {
            format!("Run `sudo chown \"$(id -u)\" {word} && {permit}`.")
        }
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
            "Free some space on its disk.".to_owned()
        }
        _ => "Keep the project on a disk that can be written.".to_owned(),
    };
    Finding::fail(
        format!(
            "A hook could not record, since {} cannot be written: {error}.",
            path.display()
        ),
        fix,
    )
}

/// The command that moves a file to a free name beside it.
fn set_aside(path: &Path) -> String {
    let mut names = (1..).map(|number| path.with_added_extension(format!("old-{number}")));
    let free = names
        .find(|name| name.symlink_metadata().is_err())
        .unwrap_or_default();
    format!("mv {} {}", quoted(path), quoted(&free))
}

fn chain(root: &Path) -> Finding {
    match verify::chain(root) {
        Ok(count) => Finding::ok(format!("The audit log is intact. Records: {count}.")),
        Err(error) if error.hint == say::restore_log() => {
            let present = [LOG_FILE, STATE_FILE]
                .map(|name| root.join(name))
                .into_iter()
                .filter(|path| path.exists());
            let moves = Vec::from_iter(present.map(|path| set_aside(&path))).join(" && ");
            let fix = format!(
                "Restore it from a backup. Or, to begin again with no workflow and no trust, run `{moves}`."
            );
            Finding::fail(error.cause, fix)
        }
        Err(error) => error.into(),
    }
}

fn in_git(project: &Project, launch: &Launch) -> Result<Finding> {
    // A worktree's branch may track them while the main checkout's does not.
    for folder in [project.root(), &project.folder] {
        let tracked = our_files_where(|name| Git::at(folder).tracks(name))?;
        if !tracked.is_empty() {
            return Ok(Finding::fail(
                format!(
                    "Git tracks {tracked}, so a checkout or a restore could undo what is recorded."
                ),
                format!(
                    "Run `git -C {} rm --cached --force {tracked}`, and commit that.",
                    quoted(folder)
                ),
            ));
        }
    }
    let visible = our_files_where(|name| Ok(!Git::at(project.root()).ignores(name)?))?;
    Ok(if visible.is_empty() {
        Finding::ok("Git ignores the state, the log and the lock.")
    } else {
        Finding::warn(
            format!("Git does not ignore {visible}."),
            launch.run(&launch.init_again()),
        )
    })
}

/// Their names, with spaces between them.
fn our_files_where(is_so: impl Fn(&str) -> GitResult<bool>) -> GitResult<String> {
    let mut names = Vec::new();
    for name in FILES {
        if is_so(name)? {
            names.push(name);
        }
    }
    Ok(names.join(" "))
}

fn git_hook(is_installed: bool, launch: &Launch) -> Finding {
    if is_installed {
        return Finding::ok("Git's pre-push hook stands behind Gate 3.");
    }
    let init = launch.command(&launch.init_again());
    let fix =
        format!("Run {init}. If you have a pre-push hook of your own, it prints the line to add.");
    Finding::warn(
        "No pre-push hook of ours stops a push that a script makes.",
        fix,
    )
}
