//! The user's preferences, and trust in those that loosen or run anything.

pub mod edit;
mod file;
pub mod keys;
mod preferences;
pub mod reference;
pub mod trust;
pub mod yaml;

pub use file::{File, MAX_BYTES};
pub use preferences::{GateRule, OnBypassPermissions, Preferences};

pub use crate::model::ours::PREFERENCES_FILE as FILE_NAME;
