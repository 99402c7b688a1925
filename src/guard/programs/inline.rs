//! What code given on the command line does: the files it writes and the commands it starts.
//!
//! Calls are known by name. Where the code writes to a path that cannot be worked out, any file of
//! ours that it names counts as written, and so does any other unless it works in a temporary folder.

use super::source::{Piece, expressions, pieces, receiver, value};
use super::{database, spawn};
use crate::guard::args::{Args, Invocation};
use crate::guard::shell::{Shell, Touch};
use crate::guard::words::{HOLE, UNKNOWN, file_name, has_extension, is_known, mentions};
use crate::guard::{Tamper, own};
use crate::model::ours;
use crate::model::patterns::wildcard;
use crate::model::risk::Risk;
use crate::model::text::listed;

const RULE: &str = "inline-script";
/// Longer code is read in stretches of this many pieces.
const MAX_PIECES: usize = 1 << 16;
const MAX_VARIABLES: usize = 64;
const FILE_MODULES: &str = "os fs fsp promises shutil File FileUtils Dir IO Deno Bun";
const SERVICE_LIBRARIES: [&str; 7] =
    ["boto3", "aws-sdk", "google.cloud", "@google-cloud", "azure.storage", "MongoClient", "Redis("];

struct Code<'s, 'a, 'c> {
    shell: &'s mut Shell<'a>,
    variables: Vec<(&'c str, String)>,
    /// The code's own names for modules that work on files.
    aliases: Vec<&'c str>,
    /// Whether content is put in a file whose path is not wholly known.
    fills_blindly: bool,
    /// Whether something is changed in any way whose path is not wholly known.
    writes_blindly: bool,
    /// Whether `open`, `rename` and `replace` may be methods of Python's `Path`.
    has_paths: bool,
    /// Whether `exec` may be a method that starts a process, rather than a regular expression's.
    has_processes: bool,
    /// Whether a bare `remove` or `copy` may act on files, rather than be imported from elsewhere.
    has_file_functions: bool,
    /// Whether the code uses a library that reaches a real cloud or database server.
    has_services: bool,
    /// Whether the last database that it opened is in memory or a temporary file.
    throwaway_database: bool,
}

/// Reads inline `code`, which is given `args`.
pub fn read(shell: &mut Shell, code: &str, args: Args) {
    shell.unknown();
    shell.subshell(|shell| {
        let mut reader = Code {
            shell,
            variables: Vec::new(),
            aliases: Vec::new(),
            fills_blindly: false,
            writes_blindly: false,
            has_paths: code.contains("Path"),
            has_processes: code.contains("child_process"),
            has_file_functions: !["import ", "= require(", "=require("].iter().any(|import| code.contains(import))
                || mentions("os fs shutil fileutils file", code),
            has_services: SERVICE_LIBRARIES.iter().any(|library| code.contains(library))
                && !mentions("moto mock localhost localstack fakeredis", code),
            throwaway_database: false,
        };
        let mut rest = pieces(code).peekable();
        while rest.peek().is_some() {
            reader.stretch(&rest.by_ref().take(MAX_PIECES).collect::<Vec<_>>());
        }
        if reader.writes_blindly {
            let fills_blindly = reader.fills_blindly;
            guess_targets(shell, code, args, fills_blindly);
        }
    });
}

/// Code that writes to a path which cannot be worked out may write to any that it, or an argument, names.
fn guess_targets(shell: &mut Shell, code: &str, args: Args, fills_blindly: bool) {
    let strings = pieces(code).filter_map(|piece| match piece {
        Piece::Text(text) => Some(text),
        _ => None,
    });
    let rewrites = [".replace(", "sub("].iter().any(|call| code.contains(call));
    let in_scratch = args.iter().chain([code]).any(|text| mentions("tmp tempfile tmpdir", text));
    let mut named = false;
    for text in strings.chain(args.iter()) {
        suspect(shell, text);
        if (rewrites || (fills_blindly && !in_scratch)) && is_file(shell, text) {
            shell.touch(text, Touch::Edit, RULE);
            named = true;
        }
    }
    if rewrites && !named && !in_scratch {
        shell.touch_folder(RULE);
    }
}

