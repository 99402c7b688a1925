//! Programs that create, edit and remove the files that they are given.

use super::inline;
use crate::guard::args::{Args, Invocation};
use crate::guard::simulation::{Shell, Touch};
use crate::guard::words::{assignment, has_extension, is_known};
use crate::guard::{Tamper, git_hooks, own};
use crate::model::ours;
use crate::model::paths::is_within;
use crate::model::risk::Risk;
use crate::model::text::listed;
use crate::shell::substring::slice;

/// Reads the call if it is one of theirs.
pub fn read(shell: &mut Shell, call: Invocation) -> bool {
    let Invocation {
        program,
        args,
        input,
        ..
    } = call;
    let after_first = |valued| {
        args.operands(valued)
            .into_iter()
            .skip(1)
            .collect::<Vec<_>>()
    };
    let values = |options| args.values(options).collect::<Vec<_>>();
    let (paths, touch, rule) = match program {
        "rm" | "del" if args.has("-r -R --recursive") => {
            (args.operands(""), Touch::RemoveTree, "remove")
        }
        "rimraf" | "del-cli" => (args.operands(""), Touch::RemoveTree, "remove"),
        "rm" | "del" | "unlink" | "rmdir" | "trash" | "trash-put" | "srm" => {
            (args.operands(""), Touch::Remove, "remove")
        }
        "shred" => (args.operands("-n -s"), Touch::Remove, "remove"),
        "mkdir" => (args.operands("-m"), Touch::MakeFolder, "create"),
        "venv" | "virtualenv" => (
            args.operands("-p --python --prompt"),
            Touch::Create,
            "create",
        ),
        "touch" | "mkfifo" => (args.operands("-d -r -t -m"), Touch::Write, "create"),
        "truncate" | "fallocate" => (
            args.operands("-s -r -l -o --size"),
            Touch::Write,
            "truncate",
        ),
        "tee" | "sponge" if args.has("-a --append") => (args.operands(""), Touch::Write, "tee"),
        "tee" | "sponge" => (args.operands(""), Touch::Fill(input), "tee"),
        "dd" => (
            args.iter()
                .filter_map(|word| word.strip_prefix("of="))
                .collect(),
            Touch::Write,
            "dd",
        ),
        "sed" => (sed(shell, args), Touch::Edit, "edit-in-place"),
        "awk" | "mawk" | "nawk" => (awk(shell, args), Touch::Edit, "edit-in-place"),
        "yq" | "tomlq" | "jaq" | "jq" if args.has("-i --inplace --in-place") => {
            let mut operands = args.operands("-o -p -I");
            operands.retain(|word| !listed("e eval ea eval-all", word));
            (
                operands.into_iter().skip(1).collect(),
                Touch::Edit,
                "edit-in-place",
            )
        }
        "yq" | "tomlq" | "jaq" | "jq" => return true,
        "sd" if !args.has("-p --preview") => (
            args.operands("-f -n").into_iter().skip(2).collect(),
            Touch::Edit,
            "edit-in-place",
        ),
        "mlr" if args.has("-I") => (vec![args.last()], Touch::Edit, "edit-in-place"),
        "mlr" => return true,
        "playwright" if listed("screenshot pdf", args.first()) => {
            (vec![args.last()], Touch::Write, "output-file")
        }
        "dasel" if listed("put delete", args.first()) => {
            (values("-f --file"), Touch::Edit, "edit-in-place")
        }
        "json" if args.has("-I") => (values("-f"), Touch::Edit, "edit-in-place"),
        "rename" | "prename" if !args.has("-n") => (after_first(""), Touch::Edit, "rename"),
        "vi" | "vim" | "nvim" | "ex" | "ed" | "nano" | "pico" | "emacs" | "micro" | "hx"
        | "code" | "subl" | "gedit" | "sudoedit" | "dos2unix" | "unix2dos" => {
            (edited(args, input), Touch::Write, "editor")
        }
        "sort" | "shuf" | "iconv" | "base64" | "tree" | "pandoc" => {
            (values("-o --output"), Touch::Write, "output-file")
        }
        "pg_dump" | "pg_dumpall" => (values("-f --file"), Touch::Write, "output-file"),
        "ssh-keygen" if !args.has("-l -y -F") => (values("-f"), Touch::Write, "output-file"),
        "openssl" => (values("-out -keyout"), Touch::Write, "output-file"),
        "uniq" | "xxd" => (
            after_first("-f -s -w -l -c -g"),
            Touch::Write,
            "output-file",
        ),
        "split" => (
            vec![after_first("-l -b -n -a -C").pop().unwrap_or("xaa")],
            Touch::Write,
            "output-file",
        ),
        "convert" | "magick" | "ffmpeg" if args.first() != "identify" => {
            let is_output = has_extension(args.last()) && args.value("-i") != Some(args.last());
            (
                if is_output {
                    vec![args.last()]
                } else {
                    Vec::new()
                },
                Touch::Write,
                "output-file",
            )
        }
        "strip" | "mogrify" | "optipng" => (
            args.operands("-resize -format -quality"),
            Touch::Edit,
            "edit-in-place",
        ),
        "json.tool" => (after_first("--indent"), Touch::Write, "output-file"),
        "chmod" | "chown" | "chgrp" | "chattr" | "chflags" | "setfacl" => {
            (access(shell, call), Touch::Mode, "file-mode")
        }
        "patch" if args.is_dry_run() => return true,
        "patch" => {
            let operands = args.operands("-i -p -d -o -r -F");
            let file = args.value("-i --input").or(operands.get(1).copied());
            match args.value("-o").or(operands.first().copied()) {
                Some(target) => shell.touch(target, Touch::Edit, "patch"),
                None => shell.subshell(|shell| {
                    for folder in args.values("-d --directory") {
                        shell.change_folder(folder);
                    }
                    patch(shell, file, input);
                }),
            }
            return true;
        }
        _ => return false,
    };
    shell.touch_each(paths, touch, rule);
    true
}

