//! git's own options, and the subcommands that change the working tree.

use super::git_branch::{self, CREATES};
use super::{files, git_discard, git_remote, transfer};
use crate::guard::args::{Args, Invocation};
use crate::guard::simulation::{FileOp, Shell};
use crate::guard::words::{UNKNOWN, file_name, has_extension, is_glob, word};
use crate::guard::{Effect, Tamper, git_hooks, is_known, rules};
use crate::model::patterns::wildcard;
use crate::model::ref_update::{BranchCommand, Operation};
use crate::model::risk::Risk;
use crate::model::text::is_listed;
use crate::model::{Files, ours};

/// The subcommands that leave the working tree as it is.
const LEAVES_FILES: &str = "add annotate bisect blame bundle cat-file check-attr check-ignore \
    cherry config count-objects describe diff-files diff-index diff-tree difftool for-each-ref \
    fsck gc grep hash-object lfs ls-files ls-remote ls-tree maintenance merge-base merge-tree \
    name-rev notes range-diff reflog remote rev-list rev-parse shortlog show-branch show-ref \
    sparse-checkout status submodule tag update-index var verify-commit verify-tag version \
    whatchanged worktree write-tree";

/// Those of our files that git is told to ignore.
const IGNORED: [&str; 3] = [ours::STATE_FILE, ours::LOG_FILE, ours::LOCK_FILE];
const MAX_SETTINGS: usize = 32;

pub fn read(shell: &mut Shell, call: Invocation) {
    let (options, rest) = call
        .args
        .split_options("-C -c --git-dir --work-tree --namespace --config-env");
    if rest.0.is_empty() || rest.asks_for_help() {
        return;
    }
    shell.subshell(|shell| {
        for folder in options.values("-C") {
            shell.cd(folder);
        }
        locate_repository(shell, options);
        for (key, value) in options
            .values("-c")
            .filter_map(|setting| setting.split_once('='))
        {
            if shell.env.git_settings.len() == MAX_SETTINGS || !shell.spend(key.len() + value.len())
            {
                shell.add(Effect::MoveBranch(BranchCommand::unknown()), "git-settings");
                shell.cut_short();
                break;
            }
            shell
                .env
                .git_settings
                .push((key.to_owned(), value.to_owned()));
        }
        git_hooks::git(shell, rest.first(), options, rest.skip(1));
        subcommand(
            shell,
            Invocation {
                program: rest.first(),
                args: rest.skip(1),
                ..call
            },
        );
    });
}

/// Follows `--git-dir` and `--work-tree`. The latter moves the files, and leaves the repository
/// where it is.
fn locate_repository(shell: &mut Shell, options: Args) {
    let files = options.value("--work-tree");
    let inherited = shell.env.get("GIT_DIR");
    let repository = match options.value("--git-dir") {
        None if files.is_some() => Some(inherited.as_deref().unwrap_or(".")),
        given => given,
    };
    if let Some(repository) = repository {
        let folder = shell
            .locate(repository)
            .map(|folder| folder.to_string_lossy().into_owned());
        shell
            .env
            .set("GIT_DIR", folder.as_deref().unwrap_or(UNKNOWN));
    }
    if let Some(files) = files {
        shell.cd(files);
    }
}

