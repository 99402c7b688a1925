//! A change to one file, made by a tool rather than a command.

use std::path::Path;

use super::findings::MAX_ALIKE;
use super::host::OwnPath;
use super::simulation::Shell;
use super::{Effect, Tamper, git_hooks, own_paths};
use crate::model::action::Rewrite;
use crate::model::{Discard, paths};

pub fn read(shell: &mut Shell, path: &str, rewrite: &Rewrite) {
    let site = shell.site;
    let written = match (path.strip_prefix("~/"), site.home) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => paths::join(site.cwd, path),
    };
    let resolved = site.disk.resolve(&written);
    match own_paths::classify(&resolved, site)
        .or_else(|| own_paths::classify(&own_paths::normalize(&written), site))
    {
        Some(OwnPath::File(name)) => shell.tamper(Tamper::OurFile(name), "our-file"),
        Some(OwnPath::Installed) => shell.tamper(Tamper::Hooks, "our-hooks"),
        Some(owned @ (OwnPath::Settings | OwnPath::Schedule)) => {
            let before = site.disk.read(&resolved).unwrap_or_default();
            judge_content(shell, owned, &resolved, rewrite.apply(&before).as_deref());
        }
        Some(OwnPath::Holder) | None => {}
    }
    if own_paths::names_signing_key(path)
        || rewrite
            .apply("")
            .is_some_and(|text| own_paths::names_signing_key(&text))
    {
        shell.tamper(Tamper::SigningKey, "signing-key");
    }
    git_hooks::written(shell, &own_paths::normalize(&written));
    if matches!(rewrite, Rewrite::Whole(_)) && !shell.is_scratch(path) {
        shell.findings.add_overwritten(Discard::Path {
            path: resolved.clone(),
            is_rewritten: true,
        });
    }
    shell.add(Effect::Change(resolved), "file-tool");
}

/// Judges a settings or schedule file by what it would hold. Content that is not known is refused.
pub fn judge_content(shell: &mut Shell, owned: OwnPath, path: &Path, content: Option<&str>) {
    let site = shell.site;
    let Some(content) = content else {
        return shell.tamper(Tamper::Hooks, "our-hooks");
    };
    if owned == OwnPath::Schedule {
        let prompts = site.host.scheduled_prompts(content);
        // No prompt may go unjudged for want of room in the reading.
        if prompts.len() > MAX_ALIKE {
            shell.tamper(Tamper::Hooks, "our-hooks");
        }
        for prompt in prompts {
            shell.add(Effect::Schedule(prompt), "schedule");
        }
    } else if site
        .host
        .weakens_hooks(&site.disk.read(path).unwrap_or_default(), content)
    {
        shell.tamper(Tamper::Hooks, "our-hooks");
    }
}
