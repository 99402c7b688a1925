//! MCP tools, read by the verb and the nouns in their names.

use serde_json::Value;

use super::args::Args;
use super::file_change;
use super::programs::{self, database};
use super::simulation::{FileOp, Shell};
use super::verbs::{COSTLY_RESOURCES, is_among};
use super::words::{TRUNCATED, mentions, names_non_production, names_production, word};
use crate::guard::Effect;
use crate::guard::simulation::Loss;
use crate::model::ref_update::{Forge, Operation, Word};
use crate::model::risk::Risk;
use crate::model::text::is_listed;

const READS: &str = "get list search read find fetch describe show view check count download \
    inspect preview status";
const WRITES: &str = "write edit create update append insert replace patch save touch mkdir push \
    modify rewrite overwrite apply rename format reformat refactor";
const REMOVES: &str = "delete remove drop destroy purge truncate terminate wipe flush erase rm";
const ACCESS: &str =
    "permission permissions collaborator role roles policy acl iam protection access";
const PATHS: &str = "path file_path filePath filepath relative_path relativePath pathInProject \
    filename file_name fileName file target_file absolute_path notebook_path";

pub fn read(shell: &mut Shell, server: &str, name: &str, input: &Value) {
    let name = snake_case(name);
    // Each side of `search_and_replace` or `get_or_create` has a verb of its own.
    let name_in_parts = name
        .replace("_or_", "_and_")
        .replace("_replace", "_and_replace");
    let verbs: Vec<_> = name_in_parts.split("_and_").filter_map(verb).collect();
    let only_views = field(input, "command") == Some("view");
    if only_views || (!verbs.is_empty() && verbs.iter().all(|verb| is_listed(READS, verb))) {
        return;
    }
    if input == TRUNCATED {
        return shell.cut_short();
    }
    let paths = paths(input);

    if mentions("sql query execute migration", &name)
        && let Some(statements) = field(input, "sql query statement")
    {
        database::statements(shell, statements, false);
    } else if mentions("run execute exec shell bash process", &name)
        && let Some(command) = field(input, "command cmd")
    {
        shell.command(command);
    } else if merges(&name) {
        shell.move_branch(merge(server, input), "mcp-merge");
        if mentions("auto automerge", &name) {
            shell.add(Effect::AutoMerge { is_on: true }, "mcp-merge");
        }
    } else if field(input, "repo repository project_id").is_some() && mentions("file files", &name)
    {
        let branch = field(input, "branch branch_name").map(word);
        let operation = Operation::ForgeWrite {
            forge: forge(server, input),
            branch,
            from: Word::Computed,
        };
        shell.move_branch(operation, "mcp-push");
    } else if let Some(command) = git_command(&name, input) {
        shell.subshell(|shell| {
            shell.cd(field(input, "repo_path path directory").unwrap_or("."));
            programs::run(shell, Args(&command), "", false);
        });
    } else if mentions("file", &name)
        && let (Some(from), Some(to)) = (field(input, "source"), field(input, "destination"))
    {
        if mentions("move rename", &name) {
            shell.modify(from, FileOp::Move, "mcp-file");
        }
        shell.modify(to, FileOp::Write, "mcp-file");
        shell.lose(to, Loss::Removed);
    } else if !verbs.is_empty()
        && !mentions("comment review issue bucket", &name)
        && !paths.is_empty()
    {
        for path in paths {
            change_file(shell, &name, path, input);
        }
    } else if mentions("replace rename apply refactor", &name)
        && mentions("files symbol code patch diff", &name)
    {
        shell.modify_unnamed_files("mcp-file");
    } else if let Some(risk) = risk(server, &name, input) {
        shell.risk(risk, "mcp-verb");
    }
}

fn verb(name: &str) -> Option<&str> {
    name.split('_').find(|word| {
        [READS, WRITES, REMOVES]
            .iter()
            .any(|verbs| is_listed(verbs, word))
    })
}

/// The files that the input names: one, or a list of paths or of edits.
fn paths(input: &Value) -> Vec<&str> {
    fn path(value: &Value) -> Option<&str> {
        field(value, PATHS).or_else(|| field(value, "uri")?.strip_prefix("file://"))
    }
    if let Some(path) = path(input) {
        return vec![path];
    }
    let lists = ["paths", "files", "edits"]
        .into_iter()
        .filter_map(|key| input.get(key));
    let mut paths = Vec::new();
    for list in lists {
        match list {
            Value::Array(items) => {
                paths.extend(items.iter().filter_map(|item| item.as_str().or(path(item))))
            }
            Value::String(text) if text == TRUNCATED => paths.push(TRUNCATED),
            _ => {}
        }
    }
    paths
}

