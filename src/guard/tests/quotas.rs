//! Past any quota the answer gets stricter, never laxer.

use super::{at, class, effects, read};
use crate::guard::Effect;
use crate::guard::findings::TOO_LONG;
use crate::model::Discard;
use crate::model::patterns::matches_pattern;
use crate::model::risk::Risk;

fn lines(count: usize, line: &str) -> String {
    (0..count)
        .map(|n| line.replace('#', &n.to_string()) + "\n")
        .collect()
}

fn is_cut_short(command: &str) -> bool {
    read(command)
        .findings
        .iter()
        .any(|found| found.rule == TOO_LONG && found.effect == Effect::Risk(Risk::Custom))
}

#[test]
fn the_users_patterns_see_every_command_whole() {
    let analysis = read(&format!(
        "{}make reset-db {} --all",
        lines(600, "echo #"),
        "x".repeat(5000)
    ));
    assert!(
        analysis
            .parts
            .iter()
            .any(|part| matches_pattern("make reset-db * --all", part))
    );
    assert!(analysis.findings.iter().all(|found| found.rule != TOO_LONG));
}

#[test]
fn allowed_risks_crowd_out_no_other() {
    let analysis = read(&format!("{}rm -rf src", lines(40, "rm -rf old/#")));
    let is_asked = |part: &str| !matches_pattern("rm -rf old/*", part);
    assert!(
        analysis
            .findings
            .iter()
            .any(|found| found.effect == Effect::Risk(Risk::Delete) && is_asked(&found.part))
    );
}

#[test]
fn changes_elsewhere_crowd_out_none_that_matters() {
    let outside = Effect::Change("/work/linked/src/app.py".into());
    assert!(
        effects(&format!(
            "{}touch /work/linked/src/app.py",
            lines(100, "touch /tmp/#")
        ))
        .contains(&outside)
    );
    assert!(effects(&lines(1100, "touch /tmp/#")).contains(&Effect::Change(at(""))));
    assert!(effects(&lines(40, "git branch -D old#")).contains(&Effect::Discard(Discard::Unknown)));
}

#[test]
fn an_early_script_is_remembered_however_many_follow() {
    assert_eq!(
        class(&format!(
            "echo npm publish > /tmp/a\n{}sh /tmp/a",
            lines(100, "echo > /tmp/#")
        )),
        "high_risk"
    );
}

#[test]
fn what_cannot_be_read_to_its_end_is_asked_about() {
    let words = |count, word| lines(count, word).replace('\n', " ");
    for (what, command) in [
        ("commands", lines(20_001, "echo #")),
        ("paths", lines(1100, "touch /tmp/#")),
        (
            "variables",
            format!("F=.ccc-state.json\n{}rm $F", lines(200, "V#=1")),
        ),
        (
            "words",
            format!("echo {} | xargs rm", words(1100, "/tmp/#")),
        ),
        ("items", format!("xargs ./tool <<E\n{}E", lines(1100, "#"))),
        (
            "rounds",
            format!(
                "for n in {}; do echo {}; done",
                words(1000, "#"),
                "x".repeat(4000)
            ),
        ),
        ("braces", format!("rm {}", "{a,b}".repeat(12))),
        ("shells", format!("{}ls", "eval sudo ".repeat(20))),
        (
            "output",
            format!("{{ {} }} | sh", lines(9000, "echo ls ########")),
        ),
        (
            "options",
            format!("kubectl {} delete ns shop", words(50, "--v=#")),
        ),
    ] {
        assert!(is_cut_short(&command), "{what}");
    }
}
