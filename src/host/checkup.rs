//! The client's own health check, which alone knows the settings that its schema rejects.

use std::path::PathBuf;

pub const ARGUMENTS: [&str; 1] = ["doctor"];
/// Keeps it from testing its connection and from updating itself.
pub const VARIABLES: [(&str, &str); 2] = [
    ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"),
    ("DISABLE_AUTOUPDATER", "1"),
];

const HEADING: &str = "Invalid settings";
/// Phrases that mean that the client drops one value, and keeps the rest of the file.
const ONLY_VALUE_DROPPED: [&str; 5] = [
    " was skipped",
    " was removed",
    " was ignored",
    "entry ignored",
    "matcher ignored",
];

/// One thing that is wrong with a settings file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InvalidSetting {
    pub file: PathBuf,
    /// Such as `hooks.Stop.0`; empty if it is about the whole file.
    pub key: String,
    pub message: String,
}

impl InvalidSetting {
    /// Whether the client ignores the whole file. A message that we do not know counts as yes.
    pub fn drops_whole_file(&self) -> bool {
        !ONLY_VALUE_DROPPED
            .iter()
            .any(|mark| self.message.contains(mark))
    }

    /// The event that the client is too old to know, if that is what is wrong.
    pub fn unknown_event(&self) -> Option<&str> {
        if !self.message.starts_with("Unknown hook event") {
            return None;
        }
        self.key.strip_prefix("hooks.")
    }
}

/// The invalid settings that the report lists.
pub fn read(report: &str) -> Vec<InvalidSetting> {
    let section = report
        .lines()
        .skip_while(|line| line.trim() != HEADING)
        .take_while(|line| !line.trim().is_empty());
    section
        .filter_map(|line| parse_line(line.strip_prefix("- ")?))
        .collect()
}

/// Reads `FILE › KEY: WORDS` or `FILE: WORDS`. The list of MCP servers is reported here too, and
/// holds no hooks.
fn parse_line(line: &str) -> Option<InvalidSetting> {
    let (file, key, message) = match line.split_once(" › ") {
        Some((file, rest)) => {
            let (key, message) = rest.split_once(": ").unwrap_or(("", rest));
            (file, key, message)
        }
        None => {
            let end = line
                .find(".json: ")
                .map(|start| start + ".json".len())
                .or_else(|| line.find(": "))?;
            (line.get(..end)?, "", line.get(end + ": ".len()..)?)
        }
    };
    if file.ends_with("mcp.json") || file.ends_with(".claude.json") {
        return None;
    }
    Some(InvalidSetting {
        file: file.into(),
        key: key.to_owned(),
        message: message.to_owned(),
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
- /a/.claude/settings.json › hooks.Nope: Unknown hook event "Nope" was ignored. Valid events: Stop
- /a/.mcp.json › mcpServers.b: Skipped — invalid MCP server config for "b": command: expected string

Remote Control
- Not signed in: no
"#;

    #[test]
    fn a_dropped_file_is_told_from_a_dropped_value() {
        let complaints = read(REPORT);
        let found: Vec<_> = complaints
            .iter()
            .map(|it| (&*it.key, it.drops_whole_file(), it.unknown_event()))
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
