//! Workflow gates for Claude Code that the agent cannot talk its way past.
//!
//! The library exists to serve the six executables, and exposes only their entry points.
//! `docs/ARCHITECTURE.md` maps the code.

#[macro_use]
mod language;

mod cli;
mod config;
mod disk;
mod documents;
mod guard;
mod hooks;
mod host;
mod interview;
mod model;
mod policy;
mod project;
#[cfg(test)]
mod properties;
mod request;
mod snapshot;
mod store;
mod workflow;

pub use cli::command_line;
pub use hooks::{post_tool, pre_tool, session_start, stop, user_prompt};
