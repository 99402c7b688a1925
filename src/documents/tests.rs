use std::collections::BTreeSet;
use std::path::Path;

use proptest::prelude::*;
use serde_json::{Map, Value, json};

use super::*;
use crate::model::text;

#[test]
fn each_kits_document_is_read_as_its_author_means_it() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases/documents");
    let file = |name: &str| text::decode(&std::fs::read(folder.join(name)).unwrap()).unwrap();
    let cases: Map<String, Value> = serde_json::from_str(&file("expected.json")).unwrap();
    for (name, expected) in cases {
        let text = file(&name);
        match expected["kind"].as_str().unwrap() {
            "tasks" => {
                let tasks = tasks::read(&name, &text).unwrap().tasks;
                let open: Vec<_> = tasks.iter().filter(|task| !task.ticked).collect();
                assert_eq!(
                    json!([tasks.len(), open.len()]),
                    json!([expected["count"], expected["open"]]),
                    "{name}"
                );
                assert!(
                    open[0].text.contains(expected["first"].as_str().unwrap()),
                    "{name}"
                );
            }
            "review" => {
                let (_, decided) = decisions::fill_in(&text, "agree all", false).unwrap();
                assert_eq!(decided.len(), expected["needed"], "{name}");
            }
            "spec" => assert_eq!(
                spec::criteria(&text, &[]).len(),
                expected["criteria"],
                "{name}"
            ),
            _ => assert_eq!(spec::criteria(&text, &[]), [], "{name}"),
        }
    }
}

#[test]
fn source_is_neither_prose_nor_a_task_list() {
    for path in [
        "src/tasks.py",
        "src/spec.rs",
        "requirements.txt",
        "CMakeLists.txt",
        "package.json",
        ".vscode/tasks.json",
    ] {
        assert!(!is_prose(path) && !can_be_document(path), "{path}");
    }
    for path in [
        ".taskmaster/tasks/tasks.json",
        "tasks/tasks.json",
        "docs/tasks-export.json",
    ] {
        assert!(!is_prose(path) && can_be_document(path), "{path}");
    }
    assert!(can_be_document("docs/plan.md"));
}

#[test]
fn the_spec_text_that_stored_digests_cover_stays_the_same() {
    let stored = markdown::normalised(include_str!("../../tests/fixtures/v1/spec.md"));
    assert_eq!(
        text::digest(stored),
        "f7a2541ec479d7637f9d4436aa277c63983f4cf4f401c7d4738c49e7a1997ace"
    );
    let odd = "\n café\u{a0}\r\n-[X] a \n- **[x] b**\n1.1. [x] c\n```\n2) [~] d\n```\n \n\n";
    assert_eq!(
        markdown::normalised(odd),
        "\n café\n-[ ] a\n- **[x] b**\n1.1. [x] c\n```\n2) [ ] d\n```\n"
    );
    assert_eq!(markdown::normalised(" \n"), "");
}

#[test]
fn the_digest_of_a_spec_is_a_stored_format() {
    for (spec, digest) in [
        (
            "# Export\r\n\r\n- [X] One row  \r\n\t* [-] 設定\u{3000}\r\n\r\n",
            "e6f153b53c1884e1bb1c7c80bb46a1bebc2406d306f5f5b60dfa815a4ef55f60",
        ),
        (
            "• [x] a\n+[/] b\n12) [ x ] c\n1２. [x] d\n- [x](link)\n- [✓] e\n> - [x] f",
            "784de3ec1ff9fdd6844c879ebc97097011d55aa811ce7457ea4594ce4457338c",
        ),
        (
            "naïve é\u{a0}\n“ü”\u{85}\n<!-- - [x] a -->\n~~~\n- [x] code\t\n",
            "755e6769b1897cd9ebe1415ee1a733dd47b4c834b709c8ac1639582e1ac18061",
        ),
    ] {
        assert_eq!(text::digest(markdown::normalised(spec)), digest, "{spec}");
    }
}

#[test]
fn long_and_deep_documents_are_read_whole() {
    let repeated = |piece: &str| {
        (0..20_000)
            .map(|at| piece.replace('@', &at.to_string()))
            .collect::<String>()
    };
    for list in [repeated("- [ ] a\n"), repeated("### Task @: a\n- [ ] x\n")] {
        assert_eq!(tasks::read("tasks.md", &list).unwrap().tasks.len(), 20_000);
    }
    for review in [
        repeated("- a@\n"),
        repeated("**C@: a**\n**Severity:** High\n\n"),
        repeated("### a@\n"),
    ] {
        assert_eq!(
            review::rows(&format!("## Critical\n{review}"))
                .unwrap()
                .len(),
            20_000
        );
    }
    let staircase: String = (0..500)
        .map(|depth| format!("{}- [ ] row\n", "  ".repeat(depth)))
        .collect();
    assert_eq!(tasks::read("tasks.md", &staircase).unwrap().tasks.len(), 1);
    for nested in [
        staircase,
        repeated("- ") + "a\n",
        format!("- {}a\n", repeated("> ")),
    ] {
        assert_eq!(
            spec::criteria(&format!("## Acceptance criteria\n{nested}"), &[]).len(),
            1
        );
    }
    assert!(
        tasks::read(
            "tasks.json",
            &format!("{{\"tasks\": {}{}}}", repeated("["), repeated("]"))
        )
        .is_err()
    );
}

