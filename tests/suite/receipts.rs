//! `check`, in a clone that has no state, against the receipt in a description.

use crate::harness::*;

const VERSION_1: &str = include_str!("../fixtures/receipt-v1.md");

fn at_gate_3() -> Session {
    let s = session().with_origin().executing("- [ ] The only task\n");
    s.git("add docs");
    s.commit("src/new.py", "rows = []\n");
    s.stop("TASK_COMPLETE");
    s.git("push -q origin feature");
    s
}

fn description(s: &Session) -> String {
    s.person("report --format markdown").ok().out
}

fn check(s: &Session, description: &str, flags: &str) -> Reply {
    let clone = s.colleague();
    clone.git("fetch -q");
    clone.put("../description.md", description);
    clone.person(&format!(
        "check ../description.md --base origin/main --head origin/feature {flags}"
    ))
}

#[test]
fn a_receipt_holds_for_exactly_the_approved_change_and_documents() {
    let s = at_gate_3();
    check(&s, &description(&s), "").refuses("Gate 3");
    s.person("approve 3").ok();
    let approved = description(&s);
    check(&s, &approved, "").ok();
    check(
        &s,
        &format!(
            "Fixes the export.\r\n\r\n{}",
            approved.replace('\n', "\r\n")
        ),
        "",
    )
    .ok();
    assert!(!approved.contains(s.root.to_str().unwrap()));

    s.commit("docs/spec.md", &format!("{SPEC}- [ ] More\n"));
    s.git("push -q origin feature");
    check(&s, &approved, "").refuses("docs/spec.md");
    s.git("reset -q --hard HEAD~");
    s.commit("src/more.py", "more = 1\n");
    s.git("push -qf origin feature");
    check(&s, &approved, "").refuses("another change");
}

#[test]
fn a_receipt_of_version_1_still_holds() {
    let s = at_gate_3();
    s.person("approve 3").ok();
    check(&s, VERSION_1, "").ok();
}

#[test]
fn a_waived_gate_must_be_allowed_by_name() {
    let s = session().with_origin().approved("src/new.py");
    s.git("push -q origin feature");
    check(&s, &description(&s), "").refuses("--allow gate_waived");
    check(&s, &description(&s), "--allow forced_approval").exits(1);
    check(&s, &description(&s), "--allow gate_waived").ok();
}

#[test]
fn bad_input_fails_with_its_cause_and_its_fix() {
    let s = at_gate_3();
    for (description, cause) in [
        ("Looks good.".to_owned(), "report --format markdown"),
        (VERSION_1.replace("\"gates\"", "\"gate\""), "damaged"),
        (VERSION_1.replace("-->", ""), "damaged"),
        (VERSION_1.repeat(2), "newest"),
        (
            VERSION_1.replace("\"version\":1", "\"version\":2"),
            "pgrade",
        ),
    ] {
        check(&s, &description, "").refuses(cause);
    }
    s.put("../description.md", VERSION_1);
    s.colleague()
        .person("check ../description.md --base origin/none")
        .refuses("origin/none");
    s.git(&format!(
        "clone -q --depth 1 --no-single-branch 'file://{}' ../shallow",
        s.root.with_file_name("origin.git").display()
    ));
    s.at("../shallow")
        .person("check ../description.md --base origin/main --head origin/feature")
        .refuses("shallow");
}

#[test]
fn a_signature_is_demanded_and_checked_and_a_failed_one_approves_nothing() {
    let s = at_gate_3();
    s.person("approve 3 --sign").refuses("user.signingkey");
    s.git("config user.signingkey ../key");
    s.person("approve 3 --sign").exits(1);
    assert!(!s.passed(3));

    for name in ["key", "other"] {
        let keygen = s
            .shell("ssh-keygen")
            .args(["-q", "-t", "ed25519", "-N", "", "-f", &format!("../{name}")])
            .status();
        assert!(keygen.unwrap().success());
        s.put(
            &format!("../{name}.signers"),
            format!("dev@example.com {}", s.read(&format!("../{name}.pub"))),
        );
    }
    check(&s, VERSION_1, "--signers ../key.signers").refuses("--sign");
    s.person("approve 3 --sign").ok();
    let signed = description(&s);
    check(&s, &signed, "--signers ../key.signers")
        .ok()
        .says("dev@example.com");
    check(&s, &signed, "--signers ../other.signers").exits(1);
    check(
        &s,
        &signed.replace("\"terminal\"", "\"click\""),
        "--signers ../key.signers",
    )
    .exits(1);
    check(&s, &signed, "--signers ../none").refuses("none");
}
