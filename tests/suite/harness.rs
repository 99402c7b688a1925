//! Playing Claude Code: sending events, reading replies, and reaching the usual places in a workflow.

use std::fs;
use std::ops::Deref;
use std::process::Command;
use std::sync::{Arc, Mutex};

pub use serde_json::{Value, json};

use crate::recorder::Recorder;
pub use crate::support::{Project, Reply, SPEC, run, words};

pub const REVIEW: &str = include_str!("../../examples/review.md");
pub const TASKS: &str = "- [ ] Add the command\n- [ ] Quote commas\n- [ ] Document it\n";
pub const STATE: &str = ".ccc-state.json";
pub const LOG: &str = ".ccc-audit.jsonl";
pub const PREFERENCES: &str = ".ccc-preferences.yaml";

/// One session of the client in a project.
#[derive(Clone)]
pub struct Session {
    project: Arc<Project>,
    /// Where the steps are written down, if they are part of a story.
    pub recorder: Option<Arc<Mutex<Recorder>>>,
    pub id: String,
    pub attended: bool,
    pub mode: &'static str,
}

impl Deref for Session {
    type Target = Project;

    fn deref(&self) -> &Project {
        &self.project
    }
}

/// A new project, in which session A has started.
pub fn session() -> Session {
    let session = unstarted();
    session.start().silent();
    session
}

pub fn unstarted() -> Session {
    Session {
        project: Project::new().into(),
        recorder: None,
        id: "A".into(),
        attended: true,
        mode: "default",
    }
}

pub fn merged(base: Value, more: Value) -> Value {
    [base, more]
        .iter()
        .filter_map(Value::as_object)
        .flat_map(Clone::clone)
        .collect()
}

impl Session {
    pub fn other(&self, id: &str) -> Self {
        Self {
            id: id.into(),
            ..self.clone()
        }
    }

    /// The same session, launched in another folder.
    pub fn at(&self, folder: &str) -> Self {
        let root = self.root.join(folder);
        std::fs::create_dir_all(&root).unwrap();
        let (scratch, home, bin) = (self.scratch.clone(), self.home.clone(), self.bin.clone());
        let project = Project {
            scratch,
            root: dunce::canonicalize(root).unwrap(),
            home,
            bin,
            now: (*self.now.lock().unwrap()).into(),
        };
        Self {
            project: project.into(),
            ..self.clone()
        }
    }

    pub fn unattended(&self) -> Self {
        Self {
            attended: false,
            ..self.clone()
        }
    }

    pub fn in_mode(&self, mode: &'static str) -> Self {
        Self {
            mode,
            ..self.clone()
        }
    }

    pub fn shell(&self, program: &str) -> Command {
        let mut command = self.command(program);
        command.env("CLAUDE_CODE_SESSION_ID", &self.id).env(
            "CLAUDE_CODE_SESSION_ATTENDED",
            if self.attended { "1" } else { "0" },
        );
        command
    }

    /// `ccc-hook`, in the agent's shell.
    pub fn agent(&self, line: &str) -> Reply {
        let reply = run(self.shell("ccc-hook").args(words(line)), "");
        self.record_command(&format!("agent{}$ ccc-hook {line}", self.label()), &reply);
        reply
    }

    /// `ccc-hook`, in a person's terminal.
    pub fn person(&self, line: &str) -> Reply {
        let reply = self.project.person(line);
        self.record_command(&format!("person$ ccc-hook {line}"), &reply);
        reply
    }

    pub fn put(&self, name: &str, content: impl AsRef<[u8]>) {
        self.project.put(name, content);
        self.note(&format!("{name} is written"));
    }

    #[track_caller]
    pub fn git(&self, line: &str) {
        self.project.git(line);
        self.note(&format!("git {line}"));
    }

    pub fn payload(&self, event: &str, fields: Value) -> String {
        let common = json!({"session_id": self.id, "cwd": self.root, "hook_event_name": event, "permission_mode": self.mode});
        merged(common, fields).to_string()
    }

