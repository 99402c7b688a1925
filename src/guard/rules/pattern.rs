//! The notation of the tables: a program, then terms that must all hold.
//!
//! | Term | Holds when |
//! |---|---|
//! | `rm\|delete-*` | The next subcommand or operand is one of these. Options and their values are passed over |
//! | `..` | Always; any operands may come before the next term |
//! | `$` | No operand is left |
//! | `-f\|--force`, `--acl=public*` | One of these options is given, anywhere, with that value if there is one |
//! | `~*allUsers*` | Any word is one of these |
//! | `@prod` | A word, or a variable that the command sets, names production |
//! | `@real` | That, or nothing names a local, test or staging target |
//! | `@kept` | That, or nothing names a local or test target; staging's data is worth keeping |
//! | `@away` | The command runs on another machine |
//! | `!term` | The option, `~` or `@` term does not hold |

use crate::guard::args::{Args, Call, is_option};
use crate::guard::shell::{Place, Scope};
use crate::guard::text::{head, listed, mentions, names_production, names_rehearsal, wildcard};

/// Options that never take a value, so that the word after them is an operand.
const SWITCHES: &str = "-q -y -v --quiet --silent --verbose --yes --debug --recursive --offline --locked";
/// Options that always take a value, so that the word after them is no operand.
const VALUED: &str = "-C -P -n -pl --filter --workspace --namespace --context --project --profile --dir --cwd --prefix";
/// Subcommands are looked for among this many words.
const MAX_WORDS: usize = 48;

/// The patterns of one rule, one a line.
pub struct Patterns {
    text: &'static str,
    /// Whether a program is given by a wildcard. If none is, one search tells that a program is not among them.
    open: bool,
}

impl Patterns {
    pub const fn new(text: &'static str) -> Self {
        let (mut bytes, mut open) = (text.as_bytes(), false);
        let (mut in_program, mut indenting) = (true, true);
        while let [byte, rest @ ..] = bytes {
            match byte {
                b'\n' => (in_program, indenting) = (true, true),
                b' ' => in_program = indenting,
                _ => (open, indenting) = (open || (in_program && *byte == b'*'), false),
            }
            bytes = rest;
        }
        Self { text, open }
    }

    pub fn match_call(&self, call: Call, scope: &Scope) -> bool {
        (self.open || self.text.contains(call.program))
            && self.text.lines().map(str::trim_ascii_start).any(|pattern| {
                let (programs, terms) = pattern.split_once(' ').unwrap_or((pattern, ""));
                one_of(programs, call.program) && holds(terms, call.args, scope)
            })
    }
}

fn holds(terms: &str, args: Args, scope: &Scope) -> bool {
    let (conditions, path): (Vec<_>, Vec<_>) =
        terms.split_ascii_whitespace().partition(|term| term.starts_with(['-', '~', '@', '!']));
    let words = args.0.get(..MAX_WORDS).unwrap_or(args.0);
    follows(&path, words, false) && conditions.iter().all(|term| condition(term, args, scope))
}

fn one_of(alternatives: &str, word: &str) -> bool {
    alternatives.split('|').any(|pattern| wildcard(pattern, word))
}

/// Whether the operands follow `path`. The first word may be an option's value if `passable`.
fn follows(path: &[&str], words: &[String], passable: bool) -> bool {
    let Some((&term, later)) = path.split_first() else { return true };
    let Some((word, rest)) = words.split_first() else { return term == "$" };
    if listed(VALUED, word) {
        return follows(path, rest.get(1..).unwrap_or_default(), false);
    }
    if is_option(word) || word.starts_with('+') {
        return follows(path, rest, is_option(word) && !word.contains('=') && !listed(SWITCHES, word));
    }
    match term {
        ".." => follows(later, words, false) || follows(path, rest, false),
        _ => {
            (term != "$" && one_of(term, word) && follows(later, rest, false))
                || (passable && follows(path, rest, false))
        }
    }
}

fn condition(term: &str, args: Args, scope: &Scope) -> bool {
    let targets = || args.iter().filter(|word| !word.contains(' ')).map(|word| head(word, 256)).chain(scope.targets());
    let in_production = || targets().any(names_production);
    match term.split_at_checked(1) {
        Some(("!", term)) => !condition(term, args, scope),
        Some(("~", words)) => args.iter().any(|word| one_of(words, word)),
        Some(("@", "away")) => scope.place == Place::Remote,
        Some(("@", "prod")) => in_production(),
        Some(("@", "real")) => in_production() || !targets().any(names_rehearsal),
        Some(("@", _)) => {
            in_production()
                || !targets().any(|word| names_rehearsal(word) && !mentions("staging stage stg uat qa", word))
        }
        _ => term.split('|').any(|option| has_option(option, args)),
    }
}

fn has_option(option: &str, args: Args) -> bool {
    let Some((name, value)) = option.split_once('=') else {
        // A short word such as `-auto-approve` is no cluster of letters.
        return args.0.iter().any(|word| {
            word == option
                || word.strip_prefix(option).is_some_and(|rest| rest.starts_with('=') && rest != "=false")
                || (word.len() <= 4 && Args(std::slice::from_ref(word)).has(option))
        });
    };
    args.values(name).any(|given| wildcard(value, given))
}
