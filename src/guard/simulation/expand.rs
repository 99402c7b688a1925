//! Expands words: quotes, `~`, braces, variables and substitutions. Wildcards wait for `paths`.

use super::Shell;
use crate::guard::words::{UNKNOWN, UNKNOWN_MARK, is_known};
use crate::model::ours;
use crate::shell::construct_end;
use crate::shell::substring::{rest_from, slice, up_to};

const MAX_BRACED_BYTES: usize = 4096;
const MAX_ALTERNATIVES: usize = 256;
/// Separates the fields of a word while it is being expanded.
const SEPARATOR: char = '\0';

/// How the text around an expansion is quoted.
#[derive(Clone, Copy, PartialEq)]
enum Quoting {
    Bare,
    /// Unquoted, but never split, as the value of an assignment is.
    Whole,
    Double,
    Heredoc,
}

impl Shell<'_> {
    /// The arguments that a word becomes.
    pub(super) fn fields(&mut self, word: &str) -> Vec<String> {
        if !word.contains(['$', '`', '\'', '"', '\\', '{', '~', '(']) {
            return vec![word.to_owned()];
        }
        let mut fields = Vec::new();
        for word in self.expand_braces(word) {
            let text = self.expand(&word, Quoting::Bare);
            if text.is_empty() && word.contains(['"', '\'']) {
                fields.push(text);
            } else {
                let pieces = text.split(SEPARATOR).filter(|field| !field.is_empty());
                fields.extend(pieces.map(str::to_owned));
            }
        }
        fields
    }

    /// The one text that a word becomes where it is not split.
    pub fn unsplit(&mut self, word: &str) -> String {
        self.expand(word, Quoting::Whole).replace(SEPARATOR, " ")
    }

    pub(super) fn heredoc(&mut self, body: &str) -> String {
        self.expand(body, Quoting::Heredoc)
    }

    /// A variable's value, if the command has set it or it is one that we can work out.
    pub fn variable(&mut self, name: &str) -> Option<String> {
        if let Some(value) = self.env.get(name) {
            return self.spend(value.len()).then(|| value.to_string());
        }
        if self.env.has_forgotten {
            self.cut_short();
        }
        let host = self.site.host.names();
        if name == host.folder_variable {
            let folder = self.site.host.moved_folder()?;
            return Some(folder.to_string_lossy().into_owned());
        }
        let path = match name {
            "PWD" => self.env.cwd.as_deref()?,
            "HOME" => self.site.home?,
            "TMPDIR" | "TMP" | "TEMP" => return Some("/tmp".to_owned()),
            _ if name == host.root_variable || name == ours::ROOT_VARIABLE => self.site.root,
            _ if name == host.session_variable => return Some(self.site.session.to_owned()),
            _ => return None,
        };
        Some(path.to_string_lossy().into_owned())
    }

    /// The words that brace expansion makes of one.
    fn expand_braces(&mut self, word: &str) -> Vec<String> {
        let mut pending = vec![word.to_owned()];
        let mut done = Vec::new();
        while let Some(word) = pending.pop() {
            let has_room =
                word.len() <= MAX_BRACED_BYTES && pending.len() + done.len() < MAX_ALTERNATIVES;
            match braces(&word) {
                Some(_) if !has_room => {
                    self.cut_short();
                    done.push(word);
                }
                Some((before, items, after)) if self.spend(items.len() * word.len()) => {
                    pending.extend(
                        items
                            .iter()
                            .rev()
                            .map(|item| format!("{before}{item}{after}")),
                    );
                }
                _ => done.push(word),
            }
        }
        done
    }

    fn expand(&mut self, word: &str, outer: Quoting) -> String {
        let mut text = String::new();
        let mut quoting = outer;
        let mut rest = word;
        if outer != Quoting::Heredoc && (word == "~" || word.starts_with("~/")) {
            text = self
                .variable("HOME")
                .unwrap_or_else(|| format!("{UNKNOWN_MARK}~"));
            rest = rest_from(word, 1);
        }
        while let Some(first) = rest.chars().next() {
            let unquoted = matches!(quoting, Quoting::Bare | Quoting::Whole);
            let mut length = first.len_utf8();
            match rest.as_bytes() {
                [b'\\', b'\n', ..] => length = 2,
                [b'\\', next, ..]
                    if unquoted
                        || b"$`\\".contains(next)
                        || (*next, quoting) == (b'"', Quoting::Double) =>
                {
                    length = rest.ceil_char_boundary(2);
                    text.push_str(slice(rest, 1, length));
                }
                [b'"', ..] if quoting != Quoting::Heredoc => {
                    quoting = if unquoted { Quoting::Double } else { outer }
                }
                [b'\'', ..] if unquoted => {
                    length = construct_end(rest, 0);
                    text.push_str(without_closer(slice(rest, 1, length), '\''));
                }
                [b'$', b'\'', ..] if unquoted => {
                    length = construct_end(rest, 0);
                    text.push_str(&unescape(without_closer(slice(rest, 2, length), '\'')));
                }
                [b'<' | b'>', b'(', ..] if unquoted => {
                    length = construct_end(rest, 1);
                    let output = self.substitute(without_closer(slice(rest, 2, length), ')'));
                    self.record_written("/dev/fd/63".into(), &output);
                    text.push_str("/dev/fd/63");
                }
                [b'$' | b'`', ..] => {
                    length = expansion_length(rest);
                    self.insert(slice(rest, 0, length), quoting, &mut text);
                }
                _ => text.push(first),
            }
            rest = rest_from(rest, length);
        }
        text
    }

    /// Appends the value of one `$...` or backtick expansion.
    fn insert(&mut self, written: &str, quoting: Quoting, text: &mut String) {
        let value = match written.as_bytes() {
            [b'$'] => Some(written.to_owned()),
            [b'$', b'(', b'(', ..]
                if !rest_from(written, 1).contains(['`', '&'])
                    && !rest_from(written, 1).contains("$(") =>
            {
                None
            }
            [b'$', b'(', ..] => Some(self.substitute(without_closer(rest_from(written, 2), ')'))),
            [b'`', ..] => Some(
                self.substitute(&without_closer(rest_from(written, 1), '`').replace("\\`", "`")),
            ),
            [b'$', b'{', ..] => self.parameter(without_closer(rest_from(written, 2), '}')),
            _ => self.variable(rest_from(written, 1)),
        };
        let Some(value) = value.filter(|value| value != UNKNOWN) else {
            // What was written is kept for people to read, in a form that no later reading runs.
            text.push(UNKNOWN_MARK);
            let name = up_to(written, 64)
                .chars()
                .filter(|&c| c.is_ascii_alphanumeric() || c == '_');
            text.push('$');
            text.extend(name);
            return;
        };
        // A folder that we know is one path, though a shell would split it at a space.
        let mut folders = self.site.home.into_iter().chain([self.site.root]);
        let is_folder = folders.any(|folder| value.starts_with(&*folder.to_string_lossy()));
        let is_list = written.ends_with("[@]}") || written == "$@" || is_search_result(&value);
        text.extend(value.chars().map(|c| match c {
            '\n' if quoting == Quoting::Bare || (is_list && quoting == Quoting::Double) => {
                SEPARATOR
            }
            ' ' | '\t' if quoting == Quoting::Bare && !is_folder => SEPARATOR,
            _ => c,
        }));
    }

    /// The value of `${...}`.
    fn parameter(&mut self, inner: &str) -> Option<String> {
        let (name, operation) = inner.split_at_checked(name_length(inner))?;
        let value = self.variable(name);
        match operation.trim_start_matches(':').split_at_checked(1) {
            None | Some(("?" | "[", _)) => value,
            Some(("-" | "=", default)) => {
                let fallback = self.deeper(|shell| shell.unsplit(default));
                value.or(fallback.filter(|fallback| !fallback.is_empty()))
            }
            Some(("%", suffix)) if !suffix.contains(['*', '$', '`']) => {
                value.map(|value| value.strip_suffix(suffix).unwrap_or(&value).to_owned())
            }
            Some(_) => {
                self.deeper(|shell| shell.unsplit(operation));
                None
            }
        }
    }

    /// Reads a script whose output is used, and returns that.
    fn substitute(&mut self, script: &str) -> String {
        let outer = std::mem::replace(&mut self.captured, true);
        let output = self.subshell(|shell| shell.script(script));
        self.captured = outer;
        match output.trim_end_matches('\n') {
            "" => UNKNOWN.to_owned(),
            output => output.to_owned(),
        }
    }
}

