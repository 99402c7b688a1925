//! No text makes the guard panic, hang or lose sight of a risk.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;

use super::cases::labelled;
use super::{call, class, effects, read};
use crate::guard::Effect;
use crate::model::risk::Risk;

const FRAGMENTS: &str = "' \" ` $( ${ $(( ) } ( { , \\ \n ; | && < > << <<E E <( $X X= ~ * [ ] [[ \
    # é .. / - -c -e -i for in do done case esac eval bash python3 xargs find -exec rm cd git sudo \
    ssh psql open .ccc-state.json rtk -- delete stash drop commit -n --no-verify parallel ::: -I = \
    :// @ --context worktree";

fn commands(label: &str) -> Vec<String> {
    let cases = labelled()
        .into_iter()
        .filter(|(command, expected)| expected == label && !command.contains("cd "));
    cases.map(|(command, _)| command).collect()
}

#[test]
fn tests_and_patterns_run_only_what_they_substitute() {
    assert_eq!(
        effects("case $1 in\n deploy | rm) ls;; esac; [[ a > b ]]"),
        []
    );
    for command in [
        "case $(npm publish) in a) ;; esac",
        "case a in $(npm publish)) ;; esac",
        "case a in b) ls;; *) npm publish;; esac",
        "[[ -n $(npm publish) ]]",
        "(( $(npm publish) > 1 ))",
        "echo [[ && npm publish && echo ]]",
    ] {
        assert_eq!(class(command), "high_risk", "{command}");
    }
}

#[test]
fn tangles_hide_no_risk() {
    for tangle in [
        "ls | ",
        "$(",
        "( ",
        "\"$(",
        "${x:-",
        "eval ",
        "sudo ",
        "xargs ",
        "for a in b c; do ",
        "X=$X$X.; ",
        "{a,b}",
    ] {
        let tangle = tangle.repeat(3000);
        assert!(effects(&format!("npm publish\n{tangle}")).contains(&Effect::Risk(Risk::Release)));
    }
    for tangle in [
        "ls | ",
        "$(",
        "( ",
        "eval ",
        "sudo ",
        "for a in b c; do ",
        "{ ",
        "if ",
        "f() { ",
        "! ",
    ] {
        let effects = effects(&format!("{}npm publish", tangle.repeat(1000)));
        assert!(effects.contains(&Effect::Risk(Risk::Release)), "{tangle}");
    }
}

#[test]
fn blocks_inside_scripts_inside_blocks_fit_the_stack() {
    let level = format!("{}$(", "for a in b; do ( ".repeat(20));
    assert!(
        effects(&format!("{}npm publish", level.repeat(20))).contains(&Effect::Risk(Risk::Release))
    );
}

#[test]
fn many_findings_crowd_out_no_serious_one() {
    let noise: String = (0..700)
        .map(|n| format!("touch {n}.md /var/{n}; tool{n}\n"))
        .collect();
    let command = format!("{noise}npm publish; rm .ccc-state.json");
    let analysis = read(&command);
    assert!(analysis.findings.len() < 1100);
    assert!(
        analysis
            .findings
            .iter()
            .any(|found| found.effect == Effect::Risk(Risk::Release))
    );
    assert!(
        analysis
            .findings
            .iter()
            .any(|found| matches!(found.effect, Effect::Tamper(_)))
    );
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_text_hides_an_earlier_risk(text in prop::collection::vec(any::<char>(), 0..80)) {
        let command = format!("npm publish\n{}", String::from_iter(text));
        prop_assert!(effects(&command).contains(&Effect::Risk(Risk::Release)));
    }

    #[test]
    fn no_shell_shaped_text_hides_an_earlier_risk(
        parts in prop::collection::vec((select(Vec::from_iter(FRAGMENTS.split(' '))), select(&["", " "][..])), 0..40),
    ) {
        let text: String = parts.into_iter().flat_map(<[&str; 2]>::from).collect();
        let command = format!("npm publish\n{text}");
        for tool in ["Bash", "PowerShell"] {
            let effects = call(tool, json!({"command": command}));
            prop_assert!(effects.contains(&Effect::Risk(Risk::Release)));
        }
    }

    #[test]
    fn a_risk_stays_visible_among_harmless_commands(
        before in select(commands("read")),
        risky in select(commands("high_risk")),
        after in select(commands("read")),
        joiner in select(&["\n", "\ntrue && ", "\nfalse || ", "\nls; "][..]),
    ) {
        prop_assert_eq!(class(&format!("({before}\n){joiner}{risky}\n{after}")), "high_risk");
    }

    #[test]
    fn a_wrapper_that_we_do_not_know_hides_no_risk(
        wrapper in "[a-z]{2}zq( run| proxy| exec prj)?( -x| --level 3| --as=me)?( --)?",
        risky in select(&["git push -f", "rm -rf src", "npm publish", "sudo dropdb shop", "sh -c 'fly deploy'"][..]),
    ) {
        prop_assert_eq!(class(&format!("{wrapper} {risky}")), "high_risk");
    }

    #[test]
    fn a_quoted_command_is_data(command in select([commands("high_risk"), commands("protected")].concat())) {
        prop_assert_eq!(effects(&format!("echo '{}'", command.replace('\'', r"'\''"))), []);
    }
}