fn subcommand(shell: &mut Shell, call: Invocation) {
    let Invocation {
        program: verb,
        args,
        input,
        ..
    } = call;
    let operands = args.operands("");
    let first = operands.first().copied().unwrap_or_default();

    git_discard::beside_the_usual(shell, verb, args);
    super::git_index::note(shell, verb, args);
    match verb {
        "commit" | "fetch" | "pull" | "push" | "send-pack" | "clean" | "rm" | "mv"
            if args.is_dry_run() => {}
        "push" | "clean" | "rm" | "mv" if args.has("-n") => {}
        "commit" => commit(shell, args, input),
        "push" | "send-pack" => git_remote::push(shell, verb, args),
        "fetch" => git_remote::fetch(shell, args),
        "subtree" => git_remote::subtree(shell, args),
        "merge" | "cherry-pick" | "rebase" | "pull" | "revert" | "am" => {
            git_branch::integrate(shell, verb, args)
        }
        "checkout" | "switch" => checkout(shell, verb, args),
        "restore" if args.has("-S --staged") && !args.has("-W --worktree") => {}
        "restore" => {
            let paths = args.operands("-s --source --pathspec-from-file");
            if let Some(source) = args.value("-s --source") {
                git_discard::in_the_way(shell, source, &paths);
            }
            restore(shell, &paths);
        }
        "add" | "stage" if args.has("-f --force") && !args.has("-n --dry-run") => {
            if let Some(folder) = shell.locate(".") {
                let paths = operands
                    .iter()
                    .map(|path| if is_known(path) { path } else { "." }.to_owned());
                shell.add(Effect::StagesByForce(folder, paths.collect()), "git-add");
            }
        }
        "checkout-index" if args.has("-f --force") && !args.has("--prefix") => {
            restore(shell, &operands)
        }
        "read-tree" if args.has("--reset") && args.has("-u") => restore(shell, &[]),
        "reset" => reset(shell, args, first),
        "clean" => clean(shell, args),
        "rm" if args.has("--cached") => {}
        "rm" => {
            if args.has("-f --force") {
                git_discard::files(shell, &operands, Files::Tracked);
            }
            pathspecs(shell, &operands, FileOp::Move, "git-rm");
        }
        "mv" => transfer::copy(shell, call),
        "apply"
            if args.has("--check --stat --numstat --summary --cached") && !args.has("--apply") => {}
        "apply" => files::patch(shell, operands.last().copied(), input),
        "stash" => stash(shell, args),
        "filter-branch" | "filter-repo" if !args.has("--analyze --dry-run") => {
            shell.risk(Risk::Delete, "git-lose-history")
        }
        "reflog" if first == "expire" && !args.has("-n --dry-run") => {
            shell.risk(Risk::Delete, "git-lose-history")
        }
        "branch" => git_branch::branch(shell, args),
        "update-ref" => git_branch::update_ref(shell, args, input),
        "symbolic-ref" => git_branch::symbolic_ref(shell, args),
        "worktree" if first == "add" => git_branch::add_worktree(shell, args),
        "worktree" if first == "remove" => git_discard::worktree(shell, args),
        "init" => new_repository(
            shell,
            args.operands("-b --initial-branch --template")
                .first()
                .unwrap_or(&"."),
        ),
        "clone" => clone(shell, args),
        "submodule" if is_listed("add update deinit", first) => {
            shell.modify_unnamed_files("git-submodule")
        }
        "config" if operands.len() > 1 => configure(shell, args),
        "diff" | "log" | "show" => {
            shell.modify_each(args.values("--output"), FileOp::Write, "output-file")
        }
        "archive" | "format-patch" => {
            shell.modify_each(args.values("-o --output"), FileOp::Write, "output-file")
        }
        _ if is_listed(LEAVES_FILES, verb) => {}
        _ => extension(shell, call),
    }
}

/// Reads a subcommand that is not git's own: an alias, or a program such as `git-flow`.
fn extension(shell: &mut Shell, call: Invocation) {
    let program = format!("git-{}", call.program);
    if is_listed("flow hf town spr spice", call.program)
        && rules::apply(
            shell,
            Invocation {
                program: &program,
                ..call
            },
        )
    {
        return;
    }
    let Some(alias) = shell
        .git_alias(call.program)
        .filter(|alias| shell.spend(alias.len()))
    else {
        return shell.unknown();
    };
    super::interpreters::set_parameters(shell, call.args);
    let arguments: String = call
        .args
        .iter()
        .map(|word| format!(" '{}'", word.replace('\'', r"'\''")))
        .collect();
    if !shell.spend(arguments.len()) {
        return shell.add(Effect::MoveBranch(BranchCommand::unknown()), "git-alias");
    }
    match alias.strip_prefix('!') {
        Some(script) => shell.script(&format!("{script}{arguments}")),
        None => shell.script(&format!("git {alias}{arguments}")),
    };
}

