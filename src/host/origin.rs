//! The signs that an agent started a process. They only ever take a person's rights away.

use super::environment::{PROJECT_VARIABLE, SESSION_VARIABLE};
use super::headless;
use crate::disk::process::ancestors::Ancestor;
use crate::model::SessionId;

/// Each agent, and the variables that it sets in its own shell.
const OTHER_AGENTS: [(&str, &[&str]); 5] = [
    (
        "codex",
        &[
            "CODEX_THREAD_ID",
            "CODEX_SANDBOX",
            "CODEX_SANDBOX_NETWORK_DISABLED",
            "CODEX_CI",
        ],
    ),
    ("cursor", &["CURSOR_AGENT", "CURSOR_SANDBOX"]),
    ("gemini", &["GEMINI_CLI"]),
    (
        "copilot",
        &["COPILOT_CLI", "COPILOT_AGENT", "COPILOT_AGENT_SESSION_ID"],
    ),
    ("opencode", &["OPENCODE"]),
];

/// The name of another coding agent whose shell has these variables. It stands for a session.
pub fn other_agent(is_set: impl Fn(&str) -> bool) -> Option<SessionId> {
    let (name, _) = OTHER_AGENTS
        .iter()
        .find(|(_, variables)| variables.iter().any(|name| is_set(name)))?;
    Some(SessionId::new(*name))
}

pub fn session_of(process: &Ancestor) -> Option<SessionId> {
    process.variable(SESSION_VARIABLE).map(SessionId::new)
}

/// Whether the process runs what an agent wrote: it is a client, or ourselves running the checks.
pub fn runs_agents_code(process: &Ancestor) -> bool {
    process.name == headless::PROGRAM || process.is_ours
}

/// Whether the process is the session's shell. A hook, and a shell around one, also has the
/// project's variable.
pub fn is_shell_of(process: &Ancestor, session: &SessionId) -> bool {
    session_of(process).as_ref() == Some(session) && process.variable(PROJECT_VARIABLE).is_none()
}
