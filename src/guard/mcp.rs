//! MCP tools, read by the verb and the nouns in their names.

use serde_json::Value;

use super::args::Args;
use super::file_change;
use super::programs::{self, database};
use super::shell::{Shell, Touch};
use super::words::{mentions, names_production, names_rehearsal, word};
use crate::model::arrival::{Forge, Operation, Word};
use crate::model::risk::Risk;
use crate::model::text::listed;

const READS: &str = "get list search read find fetch describe show view check count download inspect preview status";
const WRITES: &str = "write edit create update append insert replace patch save touch mkdir push";
const REMOVES: &str = "delete remove drop destroy purge truncate terminate wipe flush erase rm";
const PRECIOUS: &str = "repo repository project database db table schema bucket cluster namespace instance volume \
    stack deployment service app site domain zone user users account organization org collection index dataset secret \
    release backup snapshot worker function resource resources records many all data object objects";
const ACCESS: &str = "permission permissions collaborator role roles policy acl iam protection access";
const PATHS: &str = "path file_path filePath filepath relative_path pathInProject filename file";

pub fn read(shell: &mut Shell, server: &str, name: &str, input: &Value) {
    let name = snake_case(name);
    let verb = name.split('_').find(|word| [READS, WRITES, REMOVES].iter().any(|verbs| listed(verbs, word)));
    if verb.is_some_and(|verb| listed(READS, verb)) {
        return;
    }
    let has = |words| mentions(words, &name);
    if has("sql query execute migration")
        && let Some(statements) = field(input, "sql query statement")
    {
        database::statements(shell, statements, false);
    } else if has("run execute exec shell bash process")
        && let Some(command) = field(input, "command cmd")
    {
        shell.command(command);
    } else if merges(&name) {
        shell.land(merge(server, input), "mcp-merge");
    } else if field(input, "repo repository project_id").is_some() && has("file files") {
        let branch = field(input, "branch branch_name").map(word);
        shell.land(Operation::ForgeWrite { forge: forge(server, input), branch, from: Word::Computed }, "mcp-push");
    } else if let Some(command) = git_command(&name, input) {
        shell.subshell(|shell| {
            shell.change_folder(field(input, "repo_path path directory").unwrap_or("."));
            programs::run(shell, Args(&command), "", false);
        });
    } else if has("file")
        && let (Some(from), Some(to)) = (field(input, "source"), field(input, "destination"))
    {
        if has("move rename") {
            shell.touch(from, Touch::Remove, "mcp-file");
        }
        shell.touch(to, Touch::Write, "mcp-file");
    } else if verb.is_some()
        && !has("comment review issue bucket")
        && let Some(path) = field(input, PATHS)
    {
        let removes = has(REMOVES) && !has("lines symbol");
        if !removes {
            file_change::read(shell, path, &shell.site.host.rewrite_in(input));
        } else if has("directory folder dir") {
            shell.touch(path, Touch::RemoveTree, "mcp-file");
        } else {
            shell.touch(path, Touch::Remove, "mcp-file");
        }
    } else if let Some(risk) = risk(server, &name, input) {
        shell.risk(risk, "mcp-verb");
    }
}

/// The text under the first of the space-separated `keys` that has any.
fn field<'a>(input: &'a Value, keys: &str) -> Option<&'a str> {
    keys.split(' ').find_map(|key| input.get(key)?.as_str())
}

fn merges(name: &str) -> bool {
    let rest = name.replace("merge_request", "mr");
    mentions("merge accept automerge", &rest)
        && !mentions("disable cancel", &rest)
        && (rest == "merge" || mentions("pull pr mr branch auto automerge", &rest))
}

fn merge(server: &str, input: &Value) -> Operation {
    const NUMBERS: &str = "pullNumber pull_number pr_number number index merge_request_iid pull_request_id";
    let forge = forge(server, input);
    if let Some(base) = field(input, "base target_branch") {
        let from = field(input, "head source_branch").map_or(Word::Computed, word);
        return Operation::ForgeWrite { forge, branch: Some(word(base)), from };
    }
    let number = NUMBERS.split(' ').find_map(|key| input.get(key)?.as_u64()).map(|number| number.to_string());
    let which = number.as_deref().or(field(input, NUMBERS)).map_or(Word::Computed, word);
    Operation::MergeRequest { forge, which: Some(which) }
}

fn forge(server: &str, input: &Value) -> Forge {
    let repository = match (field(input, "owner"), field(input, "repo repository project_id")) {
        (Some(owner), Some(name)) => Some(format!("{owner}/{name}")),
        (_, name) => name.filter(|name| name.contains('/')).map(str::to_owned),
    };
    Forge { repository, is_github: mentions("github gh", server) }
}

/// The command that a git server's tool stands for, if it may move a branch.
fn git_command(name: &str, input: &Value) -> Option<Vec<String>> {
    let verb = name.strip_prefix("git_").filter(|verb| listed("commit merge rebase cherry_pick push pull", verb))?;
    let mut command = vec!["git".to_owned(), verb.replace('_', "-")];
    if listed("push pull", verb) {
        command.push(field(input, "remote").unwrap_or("origin").to_owned());
    }
    if let Some(source) = field(input, "branch refspec upstream commit revision").filter(|_| verb != "commit") {
        command.push(match field(input, "remoteBranch remote_branch") {
            Some(destination) => format!("{source}:{destination}"),
            None => source.to_owned(),
        });
    }
    Some(command)
}

fn risk(server: &str, name: &str, input: &Value) -> Option<Risk> {
    let has = |words| mentions(words, name);
    let target = field(input, "environment env target stage context namespace").unwrap_or_default();
    if has("comment issue label reaction draft review message note") {
        None
    } else if has(ACCESS) && (has(WRITES) || has(REMOVES) || has("add set put attach detach assign grant revoke")) {
        Some(Risk::Permission)
    } else if has(REMOVES) {
        has(PRECIOUS).then_some(Risk::Delete)
    } else if has("deploy redeploy promote rollback") || (has("create") && has("deployment")) {
        (!names_rehearsal(target) && !names_rehearsal(name)).then_some(Risk::Deploy)
    } else if has("apply scale upgrade restart") && names_production(target) {
        Some(Risk::Deploy)
    } else if (has("create publish") && has("release"))
        || (has("publish") && (has("package version") || mentions("npm", server)))
    {
        Some(Risk::Release)
    } else {
        let opens = field(input, "visibility") == Some("public")
            || input.get("public") == Some(&Value::Bool(true))
            || input.get("private") == Some(&Value::Bool(false));
        (opens || has("public") || (has("publish") && !has("event topic"))).then_some(Risk::Public)
    }
}

fn snake_case(name: &str) -> String {
    let mut snake = String::new();
    let mut after_lowercase = false;
    for c in name.chars() {
        if c.is_ascii_uppercase() && after_lowercase {
            snake.push('_');
        }
        snake.push(if c == '-' { '_' } else { c.to_ascii_lowercase() });
        after_lowercase = c.is_ascii_lowercase();
    }
    snake
}
