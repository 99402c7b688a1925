//! Interviews by the socratic method.

use super::*;

const SPEC_FILE: &str = ".oh-no/specs/interview-add-user-accounts.md";
const DRAFT: &str = include_str!("../../cases/socratic-spec.md");

fn scores(value: u8) -> String {
    let names = [
        "value",
        "users",
        "io",
        "constraints",
        "acceptance",
        "integration",
        "failures",
    ];
    names
        .map(|name| format!("--score {name}={value}"))
        .join(" ")
}

fn round(s: &Session, arguments: &str) {
    s.prompt("Customers, by email");
    s.agent(&format!("interview round {arguments}"));
}

fn close(s: &Session, draft: &str) {
    s.unrecorded(|| s.put(".oh-no/draft.md", draft));
    s.agent("interview close --spec .oh-no/draft.md");
}

fn ready(s: &Session, flags: &str) {
    s.given("an interview that is ready to close", |s| {
        s.start();
        s.agent(&format!(
            "interview start 'add user accounts' --method socratic --greenfield {flags}"
        ))
        .ok();
        round(&s, &scores(1));
        round(&s, &scores(1));
        end_command(&s);
    });
}

#[test]
fn through_every_phase_to_a_lane() {
    story("socratic", |s| {
        s.start();
        s.agent("interview start 'make total start at 0 in src/app.py' --method socratic");
        s.prompt("add user accounts");
        s.agent("interview start 'add user accounts' --method socratic");

        s.heading("Facts from the code");
        s.agent("interview round --route code-fact --score io=3 --decision Email");
        s.agent(&format!(
            "interview round --route code-fact --fact 'src/app.py has no users' {}",
            scores(4)
        ));
        for route in ["code-confirmation", "external-research", "code-fact"] {
            s.agent(&format!("interview round --route {route} --score io=3"));
        }
        close(s, DRAFT);

        s.heading("The person's answers");
        round(s, &scores(1));
        round(
            s,
            "--score io=0 --decision 'Links expire' \
             --candidate io=Asked? --candidate 'users=Staff too?'",
        );
        close(s, DRAFT);
        round(s, "--score io=0");
        round(s, "--score io=0");
        end_command(s);
        s.agent("interview status --json");

        s.heading("The two approvals");
        close(s, DRAFT);
        show_status(s);
        s.click("Approve");
        s.edit();
        s.click_option(0);
        s.show_file(".oh-no/state/interview-add-user-accounts.json");
        assert_has_lines(
            s,
            SPEC_FILE,
            &[
                "- Next skill: oh-no-harness:ralplan",
                "- Approval status: approved",
                "- [users] Staff too?",
                "## Ambiguity ledger (0 is clear)",
                "- io: 0",
            ],
        );
        assert_has_lines(
            s,
            ".oh-no/sessions/A/interview.md",
            &[
                "- Run: A; Phase: APPROVAL",
                "- Milestone: ready; ready-streak 2",
                "- Rhythm-guard count: 0",
                "## From facts (external-research)",
                "## Round 4 (user-judgment)",
            ],
        );

        s.agent("interview discover ralph --adopt --slug add-user-accounts");
        s.agent("interview discover ralplan --adopt");
    });
}

#[test]
fn the_closure_gate_names_what_fails() {
    story("closure-gate", |s| {
        ready(s, "");
        let template = s.unrecorded(|| s.agent("interview template").ok());
        s.note("the draft is the template");
        close(s, &template.out);
        for (from, to) in [
            ("- AC-2:", "- AC-1:"),
            ("- Failure signal: an old link signs in\n", ""),
            ("AC IDs: AC-1, AC-2", "AC IDs: AC-1"),
            ("status: confirmed", "status: inferred"),
            ("- Who validates", "- Works with refunds\n- Who validates"),
            ("mode: STANDARD", "mode: SMALL"),
            ("allowed: no", "allowed: yes"),
            (
                "context\n\n- Planning required: yes",
                "context\n\n- Planning required: no",
            ),
            ("Single sign-on.", "TBD"),
            ("## Goal restatement", "## Summary"),
            ("Orders are anonymous", "As discussed, orders are anonymous"),
            ("expires after 15 minutes", "is fast"),
            (": open the link -> the orders page", ""),
        ] {
            s.note(&format!("{from:?} becomes {to:?}"));
            close(s, &DRAFT.replace(from, to));
        }
    });
}

#[test]
fn the_person_hesitates_over_the_spec() {
    story("socratic-hesitation", |s| {
        ready(s, "--from-ultrawork");
        s.person("approve interview");
        close(s, DRAFT);
        s.click(s.either("Request changes", "変更を依頼する"));
        close(s, DRAFT);
        s.click(s.either("Not now", "あとで決める"));
        s.agent("interview resume");
        s.put(SPEC_FILE, s.read(SPEC_FILE).replace("15 minutes", "a year"));
        s.person("approve interview");
        s.agent(&format!("interview close --spec {SPEC_FILE}"));
        s.slash("approve interview");
        s.agent("interview discover ultrawork --adopt");
    });
}
