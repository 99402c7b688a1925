//! What each program does with its arguments. Those that the tables can describe are left to `rules`.

mod builtins;
pub mod database;
mod files;
mod find;
pub mod gatekeeper;
mod git;
mod git_remote;
mod http;
mod inline;
mod interpreters;
mod output;
pub mod powershell;
mod runners;
mod source;
mod transfer;
mod wrappers;

pub use builtins::declares;

use super::args::{Args, Call, program_name};
use super::shell::Shell;
use super::text::{UNKNOWN, file_name, listed, mentions};
use super::{Tamper, own, rules};

/// Reads one command. Returns what it prints, as far as that is known and `wanted`.
pub fn run(shell: &mut Shell, argv: Args, input: &str, wanted: bool) -> String {
    if wrappers::is_wrapper(&program_name(argv.first())) {
        shell.subshell(|shell| {
            let inner = wrappers::unwrap(shell, argv);
            run_bare(shell, inner, input, wanted)
        })
    } else {
        run_bare(shell, argv, input, wanted)
    }
}

/// Reads a command that another one starts.
fn spawn(shell: &mut Shell, argv: Args, input: &str) {
    if shell.subshell(|shell| shell.deeper(|shell| run(shell, argv, input, false))).is_none() {
        // Too deep to follow, so any of the last words may be the program.
        for rest in (0..argv.0.len()).rev().take(16).map(|at| argv.skip(at)) {
            let program = program_name(rest.first());
            rules::apply(shell, Call { program: &program, path: rest.first(), args: rest.skip(1), input });
        }
    }
}

fn run_bare(shell: &mut Shell, argv: Args, input: &str, wanted: bool) -> String {
    let path = argv.first();
    let is_test = path.starts_with("((") || path.starts_with("[[") || path.starts_with("[ ");
    if path.is_empty() || is_test {
        return String::new();
    }
    let program = program_name(path);
    let call = Call { program: &program, path, args: argv.skip(1), input };
    shell.report.describe(argv.iter());
    shell.report.list_part();
    dispatch(shell, call);
    if wanted || listed("echo printf", call.program) { output::of(shell, call) } else { UNKNOWN.to_owned() }
}

fn dispatch(shell: &mut Shell, call: Call) {
    if rules::only_reads(call.program) || builtins::read(shell, call) {
        return;
    }
    if call.path.contains('/')
        && let Some(script) = shell.recall(call.path)
    {
        return interpreters::written_script(shell, call, &script);
    }
    match call.program {
        "ccc-hook" => gatekeeper::command_line(shell, call.args),
        "claude" => gatekeeper::client(shell, call),
        _ if gatekeeper::is_hook(call) => shell.tamper(Tamper::Hooks, "forged-event"),
        _ if matches!(call.args.0, [only] if listed("--help --version", only)) => {}
        "git" => git::read(shell, call),
        "find" => find::find(shell, call.args),
        "fd" | "fdfind" => find::fd(shell, call.args),
        _ => {
            http::read(shell, call);
            let readers =
                [files::read, transfer::read, interpreters::read, runners::read, database::read, powershell::read];
            if !readers.iter().any(|read| read(shell, call)) {
                by_tables(shell, call);
            }
        }
    }
}

/// Looks a command up in the tables, and failing that calls it unknown.
fn by_tables(shell: &mut Shell, call: Call) {
    if rules::apply(shell, call) || runners::package_script(shell, call) {
        return;
    }
    shell.unknown();
    suspect(shell, call);
}

/// A program that we know nothing of may change a file of ours that it is handed, unless it is named as a reader.
fn suspect(shell: &mut Shell, call: Call) {
    const READING: &str = "check validate validator lint show view viewer print report verify stats parse read dump \
        analyze analyse inspect summary summarize count test diff cat get list query schema";
    if mentions(READING, call.program) || mentions(READING, call.args.first()) {
        return;
    }
    for word in call.args.iter().map(|word| word.rsplit('=').next().unwrap_or(word)) {
        if let Some(name) = own::file_matching(file_name(word)).and_then(|_| shell.our_file(word)) {
            shell.tamper(Tamper::OurFile(name), "our-file");
        }
    }
}
