//! The state file and the audit log, under one lock.
//!
//! The log is the authority, and the state file is its readable view. The last record of each commit
//! has the digest of the file's bytes, so one line of the log shows whether the file is true. If it
//! is not, `recover` works out the truth from the log.
//!
//! [`read`] takes no lock and writes nothing. Any repair or migration that it finds necessary is made
//! by the next [`Snapshot::commit`].

mod adopt;
mod ccc;
mod commit;
pub mod history;
mod ledger;
mod lock;
pub mod log;
mod migrate;
mod patch;
mod placing;
pub mod record;
mod recover;
mod snapshot;
mod state_file;
pub mod verify;

pub use commit::Author;
pub use lock::{Lock, PATIENCE, RunLock};
pub use snapshot::{Snapshot, read};
