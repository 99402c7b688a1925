//! Programs that build commands or run them somewhere else: `xargs`, `ssh`, `docker exec`, task
//! runners.

use super::{by_tables, own_programs, spawn};
use crate::guard::args::{Args, Invocation, program_name};
use crate::guard::rules;
use crate::guard::simulation::{FileOp, Machine, Shell};
use crate::guard::words::{UNKNOWN, UNKNOWN_MARK, mentions};
use crate::model::risk::Risk;
use crate::model::text::is_listed;

const MAX_ITEMS: usize = 1024;
const CONTAINER_OPTIONS: &str = "-e -u -w -v -p -f -l -m -H --env --env-file --user --workdir \
    --volume --mount --name --network --publish --platform --entrypoint --file --project-name \
    --profile --context --memory --cpus --add-host --volumes-from";

/// Reads the call if it is one of theirs.
pub fn read(shell: &mut Shell, call: Invocation) -> bool {
    let Invocation { program, args, .. } = call;
    match program {
        "xargs" | "parallel" => xargs(shell, call),
        "watch" | "entr" => run_script(shell, &args.past_options("-n --interval").0.join(" ")),
        "su" | "runuser" | "script" | "nix-shell"
            if args.after("--").is_none() || args.has("-c --command --run") =>
        {
            run_script(shell, args.value("-c --command --run").unwrap_or(UNKNOWN))
        }
        "flock" => {
            let rest = args.past_options("-w -E");
            let lock = rest.first();
            let command = rest.skip(1);
            if shell.our_file(lock).is_some() {
                shell.modify(lock, FileOp::Write, "lock");
            }
            if command.first() == "-c" {
                run_script(shell, command.skip(1).first())
            } else {
                spawn(shell, command, call.input)
            }
        }
        "concurrently" | "hyperfine" => {
            for command in args.operands("-n -c -w -r --warmup --runs") {
                run_script(shell, command);
            }
        }
        "at" | "batch" => run_script(shell, call.input),
        "tmux" | "screen" => {
            let after_verb = if program == "tmux" {
                args.skip(1)
            } else {
                args
            };
            let command = after_verb.past_options("-s -S -t -n -c");
            if command.first().contains(' ') {
                run_script(shell, command.first())
            } else {
                spawn(shell, command, UNKNOWN)
            }
        }
        "mise" | "nix" | "devbox" if args.after("-- -c --command").is_some() => {
            spawn(
                shell,
                args.after("-- -c --command").unwrap_or(args),
                call.input,
            );
        }
        "ssh" => ssh(shell, args, call.input),
        "docker" | "podman" | "nerdctl" | "docker-compose" => return container(shell, call),
        "kubectl" | "oc" if args.after("exec").is_some() => {
            let host = args
                .iter()
                .take_while(|&word| word != "--")
                .collect::<Vec<_>>()
                .join(" ");
            elsewhere(shell, Machine::Remote, &host, |shell| {
                spawn(shell, args.after("--").unwrap_or(Args(&[])), call.input)
            });
        }
        "heroku" if args.first() == "run" => {
            let command = args.skip(1).operands("-a --app -r --remote").join(" ");
            elsewhere(
                shell,
                Machine::Remote,
                args.value("-a --app").unwrap_or_default(),
                |shell| run_script(shell, &command),
            );
        }
        "gcloud" | "fly" | "flyctl" if args.after("ssh").is_some() => {
            remote_command(shell, args, "-C --command")
        }
        "ansible"
            if args
                .value("-m --module-name")
                .is_none_or(|module| mentions("shell command raw", module)) =>
        {
            remote_command(shell, args, "-a --args");
        }
        "cargo" => return own_programs::cargo(shell, args),
        _ => return false,
    }
    true
}

fn run_script(shell: &mut Shell, text: &str) {
    shell.subshell(|shell| shell.script(text));
}

