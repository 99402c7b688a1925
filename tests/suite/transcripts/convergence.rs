//! Interviews by the convergence method.

use super::*;

const SPEC_FILE: &str = ".oh-my-pi/specs/deep-interview-add-user-accounts.md";
const READY: &str = "--pressure --non-goal 'No SSO' --boundary 'The agent picks libraries'";

fn round(s: &Session, value: f64, flags: &str) {
    let names = [
        "intent",
        "outcome",
        "scope",
        "constraints",
        "success",
        "non-goals",
        "boundaries",
    ];
    let scores = names
        .map(|name| format!("--score {name}={value}"))
        .join(" ");
    s.stop("How do people sign in?");
    s.prompt("By email, at jo@example.com");
    s.agent(format!("interview round {scores} {flags}").trim_end());
}

fn finished(s: &Session, lane: &str) {
    s.given(
        &format!("a finished interview that recommends {lane}"),
        |s| {
            s.start();
            s.prompt("add user accounts with password reset");
            s.agent("interview start 'add user accounts with password reset'")
                .ok();
            round(&s, 0.5, "");
            round(&s, 0.9, READY);
            s.put("docs/draft.md", SPEC);
            s.agent(&format!(
                "interview close --spec docs/draft.md --handoff {lane}"
            ))
            .ok();
            end_command(&s);
        },
    );
}

#[test]
fn from_a_vague_request_to_a_lane() {
    story("convergence", |s| {
        s.start();
        s.agent("interview status");
        s.prompt("add user accounts");
        s.agent("interview start 'add user accounts'");
        s.agent("interview round --score intent=1");
        s.edit();
        round(
            s,
            0.5,
            "--decision 'Email sign-in' --reasoning 'Everyone has one' --follow-up 'Guests too?'",
        );
        end_command(s);
        s.agent("interview round --score intnet=1");
        s.agent("interview round --score intent=high");
        s.agent("interview close");
        s.agent("interview status");
        s.agent("interview status --json");
        show_status(s);
        round(
            s,
            0.85,
            &format!("{READY} --constraint 'No new service' --fact 'src/app.py has no users'"),
        );

        s.heading("The close");
        s.put("docs/draft.md", SPEC);
        s.agent("interview close --spec docs/draft.md --handoff ralplan");
        end_command(s);
        s.edit();
        s.show_file(".oh-my-pi/context/add-user-accounts-20260302T090003Z.md");
        s.show_file(SPEC_FILE);
        s.show_file(".oh-my-pi/state/deep-interview-add-user-accounts.json");

        s.heading("The lane");
        s.click_option(2);

        s.agent("interview discover ralph");
        s.put(".oh-my-pi/state/deep-interview-torn.json", "{\"version\":");
        s.agent("interview discover ralplan");
        s.agent("interview discover team --adopt");
    });
}

#[test]
fn a_weary_person_pauses_and_then_closes_fast() {
    story("fast-close", |s| {
        s.start();
        s.agent("interview start 'add user accounts' --brownfield --profile deep");
        s.agent("interview pause --reason 'Waiting for the price list'");
        s.agent("interview round --score intent=0.5");
        s.start();
        s.agent("interview resume");
        s.answer(
            &json!({"questions": [{"question": "Who?", "options": []}]}),
            "Staff",
            json!({"afkTimeoutMs": 1}),
        );

        s.heading("Another session takes over");
        let s = &s.other("B");
        s.start();
        s.agent("interview status");
        s.agent("interview resume");
        for answer in ["you decide", "ok"] {
            s.prompt(answer);
            s.agent("interview round --score intent=0.5");
        }
        s.agent("interview close --assume 'Email only'");
        s.slash("reject interview --reason Ask about SSO");
        s.agent("interview close --assume 'Email only' --assume 'No SSO' --handoff ralph");
        show_status(s);
        s.click("Approve");

        assert_has_lines(
            s,
            SPEC_FILE,
            &[
                "> A: you decide",
                "- Residual risk: yes; it closed short of its conditions",
                "## Assumptions (do not silently change; escalate if wrong)",
                "- Email only",
                "## Risks from low scores",
                "- outcome (0)",
            ],
        );
        s.agent("interview discover ralph --adopt");
    });
}

#[test]
fn a_high_risk_interview_reaches_its_cap() {
    story("round-cap", |s| {
        s.start();
        s.prompt("drop the invoices table in production");
        s.agent("interview start 'Tidy up' --profile quick");
        s.given("three unclear rounds", |s| {
            for _ in 0..3 {
                round(&s, 0.3, "");
            }
        });
        round(s, 0.4, "");
        round(s, 1.0, "");
        s.agent("interview close");
        s.agent("question");
        s.slash("approve interview");
        s.click_option(3);
    });
}

#[test]
fn a_finished_interview_covers_its_topic() {
    story("already-interviewed", |s| {
        finished(s, "ralplan");
        let again = "add user accounts with password reset";
        s.wait("2h");
        s.prompt(again);
        s.other("B").prompt("keep going");
        s.prompt("actually, rename total to subtotal in src/app.py and its callers");
        s.prompt(again);
        s.agent("start Accounts");
    });
}
