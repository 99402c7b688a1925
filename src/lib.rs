//! Workflow gates for Claude Code that the agent cannot talk its way past.
//!
//! The library exists to serve the six executables, and exposes only their entry points.
//! `docs/ARCHITECTURE.md` maps the code.

#[macro_use]
mod language;

mod cli;
mod clock;
mod config;
mod env;
mod error;
mod guard;
mod hooks;
mod host;
mod interview;
mod output;
mod policy;
mod project;
#[cfg(test)]
mod properties;
mod request;
mod risk;
mod snapshot;
mod store;
mod text;
mod workflow;

pub use cli::command_line;
pub use hooks::{post_tool, pre_tool, session_start, stop, user_prompt};
