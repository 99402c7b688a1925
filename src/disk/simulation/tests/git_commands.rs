//! The ways to `main` that git itself offers.

use super::{Scratch, local_target};

#[test]
fn pushes_are_resolved() {
    Scratch::new().check(
        r#"git push origin HEAD:main => origin:main F2
        git push origin +feature:refs/heads/main => origin:main F2
        git push origin @:heads/main => origin:main F2
        git push origin <F1>:main => origin:main F1
        git push origin HEAD~1:main side => origin:main F1, origin:side S
        git push origin rc:main => origin:main F2
        git push origin rc^{}:refs/heads/main => origin:main F2
        git push origin :old HEAD:main => origin:main F2
        git push origin nowhere:main => origin:main ?
        git push origin main => origin:main M
        git push --all => origin:develop M, origin:feature F2, origin:main M, origin:side S
        git push --mirror forge => forge:develop M, forge:feature F2, forge:main M, forge:side S
        git push origin 'refs/heads/s*:refs/heads/main*' => origin:mainide S
        git push origin : => origin:feature F2, origin:main M
        git push ../origin.git HEAD:main => origin:main F2
        git push https://forge.invalid/acme/shop HEAD:main => forge:main F2
        git push https://elsewhere.invalid/x.git HEAD:main => ?:main F2
        git push "$REMOTE" HEAD:main => ?:main F2
        git push . HEAD:main => main F2
        git push "$PWD" HEAD:main => main F2
        git send-pack ../origin.git HEAD:refs/heads/main => origin:main F2
        git subtree push --prefix src origin main => origin:main ?
        hub push origin HEAD:main => origin:main F2
        git -C ../linked push origin HEAD:main => origin:main S
        cd /; GIT_DIR=$OLDPWD/.git git push origin HEAD:main => origin:main F2
        git --work-tree ../notes push origin HEAD:main => origin:main F2
        git -c remote.origin.push=HEAD:main push => origin:main F2
        git -c push.default=matching push => origin:feature F2, origin:main M
        git -c push.default=upstream -c branch.feature.merge=refs/heads/main push => origin:main F2
        git config push.default upstream && git branch -u origin/main && git push => origin:main F2
        git remote add new ../x.git && git push new HEAD:main => ?:main F2
        git commit -am x && git push origin HEAD:main => feature new, origin:main ?
        git checkout -b other && git push origin other:main => origin:main F2
        git checkout <F1> && git push origin HEAD:main => origin:main F1
        TO=$(./where); git push origin HEAD:$TO => ? F2
        git push origin "${TO:0:4}" => ? ?
        git push origin "HEAD:$(git rev-parse --abbrev-ref origin/HEAD)" => ? F2
        git push $ARGUMENTS => ? ?
        cd "$THERE" && git push => ? ?
        git ship => origin:main F2
        git -c alias.up='push origin' up side:main => origin:main S
        git config alias.up '!git ship' && git up => origin:main F2
        jj git push -b main => origin:main M
        jj bookmark set main -r @ && jj git push => main ?, origin:feature F2, origin:main ?"#,
    );
}

#[test]
fn a_bare_push_follows_the_settings() {
    let scratch = Scratch::new();
    scratch.git("branch -q -u origin/main");
    scratch.check("git push\ngit push forge => forge:feature F2\ngit push origin feature => origin:feature F2");
    scratch.git("config push.default upstream");
    scratch.check(
        "git push => origin:main F2
        git push origin feature => origin:main F2
        git push origin HEAD => origin:feature F2
        git -c push.default=current push => origin:feature F2
        git -c push.default=nothing push
        git switch -c other origin/main && git cherry-pick side && git push => other picks S, origin:main ?",
    );
    scratch.git("config push.default current; config remote.pushDefault forge");
    scratch.check("git push => forge:feature F2");
    scratch.git("config branch.feature.pushRemote origin; config remote.origin.push refs/heads/side:refs/heads/main");
    scratch.check("git push => origin:main S\ngit push origin side => origin:main S");
}

