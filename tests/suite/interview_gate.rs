//! A due interview lapses at the next prompt, unless it has blocked a call. Then it stays until
//! it is finished or skipped.

use crate::harness::*;

const VAGUE: &str = "add user accounts";
const CONCRETE: &str = "Rename total to subtotal in src/app.py and its callers";
const RISKY: &str = "deploy the shop to production";

/// The input for AskUserQuestion, which starts on the third line of the denial.
fn question_in(denial: &Reply) -> Value {
    let reason = denial.verdict_reason();
    let (_, json) = reason.split_once('\n').unwrap().1.split_once('\n').unwrap();
    serde_json::Deserializer::from_str(json)
        .into_iter()
        .next()
        .unwrap()
        .unwrap()
}

#[test]
fn an_interview_that_blocked_nothing_lapses_silently() {
    let s = session();
    assert_eq!(s.prompt(VAGUE).briefs("interview start").notice(), "");
    s.stop("There is a stub for that.").silent();
    s.prompt(CONCRETE).silent();
    s.edit().silent();
    assert_eq!(s.logged("interview_lapsed"), 1);
    assert_eq!(s.bypasses(), NONE);
}

#[test]
fn a_bare_assent_is_a_skip() {
    let s = session();
    s.prompt(VAGUE);
    s.prompt("yes, go ahead").tells("skipped");
    s.edit().silent();
    assert_eq!(s.bypasses(), ["explicit_user_request"]);
}

#[test]
fn an_interview_that_blocked_a_call_stays_due_and_the_person_is_told_once() {
    let s = session();
    s.prompt(VAGUE);
    s.edit().denies("Go ahead").tells("skip interview");
    assert_eq!(s.edit().denies("[interview-due]").notice(), "");
    s.stop("I cannot go on.").blocks("interview start");
    s.prompt(CONCRETE);
    s.edit().denies("[interview-due]");
}

#[test]
fn going_ahead_records_the_assumptions_that_were_shown() {
    let s = session();
    s.prompt(VAGUE);
    let mut asked = question_in(&s.edit());
    asked["questions"][0]["options"][1]["description"] = json!("Email sign-in only");
    s.tool("AskUserQuestion", asked.clone()).silent();
    s.answer(&asked, "Go ahead", json!({}))
        .tells("Email sign-in only");
    s.edit().silent();
    assert_eq!(s.bypasses(), ["explicit_user_request"]);
    assert_eq!(s.logged("assumption_recorded"), 1);
}

#[test]
fn a_reworded_question_or_the_other_answer_opens_nothing() {
    let s = session();
    s.prompt(VAGUE);
    let asked = question_in(&s.edit());
    let mut reworded = asked.clone();
    reworded["questions"][0]["question"] = json!("Shall I read the code?");
    s.answer(&reworded, "Go ahead", json!({}));
    s.answer(&asked, "Ask me (Recommended)", json!({}))
        .briefs("interview start");
    s.edit().denies("[interview-due]");
}

#[test]
fn a_reply_to_the_agents_question_is_judged_for_high_risk_only() {
    let s = session();
    s.stop("What should come first?");
    s.prompt(VAGUE).silent();
    s.stop("What next?");
    s.prompt(RISKY).briefs("interview start");
}

#[test]
fn a_high_risk_interview_blocks_calls_of_that_risk_until_a_person_overrides_it() {
    for next in [CONCRETE, "yes, go ahead"] {
        let s = session();
        s.prompt(RISKY);
        s.prompt(next);
        s.edit().silent();
        s.bash("git push --force origin side")
            .asks("git-force-push");
        s.bash("vercel --prod")
            .denies("[interview-due]")
            .tells("skip --reason");
        s.prompt("skip interview");
        s.bash("vercel --prod").denies("[interview-due]");
        s.slash("skip --reason outage");
        s.bash("vercel --prod").asks("vercel");
    }
}

#[test]
fn a_closed_interview_covers_the_same_request_for_the_session() {
    let s = session();
    s.prompt(RISKY);
    s.prompt(CONCRETE);
    s.agent("interview start 'Deploy the shop' --profile quick")
        .ok();
    s.person("interview close").ok();
    s.prompt(RISKY).briefs("settled in an interview");
    s.bash("vercel --prod").asks("vercel");
    s.other("B").prompt(RISKY).briefs("interview start");
}

#[test]
fn a_strict_interview_is_announced_and_never_lapses() {
    let s = session();
    s.put(PREFERENCES, "interview: {strict: true}");
    s.prompt(VAGUE).tells("skip interview");
    s.prompt(CONCRETE);
    s.edit().denies("[interview-due]");
}

#[test]
fn skipping_one_kind_of_risk_does_not_skip_another() {
    let s = session();
    s.prompt("drop the invoices table in production");
    s.edit().denies("[interview-due]");
    s.prompt(RISKY);
    s.slash("skip --reason backed up");
    s.edit().silent();
    s.bash("vercel --prod").denies("[interview-due]");
    s.end("clear");
    assert_eq!(s.logged("interview_due"), 2);
    assert_eq!(s.logged("interview_lapsed"), 1);
}

#[test]
fn an_older_interview_does_not_cover_a_newer_risk() {
    let s = session();
    let settled = "drop the invoices table in production";
    s.prompt(settled);
    s.agent("interview start 'Drop the invoices table' --profile quick")
        .ok();
    s.person("interview close").ok();
    s.prompt(RISKY);
    s.edit().denies("[interview-due]");
    s.prompt(settled);
    s.edit().denies("[interview-due]");
    s.slash("reject interview --reason more");
    s.prompt("skip interview");
    s.bash("vercel --prod").denies("[interview-due]");
}
