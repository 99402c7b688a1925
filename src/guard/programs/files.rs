//! Programs that create, edit and remove the files that they are given.

use super::{file_modes, inline};
use crate::guard::args::{Args, Invocation};
use crate::guard::own_paths;
use crate::guard::simulation::{FileOp, Shell};
use crate::guard::words::{assignment, has_extension};
use crate::model::text::is_listed;
use crate::shell::substring::slice;

const EDITORS: &str =
    "vi vim nvim ex ed nano pico emacs micro hx code subl gedit sudoedit dos2unix unix2dos";

/// Reads the call if it is one of theirs.
pub fn read(shell: &mut Shell, call: Invocation) -> bool {
    let Invocation { program, args, .. } = call;
    if program == "patch" {
        patch_program(shell, call);
    } else if let Some((paths, op)) = removed(call) {
        shell.modify_each(paths, op, "remove");
    } else if let Some((paths, op)) = created(call) {
        shell.modify_each(paths, op, "create");
    } else if let Some(paths) = edited_in_place(shell, call) {
        shell.modify_each(paths, FileOp::Edit, "edit-in-place");
    } else if let Some(paths) = output_files(call) {
        shell.modify_each(paths, FileOp::Replace, "output-file");
    } else if is_listed(EDITORS, program) {
        shell.modify_each(edited(args, call.input), FileOp::Write, "editor");
    } else if is_listed("chmod chown chgrp chattr chflags setfacl", program) {
        file_modes::read(shell, call);
    } else {
        return read_other(shell, call);
    }
    true
}

fn removed<'a>(
    Invocation { program, args, .. }: Invocation<'a>,
) -> Option<(Vec<&'a str>, FileOp<'a>)> {
    let (valued, op) = match program {
        "rm" | "del" if args.has("-r -R --recursive") => ("", FileOp::RemoveTree),
        "rimraf" | "del-cli" => ("", FileOp::RemoveTree),
        "rm" | "del" | "unlink" | "srm" => ("", FileOp::Remove),
        "rmdir" | "trash" | "trash-put" => ("", FileOp::Move),
        "shred" => ("-n -s", FileOp::Remove),
        _ => return None,
    };
    Some((args.operands(valued), op))
}

fn created<'a>(
    Invocation { program, args, .. }: Invocation<'a>,
) -> Option<(Vec<&'a str>, FileOp<'a>)> {
    let (valued, op) = match program {
        "mkdir" => ("-m", FileOp::MakeFolder),
        "venv" | "virtualenv" => ("-p --python --prompt", FileOp::Create),
        "touch" | "mkfifo" => ("-d -r -t -m", FileOp::Write),
        _ => return None,
    };
    Some((args.operands(valued), op))
}

/// None if the program is not one that can edit in place.
fn edited_in_place<'a>(
    shell: &mut Shell,
    Invocation { program, args, .. }: Invocation<'a>,
) -> Option<Vec<&'a str>> {
    Some(match program {
        "sed" => sed(shell, args),
        "awk" | "mawk" | "nawk" => awk(shell, args),
        "yq" | "tomlq" | "jaq" | "jq" if args.has("-i --inplace --in-place") => {
            let mut operands = args.operands("-o -p -I");
            operands.retain(|word| !is_listed("e eval ea eval-all", word));
            operands.into_iter().skip(1).collect()
        }
        "mlr" if args.has("-I") => vec![args.last()],
        "yq" | "tomlq" | "jaq" | "jq" | "mlr" => Vec::new(),
        "sd" if !args.has("-p --preview") => args.operands("-f -n").into_iter().skip(2).collect(),
        "dasel" if is_listed("put delete", args.first()) => args.values("-f --file").collect(),
        "json" if args.has("-I") => args.values("-f").collect(),
        "strip" | "mogrify" | "optipng" => args.operands("-resize -format -quality"),
        _ => return None,
    })
}

