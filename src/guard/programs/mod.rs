//! What each program does with its arguments. Those that the tables can describe are left to
//! `rules`.

mod builtins;
pub mod database;
mod file_modes;
mod files;
mod find;
mod forge_api;
mod git;
mod git_branch;
mod git_discard;
mod git_index;
pub mod git_remote;
mod http;
mod inline;
mod interpreters;
mod jj;
mod output;
pub mod own_programs;
pub mod powershell;
mod runners;
mod source;
mod transfer;
mod unknown;
mod wrappers;

pub use builtins::declares;
pub use unknown::outputs;

use super::args::{Args, Invocation, program_name};
use super::simulation::Shell;
use super::words::UNKNOWN;
use super::{Tamper, git_hooks, rules};
use crate::model::ours;
use crate::model::text::is_listed;

/// Reads one command. Returns what it prints, as far as that is known and `wanted`.
pub fn run(shell: &mut Shell, argv: Args, input: &str, wanted: bool) -> String {
    if wrappers::is_wrapper(&program_name(argv.first())) {
        shell.subshell(|shell| {
            let inner = wrappers::unwrap(shell, argv);
            run_unwrapped(shell, inner, input, wanted)
        })
    } else {
        run_unwrapped(shell, argv, input, wanted)
    }
}

/// Reads a command that another one starts.
fn spawn(shell: &mut Shell, argv: Args, input: &str) {
    let followed = shell.subshell(|shell| shell.deeper(|shell| run(shell, argv, input, false)));
    if followed.is_none() {
        guess_program(shell, argv, input);
    }
}

/// Of a command too deep to follow, any of the last words may be the program.
fn guess_program(shell: &mut Shell, argv: Args, input: &str) {
    for at in (0..argv.0.len()).rev().take(16) {
        let rest = argv.skip(at);
        let program = program_name(rest.first());
        rules::apply(shell, Invocation::new(&program, rest, input));
    }
}

fn run_unwrapped(shell: &mut Shell, argv: Args, input: &str, wanted: bool) -> String {
    let path = argv.first();
    if path.is_empty() {
        return String::new();
    }
    let program = program_name(path);
    let call = Invocation::new(&program, argv, input);
    shell.findings.describe(argv.iter());
    shell.findings.list_part();
    dispatch(shell, call);
    if wanted || is_listed("echo printf", call.program) {
        output::of(shell, call)
    } else {
        UNKNOWN.to_owned()
    }
}

fn dispatch(shell: &mut Shell, call: Invocation) {
    if rules::only_reads(call.program) || builtins::read(shell, call) {
        return;
    }
    if call.path.contains('/')
        && let Some(script) = shell.written_content(call.path)
    {
        return interpreters::written_script(shell, call, &script);
    }
    match call.program {
        ours::PROGRAM => own_programs::command_line(shell, call.args),
        program if shell.site.host.names().clients.contains(&program) => {
            own_programs::client(shell, call)
        }
        _ if own_programs::is_uninstall(call) => shell.tamper(Tamper::Hooks, "our-hooks"),
        _ if own_programs::is_hook(call) => shell.tamper(Tamper::Hooks, "forged-event"),
        _ if matches!(call.args.0, [only] if is_listed("--help --version", only)) => {}
        "git" => git::read(shell, call),
        "hub"
            if !is_listed(
                "api pr issue release gist create delete fork",
                call.args.first(),
            ) =>
        {
            git::read(shell, call)
        }
        "jj" => jj::read(shell, call.args),
        "find" => find::find(shell, call.args),
        "fd" | "fdfind" => find::fd(shell, call.args),
        _ => {
            http::read(shell, call);
            transfer::fetch(shell, call);
            database::dump(shell, call);
            git_hooks::manager(shell, call);
            let readers = [
                files::read,
                transfer::read,
                interpreters::read,
                runners::read,
                database::read,
                powershell::read,
            ];
            if !readers.iter().any(|read| read(shell, call)) {
                by_tables(shell, call);
            }
        }
    }
}

/// Looks a command up in the tables, and failing that reads its arguments.
fn by_tables(shell: &mut Shell, call: Invocation) {
    if !is_checking_script(call.program)
        && (rules::apply(shell, call) || runners::package_script(shell, call))
    {
        return;
    }
    unknown::read(shell, call);
}

/// Whether a script is named for checking something, as `deploy.test.ts` and `release_status.py`
/// are.
fn is_checking_script(program: &str) -> bool {
    let subject = program
        .rsplit_once('.')
        .and_then(|(stem, _)| stem.rsplit_once(['.', '_', '-']));
    subject.is_some_and(|(_, last)| is_listed("test tests spec check status notes", last))
}
