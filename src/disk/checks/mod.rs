//! Running the user's own commands: `verify.commands` and `notify.command`.

mod recording;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;
use std::process::Stdio;
use std::time::Instant;

pub use recording::Experiment;
use recording::Recording;

use super::process::{self, OnParentDeath};
use super::sandbox::Sandbox;
use crate::disk::clock;
use crate::evidence::results::Results;
use crate::workflow::{Checks, CommandRun, Ending};

/// Where and how the commands run.
pub struct Runner<'a> {
    pub folder: &'a Path,
    pub deadline: Instant,
    pub sandbox: Option<&'a Sandbox>,
    /// A folder for the runners' results, to which the commands may write.
    pub scratch: &'a Path,
    /// `verify.results`.
    pub result_files: &'a [String],
    pub variables: &'a [(OsString, OsString)],
    pub experiment: Option<Experiment<'a>>,
}

impl Runner<'_> {
    /// Runs the commands in order, up to the first that fails. An experiment goes on past that.
    pub fn run(&self, commands: &[String]) -> Checks {
        let next_second = clock::next_second();
        let mut checks = Checks::default();
        for command in commands {
            let run = self.run_one(command);
            let goes_on = match run.ending {
                Ending::Passed => true,
                Ending::Failed => self.experiment.is_some(),
                Ending::CutShort => false,
            };
            checks.runs.push(run);
            if !goes_on {
                break;
            }
        }
        if checks.runs.iter().any(|run| !run.results.tests.is_empty()) {
            // Python takes its compiled copy of a file for current while the size and the second of
            // the last write are the same. So the next edit must not fall in the second of the last.
            std::thread::sleep(next_second.saturating_duration_since(Instant::now()));
        }
        checks
    }

    fn run_one(&self, command: &str) -> CommandRun {
        let recorded = Recording::begin(self).and_then(|mut recording| {
            let mut run = self.attempt(command, Some(&mut recording))?;
            // What we add to a run must never change its verdict.
            if run.ending == Ending::Failed && recording.is_blamed_in(&run.output) {
                return self.attempt(command, None);
            }
            run.results.add(recording.finish());
            Ok(run)
        });
        recorded.unwrap_or_else(|error| CommandRun {
            command: command.to_owned(),
            ending: Ending::CutShort,
            output: format!("It could not be run: {error}"),
            results: Results::default(),
        })
    }

    fn attempt(
        &self,
        command: &str,
        mut recording: Option<&mut Recording>,
    ) -> io::Result<CommandRun> {
        let mut shell = process::shell(command, self.folder);
        shell.envs(self.variables.iter().cloned());
        if let Some(recording) = &recording {
            shell.envs(recording.variables());
        }
        if let Some(sandbox) = self.sandbox {
            shell = sandbox.around(&shell);
        }
        let output = recording::Output::default();
        let finished = process::watch(
            shell,
            self.deadline,
            OnParentDeath::default(),
            output.reader(),
            || {
                if let Some(recording) = &mut recording {
                    recording.collect();
                }
            },
        )?;
        let (ending, how) = match finished.status {
            Some(status) if status.success() => (Ending::Passed, status.to_string()),
            Some(status) if status.code().is_some() => (Ending::Failed, status.to_string()),
            Some(killed) => (Ending::CutShort, killed.to_string()),
            None => (
                Ending::CutShort,
                "timed out; see verify.timeout_seconds".to_owned(),
            ),
        };
        Ok(CommandRun {
            command: command.to_owned(),
            ending,
            output: format!("{}\n({how})", finished.output.text()),
            results: output.results(self.folder),
        })
    }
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
