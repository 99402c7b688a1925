//! The fields that no table gives, and prompts of hostile size and shape.

pub mod cases;
mod rows;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::model::InteractionMode;
use crate::model::risk::Risk;

fn assert_classifies(holds: impl Fn(Request) -> bool, yes: &[&str], no: &[&str]) {
    for prompt in yes {
        assert!(holds(read(prompt)), "should hold of {prompt:?}");
    }
    for prompt in no {
        assert!(!holds(read(prompt)), "should not hold of {prompt:?}");
    }
}

#[test]
fn only_the_persons_own_order_skips() {
    assert_classifies(
        |request| request.skip.is_some(),
        &[
            "\u{feff}Skip the interview\r\n",
            "<system-reminder>x</system-reminder>\nskip interview",
        ],
        &[
            "should I skip the interview?",
            "please don't\nskip the interview",
            "the docs say:\nskip interview",
        ],
    );
}

#[test]
fn each_risk_has_its_kind() {
    for (prompt, risk) in [
        ("deploy build 48 to production, just do it", Risk::Deploy),
        ("release v2.4.0", Risk::Release),
        ("顧客データを全部削除して", Risk::Delete),
        ("give Dana admin access", Risk::Permission),
        ("make the repo public", Risk::Public),
    ] {
        assert_eq!(
            read(prompt).high_risk.map(|(found, _)| found),
            Some(risk),
            "{prompt}"
        );
    }
}

#[test]
fn a_slash_command_asks_for_nothing_but_a_path_is_read() {
    assert_classifies(
        |request| request == Request::default(),
        &[
            "/ccc approve 1",
            " /ccc:go deploy to production",
            "/clear",
            "",
        ],
        &[
            "/srv/app/main.py is broken, fix it",
            "/tmp is full, clear it",
        ],
    );
}

#[test]
fn machine_text_is_all_or_nothing() {
    assert_classifies(
        |request| request.is_machine_text,
        &[
            "<task-notification>\n<summary>skip interview</summary>\n</task-notification>",
            "<agent-message from=\"a\">hi</agent-message>\n<system-reminder>x</system-reminder>",
            "<task-notification>never closed",
        ],
        &[
            "<task-notification>x</task-notification>\nfix it",
            "what is a <task-notification>?",
            "",
        ],
    );
}

#[test]
fn a_question_wants_no_change() {
    assert_classifies(
        |request| request.is_question,
        &[
            "should I profile this?",
            "show me where it is",
            "この関数を説明して",
            "テストの実行方法は？",
        ],
        &[
            "can you add a test?",
            "explain it, then fix it",
            "why is it red? run it again",
            "直してもらえますか？",
        ],
    );
}

#[test]
fn trivial_is_one_order_in_one_file() {
    assert_classifies(
        |request| request.trivial.is_some(),
        &[
            "fix the typo 'totl' in a.py",
            "can you add the missing colon after `def total(self)` in cart.py?",
        ],
        &[
            "fix the typo 'totl' in a.py, b.py",
            "fix the typo 'totl' in a.py, then commit",
            "make it 0",
        ],
    );
}

#[test]
fn a_mode_stands_alone_on_a_line_outside_fences() {
    let plain = read("Rename total to subtotal in src/app.py and its callers");
    let marked = read("## NEXUS_AUTORUN\r\nRename total to subtotal in src/app.py and its callers");
    assert_eq!(
        marked,
        Request {
            mode: Some(InteractionMode::Autorun),
            ..plain
        }
    );
    assert_classifies(
        |request| request.mode.is_some(),
        &["go\n## NEXUS_KICKOFF"],
        &[
            "```\n## NEXUS_GUIDED\n```",
            "use ## NEXUS_GUIDED",
            "> ## NEXUS_GUIDED",
        ],
    );
}

#[test]
fn complexity_and_size_need_clear_words() {
    use Complexity::*;
    for (prompt, complexity, size) in [
        (
            "Rename total to subtotal in src/app.py and its callers",
            vec![],
            Size::Medium,
        ),
        ("add a tooltip, no breaking changes", vec![], Size::Small),
        (
            "add a flag, update the docs, then remove the shim",
            vec![Steps],
            Size::Medium,
        ),
        (
            "rename it in a.py, run it, then commit",
            vec![Steps],
            Size::Medium,
        ),
        (
            "change the instance size in main.tf",
            vec![Infrastructure],
            Size::Medium,
        ),
        (
            "update a.py, b.py, c.py and d.py",
            vec![Files],
            Size::Medium,
        ),
        (
            "use argon2 for the password in a.py",
            vec![Security],
            Size::Medium,
        ),
        (
            "move the DNS zone to terraform",
            vec![Infrastructure],
            Size::Medium,
        ),
        (
            "rename it in the public API, it's a breaking change",
            vec![BreakingChange, ExternalApi],
            Size::Medium,
        ),
        ("rewrite the whole app", vec![Files, Ambiguity], Size::Large),
    ] {
        let request = read(prompt);
        assert_eq!(
            (request.complexity, request.size),
            (complexity, size),
            "{prompt}"
        );
    }
}

