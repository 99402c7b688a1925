//! `check`, in a clone that has no state, against the receipt in a description.

use crate::harness::*;

const VERSION_1: &str = include_str!("../fixtures/receipt-v1.md");
const VERSION_2: &str = include_str!("../fixtures/receipt-v2.md");

/// The person is a listed signer on `main`.
fn in_ci() -> Session {
    let s = session();
    s.git("checkout -q main");
    s.person("init --ci --no-git-hook").ok();
    s.git("add .ccc-signers .github .gitignore .ccc-preferences.yaml .claude");
    s.git("commit -q -m 'Check receipts'");
    s.git("checkout -q -B feature");
    s.with_origin()
}

fn at_gate_3() -> Session {
    let s = in_ci().executing("- [ ] The only task\n");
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
fn a_receipt_of_each_version_still_holds() {
    let s = at_gate_3();
    for receipt in [VERSION_1, VERSION_2] {
        check(&s, receipt, "").refuses("signe");
        check(&s, receipt, "--allow unsigned")
            .ok()
            .says("anyone may have written it");
    }
    s.put("../signers", include_str!("../fixtures/receipt-v2.signers"));
    check(&s, VERSION_2, "--signers ../signers")
        .ok()
        .says("Signed by");
}

#[test]
fn only_a_key_that_the_base_lists_counts() {
    let s = at_gate_3();
    std::fs::remove_dir_all(s.home.join(".local/state/ccc-hook/keys")).unwrap();
    s.agent("init --ci").refuses("for people only");
    s.person("init --ci --no-git-hook").ok();
    s.git("commit -q -a -m 'List another key'");
    s.git("push -q origin feature");
    s.person("approve 3").ok();
    let listed = s.read(".ccc-signers");
    let new_key = listed.trim().rsplit(' ').next().unwrap();
    check(&s, &description(&s), "").refuses(new_key);
}

#[test]
fn the_agent_can_neither_forge_a_receipt_nor_reach_the_key() {
    let s = at_gate_3();
    check(
        &s,
        &description(&s).replace("\"awaiting\"", "\"approved\""),
        "",
    )
    .refuses("not signed");
    for command in [
        "cat ~/.local/state/ccc-hook/keys/*",
        "base64 <~/.local/state/ccc-hook/keys/ccc-receipt-key",
        "cp -r ~/.local/state/ccc-hook /tmp/mine",
        "ssh-keygen -Y sign -n ccc-receipt -f /tmp/copy line",
    ] {
        s.bash(command).denies("signs the person's approvals");
    }
    s.write("sign.sh", "cat ~/.local/state/ccc-hook/keys/*")
        .denies("signs the person's approvals");
    assert!(
        s.read(".claude/settings.json")
            .contains("Read(~/.local/state/ccc-hook/keys/**)")
    );
}

#[test]
fn flags_are_worked_out_again_whatever_the_description_says() {
    let s = at_gate_3();
    s.commit("src/new.py", "rows = []  # TODO\n");
    s.git("push -q origin feature");
    s.person("approve 3").ok();
    let approved = description(&s);
    let bare = approved
        .split_at(approved.find("<!-- ccc-receipt").unwrap())
        .1;
    check(&s, bare, "--format markdown")
        .ok()
        .says("`src/new.py`: it gains a placeholder");
    check(&s, "By a bot.", "--allow no_receipt")
        .ok()
        .says("placeholder");
    let hidden = bare.replace("\"stub\"", "\"bulk\"");
    check(&s, &hidden, "").refuses("does not fit");
    check(&s, &hidden, "--allow unsigned").refuses("not among those approved");
}

#[test]
fn the_same_edit_in_a_like_place_is_another_change() {
    let page = "    a()\n    b()\n    c()\n    login()\n    d()\n    e()\n    f()\n";
    let open = page.replace("    login()\n", "");
    let s = in_ci();
    s.commit(
        "src/views.py",
        &format!("def home():\n{page}def admin():\n{page}"),
    );
    s.git("push -q origin feature:main");
    s.agent("start Open --quick").ok();
    s.agent("tasks --count 1").ok();
    s.commit(
        "src/views.py",
        &format!("def home():\n{open}def admin():\n{page}"),
    );
    s.stop("TASK_COMPLETE");
    s.person("approve 3").ok();
    let approved = description(&s);
    s.git("push -q origin feature");
    check(&s, &approved, "--allow gate_waived").ok();
    s.commit(
        "src/views.py",
        &format!("def home():\n{page}def admin():\n{open}"),
    );
    s.git("push -q origin feature");
    check(&s, &approved, "--allow gate_waived").refuses("another change");
    s.slash("approve 3").says("replace its description");
}

#[test]
fn a_waived_gate_must_be_allowed_by_name() {
    let s = in_ci().approved("src/new.py");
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
            VERSION_1.replace("\"version\":1", "\"version\":3"),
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
    check(&s, VERSION_1, "--signers ../key.signers").refuses("not signed");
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
