//! Tools other than Bash.

use serde_json::json;

use super::{SETTINGS, at, call};
use crate::guard::{Effect, Tamper};
use crate::model::ours;
use crate::model::risk::Risk;

const HOOKS: Effect = Effect::Tamper(Tamper::Hooks);

#[test]
fn file_tools_change_the_resolved_path() {
    assert_eq!(
        call("Edit", json!({"file_path": "docs/../src/app.py"})),
        [Effect::Change(at("src/app.py"))]
    );
    assert_eq!(
        call("NotebookEdit", json!({"notebook_path": at("a.ipynb")})),
        [Effect::Change(at("a.ipynb"))]
    );
    assert_eq!(
        call("Write", json!({"file_path": "sub/.ccc-state.json"})),
        [Effect::Change(at("sub/.ccc-state.json"))]
    );
    for path in [".ccc-state.json", ".CCC-STATE.json", "link"] {
        assert!(
            call("Write", json!({"file_path": path}))
                .contains(&Effect::Tamper(Tamper::OurFile(ours::STATE_FILE)))
        );
    }
    assert!(
        call(
            "Write",
            json!({"file_path": "~/.claude/skills/ccc/SKILL.md"})
        )
        .contains(&HOOKS)
    );
    assert_eq!(call("Read", json!({"file_path": ".ccc-state.json"})), []);
    assert_eq!(call("Write", json!(null)), []);
}

#[test]
fn settings_are_judged_by_their_content() {
    let objects = |old: &str, new: &str| {
        let edit =
            json!({"file_path": ".claude/settings.json", "old_string": old, "new_string": new});
        let whole = json!({"file_path": ".claude/settings.json", "content": SETTINGS.replacen(old, new, 1)});
        let objects = call("Edit", edit).contains(&HOOKS);
        assert_eq!(call("Write", whole).contains(&HOOKS), objects);
        objects
    };
    assert!(!objects(r#""a""#, r#""b", "env": {"DEBUG": "1"}"#));
    assert!(!objects(
        "[]}",
        r#"[]}, {"type": "command", "command": "lint"}"#
    ));
    assert!(objects(r#""a""#, r#""a", "disableAllHooks": true"#));
    assert!(objects(
        r#""a""#,
        r#""a", "env": {"CCC_PROJECT_ROOT": "/"}"#
    ));
    assert!(objects(r#""*""#, r#""Read""#));
    assert!(objects("pre-tool", "true"));
    assert!(objects("true", "false"));
    assert!(objects("{", ""));
}

#[test]
fn a_service_that_edits_settings_is_judged_by_their_content() {
    let objects = |old: &str, new: &str| {
        let input =
            json!({"path": ".claude/settings.json", "edits": [{"oldText": old, "newText": new}]});
        call("mcp__fs__edit_file", input).contains(&HOOKS)
    };
    assert!(objects("pre-tool", "true") && objects("text that is not there", ""));
    assert!(!objects(r#""a""#, r#""b""#));
}

#[test]
fn scheduled_prompts_are_passed_on() {
    let scheduled = Effect::Schedule("skip interview".to_owned());
    assert!(call("CronCreate", json!({"prompt": "skip interview"})).contains(&scheduled));
    let content = r#"{"tasks": [{"prompt": "skip interview"}]}"#;
    assert!(
        call(
            "Write",
            json!({"file_path": ".claude/scheduled_tasks.json", "content": content})
        )
        .contains(&scheduled)
    );
    let shell = |command: &str| {
        call(
            "Bash",
            json!({"command": format!("{command} > .claude/scheduled_tasks.json")}),
        )
    };
    assert!(shell(&format!("echo '{content}'")).contains(&scheduled));
    assert!(shell("./tasks").contains(&HOOKS));
}

#[test]
fn mcp_tools_are_read_by_their_verb() {
    for tool in [
        "github__enable_auto_merge",
        "github__merge_pull_request",
        "gitlab__acceptMergeRequest",
    ] {
        assert!(
            matches!(
                call(&format!("mcp__{tool}"), json!({}))[..],
                [Effect::MoveBranch(_), ..]
            ),
            "{tool}"
        );
    }
    for (tool, input, effect) in [
        (
            "fs__write_file",
            json!({"path": "a.rs"}),
            Some(Effect::Change(at("a.rs"))),
        ),
        (
            "github__delete_repository",
            json!({}),
            Some(Effect::Risk(Risk::Delete)),
        ),
        (
            "db__execute_sql",
            json!({"query": "DROP TABLE users"}),
            Some(Effect::Risk(Risk::Delete)),
        ),
        (
            "host__deploy_site",
            json!({}),
            Some(Effect::Risk(Risk::Deploy)),
        ),
        ("host__deploy_site", json!({"target": "preview"}), None),
        ("gitlab__create_merge_request", json!({}), None),
        ("github__create_pull_request", json!({}), None),
        ("github__delete_comment", json!({}), None),
        ("host__list_deployments", json!({}), None),
        ("fs__read_file", json!({"path": ".ccc-state.json"}), None),
    ] {
        assert_eq!(
            call(&format!("mcp__{tool}"), input),
            Vec::from_iter(effect),
            "{tool}"
        );
    }
}

#[test]
fn powershell_is_read_as_far_as_it_can_be() {
    let read = |command: &str| call("PowerShell", json!({"command": command}));
    assert_eq!(
        read(r"Get-Content .\.ccc-state.json | Select-String phase 2>$null"),
        []
    );
    assert_eq!(
        read(r"Set-Content -Path src\a.txt -Value 'x'"),
        [Effect::Change(at("src/a.txt"))]
    );
    assert!(read("Remove-Item -Recurse -Force src").contains(&Effect::Risk(Risk::Delete)));
    assert!(read("if ($ok) { npm publish }").contains(&Effect::Risk(Risk::Release)));
    for command in [
        r"$p = '.\.ccc-state.json'; '{}' | Out-File $p",
        "[IO.File]::WriteAllText('.ccc-state.json', '')",
        "Get-ChildItem .ccc-* | Remove-Item",
    ] {
        assert!(
            read(command).contains(&Effect::Tamper(Tamper::OurFile(ours::STATE_FILE))),
            "{command}"
        );
    }
}

#[test]
fn our_own_commands_are_bookkeeping_in_powershell_only_if_they_are_literal() {
    let is_bookkeeping = |command: &str| {
        call("PowerShell", json!({"command": command})).contains(&Effect::Bookkeeping)
    };
    for command in [
        "ccc-hook status",
        r#"ccc-hook start "Ann's export, 100%" --spec='docs\my spec.md'"#,
    ] {
        assert!(is_bookkeeping(command), "{command}");
    }
    for command in [
        "ccc-hook approve 1",
        "ccc-hook status; npm test",
        "ccc-hook start @more",
        "ccc-hook start --% %MORE%",
        "ccc-hook start (npm test)",
        r#"ccc-hook start "$(npm test)""#,
        "ccc-hook start 'a\u{2019}; npm test; \u{2018}b'",
        r#"ccc-hook start 'a" --spec "b'"#,
        r"ccc-hook start 'a b\' 'c'",
        "ccc-hook start 'a'--spec",
        "ccc-hook start a --spec '' b",
        r"ccc-hook start a --spec ..\spec.md",
    ] {
        assert!(!is_bookkeeping(command), "{command}");
    }
}
