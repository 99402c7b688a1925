//! Git LFS, the user's own git hooks and the host's sandbox work as they did without us.
//! The tests that need git-lfs or bubblewrap are run by `.ci/run`.

use crate::harness::*;

const HOOK: &str = ".git/hooks/pre-push";

fn put_script(s: &Session, name: &str, script: &str) {
    s.put("../script", format!("#!/bin/sh\n{script}\n"));
    run(s.command("install").args(["../script", name]), "").ok();
}

#[test]
fn our_line_leaves_the_refs_for_the_rest_of_the_hook() {
    let s = session().with_origin();
    put_script(&s, HOOK, "cat > ../refs");
    let advice = s.person("init").ok().out;
    let line = advice
        .lines()
        .find(|line| line.contains("ccc-hook pre-push"))
        .unwrap();
    put_script(&s, HOOK, &format!("{line}\ncat > ../refs"));
    let s = s.built("src/a.py");

    s.agent_git("push -q origin feature").ok();
    assert!(s.read("../refs").contains("refs/heads/feature"));
    s.agent_git("push -q origin HEAD:main").exits(1);
}

#[test]
fn a_line_that_takes_the_refs_is_named_by_doctor_and_replaced_by_init() {
    let s = session();
    s.person("init").ok();
    let signature = s.read(HOOK).lines().nth(1).unwrap().to_owned();
    let line = r#"[ -z "${CLAUDE_CODE_SESSION_ID:-}" ] || (ccc-hook pre-push "$@") || exit 1"#;
    put_script(&s, HOOK, &format!("{signature}\n{line}"));

    s.person("doctor").refuses("leaves no refs");
    s.person("init").ok();
    s.person("doctor").never_says("leaves no refs");
}

#[test]
#[ignore = "needs git-lfs"]
fn lfs_uploads_whichever_came_first_and_after_we_have_gone() {
    for steps in [
        &["lfs", "init"][..],
        &["init", "lfs"],
        &["init", "lfs", "uninstall"],
    ] {
        let s = session().with_origin();
        s.git("lfs install --skip-repo");
        for step in steps {
            if *step == "lfs" {
                s.git("lfs track *.bin");
                s.git("add .gitattributes");
                s.commit("logo.bin", "large");
            } else {
                s.person(step).ok();
            }
        }
        s.agent_git("push -q origin feature").ok();
        assert!(s.has("../origin.git/lfs/objects"), "{steps:?}");
        assert_eq!(
            s.read(HOOK).contains("ccc-hook"),
            !steps.contains(&"uninstall")
        );
    }
}

#[test]
fn a_teammate_without_the_executables_is_told_what_to_install() {
    let s = session();
    s.person("init").ok();
    let settings: Value = serde_json::from_str(&s.read(".claude/settings.json")).unwrap();
    let command = settings["hooks"]["SessionStart"][0]["hooks"][1]["command"]
        .as_str()
        .unwrap();

    s.sh(command).silent();
    s.sh(&format!("PATH=/nowhere; {command}"))
        .tells("ccc-hook is not installed");
    s.person("uninstall").ok();
    assert_eq!(s.read(".claude/settings.json"), "{}\n");
}

fn sandboxed(filesystem: Value) -> Session {
    let s = session().trusted("verify: {commands: [sh t.sh]}");
    let settings = json!({"sandbox": {"enabled": true, "filesystem": filesystem}});
    s.put(".claude/settings.local.json", settings.to_string());
    s
}

#[test]
#[ignore = "needs bubblewrap"]
fn the_checks_have_the_limits_of_the_agents_shell() {
    let s = sandboxed(json!({"denyRead": ["~/.ssh"], "allowWrite": ["~/cache"]}));
    s.put("../home/.ssh/key", "secret");
    s.put("../home/cache/old", "");
    for (script, code) in [
        (
            "echo x > out.txt && echo x > \"$TMPDIR/x\" && echo x > ~/cache/new && git status",
            0,
        ),
        ("echo x > ~/escaped", 1),
        ("cat ~/.ssh/key", 1),
        ("echo x > .git/hooks/pre-commit", 1),
        ("echo x >> .ccc-preferences.yaml", 1),
        ("echo {} > .claude/settings.json", 1),
        ("echo {} > .mcp.json", 1),
    ] {
        s.put("t.sh", script);
        assert_eq!(s.person("verify").code, code, "{script}");
    }
    assert!(!s.has(".mcp.json") && !s.has(".vscode"));
}

#[test]
fn checks_that_cannot_be_sandboxed_do_not_run_unless_a_person_says_so() {
    let s = sandboxed(json!({}));
    s.put("t.sh", "echo x > ran");
    let verify = || {
        run(
            s.command("ccc-hook").env("PATH", "/nowhere").arg("verify"),
            "",
        )
    };
    let unsandboxed = "verify: {commands: [. ./t.sh], unsandboxed: true}";

    verify().refuses("were not run");
    assert!(!s.has("ran"));
    s.clone().trusted(unsandboxed);
    verify().ok();
    assert!(s.has("ran"));
}
