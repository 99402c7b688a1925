//! `audit`, `explain`, `init`, `doctor` and `uninstall`.

use super::*;

#[test]
fn the_audit_in_each_format() {
    story("audit", |s| {
        s.person("audit");
        s.person("audit stats");
        s.given("four bypasses in two days", |s| {
            s.prompt("add user accounts");
            s.prompt("skip interview");
            s.agent("assume 'Email only'").ok();
            s.wait("1day");
            s.other("0123456789").prompt("skip interview, add a cart");
            s.prompt(TYPO);
            s.begun("")
                .person("approve 1 --force --reason '=1+1 | <b>@all</b>, 会議で合意'")
                .ok()
        });
        for format in ["table", "json", "csv", "markdown"] {
            s.person(&format!("audit --format {format}"));
        }
        s.person("audit --all");
        s.person("audit --since today --session 01234567");
        s.person("audit --since 01/02/2026");
        s.slash("audit --reason forced_approval");
        s.person("audit stats");
        s.person("audit verify");
    });
}

#[test]
fn verdicts_are_explained() {
    story("explain", |s| {
        for prompt in ["ship this to prod", "skip interview", "commit it"] {
            s.person(&format!("explain --prompt '{prompt}'"));
        }
        for command in [
            "ls -l",
            "git push --force",
            "rm .ccc-state.json",
            "./regen",
            "ccc-hook status",
        ] {
            s.person(&format!("explain --command '{command}'"));
        }
        s.given("the spec awaits approval", Session::at_gate_1);
        s.person("explain --command 'touch src/a.py && gh pr merge'");
        s.person("explain --json --command 'touch src/a.py'");
        s.person("explain --json --prompt 'add caching, redis maybe? not sure'");
    });
}

#[test]
fn from_init_to_uninstall() {
    story("install", |s| {
        s.person("doctor");
        s.put(".claude/settings.json", "{\"model\": \"x\"}\n");
        s.person("init");
        s.show_file(".gitignore");
        s.person("init --preset solo");
        s.person("doctor");

        s.heading("Things go wrong");
        let rival = json!({"type": "command", "command": "bash hooks/scripts/ccc-stop-handler.sh"});
        let settings = json!({"disableAllHooks": true, "hooks": {"Stop": [{"hooks": [rival]}]}});
        s.put(".claude/settings.local.json", settings.to_string());
        s.put(".gitignore", "");
        s.prefer("gates: {preset: autonomous, prest: solo}");
        s.person("doctor");

        s.heading("Leaving");
        s.agent("init --scope user");
        s.person("uninstall");
        s.show_file(".claude/settings.json");
        s.person("uninstall");
        s.person("uninstall --scope user");
    });
}