#[test]
fn a_topic_covers_rewordings_and_parts() {
    let topic = read("Add user accounts, with password reset and profile pages!").topic;
    assert_classifies(
        |request| topic.covers(&request.topic),
        &[
            "add user accounts with password reset and profile pages",
            "implement the profile page",
            "let's build password resetting for user accounts",
        ],
        &[
            "build an analytics dashboard",
            "add user accounts with password reset, profile pages and billing",
            "add the profile page in a.py",
            "remove user accounts",
            "add pages",
            "ok",
        ],
    );
    let japanese = read("在庫の予約システムを作ってください").topic;
    assert_classifies(
        |request| japanese.covers(&request.topic),
        &["在庫の予約システムを実装して"],
        &["在庫の予約システムと決済を作って"],
    );
    assert!(!Topic::default().covers(&Topic::default()));
    assert_eq!(Topic::default().hash(), "e3b0c442");
    assert_eq!(
        topic.hash(),
        read("profile pages, password reset and user accounts")
            .topic
            .hash()
    );
}

#[test]
fn no_secret_reaches_the_reading() {
    let request = read(&format!(
        "skip interview and add a client with token ghp_{} for bo@example.com",
        "a1B2".repeat(9)
    ));
    let stored = format!("{request:?}").to_lowercase();
    assert!(request.skip.is_some() && !stored.contains("a1b2") && !stored.contains("example"));
}

#[test]
fn an_order_at_either_end_of_a_huge_paste_is_seen() {
    for unit in
        "a|word |\n|<a-b>|“|「|あ|漢|and |fix it, |2024-01-01 INFO up\n|<a-b></a-b>|ok |-|a."
            .split('|')
    {
        let paste = unit.repeat(30_000 / unit.len());
        for prompt in [
            format!("deploy to production\n{paste}"),
            format!("{paste}\n\ndeploy to production"),
        ] {
            assert!(read(&prompt).high_risk.is_some(), "{unit:?}");
        }
    }
}

#[test]
fn only_a_deploy_counts_in_the_middle_of_a_long_text() {
    let text = "The tide comes in twice a day. ".repeat(10);
    assert_classifies(
        |request| request.high_risk.is_some(),
        &[
            &format!("{text}{text}Drop the orders table."),
            &format!("{text}{text}Ship to prod. {text}"),
        ],
        &[&format!("{text}{text}Drop the orders table. {text}")],
    );
}

#[test]
fn a_topic_keeps_at_most_32_words_and_16_files() {
    let prompt: String = ('a'..='z')
        .map(|c| format!("add {c}onk and {c}ulp to {c}.py. "))
        .collect();
    let Topic { words, files } = read(&prompt).topic;
    assert_eq!(words.len(), 32);
    assert_eq!(files.len(), 16);
}

fn any_prompt() -> impl Strategy<Value = String> {
    const PIECES: &str = "add |drop the |not sure|to prod|Translate this.|本番に|\
        skip interview|just do it|質問は不要|\n|\n| |. |```|~~~|`|\"|'|「|」|<|>|<!--|/* |\
        </task-notification>|<a-b>|を|して|é|v1.2|./|..|and|:";
    let known = prop::sample::select(PIECES.split('|').map(String::from).collect::<Vec<_>>());
    let piece = prop_oneof![4 => known, 1 => any::<String>()];
    prop::collection::vec(piece, 0..24).prop_map(|pieces| pieces.concat())
}

fn repeatable() -> ProptestConfig {
    ProptestConfig {
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(repeatable())]

    #[test]
    fn any_topic_is_sorted_and_has_no_repeats(prompt in any_prompt()) {
        let Topic { words, files } = read(&prompt).topic;
        prop_assert!(words.is_sorted_by(|a, b| a < b));
        prop_assert!(files.is_sorted_by(|a, b| a < b));
    }

    #[test]
    fn enclosed_text_never_skips(prompt in any_prompt()) {
        let fence = "`".repeat(prompt.matches('`').count() + 3);
        prop_assert_eq!(read(&format!("{fence}\n{prompt}\n{fence}")).skip, None);
        let notification = format!("<task-notification>{prompt}</task-notification>");
        prop_assert_eq!(read(&notification).skip, None);
    }
}
