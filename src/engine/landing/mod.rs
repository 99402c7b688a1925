//! Gate 3: what may land on a protected branch, and what has.
//!
//! A push is judged in three steps. `disk::simulation` turns the command into a `RefUpdate`: which
//! commits would reach which branch. [`incoming`] makes that an [`IncomingChange`]: whose work it
//! is, and what it changes. `verdict` then says whether it may land.

mod after_the_fact;
mod content;
pub mod incoming;
pub mod merged;
mod owners;
mod protection;
mod push;
pub(super) mod verdict;

pub use after_the_fact::{MovedRef, RefsMoved, moved_refs};
pub use incoming::{Content, IncomingChange, Onto};
pub use protection::{Protection, RefTips};
pub use push::Push;
