//! The users' patterns, for paths and for commands.

use glob::{MatchOptions, Pattern};

/// Whether a path from the root, written with `/`, is covered. As in `.gitignore`, a pattern without a
/// slash matches a name at any depth, and a pattern that matches a folder covers what is in it.
pub fn covers(pattern: &str, path: &str) -> bool {
    let pattern = pattern.trim().trim_end_matches('/');
    let anchored = pattern.contains('/');
    let pattern = pattern.trim_start_matches("./").trim_start_matches('/');
    let options = MatchOptions { case_sensitive: false, require_literal_separator: true, ..MatchOptions::new() };
    let compiled = Pattern::new(pattern).ok();
    let matches = |text: &str| text == pattern || compiled.as_ref().is_some_and(|p| p.matches_with(text, options));
    if anchored {
        matches(path) || path.match_indices('/').filter_map(|(end, _)| path.get(..end)).any(matches)
    } else {
        matches!(pattern, "" | ".") || path.split('/').any(matches)
    }
}

/// Whether a simple command, or a tool's name, is the pattern or begins with its words. `*` stands for anything.
pub fn names_command(pattern: &str, command: &str) -> bool {
    let pattern = pattern.trim().trim_start_matches("./");
    let command = command.trim_start_matches("./");
    let literal: Vec<_> = pattern.split('*').map(Pattern::escape).collect();
    let mut wild = literal.join("*");
    while wild.contains("**") {
        wild = wild.replace("**", "*");
    }
    let with_arguments = format!("{wild} *");
    [wild, with_arguments].iter().any(|wild| Pattern::new(wild).is_ok_and(|wild| wild.matches(command)))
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
            ("/docs", "src/docs/a.rs", false),
            ("app/[id]", "app/[id]/page.tsx", true),
        ] {
            assert_eq!(covers(pattern, path), covered, "{pattern} {path}");
        }
    }

    #[test]
    fn commands_match_by_whole_words() {
        for (pattern, command, named) in [
            ("make ship", "make ship ENV=a/b", true),
            ("make ship", "make shipping-label", false),
            ("./scripts/wipe*", "scripts/wipe-db.sh now", true),
            ("kubectl * --context kind", "kubectl delete pod a --context kind", true),
            ("mcp__billing__*", "mcp__billing__refund", true),
            ("make ship", "echo make ship", false),
        ] {
            assert_eq!(names_command(pattern, command), named, "{pattern} {command}");
        }
    }
}
