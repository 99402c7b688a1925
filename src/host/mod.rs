//! Claude Code's side of things: events in, replies out, questions, transcripts and settings.

pub mod event;
pub mod layout;
pub mod question;
pub mod reply;
pub mod settings;
pub mod tools;
pub mod transcript;
