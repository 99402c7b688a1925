//! The world outside the process: files, git, other processes, the clock and the environment.

pub mod checks;
pub mod clock;
pub mod env;
pub mod files;
pub mod git;
pub mod landing;
pub mod orphans;
pub mod process;
pub mod signing;
