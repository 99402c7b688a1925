//! Jujutsu, whose bookmarks are git's branches.

use super::git_remote::{EVERY_BRANCH, MATCHING, refspec};
use crate::guard::args::Args;
use crate::guard::simulation::Shell;
use crate::guard::words::word;
use crate::model::ref_update::{Operation, Refspec, Word};

const VALUED: &str = "-R -r -b -c -f -t --repository --revision --revisions --bookmark --branch \
    --change --named --remote --from --to --config --config-file --color --at-op";

/// Notes the branches that the call would move. Its revisions are in a language that git does not
/// read.
pub fn read(shell: &mut Shell, args: Args) {
    if args.asks_for_help() || args.is_dry_run() {
        return;
    }
    shell.subshell(|shell| {
        if let Some(folder) = args.value("-R --repository") {
            shell.cd(folder);
        }
        match args.operands(VALUED).as_slice() {
            ["git", "push", ..] => push(shell, args),
            [
                "bookmark" | "b" | "branch",
                "set" | "s" | "move" | "m" | "create" | "c",
                names @ ..,
            ] => set(shell, names),
            ["bookmark" | "b" | "branch", "rename" | "r", _, name] => set(shell, &[name]),
            _ => {}
        }
    });
    shell.unknown();
}

fn set(shell: &mut Shell, names: &[&str]) {
    let mut branches: Vec<_> = names.iter().copied().map(bookmark).collect();
    if branches.is_empty() {
        branches.push(Word::Computed);
    }
    for branch in branches {
        shell.move_branch(
            Operation::Set {
                branch: Some(branch),
                to: Word::Computed,
            },
            "jj-bookmark",
        );
    }
}

fn push(shell: &mut Shell, args: Args) {
    let mut refspecs = Vec::new();
    for name in args.values("-b --bookmark --branch") {
        refspecs.push(Refspec {
            from: bookmark(name),
            to: Some(bookmark(name)),
        });
    }
    for (name, _revision) in args
        .values("--named")
        .filter_map(|named| named.split_once('='))
    {
        refspecs.push(Refspec {
            from: Word::Computed,
            to: Some(word(name)),
        });
    }
    if args.has("--all") {
        refspecs.push(refspec(EVERY_BRANCH));
    } else if refspecs.is_empty() && args.has("-c --change --deleted") {
        return;
    } else if refspecs.is_empty() {
        refspecs.push(refspec(MATCHING));
    }
    let remote = word(args.value("--remote").unwrap_or("origin"));
    shell.move_branch(
        Operation::Push {
            remote: Some(remote),
            refspecs,
        },
        "jj-push",
    );
}

/// A name, unless it is a pattern such as `glob:fix-*`.
fn bookmark(name: &str) -> Word {
    let name = name.trim_start_matches("exact:");
    if name.contains([':', '*']) {
        Word::Computed
    } else {
        word(name)
    }
}
