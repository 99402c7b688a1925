//! An interview's records as they are stored: one set of fields for both methods.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::each;
use crate::interview::{self as model, Books, Clarity, Ledger, Milestone, Outcome, Spec};
use crate::model::{Channel, Lane, Method, Profile, Route, SpecApproval, Time, is_default};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Inquiry {
    topic: String,
    slug: String,
    run: String,
    method: Method,
    profile: Profile,
    brownfield: bool,
    from_ultrawork: bool,
    created_at: Time,
    updated_at: Time,
    survey: Vec<String>,
    stage: Stage,
    paused: Option<String>,
    heard: Vec<Exchange>,
    rounds: Vec<Round>,
    extra_rounds: usize,
    #[serde(skip_serializing_if = "is_default")]
    least_rounds: usize,
    /// By component, then by dimension. Convergence has one component.
    scores: BTreeMap<String, BTreeMap<String, f64>>,
    notes: Captured,
    assumptions: Vec<String>,
    milestone: Milestone,
    ready_streak: u32,
    persona_check: bool,
    unconfirmed: bool,
    draft: Option<String>,
    residual: bool,
    handoff: Option<Lane>,
    outcome: Option<Outcome>,
    revisions: u32,
    light: bool,
    consumed_by: Vec<Lane>,
    #[serde(skip_serializing_if = "is_default")]
    approval: Option<Approval>,
}

stored! {
    struct Approval of SpecApproval {
        version: String,
        text: String,
        #[serde(default, skip_serializing_if = "is_default")]
        by: Option<String>,
        channel: Channel,
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Stage {
    #[default]
    Asking,
    Review,
    Lane,
    Done,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Round {
    route: Route,
    exchanges: Vec<Exchange>,
    #[serde(default, skip_serializing_if = "is_default")]
    pressure: bool,
    components: Vec<String>,
    result: String,
}

stored! {
    struct Exchange of model::Exchange {
        question: String,
        answer: String,
        #[serde(default, skip_serializing_if = "is_default")]
        free_text: bool,
        #[serde(default, skip_serializing_if = "is_default")]
        weary: bool,
    }
}

stored! {
    #[derive(Default)]
    #[serde(default)]
    struct Captured of model::Captured {
        non_goals: Vec<String>,
        boundaries: Vec<String>,
        decisions: Vec<String>,
        reasoning: Vec<String>,
        constraints: Vec<String>,
        facts: Vec<String>,
        follow_ups: Vec<String>,
    }
}

impl From<model::Round> for Round {
    fn from(
        model::Round {
            route,
            exchanges,
            pressure,
            components,
            result,
        }: model::Round,
    ) -> Self {
        Self {
            route,
            exchanges: each(exchanges),
            pressure,
            components,
            result,
        }
    }
}

impl From<Round> for model::Round {
    fn from(
        Round {
            route,
            exchanges,
            pressure,
            components,
            result,
        }: Round,
    ) -> Self {
        Self {
            route,
            exchanges: each(exchanges),
            pressure,
            components,
            result,
        }
    }
}

impl From<model::Inquiry> for Inquiry {
    fn from(inquiry: model::Inquiry) -> Self {
        let (ledger, outcome) = match &inquiry.books {
            Books::Socratic(ledger) => (ledger.clone(), ledger.ending(&inquiry)),
            Books::Convergence(Clarity(scores)) if scores.is_empty() => (Ledger::default(), None),
            Books::Convergence(Clarity(scores)) => (
                Ledger {
                    scores: [(Ledger::MAIN.to_owned(), scores.clone())].into(),
                    ..Ledger::default()
                },
                None,
            ),
        };
        let (stage, consumed_by) = match inquiry.stage {
            model::Stage::Asking => (Stage::Asking, Vec::new()),
            model::Stage::Review => (Stage::Review, Vec::new()),
            model::Stage::Lane => (Stage::Lane, Vec::new()),
            model::Stage::Chosen | model::Stage::RoutedDirect => (Stage::Done, Vec::new()),
            model::Stage::Taken(lane) => (Stage::Done, vec![lane]),
        };
        Self {
            method: inquiry.method(),
            topic: inquiry.topic,
            slug: inquiry.slug,
            run: inquiry.run,
            profile: inquiry.profile,
            brownfield: inquiry.brownfield,
            from_ultrawork: ledger.from_ultrawork,
            created_at: inquiry.created_at,
            updated_at: inquiry.updated_at,
            survey: inquiry.survey,
            stage,
            paused: inquiry.paused,
            heard: each(inquiry.heard),
            rounds: each(inquiry.rounds),
            extra_rounds: inquiry.extra_rounds,
            least_rounds: inquiry.least_rounds,
            scores: ledger.scores,
            notes: inquiry.captured.into(),
            assumptions: inquiry.spec.assumptions,
            milestone: ledger.milestone,
            ready_streak: ledger.ready_streak,
            persona_check: ledger.persona_check,
            unconfirmed: ledger.unconfirmed,
            draft: inquiry.spec.draft,
            residual: inquiry.spec.residual,
            handoff: inquiry.spec.handoff,
            outcome,
            revisions: inquiry.spec.revisions,
            approval: inquiry.spec.approval.map(Into::into),
            light: ledger.light,
            consumed_by,
        }
    }
}

impl From<Inquiry> for model::Inquiry {
    fn from(mut stored: Inquiry) -> Self {
        let books = match stored.method {
            Method::Convergence => Books::Convergence(Clarity(
                stored.scores.remove(Ledger::MAIN).unwrap_or_default(),
            )),
            Method::Socratic => Books::Socratic(Ledger {
                scores: stored.scores,
                milestone: stored.milestone,
                ready_streak: stored.ready_streak,
                persona_check: stored.persona_check,
                unconfirmed: stored.unconfirmed,
                light: stored.light,
                from_ultrawork: stored.from_ultrawork,
            }),
        };
        let stage = match (stored.stage, stored.consumed_by.first()) {
            (Stage::Asking, _) => model::Stage::Asking,
            (Stage::Review, _) => model::Stage::Review,
            (Stage::Lane, _) => model::Stage::Lane,
            (Stage::Done, Some(&lane)) => model::Stage::Taken(lane),
            (Stage::Done, None) if stored.outcome == Some(Outcome::RoutedDirect) => {
                model::Stage::RoutedDirect
            }
            (Stage::Done, None) => model::Stage::Chosen,
        };
        Self {
            topic: stored.topic,
            slug: stored.slug,
            run: stored.run,
            profile: stored.profile,
            brownfield: stored.brownfield,
            survey: stored.survey,
            created_at: stored.created_at,
            updated_at: stored.updated_at,
            books,
            stage,
            paused: stored.paused,
            heard: each(stored.heard),
            rounds: each(stored.rounds),
            extra_rounds: stored.extra_rounds,
            least_rounds: stored.least_rounds,
            captured: stored.notes.into(),
            spec: Spec {
                draft: stored.draft,
                assumptions: stored.assumptions,
                residual: stored.residual,
                handoff: stored.handoff,
                revisions: stored.revisions,
                approval: stored.approval.map(Into::into),
            },
        }
    }
}
