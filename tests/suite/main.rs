//! The executables, run as processes in the way that Claude Code and a person run them.
#![cfg_attr(
    windows,
    allow(dead_code, reason = "some helpers serve only the tests that need Unix")
)]
#![expect(
    clippy::unwrap_used,
    clippy::indexing_slicing,
    reason = "a test's helpers fail by panicking"
)]

mod accuracy;
mod audit;
mod autonomy;
#[cfg(unix)]
mod backups;
mod bypass;
mod checkouts;
mod consent;
mod convergence;
mod dialogs;
#[cfg(unix)]
mod doctor;
mod everyday;
mod faults;
mod gates;
mod guard;
mod harness;
mod install;
mod interaction;
mod interview_gate;
mod landing;
mod manual;
#[cfg(unix)]
mod other_tools;
#[cfg(unix)]
mod persons;
mod plans;
mod preferences;
#[cfg(unix)]
mod proof;
mod random_git;
mod random_walk;
mod receipts;
mod recorder;
mod releases;
mod replies;
mod report;
mod repository;
#[cfg(unix)]
mod roads;
#[cfg(unix)]
mod runner;
#[cfg(unix)]
mod safety_nets;
mod side_by_side;
mod socratic;
mod stop_table;
mod store;
mod stress;
#[path = "../support/mod.rs"]
mod support;
mod systems;
#[cfg(unix)]
mod transcripts;
