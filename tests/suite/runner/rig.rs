//! A workflow with its tasks listed, the stand-in client, and a runner whose processes can all be
//! accounted for.

use std::ops::Deref;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use tempfile::NamedTempFile;

use crate::harness::*;

/// Only a test that has failed waits this long.
const PATIENCE: Duration = Duration::from_secs(120);

/// A project in which `ccc-hook run` starts `claude.sh` as its client.
pub struct Rig(Session);

impl Deref for Rig {
    type Target = Session;

    fn deref(&self) -> &Session {
        &self.0
    }
}

/// Tasks named "Step 1" and so on.
pub fn steps(count: usize) -> Rig {
    listed(
        &(1..=count)
            .map(|number| format!("- [ ] Step {number}\n"))
            .collect::<String>(),
    )
}

/// Tasks that may all run side by side.
pub fn independent(count: usize) -> Rig {
    let tasks = (1..=count).map(|number| format!("- [ ] Step {number}\n"));
    listed(&format!("## Wave 1\n\n{}", String::from_iter(tasks)))
}

pub fn listed(tasks: &str) -> Rig {
    let rig = unlisted();
    rig.put("docs/tasks.md", tasks);
    rig.git("add docs");
    rig.git("commit -q -m Plan");
    rig.person("start Steps --quick").ok();
    rig.person("tasks docs/tasks.md").ok();
    rig
}

