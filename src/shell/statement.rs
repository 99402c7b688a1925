//! The structure of a script.
//!
//! `a | b && (c; d) > log` is three statements: `a` followed by a pipe, `b` followed by `&&`, and
//! a subshell of two more, which has the redirect.

/// A command with its redirects, and the operator after it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Statement<'a> {
    pub command: Command<'a>,
    pub redirects: Vec<Redirect<'a>>,
    pub separator: Separator,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command<'a> {
    /// Assignments, a program and its arguments. There are no words in a bare `> file`.
    Simple(Vec<&'a str>),
    /// Words that are expanded and compared, and name no program: those of `[[ ... ]]` and
    /// `(( ... ))`, and the subject and the patterns of a `case`.
    Test(Vec<&'a str>),
    Block(Block<'a>, Vec<Statement<'a>>),
}

/// A compound command.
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
    /// An `if`, a `case` or any other loop. Each statement in it may or may not run.
    Conditional,
    /// The definition of a function. Its one statement is the function's body.
    Function,
}

/// The operator after a command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Separator {
    /// `;`, a new line, or the end.
    Sequence,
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
    pub(super) fn new(command: Command<'a>) -> Self {
        Self {
            command,
            redirects: Vec::new(),
            separator: Separator::Sequence,
        }
    }
}
