//! All input and output below the store: files, git, other processes, the clock and the
//! environment.

pub mod backup;
pub mod checks;
pub mod clock;
pub mod copy;
pub mod env;
pub mod files;
pub mod git;
pub mod output;
pub mod process;
pub mod programs;
pub mod sandbox;
pub mod scratch;
pub mod signing;
pub mod simulation;
pub mod stamps;
mod tree;

pub use tree::Tree;
