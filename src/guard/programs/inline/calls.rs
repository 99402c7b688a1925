//! The calls in inline code that change files, reach a database or start a command.

use super::{CodeReader, RULE, is_file_name, note_own_path};
use crate::guard::args::{Args, Invocation};
use crate::guard::programs::source::{Piece, expressions, value};
use crate::guard::programs::{database, spawn, transfer};
use crate::guard::simulation::Touch;
use crate::guard::words::{HOLE, UNKNOWN, is_known};
use crate::model::risk::Risk;
use crate::model::text::listed;

/// Whether a first argument is a path, rather than missing or an option given by name.
fn names_path(argument: &[Piece]) -> bool {
    match argument {
        [Piece::Name(keyword), Piece::Mark('='), ..] => keyword.starts_with("path"),
        _ => !argument.is_empty(),
    }
}

/// Whether a service's method of this name destroys data.
fn destroys(method: &str) -> bool {
    [
        "delete",
        "terminate_",
        "drop_database",
        "drop_collection",
        "dropDatabase",
        "flushall",
        "flushdb",
    ]
    .iter()
    .any(|verb| method.starts_with(verb))
}

impl CodeReader<'_, '_, '_> {
    pub(super) fn call(&mut self, name: &str, owner: &[Piece], arguments: &[&[Piece]]) {
        let of_module = self.is_module(owner);
        let is_function = of_module || (owner.is_empty() && self.has_file_functions);
        let argument = |at: usize| arguments.get(at).copied().unwrap_or_default();
        let subject = if is_function { argument(0) } else { owner };
        match name.strip_suffix("Sync").unwrap_or(name) {
            _ if self.has_services && !is_function && destroys(name) => {
                self.shell.risk(Risk::Delete, "service-delete")
            }
            "touch" | "truncate" if !is_function && owner.is_empty() => {}
            "open" | "fopen" | "new" | "sysopen" => self.open(owner, arguments, name == "new"),
            // Given no path, these return their text.
            "to_csv" | "to_json" if !names_path(argument(0)) => {}
            "writeFile" | "appendFile" | "createWriteStream" | "writeTextFile" | "outputFile"
            | "writeJson" | "file_put_contents" | "to_csv" | "to_json" | "savefig"
            | "WriteAllText" | "AppendAllText" | "WriteAllLines" => {
                self.touch(argument(0), Touch::Write);
            }
            "write" | "binwrite" if of_module => self.touch(argument(0), Touch::Write),
            "urlretrieve" | "unpack_archive" => self.touch(argument(1), Touch::Write),
            "extractall" => self.touch(
                if arguments.is_empty() {
                    &[Piece::Text(".")]
                } else {
                    argument(0)
                },
                Touch::Write,
            ),
            // A document is given a file's name. A stream is given its content, which is seldom one.
            "write" | "save" | "toFile" | "imwrite" | "savetxt" | "to_excel" | "to_parquet"
                if (name != "write" || self.has_documents)
                    && is_file_name(&value(argument(0), &self.variables)) =>
            {
                self.touch(argument(0), Touch::Write);
            }
            "write_text" | "write_bytes" | "symlink_to" | "hardlink_to" => {
                self.touch(owner, Touch::Write)
            }
            "touch" | "truncate" | "utime" => self.change_metadata(subject),
            "chmod" | "chown" if owner.is_empty() => {
                for path in arguments {
                    self.change_metadata(path);
                }
            }
            "chmod" | "chown" if owner.contains(&Piece::Name("File")) => {
                self.change_metadata(argument(1))
            }
            "chmod" | "chown" => self.change_metadata(subject),
            "mkdir" | "makedirs" | "mkdir_p" => self.touch(subject, Touch::MakeFolder),
            "rmtree" | "rm_rf" | "rm_r" | "remove_tree" | "rimraf" | "remove_dir" => {
                self.touch(argument(0), Touch::RemoveTree)
            }
            "rm" | "rmdir" | "remove" if argument(1).contains(&Piece::Name("recursive")) => {
                self.touch(argument(0), Touch::RemoveTree)
            }
            "unlink" | "rmdir" => self.touch(subject, Touch::Remove),
            "rm" | "rm_f" | "remove" | "delete" | "Delete"
                if of_module || (is_function && name != "delete") =>
            {
                self.touch(argument(0), Touch::Remove);
            }
            "rename" | "replace" | "move" | "mv"
                if of_module || (is_function && name != "replace") =>
            {
                self.copy("mv", argument(0), argument(1))
            }
            "rename" | "replace"
                if self.has_paths
                    && arguments.len() == 1
                    && !argument(0).contains(&Piece::Mark('=')) =>
            {
                self.copy("mv", owner, argument(0))
            }
            "copy" | "copy2" | "copyfile" | "copyFile" | "copytree" | "cp" | "cp_r" | "symlink"
            | "link"
                if is_function && arguments.len() > 1 =>
            {
                self.copy("cp", argument(0), argument(1));
            }
            "input" | "FileInput"
                if arguments
                    .iter()
                    .any(|argument| argument.contains(&Piece::Name("inplace"))) =>
            {
                self.touch(argument(0), Touch::Edit);
            }
            "remove" if arguments.is_empty() => {
                note_own_path(self.shell, &value(owner, &self.variables))
            }
            // The owner may be a module that came by a way we do not follow, unless it is a value of the code's.
            "remove" | "rm" | "rename" | "move" | "copyFile" | "cp" if !self.is_variable(owner) => {
                for argument in arguments {
                    note_own_path(self.shell, &value(argument, &self.variables));
                }
            }
            "exec" if !owner.is_empty() && !self.has_processes => {}
            "chdir" => self
                .shell
                .change_folder(&value(argument(0), &self.variables)),
            "connect" | "Database" => {
                let database = value(argument(0), &self.variables);
                self.throwaway_database =
                    database == ":memory:" || self.shell.is_scratch(&database);
            }
            "execute" | "executescript" | "query"
                if !self.throwaway_database
                    && !self
                        .variables
                        .iter()
                        .any(|(_, value)| value.contains(":memory:")) =>
            {
                database::statements(self.shell, &value(argument(0), &self.variables), true);
            }
            "system" | "popen" | "Popen" | "run" | "call" | "check_call" | "check_output"
            | "getoutput" | "exec" | "execFile" | "execvp" | "spawn" | "shell_exec"
            | "passthru" => self.start_process(arguments),
            _ => {}
        }
    }

    /// Reads `open(path, mode)`, `path.open(mode)` and Perl's `open(handle, ">path")`.
    fn open(&mut self, owner: &[Piece], arguments: &[&[Piece]], only_files: bool) {
        if only_files && !owner.contains(&Piece::Name("File")) {
            return;
        }
        let is_mode = |text: &str| {
            text.len() <= 3
                && text.contains(['w', 'a', 'x', '+'])
                && text.chars().all(|c| "rwaxbt+".contains(c))
        };
        let first = arguments.first().copied().unwrap_or_default();
        for (at, argument) in arguments.iter().enumerate() {
            match argument {
                [Piece::Text(">" | ">>" | "+<")] => self.touch(
                    arguments.get(at + 1).copied().unwrap_or_default(),
                    Touch::Write,
                ),
                [Piece::Text(text)] if text.starts_with('>') => self.touch(
                    &[Piece::Text(text.trim_start_matches(['>', ' ']))],
                    Touch::Write,
                ),
                [mode] | [Piece::Name("mode"), _, mode]
                    if is_mode(&value(&[*mode], &self.variables))
                        && (at > 0 || (self.has_paths && !owner.is_empty())) =>
                {
                    self.touch(if at > 0 { first } else { owner }, Touch::Write);
                }
                _ if argument.iter().any(|piece| {
                    matches!(piece, Piece::Name("O_WRONLY" | "O_RDWR" | "O_TRUNC"))
                }) =>
                {
                    self.touch(first, Touch::Write);
                }
                _ => {}
            }
        }
    }

    fn path(&mut self, expression: &[Piece]) -> String {
        let path = value(expression, &self.variables);
        self.changes_unknown_path |= !is_known(&path);
        match path.strip_prefix("~/") {
            Some(rest) => format!(
                "{}/{rest}",
                self.shell.variable("HOME").as_deref().unwrap_or(UNKNOWN)
            ),
            None => path,
        }
    }

    fn touch(&mut self, expression: &[Piece], touch: Touch) {
        let path = self.path(expression);
        self.writes_unknown_path |=
            touch == Touch::Write && !is_known(&path) && !path.starts_with('/');
        self.shell.touch(&path, touch, RULE);
    }

    /// Notes a change that puts no content in the file.
    fn change_metadata(&mut self, expression: &[Piece]) {
        let path = self.path(expression);
        self.shell.touch(&path, Touch::Write, RULE);
    }

    fn copy(&mut self, program: &str, from: &[Piece], to: &[Piece]) {
        let from = if program == "mv" {
            self.path(from)
        } else {
            value(from, &self.variables)
        };
        let words = [from, self.path(to)];
        transfer::copy(
            self.shell,
            Invocation {
                program,
                path: program,
                args: Args(&words),
                input: UNKNOWN,
            },
        );
    }

    /// Reads a command given as one text, or as a list of words.
    fn start_process(&mut self, arguments: &[&[Piece]]) {
        let mut words = Vec::new();
        for argument in arguments {
            let is_an_option =
                matches!(argument, [_, Piece::Mark('='), ..] | [Piece::Mark('{'), ..]);
            if is_an_option {
                break;
            }
            let items = match argument {
                [Piece::Mark('['), items @ ..] => expressions(items, true),
                _ => vec![*argument],
            };
            words.extend(
                items
                    .iter()
                    .map(|item| value(item, &self.variables).replace(&format!("{HOLE}{{"), "{")),
            );
        }
        self.changes_unknown_path |= words
            .first()
            .is_some_and(|program| listed("rm mv", program))
            && !words.iter().all(|word| is_known(word));
        match words.as_slice() {
            [script] => {
                self.shell.subshell(|shell| shell.script(script));
            }
            _ => spawn(self.shell, Args(&words), UNKNOWN),
        }
    }
}
