//! One simple command: its assignments, its redirects, and the text that goes in and comes out.

use super::{MAX_OUTPUT_BYTES, Shell, Streams, Touch};
use crate::guard::args::Args;
use crate::guard::programs;
use crate::guard::syntax::{Lexer, Redirect, Simple, Token};
use crate::guard::words::{UNKNOWN, assignment, up_to};

/// A file that a command's output goes to.
struct Sink {
    path: String,
    /// Whether the file then holds standard output and nothing else.
    replaced: bool,
}

impl Shell<'_> {
    pub(super) fn simple(&mut self, simple: &Simple, streams: &mut Streams) {
        let assignments: Vec<_> = simple.words.iter().map_while(|word| assignment(word)).collect();
        let mut argv = Vec::new();
        for word in simple.words.iter().skip(assignments.len()) {
            let declares = argv.first().is_some_and(|program: &String| programs::declares(program));
            if declares { argv.push(self.unsplit(word)) } else { argv.extend(self.fields(word)) }
        }
        let mut input = streams.pipe.take().unwrap_or_else(|| UNKNOWN.to_owned());
        let sinks: Vec<_> =
            simple.redirects.iter().filter_map(|&redirect| self.redirect(redirect, &mut input)).collect();
        let wanted = simple.piped || self.captured || sinks.iter().any(|sink| sink.replaced);

        let output = if argv.is_empty() {
            assignments.iter().for_each(|(name, value)| self.assign(name, value));
            self.findings.describe(sinks.iter().flat_map(|sink| [">", &sink.path]));
            if simple.words.is_empty() { std::mem::take(&mut streams.printed) } else { String::new() }
        } else if assignments.is_empty() {
            programs::run(self, Args(&argv), &input, wanted)
        } else {
            self.subshell(|shell| {
                assignments.iter().for_each(|(name, value)| shell.assign(name, value));
                // `IFS= read` is the one such command whose variables matter afterwards.
                let reads = Args(&argv).first() == "read";
                (!reads).then(|| programs::run(shell, Args(&argv), &input, wanted))
            })
            .unwrap_or_else(|| programs::run(self, Args(&argv), &input, wanted))
        };

        if let Some(last) = argv.last() {
            self.env.set("_", last);
        }
        for sink in &sinks {
            let touch = if sink.replaced && !argv.is_empty() { Touch::Fill(&output) } else { Touch::Write };
            self.touch(&sink.path, touch, "redirect");
        }
        if simple.piped {
            streams.pipe = Some(output);
        } else if !sinks.iter().any(|sink| sink.replaced) {
            let room = MAX_OUTPUT_BYTES.saturating_sub(streams.printed.len());
            streams.printed.push_str(up_to(&output, room));
        }
    }

    /// Sets a variable to a value as written. An array's items are kept one a line.
    fn assign(&mut self, name: &str, value: &str) {
        let mut value = match value.strip_prefix('(').and_then(|items| items.strip_suffix(')')) {
            Some(items) => {
                let words =
                    Lexer::new(items).filter_map(|token| if let Token::Word(word) = token { Some(word) } else { None });
                words.flat_map(|word| self.fields(word)).map(|item| item + "\n").collect()
            }
            None => self.unsplit(value),
        };
        if let Some(name) = name.strip_suffix('+') {
            value.insert_str(0, &self.variable(name).unwrap_or_default());
        }
        self.env.set(name.trim_end_matches('+'), &value);
    }

    /// Applies a redirect of input, or returns the file that one of output names.
    fn redirect(&mut self, redirect: Redirect, input: &mut String) -> Option<Sink> {
        match redirect {
            Redirect::Heredoc { body, expands: true } => *input = self.heredoc(body),
            Redirect::Heredoc { body, expands: false } => body.clone_into(input),
            Redirect::Word { operator, target } => {
                let path = if target.contains('{') { self.fields(target).pop()? } else { self.unsplit(target) };
                match operator.trim_start_matches(|c: char| c.is_ascii_digit()) {
                    "<<<" => *input = path,
                    "<" => *input = self.recall(&path).unwrap_or_else(|| UNKNOWN.to_owned()),
                    "<&" => {}
                    ">&" if path.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-') => {}
                    _ => return Some(Sink { path, replaced: matches!(operator, ">" | "1>" | ">|") }),
                }
            }
        }
        None
    }
}
