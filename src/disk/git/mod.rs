//! What we ask of git. `repository` reads its files, so that a hook's usual path starts no process.
//! All else runs it through [`Git`].

pub mod backup;
pub mod commit;
pub mod contents;
mod diff;
mod history;
mod repository;
mod runner;
pub mod setup;
mod working_files;

pub use history::{GitHistory, HistoryCache};
pub use repository::{Refs, Repository};
pub use runner::{Git, GitError, GitResult};
