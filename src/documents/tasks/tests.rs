use super::*;

fn listing(text: &str) -> Listing {
    read("tasks.md", text).unwrap_or_else(|why| panic!("{why:?}: {text}"))
}

fn titles(text: &str) -> Vec<String> {
    listing(text)
        .tasks
        .into_iter()
        .map(|task| task.title)
        .collect()
}

fn each<T>(text: &str, field: fn(Listed) -> T) -> Vec<T> {
    listing(text).tasks.into_iter().map(field).collect()
}

#[test]
fn a_plain_checklist_keeps_the_titles_that_states_hold() {
    let list = "# Tasks\n\n* [X] **One** `a`\n  wraps\n  - [x] detail [checkpoint]\n\n\
        -[ ] Two **[Checkpoint]**  ends\nlazily\n\
        2) [~] Three\n- note\n  - [] Four\n- [x](link)\n- [ ]* 5. Five\n  **bold** detail\n";
    assert_eq!(
        titles(list),
        [
            "**One** `a` wraps",
            "Two ends",
            "Three",
            "Four",
            "* 5. Five"
        ]
    );
    assert_eq!(
        each(list, |task| task.checkpoint),
        [true, true, false, false, false]
    );
    assert_eq!(
        each(list, |task| task.ticked),
        [true, false, false, false, false]
    );
    assert_eq!(each(list, |task| task.line), [3, 7, 9, 11, 13]);
}

#[test]
fn boxes_are_read_as_people_type_them() {
    for list in [
        "- [ ] a\n- **[ ] b**\n",
        "1.1. [ ] a\n1.2. [ ] b\n",
        "- [✓] a\n- ☐ b\n",
        "To do\n\n    - [ ] a\n    - [ ] b\n",
        "<details>\n- [ ] a\n- [ ] b\n</details>\n",
        "# Task 12: Export\n\n- [ ] a\n- [ ] b\n",
        "## Phase 1\n- [ ] a\n## Phase 2: Verification\n- [ ] b\n",
        "## Code\n- [ ] a\n## Testing\n- [ ] b\n",
    ] {
        assert_eq!(titles(list), ["a", "b"], "{list}");
    }
}

#[test]
fn a_task_has_its_details_and_is_open_while_one_of_them_is() {
    let list = "# Export\n## Writer\n- Rows\n  - [x] Add it\n    - [ ] Quote commas\n\n---\n";
    let task = Listed {
        stated: Default::default(),
        title: "Add it".into(),
        text: "  - [x] Add it\n    - [ ] Quote commas".into(),
        section: "Export > Writer > Rows".into(),
        ticked: false,
        checkpoint: false,
        line: 4,
    };
    assert_eq!(
        listing(list),
        Listing {
            tasks: vec![task],
            form: Form::Boxes,
            left_out: Vec::new()
        }
    );
}

#[test]
fn a_parent_that_only_groups_is_no_task_and_hands_on_its_checkpoint() {
    for margin in ["", "  "] {
        let list = format!(
            "- [ ] 1. Data [checkpoint]\n{margin}- [ ] 1.1 a\n{margin}- [ ] 1.2 b\n- [ ] 2. c\n"
        );
        assert_eq!(titles(&list), ["1.1 a", "1.2 b", "2. c"]);
        assert_eq!(each(&list, |task| task.checkpoint), [false, true, false]);
        assert_eq!(each(&list, |task| task.section), ["1. Data", "1. Data", ""]);
        assert_eq!(
            listing(&list).left_out,
            [LeftOut {
                line: 1,
                count: 1,
                why: LeftOutReason::Grouping
            }]
        );
    }
}

#[test]
fn a_parent_with_work_of_its_own_is_a_task() {
    assert_eq!(
        titles("- [ ] 1. Save\n  - Write the file\n  - _Requirements: 1_\n- [ ] 1.1 Test it\n"),
        ["1. Save", "1.1 Test it"]
    );
    assert_eq!(
        titles("- [ ] Task 1: Save\n  - [ ] 1.1 Write the file\n"),
        ["Task 1: Save"]
    );
}

#[test]
fn what_is_left_out_is_named() {
    let other = |heading: &str| LeftOutReason::OtherChecklist {
        heading: heading.into(),
    };
    for (rest, line, why) in [
        ("<!--\n- [ ] x\n- [ ] y\n-->\n", 5, LeftOutReason::InComment),
        (
            "```md\n```md\n- [ ] x\n```\n- [ ] y\n```\n",
            6,
            LeftOutReason::InCode,
        ),
        ("> - [ ] x\n> - [ ] y\n", 4, LeftOutReason::InQuotation),
        (
            "## Definition of done\n- [ ] x\n- [ ] y\n",
            5,
            other("Definition of done"),
        ),
        (
            "**Acceptance criteria:**\n- [ ] x\n- [ ] y\n",
            5,
            other("Acceptance criteria:"),
        ),
        (
            "## Dev notes\n### Browsers\n- [ ] x\n- [ ] y\n",
            6,
            other("Dev notes"),
        ),
    ] {
        let list = format!("## Tasks\n- [ ] a\n\n{rest}");
        assert_eq!(titles(&list), ["a"]);
        assert_eq!(
            listing(&list).left_out,
            [LeftOut {
                line,
                count: 2,
                why
            }]
        );
    }
}

