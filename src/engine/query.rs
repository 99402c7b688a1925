//! An input that only reads.

use super::{Facts, Input, State, View};
use crate::model::{Decided, Need, Outbox};

/// Reads something from the state, once that has caught up with what `needs` lists.
pub struct Query<'a, T> {
    pub needs: fn(View) -> Vec<Need>,
    pub read: &'a dyn Fn(View) -> Decided<T>,
}

impl<T> Input for Query<'_, T> {
    type Verdict = T;

    fn needs(&self, view: View) -> Vec<Need> {
        (self.needs)(view)
    }

    fn apply(&self, state: &mut State, facts: &Facts, _: &mut Outbox) -> Decided<T> {
        (self.read)(View { state, facts })
    }
}