fn stash(shell: &mut Shell, args: Args) {
    let operands = args.operands("");
    let verb = operands.first().copied().unwrap_or_default();
    git_discard::stash(shell, verb, operands.get(1).copied());
    match verb {
        "list" | "show" | "drop" | "create" | "store" => {}
        "clear" => shell.risk(Risk::Delete, "git-lose-history"),
        "pop" | "apply" => {
            let effect = shell.locate(".").map_or(Effect::Unknown, Effect::Unstash);
            shell.add(effect, "git-stash");
        }
        _ => {
            // The operands of `save` are a message.
            let mut paths = if verb == "save" {
                Vec::new()
            } else {
                args.operands("-m --message")
            };
            paths.retain(|word| *word != "push" && !word.starts_with("stash@"));
            if args.has("-a --all") && paths.is_empty() {
                shell.tamper(Tamper::OurFile(ours::STATE_FILE), "our-file");
            }
            pathspecs(shell, &paths, FileOp::Edit, "git-stash");
        }
    }
}

fn clone(shell: &mut Shell, args: Args) {
    let operands = args.operands("-b -o -c --branch --depth --origin --filter");
    let folder = match operands.as_slice() {
        [_, folder, ..] => folder,
        [url] => file_name(url).trim_end_matches(".git"),
        [] => ".",
    };
    shell.modify(folder, FileOp::Create, "git-clone");
    if let Some(top) = shell.locate(folder) {
        let origin = operands.first().map(|url| word(url));
        shell.record_step(Operation::NewRepository { top, origin });
    }
}

fn new_repository(shell: &mut Shell, folder: &str) {
    if let Some(top) = shell.locate(folder) {
        shell.record_step(Operation::NewRepository { top, origin: None });
    }
}

fn configure(shell: &mut Shell, args: Args) {
    shell.modify_each(args.values("-f --file"), FileOp::Write, "git-config");
    if let [key, value] | ["set", key, value] = args.operands("-f --file --type").as_slice()
        && !args.has("--get --get-all --get-regexp --unset --unset-all")
        && shell.spend(key.len() + value.len())
    {
        shell.record_step(Operation::Configure {
            key: (*key).to_owned(),
            value: (*value).to_owned(),
        });
    }
}

fn commit(shell: &mut Shell, args: Args, input: &str) {
    shell.move_branch(Operation::Commit, "git-commit");
    shell.add(Effect::Commit, "git-commit");
    let from_file = match args.value("-F --file") {
        Some("-" | "/dev/stdin") => Some(input.to_owned()),
        Some(file) => shell.written_content(file),
        None => None,
    };
    if args
        .iter()
        .chain(from_file.as_deref())
        .any(declares_breaking)
    {
        shell.add(Effect::BreakingCommit, "git-commit");
    }
}

/// Notes a change to what git's patterns name. Their wildcards match a leading dot.
fn pathspecs(shell: &mut Shell, specs: &[&str], op: FileOp, rule: &'static str) {
    if specs.is_empty() {
        shell.modify_unnamed_files(rule);
    }
    for spec in specs {
        match spec.strip_prefix(":/") {
            Some(from_top) => shell.modify(
                &shell.site.root.join(from_top).to_string_lossy(),
                FileOp::Edit,
                rule,
            ),
            // Only tracked files are meant, which the state, the log and the lock are not.
            None if shell.holds_root(spec) => shell.modify(spec, FileOp::Edit, rule),
            None => shell.modify(spec, op, rule),
        }
    }
}

fn restore(shell: &mut Shell, paths: &[&str]) {
    git_discard::files(shell, paths, Files::Tracked);
    pathspecs(shell, paths, FileOp::Edit, "git-restore");
}