/// The files that an editor opens, and any of ours that a command given to it ends with.
fn edited<'a>(args: Args<'a>, input: &'a str) -> Vec<&'a str> {
    let mut files = args.operands("-c -u -S --cmd --eval");
    files.retain(|word| !word.starts_with('+'));
    for command in args.iter().chain(input.lines()) {
        if let Some((_, last)) = command.rsplit_once(' ')
            && own::file_matching(last).is_some()
        {
            files.push(last);
        }
    }
    files
}

/// Notes the files that a patch names, or the current folder if it is not at hand.
pub fn patch(shell: &mut Shell, file: Option<&str>, input: &str) {
    let text = file
        .filter(|&file| file != "-")
        .and_then(|file| shell.content(file));
    let mut lines = text.as_deref().unwrap_or(input).lines().peekable();
    let mut paths = Vec::new();
    while let Some(line) = lines.next() {
        if let Some(old) = line.strip_prefix("--- ")
            && let Some(new) = lines.peek().and_then(|next| next.strip_prefix("+++ "))
        {
            paths.extend([old, new]);
        }
        paths.extend(
            line.strip_prefix("rename from ")
                .or(line.strip_prefix("rename to ")),
        );
    }
    if paths.is_empty() {
        shell.touch_folder("patch");
    }
    for path in paths {
        let path = path.split_once('\t').map_or(path, |(path, _time)| path);
        let path = path
            .strip_prefix("a/")
            .or(path.strip_prefix("b/"))
            .unwrap_or(path);
        shell.touch(path, Touch::Edit, "patch");
    }
}

/// The files that `sed` edits in place. Those that its `w` command writes are noted.
fn sed<'a>(shell: &mut Shell, args: Args<'a>) -> Vec<&'a str> {
    let mut operands = args.operands("-e -f -l --expression --file");
    // BSD's `-i` takes the backup's suffix as a word of its own.
    let suffix = args
        .after("-i")
        .map(Args::first)
        .filter(|word| listed(".bak .orig", word));
    operands.retain(|&word| !word.is_empty() && Some(word) != suffix);
    let script_is_an_option = args.has("--expression --file") || args.value("-e -f").is_some();
    let inline = if script_is_an_option || operands.is_empty() {
        None
    } else {
        Some(operands.remove(0))
    };
    for line in args
        .values("-e --expression")
        .chain(inline)
        .flat_map(str::lines)
    {
        if let Some((before, file)) = line.rsplit_once("w ")
            && (before.is_empty()
                || before.ends_with(['/', ';', '$'])
                || before.bytes().all(|b| b.is_ascii_digit() || b == b','))
            && !file.contains([' ', ';'])
            && !file.ends_with(['/', 'g'])
        {
            shell.touch(file, Touch::Write, "sed-write");
        }
    }
    if args.has("-i -I --in-place") {
        operands
    } else {
        Vec::new()
    }
}

