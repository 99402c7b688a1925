//! The time.

use std::time::{Duration, Instant, SystemTime};

use super::env;
use crate::model::time::Time;

/// Tests set the time of a debug build with `CCC_DEBUG_NOW`. A release build ignores it.
pub fn now() -> Time {
    if cfg!(debug_assertions)
        && let Some(pinned) = env::text("CCC_DEBUG_NOW").and_then(|text| Time::parse(&text))
    {
        return pinned;
    }
    SystemTime::now().into()
}

/// How long to sleep for a wait of this length. Tests hurry a debug build with `CCC_DEBUG_HURRY`.
pub fn real_span(wait: Duration) -> Duration {
    if cfg!(debug_assertions) && env::text("CCC_DEBUG_HURRY").is_some() {
        wait / 100
    } else {
        wait
    }
}

/// From when on a file that is written gets a later second than it would now.
pub fn next_second() -> Instant {
    let now = SystemTime::now()
        .duration_since(SystemTime::UNIX_EPOCH)
        .unwrap_or_default();
    // A file's time may lag behind the clock by one of the kernel's ticks.
    Instant::now() + Duration::from_millis(1010 - u64::from(now.subsec_millis()))
}
