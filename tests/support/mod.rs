//! A scratch project with its own home. Programs run in it with a cleared environment.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use serde_json::Value;
use tempfile::TempDir;

pub const SPEC: &str = include_str!("../../examples/spec.md");
pub const EXECUTABLES: [&str; 6] = [
    "ccc-hook",
    "session-start",
    "user-prompt",
    "pre-tool",
    "post-tool",
    "stop",
];

/// The folder of the executables that Cargo built.
pub fn built() -> &'static Path {
    Path::new(env!("CARGO_BIN_EXE_ccc-hook")).parent().unwrap()
}

/// A git repository on a feature branch, with a space and an accent in its path.
pub struct Project {
    pub scratch: Arc<TempDir>,
    pub root: PathBuf,
    pub home: PathBuf,
    /// The folder of the executables.
    pub bin: PathBuf,
    /// The time that the executables see; none for the real clock. Only a debug build obeys it.
    pub now: Mutex<Option<SystemTime>>,
}

/// A program's exit code, stdout and stderr.
#[derive(Debug)]
pub struct Reply {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Project {
    pub fn new() -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let top = dunce::canonicalize(scratch.path()).unwrap();
        let project = Self {
            root: top.join("my café"),
            home: top.join("home"),
            bin: built().to_owned(),
            now: Mutex::default(),
            scratch: scratch.into(),
        };
        fs::create_dir(&project.home).unwrap();
        project.put("src/app.py", "total = 1\n");
        project.git("init -q -b main");
        project.git("add src");
        project.git("commit -q -m first");
        project.git("checkout -q -b feature");
        project
    }

    pub fn put(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.root.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    /// The file's text; empty if there is no such file.
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.root.join(name)).unwrap_or_default()
    }

    pub fn has(&self, name: &str) -> bool {
        self.root.join(name).exists()
    }

    /// One of our executables, or any program on the system's PATH.
    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(if EXECUTABLES.contains(&program) {
            self.bin.join(program)
        } else {
            program.into()
        });
        command
            .env_clear()
            .current_dir(&self.root)
            .env("HOME", &self.home)
            .env("LANG", "C.UTF-8");
        command.envs(system_variables(&self.bin, &self.home));
        if let Some(now) = *self.now.lock().unwrap() {
            command.env("CCC_DEBUG_NOW", humantime::format_rfc3339(now).to_string());
        }
        command
    }

    /// Copies the executable `file` to the home's `bin`, which every user can reach, and returns
    /// that folder.
    ///
    /// `install` does the copying. If this process had the copy open for writing while another
    /// test forked, running it would fail with "Text file busy".
    pub fn install(&self, file: &Path) -> PathBuf {
        let folder = self.home.join("bin");
        fs::create_dir_all(&folder).unwrap();
        #[cfg(unix)]
        fs::set_permissions(
            self.scratch.path(),
            std::os::unix::fs::PermissionsExt::from_mode(0o755),
        )
        .unwrap();
        run(self.command("install").args([file, &folder]), "").ok();
        folder
    }

    /// The author and the dates are fixed, so commit IDs are the same in every run.
    #[track_caller]
    pub fn git(&self, line: &str) {
        let who = ["-c", "user.name=Dev", "-c", "user.email=dev@example.com"];
        let when =
            ["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"].map(|name| (name, "2026-03-01T12:00:00Z"));
        run(
            self.command("git").envs(when).args(who).args(words(line)),
            "",
        )
        .ok();
    }

    /// `ccc-hook`, in a person's terminal.
    pub fn person(&self, line: &str) -> Reply {
        run(self.command("ccc-hook").args(words(line)), "")
    }

    pub fn state(&self) -> Value {
        serde_json::from_str(&self.read(".ccc-state.json")).unwrap()
    }

    /// The records of the audit log.
    pub fn records(&self) -> Vec<Value> {
        self.read(".ccc-audit.jsonl")
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    pub fn passed(&self, gate: u8) -> bool {
        self.state()["gatesPassed"]
            .as_array()
            .is_some_and(|gates| gates.contains(&gate.into()))
    }
}

/// What a program needs of the environment, with `bin` first on its PATH.
#[cfg(unix)]
#[expect(
    clippy::disallowed_methods,
    reason = "`tests/with-runners` says where it has put them"
)]
fn system_variables(bin: &Path, home: &Path) -> Vec<(&'static str, String)> {
    let mut folders = vec![
        bin.display().to_string(),
        home.join("bin").display().to_string(),
    ];
    folders.extend(std::env::var("TEST_RUNNERS"));
    folders.push("/usr/local/bin:/usr/bin:/bin".into());
    vec![("PATH", folders.join(":"))]
}

/// Windows has no usual place for git, and Git for Windows' own settings would change line ends.
#[cfg(windows)]
#[expect(
    clippy::disallowed_methods,
    reason = "only the environment says where the system's programs are"
)]
fn system_variables(bin: &Path, _: &Path) -> Vec<(&'static str, String)> {
    let inherited = |name| std::env::var(name).unwrap_or_default();
    let mut variables = Vec::from(
        ["SystemRoot", "ComSpec", "PATHEXT", "TEMP", "TMP"].map(|name| (name, inherited(name))),
    );
    variables.push(("PATH", format!("{};{}", bin.display(), inherited("PATH"))));
    variables.push(("GIT_CONFIG_NOSYSTEM", "1".into()));
    variables
}

/// Splits at spaces, except inside single quotes.
pub fn words(line: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for (index, part) in line.split('\'').enumerate() {
        let is_quoted = index % 2 == 1;
        if is_quoted {
            words.push(part);
        } else {
            words.extend(part.split_whitespace());
        }
    }
    words
}

/// Runs a command to its end, with `input` on its stdin.
pub fn run(command: &mut Command, input: impl AsRef<[u8]>) -> Reply {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // A program may exit without reading all that it is sent.
    let _ = child.stdin.take().unwrap().write_all(input.as_ref());
    let output = child.wait_with_output().unwrap();
    Reply {
        code: output.status.code().unwrap_or(-1),
        out: String::from_utf8(output.stdout).unwrap(),
        err: String::from_utf8(output.stderr).unwrap(),
    }
}

impl Reply {
    #[track_caller]
    pub fn ok(self) -> Self {
        self.exits(0)
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{self:#?}");
        self
    }

    pub fn json(&self) -> Value {
        if self.out.is_empty() {
            Value::Null
        } else {
            serde_json::from_str(&self.out).unwrap()
        }
    }
}