/// Whether the value is the partly known output of a search, in which each line is a possible path.
fn is_search_result(value: &str) -> bool {
    !is_known(value)
        && value
            .lines()
            .all(|line| line == UNKNOWN || line.starts_with('/') || !line.contains(' '))
}

fn without_closer(text: &str, close: char) -> &str {
    text.strip_suffix(close).unwrap_or(text)
}

fn name_length(text: &str) -> usize {
    match text.as_bytes() {
        [b'0'..=b'9' | b'@' | b'*' | b'#' | b'?' | b'!' | b'$', ..] => 1,
        bytes => bytes
            .iter()
            .take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'_')
            .count(),
    }
}

fn expansion_length(text: &str) -> usize {
    match text.as_bytes() {
        [b'`', ..] | [b'$', b'(' | b'{', ..] => construct_end(text, 0),
        _ => 1 + name_length(rest_from(text, 1)),
    }
}

/// Splits a word around an unquoted `{a,b}` that holds no other.
fn braces(word: &str) -> Option<(&str, Vec<&str>, &str)> {
    let mut at = 0;
    let mut open = None;
    while let Some(rest @ [_, ..]) = word.as_bytes().get(at..) {
        at = match (rest, open) {
            ([b'\\', ..], _) => at + 2,
            ([b'\'' | b'"' | b'`', ..] | [b'$', b'(' | b'{', ..], _) => construct_end(word, at),
            ([b'<' | b'>', b'(', ..], _) => construct_end(word, at + 1),
            ([b'}', ..], Some(start)) if slice(word, start, at).contains(',') => {
                return Some((
                    slice(word, 0, start),
                    slice(word, start + 1, at).split(',').collect(),
                    rest_from(word, at + 1),
                ));
            }
            ([b'{', ..], _) => {
                open = Some(at);
                at + 1
            }
            _ => at + 1,
        };
    }
    None
}

/// Replaces the backslash escapes of `$'...'`, `printf` and most languages' strings.
pub fn unescape(text: &str) -> String {
    let mut plain = String::new();
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('\\') {
        let (character, length) = escape(after).unwrap_or(('\\', 0));
        plain.push_str(before);
        plain.push(character);
        rest = rest_from(after, length);
    }
    plain + rest
}

/// The character that the text after a backslash stands for, and the length of that text.
fn escape(text: &str) -> Option<(char, usize)> {
    match text.chars().next()? {
        'n' => Some(('\n', 1)),
        't' => Some(('\t', 1)),
        'x' => Some((character_code(text.get(1..3), 16)?, 3)),
        digit @ '0'..='7' => match character_code(text.get(..3), 8) {
            Some(character) => Some((character, 3)),
            // A NUL separates items, as a newline does.
            None if digit == '0' => Some(('\n', 1)),
            None => None,
        },
        quoted @ ('\\' | '\'' | '"') => Some((quoted, 1)),
        _ => None,
    }
}

fn character_code(digits: Option<&str>, radix: u32) -> Option<char> {
    u8::from_str_radix(digits?, radix).ok().map(char::from)
}
