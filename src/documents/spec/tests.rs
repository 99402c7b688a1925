use super::*;

fn texts(spec: &str) -> Vec<String> {
    criteria(spec, &[])
        .into_iter()
        .map(|criterion| criterion.text)
        .collect()
}

fn ids(spec: &str) -> Vec<String> {
    criteria(spec, &[])
        .into_iter()
        .map(|criterion| criterion.id)
        .collect()
}

#[test]
fn criteria_are_found_under_headings_and_labels() {
    for spec in [
        "## 4. Success Criteria *(mandatory)*\n\n### Measurable Outcomes\n\n- One row\n\n\
         ## Notes\n\n- Other\n",
        "**Acceptance criteria**\n\nThe export must:\n\n- One row\n\n**Owner**\n\n- Other\n",
        "**Why**: it is due\n**Acceptance Scenarios**:\n1. One row\n\n**Owner**: Kim\n\n- Other\n",
        "- **Acceptance criteria:**\n  - One row\n- Other\n",
        "- Other\n**Acceptance criteria:**\n- One row\n",
        "**Acceptance criteria:** One row\n",
        "Acceptance criteria\n- One row\n",
        "##\u{3000}受け入れ基準\n・One row\n",
        "## Criterios de aceptación\n\n- [x] One row\n",
        "<details>\n## Acceptance criteria\n- One row\n\n</details>\n",
        "## Acceptance criteria\n\n| # | What |\n|-|-|\n| 1 | One row |\n",
        "## Acceptance criteria\n\nThese must hold.\n\n### Export\n\n- **Output**\n  - One row\n\
         - ~~Other~~\n",
        "## Acceptance criteria\n- One row\n## QA Results\n### Acceptance criteria coverage\n\
         - Other\n",
        "## Verification\n\n```sh\nOne row\n```\n",
        "## Testing\n\n- One row\n",
        "## Step 1: Build\n- Other\n## Step 2: Verify\n- One row\n",
        "## Verification\n- Other\n## Acceptance criteria\n- One row\n",
    ] {
        assert_eq!(texts(spec), ["One row"], "{spec}");
    }
}

#[test]
fn a_heading_may_be_written_in_any_way_but_not_in_code_or_a_sentence() {
    for (spec, count) in [
        (
            "## Acceptance criteria\n\n- a\n  - detail\n- b\n\n## Other\n\n- c\n",
            2,
        ),
        ("ACCEPTANCE CRITERIA\n---\n1. a\n", 1),
        ("**Acceptance Criteria**\n\n- [ ] a\n", 1),
        ("Acceptance criteria:\n- a\n", 1),
        ("##Acceptance criteria\n- a\n", 1),
        (
            "## 3. 受け入れ基準\n\n| ID | 内容 |\n|--|--|\n| 1 | a |\n",
            1,
        ),
        (
            "## Acceptance criteria\n\nGiven an order, one row is printed.\n",
            1,
        ),
        (
            "## Acceptance criteria\n\n- TBD\n- [ ]\n<!-- fill in -->\n\n## Notes\n- a\n",
            0,
        ),
        ("```\n## Acceptance criteria\n- a\n```\n", 0),
        ("We need acceptance criteria.\n\n- a\n", 0),
    ] {
        assert_eq!(texts(spec).len(), count, "{spec}");
    }
}

#[test]
fn a_scenario_is_one_criterion_however_it_is_laid_out() {
    for scenario in [
        "Given order N\nWhen I export\nThen a row is printed\nAnd it ends\n",
        "**Given** order N\n\n**When** I export\n\n**Then** a row is printed\n\n",
        "- Given order N\n- When I export\n- Then a row is printed\n",
        "1. **Given** order N, **When** I export, **Then** a row is printed\n",
        "1. WHEN order N is exported, THE shop SHALL print a row\n",
        "### Scenario: order N\n- **WHEN** I export\n- **THEN** a row is printed\n",
        "**Scenario 1: order N**\n- Given an order\n- Then a row is printed\n\n",
        "- **Order N**\n  - Given an order\n  - Then a row is printed\n",
        "### AC-N: export\n\n- A row is printed\n- It ends\n\n",
        "```gherkin\nFeature: Export\nBackground:\n  Given a shop\n\
         Scenario: N\n  Given an order\n  Then a row\n```\n",
    ] {
        let numbered = |number: &str| {
            scenario
                .replace("-N", &format!("-{number}"))
                .replace(" N", &format!(" {number}"))
        };
        let spec = format!(
            "## Acceptance criteria\n\n{}{}",
            numbered("1"),
            numbered("2")
        );
        assert_eq!(texts(&spec).len(), 2, "{spec}: {:?}", texts(&spec));
    }
}

