//! Running the user's own commands: `verify.commands` and `notify.command`.

use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use super::process;
use crate::workflow::Checks;

/// Runs the commands in order, up to the first that fails.
pub fn run(commands: &[String], folder: &Path, timeout: Duration) -> Checks {
    let deadline = Instant::now() + timeout;
    for command in commands {
        let output = match process::run(shell(command, folder), deadline) {
            Ok(ending) if ending.is_success() => continue,
            Ok(ending) => {
                let how =
                    ending.status.map_or("timed out; see verify.timeout_seconds".into(), |status| status.to_string());
                format!("{}\n({how})", ending.output.text())
            }
            Err(error) => format!("It could not be run: {error}"),
        };
        return Checks::Failed { command: command.clone(), output };
    }
    Checks::Passed
}

/// Gives the command one line, and does not wait for it.
pub fn notify(command: &str, folder: &Path, line: &str) -> io::Result<()> {
    let mut shell = shell(command, folder);
    // The host ends a hook's process group, and a terminal the runner's.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut shell, 0);
    let mut child = shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    child.stdin.take().map_or(Ok(()), |mut input| input.write_all(format!("{line}\n").as_bytes()))
}

#[cfg(unix)]
fn shell(command: &str, folder: &Path) -> Command {
    let mut shell = Command::new("/bin/sh");
    // A script of several lines fails at its first failure, and not only at its last line.
    shell.args([if command.trim().contains('\n') { "-ec" } else { "-c" }, command]).current_dir(folder);
    shell
}

#[cfg(windows)]
fn shell(command: &str, folder: &Path) -> Command {
    use std::os::windows::process::CommandExt;
    // `cmd` would run the first line of a script and no more.
    let lines: Vec<_> = command.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let mut shell = Command::new("cmd");
    shell.args(["/D", "/S", "/C"]).raw_arg(format!("\"{}\"", lines.join(" && "))).current_dir(folder);
    shell
}