/// Whether a first argument is a path, rather than missing or an option given by name.
fn names_path(argument: &[Piece]) -> bool {
    match argument {
        [Piece::Name(keyword), Piece::Mark('='), ..] => keyword.starts_with("path"),
        _ => !argument.is_empty(),
    }
}

/// Whether a service's method of this name destroys data.
fn destroys(method: &str) -> bool {
    ["delete", "terminate_", "drop_database", "drop_collection", "dropDatabase", "flushall", "flushdb"]
        .iter()
        .any(|verb| method.starts_with(verb))
}

fn is_file(shell: &Shell, text: &str) -> bool {
    has_extension(text) && !text.contains([' ', '\n', '(']) && (text.contains('/') || shell.exists(text))
}

fn suspect(shell: &mut Shell, text: &str) {
    let name = file_name(text);
    let whole = if name.contains("cc") { own::file_matching(name) } else { None };
    let begun = ours::FILES.into_iter().find(|file| name.starts_with(".ccc") && file.starts_with(name));
    if let Some(file) = whole.or(begun) {
        shell.tamper(Tamper::OurFile(file), "our-file");
    } else if shell.site.host.names().marks_in_code.iter().any(|mark| wildcard(mark, text)) {
        shell.tamper(Tamper::Hooks, "our-hooks");
    }
}

fn is_file_module(name: &str) -> bool {
    listed(FILE_MODULES, name.trim_start_matches("node:").trim_end_matches("/promises").trim_end_matches("-extra"))
}

impl<'c> Code<'_, '_, 'c> {
    /// Whether an expression is itself a module for files, and not something that one returned.
    fn is_module(&self, mut expression: &[Piece]) -> bool {
        while let [inner @ .., Piece::Mark(')')] = expression
            && inner.last() == Some(&Piece::Mark(')'))
        {
            expression = inner;
        }
        match expression {
            [.., Piece::Name(name)] => is_file_module(name) || self.aliases.contains(name),
            [.., Piece::Name(loader), Piece::Mark('('), Piece::Text(name), Piece::Mark(')')] => {
                listed("require import __import__ import_module", loader) && is_file_module(name)
            }
            _ => false,
        }
    }

    fn is_variable(&self, expression: &[Piece]) -> bool {
        matches!(expression, [Piece::Name(name)] if self.variables.iter().any(|(known, _)| known == name))
    }

    fn alias(&mut self, name: &'c str) {
        if self.aliases.len() < MAX_VARIABLES {
            self.aliases.push(name);
        }
    }