fn checkout(shell: &mut Shell, verb: &str, args: Args) {
    let operands = args.operands(CREATES);
    let paths = match (args.after("--"), operands.as_slice()) {
        _ if verb == "switch" || args.value(CREATES).is_some() => Vec::new(),
        (Some(paths), _) => paths.iter().collect(),
        (None, [first, ..]) if is_path(shell, first) => operands.clone(),
        (None, [_, paths @ ..]) => paths.to_vec(),
        (None, []) => Vec::new(),
    };
    if !paths.is_empty() || args.has("--pathspec-from-file") {
        if let Some(source) = operands.first().filter(|first| !paths.contains(first)) {
            git_discard::in_the_way(shell, source, &paths);
        }
        return restore(shell, &paths);
    }
    if args.has("-f --force --discard-changes") {
        git_discard::checkout(shell, operands.first().copied());
        shell.modify_unnamed_files("git-restore");
    } else if let Some(target) = operands.first() {
        git_discard::switch(shell, target);
    }
    git_branch::switch(shell, args, operands.first().copied());
}

/// Whether a word that may be a path or a revision is taken for a path.
fn is_path(shell: &Shell, word: &str) -> bool {
    word.starts_with('.')
        || word.ends_with('/')
        || is_glob(word)
        || is_file_name(word)
        || shell.exists(word)
}

/// Whether a word ends as a file's name does, and does not begin as a branch's.
fn is_file_name(word: &str) -> bool {
    const PREFIXES: &str =
        "origin upstream release releases feat feature fix bugfix hotfix chore dependabot renovate";
    has_extension(word)
        && !word.ends_with(".x")
        && !word
            .split_once('/')
            .is_some_and(|(first, _)| is_listed(PREFIXES, first))
}

fn reset(shell: &mut Shell, args: Args, target: &str) {
    if args.has("--hard") {
        shell.risk(Risk::Delete, "git-hard-reset");
        git_discard::checkout(shell, Some(target).filter(|target| !target.is_empty()));
    }
    if args.has("--hard --merge --keep") {
        shell.modify_unnamed_files("git-reset");
    }
    let has_mode = args.has("--hard --soft --mixed --merge --keep");
    let names_paths = args.operands("").len() > 1
        || args.after("--").is_some_and(|paths| !paths.0.is_empty())
        || args.has("-p --patch")
        || (!has_mode && is_path(shell, target));
    if !names_paths && !target.is_empty() && target != "HEAD" {
        shell.move_branch(
            Operation::Set {
                branch: None,
                to: word(target),
            },
            "git-reset",
        );
        shell.add(Effect::Commit, "git-reset");
    }
}

fn clean(shell: &mut Shell, args: Args) {
    let operands = args.operands("-e --exclude");
    let paths = if operands.is_empty() {
        &["."]
    } else {
        operands.as_slice()
    };
    if args.has("-x -X") {
        git_discard::files(shell, paths, Files::Ignored);
    }
    if !args.has("-X") {
        git_discard::files(shell, paths, Files::Untracked);
    }
    for path in paths {
        if args.has("-x -X")
            && let Some(name) = ignored_file_cleaned(shell, args, path)
        {
            shell.tamper(Tamper::OurFile(name), "our-file");
        }
        if !shell.is_disposable(path) {
            shell.risk(Risk::Delete, "git-clean");
        }
        shell.modify(path, FileOp::Edit, "git-clean");
    }
}

/// The first of our ignored files that `git clean -x PATH` would remove.
fn ignored_file_cleaned(shell: &Shell, args: Args, path: &str) -> Option<&'static str> {
    IGNORED.into_iter().find(|name| {
        let is_excluded = args
            .values("-e --exclude")
            .any(|pattern| wildcard(pattern, name));
        !is_excluded && (shell.holds_root(path) || wildcard(path, name))
    })
}

/// By Conventional Commits: a footer, or a `!` after the type, as in `feat(api)!: drop v1`.
fn declares_breaking(message: &str) -> bool {
    let kind = message.split_once(": ").map_or("", |(kind, _)| kind);
    message.contains("BREAKING CHANGE:") || (kind.ends_with('!') && !kind.contains(' '))
}
