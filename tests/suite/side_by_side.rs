//! Several workflows at once: whom each holds, and who drives it.

use crate::harness::*;

#[test]
fn a_workflow_holds_its_checkout_and_its_owner_and_nobody_else() {
    let a = session().at_gate_1();
    let b = a.worktree("hotfix", "B");
    b.edit().silent();
    b.write(a.root.join("src/app.py").to_str().unwrap(), "x")
        .denies("Gate 1");
    a.other("C").edit().denies("Gate 1");
    b.other("A").edit().denies("Gate 1");
    b.other("A")
        .agent("start Again --quick")
        .refuses("CSV export");
    b.agent("start Hotfix --quick").ok();
    b.agent("start Twice").refuses("Hotfix");
    assert_eq!(a.running(), ["feature", "hotfix"]);
    assert_eq!(a.state()["workflow"]["title"], "CSV export");
    assert!(!b.has(STATE));
}

#[test]
fn a_command_acts_on_the_current_branch_or_the_one_that_it_names() {
    let a = session().at_gate_1();
    let b = a.worktree("refunds", "B").at_gate_1();
    let idle = a.worktree("idle", "C");
    idle.person("approve 1")
        .refuses("--workflow")
        .says("feature, refunds");
    idle.person("approve 1 --workflow nowhere")
        .refuses("nowhere");
    idle.bash("ccc-hook --workflow refunds approve 1")
        .denies("[people-only]");
    idle.person("approve 1 --workflow refunds").ok();
    assert_eq!(a.person("status --json").json()["gatesPassed"], json!([]));
    assert_eq!(b.person("status --json").json()["gatesPassed"], json!([1]));
    let approval = a
        .records()
        .into_iter()
        .find(|record| record["event"] == "gate_approved")
        .unwrap();
    assert_eq!(approval["branch"], "refunds");
    a.person("status --all --check").exits(1).says("refunds");
}

#[test]
fn work_begun_on_the_base_moves_to_its_owners_first_branch_and_follows_a_rename() {
    let s = session();
    s.git("checkout -q main");
    let s = s.executing(TASKS);
    s.call("git checkout -q -b export").tells("export");
    s.call("git checkout -q -b other");
    assert_eq!(s.running(), ["export"]);
    s.call("git checkout -q export && git branch -m csv");
    assert_eq!(s.running(), ["csv"]);
}

#[test]
fn documents_left_in_the_main_checkout_still_count_in_the_worktree() {
    let s = session();
    s.git("checkout -q main");
    let s = s.executing(TASKS);
    let moved = s.worktree("export", "A");
    moved.edit().silent();
    s.put("docs/spec.md", format!("{SPEC}- Orders are deleted\n"));
    moved.edit().denies("Gate 1");
}

#[test]
fn the_session_after_a_clear_is_held_and_takes_over_only_when_told() {
    let a = session().executing(TASKS);
    a.person("autonomy on").ok();
    a.stop("Working.");
    a.end("clear").silent();
    let b = a.other("B");
    b.hook("session-start", "SessionStart", json!({"source": "clear"}))
        .tells("continue");
    assert!(!b.stop("TASK_COMPLETE").is_block());
    b.git("checkout -q -b elsewhere");
    b.agent("start Again --quick").refuses("CSV export");
    b.git("checkout -q feature");
    b.prompt("continue").briefs("Add the command");
    assert_eq!(b.state()["taskIteration"], 2);
    assert_eq!(b.agent("status --json").json()["autonomy"], false);
    b.stop("TASK_COMPLETE").blocks("Quote commas");
}

#[test]
fn continue_takes_nothing_from_an_owner_that_is_still_there() {
    let a = session().executing(TASKS);
    let b = a.other("B");
    b.prompt("continue");
    assert!(!b.stop("TASK_COMPLETE").is_block());
    a.end("other");
    a.start();
    a.stop("TASK_COMPLETE").blocks("Quote commas");
}

#[test]
fn ending_a_session_where_there_is_no_state_makes_none() {
    let s = unstarted();
    s.end("other").silent();
    assert!(!s.has(STATE));
    assert!(!s.has(".ccc-state.lock"));
}

#[test]
fn one_event_acts_once_however_many_registrations_get_it() {
    let s = session().trusted("verify: {commands: ['echo x >> ../ran']}");
    s.agent("start Steps --quick").ok();
    s.agent("tasks --count 9").ok();
    let stop = |flag: &str| {
        run(
            s.shell("stop").arg(flag),
            s.payload("Stop", json!({"last_assistant_message": "TASK_COMPLETE"})),
        )
    };
    for done in 1..=4 {
        let replies = std::thread::scope(|scope| {
            ["--one", "--other"]
                .map(|flag| scope.spawn(move || stop(flag)))
                .map(|hook| hook.join().unwrap())
        });
        assert_eq!(replies.iter().filter(|reply| reply.is_block()).count(), 1);
        assert_eq!(s.logged("task_completed"), done);
        assert_eq!(s.read("../ran").lines().count(), done);
    }
}

#[test]
fn a_session_at_a_monorepos_top_is_held_by_the_subproject_that_it_changes() {
    let top = session();
    let shop = top.at("shop").other("B");
    shop.commit(PREFERENCES, "");
    let shop = shop.at_gate_1();
    top.write("shop/app.py", "x").denies("Gate 1");
    top.bash("sed -i s/a/b/ shop/app.py").denies("Gate 1");
    top.write("blog/app.py", "x").silent();
    top.git("worktree add -q -b other ../other");
    top.at("../other/shop")
        .other("C")
        .agent("start Refunds")
        .ok();
    assert_eq!(shop.running(), ["feature", "other"]);
}

#[test]
fn a_large_state_holds_its_gates_and_is_restored_like_a_small_one() {
    let s = session().with_origin().built("src/new.py");
    let others: Vec<_> = (0..12)
        .map(|n| s.worktree(&format!("w{n}"), &format!("S{n}")).at_gate_1())
        .collect();
    let first = &others[0];
    let free = s.worktree("free", "F");
    // A state this large is read only in part.
    assert!(s.read(STATE).len() > 8 * 1024);

    free.edit().silent();
    first.edit().denies("[gate-closed]");
    first.other("F").edit().denies("[gate-closed]");
    free.other("S3").edit().denies("[gate-closed]");
    free.write(&first.root.join("src/app.py").to_string_lossy(), "x")
        .denies("[gate-closed]");
    free.bash("git push origin feature:main").denies("Gate 3");
    free.put("land.sh", "git push -q origin feature:main\n");
    free.call("sh land.sh").tells("main");

    others[4].git("branch -m renamed");
    others[4].other("F").edit().denies("[gate-closed]");

    s.put(
        STATE,
        s.read(STATE)
            .replace("\"branch\":\"w0\"", "\"branch\":\"w_\""),
    );
    first
        .other("F")
        .edit()
        .denies("[gate-closed]")
        .tells("restored");
}

#[test]
fn a_decision_on_another_branchs_workflow_says_so_and_leaves_this_agent_alone() {
    let s = session().with_origin().at_gate_2();
    let hotfix = s.worktree("hotfix", "B");
    hotfix.slash("decide agree all").blocks("on branch feature");
    hotfix
        .slash("approve")
        .blocks("on branch feature")
        .never_says("ccc-hook tasks");

    let other = s.worktree("other", "C").at_gate_2();
    s.worktree("third", "D")
        .at_gate_1()
        .person("approve --workflow other")
        .refuses("--workflow other decide");
    assert!(!other.read("docs/review.md").contains("agreed"));
}
