//! What the effects tell beyond their kind, so that nobody has to search a command's text.

use super::commands::check;
use super::{at, class, effects};
use crate::guard::{Effect, Tamper};

#[test]
fn a_session_is_hidden_only_by_the_environment_of_our_own_command() {
    let with = "env -i ccc-hook interview close
        env - ccc-hook interview close
        /usr/bin/env  -u CLAUDE_CODE_SESSION_ID ccc-hook start x
        CLAUDE_CODE_SESSION_ID= ccc-hook start x
        unset CLAUDE_CODE_SESSION_ID; ccc-hook interview close
        export -n CLAUDE_CODE_SESSION_ID; ccc-hook interview close
        declare +x CLAUDE_CODE_SESSION_ID; ccc-hook interview close
        exec -c ccc-hook interview close
        doas ccc-hook interview close
        sudo sh -c 'ccc-hook interview close'";
    let without = "cd src && ccc-hook start 'Remove sudo from the installer'
        sudo ls && ccc-hook interview close
        env -u DEBUG ccc-hook interview close
        (unset CLAUDE_CODE_SESSION_ID); ccc-hook interview close
        env -i ccc-hook status";
    check(
        "feature",
        &Effect::Tamper(Tamper::HiddenSession),
        with,
        without,
    );
}

#[test]
fn a_breaking_change_is_declared_by_the_commit_itself() {
    let with = r"git commit -m x -m 'BREAKING CHANGE: y'
        git -C src commit -am 'BREAKING CHANGE: y'
        printf 'x\n\nBREAKING CHANGE: y' | git commit -F -
        echo 'BREAKING CHANGE: y' > /tmp/m; git commit -F /tmp/m";
    let without = "grep 'BREAKING CHANGE:' README.md && git commit -m x
        echo git commit -m 'BREAKING CHANGE: y'
        git commit --dry-run -m 'BREAKING CHANGE: y'";
    check("feature", &Effect::BreakingCommit, with, without);
    let heredoc = "git commit -m \"$(cat <<'E'\nx\n\nBREAKING CHANGE: y\nE\n)\"";
    for command in [heredoc, "git commit -F - <<'E'\nBREAKING CHANGE: y\nE"] {
        assert!(matches!(
            effects(command)[..],
            [
                Effect::MoveBranch(_),
                Effect::Commit,
                Effect::BreakingCommit
            ]
        ));
    }
}

#[test]
fn making_a_folder_is_told_from_filling_one() {
    assert_eq!(
        effects("/bin/mkdir -p docs > log"),
        [Effect::MakeFolder(at("docs")), Effect::Change(at("log"))]
    );
    assert!(
        effects("python -c \"import os; os.makedirs('docs')\"")
            .contains(&Effect::MakeFolder(at("docs")))
    );
    assert_eq!(
        effects("git clone https://example.com/docs"),
        [Effect::Change(at("docs"))]
    );
}

#[test]
fn a_block_has_its_own_input_output_and_redirects() {
    assert_eq!(
        effects("{ cd /tmp; ls; } > log"),
        [Effect::Change(at("log"))]
    );
    assert_eq!(
        class("while read f; do rm $f; done <<< .ccc-state.json"),
        "protected"
    );
    assert_eq!(class("{ echo npm publish; } | sh"), "high_risk");
    assert_eq!(class("echo npm publish; { echo ls; } | sh"), "read");
    assert_eq!(class("deploy() { ls; }"), "read");
}

#[test]
fn a_folder_that_is_made_for_a_file_is_judged_by_the_file() {
    let file = Effect::Change(at("docs/adr/0001.md"));
    assert_eq!(
        effects("mkdir -p docs/adr lib && echo x > docs/adr/0001.md"),
        [Effect::MakeFolder(at("lib")), file]
    );
}

#[test]
fn a_change_in_a_worktree_that_the_call_adds_counts_as_one_made_here() {
    let change = [Effect::Change(at("src/app.py"))];
    assert_eq!(
        effects("git worktree add ../wt -b impl && cd ../wt && sed -i s/1/2/ src/app.py"),
        change
    );
    assert_eq!(
        effects("git -C /other worktree add /wt && touch /wt/a"),
        [Effect::Change("/wt/a".into())]
    );
}

#[test]
fn production_data_is_named_by_a_host_or_a_database() {
    let with = "psql -h prod-db.example.com -c 'select * from users'
        psql \"$PROD_DATABASE_URL\" -c 'select 1'
        psql postgres://app@db.example.com/shop_production
        PGHOST=db.prod.example.com psql
        mysql --host=db.example.com shop_prod
        redis-cli -h cache.prod.example.com get a
        pg_dump -h prod-db.example.com shop
        ssh prod-1 psql shop
        sqlite3 storage/production.sqlite3 .tables";
    let without = "psql -d shop -f scripts/prod/report.sql
        psql shop -o /tmp/prod.csv -c 'select 1'
        psql -U prod_reader shop
        psql shop -c \"select * from flags where env = 'production'\"
        psql -h localhost shop_prod
        psql shop_prod_copy
        psql -h preprod.example.com products
        NODE_ENV=production psql shop
        redis-cli get prod:settings
        sqlite3 /srv/live/notes.db .tables
        sqlite3 /tmp/prod.db .tables";
    check("feature", &Effect::ProductionData, with, without);
}
