//! The interview gate's rules: which prompts make an interview due, and which bypass it.

use super::autonomy;
use super::trivial::Spent;
use crate::interview::gate::{self, Cause, Owed, Status};
use crate::interview::{InterviewGate, Validated};
use crate::model::error::{Error, Result};
use crate::model::redact;
use crate::model::text;
use crate::model::time;
use crate::request::{Evidence, Request};
use crate::snapshot::Snapshot;
use crate::store::{Bypass, Channel, Reason, Record};

const MAX_ASSUMPTIONS: usize = 20;

/// What the first rule that matches makes of a prompt.
#[derive(Clone, Debug, PartialEq)]
pub enum Ruling {
    Interview(Cause, Evidence),
    Skip(Evidence),
    Trivial(Evidence),
    AlreadyInterviewed(Validated),
    Continuation(Validated, Evidence),
    Nothing,
}

pub fn rule(snap: &Snapshot, request: &Request) -> Ruling {
    let session = snap.session.clone();
    let is_first = |what: &str| !snap.state.notes(&session).is_some_and(|notes| notes.once.contains(what));
    let owed = snap.session().and_then(|session| session.interview.as_ref()?.owed.as_ref());
    let in_interview = snap.session().and_then(|session| session.inquiry.as_ref()).is_some_and(|i| i.is_open());
    let mut valid = snap.state.ledger.validated.iter().rev().filter(|done| done.holds_for(&session, snap.now));
    let covered = snap.in_force().is_some_and(|workflow| workflow.has_approved_spec()) && owed.is_none();

    if !snap.prefs.get::<bool>("interview.enabled") || request.is_machine_text {
        return Ruling::Nothing;
    }
    if let Some((risk, evidence)) = request.high_risk.clone() {
        return Ruling::Interview(Cause::HighRisk(risk), evidence);
    }
    if covered || owed.is_some_and(Owed::is_high_risk) {
        return Ruling::Nothing;
    }
    if let Some(evidence) = request.doubt.clone() {
        return Ruling::Interview(Cause::Doubt, evidence);
    }
    if let Some(evidence) = request.skip.clone() {
        return Ruling::Skip(evidence);
    }
    if in_interview {
        return Ruling::Nothing;
    }
    if request.wants_change
        && is_first("change request")
        && snap.prefs.get::<String>("interview.first_request") == "always"
    {
        let evidence = Evidence { rule: "first-request", phrase: String::new(), confidence: 100 };
        return Ruling::Interview(Cause::FirstRequest, evidence);
    }
    if let Some(evidence) = request.trivial.clone() {
        return Ruling::Trivial(evidence);
    }
    if (request.wants_change || request.vague.is_some())
        && !request.changes_course
        && !is_first("request")
        && let Some(done) = valid.clone().find(|done| done.covers(&request.topic))
    {
        return Ruling::AlreadyInterviewed(done.clone());
    }
    if let (Some(evidence), Some(done), None) = (request.continuation.clone(), valid.next(), owed) {
        return Ruling::Continuation(done.clone(), evidence);
    }
    request.vague.clone().map_or(Ruling::Nothing, |evidence| Ruling::Interview(Cause::Vague, evidence))
}

