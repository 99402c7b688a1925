//! A project with a running workflow, a full preferences file, and as much history as is asked for.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::{Result, time};

/// A workflow's iterations are capped, so it is begun again after this many.
pub const TASKS_PER_RUN: usize = 20;

/// How much has gone before.
#[derive(Clone, Copy, Default)]
pub struct History {
    pub records: usize,
    pub sessions: usize,
    /// Beside the one that is worked on.
    pub workflows: usize,
    pub transcript_bytes: usize,
}

pub struct Fixture {
    pub root: PathBuf,
    /// The folder of the executables.
    build: PathBuf,
}

impl Fixture {
    pub fn new(root: &Path, build: &Path, history: History) -> Result<Self> {
        let fixture = Self {
            root: root.to_owned(),
            build: build.to_owned(),
        };
        fs::create_dir_all(root.join("src"))?;
        fs::write(root.join("src/app.rs"), "pub fn total() {}\n".repeat(2000))?;
        fixture.git("init -q -b main")?;
        // The user's own test command would be timed with the hook, so there is none.
        fs::write(
            root.join(".ccc-preferences.yaml"),
            include_str!("../../examples/preferences.yaml").replace("- make test", ""),
        )?;
        fs::write(root.join("spec.md"), include_str!("../../examples/spec.md"))?;
        fs::write(
            root.join("review.md"),
            include_str!("../../examples/review.md"),
        )?;
        let tasks = (0..=TASKS_PER_RUN)
            .map(|number| format!("- [ ] Build and test part {number} of the export\n"));
        fs::write(root.join("tasks.md"), String::from_iter(tasks))?;
        let said = json!({"type": "assistant", "message": {"content": "word ".repeat(200)}})
            .to_string()
            + "\n";
        fs::write(
            root.with_extension("jsonl"),
            said.repeat(history.transcript_bytes / said.len()),
        )?;
        write_log(&root.join(".ccc-audit.jsonl"), history.records)?;
        fixture.person(&["init"])?;
        fixture.person(&["trust"])?;
        fixture.git("add .")?;
        fixture.git("-c user.name=Dev -c user.email=dev@example.com commit -q -m begin")?;
        let id = |number: usize| format!("{number:08}-ef68-4b9e-b24e-2572fbe8fd5f");
        for session in 0..history.sessions {
            let event = json!({"hook_event_name": "UserPromptSubmit", "prompt": "run the tests", "session_id": id(session)});
            fixture.hook("user-prompt", &event)?;
        }
        for number in 0..history.workflows {
            fixture.git(&format!("checkout -q -b other-{number}"))?;
            fixture.begin(&id(number))?;
        }
        fixture.git("checkout -q -b feature")?;
        fixture.begin("current")?;
        Ok(fixture)
    }

    pub fn program(&self, name: &str) -> PathBuf {
        self.build.join(name)
    }

    fn hook(&self, name: &str, event: &Value) -> Result<()> {
        time(self.command(&self.program(name)), &self.payload(event)).map(drop)
    }

    fn git(&self, line: &str) -> Result<()> {
        self.run(Path::new("git"), &Vec::from_iter(line.split(' ')))
    }

    pub fn command(&self, executable: &Path) -> Command {
        let mut command = Command::new(executable);
        command
            .env_clear()
            .current_dir(&self.root)
            .env("PATH", "/usr/local/bin:/usr/bin:/bin");
        command
            .env("HOME", self.root.with_extension("home"))
            .env("CLAUDE_CODE_SESSION_ATTENDED", "1")
            .env("CLAUDE_PROJECT_DIR", &self.root);
        command
    }

    fn run(&self, executable: &Path, arguments: &[&str]) -> Result<()> {
        let mut command = self.command(executable);
        command.args(arguments);
        time(command, b"").map(drop)
    }

    fn person(&self, arguments: &[&str]) -> Result<()> {
        self.run(&self.program("ccc-hook"), arguments)
    }

    /// Puts a workflow of the session's at its first task, with Gates 1 and 2 approved and bound to their documents.
    fn begin(&self, session: &str) -> Result<()> {
        let start = [
            "start",
            "CSV export",
            "--spec",
            "spec.md",
            "--review",
            "review.md",
        ];
        let steps: [&[&str]; 5] = [
            &start,
            &["approve"],
            &["decide", "agree all"],
            &["approve"],
            &["tasks", "tasks.md"],
        ];
        steps.iter().try_for_each(|step| self.person(step))?;
        self.hook(
            "stop",
            &json!({"hook_event_name": "Stop", "session_id": session, "last_assistant_message": "Ready."}),
        )
    }

    pub fn restart(&self) -> Result<()> {
        self.person(&["cancel"])?;
        self.begin("current")
    }

    pub fn payload(&self, event: &Value) -> Vec<u8> {
        let common = json!({"session_id": "current", "cwd": "ROOT", "transcript_path": "ROOT.jsonl", "permission_mode": "default"});
        let fields: Value = [&common, event]
            .into_iter()
            .filter_map(Value::as_object)
            .flat_map(Clone::clone)
            .collect();
        fields
            .to_string()
            .replace("ROOT", &self.root.display().to_string())
            .into_bytes()
    }
}

/// A chained log in which one record in five is a bypass, and one in a hundred a forced approval.
fn write_log(path: &Path, records: usize) -> Result<()> {
    let (mut log, mut prev) = (BufWriter::new(File::create(path)?), "0".repeat(64));
    for seq in 1..=records {
        let (timestamp, session) = (
            "2026-01-02T03:04:05.000Z",
            format!("{:08}-ef68-4b9e-b24e-2572fbe8fd5f", seq / 1000),
        );
        let record = if seq % 5 == 0 {
            let reason = if seq % 100 == 0 {
                "forced_approval"
            } else {
                "trivial_action"
            };
            json!({"seq": seq, "timestamp": timestamp, "event": "bypass", "sessionId": session, "channel": "prompt", "reason": reason,
                "request": "fix the typo on line 12 of src/app.rs", "confidence": 85, "warningShown": true, "prev": prev})
        } else {
            json!({"seq": seq, "timestamp": timestamp, "event": "task_completed", "sessionId": session, "task": "task 2 of 9 (Quote commas)",
                "patch": {"workflow": {"taskIndex": 2, "globalIteration": 2}}, "digest": prev, "prev": prev})
        };
        let line = record.to_string();
        prev = Sha256::digest(&line)
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect();
        writeln!(log, "{line}")?;
    }
    Ok(log.flush()?)
}
