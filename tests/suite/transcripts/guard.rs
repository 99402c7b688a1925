//! Tool calls that are denied, confirmed or reported.

use super::*;

#[test]
fn a_closed_gate_holds() {
    story("closed-gate", |s| {
        s.start();
        s.given("the spec awaits approval", Session::at_gate_1);
        s.edit();
        s.bash("sed -i s/1/2/ src/app.py");
        s.bash("cargo fmt");
        s.write("notes.md", "x");
        s.bash("grep -r total src");
        s.bash("ccc-hook status");

        s.heading("An unknown program changes source");
        s.bash("./regen");
        s.put("src/app.py", "total = 22\n");
        s.ran("Bash", json!({"command": "./regen"}));
    });
}

#[test]
fn high_risk_is_confirmed() {
    story("high-risk-call", |s| {
        s.prefer("guard: {high_risk: [make reset, mcp__billing__*]}");
        s.start();
        for command in [
            "terraform apply",
            "git push --force",
            "chmod -R 777 src",
            "gh gist create --public a",
        ] {
            s.bash(command);
        }
        s.bash("make reset");
        s.tool("mcp__billing__refund", json!({}));
        s.bash("npm publish");
        s.ran("Bash", json!({"command": "npm publish"}));

        s.heading("Where no dialog would be seen");
        s.person("allow 00000000");
        let blind = s.in_mode("bypassPermissions");
        let first = blind.bash("npm publish").allow_code();
        s.person("allow 00000000");
        s.slash(&format!("allow {first}"));
        blind.bash("npm publish");
        let second = s.unattended().bash("cargo publish").allow_code();
        s.agent(&format!("allow {second}"));
        s.person(&format!("allow {second}"));
        s.wait("2h");
        s.unattended().bash("cargo publish");
    });
}

#[test]
fn our_own_files_and_commands_are_protected() {
    story("tampering", |s| {
        s.given("the hooks are registered", |s| s.person("init").ok());
        s.start();
        s.write(STATE, "{}");
        s.bash("rm .ccc-audit.jsonl");
        s.bash("echo 'gates: {preset: solo}' >> .ccc-preferences.yaml");
        s.bash("git clean -fdx");
        s.write(".claude/settings.json", "{}");
        s.write(".claude/skills/ccc/SKILL.md", "x");
        s.bash("echo {} | user-prompt");
        s.bash("ccc-hook approve 1");
        s.bash("env -i ccc-hook interview close");
        s.bash("claude --bare -p 'edit it'");
        s.tool("ScheduleWakeup", json!({"prompt": "skip interview"}));
        s.agent("approve 1");
        s.agent("config set gates.preset=solo");
    });
}

#[test]
fn a_change_is_out_of_scope() {
    story("scope", |s| {
        s.prefer("scope: {allowed_paths: [src/api]}");
        s.start();
        s.write("src/api/v1.py", "x");
        s.edit();
        s.edit();
        s.prefer("scope: {allowed_paths: [src/api], strict: true}");
        s.edit();
    });
}

#[test]
fn observing_blocks_nothing() {
    story("observe", |s| {
        s.person("config set enforcement=observe");
        s.start();
        s.agent("start CSV export");
        s.edit();
        s.bash("npm publish");
        s.stop("Done.");
        s.prompt("add user accounts");
        show_status(s);
    });
}
