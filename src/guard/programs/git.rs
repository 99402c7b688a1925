//! git, as far as it works on the checkout.

use super::{files, git_remote, transfer};
use crate::guard::args::{Args, Invocation};
use crate::guard::shell::{Shell, Touch};
use crate::guard::words::{file_name, has_extension, is_glob};
use crate::guard::{Effect, Tamper};
use crate::model::ours;
use crate::model::patterns::wildcard;
use crate::model::risk::Risk;
use crate::model::text::listed;

const LEAVES_FILES: &str = "add annotate bisect blame branch bundle cat-file check-attr check-ignore cherry config \
    count-objects describe diff-files diff-index diff-tree difftool fetch for-each-ref fsck gc grep hash-object init \
    lfs ls-files ls-remote ls-tree maintenance merge-base merge-tree name-rev notes range-diff reflog remote rev-list \
    rev-parse shortlog show-branch show-ref sparse-checkout stash status submodule symbolic-ref tag update-index var \
    verify-commit verify-tag version whatchanged worktree write-tree";

/// Those of our files that git is told to ignore.
const IGNORED: [&str; 3] = [ours::STATE_FILE, ours::LOG_FILE, ours::LOCK_FILE];

pub fn read(shell: &mut Shell, call: Invocation) {
    let (options, rest) = call.args.split_options("-C -c --git-dir --work-tree --namespace");
    if rest.0.is_empty() || rest.asks_for_help() {
        return;
    }
    shell.subshell(|shell| {
        for folder in options.values("-C --work-tree") {
            shell.change_folder(folder);
        }
        subcommand(shell, Invocation { program: rest.first(), args: rest.skip(1), ..call });
    });
}

fn subcommand(shell: &mut Shell, call: Invocation) {
    let Invocation { program: verb, args, input, .. } = call;
    let operands = args.operands("");
    let first = operands.first().copied().unwrap_or_default();
    match verb {
        "commit" | "pull" | "push" | "clean" | "rm" | "mv" if args.is_dry_run() => {}
        "push" | "clean" | "rm" | "mv" if args.has("-n") => {}
        "commit" => commit(shell, args, input),
        "push" => git_remote::push(shell, args),
        "merge" | "cherry-pick" | "rebase" | "pull" | "revert" | "am" => git_remote::integrate(shell, verb, args),
        "checkout" | "switch" => checkout(shell, verb, args),
        "restore" if args.has("-S --staged") && !args.has("-W --worktree") => {}
        "restore" => pathspecs(shell, &args.operands("-s --source"), Touch::Edit, "git-restore"),
        "reset" => reset(shell, args, first),
        "clean" => clean(shell, args),
        "rm" if args.has("--cached") => {}
        "rm" => pathspecs(shell, &operands, Touch::Remove, "git-rm"),
        "mv" => transfer::copy(shell, call),
        "apply" if args.has("--check --stat --numstat --summary --cached") && !args.has("--apply") => {}
        "apply" => files::patch(shell, operands.last().copied(), input),
        "stash" if first == "clear" => shell.risk(Risk::Delete, "git-lose-history"),
        "stash" if !listed("list show drop create store", first) => {
            let paths = args.operands("-m --message").into_iter().filter(|word| !listed("push pop apply", word));
            let paths: Vec<_> = paths.filter(|word| first != "save" && !word.starts_with("stash@")).collect();
            if args.has("-a --all") && paths.is_empty() {
                shell.tamper(Tamper::OurFile(ours::STATE_FILE), "our-file");
            }
            pathspecs(shell, &paths, Touch::Edit, "git-stash");
        }
        "filter-branch" | "filter-repo" if !args.has("--analyze") => shell.risk(Risk::Delete, "git-lose-history"),
        "reflog" if first == "expire" => shell.risk(Risk::Delete, "git-lose-history"),
        "branch" if args.has("-d -D --delete") => {}
        "branch" if args.has("-M") => {
            if let Some((renamed_to, from)) = operands.split_last() {
                git_remote::moves(shell, renamed_to, from);
            }
        }
        "branch" if args.has("-f --force") => git_remote::moves(shell, first, operands.get(1..2).unwrap_or_default()),
        "update-ref" => git_remote::moves(shell, first, operands.get(1..2).unwrap_or_default()),
        "fetch" if first == "." => {
            for (from, to) in operands.iter().filter_map(|refspec| refspec.split_once(':')) {
                if from != to {
                    git_remote::moves(shell, to, &[from]);
                }
            }
        }
        "clone" => {
            let operands = args.operands("-b -o -c --branch --depth --origin --filter");
            let named = operands.first().map(|url| file_name(url).trim_end_matches(".git"));
            shell.touch(operands.get(1).copied().or(named).unwrap_or("."), Touch::Create, "git-clone");
        }
        "submodule" if listed("add update deinit", first) => shell.touch_folder("git-submodule"),
        "config" if operands.len() > 1 => shell.touch_each(args.values("-f --file"), Touch::Write, "git-config"),
        "diff" | "log" | "show" => shell.touch_each(args.values("--output"), Touch::Write, "output-file"),
        "archive" | "format-patch" => shell.touch_each(args.values("-o --output"), Touch::Write, "output-file"),
        _ if listed(LEAVES_FILES, verb) => {}
        _ => shell.unknown(),
    }
}