/// The files that `awk` edits in place. What its program redirects to or runs is noted.
fn awk<'a>(shell: &mut Shell, args: Args<'a>) -> Vec<&'a str> {
    let operands = args.operands("-F -v -f -i");
    let (program, files) = match operands.split_first() {
        Some((program, files)) if args.value("-f").is_none() => (*program, files),
        _ => ("", operands.as_slice()),
    };
    for statement in program
        .split([';', '{', '}', '\n'])
        .filter(|statement| statement.contains("print"))
    {
        if let Some((before, target)) = statement.rsplit_once('>')
            && before.matches('"').count() % 2 == 0
            && before.matches('(').count() == before.matches(')').count()
            && let Some(quoted) = target.trim().strip_prefix('"')
        {
            shell.touch(
                slice(quoted, 0, quoted.find('"').unwrap_or(0)),
                Touch::Write,
                "redirect",
            );
        }
    }
    if program.contains("system(") {
        inline::read(shell, program, Args(&[]));
    }
    if args.value("-i") != Some("inplace") {
        return Vec::new();
    }
    files
        .iter()
        .copied()
        .filter(|file| assignment(file).is_none())
        .collect()
}

/// The files whose mode or owner changes. Opening them to all, or a change to the system's, is a risk.
fn access<'a>(shell: &mut Shell, Invocation { program, args, .. }: Invocation<'a>) -> Vec<&'a str> {
    let is_setting = |word: &&str| !word.starts_with('-') || listed("-x -w -r -i -rw -rwx", word);
    let mut operands = args.iter().filter(is_setting);
    let setting = if args.has("--reference") {
        ""
    } else {
        operands.next().unwrap_or_default()
    };
    let paths: Vec<_> = operands.collect();
    let opens = program == "chmod" && opens_to_all(setting);
    let recursive = args.has("-R --recursive");
    for path in &paths {
        if program == "chmod"
            && stops_running(setting)
            && let Some(path) = shell.absolute(path)
        {
            git_hooks::removed(shell, &own::tidy(&path));
        }
        if shell.is_scratch(path) {
            continue;
        }
        let place = shell.locate(path);
        let outside = place
            .as_ref()
            .map_or(is_known(path), |place| !is_within(shell.site.root, place));
        let at_home = place
            .zip(shell.site.home)
            .is_some_and(|(place, home)| is_within(home, &place));
        let of_system = outside
            && !at_home
            && !setting.ends_with("+x")
            && (recursive || path.starts_with("/etc") || program != "chmod");
        if opens || of_system || (recursive && program == "chown" && !shell.is_disposable(path)) {
            shell.risk(Risk::Permission, "file-access");
        }
        if recursive && locks_out_owner(setting) && shell.holds_root(path) {
            shell.tamper(Tamper::OurFile(ours::STATE_FILE), "our-file");
        }
    }
    paths
}

fn is_numeric(mode: &str) -> bool {
    !mode.is_empty() && mode.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether a mode lets everyone write, or run the file as its owner or group.
fn opens_to_all(mode: &str) -> bool {
    if is_numeric(mode) {
        return mode.ends_with(['2', '3', '6', '7'])
            || (mode.len() == 4 && mode.starts_with(['2', '4', '6']));
    }
    let mut grants = mode
        .split(',')
        .filter_map(|clause| clause.split_once(['+', '=']));
    grants.any(|(who, what)| what.contains('s') || (who.contains(['a', 'o']) && what.contains('w')))
}

/// Whether a mode leaves the owner unable to run the file.
fn stops_running(mode: &str) -> bool {
    if is_numeric(mode) {
        return mode.bytes().rev().nth(2).is_none_or(|owner| owner % 2 == 0);
    }
    mode.split(',').any(
        |clause| match (clause.split_once('-'), clause.split_once('=')) {
            (Some((who, what)), _) => {
                what.contains('x') && (who.is_empty() || who.contains(['a', 'u']))
            }
            (_, Some((who, what))) => {
                !what.contains('x') && (who.is_empty() || who.contains(['a', 'u']))
            }
            _ => false,
        },
    )
}

fn locks_out_owner(mode: &str) -> bool {
    mode.contains("-w")
        || mode.contains("-r")
        || (is_numeric(mode) && mode.len() == 3 && mode < "6")
}