fn change_file(shell: &mut Shell, name: &str, path: &str, input: &Value) {
    let host = shell.site.host;
    if path == TRUNCATED {
        shell.cut_short();
        shell.modify_unnamed_files("mcp-file");
    } else if !mentions(REMOVES, name) || mentions("lines symbol", name) {
        file_change::read(shell, path, &host.rewrite_in(input));
    } else if mentions("directory folder dir", name) {
        shell.modify(path, FileOp::RemoveTree, "mcp-file");
    } else {
        shell.modify(path, FileOp::Remove, "mcp-file");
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
    const NUMBERS: &str =
        "pullNumber pull_number pr_number number index merge_request_iid pull_request_id";
    let forge = forge(server, input);
    if let Some(base) = field(input, "base target_branch") {
        let from = field(input, "head source_branch").map_or(Word::Computed, word);
        return Operation::ForgeWrite {
            forge,
            branch: Some(word(base)),
            from,
        };
    }
    let number = NUMBERS
        .split(' ')
        .find_map(|key| input.get(key)?.as_u64())
        .map(|number| number.to_string());
    let which = number
        .as_deref()
        .or(field(input, NUMBERS))
        .map_or(Word::Computed, word);
    Operation::MergeRequest {
        forge,
        which: Some(which),
    }
}

fn forge(server: &str, input: &Value) -> Forge {
    let repository = match (
        field(input, "owner"),
        field(input, "repo repository project_id"),
    ) {
        (Some(owner), Some(name)) => Some(format!("{owner}/{name}")),
        (_, name) => name.filter(|name| name.contains('/')).map(str::to_owned),
    };
    Forge {
        repository,
        is_github: mentions("github gh", server),
    }
}

/// The command that a git server's tool stands for, if it may move a branch.
fn git_command(name: &str, input: &Value) -> Option<Vec<String>> {
    let verb = name
        .strip_prefix("git_")
        .filter(|verb| is_listed("commit merge rebase cherry_pick push pull", verb))?;
    let mut command = vec!["git".to_owned(), verb.replace('_', "-")];
    if is_listed("push pull", verb) {
        command.push(field(input, "remote").unwrap_or("origin").to_owned());
    }
    if verb != "commit"
        && let Some(source) = field(input, "branch refspec upstream commit revision")
    {
        command.push(match field(input, "remoteBranch remote_branch") {
            Some(destination) => format!("{source}:{destination}"),
            None => source.to_owned(),
        });
    }
    Some(command)
}

fn risk(server: &str, name: &str, input: &Value) -> Option<Risk> {
    let says = |words| mentions(words, name);
    if says("comment issue label reaction draft review message note") {
        return None;
    }
    let changes =
        says(WRITES) || says(REMOVES) || says("add set put attach detach assign grant revoke");
    if changes && says(ACCESS) {
        return Some(Risk::Permission);
    }
    if says(REMOVES) {
        let is_costly =
            says("many all") || name.split('_').any(|word| is_among(COSTLY_RESOURCES, word));
        return is_costly.then_some(Risk::Delete);
    }
    let target = field(input, "environment env target stage context namespace").unwrap_or_default();
    if says("deploy redeploy promote rollback") || (says("create") && says("deployment")) {
        let may_be_production = !names_non_production(target) && !names_non_production(name);
        return may_be_production.then_some(Risk::Deploy);
    }
    if says("apply scale upgrade restart") && names_production(target) {
        return Some(Risk::Deploy);
    }
    let publishes_package = says("publish") && (says("package version") || mentions("npm", server));
    if publishes_package || (says("create publish") && says("release")) {
        return Some(Risk::Release);
    }
    let makes_public = field(input, "visibility") == Some("public")
        || input.get("public") == Some(&Value::Bool(true))
        || input.get("private") == Some(&Value::Bool(false))
        || says("public")
        || (says("publish") && !says("event topic"));
    makes_public.then_some(Risk::Public)
}

fn snake_case(name: &str) -> String {
    let mut snake = String::new();
    let mut after_lowercase = false;
    for c in name.chars() {
        if c.is_ascii_uppercase() && after_lowercase {
            snake.push('_');
        }
        snake.push(if c == '-' {
            '_'
        } else {
            c.to_ascii_lowercase()
        });
        after_lowercase = c.is_ascii_lowercase();
    }
    snake
}
