//! Workflow gates for Claude Code that the agent cannot talk its way past.

mod guard;
mod request;
mod risk;
