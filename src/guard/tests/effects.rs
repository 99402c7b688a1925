//! What the effects tell beyond their kind, so that nobody has to search a command's text.

use serde_json::json;

use super::commands::{check, check_by};
use super::{at, call, class, effects};
use crate::guard::{Effect, Tamper};

fn is_proven(effect: &Effect) -> bool {
    matches!(effect, Effect::Merge(merge) if merge.proven_by_success)
}

#[test]
fn a_merge_names_only_what_would_land() {
    for (command, expected) in [
        ("git push origin +refs/heads/other:main", &["other"][..]),
        ("git push origin spare other:main", &["other"]),
        ("git -C . push origin HEAD:main", &["HEAD"]),
        ("git push --all", &[]),
        ("git switch main && git merge -m 'not other' one two", &["one", "two"]),
        ("git switch main && git pull . other", &["other"]),
        ("git switch main && git merge \"$BRANCH\"", &[]),
        ("git rebase other main", &["other"]),
        ("git branch -f main other", &["other"]),
        ("git branch -M other main", &["other"]),
        ("git checkout -B main other", &["other"]),
        ("git update-ref refs/heads/main other old", &["other"]),
        ("git fetch . other:main", &["other"]),
        ("gh -R o/r pr merge --subject spare -m other", &["other"]),
        ("gh pr merge --squash", &[]),
    ] {
        let merges = effects(command).into_iter().filter_map(|effect| match effect {
            Effect::Merge(merge) => Some(merge.revisions),
            _ => None,
        });
        assert_eq!(Vec::from_iter(merges), [expected], "{command}");
    }
}

#[test]
fn success_proves_a_merge_only_if_its_failure_would_fail_the_call() {
    let proven = "gh pr merge 7
        gh pr merge 7;
        gh pr merge 7 --body 'a | b; --auto'
        git status; gh pr merge 7 && git log | head
        yes | gh pr merge 7
        cd src || exit 1; gh pr merge 7
        false || true && gh pr merge 7
        (cd src && { ls; gh pr merge 7; }) > /tmp/log
        timeout 60 bash -c 'gh pr merge 7'
        git switch main && git merge --autostash feature";
    check_by("feature", is_proven, proven, "ls");

    for command in [
        "gh pr merge 7 --auto",
        "gh pr merge 7; ls",
        "gh pr merge 7\nls",
        "gh pr merge 7 | tail",
        "gh pr merge 7 || true",
        "gh pr merge 7 && ls || true",
        "gh pr merge 7 && ls &",
        "true || gh pr merge 7",
        "true || yes | gh pr merge 7",
        "! gh pr merge 7",
        "! yes | gh pr merge 7",
        "(gh pr merge 7) | tail",
        "echo $(gh pr merge 7)",
        "bash -c 'gh pr merge 7; ls'",
        "if false; then gh pr merge 7; fi",
        "land() { gh pr merge 7; }",
        "test -f done && exit; gh pr merge 7",
        "trap 'exit 0' EXIT; gh pr merge 7",
        "setsid gh pr merge 7",
        "echo 7 | xargs gh pr merge",
        "trap 'gh pr merge 7' EXIT",
        "git push -o merge_request.auto_merge",
        "gh api graphql -f query='mutation { enqueuePullRequest(input: {}) { id } }'",
    ] {
        let effects = effects(command);
        assert!(effects.iter().any(|effect| matches!(effect, Effect::Merge(_))), "{command}");
        assert!(!effects.iter().any(is_proven), "{command}");
    }
}

#[test]
fn a_merge_in_the_background_is_not_proven() {
    let proves = |tool, input| call(tool, input).iter().any(is_proven);
    assert!(proves("PowerShell", json!({"command": "gh pr merge 7"})));
    assert!(!proves("PowerShell", json!({"command": "if ($ok) { gh pr merge 7 }"})));
    assert!(!proves("Bash", json!({"command": "gh pr merge 7", "run_in_background": true})));
    assert!(!proves("Monitor", json!({"command": "gh pr merge 7"})));
}

#[test]
fn a_session_is_hidden_only_by_the_environment_of_our_own_command() {
    let with = "env -i ccc-hook interview close
        env - ccc-hook interview close
        /usr/bin/env  -u CLAUDE_CODE_SESSION_ID ccc-hook start x
        CLAUDE_CODE_SESSION_ID= ccc-hook start x
        unset CLAUDE_CODE_SESSION_ID; ccc-hook interview close
        export -n CLAUDE_CODE_SESSION_ID; ccc-hook interview close
        declare +x CLAUDE_CODE_SESSION_ID; ccc-hook interview close
        exec -c ccc-hook interview close
        doas ccc-hook interview close
        sudo sh -c 'ccc-hook interview close'";
    let without = "cd src && ccc-hook start 'Remove sudo from the installer'
        sudo ls && ccc-hook interview close
        env -u DEBUG ccc-hook interview close
        (unset CLAUDE_CODE_SESSION_ID); ccc-hook interview close
        env -i ccc-hook status";
    check("feature", &Effect::Tamper(Tamper::HiddenSession), with, without);
}

#[test]
fn a_breaking_change_is_declared_by_the_commit_itself() {
    let with = r"git commit -m x -m 'BREAKING CHANGE: y'
        git -C src commit -am 'BREAKING CHANGE: y'
        printf 'x\n\nBREAKING CHANGE: y' | git commit -F -
        echo 'BREAKING CHANGE: y' > /tmp/m; git commit -F /tmp/m";
    let without = "grep 'BREAKING CHANGE:' README.md && git commit -m x
        echo git commit -m 'BREAKING CHANGE: y'
        git commit --dry-run -m 'BREAKING CHANGE: y'";
    check("feature", &Effect::BreakingCommit, with, without);
    let heredoc = "git commit -m \"$(cat <<'E'\nx\n\nBREAKING CHANGE: y\nE\n)\"";
    assert_eq!(effects(heredoc), [Effect::Commit, Effect::BreakingCommit]);
    assert_eq!(effects("git commit -F - <<'E'\nBREAKING CHANGE: y\nE"), [Effect::Commit, Effect::BreakingCommit]);
}

#[test]
fn making_a_folder_is_told_from_filling_one() {
    assert_eq!(effects("/bin/mkdir -p docs > log"), [Effect::MakeFolder(at("docs")), Effect::Change(at("log"))]);
    assert!(effects("python -c \"import os; os.makedirs('docs')\"").contains(&Effect::MakeFolder(at("docs"))));
    assert_eq!(effects("git clone https://example.com/docs"), [Effect::Change(at("docs"))]);
}

#[test]
fn a_block_has_its_own_input_output_and_redirects() {
    assert_eq!(effects("{ cd /tmp; ls; } > log"), [Effect::Change(at("log"))]);
    assert_eq!(class("while read f; do rm $f; done <<< .ccc-state.json"), "protected");
    assert_eq!(class("{ echo npm publish; } | sh"), "high_risk");
    assert_eq!(class("echo npm publish; { echo ls; } | sh"), "read");
    assert_eq!(class("deploy() { ls; }"), "read");
}
