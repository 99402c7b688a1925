//! Autonomy, presets, preferences and trust.

use super::*;

#[test]
fn autonomy_passes_the_gates_until_it_expires() {
    story("autonomy", |s| {
        s.start();
        s.in_mode("bypassPermissions").prompt("hello");
        s.agent("autonomy");
        s.prompt("add user accounts");
        s.agent("start Accounts");
        s.slash("autonomy on");
        s.agent("autonomy status");
        s.agent("statusline");
        s.stop("Thinking.");
        s.agent("tasks --count 1");
        s.stop("TASK_COMPLETE");
        s.agent("status");
        s.wait("9h");
        s.prompt("hello");

        s.heading("From a terminal, for the next session");
        s.prefer("gates: {pr_review: true}");
        s.person("autonomy on --for 30d");
        s.person("autonomy on --for 2h");
        s.person("autonomy");
        let next = s.other("B").unattended();
        next.start();
        next.prompt("build an analytics dashboard");
        next.agent("autonomy off");

        s.heading("With the permission mode");
        s.person("config set autonomy.on_bypass_permissions=auto");
        s.other("C").in_mode("bypassPermissions").prompt("hello");
    });
}

#[test]
fn presets_and_quick_waive_gates() {
    story("waivers", |s| {
        s.start();
        s.agent("start Typo --quick");
        s.stop("Ready.");
        show_status(s);
        for preferences in [
            "gates.preset=solo",
            "gates.preset=autonomous",
            "gates.spec_approval=true",
        ] {
            s.heading(preferences);
            s.unrecorded(|| s.person("cancel"));
            s.person(&format!("config set {preferences}"));
            s.agent("start Export");
            s.agent("tasks --count 1");
            s.stop("TASK_COMPLETE");
        }
        s.unrecorded(|| s.person("cancel"));
        s.agent("start Typo --quick");
    });
}

#[test]
fn preferences_are_trusted_and_set() {
    story("config", |s| {
        s.person("trust");
        s.prefer("# ours\ngates:\n  preset: solo  # for now\nguard:\n  allow: [npm publish]");
        s.start();
        s.slash("trust");
        s.person(
            "config set gates.preset=full \
             'verify.commands=[make lint, make test]' replan.enabled=no",
        );
        s.slash("config set replan.enabled=null");
        s.show_file(PREFERENCES);
    });
}

#[test]
fn mistakes_are_named() {
    story("mistakes", |s| {
        for pair in [
            "gates.prest=solo",
            "gates.preset=sole",
            "execution.max_task_iterations=0",
            "mode.bypass=true",
        ] {
            s.person(&format!("config set {pair}"));
        }
        s.person("config set gates.preset");
        s.person("stauts");
        s.slash("aprove");
        s.prefer(
            "gates: {prest: solo, preset: sole}\nmode: {bypass: true}\nreplan: {enabled: perhaps}",
        );
        s.start();
        s.person("config set gates.preset=solo");
        s.prefer("gates:\n  preset: solo\n\tbad: tab");
        s.other("B").start();
        s.person("trust");
    });
}
