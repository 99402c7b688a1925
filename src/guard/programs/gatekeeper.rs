//! Our own executables, and the client that runs them.

use crate::guard::args::{Args, Call, program_name};
use crate::guard::shell::{Shell, Touch};
use crate::guard::syntax::{Lexer, Token};
use crate::guard::text::{HOLE, head, is_known, listed};
use crate::guard::{Effect, Tamper, own, settings};

const BOOKKEEPING: &str =
    "status audit question start tasks assume handoff escalate interview explain doctor statusline help --help -h";
const MAX_BOOKKEEPING_BYTES: usize = 1 << 16;

/// Reads the arguments of `ccc-hook`.
pub fn command_line(shell: &mut Shell, args: Args) {
    let operands = args.operands("--for --reason --scope --preset");
    let options = args.iter().take_while(|&word| word != "--");
    let wants_help = options
        .zip([""].into_iter().chain(args.iter()))
        .any(|(word, before)| listed("-h --help", word) && before != "--reason");
    let for_people = match operands.as_slice() {
        _ if wants_help => false,
        ["autonomy", "on", ..] | ["config", "set", ..] => true,
        ["init", ..] => args.has("--fail-open") || args.values("--preset").any(|preset| preset != "full"),
        [verb, ..] => {
            listed("approve reject decide skip allow trust resume park cancel uninstall", verb) || !is_known(verb)
        }
        [] => false,
    };
    if for_people {
        let words = args.0.join(" ");
        shell.tamper(Tamper::PeopleOnly(head(&words, 2048).replace(HOLE, "")), "people-only");
    } else if let (["man", folder, ..], false) = (operands.as_slice(), wants_help) {
        shell.touch(folder, Touch::Create, "output-file");
    }
}

/// Notes if the whole command is one bare `ccc-hook` that only reports or keeps our books.
///
/// This finding skips the user's permission prompt, so the command must be literal through and through.
pub fn note_bookkeeping(shell: &mut Shell, command: &str) {
    let command = command.trim_matches([' ', '\t', '\n']);
    if !command.starts_with("ccc-hook ") || command.len() > MAX_BOOKKEEPING_BYTES || !is_literal(command) {
        return;
    }
    let word = |token| if let Token::Word(word) = token { Some(shell.text(word)) } else { None };
    let Some(words) = Lexer::new(command).map(word).collect::<Option<Vec<_>>>() else { return };
    let args = Args(&words).skip(1);
    let keeps_books = match (args.first(), args.skip(1).first()) {
        ("config", "show" | "schema") | ("autonomy", "off" | "status") => true,
        (verb, _) => listed(BOOKKEEPING, verb),
    };
    let lists = if args.first() == "tasks" { args.skip(1).operands("--count") } else { Vec::new() };
    let inside = |path| shell.locate(path).is_some_and(|path| path.starts_with(shell.site.root));
    if keeps_books && args.values("--spec --review --tasks").chain(lists).all(inside) {
        shell.add(Effect::Bookkeeping, "bookkeeping");
    }
}

/// Whether every quote is closed, and nothing in the command is special to any shell.
fn is_literal(command: &str) -> bool {
    let mut quote = None;
    let plain = command.chars().all(|c| {
        match (quote, c) {
            _ if c.is_control() && (quote.is_none() || c != '\n') => return false,
            (None, '\'' | '"') => quote = Some(c),
            (Some(open), _) if open == c => quote = None,
            (Some('"'), '$' | '`' | '\\') => return false,
            (None, _) => return c.is_alphanumeric() || " -_./=:,+@%".contains(c),
            _ => {}
        }
        true
    });
    plain && quote.is_none() && !command.contains(" =")
}

/// Whether the call runs one of the five hooks by hand.
pub fn is_hook(Call { program, path, args, .. }: Call) -> bool {
    let folder = path.rsplit(['/', '\\']).nth(1);
    let installed = folder
        .is_some_and(|folder| listed("debug release", folder) || (folder == "bin" && !path.starts_with(['.', 'b'])));
    listed(own::HOOKS, program) && (program != "stop" || installed || (folder.is_none() && args.0.is_empty()))
}

/// Reads `cargo` if it runs or uninstalls one of our executables.
pub fn cargo(shell: &mut Shell, args: Args) -> bool {
    let operands = args.operands("");
    match operands.iter().find(|word| !word.starts_with('+')).copied().unwrap_or_default() {
        "uninstall" if operands.iter().any(|name| program_name(name) == "ccc-hook") => {
            shell.tamper(Tamper::Hooks, "our-hooks")
        }
        "run" | "r" => match args.value("--bin").or_else(|| args.value("-p --package")) {
            Some("ccc-hook") => {
                let own_words = args
                    .after("run r")
                    .unwrap_or(args)
                    .split_options("--bin -p --package --manifest-path --profile --features");
                command_line(shell, own_words.1);
                shell.unknown();
            }
            Some(name) if listed(own::HOOKS, name) => shell.tamper(Tamper::Hooks, "forged-event"),
            _ => return false,
        },
        _ => return false,
    }
    true
}

/// Reads a nested `claude`.
pub fn client(shell: &mut Shell, Call { args, input, .. }: Call) {
    if args.asks_for_help() || matches!(args.0, [only] if only == "-v") {
        return;
    }
    match args.operands("-s --scope").as_slice() {
        ["plugin" | "plugins", rest @ ..] => {
            let removes = rest.iter().any(|word| listed("disable uninstall remove rm", word));
            if removes && (args.has("-a --all") || rest.iter().any(|name| name.starts_with("ccc-hook"))) {
                shell.tamper(Tamper::Hooks, "our-hooks");
            }
            return;
        }
        ["config", "set" | "remove" | "rm", key, ..] if *key == "disableAllHooks" || key.starts_with("hooks") => {
            return shell.tamper(Tamper::Hooks, "our-hooks");
        }
        _ => {}
    }
    let is_this_session =
        |id: &str| id == shell.site.session || id.starts_with('-') || id.contains(' ') || !is_known(id);
    let resumes = args.has("-c --continue")
        || (args.has("-r --resume") && args.value("-r --resume").is_none_or(is_this_session))
        || args.values("--session-id").any(is_this_session);
    let skips_hooks = args.has("--bare --safe-mode")
        || args.values("--setting-sources").any(|sources| !sources.contains("project"))
        || shell.scope.names().any(|name| settings::steers_hooks(name) || name == "CLAUDE_CODE_SIMPLE")
        || args.values("--settings").any(|value| {
            let text = if value.trim_start().starts_with('{') { Some(value.to_owned()) } else { shell.content(value) };
            text.is_some_and(|text| settings::weakens("{}", &text))
        });
    let commands_us = args
        .iter()
        .chain([input])
        .filter_map(|prompt| prompt.split_whitespace().next())
        .any(|word| word == "/ccc" || (word.starts_with('/') && word.ends_with(":ccc")));
    if resumes || skips_hooks || commands_us {
        shell.tamper(Tamper::NestedClient, "nested-client");
    }
    shell.unknown();
}
