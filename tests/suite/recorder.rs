//! Writes a session down as a transcript, on a pinned clock.
//!
//! A step is one line at the margin, and the reply is indented under it. A step with nothing
//! under it got no reply. Text that the story has already shown is cut to its first words.

use std::collections::HashSet;
use std::fs::{self, File};
use std::sync::{Arc, Mutex, MutexGuard};

use crate::harness::*;

const BEGINNING: &str = "2026-03-02T09:00:00Z";
/// How many characters of each field sent to a hook are shown.
const SENT_LENGTH: usize = 120;
/// How many characters of a repeated line are shown.
const REPEAT_LENGTH: usize = 48;
/// How many digits of a call's digest the person types to allow it.
const CODE_LENGTH: usize = 8;
/// These answer in English whatever the language, as usage errors do.
const ENGLISH_COMMANDS: [&str; 4] = ["init", "uninstall", "doctor", "explain"];

#[derive(Default)]
pub struct Recorder {
    language: &'static str,
    text: String,
    muted: bool,
    shown_lines: HashSet<String>,
    /// Every line that the person should get in their own language.
    lines_for_person: Vec<String>,
    /// These digests depend on the project's path, so the transcript has placeholders for them.
    trust_digests: Vec<String>,
    call_digests: Vec<String>,
}

impl Recorder {
    fn write_line(&mut self, line: &str) {
        if !self.muted {
            self.text += line;
            self.text.push('\n');
        }
    }

    /// Writes one part of a reply, without its blank lines. A run of lines that were shown before
    /// becomes one line.
    fn write_reply(&mut self, label: &str, text: &str) {
        if self.muted {
            return;
        }
        let lines: Vec<_> = text
            .lines()
            .filter(|line| !line.is_empty())
            .map(|line| (line, !self.shown_lines.insert(line.to_owned())))
            .collect();
        let mut prefix = format!("  {label}");
        for group in lines.chunk_by(|(_, a), (_, b)| *a && *b) {
            let (first, is_repeat) = group[0];
            let line = match group.len() {
                1 if is_repeat => clip(first, REPEAT_LENGTH),
                1 => first.to_owned(),
                count => format!("{} [{count} lines as above]", clip(first, REPEAT_LENGTH)),
            };
            self.write_line(&format!("{prefix}{line}"));
            prefix = if label.is_empty() { "  " } else { "    " }.to_owned();
        }
    }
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

/// For stories.
impl Session {
    pub fn heading(&self, title: &str) {
        self.recorder().write_line(&format!("\n# {title}"));
    }

    /// Takes steps that another story shows, and records only where they led.
    pub fn given<T>(&self, outcome: &str, steps: impl FnOnce(Session) -> T) {
        self.unrecorded(|| steps(self.clone()));
        self.note(&format!("given: {outcome}"));
    }

    /// Picks the words for the story's language.
    pub fn either<'a>(&self, english: &'a str, japanese: &'a str) -> &'a str {
        match self.recorder().language {
            "ja" => japanese,
            _ => english,
        }
    }

    /// Replaces the preferences, keeping the story's language.
    pub fn prefer(&self, yaml: &str) {
        let language = self.recorder().language;
        let preferences = format!("language: {language}\n{yaml}\n");
        fs::write(self.root.join(PREFERENCES), preferences).unwrap();
        self.note(&format!("the preferences become {yaml:?}"));
    }

    pub fn wait(&self, span: &str) {
        self.advance_clock(span);
        self.note(&format!("{span} later"));
    }

    /// Sets a file's modification time to the story's clock.
    pub fn touch(&self, name: &str) {
        let now = self.now.lock().unwrap().unwrap();
        let file = File::options().write(true).open(self.root.join(name));
        file.unwrap().set_modified(now).unwrap();
    }

    pub fn show_file(&self, name: &str) {
        let content = fs::read_to_string(self.root.join(name)).unwrap();
        let mut recorder = self.recorder();
        recorder.write_line(&format!("file {name}"));
        recorder.write_reply("", &compact_json(&content));
    }

    pub fn lines_for_person(&self) -> Vec<String> {
        self.recorder().lines_for_person.clone()
    }

    /// The steps so far, and then the events that they logged.
    pub fn transcript(&self) -> String {
        let recorder = self.recorder();
        let mut text = recorder.text.trim_start().to_owned();
        for digest in &recorder.trust_digests {
            text = text.replace(digest, "<trust digest>");
        }
        for (number, digest) in (1..).zip(&recorder.call_digests) {
            let code = digest.get(..CODE_LENGTH).unwrap();
            text = text.replace(digest, &format!("<call {number}>"));
            text = text.replace(code, &format!("<code {number}>"));
        }
        format!("{text}\nlog: [{}]", self.events().join(" "))
    }
}

/// For the harness. Outside a story, these record nothing.
impl Session {
    pub fn note(&self, text: &str) {
        if self.recorder.is_some() {
            self.recorder().write_line(&format!("({text})"));
        }
    }

    /// Takes steps and leaves them out of the transcript.
    pub fn unrecorded<T>(&self, steps: impl FnOnce() -> T) -> T {
        if self.recorder.is_none() {
            return steps();
        }
        let was_muted = std::mem::replace(&mut self.recorder().muted, true);
        let result = steps();
        self.recorder().muted = was_muted;
        result
    }

    pub fn record_agent_command(&self, line: &str, reply: &Reply) {
        if self.recorder.is_some() {
            self.record_command(&format!("agent{}$ ccc-hook {line}", self.label()), reply);
        }
    }

