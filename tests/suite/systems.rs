//! What differs between Linux, macOS and Windows: the spelling of paths, the shells, and ending
//! processes.

use crate::harness::*;

#[test]
fn our_own_commands_need_no_prompt_in_either_shell() {
    let s = session();
    for tool in ["Bash", "PowerShell"] {
        assert_eq!(
            s.tool(tool, json!({"command": "ccc-hook start 'CSV export'"}))
                .verdict(),
            "allow",
            "{tool}"
        );
    }
}

#[test]
#[cfg(any(windows, target_os = "macos"))]
fn a_closed_gate_holds_in_another_letter_case() {
    let s = session().at_gate_1();
    s.write("../MY CAFÉ/SRC/new.py", "x")
        .denies("Source is closed");
    s.bash("cd '../MY CAFÉ' && touch src/new.py")
        .denies("Source is closed");
    s.bash("cd '../MY CAFÉ' && rm .CCC-AUDIT.JSONL").denies(LOG);
    s.write("../MY CAFÉ/notes.md", "x").silent();
}

#[cfg(windows)]
mod windows {
    use std::thread::sleep;
    use std::time::Duration;

    use super::*;

    /// `C:\shop` as `/c/shop`.
    fn in_git_bash(s: &Session) -> String {
        let (drive, rest) = s.root.to_str().unwrap().split_once(':').unwrap();
        format!("/{}{}", drive.to_lowercase(), rest.replace('\\', "/"))
    }

    #[test]
    fn a_closed_gate_holds_in_every_spelling() {
        let s = session().at_gate_1();
        let usual = s.root.display().to_string();
        let in_git_bash = in_git_bash(&s);
        for root in [
            &in_git_bash,
            &usual.to_uppercase(),
            &format!(r"\\?\{usual}"),
            &format!("{usual}."),
        ] {
            s.tool(
                "Write",
                json!({"file_path": format!(r"{root}\src\new.py"), "content": "x"}),
            )
            .denies("Source is closed");
            s.bash(&format!("cd '{root}' && rm {LOG}")).denies(LOG);
            s.bash(&format!("echo x > '{root}/src/new.py'"))
                .denies("Source is closed");
        }
        s.write(&format!("{STATE}::$DATA"), "x").denies(STATE);
        s.bash(&format!("echo x > '{in_git_bash}/notes.md'"))
            .silent();
    }

    #[test]
    fn a_check_that_times_out_ends_its_children() {
        let s = session()
            .trusted("verify: {commands: [cmd /C endless.cmd], timeout_seconds: 3}")
            .executing(TASKS);
        s.put("endless.cmd", ":again\r\necho x >> beats\r\ngoto again\r\n");
        s.stop("TASK_COMPLETE").blocks("timed out");
        let beats_a_second_later = || {
            sleep(Duration::from_secs(1));
            s.read("beats").len()
        };
        let first = beats_a_second_later();
        let second = beats_a_second_later();
        assert!(first > 0, "{first}, then {second}");
        assert_eq!(second, first, "{first}, then {second}");
    }
}
