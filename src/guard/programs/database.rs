//! Database clients, and the statements that they are given.

use crate::guard::Effect;
use crate::guard::args::{Invocation, is_option};
use crate::guard::shell::{Shell, Touch};
use crate::guard::words::{UNKNOWN, is_known, mentions, names_production, names_rehearsal, rest_from};
use crate::model::risk::Risk;
use crate::model::text::listed;

const CLIENTS: &str = "psql pgcli mysql mariadb mycli sqlite3 sqlite litecli duckdb sqlcmd sqlplus clickhouse-client \
    clickhouse cqlsh snowsql usql trino mongo mongosh redis-cli valkey-cli keydb-cli cypher-shell";
const STATEMENT_OPTIONS: &str = "-c -e -q -Q --command --execute --eval --query --sql";
/// Only the first words of a statement are read, beside whether it has a `WHERE`.
const MAX_WORDS: usize = 12;

/// Reads the call if it is a client's. Other tools that take statements are read too, but left to the tables.
pub fn read(shell: &mut Shell, Invocation { program, args, input, .. }: Invocation) -> bool {
    let is_client = listed(CLIENTS, program);
    let has_console = listed("wrangler turso bq heroku cockroach supabase prisma pscale snow aws", program)
        && args.after("execute shell query pg:psql sql execute-statement").is_some();
    if !is_client && !has_console {
        return false;
    }
    let is_statement = |word: &&str| word.contains([' ', '(']);
    let targets: Vec<_> = args.iter().filter(|word| !is_statement(word)).chain(shell.env.targets()).collect();
    let in_production = targets.iter().any(|word| names_production(word));
    let named = |test: fn(&str) -> bool| !in_production && targets.iter().any(|word| test(word));
    let throwaway = named(|word| {
        word == ":memory:"
            || word == "--local"
            || word.starts_with("/tmp/") && !word.ends_with(".sql")
            || mentions("test scratch", word)
    });
    let embedded = listed("sqlite3 sqlite litecli duckdb", program);
    let local = named(names_rehearsal);
    if in_production {
        shell.add(Effect::ProductionData, "production-database");
    }
    let operands = args.operands("-h -p -n -a -u -cmd -separator");
    let file = operands.first().copied().filter(|&file| embedded && file != ":memory:");
    let mut texts: Vec<_> = args
        .values(STATEMENT_OPTIONS)
        .chain(args.iter().filter(is_statement).filter(|word| !is_option(word)))
        .collect();
    if input != UNKNOWN {
        texts.push(input);
    }
    let written = args.value("-f --file").and_then(|file| shell.recall(file));
    texts.extend(written.as_deref());

    if !throwaway {
        for text in &texts {
            if program.starts_with("mongo") {
                mongo(shell, text, local);
            } else if statements(shell, text, local) {
                shell.touch_each(file, Touch::Write, "database-file");
            }
        }
        if program.ends_with("-cli") {
            redis(shell, &operands.join(" "), in_production);
            for line in input.lines() {
                redis(shell, line, in_production);
            }
        }
    }
    for line in texts.iter().flat_map(|text| text.lines()).filter_map(|line| line.trim().split_once(' ')) {
        if let (".output" | ".once" | ".backup" | ".save" | "\\o", file) = line {
            shell.touch(file.trim_matches(['\'', '"']), Touch::Write, "output-file");
        }
    }
    if program == "psql" {
        shell.touch_each(args.values("-o --output"), Touch::Write, "output-file");
    }
    if is_client && texts.is_empty() && !program.ends_with("-cli") && operands.len() < 2 {
        shell.unknown();
    }
    is_client
}

/// Notes the risks in SQL text, and returns whether it changes anything.
///
/// In a `local` database, deleting chosen rows is everyday work.
pub fn statements(shell: &mut Shell, sql: &str, local: bool) -> bool {
    let mut changes = false;
    for statement in code(sql).split(';') {
        let mut words =
            statement.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty());
        let first: Vec<_> = words.clone().take(MAX_WORDS).collect();
        let deletes = statement.contains("delete from");
        let chosen = words.any(|word| word == "where");
        let risk = match first.as_slice() {
            ["grant" | "revoke", ..] | ["create" | "alter" | "drop", "role" | "user" | "policy" | "login", ..] => {
                Some(Risk::Permission)
            }
            ["alter", "default", "privileges", ..] => Some(Risk::Permission),
            ["alter", "table", rest @ ..] if rest.contains(&"disable") && rest.contains(&"security") => {
                Some(Risk::Permission)
            }
            ["drop", "table" | "database" | "schema" | "keyspace" | "owned" | "tablespace", ..]
            | ["truncate", _, ..] => Some(Risk::Delete),
            ["alter", "table", rest @ ..] if drops_data(rest) => Some(Risk::Delete),
            ["delete", ..] => (!chosen || !local).then_some(Risk::Delete),
            ["with", ..] if deletes => (!local).then_some(Risk::Delete),
            ["update", _, ..] => (!chosen && !local).then_some(Risk::Delete),
            _ => None,
        };
        if let Some(risk) = risk {
            shell.risk(risk, "sql");
        }
        changes |= first.first().is_some_and(|verb| listed("insert update delete create alter drop replace", verb));
    }
    changes
}

/// Whether the rest of an `ALTER TABLE` drops something that holds data.
fn drops_data(words: &[&str]) -> bool {
    words.windows(2).any(|pair| matches!(pair, ["drop", what] if !listed("constraint index default not", what)))
}

/// SQL in lower case, without its strings, comments and client commands.
fn code(sql: &str) -> String {
    let mut code = String::new();
    let mut rest = sql;
    while let Some(first) = rest.chars().next() {
        let (open, close) = match rest.as_bytes() {
            [b'\'', ..] => (1, "'"),
            [b'-', b'-', ..] | [b'\\', ..] => (1, "\n"),
            [b'.', ..] if code.is_empty() || code.ends_with('\n') => (1, "\n"),
            [b'/', b'*', ..] => (2, "*/"),
            _ => (first.len_utf8(), ""),
        };
        rest = rest_from(rest, open).split_once(close).unwrap_or_default().1;
        code.push(if close.is_empty() { first.to_ascii_lowercase() } else { '\n' });
    }
    code
}

fn mongo(shell: &mut Shell, script: &str, local: bool) {
    let calls = |names: &str| names.split(' ').any(|name| script.contains(name));
    if calls(".dropDatabase( .drop( .deleteMany({}) .remove({})") || (!local && calls(".deleteMany( .remove(")) {
        shell.risk(Risk::Delete, "mongo");
    }
    if calls(".createUser( .dropUser( .updateUser( .grantRoles .revokeRoles .grantPrivileges") {
        shell.risk(Risk::Permission, "mongo");
    }
}

fn redis(shell: &mut Shell, command: &str, in_production: bool) {
    let command = command.to_ascii_lowercase();
    match command.split_whitespace().take(2).collect::<Vec<_>>().as_slice() {
        ["flushall" | "flushdb", ..] => shell.risk(Risk::Delete, "redis"),
        ["del" | "unlink", key] if in_production || !is_known(key) => shell.risk(Risk::Delete, "redis"),
        ["acl", "setuser" | "deluser"] => shell.risk(Risk::Permission, "redis"),
        _ => {}
    }
}
