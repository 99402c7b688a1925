//! Pull requests, stacks and the forges' APIs. A script stands in for `gh`, or nothing does.

use super::Scratch;

#[test]
fn forges_are_resolved_without_gh() {
    Scratch::new().check(
        r#"gh pr merge --squash => base(feature) F1
        gh pr merge --auto -m side => base(side) S
        git commit -am x && git push && gh pr merge => feature new, origin:feature ?, base(feature) ?
        gh pr checkout 7 && gh pr merge => ? ?
        gh pr merge 7 => request(feature) F2
        gh pr merge "$N" => request(feature) F2
        cd / && gh -R acme/shop pr merge side => base(side) S
        glab mr merge 3 => request(feature) F2
        glab mr create --auto-merge => base(feature) F2
        glab mr create --auto-merge -s side -b main => origin:main S
        hub pr merge 7 => request(feature) F2
        tea pr merge -s squash 7 => request(feature) F2
        az repos pr update --id 7 --status completed => request(feature) F2
        az repos pr create --auto-complete true --target-branch main => origin:main F2
        git push -o merge_request.auto_merge => origin:feature F2, base(feature) F2
        git push -o merge_request.auto_merge -o merge_request.target=main origin side => origin:side S, origin:main S
        gt merge => base(feature) F2
        gt submit --merge-when-ready => base(feature) F2
        git town ship side => base(side) S
        git spr merge => base(feature) F2
        gs branch merge --branch side => base(side) S
        ghstack land https://forge.invalid/acme/shop/pull/7 => request(feature) F2
        gh api -X PUT repos/acme/shop/pulls/7/merge => request(feature) F2
        gh api -X PUT repos/$REPO/pulls/7/merge => request(feature) F2
        gh api repos/{owner}/{repo}/merges -f base=main -f head=side => origin:main S
        gh api -X PATCH repos/acme/shop/git/refs/heads/main -f sha=<F1> => forge:main F1
        gh api -X PUT repos/acme/shop/contents/src/app.py -f message='on branch=x' -f content=eA== => forge:main ?
        gh api -X PUT repos/acme/shop/contents/a -f branch=side => forge:side ?
        curl -X PUT https://api.github.com/repos/acme/shop/contents/a -d '{"branch": "main"}' => forge:main ?
        curl -X PUT https://gitlab.invalid/api/v4/projects/12/merge_requests/3/merge => request(feature) F2
        glab api projects/acme%2Fshop/repository/commits -f branch=main => forge:main ?
        gh api graphql -f query='mutation { enablePullRequestAutoMerge(input: {}) { id } }' => request(feature) F2
        gh api graphql -f query='mutation { createCommitOnBranch(input: {branch: {branchName: "main"}}) }' => origin:main ?
        gh api graphql -f query='mutation { updateRef(input: {refId: "x", oid: "<S>"}) }' => ? S
        mcp__github__merge_pull_request {"owner": "acme", "repo": "shop", "pullNumber": 7} => request(feature) F2
        mcp__github__push_files {"owner": "acme", "repo": "shop", "branch": "main"} => forge:main ?
        mcp__git__git_push {"branch": "side", "remoteBranch": "main"} => origin:main S"#,
    );
}

#[test]
fn their_look_alikes_move_nothing() {
    Scratch::new().check(
        r#"gh pr create --base main --title merge
        gh pr merge --disable-auto
        gh pr view 7 --json mergeable
        gh -R other/repo pr merge 7
        GH_REPO=other/repo gh pr merge
        gh pr merge https://forge.invalid/other/repo/pull/7
        glab mr create --target-branch main
        gt submit
        git town sync
        gh api repos/acme/shop/pulls/7/merge
        gh api repos/acme/shop/contents/src/app.py
        gh api -X PUT repos/other/repo/contents/a
        gh api repos/acme/shop/git/refs -f ref=refs/tags/v1 -f sha=<F1>
        gh api repos/acme/shop/pulls/7/comments -f body=merge
        gh api graphql -f query='{ repository { mergeCommitAllowed } }'
        curl -X POST http://localhost:3000/api/v1/contents/7 -d x=1
        mcp__github__merge_pull_request {"owner": "other", "repo": "repo", "pullNumber": 7}
        mcp__github__disable_auto_merge {}"#,
    );
}

#[test]
fn a_pull_request_holds_what_only_the_remote_has() {
    let scratch = Scratch::new();
    scratch.git("update-ref refs/remotes/origin/feature side; update-ref refs/remotes/origin/theirs feature~1");
    scratch.check("gh pr merge => base(feature) S\ngh pr merge theirs => base(theirs) F1");
}

#[cfg(unix)]
#[test]
fn gh_tells_what_a_number_stands_for() {
    use std::os::unix::fs::PermissionsExt;
    use std::time::{Duration, Instant};

    let mut scratch = Scratch::new();
    let script = format!(
        r#"#!/bin/sh
        echo "$3" >> ../asked
        answer() {{ echo "{{\"baseRefName\": \"main\", \"headRefName\": \"$1\", \"headRefOid\": \"$2\"}}"; }}
        case "$3" in
            1 | */pull/1) answer feature {known} ;;
            2) answer side {missing} ;;
            3) answer theirs {missing} ;;
            4) echo nonsense ;;
            5) exec sleep 60 ;;
            *) exit 1 ;;
        esac"#,
        known = scratch.git("rev-parse feature~1"),
        missing = "1".repeat(40),
    );
    std::fs::write(&scratch.gh.program, script).unwrap();
    std::fs::set_permissions(&scratch.gh.program, std::fs::Permissions::from_mode(0o755)).unwrap();

    scratch.check(
        "gh pr merge => base(feature) F1\ngh pr merge side => base(side) S\nglab mr merge 1 => request(feature) F2",
    );
    assert!(!scratch.root.with_file_name("asked").exists());
    scratch.check(
        "gh pr merge 1 => origin:main F1
        gh pr merge https://forge.invalid/acme/shop/pull/1 => forge:main F1
        gh api -X PUT repos/acme/shop/pulls/1/merge => forge:main F1
        git push && gh pr merge 1 => origin:feature F2, origin:main F2
        git commit -am x && git push && gh pr merge 1 => feature new, origin:feature ?, origin:main ?
        gh pr merge 2 => origin:main S
        gh pr merge 3 => origin:main ?
        gh pr merge 4 => request(feature) F2
        gh pr merge 6 => request(feature) F2",
    );
    scratch.gh.time_limit = Duration::from_millis(100);
    let start = Instant::now();
    scratch.check("gh pr merge 5 => request(feature) F2");
    assert!(start.elapsed() < Duration::from_secs(30));
}
