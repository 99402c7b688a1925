//! The names of our own files and executables.

pub const STATE_FILE: &str = ".ccc-state.json";
pub const LOG_FILE: &str = ".ccc-audit.jsonl";
pub const LOCK_FILE: &str = ".ccc-state.lock";
pub const PREFERENCES_FILE: &str = ".ccc-preferences.yaml";
