//! The published Claude Code client, a scripted model on loopback, and the hooks as users register
//! them.
//!
//! These tests are ignored by plain `cargo test`. `tests/client/run` installs the client and runs
//! them.
#![cfg(target_os = "linux")]
#![expect(
    clippy::unwrap_used,
    clippy::indexing_slicing,
    reason = "a test's helpers fail by panicking"
)]

mod client;
mod feature;
mod follower;
mod model;
mod runner;
mod script;
mod sessions;
#[path = "../support/mod.rs"]
mod support;
