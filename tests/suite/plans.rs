//! Plans that are accepted in plan mode.

use serde_json::json;

use crate::harness::*;

const PLAN: &str = "# CSV export\n\n## Steps\n\n1. Write the rows\n2. Add the command\n\n## Verification\n\n- An order gives one row\n";

fn accept_plan(s: &Session, mode: &str) -> Reply {
    let path = s.home.join("plan.md");
    std::fs::write(&path, PLAN).unwrap();
    let mut event = json!({"tool_name": "ExitPlanMode", "tool_input": {}, "permission_mode": mode});
    s.hook("pre-tool", "PreToolUse", event.clone());
    event["tool_response"] = json!({"plan": PLAN, "filePath": path});
    s.hook("post-tool", "PostToolUse", event)
}

#[test]
fn an_accepted_plan_is_offered_once_and_becomes_the_spec_and_the_tasks() {
    let s = session();
    accept_plan(&s, "plan").tells("`/ccc start`");
    accept_plan(&s, "plan").silent();
    s.slash("start").says("Task 1 of 2");
    assert_eq!(s.read("docs/csv-export/spec.md"), PLAN);
    let gates = &s.person("report --format json").json()["gates"];
    assert_eq!(
        [&gates[0]["channel"], &gates[1]["status"]],
        ["click", "waived"]
    );
}

#[test]
fn a_plan_that_nobody_accepted_as_it_is_counts_for_nothing() {
    let s = session();
    accept_plan(&s, "bypassPermissions").silent();
    accept_plan(&s.unattended(), "plan").silent();
    s.agent("start").exits(2);
    accept_plan(&s, "plan");
    std::fs::write(s.home.join("plan.md"), format!("{PLAN}- And more\n")).unwrap();
    s.agent("start").refuses("has changed");
}
