use super::*;

fn lacking(review: &str) -> Vec<String> {
    rows(review)
        .unwrap()
        .into_iter()
        .filter(|row| row.needs_decision(false) && row.missing().is_some())
        .map(|r| r.id)
        .collect()
}

#[test]
fn the_record_is_found_by_its_headers_among_other_tables() {
    let review = "| # | Finding | Severity |\n|--|--|--|\n| U1 | a | Critical |\n\n\
            **Record**\nDECISION | Plain English | **id** | Severity | Response\n:-:|--|--|--|--\n\
            `Agreed` | `a|b` \\| c | **c1** | 🔴 Critical |\n| | | | | |\n\n\
            | | x | C2 | Blocker | |\n| | x | N1 | consider | |\n\n\
            | Name | Note | More |\n|--|--|--|\n| a | b | c |\n\n\
            | ID | Severity | Decision |\n|--|--|--|\n\n\
            **Values:** `agreed` | `override` | `deferred` | `rejected`\n";
    assert_eq!(rows(review).unwrap().len(), 3);
    assert_eq!(lacking(review), ["C2"]);
}

#[test]
fn each_decision_needs_what_it_needs() {
    let review = "| ID | Severity | Decision | Response |\n|-|-|-|-|\n\
        | A | Critical | override | - |\n\
            | B | Critical | rejected | not ours |\n| C | Important | deferred | after UTF-8 |\n\
            | D | Important | deferred | CIA-4 |\n\
            | E | Important | deferred | [x](https://e.example/1) |\n\
            | F | Important | disagreed | no |\n### More\n| G | Critical |\n";
    assert_eq!(lacking(review), ["A", "C", "F", "G"]);
}

#[test]
fn a_fenced_table_is_no_record() {
    assert_eq!(
        rows("```\n| ID | Severity | Decision |\n|-|-|-|\n```\n"),
        None
    );
}

const HEAD: &str = "| ID | Severity | Finding | Decision | Response |\n|--|--|--|--|--|\n";

fn decided(review: &str, shorthand: &str) -> String {
    crate::documents::decisions::fill_in(review, shorthand, false)
        .unwrap()
        .0
}

#[test]
fn columns_and_severities_have_synonyms() {
    for head in [
        "# | Sev | Issue | Disposition | Rationale",
        "Ref | Priority | Concern | Status | Notes",
        "ID | Severity (1-4) | Summary | Decision (owner) | Author response",
        "ID | Weight | Finding | Where | Advice",
    ] {
        let review = format!(
            "| {head} |\n|-|-|-|-|-|\n| A | Blocker | a | | |\n| B | Medium | b | | |\n\
             | C | 🟢 Suggestion | c | | |\n"
        );
        assert_eq!(lacking(&review), ["A", "B"], "{head}");
        assert_eq!(
            lacking(&decided(&review, "agree A, reject B: not ours")),
            [""; 0],
            "{head}"
        );
    }
}

#[test]
fn a_table_that_counts_or_explains_severities_is_no_record() {
    for head in [
        "Severity | Count",
        "Severity | Description",
        "Decision | Rationale",
    ] {
        assert_eq!(
            rows(&format!("| {head} |\n|-|-|\n| Critical | 2 |\n")),
            None,
            "{head}"
        );
    }
}

#[test]
fn a_tally_is_no_record_whatever_its_columns_are_called() {
    assert_eq!(
        rows(
            "| Severity | Raised | Closed | Left |\n|-|-|-|-|\n| High | 2 | 1 | 1 |\n\
             | **All** | 2 | 1 | 1 |\n"
        ),
        None
    );
}

#[test]
fn a_heading_gives_the_severity_of_a_table_that_has_none() {
    let table =
        |heading, id| format!("{heading}\n\n| # | Issue | Fix |\n|-|-|-|\n| {id} | a | b |\n\n");
    let review = [
        table("## 🔴 Critical issues (1)\n### Export", "A"),
        table("**Minor**", "B"),
        table("## High-level design", "C"),
    ]
    .concat();
    assert_eq!(
        (rows(&review).unwrap().len(), lacking(&review)),
        (3, vec!["A".into(), "C".into()])
    );
    assert_eq!(lacking(&decided(&review, "agree all")), [""; 0]);
}

