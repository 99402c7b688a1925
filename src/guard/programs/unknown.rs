//! A command that no table describes, read by its arguments.
//!
//! If a later word is a program that we know, the rest is judged as a command. The words before it
//! are read for a verb that destroys, grants access or makes files.

use super::{database, spawn, wrappers};
use crate::guard::args::{Args, Invocation, is_option, program_name};
use crate::guard::rules::RuleKind;
use crate::guard::simulation::{FileOp, Machine, Shell};
use crate::guard::verbs::Verbs;
use crate::guard::words::{file_name, has_extension, is_glob, is_known, mentions};
use crate::guard::{Tamper, is_build_folder, own_paths, rules, target};
use crate::model::ours;
use crate::model::paths::is_within;
use crate::model::text::is_listed;

/// The programs that are read by code rather than by a table, and whose names are nobody's
/// subcommand.
const READ_BY_CODE: &str = "git jj sh bash zsh dash pwsh powershell python node tsx ruby perl php \
    sed awk tee dd chmod chown chgrp rimraf shred rsync scp curl wget tar unzip ssh xargs find \
    make just";
/// Programs whose arguments are data, so that nothing after them is a command.
const TAKES_DATA: &str = "echo printf grep rg egrep cat head tail ls wc man which tldr";
/// Programs that are as often a subcommand. They count as programs when they are given files.
const FILE_VERBS: &str = "rm cp mv mkdir touch ln rmdir unlink truncate";
/// The programs of our tables whose names are everyday subcommands and arguments.
const EVERYDAY_WORDS: &str = "build task deploy promote rollback redeploy migrate service command \
    exec env time coverage next standard bundle stack render func dep cap arc wire k v np lt sg gs \
    av bb eb cf passwd nuxt astro storybook changeset unittest codemod";
/// After one of these, a program's name is only a name: `brew install black`,
/// `help git reset --hard`.
const NAMES_A_PROGRAM: &str = "install uninstall reinstall add remove upgrade update use pin info \
    show list search help explain which where why init new create enable disable start stop \
    restart status logs completion check test";

/// Tools that look after this machine, or a project's own packages. Their verbs reach nothing else.
const LOCAL_TOOLS: &str = "brew port apt apt-get dpkg dnf yum pacman apk zypper snap flatpak choco \
    winget scoop nix nix-env nix-store conda mamba micromamba pip pipx uv poetry npm pnpm yarn bun \
    deno cargo rustup go gem bundle composer dotnet mvn mvnw gradle gradlew asdf mise nvm fnm \
    volta pyenv rbenv sdk ollama docker podman nerdctl docker-compose kind k3d minikube colima \
    limactl multipass orb vagrant xcrun adb avdmanager sdkmanager defaults launchctl systemctl pm2 \
    security ip tmux watchman direnv pre-commit lefthook codex gemini";
/// Runners of the project's own tasks.
const TASK_RUNNERS: &str = "make just rake task turbo nx rails artisan manage.py";
/// A wrapper has no more words of its own than this.
const MAX_OWN_WORDS: usize = 64;

pub fn read(shell: &mut Shell, call: Invocation) {
    shell.unknown();
    let start = inner_command(shell, call);
    let own = Invocation {
        args: Args(call.args.0.get(..start).unwrap_or_default()),
        ..call
    };
    note_own_files(shell, own);
    outputs(shell, own.args);
    by_verb(shell, own);
    if start < call.args.0.len() {
        spawn(shell, call.args.skip(start), call.input);
    } else if let Some(script) = quoted_command(shell, call.args) {
        shell.subshell(|shell| shell.script(script));
    }
}

/// A command in one word, after `-c` or a subcommand that runs one.
fn quoted_command<'a>(shell: &Shell, args: Args<'a>) -> Option<&'a str> {
    let runs_one = args.first().starts_with("exec") || is_listed("ssh shell", args.first());
    let script = match args.value("-c --command --cmd") {
        Some(script) => script,
        None if runs_one => args.last(),
        None => return None,
    };
    let words: Vec<_> = script.split(' ').take(4).map(str::to_owned).collect();
    begins_command(shell, Args(&words)).then_some(script)
}

/// Where a command begins among the arguments; their end if none does.
fn inner_command(shell: &Shell, Invocation { program, args, .. }: Invocation) -> usize {
    // What follows `--` is a command even to a tool that we know, and whatever came before.
    let past_dashes = args.iter().position(|word| word == "--").map(|at| at + 1);
    if let Some(at) = past_dashes.filter(|&at| begins_command(shell, args.skip(at))) {
        return at;
    }
    let may_wrap = !rules::knows(program)
        || args
            .iter()
            .take(3)
            .any(|word| is_listed("run exec x", word));
    if !may_wrap {
        return args.0.len();
    }
    let mut previous = "";
    for (at, word) in args.iter().enumerate().take(MAX_OWN_WORDS) {
        if is_listed(NAMES_A_PROGRAM, word) && !is_option(previous) {
            break;
        }
        // In `--formatter black --verbose` the program's name is a value.
        let rest = args.skip(at);
        let is_a_value =
            previous.starts_with("--") && !previous.contains('=') && rest.skip(1).0.len() < 2;
        if !is_a_value && begins_command(shell, rest) {
            return at;
        }
        previous = word;
    }
    args.0.len()
}

