use super::*;

fn unfenced(text: &str) -> Vec<&str> {
    let lines = Parsed::flat(text).lines.into_iter();
    lines
        .filter(|line| line.kind != Kind::Fenced)
        .map(|line| line.source)
        .collect()
}

#[test]
fn a_fence_closes_only_on_its_own_kind() {
    let text = "a\n````\n```\nb\n~~~~\n````\n```c```\nd\n~~~\ne";
    assert_eq!(unfenced(text), ["a", "```c```", "d"]);
    assert_eq!(Parsed::flat(text).unclosed, Some(8));
    assert_eq!(Parsed::flat("````\na\n```\n").unclosed, Some(0));
}

#[test]
fn read_flat_a_code_block_ends_at_the_next_fence() {
    for code in [
        "  ```\nx\n  ```",
        "  ```\n  x\n```",
        "```\nx\n      ```",
        "        ```\n        x\n        ```",
        "```sh\nx\n```text",
    ] {
        let text = format!("- a\n{code}\nb\n```\ny\n```\n");
        assert_eq!(unfenced(&text), ["- a", "b"], "{text}");
    }
}

#[test]
fn a_section_has_its_blocks_and_its_subsections() {
    let text = "# A\n\nOne\nExample:\ntwo\n\n- [x] *a*\n  - b\n\n**B**\n\n\
        | H | I |\n|-|-|\n| c | d |\n\n```\ncode\n```\n# C\n";
    let found = sections(text);
    let titles: Vec<_> = found.iter().map(|section| &section.title).collect();
    assert_eq!(titles, ["A", "B", "C"]);
    assert_eq!(
        found[0].entries,
        ["One\nExample:\ntwo", "a\nb", "B", "c\nd", "code"]
    );
    assert_eq!(found[1].entries, ["c\nd", "code"]);
}

#[test]
fn ticks_and_trailing_blanks_are_no_change() {
    assert_eq!(
        normalised("- [x] a  \n1. [X] b\n\n\n"),
        normalised("- [ ] a\n1. [ ] b")
    );
    assert_ne!(normalised("use a[x]"), normalised("use a[ ]"));
}