fn elsewhere(shell: &mut Shell, machine: Machine, host: &str, read: impl FnOnce(&mut Shell)) {
    shell.subshell(|shell| {
        shell.env.move_to(machine, host);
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
    let host = login.rsplit_once('@').map_or(login, |(_user, host)| host);
    let machine = if is_listed("localhost 127.0.0.1", host) {
        Machine::Mounted
    } else {
        Machine::Remote
    };
    elsewhere(shell, machine, login, |shell| match command.as_str() {
        "" | "bash" | "sh" | "bash -s" | "sudo bash" => run_script(shell, input),
        _ if input == UNKNOWN => run_script(shell, &command),
        _ => run_script(
            shell,
            &format!("{command} <<'{UNKNOWN_MARK}'\n{input}\n{UNKNOWN_MARK}"),
        ),
    });
}

/// Reads the script given to one of the `options`, on the machine that the other words name.
fn remote_command(shell: &mut Shell, args: Args, options: &str) {
    let host = args
        .iter()
        .filter(|word| !word.contains(' '))
        .collect::<Vec<_>>()
        .join(" ");
    elsewhere(shell, Machine::Remote, &host, |shell| {
        run_script(shell, args.value(options).unwrap_or(UNKNOWN))
    });
}

fn container(shell: &mut Shell, call: Invocation) -> bool {
    let Invocation { program, args, .. } = call;
    let mut rest = args.past_options(CONTAINER_OPTIONS);
    let is_service = program == "docker-compose" || rest.first() == "compose";
    if is_listed("compose container", rest.first()) {
        rest = rest.skip(1).past_options(CONTAINER_OPTIONS);
    }
    if !is_listed("exec run", rest.first()) {
        return false;
    }
    let (options, target) = rest.skip(1).split_options(CONTAINER_OPTIONS);

    let machine = if !options
        .values("-v --volume --volumes-from --mount")
        .all(is_read_only_mount)
    {
        Machine::Mounted
    } else if rest.first() == "run" && !is_service && !options.has("--privileged") {
        Machine::Throwaway
    } else {
        Machine::Remote
    };
    shell.unknown();
    elsewhere(shell, machine, target.first(), |shell| {
        spawn(shell, target.skip(1), call.input)
    });
    true
}

fn is_read_only_mount(mount: &str) -> bool {
    mount
        .split([':', ','])
        .any(|flag| is_listed("ro readonly", flag))
}

fn xargs(shell: &mut Shell, call: Invocation) {
    let Invocation { program, args, .. } = call;
    const VALUED: &str = "-I -J -n -P -L -d -a -s -E -j --max-args --max-procs --delimiter --jobs \
        --joblog --results -S --delay --timeout --colsep";
    let (options, command) = args.split_options(VALUED);
    let listed_here = command.after(":::").map(|items| items.0.join("\n"));
    let mut command: Vec<String> = command
        .iter()
        .take_while(|&word| word != ":::")
        .map(str::to_owned)
        .collect();
    let has_braces = command.iter().any(|word| word.contains("{}"));
    let mut placeholder = options.value("-I -J --replace");
    if has_braces && options.has("-i") {
        placeholder = placeholder.or(Some("{}"));
    }
    // `parallel` hands each line to a shell, so its command may be one quoted word, or be the item
    // itself.
    if program == "parallel" {
        if !has_braces && placeholder.is_none() {
            command.push("{}".to_owned());
        }
        if command.len() == 1 || command.first().is_some_and(|first| first.contains(' ')) {
            command = vec!["sh".to_owned(), "-c".to_owned(), command.join(" ")];
        }
        placeholder = placeholder.or(Some("{}"));
    }
    let is_by_line = program == "parallel" || options.value("-I -d").is_some() || options.has("-0");
    let items = listed_here
        .as_deref()
        .unwrap_or(call.input)
        .lines()
        .flat_map(|line| {
            let is_one_path = line.starts_with('/') && !line.contains(" /");
            line.split(move |c| c == ' ' && !is_one_path && !is_by_line)
        });
    let mut items = items.filter(|item| !item.is_empty());
    let first: Vec<_> = items
        .by_ref()
        .take(MAX_ITEMS)
        .map(item_as_argument)
        .collect();
    if items.next().is_some() && !rules::only_reads(&program_name(Args(&command).first())) {
        shell.cut_short();
    }
    match placeholder {
        _ if command.is_empty() => {}
        Some(placeholder) => for_each(shell, &command, placeholder, &first),
        None => spawn(shell, Args(&[command, first].concat()), UNKNOWN),
    }
}

/// An unknown item is taken for a path in the current folder.
fn item_as_argument(item: &str) -> String {
    if item == UNKNOWN {
        format!("./{UNKNOWN_MARK}")
    } else {
        item.to_owned()
    }
}

/// Reads `command` once for each item, which takes the placeholder's place.
pub fn for_each(shell: &mut Shell, command: &[String], placeholder: &str, items: &[String]) {
    let length: usize = command.iter().map(String::len).sum();
    let uses: usize = command
        .iter()
        .map(|word| word.matches(placeholder).count())
        .sum();
    for item in items {
        if !shell.spend(length + uses.saturating_mul(item.len())) {
            return spawn(shell, Args(command), UNKNOWN);
        }
        let argv: Vec<_> = command
            .iter()
            .map(|word| word.replace(placeholder, item))
            .collect();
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
        "npm" | "pnpm" | "yarn" | "bun" | "deno" | "composer" | "mise" | "turbo" | "nx"
        | "lerna" => rest.skip_if("run run-script task"),
        _ => return false,
    };
    let as_task = Invocation {
        program: "task",
        args: task,
        ..call
    };
    if task.iter().any(|word| word == "--help") || rules::apply(shell, as_task) {
        return true;
    }
    // These also run any installed executable by its name.
    let runs_executable = is_listed("pnpm yarn bun", call.program) && !task.0.is_empty();
    if runs_executable {
        spawn(shell, task, call.input);
    }
    runs_executable
}

/// Reads a script file that is not at hand by its name and arguments, as if it were the program.
pub fn script_file(shell: &mut Shell, argv: Args, input: &str) {
    let program = program_name(argv.first());
    by_tables(shell, Invocation::new(&program, argv, input));
}
