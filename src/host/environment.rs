//! What Claude Code tells hooks and shells through the environment.

use std::path::PathBuf;

use crate::disk::env;
use crate::model::{SessionId, text};

pub const PROJECT_VARIABLE: &str = "CLAUDE_PROJECT_DIR";
pub const SESSION_VARIABLE: &str = "CLAUDE_CODE_SESSION_ID";
pub const PLUGIN_VARIABLE: &str = "CLAUDE_PLUGIN_ROOT";

/// Where the client was launched. Only hooks are told.
pub fn launch_folder() -> Option<PathBuf> {
    env::path(PROJECT_VARIABLE)
}

/// The session that this shell belongs to, if it belongs to one.
pub fn session() -> Option<SessionId> {
    env::text(SESSION_VARIABLE).map(SessionId::new)
}

/// Whether a person attends the session. Only an explicit `0` means no, since some hosts set
/// nothing.
pub fn attended() -> bool {
    env::text("CLAUDE_CODE_SESSION_ATTENDED").is_none_or(|value| value != "0")
}

pub fn plugin_folder() -> Option<PathBuf> {
    env::path(PLUGIN_VARIABLE)
}

/// Whether this hook was registered by our plugin.
pub fn in_plugin() -> bool {
    plugin_folder().is_some()
}

/// An ID for this registration of a hook. Identical registrations share one, and the host runs only
/// one of them.
pub fn registration() -> String {
    let words: Vec<_> = std::env::args_os().collect();
    text::short_digest(format!("{words:?} {:?}", env::path(PLUGIN_VARIABLE)), 8)
}

/// The folder of the user's own settings.
pub fn user_folder() -> Option<PathBuf> {
    env::path("CLAUDE_CONFIG_DIR").or_else(|| Some(env::home()?.join(super::layout::FOLDER)))
}
