//! The structure of a script.
//!
//! `a | b && (c; d) > log` is three statements: `a` joined by a pipe, `b` joined by `&&`, and a
//! subshell of two more, which has the redirect.

/// A command, and how it is joined to the next one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Statement<'a> {
    pub command: Command<'a>,
    pub redirects: Vec<Redirect<'a>>,
    pub joint: Joint,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command<'a> {
    /// Assignments, a program and its arguments. There are no words in a bare `> file`.
    Simple(Vec<&'a str>),
    Block(Block<'a>, Vec<Statement<'a>>),
}

/// What holds statements.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Block<'a> {
    /// `{ ...; }`
    Group,
    /// `( ... )`
    Subshell,
    /// A loop that gives the variable each of the values.
    For {
        variable: &'a str,
        values: Vec<&'a str>,
    },
    /// An `if`, a `case`, any other loop, or a function's body. Each statement in it may or may not run.
    Conditional,
}

/// What follows a command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Joint {
    /// `;`, a new line, or the end.
    Then,
    And,
    Or,
    Pipe,
    Background,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Redirect<'a> {
    /// The operator includes its descriptor, as `2>>` does.
    Word {
        operator: &'a str,
        target: &'a str,
    },
    Heredoc {
        body: &'a str,
        expands: bool,
    },
}

impl<'a> Statement<'a> {
    pub fn new(command: Command<'a>) -> Self {
        Self {
            command,
            redirects: Vec::new(),
            joint: Joint::Then,
        }
    }

    /// Roughly what it costs to read, in bytes.
    pub fn weight(&self) -> usize {
        let of_words = |words: &[&str]| words.iter().map(|word| word.len() + 1).sum::<usize>();
        let of_body = |body: &[Self]| body.iter().map(Self::weight).sum::<usize>();
        let command = match &self.command {
            Command::Simple(words) => of_words(words),
            Command::Block(Block::For { values, .. }, body) => of_words(values) + of_body(body),
            Command::Block(_, body) => of_body(body),
        };
        let redirects = self.redirects.iter().map(|redirect| match redirect {
            Redirect::Word { target, .. } => target.len(),
            Redirect::Heredoc { body, .. } => body.len(),
        });
        64 + command + redirects.sum::<usize>()
    }
}
