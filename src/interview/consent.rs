//! The person's part in closing an interview: approving its spec, and choosing the lane.
//!
//! `on_disk` is the present text of the spec's file. The person consents to that text, so it must
//! be the one that passed the checks.

use super::closing::{check_lane, lanes};
use super::draft::Draft;
use super::{Interview, Owed, Scores, Stage, artifacts, standing};
use crate::documents::{markdown, spec};
use crate::model::{
    Answer, Choice, Consent, Error, Event, Gate, Lane, Message, Outbox, Question, Result, text,
};
use crate::say::room::{ROOM, listed};
use crate::{request, say};

fn check_unchanged(interview: &Interview, on_disk: Option<&str>) -> Result<()> {
    if !interview.is_under_review() {
        return Ok(());
    }
    let checked = markdown::normalised(&artifacts::spec(interview));
    if on_disk.map(markdown::normalised) == Some(checked) {
        return Ok(());
    }
    Err(Error::new(
        say::spec_changed(interview.spec_path()),
        say::close_again(interview.spec_path()),
    ))
}

/// The question for an interview that awaits the person.
pub fn question(
    interview: &Interview,
    due: Option<&Owed>,
    on_disk: Option<&str>,
    criteria_headings: &[String],
) -> Result<Question> {
    check_unchanged(interview, on_disk)?;
    let spec = on_disk.map_or_else(|| artifacts::spec(interview), markdown::normalised);
    // The version is part of the question, so an answer to an earlier spec approves nothing.
    let version = format!(
        "{} {} {spec}",
        interview.created_at, interview.spec.revisions
    );
    let version = text::short_digest(version, 12);
    let heading = say::interview_spec_is(&interview.topic, interview.spec_path(), version);
    let content = what_is_approved(interview, &spec, criteria_headings);
    Ok(match interview.stage {
        Stage::Lane if interview.is_open() => lane_question(interview, heading),
        Stage::Lane => lane_question(interview, heading.then(content)),
        _ => review_question(interview, due, heading, content),
    })
}

/// The criteria, and what the person typed, so that they can see whether those cover it.
fn what_is_approved(interview: &Interview, text: &str, criteria_headings: &[String]) -> Message {
    let criteria: Vec<_> = spec::criteria(text, criteria_headings)
        .iter()
        .map(|criterion| format!("{}: {}", criterion.id, text::clip(&criterion.text, 400)).into())
        .collect();
    let typed: Vec<_> = interview
        .captured
        .verbatim
        .iter()
        .map(Message::from)
        .collect();
    let criteria =
        (!criteria.is_empty()).then(|| say::its_criteria(listed(criteria, ROOM * 2 / 3)));
    let typed = (!typed.is_empty()).then(|| say::you_also_typed(listed(typed, ROOM / 3)));
    Message::from(criteria).then(typed)
}

fn lane_question(interview: &Interview, heading: Message) -> Question {
    let mut options: Vec<_> = lanes(interview)
        .into_iter()
        .map(|lane| lane_choice(interview, lane))
        .collect();
    if interview.is_open() {
        options.push(Choice::new(say::not_now(), say::not_now_effect()));
        let text = Message::lines([heading, say::which_approach()]);
        return Question::new(say::lane_header(), text, options);
    }
    // Convergence has closed already, and choosing its lane also passes Gate 1.
    let text = Message::lines([heading, say::approve_and_which_approach()]);
    Question::new(say::gate_header(Gate::Spec.number()), text, options)
}

fn review_question(
    interview: &Interview,
    due: Option<&Owed>,
    heading: Message,
    content: Message,
) -> Question {
    let mut lines = vec![heading];
    if let Some(owed) = due
        && owed.is_high_risk()
    {
        lines.push(say::note_that(owed.why()));
    }
    if let Some(draft) = &interview.spec.draft
        && let Some(goal) = Draft::new(draft).goal()
    {
        lines.push(say::the_goal(goal));
    }
    let decisions = &interview.captured.decisions;
    if !decisions.is_empty() {
        lines.extend([say::you_decided(), Message::bullets(decisions)]);
    }
    let assumptions = &interview.spec.assumptions;
    if !assumptions.is_empty() {
        lines.extend([say::would_assume(), Message::bullets(assumptions)]);
    }
    let missing = standing::missing(interview);
    if interview.spec.residual && !missing.is_empty() {
        lines.extend([say::residual_risk(), Message::bullets(missing)]);
    }

    let options = say::approval_options(Choice::new(say::approve(), say::questions_end()));
    let text = Message::lines([Message::lines(lines).then(content), say::do_you_approve()]);
    Question::new(say::spec_review_header(), text, options)
}

