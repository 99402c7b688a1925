//! Running the user's `verify.commands`.

use std::io::{self, Read};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use crate::model::text;

use crate::workflow::Checks;

/// How much of the end of a failed command's output is passed on, in bytes.
const OUTPUT_KEPT: usize = 3000;

/// Runs the commands in order, up to the first that fails.
pub fn run(commands: &[String], folder: &Path, timeout: Duration) -> Checks {
    let deadline = Instant::now() + timeout;
    for command in commands {
        let failure = match run_one(command, folder, deadline) {
            Ok(None) => continue,
            Ok(Some(output)) => output,
            Err(error) => format!("It could not be run: {error}"),
        };
        return Checks::Failed { command: command.clone(), output: failure };
    }
    Checks::Passed
}

/// The end of the output and how the command ended, if it failed.
fn run_one(command: &str, folder: &Path, deadline: Instant) -> io::Result<Option<String>> {
    let (reader, writer) = io::pipe()?;
    let mut child =
        shell(command).current_dir(folder).stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer).spawn()?;
    let output = Arc::new(Mutex::new(Vec::new()));
    let collector = thread::spawn({
        let output = Arc::clone(&output);
        move || keep_end(reader, &output)
    });
    let ending = match poll(deadline, || child.try_wait().transpose()).transpose()? {
        Some(status) if status.success() => return Ok(None),
        Some(status) => status.to_string(),
        None => {
            kill(&mut child)?;
            "timed out; see verify.timeout_seconds".to_owned()
        }
    };
    // Something that the command left running may hold the pipe open for ever.
    poll(Instant::now() + Duration::from_millis(300), || collector.is_finished().then_some(()));
    let output = output.lock().unwrap_or_else(PoisonError::into_inner);
    let plain = anstream::adapter::strip_str(&String::from_utf8_lossy(&output)).to_string();
    Ok(Some(format!("{}\n({ending})", text::printable(&plain).trim_end())))
}

fn keep_end(mut reader: impl Read, kept: &Mutex<Vec<u8>>) {
    let mut chunk = [0; 8192];
    while let Ok(length @ 1..) = reader.read(&mut chunk) {
        let mut kept = kept.lock().unwrap_or_else(PoisonError::into_inner);
        kept.extend(chunk.iter().take(length));
        let excess = kept.len().saturating_sub(OUTPUT_KEPT);
        kept.drain(..excess);
    }
}

/// Asks until there is an answer, or the deadline has passed.
pub fn poll<T>(deadline: Instant, mut ready: impl FnMut() -> Option<T>) -> Option<T> {
    let mut pause = Duration::from_millis(1);
    loop {
        match ready() {
            None if Instant::now() < deadline => thread::sleep(pause),
            outcome => return outcome,
        }
        pause = (pause * 2).min(Duration::from_millis(50));
    }
}

#[cfg(unix)]
fn shell(command: &str) -> Command {
    use std::os::unix::process::CommandExt;
    let mut shell = Command::new("/bin/sh");
    // A script of several lines fails at its first failure, and not only at its last line.
    shell.args([if command.trim().contains('\n') { "-ec" } else { "-c" }, command]).process_group(0);
    shell
}

#[cfg(windows)]
fn shell(command: &str) -> Command {
    use std::os::windows::process::CommandExt;
    let mut shell = Command::new("cmd");
    shell.arg("/C").raw_arg(command);
    shell
}

/// Ends the command and, on Unix, all that it started.
fn kill(child: &mut Child) -> io::Result<()> {
    #[cfg(unix)]
    let _ = rustix::process::kill_process_group(rustix::process::Pid::from_child(child), rustix::process::Signal::KILL);
    child.kill()?;
    child.wait().map(drop)
}
