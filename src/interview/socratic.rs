//! The socratic method: a ledger of ambiguity from 0 to 5 for each component, milestones, and the rhythm guard.

use serde::{Deserialize, Serialize};

use super::{Inquiry, Outcome, Profile, Route, Stage, convergence};

pub const DIMENSIONS: [&str; 7] = ["value", "users", "io", "constraints", "acceptance", "integration", "failures"];

/// Fact-derived rounds in a row, after which the person must be asked.
pub const RHYTHM_LIMIT: usize = 3;
/// Rounds in a row for which the milestone must be `ready`.
const READY_ROUNDS: u32 = 2;
/// Rounds in a row on one component, after which another has its turn.
const ZOOM_OUT_AFTER: usize = 3;

const MINOR: f64 = 2.0;
const BLOCKING: f64 = 4.0;
const UNSCORED: f64 = 5.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Milestone {
    #[default]
    Initial,
    Progress,
    Refined,
    Ready,
}

/// One line of the ledger.
#[derive(Clone, Copy, Debug)]
pub struct Entry<'a> {
    pub component: &'a str,
    pub dimension: &'static str,
    pub score: f64,
}

impl Entry<'_> {
    /// As `--score` takes it.
    pub fn name(&self) -> String {
        if self.component == convergence::COMPONENT {
            self.dimension.into()
        } else {
            format!("{}.{}", self.component, self.dimension)
        }
    }
}

pub fn ledger(inquiry: &Inquiry) -> Vec<Entry<'_>> {
    let components =
        inquiry.scores.keys().map(String::as_str).chain(inquiry.scores.is_empty().then_some(convergence::COMPONENT));
    let entry = |component, dimension| {
        let score = inquiry.scores.get(component).and_then(|scores| scores.get(dimension)).copied();
        Entry { component, dimension, score: score.unwrap_or(UNSCORED) }
    };
    components.flat_map(|component| DIMENSIONS.map(|dimension| entry(component, dimension))).collect()
}

/// The entry to ask about next. One component must not crowd out the others.
pub fn weakest(inquiry: &Inquiry) -> String {
    let ledger = ledger(inquiry);
    let mut recent = inquiry.rounds.iter().rev().take(ZOOM_OUT_AFTER).map(|round| round.components.as_slice());
    let dwelt_on = recent
        .next()
        .filter(|first| first.len() == 1 && recent.filter(|other| other == first).count() + 1 == ZOOM_OUT_AFTER);
    let crowds =
        |entry: &Entry| inquiry.profile != Profile::Quick && dwelt_on.is_some_and(|one| one == [entry.component]);
    let worst =
        |entries: Vec<&Entry>| entries.into_iter().rev().max_by(|a, b| a.score.total_cmp(&b.score)).map(Entry::name);
    let others = ledger.iter().filter(|entry| !crowds(entry) && entry.score > MINOR).collect();
    worst(others).or_else(|| worst(ledger.iter().collect())).unwrap_or_default()
}

pub fn risks(inquiry: &Inquiry) -> Vec<String> {
    ledger(inquiry)
        .iter()
        .filter(|entry| entry.score > MINOR)
        .map(|entry| format!("{} ({})", entry.name(), entry.score))
        .collect()
}

pub fn fact_streak(inquiry: &Inquiry) -> usize {
    inquiry.rounds.iter().rev().take_while(|round| round.route.is_fact_derived()).count()
}

fn has_facts(inquiry: &Inquiry) -> bool {
    let from_code = |route| matches!(route, Route::CodeFact | Route::CodeConfirmation | Route::CodePlusJudgment);
    !inquiry.brownfield || !inquiry.notes.facts.is_empty() || inquiry.rounds.iter().any(|round| from_code(round.route))
}

pub fn milestone(inquiry: &Inquiry) -> Milestone {
    let ledger = ledger(inquiry);
    let worst =
        |wanted: &[&str]| ledger.iter().filter(|e| wanted.contains(&e.dimension)).map(|e| e.score).fold(0.0, f64::max);
    let floors_hold =
        worst(&["value", "constraints", "acceptance"]) <= MINOR && inquiry.rounds_asked() > 0 && has_facts(inquiry);
    let mostly_captured = ledger.iter().filter(|entry| entry.score < BLOCKING).count() * 2 > ledger.len();
    if floors_hold && worst(&DIMENSIONS) < BLOCKING {
        Milestone::Ready
    } else if mostly_captured && worst(&["value", "constraints", "acceptance"]) < BLOCKING {
        Milestone::Refined
    } else if mostly_captured {
        Milestone::Progress
    } else {
        Milestone::Initial
    }
}

/// The entries scored 4 or 5, with which no spec is final.
pub fn blocking(inquiry: &Inquiry) -> Option<String> {
    let names: Vec<_> = ledger(inquiry).iter().filter(|entry| entry.score >= BLOCKING).map(Entry::name).collect();
    (!names.is_empty()).then(|| t!("still scored 4 or 5: {}", "4 または 5 のままの項目: {}", names.join(", ")))
}

/// The conditions of closing, as far as the books show them, that do not hold.
pub fn missing(inquiry: &Inquiry) -> Vec<String> {
    let (thorough, streak) = (inquiry.profile != Profile::Quick, inquiry.ready_streak);
    let conditions = [
        (
            inquiry.rounds_asked() > 0,
            t!("the person has not been asked anything", "ユーザーにまだ何も質問していません"),
        ),
        (
            has_facts(inquiry),
            t!(
                "no fact from the code is recorded (--route code-fact --fact)",
                "コード上の事実が未記録です (--route code-fact --fact)"
            ),
        ),
        (
            !thorough || !inquiry.unconfirmed,
            t!("a captured decision awaits the person's confirmation", "記録した決定がユーザーに未確認です"),
        ),
        (
            !thorough || streak >= READY_ROUNDS,
            t!(
                "`ready` (value, constraints and acceptance at most 2) has held for {streak} of {READY_ROUNDS} rounds",
                "`ready`（value、constraints、acceptance が 2 以下）の連続回数が {streak}/{READY_ROUNDS} です"
            ),
        ),
    ];
    blocking(inquiry)
        .into_iter()
        .chain(conditions.into_iter().filter(|(holds, _)| !holds).map(|(_, lack)| lack))
        .collect()
}

/// The phase of the state machine.
pub fn phase(inquiry: &Inquiry) -> &'static str {
    match inquiry.stage {
        _ if inquiry.outcome == Some(Outcome::RoutedDirect) => "ROUTE",
        Stage::Asking if inquiry.rounds.is_empty() && inquiry.brownfield => "CONTEXT",
        Stage::Asking if missing(inquiry).is_empty() => "CLOSURE",
        Stage::Asking => "INTERVIEW",
        Stage::Review | Stage::Lane | Stage::Done => "APPROVAL",
    }
}

pub fn outcome(inquiry: &Inquiry) -> Option<Outcome> {
    inquiry.paused.as_ref().map(|_| Outcome::Paused).or(inquiry.outcome)
}