/// A project with the stand-in in it, and no workflow.
pub fn unlisted() -> Rig {
    let rig = Rig(unstarted());
    rig.git("config user.name Dev");
    rig.git("config user.email dev@example.com");
    rig.install(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/suite/runner/claude.sh"));
    rig.script(&[]);
    rig
}

#[track_caller]
pub fn wait_until(holds: impl Fn() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !holds() {
        assert!(Instant::now() < deadline, "timed out waiting");
        thread::sleep(Duration::from_millis(20));
    }
}

impl Rig {
    /// What the stand-in does at each of its next prompts, in the words of `claude.sh`.
    pub fn script(&self, turns: &[&str]) {
        self.put_at_home("script", &(turns.join("\n") + "\n"));
        self.put_at_home("prompts", "");
    }

    pub fn put_at_home(&self, name: &str, content: &str) {
        fs::write(self.home.join(name), content).unwrap();
    }

    pub fn lines_at_home(&self, name: &str) -> Vec<String> {
        fs::read_to_string(self.home.join(name))
            .unwrap_or_default()
            .lines()
            .map(str::to_owned)
            .collect()
    }

    /// How many clients the runner has started.
    pub fn clients_started(&self) -> usize {
        self.lines_at_home("starts").len()
    }

    pub fn set(&self, preference: &str) {
        self.person(&format!("config set '{preference}'")).ok();
    }

    pub fn git_hook(&self, name: &str, script: &str) {
        let path = format!(".git/hooks/{name}");
        self.put(&path, format!("#!/bin/sh\n{script}\n"));
        fs::set_permissions(self.root.join(path), PermissionsExt::from_mode(0o755)).unwrap();
    }

    pub fn git_lines(&self, line: &str) -> Vec<String> {
        let said = run(self.command("git").args(words(line)), "").ok().out;
        said.lines()
            .filter(|line| !line.is_empty())
            .map(str::to_owned)
            .collect()
    }

    /// The subject and the files of each commit since the plan's, oldest first.
    pub fn commits(&self) -> Vec<String> {
        let describe = |id: &String| {
            self.git_lines(&format!("show --format=%s: --name-only {id}"))
                .join(" ")
        };
        self.git_lines("rev-list --reverse main..")
            .iter()
            .map(describe)
            .filter(|it| !it.starts_with("Plan:"))
            .collect()
    }

    /// Asserts that each of these steps has one commit, with its own file alone, and that there is
    /// no other.
    #[track_caller]
    pub fn assert_committed(&self, steps: impl IntoIterator<Item = usize>) {
        let expected: Vec<_> = steps
            .into_iter()
            .map(|n| format!("Step {n}: src/step{n}.py"))
            .collect();
        assert_eq!(self.commits(), expected);
    }

    /// Each of so many steps has one commit, on a straight line.
    #[track_caller]
    pub fn assert_committed_in_any_order(&self, count: usize) {
        let mut expected: Vec<_> = (1..=count)
            .map(|n| format!("Step {n}: src/step{n}.py"))
            .collect();
        let mut commits = self.commits();
        expected.sort();
        commits.sort();
        assert_eq!(commits, expected);
    }

    #[track_caller]
    pub fn assert_no_worktree(&self) {
        assert_eq!(self.git_lines("worktree list").len(), 1);
        assert_eq!(self.git_lines("for-each-ref refs/ccc-waiting"), NONE);
    }

    /// `ccc-hook run`, to its end.
    #[track_caller]
    pub fn run(&self, flags: &str) -> Reply {
        self.begin(flags).end()
    }

    /// Starts `ccc-hook run` in the background.
    pub fn begin(&self, flags: &str) -> Running {
        self.begin_after(":", flags)
    }

    /// Runs `setup` in a shell, which then execs the runner.
    pub fn begin_after(&self, setup: &str, flags: &str) -> Running {
        let out = NamedTempFile::new_in(&self.home).unwrap();
        let err = NamedTempFile::new_in(&self.home).unwrap();
        // Whatever the runner starts inherits descriptor 3, so that pipe closes when the last of
        // them has ended.
        let script =
            format!(r#"exec 3>&1 >>"$1" 2>>"$2"; shift 2; {setup}; exec ccc-hook run "$@""#);
        let mut command = self.command("sh");
        command
            .args(["-c", &script, "sh"])
            .args([out.path(), err.path()]);
        command
            .arg("--client")
            .arg(self.home.join("bin/claude.sh"))
            .args(words(flags))
            .env("CCC_DEBUG_HURRY", "1");
        let mut child = command
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut pipe = child.stdout.take().unwrap();
        let (sender, all_gone) = mpsc::channel();
        thread::spawn(move || sender.send(io::copy(&mut pipe, &mut io::sink()).is_ok()));
        Running {
            child,
            all_gone,
            out,
            err,
        }
    }

    /// Begins a run, and returns once the stand-in or a git hook lingers.
    #[track_caller]
    pub fn begin_and_linger(&self, flags: &str) -> Running {
        let running = self.begin(flags);
        self.await_lingering();
        running
    }

    #[track_caller]
    pub fn await_lingering(&self) {
        wait_until(|| fs::remove_file(self.home.join("lingering")).is_ok());
    }

    /// Releases whatever lingers.
    pub fn let_go_on(&self) {
        self.put_at_home("go-on", "");
    }
}

pub struct Running {
    child: Child,
    all_gone: Receiver<bool>,
    out: NamedTempFile,
    err: NamedTempFile,
}

impl Running {
    #[track_caller]
    pub fn await_line(&self, words: &str) {
        wait_until(|| fs::read_to_string(&self.out).unwrap().contains(words));
    }

    pub fn has_complained(&self) -> bool {
        !fs::read(&self.err).unwrap().is_empty()
    }

    /// Sends a signal to the runner, and not to its children.
    pub fn signal(&self, name: &str) {
        let kill = format!("kill -s {name} {}", self.child.id());
        run(std::process::Command::new("sh").args(["-c", &kill]), "").ok();
    }

    /// Kills the runner, and does not wait for what it has started.
    pub fn kill(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }

    /// Fails if the runner, or anything that it has started, does not end.
    #[track_caller]
    pub fn end(mut self) -> Reply {
        let are_all_gone = self.all_gone.recv_timeout(PATIENCE) == Ok(true);
        let [out, err] = [&self.out, &self.err].map(|file| fs::read_to_string(file).unwrap());
        assert!(are_all_gone, "a process is left running:\n{out}{err}");
        Reply {
            code: self.child.wait().unwrap().code().unwrap_or(-1),
            out,
            err,
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
