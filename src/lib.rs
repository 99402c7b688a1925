//! Workflow gates for Claude Code that the agent cannot talk its way past.
//!
//! The library exists to serve the six executables, and exposes only their entry points.
//! `docs/ARCHITECTURE.md` maps the code.

mod cli;
mod config;
mod disk;
mod documents;
mod engine;
mod evidence;
mod guard;
mod hooks;
mod host;
mod interaction;
mod interview;
mod model;
mod project;
#[cfg(test)]
mod properties;
mod request;
mod runner;
mod say;
mod shell;
mod store;
mod workflow;

pub use cli::command_line;
pub use hooks::{post_tool, pre_tool, session_start, stop, user_prompt};
