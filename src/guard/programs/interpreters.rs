//! Shells and other interpreters: where each finds the code that it runs.

use super::runners::script_file;
use super::{inline, powershell, spawn};
use crate::guard::args::{Args, Invocation, program_name};
use crate::guard::simulation::{FileOp, Shell};
use crate::guard::words::UNKNOWN;
use crate::model::text::is_listed;

const SHELLS: &str = "sh bash zsh dash ksh ash fish";

/// Reads the call if it is an interpreter's.
pub fn read(shell: &mut Shell, call: Invocation) -> bool {
    let Invocation { program, args, .. } = call;
    match program {
        _ if is_listed(SHELLS, program) => shell.subshell(|shell| posix(shell, call)),
        "source" | "." => match shell.written_content(args.first()) {
            Some(script) => {
                shell.script(&script);
            }
            None if args.first().contains("activate") => shell.env.set("VIRTUAL_ENV", args.first()),
            None if args.first().contains("env") => {}
            None => posix(shell, call),
        },
        "pwsh" | "powershell" | "cmd" => {
            let command = args
                .after("-c -Command -command /c /C")
                .map(|words| words.0.join(" "));
            shell.subshell(|shell| {
                powershell::script(shell, command.as_deref().unwrap_or(call.input))
            });
        }
        "python" | "py" | "pypy" => match args.split_options("-W -X") {
            (options, module) if options.last() == "-m" => shell.subshell(|shell| {
                if call.path.contains('/') {
                    shell.env.set("VIRTUAL_ENV", call.path);
                }
                spawn(shell, module, call.input);
            }),
            _ => language(shell, call, "-c", "-c -W -X"),
        },
        "node" | "nodejs" if args.has("--test --check") => {}
        "node" | "nodejs" | "tsx" | "ts-node" => {
            language(
                shell,
                call,
                "-e -p --eval --print",
                "-e -p -r --eval --print --require --import --loader",
            );
        }
        "bun" if args.value("-e --eval").is_some() => {
            language(shell, call, "-e --eval", "-e --eval")
        }
        "deno" if args.first() == "eval" => {
            inline::read(shell, args.skip(1).past_options("").first(), Args(&[]))
        }
        "ruby" | "perl" => {
            let switches = args.iter().filter(|word| {
                !word.starts_with("-M") && !word.starts_with("-I") && !word.starts_with("-r")
            });
            let words: Vec<_> = switches.map(str::to_owned).collect();
            let args = Args(&words);
            if args.split_options("-e -E").0.has("-i") {
                shell.modify_each(args.operands("-e -E"), FileOp::Edit, "edit-in-place");
            } else {
                language(shell, Invocation { args, ..call }, "-e -E", "-e -E");
            }
        }
        "php" if args.has("-l") => {}
        "php" => language(shell, call, "-r", "-r -d"),
        "lua" | "rscript" | "julia" => language(shell, call, "-e", "-e"),
        _ => return false,
    }
    true
}

/// Sets `$1`, `$2` and so on.
pub fn set_parameters(shell: &mut Shell, parameters: Args) {
    for (name, value) in ["1", "2", "3", "4"].into_iter().zip(parameters.iter()) {
        shell.env.set(name, value);
    }
    shell.env.set("@", &parameters.0.join("\n"));
}

/// Reads an executable file that the command itself wrote.
pub fn written_script(shell: &mut Shell, call: Invocation, script: &str) {
    let interpreter = script.lines().next().filter(|line| line.starts_with("#!"));
    if interpreter.is_none_or(|line| {
        line.split(' ')
            .any(|word| is_listed(SHELLS, &program_name(word)))
    }) {
        shell.subshell(|shell| {
            set_parameters(shell, call.args);
            shell.script(script);
        });
    } else {
        inline::read(shell, script, call.args);
    }
}

fn posix(shell: &mut Shell, Invocation { args, input, .. }: Invocation) {
    let (options, rest) = args.split_options("-o -O --rcfile");
    shell.env.dotglob |= options.value("-O") == Some("dotglob");
    if options.has("-n") {
        return;
    }
    if options.has("-c") {
        shell.env.set("0", rest.skip(1).first());
        set_parameters(shell, rest.skip(2));
        shell.script(rest.first());
    } else if rest.0.is_empty() || options.has("-s") || is_listed("- /dev/stdin", rest.first()) {
        set_parameters(shell, rest);
        shell.script(input);
    } else if let Some(script) = shell.written_content(rest.first()) {
        set_parameters(shell, rest.skip(1));
        shell.script(&script);
    } else {
        script_file(shell, rest, input);
    }
}

/// Reads an interpreter that takes code after one of the `inline` options, on its input, or from a
/// file.
fn language(
    shell: &mut Shell,
    Invocation { args, input, .. }: Invocation,
    inline: &str,
    valued: &str,
) {
    let (options, rest) = args.split_options(valued);
    let code: Vec<_> = options.values(inline).collect();
    if !code.is_empty() {
        inline::read(shell, &code.join("\n"), rest);
    } else if rest.0.is_empty() || is_listed("- /dev/stdin", rest.first()) {
        if input == UNKNOWN {
            shell.unknown()
        } else {
            inline::read(shell, input, rest.skip(1))
        }
    } else if let Some(script) = shell.written_content(rest.first()) {
        inline::read(shell, &script, rest.skip(1));
    } else {
        script_file(shell, rest, input);
    }
}
