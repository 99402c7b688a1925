//! What stops the task loop, and the modes that change its pace.

use super::*;

#[test]
fn the_caps_halt_the_loop() {
    story("caps", |s| {
        s.prefer("execution: {max_task_iterations: 2, max_global_iterations: 3}");
        quick_workflow(s, "", 5);
        s.prompt("why does the total start at 1?");
        s.stop("It counts the header.");
        s.stop_with(
            "Waiting.",
            json!({"background_tasks": [{"type": "subagent", "status": "running"}]}),
        );
        s.stop("Hmm.");
        s.stop_again("This is not TASK_COMPLETE yet.");
        s.stop("TASK_COMPLETE");
        show_status(s);
        s.person("resume");

        s.heading("The cap on all iterations");
        for _ in 0..4 {
            s.stop_again("TASK_COMPLETE");
        }
        s.person("status --json");
        s.start();
    });
}

#[test]
fn the_agent_is_blocked_and_replans() {
    story("replan", |s| {
        s.prefer("replan: {max_replans_per_session: 1}");
        s.start();
        s.given("the loop has three tasks", |s| s.executing(TASKS));
        s.stop("TASK_BLOCKED: the API key is missing");
        show_status(s);
        s.start();
        s.slash("resume");
        s.stop("TASK_COMPLETE");

        s.heading("A replan");
        s.stop("REPLAN");
        show_status(s);
        s.stop("Thinking.");
        s.agent("tasks docs/missing.md");
        s.put("docs/tasks.md", "No list\n");
        s.agent("tasks docs/tasks.md");
        s.put(
            "docs/tasks.md",
            "- [x] Add the command\n- [x] Stream rows\n- [ ] Document it\n",
        );
        s.agent("tasks docs/tasks.md");
        s.stop("REPLAN");
    });
}

#[test]
fn the_loop_pauses_by_itself() {
    story("pauses", |s| {
        quick_workflow(s, "", 3);
        s.heading("The circuit breaker");
        let failure =
            json!({"tool_name": "Bash", "tool_input": {"command": "make"}, "error": "no rule"});
        for _ in 0..3 {
            s.hook("post-tool", "PostToolUseFailure", failure.clone());
        }
        s.stop("Hmm.");
        show_status(s);
        s.person("resume");

        s.heading("A day untouched");
        s.wait("25h");
        s.stop("TASK_COMPLETE");
        s.person("resume");

        s.heading("Checks that nobody has trusted");
        s.prefer("verify: {commands: ['true']}");
        s.stop("TASK_COMPLETE");
        show_status(s);
        s.person("trust");
        s.stop("TASK_COMPLETE");
    });
}

#[test]
fn the_modes_set_the_pace() {
    story("modes", |s| {
        s.prefer("verify: {commands: [test -e green]}");
        s.person("trust");
        quick_workflow(s, "--mode pair", 2);
        s.stop("Thinking.");
        s.stop("TASK_COMPLETE");
        s.put("green", "");
        s.stop("TASK_COMPLETE");
        s.stop("TASK_COMPLETE");
        for mode in ["checkpoint", "swarm", "spike", "quick"] {
            s.heading(mode);
            s.unrecorded(|| s.person("cancel"));
            quick_workflow(s, &format!("--mode {mode}"), 2);
            s.stop("TASK_COMPLETE");
        }
    });
}

#[test]
fn the_preferences_add_hints_to_each_task() {
    story("hints", |s| {
        s.prefer(
            "execution: {default_mode: tdd}\nprompts: {search_before_build: false}\n\
             replan: {enabled: false}\nplanning: {prioritization_framework: rice}\n\
             style: {explanatory: educational}\n\
             eval: {max_budget_usd: 7, analyze_before_execute: true, cost_profile: budget}",
        );
        s.put(".ccc-agents.md", "");
        quick_workflow(s, "", 2);
        s.stop("TASK_COMPLETE");
        s.stop("REPLAN");
    });
}