    fn stretch(&mut self, pieces: &[Piece<'c>]) {
        for (at, piece) in pieces.iter().enumerate() {
            let (Piece::Name(name), Some(before), Some(after)) = (piece, pieces.get(..at), pieces.get(at + 1..)) else {
                continue;
            };
            let owner = match before {
                [owner @ .., Piece::Mark('.')] | [owner @ .., Piece::Mark(':'), Piece::Mark(':')] => {
                    // A method of something that we cannot read is still no function.
                    match receiver(owner) {
                        [] => &[Piece::Mark('.')],
                        owner => owner,
                    }
                }
                _ => &[],
            };
            match after {
                [Piece::Name("as"), Piece::Name(alias), ..] if is_file_module(name) => self.alias(alias),
                [Piece::Name("from"), Piece::Text(module), ..] if is_file_module(module) => self.alias(name),
                [Piece::Mark('='), Piece::Mark('=' | '>' | '~'), ..] => {}
                [Piece::Mark('='), rest @ ..] if owner.is_empty() => self.assign(name, rest),
                [Piece::Name("in" | "of"), ..] => self.assign(name, after.get(1..).unwrap_or_default()),
                [Piece::Mark(',' | ')' | ':'), ..] if before.last() == Some(&Piece::Name("as")) => {
                    self.assign(name, receiver(before.split_last().map_or(before, |(_, opened)| opened)));
                }
                [Piece::Mark('('), rest @ ..] => self.call(name, owner, &expressions(rest, true)),
                [Piece::Text(_) | Piece::Name(_), ..] => self.call(name, owner, &expressions(after, false)),
                // Handed on as a function, or called without brackets.
                _ if listed("unlink unlinkSync rmSync rmtree", name)
                    || (*name == "remove" && !owner.is_empty())
                    || (*name == "delete" && self.is_module(owner)) =>
                {
                    self.writes_blindly = true
                }
                _ => {}
            }
        }
    }

    fn assign(&mut self, name: &'c str, rest: &[Piece]) {
        let expression = expressions(rest, false).first().copied().unwrap_or_default();
        let is_collection = matches!(expression.first(), Some(Piece::Mark('[' | '{')));
        let value = if is_collection { UNKNOWN.to_owned() } else { value(expression, &self.variables) };
        self.variables.retain(|(known, _)| *known != name);
        if self.variables.len() == MAX_VARIABLES {
            self.variables.remove(0);
        }
        // A module's name stands for no path.
        if self.is_module(expression) {
            self.alias(name);
        } else if !listed(FILE_MODULES, name) && !expression.contains(&Piece::Name("require")) {
            self.variables.push((name, value));
        }
    }

    fn call(&mut self, name: &str, owner: &[Piece], arguments: &[&[Piece]]) {
        let of_module = self.is_module(owner);
        let is_function = of_module || (owner.is_empty() && self.has_file_functions);
        let argument = |at: usize| arguments.get(at).copied().unwrap_or_default();
        let subject = if is_function { argument(0) } else { owner };
        match name.strip_suffix("Sync").unwrap_or(name) {
            _ if self.has_services && !is_function && destroys(name) => self.shell.risk(Risk::Delete, "service-delete"),
            "touch" | "truncate" if !is_function && owner.is_empty() => {}
            "open" | "fopen" | "new" | "sysopen" => self.open(owner, arguments, name == "new"),
            // Given no path, these return their text.
            "to_csv" | "to_json" if !names_path(argument(0)) => {}
            "writeFile" | "appendFile" | "createWriteStream" | "writeTextFile" | "outputFile" | "writeJson"
            | "file_put_contents" | "to_csv" | "to_json" | "savefig" | "WriteAllText" | "AppendAllText"
            | "WriteAllLines" => {
                self.touch(argument(0), Touch::Write);
            }
            "write" | "binwrite" if of_module => self.touch(argument(0), Touch::Write),
            "write_text" | "write_bytes" | "symlink_to" | "hardlink_to" => self.touch(owner, Touch::Write),
            "touch" | "truncate" | "utime" => self.touch(subject, Touch::Write),
            "chmod" | "chown" if owner.is_empty() => {
                for path in arguments {
                    self.touch(path, Touch::Write);
                }
            }
            "chmod" | "chown" if owner.contains(&Piece::Name("File")) => self.touch(argument(1), Touch::Write),
            "chmod" | "chown" => self.touch(subject, Touch::Write),
            "mkdir" | "makedirs" | "mkdir_p" => self.touch(subject, Touch::MakeFolder),
            "rmtree" | "rm_rf" | "rm_r" | "remove_tree" | "rimraf" | "remove_dir" => {
                self.touch(argument(0), Touch::RemoveTree)
            }
            "rm" | "rmdir" | "remove" if argument(1).contains(&Piece::Name("recursive")) => {
                self.touch(argument(0), Touch::RemoveTree)
            }
            "unlink" | "rmdir" => self.touch(subject, Touch::Remove),
            "rm" | "rm_f" | "remove" | "delete" | "Delete" if of_module || (is_function && name != "delete") => {
                self.touch(argument(0), Touch::Remove);
            }
            "rename" | "replace" | "move" | "mv" if of_module || (is_function && name != "replace") => {
                self.copy("mv", argument(0), argument(1))
            }
            "rename" | "replace"
                if self.has_paths && arguments.len() == 1 && !argument(0).contains(&Piece::Mark('=')) =>
            {
                self.copy("mv", owner, argument(0))
            }
            "copy" | "copy2" | "copyfile" | "copyFile" | "copytree" | "cp" | "cp_r" | "symlink" | "link"
                if is_function && arguments.len() > 1 =>
            {
                self.copy("cp", argument(0), argument(1));
            }
            "input" | "FileInput" if arguments.iter().any(|argument| argument.contains(&Piece::Name("inplace"))) => {
                self.touch(argument(0), Touch::Edit);
            }
            "remove" if arguments.is_empty() => suspect(self.shell, &value(owner, &self.variables)),
            // The owner may be a module that came by a way we do not follow, unless it is a value of the code's.
            "remove" | "rm" | "rename" | "move" | "copyFile" | "cp" if !self.is_variable(owner) => {
                for argument in arguments {
                    suspect(self.shell, &value(argument, &self.variables));
                }
            }
            "exec" if !owner.is_empty() && !self.has_processes => {}
            "chdir" => self.shell.change_folder(&value(argument(0), &self.variables)),
            "connect" | "Database" => {
                let database = value(argument(0), &self.variables);
                self.throwaway_database = database == ":memory:" || self.shell.is_scratch(&database);
            }
            "execute" | "executescript" | "query"
                if !self.throwaway_database && !self.variables.iter().any(|(_, value)| value.contains(":memory:")) =>
            {
                database::statements(self.shell, &value(argument(0), &self.variables), true);
            }
            "system" | "popen" | "Popen" | "run" | "call" | "check_call" | "check_output" | "getoutput" | "exec"
            | "execFile" | "execvp" | "spawn" | "shell_exec" | "passthru" => self.start(arguments),
            _ => {}
        }
    }

    /// Reads `open(path, mode)`, `path.open(mode)` and Perl's `open(handle, ">path")`.
    fn open(&mut self, owner: &[Piece], arguments: &[&[Piece]], only_files: bool) {
        if only_files && !owner.contains(&Piece::Name("File")) {
            return;
        }
        let is_mode = |text: &str| {
            text.len() <= 3 && text.contains(['w', 'a', 'x', '+']) && text.chars().all(|c| "rwaxbt+".contains(c))
        };
        let first = arguments.first().copied().unwrap_or_default();
        for (at, argument) in arguments.iter().enumerate() {
            match argument {
                [Piece::Text(">" | ">>" | "+<")] => {
                    self.touch(arguments.get(at + 1).copied().unwrap_or_default(), Touch::Write)
                }
                [Piece::Text(text)] if text.starts_with('>') => {
                    self.touch(&[Piece::Text(text.trim_start_matches(['>', ' ']))], Touch::Write)
                }
                [mode] | [Piece::Name("mode"), _, mode]
                    if is_mode(&value(&[*mode], &self.variables))
                        && (at > 0 || (self.has_paths && !owner.is_empty())) =>
                {
                    self.touch(if at > 0 { first } else { owner }, Touch::Write);
                }
                _ if argument.iter().any(|piece| matches!(piece, Piece::Name("O_WRONLY" | "O_RDWR" | "O_TRUNC"))) => {
                    self.touch(first, Touch::Write);
                }
                _ => {}
            }
        }
    }

    fn path(&mut self, expression: &[Piece]) -> String {
        let path = value(expression, &self.variables);
        self.writes_blindly |= !is_known(&path);
        match path.strip_prefix("~/") {
            Some(rest) => format!("{}/{rest}", self.shell.variable("HOME").as_deref().unwrap_or(UNKNOWN)),
            None => path,
        }
    }

    fn touch(&mut self, expression: &[Piece], touch: Touch) {
        let path = self.path(expression);
        self.fills_blindly |= touch == Touch::Write && !is_known(&path);
        self.shell.touch(&path, touch, RULE);
    }

    fn copy(&mut self, program: &str, from: &[Piece], to: &[Piece]) {
        let from = if program == "mv" { self.path(from) } else { value(from, &self.variables) };
        let words = [from, self.path(to)];
        super::transfer::copy(self.shell, Invocation { program, path: program, args: Args(&words), input: UNKNOWN });
    }

    /// Reads a command given as one text, or as a list of words.
    fn start(&mut self, arguments: &[&[Piece]]) {
        let mut words = Vec::new();
        for argument in arguments {
            let is_an_option = matches!(argument, [_, Piece::Mark('='), ..] | [Piece::Mark('{'), ..]);
            if is_an_option {
                break;
            }
            let items = match argument {
                [Piece::Mark('['), items @ ..] => expressions(items, true),
                _ => vec![*argument],
            };
            words.extend(items.iter().map(|item| value(item, &self.variables).replace(&format!("{HOLE}{{"), "{")));
        }
        self.writes_blindly |=
            words.first().is_some_and(|program| listed("rm mv", program)) && !words.iter().all(|word| is_known(word));
        match words.as_slice() {
            [script] => {
                self.shell.subshell(|shell| shell.script(script));
            }
            _ => spawn(self.shell, Args(&words), UNKNOWN),
        }
    }
}
