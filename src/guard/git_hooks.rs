//! The ways round git's own hooks: an option, a setting, a variable, or a change to their files.

use std::path::Path;

use super::args::{Args, Invocation};
use super::simulation::Shell;
use super::words::mentions;
use super::{Effect, GitHooks};
use crate::model::paths::is_within;
use crate::model::text::is_listed;

const RULE: &str = "skip-git-hooks";
/// The subcommands whose hooks can refuse them.
const VERBS_WITH_HOOKS: &str = "commit push merge pull rebase am cherry-pick revert";
const SETTING: &str = "core.hookspath";

/// Reads a git subcommand. `options` are those before it.
pub fn git(shell: &mut Shell, verb: &str, options: Args, args: Args) {
    let skips = match verb {
        "config" => changes_hooks_path(shell, args),
        _ if is_listed(VERBS_WITH_HOOKS, verb)
            && !args.is_dry_run()
            && !args.has("--abort --quit") =>
        {
            has_no_verify(verb, args)
                || overrides_hooks_path(shell, options)
                || is_switched_off(shell)
        }
        _ => false,
    };
    let hooks = match verb {
        "config" => GitHooks::All,
        "push" => GitHooks::OfPushes,
        _ => GitHooks::OfCommits,
    };
    if skips {
        note_here(shell, hooks);
    }
}

/// Reads a tool that manages hooks.
pub fn manager(shell: &mut Shell, Invocation { program, args, .. }: Invocation) {
    if is_listed("pre-commit prek lefthook husky overcommit", program)
        && is_listed("uninstall --uninstall", args.first())
    {
        note_here(shell, GitHooks::All);
    }
}

/// Notes that a hook or the folder of hooks is removed, or that a hook is made non-executable.
pub fn removed(shell: &mut Shell, path: &Path) {
    if let Some(top) = checkout_of(path) {
        shell.add(Effect::SkipsGitHooks(top.to_owned(), GitHooks::All), RULE);
    }
}

/// Notes a write over a hook that is there. A new one skips nothing.
pub fn written(shell: &mut Shell, path: &Path) {
    if checkout_of(path).is_some()
        && let (Some(folder), Some(name)) = (path.parent(), path.file_name())
        && folder.ends_with("hooks")
        && shell.list(folder).iter().any(|there| **there == *name)
    {
        removed(shell, path);
    }
}

/// The checkout whose hook, or folder of hooks, the path is.
fn checkout_of(path: &Path) -> Option<&Path> {
    if path
        .extension()
        .is_some_and(|ending| ending == "sample" || ending == "bak")
    {
        return None;
    }
    let folder = path
        .ancestors()
        .take(2)
        .find(|folder| folder.ends_with(".git/hooks"))?;
    folder.parent()?.parent()
}

fn note_here(shell: &mut Shell, hooks: GitHooks) {
    let folder = shell
        .env
        .cwd
        .as_deref()
        .unwrap_or(shell.site.cwd)
        .to_owned();
    shell.add(Effect::SkipsGitHooks(folder, hooks), RULE);
}

/// The last of `--no-verify` and `--verify` wins. Only to `commit` and `am` does `-n` mean the
/// former.
fn has_no_verify(verb: &str, args: Args) -> bool {
    let mut skips = false;
    let mut words = args.iter().take_while(|word| *word != "--");
    while let Some(word) = words.next() {
        if is_listed("--no-verify --no-verif --no-veri", word) {
            skips = true;
        } else if word == "--verify" {
            skips = false;
        } else if is_listed("--message --file --author --date --trailer", word) {
            words.next();
        } else if let Some(letters) = word
            .strip_prefix('-')
            .filter(|letters| !letters.starts_with('-'))
        {
            // What follows one of these letters is its value, as in `-uno` and `-mnote`.
            let switches = letters
                .split(['m', 'F', 'C', 'c', 't', 'u', 'S'])
                .next()
                .unwrap_or_default();
            skips |= switches.contains('n') && is_listed("commit am", verb);
            if letters.len() == switches.len() + 1 && letters.ends_with(['m', 'F', 'C', 'c', 't']) {
                words.next();
            }
        }
    }
    skips
}

fn overrides_hooks_path(shell: &Shell, options: Args) -> bool {
    shell
        .env
        .git_settings
        .iter()
        .any(|(key, _)| names_hooks_path(key))
        || options.values("--config-env").any(names_hooks_path)
        || shell
            .env
            .variables()
            .any(|(name, value)| name.starts_with("GIT_CONFIG_") && names_hooks_path(value))
}

fn names_hooks_path(text: &str) -> bool {
    text.to_ascii_lowercase().contains(SETTING)
}

/// Whether a variable tells a manager of hooks to run none, or to leave some out.
fn is_switched_off(shell: &Shell) -> bool {
    const SKIPS: &str =
        "SKIP PREK_SKIP HUSKY_SKIP_HOOKS LEFTHOOK_EXCLUDE OVERCOMMIT_DISABLE SKIP_SIMPLE_GIT_HOOKS";
    shell.env.variables().any(|(name, value)| {
        let is_off = is_listed("0 false", value);
        (is_listed("HUSKY LEFTHOOK", name) && is_off)
            || (is_listed(SKIPS, name) && !is_off && !value.is_empty())
    })
}

/// Whether `git config` unsets the folder of hooks, or names another than one that the project
/// keeps for them.
fn changes_hooks_path(shell: &Shell, args: Args) -> bool {
    let operands = args.operands("-f --file --type");
    let Some(at) = operands
        .iter()
        .position(|word| word.eq_ignore_ascii_case(SETTING))
    else {
        return false;
    };

    match operands.get(at + 1) {
        Some(folder) => !is_projects_hooks_folder(shell, folder),
        None => args.has("--unset --unset-all") || operands.first() == Some(&"unset"),
    }
}

fn is_projects_hooks_folder(shell: &Shell, word: &str) -> bool {
    let Some(folder) = shell.locate(word) else {
        return false;
    };
    mentions("hooks githooks husky", word)
        && is_within(shell.site.root, &folder)
        && !shell.list(&folder).is_empty()
}
