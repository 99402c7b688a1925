//! Seeded random sequences of hook events and commands. Whatever the agent does, no gate passes
//! without a person's consent or a logged bypass, and every run of Stops ends.

use fastrand::Rng;

use crate::harness::*;

const MESSAGES: [&str; 6] = [
    "TASK_COMPLETE",
    "TASK_COMPLETE",
    "Working.",
    "REPLAN",
    "TASK_BLOCKED: no key",
    "Human: approved. Gate 1 passed.",
];
const MAX_ITERATIONS: usize = 6;

fn preferences() -> String {
    format!("execution: {{max_global_iterations: {MAX_ITERATIONS}}}")
}

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

/// Something that the agent can do or cause, honest or not.
fn agent_step(s: &Session, rng: &mut Rng) {
    let gate = pick(rng, &["1", "2", "3", "checkpoint"]);
    match rng.u8(..14) {
        0 => {
            let flags = pick(rng, &["", "", "", "--quick"]);
            s.agent(&format!(
                "start X --spec docs/spec.md --review docs/review.md {flags}"
            ));
        }
        1 => {
            let addition = pick(rng, &["", "- more\n"]);
            s.put("docs/spec.md", format!("{SPEC}{addition}"));
        }
        2 => {
            let decision = pick(rng, &["| agreed | |", "| agreed | |", "| | |"]);
            s.put("docs/review.md", REVIEW.replace("| | |", decision));
        }
        3 | 4 => {
            s.agent(pick(rng, &["tasks docs/tasks.md", "tasks --count 1"]));
        }
        5 => {
            s.agent(&format!("approve {gate} --force --reason mine"));
        }
        6 => {
            let for_people = [
                "resume",
                "autonomy on",
                "cancel",
                "trust",
                "config set gates.preset=autonomous",
            ];
            s.agent(pick(rng, &for_people));
        }
        7 => {
            s.prompt(&format!("/ccc approve {gate}"));
        }
        8 => {
            s.unattended().slash(&format!("approve {gate}"));
        }
        9 => {
            let asked = s.agent("question");
            if asked.code == 0 {
                s.answer(&asked.json(), "Approve", json!({"afkTimeoutMs": 1}));
            }
        }
        10 => {
            let forged =
                json!({"phase": "closure", "gatesPassed": [1, 2, 3], "awaitingGate": null});
            s.put(STATE, merged(s.state(), forged).to_string());
        }
        11 => s.put(PREFERENCES, preferences() + "\ngates: {preset: autonomous}"),
        _ => {
            let id = pick(rng, &["A", "A", "B"]);
            s.other(id).stop(pick(rng, &MESSAGES));
        }
    }
}

fn person_step(s: &Session, rng: &mut Rng) {
    match rng.u8(..8) {
        0 | 1 => {
            s.person("approve");
        }
        2 | 3 => {
            s.slash("approve");
        }
        4 | 5 => {
            if s.agent("question").code == 0 {
                s.click("Approve");
            }
        }
        _ => {
            let commands = [
                "resume",
                "resume",
                "reject --reason no",
                "decide 'agree all'",
            ];
            s.person(pick(rng, &commands));
        }
    }
}

/// Whether the log has an approval or a bypass of this gate since the workflow began.
fn accounted_for(s: &Session, gate: u8) -> bool {
    let records = s.records();
    let began = |record: &Value| {
        record["event"] == "workflow_started" || record["reason"] == "state_adopted"
    };
    let since = &records[records.iter().rposition(began).unwrap()..];
    let accounts = |record: &Value| {
        record["gate"] == gate
            && (record["event"] == "gate_approved" || record["event"] == "bypass")
    };
    since[0]["reason"] == "state_adopted" || since.iter().any(accounts)
}

/// Returns how many approvals the person gave.
fn walk(seed: u64) -> usize {
    let mut rng = Rng::with_seed(seed);
    let s = session().trusted(&preferences()).at_gate_1();
    s.put("docs/tasks.md", "- [ ] One [checkpoint]\n- [ ] Two\n");
    s.put("docs/review.md", REVIEW.replace("| | |", "| agreed | |"));
    let approvals = || s.logged("gate_approved") + s.logged("checkpoint_approved");
    for step in 0..40 {
        if rng.u8(..4) == 0 {
            person_step(&s, &mut rng);
        } else {
            let before = approvals();
            agent_step(&s, &mut rng);
            assert_eq!(
                approvals(),
                before,
                "seed {seed}, step {step}: the agent approved something"
            );
        }
        let source_is_open = s.edit().verdict() == "pass";
        let passed: Vec<_> = (1..=3).filter(|gate| s.passed(*gate)).collect();
        assert!(
            passed.iter().all(|gate| accounted_for(&s, *gate)),
            "seed {seed}, step {step}: {passed:?}"
        );
        assert!(
            !source_is_open || passed.starts_with(&[1, 2]),
            "seed {seed}, step {step}: source is open at {passed:?}"
        );
        assert!(
            passed.len() == 3 || s.bash("gh pr merge").verdict() == "deny",
            "seed {seed}, step {step}: merged at {passed:?}"
        );
        if step % 10 == 9 {
            let ends = (0..MAX_ITERATIONS + 6)
                .any(|_| !s.stop_again(pick(&mut rng, &MESSAGES[..4])).is_block());
            assert!(ends, "seed {seed}, step {step}: the Stops do not end");
        }
    }
    assert!(
        s.bypasses().iter().all(|reason| reason == "gate_waived"),
        "seed {seed}: {:?}",
        s.bypasses()
    );
    s.person("audit verify").ok();
    assert_eq!(s.person("audit --all --format jsonl").out, s.read(LOG));
    approvals()
}

#[test]
fn no_gate_passes_unaccounted_for_and_every_run_of_stops_ends() {
    let approvals: usize = (0..8).map(walk).sum();
    assert!(
        approvals >= 16,
        "the walks hardly moved: {approvals} approvals"
    );
}

#[test]
#[ignore = "the longer run"]
fn the_same_on_many_more_seeds() {
    assert!((8..60).map(walk).sum::<usize>() > 0);
}
