//! The kinds of high-risk action, shared by the rules for prompts and for tool calls.

use std::fmt;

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

impl fmt::Display for Risk {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&match self {
            Self::Deploy => t!("production deploy", "本番デプロイ"),
            Self::Release => t!("release", "リリース"),
            Self::Delete => t!("loss of data or history", "データや履歴の消失"),
            Self::Permission => t!("permission change", "権限の変更"),
            Self::Public => t!("making something public", "一般公開"),
            Self::Custom => t!("your own pattern", "独自のパターン"),
        })
    }
}
