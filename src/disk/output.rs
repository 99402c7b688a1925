//! The only module that prints.
#![expect(clippy::disallowed_methods, reason = "this is the one module that may")]

use std::io::{self, BufWriter, IsTerminal, Write};

use crate::model::text::printable;

/// Prints a hook's reply in one write, since the host allows the action if it gets half a reply.
pub fn reply(json: &str) {
    // A host that no longer listens cannot be told so.
    let _ = io::stdout().write_all(format!("{json}\n").as_bytes());
}

pub fn complain(message: &str) {
    let _ = writeln!(io::stderr(), "{}", printable(message));
}

/// Says what is taking its time, if someone is at a terminal to see it.
pub fn progress(message: &str) {
    if io::stderr().is_terminal() {
        complain(message);
    }
}

/// Sends an escape sequence to the terminal, if there is one.
pub fn signal_terminal(sequence: &str) {
    if io::stderr().is_terminal() {
        let _ = io::stderr().write_all(sequence.as_bytes());
    }
}

/// Standard output, for the command line.
pub fn screen() -> impl Write {
    BufWriter::with_capacity(64 * 1024, io::stdout().lock())
}

/// Whether standard output takes colour: a terminal, and no `NO_COLOR`.
pub fn has_colour() -> bool {
    anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never
}

/// The width to fit tables to; none when piped, unless `COLUMNS` says.
pub fn width() -> Option<usize> {
    super::env::columns()
        .or_else(|| terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| width.0.into()))
}

/// Whether any of the three standard streams is a terminal.
pub fn has_terminal() -> bool {
    io::stdin().is_terminal() || io::stdout().is_terminal() || io::stderr().is_terminal()
}
