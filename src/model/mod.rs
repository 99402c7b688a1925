//! What every other folder shares. Nothing here imports from outside it.

pub mod action;
pub mod error;
pub mod ours;
pub mod patterns;
pub mod redact;
pub mod risk;
pub mod text;
pub mod time;
