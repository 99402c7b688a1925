//! The shell's own commands, which change how later ones are read.

use crate::guard::args::{Args, Invocation};
use crate::guard::simulation::Shell;
use crate::guard::words::{UNKNOWN, assignment};

/// Whether the command's arguments are assignments.
pub fn declares(program: &str) -> bool {
    matches!(
        program,
        "export" | "declare" | "local" | "readonly" | "typeset"
    )
}

/// Reads the call if it is a builtin's.
pub fn read(shell: &mut Shell, call: Invocation) -> bool {
    let Invocation { program, args, .. } = call;
    match program {
        "cd" | "pushd" | "popd" | "chdir" | "set-location" => {
            let folder = match args.operands("").first() {
                Some(&"-") => shell.variable("OLDPWD"),
                Some(folder) => Some((*folder).to_owned()),
                None => shell.variable(if program == "cd" { "HOME" } else { "OLDPWD" }),
            };
            shell.cd(folder.as_deref().unwrap_or(UNKNOWN));
        }
        _ if declares(program) => declare(shell, program, args),
        "unset" => {
            for name in args.operands("") {
                shell.env.set(name, "");
            }
        }
        "exit" | "return" => {}
        "read" | "mapfile" | "readarray" => {
            for name in args.operands("-d -p -n -u") {
                let value = if shell.spend(call.input.len()) {
                    call.input
                } else {
                    UNKNOWN
                };
                shell.env.set(name, value.trim_end());
            }
        }
        "set" => {
            if let Some(parameters) = args.after("--") {
                super::interpreters::set_parameters(shell, parameters);
            }
        }
        "shopt" | "setopt" => {
            if !args.has("-u") && args.after("dotglob globdots").is_some() {
                shell.env.dotglob = true;
            }
        }
        "eval" => {
            let words = args.iter().skip_while(|&word| word == "eval");
            shell.script(&words.collect::<Vec<_>>().join(" "));
        }
        "trap" => shell.traps.push(args.past_options("").first().to_owned()),
        _ => return false,
    }
    true
}

fn declare(shell: &mut Shell, program: &str, args: Args) {
    let unexports = (program == "export" && args.has("-n")) || args.after("+x").is_some();
    for word in args.iter() {
        if let Some((name, value)) = assignment(word) {
            shell.env.set(name, value);
        } else if unexports {
            shell.env.withhold(word);
        }
    }
}