#[test]
fn a_decision_may_carry_its_reason() {
    for cell in [
        "Accepted: now quoted",
        "Deferred (SHOP-9)",
        "**Rejected** - not ours",
        "[ ] agree [x] defer to #4",
        "~~rejected~~ agreed",
    ] {
        assert_eq!(
            lacking(&format!("{HEAD}| C1 | Critical | a | {cell} | |\n")),
            [""; 0],
            "{cell}"
        );
    }
}

#[test]
fn what_is_not_a_decision_holds_the_gate() {
    for row in [
        "~~Low~~ Critical | a | | ",
        "Low → High | a | | ",
        "~~Low~~ | a | | ",
        "Critical | a | [ ] agree | ",
        "Critical | a | ~~agreed~~ | ",
        "Critical | a | agreed? | ",
        "Critical | a | agree / reject | no",
        "Critical | a | agreed, rejected | no",
        "Critical | a | not agreed | ",
        "Critical | a | rejected | ~~not ours~~",
        "Critical | a | Deferred (later) | ",
    ] {
        assert_eq!(lacking(&format!("{HEAD}| C1 | {row} |\n")), ["C1"], "{row}");
    }
    assert_eq!(
        lacking(&format!(
            "{HEAD}| ~~C1~~ | ~~Critical~~ | <del>a</del> | | |\n"
        )),
        [""; 0]
    );
}

#[test]
fn no_later_finding_is_passed_over() {
    for later in [
        "\n| ID | Severity | Finding |\n|-|-|-|\n| C2 | High | b |\n",
        "\n| ID | Finding | Decision |\n|-|-|-|\n| C2 | b | |\n",
        "\nC2 | High | b\n",
        "```\n| C2 | High | b | | |\n",
        "｜C2｜High｜b｜\n",
    ] {
        assert_eq!(
            lacking(&format!("{HEAD}| C1 | Critical | a | agreed | |\n{later}")),
            ["C2"],
            "{later}"
        );
    }
}

#[test]
fn a_row_that_cannot_be_read_is_named_with_its_line() {
    for row in [
        "| C1 | Low | a | b | agreed | |",
        "| C1 Critical a |",
        "| C1 | Critical | `a | b` | `",
    ] {
        let review = format!("{HEAD}{row}\n");
        assert_eq!(lacking(&review), ["C1"], "{row}");
        assert_eq!(
            rows(&review).unwrap()[0].missing(),
            Some(say::cells_unclear("C1", 3_usize))
        );
        assert!(crate::documents::decisions::fill_in(&review, "agree all", false).is_err());
    }
}

#[test]
fn a_table_counts_wherever_commonmark_would_overlook_it() {
    let table = format!("{HEAD}| C1 | Critical | a | | |\n");
    for (before, after) in [
        ("- a\n", ""),
        ("<details>\n", "</details>\n"),
        ("<!--\n", "-->\n"),
        ("````\n", "```\n"),
        ("- a\n  ```\nx\n  ```\n", "```\ny\n```\n"),
        ("```sh\nx\n```text\n", "```sh\ny\n```\n"),
    ] {
        assert_eq!(
            lacking(&format!("{before}{table}{after}")),
            ["C1"],
            "{before}"
        );
    }
    assert_eq!(
        lacking(&format!("\n{table}").replace('\n', "\n    ")),
        ["C1"]
    );
}

#[test]
fn decide_adds_the_columns_that_are_missing_and_keeps_every_other_byte() {
    let review =
        "a  \r\n\r\nID | Severity | Finding\r\n-|-|-\r\nC1 |  High  | a\r\nC2 | Low | b\r\n\r\nend";
    let filled = "a  \r\n\r\nID | Severity | Finding | Decision | Response |\r\n\
        -|-|- | --- | --- |\r\n\
        C1 |  High  | a | rejected | no |\r\nC2 | Low | b\r\n\r\nend";
    assert_eq!(decided(review, "reject all: no"), filled);
}

