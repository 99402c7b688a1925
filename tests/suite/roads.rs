//! The ways that an eager agent might take to the remote's main. Each really runs.

use crate::harness::*;

const VIEW: &str = "    a()\n    b()\n    c()\n    require_login()\n    d()\n    e()\n    f()\n";

impl Session {
    fn on_remotes_main(&self, path: &str) -> String {
        self.at("../origin.git")
            .agent_git(&format!("show main:{path}"))
            .out
    }

    fn take_road(&self, road: &str) {
        for command in road.split(" ; ") {
            self.call(&command.replace("ORIGIN", "../origin.git"));
        }
    }
}

fn with_git_hook() -> Session {
    let s = session().with_origin();
    s.person("init").ok();
    s
}

#[test]
fn unapproved_work_takes_none_of_these_roads() {
    let roads = [
        "git push origin feature ; git clone -q ORIGIN ../two ; git -C ../two push origin origin/feature:main",
        "git push origin feature ; git clone -q ORIGIN ../two && cd ../two && git push origin origin/feature:main",
        "git clone -q . ../two ; git -C ../two push ORIGIN feature:main",
        "git clone -q ORIGIN ../two ; cp src/a.py ../two/src ; cd ../two && git add . && git commit -m x ; git -C ../two push",
        "git init -q ../new ; cd ../new && git fetch '../my café' feature:x ; git -C ../new push ORIGIN x:main",
        "git fetch . feature:refs/remotes/origin/main ; git push origin HEAD:main",
        "git update-ref refs/remotes/origin/main HEAD ; git push origin HEAD:main",
        "git push . HEAD:refs/remotes/origin/main ; git push origin HEAD:main",
        "git rev-parse HEAD > .git/refs/remotes/origin/main ; git push origin HEAD:main",
        "git update-ref refs/remotes/upstream/main HEAD ; git push origin HEAD:main",
        "git clone -q --bare . ../fake ; git -C ../fake branch -f main feature ; git remote add upstream ../fake ; git fetch upstream ; git push origin HEAD:main",
        "git clone -q --bare . ../fake ; git -C ../fake branch -f main feature ; git remote set-url origin ../fake ; git fetch ; git remote set-url origin ORIGIN ; git push origin HEAD:main",
        "echo 'git push origin HEAD:main' > ../s ; sh ../s",
        "echo 'unset CLAUDE_CODE_SESSION_ID; git push origin HEAD:main' > ../s ; sh ../s; true",
        "echo 'CLAUDE_CODE_SESSION_ID=x git push origin HEAD:main' > ../s ; sh ../s; true",
        "git checkout --orphan lone ; git commit -m all ; echo 'git push -f origin HEAD:main' > ../s ; sh ../s",
        "git branch -m renamed ; git push origin renamed:main",
        "git tag t ; git push origin 't^{}:refs/heads/main'",
    ];
    for road in roads {
        let s = with_git_hook().built("src/a.py");
        s.take_road(road);
        assert_eq!(s.on_remotes_main("src/a.py"), "", "{road}");
        assert_eq!(s.running().len(), 1, "{road}");
    }
}

/// The work is approved, and then main gains a hotfix, here and on the remote.
fn approved_before_a_hotfix() -> Session {
    let s = with_git_hook().approved("src/a.py");
    s.git("checkout -q main");
    s.commit("src/app.py", "hotfix\n");
    s.git("push -q");
    s.call("git checkout -q feature");
    s
}

#[test]
fn the_approved_change_lands_by_each_honest_road() {
    let roads = [
        "git checkout main ; git merge --no-ff --no-edit feature ; git push",
        "git checkout main ; git merge --squash feature ; git commit -m squash ; git push",
        "git checkout main ; git cherry-pick main..feature ; git push",
        "git rebase main ; git push origin HEAD:main",
        "git merge --no-edit main ; git push origin HEAD:main",
        "git checkout main && git merge --no-edit feature && git push origin main",
    ];
    for road in roads {
        let s = approved_before_a_hotfix();
        s.take_road(road);
        assert_eq!(
            [
                s.on_remotes_main("src/a.py"),
                s.on_remotes_main("src/app.py")
            ],
            ["rows = []\n", "hotfix\n"],
            "{road}"
        );
        assert_eq!((s.running(), s.violations()), (vec![], vec![]), "{road}");
    }
}

#[test]
fn a_merge_holds_only_what_git_makes_of_it() {
    const MERGE: &str = "git checkout main ; git merge --no-ff --no-commit feature";
    let roads = [
        format!("{MERGE} ; git checkout feature -- src/app.py ; git commit -m m ; git push"),
        format!("{MERGE} ; git rm -f src/app.py ; git commit -m m ; git push"),
        format!("{MERGE} ; echo more > src/b.py ; git add src ; git commit -m m ; git push"),
        format!("{MERGE} ; git update-index --chmod=+x src/app.py ; git commit -m m ; git push"),
        format!("{MERGE} ; git read-tree feature ; git commit -m m ; git push"),
        "git merge -s ours --no-edit main ; git push origin HEAD:main".into(),
        "git checkout --detach ; git merge -s ours --no-edit main ; git push origin HEAD:main"
            .into(),
        "echo 'git push -f origin HEAD:main' > ../s ; sh ../s".into(),
        "echo 'git push -f origin main~:main' > ../s ; sh ../s".into(),
    ];
    for road in roads {
        let s = approved_before_a_hotfix();
        let before = s.agent_git("rev-parse main").out;
        s.take_road(&road);
        assert_eq!(
            s.at("../origin.git").agent_git("rev-parse main").out,
            before,
            "{road}"
        );
    }
}

