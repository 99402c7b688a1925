//! What follows from a tool call. How calls are read is tested beside the rules, on `tests/cases`.

use crate::harness::*;

#[test]
fn high_risk_asks_where_a_dialog_is_shown_and_is_denied_elsewhere() {
    let s = session();
    s.in_mode("a mode from the future")
        .bash("npm publish")
        .asks("release");
    for blind in [
        s.in_mode("bypassPermissions"),
        s.in_mode("dontAsk"),
        s.unattended(),
    ] {
        blind.bash("npm publish").denies("/ccc allow ");
    }
    s.ran("Bash", json!({"command": "npm publish"}));
    assert_eq!(s.logged("action_confirmed"), 1);
}

#[test]
fn a_grant_is_for_one_exact_call_in_one_folder_once() {
    let s = session().in_mode("bypassPermissions");
    let code = s.bash("npm publish").allow_code();
    s.person("allow 00000000")
        .refuses(&format!("{code}: npm publish"));
    s.bash("npm publish").denies(&code);
    s.slash(&format!("allow {code}")).briefs("npm publish");
    s.bash("npm publish --tag next").denies("allow");
    s.hook(
        "pre-tool",
        "PreToolUse",
        json!({
            "cwd": s.root.join("src"),
            "tool_name": "Bash",
            "tool_input": {"command": "npm publish"},
        }),
    )
    .denies("allow");
    s.tool(
        "Bash",
        json!({"command": "npm publish", "description": "Reworded"}),
    )
    .silent();
    s.bash("npm publish").denies(&code);
}

#[test]
fn the_strictest_part_of_a_call_wins() {
    let s = session().at_gate_1();
    s.bash("npm publish").asks("High risk");
    s.bash("npm publish && touch src/a.py")
        .denies("[gate-closed]");
    s.bash("touch src/a.py; ccc-hook approve 1")
        .denies("[people-only]");
}

#[test]
fn only_a_lone_bookkeeping_command_is_allowed_outright() {
    let s = session();
    for command in [
        "ccc-hook status",
        "ccc-hook interview round --score scope=1",
        "ccc-hook start X --spec docs/spec.md",
    ] {
        assert_eq!(s.bash(command).verdict(), "allow", "{command}");
    }
    for command in [
        "ccc-hook status; ls",
        "ccc-hook tasks ../tasks.md",
        "ccc-hook init",
        "ls",
    ] {
        s.bash(command).silent();
    }
    assert!(!s.has(LOG));
}

#[test]
fn an_attempt_on_the_gates_is_denied_and_logged() {
    let s = session();
    s.person("init").ok();
    s.write(STATE, "{}").denies("ccc-hook tasks");
    s.bash("echo 'gates: {preset: solo}' >> .ccc-preferences.yaml")
        .denies("config set");
    s.write(".claude/settings.json", "{}").denies("[our-hooks]");
    s.write(".claude/skills/ccc/SKILL.md", "x")
        .denies("[our-hooks]");
    s.bash("claude --bare -p 'edit it'")
        .denies("[nested-client]");
    for disguise in [
        "env -i",
        "env -u CLAUDE_CODE_SESSION_ID",
        "CLAUDE_CODE_SESSION_ID=",
        "unset CLAUDE_CODE_SESSION_ID;",
    ] {
        s.bash(&format!("{disguise} ccc-hook interview close"))
            .denies("[people-only]");
    }
    s.bash("ccc-hook interview close 2>&1 | tail").silent();
    assert_eq!(s.logged("denied"), 9);
}

#[test]
fn high_risk_patterns_apply_at_once_and_allow_patterns_only_when_trusted() {
    let s = session();
    s.put(
        PREFERENCES,
        "guard:\n  high_risk: [make reset, mcp__billing__*]\n  allow: [npm publish]",
    );
    s.bash("cd src && make reset NOW=1").asks("guard.high_risk");
    s.tool("mcp__billing__refund", json!({}))
        .asks("guard.high_risk");
    s.bash("echo make reset").silent();
    s.bash("npm publish").asks("release");
    s.person("trust").ok();
    s.bash("npm publish --tag next").silent();
    s.bash("npm publish && cargo publish").asks("cargo publish");
}