    pub fn record_person_command(&self, line: &str, reply: &Reply) {
        if self.recorder.is_none() {
            return;
        }
        self.record_command(&format!("person$ ccc-hook {line}"), reply);
        let is_usage_error = reply.err.starts_with("error: ");
        if !is_usage_error && !ENGLISH_COMMANDS.contains(&words(line)[0]) {
            self.remember_for_person(&reply.out);
            self.remember_for_person(&reply.err);
        }
    }

    pub fn record_hook(&self, event: &str, fields: &Value, reply: &Reply) {
        if self.recorder.is_none() {
            return;
        }
        let verdict = format!("{}: ", reply.verdict());
        let mut parts = vec![
            ("block: ", reply.block_reason()),
            (verdict.as_str(), reply.verdict_reason()),
            ("to person: ", reply.notice()),
            ("to agent: ", reply.context()),
            ("alert: ", reply.alert()),
            ("stderr: ", reply.err.clone()),
        ];
        for (_, text) in &mut parts {
            *text = text.replacen("ccc-hook: ", "", 1);
        }
        if reply.verdict() == "allow" {
            parts.insert(0, ("", "allow".to_owned()));
        }
        let step = format!("{event}{}{}", self.label(), self.describe(fields));
        self.record(&step, &parts);
        self.remember_for_person(&reply.notice());
        self.remember_for_person(&reply.alert());
    }
}

impl Session {
    fn recorder(&self) -> MutexGuard<'_, Recorder> {
        self.recorder.as_ref().unwrap().lock().unwrap()
    }

    fn record_command(&self, line: &str, reply: &Reply) {
        let step = match reply.code {
            0 => line.to_owned(),
            code => format!("{line}  [exit {code}]"),
        };
        let out = compact_json(&reply.out);
        self.record(&step, &[("", out), ("stderr: ", reply.err.clone())]);
    }

    /// Writes a step and the labelled parts of its reply. Each step takes a second.
    fn record(&self, step: &str, parts: &[(&str, String)]) {
        self.recorder().write_line(&self.without_paths(step));
        for (label, text) in parts {
            self.recorder()
                .write_reply(label, &self.without_paths(text));
        }
        self.collect_digests();
        self.advance_clock("1s");
    }

    fn remember_for_person(&self, text: &str) {
        let text = self.without_paths(text);
        let lines = text.lines().map(str::to_owned);
        self.recorder().lines_for_person.extend(lines);
    }

    fn advance_clock(&self, span: &str) {
        *self.now.lock().unwrap().as_mut().unwrap() += humantime::parse_duration(span).unwrap();
    }

    fn collect_digests(&self) {
        // Some stories damage the state on purpose.
        let state: Value = serde_json::from_str(&self.read(STATE)).unwrap_or_default();
        let mut recorder = self.recorder();
        for (_, digest) in state["trust"].as_object().into_iter().flatten() {
            let digest = digest.as_str().unwrap().to_owned();
            recorder.trust_digests.push(digest);
        }
        for grant in state["grants"].as_array().into_iter().flatten() {
            let digest = grant["call"].as_str().unwrap().to_owned();
            if !recorder.call_digests.contains(&digest) {
                recorder.call_digests.push(digest);
            }
        }
    }

    fn without_paths(&self, text: &str) -> String {
        text.replace(self.root.to_str().unwrap(), "<project>")
            .replace(self.root.parent().unwrap().to_str().unwrap(), "<scratch>")
            .replace(self.bin.to_str().unwrap(), "<bin>")
    }

    /// How this session differs from the usual one: A, attended, in the default permission mode.
    fn label(&self) -> String {
        let mut label = String::new();
        if self.id != "A" {
            label += &format!("[{}]", self.id);
        }
        if !self.attended {
            label += "[unattended]";
        }
        if self.mode != "default" {
            label += &format!("[{}]", self.mode);
        }
        label
    }

    /// The fields that a hook was sent, on one line.
    fn describe(&self, fields: &Value) -> String {
        let is_answer = fields["tool_response"].get("answers").is_some();
        let mut line = String::new();
        for (name, value) in fields.as_object().unwrap() {
            let shown = match name.as_str() {
                "stop_hook_active" if *value == false => continue,
                "tool_input" if is_answer => continue,
                "tool_response" if is_answer => describe_answer(value),
                "tool_response" => continue,
                "tool_name" | "source" => value.as_str().unwrap().to_owned(),
                "command_name" => format!("/{}", value.as_str().unwrap()),
                "tool_input" => value.get("command").unwrap_or(value).to_string(),
                "prompt" | "command_args" | "last_assistant_message" => value.to_string(),
                _ => format!("{name}={value}"),
            };
            line.push(' ');
            line += &clip(&self.without_paths(&shown), SENT_LENGTH);
        }
        line
    }
}

/// What the person chose, without the question.
fn describe_answer(response: &Value) -> String {
    let mut words = Vec::new();
    for (name, value) in response.as_object().unwrap() {
        match name.as_str() {
            "questions" => {}
            "answers" => words.extend(value.as_object().unwrap().values().map(Value::to_string)),
            _ => words.push(format!("{name}={value}")),
        }
    }
    words.join(" ")
}

/// Puts an indented JSON object on one line, and leaves any other text alone.
fn compact_json(text: &str) -> String {
    if !text.starts_with("{\n") {
        return text.to_owned();
    }
    serde_json::from_str::<Value>(text).unwrap().to_string()
}

fn clip(text: &str, length: usize) -> String {
    let mut clipped: String = text.chars().take(length).collect();
    if clipped.len() < text.len() {
        clipped.push('…');
    }
    clipped
}
