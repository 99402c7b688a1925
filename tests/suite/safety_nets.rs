//! What is confirmed or noticed beside the gates: git's hooks, secrets, breaches and changed
//! settings.

use std::os::unix::fs::PermissionsExt;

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

#[cfg(unix)]
#[test]
fn the_log_and_the_state_are_for_their_owner_only() {
    let s = session().at_gate_1();
    for name in [LOG, STATE] {
        let permissions = s.root.join(name).metadata().unwrap().permissions();
        assert_eq!(permissions.mode() & 0o077, 0, "{name}");
    }
}

#[test]
fn skipping_git_hooks_is_asked_once_a_session_and_logged_each_time() {
    let s = session();
    add_git_hook(&s, "pre-commit");
    s.bash("git commit -n -m one")
        .asks("`skips-git-hooks` to `guard.allow`");
    ran(&s, "git commit -n -m one");
    s.bash("git commit -n -m two").silent();
    ran(&s, "git commit -n -m two");

    assert_eq!(s.logged("action_confirmed"), 2);
    s.other("B")
        .bash("git commit -n -m three")
        .asks("git hooks");
}

#[test]
fn a_rules_name_allows_its_kind_and_no_other() {
    let s = session().trusted("guard: {allow: [git-force-push, production-data]}");
    s.bash("git push -f origin side").silent();
    s.bash("pg_dump shop_production").silent();
    s.bash("git push -f origin side && npm publish")
        .asks("npm publish");
}

#[test]
fn only_a_yes_lifts_the_confirmation_of_production_data() {
    for (answer, verdict) in [
        ("Use mock data (Recommended)", "ask"),
        ("Skip this task", "ask"),
        ("Access production data", "pass"),
    ] {
        let s = session();
        let asked = s.agent("question BEFORE_PRODUCTION_DATA").ok().json();
        s.answer(&asked, answer, json!({}));
        assert_eq!(
            s.bash("pg_dump shop_production").verdict(),
            verdict,
            "{answer}"
        );
    }
}

#[test]
fn a_lease_push_is_free_only_on_a_branch_of_ones_own() {
    let s = session()
        .with_origin()
        .trusted("gates: {protected_branches: [shared]}");
    s.bash("git push --force-with-lease origin feature")
        .silent();
    s.bash("git commit --amend -m x && git push --force-with-lease origin HEAD")
        .silent();
    s.bash("git push --force-with-lease origin HEAD:theirs")
        .asks("[git-lease-push]");
    s.bash("git push --force-with-lease --force origin feature")
        .asks("[git-force-push]");
    for branch in ["shared", "develop", "main"] {
        s.git(&format!("checkout -q -B {branch}"));
        s.bash("git push --force-with-lease origin HEAD")
            .asks("High risk");
    }
}

#[test]
fn staging_an_ignored_secret_by_force_is_confirmed() {
    let s = session();
    s.commit(".gitignore", ".env*\nlocal/\n");
    s.put(".env", "PORT=1\n");
    s.put(".env.example", "PORT=\n");
    s.put("local/notes.md", "plain\n");
    s.put(
        "local/ci/config.yml",
        format!("token: ghp_{}\n", "Zq4x7Lm2R".repeat(4)),
    );

    s.bash("git add -f .env").asks("[stages-secret]");
    s.bash("cd local && git add --force .")
        .asks("ci/config.yml");
    s.bash("git add -f .env.example local/notes.md").silent();
    s.bash("git add .").silent();
}

#[test]
#[cfg_attr(windows, ignore = "runs a shell script")]
fn a_secret_that_a_check_prints_is_passed_on_to_nobody() {
    let token = format!("ghp_{}", "Zq4x7Lm2R".repeat(4));
    let s = session().trusted("verify: {commands: [sh t.sh]}");
    s.put("t.sh", format!("echo {token} for dev@example.com; exit 1"));
    let s = s.executing(TASKS);

    s.stop("TASK_COMPLETE")
        .blocks("dev@example.com")
        .never_says(&token);
    s.person("verify").exits(1).never_says(&token);
    assert!(!(s.read(LOG) + &s.read(STATE)).contains(&token));
}

#[test]
fn any_number_of_parallel_commands_is_watched() {
    let s = session().at_gate_1();
    for number in 0..20 {
        s.bash(&format!("./tool{number}.sh")).silent();
    }
    s.put("src/build/new.py", "x\n");
    ran(&s, "./tool0.sh").tells("src/build/new.py");
}

#[test]
fn a_breach_is_seen_in_a_checkout_that_the_command_enters_or_that_has_the_work() {
    let s = session();
    let owner = s.worktree("export", "B").at_gate_1();
    for (session, command) in [
        (s.clone(), "cd ../export && ./a.sh"),
        (s.other("B"), "./a.sh"),
    ] {
        session.bash(command).silent();
        owner.put("src/app.py", command);
        ran(&session, command).tells("src/app.py");
    }
}

#[test]
fn a_failing_git_is_told_of_and_is_no_breach() {
    let s = session().at_gate_1();
    s.bash("./a.sh").silent();
    s.put(".git/index", "damaged");

    ran(&s, "./a.sh").tells("is not known");
    assert_eq!((s.logged("gate_breach"), s.logged("hook_failed")), (0, 1));
}

#[test]
fn status_says_that_all_hooks_are_disabled() {
    let s = session();
    s.put(
        ".claude/settings.local.json",
        r#"{"disableAllHooks": true}"#,
    );
    s.person("status").ok().says("disableAllHooks");
}
