//! `ccc-hook run`, with a stand-in for the client. Every run here also asserts that it leaves no
//! process behind.

mod client_faults;
mod commits;
mod jobs;
mod kills;
mod morning_after;
mod options;
mod refusals;
mod review;
mod rig;
mod tasks;
mod worktrees;
