//! Database clients, and the statements that they are given.

use crate::guard::args::{Args, Invocation, is_option};
use crate::guard::simulation::{FileOp, Machine, Shell};
use crate::guard::words::{
    TRUNCATED, UNKNOWN, contains_any, file_name, is_known, mentions, names_non_production,
    names_production,
};
use crate::guard::{Effect, target};
use crate::model::risk::Risk;
use crate::model::text::is_listed;
use crate::shell::substring::rest_from;

const CLIENTS: &str = "psql pgcli mysql mariadb mycli sqlite3 sqlite litecli duckdb sqlcmd sqlplus \
    clickhouse-client clickhouse cqlsh snowsql usql trino mongo mongosh redis-cli valkey-cli \
    keydb-cli cypher-shell";
const TOOLS_WITH_CONSOLE: &str =
    "wrangler turso bq heroku cockroach supabase prisma pscale snow aws";
const CONSOLE_VERBS: &str = "execute shell query pg:psql sql execute-statement";
const EMBEDDED: &str = "sqlite3 sqlite litecli duckdb";
const DUMPERS: &str = "pg_dump pg_dumpall mysqldump mariadb-dump mongodump mongoexport";
const STATEMENT_OPTIONS: &str = "-c -e -q -Q --command --execute --eval --query --sql";
/// Only the first words of a statement are read, beside whether it has a `WHERE` and all of an
/// `ALTER`.
const MAX_WORDS: usize = 12;

/// Reads the call if it is a client's. Other tools that take statements are read too, but left to
/// the tables.
pub fn read(shell: &mut Shell, call: Invocation) -> bool {
    let Invocation { program, args, .. } = call;
    let is_client = is_client(program);
    let has_console = is_listed(TOOLS_WITH_CONSOLE, program) && args.after(CONSOLE_VERBS).is_some();
    if !is_client && !has_console {
        return false;
    }
    let operands = args.operands("-h -p -n -a -u -cmd -separator");
    let file = match operands.first() {
        Some(&file) if is_listed(EMBEDDED, program) && file != ":memory:" => Some(file),
        _ => None,
    };
    let database = Database::of(shell, args, file);
    note_production(shell, program, args);
    let scripts = scripts(shell, call);

    if database != Database::Throwaway {
        let is_local = database == Database::Local;
        for script in &scripts {
            if program.starts_with("mongo") {
                mongo(shell, script, is_local);
            } else if statements(shell, script, is_local) {
                shell.modify_each(file, FileOp::Write, "database-file");
            }
        }
        if is_redis(program) {
            let in_production = database == Database::Production;
            redis(shell, &operands.join(" "), in_production);
            for line in call.input.lines() {
                redis(shell, line, in_production);
            }
        }
    }
    for script in &scripts {
        note_output_files(shell, script);
    }
    if program == "psql" {
        shell.modify_each(args.values("-o --output"), FileOp::Write, "output-file");
    }
    if is_client && scripts.is_empty() && !is_redis(program) && operands.len() < 2 {
        shell.unknown();
    }
    is_client
}

/// What the words of a command say of the database that it opens.
#[derive(Clone, Copy, PartialEq)]
enum Database {
    Production,
    /// Temporary or for tests: nothing in it is worth keeping.
    Throwaway,
    /// On this machine, or for development or staging.
    Local,
    Unknown,
}

impl Database {
    /// `file` is the database of an embedded client. Unlike other paths, it does name the target.
    fn of(shell: &Shell, args: Args, file: Option<&str>) -> Self {
        let mut names = target::names(args, &shell.env);
        names.extend(file.map(file_name));
        let is_temporary = file
            .is_some_and(|file| file.starts_with("/tmp/") || mentions("test tests scratch", file))
            || args
                .iter()
                .any(|word| word == ":memory:" || word == "--local");
        if target::is_production(args, &shell.env) {
            Self::Production
        } else if is_temporary || names.iter().any(|name| mentions("test scratch", name)) {
            Self::Throwaway
        } else if names.into_iter().any(names_non_production) {
            Self::Local
        } else {
            Self::Unknown
        }
    }
}

/// The statements that a client is given: in options, as operands, on its input or in a file.
fn scripts(shell: &mut Shell, Invocation { args, input, .. }: Invocation) -> Vec<String> {
    let operands = args
        .iter()
        .filter(|word| word.contains([' ', '(']) && !is_option(word));
    let mut scripts: Vec<_> = args
        .values(STATEMENT_OPTIONS)
        .chain(operands)
        .map(str::to_owned)
        .collect();
    if input != UNKNOWN {
        scripts.push(input.to_owned());
    }
    if let Some(file) = args.value("-f --file") {
        scripts.extend(shell.written_content(file));
    }
    scripts
}

/// Notes the files that a client's own commands write, such as `.output` of `sqlite3`.
fn note_output_files(shell: &mut Shell, script: &str) {
    for line in script.lines() {
        if let Some((".output" | ".once" | ".backup" | ".save" | "\\o", file)) =
            line.trim().split_once(' ')
        {
            shell.modify(file.trim_matches(['\'', '"']), FileOp::Write, "output-file");
        }
    }
}

fn is_redis(client: &str) -> bool {
    client.ends_with("-cli")
}

