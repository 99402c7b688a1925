//! One simple command: its arguments, its assignments and its redirects.

use super::{FileOp, Shell};
use crate::guard::args::Args;
use crate::guard::own_paths::names_signing_key;
use crate::guard::words::{UNKNOWN, assignment};
use crate::guard::{Tamper, programs};
use crate::shell::{Lexer, Redirect, Token};

/// A file that a command's output goes to.
pub struct OutputFile {
    path: String,
    /// Whether the file then holds standard output and nothing else.
    pub replaced: bool,
}

impl Shell<'_> {
    /// The program and the arguments that the words after the assignments become.
    pub(super) fn arguments(&mut self, words: &[&str]) -> Vec<String> {
        let mut argv: Vec<String> = Vec::new();
        for word in words.iter().skip_while(|word| assignment(word).is_some()) {
            if argv
                .first()
                .is_some_and(|program| programs::declares(program))
            {
                argv.push(self.unsplit(word));
            } else {
                argv.extend(self.fields(word));
            }
        }
        argv
    }

    /// Reads a command whose `words` have become `argv`. Returns what it prints, as far as that is
    /// known and `wanted`.
    pub(super) fn simple(
        &mut self,
        words: &[&str],
        argv: &[String],
        input: &str,
        wanted: bool,
    ) -> String {
        let Some(last) = argv.last() else {
            self.assign_leading(words);
            return String::new();
        };
        let signs_receipt = argv.iter().any(|word| word.ends_with("ssh-keygen"))
            && argv.iter().any(|word| word.ends_with("ccc-receipt"))
            && argv.iter().any(|word| word.ends_with("sign"));
        if signs_receipt
            || names_signing_key(input)
            || argv.iter().any(|word| names_signing_key(word))
        {
            self.tamper(Tamper::SigningKey, "signing-key");
        }
        let has_assignments = words.first().is_some_and(|word| assignment(word).is_some());
        let output = if !has_assignments {
            programs::run(self, Args(argv), input, wanted)
        } else if Args(argv).first() == "read" {
            // `IFS= read` is the one such command whose variables matter afterwards.
            self.subshell(|shell| shell.assign_leading(words));
            programs::run(self, Args(argv), input, wanted)
        } else {
            self.subshell(|shell| {
                shell.assign_leading(words);
                programs::run(shell, Args(argv), input, wanted)
            })
        };
        self.env.set("_", last);
        output
    }

    /// Applies the redirects of input, and returns the files that those of output name.
    pub(super) fn redirects(
        &mut self,
        redirects: &[Redirect],
        input: &mut String,
    ) -> Vec<OutputFile> {
        redirects
            .iter()
            .filter_map(|&redirect| self.redirect(redirect, input))
            .collect()
    }

    /// Notes the changes to the files that get a program's `output`; none if no one program writes
    /// to them.
    pub(super) fn write_to(&mut self, outputs: &[OutputFile], output: Option<&str>) {
        if output.is_none() && !outputs.is_empty() {
            self.findings
                .describe(outputs.iter().flat_map(|file| [">", &file.path]));
        }
        for file in outputs {
            let op = match output {
                Some(output) if file.replaced => FileOp::Overwrite(output),
                None if file.replaced => FileOp::Replace,
                _ => FileOp::Write,
            };
            self.modify(&file.path, op, "redirect");
        }
    }

    fn assign_leading(&mut self, words: &[&str]) {
        for (name, value) in words.iter().map_while(|word| assignment(word)) {
            self.assign(name, value);
        }
    }

    /// Sets a variable to a value as written. An array's items are kept one a line.
    fn assign(&mut self, name: &str, value: &str) {
        let mut value = match value
            .strip_prefix('(')
            .and_then(|items| items.strip_suffix(')'))
        {
            Some(items) => self.array(items),
            None => self.unsplit(value),
        };
        if let Some(name) = name.strip_suffix('+') {
            value.insert_str(0, &self.variable(name).unwrap_or_default());
        }
        self.env.set(name.trim_end_matches('+'), &value);
    }

    fn array(&mut self, items: &str) -> String {
        let mut lines = String::new();
        for token in Lexer::new(items) {
            if let Token::Word(word) = token {
                lines.extend(self.fields(word).into_iter().map(|item| item + "\n"));
            }
        }
        lines
    }

    fn redirect(&mut self, redirect: Redirect, input: &mut String) -> Option<OutputFile> {
        match redirect {
            Redirect::Heredoc {
                body,
                expands: true,
            } => *input = self.heredoc(body),
            Redirect::Heredoc {
                body,
                expands: false,
            } => body.clone_into(input),
            Redirect::Word { operator, target } => {
                let path = if target.contains('{') {
                    self.fields(target).pop()?
                } else {
                    self.unsplit(target)
                };
                if names_signing_key(&path) {
                    self.tamper(Tamper::SigningKey, "signing-key");
                }
                match operator.trim_start_matches(|c: char| c.is_ascii_digit()) {
                    "<<<" => *input = path,
                    "<" => {
                        *input = self
                            .written_content(&path)
                            .unwrap_or_else(|| UNKNOWN.to_owned())
                    }
                    "<&" => {}
                    ">&" if is_descriptor(&path) => {}
                    _ => {
                        return Some(OutputFile {
                            path,
                            replaced: matches!(operator, ">" | "1>" | ">|"),
                        });
                    }
                }
            }
        }
        None
    }
}

/// Whether the target of `>&` is a descriptor's number, or the `-` that closes one.
fn is_descriptor(target: &str) -> bool {
    target
        .bytes()
        .all(|byte| byte.is_ascii_digit() || byte == b'-')
}
