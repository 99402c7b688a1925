//! The one place that starts git. Every run has a deadline, and a failure is an error.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use crate::disk::process::{self, OnParentDeath, Tail};
use crate::disk::sandbox::Sandbox;
use crate::model::{CommitId, Error, Message, redact, text};
use crate::say;

/// For one run. The host gives a prompt's hook about 30 seconds.
const TIME_LIMIT: Duration = Duration::from_secs(20);
/// For a run that writes to a checkout, which may be a large one.
const TIME_LIMIT_FOR_WRITING: Duration = Duration::from_secs(3600);
/// A signal that reaches git just as it takes a lock leaves that lock behind. So if we are killed,
/// git has this long to finish, or to get as far as a slow hook, where a signal is safe.
const GRACE: Duration = Duration::from_secs(2);

/// Variables that would point git elsewhere or alter a diff. Git sets some of them for its own
/// hooks.
const CLEARED: [&str; 7] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_DIFF_OPTS",
    "GIT_GLOB_PATHSPECS",
    "GIT_NOGLOB_PATHSPECS",
    "GIT_ICASE_PATHSPECS",
];

pub type GitResult<T> = Result<T, GitError>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum GitError {
    /// It could not be started, or its output could not be read.
    NotRun(String),
    TimedOut,
    Failed {
        status: Option<i32>,
        said: String,
    },
}

/// Git, as it is run in one folder.
#[derive(Clone, Debug)]
pub struct Git {
    folder: PathBuf,
    /// A deadline for all runs together, in place of a time limit for each.
    deadline: Option<Instant>,
    /// Each is `key=value`.
    settings: Vec<&'static str>,
    may_fetch: bool,
    variables: Vec<(OsString, OsString)>,
}

impl Git {
    pub fn at(folder: &Path) -> Self {
        Self {
            folder: folder.to_owned(),
            deadline: None,
            settings: vec!["core.fsmonitor=false"],
            may_fetch: false,
            variables: Vec::new(),
        }
    }

