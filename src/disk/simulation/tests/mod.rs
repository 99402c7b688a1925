//! Commands are read by the guard and resolved against real repositories. They are never run.

mod forges;
mod git_commands;
mod harmless;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use tempfile::TempDir;

use super::{Gh, local_target, resolve_with};
use crate::disk::files;
use crate::disk::git::Repository;
use crate::guard::{self, CallContext, Disk, Effect};
use crate::host::layout::ClaudeCode;
use crate::host::tools;
use crate::model::ref_update::{BranchCommand, Destination, Incoming, RefUpdate};

/// Settings that change what git prints, and those that the tables rely on whatever the user has
/// set.
const SETTINGS: &str = r#"
[user]
    name = Test
    email = test@example.com
[color]
    ui = always
[column]
    ui = always
[core]
    abbrev = 5
    hooksPath = nowhere
[log]
    decorate = full
    showSignature = true
[format]
    pretty = oneline
[commit]
    gpgSign = false
[tag]
    gpgSign = false
[push]
    default = simple
[alias]
    ship = push origin HEAD:main
    land = "!f() { git checkout $1 && git merge feature; }; f"
    co = checkout
    st = status
    loop = loop
[remote "forge"]
    url = git@forge.invalid:acme/shop.git
"#;

/// A project on the branch `feature`, with a bare `origin`. Each commit is known by its message.
///
/// | Commit | After | Refs |
/// |---|---|---|
/// | M | | `main`, `develop`, `origin/main`, `origin/staging` |
/// | F1 | M | `origin/feature` |
/// | F2 | F1 | `feature`, the tag `rc` |
/// | S | M | `side`, which is checked out in `../linked` |
///
/// `../notes` is another repository.
struct Scratch {
    _folder: TempDir,
    root: PathBuf,
    gh: Gh,
}

impl Scratch {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let root = files::resolve(folder.path()).join("shop");
        std::fs::create_dir_all(root.join("src")).unwrap();
        let gh = Gh {
            program: root.with_file_name("gh"),
            time_limit: Duration::from_secs(30),
        };
        let scratch = Self {
            _folder: folder,
            root,
            gh,
        };
        scratch
            .git("init -q -b main; init -q -b main ../notes; init -q --bare -b main ../origin.git");
        let config = scratch.root.join(".git/config");
        std::fs::write(
            &config,
            std::fs::read_to_string(&config).unwrap() + SETTINGS,
        )
        .unwrap();
        scratch.git(
            "remote add origin ../origin.git; commit -q --allow-empty -m M; branch develop
            push -q -u origin main; push -q origin main:staging
            checkout -q -b side; commit -q --allow-empty -m S; checkout -q main; worktree add -q ../linked side
            checkout -q -b feature; commit -q --allow-empty -m F1; push -q -u origin feature
            commit -q --allow-empty -m F2; tag rc",
        );
        scratch
    }

    /// Runs git for each of the lists of arguments, and returns what the last one printed.
    fn git(&self, commands: &str) -> String {
        let mut printed = String::new();
        for command in commands.split([';', '\n']) {
            let mut git = Command::new("git");
            git.env_remove("GIT_DIR")
                .env_remove("GIT_INDEX_FILE")
                .env_remove("GIT_WORK_TREE");
            let done = git
                .args(command.split_whitespace())
                .current_dir(&self.root)
                .output()
                .unwrap();
            assert!(
                done.status.success(),
                "{command}: {}",
                String::from_utf8_lossy(&done.stderr)
            );
            printed = String::from_utf8(done.stdout).unwrap();
        }
        printed.trim().to_owned()
    }

    fn branch_commands(&self, tool: &str, input: serde_json::Value) -> Vec<BranchCommand> {
        let context = CallContext {
            root: &self.root,
            shared_root: &self.root,
            cwd: &self.root,
            home: None,
            session: "S1",
            disk: self,
            host: &ClaudeCode,
        };
        let branch_command = |finding: guard::Finding| match finding.effect {
            Effect::MoveBranch(command) => Some(command),
            _ => None,
        };
        guard::read(&tools::call(tool, input), &context)
            .findings
            .into_iter()
            .filter_map(branch_command)
            .collect()
    }

    fn updates(&self, commands: &[BranchCommand]) -> String {
        let mut all = Vec::new();
        for command in commands {
            let updates = resolve_with(command, &self.root, &self.gh).unwrap();
            if let Some(branch) = local_target(command) {
                assert!(
                    updates
                        .iter()
                        .all(|found| found.to == Destination::Local(branch.clone())),
                    "{command:?}"
                );
            }
            all.extend(updates.iter().map(show));
        }
        all.join(", ")
    }

    /// Checks lines of `COMMAND => UPDATES`, as [`show`] writes them. A command alone must have no
    /// update. `<F1>` in a command stands for that commit's ID.
    fn check(&self, table: &str) {
        let commits = self.git("log --all --no-show-signature --format=%H:%s");
        let commits: Vec<_> = commits
            .lines()
            .filter_map(|line| line.split_once(':'))
            .collect();
        let mut wrong = Vec::new();
        for line in table.lines().map(str::trim) {
            let (command, expected) = line.split_once(" => ").unwrap_or((line, ""));
            let command = commits.iter().fold(command.to_owned(), |text, (id, name)| {
                text.replace(&format!("<{name}>"), id)
            });
            let (tool, input) = match command.split_once(' ') {
                Some((tool, input)) if tool.starts_with("mcp__") => {
                    (tool, serde_json::from_str(input).unwrap())
                }
                _ => shell_call(&command),
            };
            let found = self.updates(&self.branch_commands(tool, input));
            let found = commits
                .iter()
                .fold(found, |text, (id, name)| text.replace(id, name));
            if found != expected {
                wrong.push(format!("{line}\n    but: {found}"));
            }
        }
        assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
    }
}

/// The destination and then what comes in. `?` stands for what is not known.
fn show(update: &RefUpdate) -> String {
    let or_unknown = |name: Option<&str>| name.unwrap_or("?").to_owned();
    let to = match &update.to {
        Destination::Local(branch) => branch.to_string(),
        Destination::Remote { remote, branch } => {
            format!("{}:{branch}", or_unknown(remote.as_deref()))
        }
        Destination::Base { of } => format!("base({})", or_unknown(of.as_deref())),
        Destination::UnknownPullRequest { from } => {
            format!("request({})", or_unknown(from.as_deref()))
        }
        Destination::Unknown => "?".to_owned(),
    };
    match &update.incoming {
        Incoming::Commits(commits) => format!("{to} {}", commits.join(" ")),
        Incoming::Picks(commits) => format!("{to} picks {}", commits.join(" ")),
        Incoming::Replacement { old, new } => format!("{to} {old}..{new}"),
        Incoming::NewCommit => format!("{to} new"),
        Incoming::Unknown => format!("{to} ?"),
    }
}

impl Disk for Scratch {
    fn resolve(&self, path: &Path) -> PathBuf {
        files::resolve(path)
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        files::list(folder)
    }

    fn read(&self, file: &Path) -> Option<String> {
        files::read_small(file)
    }

    fn branch(&self, folder: &Path) -> Option<String> {
        Repository::around(folder)?
            .branch()
            .map(|branch| branch.to_string())
    }

    fn git_alias(&self, folder: &Path, name: &str) -> Option<String> {
        super::alias(folder, name)
    }
}

fn shell_call(command: &str) -> (&'static str, serde_json::Value) {
    ("Bash", serde_json::json!({"command": command}))
}
