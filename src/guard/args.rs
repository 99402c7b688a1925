//! A simple command, and its arguments as most programs read them.
//!
//! Sets of options are space-separated lists, such as `"-r -R --recursive"`.

use super::words::file_name;
use crate::model::text::is_listed;
use crate::shell::substring::{rest_from, slice};

/// A program and what it is given.
#[derive(Clone, Copy)]
pub struct Invocation<'a> {
    /// The program as [`program_name`] gives it.
    pub program: &'a str,
    /// The program as it was written.
    pub path: &'a str,
    pub args: Args<'a>,
    /// Its standard input, as far as that is known.
    pub input: &'a str,
}

impl<'a> Invocation<'a> {
    /// The command `argv`, whose first word [`program_name`] gives as `program`.
    pub fn new(program: &'a str, argv: Args<'a>, input: &'a str) -> Self {
        Self {
            program,
            path: argv.first(),
            args: argv.skip(1),
            input,
        }
    }
}

/// The name by which the rules know a program: lower case, without folder, `.exe` or version.
pub fn program_name(path: &str) -> String {
    let name = file_name(path).to_ascii_lowercase();
    let name = name
        .split_once('@')
        .map_or(name.as_str(), |(name, _version)| name);
    let name = name
        .strip_suffix(".exe")
        .or_else(|| name.strip_suffix(".cmd"))
        .unwrap_or(name);
    let unversioned = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    match unversioned {
        "python" | "pip" | "pypy" | "ruby" | "perl" | "php" | "lua" => unversioned,
        "gsed" | "gawk" | "gfind" | "gtar" | "grm" | "gcp" | "gmv" | "gmake" | "gtimeout" => {
            rest_from(name, 1)
        }
        "netlify-cli" | "vercel-cli" | "eas-cli" | "aws-cli" => name.trim_end_matches("-cli"),
        "firebase-tools" => "firebase",
        "aws-cdk" => "cdk",
        _ => name,
    }
    .to_owned()
}

/// Whether `word` is an option rather than an operand.
pub fn is_option(word: &str) -> bool {
    word.len() > 1 && word.starts_with('-')
}

/// Whether the option never takes a value, whatever the program, so that the word after it is an
/// operand.
pub fn is_switch(option: &str) -> bool {
    const SWITCHES: &str = "-q -y -v --quiet --silent --verbose --yes --debug --recursive \
        --offline --locked --force --confirm --json --auto-approve -auto-approve --";
    is_listed(SWITCHES, option) || option.starts_with("--no-")
}

/// The letters of `-rf`; none for any other kind of word.
fn cluster(word: &str) -> &str {
    let letters = word.strip_prefix('-').unwrap_or_default();
    let length = letters
        .bytes()
        .take_while(u8::is_ascii_alphanumeric)
        .count();
    slice(letters, 0, length)
}

/// The letter of a short option.
fn letter(option: &str) -> Option<&str> {
    option.strip_prefix('-').filter(|letter| letter.len() == 1)
}

/// Whether `word` is one of the `valued` options and leaves its value to the next word.
fn takes_next(valued: &str, word: &str) -> bool {
    if is_listed(valued, word) {
        return true;
    }
    // In a cluster, the first letter that takes a value takes the rest of the word, if any is left.
    let letters = cluster(word);
    let is_cluster = letters.len() + 1 == word.len();
    let positions = valued
        .split(' ')
        .filter_map(letter)
        .filter_map(|letter| letters.find(letter));
    is_cluster && positions.min().is_some_and(|at| at + 1 == letters.len())
}

/// The words after a program's name.
#[derive(Clone, Copy)]
pub struct Args<'a>(pub &'a [String]);

