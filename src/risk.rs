//! The kinds of high-risk action, shared by the rules for prompts and for tool calls.

use serde::{Deserialize, Serialize};

/// Something that is hard to take back, so a person confirms it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Risk {
    /// Changes what runs in production.
    Deploy,
    /// Publishes a version.
    Release,
    /// Destroys data or history.
    Delete,
    /// Changes who may do what.
    Permission,
    /// Shows something to the public.
    Public,
    /// Matches a pattern under `guard.high_risk`.
    Custom,
}
