//! Programs that run the rest of their command line, such as `sudo` and `npx`.

use crate::guard::args::{Args, program_name};
use crate::guard::simulation::Shell;
use crate::guard::words::assignment;
use crate::model::text::is_listed;

/// How a wrapper's own words are told from those of the command that it runs.
struct Wrapper {
    /// The subcommands that wrap, if it has any.
    verbs: &'static str,
    /// Its options that take a value.
    valued: &'static str,
    /// How many operands of its own it takes.
    operands: usize,
}

const PYTHON_RUNNER_OPTIONS: &str = "-n -p -C --name --with --python --project --directory \
    --package --extra --group --env-file --spec";

fn wrapper(program: &str) -> Option<Wrapper> {
    let (verbs, valued, operands) = match program {
        "sudo" | "doas" => ("", "-u -g -h -p -C -D -R -T -U --user --group --chdir", 0),
        "env" | "cross-env" => ("", "-u -C -P --unset --chdir", 0),
        "{" | "!" | "command" | "builtin" | "nohup" | "setsid" | "unbuffer" | "chronic"
        | "busybox" | "caffeinate" | "noglob" | "corepack" | "winpty" | "coproc"
        | "proxychains" => ("", "", 0),
        "exec" => ("", "-a", 0),
        "arch" => ("", "-arch", 0),
        "time" => ("", "-f -o --format --output", 0),
        "nice" | "ionice" | "stdbuf" => ("", "-n -c -i -o -e", 0),
        "timeout" => ("", "-s -k --signal --kill-after", 1),
        "taskset" | "chrt" => ("", "", 1),
        "strace" | "ltrace" | "valgrind" | "xvfb-run" | "sshpass" => ("", "-e -o -p -s -f", 0),
        "npx" | "pnpx" | "bunx" | "uvx" => {
            ("", "-p -w --package --from --with --python --workspace", 0)
        }
        "dotenv" | "env-cmd" => ("", "-e -f -v -c", 0),
        "npm" => ("exec x", "-w --package --workspace --prefix", 0),
        "pnpm" | "yarn" => ("exec dlx", "-C -F --dir --filter --cwd --package", 0),
        "bun" => ("x", "", 0),
        "uv" | "poetry" | "pipenv" | "pdm" | "hatch" | "rye" | "pipx" | "pixi" | "conda"
        | "mamba" | "micromamba" => ("run", PYTHON_RUNNER_OPTIONS, 0),
        "bundle" | "rbenv" | "pyenv" | "asdf" | "composer" | "opam" => ("exec", "", 0),
        "rustup" => ("run", "", 1),
        "direnv" | "aws-vault" => ("exec", "", 1),
        "doppler" | "op" | "infisical" | "dotenvx" | "railway" => {
            ("run", "-p -c -e -f --project --config --env", 0)
        }
        _ => return None,
    };
    Some(Wrapper {
        verbs,
        valued,
        operands,
    })
}

pub fn is_wrapper(program: &str) -> bool {
    wrapper(program).is_some()
}

/// Takes off every wrapper, and gives the environment the variables and the folder that they set.
pub fn unwrap<'a>(shell: &mut Shell, mut argv: Args<'a>) -> Args<'a> {
    while let Some(inner) = unwrap_one(shell, argv) {
        argv = inner;
    }
    argv
}

fn unwrap_one<'a>(shell: &mut Shell, argv: Args<'a>) -> Option<Args<'a>> {
    let program = program_name(argv.first());
    let Wrapper {
        verbs,
        valued,
        operands,
    } = wrapper(&program)?;
    let (options, mut rest) = argv.skip(1).split_options(valued);
    if !verbs.is_empty() {
        if !is_listed(verbs, rest.first()) {
            return None;
        }
        rest = rest.skip(1).past_options(valued);
    }
    if program == "command" && options.has("-v -V") {
        return None;
    }
    if let Some(folder) = options.value("-C --chdir --dir --cwd --directory") {
        shell.cd(folder);
    }
    match program.as_str() {
        "sudo" | "doas" => shell.env.hides_session = true,
        "exec" if options.has("-c") => shell.env.hides_session = true,
        "env" => {
            if options.has("-i --ignore-environment") || rest.first() == "-" {
                shell.env.set(shell.site.host.names().session_variable, "");
            }
            for name in options.values("-u --unset") {
                shell.env.set(name, "");
            }
        }
        _ => {}
    }
    rest = rest.skip(operands).skip_if("-- -");
    while let Some((name, value)) = assignment(rest.first()) {
        shell.env.set(name, value);
        rest = rest.skip(1);
    }
    if options.has("-c -S --call") && is_listed("env npx npm", &program) {
        shell.script(&rest.0.join(" "));
        return Some(Args(&[]));
    }
    Some(rest)
}
