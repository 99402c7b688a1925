//! Stories, each told in both languages and compared with the transcripts in `snapshots`.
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

fn story(name: &str, tell: impl Fn(&Session)) {
    let (english, japanese) = (recorded("en"), recorded("ja"));
    tell(&english);
    tell(&japanese);
    assert_eq!(
        english.events(),
        japanese.events(),
        "the language changed what happened"
    );
    english.show_log();
    insta::with_settings!({prepend_module_to_snapshot => false, omit_expression => true}, {
        insta::assert_snapshot!(name, english.transcript());
    });
}

/// Where things stand, in brief.
fn glance(s: &Session) {
    s.person("status");
    s.person("statusline");
}

/// The agent lists so many tasks for a workflow without Gates 1 and 2.
fn quick_loop(s: &Session, flags: &str, tasks: u8) {
    s.given(
        format!("a quick workflow with {tasks} tasks {flags}").trim_end(),
        |s| {
            s.start();
            let s = s.begun(&format!("--quick {flags}"));
            s.agent(&format!("tasks --count {tasks}")).ok();
            after_command(&s);
        },
    );
}

/// The code in a denial.
fn code(denial: &Reply) -> String {
    denial
        .out
        .split(" allow ")
        .nth(1)
        .unwrap()
        .chars()
        .take_while(char::is_ascii_hexdigit)
        .collect()
}

/// The end of a command in the agent's shell, which is when the person hears what it did.
fn after_command(s: &Session) {
    s.ran("Bash", json!({"command": "ccc-hook status"}));
}
