//! `init` and `uninstall`, and where registered hooks act.

#[cfg(unix)]
use std::os::unix::fs::PermissionsExt;

use crate::harness::*;

const SETTINGS: &str = ".claude/settings.json";
const LOCAL: &str = ".claude/settings.local.json";

fn settings(s: &Session, name: &str) -> Value {
    serde_json::from_str(&s.read(name)).unwrap()
}

#[test]
fn init_registers_what_hooks_json_holds_and_is_safe_to_repeat() {
    let s = unstarted();
    s.put(".gitignore", "target");
    s.person("init").ok().never_says("Warning");
    let template: Value = serde_json::from_str(include_str!("../../hooks/hooks.json")).unwrap();
    let mut hooks = settings(&s, SETTINGS)["hooks"].take();
    let notice = hooks["SessionStart"][0]["hooks"]
        .as_array_mut()
        .unwrap()
        .pop()
        .unwrap();
    assert!(notice.to_string().contains("is not installed"));
    assert_eq!(hooks, template["hooks"]);
    assert!(
        s.read(".claude/skills/ccc/SKILL.md")
            .contains("disable-model-invocation: true")
    );
    assert!(s.has(".claude/skills/interview/SKILL.md"));
    s.start().silent();
    s.git("check-ignore target .ccc-state.json .ccc-audit.jsonl .ccc-state.lock");

    s.put(PREFERENCES, "language: en\n");
    let files = || [SETTINGS, ".gitignore", PREFERENCES].map(|name| s.read(name));
    let before = files();
    s.agent("init").ok();
    assert_eq!(files(), before);
}

#[test]
fn the_users_own_settings_and_skills_survive_init_and_uninstall() {
    let s = unstarted();
    let mine = json!({
        "z": 1,
        "hooks": {
            "Stop": [{"hooks": [{"type": "command", "command": "make stop"}]}],
            "Notification": [],
        },
        "a": 2,
    });
    s.put(SETTINGS, mine.to_string());
    s.put(".claude/skills/interview/SKILL.md", "Mine");
    s.person("init --preset solo --fail-open")
        .ok()
        .says("/interview was not installed");
    assert!(!s.read(SETTINGS).contains("onFailure"));
    assert_eq!(
        s.person("config show --json").json()["gates.preset"]["value"],
        "solo"
    );
    s.person("uninstall").ok();
    assert_eq!(settings(&s, SETTINGS).to_string(), mine.to_string());
    assert!(!s.has(".claude/skills/ccc"));
    assert_eq!(s.read(".claude/skills/interview/SKILL.md"), "Mine");
    assert_eq!(s.logged("uninstalled"), 1);
}

#[test]
fn init_changes_nothing_if_the_settings_are_invalid() {
    for invalid in ["{\"hooks\": ", "[]", "{\"hooks\": {\"Stop\": 1}}"] {
        let s = unstarted();
        s.put(SETTINGS, invalid);
        s.person("init").refuses("settings.json is not valid");
        assert_eq!(s.read(SETTINGS), invalid);
        assert!(!s.has(PREFERENCES));
        assert!(!s.has(".gitignore"));
    }
}

#[test]
#[cfg_attr(windows, ignore = "expects Unix paths")]
fn paths_are_absolute_unless_path_finds_these_executables() {
    let s = unstarted();
    let stop = |name| settings(&s, name)["hooks"]["Stop"][0]["hooks"][0]["command"].clone();
    run(
        s.command("ccc-hook").env("PATH", "/usr/bin").arg("init"),
        "",
    )
    .ok()
    .says("Warning");
    assert_eq!(stop(SETTINGS), json!(s.bin.join("stop")));
    s.person("init").ok();
    assert_eq!(stop(SETTINGS), "stop");
    assert_eq!(
        settings(&s, SETTINGS)["hooks"]["Stop"]
            .as_array()
            .unwrap()
            .len(),
        1
    );
    s.person("init --scope local").ok();
    assert_eq!(stop(LOCAL), json!(s.bin.join("stop")));
}

#[test]
fn at_user_scope_and_as_a_plugin_hooks_act_only_in_projects_with_preferences() {
    let s = unstarted();
    let publish = |as_plugin: bool| {
        let call = json!({
            "tool_name": "Bash",
            "tool_input": {"command": "npm publish"},
            "tool_use_id": as_plugin,
        });
        let mut hook = s.shell("pre-tool");
        if as_plugin {
            hook.env("CLAUDE_PLUGIN_ROOT", "/plugin");
        } else {
            hook.arg("--if-configured");
        }
        run(&mut hook, s.payload("PreToolUse", call)).verdict()
    };
    assert_eq!([publish(true), publish(false)], ["pass", "pass"]);
    assert!(!s.has(".ccc-state.lock"));
    s.put(PREFERENCES, "");
    assert_eq!([publish(true), publish(false)], ["ask", "ask"]);
    s.person("init --scope user").ok();
    assert!(
        s.read("../home/.claude/settings.json")
            .contains("--if-configured")
    );
    s.person("init").ok();
    assert_eq!([publish(true), publish(false)], ["ask", "ask"]);
    for _ in 0..2 {
        s.person("uninstall").ok().says("--scope user");
    }
    s.person("uninstall --scope user").ok();
    assert_eq!(s.read("../home/.claude/settings.json"), "{}\n");
}

