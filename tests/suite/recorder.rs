//! Writing a session down as a transcript, on a pinned clock.
//!
//! A step is one line at the margin. What came back is indented under it, so a bare step was met with silence.

use std::fs::{self, File};
use std::sync::{Arc, Mutex};

use crate::harness::*;

const BEGINNING: &str = "2026-03-02T09:00:00Z";
/// How much of each field that a hook was sent is shown. Replies are never cut.
const SENT_CHARACTERS: usize = 160;
const CODE_LENGTH: usize = 8;

#[derive(Default)]
pub struct Recorder {
    language: &'static str,
    text: String,
    muted: bool,
    /// The digests seen so far that depend on where the project lies.
    trust: Vec<String>,
    grants: Vec<String>,
}

/// A new project in that language, whose steps are recorded.
pub fn recorded(language: &'static str) -> Session {
    let mut session = unstarted();
    session.put(PREFERENCES, format!("language: {language}\n"));
    *session.now.lock().unwrap() = Some(humantime::parse_rfc3339(BEGINNING).unwrap());
    session.recorder = Some(Arc::new(Mutex::new(Recorder {
        language,
        ..Recorder::default()
    })));
    session
}

/// What a story can say and do, besides its steps.
impl Session {
    pub fn scene(&self, title: &str) {
        self.append(&format!("\n# {title}\n\n"));
    }

    pub fn note(&self, text: &str) {
        self.append(&format!("({text})\n"));
    }

    /// Takes steps that another story shows, and only says where they led.
    pub fn given<T>(&self, outcome: &str, steps: impl FnOnce(Session) -> T) {
        let recorder = self.recorder.as_ref().unwrap();
        recorder.lock().unwrap().muted = true;
        steps(self.clone());
        recorder.lock().unwrap().muted = false;
        self.note(&format!("given: {outcome}"));
    }

    /// The words for the story's language.
    pub fn either<'a>(&self, english: &'a str, japanese: &'a str) -> &'a str {
        if self.recorder.as_ref().unwrap().lock().unwrap().language == "ja" {
            japanese
        } else {
            english
        }
    }

    /// Replaces the preferences, but for the story's language.
    pub fn prefer(&self, yaml: &str) {
        let language = self.recorder.as_ref().unwrap().lock().unwrap().language;
        fs::write(
            self.root.join(PREFERENCES),
            format!("language: {language}\n{yaml}\n"),
        )
        .unwrap();
        self.note(&format!("the preferences become {yaml:?}"));
    }

    pub fn wait(&self, span: &str) {
        self.advance(span);
        self.note(&format!("{span} later"));
    }

    /// Sets a file's time to the story's.
    pub fn touch(&self, name: &str) {
        let file = File::options()
            .write(true)
            .open(self.root.join(name))
            .unwrap();
        file.set_modified(self.now.lock().unwrap().unwrap())
            .unwrap();
    }

    /// Shows a file, or every file under a folder.
    pub fn show(&self, name: &str) {
        let path = self.root.join(name);
        if path.is_dir() {
            let mut entries: Vec<_> = fs::read_dir(path)
                .unwrap()
                .map(|entry| entry.unwrap().file_name())
                .collect();
            entries.sort();
            for entry in entries {
                self.show(&format!("{name}/{}", entry.display()));
            }
        } else {
            self.append(&format!(
                "file {name}\n{}",
                stream(&fs::read_to_string(path).unwrap())
            ));
        }
    }

    /// Shows which events were logged.
    pub fn show_log(&self) {
        self.scene("The log");
        self.append(&format!("{}\n", self.events().join(" ")));
    }

    pub fn transcript(&self) -> String {
        let recorder = self.recorder.as_ref().unwrap().lock().unwrap();
        let mut text = self.without_paths(&recorder.text);
        for digest in &recorder.trust {
            text = text.replace(digest, "<trust digest>");
        }
        for (number, digest) in (1..).zip(&recorder.grants) {
            text = text.replace(digest, &format!("<call {number}>"));
            text = text.replace(
                digest.get(..CODE_LENGTH).unwrap(),
                &format!("<code {number}>"),
            );
        }
        text.trim_start().to_owned()
    }
}

/// What the harness calls at each step. Outside a story, these do nothing.
impl Session {
    /// How this session differs from the usual one: A, attended, in the default permission mode.
    pub fn label(&self) -> String {
        let differences = [
            (self.id != "A").then_some(self.id.as_str()),
            (!self.attended).then_some("unattended"),
            (self.mode != "default").then_some(self.mode),
        ];
        differences
            .into_iter()
            .flatten()
            .map(|difference| format!("[{difference}]"))
            .collect()
    }

    pub fn record_command(&self, line: &str, reply: &Reply) {
        if self.recorder.is_some() {
            self.record(line, &stream(&reply.out), reply);
        }
    }

