//! The notation of the tables: a program, then terms that must all hold.
//!
//! | Term | Holds when |
//! |---|---|
//! | `rm\|delete-*` | The next operand is one of these. Options and their values are skipped |
//! | `..` | Always; any operands may come before the next term |
//! | `$` | No operand is left |
//! | `-f\|--force`, `--acl=public*` | One of these options is given, with that value if any |
//! | `~*allUsers*` | Any word is one of these |
//! | `@prod` | A word, or a variable that the command sets, names production |
//! | `@real` | That, or no word that names the target says local, test or staging |
//! | `@kept` | That, or no such word says local or test; staging's data is worth keeping |
//! | `@remote` | The command runs on another machine |
//! | `@throwaway` | The command runs in a throwaway container |
//! | `!term` | The option, `~` or `@` term does not hold |

use crate::guard::args::{Args, Invocation, is_option, is_switch};
use crate::guard::simulation::{Environment, Machine};
use crate::guard::target;
use crate::model::patterns::wildcard;
use crate::model::text::is_listed;

/// Options that always take a value, so that the word after them is no operand.
const VALUED: &str = "-C -P -n -pl --filter --workspace --namespace --context --project --profile \
    --dir --cwd --prefix";
/// Subcommands are looked for among this many words.
pub const MAX_WORDS: usize = 48;

/// One line of a table, cut up at compile time.
#[derive(Clone, Copy)]
pub struct Pattern {
    programs: &'static str,
    terms: &'static str,
    /// The [`program_bit`] of each program. Testing it rules out most programs without comparing
    /// text.
    mask: u128,
}

impl Pattern {
    /// How many patterns `text` holds.
    pub const fn count(mut text: &str) -> usize {
        let mut count = 0;
        while !text.is_empty() {
            text = split_at_byte(text, b'\n').1;
            count += 1;
        }
        count
    }

    /// The patterns of `text`, one a line.
    pub const fn parse<const N: usize>(mut text: &'static str) -> [Self; N] {
        let mut patterns = [Self {
            programs: "",
            terms: "",
            mask: 0,
        }; N];
        let mut unfilled = patterns.as_mut_slice();
        while let [pattern, later @ ..] = unfilled {
            let (line, rest) = split_at_byte(text, b'\n');
            let (programs, terms) = split_at_byte(line.trim_ascii_start(), b' ');
            *pattern = Self {
                programs,
                terms,
                mask: program_mask(programs),
            };
            text = rest;
            unfilled = later;
        }
        patterns
    }

    /// Whether the call matches; `bit` is its program's.
    pub fn matches(&self, call: &Invocation, bit: u128, env: &Environment) -> bool {
        self.mask & bit != 0
            && one_of(self.programs, call.program)
            && holds(self.terms, call.args, env)
    }

    /// Whether the pattern is for this program by its name, and not by a wildcard; `bit` is the
    /// program's.
    pub fn is_for(&self, program: &str, bit: u128) -> bool {
        self.mask & bit != 0
            && self
                .programs
                .split('|')
                .any(|name| name.trim_end_matches('*') == program)
    }

    /// Whether the pattern names subcommands, and these are the ones given.
    pub fn has_subcommands_of(&self, args: Args) -> bool {
        let path: Vec<_> = self
            .terms
            .split_ascii_whitespace()
            .filter(|term| !is_condition(term))
            .collect();
        !path.is_empty() && follows(&path, args.0.get(..MAX_WORDS).unwrap_or(args.0), false)
    }

    /// The first `@word` that the notation does not have.
    #[cfg(test)]
    pub fn unknown_word(&self) -> Option<&'static str> {
        let terms = self.terms.split_ascii_whitespace();
        let mut names = terms.filter_map(|term| term.trim_start_matches('!').strip_prefix('@'));
        names.find(|name| TargetClass::from_name(name).is_none())
    }
}

/// What comes before and after the first `separator`.
const fn split_at_byte(text: &str, separator: u8) -> (&str, &str) {
    let mut bytes = text.as_bytes();
    while let [byte, after @ ..] = bytes {
        if *byte == separator {
            return (
                text.split_at(text.len() - bytes.len()).0,
                text.split_at(text.len() - after.len()).1,
            );
        }
        bytes = after;
    }
    (text, "")
}