fn begins_command(shell: &Shell, words: Args) -> bool {
    let path = words.first();
    let is_executable = !path.contains('/') || path.contains("bin/");
    if !is_executable
        || is_option(path)
        || path.contains(' ')
        || file_name(path).contains(char::is_uppercase)
    {
        return false;
    }
    let program = program_name(path);
    if is_listed(FILE_VERBS, &program) {
        return is_given_files(shell, words.skip(1));
    }
    let is_known = is_listed(READ_BY_CODE, &program)
        || is_listed(TAKES_DATA, &program)
        || program == ours::PROGRAM
        || shell.site.host.names().clients.contains(&program.as_str())
        || wrappers::is_wrapper(&program)
        || database::is_client(&program)
        || rules::knows(&program);
    is_known && !is_listed(EVERYDAY_WORDS, &program) && words.0.len() > 1
}

/// Tells `rm -rf src` and `rm notes.txt` from the `rm ORDERS` of a service's tool.
fn is_given_files(shell: &Shell, args: Args) -> bool {
    let operands = args.operands("");
    let is_remote = operands.iter().any(|word| word.contains(':'));
    !is_remote
        && (is_listed("-r -rf -fr -R -Rf -p", args.first())
            || operands.iter().any(|word| is_path(shell, word)))
}

fn is_path(shell: &Shell, word: &str) -> bool {
    word.starts_with('.')
        || word.contains('/')
        || has_extension(word)
        || is_glob(word)
        || shell.exists(word)
}

fn by_verb(shell: &mut Shell, call: Invocation) {
    if is_listed(LOCAL_TOOLS, call.program) {
        return;
    }
    let verbs = Verbs::of(call.args).with_program(call.program);
    let in_production = target::is_production(call.args, &shell.env);
    let belongs_to_project = belongs_to_project(shell, call);
    // Where a table has a row for the subcommand, it has let this use of it pass on purpose.
    match verbs.risk(in_production) {
        Some(risk) if rules::has_row_for(call, |kind| kind == RuleKind::Risk(risk)) => {}
        Some(risk) if in_production || !(belongs_to_project || is_local(shell, call.args)) => {
            shell.risk(risk, "risky-verb");
        }
        None if verbs.scaffolds() && !belongs_to_project && !rules::has_row_for(call, |_| true) => {
            rules::write(shell, call, "scaffold");
        }
        _ => {}
    }
}

/// Whether the program is a script, a task or a build of the user's own, rather than an installed
/// tool.
fn belongs_to_project(shell: &Shell, Invocation { program, path, .. }: Invocation) -> bool {
    if path.contains("node_modules/")
        || path.contains("venv/")
        || path.starts_with('@')
        || program.starts_with("kafka-")
    {
        return false;
    }
    if !path.contains('/') {
        let is_built_here = shell.site.root.ends_with(program)
            || ["src", "cmd"]
                .iter()
                .any(|folder| shell.exists(&format!("{folder}/{program}")))
            || shell.exists(&format!("{program}/__main__.py"));
        return !is_known(path)
            || has_extension(program)
            || is_listed(TASK_RUNNERS, program)
            || is_built_here;
    }
    let is_installed = path.starts_with('/')
        && path.contains("/bin/")
        && !shell.is_scratch(path)
        && shell
            .locate(path)
            .is_some_and(|path| !is_within(shell.site.root, &path));
    !is_installed
}

fn is_local(shell: &Shell, args: Args) -> bool {
    shell.env.machine == Machine::Throwaway
        || args.has("--local")
        || target::is_throwaway(args, &shell.env)
}

/// Notes the source files that an option names as the program's output.
pub fn outputs(shell: &mut Shell, args: Args) {
    const FILES: &str =
        "-o -out --output --out --outfile --outFile --out-file --output-file --outputFile";
    const FOLDERS: &str = "--outDir --outdir --out-dir --output-dir --declarationDir";
    if !args
        .iter()
        .any(|word| word.starts_with("-o") || word.starts_with("--o") || word.starts_with("--decl"))
    {
        return;
    }
    shell.modify_each(
        args.values(FILES).filter(|path| is_source_name(path)),
        FileOp::Write,
        "output-file",
    );
    let folders = args
        .values(FOLDERS)
        .filter(|path| !path.split('/').any(is_build_folder));
    shell.modify_each(folders, FileOp::Write, "output-file");
}

/// Whether a file's name is that of text which people keep, rather than of something built.
fn is_source_name(path: &str) -> bool {
    const EXTENSIONS: &str =
        "ts tsx js jsx mjs py go rs rb java c h css json yaml yml toml txt md sql csv lock xml";
    !path.contains('=')
        && !path.split('/').any(is_build_folder)
        && path
            .rsplit_once('.')
            .is_some_and(|(_, extension)| is_listed(EXTENSIONS, extension))
}

/// A program that we know nothing of may change a file of ours that it is handed, unless it is
/// named as a reader.
fn note_own_files(shell: &mut Shell, call: Invocation) {
    const READING: &str = "check validate validator lint show view viewer print report verify \
        stats parse read dump analyze analyse inspect summary summarize count test diff cat get \
        list query schema";
    if mentions(READING, call.program)
        || call.program.ends_with("sum")
        || mentions(READING, call.args.first())
    {
        return;
    }
    for word in call
        .args
        .iter()
        .map(|word| word.rsplit('=').next().unwrap_or(word))
    {
        if own_paths::file_matching(file_name(word)).is_some()
            && let Some(name) = shell.our_file(word)
        {
            shell.tamper(Tamper::OurFile(name), "our-file");
        }
    }
}