    pub fn record_hook(&self, hook: &str, fields: &Value, reply: &Reply) {
        if self.recorder.is_some() {
            self.record(
                &format!("{hook}{}", self.sent(fields)),
                &indented(&outline(&reply.json())),
                reply,
            );
        }
    }

    fn record(&self, step: &str, out: &str, reply: &Reply) {
        self.append(&format!("{step}\n"));
        if reply.code != 0 {
            self.append(&format!("  exit {}\n", reply.code));
        }
        self.append(out);
        if !reply.err.is_empty() {
            self.append(&format!("  stderr:\n{}", stream(&reply.err)));
        }
        self.collect_digests();
        self.advance("1s");
    }

    fn append(&self, text: &str) {
        let Some(recorder) = &self.recorder else {
            return;
        };
        let mut recorder = recorder.lock().unwrap();
        if !recorder.muted {
            recorder.text.push_str(text);
        }
    }

    fn advance(&self, span: &str) {
        *self.now.lock().unwrap().as_mut().unwrap() += humantime::parse_duration(span).unwrap();
    }

    fn collect_digests(&self) {
        let state: Value = serde_json::from_str(&self.read(STATE)).unwrap_or_default();
        let mut recorder = self.recorder.as_ref().unwrap().lock().unwrap();
        for digest in state["trust"]
            .as_object()
            .into_iter()
            .flat_map(|trust| trust.values())
        {
            recorder.trust.push(digest.as_str().unwrap().to_owned());
        }
        for grant in state["grants"].as_array().into_iter().flatten() {
            let digest = grant["call"].as_str().unwrap().to_owned();
            if !recorder.grants.contains(&digest) {
                recorder.grants.push(digest);
            }
        }
    }

    fn without_paths(&self, text: &str) -> String {
        text.replace(self.root.to_str().unwrap(), "<project>")
            .replace(self.root.parent().unwrap().to_str().unwrap(), "<scratch>")
            .replace(self.bin.to_str().unwrap(), "<bin>")
    }

    /// An event's own fields, on one line.
    fn sent(&self, fields: &Value) -> String {
        let mut line = String::new();
        for (name, value) in fields.as_object().unwrap() {
            let shown = match (name.as_str(), value) {
                ("stop_hook_active", Value::Bool(false)) => continue,
                ("tool_response", _) if *value == json!({}) => continue,
                ("tool_input", _) if fields["tool_response"].get("answers").is_some() => continue,
                ("tool_response", _) => answer(value),
                ("tool_name" | "command_name" | "source", Value::String(word)) => word.clone(),
                ("prompt" | "command_args" | "last_assistant_message" | "tool_input", _) => {
                    value.to_string()
                }
                _ => format!("{name}={value}"),
            };
            let shown = self.without_paths(&shown);
            line.push(' ');
            line.extend(shown.chars().take(SENT_CHARACTERS));
            if shown.chars().count() > SENT_CHARACTERS {
                line.push('…');
            }
        }
        line
    }
}

/// What the person chose, without the question that it repeats.
fn answer(response: &Value) -> String {
    let chosen: Value = response["answers"]
        .as_object()
        .unwrap()
        .values()
        .cloned()
        .collect();
    merged(
        json!({"answers": chosen}),
        without(response, &["questions", "answers"]),
    )
    .to_string()
}

fn without(object: &Value, names: &[&str]) -> Value {
    let mut object = object.as_object().unwrap().clone();
    object.retain(|name, _| !names.contains(&name.as_str()));
    object.into()
}

/// An object with each field on its own lines, and its texts unescaped under a `|`.
fn outline(object: &Value) -> String {
    let mut text = String::new();
    for (name, value) in object.as_object().into_iter().flatten() {
        text += &match value {
            Value::Object(fields) if !fields.is_empty() => {
                format!("{name}:\n{}", indented(&outline(value)))
            }
            Value::Array(items) if items.iter().any(Value::is_object) => {
                let lines: String = items.iter().map(|item| format!("- {item}\n")).collect();
                format!("{name}:\n{}", indented(&lines))
            }
            Value::String(words) if words.contains([' ', '\n']) => {
                format!("{name}: |\n{}", indented(words))
            }
            _ => format!("{name}: {value}\n"),
        };
    }
    text
}

/// A program's output or a file's content.
fn stream(text: &str) -> String {
    let remark = if text.is_empty() || text.ends_with('\n') {
        ""
    } else {
        "  no newline at the end\n"
    };
    indented(&indented(text)) + remark
}

fn indented(text: &str) -> String {
    text.lines()
        .map(|line| {
            if line.is_empty() {
                "\n".into()
            } else {
                format!("  {line}\n")
            }
        })
        .collect()
}
