//! How the agent consults the person outside an interview: confirmations, the standard triggers,
//! and the format of its questions.

mod confirmations;
pub mod format;
pub mod triggers;

pub use confirmations::{Confirmations, Level};

use crate::model::Message;
use crate::request::Complexity;
use crate::say;

/// Work on more files than this is COMPLEX.
pub const SIMPLE_FILES: usize = 3;

/// Why the work counts as COMPLEX.
pub fn describe(indicator: Complexity) -> Message {
    match indicator {
        Complexity::Steps => say::complex_steps(),
        Complexity::Files => say::complex_files(),
        Complexity::Security => say::complex_security(),
        Complexity::Infrastructure => say::complex_infrastructure(),
        Complexity::Ambiguity => say::complex_ambiguity(),
        Complexity::BreakingChange => say::complex_breaking(),
        Complexity::ExternalApi => say::complex_api(),
    }
}