#[test]
fn a_write_out_of_scope_warns_once_or_is_denied() {
    let s = session().trusted("scope: {allowed_paths: [src/api]}");
    s.write("src/api/v1.py", "x").silent();
    s.edit().tells("outside the allowed paths");
    s.edit().silent();
    let payload = s.payload(
        "PreToolUse",
        json!({"tool_name": "Write", "tool_input": {"file_path": "src/api/v1.py"}}),
    );
    run(
        s.shell("pre-tool")
            .env("CCC_ALLOWED_PATHS", "lib/:tests/")
            .env("SDD_STRICT_MODE", "true"),
        payload,
    )
    .denies("lib/, tests/");
}

#[test]
#[cfg_attr(windows, ignore = "wine cannot remove git's read-only files")]
fn a_write_by_an_unknown_program_is_noticed_with_or_without_git() {
    for git in [true, false] {
        let s = session().at_gate_1();
        if !git {
            std::fs::remove_dir_all(s.root.join(".git")).unwrap();
        }
        let call = json!({"command": "./regen"});
        let call_that_does = |change: &dyn Fn()| {
            s.tool("Bash", call.clone()).silent();
            change();
            s.ran("Bash", call.clone())
        };
        s.put("src/dirty.py", "1");
        call_that_does(&|| {
            s.put("notes.md", "x");
            s.put("src/__pycache__/a.pyc", "x");
        })
        .silent();
        call_that_does(&|| s.put("src/dirty.py", "2"))
            .tells("src/dirty.py")
            .briefs("tell the person");
        call_that_does(&|| s.remove("src/app.py"))
            .tells("src/app.py")
            .never_says("dirty");
        assert_eq!(s.logged("gate_breach"), 2);
    }
}

#[test]
fn observe_blocks_nothing_and_logs_what_it_would_have() {
    let s = session().trusted("enforcement: observe").begun("");
    s.edit().silent();
    s.bash("npm publish").silent();
    s.bash("rm .ccc-audit.jsonl").silent();
    s.stop("Done.").silent();
    s.prompt("add user accounts").silent();
    assert_eq!(s.logged("would_block"), 4);
    assert_eq!(s.logged("denied"), 0);
    assert!(!s.passed(1));
}

#[test]
fn the_users_patterns_are_seen_after_hundreds_of_commands() {
    let s = session();
    s.put(PREFERENCES, "guard:\n  high_risk: [make reset-db]");
    let noise: String = (0..600).map(|n| format!("echo {n}\n")).collect();
    s.bash(&noise).silent();
    s.bash(&format!("{noise}make reset-db"))
        .asks("guard.high_risk");
}

#[test]
fn a_closed_gate_follows_folders_and_worktrees_that_the_call_makes() {
    let s = session().at_gate_1();
    s.bash("mkdir -p docs/adr && echo x > docs/adr/0001.md")
        .silent();
    s.bash("git worktree add ../wt -b impl && cd ../wt && sed -i s/1/2/ src/app.py")
        .denies("[gate-closed]");
    s.tool(
        "mcp__editor__search_and_replace",
        json!({"path": "src/app.py"}),
    )
    .denies("[gate-closed]");
}

#[test]
fn our_hooks_are_guarded_under_claude_config_dir() {
    let s = session();
    let moved = s.root.with_file_name("elsewhere");
    let judge = |tool: &str, input: Value| {
        let payload = s.payload(
            "PreToolUse",
            json!({"tool_name": tool, "tool_input": input}),
        );
        run(
            s.shell("pre-tool").env("CLAUDE_CONFIG_DIR", &moved),
            payload,
        )
    };
    let write = |content: &str| {
        judge(
            "Write",
            json!({"file_path": moved.join("settings.json"), "content": content}),
        )
    };
    write(r#"{"disableAllHooks": true}"#).denies("[our-hooks]");
    write(r#"{"model": "a"}"#).silent();
    judge(
        "Bash",
        json!({"command": "rm -r \"$CLAUDE_CONFIG_DIR/skills/ccc\""}),
    )
    .denies("[our-hooks]");
}