#[test]
fn task_headings_have_their_steps_as_details() {
    let plan = "# Plan\n### Task 1: a\n- [x] Step 1\n### Task 2: b [checkpoint]\n- [x] Step 1\n\
        - [ ] Step 2\n\
        ### Task 3: c ✅\n## Summary\nDone.\n";
    assert_eq!(listing(plan).form, Form::Headings);
    assert_eq!(titles(plan), ["Task 1: a", "Task 2: b", "Task 3: c"]);
    assert_eq!(
        each(plan, |task| (task.ticked, task.checkpoint)),
        [(true, false), (false, true), (true, false)]
    );
    let labels = "**Task 1: a**\n\n**Files:**\n- one\n\n**Task 2: b**\n";
    assert_eq!(
        each(labels, |task| task.text),
        ["**Task 1: a**\n\n**Files:**\n- one", "**Task 2: b**"]
    );
}

#[test]
fn a_plans_steps_are_its_tasks() {
    for (body, first) in [
        ("## Step 1: a\n1. x\n## Step 2: b\n", "Step 1: a"),
        (
            "## Phase 1\n### 1.1 a\n### Phase 1 files\n## Phase 2: b\n",
            "1.1 a",
        ),
        ("## Changes\n### 1. a\n#### 1. x\n### 2. b\n", "1. a"),
        ("## 1. a\n## 2. b\n", "1. a"),
        ("## Approach\n**1. a**\n\n**2. b**\n", "1. a"),
        ("## Steps\n1. **a**\n   - x\n2. b\n", "a"),
        (
            "## Tasks\n| ID | Task |\n|-|-|\n| 1 | a |\n| 2 | b |\n",
            "1 | a",
        ),
        ("## Changes\n### `a.rs`\n- x\n### `b.rs`\n", "`a.rs`"),
        (
            "## Proposed fix\n**Step 1.** a\n\n**Files:**\n- x\n\n**Step 2.** b\n",
            "Step 1. a",
        ),
        (
            "## Files to modify\n### `a.rs`\n- x\n### `b.rs`\n",
            "`a.rs`",
        ),
        (
            "## Sorting\n### Step 1: x\n### Step 2: y\n## Phase 1: a\n## Phase 2: b\n",
            "Phase 1: a",
        ),
        (
            "## Server\n### Step 1: a\n## Client changes\n### Step 2: b\n",
            "Step 1: a",
        ),
        (
            "## Steps\n1. a\n2. b\n## Status\n- [x] Built\n- [x] Linted\n",
            "a",
        ),
        (
            "## Steps\n**Step 1: a**\n\n**Step 2:** b\n\n**Step 2** is slow.\n",
            "Step 1: a",
        ),
        ("## 1. Data\n### 1.1 a\n## 2. b\n", "1.1 a"),
        (
            "## Implementation strategy\n### Phase 1: a\n### Phase 2: b\n",
            "Phase 1: a",
        ),
        ("## Changes\n- a\n- b\n", "a"),
    ] {
        let plan =
            format!("# Export\n## Context\n1. Slow\n\n{body}\n## Verification\n- [ ] It runs\n");
        assert_eq!(
            (
                listing(&plan).form,
                titles(&plan).len(),
                titles(&plan)[0].as_str()
            ),
            (Form::Steps, 2, first),
            "{plan}"
        );
    }
}

#[test]
fn a_plans_checks_are_not_taken_for_steps_that_cannot_be_read() {
    let plan = "## Approach\nRewrite it.\n## Verification\n- [ ] It runs\n";
    let checks = LeftOut {
        line: 4,
        count: 1,
        why: LeftOutReason::OtherChecklist {
            heading: "Verification".into(),
        },
    };
    assert_eq!(read("plan.md", plan), Err(Unreadable::AllLeftOut(checks)));
}

#[test]
fn sections_that_are_numbered_like_the_steps_are_named() {
    let plan = "## Server changes\n### 1. a\n## The client\n### 1. b\n### 2. c\n";
    assert_eq!(
        listing(plan).left_out[1..],
        [LeftOut {
            line: 4,
            count: 2,
            why: LeftOutReason::OtherForm
        }]
    );
}

#[test]
fn remarks_and_checks_are_no_steps() {
    for text in [
        "## A library\nImplementation:\n- It uses macros\n",
        "## Verification\n### Build steps\n1. Run make\n",
    ] {
        assert_eq!(read("plan.md", text), Err(Unreadable::NoTasks), "{text}");
    }
}