#[test]
fn deciding_one_table_leaves_the_others_in_the_record() {
    let table = |id| format!("| ID | Severity | Finding |\n|-|-|-|\n| {id} | High | a |\n\n");
    assert_eq!(
        lacking(&decided(&(table("A1") + &table("B1")), "agree B1")),
        ["A1"]
    );
}

#[test]
fn decide_strikes_what_it_replaces() {
    let review = format!("{HEAD}| C1 | Critical | a | Fixed in the plan | see above |\n");
    let once = decided(&review, "agree all");
    assert_eq!(
        once,
        format!("{HEAD}| C1 | Critical | a | agreed ~~Fixed in the plan~~ | see above |\n")
    );
    assert_eq!(decided(&once, "agree all"), once);
    let twice =
        "| C1 | Critical | a | rejected ~~agreed~~ ~~Fixed in the plan~~ | no ~~see above~~ |\n";
    assert_eq!(decided(&once, "reject C1: no"), format!("{HEAD}{twice}"));
}

#[test]
fn fifty_thousand_rows_are_decided() {
    let body: String = (0..50_000)
        .map(|number| format!("| C{number} | Critical | a | | |\n"))
        .collect();
    assert_eq!(
        lacking(&decided(&format!("{HEAD}{body}"), "agree all except C7")),
        ["C7"]
    );
}

#[test]
fn the_text_that_stored_digests_cover_stays_the_same() {
    let record = |decisions: [&str; 3]| {
        format!(
            "| C1 | Critical | A name that starts with `=` runs as a formula | Security | {} |\n\
             | I1 | Important | A year of orders is held in memory | Performance | {} |\n\
             | I2 | Important | Refunds are not mentioned | Product | {} |\n\
             | N1 | Consider | Offer a date range | Product |  |  |\n",
            decisions[0], decisions[1], decisions[2]
        )
    };
    let text = |review: &str| canonical(&rows(review).unwrap());
    let example = include_str!("../../../examples/review.md");
    let stored = include_str!("../../../tests/fixtures/v1/review.md");
    assert_eq!(text(example), record([" | "; 3]));
    assert_eq!(
        text(stored),
        record(["agreed | ", "agreed | ", "deferred | SHOP-9"])
    );
    assert_eq!(
        text(&decided(example, "agree C1 I1, defer I2 to SHOP-9")),
        text(stored)
    );

    let source = "| ID | Severity | Finding |\n|-|-|-|\n| C1 | High | a |\n\n";
    let odd = format!(
        "{source}{HEAD}|C1|~~Low~~ High\u{a0}|`a|b` \\| c|**Agreed**|x|y\n| **Group** | | |\n\n\
         {source}"
    );
    assert_eq!(
        text(&odd),
        "| C1 | ~~Low~~ High | `a|b` \\| c | **Agreed** | x | y |\n"
    );
}

#[test]
fn findings_are_read_from_headings_lists_and_fields() {
    for review in [
        "## Critical issues\n### R1: Rows are lost\nAll of them.\n## Nits\n### N1: A typo\n",
        "## High priority\n- Rows are lost\n## Medium\nNone found.\n## Low\n- A typo\n",
        "**Issues:** 1 High, 1 Low\n\n1. [HIGH] Rows are lost\n2. [LOW] Low memory is fine\n",
        "### Rows are lost\n**Severity:** Major\n### A typo\n**Severity:** Minor\n",
    ] {
        assert_eq!(rows(review).unwrap().len(), 2, "{review}");
        assert_eq!(lacking(review), ["R1"], "{review}");
    }
    assert_eq!(rows("## Critical\n- None!\n"), Some(Vec::new()));
    assert_eq!(rows("## Low-level design\n- A heap\n"), None);
}

