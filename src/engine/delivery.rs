//! A hook that several scopes register gets each event once for each scope. Only one may act on it.

use serde::{Deserialize, Serialize};

use crate::model::Time;
use crate::model::time::MINUTE;

const MAX_CLAIMS: usize = 8;

/// One event, as it reaches one registration of a hook. Both are short digests.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Delivery {
    pub event: String,
    pub registration: String,
}

/// The latest events that changed anything, the newest first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Deliveries(Vec<Claim>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Claim {
    event: String,
    /// The registrations that it has reached.
    by: Vec<String>,
    at: Time,
}

impl Deliveries {
    /// Whether another registration has acted on the event.
    /// If so, notes that it has reached this one.
    /// An event that reaches the same registration again is a new one that looks the same.
    pub fn is_repeat(&mut self, delivery: &Delivery, now: Time) -> bool {
        for claim in &mut self.0 {
            if claim.event == delivery.event
                && claim.is_fresh(now)
                && !claim.by.contains(&delivery.registration)
            {
                claim.by.push(delivery.registration.clone());
                return true;
            }
        }
        false
    }

    /// Notes that this registration has acted on the event.
    pub fn claim(&mut self, delivery: &Delivery, now: Time) {
        self.0
            .retain(|claim| claim.event != delivery.event && claim.is_fresh(now));
        let claim = Claim {
            event: delivery.event.clone(),
            by: vec![delivery.registration.clone()],
            at: now,
        };
        self.0.insert(0, claim);
        self.0.truncate(MAX_CLAIMS);
    }
}

impl Claim {
    fn is_fresh(&self, now: Time) -> bool {
        now.since(self.at) < MINUTE
    }
}