fn lane_choice(interview: &Interview, lane: Lane) -> Choice {
    let (label, description) = match lane {
        Lane::Ralplan => (say::lane_ralplan_label(), say::lane_ralplan()),
        Lane::Ralph => (say::lane_ralph_label(), say::lane_ralph()),
        Lane::Team => (say::lane_team_label(), say::lane_team()),
        Lane::Ultrawork => (say::lane_ultrawork_label(), say::lane_ultrawork()),
        Lane::RefineFurther => (say::lane_refine_label(), say::lane_refine()),
    };
    if interview.spec.handoff == Some(lane) {
        return Choice::new(say::recommended(label), description);
    }
    Choice::new(label, description)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    Approve(Option<Lane>),
    RequestChanges,
    Later,
    /// Whatever is typed in place of a click.
    Correction,
}

/// What the person means by an answer to [`question`].
pub fn meaning(interview: &Interview, answer: &Answer) -> Meaning {
    match (interview.stage, answer.chosen()) {
        // A typed "yes" approves nothing, and corrects nothing either.
        (_, None) if request::read(answer.words.as_deref().unwrap_or_default()).assents => {
            Meaning::Later
        }
        (_, None) => Meaning::Correction,
        (Stage::Review, Some(0)) => Meaning::Approve(None),
        (Stage::Review, Some(1)) => Meaning::RequestChanges,
        (Stage::Lane, Some(place)) => lanes(interview)
            .get(place)
            .map_or(Meaning::Later, |&lane| Meaning::Approve(Some(lane))),
        _ => Meaning::Later,
    }
}

/// Approves the spec or, if that is done, the lane. One call never approves both.
pub fn approve(
    interview: &mut Interview,
    consent: Consent,
    lane: Option<Lane>,
    on_disk: Option<&str>,
    out: &mut Outbox,
) -> Result<()> {
    check_unchanged(interview, on_disk)?;
    let lane = lane.unwrap_or(interview.lane());
    check_lane(interview, lane)?;
    if interview.stage == Stage::Lane && lane == Lane::RefineFurther {
        interview.least_rounds = interview.rounds_asked() + 1;
        interview.spec.handoff = None;
        reject(interview, consent, say::refine_further(), out);
        return Ok(());
    }
    interview.spec.handoff = Some(lane);
    interview.paused = None;
    if interview.stage == Stage::Lane {
        interview.stage = Stage::Chosen;
        out.log(Event::LaneChosen { lane });
        out.tell_person(say::lane_is(lane_choice(interview, lane).description));
        return Ok(());
    }
    if matches!(&interview.scores, Scores::Socratic(ledger) if ledger.from_ultrawork) {
        interview.stage = Stage::Chosen;
        interview.spec.handoff = Some(Lane::Ultrawork);
    } else {
        interview.stage = Stage::Lane;
    }
    out.log(Event::InterviewSpecApproved {
        spec: interview.spec_path(),
        residual_risk: interview.spec.residual,
    });
    out.tell_person(say::interview_spec_approved());
    Ok(())
}

/// Sends the interview back to its questions, with room for more of them.
pub fn reject(interview: &mut Interview, _: Consent, reason: Message, out: &mut Outbox) {
    interview.extra_rounds += (interview.rounds_asked() + 2).saturating_sub(interview.max_rounds());
    interview.stage = Stage::Asking;
    interview.spec.residual = false;
    interview.spec.revisions += 1;
    interview.spec.assumptions.clear();
    out.tell_person(say::interview_goes_on(&reason));
    out.tell_agent(say::agent::person_not_done(
        &reason,
        (interview.spec.revisions > 2).then(say::agent::stop_redrafting),
    ));
    out.log(Event::InterviewSpecRejected { reason });
}
