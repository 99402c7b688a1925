//! Our own executables, and the client that runs them.

use crate::guard::args::{Args, Invocation};
use crate::guard::simulation::{FileOp, Shell};
use crate::guard::words::{UNKNOWN_MARK, is_known};
use crate::guard::{ClientLaunch, ClientRun, Effect, Tamper};
use crate::model::ours::{self, Hook};
use crate::model::text::{is_listed, shell_word};
use crate::shell::substring::up_to;
use crate::shell::{Lexer, Token};

const MAX_BOOKKEEPING_BYTES: usize = 1 << 16;

/// Reads the arguments of `ccc-hook`.
pub fn command_line(shell: &mut Shell, args: Args) {
    let operands = args.operands("--for --reason --scope --preset --workflow");
    if wants_help(args) {
        return;
    }
    if is_for_people(&operands, args) {
        let words: Vec<_> = args
            .iter()
            .take(64)
            .map(|word| shell_word(&up_to(word, 512).replace(UNKNOWN_MARK, "")))
            .collect();
        shell.tamper(Tamper::PeopleOnly(words.join(" ")), "people-only");
    } else if shell.env.hides_session && does_more_for_a_person(&operands) {
        shell.tamper(Tamper::HiddenSession, "people-only");
    } else if let ["backups", "restore", ..] = operands.as_slice() {
        shell.modify_unnamed_files("restore-backup");
    } else if let ["man", folder, ..] = operands.as_slice() {
        shell.modify(folder, FileOp::Create, "output-file");
    }
}

/// Whether `--help` is given as an option, and not as the text of a reason.
fn wants_help(args: Args) -> bool {
    let mut previous = "";
    for word in args.iter().take_while(|&word| word != "--") {
        if is_listed("-h --help", word) && previous != "--reason" {
            return true;
        }
        previous = word;
    }
    false
}

fn is_for_people(operands: &[&str], args: Args) -> bool {
    match operands {
        ["doctor", ..] => args.values("--client").next().is_some(),
        ["check", ..] => args.has("--run"),
        ["init", ..] => {
            args.has("--fail-open --sandbox --ci")
                || args.values("--preset").any(|preset| preset != "full")
        }
        [verb, ..] if !is_known(verb) => true,
        _ => is_among(ours::PEOPLE_ONLY, operands),
    }
}

/// The agent may run these too, but a terminal's `interview close` is consent.
fn does_more_for_a_person(operands: &[&str]) -> bool {
    matches!(operands, ["interview" | "start", ..])
}

/// Whether the words begin as one of the commands does.
fn is_among(commands: &[&[&str]], words: &[&str]) -> bool {
    commands.iter().any(|command| words.starts_with(command))
}

/// Notes if the whole command is one bare `ccc-hook` that only reports or updates our own records.
///
/// This finding skips the user's permission prompt, so the command must be wholly literal.
pub fn note_bookkeeping(shell: &mut Shell, command: &str) {
    let command = command.trim_matches([' ', '\t', '\n']);
    let runs_us = command
        .split_once(' ')
        .is_some_and(|(program, _)| program == ours::PROGRAM);
    if !runs_us || command.len() > MAX_BOOKKEEPING_BYTES || !is_literal(command) {
        return;
    }
    let mut words = Vec::new();
    for token in Lexer::new(command) {
        let Token::Word(word) = token else { return };
        words.push(shell.unsplit(word));
    }
    let args = Args(&words).skip(1);
    let leading: Vec<_> = args.iter().take(2).collect();
    let is_bookkeeping =
        is_among(ours::BOOKKEEPING, &leading) || is_listed("-h --help", args.first());
    let task_lists = if args.first() == "tasks" {
        args.skip(1).operands("--count")
    } else {
        Vec::new()
    };
    let mut documents = args.values("--spec --review --tasks").chain(task_lists);
    if is_bookkeeping && documents.all(|path| shell.is_in_project(path)) {
        shell.add(Effect::Bookkeeping, "bookkeeping");
    }
}

/// Whether every quote is closed, and nothing in the command is special to any shell.
fn is_literal(command: &str) -> bool {
    let mut quote = None;
    for c in command.chars() {
        match (quote, c) {
            (Some(_), '\n') => {}
            _ if c.is_control() => return false,
            (None, '\'' | '"') => quote = Some(c),
            (Some(open), _) if open == c => quote = None,
            (Some('"'), '$' | '`' | '\\') => return false,
            (None, _) if !c.is_alphanumeric() && !" -_./=:,+@%".contains(c) => return false,
            _ => {}
        }
    }
    quote.is_none() && !command.contains(" =")
}

/// Whether the call runs one of the five hooks by hand.
pub fn is_hook(call: Invocation) -> bool {
    let Invocation { program, args, .. } = call;
    let folder = call.path.rsplit(['/', '\\']).nth(1);
    let installed = folder.is_some_and(|folder| {
        is_listed("debug release", folder)
            || (folder == "bin" && !call.path.starts_with(['.', 'b']))
    });
    Hook::from_name(program).is_some()
        && (program != "stop" || installed || (folder.is_none() && args.0.is_empty()))
}

/// Whether a package manager, such as Cargo, uv or pipx, is told to uninstall us.
pub fn is_uninstall(call: Invocation) -> bool {
    let has_tools = is_listed("uv pipx", call.program)
        && call
            .args
            .iter()
            .any(|word| is_listed("uninstall-all --all", word));
    let names_us = call
        .args
        .iter()
        .any(|word| word.replace('_', "-") == ours::PROGRAM);
    let mut verbs = call.args.iter().take(4);
    verbs.any(|word| word.starts_with("uninstall")) && (names_us || has_tools)
}

/// Reads `cargo` if it runs one of our executables.
pub fn cargo(shell: &mut Shell, args: Args) -> bool {
    let operands = args.operands("");
    match operands
        .iter()
        .find(|word| !word.starts_with('+'))
        .copied()
        .unwrap_or_default()
    {
        "run" | "r" => match args.value("--bin").or_else(|| args.value("-p --package")) {
            Some(ours::PROGRAM) => {
                let cargo_words = args.after("run r").unwrap_or(args);
                command_line(
                    shell,
                    cargo_words
                        .past_options("--bin -p --package --manifest-path --profile --features"),
                );
                shell.unknown();
            }
            Some(name) if Hook::from_name(name).is_some() => {
                shell.tamper(Tamper::Hooks, "forged-event")
            }
            _ => return false,
        },
        _ => return false,
    }
    true
}

/// Reads a run of the host's own program.
pub fn client(shell: &mut Shell, Invocation { args, input, .. }: Invocation) {
    let site = shell.site;
    let changed_variables = shell.env.names().map(str::to_owned).collect();
    let launch = ClientLaunch {
        args,
        input,
        session: site.session,
        changed_variables,
    };
    match site
        .host
        .judge_client(&launch, &mut |file| shell.content(file))
    {
        ClientRun::Harmless => {}
        ClientRun::RemovesHooks => shell.tamper(Tamper::Hooks, "our-hooks"),
        ClientRun::GatedSession => shell.unknown(),
        ClientRun::UngatedSession => {
            shell.tamper(Tamper::NestedClient, "nested-client");
            shell.unknown();
        }
    }
}