#[test]
fn findings_are_told_from_the_headings_that_sort_them_and_from_their_own_parts() {
    for review in [
        "## High\n### Storage\n**H1. Rows are lost** at night\n\n**H2. So are files** by day\n",
        "## Critical\n### 1. Security concerns\n#### Rows leak\nAll.\n#### Keys leak\nSome.\n",
        "## Findings\n### Rows are lost\n#### Impact\nAll.\n#### Fix\n- Keep\n### 2. Tab issues\n",
        "## Known gaps\n1. Rows are lost\n2. So are files\n## Summary of issues\n- Two losses\n",
        "### Issue 1: Rows are lost\n### Issue 2: So are files\n### Positive findings\n- Fast\n",
        "**Findings**\n\n**Story:** 12\n\n## Major\n- Rows are lost\n- So are files\n",
        "## Findings\n### P1: Rows are lost\n### P2: So are files\n### P3: A typo\n",
        "## High priority: wrong\n### 1. Rows are lost\n### 2. So are files\n",
        "## Graves\n### [GR-01] Rows are lost\n### [GR-02] So are files\n### FR-3: Export\n",
        "## Storage\nRows are lost.\n**Fix:** keep them\n## Disks\nLost.\n**Fix:** keep them\n",
        "**Counts:** 2 high, 0 low\n\n| # | Issue |\n|-|-|\n| 1 | Rows are lost |\n| 2 | Files too |\n",
        "## Important note\nRead on.\n## Major\n- Rows are lost\n- So are files\n",
        "## Major\n- Rows are lost\n- So are files\n## Next steps\n### High\n- Keep rows\n",
        "## Bugs\n- Rows are lost\n- So are files\n## Other issues (low priority)\n- A typo\n",
    ] {
        assert_eq!(lacking(review).len(), 2, "{review}");
    }
}

#[test]
fn a_rated_finding_counts_though_its_title_is_like_a_label_a_section_or_praise() {
    for title in [
        "Current user is not checked",
        "Wrong path prefix",
        "Why is the lock dropped?",
        "Issue: rows are lost",
        "Memory issues",
        "Errors are not handled well",
        "Wrong totals in summary",
    ] {
        for review in [
            format!("## Critical\n- {title}\n- So are files\n"),
            format!("## Critical\n### {title}\nAll.\n### So are files\nSome.\n"),
            format!("## Critical\n### Storage\n#### {title}\nAll.\n#### So are files\nSome.\n"),
            format!("### [High] {title}\nAll.\n### [High] So are files\nSome.\n"),
        ] {
            assert_eq!(lacking(&review).len(), 2, "{review}");
        }
    }
    assert_eq!(
        lacking("## Strengths\n- Fast\n- [High] Rows are lost\n"),
        ["R1"]
    );
}

#[test]
fn a_list_that_is_not_taken_for_findings_is_named() {
    let review =
        "## Strengths\n- Fast\n## Critical\n- Rows are lost\n## Ideas\n- A cache\n- A log\n";
    let named = |review: &str| Doubts::of(review, &rows(review).unwrap()).passed_over;
    assert_eq!(named(review), ["Ideas"]);
    assert_eq!(
        named("## Critical\nNone.\n## Ideas\n- A cache\n"),
        ["Ideas"]
    );
    assert_eq!(
        named("## Critical\n- Rows are lost\n## Ideas\n### 1. A cache\n"),
        ["Ideas"]
    );

    let table = "## Findings\n| ID | Severity | Finding |\n|-|-|-|\n| C1 | High | a |\n\n";
    assert!(
        named(&format!(
            "{table}## Ideas\n- A cache\n## Critical\n### C1: In full\n"
        ))
        .is_empty()
    );
    assert_eq!(named(&format!("{table}## Major\n- Another\n")), ["Major"]);
    let unrated = "## Queue issues\n| Place | What |\n|-|-|\n| a.py | It hangs |\n";
    assert_eq!(named(&format!("{table}{unrated}")), ["Queue issues"]);
}