/// Text made of the pieces that the readers look for, and of any other.
fn document() -> impl Strategy<Value = String> {
    let pieces = "\n^\n^\n\n^\r^|^ | ^｜^|-|-|^---^```^```md^`^~~^\\^- ^- [ ] ^- [x] ^1. ^1.1 ^\
        [checkpoint]^  ^\t^# ^## ^**^:^> ^<!--^-->^<del>^[^]^Acceptance criteria^Verification^\
        Changes^Scenario: ^Given ^Then ^AC-1^Task 1^Step 2^Phase 3^Severity^Decision^Finding^\
        Critical^agreed^・^設定^İ^\u{85}^\u{a0}^{\"tasks\":[^{\"title\":\"a\"}^]}";
    let known = prop::sample::select(Vec::from_iter(pieces.split('^'))).prop_map(str::to_owned);
    prop::collection::vec(prop_oneof![8 => known, 1 => ".{0,4}"], 0..60)
        .prop_map(|pieces| pieces.concat())
}

/// One of the kits' documents, with a few stretches replaced.
fn damaged() -> impl Strategy<Value = (String, String)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases/documents");
    let mut paths: Vec<_> = std::fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    paths.sort();
    let edits = prop::collection::vec(
        (
            any::<prop::sample::Index>(),
            0..30_usize,
            document(),
            0..12_usize,
        ),
        1..6,
    );
    (prop::sample::select(paths), edits).prop_map(|(path, edits)| {
        let mut chars: Vec<_> = text::decode(&std::fs::read(&path).unwrap())
            .unwrap()
            .chars()
            .collect();
        for (at, removed, added, length) in edits {
            let at = at.index(chars.len() + 1);
            chars.splice(
                at..chars.len().min(at + removed),
                added.chars().take(length),
            );
        }
        (path.display().to_string(), String::from_iter(chars))
    })
}

proptest! {
    #![proptest_config(crate::properties::seeded(1000))]

    #[test]
    fn any_spec_gives_ids_that_differ(text in document()) {
        let spec = format!("## Acceptance criteria\n- AC-1: one\n- AC-1: two\n\n{text}");
        let criteria = spec::criteria(&spec, std::slice::from_ref(&text));
        let ids: BTreeSet<_> = criteria.iter().map(|criterion| &criterion.id).collect();
        prop_assert!(ids.len() >= 2);
        prop_assert_eq!(ids.len(), criteria.len());
    }

    #[test]
    fn any_list_is_refused_or_gives_tasks_in_order(
        text in document(),
        path in "tasks\\.(md|json)",
    ) {
        if let Ok(listing) = tasks::read(&path, &text) {
            prop_assert!(!listing.tasks.is_empty());
            prop_assert!(listing.tasks.is_sorted_by_key(|task| task.line));
            prop_assert!(listing.tasks.iter().all(|task| task.line <= text.lines().count()));
        }
    }

    #[test]
    fn a_damaged_document_is_read_or_refused((path, text) in damaged()) {
        let criteria = spec::criteria(&text, &[]);
        prop_assert!(criteria.iter().all(|criterion| !criterion.text.is_empty()));
        if let Ok(listing) = tasks::read(&path, &text) {
            prop_assert!(listing.tasks.is_sorted_by_key(|task| task.line));
        }
        if let Ok((filled, _)) = decisions::fill_in(&text, "agree all", false) {
            for row in review::rows(&filled).unwrap() {
                prop_assert!(!row.needs_decision(false) || row.missing().is_none(), "{filled}");
            }
        }
    }

    #[test]
    fn decide_refuses_or_only_adds_to_a_review(head in "( Decision \\|)?", text in document()) {
        let review = format!("| ID | Severity |{head}\n|-|-|\n| C1 | High |{text}");
        if let Ok((filled, _)) = decisions::fill_in(&review, "reject all: not ours", false) {
            let mut kept = filled.chars();
            for c in review.chars().filter(|c| !c.is_whitespace()) {
                prop_assert!(kept.any(|other| other == c), "{filled}");
            }
        }
    }
}
