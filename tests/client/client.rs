//! Running the client: with loopback only, as `nobody`, with a cleared environment, a scratch home
//! and a made-up key.
#![expect(
    clippy::disallowed_methods,
    reason = "the test is told where the client is"
)]

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::model::Model;
use crate::support::{EXECUTABLES, Project, built, run, words};

const NOBODY: u32 = 65534;
const KEY: &str = "made-up-key";

pub struct Client {
    pub project: Project,
    is_attended: bool,
}

pub struct Outcome {
    /// All that the model was sent.
    pub told: String,
    /// All that the client printed.
    pub shown: String,
    /// Each time that the person was prompted: the question's header, or else the tool.
    pub prompted_for: Vec<String>,
}

impl Client {
    pub fn new() -> Self {
        let routes = fs::read_to_string("/proc/self/net/route").unwrap();
        assert!(
            routes.lines().count() <= 1,
            "the client must have no network but loopback: use tests/client/run"
        );
        let mut project = Project::new();
        for name in EXECUTABLES {
            project.bin = project.install(&built().join(name));
        }
        project.git("config user.name Dev");
        project.git("config user.email dev@example.com");
        Self {
            project,
            is_attended: false,
        }
    }

    /// With the hooks registered as `init` does it.
    pub fn installed() -> Self {
        let client = Self::new();
        client.project.person("init").ok();
        client
    }

    /// As an editor runs it: it tells the hooks that a person is there, and uses only a key that
    /// they have accepted.
    pub fn attended(self) -> Self {
        let folder = self.project.home.join(".claude");
        fs::create_dir_all(&folder).unwrap();
        fs::write(
            folder.join(".claude.json"),
            json!({"customApiKeyResponses": {"approved": [KEY]}}).to_string(),
        )
        .unwrap();
        Self {
            is_attended: true,
            ..self
        }
    }

    pub fn path() -> String {
        std::env::var("CLAUDE_CLIENT").unwrap()
    }

    /// The client, talking to a model at this port.
    pub fn command(&self, port: u16) -> Command {
        self.confined(&Self::path(), port)
    }

    /// What git prints, once the project is `nobody`'s.
    pub fn git(&self, line: &str) -> String {
        run(self.confined("git", 0).args(words(line)), "").ok().out
    }

    /// A program in the client's surroundings, which is ended if it takes two minutes.
    pub fn confined(&self, program: &str, port: u16) -> Command {
        let project = &self.project;
        run(
            project
                .command("chown")
                .args(["-R", &format!("{NOBODY}:{NOBODY}")])
                .args([&project.root, &project.home]),
            "",
        )
        .ok();
        let mut command = project.command("timeout");
        command
            .args(["-s", "KILL", "120", program])
            .uid(NOBODY)
            .gid(NOBODY);
        command.envs(
            ["TMPDIR", "CLAUDE_CODE_TMPDIR", "XDG_RUNTIME_DIR"].map(|name| (name, &project.home)),
        );
        command
            .env("CLAUDE_CONFIG_DIR", project.home.join(".claude"))
            .env("SHELL", "/bin/bash");
        command
            .env("ANTHROPIC_API_KEY", KEY)
            .env("ANTHROPIC_BASE_URL", format!("http://127.0.0.1:{port}"));
        command
            .env("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1")
            .env("DISABLE_AUTOUPDATER", "1");
        command.env("CLAUDE_CODE_MAX_RETRIES", "0");
        if self.is_attended {
            command.env("CLAUDE_CODE_ENTRYPOINT", "claude-vscode");
        }
        command
    }

    /// One turn. The person allows every tool, and takes the first option of every question.
    pub fn converse(&self, prompt: &str, model: Model, flags: &[&str]) -> Outcome {
        let mut command = self.command(model.port);
        command.args([
            "-p",
            "--verbose",
            "--input-format",
            "stream-json",
            "--output-format",
            "stream-json",
        ]);
        command
            .args(["--permission-prompt-tool", "stdio"])
            .args(flags);
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut input = child.stdin.take().unwrap();
        writeln!(
            input,
            "{}",
            json!({"type": "user", "message": {"role": "user", "content": prompt}})
        )
        .unwrap();

        let mut shown = String::new();
        let mut prompted_for = Vec::new();
        let mut lines = BufReader::new(child.stdout.take().unwrap())
            .lines()
            .map(Result::unwrap);
        for line in lines.by_ref() {
            shown += &line;
            let event: Value = serde_json::from_str(&line).unwrap();
            if event["type"] == "result" {
                break;
            }
            if event["request"]["subtype"] == "can_use_tool" {
                let mut allowed = event["request"]["input"].clone();
                let subject = allowed["questions"][0]["header"]
                    .as_str()
                    .or(event["request"]["tool_name"].as_str());
                prompted_for.push(subject.unwrap().to_owned());
                if let Some(question) = allowed["questions"].get(0).cloned() {
                    let text = question["question"].as_str().unwrap();
                    allowed["answers"] = json!({text: question["options"][0]["label"]});
                }
                let response = json!({
                    "subtype": "success",
                    "request_id": event["request_id"],
                    "response": {"behavior": "allow", "updatedInput": allowed},
                });
                writeln!(
                    input,
                    "{}",
                    json!({"type": "control_response", "response": response})
                )
                .unwrap();
            }
        }
        drop(input);
        shown.extend(lines);
        assert!(child.wait().unwrap().success(), "{shown}");
        Outcome {
            told: model.told(),
            shown,
            prompted_for,
        }
    }
}
