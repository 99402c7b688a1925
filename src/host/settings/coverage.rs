//! The hooks that settings register, and what they lack of this release's registration.

use serde_json::Value;

use super::{Settings, command_of};
use crate::host::layout::{IF_CONFIGURED, SERVICES, our_hook};
use crate::host::payload::HookEvent;
use crate::host::{json, matcher};
use crate::model::Word;
use crate::model::ours::Hook;

/// One hook, as a settings file registers it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RegisteredHook {
    pub event: String,
    pub command: String,
    pub ours: Option<Hook>,
    /// None if it lets everything through.
    matcher: Option<String>,
    /// It has `if` or `async`, so some calls go ahead without its verdict.
    is_unreliable: bool,
    /// It keeps out of projects that have not opted in, and of those with a narrower registration.
    pub is_conditional: bool,
}

impl RegisteredHook {
    pub(super) fn new(event: &str, group: &Value, hook: &Value) -> Self {
        let command = command_of(hook);
        let mut arguments = json::items(hook.get("args"));
        let matcher = json::string(group, "matcher");
        Self {
            event: event.to_owned(),
            command: command.to_owned(),
            ours: our_hook(command),
            matcher: matcher
                .filter(|matcher| matcher::narrows(event, matcher))
                .map(str::to_owned),
            is_unreliable: hook.get("if").is_some() || json::is_true(hook, "async"),
            is_conditional: command.contains(IF_CONFIGURED)
                || arguments.any(|argument| argument == IF_CONFIGURED),
        }
    }

    fn sees(&self, tool: &str) -> bool {
        self.matcher
            .as_deref()
            .is_none_or(|matcher| matcher::covers(matcher, tool))
    }

    pub fn is_at_stop(&self) -> bool {
        self.event == HookEvent::Stop.word()
    }
}

/// Something that this release registers and a project's settings do not.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Gap {
    pub event: String,
    pub hook: Hook,
    /// The tools that its matcher leaves out; none if the event itself is lacking.
    pub tools: Vec<String>,
}

impl Gap {
    /// Whether the gap lets the agent change source, or stop, without a check.
    pub fn opens_a_gate(&self) -> bool {
        let misses_a_writing_tool = self
            .tools
            .iter()
            .any(|tool| !SERVICES.contains(&tool.as_str()));
        match self.event.as_str() {
            "PreToolUse" => self.tools.is_empty() || misses_a_writing_tool,
            "PreSkillShellCommand" | "Stop" => true,
            _ => false,
        }
    }
}

/// What `init` would add to these entries. It reads no file. If none of them is ours, we were
/// registered some other way, and nothing is known to be lacking.
pub fn gaps(entries: &[RegisteredHook]) -> Vec<Gap> {
    if entries.iter().all(|entry| entry.ours.is_none()) {
        return Vec::new();
    }
    Settings::template()
        .entries()
        .into_iter()
        .filter_map(|wanted| gap(wanted, entries))
        .collect()
}

fn gap(wanted: RegisteredHook, entries: &[RegisteredHook]) -> Option<Gap> {
    let present: Vec<_> = entries
        .iter()
        .filter(|entry| entry.event == wanted.event && entry.ours == wanted.ours)
        .filter(|entry| !entry.is_unreliable)
        .collect();
    if present.iter().any(|entry| entry.matcher.is_none()) {
        return None;
    }
    let mut tools = Vec::new();
    if !present.is_empty()
        && let Some(matcher) = &wanted.matcher
    {
        for tool in matcher::alternatives(matcher) {
            if !present.iter().any(|entry| entry.sees(tool)) {
                tools.push(tool.to_owned());
            }
        }
        if tools.is_empty() {
            return None;
        }
    }
    Some(Gap {
        event: wanted.event,
        hook: wanted.ours?,
        tools,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::host::settings::TEMPLATE;

    fn edited(from: &str, to: &str) -> Settings {
        assert!(TEMPLATE.contains(from), "{from}");
        Settings(serde_json::from_str(&TEMPLATE.replacen(from, to, 1)).unwrap())
    }

    #[test]
    fn every_event_and_service_that_we_handle_is_registered() {
        let entries = Settings::template().entries();
        for hook in Hook::ALL {
            for event in crate::host::payload::events_of(hook) {
                assert!(
                    entries
                        .iter()
                        .any(|entry| entry.event == event.word() && entry.ours == Some(hook))
                );
            }
        }
        for tool in SERVICES {
            assert!(entries.iter().all(|entry| entry.sees(tool)), "{tool}");
        }
    }

    #[test]
    fn nothing_is_lacking_from_a_whole_registration_or_from_none() {
        assert_eq!(gaps(&Settings::template().entries()), []);
        assert_eq!(gaps(&[]), []);
        assert_eq!(
            gaps(&edited("\"Stop\": [\n      {", r#""Stop": [{"matcher": "x","#).entries()),
            []
        );
    }

    #[test]
    fn a_gap_names_its_event_and_tools_and_knows_whether_a_gate_holds() {
        for (from, to, event, tools, opens_a_gate) in [
            ("ConfigChange", "Other", "ConfigChange", "", false),
            (
                "PreSkillShellCommand",
                "Other",
                "PreSkillShellCommand",
                "",
                true,
            ),
            (
                "ExitWorktree|RemoteTrigger|",
                "",
                "PreToolUse",
                "ExitWorktree RemoteTrigger",
                false,
            ),
            ("NotebookEdit|", "", "PreToolUse", "NotebookEdit", true),
            (
                r#""onFailure": "block""#,
                r#""async": true"#,
                "PreToolUse",
                "",
                true,
            ),
            (
                "\"SessionStart\": [\n      {",
                r#""SessionStart": [{"matcher": "startup","#,
                "SessionStart",
                "",
                false,
            ),
        ] {
            let gaps = gaps(&edited(from, to).entries());
            let found: Vec<_> = gaps
                .iter()
                .map(|gap| (&*gap.event, gap.tools.join(" "), gap.opens_a_gate()))
                .collect();
            assert_eq!(found, [(event, tools.to_owned(), opens_a_gate)]);
        }
    }
}
