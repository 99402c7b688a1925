//! Plays the part of Claude Code: sends events to the hooks and checks their replies.
//!
//! ```ignore
//! let s = session().at_gate_1();
//! s.edit().denies("Gate 1");
//! s.person("approve 1").ok();
//! ```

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
/// An empty list to compare with, so that a failure shows what was there.
pub const NONE: [&str; 0] = [];

/// One session of Claude Code in a project.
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

/// A new project, in which no hook has run yet.
pub fn unstarted() -> Session {
    Session {
        project: Project::new().into(),
        recorder: None,
        id: "A".into(),
        attended: true,
        mode: "default",
    }
}

/// The fields of both objects. Where they share one, `more` wins.
pub fn merged(mut base: Value, more: Value) -> Value {
    for (name, value) in more.as_object().into_iter().flatten() {
        base[name] = value.clone();
    }
    base
}

/// Variants of a session.
impl Session {
    /// Another session in the same project.
    pub fn other(&self, id: &str) -> Self {
        Self {
            id: id.into(),
            ..self.clone()
        }
    }

    /// The same session, launched in another folder.
    pub fn at(&self, folder: &str) -> Self {
        let root = self.root.join(folder);
        fs::create_dir_all(&root).unwrap();
        let project = Project {
            scratch: self.scratch.clone(),
            root: dunce::canonicalize(root).unwrap(),
            home: self.home.clone(),
            bin: self.bin.clone(),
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
}

/// Commands and files.
impl Session {
    /// A program, with the variables that Claude Code sets for hooks and for the agent's shell.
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
        self.record_agent_command(line, &reply);
        reply
    }

    /// `ccc-hook`, in a person's terminal.
    pub fn person(&self, line: &str) -> Reply {
        let reply = self.project.person(line);
        self.record_person_command(line, &reply);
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

    pub fn remove(&self, name: &str) {
        fs::remove_file(self.root.join(name)).unwrap();
        self.note(&format!("{name} is removed"));
    }
}

/// Events. Each returns the hook's reply; no tool is really run.
impl Session {
    pub fn payload(&self, event: &str, fields: Value) -> String {
        let common = json!({
            "session_id": self.id,
            "cwd": self.root,
            "hook_event_name": event,
            "permission_mode": self.mode,
        });
        merged(common, fields).to_string()
    }

    /// Sends an event to the executable `name`, which must exit with 0.
    pub fn hook(&self, name: &str, event: &str, fields: Value) -> Reply {
        let reply = run(
            self.shell(name).env("CLAUDE_PROJECT_DIR", &self.root),
            self.payload(event, fields.clone()),
        );
        self.record_hook(event, &fields, &reply);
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

    /// The person types `/ccc ARGUMENTS`, which arrives as a prompt and then as its expansion.
    pub fn slash(&self, arguments: &str) -> Reply {
        self.unrecorded(|| self.prompt(&format!("/ccc {arguments}")).silent());
        self.hook(
            "user-prompt",
            "UserPromptExpansion",
            json!({"command_name": "ccc", "command_args": arguments}),
        )
    }

    /// The agent is about to call a tool.
    pub fn tool(&self, name: &str, input: Value) -> Reply {
        self.hook(
            "pre-tool",
            "PreToolUse",
            json!({"tool_name": name, "tool_input": input}),
        )
    }

    /// A tool call has succeeded.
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

    /// The agent is about to change a source file.
    pub fn edit(&self) -> Reply {
        self.write("src/app.py", "total = 2\n")
    }

    /// The person answers the question `asked`. `more` adds fields to the tool's response.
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

    /// The agent asks the pending question, and the person picks the option that starts with
    /// `choice`. If none does, they type `choice` as their own answer.
    #[track_caller]
    pub fn click(&self, choice: &str) -> Reply {
        let asked = self.agent("question").ok().json();
        let reply = self.unrecorded(|| self.tool("AskUserQuestion", asked.clone()));
        assert_eq!(reply.verdict(), "pass", "{asked:#}");
        let options = asked["questions"][0]["options"].as_array().unwrap();
        let label = options
            .iter()
            .map(|option| option["label"].as_str().unwrap())
            .find(|label| label.starts_with(choice));
        self.answer(&asked, label.unwrap_or(choice), json!({}))
    }

    /// Picks by place, from 0, which is the same in every language.
    pub fn click_option(&self, place: usize) -> Reply {
        let asked = self.unrecorded(|| self.agent("question")).json();
        self.click(
            asked["questions"][0]["options"][place]["label"]
                .as_str()
                .unwrap(),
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
}

/// What the log and the state hold.
impl Session {
    /// The name of each event in the log.
    pub fn events(&self) -> Vec<String> {
        self.records()
            .iter()
            .map(|record| record["event"].as_str().unwrap().to_owned())
            .collect()
    }

    /// How many times the event was logged.
    pub fn logged(&self, event: &str) -> usize {
        self.events().iter().filter(|found| *found == event).count()
    }

    /// The reason for each bypass in the log.
    pub fn bypasses(&self) -> Vec<String> {
        self.records()
            .iter()
            .filter(|record| record["event"] == "bypass")
            .map(|record| record["reason"].as_str().unwrap().to_owned())
            .collect()
    }

    /// These fields of the state, as an array.
    pub fn fields<const N: usize>(&self, names: [&str; N]) -> Value {
        let state = self.state();
        names.map(|name| state[name].clone()).into()
    }
}

/// Starting points for a test.
impl Session {
    /// With these preferences, which the person has trusted.
    pub fn trusted(self, preferences: &str) -> Self {
        self.put(PREFERENCES, preferences);
        self.person("trust").ok();
        self
    }

    /// A state file as CCC writes it, at task 0 of 3.
    pub fn ccc_state(self, fields: Value) -> Self {
        let state = json!({
            "linearIssue": "SHOP-7",
            "phase": "execution",
            "totalTasks": 3,
            "gatesPassed": [1, 2],
            "awaitingGate": null,
        });
        self.put(STATE, merged(state, fields).to_string());
        self
    }

    /// The agent has started the workflow "CSV export".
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

    /// Gates 1 and 2 are passed, and the agent is on the first of these tasks.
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

/// The parts of a hook's reply. A text that is absent is empty.
impl Reply {
    fn text(&self, pointer: &str) -> String {
        self.json()
            .pointer(pointer)
            .and_then(Value::as_str)
            .unwrap_or_default()
            .to_owned()
    }

    /// "allow", "ask" or "deny", or "pass" if the hook left the decision to Claude Code.
    pub fn verdict(&self) -> String {
        let decision = self.text("/hookSpecificOutput/permissionDecision");
        if decision.is_empty() {
            return "pass".into();
        }
        decision
    }

    pub fn verdict_reason(&self) -> String {
        self.text("/hookSpecificOutput/permissionDecisionReason")
    }

    pub fn is_block(&self) -> bool {
        self.text("/decision") == "block"
            || self.text("/hookSpecificOutput/hookEventName") == "Stop"
    }

    pub fn block_reason(&self) -> String {
        if !self.is_block() {
            return String::new();
        }
        self.text("/reason") + &self.text("/hookSpecificOutput/additionalContext")
    }

    /// The code with which the person can allow the call that was denied.
    pub fn allow_code(&self) -> String {
        let (_, rest) = self.out.rsplit_once(" allow ").unwrap();
        rest.chars().take_while(char::is_ascii_hexdigit).collect()
    }

    /// What the person is shown.
    pub fn notice(&self) -> String {
        self.text("/systemMessage")
    }

    /// What the agent is told, other than why it is sent back.
    pub fn context(&self) -> String {
        if self.is_block() {
            return String::new();
        }
        self.text("/hookSpecificOutput/additionalContext")
    }

    /// The words of the terminal notification.
    pub fn alert(&self) -> String {
        let sequence = self.text("/terminalSequence");
        let words = sequence.trim_start_matches("\x1b]9;");
        words.trim_end_matches('\x07').to_owned()
    }
}

/// Assertions. Each returns the reply, so they can be chained.
impl Reply {
    #[track_caller]
    fn expect(self, holds: bool, what: &str) -> Self {
        assert!(holds, "expected {what}: {self:#?}");
        self
    }

    #[track_caller]
    pub fn silent(self) -> Self {
        let holds = self.code == 0 && self.out.is_empty() && self.err.is_empty();
        self.expect(holds, "silence")
    }

    /// These words are somewhere in stdout or stderr.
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
        let holds = self.is_block() && self.block_reason().contains(words);
        self.expect(holds, &format!("a block with {words}"))
    }

    /// No block, and these words for the person.
    #[track_caller]
    pub fn tells(self, words: &str) -> Self {
        let holds = !self.is_block() && self.notice().contains(words);
        self.expect(holds, &format!("a notice with {words}"))
    }

    /// These words for the agent, as added context.
    #[track_caller]
    pub fn briefs(self, words: &str) -> Self {
        let holds = self.context().contains(words);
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

    /// A command failed with exit code 1 and these words.
    #[track_caller]
    pub fn refuses(self, words: &str) -> Self {
        self.exits(1).says(words)
    }
}
