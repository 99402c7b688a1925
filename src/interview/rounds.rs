//! Starting an interview, recording answers, and counting rounds. A round counts only if the hooks
//! saw its answer.

use super::record::add_new;
use super::{
    Captured, Cause, Clarity, Exchange, Interview, Ledger, Milestone, Owed, Round, Scores, Spec,
    Stage, guidance, socratic, standing,
};
use crate::interview::record;
use crate::model::{Error, Event, Message, Method, Outbox, Profile, Result, Route, Time, redact};
use crate::request::{self, Size};
use crate::say;

const MAX_UNUSED_ANSWERS: usize = 8;
const MAX_COMPONENTS: usize = 12;
const MAX_CANDIDATES: usize = 3;

/// What `interview start` is told, and what was found in the project.
#[derive(Clone, Debug, Default)]
pub struct Opening {
    /// Redacted.
    pub topic: String,
    pub slug: String,
    pub method: Method,
    pub profile: Option<Profile>,
    pub brownfield: bool,
    pub from_ultrawork: bool,
    pub survey: Vec<String>,
}

/// Returns the new interview and what is owed from now on. Nothing is owed if the request needs no
/// questions.
pub fn start(
    opening: Opening,
    due: Option<Owed>,
    session: &str,
    now: Time,
) -> (Interview, Option<Owed>) {
    let request = request::read(&opening.topic);
    let is_socratic = opening.method == Method::Socratic;
    let by_size = match request.size {
        _ if is_socratic && due.as_ref().is_some_and(Owed::is_high_risk) => Profile::Deep,
        Size::Small => Profile::Quick,
        Size::Medium => Profile::Standard,
        Size::Large => Profile::Deep,
    };
    let is_concrete =
        !request.topic.files.is_empty() && request.vague.is_none() && request.doubt.is_none();
    let cause = match request.high_risk {
        Some((risk, _)) => Some(Cause::HighRisk(risk)),
        None if is_socratic && is_concrete => None,
        None => Some(Cause::Started),
    };
    let owed = match due {
        Some(due) => Some(Owed::binding(due.cause, &due.request)),
        None => cause.map(|cause| Owed::binding(cause, &opening.topic)),
    };
    let interview = Interview {
        topic: opening.topic,
        slug: opening.slug,
        run: session.to_owned(),
        profile: opening.profile.unwrap_or(by_size),
        brownfield: opening.brownfield,
        survey: opening.survey,
        created_at: now,
        updated_at: now,
        scores: match opening.method {
            Method::Convergence => Scores::Convergence(Clarity::default()),
            Method::Socratic => Scores::Socratic(Ledger {
                from_ultrawork: opening.from_ultrawork,
                ..Ledger::default()
            }),
        },
        stage: if owed.is_some() {
            Stage::Asking
        } else {
            Stage::RoutedDirect
        },
        paused: None,
        heard: Vec::new(),
        rounds: Vec::new(),
        extra_rounds: 0,
        least_rounds: 0,
        captured: Captured::default(),
        spec: Spec::default(),
    };
    (interview, owed)
}

/// Keeps a real answer for the next round. It also ends a pause.
pub fn record_answer(
    interview: &mut Interview,
    question: &str,
    answer: &str,
    free_text: bool,
    out: &mut Outbox,
) {
    if !interview.is_open() {
        return;
    }
    let answer = redact::for_storage(answer, 1500);
    let weary = free_text && (answer.chars().count() <= 4 || request::read(&answer).delegates);
    if interview.heard.len() >= MAX_UNUSED_ANSWERS {
        interview.heard.remove(0);
    }
    interview.heard.push(Exchange {
        question: redact::for_storage(question, 500),
        answer,
        free_text,
        weary,
    });
    interview.paused = None;
    out.log(Event::AnswerHeard);
}

/// Source stays blocked, but Stop no longer makes the agent ask. `until` must be redacted already.
pub fn pause(interview: &mut Interview, until: Message, out: &mut Outbox) -> Result<()> {
    if !interview.is_open() {
        return Err(Error::new(
            "The interview is closed.",
            guidance::next_step(interview),
        ));
    }
    interview.paused = Some(say::in_english(&until));
    out.announce(say::interview_paused(&until));
    out.log(Event::InterviewPaused { cause: until });
    Ok(())
}

