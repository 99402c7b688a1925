//! Programs that build commands or run them somewhere else: `xargs`, `ssh`, `docker exec`, task runners.

use super::{by_tables, gatekeeper, spawn};
use crate::guard::args::{Args, Invocation, program_name};
use crate::guard::rules;
use crate::guard::shell::{Place, Shell, Touch};
use crate::guard::words::{HOLE, UNKNOWN, mentions};
use crate::model::risk::Risk;
use crate::model::text::listed;

const MAX_ITEMS: usize = 256;
const CONTAINER_OPTIONS: &str = "-e -u -w -v -p -f -l -m -H --env --env-file --user --workdir --volume --mount --name \
    --network --publish --platform --entrypoint --file --project-name --profile --context --memory --cpus --add-host \
    --volumes-from";

/// Reads the call if it is one of theirs.
pub fn read(shell: &mut Shell, call: Invocation) -> bool {
    let Invocation { program, args, input, .. } = call;
    match program {
        "xargs" | "parallel" => xargs(shell, call),
        "watch" | "entr" => run_script(shell, &args.past_options("-n --interval").0.join(" ")),
        "su" | "runuser" | "script" | "nix-shell" => {
            run_script(shell, args.value("-c --command --run").unwrap_or(UNKNOWN))
        }
        "flock" => {
            let rest = args.past_options("-w -E");
            let lock = rest.first();
            let command = rest.skip(1);
            if shell.our_file(lock).is_some() {
                shell.touch(lock, Touch::Write, "lock");
            }
            if command.first() == "-c" {
                run_script(shell, command.skip(1).first())
            } else {
                spawn(shell, command, input)
            }
        }
        "concurrently" | "hyperfine" => {
            for command in args.operands("-n -c -w -r --warmup --runs") {
                run_script(shell, command);
            }
        }
        "at" | "batch" => run_script(shell, input),
        "tmux" | "screen" => {
            let after_verb = if program == "tmux" { args.skip(1) } else { args };
            let command = after_verb.past_options("-s -S -t -n -c");
            if command.first().contains(' ') {
                run_script(shell, command.first())
            } else {
                spawn(shell, command, UNKNOWN)
            }
        }
        "mise" | "nix" | "devbox" if args.after("-- -c --command").is_some() => {
            spawn(shell, args.after("-- -c --command").unwrap_or(args), input);
        }
        "ssh" => ssh(shell, args, input),
        "docker" | "podman" | "nerdctl" | "docker-compose" => return container(shell, call),
        "kubectl" | "oc" if args.after("exec").is_some() => {
            let host = args.iter().take_while(|&word| word != "--").collect::<Vec<_>>().join(" ");
            elsewhere(shell, Place::Remote, &host, |shell| spawn(shell, args.after("--").unwrap_or(Args(&[])), input));
        }
        "heroku" if args.first() == "run" => {
            let command = args.skip(1).operands("-a --app -r --remote").join(" ");
            elsewhere(shell, Place::Remote, args.value("-a --app").unwrap_or_default(), |shell| {
                run_script(shell, &command)
            });
        }
        "gcloud" | "fly" | "flyctl" if args.after("ssh").is_some() => remote_command(shell, args, "-C --command"),
        "ansible" if args.value("-m --module-name").is_none_or(|module| mentions("shell command raw", module)) => {
            remote_command(shell, args, "-a --args");
        }
        "cargo" => return gatekeeper::cargo(shell, args),
        _ => return false,
    }
    true
}

fn run_script(shell: &mut Shell, text: &str) {
    shell.subshell(|shell| shell.script(text));
}

fn elsewhere(shell: &mut Shell, place: Place, host: &str, read: impl FnOnce(&mut Shell)) {
    shell.subshell(|shell| {
        shell.env.travel(place, host);
        read(shell);
    });
}

fn ssh(shell: &mut Shell, args: Args, input: &str) {
    const VALUED: &str = "-b -c -D -E -e -F -i -J -L -l -m -O -o -p -R -S -W";
    let rest = args.past_options(VALUED);
    let login = rest.first();
    let command = rest.skip(1).past_options(VALUED).0.join(" ");
    if args.value("-R").is_some() && mentions("serveo pinggy ngrok", login) {
        shell.risk(Risk::Public, "public-tunnel");
    }
    let machine = login.rsplit_once('@').map_or(login, |(_user, machine)| machine);
    let place = if listed("localhost 127.0.0.1", machine) { Place::Mounted } else { Place::Remote };
    elsewhere(shell, place, login, |shell| match command.as_str() {
        "" | "bash" | "sh" | "bash -s" | "sudo bash" => run_script(shell, input),
        _ if input == UNKNOWN => run_script(shell, &command),
        _ => run_script(shell, &format!("{command} <<'{HOLE}'\n{input}\n{HOLE}")),
    });
}

