//! The calls in inline code that change files, reach a database or start a command.

use super::{CodeReader, RULE, is_file_name, note_own_path};
use crate::guard::args::{Args, Invocation};
use crate::guard::programs::source::{CodeToken, expressions, value};
use crate::guard::programs::{database, spawn, transfer};
use crate::guard::simulation::FileOp;
use crate::guard::words::{UNKNOWN, UNKNOWN_MARK, is_known};
use crate::model::risk::Risk;
use crate::model::text::is_listed;

/// Whether a first argument is a path, rather than missing or an option given by name.
fn names_path(argument: &[CodeToken]) -> bool {
    match argument {
        [CodeToken::Name(keyword), CodeToken::Punct('='), ..] => keyword.starts_with("path"),
        _ => !argument.is_empty(),
    }
}

/// Whether the text is a mode of `open` that writes.
fn is_write_mode(text: &str) -> bool {
    text.len() <= 3
        && text.contains(['w', 'a', 'x', '+'])
        && text.chars().all(|c| "rwaxbt+".contains(c))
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
    pub(super) fn call(&mut self, name: &str, owner: &[CodeToken], arguments: &[&[CodeToken]]) {
        let of_module = self.is_module(owner);
        let is_function = of_module || (owner.is_empty() && self.has_file_functions);
        let first = arguments.first().copied().unwrap_or_default();
        let second = arguments.get(1).copied().unwrap_or_default();
        let subject = if is_function { first } else { owner };
        match name.strip_suffix("Sync").unwrap_or(name) {
            _ if self.has_services && !is_function && destroys(name) => {
                self.shell.risk(Risk::Delete, "service-delete")
            }
            "touch" | "truncate" if !is_function && owner.is_empty() => {}
            "open" | "fopen" | "new" | "sysopen" => self.open(owner, arguments, name == "new"),
            // Given no path, these return their text.
            "to_csv" | "to_json" if !names_path(first) => {}
            "appendFile" | "AppendAllText" => self.modify(first, FileOp::Write),
            "writeFile" | "createWriteStream" | "writeTextFile" | "outputFile" | "writeJson"
            | "file_put_contents" | "to_csv" | "to_json" | "savefig" | "WriteAllText"
            | "WriteAllLines" => self.modify(first, FileOp::Replace),
            "write" | "binwrite" if of_module => self.modify(first, FileOp::Replace),
            "urlretrieve" | "unpack_archive" => self.modify(second, FileOp::Write),
            "extractall" => self.modify(
                if arguments.is_empty() {
                    &[CodeToken::Str(".")]
                } else {
                    first
                },
                FileOp::Write,
            ),
            // A document is given a file's name. A stream is given its content, which is seldom
            // one.
            "write" | "save" | "toFile" | "imwrite" | "savetxt" | "to_excel" | "to_parquet"
                if (name != "write" || self.has_documents)
                    && is_file_name(&value(first, &self.variables)) =>
            {
                self.modify(first, FileOp::Write);
            }
            "write_text" | "write_bytes" => self.modify(owner, FileOp::Replace),
            "symlink_to" | "hardlink_to" => self.modify(owner, FileOp::Write),
            "touch" | "truncate" | "utime" => self.change_metadata(subject),
            "chmod" | "chown" if owner.is_empty() => {
                for path in arguments {
                    self.change_metadata(path);
                }
            }
            "chmod" | "chown" if owner.contains(&CodeToken::Name("File")) => {
                self.change_metadata(second)
            }
            "chmod" | "chown" => self.change_metadata(subject),
            "mkdir" | "makedirs" | "mkdir_p" => self.modify(subject, FileOp::MakeFolder),
            "rmtree" | "rm_rf" | "rm_r" | "remove_tree" | "rimraf" | "remove_dir" => {
                self.modify(first, FileOp::RemoveTree)
            }
            "rm" | "rmdir" | "remove" if second.contains(&CodeToken::Name("recursive")) => {
                self.modify(first, FileOp::RemoveTree)
            }
            "unlink" | "rmdir" => self.modify(subject, FileOp::Remove),
            "rm" | "rm_f" | "remove" | "delete" | "Delete"
                if of_module || (is_function && name != "delete") =>
            {
                self.modify(first, FileOp::Remove);
            }
            "rename" | "replace" | "move" | "mv"
                if of_module || (is_function && name != "replace") =>
            {
                self.copy("mv", first, second)
            }
            "rename" | "replace"
                if self.has_paths
                    && arguments.len() == 1
                    && !first.contains(&CodeToken::Punct('=')) =>
            {
                self.copy("mv", owner, first)
            }
            "copy" | "copy2" | "copyfile" | "copyFile" | "copytree" | "cp" | "cp_r" | "symlink"
            | "link"
                if is_function && arguments.len() > 1 =>
            {
                self.copy("cp", first, second);
            }
            "input" | "FileInput"
                if arguments
                    .iter()
                    .any(|argument| argument.contains(&CodeToken::Name("inplace"))) =>
            {
                self.modify(first, FileOp::Edit);
            }
            "remove" if arguments.is_empty() => {
                note_own_path(self.shell, &value(owner, &self.variables))
            }
            // The owner may be a module that came by a way we do not follow, unless it is a value
            // of the code's.
            "remove" | "rm" | "rename" | "move" | "copyFile" | "cp" if !self.is_variable(owner) => {
                for argument in arguments {
                    note_own_path(self.shell, &value(argument, &self.variables));
                }
            }
            "exec" if !owner.is_empty() && !self.has_processes => {}
            "chdir" => self.shell.cd(&value(first, &self.variables)),
            "connect" | "Database" => {
                let database = value(first, &self.variables);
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
                database::statements(self.shell, &value(first, &self.variables), true);
            }
            "system" | "popen" | "Popen" | "run" | "call" | "check_call" | "check_output"
            | "getoutput" | "exec" | "execFile" | "execvp" | "spawn" | "shell_exec"
            | "passthru" => self.start_process(arguments),
            _ => {}
        }
    }

    /// Reads `open(path, mode)`, `path.open(mode)` and Perl's `open(handle, ">path")`.
    fn open(&mut self, owner: &[CodeToken], arguments: &[&[CodeToken]], only_files: bool) {
        if only_files && !owner.contains(&CodeToken::Name("File")) {
            return;
        }

        let first = arguments.first().copied().unwrap_or_default();
        for (at, argument) in arguments.iter().enumerate() {
            match argument {
                [CodeToken::Str(">" | ">>" | "+<")] => self.modify(
                    arguments.get(at + 1).copied().unwrap_or_default(),
                    FileOp::Write,
                ),
                [CodeToken::Str(text)] if text.starts_with('>') => self.modify(
                    &[CodeToken::Str(text.trim_start_matches(['>', ' ']))],
                    FileOp::Write,
                ),
                [mode] | [CodeToken::Name("mode"), _, mode]
                    if is_write_mode(&value(&[*mode], &self.variables))
                        && (at > 0 || (self.has_paths && !owner.is_empty())) =>
                {
                    let truncates = value(&[*mode], &self.variables).contains('w');
                    let op = if truncates {
                        FileOp::Replace
                    } else {
                        FileOp::Write
                    };
                    self.modify(if at > 0 { first } else { owner }, op);
                }
                _ if argument.iter().any(|token| {
                    matches!(token, CodeToken::Name("O_WRONLY" | "O_RDWR" | "O_TRUNC"))
                }) =>
                {
                    self.modify(first, FileOp::Write);
                }
                _ => {}
            }
        }
    }

    fn path(&mut self, expression: &[CodeToken]) -> String {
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

    fn modify(&mut self, expression: &[CodeToken], op: FileOp) {
        let path = self.path(expression);
        self.writes_unknown_path |= matches!(op, FileOp::Write | FileOp::Replace)
            && !is_known(&path)
            && !path.starts_with('/');
        self.shell.modify(&path, op, RULE);
    }

    /// Notes a change that puts no content in the file.
    fn change_metadata(&mut self, expression: &[CodeToken]) {
        let path = self.path(expression);
        self.shell.modify(&path, FileOp::Write, RULE);
    }

    fn copy(&mut self, program: &str, from: &[CodeToken], to: &[CodeToken]) {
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
    fn start_process(&mut self, arguments: &[&[CodeToken]]) {
        let mut words = Vec::new();
        for argument in arguments {
            let is_an_option = matches!(
                argument,
                [_, CodeToken::Punct('='), ..] | [CodeToken::Punct('{'), ..]
            );
            if is_an_option {
                break;
            }
            let items = match argument {
                [CodeToken::Punct('['), items @ ..] => expressions(items, true),
                _ => vec![*argument],
            };
            words.extend(items.iter().map(|item| {
                value(item, &self.variables).replace(&format!("{UNKNOWN_MARK}{{"), "{")
            }));
        }
        self.changes_unknown_path |= words
            .first()
            .is_some_and(|program| is_listed("rm mv", program))
            && !words.iter().all(|word| is_known(word));
        match words.as_slice() {
            [script] => {
                self.shell.subshell(|shell| shell.script(script));
            }
            _ => spawn(self.shell, Args(&words), UNKNOWN),
        }
    }
}
