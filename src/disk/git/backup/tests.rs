//! Against real git: the work is saved, then discarded, and then the command that restores it is
//! pasted.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

use super::*;
use crate::model::time::DAY;

struct Shop {
    scratch: TempDir,
    root: PathBuf,
}

impl Shop {
    fn without_commits() -> Self {
        let scratch = TempDir::new().unwrap();
        let root = resolve(scratch.path()).join("Bo's shop");
        fs::create_dir(&root).unwrap();
        let shop = Self { scratch, root };
        shop.sh("git init -q -b main && git config user.useConfigOnly true && git config commit.gpgSign true");
        shop
    }

    fn new() -> Self {
        let shop = Self::without_commits();
        shop.sh("mkdir src && echo 1 > src/a && echo 1 > src/b && echo '*.log' > .gitignore && git add . && commit");
        shop
    }

    /// Runs a script that must succeed. The identity is the script's alone.
    fn sh(&self, script: &str) -> String {
        let script =
            format!("set -e; commit() {{ git commit -q --no-gpg-sign -am work; }}; {script}");
        let mut sh = Command::new("sh");
        sh.args(["-c", &script])
            .current_dir(&self.root)
            .env("HOME", self.scratch.path());
        for role in ["AUTHOR", "COMMITTER"] {
            sh.env(format!("GIT_{role}_NAME"), "Dev")
                .env(format!("GIT_{role}_EMAIL"), "dev@example.com");
        }
        let done = sh.output().unwrap();
        assert!(
            done.status.success(),
            "{script}\n{}",
            String::from_utf8_lossy(&done.stderr)
        );
        String::from_utf8_lossy(&done.stdout).trim_end().to_owned()
    }

    fn files(&self, paths: &[&str], files: Files) -> Discard {
        let paths = paths.iter().map(|path| (*path).to_owned()).collect();
        Discard::Uncommitted {
            folder: self.root.clone(),
            paths,
            files,
        }
    }

    fn branch(&self, name: Option<&str>) -> Discard {
        Discard::Branch {
            folder: self.root.clone(),
            name: name.map(str::to_owned),
        }
    }

    /// Checks that saving changes nothing, that `discarding` changes what `look` prints, and that
    /// pasting undoes that.
    fn round_trip(&self, discard: &Discard, discarding: &str, look: &str) -> Saved {
        let everything = "cat .git/index 2>/dev/null | cksum; git stash list; git branch -v; git --no-optional-locks status -s";
        let (before, seen) = (self.sh(everything), self.sh(look));
        let saved = save(discard, now()).unwrap().unwrap();
        assert_eq!(self.sh(everything), before);
        self.sh(&format!(
            "{discarding}; git reflog expire --expire-unreachable=now HEAD || true; git gc -q --prune=now"
        ));
        assert_ne!(self.sh(&format!("({look}) 2>&1 || true")), seen);
        self.sh(&format!("cd / && {}", saved.restore));
        assert_eq!(self.sh(look), seen, "{}", saved.restore);
        saved
    }

    fn count(&self) -> usize {
        self.sh("git for-each-ref refs/ccc").lines().count()
    }
}

fn now() -> Time {
    Time::parse("2026-01-02T03:04:05Z").unwrap()
}

#[test]
fn only_what_would_be_lost_is_brought_back() {
    let shop = Shop::new();
    shop.sh("echo 2 > src/a; echo 2 > src/b; chmod +x src/a");
    let discard = Discard::Uncommitted {
        folder: shop.root.join("src"),
        paths: vec!["a".into()],
        files: Files::Tracked,
    };
    let saved = shop.round_trip(
        &discard,
        "git restore src/a; echo 3 > src/b",
        "cat src/a; test -x src/a",
    );
    assert_eq!(shop.sh("cat src/b"), "3");
    assert!(saved.name.starts_with("refs/ccc/saved/20260102T030405Z-"));
}

#[test]
fn untracked_files_of_any_name_come_back() {
    let shop = Shop::new();
    shop.sh(
        "mkdir 'app[id]'; for n in '*' ':x' '-r' 'a b' 設定 'l\nm'; do echo \"$n\" > \"app[id]/$n\"; done; ln -s src l",
    );
    shop.round_trip(
        &shop.files(&["."], Files::Untracked),
        "git clean -qfd",
        "cat app*/*; readlink l",
    );
}

#[test]
fn a_staged_version_is_kept_beside_the_file() {
    let shop = Shop::new();
    shop.sh("echo staged > src/a; echo new > c; git add .; echo later > src/a");
    let saved = shop.round_trip(
        &shop.files(&[], Files::Tracked),
        "git reset -q --hard",
        "cat src/a c",
    );
    assert_eq!(
        shop.sh(&format!("git show {}^2:src/a", saved.name)),
        "staged"
    );
}

#[test]
fn it_needs_no_commit_and_runs_no_hook() {
    let shop = Shop::without_commits();
    shop.sh("for n in 1 2 3 4 5 6 7; do echo $n > f$n; done; mkdir -p .git/hooks");
    shop.sh("printf '#!/bin/sh\nexit 1' > .git/hooks/reference-transaction; chmod +x .git/hooks/*");
    shop.round_trip(
        &shop.files(&[], Files::All),
        "rm .git/hooks/*; git clean -qf",
        "cat f*",
    );
}

