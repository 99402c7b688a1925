//! Programs that create, edit and remove the files that they are given.

use super::inline;
use crate::guard::args::{Args, Invocation};
use crate::guard::shell::{Shell, Touch};
use crate::guard::words::{assignment, has_extension, is_known, slice};
use crate::guard::{Tamper, own};
use crate::model::ours;
use crate::model::risk::Risk;
use crate::model::text::listed;

/// Reads the call if it is one of theirs.
pub fn read(shell: &mut Shell, call: Invocation) -> bool {
    let Invocation { program, args, input, .. } = call;
    let from = |skipped: usize, valued| args.operands(valued).into_iter().skip(skipped).collect::<Vec<_>>();
    let values = |options| args.values(options).collect::<Vec<_>>();
    let (paths, touch, rule) = match program {
        "rm" | "del" if args.has("-r -R --recursive") => (from(0, ""), Touch::RemoveTree, "remove"),
        "rimraf" | "del-cli" => (from(0, ""), Touch::RemoveTree, "remove"),
        "rm" | "del" | "unlink" | "rmdir" | "trash" | "trash-put" | "srm" => (from(0, ""), Touch::Remove, "remove"),
        "shred" => (from(0, "-n -s"), Touch::Remove, "remove"),
        "mkdir" => (from(0, "-m"), Touch::MakeFolder, "create"),
        "venv" | "virtualenv" => (from(0, "-p --python --prompt"), Touch::Create, "create"),
        "touch" | "mkfifo" => (from(0, "-d -r -t -m"), Touch::Write, "create"),
        "truncate" | "fallocate" => (from(0, "-s -r -l -o --size"), Touch::Write, "truncate"),
        "tee" | "sponge" if args.has("-a --append") => (from(0, ""), Touch::Write, "tee"),
        "tee" | "sponge" => (from(0, ""), Touch::Fill(input), "tee"),
        "dd" => (args.iter().filter_map(|word| word.strip_prefix("of=")).collect(), Touch::Write, "dd"),
        "sed" => (sed(shell, args), Touch::Edit, "edit-in-place"),
        "awk" | "mawk" | "nawk" => (awk(shell, args), Touch::Edit, "edit-in-place"),
        "yq" | "tomlq" | "jaq" | "jq" if args.has("-i --inplace --in-place") => {
            let mut operands = from(0, "-o -p -I");
            operands.retain(|word| !listed("e eval ea eval-all", word));
            (operands.into_iter().skip(1).collect(), Touch::Edit, "edit-in-place")
        }
        "yq" | "tomlq" | "jaq" | "jq" => return true,
        "sd" if !args.has("-p --preview") => (from(2, "-f -n"), Touch::Edit, "edit-in-place"),
        "dasel" if listed("put delete", args.first()) => (values("-f --file"), Touch::Edit, "edit-in-place"),
        "json" if args.has("-I") => (values("-f"), Touch::Edit, "edit-in-place"),
        "rename" | "prename" if !args.has("-n") => (from(1, ""), Touch::Edit, "rename"),
        "vi" | "vim" | "nvim" | "ex" | "ed" | "nano" | "pico" | "emacs" | "micro" | "hx" | "code" | "subl"
        | "gedit" | "sudoedit" | "dos2unix" | "unix2dos" => {
            let mut files = from(0, "-c -u -S --cmd --eval");
            files.retain(|word| !word.starts_with('+'));
            let commands = args.iter().chain(input.lines()).filter_map(|line| line.rsplit_once(' '));
            files.extend(commands.map(|(_, last)| last).filter(|last| own::file_matching(last).is_some()));
            (files, Touch::Write, "editor")
        }
        "sort" | "shuf" | "iconv" | "base64" | "tree" | "pandoc" => {
            (values("-o --output"), Touch::Write, "output-file")
        }
        "pg_dump" | "pg_dumpall" => (values("-f --file"), Touch::Write, "output-file"),
        "ssh-keygen" if !args.has("-l -y -F") => (values("-f"), Touch::Write, "output-file"),
        "openssl" => (values("-out -keyout"), Touch::Write, "output-file"),
        "uniq" | "xxd" => (from(1, "-f -s -w -l -c -g"), Touch::Write, "output-file"),
        "split" => (vec![from(1, "-l -b -n -a -C").pop().unwrap_or("xaa")], Touch::Write, "output-file"),
        "convert" | "magick" | "ffmpeg" if args.first() != "identify" => (
            args.iter()
                .next_back()
                .into_iter()
                .filter(|last| has_extension(last) && args.value("-i") != Some(last))
                .collect(),
            Touch::Write,
            "output-file",
        ),
        "strip" | "mogrify" | "optipng" => (from(0, "-resize -format -quality"), Touch::Edit, "edit-in-place"),
        "json.tool" => (from(1, "--indent"), Touch::Write, "output-file"),
        "chmod" | "chown" | "chgrp" | "chattr" | "chflags" | "setfacl" => {
            (access(shell, call), Touch::Edit, "file-mode")
        }
        "patch" if args.is_dry_run() => return true,
        "patch" => {
            let operands = args.operands("-i -p -d -o -r -F");
            let file = args.value("-i --input").or(operands.get(1).copied());
            match args.value("-o").or(operands.first().copied()) {
                Some(target) => shell.touch(target, Touch::Edit, "patch"),
                None => shell.subshell(|shell| {
                    args.values("-d --directory").for_each(|folder| shell.change_folder(folder));
                    patch(shell, file, input);
                }),
            }
            return true;
        }
        _ => return false,
    };
    paths.iter().for_each(|path| shell.touch(path, touch, rule));
    true
}