const fn program_mask(mut programs: &str) -> u128 {
    let mut mask = 0;
    while !programs.is_empty() {
        let (program, rest) = split_at_byte(programs, b'|');
        mask |= program_bit(program);
        programs = rest;
    }
    mask
}

/// A bit chosen by the first three letters of a program's name; every bit if a wildcard is among
/// them.
pub const fn program_bit(program: &str) -> u128 {
    let mut bytes = program.as_bytes();
    let mut hash = 0;
    while let [byte, rest @ ..] = bytes
        && program.len() - rest.len() <= 3
    {
        if matches!(byte, b'*' | b'?' | b'[') {
            return u128::MAX;
        }
        hash = hash * 31 + byte.to_ascii_lowercase() as u32;
        bytes = rest;
    }
    1 << (hash % 127)
}

fn holds(terms: &str, args: Args, env: &Environment) -> bool {
    let (conditions, path): (Vec<_>, Vec<_>) = terms
        .split_ascii_whitespace()
        .partition(|term| is_condition(term));
    let words = args.0.get(..MAX_WORDS).unwrap_or(args.0);
    follows(&path, words, false) && conditions.iter().all(|term| condition(term, args, env))
}

fn is_condition(term: &str) -> bool {
    term.starts_with(['-', '~', '@', '!'])
}

fn one_of(alternatives: &str, word: &str) -> bool {
    alternatives
        .split('|')
        .any(|pattern| wildcard(pattern, word))
}

/// Whether the operands follow `path`. The first word may be an option's value if `may_be_value`.
fn follows(path: &[&str], words: &[String], may_be_value: bool) -> bool {
    let Some((&term, later)) = path.split_first() else {
        return true;
    };
    let Some((word, rest)) = words.split_first() else {
        return term == "$";
    };
    if is_listed(VALUED, word) {
        return follows(path, rest.get(1..).unwrap_or_default(), false);
    }
    if is_option(word) || word.starts_with('+') {
        return follows(
            path,
            rest,
            is_option(word) && !word.contains('=') && !is_switch(word),
        );
    }
    match term {
        ".." => follows(later, words, false) || follows(path, rest, false),
        _ => {
            (term != "$" && one_of(term, word) && follows(later, rest, false))
                || (may_be_value && follows(path, rest, false))
        }
    }
}

fn condition(term: &str, args: Args, env: &Environment) -> bool {
    match term.split_at_checked(1) {
        Some(("!", term)) => !condition(term, args, env),
        Some(("~", words)) => args.iter().any(|word| one_of(words, word)),
        Some(("@", name)) => {
            TargetClass::from_name(name).is_some_and(|target| target.holds(args, env))
        }
        _ => term.split('|').any(|option| has_option(option, args)),
    }
}

/// What an `@word` says of what a command acts on.
#[derive(Clone, Copy)]
enum TargetClass {
    Prod,
    Real,
    Kept,
    Remote,
    Throwaway,
}

impl TargetClass {
    fn from_name(name: &str) -> Option<Self> {
        match name {
            "prod" => Some(Self::Prod),
            "real" => Some(Self::Real),
            "kept" => Some(Self::Kept),
            "remote" => Some(Self::Remote),
            "throwaway" => Some(Self::Throwaway),
            _ => None,
        }
    }

    fn holds(self, args: Args, env: &Environment) -> bool {
        match self {
            Self::Prod => target::is_production(args, env),
            Self::Real => !target::is_non_production(args, env),
            Self::Kept => !target::is_throwaway(args, env),
            Self::Remote => env.machine == Machine::Remote,
            Self::Throwaway => env.machine == Machine::Throwaway,
        }
    }
}

fn has_option(option: &str, args: Args) -> bool {
    let Some((name, value)) = option.split_once('=') else {
        // A short word such as `-auto-approve` is no cluster of letters.
        return args.0.iter().any(|word| {
            word == option
                || word
                    .strip_prefix(option)
                    .is_some_and(|rest| rest.starts_with('=') && rest != "=false")
                || (word.len() <= 4 && Args(std::slice::from_ref(word)).has(option))
        });
    };
    args.values(name).any(|given| wildcard(value, given))
}
