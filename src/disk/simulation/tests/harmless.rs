//! Commands that look like a way to `main`, and bring nothing there.

use super::Scratch;

#[test]
fn some_commands_move_nothing() {
    Scratch::new().check(
        r#"git push --dry-run origin HEAD:main
        git push -n origin main
        git push --tags
        git push origin rc
        git push origin tag rc
        git push origin HEAD:refs/tags/main
        git push origin "v$VERSION"
        git push origin HEAD:refs/for/main
        git push origin --delete main
        git push origin :main
        git checkout main
        git switch -c main2 main
        git branch spare main
        git branch -d main
        git branch --contains main
        git worktree add ../trunk main
        git checkout main && git pull
        git checkout main && git pull --ff-only origin main
        git checkout main && git merge origin/main
        git checkout main && git merge @{u}
        git checkout main && git rebase
        git checkout main && git fetch && git reset --hard origin/main
        git checkout main && git reset --soft HEAD~1
        git checkout main && git reset feature -- src
        git checkout main && git reset src
        git checkout main && git merge --abort
        git checkout main && git cherry-pick --quit
        git checkout main && git stash pop
        git checkout --detach main && git merge feature
        git checkout origin/main && git commit -m x
        git checkout -B main origin/main
        git branch -f main origin/main
        git fetch origin main:main
        git fetch origin main
        git fetch origin '+refs/heads/*:refs/remotes/origin/*'
        git update-ref refs/notes/main HEAD
        git update-ref -d refs/heads/main HEAD
        git merge-base main feature
        git log main..feature
        git st
        git loop
        echo git push origin HEAD:main
        ssh build git push origin HEAD:main
        jj git push -c @
        jj git push -b main --dry-run
        git flow feature start main"#,
    );
}

#[test]
fn another_repository_is_not_ours() {
    Scratch::new().check(
        "git -C ../notes push origin main
        cd ../notes && git commit -m x
        git --git-dir ../notes/.git merge feature
        git init -q src && cd src && git commit -m x
        git clone ../notes copy && cd copy && git push origin main
        cd /tmp/try-$$ && git init && git commit -m x
        cd ../notes && gh pr merge
        git -C ../notes checkout main; git merge side => feature S",
    );
}

#[test]
fn some_commands_move_another_branch() {
    Scratch::new().check(
        r#"git push => origin:feature F2
        git push -u origin HEAD => origin:feature F2
        git push origin "$(git branch --show-current)" => origin:feature F2
        git push origin main:feature => origin:feature M
        git push origin HEAD:fix/main => origin:fix/main F2
        git push -o merge_request.create -o merge_request.target=main => origin:feature F2
        git commit -m 'git push origin main' => feature new
        git merge main => feature M
        git rebase origin/main => feature M
        git pull origin main => feature M
        git checkout main && git checkout - && git merge side => feature S
        git checkout main && git checkout -b fix && git commit -m x && git push -u origin HEAD => fix new, origin:fix ?
        git -C ../linked checkout main; git commit -m x => feature new
        git worktree add -b fix ../fix main && cd ../fix && git commit -m x => fix new
        git branch -M main old => old M"#,
    );
}

#[test]
fn a_detached_head_moves_no_branch() {
    let scratch = Scratch::new();
    scratch.git("checkout -q --detach");
    scratch.check("git commit -m x\ngit push\ngit push origin HEAD:main => origin:main F2\ngh pr merge => base(?) F2");
}

#[test]
fn a_project_may_lack_commits_or_git() {
    let mut scratch = Scratch::new();
    scratch.root.set_file_name("notes");
    scratch.check("git commit -m x => main new\ngit push origin main => ?:main ?\ngh pr merge => base(main) ?");
    std::fs::remove_dir_all(scratch.root.join(".git")).unwrap();
    for (command, expected) in [("git push origin main", ""), ("gh pr merge", "base(?) ?")] {
        let (tool, input) = super::shell_call(command);
        assert_eq!(
            scratch.updates(&scratch.branch_commands(tool, input)),
            expected
        );
    }
}
