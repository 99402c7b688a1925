//! The git subcommands that create, check out and move local branches.

use super::{git_discard, git_remote};
use crate::guard::Effect;
use crate::guard::args::{Args, is_option};
use crate::guard::simulation::Shell;
use crate::guard::words::{file_name, is_known, word};
use crate::model::ref_update::{Operation, Word};

/// The options of `checkout` and `switch` that name a branch to make.
pub const CREATES: &str = "-b -B -c -C --orphan --create --force-create";

/// Reads a subcommand that brings commits into the current branch.
pub fn integrate(shell: &mut Shell, verb: &str, args: Args) {
    if args.iter().all(is_option) && args.has("--abort --quit --show-current-patch --edit-todo") {
        return;
    }
    shell.modify_unnamed_files("git-integrate");
    let operands = args.operands(match verb {
        "pull" => git_remote::FETCH_VALUED,
        "rebase" => "-s -X -x -C --strategy --strategy-option --onto --exec --empty --whitespace",
        "merge" => {
            "-m -s -X -F --message --strategy --strategy-option --file --into-name --cleanup"
        }
        _ => "-m -X --mainline --strategy --strategy-option --cleanup --empty",
    });
    let revisions = operands.iter().copied().map(word);
    let operation = match verb {
        "merge" if args.has("--continue") => Operation::Merge(vec![word("MERGE_HEAD")]),
        _ if args.has("--continue --skip") => Operation::Commit,
        "merge" => Operation::Merge(revisions.collect()),
        "cherry-pick" if operands.is_empty() => Operation::Pick(vec![Word::Computed]),
        "cherry-pick" => Operation::Pick(revisions.collect()),
        "rebase" => rebase(shell, args, &operands),
        "pull" => {
            git_remote::fetch(shell, args);
            let branches = operands
                .iter()
                .skip(1)
                .map(|text| git_remote::refspec(text).from)
                .collect();
            Operation::Pull {
                remote: operands.first().copied().map(word),
                branches,
            }
        }
        _ => Operation::Commit,
    };
    shell.move_branch(operation, "git-integrate");
    shell.add(Effect::Commit, "git-integrate");
}

fn rebase(shell: &mut Shell, args: Args, operands: &[&str]) -> Operation {
    let (upstream, branch) = if args.has("--root") {
        (Some("HEAD"), operands.first())
    } else {
        (operands.first().copied(), operands.get(1))
    };
    if let Some(branch) = branch {
        shell.record_step(Operation::Switch(word(branch)));
    }
    Operation::Merge(
        args.value("--onto")
            .or(upstream)
            .map(word)
            .into_iter()
            .collect(),
    )
}

/// Reads a `checkout` or a `switch` that names no paths.
pub fn switch(shell: &mut Shell, args: Args, target: Option<&str>) {
    let start = target.unwrap_or("HEAD");
    let tracked = match start.split_once('/') {
        Some((_remote, branch)) if args.has("-t --track") => Some(branch),
        _ => None,
    };
    if let Some(branch) = args.value(CREATES).or(tracked) {
        make(shell, args, branch, start);
        shell.record_step(Operation::Switch(word(branch)));
    } else if args.has("-d --detach") {
        shell.record_step(Operation::Detach(word(start)));
    } else if let Some(target) = target {
        shell.record_step(Operation::Switch(word(target)));
    }
}

/// Notes a branch that `checkout`, `switch` or `worktree add` makes, or resets if told to.
fn make(shell: &mut Shell, args: Args, branch: &str, start: &str) {
    if args.value("-B -C --force-create").is_some() {
        set(shell, branch, start);
    } else {
        create(shell, branch, start);
    }
}

fn create(shell: &mut Shell, branch: &str, start: &str) {
    if is_known(branch) {
        shell.record_step(Operation::Create {
            branch: branch.to_owned(),
            start: word(start),
        });
    }
}

fn set(shell: &mut Shell, branch: &str, to: &str) {
    shell.move_branch(
        Operation::Set {
            branch: Some(word(branch)),
            to: word(to),
        },
        "git-set-branch",
    );
}

pub fn branch(shell: &mut Shell, args: Args) {
    const LISTS: &str =
        "-l -a -r --list --all --remotes --contains --no-contains --merged --no-merged --points-at";
    git_discard::branch(shell, args);
    let operands = args.operands("-u --set-upstream-to --sort --format");
    if let Some(upstream) = args.value("-u --set-upstream-to") {
        let branch = operands.first().copied().map(word);
        return shell.record_step(Operation::Track {
            branch,
            upstream: upstream.to_owned(),
        });
    }
    if args.has("-d -D --delete --unset-upstream --edit-description") || args.has(LISTS) {
        return;
    }
    let renames = args.has("-m -M --move");
    let (branch, start) = match operands.as_slice() {
        [old, new] if renames || args.has("-c -C --copy") => (*new, *old),
        [branch, start] => (*branch, *start),
        [branch] => (*branch, "HEAD"),
        _ => return,
    };
    if !renames && !args.has("-f -C --force") {
        return create(shell, branch, start);
    }
    set(shell, branch, start);
    if renames && (start == "HEAD" || shell.current_branch().as_deref() == Some(start)) {
        shell.record_step(Operation::Switch(word(branch)));
    }
}

pub fn update_ref(shell: &mut Shell, args: Args, input: &str) {
    if !args.has("--stdin") {
        if let [name, to, ..] = args.operands("-m").as_slice()
            && !args.has("-d")
        {
            set_ref(shell, name, to);
        }
    } else if !is_known(input) || args.has("-z") {
        shell.move_branch(
            Operation::Set {
                branch: Some(Word::Computed),
                to: Word::Computed,
            },
            "git-set-branch",
        );
    } else {
        for line in input.lines() {
            if let ["update" | "create", name, to, ..] =
                line.split(' ').collect::<Vec<_>>().as_slice()
            {
                set_ref(shell, name, to);
            }
        }
    }
}

fn set_ref(shell: &mut Shell, name: &str, to: &str) {
    if name == "HEAD" {
        shell.move_branch(
            Operation::Set {
                branch: None,
                to: word(to),
            },
            "git-set-branch",
        );
    } else if let Some(branch) = name.strip_prefix("refs/heads/") {
        set(shell, branch, to);
    } else if !is_known(name) && !name.starts_with("refs/") {
        set(shell, name, to);
    }
}

pub fn symbolic_ref(shell: &mut Shell, args: Args) {
    if let ["HEAD", name] = args.operands("-m").as_slice() {
        shell.record_step(Operation::Switch(word(
            name.trim_start_matches("refs/heads/"),
        )));
    }
}

pub fn add_worktree(shell: &mut Shell, args: Args) {
    let operands = args.operands("-b -B --reason");
    let Some(&path) = operands.get(1) else { return };
    let start = operands.get(2).copied();
    let checkout = match (args.value("-b -B"), start) {
        (Some(branch), _) => {
            make(shell, args, branch, start.unwrap_or("HEAD"));
            Operation::Switch(word(branch))
        }
        _ if args.has("-d --detach") => Operation::Detach(word(start.unwrap_or("HEAD"))),
        (None, Some(start)) => Operation::Switch(word(start)),
        (None, None) => {
            create(shell, file_name(path), "HEAD");
            Operation::Switch(word(file_name(path)))
        }
    };
    if let Some(top) = shell.locate(path) {
        shell.record_step(Operation::AddWorktree(top));
        shell.cd(path);
        shell.record_step(checkout);
    }
}
