//! What a tool call would do. Whether it may is for the hooks to decide.
//!
//! A command is parsed by [`crate::shell`], and `simulation` walks its statements as a shell would,
//! running nothing. Each simple command is then read by the code for its program (`programs`) or
//! looked up in the tables (`rules`). The disk is seen only through [`Site::disk`], and the host
//! through [`Site::host`].

mod args;
mod file_change;
mod findings;
mod git_hooks;
mod host;
mod mcp;
mod own;
mod programs;
mod reading;
mod rules;
mod simulation;
mod target;
#[cfg(test)]
mod tests;
mod verbs;
mod words;

pub use findings::TOO_LONG;
pub use host::{ClientRun, Host, HostTool, Launch, Names, Owned};
pub use reading::{Disk, Effect, Finding, GitHooks, Reading, Site, Tamper};
use simulation::{Shell, Touch};
pub use words::{LEFT_OUT, is_known};

use crate::model::Discard;
use crate::model::action::{Action, Dialect, ToolCall};
use crate::model::text::listed;

/// Reads a call of any tool, in time proportional to its length.
pub fn read(call: &ToolCall, site: &Site) -> Reading {
    let mut shell = Shell::new(site);
    if !matches!(call.action, Action::Run { .. }) {
        shell.findings.describe([call.tool.as_str()]);
    }
    match &call.action {
        Action::Run {
            dialect, command, ..
        } => run(&mut shell, *dialect, command),
        Action::ChangeFile { path, rewrite } => {
            file_change::read(&mut shell, path, |before| rewrite.apply(before))
        }
        Action::Schedule { prompt } => shell.add(Effect::Schedule(prompt.clone()), "schedule"),
        Action::Service {
            server,
            name,
            input,
        } => {
            shell.findings.list_part();
            match site.host.own_tool(&call.tool, input) {
                Some(deeds) => deeds
                    .into_iter()
                    .for_each(|deed| host_tool(&mut shell, deed)),
                None => mcp::read(&mut shell, server, name, input),
            }
        }
        Action::Ask | Action::Read | Action::Other => {}
    }
    shell.finish()
}

fn run(shell: &mut Shell, dialect: Dialect, command: &str) {
    match dialect {
        Dialect::Posix => {
            shell.command(command);
            programs::gatekeeper::note_bookkeeping(shell, command);
        }
        Dialect::PowerShell => {
            programs::powershell::script(shell, command);
            programs::powershell::note_bookkeeping(shell, command);
        }
    }
}

fn host_tool(shell: &mut Shell, deed: HostTool) {
    match deed {
        HostTool::RemovesWorktree => {
            let folder = shell.site.cwd.to_owned();
            let discard = Discard::Worktree {
                path: folder.clone(),
                folder,
                with_branch: true,
            };
            shell.add(Effect::Discard(discard), "exit-worktree");
        }
        HostTool::Risk(risk, rule) => shell.risk(risk, rule),
        HostTool::Schedules(prompt) => shell.add(Effect::Schedule(prompt), "schedule"),
        HostTool::WritesInto(folder) => shell.touch(&folder, Touch::Create, "download"),
    }
}

/// Whether a folder of this name holds only what a build, a test run or an install makes again.
pub fn is_build_folder(name: &str) -> bool {
    const NAMES: &str = "target node_modules dist build out obj _build _site __pycache__ coverage htmlcov venv tmp \
        .venv .tmp .cache .next .nuxt .output .svelte-kit .astro .angular .turbo .vite .parcel-cache .docusaurus .expo \
        .pytest_cache .mypy_cache .ruff_cache .hypothesis .tox .nox .eggs .nyc_output .ipynb_checkpoints .gradle \
        .build .dart_tool .terraform .serverless .aws-sam .stack-work .zig-cache .pnpm-store .sass-cache zig-out \
        cdk.out dist-newstyle bower_components storybook-static playwright-report test-results DerivedData Pods \
        .devbox .direnv CMakeFiles .wrangler .benchmarks mutants.out bazel-out bazel-bin TestResults \
        blob-report allure-results";
    const VARIANTS: &str = "debug release dev test tests cov report reports asan tsan ubsan clang gcc arm x wasm \
        electron ssr esm cjs";
    let is_variant = |(stem, variant): (&str, &str)| {
        listed("build dist target coverage venv .venv", stem) && listed(VARIANTS, variant)
    };
    let unnumbered = name.trim_end_matches(|c: char| c.is_ascii_digit());
    listed(NAMES, name)
        || listed("venv .venv build", unnumbered)
        || unnumbered.split_once(['-', '_']).is_some_and(is_variant)
        || (name.starts_with('.') && name.ends_with("cache"))
        || name.ends_with(".egg-info")
        || name.ends_with("-dist")
        || name.starts_with("cmake-build-")
}
