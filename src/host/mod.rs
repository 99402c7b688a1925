//! Claude Code's side of things: events in, replies out, questions, transcripts and settings.

pub mod event;
pub mod question;
pub mod reply;
pub mod settings;
pub mod transcript;
