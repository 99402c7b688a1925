//! A hook's `matcher`. The host reads it as a regular expression; we read the lists of names that
//! people write.

/// The events for which the host ignores the matcher.
const UNMATCHED: [&str; 2] = ["Stop", "UserPromptSubmit"];

/// Whether the matcher makes the hook miss some events of this kind.
pub fn narrows(event: &str, matcher: &str) -> bool {
    !matches!(matcher, "" | "*" | ".*") && !UNMATCHED.contains(&event)
}

pub fn alternatives(matcher: &str) -> impl Iterator<Item = &str> {
    matcher
        .split('|')
        .map(|name| name.trim_matches([' ', '^', '$', '(', ')']))
}

/// Whether the matcher lists the tool, by name or as `PREFIX.*`. Any other expression counts as no.
pub fn covers(matcher: &str, tool: &str) -> bool {
    alternatives(matcher).any(|name| match name.strip_suffix(".*") {
        Some(start) => tool.starts_with(start),
        None => name == tool,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_matcher_covers_whole_names_and_what_a_wildcard_begins() {
        assert!(covers("^(Write|Edit)$", "Edit") && covers("Bash|mcp__.*", "mcp__.*"));
        assert!(!covers("NotebookEdit", "Edit") && !covers("mcp__github__.*", "mcp__.*"));
    }
}