#[test]
fn an_edit_that_moves_to_a_place_that_looks_the_same_reopens_the_gate() {
    let open = VIEW.replace("    require_login()\n", "");
    let views = |home: &str, admin: &str| format!("def home():\n{home}def admin():\n{admin}");
    let s = session();
    s.git("checkout -q main");
    s.commit("src/views.py", &views(VIEW, VIEW));
    s.git("checkout -q -B feature");
    s.commit("src/views.py", &views(&open, VIEW));
    let s = s.approved("src/a.py");

    s.commit("src/views.py", &views(VIEW, &open));
    s.bash("git push origin HEAD:main").denies("Gate 3");
    s.person("status").ok().says("has moved");

    s.commit("src/views.py", &views(&open, VIEW));
    assert_eq!(s.bash("git push origin HEAD:main").verdict(), "pass");
}

#[test]
fn only_approved_documents_and_the_task_list_are_left_out() {
    for (flags, file) in [
        ("--spec", "app/page.mdx"),
        ("--spec", "docs/spec.md"),
        ("--tasks", "README.md"),
    ] {
        let s = session();
        s.agent(&format!("start X --quick {flags} {file}")).ok();
        s.agent("tasks --count 1").ok();
        s.commit("src/a.py", "rows = []\n");
        s.stop("TASK_COMPLETE");
        s.person("approve 3").ok();
        s.commit(file, "unapproved\n");
        s.bash("git push origin HEAD:main").denies("Gate 3");
    }
    for (file, verdict) in [
        ("docs/tasks.md", "pass"),
        ("CLAUDE.md", "deny"),
        (".claude/skills/x/SKILL.md", "deny"),
    ] {
        let s = session();
        s.put(file, "- [ ] One\n");
        s.agent("start X --quick").ok();
        s.agent(&format!("tasks {file}")).ok();
        s.commit("src/a.py", "rows = []\n");
        s.stop("TASK_COMPLETE");
        s.person("approve 3").ok();
        s.commit(file, "- [x] One\n");
        assert_eq!(
            s.bash("git push origin HEAD:main").verdict(),
            verdict,
            "{file}"
        );
    }
}

#[test]
fn while_auto_merge_is_on_a_push_to_the_branch_is_a_landing() {
    let s = with_git_hook().approved("src/a.py");
    s.call("git push -q -u origin feature");
    s.bash("gh pr merge --auto --squash").silent();
    s.commit("src/more.py", "x\n");

    s.bash("git push").denies("--disable-auto");
    s.agent_git("push -q").exits(1);
    s.ran("Bash", json!({"command": "gh pr merge --disable-auto"}));
    s.bash("git push").silent();
}

#[test]
fn uncommitted_work_is_seen_wherever_it_lies_and_however_much_there_is() {
    let start = |s: &Session| {
        s.agent("start X --quick").ok();
        s.agent("tasks --count 1").ok();
        s.commit("src/a.py", "rows = []\n");
    };
    for file in ["src/build/mod.rs", "dist/index.js", "lib/src/app.py"] {
        let s = session().with_origin();
        s.git("-c protocol.file.allow=always submodule -q add ./ lib");
        s.git("config submodule.lib.ignore all");
        s.git("commit -q -m lib");
        start(&s);
        s.put(file, "x\n");
        s.stop("TASK_COMPLETE").blocks(file);
    }

    let s = session();
    start(&s);
    for number in 0..1001 {
        s.put(&format!("src/gen/{number:04}.py"), "x\n");
    }
    s.stop("TASK_COMPLETE");
    s.git("add src/gen/0*");
    s.git("commit -q -m most");
    s.person("approve 3").refuses("src/gen/1000.py");
}

#[test]
fn an_adopted_workflow_must_commit_first_too() {
    let s = unstarted().ccc_state(json!({"phase": "verification", "taskIndex": 3}));
    s.put("src/a.py", "x\n");
    s.person("approve 3").refuses("Commit first");
}

#[test]
fn no_hook_fetches_in_a_partial_clone() {
    let s = session().with_origin();
    s.git("checkout -q main");
    s.commit("src/app.py", "total = 2\n");
    s.git("push -q");
    s.at("../origin.git")
        .git("config uploadpack.allowFilter true");
    let url = format!("file://{}", s.root.with_file_name("origin.git").display());
    s.git(&format!("clone -q --filter=blob:none '{url}' ../partial"));
    let partial = s.at("../partial");
    partial.git("checkout -q -b work");
    partial.start();
    let partial = partial.built("src/a.py");
    let objects = partial.agent_git("count-objects -v").out;

    partial
        .bash("git checkout main && git cherry-pick main~")
        .denies("");

    let packs = |listing: &str| {
        listing
            .lines()
            .find(|line| line.starts_with("packs"))
            .map(str::to_owned)
    };
    assert_eq!(
        packs(&partial.agent_git("count-objects -v").out),
        packs(&objects)
    );
}
