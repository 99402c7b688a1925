//! `review`, and `run --review`.

use super::rig::*;
use crate::harness::*;

fn table(rows: &str) -> String {
    format!(r"say '| ID | Severity | Finding |\n|--|--|--|\n{rows}'")
}

fn review(rig: &Rig) -> Reply {
    rig.person(&format!(
        "review --client '{}/bin/claude.sh'",
        rig.home.display()
    ))
}

fn finished() -> Rig {
    let rig = steps(1);
    rig.run("").ok();
    rig
}

#[test]
fn a_reply_that_cannot_be_read_is_asked_for_once_more_and_is_no_clean_review() {
    let rig = finished();
    rig.script(&["say Fine", "say Really"]);
    review(&rig).exits(1);
    assert_eq!(rig.lines_at_home("prompts").len(), 2);
    rig.person("report")
        .says("No review")
        .never_says("found nothing");

    rig.script(&["say Fine", &table("")]);
    review(&rig).ok();
    rig.person("report").says("found nothing");
    rig.commit("src/more.py", "x = 1\n");
    rig.person("report").says("altered since");
}

#[test]
fn a_change_that_is_too_large_starts_no_client() {
    let rig = finished();
    rig.commit("src/large.py", &"x = 1\n".repeat(60_000));
    review(&rig).exits(1);
    rig.person("report").says("300 kB");
    assert_eq!(rig.clients_started(), 1);
}

#[test]
fn serious_findings_become_tasks_and_there_is_no_third_round() {
    let rig = steps(1);
    let found = table(r"| R1 | Critical | Hard-coded |\n| R2 | Consider | A name |");
    rig.script(&["finish", &found, "finish", &found, "finish"]);
    rig.run("--review").ok();
    let prompts = rig.lines_at_home("prompts");
    assert_eq!(prompts.len(), 5);
    assert!(prompts[3].contains("step2.py") && !prompts[3].contains("step1.py"));
    assert_eq!(rig.person("report --format json").json()["costUsd"], 1.25);
}

#[test]
fn the_author_cannot_soften_a_review_of_the_spec() {
    let rig = unlisted();
    rig.put("spec.md", SPEC);
    rig.person("start Export --spec spec.md --review review.md")
        .ok();
    rig.person("approve 1").ok();
    rig.script(&[&table("| 1 | Critical | Commas break *rows* |")]);
    rig.run("").refuses("Gate 2");
    let review = rig.read("review.md");
    rig.put("review.md", review.replace("Critical", "Consider"));
    rig.person("approve 2").refuses("was altered");
    rig.put("review.md", review);
    rig.person("decide 'agree all'").ok();
    rig.person("approve 2").ok();
}

#[test]
fn no_review_starts_once_the_tasks_have_used_up_the_cost() {
    let rig = steps(1);
    rig.script(&["finish", &table("")]);
    rig.run("--review --max-cost 0.25").says("limit of cost");
    assert_eq!(rig.clients_started(), 1);
}