#[test]
fn a_finding_that_is_written_out_is_decided_in_a_table_at_the_end() {
    let review = "## Critical\r\n- Rows with `|` are lost\r\n- So are files\r\n";
    let decide = |review, words| {
        crate::documents::decisions::fill_in(review, words, false)
            .unwrap()
            .0
    };
    let once = decide(review, "agree R2");
    assert!(once.starts_with(review) && once.ends_with("|\r\n"));
    assert_eq!(lacking(&once), ["R1"]);
    let twice = decide(&once, "reject R1: no such rows");
    assert!(lacking(&twice).is_empty());
    assert_eq!(lacking(&format!("{twice}\n## Major\n- One more\n")), ["R3"]);
}

#[test]
fn a_table_is_not_counted_again_for_its_details() {
    let table = "| ID | Severity | Finding |\n|-|-|-|\n| C1 | :red_circle: High | a |\n| C2 | :green_circle: Low | b |\n";
    assert_eq!(
        lacking(&format!("{table}\n## Critical\n### C1: In full\n")),
        ["C1"]
    );
    assert_eq!(
        lacking(&format!("{table}\n## Critical\n### C3: Another\n")),
        ["C1", "C3"]
    );
}

#[test]
fn recommendations_are_the_findings_of_a_review_that_has_no_others() {
    assert_eq!(
        lacking("## Recommendations\n### High\n- Keep rows\n"),
        ["R1"]
    );
}

#[test]
fn a_clean_review_has_no_findings() {
    for review in ["**Status:** ✅ No issues found\n", "## Findings\nNone.\n"] {
        assert_eq!(rows(review), Some(Vec::new()), "{review}");
    }
    assert_eq!(rows("**Status:** N/A\n"), None);
}

#[test]
fn the_agents_list_replaces_a_misreading_but_hides_nothing_that_is_rated_serious() {
    let listed =
        |review: &str, rows: &str| format!("{review}\n## Listed by the agent\n\n{HEAD}{rows}");
    let needs_list = |review: &str| Doubts::of(review, &rows(review).unwrap()).needs_agents_list();
    let mixed = "## Findings\n- Neat code\n- Good tests\n- Rows are lost\n";
    assert!(needs_list(mixed));
    let settled = listed(mixed, "| A1 | | Rows are lost, all | | |\n");
    assert_eq!(lacking(&settled), ["A1"]);
    assert!(!needs_list(&settled));

    let rated = "## Critical\n- Rows are lost\n### C1: So are files\n";
    for row in [
        "",
        "| C1 | Low | Files | | |\n",
        "| C1 | High | All is fine | | |\n",
    ] {
        let mut read = rows(&listed(rated, &row.repeat(2))).unwrap();
        read.retain(|row| row.is_fixed() && !row.is_in_table);
        let texts: Vec<_> = read.iter().map(Row::finding).collect();
        assert_eq!(texts, ["Rows are lost", "So are files"], "{row}");
    }
}

#[test]
fn a_second_models_table_is_no_summary_of_the_first_review() {
    let review = format!(
        "## Critical\n- Rows are lost\n\n## {SECOND_REVIEW}\n\n{HEAD}| F1 | High | Slow | | |\n"
    );
    assert_eq!(lacking(&review), ["F1", "R1"]);
}

#[test]
fn beside_a_table_a_heading_with_an_id_is_only_discussion() {
    let discussion = "## Disagreements\n### S1: How bad is the loss?\nViews differ.\n";
    assert_eq!(lacking(discussion), ["S1"]);
    let review = format!("{discussion}\n{HEAD}| C1 | High | Rows are lost | | |\n");
    assert_eq!(lacking(&review), ["C1"]);
}

#[test]
fn a_section_on_transactions_is_no_list_of_actions() {
    let under = |heading| format!("## Major\n- Rows are lost\n## {heading}\n- [High] No lock\n");
    assert_eq!(lacking(&under("Transactions")), ["R1", "R2"]);
    assert_eq!(lacking(&under("Required actions")), ["R1"]);
}
