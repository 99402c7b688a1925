//! Wildcards: those of the users' patterns, of shell words and of the guard's tables.
//!
//! One matcher serves them all. It does not recurse, and takes at most a step for each pair of a
//! character of the pattern and one of the text, so no pattern can hang a hook.

/// A `[` whose `]` is further away than this is an ordinary character.
const MAX_CLASS_BYTES: usize = 64;

/// Whether `text` matches a pattern with `*`, `?` and `[...]`, ignoring ASCII case.
pub fn wildcard(pattern: &str, text: &str) -> bool {
    // Most of the many names in a table are ruled out by their first letter.
    if let [wanted, ..] = pattern.as_bytes()
        && let [found, ..] = text.as_bytes()
        && wanted.is_ascii_alphabetic()
        && !wanted.eq_ignore_ascii_case(found)
    {
        return false;
    }
    matches(pattern, text, after_element)
}

/// Whether a path from the root, written with `/`, is covered. As in `.gitignore`, a pattern
/// without a slash matches a name at any depth, and a pattern that matches a folder covers what is
/// in it.
pub fn covers(pattern: &str, path: &str) -> bool {
    let pattern = pattern.trim().trim_end_matches('/');
    let anchored = pattern.contains('/');
    let pattern = pattern.trim_start_matches("./").trim_start_matches('/');
    if !anchored {
        return matches!(pattern, "" | ".") || path.split('/').any(|name| fits(pattern, name));
    }

    // Each `**` passes over names until the parts that follow it fit.
    let parts: Vec<_> = pattern.split('/').collect();
    let names: Vec<_> = path.split('/').collect();
    let mut rest = names.as_slice();
    for (index, run) in parts.split(|part| *part == "**").enumerate() {
        let starts = if index == 0 { 1 } else { rest.len() };
        match (0..starts).find_map(|skipped| after_parts(run, rest.get(skipped..)?)) {
            Some(after) => rest = after,
            None => return false,
        }
    }
    true
}

/// Whether a simple command, or a tool's name, is the pattern or begins with its words. `*` stands
/// for anything.
pub fn matches_pattern(pattern: &str, command: &str) -> bool {
    let pattern = pattern.trim().trim_start_matches("./");
    let command = command.trim_start_matches("./");
    matches(pattern, command, after_literal)
        || matches(&format!("{pattern} *"), command, after_literal)
}

/// A name may hold brackets of its own, as `[id]` does.
fn fits(part: &str, name: &str) -> bool {
    part == name || wildcard(part, name)
}

