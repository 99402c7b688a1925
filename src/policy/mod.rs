//! What follows from a prompt or a tool call, given where things stand. Every rule here is pure.

pub mod autonomy;
pub mod breach;
pub mod breaker;
pub mod bypass;
pub mod call;
pub mod grants;
pub mod position;
pub mod source;
pub mod tamper;
pub mod trivial;
pub mod verdict;
