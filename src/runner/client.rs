//! One process of the client. It never outlives the runner, and no amount of its output costs memory.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use crate::disk::process::{self, OnParentDeath, Tail, Tethered, orphans};
use crate::host::headless::{self, ClientEvent};
use crate::model::{Error, Message, Result, redact, text};
use crate::say;

/// A longer line is a tool's output, of which we need nothing.
const MAX_LINE: u64 = 2 * 1024 * 1024;

/// All that a client starts inherits this, and is known by it.
const MARK_VARIABLE: &str = "CCC_CLIENT";

pub struct Program {
    path: PathBuf,
    /// The user's own.
    arguments: Vec<String>,
}

impl Program {
    /// Refuses a client that is missing or signed out.
    pub fn find(named: Option<&Path>, arguments: &[String], cwd: &Path) -> Result<Self> {
        if let Some(flag) = headless::reserved(arguments) {
            return Err(Error::usage(
                say::runner_sets_that(flag),
                say::leave_it_out(),
            ));
        }
        let name = named.unwrap_or(Path::new(headless::PROGRAM));
        let path = locate(name, named.is_some(), cwd)
            .ok_or_else(|| Error::new(say::no_client(name), say::install_client()))?;

        let mut status = Command::new(&path);
        status.args(headless::SIGN_IN_STATUS).current_dir(cwd);
        let finished = process::run(
            status,
            Instant::now() + Duration::from_secs(10),
            OnParentDeath::default(),
        );
        let finished = finished.map_err(|error| {
            Error::new(
                say::cannot_use(path.as_path(), error.to_string()),
                say::install_client(),
            )
        })?;
        if !headless::may_sign_in(arguments) && headless::is_signed_out(&finished.output.text()) {
            return Err(Error::new(say::client_signed_out(), say::sign_in()));
        }
        Ok(Self {
            path,
            arguments: arguments.to_vec(),
        })
    }

    pub fn start(
        &self,
        ours: &[String],
        folder: &Path,
        variables: &[(OsString, OsString)],
        lock: &File,
    ) -> io::Result<Client> {
        let mut command = Command::new(&self.path);
        command.args(ours).args(&self.arguments).current_dir(folder);
        let mark = uuid::Uuid::new_v4().to_string();
        command
            .envs(variables.iter().cloned())
            .env(MARK_VARIABLE, &mark);
        let on_death = OnParentDeath {
            inherited_lock: Some(lock.try_clone()?),
            grace: Duration::ZERO,
        };
        let mut process = Tethered::spawn(
            command
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .stderr(Stdio::piped()),
            on_death,
        )?;
        let pipes = process.child.stdout.take().zip(process.child.stderr.take());
        let (output, errors) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        let (sender, event) = mpsc::sync_channel(16);
        thread::spawn(move || pass_on(output, &sender));
        Ok(Client {
            process,
            mark,
            event,
            errors: Tail::of(errors),
        })
    }
}

/// A bare name is looked for on the PATH. One that the user has given may also be a path from `cwd`.
fn locate(name: &Path, is_given: bool, cwd: &Path) -> Option<PathBuf> {
    let is_bare = name.components().count() == 1;
    // A link stays as it is, since a version manager acts by the name that it is called by.
    if is_bare && let Ok(path) = which::which(name) {
        return Some(path);
    }
    let path = cwd.join(name);
    (is_given && path.is_file()).then_some(path)
}

/// Lines that are no events are dropped, so a client that only babbles counts as silent.
fn pass_on(output: impl Read, sender: &SyncSender<ClientEvent>) -> io::Result<()> {
    let mut reader = BufReader::new(output);
    let mut line = Vec::new();
    while reader
        .by_ref()
        .take(MAX_LINE)
        .read_until(b'\n', &mut line)?
        > 0
    {
        if !line.ends_with(b"\n") {
            reader.skip_until(b'\n')?;
        }
        if headless::read(&line).is_some_and(|event| sender.send(event).is_err()) {
            break;
        }
        line.clear();
    }
    Ok(())
}

pub struct Client {
    process: Tethered,
    /// The value of [`MARK_VARIABLE`].
    mark: String,
    event: Receiver<ClientEvent>,
    errors: Tail,
}

pub enum Received {
    Event(ClientEvent),
    Nothing,
    Closed,
}

impl Client {
    /// A client that no longer listens will be heard to be gone, or silent.
    pub fn send(&mut self, line: &str) {
        if let Some(input) = &mut self.process.child.stdin {
            let _ = input.write_all(format!("{line}\n").as_bytes());
        }
    }

    pub fn listen(&mut self, patience: Duration) -> Received {
        match self.event.recv_timeout(patience) {
            Ok(event) => Received::Event(event),
            Err(RecvTimeoutError::Disconnected) => Received::Closed,
            // Something that it started may still hold the pipe.
            Err(RecvTimeoutError::Timeout) if self.has_exited() => self
                .event
                .recv_timeout(Duration::from_millis(200))
                .map_or(Received::Closed, Received::Event),
            Err(RecvTimeoutError::Timeout) => Received::Nothing,
        }
    }

    pub fn has_exited(&mut self) -> bool {
        !matches!(self.process.child.try_wait(), Ok(None))
    }

    /// Ends its input, and gives it time to end its session.
    fn close(&mut self) -> Option<ExitStatus> {
        self.process.child.stdin = None;
        self.process
            .wait_until(Instant::now() + Duration::from_secs(3))
            .ok()
            .flatten()
    }

    /// Ends it, gently if it is idle. Unless it then ends by itself, all that it has started is ended too.
    pub fn end(mut self, is_idle: bool) {
        let has_tidied_up = is_idle && self.close().is_some_and(|status| status.code().is_some());
        drop(self.process);
        if !has_tidied_up {
            orphans::end_all_with(&format!("{MARK_VARIABLE}={}", self.mark));
        }
    }

    /// How it ended, and the last thing that it complained of.
    pub fn exit_message(&mut self) -> Message {
        let status = self.close().map(|status| status.to_string());
        let complaint =
            redact::for_storage(&text::one_line(text::tail(&self.errors.text(), 300)), 300);
        Message::join(
            status
                .into_iter()
                .chain(Some(complaint).filter(|words| !words.is_empty())),
            "; ",
        )
    }
}
