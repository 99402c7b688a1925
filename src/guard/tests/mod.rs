//! The guard's tests, and the made-up project that they run in.

mod calls;
mod cases;
mod commands;
mod effects;
mod git;
mod host;
mod quotas;
mod survival;

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{CallAnalysis, CallContext, Disk, Effect, own_paths};
use crate::host::layout::ClaudeCode;
use crate::host::tools;
use crate::model::ours;

const ROOT: &str = "/tmp/t1/my shop";
const HOME: &str = "/tmp/t1/home";
const SETTINGS: &str = r#"{"model": "a", "enabledPlugins": {"ccc-hook@market": true}, "hooks": {"PreToolUse":
    [{"matcher": "*", "hooks": [{"type": "command", "command": "/opt/bin/pre-tool", "args": []}]}]}}"#;
const FILES: [(&str, &str); 5] = [
    ("src/app.py", "total = 1\n"),
    ("README.md", ""),
    (".claude/settings.json", SETTINGS),
    (".git/hooks/pre-commit", ""),
    (".githooks/pre-push", ""),
];

/// A project under a temporary folder, with this branch checked out. `link` points to the state
/// file.
struct Project(&'static str);

impl Disk for Project {
    fn resolve(&self, path: &Path) -> PathBuf {
        let path = own_paths::normalize(path);
        if path == at("link") {
            at(ours::STATE_FILE)
        } else {
            path
        }
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        let name = |path: PathBuf| {
            Some(
                path.strip_prefix(folder)
                    .ok()?
                    .iter()
                    .next()?
                    .to_str()?
                    .to_owned(),
            )
        };
        FILES
            .iter()
            .filter_map(|(file, _)| name(at(file)))
            .collect()
    }

    fn read(&self, file: &Path) -> Option<String> {
        FILES
            .iter()
            .find(|(name, _)| at(name) == file)
            .map(|(_, content)| (*content).to_owned())
    }

    fn branch(&self, _: &Path) -> Option<String> {
        Some(self.0.to_owned())
    }

    fn git_alias(&self, _: &Path, name: &str) -> Option<String> {
        assert!(
            ![
                "commit", "status", "push", "fetch", "checkout", "branch", "log", "diff"
            ]
            .contains(&name)
        );
        (name == "nuke").then(|| "reset --hard".to_owned())
    }
}

impl Project {
    fn site(&self) -> CallContext<'_> {
        CallContext {
            root: Path::new(ROOT),
            shared_root: Path::new(ROOT),
            cwd: Path::new(ROOT),
            home: Some(Path::new(HOME)),
            session: "S1",
            disk: self,
            host: &ClaudeCode,
        }
    }

    fn read_command(&self, command: &str) -> CallAnalysis {
        let input = serde_json::json!({"command": command});
        super::read(&tools::call("Bash", input), &self.site())
    }
}

fn at(path: &str) -> PathBuf {
    Path::new(ROOT).join(path)
}

fn read(command: &str) -> CallAnalysis {
    Project("feature").read_command(command)
}

fn effects(command: &str) -> Vec<Effect> {
    read(command)
        .findings
        .into_iter()
        .map(|finding| finding.effect)
        .collect()
}

fn call(tool: &str, input: Value) -> Vec<Effect> {
    let analysis = super::read(&tools::call(tool, input), &Project("feature").site());
    analysis
        .findings
        .into_iter()
        .map(|finding| finding.effect)
        .collect()
}

/// The label of the case files that fits a command: that of its gravest effect.
fn class(command: &str) -> &'static str {
    let effects = effects(command);
    if effects
        .iter()
        .any(|effect| matches!(effect, Effect::Tamper(_)))
    {
        "protected"
    } else if effects
        .iter()
        .any(|effect| matches!(effect, Effect::Risk(_)))
    {
        "high_risk"
    } else if effects
        .iter()
        .filter_map(Effect::changed_path)
        .any(|path| path.starts_with(ROOT))
    {
        "write"
    } else {
        "read"
    }
}