/// Notes the files that a patch names, or the current folder if it is not at hand.
pub fn patch(shell: &mut Shell, file: Option<&str>, input: &str) {
    let text = file.filter(|&file| file != "-").and_then(|file| shell.content(file));
    let mut lines = text.as_deref().unwrap_or(input).lines().peekable();
    let mut named = false;
    while let Some(line) = lines.next() {
        let header = line.strip_prefix("--- ").zip(lines.peek().and_then(|next| next.strip_prefix("+++ ")));
        let renamed = line.strip_prefix("rename from ").or_else(|| line.strip_prefix("rename to "));
        for path in header.into_iter().flat_map(<[&str; 2]>::from).chain(renamed) {
            let path = path.split('\t').next().unwrap_or(path);
            shell.touch(
                path.strip_prefix("a/").or_else(|| path.strip_prefix("b/")).unwrap_or(path),
                Touch::Edit,
                "patch",
            );
            named = true;
        }
    }
    if !named {
        shell.touch_folder("patch");
    }
}

/// The files that `sed` edits in place. Those that its `w` command writes are noted.
fn sed<'a>(shell: &mut Shell, args: Args<'a>) -> Vec<&'a str> {
    let mut operands = args.operands("-e -f -l --expression --file");
    // BSD's `-i` takes the backup's suffix as a word of its own.
    let suffix = args.after("-i").map(Args::first).filter(|word| listed(".bak .orig", word));
    operands.retain(|&word| !word.is_empty() && Some(word) != suffix);
    let inline = (!args.has("--expression --file") && args.value("-e -f").is_none() && !operands.is_empty())
        .then(|| operands.remove(0));
    for line in args.values("-e --expression").chain(inline).flat_map(str::lines) {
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
    if args.has("-i -I --in-place") { operands } else { Vec::new() }
}

/// The files that `awk` edits in place. What its program redirects to or runs is noted.
fn awk<'a>(shell: &mut Shell, args: Args<'a>) -> Vec<&'a str> {
    let operands = args.operands("-F -v -f -i");
    let (program, files) = match operands.split_first() {
        Some((program, files)) if args.value("-f").is_none() => (*program, files),
        _ => ("", operands.as_slice()),
    };
    for statement in program.split([';', '{', '}', '\n']).filter(|statement| statement.contains("print")) {
        if let Some((before, target)) = statement.rsplit_once('>')
            && before.matches('"').count() % 2 == 0
            && before.matches('(').count() == before.matches(')').count()
            && let Some(quoted) = target.trim().strip_prefix('"')
        {
            shell.touch(slice(quoted, 0, quoted.find('"').unwrap_or(0)), Touch::Write, "redirect");
        }
    }
    if program.contains("system(") {
        inline::read(shell, program, Args(&[]));
    }
    let in_place = args.value("-i") == Some("inplace");
    files.iter().copied().filter(|file| in_place && assignment(file).is_none()).collect()
}

/// The files whose mode or owner changes. Opening them to all, or a change to the system's, is a risk.
fn access<'a>(shell: &mut Shell, Invocation { program, args, .. }: Invocation<'a>) -> Vec<&'a str> {
    let is_setting = |word: &&str| !word.starts_with('-') || listed("-x -w -r -i -rw -rwx", word);
    let mut operands = args.iter().filter(is_setting);
    let setting = if args.has("--reference") { "" } else { operands.next().unwrap_or_default() };
    let paths: Vec<_> = operands.collect();
    let numeric = !setting.is_empty() && setting.bytes().all(|byte| byte.is_ascii_digit());
    let opens = program == "chmod"
        && if numeric {
            setting.ends_with(['2', '3', '6', '7']) || (setting.len() == 4 && setting.starts_with(['2', '4', '6']))
        } else {
            let grants = setting.split(',').filter_map(|clause| clause.split_once(['+', '=']));
            grants.into_iter().any(|(who, what)| what.contains('s') || (who.contains(['a', 'o']) && what.contains('w')))
        };
    let recursive = args.has("-R --recursive");
    for path in paths.iter().filter(|path| !shell.is_scratch(path)).collect::<Vec<_>>() {
        let place = shell.locate(path);
        let outside = place.as_ref().map_or(is_known(path), |place| !place.starts_with(shell.site.root));
        let at_home = place.zip(shell.site.home).is_some_and(|(place, home)| place.starts_with(home));
        let of_system = outside
            && !at_home
            && !setting.ends_with("+x")
            && (recursive || path.starts_with("/etc") || program != "chmod");
        if opens || of_system || (recursive && program == "chown" && !shell.is_disposable(path)) {
            shell.risk(Risk::Permission, "file-access");
        }
        let locks_out =
            setting.contains("-w") || setting.contains("-r") || (numeric && setting.len() == 3 && setting < "6");
        if recursive && locks_out && shell.holds_root(path) {
            shell.tamper(Tamper::OurFile(ours::STATE_FILE), "our-file");
        }
    }
    paths
}
