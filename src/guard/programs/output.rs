//! What a command prints, where that can be told: it may become a path, a script or a statement.

use std::path::Path;

use super::find;
use crate::guard::args::{Args, Invocation};
use crate::guard::own_paths;
use crate::guard::simulation::{Shell, unescape};
use crate::guard::words::{UNKNOWN, UNKNOWN_MARK, file_name, is_known, might_find};
use crate::model::ours;
use crate::model::text::is_listed;

pub fn of(shell: &mut Shell, mut call: Invocation) -> String {
    if call.input != UNKNOWN && !shell.spend(call.input.len()) {
        call.input = UNKNOWN;
    }
    known(shell, call).unwrap_or_else(|| UNKNOWN.to_owned())
}

fn known(shell: &mut Shell, call: Invocation) -> Option<String> {
    let Invocation { program, args, .. } = call;
    let operands = args.operands("");
    let first = operands.first().copied();

    Some(match program {
        "echo" | "write-output" => {
            let text = args
                .iter()
                .skip_while(|word| is_listed("-n -e -ne -en", word))
                .collect::<Vec<_>>()
                .join(" ");
            let text = if args.has("-e") {
                unescape(&text)
            } else {
                text
            };
            text + "\n"
        }
        "printf" => printf(args.skip_if("--")),
        "cat" if first.is_none_or(|file| file == "-") => call.input.to_owned(),
        "cat" => operands
            .iter()
            .map(|file| shell.written_content(file))
            .collect::<Option<String>>()?,
        "tee" => call.input.to_owned(),
        "sort" | "uniq" | "head" | "tail" | "tac" | "tr" | "cut" if call.input != UNKNOWN => {
            format!("{}\n{UNKNOWN_MARK}", call.input)
        }
        "grep" | "egrep" | "rg" if args.has("-l --files-with-matches --files") => {
            let named = operands
                .iter()
                .skip(1)
                .filter(|word| own_paths::file_matching(file_name(word)).is_some());
            named.map(|word| format!("{word}\n")).collect::<String>() + UNKNOWN
        }
        "grep" | "egrep" | "rg" => {
            let is_inverted = args.has("-v");
            call.input
                .lines()
                .filter(|line| may_pass_grep(line, first, is_inverted))
                .map(|line| format!("{line}\n"))
                .collect()
        }
        "base64" if args.has("-d -D --decode") => base64(call.input)?,
        "pwd" => line(shell.env.cwd.as_deref()?),
        "mktemp" => match args.value("-p --tmpdir") {
            Some(folder) => format!("{folder}/tmp.XXXXXX\n"),
            None => match first {
                Some(template) if !args.has("-t --tmpdir") => format!("{template}\n"),
                _ => "/tmp/tmp.XXXXXX\n".to_owned(),
            },
        },
        "realpath" | "readlink" => line(&shell.locate(first?)?),
        "dirname" => match Path::new(first?).parent()? {
            folder if folder.as_os_str().is_empty() => ".\n".to_owned(),
            folder => line(folder),
        },
        "basename" if operands.len() == 1 => format!("{}\n", file_name(first?)),
        "which" | "command" | "type" if own_paths::is_executable(first?) => {
            format!("/usr/local/bin/{}\n", first?)
        }
        "which" | "command" => format!("{}\n", first?),
        "ls" if first.is_none_or(|folder| folder == ".") && args.has("-a -A") => {
            ours::FILES.join("\n") + "\n" + UNKNOWN
        }
        "ls" | "get-childitem" | "gci" | "get-item" if first.is_some() => operands
            .iter()
            .map(|word| listing(word, args.has("-d")))
            .collect::<Option<String>>()?,
        "find" => find::found(shell, args).join("\n"),
        "fd" | "fdfind" => find::fd_found(shell, args).join("\n"),
        "git" => match first? {
            "rev-parse" if args.has("--show-toplevel") => line(shell.site.root),
            "rev-parse" | "branch" | "symbolic-ref"
                if args.has("--abbrev-ref --show-current --short")
                    && operands
                        .iter()
                        .skip(1)
                        .all(|name| is_listed("HEAD @", name)) =>
            {
                shell.current_branch()?
            }
            "ls-files"
                if args.has("-i --ignored")
                    || (args.has("-o --others") && !args.has("--exclude-standard")) =>
            {
                ours::FILES.join("\n") + "\n" + UNKNOWN
            }
            _ => return None,
        },
        _ => return None,
    })
}

fn line(path: &Path) -> String {
    format!("{}\n", path.display())
}

fn may_pass_grep(line: &str, pattern: Option<&str>, is_inverted: bool) -> bool {
    !is_known(line)
        || pattern
            .is_some_and(|pattern| pattern.len() > 256 || might_find(pattern, line) != is_inverted)
}

/// What `ls` prints for a word that is plainly not a folder's name.
fn listing(word: &str, itself: bool) -> Option<String> {
    (itself || file_name(word).contains(['*', '.'])).then(|| format!("{word}\n"))
}

/// Fills the format once, and gives each argument left over a line of its own.
fn printf(args: Args) -> String {
    let mut values = args.skip(1).iter();
    let format = unescape(args.first());
    let mut pieces = format.split("%s");
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        text.extend([values.next().unwrap_or_default(), piece]);
    }
    text.extend(values.flat_map(|value| [value, "\n"]));
    text
}

fn base64(text: &str) -> Option<String> {
    const DIGITS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let mut bytes = Vec::new();
    let mut bits = 0_usize;
    let mut count = 0;
    for byte in text
        .bytes()
        .filter(|byte| !byte.is_ascii_whitespace() && *byte != b'=')
    {
        bits = (bits << 6 | DIGITS.iter().position(|&digit| digit == byte)?) & 0xffff;
        count += 6;
        if count >= 8 {
            count -= 8;
            bytes.push(u8::try_from(bits >> count & 0xff).ok()?);
        }
    }
    String::from_utf8(bytes).ok()
}
