//! What a tool call would do. Whether it may is for the hooks to decide.
//!
//! A command is parsed by [`crate::shell`], and `simulation` walks its statements as a shell would,
//! running nothing. Each simple command is then read by the code for its program (`programs`) or
//! looked up in the tables (`rules`). The disk is seen only through [`CallContext::disk`], and the host
//! through [`CallContext::host`].

mod analysis;
mod args;
mod build_folders;
mod file_change;
mod findings;
mod git_hooks;
mod host;
mod mcp;
mod own_paths;
mod programs;
mod rules;
mod simulation;
mod target;
#[cfg(test)]
mod tests;
mod verbs;
mod words;

pub use analysis::{CallAnalysis, CallContext, Disk, Effect, Finding, GitHooks, Tamper};
pub use build_folders::{is_build_folder, is_generated, is_in_cache};
pub use findings::TOO_LONG;
pub use host::{ClientLaunch, ClientRun, Host, HostAction, HostNames, OwnPath};
pub use programs::git_remote::LEASE_PUSH;
use simulation::{FileOp, Shell};
pub use words::{TRUNCATED, is_known};

use crate::model::Discard;
use crate::model::action::{Action, Dialect, ToolCall};

/// Reads a call of any tool, in time proportional to its length.
pub fn read(call: &ToolCall, site: &CallContext) -> CallAnalysis {
    let mut shell = Shell::new(site);
    if !matches!(call.action, Action::Run { .. }) {
        shell.findings.describe([call.tool.as_str()]);
    }
    match &call.action {
        Action::Run {
            dialect, command, ..
        } => run(&mut shell, *dialect, command),
        Action::ChangeFile { path, rewrite } => file_change::read(&mut shell, path, rewrite),
        Action::Schedule { prompt } => shell.add(Effect::Schedule(prompt.clone()), "schedule"),
        Action::Service {
            server,
            name,
            input,
        } => {
            shell.findings.list_part();
            match site.host.own_tool(&call.tool, input) {
                Some(actions) => {
                    for action in actions {
                        host_tool(&mut shell, action);
                    }
                }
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
            programs::own_programs::note_bookkeeping(shell, command);
        }
        Dialect::PowerShell => {
            programs::powershell::script(shell, command);
            programs::powershell::note_bookkeeping(shell, command);
        }
    }
}

fn host_tool(shell: &mut Shell, action: HostAction) {
    match action {
        HostAction::RemovesWorktree => {
            let folder = shell.site.cwd.to_owned();
            let discard = Discard::Worktree {
                path: folder.clone(),
                folder,
                with_branch: true,
            };
            shell.add(Effect::Discard(discard), "exit-worktree");
        }
        HostAction::Risk(risk, rule) => shell.risk(risk, rule),
        HostAction::Schedules(prompt) => shell.add(Effect::Schedule(prompt), "schedule"),
        HostAction::WritesInto(folder) => shell.modify(&folder, FileOp::Create, "download"),
    }
}
