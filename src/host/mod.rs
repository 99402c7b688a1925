//! Claude Code's side of things: its events, tools, replies, questions, transcripts, settings and variables.

pub mod environment;
pub mod headless;
pub mod layout;
pub mod payload;
pub mod question;
pub mod reply;
pub mod settings;
pub mod tools;
mod transcript;
pub mod trial;
