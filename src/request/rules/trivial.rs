//! One named fix that has one solution and fits on a line. It counts only in a prompt with one
//! order and one file.

use super::*;

pub const TRIVIAL: Table = Table {
    requires: &[
        MaxWords(40),
        Either(&[Changes, Says("should|must be|say|read")]),
    ],
    rules: &[
        rule("named-typo", 85, TYPOS),
        rule("one-token", 85, TOKENS),
        rule("one-value", 85, VALUES),
    ],
    exceptions: rows! {
        Rest("and") => ["fix the typo 'totl' and the layout"] not ["fix the typo 'totl'"];
    },
    vetoes: rows! {
        // It may be a change to people's data.
        Says("in|on|from .. @production|@store|@data|table"), Not(&Says("<file>"))
            => ["fix the typo 'Jhon' in the customers table"]
            not ["fix the typo 'Jhon' in seed.py"];
        // The change reaches past one line.
        Says("all|every|each|everywhere|across|throughout|callers|usages|uses|references|\
            occurrences|both|test|tests; \
            typos|imports|lines|files|functions|them|these|those|also|too|wherever")
            => ["change \"a\" to \"b\" in app.py, everywhere"]
            not ["change \"a\" to \"b\" in app.py"];
    },
};

const TOKENS: &[Row] = rows! {
    Verb("add insert remove delete fix put"),
    Either(&[Object("@punctuation $"), Near("missing ~? @punctuation; @punctuation ~? missing")]),
    Near("<file>|<quote>|<code>|<number>")
        => ["NameError: name 'json' is not defined in loader.py, add the import",
            "a.ts の12行目にカンマが抜けているので追加して"]
        not ["add the import"];
};

const TYPOS: &[Row] = rows! {
    Near("typo|spelling|misspelled|misspelling|misspelt"),
    Near("<quote>|<code>|<number>; variable|function name; to ~ in <file>; <file> {~} to")
        => ["fix the typo 'totl' to 'total' on line 1 of src/app.py", "Fix typo in variable name"]
        not ["fix the typo", "is there a typo on line 3 of a.py?"];
};

const VALUES: &[Row] = rows! {
    Verb("change update set bump replace correct"),
    Rest("<quote>|<code>|<number>|<version> {~} to|with <quote>|<number>|<version> $|in|on"),
    Near("<file>")
        => ["update the year in LICENSE from 2024 to 2025"]
        not ["replace moment with date-fns in src/when.ts"];
    Near("line <number>; <number> line"),
    Says("change|update|set|bump|replace|correct {~} to|with <quote>|<code>|<number>|<version>; \
        should|must be|say|read <quote>; rename the? variable; make <code> mutable|const")
        => ["README.md line 3 says “instalation”, should be “installation”"]
        not ["rename total to subtotal in src/app.py"];
};
