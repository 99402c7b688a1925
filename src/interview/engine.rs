//! Starting an interview, hearing answers, and counting rounds. A round counts only on an answer that the hooks saw.

use super::gate::{self, Cause, Owed};
use super::inquiry::note;
use super::socratic::{self, Milestone};
use super::{Exchange, Inquiry, InterviewGate, Method, Notes, Outcome, Profile, Round, Route, Stage};
use super::{convergence, progress, save};
use crate::model::error::{Error, Result};
use crate::model::redact;
use crate::model::text;
use crate::request::{self, Size};
use crate::snapshot::Snapshot;
use crate::store::Record;

const MAX_HEARD: usize = 8;
const MAX_COMPONENTS: usize = 12;
const MAX_CANDIDATES: usize = 3;

/// What `interview start` is told, and what the preflight found.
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

pub fn start(snap: &mut Snapshot, opening: Opening) -> Result<()> {
    if let Some(open) = super::current(snap).filter(|inquiry| inquiry.is_open() && !inquiry.rounds.is_empty()) {
        return Err(Error::new(
            format!("The interview on \"{}\" is still open.", open.topic),
            progress::next_step(open),
        ));
    }
    let Opening { topic, slug, method, profile, brownfield, from_ultrawork, survey } = opening;
    let request = request::read(&topic);
    gate::end_exception(snap);
    let due = gate::due(snap).cloned();
    let profile = profile.unwrap_or(match request.size {
        _ if method == Method::Socratic && due.as_ref().is_some_and(Owed::is_high_risk) => Profile::Deep,
        Size::Small => Profile::Quick,
        Size::Medium => Profile::Standard,
        Size::Large => Profile::Deep,
    });
    let (run, created_at) = (snap.session.clone(), snap.now);
    let mut inquiry = Inquiry {
        topic,
        slug,
        run,
        method,
        profile,
        brownfield,
        from_ultrawork,
        created_at,
        survey,
        ..Inquiry::default()
    };
    let is_concrete = !request.topic.files.is_empty() && request.vague.is_none() && request.doubt.is_none();
    if method == Method::Socratic && is_concrete && due.is_none() && request.high_risk.is_none() {
        (inquiry.stage, inquiry.outcome) = (Stage::Done, Some(Outcome::RoutedDirect));
    } else {
        let cause = request.high_risk.map_or(Cause::Started, |(risk, _)| Cause::HighRisk(risk));
        let owed = due.unwrap_or_else(|| Owed { cause, request: text::clip(&inquiry.topic, 200) });
        snap.session_mut().interview = Some(InterviewGate::owing(owed));
        snap.brief(progress::primer(&inquiry));
    }
    let field = inquiry.project_type();
    let (method, profile) = (text::name_of(method), text::name_of(profile));
    snap.tell(t!(
        "Interview `{}`: {method}, {profile}, {field}.",
        "インタビュー `{}`: {method}、{profile}、{field}。",
        inquiry.slug
    ));
    snap.log(
        Record::new("interview_started")
            .with("request", &inquiry.topic)
            .with("method", method)
            .with("profile", profile),
    );
    save(snap, inquiry);
    Ok(())
}

/// Keeps a real answer for the next round. It also ends a pause.
pub fn hear(snap: &mut Snapshot, question: &str, answer: &str, free_text: bool) {
    let Some(inquiry) = snap.session_mut().inquiry.as_mut().filter(|inquiry| inquiry.is_open()) else { return };
    let answer = redact::keep(answer, 1500);
    let weary = free_text && (answer.chars().count() <= 4 || request::read(&answer).delegates);
    if inquiry.heard.len() >= MAX_HEARD {
        inquiry.heard.remove(0);
    }
    inquiry.heard.push(Exchange { question: redact::keep(question, 500), answer, free_text, weary });
    inquiry.paused = None;
    snap.log(Record::new("answer_heard"));
}

/// What `interview round` is told.
#[derive(Clone, Debug, clap::Args)]
pub struct Entry {
    /// A dimension's score; repeat it for each one that changed
    #[arg(long = "score", value_name = "NAME=VALUE", required = true, num_args = 1.., value_delimiter = ',')]
    pub scores: Vec<String>,
    /// This round tested an earlier answer: asked for evidence, exposed an assumption or forced a trade-off
    #[arg(long)]
    pub pressure: bool,
    /// Where the answer came from; the last three need no answer, and are for the socratic method only
    #[arg(long, value_enum, default_value_t)]
    pub route: Route,
    #[command(flatten)]
    pub notes: Notes,
    /// A question from the persona check; at most 3, the asked one first
    #[arg(long = "candidate", value_name = "DIMENSION=TEXT")]
    pub candidates: Vec<String>,
}

