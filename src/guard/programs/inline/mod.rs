//! What code given on the command line does: the files it writes and the commands it starts.
//!
//! Calls are known by name. Where the code writes to a path that cannot be worked out, any file of
//! ours that it names counts as written, and so does any other unless it works in a temporary
//! folder.

mod calls;

use super::source::{CodeToken, expressions, receiver, tokens, value};
use crate::guard::args::Args;
use crate::guard::simulation::{FileOp, Shell};
use crate::guard::words::{UNKNOWN, file_name, has_extension, mentions};
use crate::guard::{Tamper, own_paths};
use crate::model::ours;
use crate::model::patterns::wildcard;
use crate::model::text::is_listed;

const RULE: &str = "inline-script";
/// Longer code is read in chunks of this many tokens.
const MAX_TOKENS: usize = 1 << 16;
const MAX_VARIABLES: usize = 64;
const FILE_MODULES: &str = "os fs fsp promises shutil File FileUtils Dir IO Deno Bun";
const SERVICE_LIBRARIES: [&str; 7] = [
    "boto3",
    "aws-sdk",
    "google.cloud",
    "@google-cloud",
    "azure.storage",
    "MongoClient",
    "Redis(",
];

struct CodeReader<'s, 'a, 'c> {
    shell: &'s mut Shell<'a>,
    variables: Vec<(&'c str, String)>,
    /// The code's own names for modules that work on files.
    aliases: Vec<&'c str>,
    /// Whether content is put in a file whose path is not wholly known.
    writes_unknown_path: bool,
    /// Whether something is changed in any way whose path is not wholly known.
    changes_unknown_path: bool,
    /// Whether `open`, `rename` and `replace` may be methods of Python's `Path`.
    has_paths: bool,
    /// Whether `exec` may be a method that starts a process, rather than a regular expression's.
    has_processes: bool,
    /// Whether a bare `remove` or `copy` may act on files, rather than be imported from elsewhere.
    has_file_functions: bool,
    /// Whether the code uses a library that reaches a real cloud or database server.
    has_services: bool,
    /// Whether `write` may be the method of an XML document, which takes a path.
    has_documents: bool,
    /// Whether the last database that it opened is in memory or a temporary file.
    throwaway_database: bool,
}

/// Reads inline `code`, which is given `args`.
pub fn read(shell: &mut Shell, code: &str, args: Args) {
    shell.unknown();
    shell.subshell(|shell| {
        let mut reader = CodeReader {
            shell,
            variables: Vec::new(),
            aliases: Vec::new(),
            writes_unknown_path: false,
            changes_unknown_path: false,
            has_paths: code.contains("Path"),
            has_processes: code.contains("child_process"),
            has_file_functions: !["import ", "= require(", "=require("]
                .iter()
                .any(|import| code.contains(import))
                || mentions("os fs shutil fileutils file", code),
            has_services: SERVICE_LIBRARIES
                .iter()
                .any(|library| code.contains(library))
                && !mentions("moto mock localhost localstack fakeredis", code),
            has_documents: code.contains("etree"),
            throwaway_database: false,
        };
        let mut rest = tokens(code).peekable();
        while rest.peek().is_some() {
            reader.read_chunk(&rest.by_ref().take(MAX_TOKENS).collect::<Vec<_>>());
        }
        if reader.changes_unknown_path {
            let writes_unknown_path = reader.writes_unknown_path;
            guess_targets(shell, code, args, writes_unknown_path);
        }
    });
}

/// Code that writes to a path which cannot be worked out may write to any that it, or an argument,
/// names.
fn guess_targets(shell: &mut Shell, code: &str, args: Args, writes_unknown_path: bool) {
    let strings = tokens(code).filter_map(|token| match token {
        CodeToken::Str(text) => Some(text),
        _ => None,
    });
    let rewrites = [".replace(", "sub("].iter().any(|call| code.contains(call));
    let in_scratch = args
        .iter()
        .chain([code])
        .any(|text| mentions("tmp tempfile tmpdir", text));
    let mut named = false;
    for text in strings.chain(args.iter()) {
        note_own_path(shell, text);
        if (rewrites || (writes_unknown_path && !in_scratch)) && is_file(shell, text) {
            shell.modify(text, FileOp::Edit, RULE);
            named = true;
        }
    }
    if (rewrites || writes_unknown_path) && !named && !in_scratch {
        shell.modify_unnamed_files(RULE);
    }
}

fn is_file(shell: &Shell, text: &str) -> bool {
    is_file_name(text) && (text.contains('/') || shell.exists(text))
}

fn is_file_name(text: &str) -> bool {
    has_extension(text) && !text.contains([' ', '\n', '('])
}