    /// Without this, a partial clone does not fetch what it lacks.
    pub fn that_may_fetch(self) -> Self {
        Self {
            may_fetch: true,
            ..self
        }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn with_deadline(self, deadline: Instant) -> Self {
        Self {
            deadline: Some(deadline),
            ..self
        }
    }

    pub fn with_settings(mut self, settings: &[&'static str]) -> Self {
        self.settings.extend(settings);
        self
    }

    /// What git prints.
    pub fn run(&self, arguments: &[&str]) -> GitResult<String> {
        let output = self.run_with_input(arguments, Vec::new())?;
        Ok(String::from_utf8_lossy(&output).into_owned())
    }

    /// What git prints, without the line's end.
    pub fn line(&self, arguments: &[&str]) -> GitResult<String> {
        Ok(self.run(arguments)?.trim_end().to_owned())
    }

    pub fn is_ancestor(&self, commit: &CommitId, of: &CommitId) -> GitResult<bool> {
        Ok(self
            .ask(&["merge-base", "--is-ancestor", commit, of])?
            .is_some())
    }

    /// [`Self::line`], for a question that git answers with status 1 if there is no such thing.
    pub fn ask(&self, arguments: &[&str]) -> GitResult<Option<String>> {
        match self.line(arguments) {
            Ok(answer) => Ok(Some(answer)),
            Err(GitError::Failed {
                status: Some(1), ..
            }) => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// None if the revision names no commit.
    pub fn commit_of(&self, revision: &str) -> GitResult<Option<CommitId>> {
        let commit = format!("{revision}^{{commit}}");
        let id = self.ask(&[
            "rev-parse",
            "--verify",
            "--quiet",
            "--end-of-options",
            &commit,
        ])?;
        Ok(id.map(CommitId::new))
    }

    pub fn run_with_input(&self, arguments: &[&str], input: Vec<u8>) -> GitResult<Vec<u8>> {
        self.stream(arguments, input, |output| {
            let mut bytes = Vec::new();
            output.read_to_end(&mut bytes)?;
            Ok(bytes)
        })
    }

    /// Has `read` take the output as it comes, so that its size does not matter.
    pub fn stream<T: Send + 'static>(
        &self,
        arguments: &[&str],
        input: Vec<u8>,
        read: impl FnOnce(&mut dyn BufRead) -> io::Result<T> + Send + 'static,
    ) -> GitResult<T> {
        let deadline = self.deadline.unwrap_or(Instant::now() + TIME_LIMIT);
        let mut child = Running::start(self.command(arguments), input)?;
        let output = child.0.stdout.take().ok_or_else(no_pipe)?;
        let errors = Tail::of(child.0.stderr.take().ok_or_else(no_pipe)?);
        // A read has no deadline, so another thread reads, and the wait for it has one.
        let (sender, receiver) = mpsc::channel();
        thread::spawn(move || drop(sender.send(read(&mut BufReader::new(output)))));
        let time_left = deadline.saturating_duration_since(Instant::now());
        let answer = receiver
            .recv_timeout(time_left)
            .map_err(|_| GitError::TimedOut)?;
        let status = process::poll(deadline, || child.0.try_wait().transpose()).transpose()?;
        check(status, &errors)?;
        Ok(answer?)
    }

    /// Runs a command that writes, and that may call the repository's hooks. Neither it nor they
    /// outlive us for long, and `lock` stays open until they are gone.
    pub fn write(
        &self,
        arguments: &[&str],
        lock: Option<&File>,
        sandbox: Option<&Sandbox>,
    ) -> GitResult<()> {
        let deadline = self
            .deadline
            .unwrap_or(Instant::now() + TIME_LIMIT_FOR_WRITING);
        let on_death = OnParentDeath {
            inherited_lock: lock.map(File::try_clone).transpose()?,
            grace: GRACE,
        };
        let mut git = self.clone().that_may_fetch().command(arguments);
        git.env("GIT_EDITOR", "true")
            .env("GIT_TERMINAL_PROMPT", "0");
        if let Some(sandbox) = sandbox {
            git = sandbox.around(&git);
        }
        let finished = process::run(git, deadline, on_death)?;
        check(finished.status, &finished.output)
    }

    /// For a program that git starts.
    pub fn with_variables(self, variables: Vec<(OsString, OsString)>) -> Self {
        Self { variables, ..self }
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut git = Command::new("git");
        git.args(["--no-optional-locks", "--no-replace-objects"]);
        for setting in &self.settings {
            git.args(["-c", setting]);
        }
        for name in CLEARED {
            git.env_remove(name);
        }
        if !self.may_fetch {
            git.env("GIT_ALLOW_PROTOCOL", "none");
        }
        git.args(arguments)
            .current_dir(&self.folder)
            .envs(self.variables.iter().cloned());
        git
    }
}

fn no_pipe() -> io::Error {
    io::ErrorKind::BrokenPipe.into()
}

/// `status` is none if the time ran out.
fn check(status: Option<ExitStatus>, said: &Tail) -> GitResult<()> {
    match status {
        None => Err(GitError::TimedOut),
        Some(status) if status.success() => Ok(()),
        Some(status) => Err(GitError::Failed {
            status: status.code(),
            said: said.text(),
        }),
    }
}

/// A process that is ended when this is dropped.
struct Running(Child);

impl Running {
    fn start(mut command: Command, input: Vec<u8>) -> io::Result<Self> {
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = command.spawn()?;
        if let Some(mut stdin) = child.stdin.take()
            && !input.is_empty()
        {
            thread::spawn(move || stdin.write_all(&input));
        }
        Ok(Self(child))
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // There is nothing more to try if this fails.
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

impl GitError {
    /// With all that git or its hooks printed.
    pub fn in_full(self) -> Message {
        match self {
            Self::Failed { said, .. } => said.into(),
            Self::NotRun(_) | Self::TimedOut => self.into(),
        }
    }
}

impl From<io::Error> for GitError {
    fn from(error: io::Error) -> Self {
        Self::NotRun(error.to_string())
    }
}

/// A clause, without a full stop.
impl From<GitError> for Message {
    fn from(error: GitError) -> Self {
        match error {
            GitError::NotRun(cause) => say::git_not_run(cause),
            GitError::TimedOut => say::git_timed_out(),
            GitError::Failed { said, .. } => {
                let first_line = text::one_line(said.lines().next().unwrap_or_default());
                say::git_failed(redact::for_storage(&first_line, 160))
            }
        }
    }
}

impl From<GitError> for Error {
    fn from(error: GitError) -> Self {
        Self::new(say::cannot_ask_git(error), say::check_git())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn empty_repository() -> (tempfile::TempDir, Git) {
        let folder = tempfile::tempdir().unwrap();
        let git = Git::at(folder.path());
        git.run(&["init", "--quiet"]).unwrap();
        (folder, git)
    }

    #[test]
    fn no_such_thing_is_an_answer_and_a_failure_is_not() {
        let (_folder, git) = empty_repository();
        assert_eq!(git.commit_of("HEAD"), Ok(None));
        let Err(GitError::Failed { status, said }) = git.ask(&["rev-list", "nowhere"]) else {
            panic!("git knows a revision that there is not");
        };
        assert_eq!(status, Some(128));
        assert!(said.contains("nowhere"), "{said}");
    }

    #[test]
    fn input_and_output_may_both_be_larger_than_a_pipe() {
        let (_folder, git) = empty_repository();
        let lines = "a line\n".repeat(200_000).into_bytes();
        assert!(git.run_with_input(&["stripspace"], lines.clone()) == Ok(lines));
    }

    #[test]
    #[cfg(unix)]
    fn a_git_that_hangs_is_ended_at_the_deadline() {
        let (_folder, git) = empty_repository();
        let git = git
            .with_settings(&["alias.hang=!sleep 30"])
            .with_deadline(Instant::now() + Duration::from_millis(100));
        assert_eq!(git.run(&["hang"]), Err(GitError::TimedOut));
    }

    #[test]
    fn a_folder_that_is_gone_is_an_error() {
        let (folder, git) = empty_repository();
        drop(folder);
        assert!(matches!(git.run(&["status"]), Err(GitError::NotRun(_))));
    }
}