#[test]
fn lines_that_markdown_would_join_are_criteria_of_their_own() {
    for body in [
        "✅ One row\n✅ It ends\n",
        "Later ones:\n7. One row\n8. It ends\n",
    ] {
        assert_eq!(
            texts(&format!("## Success criteria\n{body}")).len(),
            2,
            "{body}"
        );
    }
}

#[test]
fn scenarios_and_numbered_criteria_need_no_heading() {
    assert_eq!(
        ids("# Export\n\n- Fast\n- Given an order, when I export, then a row is printed\n"),
        ["1"]
    );
    assert_eq!(ids("## Behaviour\n\n- AC-1: one row\n- Fast\n"), ["AC-1"]);
}

#[test]
fn an_id_is_its_own_or_its_position_and_never_repeats() {
    let spec = "## Acceptance criteria\n- **SC-001**: fast\n- UTF-8 is read\n- AC 2 - quoted\n\
        - [AC-2] sorted\n- US1-AC3: kept\n";
    assert_eq!(ids(spec), ["SC-001", "2", "AC-2", "AC-2_2", "US1-AC3"]);
    assert_eq!(
        texts(spec),
        ["fast", "UTF-8 is read", "quoted", "sorted", "kept"]
    );
}

#[test]
fn an_interviews_spec_has_only_its_numbered_criteria() {
    assert_eq!(
        ids(include_str!("../../../tests/cases/socratic-spec.md")),
        ["AC-1", "AC-2"]
    );
    assert_eq!(ids(include_str!("../../interview/template.md")), [""; 0]);
}

#[test]
fn a_team_adds_its_own_headings() {
    let spec = "## 2. Ship when\n\n- One row\n";
    assert_eq!(read(spec, &[String::new()]), Err(NoCriteria::NoHeading));
    assert_eq!(
        criteria(spec, &["Ship When".into()]),
        [Criterion {
            id: "1".into(),
            text: "One row".into()
        }]
    );
}

#[test]
fn an_unfilled_template_is_named_with_its_line() {
    for body in [
        "",
        "1. **Given** [a state], **When** [an action], **Then** [a result]\n",
        "1. WHEN [event] THEN the system SHALL [response]\n",
        "- **SC-001**: [A number to reach]\n",
        "#### Scenario: <!-- name -->\n- **WHEN** <!-- this -->\n- **THEN** <!-- that -->\n",
        "{{criteria}}\n",
        "_List what must hold._\n",
        "Write them here.\n\n- [ ] Criterion 1\n- TODO: write these\n\n## Definition of done\n\n\
         - Reviewed\n",
    ] {
        let why = read(
            &format!("# Export\n\n## Acceptance criteria\n\n{body}"),
            &[],
        );
        assert_eq!(
            why,
            Err(NoCriteria::Unfilled {
                line: 3,
                heading: "Acceptance criteria".into()
            }),
            "{body}"
        );
    }
}

#[test]
fn look_alikes_are_no_criteria() {
    for text in [
        "## Testing\n\nRun this:\n\n```\nmake test\n```\n",
        "### Task 3: Write the acceptance tests\n\n- Add a file\n",
        "## Scenario 1: cheap hosting\n\n- One server\n",
        "<!--\n## Acceptance criteria\n- One row\n-->\n",
        "We lack acceptance criteria.\n\n- One row\n",
    ] {
        assert_eq!(read(text, &[]), Err(NoCriteria::NoHeading), "{text}");
    }
    assert_eq!(
        read("a\n\n```\n## Acceptance criteria\n- a\n", &[]),
        Err(NoCriteria::Unclosed { line: 3 })
    );
}

#[test]
fn brackets_in_a_real_criterion_are_no_gaps() {
    for text in [
        "[Export](https://e.example) works",
        "Takes < 2 s",
        "`[1, two]`",
        "Returns Vec<String>",
    ] {
        assert_eq!(
            texts(&format!("## Acceptance criteria\n- {text}\n")).len(),
            1,
            "{text}"
        );
    }
}

#[test]
fn criteria_are_read_from_elements_stories_and_a_scripts_comments() {
    for spec in [
        "<success_criteria>\n- It grows\n-\u{a0}It ripens\n</success_criteria>\n<output>\nA summary\n</output>\n",
        r#"{"userStories": [{"acceptanceCriteria": ["It grows"]}, {"acceptanceCriteria": ["It ripens"]}]}"#,
        "## Verification\n```sh\n# 1. It grows\n# 2. It ripens\n```\n",
    ] {
        let texts: Vec<_> = criteria(spec, &[])
            .into_iter()
            .map(|found| found.text)
            .collect();
        assert_eq!(texts, ["It grows", "It ripens"], "{spec}");
    }
}