/// What `interview round` is told.
#[derive(Clone, Debug)]
pub struct RoundInput {
    /// Each as `NAME=VALUE`.
    pub scores: Vec<String>,
    pub pressure: bool,
    pub route: Route,
    pub captured: Captured,
    /// The persona check's questions, each as `DIMENSION=TEXT`, the asked one first.
    pub candidates: Vec<String>,
}

struct Score {
    component: String,
    dimension: &'static str,
    value: f64,
}

pub fn round(interview: &mut Interview, input: &RoundInput, out: &mut Outbox) -> Result<()> {
    let scores = input
        .scores
        .iter()
        .map(|score| parse_score(interview, score))
        .collect::<Result<Vec<_>>>()?;
    if let Some(cause) = why_not_counted(interview, input) {
        return Err(Error::new(cause, guidance::next_step(interview)));
    }
    let discarded = discarded_candidates(interview, &input.candidates)?;
    let mut components: Vec<_> = scores.iter().map(|score| score.component.clone()).collect();
    components.dedup();
    enter_scores(&mut interview.scores, scores)?;

    let exchanges = if needs_answer(input.route) {
        std::mem::take(&mut interview.heard)
    } else {
        Vec::new()
    };
    let has_new_decision = interview.captured.add(&input.captured)?;
    if input.captured.decisions.is_empty() {
        interview.captured.keep_typed(&exchanges)?;
    }
    add_new(&mut interview.captured.follow_ups, &discarded)?;
    if let Scores::Socratic(ledger) = &mut interview.scores
        && !input.route.is_fact_derived()
    {
        ledger.unconfirmed =
            has_new_decision && exchanges.iter().any(|exchange| exchange.free_text);
    }
    let round = Round {
        route: input.route,
        exchanges,
        pressure: input.pressure,
        components,
        result: String::new(),
    };
    interview.rounds.push(round);
    update_stage(interview, has_new_decision);

    let summary = standing::summary(interview);
    if let Some(round) = interview.rounds.last_mut() {
        round.result = say::in_english(&summary);
    }
    out.log(Event::InterviewRound {
        route: input.route,
        result: summary.clone(),
    });
    out.announce(summary);
    if input.route == Route::CodeFact {
        for fact in &input.captured.facts {
            out.announce(say::taken_from_code(redact::for_storage(fact, 200)));
        }
    }
    out.messages.notices.extend(standing::caveats(interview));
    Ok(())
}

fn enter_scores(scores: &mut Scores, given: Vec<Score>) -> Result<()> {
    for score in given {
        let by_dimension = match scores {
            Scores::Convergence(clarity) => &mut clarity.0,
            Scores::Socratic(ledger) => ledger.scores.entry(score.component).or_default(),
        };
        by_dimension.insert(score.dimension.to_owned(), score.value);
    }
    if let Scores::Socratic(ledger) = scores
        && ledger.scores.len() > MAX_COMPONENTS
    {
        let cause = format!("A ledger has at most {MAX_COMPONENTS} components.");
        return Err(Error::usage(cause, "Merge some."));
    }
    Ok(())
}

/// Sets the stage and the milestone after a round. A new decision restarts the streak of `ready`.
fn update_stage(interview: &mut Interview, has_new_decision: bool) {
    let mut is_cut_short = false;
    match &interview.scores {
        Scores::Convergence(clarity) => {
            is_cut_short = interview.is_at_cap() && !clarity.missing(interview).is_empty()
        }
        Scores::Socratic(ledger) => {
            let milestone = ledger.reached(interview);
            interview.scores = Scores::Socratic(Ledger {
                milestone,
                persona_check: milestone != ledger.milestone && interview.profile != Profile::Quick,
                ready_streak: if milestone == Milestone::Ready && !has_new_decision {
                    ledger.ready_streak + 1
                } else {
                    0
                },
                ..ledger.clone()
            });
        }
    }
    interview.stage = if is_cut_short {
        Stage::Review
    } else {
        Stage::Asking
    };
    interview.spec.residual = is_cut_short;
}

