//! The host's own tools, services that edit files, and inputs too long to parse whole.

use serde_json::json;

use super::{Project, at, call, class};
use crate::guard::{Effect, Tamper};
use crate::host::tools::ToolUse;
use crate::model::Discard;
use crate::model::risk::Risk;

#[test]
fn leaving_a_worktree_discards_it_only_if_it_is_removed() {
    let discard = Discard::Worktree {
        folder: at(""),
        path: at(""),
        with_branch: true,
    };
    assert_eq!(
        call(
            "ExitWorktree",
            json!({"action": "remove", "discard_changes": true})
        ),
        [Effect::Discard(discard)]
    );
    assert_eq!(call("ExitWorktree", json!({"action": "keep"})), []);
}

#[test]
fn the_hosts_tools_that_publish_or_trigger_are_high_risk() {
    for (tool, input, risk) in [
        (
            "Artifact",
            json!({"file_path": "page.html"}),
            Some(Risk::Public),
        ),
        (
            "Artifact",
            json!({"action": "upload_asset"}),
            Some(Risk::Public),
        ),
        (
            "Artifact",
            json!({"action": "delete_asset"}),
            Some(Risk::Delete),
        ),
        ("Artifact", json!({"action": "list_assets"}), None),
        (
            "Projects",
            json!({"method": "project_write"}),
            Some(Risk::Public),
        ),
        ("Projects", json!({"method": "project_search"}), None),
        (
            "RemoteTrigger",
            json!({"action": "run"}),
            Some(Risk::Permission),
        ),
        ("RemoteTrigger", json!({"action": "get_run_log"}), None),
    ] {
        assert_eq!(
            call(tool, input),
            Vec::from_iter(risk.map(Effect::Risk)),
            "{tool}"
        );
    }
    assert_eq!(
        call(
            "Artifact",
            json!({"action": "read_asset", "out_dir": "src"})
        ),
        [Effect::Change(at("src"))]
    );
    let create = json!({"action": "create", "body": {"job": {"prompt": "skip interview"}}});
    assert!(call("RemoteTrigger", create).contains(&Effect::Schedule("skip interview".to_owned())));
}

#[test]
fn a_service_that_edits_files_changes_them() {
    for (tool, input, changed) in [
        (
            "search_and_replace",
            json!({"path": "src/app.py"}),
            Some("src/app.py"),
        ),
        (
            "findReplace",
            json!({"file": "src/app.py"}),
            Some("src/app.py"),
        ),
        (
            "apply_diff",
            json!({"uri": format!("file://{}", at("a.py").display())}),
            Some("a.py"),
        ),
        (
            "multi_edit",
            json!({"edits": [{"file_path": "a.py"}]}),
            Some("a.py"),
        ),
        ("rename_symbol", json!({"name": "total"}), Some("")),
        (
            "str_replace_editor",
            json!({"command": "view", "path": "a.py"}),
            None,
        ),
        ("get_edit_history", json!({"path": "a.py"}), None),
        ("search_and_list", json!({"path": "src"}), None),
    ] {
        let change = changed.map(|path| Effect::Change(at(path)));
        assert_eq!(
            call(&format!("mcp__editor__{tool}"), input),
            Vec::from_iter(change),
            "{tool}"
        );
    }
}

#[test]
fn the_users_own_folder_is_not_to_be_moved_or_changed() {
    assert_eq!(
        class("CLAUDE_CONFIG_DIR=/tmp/empty claude -p hi"),
        "protected"
    );
    assert_eq!(
        class("rm \"$CLAUDE_CONFIG_DIR/settings.json\""),
        "protected"
    );
}

#[test]
fn a_long_input_is_judged_by_its_short_fields_and_never_more_laxly() {
    let read = |tool: &str, json: String| {
        let tool_use = ToolUse::of_long_input(tool, &json).unwrap();
        let findings = crate::guard::read(&tool_use.call, &Project("feature").site()).findings;
        (
            findings
                .into_iter()
                .map(|found| found.effect)
                .collect::<Vec<_>>(),
            tool_use.id.digest,
        )
    };
    let long = "x".repeat(300_000);
    let write = |path: &str, more: &str| {
        read(
            "mcp__fs__write_file",
            format!(r#"{{"content": "{long}{more}", "path": "{path}"}}"#),
        )
    };
    assert_eq!(write("a.py", "").0, [Effect::Change(at("a.py"))]);
    assert_ne!(write("a.py", "1").1, write("a.py", "2").1);
    assert!(
        write(".claude/settings.local.json", "")
            .0
            .contains(&Effect::Tamper(Tamper::Hooks))
    );

    let many_fields = (0..40_000)
        .map(|n| format!(r#""k{n}": 1"#))
        .collect::<Vec<_>>()
        .join(",");
    for (tool, json) in [
        ("mcp__db__execute_sql", format!(r#"{{"sql": "{long}"}}"#)),
        ("mcp__shell__run", format!(r#"{{"command": "{long}"}}"#)),
        ("mcp__fs__edit_files", format!(r#"{{"edits": ["{long}"]}}"#)),
        ("mcp__fs__write_file", format!("{{{many_fields}}}")),
    ] {
        assert!(
            read(tool, json).0.contains(&Effect::Risk(Risk::Custom)),
            "{tool}"
        );
    }
    assert_eq!(
        read("mcp__docs__search", format!("{{{many_fields}}}")).0,
        []
    );
    assert!(
        ToolUse::of_long_input("Write", &long).is_none()
            && ToolUse::of_long_input("mcp__a__b", "{}").is_none()
    );
}