/// The names that are left, if the first ones fit the parts.
fn after_parts<'a>(parts: &[&str], names: &'a [&'a str]) -> Option<&'a [&'a str]> {
    let (first, rest) = names.split_at_checked(parts.len())?;
    parts
        .iter()
        .zip(first)
        .all(|(part, name)| fits(part, name))
        .then_some(rest)
}

/// Matches `text` against a pattern with `*`. Every other element is left to `after`, which returns
/// the rest of the pattern if its first element matches the character.
fn matches<'p>(
    mut pattern: &'p str,
    mut text: &str,
    after: fn(&'p str, char) -> Option<&'p str>,
) -> bool {
    // The pattern after the last `*`, and the text that this `*` has not taken.
    let mut last_star = None;
    while let Some((character, rest)) = split_first(text) {
        if let Some(later) = pattern.strip_prefix('*') {
            pattern = later;
            last_star = Some((later, text));
        } else if let Some(later) = after(pattern, character) {
            pattern = later;
            text = rest;
        } else if let Some((later, untaken)) = last_star {
            pattern = later;
            text = split_first(untaken).map_or("", |(_, rest)| rest);
            last_star = Some((later, text));
        } else {
            return false;
        }
    }
    pattern.bytes().all(|byte| byte == b'*')
}

#[inline]
fn split_first(text: &str) -> Option<(char, &str)> {
    let mut characters = text.chars();
    Some((characters.next()?, characters.as_str()))
}

fn after_literal(pattern: &str, character: char) -> Option<&str> {
    pattern.strip_prefix(character)
}

fn after_element(pattern: &str, character: char) -> Option<&str> {
    let (first, rest) = split_first(pattern)?;
    if first == '['
        && let Some(close) = rest
            .bytes()
            .take(MAX_CLASS_BYTES)
            .position(|byte| byte == b']')
    {
        let class = rest.get(..close)?;
        let is_match = match split_first(class) {
            Some(('!' | '^', excluded)) => !in_class(excluded, &[character]),
            _ => {
                let cases = [
                    character.to_ascii_lowercase(),
                    character.to_ascii_uppercase(),
                ];
                in_class(class, &cases)
            }
        };
        if !is_match {
            return None;
        }
        return rest.get(close + 1..);
    }
    (first == '?' || first.eq_ignore_ascii_case(&character)).then_some(rest)
}

/// Whether one of the characters is in a class such as `a-z_`.
fn in_class(class: &str, characters: &[char]) -> bool {
    let mut members = class.chars();
    while let Some(low) = members.next() {
        let high = match members.as_str().as_bytes() {
            [b'-', _, ..] => members.nth(1).unwrap_or(low),
            _ => low,
        };
        if characters
            .iter()
            .any(|&character| low <= character && character <= high)
        {
            return true;
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_match_as_in_gitignore() {
        for (pattern, path, covered) in [
            ("*.md", "docs/a/README.MD", true),
            ("*.md", "src/md.rs", false),
            ("docs/", "docs/a/b.rs", true),
            ("./src/api", "src/api/v1.rs", true),
            ("src/api", "src/api2/v1.rs", false),
            ("src/*.rs", "src/a/b.rs", false),
            ("src/**/*.rs", "src/a/b.rs", true),
            ("src/**/*.rs", "src/b.rs", true),
            ("**/api/**", "src/api/v1.rs", true),
            ("src/**", "src", false),
            ("docs/?.md", "docs/図.md", true),
            ("/docs", "src/docs/a.rs", false),
            ("app/[id]", "app/[id]/page.tsx", true),
        ] {
            assert_eq!(covers(pattern, path), covered, "{pattern} {path}");
        }
    }

    #[test]
    fn classes_have_ranges_and_negation() {
        assert!(
            wildcard("deploy[:_-]*", "Deploy-prod")
                && wildcard(".[a-d]cc*", ".ccc")
                && wildcard("a[", "a[")
        );
        assert!(
            !wildcard("deploy[:_-]*", "deploys")
                && !wildcard(".[!c]*", ".ccc")
                && !wildcard("[^a-d]", "c")
        );
    }

    #[test]
    fn hostile_patterns_end() {
        let text = "a".repeat(2000);
        for pattern in [
            "*a".repeat(1000) + "b",
            "*".repeat(100_000) + "b",
            "*[".repeat(50_000),
        ] {
            assert!(!wildcard(&pattern, &text) && !matches_pattern(&pattern, &text));
        }
        assert!(!covers(&("**/a/".repeat(500) + "b"), &"a/".repeat(2000)));
    }

    #[test]
    fn commands_match_by_whole_words() {
        for (pattern, command, named) in [
            ("make ship", "make ship ENV=a/b", true),
            ("make ship", "make shipping-label", false),
            ("./scripts/wipe*", "scripts/wipe-db.sh now", true),
            (
                "kubectl * --context kind",
                "kubectl delete pod a --context kind",
                true,
            ),
            ("mcp__billing__*", "mcp__billing__refund", true),
            ("make ship", "echo make ship", false),
            ("make [a]?", "make ab", false),
            ("make ship", "make SHIP", false),
        ] {
            assert_eq!(
                matches_pattern(pattern, command),
                named,
                "{pattern} {command}"
            );
        }
    }
}