    pub fn hook(&self, name: &str, event: &str, fields: Value) -> Reply {
        let reply = run(
            self.shell(name).env("CLAUDE_PROJECT_DIR", &self.root),
            self.payload(event, fields.clone()),
        );
        self.record_hook(&format!("{name}{} {event}", self.label()), &fields, &reply);
        reply.ok()
    }

    pub fn start(&self) -> Reply {
        self.hook(
            "session-start",
            "SessionStart",
            json!({"source": "startup"}),
        )
    }

    pub fn prompt(&self, prompt: &str) -> Reply {
        self.hook("user-prompt", "UserPromptSubmit", json!({"prompt": prompt}))
    }

    pub fn slash(&self, arguments: &str) -> Reply {
        self.prompt(&format!("/ccc {arguments}")).silent();
        self.hook(
            "user-prompt",
            "UserPromptExpansion",
            json!({"command_name": "ccc", "command_args": arguments}),
        )
    }

    pub fn tool(&self, name: &str, input: Value) -> Reply {
        self.hook(
            "pre-tool",
            "PreToolUse",
            json!({"tool_name": name, "tool_input": input}),
        )
    }

    pub fn ran(&self, name: &str, input: Value) -> Reply {
        self.hook(
            "post-tool",
            "PostToolUse",
            json!({"tool_name": name, "tool_input": input, "tool_response": {}}),
        )
    }

    pub fn bash(&self, command: &str) -> Reply {
        self.tool("Bash", json!({"command": command}))
    }

    pub fn write(&self, name: &str, content: &str) -> Reply {
        self.tool(
            "Write",
            json!({"file_path": self.root.join(name), "content": content}),
        )
    }

    pub fn edit(&self) -> Reply {
        self.write("src/app.py", "total = 2\n")
    }

    pub fn answer(&self, asked: &Value, label: &str, more: Value) -> Reply {
        let answers =
            json!({"answers": {asked["questions"][0]["question"].as_str().unwrap(): label}});
        let response = merged(merged(asked.clone(), answers), more);
        self.hook(
            "post-tool",
            "PostToolUse",
            json!({"tool_name": "AskUserQuestion", "tool_input": asked, "tool_response": response}),
        )
    }

    /// Asks the question that we issue, as the agent would, and chooses the option whose label starts so.
    #[track_caller]
    pub fn click(&self, start: &str) -> Reply {
        let asked = self.agent("question").ok().json();
        assert_eq!(
            self.tool("AskUserQuestion", asked.clone()).verdict(),
            "pass",
            "{asked:#}"
        );
        let mut labels = asked["questions"][0]["options"]
            .as_array()
            .unwrap()
            .iter()
            .map(|option| option["label"].as_str().unwrap());
        self.answer(
            &asked,
            labels
                .find(|label| label.starts_with(start))
                .unwrap_or(start),
            json!({}),
        )
    }

    pub fn stop_with(&self, message: &str, more: Value) -> Reply {
        self.hook(
            "stop",
            "Stop",
            merged(
                json!({"last_assistant_message": message, "stop_hook_active": false}),
                more,
            ),
        )
    }

    pub fn stop(&self, message: &str) -> Reply {
        self.stop_with(message, json!({}))
    }

    /// A Stop after a block, in the same turn.
    pub fn stop_again(&self, message: &str) -> Reply {
        self.stop_with(message, json!({"stop_hook_active": true}))
    }

    pub fn events(&self) -> Vec<String> {
        self.records()
            .iter()
            .map(|record| record["event"].as_str().unwrap().to_owned())
            .collect()
    }

    pub fn logged(&self, event: &str) -> usize {
        self.events().iter().filter(|found| *found == event).count()
    }

    pub fn bypasses(&self) -> Vec<String> {
        self.records()
            .iter()
            .filter(|record| record["event"] == "bypass")
            .map(|r| r["reason"].as_str().unwrap().to_owned())
            .collect()
    }

    pub fn fields<const N: usize>(&self, names: [&str; N]) -> Value {
        let state = self.state();
        names.map(|name| state[name].clone()).into()
    }

