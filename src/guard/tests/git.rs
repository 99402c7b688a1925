//! What git would throw away, and the ways round its hooks. Saving is tested against real git, in
//! `disk::git`.

use serde_json::json;

use super::commands::{check, check_by};
use super::{at, call, class, effects};
use crate::guard::{Effect, GitHooks};
use crate::model::{Discard, Files};

fn discards(command: &str) -> Vec<Discard> {
    let discard = |effect| {
        if let Effect::Discard(discard) = effect {
            Some(discard)
        } else {
            None
        }
    };
    effects(command).into_iter().filter_map(discard).collect()
}

fn files(folder: &str, paths: &[&str], files: Files) -> Discard {
    Discard::Uncommitted {
        folder: at(folder),
        paths: paths.iter().map(|path| (*path).to_owned()).collect(),
        files,
    }
}

fn stash(entry: Option<&str>) -> Discard {
    Discard::Stash {
        folder: at(""),
        entry: entry.map(str::to_owned),
    }
}

#[test]
fn a_discard_says_what_would_be_lost() {
    let branch = |name: Option<&str>| Discard::Branch {
        folder: at(""),
        name: name.map(str::to_owned),
    };
    let worktree = Discard::Worktree {
        folder: at(""),
        path: "../wt".into(),
        with_branch: false,
    };
    for (command, lost) in [
        ("git restore .", files("", &["."], Files::Tracked)),
        (
            "rtk git -C src restore -SW app.py",
            files("src", &["app.py"], Files::Tracked),
        ),
        (
            "git checkout HEAD -- src",
            files("", &["src"], Files::Tracked),
        ),
        (
            "git checkout -- $(./changed)",
            files("", &[], Files::Tracked),
        ),
        (
            "git rm -f README.md",
            files("", &["README.md"], Files::Tracked),
        ),
        ("git reset --hard", files("", &[], Files::Tracked)),
        ("git checkout -f", files("", &[], Files::Tracked)),
        (
            "git switch --discard-changes HEAD",
            files("", &[], Files::Tracked),
        ),
        (
            "cd src && git clean -fd",
            files("src", &["."], Files::Untracked),
        ),
        ("git stash drop", stash(Some("0"))),
        ("git stash drop -q 'stash@{2}'", stash(Some("stash@{2}"))),
        ("git stash clear", stash(None)),
        ("git branch -D old", branch(Some("old"))),
        ("git branch --delete --force old", branch(Some("old"))),
        ("git branch | xargs git branch -D", branch(None)),
        ("git worktree remove --force ../wt", worktree),
        ("git worktree remove -f \"$DIR\"", Discard::Unknown),
        ("cd \"$DIR\" && git restore .", Discard::Unknown),
        ("git --git-dir ~/.dotfiles checkout -- .", Discard::Unknown),
    ] {
        assert_eq!(discards(command), [lost], "{command}");
    }
}

#[test]
fn a_stash_that_the_call_has_shifted_is_saved_whole() {
    assert_eq!(
        discards("git stash && git stash drop"),
        [files("", &[], Files::All), stash(None)]
    );
    assert_eq!(
        discards("git stash apply && git stash drop"),
        [stash(Some("0"))]
    );
}

#[test]
fn what_loses_nothing_is_no_discard_and_what_was_high_risk_stays_so() {
    let without = "git restore --staged .
        git checkout main
        git reset HEAD~1
        git clean -n
        git stash pop
        git branch -d old
        git branch -Dr origin/old
        git worktree remove ../wt
        ssh host git restore .";
    check_by(
        "feature",
        |effect| matches!(effect, Effect::Discard(_)),
        "git checkout .",
        without,
    );
    assert_eq!(
        ["git reset --hard", "git clean -fd", "git stash clear"].map(class),
        ["high_risk"; 3]
    );
}

#[test]
fn the_ways_round_gits_hooks_are_noted() {
    let with = "git commit --no-verify -m wip
        git commit -anm wip
        git push --no-verify
        git merge --no-verify side
        git -c core.hooksPath=/dev/null commit -m wip
        git --config-env core.hooksPath=EMPTY commit
        GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=core.hooksPath GIT_CONFIG_VALUE_0= git commit
        git config core.hooksPath /dev/null
        git config --unset core.hookspath
        HUSKY=0 git commit -m wip
        export LEFTHOOK=0; git push
        env SKIP=ruff git commit -m wip
        pre-commit uninstall
        rm .git/hooks/pre-commit
        rm -rf .git/hooks
        mv .git/hooks/pre-commit /tmp/
        cd .git/hooks && rm *
        echo 'exit 0' > .git/hooks/pre-commit
        sed -i '2i exit 0' .git/hooks/pre-commit
        chmod -x .git/hooks/pre-commit
        chmod 644 .git/hooks/*";
    let without = "git commit -m 'use --no-verify'
        git commit -m -n
        git commit -uno -mnote
        git commit --no-verify --verify
        git push -n
        git merge -n side
        git log -n 3
        git -c core.hooksPath=/dev/null status
        git config core.hooksPath
        git config core.hooksPath .githooks
        HUSKY=0 npm ci
        HUSKY=1 SKIP= git commit
        cat .git/hooks/pre-commit
        cp .git/hooks/pre-commit /tmp/
        rm .git/hooks/pre-push.sample
        echo make > .git/hooks/post-merge
        chmod +x .git/hooks/pre-commit
        chmod 755 .git/hooks/pre-commit";
    check_by(
        "feature",
        |effect| matches!(effect, Effect::SkipsGitHooks(folder, _) if *folder == at("")),
        with,
        without,
    );
    check(
        "feature",
        &Effect::SkipsGitHooks(at(""), GitHooks::OfPushes),
        "git push --no-verify",
        "git commit -n",
    );
    let skips = Effect::SkipsGitHooks(at(""), GitHooks::All);
    assert!(
        call(
            "Write",
            json!({"file_path": ".git/hooks/pre-commit", "content": ""})
        )
        .contains(&skips)
    );
}