fn parse_score(interview: &Interview, score: &str) -> Result<Score> {
    let is_socratic = interview.method() == Method::Socratic;
    let (name, value) = score.split_once('=').unwrap_or((score, ""));
    let name = name.trim().to_lowercase().replace('_', "-");
    let (component, name) = match name.rsplit_once(['.', ':', '/']) {
        Some(qualified) if is_socratic => qualified,
        _ => (Ledger::MAIN, name.as_str()),
    };
    let dimensions = standing::dimensions(interview);
    let Some(&dimension) = dimensions.iter().find(|dimension| **dimension == name) else {
        let cause = format!("`{name}` is not a dimension of this interview.");
        return Err(Error::usage(cause, say::choose_from(name, &dimensions)));
    };
    let value: f64 = value.trim().parse().unwrap_or(f64::NAN);
    let fits = if is_socratic {
        (0.0..=5.0).contains(&value) && value.fract() == 0.0
    } else {
        (0.0..=1.0).contains(&value)
    };
    if !fits {
        let scale = if is_socratic {
            "a whole number from 0 (clear) to 5 (blocking)"
        } else {
            "a number from 0 (unknown) to 1 (clear)"
        };
        return Err(Error::usage(
            format!("`{score}` is out of range."),
            format!("Use {name}=VALUE, with {scale}."),
        ));
    }
    Ok(Score {
        component: redact::for_storage(component, 40),
        dimension,
        value,
    })
}

/// `code-confirmation` needs the person's answer too, though the rhythm guard counts it as a fact.
fn needs_answer(route: Route) -> bool {
    !matches!(route, Route::CodeFact | Route::ExternalResearch)
}

/// Why the round cannot count now. None if it can.
fn why_not_counted(interview: &Interview, input: &RoundInput) -> Option<&'static str> {
    let from_facts = input.route.is_fact_derived();
    let cause = if !interview.is_open() {
        "The interview is closed."
    } else if interview.paused.is_some() {
        "No round counts during a pause."
    } else if interview.is_at_cap() {
        "The round cap is reached."
    } else if from_facts && interview.method() == Method::Convergence {
        "Every round of the convergence method needs the person's answer; use --route \
         user-judgment or code-plus-judgment."
    } else if from_facts && interview.fact_streak() >= socratic::RHYTHM_LIMIT {
        "Rhythm guard: three rounds in a row came from facts; use --route user-judgment or \
         code-plus-judgment."
    } else if from_facts && (input.pressure || !input.captured.decisions.is_empty()) {
        "Facts say what exists; --decision and --pressure need the person, on route \
         user-judgment or code-plus-judgment."
    } else if from_facts
        && !input
            .captured
            .facts
            .iter()
            .all(|fact| record::names_path(fact))
    {
        "A fact needs its source: the path of a file or, from research, an address."
    } else if needs_answer(input.route) && interview.heard.is_empty() {
        "A round needs a real answer, and the hooks have seen none since the last round."
    } else if input.pressure && interview.rounds_asked() == 0 {
        "--pressure tests an earlier answer, and this is the first round. Run it again without."
    } else {
        return None;
    };
    Some(cause)
}

/// The persona check's questions that were not asked, which become open questions.
fn discarded_candidates(interview: &Interview, candidates: &[String]) -> Result<Vec<String>> {
    let may_check = matches!(&interview.scores, Scores::Socratic(ledger) if ledger.persona_check);
    if !candidates.is_empty() && !may_check {
        let cause = "A persona check follows only a change of milestone, in a standard or deep \
            socratic interview.";
        return Err(Error::new(cause, "Leave out --candidate."));
    }
    if candidates.len() > MAX_CANDIDATES {
        let cause = format!("A persona check has at most {MAX_CANDIDATES} candidates.");
        return Err(Error::usage(cause, "Keep the strongest."));
    }
    let mut tagged = Vec::new();
    for candidate in candidates {
        let (dimension, question) = candidate.split_once('=').unwrap_or_default();
        if !socratic::DIMENSIONS.contains(&dimension) {
            return Err(Error::usage(
                "A candidate is DIMENSION=TEXT.",
                say::choose_from(dimension, &socratic::DIMENSIONS),
            ));
        }
        tagged.push(format!("[{dimension}] {question}"));
    }
    Ok(tagged.into_iter().skip(1).collect())
}
