//! Trust, and `config`.

use crate::harness::*;

#[test]
fn whatever_loosens_waits_for_trust_and_the_person_is_told_once() {
    for loosening in [
        "gates: {preset: solo}",
        "gates: {spec_approval: false, review_acceptance: no}",
        "gates: {open_paths: [src]}",
        "enforcement: observe",
    ] {
        let s = session().begun("");
        s.put(PREFERENCES, loosening);
        s.prompt("hello").tells("/ccc trust");
        s.prompt("hello").silent();
        s.edit().denies("Gate 1");
        s.slash("trust").blocks("Trusted");
        assert_eq!(s.edit().verdict(), "pass", "{loosening}");
    }
}

#[test]
fn trust_lapses_with_a_changed_value_or_another_folder_and_not_with_a_comment() {
    let s = session().trusted("gates: {preset: solo}");
    // The preset in force, and the one that awaits trust.
    let presets = |folder: &std::path::Path| {
        let shown = run(
            s.command("ccc-hook")
                .current_dir(folder)
                .args(["config", "show", "--json"]),
            "",
        )
        .ok()
        .json();
        [
            shown["gates.preset"]["value"].clone(),
            shown["gates.preset"]["awaitsTrust"].clone(),
        ]
    };
    s.put(
        PREFERENCES,
        "# ours\nlanguage: en\ngates:\n  preset: SOLO\n",
    );
    assert_eq!(presets(&s.root), [json!("solo"), Value::Null]);
    run(s.command("cp").args(["-r", ".", "../copy"]), "").ok();
    assert_eq!(presets(&s.root.with_file_name("copy")), ["full", "solo"]);
    s.put(PREFERENCES, "gates: {preset: autonomous}");
    assert_eq!(presets(&s.root), ["full", "autonomous"]);
}

#[test]
fn set_keeps_comments_and_trusts_only_what_it_writes() {
    let s = session();
    s.put(
        PREFERENCES,
        "# ours\ngates:\n  preset: full  # for now\nenforcement: observe\n",
    );
    s.person("config set gates.preset=solo 'verify.commands=make test' replan.enabled=no")
        .ok();
    assert_eq!(
        s.read(PREFERENCES),
        "# ours\ngates:\n  preset: solo  # for now\nenforcement: observe\n\n\
         verify:\n  commands: [\"make test\"]\n\nreplan:\n  enabled: false\n"
    );
    let shown = s.person("config show --json").json();
    assert_eq!(
        shown["verify.commands"],
        json!({"value": ["make test"], "source": PREFERENCES, "awaitsTrust": null})
    );
    assert_eq!(
        shown["gates.spec_approval"],
        json!({"value": false, "source": "gates.preset", "awaitsTrust": null})
    );
    s.person("config set 'gates.open_paths=[*.md, docs/**]'")
        .ok()
        .says(r#"["*.md", "docs/**"]"#);
    let table = s
        .person("config show")
        .ok()
        .says("no effect until you run `ccc-hook trust`")
        .out;
    let rows: Vec<_> = table.lines().map(|row| words(row).join(" ")).collect();
    for row in [
        "enforcement enforce default; observe awaits trust",
        "gates.preset solo .ccc-preferences.yaml",
        "gates.spec_approval false gates.preset",
        "verify.timeout_seconds 540 default",
    ] {
        assert!(rows.iter().any(|found| found == row), "no {row} in {table}");
    }
}

#[test]
fn a_wrong_key_or_value_suggests_the_nearest_and_changes_nothing() {
    let s = unstarted();
    let text = "gates: {preset: full}\n";
    s.put(PREFERENCES, text);
    s.person("config set language=ja gates.prest=solo")
        .exits(2)
        .says("Did you mean `gates.preset`");
    s.person("config set gates.preset=sole")
        .exits(2)
        .says("Did you mean `solo`");
    s.person("config set execution.max_task_iterations=0")
        .exits(2)
        .says("from 1 to 20");
    s.person("config set mode.bypass=true")
        .exits(2)
        .says("gates.preset");
    s.person("config set gates.preset")
        .exits(2)
        .says("KEY=VALUE");
    s.person("config set gates.preset=solo").refuses("by hand");
    s.person("stauts").exits(2).says("status");
    assert_eq!(s.read(PREFERENCES), text);
    assert!(!s.has(STATE));
}

#[test]
fn invalid_preferences_fall_back_to_the_defaults_and_name_the_line() {
    let s = session().trusted("gates: {preset: solo}").begun("");
    s.put(PREFERENCES, "gates:\n  preset: solo\n\tbad: tab\n");
    s.start().tells(PREFERENCES).tells("line 3");
    s.edit().denies("Gate 1");
    s.person("trust").refuses("line 3");
}

#[test]
fn the_example_and_every_key_of_ccc_load_without_a_warning() {
    let s = unstarted().trusted(include_str!("../../examples/preferences.yaml"));
    s.start().silent();
    s.put(
        PREFERENCES,
        "cowork: {warn_on_build: true}\nsession: {checkpoint_pct: 70}\n\
         style: {output: null}\nagent_teams: {idle_gate: allow}",
    );
    s.start().silent();
}

#[test]
fn a_yml_file_is_reported() {
    let s = unstarted();
    s.put(".ccc-preferences.yml", "gates: {preset: solo}\n");
    s.start().tells("Rename it to .ccc-preferences.yaml");
}
