//! The client's own health check, which alone knows the settings that its schema rejects.

use std::path::PathBuf;

pub const ARGUMENTS: [&str; 1] = ["doctor"];
/// Keeps it from testing its connection and from updating itself.
pub const VARIABLES: [(&str, &str); 2] = [
    ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"),
    ("DISABLE_AUTOUPDATER", "1"),
];

const HEADING: &str = "Invalid settings";
/// What it says of a value that it leaves out while it keeps the rest of the file.
const TRUNCATED: [&str; 5] = [
    " was skipped",
    " was removed",
    " was ignored",
    "entry ignored",
    "matcher ignored",
];

/// One thing that is wrong with a settings file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Complaint {
    pub file: PathBuf,
    /// Such as `hooks.Stop.0`; empty if it is about the whole file.
    pub key: String,
    pub words: String,
}

impl Complaint {
    /// Words that we do not know are taken to mean that it does.
    pub fn drops_the_file(&self) -> bool {
        !TRUNCATED.iter().any(|mark| self.words.contains(mark))
    }

    /// The event that the client is too old to know, if that is the complaint.
    pub fn unknown_event(&self) -> Option<&str> {
        self.key
            .strip_prefix("hooks.")
            .filter(|_| self.words.starts_with("Unknown hook event"))
    }
}

/// The complaints in its report.
pub fn read(report: &str) -> Vec<Complaint> {
    let section = report
        .lines()
        .skip_while(|line| line.trim() != HEADING)
        .take_while(|line| !line.trim().is_empty());
    section
        .filter_map(|line| complaint(line.strip_prefix("- ")?))
        .collect()
}

/// Reads `FILE › KEY: WORDS` or `FILE: WORDS`. The list of MCP servers is reported here too, and holds no hooks.
fn complaint(line: &str) -> Option<Complaint> {
    let (file, key, words) = match line.split_once(" › ") {
        Some((file, rest)) => {
            let (key, words) = rest.split_once(": ").unwrap_or(("", rest));
            (file, key, words)
        }
        None => {
            let end = line
                .find(".json: ")
                .map(|start| start + ".json".len())
                .or_else(|| line.find(": "))?;
            (line.get(..end)?, "", line.get(end + ": ".len()..)?)
        }
    };
    let lists_servers = file.ends_with("mcp.json") || file.ends_with(".claude.json");
    (!lists_servers).then(|| Complaint {
        file: file.into(),
        key: key.to_owned(),
        words: words.to_owned(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const REPORT: &str = r#"API connectivity
- Not tested: offline

Invalid settings
- /a: b/.claude/settings.local.json: Invalid or malformed JSON
- /a/.claude/settings.json › sandbox.enabled: Expected boolean, but received string
  Suggested fix: Use true or false without quotes. Example: "includeCoAuthoredBy": true
- /a/.claude/settings.json › permissions.deny: Non-string value in deny array was removed
- /a/.claude/settings.json › hooks.Nope: Unknown hook event "Nope" was ignored. Valid events: PreToolUse
- /a/.mcp.json › mcpServers.b: Skipped — invalid MCP server config for "b": command: expected string

Remote Control
- Not signed in: no
"#;

    #[test]
    fn a_dropped_file_is_told_from_a_dropped_value() {
        let complaints = read(REPORT);
        let found: Vec<_> = complaints
            .iter()
            .map(|it| (&*it.key, it.drops_the_file(), it.unknown_event()))
            .collect();
        assert_eq!(
            found,
            [
                ("", true, None),
                ("sandbox.enabled", true, None),
                ("permissions.deny", false, None),
                ("hooks.Nope", false, Some("Nope"))
            ]
        );
        assert_eq!(
            complaints[0].file,
            PathBuf::from("/a: b/.claude/settings.local.json")
        );
        assert_eq!(
            read("Claude Code doctor\n\nNo installation issues found.\n"),
            []
        );
    }
}