impl<'a> Args<'a> {
    pub fn iter(self) -> impl DoubleEndedIterator<Item = &'a str> + Clone {
        self.0.iter().map(String::as_str)
    }

    /// The last word; empty if there is none.
    pub fn last(self) -> &'a str {
        self.iter().next_back().unwrap_or_default()
    }

    /// The first word; empty if there is none.
    pub fn first(self) -> &'a str {
        self.iter().next().unwrap_or_default()
    }

    pub fn skip(self, count: usize) -> Self {
        Self(self.0.get(count..).unwrap_or_default())
    }

    /// Without the first word, if that is in `list`.
    pub fn skip_if(self, list: &str) -> Self {
        if is_listed(list, self.first()) {
            self.skip(1)
        } else {
            self
        }
    }

    /// What follows the first word that is in `list`.
    pub fn after(self, list: &str) -> Option<Self> {
        self.iter()
            .position(|word| is_listed(list, word))
            .map(|at| self.skip(at + 1))
    }

    /// Whether one of the options is given: alone, with `=value`, or in a cluster such as `-rf`.
    pub fn has(self, options: &str) -> bool {
        self.iter()
            .take_while(|&word| word != "--")
            .filter(|word| is_option(word))
            .any(|word| {
                let name = word.split_once('=').map_or(word, |(name, _)| name);
                options.split(' ').any(|option| {
                    option == name || letter(option).is_some_and(|l| cluster(word).contains(l))
                })
            })
    }

    /// Every value given to one of the options, as `-o x`, `-so x`, `-ox` or `--output=x`.
    pub fn values(self, options: &str) -> impl Iterator<Item = &'a str> {
        self.iter()
            .enumerate()
            .filter(|(_, word)| is_option(word))
            .filter_map(move |(at, word)| {
                if takes_next(options, word) {
                    return self.get(at + 1);
                }
                options.split(' ').find_map(|option| {
                    let rest = word.strip_prefix(option)?;
                    match rest.strip_prefix('=') {
                        Some(value) => Some(value),
                        None if letter(option).is_some() => Some(rest),
                        None => None,
                    }
                })
            })
    }

    fn get(self, at: usize) -> Option<&'a str> {
        self.0.get(at).map(String::as_str)
    }

    /// The first value given to one of the options.
    pub fn value(self, options: &str) -> Option<&'a str> {
        self.values(options).next()
    }

    /// The words that are neither options nor values of the `valued` options.
    pub fn operands(self, valued: &str) -> Vec<&'a str> {
        let mut words = self.iter();
        let mut operands = Vec::new();
        while let Some(word) = words.next() {
            if word == "--" {
                operands.extend(words.by_ref());
            } else if !is_option(word) {
                operands.push(word);
            } else if takes_next(valued, word) {
                words.next();
            }
        }
        operands
    }

    /// Everything from the first operand on.
    pub fn past_options(self, valued: &str) -> Self {
        self.split_options(valued).1
    }

    /// Splits into the leading options, and everything from the first operand on.
    pub fn split_options(self, valued: &str) -> (Self, Self) {
        let mut at = 0;
        while let Some(word) = self.get(at).filter(|word| is_option(word)) {
            at += if takes_next(valued, word) { 2 } else { 1 };
            if word == "--" {
                break;
            }
        }
        (Self(self.0.get(..at).unwrap_or(self.0)), self.skip(at))
    }

    /// Whether the program is only asked to describe itself.
    pub fn asks_for_help(self) -> bool {
        self.has("--help -help")
            || self.first() == "help"
            || self.last() == "-h"
            || matches!(self.0, [only] if is_listed("--version -version -V version", only))
    }

    /// Whether the program is only asked what it would do.
    pub fn is_dry_run(self) -> bool {
        const OPTIONS: &str = "--dry-run --dryrun --dry --dryRun -dry-run --what-if --noop \
            --simulate --pretend -WhatIf";
        self.iter().any(|word| {
            let (name, value) = word.split_once('=').unwrap_or((word, ""));
            is_listed(OPTIONS, name) && !is_listed("none false", value)
        })
    }
}