pub fn round(snap: &mut Snapshot, entry: &Entry) -> Result<()> {
    let mut inquiry = super::require(snap)?.clone();
    let scores = entry.scores.iter().map(|score| parse_score(&inquiry, score)).collect::<Result<Vec<_>>>()?;
    check_order(&inquiry, entry)?;
    let discarded = discarded_candidates(&inquiry, &entry.candidates)?;

    let mut components: Vec<_> = scores.iter().map(|(component, ..)| component.clone()).collect();
    components.dedup();
    for (component, dimension, value) in scores {
        inquiry.scores.entry(component).or_default().insert(dimension.to_owned(), value);
    }
    if inquiry.scores.len() > MAX_COMPONENTS {
        return Err(Error::usage(format!("A ledger has at most {MAX_COMPONENTS} components."), "Merge some."));
    }
    let uses_answer = !matches!(entry.route, Route::CodeFact | Route::ExternalResearch);
    let exchanges = if uses_answer { std::mem::take(&mut inquiry.heard) } else { Vec::new() };
    let decided = inquiry.notes.add(&entry.notes);
    note(&mut inquiry.notes.follow_ups, &discarded);
    if !entry.route.is_fact_derived() {
        inquiry.unconfirmed = decided && exchanges.iter().any(|exchange| exchange.free_text);
    }
    inquiry.rounds.push(Round {
        route: entry.route,
        exchanges,
        pressure: entry.pressure,
        components,
        result: String::new(),
    });
    (inquiry.stage, inquiry.residual) = (Stage::Asking, false);
    if inquiry.method == Method::Socratic {
        let milestone = socratic::milestone(&inquiry);
        inquiry.persona_check = milestone != inquiry.milestone && inquiry.profile != Profile::Quick;
        inquiry.ready_streak = if milestone == Milestone::Ready && !decided { inquiry.ready_streak + 1 } else { 0 };
        inquiry.milestone = milestone;
    } else if inquiry.is_at_cap() && !progress::missing(&inquiry).is_empty() {
        (inquiry.stage, inquiry.residual) = (Stage::Review, true);
    }

    let standing = progress::standing(&inquiry);
    inquiry.rounds.last_mut().into_iter().for_each(|round| round.result = standing.clone());
    snap.log(Record::new("interview_round").with("route", entry.route).with("result", &standing));
    snap.announce(standing);
    for fact in entry.notes.facts.iter().filter(|_| entry.route == Route::CodeFact) {
        snap.announce(t!(
            "Taken from the code; say so if it is wrong: {}",
            "コードから確認しました（誤りがあれば指摘してください）: {}",
            redact::keep(fact, 200)
        ));
    }
    snap.out.messages.notices.extend(progress::report(&inquiry).lines().skip(1).map(str::to_owned));
    save(snap, inquiry);
    Ok(())
}

/// The component, the dimension and the value.
fn parse_score(inquiry: &Inquiry, score: &str) -> Result<(String, &'static str, f64)> {
    let dimensions = progress::dimensions(inquiry);
    let is_socratic = inquiry.method == Method::Socratic;
    let (name, value) = score.split_once('=').unwrap_or((score, ""));
    let name = name.trim().to_lowercase().replace('_', "-");
    let (component, name) =
        name.rsplit_once(['.', ':', '/']).filter(|_| is_socratic).unwrap_or((convergence::COMPONENT, &name));
    let Some(dimension) = dimensions.iter().find(|dimension| **dimension == name) else {
        return Err(Error::usage(
            format!("`{name}` is not a dimension of this interview."),
            text::choose_from(name, &dimensions),
        ));
    };
    let (fits, scale): (fn(&f64) -> bool, _) = if is_socratic {
        (|value| (0.0..=5.0).contains(value) && value.fract() == 0.0, "a whole number from 0 (clear) to 5 (blocking)")
    } else {
        (|value| (0.0..=1.0).contains(value), "a number from 0 (unknown) to 1 (clear)")
    };
    let value = value.trim().parse().ok().filter(fits);
    let value = value.ok_or_else(|| {
        Error::usage(format!("`{score}` is out of range."), format!("Use {name}=VALUE, with {scale}."))
    })?;
    Ok((redact::keep(component, 40), dimension, value))
}