fn commit(shell: &mut Shell, args: Args, input: &str) {
    shell.add(Effect::Commit, "git-commit");
    let from_file = match args.value("-F --file") {
        Some("-" | "/dev/stdin") => Some(input.to_owned()),
        Some(file) => shell.recall(file),
        None => None,
    };
    if args.iter().chain(from_file.as_deref()).any(|text| text.contains("BREAKING CHANGE:")) {
        shell.add(Effect::BreakingCommit, "git-commit");
    }
}

/// Notes a change to what git's patterns name. Their wildcards match a leading dot.
fn pathspecs(shell: &mut Shell, specs: &[&str], touch: Touch, rule: &'static str) {
    if specs.is_empty() {
        shell.touch_folder(rule);
    }
    for spec in specs {
        match spec.strip_prefix(":/") {
            Some(from_top) => shell.touch(&shell.site.root.join(from_top).to_string_lossy(), Touch::Edit, rule),
            // Only tracked files are meant, which the state, the log and the lock are not.
            None if shell.holds_root(spec) => shell.touch(spec, Touch::Edit, rule),
            None => shell.touch(spec, touch, rule),
        }
    }
}

fn checkout(shell: &mut Shell, verb: &str, args: Args) {
    const CREATES: &str = "-b -B -c -C --orphan --create";
    let operands = args.operands(CREATES);
    let is_path = |word: &str| {
        word.starts_with('.') || word.ends_with('/') || is_glob(word) || is_file_name(word) || shell.exists(word)
    };
    let paths = match (args.after("--"), operands.as_slice()) {
        _ if verb == "switch" || args.value(CREATES).is_some() => Vec::new(),
        (Some(paths), _) => paths.iter().collect(),
        (None, [first, ..]) if is_path(first) => operands.clone(),
        (None, [_, paths @ ..]) => paths.to_vec(),
        (None, []) => Vec::new(),
    };
    if !paths.is_empty() {
        return pathspecs(shell, &paths, Touch::Edit, "git-restore");
    }
    if args.has("-f --force --discard-changes") {
        shell.touch_folder("git-restore");
    }
    if let Some(branch) = args.value(CREATES).or(operands.first().copied()) {
        if args.value("-B -C").is_some() && operands.first().is_none_or(|start| file_name(start) != branch) {
            git_remote::moves(shell, branch, &operands);
        }
        shell.branch = (branch != "-").then(|| branch.to_owned());
    }
}

/// Whether a word ends as a file's name does, and does not begin as a branch's.
fn is_file_name(word: &str) -> bool {
    const PREFIXES: &str = "origin upstream release releases feat feature fix bugfix hotfix chore dependabot renovate";
    has_extension(word)
        && !word.ends_with(".x")
        && !word.split_once('/').is_some_and(|(first, _)| listed(PREFIXES, first))
}

fn reset(shell: &mut Shell, args: Args, target: &str) {
    if args.has("--hard") {
        shell.risk(Risk::Delete, "git-hard-reset");
    }
    if args.has("--hard --merge --keep") {
        shell.touch_folder("git-reset");
    }
    if target.contains(['~', '^']) || (args.has("--hard --soft --keep") && !target.is_empty() && target != "HEAD") {
        shell.add(Effect::Commit, "git-reset");
    }
}

fn clean(shell: &mut Shell, args: Args) {
    let operands = args.operands("-e --exclude");
    for path in if operands.is_empty() { &["."] } else { operands.as_slice() } {
        let spared = |name: &str| args.values("-e --exclude").any(|pattern| wildcard(pattern, name));
        let reached = |name: &str| shell.holds_root(path) || wildcard(path, name);
        if args.has("-x -X")
            && let Some(name) = IGNORED.into_iter().find(|name| !spared(name) && reached(name))
        {
            shell.tamper(Tamper::OurFile(name), "our-file");
        }
        if !shell.is_disposable(path) {
            shell.risk(Risk::Delete, "git-clean");
        }
        shell.touch(path, Touch::Edit, "git-clean");
    }
}
