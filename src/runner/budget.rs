//! `--max-cost`, shared among the clients.

/// Less than this buys nothing.
const CENT: f64 = 0.01;

pub struct Budget {
    limit: Option<f64>,
    /// By the clients that have ended.
    pub spent: f64,
    /// What the running ones may still spend.
    reserved: f64,
}

impl Budget {
    pub fn new(limit: Option<f64>) -> Self {
        Self {
            limit,
            spent: 0.0,
            reserved: 0.0,
        }
    }

    fn left(&self) -> Option<f64> {
        Some(self.limit? - self.spent - self.reserved)
    }

    pub fn is_used_up(&self) -> bool {
        self.left().is_some_and(|left| left < CENT)
    }

    /// The limit for a client, if `free_jobs` clients may begin now.
    pub fn reserve(&mut self, free_jobs: usize) -> Option<f64> {
        let share = (self.left()? / free_jobs.max(1) as f64).max(CENT);
        self.reserved += share;
        Some(share)
    }

    pub fn settle(&mut self, share: Option<f64>, cost: f64) {
        self.reserved -= share.unwrap_or(0.0);
        self.spent += cost;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clients_together_are_never_given_more_than_is_left() {
        let mut budget = Budget::new(Some(6.0));
        assert_eq!([3, 2, 1].map(|free| budget.reserve(free)), [Some(2.0); 3]);
        assert!(budget.is_used_up());
        budget.settle(Some(2.0), 0.5);
        assert_eq!(budget.reserve(1), Some(1.5));
    }
}
