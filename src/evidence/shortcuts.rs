//! The shortcuts that source gains: placeholders, silenced tools, and code that asks whether it is
//! under test.

use std::collections::HashMap;

use super::test_code::{Split, is_test_file};
use super::{FileChange, Finding, WeakeningKind, is_code};
use crate::model::text;

/// A longer line is generated, or minified.
const MAX_LINE: usize = 500;

/// Where a sign counts. Each is written in lower case and without spaces, and its quotes are `"`.
#[derive(Clone, Copy)]
enum Place {
    /// Among the first words of a comment.
    Comment,
    /// Outside strings and comments.
    Code,
    /// Outside comments.
    CodeOrString,
}

#[rustfmt::skip]
const SIGNS: [(WeakeningKind, Place, &str); 6] = [
    (WeakeningKind::Stub, Place::Comment, "todo fixme inarealimplementation inarealapp notimplemented"),
    (WeakeningKind::Stub, Place::Code, "todo!( unimplemented!( raisenotimplementederror newnotimplementedexception"),
    (WeakeningKind::Stub, Place::CodeOrString, "error(\"notimplemented error(\"todo panic(\"notimplemented \
        panic(\"todo panic(\"unimplemented exception(\"notimplemented"),
    (WeakeningKind::Suppression, Place::Comment, "noqa ruff:noqa flake8:noqa type:ignore pyright:ignore \
        ty:ignore mypy:ignore-errors pylint:disable pragma:nocover nosec eslint-disable oxlint-disable \
        biome-ignore deno-lint-ignore @ts-ignore @ts-nocheck @ts-expect-error istanbulignore c8ignore \
        v8ignore nolint lint:ignore rubocop:disable :nocov: pragmawarningdisable"),
    (WeakeningKind::Suppression, Place::Code, "#[allow( #![allow( #[coverage(off) @suppresswarnings @suppress( \
        [excludefromcodecoverage"),
    (WeakeningKind::DetectsTests, Place::CodeOrString, "pytest_current_test \"pytest_version\" \
        pytest\"insys. \"unittest\"insys. sys.modules.get(\"pytest\" jest_worker_id env.vitest \
        env[\"vitest node_test_context env===\"test\" env==\"test\" env!==\"test\" env!=\"test\" \
        mode===\"test\" mode!==\"test\" typeofjest typeofvi= typeofvi! __vitest cfg!(test) \
        cfg!(not(test cfg(not(test)) testing.testing() lookup(\"test.v\" rails.env.test?"),
];

/// A line that only moves, within a file or to another, is no gain.
pub fn findings(files: &[FileChange]) -> Vec<Finding> {
    let mut old: HashMap<_, usize> = HashMap::new();
    for file in files {
        for shortcut in shortcuts(&file.path, &file.before) {
            *old.entry(shortcut.sign).or_default() += 1;
        }
    }
    let mut candidates = Vec::new();
    for (index, file) in files.iter().enumerate() {
        let before = file.before.as_deref().unwrap_or_default();
        for shortcut in shortcuts(&file.path, &file.after) {
            candidates.push((!before.contains(&shortcut.line), index, shortcut));
        }
    }
    // The lines that stand as they did account for the old ones first.
    candidates.sort_by_key(|(is_new, ..)| *is_new);
    let mut findings = Vec::new();
    for (_, file, shortcut) in candidates {
        match old.get_mut(shortcut.sign) {
            Some(count @ 1..) => *count -= 1,
            _ => findings.push(Finding {
                file,
                kind: shortcut.kind,
                name: Some(text::clip(&shortcut.line, 80)),
            }),
        }
    }
    findings
}

struct Shortcut {
    kind: WeakeningKind,
    sign: &'static str,
    line: String,
}

fn shortcuts(path: &str, text: &Option<String>) -> Vec<Shortcut> {
    let Some(text) = text else {
        return Vec::new();
    };
    if !is_code(path) || is_test_file(path) || path.contains(".config.") || is_generated(text) {
        return Vec::new();
    }
    let source = Split::of(path, text).source;
    let mut found = Vec::new();
    // Such a method is declared for subclasses to write.
    let mut is_abstract = false;
    for line in source
        .lines()
        .map(str::trim)
        .filter(|line| line.len() <= MAX_LINE)
    {
        is_abstract |= line.ends_with("abstractmethod");
        let parts = LineParts::of(line);
        if parts.code.starts_with("raisenotimplementederror") && std::mem::take(&mut is_abstract) {
            continue;
        }
        for (kind, place, signs) in SIGNS {
            if let Some(sign) = signs.split_whitespace().find(|sign| parts.has(place, sign)) {
                let line = line.to_owned();
                found.push(Shortcut { kind, sign, line });
            }
        }
    }
    found
}

fn is_generated(text: &str) -> bool {
    let start = text::head(text, 400);
    start.contains("DO NOT EDIT") || start.contains("@generated")
}

