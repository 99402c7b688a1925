//! Both parsers give a script the structure that a shell would.

use std::time::{Duration, Instant};

use super::{Block, Command, Fallback, Joint, Redirect, Statement, tree};
use crate::guard::tests::labelled;

fn outline(statements: &[Statement]) -> String {
    let mut pieces = Vec::new();
    for statement in statements {
        pieces.push(match &statement.command {
            Command::Simple(words) => words.join(" "),
            Command::Block(Block::For { variable, values }, body) => {
                format!("For {variable}={}[{}]", values.join(","), outline(body))
            }
            Command::Block(block, body) => format!("{block:?}[{}]", outline(body)),
        });
        pieces.extend(statement.redirects.iter().map(|redirect| match redirect {
            Redirect::Word { operator, target } => format!("{operator}{target}"),
            Redirect::Heredoc { body, .. } => format!("<<{}", body.trim()),
        }));
        pieces.push(if statement.joint == Joint::Then {
            ";".to_owned()
        } else {
            format!("{:?}", statement.joint)
        });
    }
    pieces.join(" ").trim_end_matches(" ;").to_owned()
}

#[test]
fn the_tree_and_the_fallback_give_the_same_structure() {
    for (script, expected) in [
        ("a && b || c; d & e\nf", "a And b Or c ; d Background e ; f"),
        ("a &&\n b 2>&1 x | c", "a And b x 2>&1 Pipe c"),
        ("! a | b", "a Pipe b"),
        (
            "(a; { b && c; } > f) | d",
            "Subshell[a ; Group[b And c] >f] Pipe d",
        ),
        (
            "if a; then b; elif c; then d; else e; fi && f",
            "Conditional[a ; b ; c ; d ; e] And f",
        ),
        ("for n in 1 '2 3'; do a $n; done", "For n=1,'2 3'[a $n]"),
        ("for ((i = 0; i < 2; i++)); do a; done", "Conditional[a]"),
        ("while a; do b; done < f", "Conditional[a ; b] <f"),
        (
            "f() { a; }; function g { b; }",
            "Conditional[Group[a]] ; Conditional[Group[b]]",
        ),
        ("a <<E > f && b\ntext\nE\nc", "a <<text >f And b ; c"),
        ("a <<E | b\ntext\nE", "a <<text Pipe b"),
        ("X=1 a 'b; c' # d && e", "X=1 a 'b; c'"),
    ] {
        let parsed = tree::parse(script, Instant::now() + Duration::from_secs(60)).expect(script);
        assert_eq!(outline(&parsed), expected);
        assert_eq!(Vec::from_iter(Fallback::new(script)), parsed, "{script}");
    }
}

/// The fallback cuts a test in single brackets into words, and takes the patterns of a `case` for commands.
#[test]
fn they_agree_on_the_labelled_commands() {
    for (script, _) in labelled()
        .iter()
        .filter(|(script, _)| !script.contains("[ ") && !script.contains("case "))
    {
        if let Some(parsed) = tree::parse(script, Instant::now() + Duration::from_secs(60)) {
            assert_eq!(
                outline(&parsed),
                outline(&Vec::from_iter(Fallback::new(script)))
            );
        }
    }
}

#[test]
fn the_fallback_reads_what_is_no_script() {
    for (script, expected) in [
        ("a; fi ) b |", "a ; b Pipe"),
        ("(if a) b", "Subshell[Conditional[a]] ; b"),
        (
            "(case x in y) a;; esac; b) c",
            "Subshell[Conditional[case x in y ; a] ; b] ; c",
        ),
    ] {
        assert_eq!(outline(&Vec::from_iter(Fallback::new(script))), expected);
    }
}