/// Judges a person's prompt, and acts on the ruling.
pub fn apply(snap: &mut Snapshot, prompt: &str, request: &Request) {
    gate::end_exception(snap);
    let ruling = rule(snap, request);
    snap.once("request");
    if request.wants_change {
        snap.once("change request");
    }
    if request.changes_course && request.wants_change {
        let session = snap.session.clone();
        let mut validated = snap.state.ledger.validated.iter_mut().rev();
        let affected = validated.find(|done| done.session == session || done.covers(&request.topic));
        affected.into_iter().for_each(|done| done.invalidated = true);
    }
    let bypass = |reason, confidence, warning| Bypass { reason, request: prompt.to_owned(), confidence, warning };
    match ruling {
        Ruling::Interview(cause, evidence) => make_due(snap, prompt, cause, &evidence),
        Ruling::Skip(evidence) => {
            let warning = skip_warning();
            lift(snap, bypass(Reason::ExplicitUserRequest, evidence.confidence, warning), true);
            snap.brief(STATE_ASSUMPTIONS);
        }
        Ruling::Trivial(evidence) => {
            let warning = t!("Trivial fix: no interview needed.", "軽微な修正のため、インタビューなしで進めます。");
            lift(snap, bypass(Reason::TrivialAction, evidence.confidence, warning), false).mark_trivial();
            snap.notes().turn.trivial = Some(Spent::default());
        }
        Ruling::AlreadyInterviewed(done) => {
            let age = time::roughly(snap.now.since(done.at));
            let warning = t!(
                "Using the interview validated {age} ago: {}.",
                "{age}前に確認済みのインタビューを使います: {}。",
                done.spec
            );
            lift(snap, bypass(Reason::AlreadyInterviewed, 90, warning), false).rest_on(&done);
            snap.brief(format!("This was settled in an interview. Follow {}.", done.spec));
        }
        Ruling::Continuation(done, evidence) => {
            let warning = t!(
                "Continuing work whose requirements were validated: {}.",
                "要件を確認済みの作業を続けます: {}。",
                done.spec
            );
            lift(snap, bypass(Reason::Continuation, evidence.confidence, warning), false).continue_from(&done);
            snap.brief(format!("Continue the work that {} describes.", done.spec));
        }
        Ruling::Nothing if request.skip.is_some() => snap.out.messages.notices.extend(gate::denial(snap)),
        Ruling::Nothing => {}
    }
}

const STATE_ASSUMPTIONS: &str =
    "The interview is skipped. State what you assume, record it with `ccc-hook assume \"TEXT\"`, and go on.";

fn skip_warning() -> String {
    t!(
        "Interview skipped at your request; going on with assumptions.",
        "ご指示によりインタビューを省略し、仮定に基づいて進めます。"
    )
}

fn make_due(snap: &mut Snapshot, prompt: &str, cause: Cause, evidence: &Evidence) {
    let owed = Owed { cause, request: redact::keep(prompt, 200) };
    let earlier = snap.session().and_then(|session| session.interview.as_ref()?.owed.as_ref());
    if earlier.is_some_and(|earlier| earlier.is_high_risk() || !owed.is_high_risk()) {
        return snap.brief(gate::instructions(snap));
    }
    let waived = autonomy::is_on(snap) && !owed.is_high_risk();
    snap.session_mut().interview = Some(InterviewGate::owing(owed));
    if waived {
        return waive_for_autonomy(snap);
    }
    snap.log(
        Record::new("interview_due")
            .with("rule", evidence.rule)
            .with("request", prompt)
            .with("confidence", evidence.confidence),
    );
    if !snap.prefs.observes() {
        snap.out.messages.notices.extend(gate::notice(snap));
        snap.brief(gate::instructions(snap));
    }
}

/// Opens the gate and logs why. Unless `for_good`, an interview that was due is due again at the next prompt.
fn lift(snap: &mut Snapshot, bypass: Bypass, for_good: bool) -> &mut InterviewGate {
    let (now, session) = (snap.now, snap.session_mut());
    let owed = session.interview.take().and_then(|gate| gate.owed);
    let topic = owed.as_ref().filter(|_| for_good).map_or(&bypass.request, |owed| &owed.request);
    let mut gate = InterviewGate::skipped(topic, &bypass, now);
    if for_good {
        session.inquiry.take_if(|inquiry| inquiry.is_open());
    } else {
        gate.owed = owed.clone();
    }
    // A prompt's own words skip the interview; the channel says so, though a hook did the reading.
    let channel = if snap.actor.channel == Channel::Hook && bypass.reason != Reason::Autonomy {
        Channel::Prompt
    } else {
        snap.actor.channel
    };
    snap.log(bypass.record(channel).with("interviewFor", owed.filter(|_| for_good).map(|owed| owed.request)));
    snap.announce(bypass.warning);
    snap.session_mut().interview.insert(gate)
}

/// Under autonomy no interview is owed, unless for high risk.
pub fn waive_for_autonomy(snap: &mut Snapshot) {
    let waivable = gate::due(snap).filter(|owed| autonomy::is_on(snap) && !owed.is_high_risk());
    let Some(request) = waivable.map(|owed| owed.request.clone()) else { return };
    let warning = t!("The interview was waived by autonomy.", "自律モードによりインタビューを免除しました。");
    lift(snap, Bypass::certain(Reason::Autonomy, request, warning), true);
    snap.brief(STATE_ASSUMPTIONS);
}