fn check_order(inquiry: &Inquiry, entry: &Entry) -> Result<()> {
    let from_facts = entry.route.is_fact_derived();
    let cause = if !inquiry.is_open() {
        "The interview is closed."
    } else if inquiry.paused.is_some() {
        "No round counts during a pause."
    } else if inquiry.is_at_cap() {
        "The round cap is reached."
    } else if from_facts && inquiry.method == Method::Convergence {
        "Every round of the convergence method needs the person's answer; use --route user-judgment or code-plus-judgment."
    } else if from_facts && socratic::fact_streak(inquiry) >= socratic::RHYTHM_LIMIT {
        "Rhythm guard: three rounds in a row came from facts; use --route user-judgment or code-plus-judgment."
    } else if from_facts && (entry.pressure || !entry.notes.decisions.is_empty()) {
        "Facts say what exists; --decision and --pressure need the person, on route user-judgment or code-plus-judgment."
    } else if !from_facts && inquiry.heard.is_empty() {
        "A round needs a real answer, and the hooks have seen none since the last round."
    } else if entry.pressure && inquiry.rounds_asked() == 0 {
        "--pressure tests an earlier answer, and this is the first round. Run it again without."
    } else {
        return Ok(());
    };
    Err(Error::new(cause, progress::next_step(inquiry)))
}

/// The persona check's questions that were not asked, which become open questions.
fn discarded_candidates(inquiry: &Inquiry, candidates: &[String]) -> Result<Vec<String>> {
    if !candidates.is_empty() && !inquiry.persona_check {
        let cause = "A persona check follows only a change of milestone, in a standard or deep socratic interview.";
        return Err(Error::new(cause, "Leave out --candidate."));
    }
    if candidates.len() > MAX_CANDIDATES {
        return Err(Error::usage(
            format!("A persona check has at most {MAX_CANDIDATES} candidates."),
            "Keep the strongest.",
        ));
    }
    let tagged = candidates.iter().map(|candidate| match candidate.split_once('=') {
        Some((dimension, question)) if socratic::DIMENSIONS.contains(&dimension) => {
            Ok(format!("[{dimension}] {question}"))
        }
        other => {
            let choices = text::choose_from(other.map_or("", |(dimension, _)| dimension), &socratic::DIMENSIONS);
            Err(Error::usage("A candidate is DIMENSION=TEXT.", choices))
        }
    });
    Ok(tagged.collect::<Result<Vec<_>>>()?.into_iter().skip(1).collect())
}

/// Source stays closed; Stop no longer presses the agent to ask.
pub fn pause(snap: &mut Snapshot, until: &str) -> Result<()> {
    let mut inquiry = super::require(snap)?.clone();
    if !inquiry.is_open() {
        return Err(Error::new("The interview is closed.", progress::next_step(&inquiry)));
    }
    let until = redact::keep(until.trim_end_matches('.'), 200);
    snap.log(Record::new("interview_paused").with("cause", &until));
    snap.announce(t!(
        "The interview is paused: {until}. Your next answer resumes it.",
        "インタビューを一時停止しました: {until}。次の回答で再開します。"
    ));
    inquiry.paused = Some(until);
    save(snap, inquiry);
    Ok(())
}

/// Ends a pause. With no open interview of its own, the session takes over the latest of another's.
pub fn resume(snap: &mut Snapshot) -> Result<()> {
    if !super::current(snap).is_some_and(Inquiry::is_open) {
        let open =
            |session: &crate::store::Session| session.inquiry.as_ref().filter(|i| i.is_open()).map(|i| i.updated_at);
        let latest =
            snap.state.ledger.sessions.values_mut().filter(|session| open(session).is_some()).max_by_key(|s| open(s));
        let Some(other) = latest else {
            return Err(Error::new("No interview is open.", "Begin one with `ccc-hook interview start TOPIC`."));
        };
        // The other session's gate stays closed: nothing was answered there.
        let (inquiry, gate) = (other.inquiry.take(), other.interview.clone());
        let high_risk = gate::due(snap).is_some_and(Owed::is_high_risk);
        let session = snap.session_mut();
        session.inquiry = inquiry;
        session.interview = session.interview.take().filter(|_| high_risk).or(gate);
    }
    let inquiry = Inquiry { paused: None, ..super::require(snap)?.clone() };
    snap.log(Record::new("interview_resumed").with("request", &inquiry.topic));
    snap.tell(progress::report(&inquiry));
    snap.brief(progress::primer(&inquiry));
    save(snap, inquiry);
    Ok(())
}
