//! Claude Code's events, tools, replies, questions, transcripts, settings and variables.

pub mod checkup;
pub mod environment;
pub mod headless;
mod json;
pub mod layout;
pub mod loading;
mod matcher;
pub mod origin;
pub mod payload;
pub mod question;
pub mod reply;
pub mod sandbox;
pub mod settings;
pub mod tools;
mod transcript;
pub mod trial;
