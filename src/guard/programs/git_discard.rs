//! The git subcommands that discard work that no commit holds, or that only one branch does.

use std::path::PathBuf;

use crate::guard::Effect;
use crate::guard::args::{Args, is_option};
use crate::guard::simulation::Shell;
use crate::guard::words::is_known;
use crate::model::{Discard, Files};

/// With more paths than this, the whole checkout is meant.
const MAX_PATHS: usize = 64;

/// Notes the loss of what is not committed in the paths. None, or any that is computed, stands for
/// the whole checkout.
pub fn files(shell: &mut Shell, paths: &[&str], files: Files) {
    let are_known = paths.len() <= MAX_PATHS && paths.iter().all(|path| is_known(path));
    let paths = if are_known {
        paths.iter().map(|path| (*path).to_owned()).collect()
    } else {
        Vec::new()
    };
    note(shell, |folder| Discard::Uncommitted {
        folder,
        paths,
        files,
    });
}

/// Notes a forced move to a revision, which also overwrites untracked files that are in its way.
pub fn checkout(shell: &mut Shell, revision: Option<&str>) {
    let stays = revision.is_none_or(|revision| revision == "HEAD");
    files(shell, &[], if stays { Files::Tracked } else { Files::All });
}

/// Reads `stash`, whose subcommand is `verb`.
pub fn stash(shell: &mut Shell, verb: &str, entry: Option<&str>) {
    if matches!(verb, "drop" | "clear") {
        // The numbers have shifted, and the entry may hold what is still in the files as the call
        // begins.
        let has_shifted = shell.has_changed_stash;
        if has_shifted {
            files(shell, &[], Files::All);
        }
        let entry = entry.unwrap_or("0");
        let is_one_known_entry = verb == "drop" && is_known(entry) && !has_shifted;
        let entry = is_one_known_entry.then(|| entry.to_owned());
        note(shell, |folder| Discard::Stash { folder, entry });
    }
    shell.has_changed_stash |= !matches!(verb, "list" | "show" | "apply" | "create");
}

/// Reads `branch`. Without force, git itself refuses to lose commits.
pub fn branch(shell: &mut Shell, args: Args) {
    let is_forced = args.has("-D") || (args.has("-d --delete") && args.has("-f --force"));
    if is_forced && !args.has("-r --remotes") {
        // The branch may by then hold what is still in the files as the call begins.
        if shell.findings.has(&Effect::Commit) {
            files(shell, &[], Files::All);
        }
        for name in args.operands("") {
            let is_literal = is_known(name) && !name.starts_with('@');
            let name = is_literal.then(|| name.to_owned());
            note(shell, |folder| Discard::Branch { folder, name });
        }
    }
}

/// Reads `worktree remove`. Without force, git itself refuses to lose changes.
pub fn worktree(shell: &mut Shell, args: Args) {
    if !args.has("-f --force") {
        return;
    }
    for path in args.iter().filter(|word| !is_option(word)).skip(1) {
        if is_known(path) {
            note(shell, |folder| Discard::Worktree {
                folder,
                path: path.into(),
                with_branch: false,
            });
        } else {
            shell.add(Effect::Discard(Discard::Unknown), "git-discard");
        }
    }
}

fn note(shell: &mut Shell, discard: impl FnOnce(PathBuf) -> Discard) {
    let discard = checkout_folder(shell).map_or(Discard::Unknown, discard);
    shell.add(Effect::Discard(discard), "git-discard");
}

/// The current folder, if it is known and git would find the repository from it.
fn checkout_folder(shell: &Shell) -> Option<PathBuf> {
    let folder = shell.env.cwd.as_deref()?;
    let is_found_from_here = match shell.env.get("GIT_DIR").as_deref() {
        None | Some("") => true,
        Some(repository) => shell.locate(repository) == Some(folder.join(".git")),
    };
    (is_found_from_here && is_known(&folder.to_string_lossy())).then(|| folder.to_owned())
}
