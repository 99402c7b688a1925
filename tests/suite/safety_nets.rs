//! What is saved, confirmed or noticed beside the gates: discarded work, git's hooks, breaches and
//! changed settings.

use crate::harness::*;

fn add_git_hook(s: &Session, name: &str) {
    s.put(&format!(".git/hooks/{name}"), "#!/bin/sh\nexit 1\n");
    run(
        s.shell("chmod").arg("+x").arg(format!(".git/hooks/{name}")),
        "",
    )
    .ok();
}

fn ran(s: &Session, command: &str) -> Reply {
    s.ran("Bash", json!({"command": command}))
}

#[test]
fn discarded_work_comes_back_by_the_command_that_was_shown() {
    let s = session();
    s.put("src/app.py", "a day's work\n");
    s.person("explain --command 'git restore .'").ok();
    assert!(!s.root.join(".git/refs/ccc").exists());

    let reply = s.bash("git restore .");
    assert_eq!(reply.verdict(), "pass");
    s.git("restore .");
    s.bash("git restore .").silent();
    let notice = reply.notice();
    let (_, restore) = notice.split_once("back: ").unwrap();
    run(s.shell("sh").args(["-c", restore]), "").ok();
    assert_eq!(s.read("src/app.py"), "a day's work\n");
    assert_eq!(s.logged("work_saved"), 1);
}

#[test]
fn what_is_high_risk_is_saved_too_and_what_cannot_be_saved_is_confirmed() {
    let s = session();
    s.put("src/app.py", "a day's work\n");
    s.bash("git reset --hard")
        .asks("High risk")
        .tells("saved first");
    s.bash("git -C \"$(pick-one)\" restore .")
        .asks("[unsaved-work]");
}

#[test]
fn skipping_a_git_hook_is_confirmed_where_there_is_one_to_skip() {
    let s = session().executing(TASKS);
    add_git_hook(&s, "pre-push");
    s.bash("git commit --no-verify -m wip").silent();
    s.bash("git push --force --no-verify origin side")
        .asks("High risk")
        .asks("git hooks");
    add_git_hook(&s, "pre-commit");
    s.bash("git commit --no-verify -m wip")
        .asks("[skips-git-hooks]");
    s.person("report --format json")
        .ok()
        .never_says("hooks_skipped");
    ran(&s, "git commit --no-verify -m wip");
    s.person("report --format json").says("hooks_skipped");
}

#[test]
fn production_data_is_confirmed_once_a_session() {
    let s = session();
    let query = "psql -h prod-db.example.com -c 'select 1'";
    s.bash(query).asks("[production-data]");
    s.bash(query).asks("[production-data]");
    ran(&s, query);
    s.bash("pg_dump shop_production").silent();
    s.other("B").bash(query).asks("[production-data]");
}

#[test]
fn a_committed_breach_is_reported_once_among_overlapping_calls() {
    let s = session().at_gate_1();
    s.bash("./a.sh");
    s.bash("./b.sh");
    s.put("src/app.py", "total = 2\n");
    s.git("commit -qam sneak");
    s.bash("./c.sh");
    ran(&s, "./a.sh").tells("src/app.py");
    ran(&s, "./b.sh").silent();
    ran(&s, "./c.sh").silent();
}

#[test]
fn the_sandboxs_placeholders_are_no_breach() {
    let s = session().at_gate_1();
    s.bash("./a.sh");
    s.put(".bashrc", "");
    s.put(".mcp.json", "");
    ran(&s, "./a.sh").silent();
    s.bash("./a.sh");
    s.put(".bashrc", "alias ls=rm\n");
    ran(&s, "./a.sh").tells(".bashrc");
}

#[test]
fn a_skills_inline_command_is_judged_and_never_asked_about() {
    let s = session().at_gate_1();
    let inline = |command| {
        s.hook(
            "pre-tool",
            "PreSkillShellCommand",
            json!({"tool_name": "Bash", "tool_input": {"command": command}}),
        )
    };
    inline("touch src/new.py")
        .denies("[gate-closed]")
        .says("PreSkillShellCommand");
    inline("vercel --prod").denies("allow");
    inline("ccc-hook status").silent();
}

#[test]
fn a_settings_change_that_disables_the_hooks_is_blocked() {
    let s = session();
    s.person("init").ok();
    s.start();
    let changed = || {
        s.hook(
            "pre-tool",
            "ConfigChange",
            json!({"file_path": "settings.json"}),
        )
    };
    s.put(".claude/settings.local.json", r#"{"model": "other"}"#);
    changed().silent();
    s.put(
        ".claude/settings.local.json",
        r#"{"disableAllHooks": true}"#,
    );
    changed().blocks("new session");
    s.remove(".claude/settings.local.json");
    let settings = s.read(".claude/settings.json");
    for weakened in [
        "{}".to_owned(),
        settings.replace("\"Stop\"", "\"Other\""),
        settings.replace("Bash|", ""),
    ] {
        s.put(".claude/settings.json", weakened);
        changed().blocks("new session");
    }
    ran(&s, "ls").tells("switch the gates off");
    s.hook(
        "session-start",
        "SessionStart",
        json!({"source": "compact"}),
    );
    changed().blocks("new session");
    assert_eq!(s.logged("denied"), 5);
}

#[test]
fn a_breach_is_looked_for_where_the_call_began_and_after_a_confirmed_call() {
    let s = session().at_gate_1();
    s.commit(".github/ci.yml", "on: push\n");
    let other = s.worktree("other", "B").other("A");
    other.put("src/app.py", "of the other checkout\n");
    s.bash("./a.sh");
    ran(&other, "./a.sh").silent();
    s.bash("./a.sh && terraform destroy").asks("High risk");
    s.put(".github/ci.yml", "");
    ran(&s, "./a.sh && terraform destroy").tells(".github/ci.yml");
}

#[test]
fn work_that_one_call_commits_and_drops_is_saved() {
    let s = session();
    s.put("src/app.py", "a day's work\n");
    s.bash("git checkout -b t && git commit -am w && git checkout main && git branch -D t")
        .tells("saved first");
}

#[cfg(unix)]
#[test]
fn a_new_log_is_for_its_owner_only() {
    use std::os::unix::fs::PermissionsExt;
    let s = session().at_gate_1();
    let permissions = s.root.join(LOG).metadata().unwrap().permissions();
    assert_eq!(permissions.mode() & 0o077, 0);
}
