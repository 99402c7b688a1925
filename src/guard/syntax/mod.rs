//! Parses a script into [`Statement`]s. Words stay as written; the shell expands them.
//!
//! `tree` builds them from tree-sitter's parse. `fallback` builds the same ones from the `lexer`'s tokens,
//! for a script that the grammar rejects, has no time for, or is not needed for.

mod fallback;
mod lexer;
mod scan;
mod statement;
#[cfg(test)]
mod tests;
mod tree;

use std::time::Instant;

use fallback::Fallback;
pub use lexer::{Lexer, Token};
pub use scan::construct_end;
pub use statement::{Block, Command, Joint, Redirect, Statement};

/// Longer scripts go straight to the fallback.
const MAX_PARSED_BYTES: usize = 32 * 1024;
/// No statement lies inside more blocks than this, so code that reads them may recurse.
const MAX_NESTING: usize = 32;
/// A longer command is read as several, each with the same first words, as `xargs` would run it.
pub const MAX_WORDS: usize = 1024;

/// The statements of `script`: as tree-sitter reads it if it can by `deadline`, else as the fallback does.
pub fn parse(script: &str, deadline: Instant) -> Box<dyn Iterator<Item = Statement<'_>> + '_> {
    let worth_parsing =
        script.len() <= MAX_PARSED_BYTES && !is_plain(script) && Instant::now() < deadline;
    if worth_parsing && let Some(statements) = tree::parse(script, deadline) {
        return Box::new(statements.into_iter());
    }
    Box::new(Fallback::new(script))
}

/// Whether the script is only unquoted words and operators between them, which need no grammar.
fn is_plain(script: &str) -> bool {
    script
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || b" \n-_./=:,+@%~*|&;>".contains(&byte))
}

/// Whether the word is grammar, and no program, at the start of a command.
fn is_reserved(word: &str) -> bool {
    matches!(
        word,
        "!" | "{" | "}" | "if" | "then" | "elif" | "else" | "fi" | "case" | "esac" | "function"
    ) || matches!(word, "for" | "select" | "while" | "until" | "do" | "done")
}

/// Whether a here-document with this delimiter has its body expanded.
fn expands(delimiter: &str) -> bool {
    !delimiter.contains(['\'', '"', '\\'])
}
