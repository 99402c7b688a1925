//! Whether a hook can write our files, the log is intact, and git ignores them and has our pre-push
//! hook.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use super::finding::{Finding, Level, quoted};
use super::setup::Setup;
use crate::cli::install::{git_hook, is_owned_by_user};
use crate::disk::git::{Git, GitResult, Repository};
use crate::host::sandbox;
use crate::model::Result;
use crate::model::ours::{LOCK_FILE, LOG_FILE, STATE_FILE};
use crate::project::Project;
use crate::say;
use crate::store::{Lock, verify};

const FILES: [&str; 3] = [STATE_FILE, LOG_FILE, LOCK_FILE];

pub fn check(project: &Project, setup: &Setup) -> Vec<Finding> {
    let root = project.root();
    let mut findings = unwritable(root);
    if findings.is_empty() {
        findings.extend(Lock::probe(root).err().map(Finding::from));
        findings.push(log_chain(root));
    } else if sandbox::is_inside() {
        let summary = "This command runs in the sandbox and hooks do not, so whether they \
            can record was not checked.";
        let fix = format!("Run {} by itself, with no pipe.", setup.command("doctor"));
        findings = vec![
            Finding::new(Level::Unchecked, summary, fix),
            log_chain(root),
        ];
    }
    match git_findings(project, setup) {
        Ok(found) => findings.extend(found),
        Err(error) => findings.push(Finding::new(Level::Unchecked, error.cause, error.hint)),
    }
    findings
}

fn git_findings(project: &Project, setup: &Setup) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    let repository = project.tree.repository();
    if repository.and_then(Repository::main_checkout).is_some() {
        findings.push(tracked_or_unignored(project, setup)?);
    }
    if let Some(coverage) = git_hook::coverage(project)? {
        findings.push(pre_push_hook(&coverage, setup));
    }
    Ok(findings)
}

fn unwritable(root: &Path) -> Vec<Finding> {
    let mut findings = Vec::new();
    // The state is saved as a new file, which needs permission to create one, and free space.
    if let Err(error) = tempfile::tempfile_in(root).and_then(|mut file| file.write_all(b"{}")) {
        findings.push(cannot_write(root, &error));
    }
    for name in FILES {
        let path = root.join(name);
        if path.symlink_metadata().is_ok()
            && let Err(error) = open_for_writing(&path)
        {
            findings.push(cannot_write(&path, &error));
        }
    }
    findings
}

fn open_for_writing(path: &Path) -> io::Result<File> {
    if !path.is_file() {
        return Err(io::Error::new(
            io::ErrorKind::InvalidInput,
            "it is not a regular file",
        ));
    }
    File::options().read(true).write(true).open(path)
}

fn cannot_write(path: &Path, error: &io::Error) -> Finding {
    let word = quoted(path);
    let permit = format!("chmod u+rwX {word}");
    let fix = match error.kind() {
        io::ErrorKind::InvalidInput => format!("Run `{}`.", move_aside_command(path)),
        io::ErrorKind::PermissionDenied if is_owned_by_user(path) => format!("Run `{permit}`."),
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
fn move_aside_command(path: &Path) -> String {
    let mut names = (1..).map(|number| path.with_added_extension(format!("old-{number}")));
    let free = names
        .find(|name| name.symlink_metadata().is_err())
        .unwrap_or_default();
    format!("mv {} {}", quoted(path), quoted(&free))
}

fn log_chain(root: &Path) -> Finding {
    match verify::chain(root) {
        Ok(count) => Finding::ok(format!("The audit log is intact. Records: {count}.")),
        Err(error) if error.hint == say::restore_log() => {
            let mut moves = Vec::new();
            for path in [root.join(LOG_FILE), root.join(STATE_FILE)] {
                if path.exists() {
                    moves.push(move_aside_command(&path));
                }
            }
            let moves = moves.join(" && ");
            let fix = format!(
                "Restore it from a backup. Or, to begin again with no workflow and no \
                 trust, run `{moves}`."
            );
            Finding::fail(error.cause, fix)
        }
        Err(error) => error.into(),
    }
}

fn tracked_or_unignored(project: &Project, setup: &Setup) -> Result<Finding> {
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
            setup.fix_by_running(&setup.init_arguments_in_use()),
        )
    })
}

/// The names of those of our files that match, with spaces between them.
fn our_files_where(predicate: impl Fn(&str) -> GitResult<bool>) -> GitResult<String> {
    let mut names = Vec::new();
    for name in FILES {
        if predicate(name)? {
            names.push(name);
        }
    }
    Ok(names.join(" "))
}

fn pre_push_hook(coverage: &git_hook::Coverage, setup: &Setup) -> Finding {
    let init = setup.command(&setup.init_arguments_in_use());
    let fix =
        format!("Run {init}. If you have a pre-push hook of your own, it prints the line to add.");
    if coverage.takes_the_refs {
        let summary = "Our line in the pre-push hook leaves no refs for Git LFS or any later line.";
        Finding::fail(summary, fix)
    } else if coverage.calls_us && coverage.skips_lfs {
        Finding::fail(
            "The pre-push hook does not run Git LFS, so a push uploads none of its files.",
            "Add `git lfs pre-push \"$@\"` to that hook, after our line.",
        )
    } else if coverage.calls_us {
        Finding::ok("Git's pre-push hook stands behind Gate 3.")
    } else {
        Finding::warn(
            "No pre-push hook of ours stops a push that a script makes.",
            fix,
        )
    }
}
