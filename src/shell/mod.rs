//! The parser of shell scripts, in bash's dialect.
//!
//! [`parse`] accepts any text, in time proportional to its length and on a bounded stack. Words
//! stay as written: quotes, variables and substitutions are left to the caller.

mod lexer;
mod parser;
mod scan;
mod statement;
pub mod substring;
#[cfg(test)]
mod tests;

pub use lexer::{Lexer, Token};
pub use parser::{MAX_WORDS, parse};
pub use scan::construct_end;
pub use statement::{Block, Command, Redirect, Separator, Statement};