#[test]
fn moves_of_a_local_branch_are_resolved() {
    Scratch::new().check(
        r#"git checkout main && git merge feature => main F2
        git switch main; git merge --squash feature; git commit -m x => main F2, main new
        git switch main && git merge --no-commit -m side feature side => main F2 S
        git checkout main && git merge - => main F2
        git checkout - && git merge feature => main F2
        git checkout main || git checkout master; git merge feature => main F2
        git checkout main && cd src && git merge origin/feature => main F1
        git checkout main && git pull && git merge feature && git push => main F2, origin:main ?
        git checkout main && git pull . feature => main F2
        git checkout main && git pull --rebase origin feature => main F1
        git push && git checkout main && git merge origin/feature => origin:feature F2, main ?
        git fetch origin feature && git checkout main && git merge FETCH_HEAD => main ?
        git checkout main && git branch -u feature && git pull => main F2
        git checkout main && git merge "$BRANCH" => main ?
        B=$(git branch --show-current); git checkout main && git merge $B => main F2
        git checkout "$BRANCH" && git merge feature => ? F2
        git checkout staging && git merge feature => staging F2
        git checkout main && git cherry-pick -x side feature => main picks S F2
        git checkout main && git cherry-pick ..feature => main picks F1 F2
        git checkout main && git rebase feature => main F2
        git rebase feature main => main F2
        git rebase --onto feature side main => main F2
        git checkout main && git am /tmp/0001.patch => main new
        git checkout main && git revert HEAD => main new
        git checkout main && git checkout feature -- . && git commit -m x => main new
        git symbolic-ref HEAD refs/heads/main && git commit -m x => main new
        git checkout main && git reset --soft feature => main F2
        git checkout main && git reset feature => main F2
        git checkout main && git subtree merge -P src feature => main ?
        git branch -f main => main F2
        git branch --force main side => main S
        git branch -M main => main F2
        git branch -C side main => main S
        git checkout -B main => main F2
        git switch -C main side => main S
        git update-ref -m x refs/heads/main HEAD => main F2
        echo "update refs/heads/main <S>" | git update-ref --stdin => main S
        git fetch . feature:main => main F2
        git fetch origin +feature:refs/heads/main => main F1
        git worktree add -B main ../trunk feature => main F2
        git worktree add ../trunk main && cd ../trunk && git merge feature => main F2
        git worktree add ../main && git -C ../main merge feature => main F2
        git worktree add .trees/a main && (cd .trees/a; git merge side); git merge side => main S, feature S
        cd ../linked && git checkout main && git merge feature => main F2
        git co main && git merge feature => main F2
        git land main => main F2
        jj bookmark move --from main --to @ => ? ?"#,
    );
}

#[test]
fn git_flow_finishes_on_its_own_branches() {
    let scratch = Scratch::new();
    scratch.git("branch hotfix/1.1 side; branch f-export");
    scratch.check("git flow hotfix finish -m done 1.1 => main S, develop S\ngit flow feature finish => develop F2");
    scratch.git("config gitflow.branch.develop main; config gitflow.prefix.feature f-");
    scratch.check("git flow feature finish export => main F2");
}

#[test]
fn a_local_target_is_told_only_where_it_is_certain() {
    let scratch = Scratch::new();
    for (command, expected) in [
        ("git commit -m x", Some("feature")),
        ("git -C ../linked merge feature", Some("side")),
        ("git checkout -b other && git commit -m x", Some("other")),
        (
            "git worktree add ../trunk main && cd ../trunk && git merge feature",
            Some("main"),
        ),
        ("git branch -f main side", Some("main")),
        ("git checkout staging && git commit -m x", None),
        ("cd $THERE && git commit -m x", None),
        ("git push", None),
    ] {
        let (tool, input) = super::shell_call(command);
        assert_eq!(
            local_target(&scratch.branch_commands(tool, input)[0]).as_deref(),
            expected,
            "{command}"
        );
    }
}

#[test]
fn a_long_call_hides_no_landing() {
    let scratch = Scratch::new();
    for noise in [
        "git branch b#",
        "git -C ../notes commit -m #",
        "git unheard-of-#",
    ] {
        let noise: String = (0..70)
            .map(|n| noise.replace('#', &n.to_string()) + "\n")
            .collect();
        let (tool, input) = super::shell_call(&format!("{noise}git ship"));
        assert!(
            scratch
                .updates(&scratch.branch_commands(tool, input))
                .contains("? ?"),
            "{noise}"
        );
    }
}
