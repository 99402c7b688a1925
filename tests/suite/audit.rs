//! `audit`, its formats, `verify` and `stats`.

use std::process::Stdio;

use crate::harness::*;

const HOSTILE: &str =
    "=1+1 | <b>@all</b> \x1b[2J\n日本語の長い理由がここに続きます、とても長い理由です";

/// Three bypasses: a forced approval, and a skip in each of two sessions.
fn with_history() -> Session {
    let s = session().begun("");
    run(
        s.command("ccc-hook")
            .args(["approve", "1", "--force", "--reason", HOSTILE]),
        "",
    )
    .ok();
    s.person("cancel").ok();
    s.prompt("skip interview");
    s.other("0123456789").prompt("skip interview, add a cart");
    s
}

#[test]
fn the_filters_choose_records() {
    let s = with_history();
    let count = |flags: &str| {
        s.person(&format!("audit --format json {flags}"))
            .ok()
            .json()
            .as_array()
            .unwrap()
            .len()
    };
    assert_eq!(count(""), 3);
    assert_eq!(count("--reason forced_approval"), 1);
    assert_eq!(count("--session A"), 1);
    assert_eq!(count("--session 01234567"), 1);
    assert_eq!(count("--since 1h"), 3);
    assert_eq!(count("--since '3 Feb 2001'"), 3);
    assert_eq!(count("--since 2999-01-01"), 0);
    assert_eq!(count("--all"), s.records().len());
    assert_eq!(s.person("audit --all --format jsonl").out, s.read(LOG));
    s.person("audit --since 01/02/2026")
        .exits(2)
        .says("year first");
    s.person("audit --reason forced_aproval")
        .exits(2)
        .says("similar value exists: 'forced_approval'");
}

#[test]
fn every_format_escapes_what_users_wrote() {
    let s = with_history();
    s.person("audit")
        .ok()
        .says("Gate 1: =1+1 | <b>")
        .never_says("\x1b");
    s.person("audit --format csv")
        .ok()
        .says(",'=1+1 | <b>")
        .never_says("\x1b");
    s.person("audit --format markdown")
        .ok()
        .says("=1+1 \\| &lt;b>")
        .never_says("@all");
    assert_eq!(s.person("audit --format markdown").out.lines().count(), 5);
}

#[test]
fn the_table_fits_the_terminal_and_is_coloured_only_when_wanted() {
    let s = with_history();
    let table = |variables: &[(&str, &str)]| {
        run(
            s.command("ccc-hook")
                .arg("audit")
                .envs(variables.iter().copied()),
            "",
        )
        .ok()
        .out
    };
    for width in [50, 80, 100] {
        let widest = table(&[("COLUMNS", &width.to_string())])
            .lines()
            .map(unicode_width::UnicodeWidthStr::width)
            .max()
            .unwrap();
        assert!((width - 1..=width).contains(&widest), "{widest} of {width}");
    }
    assert!(table(&[("CLICOLOR_FORCE", "1")]).contains('\x1b'));
    assert!(!table(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]).contains('\x1b'));
}

#[test]
fn a_closed_pipe_is_no_error() {
    let s = with_history();
    for command in ["audit --all", "status", "completions bash", "man"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = s
            .command("ccc-hook")
            .args(words(command))
            .stdout(writer)
            .stderr(Stdio::piped())
            .output()
            .unwrap();
        assert!(output.status.success(), "{command}: {output:?}");
        assert!(output.stderr.is_empty(), "{command}: {output:?}");
    }
}

#[test]
fn every_format_handles_an_empty_log() {
    let s = unstarted();
    s.person("audit").ok().says("--all");
    s.person("audit stats").ok().says("No bypasses");
    s.person("audit verify").ok();
    assert_eq!(s.person("audit --format json").ok().out, "[]\n");
    s.person("audit --format jsonl").silent();
    assert_eq!(s.person("audit --format csv").out.lines().count(), 1);
}

#[test]
fn stats_draws_reasons_and_days() {
    let stats = with_history()
        .person("audit stats")
        .ok()
        .says("3 in all")
        .out;
    let bars: Vec<_> = stats
        .lines()
        .map(|line| line.matches('█').count())
        .filter(|length| *length > 0)
        .collect();
    assert_eq!(bars[..2], [40, 20]);
    assert!(bars.len() >= 3, "{stats}");
}

#[test]
fn verify_names_the_first_bad_line() {
    let s = with_history();
    let log = s.read(LOG);
    let last = s.records().len();
    let without_second: String = log
        .lines()
        .enumerate()
        .filter(|(index, _)| *index != 1)
        .map(|(_, line)| format!("{line}\n"))
        .collect();
    for (changed, line) in [
        (log.replace("=1+1", "fine"), 3),
        (without_second, 2),
        (log.replace("a cart", "a tart"), last),
        (format!("junk\n{log}"), 1),
    ] {
        s.put(LOG, changed);
        s.person("audit verify")
            .refuses(&format!("at line {line}:"));
    }
    s.person("audit").ok().says("could not be read: 1");
    s.put(LOG, format!("\u{feff}{}", log.replace('\n', "\r\n")));
    s.person("audit verify").ok();
}