/// Reads the script given to one of the `options`, on the machine that the other words name.
fn remote_command(shell: &mut Shell, args: Args, options: &str) {
    let host = args.iter().filter(|word| !word.contains(' ')).collect::<Vec<_>>().join(" ");
    elsewhere(shell, Place::Remote, &host, |shell| run_script(shell, args.value(options).unwrap_or(UNKNOWN)));
}

fn container(shell: &mut Shell, Invocation { program, args, input, .. }: Invocation) -> bool {
    let mut rest = args.past_options(CONTAINER_OPTIONS);
    let is_service = program == "docker-compose" || rest.first() == "compose";
    if listed("compose container", rest.first()) {
        rest = rest.skip(1).past_options(CONTAINER_OPTIONS);
    }
    if !listed("exec run", rest.first()) {
        return false;
    }
    let (options, target) = rest.skip(1).split_options(CONTAINER_OPTIONS);
    let is_read_only = |mount: &str| mount.split([':', ',']).any(|flag| listed("ro readonly", flag));
    let place = if !options.values("-v --volume --volumes-from --mount").all(is_read_only) {
        Place::Mounted
    } else if rest.first() == "run" && !is_service && !options.has("--privileged") {
        Place::Throwaway
    } else {
        Place::Remote
    };
    shell.unknown();
    elsewhere(shell, place, target.first(), |shell| spawn(shell, target.skip(1), input));
    true
}

fn xargs(shell: &mut Shell, Invocation { program, args, input, .. }: Invocation) {
    let (options, command) = args.split_options("-I -n -P -L -d -a -s -E -j --max-args --max-procs --delimiter");
    let listed_here = command.after(":::").map(|items| items.0.join("\n"));
    let command: Vec<String> = command.iter().take_while(|&word| word != ":::").map(str::to_owned).collect();
    let items = listed_here.as_deref().unwrap_or(input).lines().flat_map(|line| {
        let is_one_path = line.starts_with('/') && !line.contains(" /");
        line.split(move |c| c == ' ' && !is_one_path)
    });
    let items = items.filter(|item| !item.is_empty()).take(MAX_ITEMS);
    let items: Vec<_> = items.map(|item| if item == UNKNOWN { format!("./{HOLE}") } else { item.to_owned() }).collect();
    let braces = (program == "parallel" || options.has("-i")) && command.iter().any(|word| word.contains("{}"));
    match options.value("-I --replace").or(braces.then_some("{}")) {
        _ if command.is_empty() => {}
        Some(placeholder) => for_each(shell, &command, placeholder, &items),
        None => spawn(shell, Args(&[command, items].concat()), UNKNOWN),
    }
}

/// Reads `command` once for each item, which takes the placeholder's place.
pub fn for_each(shell: &mut Shell, command: &[String], placeholder: &str, items: &[String]) {
    let length: usize = command.iter().map(String::len).sum();
    let uses: usize = command.iter().map(|word| word.matches(placeholder).count()).sum();
    for item in items {
        if !shell.spend(length + uses.saturating_mul(item.len())) {
            return spawn(shell, Args(command), UNKNOWN);
        }
        let argv: Vec<_> = command.iter().map(|word| word.replace(placeholder, item)).collect();
        spawn(shell, Args(&argv), UNKNOWN);
    }
}

/// Reads a project's named task, such as `npm run deploy` or `make fmt`, by the rules for `task`.
pub fn package_script(shell: &mut Shell, call: Invocation) -> bool {
    const VALUED: &str = "-C -F -f -w -j --dir --filter --cwd --prefix --workspace --file";
    let rest = call.args.past_options(VALUED);
    let rest = rest.skip(if rest.first() == "workspace" { 2 } else { 0 });
    let task = match call.program {
        "make" if call.args.has("-n --just-print") => return true,
        "make" | "just" | "rake" | "invoke" | "mage" | "poe" | "gulp" | "grunt" => call.args,
        "npm" | "pnpm" | "yarn" | "bun" | "deno" | "composer" | "mise" | "turbo" | "nx" | "lerna" => {
            rest.skip_if("run run-script task")
        }
        _ => return false,
    };
    if task.iter().any(|word| word == "--help")
        || rules::apply(shell, Invocation { program: "task", args: task, ..call })
    {
        return true;
    }
    // These also run any installed executable by its name.
    let runs_executable = listed("pnpm yarn bun", call.program) && !task.0.is_empty();
    if runs_executable {
        spawn(shell, task, call.input);
    }
    runs_executable
}

/// Reads a script file that is not at hand by its name and arguments, as if it were the program.
pub fn script_file(shell: &mut Shell, argv: Args, input: &str) {
    let program = program_name(argv.first());
    by_tables(shell, Invocation { program: &program, path: argv.first(), args: argv.skip(1), input });
}
