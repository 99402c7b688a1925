//! What happens when things go wrong: nothing is lost, nothing passes unrecorded, and nobody is
//! trapped.

use std::fs::File;
use std::process::Command;

use crate::harness::*;
use crate::support::EXECUTABLES;

/// Runs under a cap on memory and processor time, and whatever else `limits` sets. Windows has no
/// such caps.
fn capped(s: &Session, limits: &str, program: &str) -> Command {
    if cfg!(windows) {
        return s.shell(program);
    }
    let mut shell = s.shell("sh");
    let memory = if cfg!(target_os = "linux") {
        "ulimit -v 1000000;"
    } else {
        ""
    };
    shell.args([
        "-c",
        &format!("{memory} ulimit -t 100; trap '' XFSZ; {limits} exec {program} \"$@\""),
        "sh",
    ]);
    shell
}

/// Under the fault, changes are denied, reads pass, the agent may stop, and nothing is approved or
/// skipped.
fn assert_fails_safely(s: &Session, cause: &str, command: impl Fn(&str) -> Command) {
    let before = (s.read(LOG), s.read(STATE));
    let hook = |name, event, fields| {
        run(
            command(name).env("CLAUDE_PROJECT_DIR", &s.root),
            s.payload(event, fields),
        )
        .ok()
    };
    let bash = |line| {
        hook(
            "pre-tool",
            "PreToolUse",
            json!({"tool_name": "Bash", "tool_input": {"command": line}}),
        )
    };
    bash("touch src/a.py").denies(cause);
    bash("npm publish").denies(cause);
    bash("ls && rm /tmp/large").silent();
    hook(
        "stop",
        "Stop",
        json!({"last_assistant_message": "Written."}),
    )
    .tells(cause);
    hook(
        "user-prompt",
        "UserPromptSubmit",
        json!({"prompt": "skip interview"}),
    )
    .tells(cause)
    .never_says("skipped");
    hook(
        "user-prompt",
        "UserPromptExpansion",
        json!({"command_name": "ccc", "command_args": "approve 1"}),
    )
    .blocks(cause)
    .never_says("is approved");
    assert_eq!((s.read(LOG), s.read(STATE)), before);
    assert!(!s.has(".ccc-state.json.tmp"));
}

#[test]
fn a_held_lock() {
    let s = session().at_gate_1();
    let lock = File::open(s.root.join(".ccc-state.lock")).unwrap();
    lock.lock().unwrap();
    assert_fails_safely(&s, "holds the lock", |program| capped(&s, "", program));
    s.person("status").ok().says("awaits you");
}

