//! The parser gives a script the structure that bash would, and gives any other text some.

use super::parser::MAX_NESTING;
use super::{Block, Command, MAX_WORDS, Redirect, Separator, Statement, parse};

/// The statements on one line. A here-document's body follows `<<`, or `<<'` if it is literal.
fn outline(statements: &[Statement]) -> String {
    let mut pieces = Vec::new();
    for statement in statements {
        pieces.push(match &statement.command {
            Command::Simple(words) => words.join(" "),
            Command::Test(words) => format!("Test[{}]", words.join(" ")),
            Command::Block(Block::For { variable, values }, body) => {
                format!("For {variable}={}[{}]", values.join(","), outline(body))
            }
            Command::Block(block, body) => format!("{block:?}[{}]", outline(body)),
        });
        pieces.extend(statement.redirects.iter().map(|redirect| match redirect {
            Redirect::Word { operator, target } => format!("{operator}{target}"),
            Redirect::Heredoc { body, expands } if *expands => format!("<<{}", body.trim()),
            Redirect::Heredoc { body, .. } => format!("<<'{}", body.trim()),
        }));
        pieces.push(match statement.separator {
            Separator::Sequence => ";".to_owned(),
            other => format!("{other:?}"),
        });
    }
    pieces.join(" ").trim_end_matches(" ;").to_owned()
}

#[track_caller]
fn check(script: &str, expected: &str) {
    assert_eq!(outline(&Vec::from_iter(parse(script))), expected);
}

#[test]
fn lists_and_pipelines() {
    check("a && b || c; d & e\nf", "a And b Or c ; d Background e ; f");
    check("a &&\n b 2>&1 x | c", "a And b x 2>&1 Pipe c");
    check("! a |& b", "a Pipe b");
    check("X=1 a 'b; c' # d && e", "X=1 a 'b; c'");
    check("a \\\n  b", "a b");
}

#[test]
fn blocks() {
    check(
        "(a; { b && c; } > f) | d",
        "Subshell[a ; Group[b And c] >f] Pipe d",
    );
    check(
        "if a; then b; elif c; then d; else e; fi && f",
        "Conditional[a ; b ; c ; d ; e] And f",
    );
    check("while a; do b; done < f", "Conditional[a ; b] <f");
    check("for n in 1 '2 3'; do a $n; done", "For n=1,'2 3'[a $n]");
    check("for n\nin 1\ndo a\ndone", "For n=1[a]");
    check(
        "for ((;i<2;)); do a; done",
        "Conditional[Test[((;i<2;))] ; a]",
    );
    check("time { a; }; time b", "Group[a] ; time b");
    check("echo if done }", "echo if done }");
}

#[test]
fn the_patterns_of_a_case_are_not_commands() {
    check(
        "case $x in\n rm | ls) a;;\n (done) b;&\n *) ;;&\nesac; c",
        "Conditional[Test[$x] ; Test[rm ls] ; a ; Test[done] ; b ; Test[*]] ; c",
    );
    check(
        "(case x in y) a;; esac) && b",
        "Subshell[Conditional[Test[x] ; Test[y] ; a]] And b",
    );
    check(
        "case a in b) case c in d) e;; esac;; f) g\nesac",
        "Conditional[Test[a] ; Test[b] ; Conditional[Test[c] ; Test[d] ; e] ; Test[f] ; g]",
    );
}

#[test]
fn functions() {
    check(
        "f() { a; }; function g { b; }",
        "Function[Group[a]] ; Function[Group[b]]",
    );
    check("function f ()\n\n( a ) > log", "Function[Subshell[a]] >log");
    check("f() if a; then b; fi", "Function[Conditional[a ; b]]");
}

#[test]
fn operators_inside_a_test_compare() {
    check("[[ a > b && ( c || d ) ]] && e", "Test[a b c d] And e");
    check(
        "[[ a == ' ]]' ||\n b =~ ^(c|d)$\n]]",
        "Test[a == ' ]]' b =~ ^ c d $]",
    );
    check("(( a << 2 ))\nb", "Test[(( a << 2 ))] ; b");
    check("[ a > b ]", "[ a ] >b");
}

#[test]
fn what_only_resembles_a_test_hides_no_command() {
    check("echo [[ && a && echo ]]", "echo [[ And a And echo ]]");
    check("[[ a; b ]]", "[[ a ; b ]]");
    check("[[ a\nb ]]", "[[ a ; b ]]");
    check("((a) | (b))", "Subshell[Subshell[a] Pipe Subshell[b]]");
}

#[test]
fn here_documents() {
    check("a <<E > f && b\ntext\nE\nc", "a <<text >f And b ; c");
    check("a <<A <<'B' | b\n1\nA\n2\nB\nc", "a <<1 <<'2 Pipe b ; c");
    check("a <<E && b '1\n2'\ntext\nE\nc", "a <<text And b '1\n2' ; c");
    check("a <<\"E\"F # it's\ntext\nEF\nb", "a <<'text ; b");
    check("a <<-E\n\ttext\n\tE\nb", "a <<text ; b");
    check("a <<E\n\tE\n'\nE\nb", "a <<E\n' ; b");
    check("a <<< b\nc", "a <<<b ; c");
}

#[test]
fn a_substitution_is_part_of_one_word() {
    for word in [
        "$(a; b)",
        "\"$(cat <<'E'\nit's )\nE\n)\"",
        "$(case x in y) a;; esac)",
        "$(echo case $x)",
        "$(a # )\n)",
        "$((1 << 2))",
        "${x:-a; b}",
        "<(a | b)",
        "`a; b`",
        "$'\\'; a'",
        "x=(a\nb)",
        "{1..\u{10ffff}}",
    ] {
        check(&format!("echo {word} && c"), &format!("echo {word} And c"));
    }
}

#[test]
fn a_syntax_error_hides_no_command() {
    check("a; fi ) b |", "a ; b Pipe");
    check("(if a) b", "Subshell[Conditional[a]] ; b");
    check("a;; b", "a ; b");
    check("case x in a b; esac", "Conditional[Test[x] ; a b]");
}

#[test]
fn nesting_is_bounded_and_loses_no_command() {
    let script = "{ ".repeat(100_000) + "a";
    let mut body = Vec::from_iter(parse(&script));
    for _ in 0..MAX_NESTING {
        let Command::Block(_, inner) = body.remove(0).command else {
            panic!("a block was expected");
        };
        body = inner;
    }
    assert_eq!(body[0].command, Command::Block(Block::Group, Vec::new()));
    assert_eq!(body.last().unwrap().command, Command::Simple(vec!["a"]));
}

#[test]
fn the_pieces_of_a_long_command_share_its_first_words() {
    let filler = " x".repeat(MAX_WORDS - 3);
    check(
        &format!("rm -r -f{filler} last"),
        &format!("rm -r -f{filler} ; rm -r -f last"),
    );
}
