//! Prompts that make an interview due, and the ways past it.

use super::*;

#[test]
fn a_vague_request_is_skipped() {
    story("vague", |s| {
        s.start();
        s.person("skip");
        s.prompt(RENAME);
        s.prompt("add user accounts");
        show_status(s);
        s.edit();
        s.bash("npm publish");
        s.stop("I added them.");
        s.stop_again("Still done.");
        s.start();
        s.prompt("skip interview");
        s.agent("assume 'Email sign-in only'");
        s.edit();

        s.heading("Doubt");
        s.prompt(
            "just do it, add caching to the API. \
             I'm not sure whether it should be redis or in memory",
        );
        s.edit();
        s.slash("skip");

        s.heading("Asked in Japanese");
        s.prompt("会員機能を追加したいです");
        s.prompt("インタビューをスキップ");

        s.heading("Cancelled, and answered by a spec");
        s.prompt("make it better");
        s.person("cancel");
        s.prompt("build an analytics dashboard");
        s.given("the spec awaits approval", Session::at_gate_1);
        s.person("approve 1");
    });
}

#[test]
fn a_high_risk_request_needs_a_reason() {
    story("high-risk-prompt", |s| {
        s.start();
        s.prompt("deploy the shop to production");
        s.prompt("skip interview");
        s.edit();
        s.bash("vercel --prod");
        show_status(s);
        s.person("skip");
        s.slash("skip --reason Rolling back the outage");
        s.bash("vercel --prod");
        for request in [
            "release v2.0.0",
            "drop the invoices table in production",
            "make the bucket public",
        ] {
            s.prompt(request);
            s.person("skip --reason Agreed");
        }
    });
}

#[test]
fn a_trivial_fix_is_held_to_its_size() {
    story("trivial", |s| {
        s.start();
        s.prompt(TYPO);
        s.edit();
        s.write("src/other.py", "x\n");
        let long =
            json!({"file_path": "src/app.py", "old_string": "total = 1", "new_string": "a\nb\nc"});
        s.tool("Edit", long.clone());
        s.bash("cargo fmt");
        s.ran("Edit", long);

        s.heading("Every first request is interviewed");
        s.prefer("interview: {first_request: always}");
        s.other("B").prompt(TYPO);
    });
}
