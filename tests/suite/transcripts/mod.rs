//! Stories: whole sessions, compared with the transcripts in `snapshots`.
//!
//! `INSTA_UPDATE=always cargo test --test suite transcripts` rewrites them.
// A release build ignores the pinned clock.
#![cfg(debug_assertions)]

mod convergence;
mod detours;
mod feature;
mod guard;
mod interaction;
mod loop_faults;
mod prompts;
mod reports;
mod settings;
mod socratic;
mod store;

use crate::harness::*;
use crate::recorder::recorded;

const TYPO: &str = "fix the typo 'totl' to 'total' on line 1 of src/app.py";
const RENAME: &str = "Rename total to subtotal in src/app.py and its callers";

/// Compares the story's English transcript with its snapshot. Told in Japanese, the story must log
/// the same events, and show the person none of the English sentences.
fn story(name: &str, tell: impl Fn(&Session)) {
    let english = recorded("en");
    tell(&english);
    assert_snapshot(name, &english);

    let japanese = recorded("ja");
    tell(&japanese);
    assert_eq!(english.events(), japanese.events());
    let english_lines = english.lines_for_person();
    let mut untranslated = japanese.lines_for_person();
    untranslated.retain(|line| line.ends_with('.') && english_lines.contains(line));
    assert!(untranslated.is_empty(), "not translated: {untranslated:#?}");
}

fn assert_snapshot(name: &str, s: &Session) {
    insta::with_settings!({prepend_module_to_snapshot => false, omit_expression => true}, {
        insta::assert_snapshot!(name, s.transcript());
    });
}

#[track_caller]
fn assert_has_lines(s: &Session, file: &str, lines: &[&str]) {
    let text = s.read(file);
    for line in lines {
        assert!(
            text.lines().any(|found| found == *line),
            "no {line:?} in {file}:\n{text}"
        );
    }
}

fn show_status(s: &Session) {
    s.person("status");
    s.person("statusline");
}

/// Starts a workflow that skips Gates 1 and 2, with this many tasks.
fn quick_workflow(s: &Session, flags: &str, tasks: u8) {
    let outcome = format!("a quick workflow with {tasks} tasks {flags}");
    s.given(outcome.trim_end(), |s| {
        s.start();
        let s = s.begun(&format!("--quick {flags}"));
        s.agent(&format!("tasks --count {tasks}")).ok();
        end_command(&s);
    });
}

/// Ends a command in the agent's shell. That is when the person is told what it did.
fn end_command(s: &Session) {
    s.ran("Bash", json!({"command": "ccc-hook status"}));
}
