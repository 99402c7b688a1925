//! `doctor`, with a script in the client's place. Every command that it offers as a fix is pasted
//! into a shell.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::process::Command;

use crate::harness::*;
use crate::support::EXECUTABLES;

const SETTINGS: &str = ".claude/settings.json";
const LOCAL: &str = ".claude/settings.local.json";
const USER: &str = "../home/.claude/settings.json";
const MANAGED: &str = "../managed/managed-settings.json";
const HOOKS: &str = include_str!("../../hooks/hooks.json");
const NOBODY: u32 = 65534;

/// A project with a client that has no complaint, and a sandbox that has what it needs.
fn machine() -> Session {
    let s = unstarted();
    for name in ["claude", "bwrap", "socat"] {
        script(&s, name, "echo No installation issues found.");
    }
    s
}

fn installed(flags: &str) -> Session {
    let s = machine();
    s.person(&format!("init {flags}")).ok();
    s
}

/// Puts a script in the home's `bin`.
fn script(s: &Session, name: &str, body: &str) {
    s.put(&format!("../home/{name}"), format!("#!/bin/sh\n{body}\n"));
    s.install(&s.home.join(name));
}

/// Makes `claude` complain about the file for as long as the file contains `cause`.
fn client_complains(s: &Session, file: &str, cause: &str, complaint: &str) {
    let report = format!(
        "Invalid settings\n- {} › {complaint}\n",
        s.root.join(file).display()
    );
    script(
        s,
        "claude",
        &format!("grep -q '{cause}' {file} && cat <<'END'\n{report}\nEND\necho Done."),
    );
}