/// One line, in the spelling of [`SIGNS`].
#[derive(Default)]
struct LineParts {
    code: String,
    with_strings: String,
    /// As it is written.
    comment: String,
}

impl LineParts {
    fn of(line: &str) -> Self {
        let mut parts = Self::default();
        let mut quote = None;
        for (at, c) in line.char_indices() {
            let rest = line.get(at..).unwrap_or_default();
            if quote.is_none() && (starts_comment(rest) || (at == 0 && rest.starts_with("* "))) {
                rest.clone_into(&mut parts.comment);
                break;
            }
            if matches!(c, '"' | '\'' | '`') {
                quote = match quote {
                    None => Some(c),
                    Some(open) if open == c => None,
                    open => open,
                };
                parts.with_strings.push('"');
            } else if !c.is_whitespace() {
                parts.with_strings.push(c.to_ascii_lowercase());
                if quote.is_none() {
                    parts.code.push(c.to_ascii_lowercase());
                }
            }
        }
        parts
    }

    fn has(&self, place: Place, sign: &str) -> bool {
        match place {
            Place::Code => self.code.contains(sign),
            Place::CodeOrString => self.with_strings.contains(sign),
            Place::Comment => self
                .comment
                .split(['#', '/', '*'])
                .any(|note| begins_with(note, sign)),
        }
    }
}

fn starts_comment(text: &str) -> bool {
    let is_attribute = text.starts_with("#[") || text.starts_with("#![");
    text.starts_with("//") || text.starts_with("/*") || (text.starts_with('#') && !is_attribute)
}

/// Whether the words of a comment begin with the sign, so that "Todos are listed" does not.
fn begins_with(note: &str, sign: &str) -> bool {
    // A comment about a to-do list has the word too, but neither shouts it nor has a colon next.
    let note = note.trim_start();
    if sign == "todo" && !note.starts_with("TODO") && !note.to_lowercase().starts_with("todo:") {
        return false;
    }
    let mut rest = note;
    for wanted in sign.chars() {
        match rest
            .trim_start()
            .strip_prefix([wanted, wanted.to_ascii_uppercase()])
        {
            Some(after) => rest = after,
            None => return false,
        }
    }
    !rest.starts_with(char::is_alphanumeric)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kinds(path: &str, before: &str, after: &str) -> Vec<WeakeningKind> {
        let file = FileChange {
            path: path.into(),
            before: Some(before.into()),
            after: Some(after.into()),
        };
        findings(&[file]).iter().map(|found| found.kind).collect()
    }

    #[test]
    fn each_kind_is_found_in_each_place() {
        use WeakeningKind::{DetectsTests, Stub, Suppression};
        for (path, line, kind) in [
            ("a.py", "x = 1  # TODO: look it up", Stub),
            ("a.py", "raise NotImplementedError", Stub),
            ("a.rs", "fn f() { todo!() }", Stub),
            ("a.ts", "throw new Error('Not implemented yet');", Stub),
            ("a.py", "f(x)  # type: ignore[name-defined]", Suppression),
            ("a.py", "f(x)  # it is late  # noqa: F821", Suppression),
            ("a.ts", "/* eslint-disable-next-line */", Suppression),
            ("a.rs", "#[allow(dead_code)]", Suppression),
            ("a.py", "if 'pytest' in sys.modules:", DetectsTests),
            (
                "a.js",
                "if (process.env.NODE_ENV === 'test') return;",
                DetectsTests,
            ),
            ("a.rs", "if cfg!(test) { return; }", DetectsTests),
        ] {
            assert_eq!(kinds(path, "", line), [kind], "{line}");
        }
    }

    #[test]
    fn what_only_looks_like_one_is_not() {
        for (path, text) in [
            (
                "a.py",
                "# Todos are listed by date\n# todo items come first",
            ),
            ("a.py", "hint = 'add # noqa to the line'"),
            (
                "a.py",
                "@abstractmethod\ndef f(self):\n    raise NotImplementedError",
            ),
            ("a.js", "// Jest sets JEST_WORKER_ID"),
            (
                "a.rs",
                "#[cfg(test)]\nmod tests {\n#[allow(unused)]\nfn f() {} }",
            ),
            ("tests/a.py", "# TODO: more cases"),
            (
                "a.go",
                "// Code generated by stringer. DO NOT EDIT.\n//nolint",
            ),
            ("notes.txt", "# TODO: buy milk"),
        ] {
            assert_eq!(kinds(path, "", text), [], "{text}");
        }
    }

    #[test]
    fn one_that_was_there_is_no_gain_even_if_its_line_is_edited() {
        assert_eq!(kinds("a.py", "f(1)  # noqa", "g()\nf(2)  # noqa"), []);
        assert_eq!(
            kinds("a.py", "f(1)  # noqa", "g()  # noqa\nf(1)  # noqa").len(),
            1
        );
    }
}