    pub fn remove(&self, name: &str) {
        fs::remove_file(self.root.join(name)).unwrap();
        self.note(&format!("{name} is removed"));
    }

    pub fn trusted(self, preferences: &str) -> Self {
        self.put(PREFERENCES, preferences);
        self.person("trust").ok();
        self
    }

    /// A state file as CCC writes it, at task 0 of 3.
    pub fn ccc_state(self, fields: Value) -> Self {
        let state = json!({"linearIssue": "SHOP-7", "phase": "execution", "totalTasks": 3, "gatesPassed": [1, 2], "awaitingGate": null});
        self.put(STATE, merged(state, fields).to_string());
        self
    }

    pub fn begun(self, flags: &str) -> Self {
        self.agent(&format!(
            "start 'CSV export' --spec docs/spec.md --review docs/review.md {flags}"
        ))
        .ok();
        self
    }

    pub fn at_gate_1(self) -> Self {
        self.put("docs/spec.md", SPEC);
        self.begun("")
    }

    pub fn at_gate_2(self) -> Self {
        let session = self.at_gate_1();
        session.person("approve 1").ok();
        session.put("docs/review.md", REVIEW);
        session
    }

    pub fn executing(self, tasks: &str) -> Self {
        let session = self.at_gate_2();
        session.person("decide 'agree all'").ok();
        session.person("approve 2").ok();
        session.put("docs/tasks.md", tasks);
        session.agent("tasks docs/tasks.md").ok();
        session
    }

    pub fn at_gate_3(self) -> Self {
        let session = self.executing("- [ ] The only task\n");
        session.stop("TASK_COMPLETE");
        session
    }
}

impl Reply {
    fn text(&self, pointer: &str) -> String {
        self.json()
            .pointer(pointer)
            .and_then(Value::as_str)
            .unwrap_or_default()
            .to_owned()
    }

    pub fn verdict(&self) -> String {
        Some(self.text("/hookSpecificOutput/permissionDecision"))
            .filter(|verdict| !verdict.is_empty())
            .unwrap_or("pass".into())
    }

    pub fn is_block(&self) -> bool {
        self.text("/decision") == "block"
    }

    pub fn notice(&self) -> String {
        self.text("/systemMessage")
    }

    #[track_caller]
    fn expect(self, holds: bool, what: &str) -> Self {
        assert!(holds, "expected {what}: {self:#?}");
        self
    }

    #[track_caller]
    pub fn silent(self) -> Self {
        let holds = (self.code, self.out.as_str(), self.err.as_str()) == (0, "", "");
        self.expect(holds, "silence")
    }

    /// Anywhere in the output.
    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        let holds = self.out.contains(words) || self.err.contains(words);
        self.expect(holds, words)
    }

    #[track_caller]
    pub fn never_says(self, words: &str) -> Self {
        let holds = !self.out.contains(words) && !self.err.contains(words);
        self.expect(holds, &format!("no {words}"))
    }

    #[track_caller]
    pub fn blocks(self, words: &str) -> Self {
        let holds = self.is_block() && self.text("/reason").contains(words);
        self.expect(holds, &format!("a block with {words}"))
    }

    /// No block, and these words for the person.
    #[track_caller]
    pub fn tells(self, words: &str) -> Self {
        let holds = !self.is_block() && self.notice().contains(words);
        self.expect(holds, &format!("a notice with {words}"))
    }

    /// These words for the agent.
    #[track_caller]
    pub fn briefs(self, words: &str) -> Self {
        let holds = self
            .text("/hookSpecificOutput/additionalContext")
            .contains(words);
        self.expect(holds, &format!("context with {words}"))
    }

    #[track_caller]
    pub fn denies(self, words: &str) -> Self {
        let holds = self.verdict() == "deny";
        self.expect(holds, "a denial").says(words)
    }

    #[track_caller]
    pub fn asks(self, words: &str) -> Self {
        let holds = self.verdict() == "ask";
        self.expect(holds, "a dialog").says(words)
    }

    /// A command's refusal.
    #[track_caller]
    pub fn refuses(self, words: &str) -> Self {
        self.exits(1).says(words)
    }
}