fn plugin(s: &Session, hooks: &str) {
    s.put(USER, r#"{"enabledPlugins": {"ccc-hook@ccc-hook": true}}"#);
    s.put("../home/copy/hooks/hooks.json", hooks);
    let list = json!({"plugins": {"ccc-hook@ccc-hook": [{"installPath": s.home.join("copy")}]}});
    s.put(
        "../home/.claude/plugins/installed_plugins.json",
        list.to_string(),
    );
}

fn only_at_stop(command: &str) -> String {
    json!({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": command}]}]}}).to_string()
}

fn shell(s: &Session) -> Command {
    let mut shell = s.command("sh");
    shell.env(
        "PATH",
        format!("{}/bin:{}:/usr/bin:/bin", s.home.display(), s.bin.display()),
    );
    shell
        .env("CCC_DEBUG_MANAGED", s.home.with_file_name("managed"))
        .arg("-c");
    shell
}

fn doctor(s: &Session) -> Reply {
    run(shell(s).arg("ccc-hook doctor"), "")
}

/// The command that is offered under the finding.
#[track_caller]
fn fix_for(report: &Reply, finding: &str) -> String {
    let fix = report
        .out
        .lines()
        .skip_while(|line| !line.contains(finding))
        .nth(1);
    let command = fix.and_then(|fix| fix.split_once("un `")?.1.split('`').next());
    assert!(command.is_some(), "no command fixes {finding}: {report:#?}");
    command.unwrap().to_owned()
}

/// Asserts that `doctor` reports the finding and exits with `code`, and that it passes once the
/// fix that it offers has run in the same shell.
#[track_caller]
fn assert_fixable_in(shell: impl Fn() -> Command, doctor: &str, code: i32, finding: &str) {
    let fix = fix_for(&run(shell().arg(doctor), "").exits(code), finding);
    run(
        shell().arg(format!("{{ {fix}; }} >/dev/null 2>&1 && {doctor}")),
        "",
    )
    .ok()
    .never_says(finding);
}

#[track_caller]
fn assert_fixable(s: &Session, code: i32, finding: &str) {
    assert_fixable_in(|| shell(s), "ccc-hook doctor", code, finding);
}

#[track_caller]
fn assert_fixable_with_variable(s: &Session, variable: &str, value: &str, finding: &str) {
    let with_variable = || {
        let mut shell = shell(s);
        shell.env(variable, value);
        shell
    };
    assert_fixable_in(
        with_variable,
        &format!("'{}/ccc-hook' doctor", s.bin.display()),
        1,
        finding,
    );
}

#[test]
fn a_fresh_install_is_protected_and_doctor_writes_nothing() {
    let s = machine();
    s.put(".venv/bin/pytest", "#!/bin/sh\n");
    assert_fixable(&s, 1, "not registered");
    assert!(!s.has(STATE));
    assert!(!s.has(LOG));
    assert!(!s.has(".ccc-state.lock"));
    assert_fixable(&s, 0, "No checks");
    doctor(&s)
        .ok()
        .says("answers a real payload")
        .says("is protected.")
        .never_says("warn")
        .never_says("FAIL");
}

#[test]
fn each_offered_command_fixes_its_finding() {
    for (file, content, code, finding) in [
        (
            LOCAL,
            only_at_stop("/gone/stop"),
            1,
            "`/gone/stop` is not found",
        ),
        (
            SETTINGS,
            only_at_stop("stop"),
            1,
            "`pre-tool` is not registered",
        ),
        (SETTINGS, HOOKS.replace("Write|", ""), 1, "narrow matcher"),
        (
            SETTINGS,
            HOOKS.replace(r#""onFailure": "block""#, r#""if": "Bash(git *)""#),
            1,
            "Calls get past",
        ),
        (
            SETTINGS,
            HOOKS.replace(
                r#""Stop": ["#,
                r#""Stop": [{"hooks": [{"command": "stop"}]},"#,
            ),
            0,
            "twice",
        ),
        (STATE, "{".into(), 0, "not in step"),
        (
            PREFERENCES,
            "gates: {preset: solo}".into(),
            0,
            "have no effect until",
        ),
        (LOG, "junk\n".into(), 1, "broken at line 1"),
        (
            ".ccc-audit.jsonl/inside",
            String::new(),
            1,
            "cannot be written",
        ),
        (".gitignore", String::new(), 0, "does not ignore"),
    ] {
        let s = installed("");
        s.put(file, content);
        assert_fixable(&s, code, finding);
    }
    let s = installed("--no-git-hook");
    assert_fixable(&s, 0, "No pre-push hook");
    s.remove(".claude/skills/ccc/SKILL.md");
    assert_fixable(&s, 0, "skill is not installed");
    s.person("config set enforcement=observe").ok();
    assert_fixable(&s, 1, "blocks nothing");
}

#[test]
fn a_finding_that_needs_an_edit_names_the_file() {
    let off = r#"{"disableAllHooks": true}"#;
    for (file, content, finding) in [
        (LOCAL, off, "disableAllHooks"),
        (USER, off, "disableAllHooks"),
        (MANAGED, off, "disableAllHooks"),
        (
            USER,
            r#"{"env": {"CLAUDE_CODE_SIMPLE": "1"}}"#,
            "CLAUDE_CODE_SIMPLE",
        ),
        (LOCAL, "// mine\n{}", "no comment"),
        (
            MANAGED,
            r#"{"allowManagedHooksOnly": true}"#,
            "allowManagedHooksOnly",
        ),
        (
            MANAGED,
            r#"{"strictPluginOnlyCustomization": true}"#,
            "strictPluginOnlyCustomization",
        ),
        (
            "../managed/managed-settings.d/1.json",
            r#"{"strictPluginOnlyCustomization": ["hooks"]}"#,
            "strictPlugin",
        ),
    ] {
        let s = installed("");
        s.put(
            SETTINGS,
            s.read(SETTINGS)
                .replacen('{', r#"{"disableAllHooks": false,"#, 1),
        );
        s.put(file, content);
        let named = s.root.join(file).canonicalize().unwrap();
        let report = doctor(&s).refuses(finding).says("is not protected");
        assert!(
            report
                .out
                .lines()
                .any(|line| line.contains("Fix: ") && line.contains(named.to_str().unwrap()))
        );
        s.put(file, "{}");
        doctor(&s).ok();
    }
}

#[test]
fn a_finding_that_leaves_the_gates_working_is_no_failure() {
    for (file, content, finding) in [
        (
            LOCAL,
            only_at_stop("bash hooks/scripts/ccc-stop-handler.sh"),
            "rival Stop loop",
        ),
        (
            LOCAL,
            r#"{"enabledPlugins": {"ralph-wiggum@plugins": true}}"#.into(),
            "ralph-wiggum",
        ),
        (
            LOCAL,
            r#"{"allowManagedHooksOnly": true}"#.into(),
            "All five hooks",
        ),
        (LOCAL, HOOKS.into(), "by local scope and project scope"),
        (
            MANAGED,
            r#"{"strictPluginOnlyCustomization": ["skills"]}"#.into(),
            "keeps /ccc",
        ),
        (
            MANAGED,
            HOOKS.replacen('{', r#"{"allowManagedHooksOnly": true,"#, 1),
            "managed-settings.json",
        ),
        (
            PREFERENCES,
            "language: ja\ngates: {prest: solo}".into(),
            "gates.preset",
        ),
    ] {
        let s = installed("");
        s.put(file, content);
        let report = doctor(&s).ok().says(finding);
        assert!(report.out.replace('é', "e").is_ascii(), "{report:#?}");
    }
}

#[test]
fn after_an_upgrade_it_asks_for_init_at_the_scope_in_use() {
    for (scope, file) in [("project", SETTINGS), ("local", LOCAL), ("user", USER)] {
        let s = installed(&format!("--scope {scope}"));
        let whole = s.read(file);
        for (lost, code, finding) in [
            ("ConfigChange", 0, "not registered for ConfigChange"),
            ("ExitWorktree", 0, "does not see ExitWorktree"),
            (
                "PreSkillShellCommand",
                1,
                "not registered for PreSkillShellCommand",
            ),
        ] {
            s.put(file, whole.replace(lost, "Other"));
            assert_fixable(&s, code, finding);
        }
        assert_eq!(
            [SETTINGS, LOCAL, USER]
                .into_iter()
                .filter(|file| s.has(file))
                .collect::<Vec<_>>(),
            [file]
        );
    }
}

#[test]
fn one_registration_makes_up_for_what_another_lacks() {
    let s = installed("--scope user");
    s.put(SETTINGS, only_at_stop("stop"));
    doctor(&s).ok();
}

#[test]
fn a_folder_where_the_hooks_will_not_load_fails() {
    assert_fixable(&installed("").at("src"), 1, "subfolder");

    let s = installed("");
    s.git("worktree add -q ../side -b side");
    assert_fixable(&s.at("../side"), 1, "worktree lacks");
    doctor(&s.at("../side/src")).ok();

    let s = installed("--scope user");
    s.remove(PREFERENCES);
    assert_fixable(&s.at("src"), 1, "has neither");
}

#[test]
fn local_settings_reach_a_subfolder_only_from_the_top_of_a_repository() {
    let s = machine();
    s.put("api/.ccc-preferences.yaml", "");
    s.at("api").person("init --scope local").ok();
    assert_fixable(&s.at("api/src"), 1, "subfolder");

    let s = installed("--scope local");
    doctor(&s.at("src")).ok();
    fs::remove_dir_all(s.root.join(".git")).unwrap();
    assert_fixable(&s.at("src"), 1, "subfolder");
}

#[test]
fn variables_that_keep_the_hooks_away_are_named() {
    let s = installed("--scope user");
    assert_fixable_with_variable(&s, "CLAUDE_CODE_SIMPLE", "1", "CLAUDE_CODE_SIMPLE");
    assert_fixable_with_variable(&s, "CLAUDE_CODE_SAFE_MODE", "true", "CLAUDE_CODE_SAFE_MODE");
    assert_fixable_with_variable(
        &s,
        "CLAUDE_CONFIG_DIR",
        s.home.join("work").to_str().unwrap(),
        "CLAUDE_CONFIG_DIR",
    );
    assert!(s.has("../home/work/settings.json"));
    assert_fixable_with_variable(
        &installed(""),
        "PATH",
        "/usr/bin:/bin",
        "`stop` is not found",
    );
}

#[test]
fn a_hook_of_another_version_is_found_out() {
    let s = installed("");
    script(&s, "stop", "echo stop 0.0.1");
    assert_fixable(&s, 1, "stop 0.0.1");
}

#[test]
fn a_plugin_is_judged_by_its_installed_copy() {
    let s = machine();
    s.put(PREFERENCES, "");
    plugin(&s, HOOKS);
    doctor(&s).ok().says("by the plugin");
    plugin(&s, &HOOKS.replace("PreSkillShellCommand", "Other"));
    assert_fixable(&s, 1, "PreSkillShellCommand");

    s.person("uninstall").ok();
    s.remove("../home/copy/hooks/hooks.json");
    assert_fixable(&s, 1, "not installed");
}

#[test]
fn the_plugin_satisfies_a_policy_that_allows_only_plugins() {
    for policy in [
        json!({"strictPluginOnlyCustomization": true}),
        json!({"allowManagedHooksOnly": true, "enabledPlugins": {"ccc-hook@ccc-hook": true}}),
    ] {
        let s = installed("");
        plugin(&s, HOOKS);
        s.put(MANAGED, policy.to_string());
        doctor(&s).ok();
        s.put(MANAGED, r#"{"allowManagedHooksOnly": true}"#);
        doctor(&s).refuses("allowManagedHooksOnly");
        s.put(
            "../managed/managed-settings.d/later.json",
            r#"{"allowManagedHooksOnly": false}"#,
        );
        doctor(&s).ok();
    }
}

#[test]
fn settings_that_the_client_would_drop_are_reported() {
    let s = installed("");
    let whole = s.read(SETTINGS);
    s.put(
        SETTINGS,
        whole.replacen('{', r#"{"cleanupPeriodDays": "30","#, 1),
    );
    client_complains(
        &s,
        SETTINGS,
        "cleanup",
        "cleanupPeriodDays: Expected number, but received string",
    );
    doctor(&s)
        .refuses("drops all of")
        .says("remove `cleanupPeriodDays`");

    for harmless in [
        "permissions.deny: Non-string value in deny array was removed",
        "hooks.Stop.1: matcher ignored.",
    ] {
        client_complains(&s, SETTINGS, "hooks", harmless);
        doctor(&s).ok().says("accepts the settings");
    }
    client_complains(
        &s,
        SETTINGS,
        "hooks",
        "hooks.ConfigChange: Unknown hook event \"ConfigChange\" was ignored.",
    );
    doctor(&s).ok().says("does not know the event ConfigChange");

    s.put(SETTINGS, whole.replace("3600", "\"long\""));
    client_complains(
        &s,
        SETTINGS,
        "long",
        "hooks.Stop.0.hooks.0: Invalid command hook (timeout); entry ignored.",
    );
    assert_fixable(&s, 1, "drops our");
}

#[test]
fn a_client_that_is_missing_or_mute_leaves_the_settings_unchecked() {
    let s = installed("");
    let unchecked = |line: &str, why: &str| {
        run(shell(&s).env("CCC_DEBUG_HURRY", "1").arg(line), "")
            .ok()
            .says(why)
            .says("as far as could be checked");
    };
    for (body, why) in [
        ("sleep 600", "timed out"),
        ("exit 3", "does not answer"),
        ("true", "does not answer"),
    ] {
        script(&s, "claude", body);
        unchecked("ccc-hook doctor", why);
    }
    unchecked(
        &format!("PATH='{}' ccc-hook doctor", s.bin.display()),
        "Claude Code is not found",
    );
    run(
        shell(&s).arg("ccc-hook doctor --client ../home/bin/bwrap"),
        "",
    )
    .ok()
    .says("accepts the settings");
    s.start();
    s.agent("doctor --client ../home/bin/bwrap")
        .refuses("people");
}

#[test]
fn tracked_state_files_fail_from_a_subfolder_or_a_worktree() {
    let s = installed("--scope local");
    s.person("start Totals --quick").ok();
    s.git("add --force .ccc-state.json .ccc-audit.jsonl");
    s.git("commit -q -m oops");
    s.git("worktree add -q ../side -b side");
    s.person("pause");
    assert_fixable(&s.at("src"), 1, "Git tracks");
    assert_fixable(&s.at("../side"), 1, "Git tracks");
}

/// Root may write anything, so root hands the project to `nobody`.
#[test]
fn a_file_that_a_hook_could_not_write_fails() {
    let s = machine();
    for name in EXECUTABLES {
        s.install(&s.bin.join(name));
    }
    let is_root = fs::metadata(&s.root).unwrap().uid() == 0;
    if is_root {
        run(
            s.command("chown")
                .args(["-R", &NOBODY.to_string()])
                .args([&s.root, &s.home]),
            "",
        )
        .ok();
    }
    let as_user = || {
        let mut shell = shell(&s);
        if is_root {
            shell.uid(NOBODY).gid(NOBODY);
        }
        shell
    };
    run(
        as_user().arg("ccc-hook init && ccc-hook start Totals --quick"),
        "",
    )
    .ok();
    for name in [LOG, STATE, ".ccc-state.lock", "."] {
        run(as_user().arg(format!("chmod a-w {name}")), "").ok();
        let sandboxed = run(
            as_user().env("SANDBOX_RUNTIME", "1").arg("ccc-hook doctor"),
            "",
        );
        sandboxed
            .ok()
            .says("runs in the sandbox")
            .says("as far as could be checked");
        assert_fixable_in(as_user, "ccc-hook doctor", 1, "cannot be written");
    }
}

#[test]
fn a_sandbox_must_let_our_commands_record_and_should_let_no_others() {
    let s = installed("--scope local");
    s.put(USER, r#"{"sandbox": {"enabled": true}}"#);
    doctor(&s).ok().says("does not keep");
    assert_fixable(&s.at("src"), 1, "from recording");
    doctor(&s).ok().says("keeps the agent's shell off");

    s.put(LOCAL, s.read(LOCAL).replace(LOG, "other"));
    assert_fixable(&s, 0, "does not keep");
    s.put(LOCAL, s.read(LOCAL).replace("ccc-hook *", "other"));
    assert_fixable(&s, 1, "from recording");
    if cfg!(target_os = "linux") {
        run(
            shell(&s).arg(format!("PATH='{}' ccc-hook doctor", s.bin.display())),
            "",
        )
        .says("without its sandbox");
    }
}

#[test]
fn under_a_strict_policy_only_the_users_own_settings_let_our_commands_out() {
    for policy in [
        json!({"allowUnsandboxedCommands": false}),
        json!({"network": {"allowManagedDomainsOnly": true}}),
    ] {
        let s = installed("--sandbox");
        s.put(MANAGED, json!({"sandbox": policy}).to_string());
        doctor(&s)
            .refuses("cannot record")
            .says("home/.claude/settings.json");
        s.put(USER, r#"{"sandbox": {"excludedCommands": ["ccc-hook *"]}}"#);
        doctor(&s).ok();
    }
}

#[test]
fn the_sandboxs_placeholders_are_no_broken_settings() {
    let s = installed("");
    std::os::unix::fs::symlink("/dev/null", s.root.join(LOCAL)).unwrap();
    doctor(&s).refuses("not a regular file");
    run(
        shell(&s).env("SANDBOX_RUNTIME", "1").arg("ccc-hook doctor"),
        "",
    )
    .ok()
    .says("as far as could be checked");
}
