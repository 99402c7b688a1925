//! Reading specs, reviews and task lists.

pub mod markdown;
pub mod review;
