//! `doctor`.

use crate::harness::*;

fn installed() -> Session {
    let s = unstarted();
    s.person("init").ok();
    s
}

#[test]
fn a_fresh_install_is_protected_and_nothing_is_changed_by_asking() {
    unstarted().person("doctor").refuses("not registered").says("ccc-hook init");
    let s = installed();
    s.person("doctor").ok().says("answers a real payload").never_says("warn").never_says("FAIL");
    assert!(!s.has(STATE) && !s.has(".ccc-state.lock"));
}

#[test]
fn each_finding_comes_with_its_fix() {
    let local = ".claude/settings.local.json";
    let stop_hook =
        |command: &str| json!({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": command}]}]}}).to_string();
    for (file, content, code, finding) in [
        (local, r#"{"disableAllHooks": true}"#.to_owned(), 1, "disableAllHooks"),
        (local, "{".into(), 1, "not valid"),
        (local, stop_hook("/gone/stop"), 1, "`/gone/stop` is not found"),
        (local, stop_hook("bash hooks/scripts/ccc-stop-handler.sh"), 0, "rival Stop loop"),
        (local, r#"{"enabledPlugins": {"ralph-wiggum@plugins": true}}"#.into(), 0, "ralph-wiggum"),
        (local, r#"{"enabledPlugins": {"ccc-hook@ccc-hook": true}}"#.into(), 0, "twice"),
        (".claude/settings.json", stop_hook("stop"), 1, "`pre-tool` is not registered"),
        (".claude/settings.json", include_str!("../../hooks/hooks.json").replace("Write|", ""), 1, "narrow matcher"),
        (STATE, "{".into(), 0, "not in step"),
        (PREFERENCES, "gates: {preset: solo}".into(), 0, "ccc-hook trust"),
        (PREFERENCES, "gates: {prest: solo}".into(), 0, "gates.preset"),
        (LOG, "junk\n".into(), 1, "broken at line 1"),
        (".gitignore", String::new(), 0, "does not ignore"),
    ] {
        let s = installed();
        s.put(file, content);
        s.person("doctor").exits(code).says(finding).says("Fix: ");
    }
}

#[test]
fn a_hook_of_another_version_is_found_out() {
    let s = installed();
    s.put("../home/stop", "#!/bin/sh\necho stop 0.0.1\n");
    let path = format!("{}:{}:/usr/bin:/bin", s.install(&s.home.join("stop")).display(), s.bin.display());
    run(s.command("ccc-hook").env("PATH", path).arg("doctor"), "").refuses("stop 0.0.1");
}

#[test]
fn it_knows_where_the_hooks_will_not_load() {
    let s = installed();
    s.git("worktree add -q ../side -b side");
    let doctor = |folder| run(s.command("ccc-hook").current_dir(s.root.join(folder)).arg("doctor"), "");
    doctor("src").ok().says("subfolder").says("--scope local");
    doctor("../side").refuses("worktree");
}