/// A person's `skip`: the only thing that lifts an interview about something high-risk.
pub fn skip(snap: &mut Snapshot, reason: Option<&str>) -> Result<()> {
    snap.require_person("skip")?;
    let Some(owed) = snap.session().and_then(|session| session.interview.as_ref()?.owed.clone()) else {
        return Err(Error::new(
            t!("No interview is due.", "必要なインタビューはありません。"),
            t!(
                "`ccc-hook status` shows what is holding the work.",
                "何が作業を止めているかは `ccc-hook status` で確認できます。"
            ),
        ));
    };
    let bypass = match (owed.is_high_risk(), reason) {
        (true, None) => {
            let again = snap.command("skip --reason TEXT");
            let cause = t!(
                "Skipping a high-risk interview needs a reason.",
                "高リスクのインタビューを省略するには理由が必要です。"
            );
            return Err(Error::new(cause, t!("Use {again}.", "{again} を使ってください。")));
        }
        (true, Some(reason)) => {
            let warning = t!(
                "Warning: the interview for a high-risk action was skipped; going on with assumptions. The action itself is still confirmed.",
                "警告: 高リスクの操作のインタビューを省略し、仮定に基づいて進めます。操作そのものは引き続き確認します。"
            );
            Bypass::certain(Reason::HighRiskOverride, reason, warning)
        }
        (false, reason) => {
            let warning = skip_warning();
            Bypass::certain(Reason::ExplicitUserRequest, reason.unwrap_or(&owed.request), warning)
        }
    };
    lift(snap, bypass, true);
    snap.brief(format!("{STATE_ASSUMPTIONS} The request was: {}", owed.request));
    Ok(())
}

/// Records what the agent takes for granted, beside the bypass that made it necessary.
pub fn assume(snap: &mut Snapshot, assumption: &str) {
    let assumption = redact::keep(&text::one_line(assumption), 300);
    let gate = snap.session_mut().interview.as_mut().filter(|gate| gate.status == Status::Skipped);
    let bypassed_at = gate.and_then(|gate| {
        gate.assumptions.extend((gate.assumptions.len() < MAX_ASSUMPTIONS).then(|| assumption.clone()));
        gate.bypass_timestamp
    });
    let record = snap.decision("assumption_recorded").with("assumptions", [&assumption]);
    snap.log(record.with("bypassTimestamp", bypassed_at));
    snap.announce(t!("Assuming: {assumption}", "仮定: {assumption}"));
}

/// A person who approves a spec has answered what the interview would have asked, unless it is about high risk.
pub fn answered_by_spec(snap: &mut Snapshot) {
    let owner = snap.workflow().and_then(|workflow| workflow.owner.clone());
    for id in owner.into_iter().chain(snap.actor.session.clone()) {
        let Some(session) = snap.state.ledger.sessions.get_mut(&id) else { continue };
        let Some(gate) = session.interview.as_mut() else { continue };
        if let Some(owed) = gate.owed.take_if(|owed| !owed.is_high_risk()) {
            *gate = InterviewGate::complete(&owed.request, snap.now);
            session.inquiry.take_if(|inquiry| inquiry.is_open());
            snap.log(snap.decision("interview_answered_by_spec").with("request", owed.request));
        }
    }
}

/// Drops the interviews that are due: the actor's own or, from a terminal, every session's. Returns how many.
pub fn cancel(snap: &mut Snapshot) -> usize {
    let Snapshot { state, actor, .. } = snap;
    let visible = state.ledger.sessions.iter_mut().filter(|(id, _)| actor.reaches(id));
    let drop_due = |(_, session): (_, &mut crate::store::Session)| {
        session.confirmations.resolve();
        session.inquiry.take_if(|inquiry| inquiry.is_open());
        session.interview.take_if(|gate| gate.owed.is_some())?.owed
    };
    let dropped: Vec<_> = visible.filter_map(drop_due).collect();
    for owed in &dropped {
        snap.log(snap.decision("interview_cancelled").with("request", &owed.request));
        snap.tell(t!(
            "Cancelled the interview about: {}",
            "次のインタビューを中止しました: {}",
            text::one_line(&owed.request)
        ));
    }
    dropped.len()
}
