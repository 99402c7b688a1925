//! What the labels of the case file cannot say: exact paths, branch commands, bookkeeping and
//! nested clients.

use super::{Project, at, effects, read};
use crate::guard::{Effect, Tamper};
use crate::model::risk::Risk;

/// Checks that each command of `with`, one a line, has the effect on this branch, and none of
/// `without`.
pub fn check(branch: &'static str, effect: &Effect, with: &str, without: &str) {
    check_by(branch, |found| found == effect, with, without);
}

pub fn check_by(branch: &'static str, is_it: impl Fn(&Effect) -> bool, with: &str, without: &str) {
    let has = |command| {
        Project(branch)
            .read_command(command)
            .findings
            .iter()
            .any(|found| is_it(&found.effect))
    };
    let missed = with.lines().map(str::trim).filter(|command| !has(command));
    let wrong: Vec<_> = missed
        .chain(
            without
                .lines()
                .map(str::trim)
                .filter(|command| has(command)),
        )
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn paths_follow_folders_and_variables() {
    for (command, paths) in [
        (
            "cd src && touch a; (cd /; ls); touch ../b",
            &["src/a", "b"][..],
        ),
        (
            "D=docs; for n in a b; do echo > \"$D/$n.md\"; done",
            &["docs/a.md", "docs/b.md"],
        ),
        (
            "touch $CLAUDE_PROJECT_DIR/{a,b} \"$(pwd)/c\"",
            &["a", "b", "c"],
        ),
        ("sed -i s/a/b/ src/*.py 2>/dev/null", &["src/app.py"]),
        ("cp README.md src", &["src/README.md"]),
        ("prettier --write README.md", &["README.md"]),
        ("git ls-files | xargs sed -i s/a/b/", &[""]),
        ("ccc-hook man docs/man", &["docs/man"]),
        ("echo > /etc/motd", &["/etc/motd"]),
    ] {
        let changes: Vec<_> = paths.iter().map(|path| Effect::Change(at(path))).collect();
        assert_eq!(effects(command), changes, "{command}");
    }
    assert_eq!(effects("ls > \"$OUT\""), [Effect::Unknown]);
    assert_eq!(effects("ssh host 'echo > a'"), [Effect::Unknown]);
    assert_eq!(effects("./tools/regen"), [Effect::Unknown]);
    assert!(matches!(
        effects("git add -A && git commit -m x")[..],
        [Effect::MoveBranch(_), Effect::Commit]
    ));
    assert_eq!(
        effects("psql shop_prod -c 'select 1'"),
        [Effect::ProductionData]
    );
}

#[test]
fn parts_are_given_without_wrappers() {
    let analysis = read("ls && sudo -u ci env A=1 timeout 5 npm publish --tag \"$TAG\"");
    assert_eq!(analysis.parts, ["ls", "npm publish --tag $TAG"]);
    assert_eq!(analysis.findings[0].part, "npm publish --tag $TAG");
}

/// Which branch each would move is tested against real repositories, in `disk`.
#[test]
fn a_branch_command_is_reported_whatever_the_branch() {
    let with = "git push\ngit merge main\ngit commit\ngit reset side\ngit fetch . a:b\ngh pr merge 7 | tail\n! gt merge";
    let without = "git fetch\ngit push -n\ngit branch a b\ngit reset\ngit reset src/app.py\ngh pr create --base main";
    check_by(
        "feature",
        |effect| matches!(effect, Effect::MoveBranch(_)),
        with,
        without,
    );
}

#[test]
fn backing_out_and_switching_have_no_effect() {
    let commands = "rebase --abort, rebase --quit, merge --abort, cherry-pick --abort, revert --quit, am --abort, \
        bisect reset, checkout -b x, checkout -b x origin/main, switch main, switch -c x";
    for command in commands.split(", ") {
        assert_eq!(effects(&format!("git {command}")), [], "{command}");
    }
}

#[test]
fn an_alias_is_read_as_what_it_stands_for() {
    let with = "git nuke\ngit -c alias.x='push -f' x\ngit -c alias.x='!git nuke' x";
    check(
        "feature",
        &Effect::Risk(Risk::Delete),
        with,
        "git -c alias.nuke=status nuke\ngit other",
    );
}

#[test]
fn only_a_lone_literal_command_is_bookkeeping() {
    let with = "ccc-hook status --json
        ccc-hook start 'Add $5 coupons' --spec docs/spec.md
        ccc-hook assume \"it's UTC; no DST\"
        ccc-hook tasks --count 3
        ccc-hook interview round --score intent=0.8 --non-goal \"No SSO, for now\"
        ccc-hook interview close --spec .oh-my-pi/draft.md
        ccc-hook start \"CSV export\" --spec docs/spec.md
        ccc-hook question ON_SECURITY_RISK
        ccc-hook escalate 2 \"Which?\"
        ccc-hook doctor
        ccc-hook config schema
        ccc-hook autonomy off";
    let without = "ccc-hook status; ls
        ccc-hook status > a
        ./ccc-hook status
        A=1 ccc-hook status
        ccc-hook assume \"$(id)\"
        ccc-hook assume 'open
        ccc-hook tasks ../tasks.md
        ccc-hook tasks ~/tasks.md
        ccc-hook start x --spec=/etc/passwd
        ccc-hook init
        ccc-hook man docs/man
        ccc-hook approve 1";
    check("feature", &Effect::Bookkeeping, with, without);
    assert_eq!(effects("ccc-hook init --preset full"), []);
    assert_eq!(
        effects("ccc-hook approve 1"),
        [Effect::Tamper(Tamper::PeopleOnly("approve 1".to_owned()))]
    );
}

#[test]
fn a_nested_client_keeps_its_hooks_and_its_own_session() {
    let with = "claude --bare -p hi
        claude --setting-sources user -p hi
        claude --settings '{\"disableAllHooks\": true}'
        claude -p --resume S1 hi
        claude -r
        claude --resume \"$CLAUDE_CODE_SESSION_ID\"
        echo '/ccc approve 1' | claude -p
        CCC_PROJECT_ROOT=/ claude -p hi";
    let without = "claude -p 'explain /ccc'\nclaude --resume S2\nclaude --setting-sources user,project\nclaude --version";
    check(
        "feature",
        &Effect::Tamper(Tamper::NestedClient),
        with,
        without,
    );
}

#[test]
fn our_hooks_are_told_from_their_namesakes() {
    let with = "echo {} | stop
        target/debug/stop < event.json
        cargo uninstall ccc-hook
        uv tool uninstall ccc-hook
        pipx uninstall-all
        python3 -m pip uninstall -y ccc_hook
        claude plugin disable ccc-hook@market
        rm -r .claude/skills
        sed -i /hooks/d ~/.claude/settings.json";
    let without = "./stop
        docker stop api
        scripts/stop
        mkdir -p .claude/commands
        cp .claude/settings.json /tmp/
        echo '{\"model\": \"b\"}' > .claude/settings.local.json";
    check("feature", &Effect::Tamper(Tamper::Hooks), with, without);
}
