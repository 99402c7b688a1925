//! The user's preferences, and trust in those that loosen or run anything.

pub mod edit;
mod file;
mod keys;
mod preferences;
pub mod reference;
mod setting;
mod table;
mod trust;
pub mod yaml;

pub use file::{File, MAX_BYTES};
pub use keys::Key;
pub use preferences::{
    Cap, Explanatory, FirstRequest, Framework, GateRule, OnBypassPermissions, Plans, Preset,
};
pub use setting::{Setting, with_settings};
pub use table::{KEYS, Preferences};
pub use trust::{Trust, Withheld};