/// None if the program is not one that names its output.
fn output_files(Invocation { program, args, .. }: Invocation<'_>) -> Option<Vec<&str>> {
    Some(match program {
        "playwright" if is_listed("screenshot pdf", args.first()) => vec![args.last()],
        "sort" | "shuf" | "iconv" | "base64" | "tree" | "pandoc" => {
            args.values("-o --output").collect()
        }
        "pg_dump" | "pg_dumpall" => args.values("-f --file").collect(),
        "ssh-keygen" if !args.has("-l -y -F") => args.values("-f").collect(),
        "openssl" => args.values("-out -keyout").collect(),
        "uniq" | "xxd" => later_operands(args, "-f -s -w -l -c -g"),
        "json.tool" => later_operands(args, "--indent"),
        "split" => vec![
            later_operands(args, "-l -b -n -a -C")
                .pop()
                .unwrap_or("xaa"),
        ],
        "convert" | "magick" | "ffmpeg" if args.first() != "identify" => {
            let last = args.last();
            if has_extension(last) && args.value("-i") != Some(last) {
                vec![last]
            } else {
                Vec::new()
            }
        }
        _ => return None,
    })
}

/// Reads the programs that each have a rule of their own.
fn read_other(shell: &mut Shell, call: Invocation) -> bool {
    let Invocation { program, args, .. } = call;
    match program {
        "truncate" | "fallocate" => shell.modify_each(
            args.operands("-s -r -l -o --size"),
            FileOp::Replace,
            "truncate",
        ),
        "tee" | "sponge" if args.has("-a --append") => {
            shell.modify_each(args.operands(""), FileOp::Write, "tee")
        }
        "tee" | "sponge" => {
            shell.modify_each(args.operands(""), FileOp::Overwrite(call.input), "tee")
        }
        "dd" => {
            let outputs = args.iter().filter_map(|word| word.strip_prefix("of="));
            shell.modify_each(outputs, FileOp::Replace, "dd");
        }
        "rename" | "prename" if !args.has("-n") => {
            shell.modify_each(later_operands(args, ""), FileOp::Edit, "rename")
        }
        _ => return false,
    }
    true
}

/// The operands after the first.
fn later_operands<'a>(args: Args<'a>, valued: &str) -> Vec<&'a str> {
    args.operands(valued).into_iter().skip(1).collect()
}

fn patch_program(shell: &mut Shell, Invocation { args, input, .. }: Invocation) {
    if args.is_dry_run() {
        return;
    }
    super::git_discard::beside_the_usual(shell, "patch", args);
    let operands = args.operands("-i -p -d -o -r -F");
    if let Some(target) = args.value("-o").or(operands.first().copied()) {
        return shell.modify(target, FileOp::Edit, "patch");
    }
    shell.subshell(|shell| {
        for folder in args.values("-d --directory") {
            shell.cd(folder);
        }
        patch(shell, args.value("-i --input"), input);
    });
}

/// The files that an editor opens, and any of ours that a command given to it ends with.
fn edited<'a>(args: Args<'a>, input: &'a str) -> Vec<&'a str> {
    let mut files = args.operands("-c -u -S --cmd --eval");
    files.retain(|word| !word.starts_with('+'));
    for command in args.iter().chain(input.lines()) {
        if let Some((_, last)) = command.rsplit_once(' ')
            && own_paths::file_matching(last).is_some()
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
        shell.modify_unnamed_files("patch");
    }
    for path in paths {
        let path = path.split_once('\t').map_or(path, |(path, _time)| path);
        let path = path
            .strip_prefix("a/")
            .or(path.strip_prefix("b/"))
            .unwrap_or(path);
        shell.modify(path, FileOp::Edit, "patch");
    }
}

/// The files that `sed` edits in place. Those that its `w` command writes are noted.
fn sed<'a>(shell: &mut Shell, args: Args<'a>) -> Vec<&'a str> {
    let mut operands = args.operands("-e -f -l --expression --file");
    // BSD's `-i` takes the backup's suffix as a word of its own.
    let suffix = args
        .after("-i")
        .map(Args::first)
        .filter(|word| is_listed(".bak .orig", word));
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
            shell.modify(file, FileOp::Write, "sed-write");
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
            shell.modify(
                slice(quoted, 0, quoted.find('"').unwrap_or(0)),
                FileOp::Write,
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
