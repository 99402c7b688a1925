//! The system's shell, for a command that a user has set.

use std::path::Path;
use std::process::Command;

#[cfg(unix)]
pub fn shell(command: &str, folder: &Path) -> Command {
    let mut shell = Command::new("/bin/sh");
    // A script of several lines fails at its first failure, and not only at its last line.
    let options = if command.trim().contains('\n') {
        "-ec"
    } else {
        "-c"
    };
    shell.args([options, command]).current_dir(folder);
    shell
}

#[cfg(windows)]
pub fn shell(command: &str, folder: &Path) -> Command {
    use std::os::windows::process::CommandExt;
    let mut shell = Command::new("cmd");
    shell
        .args(["/D", "/S", "/C"])
        .raw_arg(format!("\"{}\"", on_one_line(command)))
        .current_dir(folder);
    shell
}

/// `cmd` would run the first line of a script and no more. This line runs them all, up to the first
/// that fails.
#[cfg(any(windows, test))]
fn on_one_line(script: &str) -> String {
    let script = script.replace("\r\n", "\n").replace("^\n", "");
    let lines: Vec<_> = script
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty() && !is_comment(line))
        .collect();
    if let [only] = lines[..] {
        return only.to_owned();
    }
    // Without brackets, `a || b` would make up for an earlier line's failure, and `if` would take
    // in the later lines.
    let grouped = lines.into_iter().map(|line| {
        let is_compound =
            line.contains(['&', '|']) || begins_with(line, "if") || begins_with(line, "for");
        if is_compound {
            format!("({line})")
        } else {
            line.to_owned()
        }
    });
    // A space before `&&` would become part of the value in `set NAME=value`.
    grouped.collect::<Vec<_>>().join("&& ")
}

#[cfg(any(windows, test))]
fn is_comment(line: &str) -> bool {
    line.starts_with('#') || line.starts_with("::") || begins_with(line, "rem")
}

#[cfg(any(windows, test))]
fn begins_with(line: &str, word: &str) -> bool {
    line.split(' ')
        .next()
        .is_some_and(|first| first.eq_ignore_ascii_case(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn passes(script: &str) -> bool {
        let folder = tempfile::tempdir().unwrap();
        shell(script, folder.path())
            .output()
            .unwrap()
            .status
            .success()
    }

    #[test]
    fn a_script_fails_if_any_of_its_lines_does() {
        assert!(passes("echo one\n# a comment\necho two\n"));
        assert!(!passes("echo one\nexit 3"));
        assert!(!passes("# a comment\nexit 3"));
        assert!(!passes("cd nowhere\necho two"));
    }

    #[test]
    fn the_lines_for_cmd_keep_their_own_meaning() {
        assert_eq!(on_one_line("echo (a) & b\n"), "echo (a) & b");
        assert_eq!(
            on_one_line("set CI=1\r\n\r\nREM why\r\nnpm ^\r\ntest"),
            "set CI=1&& npm test"
        );
        assert_eq!(
            on_one_line("lint\nif exist a del a\ntest || echo no"),
            "lint&& (if exist a del a)&& (test || echo no)"
        );
    }
}
