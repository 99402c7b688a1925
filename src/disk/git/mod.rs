//! What we ask of git. `repository` reads its files, so that a hook's usual path starts no process.
//! All else runs it through [`Git`].

mod address;
pub mod contents;
mod diff;
pub mod fast_forward;
mod history;
mod index;
pub mod patch;
mod reflog;
mod repository;
mod runner;
pub mod setup;
pub mod snapshot;
mod working_files;

pub use address::address;
pub use history::{GitHistory, HistoryCache};
pub use repository::{Refs, Repository};
pub use runner::{Git, GitError, GitResult};
pub use working_files::FileStatus;
