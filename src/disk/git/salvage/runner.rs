//! Running git under one deadline, with an identity and an index of our own.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::rc::Rc;
use std::time::{Duration, Instant};

use tempfile::TempDir;

use crate::disk::process;
use crate::model::{Time, text};

/// These keep the user's hooks from running, and our index in one file.
const SETTINGS: [&str; 4] = [
    "core.hooksPath=/dev/null",
    "core.splitIndex=false",
    "core.safecrlf=false",
    "core.sparseCheckout=false",
];

#[derive(Clone)]
pub struct Git {
    pub folder: PathBuf,
    pub now: Time,
    deadline: Instant,
    /// Holds git's input and output, so that no pipe can fill, and our index.
    scratch: Rc<TempDir>,
    has_own_index: bool,
}

impl Git {
    pub fn new(folder: &Path, now: Time, limit: Duration) -> Result<Self, String> {
        let scratch = TempDir::new().map_err(|error| format!("no temporary folder: {error}"))?;
        let deadline = Instant::now() + limit;
        Ok(Self {
            folder: folder.to_owned(),
            now,
            deadline,
            scratch: Rc::new(scratch),
            has_own_index: false,
        })
    }

    pub fn at(&self, folder: &Path) -> Self {
        Self {
            folder: folder.to_owned(),
            ..self.clone()
        }
    }

    pub fn with_own_index(&self) -> Self {
        Self {
            has_own_index: true,
            ..self.clone()
        }
    }

    /// How a person runs git in this folder from any other.
    pub fn as_typed(&self) -> String {
        format!(
            "git -C {}",
            text::shell_word(&self.folder.to_string_lossy())
        )
    }

    /// What git printed, without the line's end.
    pub fn line(&self, arguments: &[&str]) -> Result<String, String> {
        Ok(String::from_utf8_lossy(&self.run(arguments, b"")?)
            .trim_end()
            .to_owned())
    }

    /// [`Self::line`], for a question that git answers with status 1 if there is no such thing.
    pub fn ask(&self, arguments: &[&str]) -> Result<Option<String>, String> {
        match self.finish(arguments, b"")? {
            (Some(0), output) => Ok(Some(String::from_utf8_lossy(&output).trim_end().to_owned())),
            (Some(1), _) => Ok(None),
            _ => Err(self.complaint()),
        }
    }

    pub fn commit_of(&self, revision: &str) -> Result<Option<String>, String> {
        self.ask(&[
            "rev-parse",
            "--verify",
            "--quiet",
            "--end-of-options",
            &format!("{revision}^{{commit}}"),
        ])
    }

    pub fn commit(&self, tree: &str, parents: &[&str], message: &str) -> Result<String, String> {
        let mut arguments = vec!["commit-tree", "--no-gpg-sign", "-m", message, tree];
        arguments.extend(parents.iter().flat_map(|parent| ["-p", parent]));
        self.line(&arguments)
    }

    pub fn run(&self, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>, String> {
        match self.finish(arguments, input)? {
            (Some(0), output) => Ok(output),
            _ => Err(self.complaint()),
        }
    }

    /// The exit status and the output.
    fn finish(&self, arguments: &[&str], input: &[u8]) -> Result<(Option<i32>, Vec<u8>), String> {
        let failed = |error: io::Error| format!("git could not be run: {error}");
        let mut child = self
            .command(arguments, input)
            .and_then(|mut git| git.spawn())
            .map_err(failed)?;
        if let Some(status) = process::poll(self.deadline, || child.try_wait().transpose()) {
            return Ok((
                status.map_err(failed)?.code(),
                fs::read(self.file("out")).map_err(failed)?,
            ));
        }
        child.kill().and_then(|()| child.wait()).map_err(failed)?;
        Err("git took too long".to_owned())
    }

    fn command(&self, arguments: &[&str], input: &[u8]) -> io::Result<Command> {
        fs::write(self.file("in"), input)?;
        let mut git = super::super::command(&self.folder);
        git.args(SETTINGS.iter().flat_map(|setting| ["-c", setting]))
            .args(arguments);
        git.stdin(File::open(self.file("in"))?);
        git.stdout(File::create(self.file("out"))?)
            .stderr(File::create(self.file("err"))?);
        for role in ["AUTHOR", "COMMITTER"] {
            git.env(format!("GIT_{role}_NAME"), "ccc-hook")
                .env(format!("GIT_{role}_EMAIL"), "ccc-hook@localhost");
        }
        if self.has_own_index {
            git.env("GIT_INDEX_FILE", self.file("index"));
        }
        Ok(git)
    }

    fn file(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    fn complaint(&self) -> String {
        let said = fs::read(self.file("err")).unwrap_or_default();
        let said = String::from_utf8_lossy(&said);
        format!(
            "git failed: {}",
            text::clip(
                &text::one_line(said.lines().next().unwrap_or_default()),
                160
            )
        )
    }
}
