//! Sending finished work back.

use super::rig::steps;
use crate::harness::*;

#[test]
fn a_rejection_takes_the_approval_back_and_becomes_a_task() {
    let rig = steps(1);
    rig.run("").ok();
    rig.person("approve 3").ok();
    run(
        rig.command("ccc-hook").args(["reject", "--reason", "-"]),
        "Add a header\nand quote it\n",
    )
    .ok();
    assert!(!rig.passed(3) && rig.passed(2));
    rig.run("").ok();
    assert!(rig.lines_at_home("prompts")[1].contains("and quote it"));
    assert_eq!(
        rig.commits()[1],
        "Address the review: Add a header: src/step2.py"
    );
    rig.person("approve 3")
        .ok()
        .says("Since you sent it back: git diff");
}

#[test]
fn tasks_may_be_added_until_the_merge() {
    let rig = steps(1);
    rig.run("").ok();
    rig.person("approve 3").ok();
    rig.put("docs/tasks.md", "- [x] Step 1\n- [ ] Step 2\n");
    rig.person("tasks docs/tasks.md").ok();
    assert!(!rig.passed(3));
    rig.run("").ok();
    rig.assert_committed(1..=2);
}

#[test]
fn an_answer_needs_a_question() {
    let rig = steps(1);
    rig.person("resume --answer yes")
        .refuses("No task is blocked");
    rig.script(&["say 'TASK_BLOCKED: which port?'"]);
    rig.run("").refuses("resume --answer");
    rig.person("resume --answer 8080").ok();
    rig.run("").ok();
    assert!(rig.lines_at_home("prompts")[1].contains("The person answers: 8080"));
}

#[test]
fn in_a_session_the_reply_to_a_blocked_task_resumes_it_and_a_question_does_not() {
    let s = session().executing(TASKS);
    s.stop("TASK_BLOCKED: a variable or a file?");
    s.prompt("what is the difference?");
    s.stop("TASK_COMPLETE").tells("did not count");
    s.prompt("use a variable");
    s.stop("TASK_COMPLETE").blocks("Task 2 of 3");
}
