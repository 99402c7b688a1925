//! The person's part in closing an interview: approving its spec, and choosing the lane.
//!
//! `on_disk` is the spec's file as it is now. Consent is given to that, so it must be the one that was checked.

use super::closing::{check_lane, lanes};
use super::{Books, Inquiry, Owed, Stage, artifacts, closure_gate, standing};
use crate::documents::markdown;
use crate::model::{
    Answer, Choice, Consent, Error, Event, Gate, Lane, Message, Outbox, Question, Result, text,
};
use crate::say;

fn check_unchanged(inquiry: &Inquiry, on_disk: Option<&str>) -> Result<()> {
    let checked = || markdown::normalised(&artifacts::spec(inquiry));
    if !inquiry.is_under_review() || on_disk.map(markdown::normalised) == Some(checked()) {
        return Ok(());
    }
    Err(Error::new(
        say::spec_changed(inquiry.spec_path()),
        say::close_again(inquiry.spec_path()),
    ))
}

/// The question for an interview that awaits the person.
pub fn question(inquiry: &Inquiry, due: Option<&Owed>, on_disk: Option<&str>) -> Result<Question> {
    check_unchanged(inquiry, on_disk)?;
    let spec = on_disk.map_or_else(|| artifacts::spec(inquiry), markdown::normalised);
    let mark = text::mark(
        format!("{} {} {spec}", inquiry.created_at, inquiry.spec.revisions),
        12,
    );
    let mut lines = vec![say::interview_spec_is(
        &inquiry.topic,
        inquiry.spec_path(),
        mark,
    )];
    if inquiry.stage == Stage::Lane {
        lines.push(if inquiry.is_open() {
            say::which_approach()
        } else {
            say::approve_and_which_approach()
        });
        let mut options: Vec<_> = lanes(inquiry)
            .into_iter()
            .map(|lane| lane_choice(inquiry, lane))
            .collect();
        let header = if inquiry.is_open() {
            say::lane_header()
        } else {
            say::gate_header(Gate::Spec.number())
        };
        if inquiry.is_open() {
            options.push(Choice::new(say::not_now(), say::not_now_effect()));
        }
        return Ok(Question::new(header, Message::lines(lines), options));
    }
    if let Some(owed) = due.filter(|owed| owed.is_high_risk()) {
        lines.push(say::note_that(owed.why()));
    }
    lines.extend(
        inquiry
            .spec
            .draft
            .as_deref()
            .and_then(closure_gate::goal)
            .map(say::the_goal),
    );
    let mut lists = vec![
        (
            say::you_decided(),
            Message::bullets(&inquiry.captured.decisions),
        ),
        (
            say::would_assume(),
            Message::bullets(&inquiry.spec.assumptions),
        ),
    ];
    if inquiry.spec.residual {
        lists.push((
            say::residual_risk(),
            Message::bullets(standing::missing(inquiry)),
        ));
    }
    for (label, list) in lists {
        if !list.is_empty() {
            lines.extend([label, list]);
        }
    }
    lines.push(say::do_you_approve());
    let options = say::approval_options(Choice::new(say::approve(), say::questions_end()));
    Ok(Question::new(
        say::spec_review_header(),
        Message::lines(lines),
        options,
    ))
}

fn lane_choice(inquiry: &Inquiry, lane: Lane) -> Choice {
    let (label, description) = match lane {
        Lane::Ralplan => (say::lane_ralplan_label(), say::lane_ralplan()),
        Lane::Ralph => (say::lane_ralph_label(), say::lane_ralph()),
        Lane::Team => (say::lane_team_label(), say::lane_team()),
        Lane::Ultrawork => (say::lane_ultrawork_label(), say::lane_ultrawork()),
        Lane::RefineFurther => (say::lane_refine_label(), say::lane_refine()),
    };
    Choice::new(
        if inquiry.spec.handoff == Some(lane) {
            say::recommended(label)
        } else {
            label
        },
        description,
    )
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    Approve(Option<Lane>),
    RequestChanges,
    Later,
    OwnWords,
}

/// What an answer to the question that [`question`] gives asks for.
pub fn meaning(inquiry: &Inquiry, answer: &Answer) -> Meaning {
    match (inquiry.stage, answer.chosen()) {
        (_, None) => Meaning::OwnWords,
        (Stage::Review, Some(0)) => Meaning::Approve(None),
        (Stage::Review, Some(1)) => Meaning::RequestChanges,
        (Stage::Lane, Some(place)) => lanes(inquiry)
            .get(place)
            .map_or(Meaning::Later, |&lane| Meaning::Approve(Some(lane))),
        _ => Meaning::Later,
    }
}

/// Gives the one approval that is next: of the spec, or else of the lane. One call never gives both.
pub fn approve(
    inquiry: &mut Inquiry,
    consent: Consent,
    lane: Option<Lane>,
    on_disk: Option<&str>,
    out: &mut Outbox,
) -> Result<()> {
    check_unchanged(inquiry, on_disk)?;
    let lane = lane.unwrap_or(inquiry.lane());
    check_lane(inquiry, lane)?;
    if inquiry.stage == Stage::Lane && lane == Lane::RefineFurther {
        inquiry.least_rounds = inquiry.rounds_asked() + 1;
        inquiry.spec.handoff = None;
        reject(inquiry, consent, say::refine_further(), out);
        return Ok(());
    }
    inquiry.spec.handoff = Some(lane);
    inquiry.paused = None;
    if inquiry.stage == Stage::Lane {
        inquiry.stage = Stage::Chosen;
        out.log(Event::LaneChosen { lane });
        out.tell_person(say::lane_is(lane_choice(inquiry, lane).description));
        return Ok(());
    }
    if matches!(&inquiry.books, Books::Socratic(ledger) if ledger.from_ultrawork) {
        inquiry.stage = Stage::Chosen;
        inquiry.spec.handoff = Some(Lane::Ultrawork);
    } else {
        inquiry.stage = Stage::Lane;
    }
    out.log(Event::InterviewSpecApproved {
        spec: inquiry.spec_path(),
        residual_risk: inquiry.spec.residual,
    });
    out.tell_person(say::interview_spec_approved());
    Ok(())
}

/// Sends the interview back to its questions, with room for more of them.
pub fn reject(inquiry: &mut Inquiry, _: Consent, reason: Message, out: &mut Outbox) {
    inquiry.extra_rounds += (inquiry.rounds_asked() + 2).saturating_sub(inquiry.max_rounds());
    inquiry.stage = Stage::Asking;
    inquiry.spec.residual = false;
    inquiry.spec.revisions += 1;
    inquiry.spec.assumptions.clear();
    out.tell_person(say::interview_goes_on(&reason));
    out.tell_agent(say::agent::person_not_done(
        &reason,
        (inquiry.spec.revisions > 2).then(say::agent::stop_redrafting),
    ));
    out.log(Event::InterviewSpecRejected { reason });
}