#[test]
fn three_hooks_alone_still_hold_the_gates_and_offer_terminal_commands() {
    let s = unstarted();
    let hook = |name| json!([{"hooks": [{"type": "command", "command": name}]}]);
    s.put(
        SETTINGS,
        json!({
            "hooks": {
                "SessionStart": hook("session-start"),
                "PreToolUse": hook("pre-tool"),
                "Stop": hook("stop"),
            },
        })
        .to_string(),
    );
    s.start().tells("user-prompt").tells("post-tool");
    s.start().silent();
    let s = s.at_gate_1();
    s.edit().denies("`ccc-hook approve 1`").never_says("/ccc");
    s.stop("Written.")
        .blocks("`ccc-hook approve 1`")
        .never_says("AskUserQuestion");
    s.unattended()
        .bash("npm publish")
        .denies("`ccc-hook allow")
        .never_says("/ccc");
}

#[test]
fn the_root_is_the_explicit_one_else_the_nearest() {
    let s = session().at_gate_1();
    let status = |folder: &str, root: &str| {
        run(
            s.command("ccc-hook")
                .current_dir(s.root.join(folder))
                .env("CCC_PROJECT_ROOT", root)
                .arg("status"),
            "",
        )
    };
    status("src", "").ok().says("CSV export");
    status("../home", "").ok().says("No workflow");
    status("../home", s.root.to_str().unwrap())
        .ok()
        .says("CSV export");
    status("src", "/no/such/folder").refuses("CCC_PROJECT_ROOT");
}

#[test]
#[cfg_attr(windows, ignore = "there is no sandbox")]
fn the_sandbox_is_shared_by_all_worktrees_and_uninstall_restores_the_users_own() {
    let s = session();
    let mine =
        json!({"sandbox": {"enabled": false, "excludedCommands": ["docker *"]}, "model": "x"});
    s.put(LOCAL, mine.to_string());
    s.git("worktree add -q ../side -b side");
    let side = s.at("../side");
    side.person("init --sandbox")
        .ok()
        .says("`verify.commands` run in it");
    let ours = [STATE, LOG, ".ccc-state.lock"].map(|name| s.root.join(name));
    assert_eq!(
        settings(&s, LOCAL)["sandbox"],
        json!({
            "enabled": true,
            "excludedCommands": ["docker *", "ccc-hook *"],
            "allowUnsandboxedCommands": false,
            "filesystem": {"denyWrite": ours},
        })
    );
    assert!(ours.iter().all(|file| file.is_file()) && !side.has(LOCAL));
    assert!(!side.read(SETTINGS).contains("sandbox"));
    s.git("check-ignore .claude/settings.local.json");

    let once = s.read(LOCAL);
    s.person("init --sandbox").ok();
    s.person("init").ok();
    s.person("uninstall --scope project")
        .ok()
        .says("sandbox settings are still there");
    assert_eq!(s.read(LOCAL), once);
    side.person("uninstall")
        .ok()
        .says("Removed our sandbox settings");
    assert_eq!(settings(&s, LOCAL).to_string(), mine.to_string());
}

#[test]
#[cfg(unix)]
fn the_log_that_the_sandbox_needs_is_private_and_usable() {
    let s = unstarted();
    s.person("init --sandbox --scope local").ok();
    let permissions = s.root.join(LOG).metadata().unwrap().permissions();
    assert_eq!(permissions.mode() & 0o077, 0);
    s.start().silent();
    assert!(s.has(STATE));
    s.person("start Totals --quick").ok();
    s.person("audit verify").ok();
    s.person("uninstall").ok();
    assert_eq!(s.read(LOCAL), "{}\n");
}

#[test]
#[cfg_attr(windows, ignore = "there is no sandbox")]
fn the_sandbox_follows_a_project_that_has_moved() {
    let s = unstarted();
    s.person("init --sandbox").ok();
    let moved = s.at("../moved");
    std::fs::rename(&s.root, &moved.root).unwrap();
    moved.person("init --sandbox").ok();
    assert!(moved.read(LOCAL).contains("moved"));
    assert!(!moved.read(LOCAL).contains("café"));
    moved.person("uninstall").ok();
    assert_eq!(moved.read(LOCAL), "{}\n");
}

#[test]
fn the_agent_neither_sets_the_sandbox_nor_loosens_it() {
    let s = session();
    s.agent("init --sandbox").refuses("people");
    assert!(!s.has(LOCAL));
    s.person("init --sandbox").ok();
    let loosened = s.read(LOCAL).replace(LOG, "other");
    assert_eq!(s.write(LOCAL, &loosened).verdict(), "deny");
    let harmless = s.read(LOCAL).replacen('{', r#"{"model": "x","#, 1);
    assert_eq!(s.write(LOCAL, &harmless).verdict(), "pass");
}

#[test]
fn a_sandbox_that_cannot_be_set_changes_nothing() {
    let s = unstarted();
    s.put(LOCAL, r#"{"sandbox": {"excludedCommands": "docker"}}"#);
    s.person("init --sandbox").refuses("`sandbox` is misshapen");
    s.at("../home")
        .person("init --scope user --sandbox")
        .refuses("one project's files");
    assert!(!s.has(SETTINGS));
    assert!(!s.has(LOG));
    assert!(!s.has("../home/.claude"));
}
