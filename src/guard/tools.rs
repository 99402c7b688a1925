//! Calls of the tools other than Bash.

use std::path::Path;

use serde_json::Value;

use super::findings::MAX_ALIKE;
use super::own::{self, Owned};
use super::programs::powershell;
use super::shell::Shell;
use super::{Effect, Reading, Site, Tamper, mcp, settings};

/// The text under the first of the space-separated `keys` that has any.
pub fn field<'a>(input: &'a Value, keys: &str) -> Option<&'a str> {
    keys.split(' ').find_map(|key| input.get(key)?.as_str())
}

pub fn read(tool: &str, input: &Value, site: &Site) -> Reading {
    let mut shell = Shell::new(site);
    shell.findings.describe([tool]);
    match tool {
        "Write" | "Edit" | "MultiEdit" | "NotebookEdit" => {
            if let Some(path) = field(input, "file_path notebook_path") {
                change_file(&mut shell, path, input);
            }
        }
        "PowerShell" => powershell::script(&mut shell, field(input, "command").unwrap_or_default()),
        "CronCreate" | "ScheduleWakeup" => {
            if let Some(prompt) = field(input, "prompt") {
                shell.add(Effect::Schedule(prompt.to_owned()), "schedule");
            }
        }
        _ if tool.starts_with("mcp__") => mcp::read(&mut shell, tool, input),
        _ => {}
    }
    shell.finish()
}

/// Reads a change to the file at `path`, which `input` gives as whole content or as edits.
pub fn change_file(shell: &mut Shell, path: &str, input: &Value) {
    let site = shell.site;
    let written = match (path.strip_prefix("~/"), site.home) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => site.cwd.join(path),
    };
    let resolved = site.disk.resolve(&written);
    match own::classify(&resolved, site).or_else(|| own::classify(&own::tidy(&written), site)) {
        Some(Owned::File(name)) => shell.add(Effect::Tamper(Tamper::OurFile(name)), "our-file"),
        Some(Owned::Installed) => shell.add(Effect::Tamper(Tamper::Hooks), "our-hooks"),
        Some(owned @ (Owned::Settings | Owned::Schedule)) => {
            let before = site.disk.read(&resolved).unwrap_or_default();
            judge_content(shell, owned, &resolved, edited(&before, input).as_deref());
        }
        Some(Owned::Holder) | None => {}
    }
    shell.add(Effect::Change(resolved), "file-tool");
}

/// Judges a settings or schedule file by what it would hold. Content that is not known is refused.
pub fn judge_content(shell: &mut Shell, owned: Owned, path: &Path, content: Option<&str>) {
    let before = || shell.site.disk.read(path).unwrap_or_default();
    match content {
        Some(content) if owned == Owned::Schedule => {
            let mut prompts = Vec::new();
            match serde_json::from_str(content) {
                Ok(tasks) => collect_prompts(&tasks, &mut prompts),
                Err(_) => prompts.push(content.to_owned()),
            }
            // No prompt may go unjudged for want of room in the reading.
            if prompts.len() > MAX_ALIKE {
                shell.add(Effect::Tamper(Tamper::Hooks), "our-hooks");
            }
            prompts.into_iter().for_each(|prompt| shell.add(Effect::Schedule(prompt), "schedule"));
        }
        Some(content) if !settings::weakens(&before(), content) => {}
        _ => shell.add(Effect::Tamper(Tamper::Hooks), "our-hooks"),
    }
}

fn collect_prompts(value: &Value, prompts: &mut Vec<String>) {
    prompts.extend(field(value, "prompt").map(str::to_owned));
    match value {
        Value::Array(items) => items.iter().for_each(|item| collect_prompts(item, prompts)),
        Value::Object(members) => members.values().for_each(|member| collect_prompts(member, prompts)),
        _ => {}
    }
}

/// The file's content after the call. The host matches more loosely than we do, so an edit whose
/// old text is not found leaves the content unknown.
fn edited(before: &str, input: &Value) -> Option<String> {
    const MAX_BYTES: usize = 1 << 22;
    if let Some(content) = field(input, "content") {
        return Some(content.to_owned());
    }
    let edits = input.get("edits").and_then(Value::as_array).map_or(std::slice::from_ref(input), Vec::as_slice);
    edits.iter().try_fold(before.replace("\r\n", "\n"), |text, edit| {
        let old = field(edit, "old_string oldText")?.replace("\r\n", "\n");
        let new = field(edit, "new_string newText")?;
        let found = text.matches(&old).count();
        let count = if edit.get("replace_all") == Some(&Value::Bool(true)) { found } else { 1 };
        (found > 0 && text.len() + count.saturating_mul(new.len()) <= MAX_BYTES)
            .then(|| text.replacen(&old, new, count))
    })
}