#[test]
fn what_cannot_be_read_says_where() {
    let report = "# Survey\n## 1. Purpose\n## 2. Results\n- Slow\n";
    assert_eq!(read("tasks.md", report), Err(Unreadable::NoTasks));
    assert_eq!(
        read("tasks.md", "- [ ] a\n\n```\n- [ ] b\n"),
        Err(Unreadable::Unclosed { line: 3 })
    );
    let in_code = LeftOut {
        line: 2,
        count: 1,
        why: LeftOutReason::InCode,
    };
    assert_eq!(
        read("tasks.md", "```\n- [ ] a\n```\n"),
        Err(Unreadable::AllLeftOut(in_code))
    );
    assert!(matches!(
        read("tasks.json", "{\n\"tasks\": [,]}"),
        Err(Unreadable::NotJson { line: 2, .. })
    ));
    assert_eq!(
        read("tasks.json", "{\"tasks\": [\n{\"label\": \"build\"}]}"),
        Err(Unreadable::Untitled { line: 2 })
    );
}

#[test]
fn task_masters_file_is_read_with_or_without_tags() {
    let tasks = r#"{"tasks": [{"title": "a", "status": "done"},
        {"title": "b", "details": "Thin it.", "subtasks": [{"title": "Read it"}]},
        {"title": "c", "status": "cancelled"}]}"#;
    let untagged = read("tasks.json", tasks).unwrap();
    let found: Vec<_> = untagged
        .tasks
        .iter()
        .map(|task| (task.text.as_str(), task.ticked, task.line))
        .collect();
    assert_eq!(
        found,
        [
            ("a", true, 1),
            ("b\nDetails: Thin it.\n- [ ] Read it", false, 2)
        ]
    );
    assert_eq!(
        untagged.left_out,
        [LeftOut {
            line: 3,
            count: 1,
            why: LeftOutReason::SetAside
        }]
    );

    let tagged = read(
        "tasks.json",
        &format!(r#"{{"beta": {{"tasks": [{{"title": "z"}}]}}, "master": {tasks}}}"#),
    )
    .unwrap();
    assert_eq!(
        (tagged.tasks.len(), tagged.tasks[0].section.as_str()),
        (2, "master")
    );
    assert_eq!(
        tagged.left_out[0],
        LeftOut {
            line: 1,
            count: 1,
            why: LeftOutReason::OtherTag { tag: "beta".into() }
        }
    );
}

#[test]
fn elements_are_the_tasks_and_their_criteria_are_not() {
    let plan = "<tasks>\n<task type=\"auto\">\n  <name>Sow if a < b</name>\n</task>\n\
        <task type=\"checkpoint:human-verify\">\n  <what-built>The beds</what-built>\n</task>\n</tasks>\n\n\
        <success_criteria>\n- [ ] It grows\n</success_criteria>\n";
    assert_eq!(titles(plan), ["Sow if a < b", "The beds"]);
    assert_eq!(each(plan, |task| task.checkpoint), [false, true]);
    assert_eq!(
        read("plan.md", "\n<task>\n<name>Sow</name>\n"),
        Err(Unreadable::Unclosed { line: 2 })
    );
}

#[test]
fn stories_come_in_the_order_of_their_priority() {
    let stories = r#"{"userStories": [
        {"title": "Reap", "priority": 2, "passes": false, "acceptanceCriteria": ["It is dry"]},
        {"title": "Sow", "priority": 1, "passes": true}]}"#;
    let tasks = read("prd.json", stories).unwrap().tasks;
    assert_eq!((tasks[0].title.as_str(), tasks[0].ticked), ("Sow", true));
    assert_eq!(tasks[1].text, "Reap\n- It is dry");
    let in_markdown = "### US-1: Sow\n**Acceptance criteria**\n- [ ] a\n- [ ] b\n### US-2: Reap\n";
    assert_eq!(titles(in_markdown), ["US-1: Sow", "US-2: Reap"]);
}

#[test]
fn what_is_not_to_be_done_is_no_task() {
    for other in [
        "- [ ] Weed (out of scope)\n",
        "- [ ] Weed — SKIPPED\n",
        "\n## Status\n- [ ] Drafted\n",
        "\nFor example:\n\n    - [ ] Weed\n",
    ] {
        let found = listing(&format!("- [ ] List skipped rows\n{other}"));
        assert_eq!((found.tasks.len(), found.left_out.len()), (1, 1), "{other}");
    }
    let described = "- [ ] 1. Beds\n  - All of wood\n- [ ] 1.1 Saw\n";
    assert_eq!(
        each(described, |task| task.text),
        ["- [ ] 1.1 Saw\n  - All of wood"]
    );
}

#[test]
fn a_list_beside_the_boxes_is_work_too() {
    assert_eq!(
        titles("## Progress\n- [x] Sow\n## Next tasks\n1. Weed\n2. Reap\n"),
        ["Sow", "Weed", "Reap"]
    );
}

#[test]
fn a_free_form_plan_is_never_certain_and_a_guess_is_refused() {
    let plan = listing("## Step 1: Sow\n## Step 2: Reap\n## Fences\nMend them.\n");
    assert!(!plan.is_certain() && listing("- [ ] Sow\n").is_certain());
    assert_eq!(
        plan.left_out[0].why,
        LeftOutReason::Section {
            heading: "Fences".into()
        }
    );
    let design = "## Soil\nClay.\n## Beds\nFour.\n## API changes\n- `sow` takes a date\n";
    assert!(matches!(
        read("design.md", design),
        Err(Unreadable::Uncertain(_))
    ));
}