/// Notes a dump of production's data. Where it is written is for others to read.
pub fn dump(shell: &mut Shell, Invocation { program, args, .. }: Invocation) {
    if is_listed(DUMPERS, program) {
        note_production(shell, program, args);
    }
}

pub fn is_client(program: &str) -> bool {
    is_listed(CLIENTS, program)
}

/// Notes a database whose host or name is production's. A copy of it is not, nor is one on this
/// machine's own server.
fn note_production(shell: &mut Shell, program: &str, args: Args) {
    let mut names = target::names(args, &shell.env);
    if is_listed(EMBEDDED, program) {
        let file = args
            .operands("-cmd -separator")
            .first()
            .copied()
            .filter(|file| !file.starts_with("/tmp/"));
        names = file.map(file_name).into_iter().collect();
    } else if is_redis(program) {
        // The operands of these are commands and keys.
        names = target::names(args.split_options("-h -p -n -a -u").0, &shell.env);
    }
    let is_production = names
        .iter()
        .any(|name| names_production(name) && !names_copy(name));
    let is_localhost = names
        .iter()
        .any(|name| name.starts_with("localhost") || name.starts_with("127.0.0.1"));
    let is_here = (shell.env.machine == Machine::Local && is_localhost) || args.has("--local");
    if is_production && !is_here && !args.has("--help --version") {
        shell.add(Effect::ProductionData, "production-database");
    }
}

fn names_copy(name: &str) -> bool {
    names_non_production(name) || mentions("copy clone backup snapshot dump restore", name)
}

/// Notes the risks in SQL text, and returns whether it changes anything.
///
/// In a `local` database, deleting chosen rows is everyday work.
pub fn statements(shell: &mut Shell, sql: &str, local: bool) -> bool {
    if sql.contains(TRUNCATED) {
        shell.cut_short();
    }
    let mut changes = false;
    for statement in sql_code(sql).split(';') {
        let mut words = statement
            .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
            .filter(|word| !word.is_empty());
        let limit = if words.clone().next() == Some("alter") {
            usize::MAX
        } else {
            MAX_WORDS
        };
        let first: Vec<_> = words.clone().take(limit).collect();
        let deletes = statement.contains("delete from");
        let has_where = words.any(|word| word == "where");
        let risk = match first.as_slice() {
            ["grant" | "revoke", ..]
            | [
                "create" | "alter" | "drop",
                "role" | "user" | "policy" | "login",
                ..,
            ] => Some(Risk::Permission),
            ["alter", "default", "privileges", ..] => Some(Risk::Permission),
            ["alter", "table", rest @ ..]
                if rest.contains(&"disable") && rest.contains(&"security") =>
            {
                Some(Risk::Permission)
            }
            [
                "drop",
                "table" | "database" | "schema" | "keyspace" | "owned" | "tablespace",
                ..,
            ]
            | ["truncate", _, ..] => Some(Risk::Delete),
            ["alter", "table", rest @ ..] if drops_data(rest) => Some(Risk::Delete),
            ["delete", ..] if !has_where || !local => Some(Risk::Delete),
            ["with", ..] if deletes && !local => Some(Risk::Delete),
            ["update", _, ..] if !has_where && !local => Some(Risk::Delete),
            _ => None,
        };
        if let Some(risk) = risk {
            shell.risk(risk, "sql");
        }
        changes |= first
            .first()
            .is_some_and(|verb| is_listed("insert update delete create alter drop replace", verb));
    }
    changes
}

/// Whether the rest of an `ALTER TABLE` drops something that holds data.
fn drops_data(words: &[&str]) -> bool {
    words.windows(2).any(
        |pair| matches!(pair, ["drop", what] if !is_listed("constraint index default not", what)),
    )
}

/// SQL in lower case, without its strings, comments and client commands.
fn sql_code(sql: &str) -> String {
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
        rest = rest_from(rest, open)
            .split_once(close)
            .unwrap_or_default()
            .1;
        code.push(if close.is_empty() {
            first.to_ascii_lowercase()
        } else {
            '\n'
        });
    }
    code
}

fn mongo(shell: &mut Shell, script: &str, local: bool) {
    if contains_any(script, ".dropDatabase( .drop( .deleteMany({}) .remove({})")
        || (!local && contains_any(script, ".deleteMany( .remove("))
    {
        shell.risk(Risk::Delete, "mongo");
    }
    if contains_any(
        script,
        ".createUser( .dropUser( .updateUser( .grantRoles .revokeRoles .grantPrivileges",
    ) {
        shell.risk(Risk::Permission, "mongo");
    }
}

fn redis(shell: &mut Shell, command: &str, in_production: bool) {
    let command = command.to_ascii_lowercase();
    match command
        .split_whitespace()
        .take(2)
        .collect::<Vec<_>>()
        .as_slice()
    {
        ["flushall" | "flushdb", ..] => shell.risk(Risk::Delete, "redis"),
        ["del" | "unlink", key] if in_production || !is_known(key) => {
            shell.risk(Risk::Delete, "redis")
        }
        ["acl", "setuser" | "deluser"] => shell.risk(Risk::Permission, "redis"),
        _ => {}
    }
}
