//! Statements in a row, and what flows between them.
//!
//! Every branch and every function's body counts as run.

use std::borrow::Borrow;

use super::{MAX_DEPTH, Shell};
use crate::guard::words::{TRUNCATED, UNKNOWN};
use crate::shell::substring::up_to;
use crate::shell::{Block, Command, MAX_WORDS, Redirect, Separator, Statement};

const MAX_OUTPUT_BYTES: usize = 1 << 16;

/// The text that flows between the commands of one script or block.
#[derive(Default)]
pub struct Streams {
    /// The input of the next command.
    pipe: Option<String>,
    pub printed: String,
}

impl Shell<'_> {
    /// Reads the statements in order.
    pub(super) fn walk<'t>(
        &mut self,
        statements: impl IntoIterator<Item = impl Borrow<Statement<'t>>>,
        streams: &mut Streams,
    ) {
        for statement in statements {
            self.statement(statement.borrow(), streams);
        }
    }

    fn statement(&mut self, statement: &Statement, streams: &mut Streams) {
        let is_piped = statement.separator == Separator::Pipe;
        if is_cut_up(statement) {
            self.cut_short();
        }
        let argv = match &statement.command {
            Command::Simple(words) => self.arguments(words),
            Command::Test(_) | Command::Block(..) => Vec::new(),
        };
        let mut input = streams.pipe.take().unwrap_or_else(|| UNKNOWN.to_owned());
        let outputs = self.redirects(&statement.redirects, &mut input);
        let fills_a_file = outputs.iter().any(|file| file.replaced);

        let output = match &statement.command {
            Command::Simple(words) => {
                let wanted = is_piped || self.captured || fills_a_file;
                let output = self.simple(words, &argv, &input, wanted);
                let written = if argv.is_empty() {
                    None
                } else {
                    Some(output.as_str())
                };
                self.write_to(&outputs, written);
                output
            }
            Command::Test(words) => {
                // Expanding them reads the commands that they substitute.
                for word in words {
                    self.unsplit(word);
                }
                self.write_to(&outputs, None);
                String::new()
            }
            Command::Block(block, body) => {
                self.write_to(&outputs, None);
                let mut inner = Streams {
                    pipe: Some(input),
                    printed: String::new(),
                };
                self.block(block, body, &mut inner);
                inner.printed
            }
        };

        if is_piped {
            streams.pipe = Some(output);
        } else if !fills_a_file {
            let room = MAX_OUTPUT_BYTES.saturating_sub(streams.printed.len());
            streams.printed.push_str(up_to(&output, room));
            if output.len() > room && !streams.printed.ends_with(TRUNCATED) {
                streams.printed.push_str(TRUNCATED);
            }
        }
    }

    fn block(&mut self, block: &Block, body: &[Statement], streams: &mut Streams) {
        match block {
            Block::Group | Block::Conditional | Block::Function => self.walk(body, streams),
            Block::Subshell => self.subshell(|shell| shell.walk(body, streams)),
            Block::For { variable, values } => self.repeat(variable, values, body, streams),
        }
    }

    /// Reads a loop's body once for each value, while the budget lasts. With no values to go by, or
    /// deep inside other loops, it is read once with the variable unknown.
    fn repeat(
        &mut self,
        variable: &str,
        words: &[&str],
        body: &[Statement],
        streams: &mut Streams,
    ) {
        let values: Vec<_> = words.iter().flat_map(|word| self.fields(word)).collect();
        if values.is_empty() || self.depth >= MAX_DEPTH / 2 {
            if !values.is_empty() {
                self.cut_short();
            }
            self.env.set(variable, UNKNOWN);
            return self.walk(body, streams);
        }
        let cost = body.iter().map(weight).sum();
        for (round, value) in values.iter().enumerate() {
            if round > 0 && !self.spend(cost) {
                return;
            }
            self.env.set(variable, value);
            self.deeper(|shell| shell.walk(body, streams));
        }
    }
}

/// Whether the parser cut the command for its length. Its input and output then reach only a piece.
fn is_cut_up(statement: &Statement) -> bool {
    match &statement.command {
        Command::Simple(words) => words.len() + statement.redirects.len() >= MAX_WORDS,
        Command::Test(_) | Command::Block(..) => false,
    }
}

/// Roughly what it costs to read a statement, in bytes.
fn weight(statement: &Statement) -> usize {
    let command = match &statement.command {
        Command::Simple(words) | Command::Test(words) => length(words),
        Command::Block(Block::For { values, .. }, body) => {
            length(values) + body.iter().map(weight).sum::<usize>()
        }
        Command::Block(_, body) => body.iter().map(weight).sum(),
    };
    let redirects = statement.redirects.iter().map(|redirect| match redirect {
        Redirect::Word { target, .. } => target.len(),
        Redirect::Heredoc { body, .. } => body.len(),
    });
    64 + command + redirects.sum::<usize>()
}

fn length(words: &[&str]) -> usize {
    words.iter().map(|word| word.len() + 1).sum()
}
