//! Cuts a script into steps. Words stay as written; the shell expands them.

mod lexer;
mod scan;
mod steps;
mod tree;

use std::time::Instant;

pub use lexer::Lexer;
pub use scan::construct_end;
pub use steps::{Redirect, Simple, Step, Steps};

/// Longer scripts go straight to the lexer.
const MAX_PARSED_BYTES: usize = 32 * 1024;

/// The smallest unit of a script. The parser and the lexer yield the same ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    Word(&'a str),
    /// An operator such as `>>`, with the descriptor before it. Its target is the next word.
    Redirect(&'a str),
    /// A here-document's body, in the place of its `<<`.
    Heredoc {
        body: &'a str,
        expands: bool,
    },
    Pipe,
    /// Any other end of a command.
    Break,
    Open,
    Close,
}

/// The steps of `script`: as tree-sitter reads it if it can by `deadline`, else as the lexer does.
pub fn steps(script: &str, deadline: Instant) -> impl Iterator<Item = Step<'_>> {
    let worth_parsing = script.len() <= MAX_PARSED_BYTES && !is_plain(script) && Instant::now() < deadline;
    let parsed = worth_parsing.then(|| tree::tokens(script, deadline)).flatten();
    let lexed = parsed.is_none().then(|| Lexer::new(script));
    Steps::new(parsed.into_iter().flatten().chain(lexed.into_iter().flatten()))
}

/// Whether the script is only unquoted words and operators between them, which need no grammar.
fn is_plain(script: &str) -> bool {
    script.bytes().all(|byte| byte.is_ascii_alphanumeric() || b" \n-_./=:,+@%~*|&;>".contains(&byte))
}

/// Whether a here-document with this delimiter has its body expanded.
fn expands(delimiter: &str) -> bool {
    !delimiter.contains(['\'', '"', '\\'])
}