#[test]
fn a_conflict_half_resolved_is_saved() {
    let shop = Shop::new();
    shop.sh("git switch -qc x; echo x > src/a; commit; git switch -q main; echo y > src/a; commit");
    shop.sh("git merge -q x || true; echo resolved > src/a");
    shop.round_trip(
        &shop.files(&["src/a"], Files::Tracked),
        "git reset -q --hard",
        "cat src/a",
    );
}

#[test]
fn with_nothing_to_lose_nothing_is_saved() {
    let shop = Shop::new();
    shop.sh("echo 2 > src/a; rm src/b; touch a.log .ccc-state.json; git init -q nested; git branch merged");
    for discard in [
        shop.files(&["src/b"], Files::Tracked),
        shop.files(&["."], Files::Untracked),
        shop.branch(Some("merged")),
        shop.branch(Some("missing")),
        Discard::Stash {
            folder: shop.root.clone(),
            entry: None,
        },
        Discard::Worktree {
            folder: shop.root.clone(),
            path: shop.root.clone(),
            with_branch: true,
        },
        Discard::Uncommitted {
            folder: shop.root.join("cloned later"),
            paths: Vec::new(),
            files: Files::All,
        },
    ] {
        assert_eq!(save(&discard, now()), Ok(None), "{discard:?}");
    }
    assert_eq!(shop.count(), 0);
}

#[test]
fn entries_of_the_stash_come_back_in_order() {
    let shop = Shop::new();
    shop.sh(
        "for n in 2 3 4; do echo $n > src/a; echo $n > new; git stash -q -u -m \"it's $n\"; done",
    );
    let stash = |entry: Option<&str>| Discard::Stash {
        folder: shop.root.clone(),
        entry: entry.map(str::to_owned),
    };
    shop.round_trip(
        &stash(None),
        "git stash clear",
        "git stash list --format='%H %gs'",
    );
    shop.round_trip(
        &stash(Some("stash@{1}")),
        "git stash drop -q 1",
        "git stash list --format=%H | sort",
    );
}

#[test]
fn branches_come_back_even_if_they_hold_each_other() {
    let shop = Shop::new();
    shop.sh("git switch -qc a/b; echo 2 > src/a; commit; git branch twin; git switch -q main");
    shop.round_trip(
        &shop.branch(Some("twin")),
        "git branch -qD twin",
        "git branch -v",
    );
    shop.round_trip(
        &shop.branch(None),
        "git branch -qD twin a/b",
        "git branch -v",
    );
}

#[test]
fn a_worktree_comes_back_with_its_files_and_its_branch() {
    let shop = Shop::new();
    let worktree = |path: &str, with_branch| Discard::Worktree {
        folder: shop.root.clone(),
        path: path.into(),
        with_branch,
    };
    shop.sh("git worktree add -q ../trees/wt -b x; cd ../trees/wt; echo 2 > src/a; commit");
    assert_eq!(save(&worktree("wt", false), now()), Ok(None));

    let (remove, look) = (
        "git worktree remove -f wt",
        "cd ../trees/wt && git status -s && git rev-parse HEAD",
    );
    shop.round_trip(
        &worktree("../trees/wt/src", true),
        &format!("{remove}; git branch -qD x"),
        "git rev-parse x",
    );
    shop.sh("cd ../trees/wt; echo 3 > src/b; echo 4 > new");
    shop.round_trip(&worktree("wt", false), remove, look);
}

#[test]
fn the_same_work_is_saved_once_and_old_work_goes() {
    let shop = Shop::new();
    let discard = shop.files(&[], Files::Tracked);
    shop.sh("echo 2 > src/a");
    let first = save(&discard, now()).unwrap();
    assert_eq!(
        (save(&discard, now().plus(DAY)).unwrap(), shop.count()),
        (first.clone(), 1)
    );
    assert_ne!(save(&discard, now().plus(DAY * 20)).unwrap(), first);
    assert_eq!(shop.count(), 1);

    let fill = |day: &str, count: u32| {
        shop.sh(&format!(
            "seq {count} | sed 's|.*|create refs/ccc/saved/{day}-& HEAD|' | git update-ref --stdin"
        ));
        shop.sh(&format!("echo {day} > src/a"));
        save(&discard, now().plus(DAY * 21)).unwrap();
        shop.count()
    };
    assert_eq!(fill("20250101T000000Z", 40), 20);
    assert_eq!(fill("20260110T000000Z", 600), 500);
}

#[test]
fn what_cannot_be_saved_says_why() {
    let shop = Shop::new();
    let discard = shop.files(&[], Files::All);
    shop.sh("echo 2 > src/a");
    assert!(save(&Discard::Unknown, now()).is_err());
    assert_eq!(
        save_by(&discard, now(), Instant::now()),
        Err(crate::say::git_timed_out())
    );
    shop.sh("touch .git/refs/ccc");
    let failure = crate::say::in_english(&save(&discard, now()).unwrap_err());
    assert!(failure.starts_with("git failed: "), "{failure}");
    fs::File::create(shop.root.join("sparse"))
        .unwrap()
        .set_len(300 << 20)
        .unwrap();
    assert_eq!(
        save(&discard, now()),
        Err("the files are over 200 MiB".into())
    );
}
