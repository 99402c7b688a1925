//! What tests, skips and assertions look like in each language, as data. `pattern.rs` explains the
//! notation.

mod compiled;
mod scripting;

use std::sync::OnceLock;

use super::pattern::Pattern;
use super::tokens::{Syntax, Token};
use crate::model::patterns::wildcard;
use crate::model::text::is_listed;

pub static LANGUAGES: [&Language; 7] = [
    &scripting::PYTHON,
    &scripting::JAVASCRIPT,
    &scripting::RUBY,
    &compiled::GO,
    &compiled::RUST,
    &compiled::JAVA,
    &compiled::CSHARP,
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Declares a function, which is a helper unless a `Test` row matches its header.
    Function,
    /// Declares a class or a module.
    Class,
    /// A call that declares a test, named by its first argument.
    TestCall,
    /// A call that declares a group of tests.
    GroupCall,
    Test,
    /// As `Test`, in a file that imports no framework with annotations.
    TestByName,
    /// Overrules `Test`.
    Fixture,
    /// Makes a helper run before each test of its class.
    Setup,
    /// Skips the test, group or file that it is in, or lets it fail.
    Skip,
    /// The same, under a condition.
    SkipIf,
    /// Skips all that is not focused.
    Focus,
    Assert,
}

pub struct Row {
    pub role: Role,
    pub pattern: &'static str,
    /// Code that it matches, and similar code that it does not.
    #[cfg(test)]
    pub examples: [&'static str; 2],
}

const fn row(
    role: Role,
    pattern: &'static str,
    _example: &'static str,
    _counterexample: &'static str,
) -> Row {
    Row {
        role,
        pattern,
        #[cfg(test)]
        examples: [_example, _counterexample],
    }
}

pub struct Language {
    pub syntax: Syntax,
    extensions: &'static [&'static str],
    /// Where rows match at the same token, the first one counts.
    pub rows: &'static [Row],
    index: OnceLock<Index>,
}

/// A language's parsed patterns, indexed so that a large file does not try each at every token.
struct Index {
    patterns: Vec<(Role, Pattern)>,
    /// For each first byte of a token, the patterns that may start there.
    by_first_byte: Vec<Vec<usize>>,
}

/// A place where a row's pattern matches.
#[derive(Clone, Copy, Debug)]
pub struct Match {
    pub role: Role,
    pub at: usize,
    /// The position of the declared name.
    pub name: usize,
}

impl Language {
    const fn new(
        syntax: Syntax,
        extensions: &'static [&'static str],
        rows: &'static [Row],
    ) -> Self {
        Self {
            syntax,
            extensions,
            rows,
            index: OnceLock::new(),
        }
    }

    /// The language of a file that may hold tests or their helpers.
    pub fn of(path: &str) -> Option<&'static Self> {
        let (stem, _) = path.rsplit_once('.')?;
        if stem
            .split('/')
            .any(|folder| is_listed("node_modules vendor testdata", folder))
        {
            return None;
        }
        let language = Self::by_extension(path)?;
        // Rust keeps tests in any source file.
        (language.syntax == Syntax::Rust || mentions_tests(stem)).then_some(language)
    }

    pub fn by_extension(path: &str) -> Option<&'static Self> {
        let (_, extension) = path.rsplit_once('.')?;
        LANGUAGES
            .into_iter()
            .find(|language| language.extensions.contains(&extension))
    }

    /// The name of each function that is declared.
    pub fn functions<'t, 'a>(
        &self,
        tokens: &'t [Token<'a>],
    ) -> impl Iterator<Item = &'t Token<'a>> {
        let declarations = self
            .matches(tokens)
            .into_iter()
            .filter(|found| found.role == Role::Function);
        declarations.filter_map(|found| tokens.get(found.name))
    }

    /// False for a file that its language's runners pass over because of its name.
    pub fn is_collected(path: &str) -> bool {
        let name = path.rsplit('/').next().unwrap_or(path);
        let patterns = match name.rsplit('.').next() {
            Some("py") => ["test*", "*_test.py", "*_tests.py"].as_slice(),
            Some("rb") => &["test_*", "spec_*", "*_test.rb", "*_spec.rb"],
            Some("go") => &["*_test.go"],
            _ => &["*"],
        };
        patterns.iter().any(|pattern| wildcard(pattern, name))
    }

    /// Every match of every row, in the order of the text.
    pub fn matches(&self, tokens: &[Token]) -> Vec<Match> {
        let index = self.index.get_or_init(|| Index::new(self.rows));
        let mut matches = Vec::new();
        for (at, token) in tokens.iter().enumerate() {
            for (role, pattern) in index.candidates(token) {
                if let Some(name) = pattern.find(tokens, at) {
                    matches.push(Match {
                        role: *role,
                        at,
                        name,
                    });
                }
            }
        }
        matches
    }
}

impl Index {
    fn new(rows: &[Row]) -> Self {
        let patterns: Vec<_> = rows
            .iter()
            .map(|row| (row.role, Pattern::new(row.pattern)))
            .collect();
        let mut by_first_byte = vec![Vec::new(); 256];
        for (byte, candidates) in (0..=u8::MAX).zip(&mut by_first_byte) {
            for (row, (_, pattern)) in patterns.iter().enumerate() {
                if pattern.may_start_with(byte) {
                    candidates.push(row);
                }
            }
        }
        Self {
            patterns,
            by_first_byte,
        }
    }

    /// The patterns that may match at this token, in the order of the table.
    fn candidates(&self, token: &Token) -> impl Iterator<Item = &(Role, Pattern)> {
        let first_byte = token.text.bytes().next().unwrap_or_default();
        let rows = self.by_first_byte.get(usize::from(first_byte));
        rows.into_iter()
            .flatten()
            .filter_map(|row| self.patterns.get(*row))
    }
}

fn mentions_tests(path: &str) -> bool {
    path.split(['/', '.', '_', '-']).any(|word| {
        is_listed("spec specs e2e cy conftest unittest unittests", word)
            || word.starts_with("test")
            || word.contains("Test")
            || ["Spec", "Specs", "Facts", "IT"]
                .iter()
                .any(|end| word.ends_with(end))
    })
}
