//! Running the user's own commands: `verify.commands` and `notify.command`.

use std::io::{self, Write};
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

use super::process::{self, OnParentDeath};
use crate::disk::sandbox::Sandbox;
use crate::workflow::Checks;

/// Runs the commands in order, up to the first that fails.
pub fn run(
    commands: &[String],
    folder: &Path,
    timeout: Duration,
    sandbox: Option<&Sandbox>,
) -> Checks {
    let deadline = Instant::now() + timeout;
    for command in commands {
        let mut shell = process::shell(command, folder);
        if let Some(sandbox) = sandbox {
            shell = sandbox.around(&shell);
        }
        let output = match process::run(shell, deadline, OnParentDeath::default()) {
            Ok(finished) if finished.is_success() => continue,
            Ok(finished) => {
                let how = match finished.status {
                    Some(status) => status.to_string(),
                    None => "timed out; see verify.timeout_seconds".to_owned(),
                };
                format!("{}\n({how})", finished.output.text())
            }
            Err(error) => format!("It could not be run: {error}"),
        };
        return Checks::Failed {
            command: command.clone(),
            output,
        };
    }
    Checks::Passed
}

/// Gives the command one line, and does not wait for it.
pub fn notify(command: &str, folder: &Path, line: &str) -> io::Result<()> {
    let mut shell = process::shell(command, folder);
    // It gets its own process group, since the host ends a hook's group, and a terminal ends the
    // runner's.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut shell, 0);
    let mut child = shell
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    if let Some(mut input) = child.stdin.take() {
        input.write_all(format!("{line}\n").as_bytes())?;
    }
    Ok(())
}
