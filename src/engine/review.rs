//! The beginning and the end of a review by a second model.

use super::{Facts, Input, State, View, needs};
use crate::model::{CommitId, Decided, Event, Gate, Message, Need, Outbox};
use crate::workflow::review::{self, ChangeReview, Finding};

/// The actor's session is about to be started as a reviewer.
#[derive(Clone, Copy, Debug)]
pub struct BecomeReviewer;

impl Input for BecomeReviewer {
    type Verdict = ();

    fn needs(&self, view: View) -> Vec<Need> {
        needs::nothing(view)
    }

    fn apply(&self, state: &mut State, _: &Facts, _: &mut Outbox) -> Decided<()> {
        state.sessions.current.is_reviewer = true;
        Ok(())
    }
}

#[derive(Clone, Debug)]
pub struct Reviewed {
    /// The digest and the last commit of the change. None if it was the spec.
    pub change: Option<(String, Option<CommitId>)>,
    /// The error is why there is no review.
    pub findings: Result<Vec<Finding>, Message>,
    pub dollars: f64,
    /// It is a round of `run --review`.
    pub makes_tasks: bool,
}

impl Input for Reviewed {
    type Verdict = ();

    fn needs(&self, view: View) -> Vec<Need> {
        needs::changes(view)
    }

    fn apply(&self, state: &mut State, facts: &Facts, out: &mut Outbox) -> Decided<()> {
        facts.consent(state, "review")?;
        let (workflow, context) = facts.subject_in_force(state)?;
        if self.dollars > 0.0 {
            out.log(Event::RunSpent {
                dollars: self.dollars,
            });
        }
        out.log(Event::Reviewed {
            gate: if self.change.is_some() {
                Gate::Merge
            } else {
                Gate::Review
            },
            findings: self.findings.as_ref().ok().map(Vec::len),
        });
        let Some((of, head)) = self.change.clone() else {
            if let Ok(findings) = &self.findings {
                review::add_to_document(workflow, context, findings, out)?;
            }
            return Ok(());
        };
        workflow.reviews.of_change = Some(ChangeReview {
            of,
            head,
            findings: self.findings.clone(),
        });
        if self.makes_tasks {
            workflow.reviews.rounds += 1;
            review::add_tasks(
                workflow,
                context,
                self.findings.as_deref().unwrap_or_default(),
                out,
            )?;
        }
        Ok(())
    }
}