/// Notes a string that names one of our files or hooks, in code that may write to it.
fn note_own_path(shell: &mut Shell, text: &str) {
    let name = file_name(text);
    let whole = if name.contains("cc") {
        own_paths::file_matching(name)
    } else {
        None
    };
    let begun = ours::FILES
        .into_iter()
        .find(|file| name.starts_with(".ccc") && file.starts_with(name));
    let marks = shell.site.host.names().marks_in_code;
    if let Some(file) = whole.or(begun) {
        shell.tamper(Tamper::OurFile(file), "our-file");
    } else if marks.iter().any(|mark| wildcard(mark, text)) {
        shell.tamper(Tamper::Hooks, "our-hooks");
    }
}

fn is_file_module(name: &str) -> bool {
    is_listed(
        FILE_MODULES,
        name.trim_start_matches("node:")
            .trim_end_matches("/promises")
            .trim_end_matches("-extra"),
    )
}

impl<'c> CodeReader<'_, '_, 'c> {
    /// Whether an expression is itself a module for files, and not something that one returned.
    fn is_module(&self, mut expression: &[CodeToken]) -> bool {
        while let [inner @ .., CodeToken::Punct(')')] = expression
            && inner.last() == Some(&CodeToken::Punct(')'))
        {
            expression = inner;
        }
        match expression {
            [.., CodeToken::Name(name)] => is_file_module(name) || self.aliases.contains(name),
            [
                ..,
                CodeToken::Name(loader),
                CodeToken::Punct('('),
                CodeToken::Str(name),
                CodeToken::Punct(')'),
            ] => {
                is_listed("require import __import__ import_module", loader) && is_file_module(name)
            }
            _ => false,
        }
    }

    fn is_variable(&self, expression: &[CodeToken]) -> bool {
        matches!(expression, [CodeToken::Name(name)] if self.variables.iter().any(|(known, _)| known == name))
    }

    fn alias(&mut self, name: &'c str) {
        if self.aliases.len() < MAX_VARIABLES {
            self.aliases.push(name);
        }
    }

    fn read_chunk(&mut self, tokens: &[CodeToken<'c>]) {
        for (at, token) in tokens.iter().enumerate() {
            let CodeToken::Name(name) = token else {
                continue;
            };
            let before = tokens.get(..at).unwrap_or_default();
            let after = tokens.get(at + 1..).unwrap_or_default();
            let owner = match before {
                [owner @ .., CodeToken::Punct('.')]
                | [owner @ .., CodeToken::Punct(':'), CodeToken::Punct(':')] => {
                    // A method of something that we cannot read is still no function.
                    match receiver(owner) {
                        [] => &[CodeToken::Punct('.')],
                        owner => owner,
                    }
                }
                _ => &[],
            };
            match after {
                [CodeToken::Name("as"), CodeToken::Name(alias), ..] if is_file_module(name) => {
                    self.alias(alias)
                }
                [CodeToken::Name("from"), CodeToken::Str(module), ..] if is_file_module(module) => {
                    self.alias(name)
                }
                [CodeToken::Punct('='), CodeToken::Punct('=' | '>' | '~'), ..] => {}
                [CodeToken::Punct('='), rest @ ..] if owner.is_empty() => self.assign(name, rest),
                [CodeToken::Name("in" | "of"), ..] => {
                    self.assign(name, after.get(1..).unwrap_or_default())
                }
                [CodeToken::Punct(',' | ')' | ':'), ..]
                    if before.last() == Some(&CodeToken::Name("as")) =>
                {
                    self.assign(
                        name,
                        receiver(before.split_last().map_or(before, |(_, opened)| opened)),
                    );
                }
                [CodeToken::Punct('('), rest @ ..] => {
                    self.call(name, owner, &expressions(rest, true))
                }
                [CodeToken::Str(_) | CodeToken::Name(_), ..] => {
                    self.call(name, owner, &expressions(after, false))
                }
                // Handed on as a function, or called without brackets.
                _ if is_listed("unlink unlinkSync rmSync rmtree", name)
                    || (*name == "remove" && !owner.is_empty())
                    || (*name == "delete" && self.is_module(owner)) =>
                {
                    self.changes_unknown_path = true
                }
                _ => {}
            }
        }
    }

    fn assign(&mut self, name: &'c str, rest: &[CodeToken]) {
        let expression = expressions(rest, false)
            .first()
            .copied()
            .unwrap_or_default();
        let is_collection = matches!(expression.first(), Some(CodeToken::Punct('[' | '{')));
        let value = if is_collection {
            UNKNOWN.to_owned()
        } else {
            value(expression, &self.variables)
        };
        self.variables.retain(|(known, _)| *known != name);
        if self.variables.len() == MAX_VARIABLES {
            self.variables.remove(0);
        }
        // A module's name stands for no path.
        if self.is_module(expression) {
            self.alias(name);
        } else if !is_listed(FILE_MODULES, name)
            && !expression.contains(&CodeToken::Name("require"))
        {
            self.variables.push((name, value));
        }
    }
}