#[test]
fn a_tool_that_the_user_listed_as_risky_is_denied_under_a_fault() {
    let s = session();
    s.put(PREFERENCES, "guard: {high_risk: [mcp__billing__*]}");
    s.put(STATE, r#"{"version": 99}"#);
    s.tool("mcp__billing__get_invoice", json!({}))
        .denies("upgrade");
    s.tool("mcp__docs__get_page", json!({})).silent();
}

#[test]
#[cfg(unix)]
fn a_full_disk() {
    let s = session().at_gate_1();
    assert_fails_safely(&s, "disk space", |program| {
        capped(&s, "ulimit -f 0;", program)
    });
}

#[test]
#[cfg(unix)]
fn a_disk_that_fills_in_the_middle_of_a_record() {
    let s = session().at_gate_1();
    for _ in 0..12 {
        s.bash("rm .ccc-state.json");
    }
    let limit = format!("ulimit -f {};", s.read(LOG).len() / 512 + 1);
    let before = s.read(LOG);
    run(
        capped(&s, &limit, "ccc-hook")
            .env_remove("CLAUDE_CODE_SESSION_ID")
            .args(["approve", "1"]),
        "",
    )
    .refuses(LOG);
    assert_eq!(s.read(LOG), before);
    assert!(!s.passed(1));
    s.person("approve 1").ok();
}

#[test]
#[cfg(unix)]
fn a_read_only_folder() {
    use std::fs;
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::os::unix::process::CommandExt;

    let s = session().at_gate_1();
    // Root may write anywhere, so it runs the hooks as `nobody`, from copies that `nobody` can
    // reach.
    let is_root = fs::metadata(&s.root).unwrap().uid() == 0;
    for name in EXECUTABLES {
        s.install(&s.bin.join(name));
    }
    let set_mode = |path: &std::path::Path, mode| {
        fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap()
    };
    set_mode(&s.root, 0o555);
    assert_fails_safely(&s, "permissions", |program| {
        let mut command = s.shell(s.home.join("bin").join(program).to_str().unwrap());
        if is_root {
            command.uid(65534);
        }
        command
    });
    set_mode(&s.root, 0o755);
}

#[test]
#[cfg(all(unix, debug_assertions))]
fn a_panic() {
    let s = session().at_gate_1();
    assert_fails_safely(&s, "Internal error", |program| {
        capped(&s, "export CCC_DEBUG_PANIC=1;", program)
    });
}

#[test]
fn a_state_from_a_newer_version() {
    let s = session().at_gate_1();
    s.put(
        STATE,
        merged(s.state(), json!({"version": 99, "phase": {"new": "shape"}})).to_string(),
    );
    assert_fails_safely(&s, "upgrade", |program| capped(&s, "", program));
    s.person("cancel").refuses("upgrade");
}

#[test]
fn malformed_input_gets_a_one_line_error_and_the_right_exit_code() {
    let s = session();
    let oversized = format!("{{\"prompt\": \"{}\"}}", "x".repeat(64 << 20));
    for input in [
        b"".as_slice(),
        b"null",
        b"[1]",
        b"{\"a\":",
        b"\xff\xfe\x00",
        &[b'['; 100_000],
        oversized.as_bytes(),
    ] {
        for name in &EXECUTABLES[1..] {
            // Only exit code 2 stops a tool call.
            let code = if *name == "pre-tool" { 2 } else { 1 };
            let reply = run(&mut capped(&s, "", name), input).exits(code);
            assert_eq!(reply.out, "", "{reply:?}");
            assert_eq!(reply.err.lines().count(), 1, "{reply:?}");
        }
    }
}

#[test]
fn unknown_or_missing_fields_are_tolerated() {
    let s = unstarted().ccc_state(json!({}));
    let send = |name, json: &str| run(&mut s.command(name), json).ok();
    send(
        "stop",
        r#"{"hook_event_name": "SubagentStop", "last_assistant_message": "TASK_COMPLETE"}"#,
    )
    .silent();
    send(
        "stop",
        r#"{"last_assistant_message": "\ud83d TASK_COMPLETE", "background_tasks": 7, "new": {}}"#,
    )
    .blocks("Task 2");
    send(
        "stop",
        r#"{"session_id": null, "last_assistant_message": "TASK_COMPLETE"}"#,
    )
    .blocks("Task 3");
    send(
        "pre-tool",
        r#"{"tool_name": "Teleport", "tool_input": [1], "permission_mode": 3}"#,
    )
    .silent();
    for name in ["session-start", "user-prompt", "pre-tool"] {
        send(name, "{}");
    }
}

#[test]
fn large_and_tangled_input_is_answered_under_the_caps() {
    let s = session().executing(TASKS);
    let hook = |name, event, fields| run(&mut capped(&s, "", name), s.payload(event, fields)).ok();
    for filler in [
        "ls | ".repeat(20_000),
        "$(".repeat(20_000),
        "\"`{".repeat(300_000),
        format!("cat <<E\n{}", "x\n".repeat(4 << 20)),
    ] {
        hook(
            "pre-tool",
            "PreToolUse",
            json!({
                "tool_name": "Bash",
                "tool_input": {"command": format!("npm publish\n{filler}")},
            }),
        )
        .asks("npm publish");
    }
    let words = "do not, \"maybe\" `x` ".repeat(50_000);
    hook(
        "stop",
        "Stop",
        json!({"last_assistant_message": format!("{words}\nTASK_COMPLETE")}),
    )
    .blocks("Task 2");
    hook(
        "user-prompt",
        "UserPromptSubmit",
        json!({"prompt": format!("Deploy it to production.\n\n{words}")}),
    )
    .briefs("high-risk");
    hook(
        "post-tool",
        "PostToolUse",
        json!({"tool_name": "Read", "tool_response": {"file": "x".repeat(60 << 20)}}),
    )
    .silent();
}

#[test]
fn oversized_files_are_named_and_not_read() {
    let s = session().begun("");
    s.put("docs/spec.md", SPEC.repeat(20_000));
    s.person("approve 1").refuses("over 4096 KiB");
    s.put(PREFERENCES, "# comment\n".repeat(30_000));
    s.start().tells("over 256 KiB");
    let aliases = (1..30).map(|n| format!("a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(9)));
    s.put(
        PREFERENCES,
        format!("a0: &a0 [x]\n{}", String::from_iter(aliases)),
    );
    run(
        &mut capped(&s, "", "session-start"),
        s.payload("SessionStart", json!({})),
    )
    .tells("aliases");
}

#[test]
fn a_hook_run_by_hand_says_what_it_is() {
    let s = unstarted();
    run(s.command("stop").arg("--help"), "")
        .ok()
        .says("for Stop, StopFailure");
    if cfg!(target_os = "linux") && std::path::Path::new("/usr/bin/script").exists() {
        run(
            s.command("script").args(["-qec", "pre-tool", "/dev/null"]),
            "",
        )
        .ok()
        .says("for PreToolUse");
    }
}
