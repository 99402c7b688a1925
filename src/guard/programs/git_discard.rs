//! The git subcommands that discard work that no commit holds, or that only one branch does.

use std::path::PathBuf;

use crate::guard::Effect;
use crate::guard::args::{Args, is_option};
use crate::guard::simulation::{Machine, Shell};
use crate::guard::words::{is_known, mentions};
use crate::model::text::is_listed;
use crate::model::{Discard, Files};

/// With more paths than this, the whole checkout is meant.
const MAX_PATHS: usize = 64;

/// Notes the loss of what is not committed in the paths. None, or any that is computed, stands for
/// the whole checkout.
pub fn files(shell: &mut Shell, paths: &[&str], files: Files) {
    let files = if files == Files::Tracked && shell.has_staged {
        Files::All
    } else {
        files
    };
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

/// Notes a forced move to a revision.
pub fn checkout(shell: &mut Shell, revision: Option<&str>) {
    files(shell, &[], Files::Tracked);
    if let Some(revision) = revision {
        in_the_way(shell, revision, &[]);
    }
}

/// Notes that files of the revision are written over any that git does not track.
pub fn in_the_way(shell: &mut Shell, revision: &str, paths: &[&str]) {
    if revision == "HEAD" {
        return;
    }
    if !is_known(revision) || shell.has_moved_refs() || !paths.iter().all(|path| is_known(path)) {
        return files(shell, paths, Files::Untracked);
    }
    note(shell, |folder| Discard::InTheWay {
        folder,
        revision: revision.to_owned(),
        paths: paths.iter().map(|path| (*path).to_owned()).collect(),
        is_forced: true,
    });
}

/// Notes a move to a revision without force, at which git still overwrites ignored files.
pub fn switch(shell: &mut Shell, revision: &str) {
    if let Some(folder) = checkout_folder(shell)
        && is_known(revision)
    {
        let revision = revision.to_owned();
        shell.findings.add_overwritten(Discard::InTheWay {
            folder,
            revision,
            paths: Vec::new(),
            is_forced: false,
        });
    }
}

/// Notes what any subcommand loses by backing out, or by reaching into submodules.
pub fn beside_the_usual(shell: &mut Shell, verb: &str, args: Args) {
    shell.has_staged |= is_listed("add stage", verb);
    let backs_out = (is_listed("rebase merge cherry-pick revert am", verb)
        && args.has("--abort --skip"))
        || (is_listed("apply patch", verb) && args.has("-R --reverse"));
    let is_forced = args.has("-f --force --hard --discard-changes");
    let resets_submodules = match verb {
        "submodule" if args.after("foreach").is_some() => args
            .iter()
            .any(|word| mentions("reset clean checkout restore rm", word)),
        "submodule" => is_forced && args.after("update deinit").is_some(),
        "restore" => args.has("--recurse-submodules"),
        "reset" | "checkout" | "switch" => is_forced && args.has("--recurse-submodules"),
        _ => false,
    };
    let files = if backs_out {
        Files::Tracked
    } else if resets_submodules {
        Files::InSubmodules
    } else {
        return;
    };
    // Backing out must work even where the state cannot be read, so this is no finding.
    if let Some(folder) = checkout_folder(shell) {
        shell.findings.add_overwritten(Discard::Uncommitted {
            folder,
            paths: Vec::new(),
            files,
        });
    }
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

/// Reads `worktree remove`. Without force, git refuses to lose changes, but not ignored files.
pub fn worktree(shell: &mut Shell, args: Args) {
    for path in args.iter().filter(|word| !is_option(word)).skip(1) {
        if !args.has("-f --force") {
            if let Some(folder) = shell.locate(path) {
                shell.findings.add_overwritten(Discard::Uncommitted {
                    folder,
                    paths: vec![".".into()],
                    files: Files::Ignored,
                });
            }
        } else if is_known(path) {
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
    (is_found_from_here
        && is_known(&folder.to_string_lossy())
        && shell.env.machine == Machine::Local)
        .then(|| folder.to_owned())
}
