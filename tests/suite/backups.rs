//! Work that a call throws away comes back by the command that was shown. The commands really run.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::harness::*;

const MINE: &str = "an afternoon's work\n";

/// The person has changed `src/app.py`, and has untracked and ignored files.
fn with_unsaved_work() -> Session {
    let s = session();
    s.commit(".gitignore", ".env\ndata/\ndist/\n*.log\n");
    for name in [
        "src/app.py",
        "notes/plan.md",
        "src/build/mod.rs",
        ".env",
        "data/orders.csv",
    ] {
        s.put(name, MINE);
    }
    s
}

impl Session {
    /// Runs the command as if the person had confirmed it, and returns the notice before it.
    fn discard(&self, command: &str) -> String {
        let before = self.bash(command);
        assert_ne!(before.verdict(), "deny", "{command}: {before:#?}");
        self.sh(command);
        self.ran("Bash", json!({"command": command}));
        before.notice()
    }

    #[track_caller]
    fn restore(&self, notice: &str) {
        let (_, command) = notice.rsplit_once("back: ccc-hook ").unwrap();
        self.at("../home").person(command).ok();
    }
}

#[test]
fn each_way_to_lose_a_file_backs_up_that_file_alone() {
    let ways = [
        ("rm notes/plan.md", "notes/plan.md"),
        ("rm -rf notes", "notes/plan.md"),
        ("cd notes && rm *.md", "notes/plan.md"),
        ("rm -rf src/build", "src/build/mod.rs"),
        ("rm data/orders.csv", "data/orders.csv"),
        ("rm -r data", "data/orders.csv"),
        ("find . -name 'pl*.md' -delete", "notes/plan.md"),
        ("find notes -type f | xargs rm", "notes/plan.md"),
        ("cp .gitignore .env", ".env"),
        (
            "cp .gitignore plan.md && mv plan.md notes/",
            "notes/plan.md",
        ),
        (
            "ln -sf /dev/null notes/plan.md && rm notes/plan.md",
            "notes/plan.md",
        ),
        ("git show HEAD:src/app.py > src/app.py", "src/app.py"),
        ("echo x | tee .env", ".env"),
        (": > .env", ".env"),
        ("truncate -s 0 .env", ".env"),
        ("sort -o .env .gitignore", ".env"),
        ("git restore .", "src/app.py"),
        ("git checkout -- src", "src/app.py"),
        ("git checkout -f main", "src/app.py"),
        ("git reset --hard", "src/app.py"),
        ("git rm -qf src/app.py", "src/app.py"),
        ("git clean -fd notes", "notes/plan.md"),
        ("git clean -fdX data", "data/orders.csv"),
    ];
    for command in [
        "git add -A && git reset --hard",
        "git add -A && git rm -rfq .",
        "mv notes/plan.md old.md && rm old.md",
    ] {
        let s = with_unsaved_work();
        let notice = s.discard(command);
        assert!(!s.has("notes/plan.md"), "{command}");
        s.restore(&notice);
        assert_eq!(s.read("notes/plan.md"), MINE, "{command}");
    }
    for (command, file) in ways
        .into_iter()
        .chain([("git diff | git apply -R", "src/app.py")])
    {
        let s = with_unsaved_work();
        let notice = s.discard(command);
        assert!(
            notice.contains(&format!("back: {file}. ")),
            "{command}: {notice}"
        );
        assert_ne!(s.read(file), MINE, "{command}");
        s.restore(&notice);
        assert_eq!(s.read(file), MINE, "{command}");
    }
}

#[test]
fn what_git_or_a_build_can_bring_back_needs_none() {
    let s = with_unsaved_work();
    for name in [
        "dist/app.js",
        "target/debug/app",
        "src/__pycache__/app.pyc",
        "run.log",
    ] {
        s.put(name, "generated\n");
    }
    for command in [
        "rm .gitignore",
        "rm -rf dist target src/__pycache__",
        "rm run.log",
        "echo x >> notes/plan.md",
        "echo x > notes/new.md",
        "mv notes/plan.md notes/renamed.md",
        "cp -n .gitignore .env",
        "git checkout main",
    ] {
        s.bash(command).silent();
    }
}

#[test]
fn the_sessions_own_files_need_none_until_someone_else_changes_them() {
    let s = session();
    let edit =
        json!({"file_path": s.root.join("scratch.py"), "old_string": "a", "new_string": "b"});
    let edited_to = |content| {
        s.tool("Edit", edit.clone()).silent();
        s.put("scratch.py", content);
        s.ran("Edit", edit.clone());
    };
    s.call("echo a > scratch.py").silent();
    edited_to("b\n");
    s.bash("rm scratch.py").silent();
    s.write("scratch.py", "c\n").silent();
    s.other("B").bash("rm scratch.py").tells("scratch.py");

    s.put("scratch.py", MINE);
    edited_to("the person's, and edited\n");
    s.write("scratch.py", "c\n").tells("scratch.py");
}

