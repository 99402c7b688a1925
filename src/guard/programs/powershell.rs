//! PowerShell, as far as it can be read as a POSIX shell with other names for things.

use super::{inline, own_programs, spawn};
use crate::guard::args::{Args, Invocation};
use crate::guard::simulation::{FileOp, Shell};
use crate::guard::words::{UNKNOWN, is_identifier};
use crate::model::risk::Risk;
use crate::model::text::is_listed;

const VALUED: &str = "-path -literalpath -filepath -destination -newname -name -value -encoding \
    -itemtype -type -filter -include -exclude -erroraction -inputobject -outfile -uri \
    -destinationpath -argumentlist";

const READING_VERBS: &str = "get select where format measure test resolve compare convertto \
    convertfrom foreach write join split";
const CHANGING_VERBS: &str =
    "remove set add clear out new tee copy move rename invoke expand publish start";

/// Reads a PowerShell script.
pub fn script(shell: &mut Shell, script: &str) {
    if script.contains("]::") {
        inline::read(shell, script, Args(&[]));
    }
    let script = script
        .replace('\\', "/")
        .replace("`\r\n", " ")
        .replace("`\n", " ")
        .replace('`', "\\");
    let script = script
        .replace("$env:USERPROFILE", "$HOME")
        .replace("$env:", "$")
        .replace("$null", "/dev/null");
    let script = script
        .replace("@'\n", "<<'@'\n")
        .replace("\n'@", "\n@\n")
        .replace(" { ", " ; ")
        .replace(" }", " ; ");
    let statements = script.split_inclusive(['\n', ';']).map(|statement| {
        match statement
            .trim_start()
            .strip_prefix('$')
            .and_then(|rest| rest.split_once(" = "))
        {
            Some((name, value)) if is_identifier(name) && value.starts_with(['\'', '"']) => {
                format!("{name}={value}")
            }
            Some((name, command)) if is_identifier(name) => command.to_owned(),
            _ => statement.to_owned(),
        }
    });
    shell.env.dotglob = true;
    shell.script(&statements.collect::<String>());
}

/// Notes if the whole command is one bare `ccc-hook` that only reports or updates our own records.
pub fn note_bookkeeping(shell: &mut Shell, command: &str) {
    if has_posix_words(command) {
        own_programs::note_bookkeeping(shell, &command.replace('\\', "/"));
    }
}

/// Whether every PowerShell would hand a program the words that a POSIX shell would, backslashes
/// aside.
fn has_posix_words(command: &str) -> bool {
    let mut rest = command.trim();
    // PowerShell takes typographic quotes for plain ones.
    if rest.contains(|c| ('\u{2018}'..='\u{201e}').contains(&c)) {
        return false;
    }
    loop {
        let (bare, from_quote) = rest.split_at(rest.find(['\'', '"']).unwrap_or(rest.len()));
        // These splat a variable, make a list, or stop the parsing.
        if bare.contains(['@', ',', '%']) {
            return false;
        }
        let mut characters = from_quote.chars();
        let Some(quote) = characters.next() else {
            return true;
        };
        let Some((quoted, after)) = characters.as_str().split_once(quote) else {
            return false;
        };
        let is_whole_value =
            bare.ends_with([' ', '=']) && (after.is_empty() || after.starts_with(' '));
        // Windows PowerShell drops an empty word, and escapes nothing when it quotes a word again.
        let arrives_intact = !quoted.is_empty() && !quoted.contains('"') && !quoted.ends_with('\\');
        if !is_whole_value || !arrives_intact {
            return false;
        }
        rest = after;
    }
}

/// Reads the call if it is a cmdlet's.
pub fn read(shell: &mut Shell, call: Invocation) -> bool {
    let Invocation { program, args, .. } = call;
    let (verb, _) = program.split_once('-').unwrap_or_default();
    if is_listed(READING_VERBS, verb) {
        return true;
    }
    if !is_listed(CHANGING_VERBS, verb) && !is_listed("ri rd erase ni sc ac iex", program) {
        return false;
    }
    let words: Vec<_> = args
        .iter()
        .map(|word| {
            if word.starts_with('-') {
                word.to_ascii_lowercase()
            } else {
                word.to_owned()
            }
        })
        .collect();
    let args = Args(&words);

    let mut operands = args.operands(VALUED).into_iter();
    let path = parameter(args, "-path -literalpath -filepath")
        .or_else(|| operands.next())
        .unwrap_or(call.input.trim_end());

    match program {
        _ if parameter(args, "-whatif").is_some() => {}
        "remove-item" | "ri" | "rd" | "erase" => {
            let recursive = args
                .iter()
                .any(|word| word == "/s" || (word.len() > 1 && "-recurse".starts_with(word)));
            let op = if recursive {
                FileOp::RemoveTree
            } else {
                FileOp::Remove
            };
            for paths in [path].into_iter().chain(operands) {
                if !is_listed("/s /q", paths) {
                    modify_list(shell, paths, op);
                }
            }
        }
        "new-item" => modify_list(
            shell,
            parameter(args, "-name").unwrap_or(path),
            FileOp::Write,
        ),
        "set-content" | "clear-content" | "out-file" | "tee-object" | "sc"
            if parameter(args, "-append").is_none() =>
        {
            modify_list(shell, path, FileOp::Replace)
        }
        "add-content" | "out-file" | "tee-object" | "set-itemproperty" | "ni" | "ac" => {
            modify_list(shell, path, FileOp::Write)
        }
        "invoke-webrequest" | "invoke-restmethod" => modify_list(
            shell,
            parameter(args, "-outfile").unwrap_or_default(),
            FileOp::Write,
        ),
        "expand-archive" => modify_list(
            shell,
            parameter(args, "-destinationpath")
                .or_else(|| operands.next())
                .unwrap_or("."),
            FileOp::Write,
        ),
        "copy-item" | "move-item" | "rename-item" => {
            let target = parameter(args, "-destination -newname")
                .or_else(|| operands.next())
                .unwrap_or(".");
            spawn(
                shell,
                Args(&[if verb == "copy" { "cp" } else { "mv" }, path, target].map(str::to_owned)),
                UNKNOWN,
            );
        }
        "invoke-expression" | "iex" => {
            shell.script(path);
        }
        "start-process" => {
            let arguments = parameter(args, "-argumentlist")
                .or_else(|| operands.next())
                .unwrap_or_default();
            shell.script(&format!("{path} {}", arguments.replace(',', " ")));
        }
        "set-acl" | "set-executionpolicy" => shell.risk(Risk::Permission, "cmdlet"),
        "publish-module" | "publish-script" => shell.risk(Risk::Release, "cmdlet"),
        _ if program.starts_with("remove-az") => shell.risk(Risk::Delete, "cmdlet"),
        "out-null" | "out-string" | "out-host" | "start-sleep" => {}
        _ => return false,
    }
    true
}

/// The value of the first of the space-separated parameters that is given.
fn parameter<'a>(args: Args<'a>, names: &str) -> Option<&'a str> {
    args.after(names).map(Args::first)
}

/// Notes a change to each path of a list, which commas or newlines separate.
fn modify_list(shell: &mut Shell, paths: &str, op: FileOp) {
    shell.modify_each(paths.split([',', '\n']), op, "cmdlet");
}