#[test]
fn a_backup_is_private_and_out_of_gits_reach() {
    let s = with_unsaved_work();
    s.person("explain --command 'rm .env'").ok();
    s.person("backups").ok().says("no backups");
    let objects = s.agent_git("count-objects").out;

    let notice = s.discard("rm .env && git restore .");

    assert_eq!(s.agent_git("count-objects").out, objects);
    let store = fs::metadata(s.home.join(".local/state/ccc-hook/backups")).unwrap();
    assert_eq!(store.permissions().mode() & 0o077, 0);
    let (_, command) = notice.rsplit_once("back: ").unwrap();
    s.person("backups")
        .ok()
        .says(".env, src/app.py")
        .says(command);
    assert_eq!(s.logged("work_saved"), 1);
}

#[test]
fn restoring_backs_up_what_it_overwrites() {
    let s = with_unsaved_work();
    let notice = s.discard("echo newer > .env");
    let (_, command) = notice.rsplit_once("back: ccc-hook ").unwrap();

    let restored = s.person(command).ok();
    s.restore(restored.out.lines().next().unwrap());

    assert_eq!(s.read(".env"), "newer\n");
    s.person("backups restore ../x")
        .refuses("`ccc-hook backups` lists");
}

#[test]
fn a_staged_version_comes_back_beside_the_file() {
    let s = session();
    s.put("src/app.py", "staged\n");
    s.git("add src");
    s.put("src/app.py", MINE);

    s.restore(&s.discard("git reset --hard"));

    assert_eq!(
        [s.read("src/app.py"), s.read("src/app.py.staged")],
        [MINE, "staged\n"]
    );
}

#[test]
fn an_ignored_file_that_another_branch_tracks_is_in_danger() {
    let s = session();
    s.commit("local.toml", "shared\n");
    s.git("checkout -q main");
    s.put(".git/info/exclude", "local.toml\n");
    s.put("local.toml", MINE);

    s.restore(&s.discard("git checkout -q feature"));

    assert_eq!(s.read("local.toml"), MINE);
}

#[test]
fn a_conflict_that_is_half_resolved_survives_backing_out() {
    let s = session();
    s.commit("src/app.py", "ours\n");
    s.git("checkout -q main");
    s.commit("src/app.py", "theirs\n");
    s.agent_git("rebase main feature").exits(1);
    s.put("src/app.py", MINE);

    s.restore(&s.discard("git rebase --abort"));

    assert_eq!(s.read("src/app.py"), MINE);
}

#[test]
fn work_inside_a_submodule_comes_back() {
    for command in [
        "git submodule update --force",
        "git submodule foreach git reset --hard",
        "git restore --recurse-submodules .",
        "rm lib/src/app.py",
    ] {
        let s = session().with_origin();
        s.git("-c protocol.file.allow=always submodule -q add ./ lib");
        s.git("commit -q -m lib");
        s.put("lib/src/app.py", MINE);

        let notice = s.discard(command);
        assert_ne!(s.read("lib/src/app.py"), MINE, "{command}");
        s.restore(&notice);
        assert_eq!(s.read("lib/src/app.py"), MINE, "{command}");
    }
}

#[test]
fn stashes_and_branches_come_back_after_git_has_dropped_their_commits() {
    let s = session();
    s.commit("src/new.py", MINE);
    for number in ["one", "two"] {
        s.put("src/app.py", number);
        s.git(&format!("stash push -q -m {number}"));
    }
    s.git("checkout -q main");
    let stashes = s.agent_git("stash list").out;

    let notice = s.discard("git stash clear && git branch -D feature");
    s.git("reflog expire --expire=now --all");
    s.git("gc -q --prune=now");
    s.restore(&notice);

    assert_eq!(s.agent_git("stash list").out, stashes);
    assert_eq!(s.agent_git("show feature:src/new.py").out, MINE);
}

#[test]
fn a_worktree_comes_back_with_its_files() {
    let s = session();
    let other = s.worktree("export", "B");
    other.put("notes.md", MINE);

    s.restore(&s.discard("git worktree remove --force ../export"));

    assert_eq!(other.read("notes.md"), MINE);
    other.agent_git("status").ok();
}

#[test]
fn work_that_one_call_commits_and_drops_is_saved() {
    let s = with_unsaved_work();
    s.bash("git checkout -b t && git commit -am w && git checkout main && git branch -D t")
        .tells("src/app.py");
}

#[test]
fn what_cannot_be_saved_is_confirmed() {
    let s = with_unsaved_work();
    s.bash("git -C \"$(pick-one)\" restore .")
        .asks("[unsaved-work]");

    fs::File::create(s.root.join("video.mp4"))
        .unwrap()
        .set_len(201 << 20)
        .unwrap();
    s.bash("rm video.mp4").asks("200 MiB");

    s.put(
        ".claude/settings.json",
        r#"{"permissions": {"deny": ["Read(./.env)"]}}"#,
    );
    s.bash("rm .env").asks("may not read");

    s.put("../home/.local", "no folder");
    s.bash("rm notes/plan.md").asks("[unsaved-work]");
}

#[test]
fn refs_that_hold_backups_are_listed_too() {
    let s = session();
    s.commit("src/new.py", MINE);
    s.git("update-ref refs/ccc/saved/20260102T030405Z-1a2b3c4d5e HEAD");

    s.person("backups").ok().says("1a2b3c4d5e  src/new.py");
}
